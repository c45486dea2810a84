// A model: meshes, materials, images, nodes, skins, clips, cameras and lights, with no format or GPU in it.
//
// A model is validated when it is made and never changes, so any number of threads, scenes and renderers
// can share one. The structs here describe its content, and the builder takes the same ones. In a finished
// model a `name` is never NULL, and `extras` is the source's JSON text or NULL.
#ifndef SINEW_MODEL_H
#define SINEW_MODEL_H

#include <sinew/image.h>
#include <sinew/material.h>

#ifdef __cplusplus
extern "C" {
#endif

// Indices into one model; SN_NONE is none. Except for primitives, they are the numbers in the glTF file.
// clang-format off
typedef struct sn_primitive_id { uint32_t index; } sn_primitive_id;
typedef struct sn_mesh_id { uint32_t index; } sn_mesh_id;
typedef struct sn_skin_id { uint32_t index; } sn_skin_id;
typedef struct sn_camera_id { uint32_t index; } sn_camera_id;
typedef struct sn_light_id { uint32_t index; } sn_light_id;
typedef struct sn_node_id { uint32_t index; } sn_node_id;
typedef struct sn_scene_id { uint32_t index; } sn_scene_id;
typedef struct sn_clip_id { uint32_t index; } sn_clip_id;
typedef struct sn_variant_id { uint32_t index; } sn_variant_id;
typedef struct sn_packet_id { uint32_t index; } sn_packet_id;
// clang-format on

typedef struct sn_model_image {
    size_t size;
    const char* name;
    const char* extras;
    sn_image image; ///< RGBA8, or once cooked BC7 or BC5. No pixels in the builder: a checkerboard.
} sn_model_image;

/// A named choice of materials for the whole model.
typedef struct sn_variant {
    size_t size;
    const char* name;
    const char* extras;
} sn_variant;

typedef struct sn_variant_material {
    sn_variant_id variant;
    sn_material_id material;
} sn_variant_material;

/// The builder takes all seven and turns the last four into lists, so a model holds only the first three.
typedef enum sn_topology {
    SN_TRIANGLES = 0,
    SN_LINES = 1,
    SN_POINTS = 2,
    SN_TRIANGLE_STRIP = 3,
    SN_TRIANGLE_FAN = 4,
    SN_LINE_STRIP = 5,
    SN_LINE_LOOP = 6,
} sn_topology;

/// Offsets, one a vertex, that are added in proportion to the target's weight. Any may be NULL.
typedef struct sn_morph_target {
    const sn_vec3* positions;
    const sn_vec3* normals;
    const sn_vec3* tangents;
    const sn_vec2* uvs[SN_UV_SET_COUNT];
    const sn_vec4* colors;
} sn_morph_target;

/// A vertex attribute that Sinew keeps but does not draw with, such as _TEMPERATURE or TEXCOORD_2.
typedef struct sn_attribute {
    const char* name;
    uint32_t width; ///< Floats a vertex.
    const float* values;
} sn_attribute;

/// Geometry with one material. Vertex arrays hold `vertex_count` elements; only positions are required.
typedef struct sn_primitive {
    size_t size;
    const char* extras;
    sn_topology topology;
    sn_material_id material; ///< None: glTF's default material.
    uint32_t vertex_count;
    uint32_t index_count;
    const uint32_t* indices; ///< NULL in the builder: the vertices in order. A model always has them.
    const sn_vec3* positions;
    const sn_vec3* normals; ///< NULL: flat shading.
    /// w is the handedness. Generated where a normal map needs them, which may add vertices.
    const sn_vec4* tangents;
    const sn_vec2* uvs[SN_UV_SET_COUNT];
    const sn_vec4* colors;    ///< Linear.
    uint32_t influence_count; ///< Joints a vertex: any number, 0 if unskinned.
    const uint16_t* joints;   ///< [vertex][influence]: positions in the skin's list of joints.
    const float* weights;     ///< [vertex][influence]. In a model they sum to one.
    uint32_t target_count;
    const sn_morph_target* targets;
    uint32_t attribute_count;
    const sn_attribute* attributes;
    uint32_t variant_material_count;
    const sn_variant_material* variant_materials; ///< In a variant that is not listed it keeps `material`.
} sn_primitive;

typedef struct sn_mesh {
    size_t size;
    const char* name;
    const char* extras;
    uint32_t primitive_count;
    const sn_primitive_id* primitives;
    uint32_t target_count;           ///< No primitive has more; those it lacks do not move it.
    const float* weights;            ///< One a target. NULL in the builder: zeros.
    const char* const* target_names; ///< One a target, or NULL.
} sn_mesh;

typedef struct sn_skin {
    size_t size;
    const char* name;
    const char* extras;
    uint32_t joint_count;
    const sn_node_id* joints;
    const sn_mat4* inverse_binds; ///< One a joint. NULL in the builder: identities.
} sn_skin;

typedef enum sn_projection {
    SN_PERSPECTIVE = 0,
    SN_ORTHOGRAPHIC = 1,
} sn_projection;

typedef struct sn_camera {
    size_t size;
    const char* name;
    const char* extras;
    sn_projection projection;
    float fov_y;       ///< Perspective: the whole vertical angle.
    float aspect;      ///< Perspective: width over height; 0 to follow the picture.
    sn_vec2 half_size; ///< Orthographic.
    float z_near;
    float z_far; ///< 0: no far plane.
} sn_camera;

typedef enum sn_light_type {
    SN_LIGHT_DIRECTIONAL = 0,
    SN_LIGHT_POINT = 1,
    SN_LIGHT_SPOT = 2,
} sn_light_type;

/// It sits at its node's origin and shines along the node's -Z.
typedef struct sn_light {
    size_t size;
    const char* name;
    const char* extras;
    sn_light_type type;
    sn_vec3 color;                  ///< Linear.
    float intensity;                ///< Lux if it is directional, else candela.
    float range;                    ///< 0: no limit.
    float inner_angle, outer_angle; ///< Spot: from its axis to where it starts to fade, and to where it ends.
} sn_light;

typedef struct sn_node {
    size_t size;
    const char* name;
    const char* extras;
    sn_node_id parent;
    sn_transform transform; ///< At rest, in the parent's space.
    /// In the builder, replaces `transform`. A model keeps it only where no transform can express it (shear);
    /// such a node stays at this matrix whatever its pose says.
    const sn_mat4* matrix;
    sn_mesh_id mesh;
    sn_skin_id skin; ///< With a skin, the joints alone place the mesh's skinned primitives.
    sn_camera_id camera;
    const float* weights; ///< One for each target of the mesh. NULL in the builder: the mesh's own.
    sn_light_id light;
    bool hidden; ///< At rest. It hides all below it too.
    /// Above 0, the mesh is drawn at each of `copies` and not at the node itself. Skinned primitives are
    /// still drawn once.
    uint32_t copy_count;
    const sn_mat4* copies; ///< In the node's space.
} sn_node;

/// One arrangement that the model offers. A model given none gets one with every root node.
typedef struct sn_model_scene {
    size_t size;
    const char* name;
    const char* extras;
    uint32_t root_count;
    const sn_node_id* roots;
    uint32_t node_count;     ///< Set by the builder.
    const sn_node_id* nodes; ///< Set by the builder: the roots and all below them, parents first.
} sn_model_scene;

typedef enum sn_property {
    SN_PROPERTY_TRANSLATION = 0, ///< 3 floats a value.
    SN_PROPERTY_ROTATION = 1,    ///< 4 floats a value. In a model each key has unit length.
    SN_PROPERTY_SCALE = 2,       ///< 3 floats a value.
    SN_PROPERTY_WEIGHTS = 3,     ///< One float for each target of the node's mesh.
    SN_PROPERTY_WEIGHT = 4,  ///< Of the one target `index`. A clip drives a node's weights singly or whole.
    SN_PROPERTY_VISIBLE = 5, ///< 0 hides the node. Only in steps.

    // The rest have as many floats a value as the field they name. These are of the material `index`.
    SN_PROPERTY_BASE_COLOR = 6,
    SN_PROPERTY_EMISSIVE = 7,
    SN_PROPERTY_METALLIC = 8,
    SN_PROPERTY_ROUGHNESS = 9,
    SN_PROPERTY_NORMAL_SCALE = 10,
    SN_PROPERTY_OCCLUSION_STRENGTH = 11,
    SN_PROPERTY_ALPHA_CUTOFF = 12,
    SN_PROPERTY_EMISSIVE_STRENGTH = 13,
    SN_PROPERTY_GLOSSINESS = 14,
    SN_PROPERTY_IOR = 15,
    SN_PROPERTY_SPECULAR = 16,
    SN_PROPERTY_SPECULAR_COLOR = 17,
    SN_PROPERTY_CLEARCOAT = 18,
    SN_PROPERTY_CLEARCOAT_ROUGHNESS = 19,
    SN_PROPERTY_CLEARCOAT_NORMAL_SCALE = 20,
    SN_PROPERTY_SHEEN_COLOR = 21,
    SN_PROPERTY_SHEEN_ROUGHNESS = 22,
    SN_PROPERTY_TRANSMISSION = 23,
    SN_PROPERTY_THICKNESS = 24,
    SN_PROPERTY_ATTENUATION_COLOR = 25,
    SN_PROPERTY_ATTENUATION_DISTANCE = 26,
    SN_PROPERTY_DISPERSION = 27,
    SN_PROPERTY_IRIDESCENCE = 28,
    SN_PROPERTY_IRIDESCENCE_IOR = 29,
    SN_PROPERTY_IRIDESCENCE_THICKNESS_MIN = 30,
    SN_PROPERTY_IRIDESCENCE_THICKNESS_MAX = 31,
    SN_PROPERTY_ANISOTROPY = 32,
    SN_PROPERTY_ANISOTROPY_ROTATION = 33,
    SN_PROPERTY_DIFFUSE_TRANSMISSION = 34,
    SN_PROPERTY_DIFFUSE_TRANSMISSION_COLOR = 35,

    // Of the material `index`, for its map `map`.
    SN_PROPERTY_UV_OFFSET = 36,
    SN_PROPERTY_UV_ROTATION = 37,
    SN_PROPERTY_UV_SCALE = 38,

    // Of the light `index`.
    SN_PROPERTY_LIGHT_COLOR = 39,
    SN_PROPERTY_INTENSITY = 40,
    SN_PROPERTY_RANGE = 41,
    SN_PROPERTY_INNER_ANGLE = 42,
    SN_PROPERTY_OUTER_ANGLE = 43,

    // Of the camera `index`.
    SN_PROPERTY_FOV_Y = 44,
    SN_PROPERTY_ASPECT = 45,
    SN_PROPERTY_HALF_WIDTH = 46,
    SN_PROPERTY_HALF_HEIGHT = 47,
    SN_PROPERTY_Z_NEAR = 48,
    SN_PROPERTY_Z_FAR = 49,

    SN_PROPERTY_COUNT = 50,
} sn_property;

typedef enum sn_interpolation {
    SN_INTERPOLATION_LINEAR = 0, ///< Rotations: slerp on the shorter arc.
    SN_INTERPOLATION_STEP = 1,
    SN_INTERPOLATION_CUBIC = 2, ///< Three values a key: in-tangent, value, out-tangent.
} sn_interpolation;

/// One property over time. Outside its keys it holds the nearest value.
typedef struct sn_channel {
    sn_node_id node; ///< For the properties of a node.
    sn_property property;
    sn_interpolation interpolation;
    uint32_t key_count;
    const float* times;   ///< Never decreasing. Two equal times make a jump, and the later key wins there.
    uint32_t value_count; ///< Floats in `values`.
    const float* values;
    uint32_t index; ///< See sn_property.
    sn_map map;
} sn_channel;

typedef struct sn_clip {
    size_t size;
    const char* name;
    const char* extras;
    uint32_t channel_count;
    const sn_channel* channels; ///< Where two drive the same property, the later wins.
    float duration;             ///< Set by the builder: the time of the last key.
    /// More channels, which cooking has compressed, in the form that is sampled (see docs/formats.md); or
    /// NULL. They come after `channels`. Read all of a clip through sn_clip_get_channel.
    const void* packed;
    size_t packed_bytes;
} sn_clip;

typedef struct sn_packet_field {
    const char* name;  ///< Such as "dc:creator".
    const char* value; ///< Lists, structures and translations are joined with commas.
} sn_packet_field;

/// XMP metadata, such as authors and rights.
typedef struct sn_packet {
    size_t size;
    const char* json; ///< The whole packet as JSON-LD, or NULL.
    uint32_t field_count;
    const sn_packet_field* fields;
    uint32_t subject_count;
    const char* const* subjects; ///< What it describes, as glTF's pointers: "/asset" or "/meshes/2".
} sn_packet;

/// What the model says of itself: glTF's `asset`.
typedef struct sn_model_asset {
    size_t size;
    const char* generator;
    const char* copyright;
    const char* extras;
    sn_scene_id default_scene;
} sn_model_asset;

// clang-format off
#define SN_MODEL_IMAGE_INIT {sizeof(sn_model_image), NULL, NULL, {SN_PIXEL_RGBA8, 0, 0, NULL, 1}}
#define SN_VARIANT_INIT {sizeof(sn_variant), NULL, NULL}
#define SN_PRIMITIVE_INIT {sizeof(sn_primitive), NULL, SN_TRIANGLES, {SN_NONE}, 0, 0, NULL, NULL, NULL, NULL, \
    {NULL, NULL}, NULL, 0, NULL, NULL, 0, NULL, 0, NULL, 0, NULL}
