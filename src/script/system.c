// The script component, and the system that calls scripts.
#include "script/script.h"

#include <string.h>

// Zeros until the script has started, and after it has stopped.
typedef struct script_state {
    sn_machine* machine;
    int globals; // in the machine's registry
} script_state;

// One call of an entity's script.
typedef struct call {
    sn_entity entity;
    const char* function;
    const char* name; // of an event or a message, which is then the first argument after the entity
    double numbers[2];
    int number_count;
    const sn_entity* sender;
} call;

static script_state* get_state(const sn_world* world, sn_entity entity) {
    return sn_world_get_state(world, entity, SN_COMPONENT_SCRIPT);
}

// The machine may be running, so it stays until the next step.
static void detach(script_state* state) {
    if (state->machine) {
        luaL_unref(state->machine->lua, LUA_REGISTRYINDEX, state->globals);
        state->machine->user_count--;
    }
    *state = (script_state){0};
}

static void stop(sn_world* world, sn_entity entity, sn_asset_id file, const sn_diagnostic* cause) {
    const char* name = sn_world_get_name(world, entity);
    sn_diagnostic warning;
    sn_diagnostic_set(&warning, SN_WARNING_SCRIPT_STOPPED, "%s; the script of %s has stopped", cause->message,
                      name[0] ? name : "an entity");
    sn_diagnostic_set_file(&warning, sn_assets_get_info(world->assets, file).path);
    warning.line = cause->line;
    sn_log_diagnostic(world->context, &warning);

    // It may have removed itself first, or put another in its place.
    sn_script_component* script = sn_world_get(world, entity, SN_COMPONENT_SCRIPT);
    if (script && sn_asset_is_equal(script->file, file)) {
        script->stopped = true;
        detach(get_state(world, entity));
    }
}

static int call_function(lua_State* lua) {
    const call* wanted = lua_touserdata(lua, 1);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, get_state(sn_lua_get_world(lua), wanted->entity)->globals);
    if (!sn_lua_get(lua, -1, wanted->function)) {
        return 0;
    }
    int top = lua_gettop(lua);
    sn_lua_push_entity(lua, wanted->entity);
    if (wanted->name) {
        lua_pushstring(lua, wanted->name);
    }
    for (int i = 0; i < wanted->number_count; i++) {
        lua_pushnumber(lua, wanted->numbers[i]);
    }
    if (wanted->sender) {
        sn_lua_push_entity(lua, *wanted->sender);
    }
    lua_call(lua, lua_gettop(lua) - top, 0);
    return 0;
}

// It does nothing unless the entity's script is running.
static void make_call(sn_world* world, call wanted) {
    const script_state* state = get_state(world, wanted.entity);
    sn_machine* machine = state ? state->machine : NULL;
    sn_diagnostic error;
    if (machine && sn_machine_run(machine, wanted.entity, call_function, &wanted, &error) != SN_OK) {
        stop(world, wanted.entity, machine->file, &error);
    }
}

// Runs the file for the caller, with new globals that fall back on the machine's.
static int attach(lua_State* lua) {
    sn_machine* machine = sn_lua_get_machine(lua);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, machine->chunk);
    lua_newtable(lua);
    lua_createtable(lua, 0, 1);
    lua_pushglobaltable(lua);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    lua_pushvalue(lua, -1);
    int globals = luaL_ref(lua, LUA_REGISTRYINDEX);
    *get_state(machine->scripts->world, machine->caller) = (script_state){machine, globals};
    machine->user_count++;
    lua_call(lua, 1, 0);
    return 0;
}

static sn_status find_machine(sn_scripts* scripts, sn_asset_id file, sn_machine** machine,
                              sn_diagnostic* error) {
    uint64_t revision = sn_assets_get_info(scripts->world->assets, file).revision;
    for (uint32_t i = 0; i < scripts->machines.count; i++) {
        *machine = scripts->machines.items[i];
        if (sn_asset_is_equal((*machine)->file, file) && (*machine)->revision == revision) {
            return SN_OK;
        }
    }
    if (!SN_ARRAY_RESERVE(scripts->world->context, scripts->machines, (size_t)scripts->machines.count + 1)) {
        return sn_fail_memory(error);
    }
    sn_status status = sn_machine_create(scripts, file, machine, error);
    if (status == SN_OK) {
        scripts->machines.items[scripts->machines.count++] = *machine;
    }
    return status;
}

static void start(sn_scripts* scripts, sn_entity entity) {
    sn_world* world = scripts->world;
    const sn_script_component* script = sn_world_get(world, entity, SN_COMPONENT_SCRIPT);
    if (!script || script->stopped || get_state(world, entity)->machine ||
        !sn_assets_get(world->assets, script->file)) {
        return;
    }
    sn_asset_id file = script->file;
    sn_machine* machine;
    sn_diagnostic error;
    if (find_machine(scripts, file, &machine, &error) != SN_OK ||
        sn_machine_run(machine, entity, attach, NULL, &error) != SN_OK) {
        stop(world, entity, file, &error);
    } else {
        make_call(world, (call){.entity = entity, .function = "start"});
    }
}

static void close_idle_machines(sn_scripts* scripts) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scripts->machines.count; i++) {
        sn_machine* machine = scripts->machines.items[i];
        if (machine->user_count > 0) {
            scripts->machines.items[kept++] = machine;
        } else {
            sn_machine_destroy(machine);
        }
    }
    scripts->machines.count = kept;
}

