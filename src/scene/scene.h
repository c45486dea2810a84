// The inside of a scene.
#pragma once

#include "base/diagnostic.h"
#include "base/table.h"
#include "frame/frame.h"
#include "scene/lights.h"

#include <sinew/scene.h>

// The links are indices into the scene's entities, or SN_NONE.
typedef struct sn_entity_node {
    sn_mat4 world;
    sn_transform transform;
    uint32_t generation;        // odd while the entity exists
    uint32_t newest_generation; // an entity that is brought back has an older one
    uint32_t parent, first_child;
    uint32_t previous_sibling; // of the first: the last
    uint32_t next_sibling;     // free slots are siblings of one another
    uint32_t instance, light;
    sn_node_id socket; // the node of its parent's instance that it hangs from, or none
    bool hangs;        // it has a socket, or is below one that has
    bool in_sockets;   // in the scene's `sockets`
    bool moved;        // its world matrix and those below it are out of date
    bool listed;       // in the scene's `moved_entities`
    bool awake;        // in the scene's `awake_entities`
    bool shifted;      // in the scene's `shifted_entities`
} sn_entity_node;

// What all instances of one model share.
typedef struct sn_placed_model {
    const sn_model* model;
    sn_rig* rig; // keeps the model alive
    uint32_t instance_count;
    // Where each skin's palette starts among an instance's matrices, and after the last, how many there are.
    uint32_t palette_starts[];
} sn_placed_model;

// One primitive of one node of an instance, or one copy of it.
typedef struct sn_part {
    sn_frame_shape shape;
    const sn_mat4* copy; // one of the node's, or NULL
    sn_node_id node;
    sn_skin_id skin;          // none unless the shape is skinned
    uint32_t target_count;    // 0 unless the node has a weight for each of the primitive's targets
    uint32_t values_override; // position in the instance's `material_overrides`, or SN_NONE
    uint32_t shape_index;     // in the scene's `shapes`
    bool has_driven_values;   // the pose holds some of its material's
    // Set by posing.
    bool hidden;
    bool mirrored;
    sn_box bounds;
    // Set by culling. The offsets count from the instance's own start in the frame.
    bool visible;
    bool in_frame; // visible, or in a shadow map
    float depth;
    uint32_t transform_offset, morph_offset, morph_count;
    uint32_t values; // set by extraction: their position in the frame
} sn_part;

typedef struct sn_mesh_override {
    sn_node_id node;
    sn_mesh_id mesh;
    const sn_model* model; // retained
} sn_mesh_override;

typedef struct sn_material_override {
    sn_material_id original, material;
    const sn_model* model; // retained; NULL if only the values differ
    bool has_values;
    uint32_t shading;  // an sn_shading_model, or SN_NONE for the material's own
    uint32_t blending; // likewise, an sn_blending
    uint32_t features; // all that its values have ever needed
    sn_material_values values;
    uint32_t fed_maps; // a bit for each of `feeds` that is set
    sn_feeds feeds;
} sn_material_override;

typedef struct sn_crowd sn_crowd;

typedef struct sn_instance {
    sn_crowd* crowd; // NULL unless it stands for one
    sn_placed_model* placed;
    uint32_t entity;
    sn_scene_id model_scene;
    sn_variant_id variant;
    sn_animation animation;
    sn_animator* animator; // or NULL
    uint32_t mask;
    uint32_t texture_layer;
    float unit_length;
    bool casts_shadows;
    bool changed;                // must be posed even if its clips stand still
    bool holds_pose;             // one that the caller made
    bool in_view, in_shadow_map; // set by culling; the second never for a crowd
    sn_pose* pose;
    sn_pose* second_pose;            // made when a second clip is first set
    sn_pose* earlier_pose;           // a world's copy of `pose` from the step before, or NULL
    sn_mat4* matrices;               // one a node, then the palettes
    uint32_t* palette_offsets;       // set by culling, one a skin: as a part's transform_offset, or SN_NONE
    bool* shown;                     // one a node, while the pose can hide any
    sn_light_options* light_options; // one for each of the model's lights; NULL for the defaults
    uint32_t* dropped_bits;          // of `mask`, one word a node; NULL if no node has a mask
    sn_box bounds;
    SN_ARRAY(sn_part) parts;
    SN_ARRAY(sn_mesh_override) mesh_overrides;
    SN_ARRAY(sn_material_override) material_overrides;
    // Set by extraction: its share of the frame's arrays.
    uint32_t first_transform, transform_count, first_morph, morph_count;
} sn_instance;

// Scratch of extraction, for each shape: its plain instances, then its mirrored ones.
typedef struct sn_shape_batches {
    uint32_t counts[2], next[2];
    bool blended;
} sn_shape_batches;

