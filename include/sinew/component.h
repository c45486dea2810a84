// Component types, their fields, and systems.
//
// A component is a plain struct. Its type declares its fields once, and world files, scripts and editors all
// work from that declaration:
//
//     static const sn_field fields[] = {{SN_FIELD(spinner, speed, ANGLE), .help = "Turn a second."}};
//     sn_component_type type = SN_COMPONENT_TYPE_INIT;
//     type.name = "spinner";
//     type.layout = (sn_layout){sizeof(spinner), NULL, 1, fields};
#ifndef SINEW_COMPONENT_H
#define SINEW_COMPONENT_H

#include <sinew/world.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sn_field_type {
    SN_FIELD_BOOL = 0,
    SN_FIELD_INT = 1,  ///< int32_t.
    SN_FIELD_MASK = 2, ///< uint32_t, as a set of bits.
    SN_FIELD_FLOAT = 3,
    SN_FIELD_ANGLE = 4, ///< A float in radians, which files give in degrees.
    SN_FIELD_VEC2 = 5,
    SN_FIELD_VEC3 = 6,
    SN_FIELD_VEC4 = 7,
    SN_FIELD_COLOR = 8,   ///< A linear sn_vec3.
    SN_FIELD_CHOICE = 9,  ///< An enum that counts from 0. True and false stand for "on" and "off".
    SN_FIELD_TEXT = 10,   ///< const char*, in UTF-8. NULL is stored as "".
    SN_FIELD_ENTITY = 11, ///< sn_entity. It may be zero, and may become stale.
    SN_FIELD_ASSET = 12,  ///< sn_asset_id. It may be zero.
    SN_FIELD_LIST = 13,   ///< sn_list.
} sn_field_type;

typedef struct sn_list {
    const void* items;
    uint32_t count;
} sn_list;

typedef struct sn_field {
    const char* name; ///< Of letters, digits and underscores.
    sn_field_type type;
    size_t offset;
    const char* help;              ///< A sentence, or NULL.
    float min, max;                ///< Of each number, unless both are 0. Numbers are always finite.
    const char* const* choices;    ///< Of a choice: their names, then NULL.
    const char* asset_kind;        ///< Of an asset.
    const struct sn_layout* items; ///< Of a list.
    bool transient;                ///< A system works it out: it is shown, but not saved.
    uint64_t reserved[4];
} sn_field;

/// Begins a field that has the name of its member: {SN_FIELD(door, speed, FLOAT), .max = 10}.
#define SN_FIELD(owner, member, kind) \
    .name = #member, .type = SN_FIELD_##kind, .offset = offsetof(owner, member)

/// A struct, and its fields. Members that are no fields are copied with it, but not saved.
typedef struct sn_layout {
    size_t byte_count;
    const void* defaults; ///< NULL: zeros.
    uint32_t field_count;
    const sn_field* fields;
} sn_layout;

/// NULL if there is none of that name.
SN_API const sn_field* sn_layout_find_field(const sn_layout* layout, const char* name);

/// The bytes that a field of this type takes.
SN_API size_t sn_field_get_byte_count(sn_field_type type);

/// A component type's number in its world: below 64, or SN_NONE. Built-in types will never take over 32.
typedef uint32_t sn_component;

#define SN_COMPONENT_BIT(component) (UINT64_C(1) << (component))

/// One entity's component, as hooks and systems are given it.
typedef struct sn_visit {
    sn_world* world;
    sn_entity entity;
    void* value;
    void* state;
    const void* previous;    ///< For `apply`: the value that this one replaces, or NULL if none does.
    void* user;              ///< The type's, or the system's.
    sn_transform* transform; ///< For a system that moves: the entity's own, to change. Else NULL.
    uint32_t worker;         ///< For a system: as in sn_task.
} sn_visit;

/// All that it points to must outlive the world. Its hooks may read the world and change the scene, but
/// neither add nor remove entities or components.
typedef struct sn_component_type {
    size_t size;
    const char* name;
    const char* help;
    sn_layout layout;
    size_t state_bytes; ///< Working memory beside each component. It starts as zeros, and is never copied.
    uint64_t excludes;  ///< Components that cannot share its entity.
    uint64_t watches;   ///< It is applied again when one of these earlier types is applied or removed there.
    /// Called when the component has been added or set, and when an asset that it names has loaded or
    /// changed. A failure refuses the change: the old value is then applied again, or the new component
    /// released.
    sn_status (*apply)(const sn_visit* visit, sn_diagnostic* error);
    void (*release)(const sn_visit* visit); ///< Called before the component is removed.
    void (*finish)(void* user);             ///< Called when the world is destroyed, after every release.
    void* user;
} sn_component_type;

