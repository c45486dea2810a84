// The components that every world has, for what is seen. docs/worlds.md lists their fields as files have
// them.
//
// Start a value from its type's defaults, with sn_world_get_defaults.
#ifndef SINEW_BUILTIN_H
#define SINEW_BUILTIN_H

#include <sinew/component.h>
#include <sinew/light.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    SN_COMPONENT_MODEL = 0,
    SN_COMPONENT_SHAPE = 1,
    SN_COMPONENT_CROWD = 2,
    SN_COMPONENT_MATERIAL = 3,
    SN_COMPONENT_ANIMATOR = 4,
    SN_COMPONENT_CAMERA = 5,
    SN_COMPONENT_LIGHT = 6,
    SN_COMPONENT_ENVIRONMENT = 7,
    SN_COMPONENT_COLLIDER = 8,           ///< See collider.h.
    SN_COMPONENT_CHARACTER = 9,          ///< See player.h.
    SN_COMPONENT_CAMERA_CONTROLLER = 10, ///< See player.h.
    SN_COMPONENT_AUDIO_SOURCE = 11,      ///< See sound.h.
    SN_COMPONENT_AUDIO_LISTENER = 12,    ///< See sound.h.
    SN_COMPONENT_FEET = 13,              ///< See player.h.
    SN_COMPONENT_SCRIPT = 14,            ///< See script.h.
    SN_COMPONENT_SOCKET = 15,
};

/// An instance of a model. An entity has at most one of model, shape and crowd.
typedef struct sn_model_component {
    sn_asset_id file;
    const char* clip; ///< Played unless there is an animator. A name, or an index in digits.
    float speed;
    bool loop;
    const char* variant;
    uint32_t mask; ///< As in sn_entity_options.
    bool casts_shadows;
    uint64_t reserved[8];
} sn_model_component;

/// Puts the entity's transform in the space of a joint of its parent's model, as sn_scene_set_socket does.
/// While the parent has no such joint, it is a plain child.
typedef struct sn_socket_component {
    const char* joint; ///< The name of any node.
    uint64_t reserved[8];
} sn_socket_component;

typedef enum sn_shape_kind {
    SN_SHAPE_BOX = 0,
    SN_SHAPE_PLANE = 1, ///< It faces +Y, and has no height.
    SN_SHAPE_QUAD = 2,  ///< It faces +Z, has no depth, and shows a texture once, upright.
    SN_SHAPE_SPHERE = 3,
    SN_SHAPE_CYLINDER = 4, ///< This and the next stand along Y.
    SN_SHAPE_CONE = 5,
    SN_SHAPE_RAMP = 6, ///< This and the next rise towards -Z.
    SN_SHAPE_STAIRS = 7,
} sn_shape_kind;

/// Simple geometry that needs no file. It fills a box of `size` around the entity's origin.
typedef struct sn_shape_component {
    sn_shape_kind kind;
    sn_vec3 size;
    int32_t steps; ///< Of stairs.
    uint32_t mask;
    bool casts_shadows;
    uint64_t reserved[8];
} sn_shape_component;

typedef struct sn_crowd_clip {
    const char* name;
    uint64_t reserved[4];
} sn_crowd_clip;

/// Members on a grid around the entity's origin. Change them afterwards through the scene.
typedef struct sn_crowd_component {
    sn_asset_id file;
    int32_t count;
    int32_t columns; ///< 0: as many as rows.
    float spacing;
    float scatter; ///< From 0 to 1: how far members stray from their places.
    float turn;    ///< How far they turn from +Z, either way.
    sn_list clips; ///< Of sn_crowd_clip: each member loops one. Empty: the model's first.
    int32_t seed;
    uint32_t mask;
    bool casts_shadows;
    uint64_t reserved[8];
} sn_crowd_component;

/// What the entity's model, shape or crowd has placed in the scene, or NULL. It holds until one of them is
/// applied again: a type that depends on it should watch them.
SN_API const sn_model* sn_world_get_model(const sn_world* world, sn_entity entity);