static void play_waiting_sounds(sn_scripts* scripts) {
    for (uint32_t i = 0; i < scripts->waiting_sounds.count; i++) {
        sn_scripts_play_sound(scripts, &scripts->waiting_sounds.items[i]);
    }
    scripts->waiting_sounds.count = 0;
    while (scripts->machines.count == 0 && scripts->held_sounds.count > 0) {
        sn_assets_drop(scripts->world->assets, scripts->held_sounds.items[--scripts->held_sounds.count]);
    }
}

// Each goes to the nearest script at or above its animator.
static void deliver_events(sn_world* world) {
    uint32_t count;
    const sn_world_event* events = sn_world_get_events(world, &count);
    for (const sn_world_event* event = events; count > 0; event++, count--) {
        sn_entity entity = event->entity;
        while (entity.generation && !get_state(world, entity)) {
            entity = sn_scene_get_parent(world->scene, entity);
        }
        make_call(world, (call){entity, "on_event", event->name, {event->weight}, 1, NULL});
    }
}

// Those that are sent meanwhile wait for the next step.
static void deliver_messages(sn_scripts* scripts, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        sn_message message = scripts->messages.items[i];
        make_call(scripts->world,
                  (call){message.to, "on_message", message.name, {message.value}, 1, &message.from});
    }
    if (count > 0) {
        scripts->messages.count -= count;
        memmove(scripts->messages.items, scripts->messages.items + count,
                scripts->messages.count * sizeof(sn_message));
    }
}

static sn_status run_scripts(sn_world* world, const sn_step* step, void* user, sn_diagnostic* error) {
    sn_scripts* scripts = user;
    close_idle_machines(scripts);
    play_waiting_sounds(scripts);
    // Time has been set anew, and handles may be those of a world that was restored.
    if (step->count != scripts->last_step + 1) {
        scripts->messages.count = 0;
    }
    scripts->last_step = step->count;

    sn_components all = sn_world_get_all(world, SN_COMPONENT_SCRIPT);
    if (!SN_ARRAY_RESIZE(world->context, scripts->turns, all.count)) {
        return sn_fail_memory(error);
    }
    for (uint32_t i = 0; i < all.count; i++) {
        scripts->turns.items[i] = all.entities[i];
    }
    uint32_t message_count = scripts->messages.count;
    for (uint32_t i = 0; i < all.count; i++) {
        start(scripts, scripts->turns.items[i]);
    }
    deliver_events(world);
    deliver_messages(scripts, message_count);
    for (uint32_t i = 0; i < all.count; i++) {
        make_call(world,
                  (call){scripts->turns.items[i], "update", NULL, {step->seconds, step->time}, 2, NULL});
    }
    return SN_OK;
}

static sn_status apply(const sn_visit* visit, sn_diagnostic* error) {
    (void)error;
    sn_script_component* script = visit->value;
    const sn_script_component* previous = visit->previous;
    bool is_new = !previous || !sn_asset_is_equal(previous->file, script->file);
    if (is_new || script->stopped) {
        detach(visit->state);
    }
    script->stopped = script->stopped && !is_new;
    return SN_OK;
}

static void release(const sn_visit* visit) {
    detach(visit->state);
}

static void* create_scripts(sn_world* world) {
    sn_scripts* scripts = sn_alloc(world->context, 1, sizeof *scripts);
    if (scripts) {
        *scripts = (sn_scripts){.world = world, .limits = SN_SCRIPT_LIMITS_INIT};
    }
    return scripts;
}

static void finish(void* user) {
    sn_scripts* scripts = user;
    close_idle_machines(scripts);
    sn_machine_destroy(scripts->console);
    sn_context* context = scripts->world->context;
    void* blocks[] = {scripts->machines.items,
                      scripts->turns.items,
                      scripts->messages.items,
                      scripts->held_sounds.items,
                      scripts->waiting_sounds.items,
                      scripts->meshes.items,
                      scripts};
    for (size_t i = 0; i < SN_COUNT_OF(blocks); i++) {
        sn_free(context, blocks[i]);
    }
}

static const sn_field fields[] = {
    {SN_FIELD(sn_script_component, file, ASSET), .asset_kind = SN_ASSET_SCRIPT, .help = "Lua source."},
    {SN_FIELD(sn_script_component, stopped, BOOL), .transient = true,
     .help = "An error or a limit sets it. Clearing it starts the script anew."},
};

static const sn_builtin builtin = {
    .type = {.name = "script",
             .help = "Lua that runs for its entity in every step.",
             .layout = {sizeof(sn_script_component), NULL, SN_COUNT_OF(fields), fields},
             .state_bytes = sizeof(script_state),
             .apply = apply,
             .release = release,
             .finish = finish},
    .asset_kind = &sn_script_asset_kind,
    .create_shared = create_scripts,
    .systems = {{.phase = SN_PHASE_LOGIC, .update = run_scripts}},
};

// It is here, above src/world, because every world has scripts.
sn_status sn_world_create(sn_context* context, const sn_world_options* options, sn_world** world,
                          sn_diagnostic* error) {
    return sn_world_create_with(context, options, &builtin, world, error);
}

sn_status sn_world_set_script_limits(sn_world* world, const sn_script_limits* limits, sn_diagnostic* error) {
    sn_script_limits read = SN_SCRIPT_LIMITS_INIT;
    sn_status status = sn_options_read(&read, limits, "sn_script_limits", error);
    if (status == SN_OK && (read.instructions == 0 || read.bytes == 0 || !(read.seconds > 0))) {
        status =
            SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "scripts need some instructions, seconds and bytes");
    }
    if (status == SN_OK) {
        read.instructions = SN_MIN(read.instructions, (uint64_t)INT64_MAX);
        sn_world_get_scripts(world)->limits = read;
    }
    return status;
}