// clang-format off
#define SN_COMPONENT_TYPE_INIT {sizeof(sn_component_type), NULL, NULL, {0, NULL, 0, NULL}, 0, 0, 0, NULL, NULL, \
    NULL, NULL}
// clang-format on

/// Add types before loading the files that use them. `component` may be NULL.
SN_API sn_status sn_world_add_type(sn_world* world, const sn_component_type* type, sn_component* component,
                                   sn_diagnostic* error);

/// Types count up from 0; NULL after the last. It lives as long as the world.
SN_API const sn_component_type* sn_world_get_type(const sn_world* world, sn_component component);
SN_API sn_component sn_world_find_type(const sn_world* world, const char* name);

/// Copies the type's defaults into a value, which is left alone if there is no such type.
SN_API void sn_world_get_defaults(const sn_world* world, sn_component component, void* value);

// ---- Components. A call that fails changes nothing.

/// Adds the component or changes it. The value is checked, and copied with its texts and lists; NULL is the
/// type's defaults.
SN_API sn_status sn_world_set(sn_world* world, sn_entity entity, sn_component component, const void* value,
                              sn_diagnostic* error);

/// The same for one field, from a value of that field's type. The others of a new component are defaults.
SN_API sn_status sn_world_set_field(sn_world* world, sn_entity entity, sn_component component,
                                    const char* field, const void* value, sn_diagnostic* error);

SN_API void sn_world_remove(sn_world* world, sn_entity entity, sn_component component);

/// The SN_COMPONENT_BIT of each component that the entity has.
SN_API uint64_t sn_world_get_component_bits(const sn_world* world, sn_entity entity);

/// NULL if the entity has none. It holds until a component of that type is added or removed. Writing to it is
/// neither checked nor applied, and must leave texts, assets and lists alone.
SN_API void* sn_world_get(const sn_world* world, sn_entity entity, sn_component component);
SN_API void* sn_world_get_state(const sn_world* world, sn_entity entity, sn_component component);

/// All components of a type, side by side. Removing one puts the last in its place.
typedef struct sn_components {
    uint32_t count;
    const sn_entity* entities;
    void* values;
    void* states;
} sn_components;

SN_API sn_components sn_world_get_all(const sn_world* world, sn_component component);

// ---- Systems

/// The parts of a step, in order. Within each, systems run in the order in which they were added.
typedef enum sn_phase {
    SN_PHASE_LOGIC = 0,     ///< Scripts, and the rules of the game.
    SN_PHASE_MOVEMENT = 1,  ///< Characters.
    SN_PHASE_ANIMATION = 2, ///< Animators move on. After this phase, the scene is posed.
    SN_PHASE_LATE = 3,      ///< What follows others, such as cameras and sound.
    SN_PHASE_COUNT = 4,
} sn_phase;

/// It has `visit`, `update`, or both, which run in that order.
typedef struct sn_system {
    size_t size;
    sn_phase phase;
    /// Called for each entity that has `component` and all of `with`, spread over the context's threads. It
    /// may change what it is given, and read what no other visit changes.
    void (*visit)(const sn_visit* visit, const sn_step* step);
    sn_component component;
    uint64_t with;
    bool moves; ///< Visits are given a transform, and entities move there once all have returned.
    /// Called once a step, alone. It may do anything but step the world, and may spread work of its own with
    /// sn_context_parallel_for.
    sn_status (*update)(sn_world* world, const sn_step* step, void* user, sn_diagnostic* error);
    void* user;
} sn_system;

// clang-format off
#define SN_SYSTEM_INIT {sizeof(sn_system), SN_PHASE_LOGIC, NULL, SN_NONE, 0, false, NULL, NULL}
// clang-format on

SN_API sn_status sn_world_add_system(sn_world* world, const sn_system* system, sn_diagnostic* error);

#ifdef __cplusplus
}
#endif

#endif