typedef struct sn_blended_instance {
    float depth;
    uint32_t shape;
    bool mirrored;
    sn_frame_instance instance;
} sn_blended_instance;

struct sn_scene {
    sn_context* context;
    SN_ARRAY(sn_entity_node) entities;
    SN_ARRAY(uint32_t) moved_entities; // has room for them all, so that moving one cannot fail
    // Those whose instances an update must look at: most of a world stands still. It too has room for all.
    SN_ARRAY(uint32_t) awake_entities;
    SN_ARRAY(uint32_t) shifted_entities; // for sn_scene_take_shifted; likewise
    uint32_t first_root, first_free_entity;
    SN_ARRAY(uint32_t) sockets; // the entities that have one, and until the next update some that had
    SN_ARRAY(sn_instance) instances;
    SN_ARRAY(sn_placed_model*) placed_models;
    uint32_t crowd_count;
    sn_scene_lighting lighting;
    bool needs_update;
    uint64_t ticks;     // the clock
    double spare_ticks; // what rounding has left over

    // The distinct shapes of all parts, and their models; listed again after parts have come or gone.
    bool shapes_are_stale;
    SN_ARRAY(sn_frame_shape) shapes;
    SN_ARRAY(const sn_model*) shape_models;
    SN_ARRAY(sn_feeds) feeds;
    sn_table shape_table, model_table;

    SN_ARRAY(sn_shape_batches) batches;
    SN_ARRAY(sn_blended_instance) blended, sort_space;
};

// Does the update that changes have left pending.
static inline void sn_scene_settle(sn_scene* scene) {
    if (scene->needs_update) {
        sn_scene_update(scene, 0);
    }
}

// ---- tree.c

sn_status sn_transform_check(const sn_transform* transform, sn_diagnostic* error);

// A transform that has been checked, with its rotation made unit.
sn_transform sn_transform_settle(const sn_transform* transform);

// NULL, with SN_ERROR_STALE_HANDLE in `error`, if the entity does not exist.
sn_entity_node* sn_scene_find_node(const sn_scene* scene, sn_entity entity, sn_diagnostic* error);

// Makes room for so many more entities, which can then be added without fail. False if it cannot.
bool sn_scene_reserve_nodes(sn_scene* scene, uint32_t extra);

// The entity gets the handle `wanted`, which this scene once gave, if that is not zero and its slot is free.
sn_status sn_scene_add_node(sn_scene* scene, sn_entity wanted, sn_entity parent,
                            const sn_transform* transform, sn_entity* entity, sn_diagnostic* error);

// As sn_scene_set_parent, but ahead of the child `before` unless that is zero.
sn_status sn_scene_insert(sn_scene* scene, sn_entity entity, sn_entity parent, sn_entity before,
                          sn_diagnostic* error);

// The node after `at` in a parents-first walk of the subtree of `top`, or with SN_NONE of all.
uint32_t sn_entity_get_next_below(const sn_entity_node* nodes, uint32_t at, uint32_t top);

void sn_scene_mark_moved(sn_scene* scene, uint32_t index);

// Brings the world matrices up to date, and marks the instances that they moved.
void sn_scene_update_tree(sn_scene* scene);

// Does that, and visits each entity whose world matrix may have changed since the last call. `visit` must not
// change the scene.
void sn_scene_take_shifted(sn_scene* scene, void (*visit)(void* data, sn_entity entity), void* data);

// ---- instance.c

sn_status sn_scene_find_instance(const sn_scene* scene, sn_entity entity, sn_instance** instance,
                                 sn_diagnostic* error);
sn_status sn_scene_find_instance_or_crowd(const sn_scene* scene, sn_entity entity, sn_instance** instance,
                                          sn_diagnostic* error);
sn_status sn_scene_add_instance(sn_scene* scene, uint32_t entity, const sn_entity_options* options,
                                sn_diagnostic* error);
void sn_scene_remove_instance(sn_scene* scene, uint32_t index);

// Gives the entity a new instance at rest, or with no model none. If it fails, the old one stays.
sn_status sn_scene_replace_instance(sn_scene* scene, uint32_t entity, const sn_entity_options* options,
                                    sn_diagnostic* error);

sn_status sn_animation_check(const sn_animation* animation, const sn_model* model, sn_diagnostic* error);

// Sets the instance's pose, matrices and parts, and returns the box around them.
sn_box sn_instance_pose(sn_instance* instance, const sn_mat4* placement);

// Plays on, and poses the instance if that or anything else has changed it.
void sn_instance_update(sn_instance* instance, const sn_mat4* placement, double seconds);

// Has the next update pose it.
static inline void sn_instance_wake(sn_scene* scene, sn_instance* instance) {
    sn_entity_node* node = &scene->entities.items[instance->entity];
    if (!node->awake) {
        scene->awake_entities.items[scene->awake_entities.count++] = instance->entity;
    }
    instance->changed = node->awake = scene->needs_update = true;
}

