// The inside of a world.
#pragma once

#include "base/array.h"
#include "base/diagnostic.h"
#include "world/fields.h"

#include <sinew/builtin.h>

#define SN_MAX_COMPONENTS 64
#define SN_MAX_ACTIONS 64
#define SN_ACTION_NAME_CAPACITY 32
#define SN_MAX_STEPS_PER_SECOND 1000

// What a file said and the world has no use for, kept so that saving loses nothing. NULL or owned.
typedef struct sn_remnants {
    char* unknown;  // TOML
    char* comments; // see comments.h
} sn_remnants;

// What the world adds to a node of the scene, at the same index.
typedef struct sn_entity_record {
    uint64_t mask;
    uint64_t unapplied; // those of `mask` that their type's hook has yet to accept; their states are zeros
    char* name;
    sn_remnants remnants;
    uint32_t motion; // its place in `motions`, if the motion there is its own
    bool doomed;
    bool listed; // in `doomed`
} sn_entity_record;

// All components of one type.
typedef struct sn_store {
    sn_component_type type;
    bool has_assets;
    SN_ARRAY(sn_entity) entities;
    SN_ARRAY(char) values, states;
    SN_ARRAY(uint32_t) places; // by entity index; meaningful where the entity's mask has this type
    void *draft, *spare;       // room for one value each
} sn_store;

// An entity that the last step moved.
typedef struct sn_motion_record {
    sn_entity entity;
    sn_transform from;
    sn_transform to; // set while a picture borrows the entity
} sn_motion_record;

// An instance that was playing when the last step began. The rest is its own while a picture borrows it.
typedef struct sn_posed_record {
    sn_entity entity;
    sn_animator* animator;
    bool holds_pose;
} sn_posed_record;

// A component type that every world has, and what comes with it. Sizes are filled in when it is added.
typedef struct sn_builtin {
    sn_component_type type;
    const sn_asset_kind* asset_kind; // or NULL
    // Makes the `user` of the type and its systems, which the type's `finish` frees. NULL if memory ran out.
    void* (*create_shared)(sn_world* world);
    sn_system systems[SN_PHASE_COUNT]; // up to the first that does nothing; they visit this type
} sn_builtin;

struct sn_world {
    sn_context* context;
    sn_scene* scene;
    sn_assets* assets;
    struct sn_mixer* mixer;  // the host's, or NULL
    uint64_t asset_revision; // that the components have been applied for

    SN_ARRAY(sn_entity_record) records;
    uint32_t entity_count;
    uint64_t tree_revision;
    SN_ARRAY(uint32_t) doomed; // has room for them all
    SN_ARRAY(sn_motion_record) motions;
    SN_ARRAY(sn_posed_record) posed;
    bool blends; // pictures show it between steps, so steps keep the poses that they begin with
    SN_ARRAY(sn_world_event) events;
    sn_remnants remnants;

    uint32_t store_count;
    sn_store stores[SN_MAX_COMPONENTS];
    SN_ARRAY(sn_system) systems;
    SN_ARRAY(sn_transform) visit_transforms;
    bool has_unapplied; // a restore may have left some
    bool stepping;
    bool locked; // a hook or a visit is running

    uint32_t steps_per_second, default_steps_per_second;
    sn_step step;
    uint32_t action_count;
    char action_names[SN_MAX_ACTIONS][SN_ACTION_NAME_CAPACITY];
};

static inline bool sn_entity_is_equal(sn_entity a, sn_entity b) {
    return a.index == b.index && a.generation == b.generation;
}

static inline bool sn_asset_is_equal(sn_asset_id a, sn_asset_id b) {
    return a.index == b.index && a.generation == b.generation;
}

// ---- world.c

// All of sn_world_create. That is in src/script, and passes the one type which this folder may not know.
sn_status sn_world_create_with(sn_context* context, const sn_world_options* options, const sn_builtin* script,
                               sn_world** world, sn_diagnostic* error);

