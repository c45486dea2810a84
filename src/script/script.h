// The inside of scripting. Each file has a Lua state of its own, a machine, so that it can neither spoil nor
// starve another. Each entity that runs the file has its own globals there.
//
// Lua leaves a function by longjmp when it fails. So a function that takes a lua_State owns nothing: its
// working memory is userdata.
#pragma once

#include "world/world.h"

#include <sinew/audio.h>
#include <sinew/script.h>

#include <lauxlib.h>

// What scripts' requests count as, in instructions.
enum {
    SN_COST_QUERY = 100,
    SN_COST_CHANGE = 200,
    SN_COST_ENTITY = 500,
    SN_COST_OUTPUT = 20000,
};

#define SN_SCRIPT_CHUNK "script" // the name by which Lua's messages know any file
#define SN_MESSAGE_NAME_CAPACITY 64

typedef struct sn_script_source {
    size_t length;
    char text[]; // a chunk that takes its globals as its argument
} sn_script_source;

typedef enum sn_excess {
    SN_EXCESS_NONE,
    SN_EXCESS_INSTRUCTIONS,
    SN_EXCESS_SECONDS,
    SN_EXCESS_MEMORY,
} sn_excess;

typedef struct sn_machine {
    struct sn_scripts* scripts;
    lua_State* lua;
    lua_State* thread; // runs every call, so that a failure leaves a stack to look at; NULL after one
    sn_asset_id file;  // none for the console
    uint64_t revision;
    int chunk;           // in the registry
    uint32_t user_count; // entities
    uint64_t byte_count;
    size_t refused_bytes; // of an allocation that Lua may try again after collecting

    // Of the call that is running.
    sn_entity caller;
    int64_t instructions_left;
    double deadline;
    sn_excess excess;
    uint32_t excess_line; // where that was noticed, or 0
    char* output;         // NULL: printing goes to the log
    size_t output_capacity;
} sn_machine;

typedef struct sn_message {
    sn_entity from, to;
    double value;
    char name[SN_MESSAGE_NAME_CAPACITY];
} sn_message;

typedef struct sn_waiting_sound {
    sn_asset_id sound;
    sn_voice_options options;
} sn_waiting_sound;

typedef struct sn_built_mesh {
    sn_asset_id model;
    size_t byte_count;
} sn_built_mesh;

// One for each world.
typedef struct sn_scripts {
    sn_world* world;
    sn_script_limits limits;
    SN_ARRAY(sn_machine*) machines;
    sn_machine* console;
    SN_ARRAY(sn_entity) turns; // those that had a script when the step began
    SN_ARRAY(sn_message) messages;
    SN_ARRAY(sn_asset_id) held_sounds;
    SN_ARRAY(sn_waiting_sound) waiting_sounds; // they have loaded by the next step
    SN_ARRAY(sn_built_mesh) meshes;            // some may be gone
    uint64_t mesh_serial;
    uint64_t last_step; // in which the waiting messages were sent
} sn_scripts;

static inline sn_machine* sn_lua_get_machine(lua_State* lua) {
    return *(sn_machine**)lua_getextraspace(lua);
}

static inline sn_world* sn_lua_get_world(lua_State* lua) {
    return sn_lua_get_machine(lua)->scripts->world;
}

static inline sn_scripts* sn_world_get_scripts(const sn_world* world) {
    return sn_world_get_type(world, SN_COMPONENT_SCRIPT)->user;
}

// ---- asset.c

extern const sn_asset_kind sn_script_asset_kind;

// ---- machine.c

// As lua_Alloc does, with a context as its `user`.
void* sn_lua_reallocate(void* user, void* block, size_t old_size, size_t size);

// The failure on top of the stack, with the script's line if the message or the stack has one.
void sn_lua_describe_failure(lua_State* lua, sn_diagnostic* error);

// With no `file`, it is for the console.
sn_status sn_machine_create(sn_scripts* scripts, sn_asset_id file, sn_machine** machine,
                            sn_diagnostic* error);
void sn_machine_destroy(sn_machine* machine);

// Calls `function` within the limits, with `data` as its one argument.
sn_status sn_machine_run(sn_machine* machine, sn_entity caller, lua_CFunction function, void* data,
                         sn_diagnostic* error);

// Counts instructions, and raises an error if the call is beyond any limit.
void sn_lua_spend(lua_State* lua, lua_Integer instructions);

// The line of the script that is running, or 0.
uint32_t sn_lua_find_line(lua_State* lua);

// ---- sandbox.c

// Makes the globals that all scripts have.
void sn_lua_open(lua_State* lua);

// ---- values.c. Tables are read raw, so no script runs in the middle of these.

_Noreturn void sn_lua_fail(lua_State* lua, const char* format, ...) SN_PRINTF(2, 3);
void sn_lua_check_status(lua_State* lua, sn_status status, const sn_diagnostic* error);

// Pushes a member of the table at `index`. False if it is nil.
bool sn_lua_get(lua_State* lua, int index, const char* key);

// Fails, with a hint, unless `index` is a table whose keys are among `keys`, which end with NULL.
void sn_lua_check_keys(lua_State* lua, int index, const char* const* keys);

// `what` names the value in errors. One float is a number; more are a vector, or an array of numbers.
void sn_lua_read_floats(lua_State* lua, int index, const char* what, float* floats, uint32_t count);
sn_vec3 sn_lua_read_vec3(lua_State* lua, int index, const char* what);
const char* sn_lua_read_text(lua_State* lua, int index, const char* what);
sn_asset_id sn_lua_read_asset(lua_State* lua, int index, const char* what, const char* kind);

// Leaves the floats alone if the table at `index` has no such key, and then returns false.
bool sn_lua_read_option(lua_State* lua, int index, const char* key, float* floats, uint32_t count);

void sn_lua_push_floats(lua_State* lua, const float* floats, uint32_t count);
void sn_lua_push_vec3(lua_State* lua, sn_vec3 vector);
void sn_lua_push_field(lua_State* lua, const sn_field* field, const void* member);

// These may leave more on the stack, and what they have read holds until that is popped.
void sn_lua_read_field(lua_State* lua, int index, const sn_field* field, void* member);
void sn_lua_read_value(lua_State* lua, int index, const sn_layout* layout, void* value);

// ---- entity.c

void sn_lua_open_entities(lua_State* lua);

// Nil for one that does not exist.
void sn_lua_push_entity(lua_State* lua, sn_entity entity);

// One that exists. The second also takes nil, as zero.
sn_entity sn_lua_read_entity(lua_State* lua, int index, const char* what);
sn_entity sn_lua_read_optional_entity(lua_State* lua, int index, const char* what);

// world.spawn.
int sn_lua_spawn(lua_State* lua);

// ---- components.c

void sn_lua_open_components(lua_State* lua);

// Nil if the entity has none.
void sn_lua_push_component(lua_State* lua, sn_entity entity, sn_component component);

// Sets the fields that the table at `index` has, or for nil removes the component.
void sn_lua_set_component(lua_State* lua, int index, sn_entity entity, sn_component component);

// ---- animation.c and geometry.c: more methods of entities.

extern const luaL_Reg sn_lua_animation_methods[];
extern const luaL_Reg sn_lua_geometry_methods[];

// ---- libraries.c

void sn_lua_open_libraries(lua_State* lua);

// A refusal goes to the log.
void sn_scripts_play_sound(sn_scripts* scripts, const sn_waiting_sound* wanted);