// The instance of one of `awake_entities`; NULL if that has gone since.
static inline sn_instance* sn_scene_get_awake(const sn_scene* scene, uint32_t position) {
    uint32_t index = scene->entities.items[scene->awake_entities.items[position]].instance;
    return index == SN_NONE ? NULL : &scene->instances.items[index];
}

static inline bool sn_instance_is_playing(const sn_instance* instance) {
    const sn_animation* animation = &instance->animation;
    return instance->animator || animation->first.clip.index != SN_NONE ||
           animation->second.clip.index != SN_NONE;
}

static inline const sn_mat4* sn_instance_get_palette(const sn_instance* instance, sn_skin_id skin) {
    return instance->matrices + instance->placed->palette_starts[skin.index];
}

static inline uint32_t sn_part_get_mask(const sn_instance* instance, const sn_part* part) {
    return instance->mask & ~(instance->dropped_bits ? instance->dropped_bits[part->node.index] : 0);
}

// Where a part that is not skinned is. The matrix of a copy is made in `storage`.
static inline const sn_mat4* sn_part_get_matrix(const sn_instance* instance, const sn_part* part,
                                                sn_mat4* storage) {
    if (!part->copy) {
        return &instance->matrices[part->node.index];
    }
    *storage = sn_mat4_mul(&instance->matrices[part->node.index], part->copy);
    return storage;
}

// ---- animators.c and sockets.c

// Ends whatever poses the instance.
void sn_instance_stop(sn_scene* scene, sn_instance* instance);

// Updates the entities that hang from sockets, with their instances, once the others have been posed.
void sn_scene_update_sockets(sn_scene* scene, double seconds);

// Has an entity that exists follow a joint of its present parent, or none. It stays where it is in the tree.
sn_status sn_scene_hang(sn_scene* scene, sn_entity entity, sn_node_id joint, sn_diagnostic* error);

// The joint as it was last posed, at the parent's present matrix. With no such joint, that matrix.
sn_mat4 sn_scene_compute_anchor(const sn_scene* scene, uint32_t parent, sn_node_id joint);

// ---- extract.c

// Of a part that is in the frame, once it has its values there.
sn_frame_instance sn_part_get_record(const sn_instance* instance, const sn_part* part);

// ---- overrides.c

sn_status sn_texture_layer_check(uint32_t layer, sn_diagnostic* error);
sn_status sn_variant_check(sn_variant_id variant, const sn_model* model, sn_diagnostic* error);

// Finds the instance's entry for a material, or adds one that changes nothing yet. From here on listing the
// parts cannot fail, because materials do not change how many there are.
sn_status sn_scene_get_material_override(sn_scene* scene, sn_entity entity, sn_material_id original,
                                         sn_instance** instance, sn_material_override** override,
                                         sn_diagnostic* error);

// Lists the instance's parts anew from its model and its overrides. If memory runs out it returns false and
// leaves the old ones.
bool sn_instance_list_parts(sn_scene* scene, sn_instance* instance);
void sn_instance_free_overrides(sn_context* context, sn_instance* instance);

// Finds the part's material values among the frame's, and adds them if they are overridden or driven. False
// if memory ran out.
bool sn_part_add_values(const sn_instance* instance, const sn_part* part, sn_frame* frame, uint32_t* values);

// ---- crowd.c, crowd_time.c and crowd_update.c

// Turns the entity's instance into a crowd with no members. If it fails, the instance must be removed.
sn_status sn_scene_make_crowd(sn_scene* scene, sn_entity entity, sn_diagnostic* error);
void sn_scene_free_crowd(sn_scene* scene, sn_crowd* crowd);
void sn_scene_advance_clock(sn_scene* scene, double seconds);

// Brings the bounds of the instances that stand for crowds up to date.
void sn_scene_update_crowds(sn_scene* scene);

// After the frame's shapes. False if memory ran out.
bool sn_scene_extract_crowds(const sn_scene* scene, sn_frame* frame);

// ---- feeds.c. False if memory ran out.

// Gives the part's shape its place among the scene's `feeds`.
bool sn_scene_list_feeds(sn_scene* scene, const sn_instance* instance, sn_part* part);
bool sn_scene_extract_feeds(const sn_scene* scene, sn_frame* frame);

// ---- shapes.c

// Brings `shapes`, `shape_models` and each part's `shape_index` up to date. False if memory ran out.
bool sn_scene_list_shapes(sn_scene* scene);

// ---- sort.c

// Orders `blended` from far to near; equal depths keep their order. False if memory ran out.
bool sn_scene_sort_blended(sn_scene* scene);