// Also forgets what the last step did.
void sn_world_set_time(sn_world* world, uint32_t steps_per_second, uint64_t step_count);

// Fails while entities and components may be neither added nor removed.
sn_status sn_world_check_unlocked(const sn_world* world, sn_diagnostic* error);

// Fails during a step too.
sn_status sn_world_check_idle(const sn_world* world, sn_diagnostic* error);

// Logs a warning about one entity's component.
void sn_world_warn(const sn_world* world, sn_entity entity, sn_component component, const char* format, ...)
    SN_PRINTF(4, 5);

void sn_remnants_free(sn_context* context, sn_remnants* remnants);

// ---- entities.c

// NULL, with SN_ERROR_STALE_HANDLE in `error`, if the entity does not exist.
sn_entity_record* sn_world_find_record(const sn_world* world, sn_entity entity, sn_diagnostic* error);

// Makes room for so many more entities, which can then be spawned without fail if they have no names.
bool sn_world_reserve_entities(sn_world* world, uint32_t extra);

// As sn_world_spawn, but with the handle `wanted` if its slot is free.
sn_status sn_world_respawn(sn_world* world, sn_entity wanted, const char* name, sn_entity parent,
                           const sn_transform* transform, sn_entity* entity, sn_diagnostic* error);

// The next of all entities, parents first; after zero, the first.
sn_entity sn_world_get_next(const sn_world* world, sn_entity entity);

void sn_world_despawn_all(sn_world* world);
void sn_world_despawn_doomed(sn_world* world);

// ---- store.c

// Removes all of an entity's components, the last type first.
void sn_world_strip(sn_world* world, sn_entity entity);

// Makes room for so many more components of a type, on entities whose indices are below `index_limit`.
bool sn_world_reserve_components(sn_world* world, sn_component component, uint32_t extra, size_t index_limit);

// Adds a component that the entity lacks and that there is room for, and takes over what `value` owns. If
// its hook fails, it stays, unapplied.
sn_status sn_world_insert(sn_world* world, sn_entity entity, sn_component component, const void* value,
                          sn_diagnostic* error);

// Tries the components that a restore left unapplied, as far as the first that fails again.
sn_status sn_world_apply_unapplied(sn_world* world, sn_diagnostic* error);

// Applies a component and those that watch it. Failures go to the log.
void sn_world_apply_again(sn_world* world, sn_entity entity, sn_component component);
void sn_world_free_stores(sn_world* world);

// ---- intent.c

// Whatever a host or a file says: finite numbers, no move longer than 1, and only actions that have names.
sn_intent sn_world_tidy_intent(const sn_world* world, const sn_intent* intent);

// ---- blend.c

typedef struct sn_loan {
    bool is_blended;
    uint64_t ticks;
    double spare_ticks;
} sn_loan;

// At the start of a step.
void sn_world_keep_poses(sn_world* world);

// Puts the scene `blend` of the way from the step before to the last. Only read it until it is returned.
sn_loan sn_world_lend_scene(sn_world* world, float blend);
void sn_world_return_scene(sn_world* world, sn_loan loan);

// ---- components/socket.c

// The joint that the entity's socket would follow below this parent, or none.
sn_node_id sn_world_find_joint(const sn_world* world, sn_entity entity, sn_entity parent);

// After a change of the entity's parent, or of that one's model. It may be called from a hook.
void sn_world_hang_again(sn_world* world, sn_entity entity);

// ---- builtins.c

// In components/ and player/.
extern const sn_builtin sn_model_builtin, sn_shape_builtin, sn_crowd_builtin, sn_material_builtin,
    sn_animator_builtin, sn_camera_builtin, sn_light_builtin, sn_environment_builtin, sn_collider_builtin,
    sn_character_builtin, sn_camera_controller_builtin, sn_audio_source_builtin, sn_audio_listener_builtin,
    sn_feet_builtin, sn_socket_builtin;

// Adds those, and the script's.
sn_status sn_world_add_builtins(sn_world* world, const sn_builtin* script, sn_diagnostic* error);
