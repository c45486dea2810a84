// A world: a scene whose entities have names and components, and the systems that step it.
//
// The world owns simulation and knows no window or clock. The same intents give the same world, whatever the
// frame rate or the number of threads. component.h has the components, and loop.h runs a world in real time.
#ifndef SINEW_WORLD_H
#define SINEW_WORLD_H

#include <sinew/assets.h>
#include <sinew/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

/// For one thread at a time.
typedef struct sn_world sn_world;

typedef struct sn_world_options {
    size_t size;
    uint32_t steps_per_second; ///< From 1 to 1000. A world file may set another.
} sn_world_options;

// clang-format off
#define SN_WORLD_OPTIONS_INIT {sizeof(sn_world_options), 60}
// clang-format on

/// It has the built-in components and their systems, and no entity.
SN_API sn_status sn_world_create(sn_context* context, const sn_world_options* options, sn_world** world,
                                 sn_diagnostic* error);
SN_API void sn_world_destroy(sn_world* world);

SN_API sn_context* sn_world_get_context(const sn_world* world);
SN_API sn_assets* sn_world_get_assets(const sn_world* world);

/// The scene whose nodes the entities are: for bounds, poses, rays and overrides. Leave adding, removing,
/// moving and updating to the world.
SN_API sn_scene* sn_world_get_scene(const sn_world* world);

// ---- Entities. A call that fails changes nothing, and one given a stale handle fails or returns nothing.

/// Adds an entity as the last child of `parent`, or the last root. `name`, `transform` and `entity` may be
/// NULL.
SN_API sn_status sn_world_spawn(sn_world* world, const char* name, sn_entity parent,
                                const sn_transform* transform, sn_entity* entity, sn_diagnostic* error);

/// Removes the entity, all below it, and their components.
SN_API void sn_world_despawn(sn_world* world, sn_entity entity);

/// The same, once the `update` that is running has returned, so that its arrays stay as they are. In a visit
/// or a hook, neither call does anything.
SN_API void sn_world_despawn_later(sn_world* world, sn_entity entity);

SN_API bool sn_world_contains(const sn_world* world, sn_entity entity);
SN_API uint32_t sn_world_get_entity_count(const sn_world* world);

/// UTF-8. Names need not differ.
SN_API sn_status sn_world_set_name(sn_world* world, sn_entity entity, const char* name, sn_diagnostic* error);

/// "" if it has none. It holds until the entity is renamed or removed.
SN_API const char* sn_world_get_name(const sn_world* world, sn_entity entity);

/// The first entity with this name, parents first, below `top` or with zero anywhere. Zero if there is none.
SN_API sn_entity sn_world_find(const sn_world* world, sn_entity top, const char* name);

// ---- The hierarchy. To walk it, see sn_scene_get_parent and its neighbours.

typedef enum sn_keep {
    SN_KEEP_LOCAL = 0, ///< The entity's own transform, so that it moves with the change.
    SN_KEEP_WORLD = 1, ///< Its place in the world, as nearly as a transform without shear can.
} sn_keep;

/// Puts the entity below `parent`, or among the roots: ahead of its child `before`, or with zero last.
SN_API sn_status sn_world_set_parent(sn_world* world, sn_entity entity, sn_entity parent, sn_entity before,
                                     sn_keep keep, sn_diagnostic* error);

/// Grows whenever an entity is added, removed, renamed or put elsewhere: a list of them is good until then.
SN_API uint64_t sn_world_get_tree_revision(const sn_world* world);

/// In the parent's space. During a step, pictures show the entity on its way there.
SN_API sn_status sn_world_set_transform(sn_world* world, sn_entity entity, const sn_transform* transform,
                                        sn_diagnostic* error);

/// The same, but no picture shows it on its way.
SN_API sn_status sn_world_teleport(sn_world* world, sn_entity entity, const sn_transform* transform,
                                   sn_diagnostic* error);

// These hold until the world next changes.
SN_API const sn_transform* sn_world_get_transform(const sn_world* world, sn_entity entity);

/// In world space, and up to date with every move so far.
SN_API const sn_mat4* sn_world_get_matrix(sn_world* world, sn_entity entity);

/// The space that the entity's transform is in: its parent's matrix, its socket's joint, or the identity.
SN_API sn_mat4 sn_world_get_parent_space(sn_world* world, sn_entity entity);

// ---- Time

/// What the player wants during one step, whatever device said so.
typedef struct sn_intent {
    sn_vec2 move;     ///< To the right and ahead; no longer than 1.
    sn_vec2 look;     ///< Radians to turn in this step, to the right and up.
    uint64_t held;    ///< A set of actions.
    uint64_t pressed; ///< Those that began since the step before, however briefly.
} sn_intent;

#define SN_ACTION_RUN UINT64_C(1)
#define SN_ACTION_JUMP UINT64_C(2)

/// The bit of a named action, which is given one when first asked for. "run" and "jump" are the two above.
/// 0 if the name is empty or has over 31 bytes, or all 64 bits are taken.
SN_API uint64_t sn_world_get_action(sn_world* world, const char* name);

/// The name of the action `1 << index`, or NULL. It lives as long as the world.
SN_API const char* sn_world_get_action_name(const sn_world* world, uint32_t index);

typedef struct sn_step {
    uint64_t count; ///< Steps so far, with the one being taken.
    double time;    ///< Seconds at its end.
    double seconds; ///< The length of every step.
    sn_intent intent;
} sn_step;

/// The step being taken, or else the last one. It lives in the world.
SN_API const sn_step* sn_world_get_step(const sn_world* world);

/// Takes one step, after a refresh that waits. A NULL intent wants nothing. If a system fails, the others
/// still run, and the first failure is returned.
SN_API sn_status sn_world_step(sn_world* world, const sn_intent* intent, sn_diagnostic* error);

/// Does sn_assets_update, and applies the components whose assets have changed. Returns how many assets are
/// still loading.
SN_API uint32_t sn_world_refresh(sn_world* world, bool wait);

#ifdef __cplusplus
}
#endif

#endif