#define SN_MESH_INIT {sizeof(sn_mesh), NULL, NULL, 0, NULL, 0, NULL, NULL}
#define SN_SKIN_INIT {sizeof(sn_skin), NULL, NULL, 0, NULL, NULL}
#define SN_CAMERA_INIT {sizeof(sn_camera), NULL, NULL, SN_PERSPECTIVE, 0.8f, 0.0f, {1.0f, 1.0f}, 0.1f, 0.0f}
#define SN_LIGHT_INIT {sizeof(sn_light), NULL, NULL, SN_LIGHT_POINT, {1.0f, 1.0f, 1.0f}, 1.0f, 0.0f, \
    0.0f, 0.785398163f}
#define SN_NODE_INIT {sizeof(sn_node), NULL, NULL, {SN_NONE}, SN_TRANSFORM_IDENTITY, NULL, \
    {SN_NONE}, {SN_NONE}, {SN_NONE}, NULL, {SN_NONE}, false, 0, NULL}
#define SN_MODEL_SCENE_INIT {sizeof(sn_model_scene), NULL, NULL, 0, NULL, 0, NULL}
#define SN_CLIP_INIT {sizeof(sn_clip), NULL, NULL, 0, NULL, 0.0f, NULL, 0}
#define SN_PACKET_INIT {sizeof(sn_packet), NULL, 0, NULL, 0, NULL}
#define SN_MODEL_ASSET_INIT {sizeof(sn_model_asset), NULL, NULL, NULL, {0}}
// clang-format on