/// How the entity's model, shape or crowd looks. It changes the numbers of their materials and keeps their
/// maps; but with an opacity below 1, `double_sided`, `cutout` or a `texture`, it replaces them whole.
typedef struct sn_material_component {
    const char* name; ///< The one material to change. Empty: all of them.
    sn_vec3 color;
    float opacity, metallic, roughness;
    sn_vec3 emissive;
    float emissive_strength;
    float transmission, thickness, ior;
    bool unlit;
    sn_vec2 texture_scale;
    bool double_sided;
    bool cutout; ///< Leave out where the texture is transparent.
    sn_asset_id texture;
    sn_entity screen; ///< An offscreen camera, whose picture a loop shows in place of the colour's map.
    uint64_t reserved[8];
} sn_material_component;

/// As sn_state.
typedef struct sn_animator_state {
    const char *name, *clip;
    sn_list blend; ///< Of sn_blend_clip.
    const char *x, *y;
    bool once;
    float speed;
    uint64_t reserved[4];
} sn_animator_state;

/// Gives the entity's model an animator, which sn_scene_get_animator finds. The fields describe its graph as
/// graph.h does, with "" for NULL. Changing any but `play` starts it anew.
typedef struct sn_animator_component {
    const char* play; ///< A state or a clip, to which it fades whenever this changes.
    float fade;
    bool locomotion; ///< Begin with the layer of sn_locomotion, which the next eight describe.
    const char *idle, *walk, *run, *jump, *fall;
    float walk_speed, run_speed, jump_start;
    bool root_motion;
    sn_list parameters;  ///< Of sn_parameter.
    sn_list states;      ///< Of sn_animator_state. With the next two, they are one more layer.
    sn_list transitions; ///< Of sn_transition.
    sn_list joints;      ///< Of sn_branch: the layer's mask.
    sn_list events;      ///< Of sn_clip_event.
    uint64_t reserved[8];
} sn_animator_component;

typedef struct sn_world_event {
    sn_entity entity;
    char name[64];
    float weight; ///< As in sn_animator_event.
    uint32_t reserved[5];
} sn_world_event;

/// The events of all animator components, from the last time that they moved on: in SN_PHASE_LATE those of
/// this step, and in the other phases those of the step before. They hold until then. An animator gives up
/// to 1,024 in a step; any more are dropped, with a warning.
SN_API const sn_world_event* sn_world_get_events(const sn_world* world, uint32_t* count);

/// It looks along its entity's -Z.
typedef struct sn_camera_component {
    sn_projection projection;
    float fov;  ///< The whole vertical angle.
    float span; ///< Orthographic: the height that it sees.
    float z_near, z_far;
    uint32_t mask; ///< This and the two before are as in sn_view.
    int32_t priority;
    float exposure;
    sn_tonemap tonemap;
    float occlusion, bloom, vignette; ///< The strengths of effects; 0 is off.
    bool fxaa;
    bool offscreen; ///< It draws into a picture of its own, of the size below, for materials to show.
    int32_t width, height;
    uint64_t reserved[8];
} sn_camera_component;

/// The world's camera: of those that are not offscreen, one with the highest priority. Zero if there is none.
SN_API sn_entity sn_world_get_camera(const sn_world* world);

/// Sets a view, whose size is set, to the environment and to a camera, or with zero the world's. If the world
/// has none, the view shows everything. Its effects hold until a camera is added or removed.
SN_API sn_status sn_world_aim_view(sn_world* world, sn_entity camera, sn_view* view, sn_diagnostic* error);

/// As sn_light and sn_light_options.
typedef struct sn_light_component {
    sn_light_type type;
    sn_vec3 color;
    float intensity, range, falloff;
    float inner_angle, outer_angle;
    sn_shadows shadows;
    uint32_t shadow_mask;
    int32_t shadow_size;
    float shadow_softness, shadow_distance;
    uint64_t reserved[8];
} sn_light_component;

/// The light from all around, and what lies behind everything.
typedef struct sn_environment_component {
    sn_asset_id file; ///< None: the built-in studio.
    float intensity, rotation;
    bool sky; ///< Show it, blurred by `blur`, in place of `background`.
    float blur;
    sn_vec3 background;
    uint64_t reserved[8];
} sn_environment_component;

/// The first one, which is the one that counts, or NULL.
SN_API const sn_environment_component* sn_world_get_environment(const sn_world* world);

#ifdef __cplusplus
}
#endif

#endif
