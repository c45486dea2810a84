// The inside of a model, for the rest of the library.
#pragma once

#include "base/array.h"
#include "base/file.h"

#include <sinew/model.h>

#include <stdatomic.h>

// Around the unmorphed vertices that one joint moves, in mesh space.
typedef struct sn_joint_box {
    sn_vec3 center;
    uint32_t joint; // position in the skin's list
    sn_vec3 half_size;
    float padding; // lets half_size be loaded as four floats
} sn_joint_box;

// What bounding a posed primitive needs. It covers the vertices that indices refer to.
typedef struct sn_primitive_bounds {
    sn_box box;                      // unmorphed, in mesh space
    const sn_box* target_boxes;      // one a morph target: the range of its position offsets, zero included
    const sn_joint_box* joint_boxes; // one for each joint with any weight, in rising order of joint
    uint32_t joint_box_count;
    uint32_t joint_limit; // above every entry of the primitive's `joints`; 0 if it has none
} sn_primitive_bounds;

// A primitive's levels of detail, with their clusters. Level 0 is the primitive as it stands, so it has no
// sources or indices of its own. There are none for points, lines or an empty primitive.
typedef struct sn_level_list {
    uint32_t count;
    const struct sn_level* items;
} sn_level_list;

struct sn_model {
    sn_context* context;
    atomic_uint references;
    atomic_uint watchers; // the references together count as one
    sn_arena arena;       // all that the descriptions point to, except pixels, which come from sn_alloc
    const sn_model* base; // owns all but the arena, the clips and the warnings; NULL unless this is derived
    sn_held_file cooked_file; // if there is one, it holds the pixels and most arrays and text
    sn_model_asset asset;
    sn_material default_material;
    sn_model_counts counts;
    SN_ARRAY(sn_model_image) images;
    SN_ARRAY(sn_texture) textures;
    SN_ARRAY(sn_material) materials;
    SN_ARRAY(sn_primitive) primitives;
    SN_ARRAY(sn_mesh) meshes;
    SN_ARRAY(sn_skin) skins;
    SN_ARRAY(sn_camera) cameras;
    SN_ARRAY(sn_node) nodes;
    SN_ARRAY(sn_model_scene) scenes;
    SN_ARRAY(sn_clip) clips;
    SN_ARRAY(sn_light) lights;
    SN_ARRAY(sn_variant) variants;
    SN_ARRAY(sn_packet) packets;
    SN_ARRAY(sn_diagnostic) warnings;
    const sn_primitive_bounds* primitive_bounds; // one a primitive
    const sn_level_list* primitive_levels;       // one a primitive; NULL unless the model is cooked
    const sn_node_id* nodes_by_depth;            // every node: the roots, then their children, and so on
};

// A watcher keeps the model's address from being reused, but not its content: it may only ask whether the
// model is alive. Renderers use this to drop their copies of a model that has gone.
void sn_model_watch(const sn_model* model);
void sn_model_unwatch(const sn_model* model);
bool sn_model_is_alive(const sn_model* model);

// What has a property.
typedef enum sn_owner {
    SN_OWNER_NODE,
    SN_OWNER_MATERIAL,
    SN_OWNER_LIGHT,
    SN_OWNER_CAMERA,
} sn_owner;

sn_owner sn_property_get_owner(sn_property property);

static inline bool sn_property_moves_node(sn_property property) {
    return property <= SN_PROPERTY_SCALE;
}

static inline bool sn_property_transforms_uvs(sn_property property) {
    return property >= SN_PROPERTY_UV_OFFSET && property <= SN_PROPERTY_UV_SCALE;
}

// The morph targets of the node's mesh; 0 if it has none.
uint32_t sn_node_count_targets(const sn_model* model, sn_node_id node);

// Floats in one value of the channel.
uint32_t sn_channel_get_width(const sn_model* model, const sn_channel* channel);

// In bytes, where the channel's value lies in its sn_material_values, sn_light or sn_camera.
uint32_t sn_channel_get_offset(const sn_channel* channel);

// The fewest joints that a skin needs to pose this mesh.
uint32_t sn_mesh_get_joint_limit(const sn_model* model, const sn_mesh* mesh);

// Refuses a caller's index of a `kind` of thing, such as "clip", of which the model has `count`.
sn_status sn_index_check(const char* kind, uint32_t index, uint32_t count, sn_diagnostic* error);

// The same, where it may be SN_NONE.
static inline sn_status sn_index_check_optional(const char* kind, uint32_t index, uint32_t count,
                                                sn_diagnostic* error) {
    return index < count || index == SN_NONE ? SN_OK : sn_index_check(kind, index, count, error);
}