typedef struct sn_model_counts {
    uint32_t images, textures, materials, primitives, meshes, skins, cameras, nodes, scenes, clips;
    uint32_t warnings;
    uint32_t lights, variants, packets;
} sn_model_counts;

typedef struct sn_model sn_model;

/// Rigs, scenes and frames keep a model alive by themselves, so it can be released as soon as it is placed.
SN_API void sn_model_retain(const sn_model* model);
SN_API void sn_model_release(const sn_model* model);

// What these return lives as long as the model. An index that is out of range gives NULL.
SN_API const sn_model_counts* sn_model_get_counts(const sn_model* model);
SN_API const sn_model_asset* sn_model_get_asset(const sn_model* model);
SN_API const sn_model_image* sn_model_get_image(const sn_model* model, sn_image_id image);
SN_API const sn_texture* sn_model_get_texture(const sn_model* model, sn_texture_id texture);
SN_API const sn_primitive* sn_model_get_primitive(const sn_model* model, sn_primitive_id primitive);
SN_API const sn_mesh* sn_model_get_mesh(const sn_model* model, sn_mesh_id mesh);
SN_API const sn_skin* sn_model_get_skin(const sn_model* model, sn_skin_id skin);
SN_API const sn_camera* sn_model_get_camera(const sn_model* model, sn_camera_id camera);
SN_API const sn_node* sn_model_get_node(const sn_model* model, sn_node_id node);
SN_API const sn_clip* sn_model_get_clip(const sn_model* model, sn_clip_id clip);
SN_API const sn_light* sn_model_get_light(const sn_model* model, sn_light_id light);
SN_API const sn_variant* sn_model_get_variant(const sn_model* model, sn_variant_id variant);
SN_API const sn_packet* sn_model_get_packet(const sn_model* model, sn_packet_id packet);

/// None gives glTF's default material.
SN_API const sn_material* sn_model_get_material(const sn_model* model, sn_material_id material);

/// None gives the default scene.
SN_API const sn_model_scene* sn_model_get_scene(const sn_model* model, sn_scene_id scene);

/// What was repaired or left out while the model was made: the first case of each kind.
SN_API const sn_diagnostic* sn_model_get_warning(const sn_model* model, uint32_t index);

// The first with exactly this name, or none.
SN_API sn_clip_id sn_model_find_clip(const sn_model* model, const char* name);
SN_API sn_node_id sn_model_find_node(const sn_model* model, const char* name);
SN_API sn_mesh_id sn_model_find_mesh(const sn_model* model, const char* name);
SN_API sn_material_id sn_model_find_material(const sn_model* model, const char* name);
SN_API sn_variant_id sn_model_find_variant(const sn_model* model, const char* name);

/// The channels of a model's clip, packed or not. A packed one is linear and drives a node's transform; if it
/// has more than one key, its `values` are NULL. An index that is out of range gives a channel with no keys.
SN_API uint32_t sn_clip_get_channel_count(const sn_clip* clip);
SN_API sn_channel sn_clip_get_channel(const sn_clip* clip, uint32_t index);

/// Writes what `values` would hold for `count` keys of any channel, from key `first` on. False, writing
/// nothing, unless they all exist.
SN_API bool sn_clip_read_keys(const sn_clip* clip, uint32_t index, uint32_t first, uint32_t count,
                              float* values);

/// The material that the primitive has in a variant, which may be none.
SN_API sn_material_id sn_primitive_get_material(const sn_primitive* primitive, sn_variant_id variant);

/// Looks among the primitive's `attributes`; NULL if it has none of that name.
SN_API const sn_attribute* sn_primitive_find_attribute(const sn_primitive* primitive, const char* name);

/// Writes MikkTSpace-compatible tangents, in glTF's handedness, one for each index of a triangle list that
/// has indices, normals and that UV set.
SN_API sn_status sn_primitive_generate_tangents(sn_context* context, const sn_primitive* primitive,
                                                uint32_t uv_set, sn_vec4* corner_tangents,
                                                sn_diagnostic* error);

#ifdef __cplusplus
}
#endif

#endif
