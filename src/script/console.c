// Running one line, in a machine of its own.
#include "script/script.h"

#include <string.h>

static bool compile(lua_State* lua, const char* text) {
    return luaL_loadbufferx(lua, text, strlen(text), "=" SN_SCRIPT_CHUNK, "t") == LUA_OK;
}

static int run_line(lua_State* lua) {
    const char* line = lua_touserdata(lua, 1);
    sn_lua_push_entity(lua, sn_lua_get_machine(lua)->caller);
    lua_setglobal(lua, "self");
    if (!compile(lua, lua_pushfstring(lua, "return %s", line)) && !compile(lua, line)) {
        return lua_error(lua);
    }
    lua_getglobal(lua, "print");
    lua_insert(lua, -2);
    int printer = lua_gettop(lua) - 1;
    lua_call(lua, 0, LUA_MULTRET);
    if (lua_gettop(lua) > printer) {
        lua_call(lua, lua_gettop(lua) - printer, 0);
    }
    return 0;
}

sn_status sn_world_run_line(sn_world* world, sn_entity self, const char* line, char* output, size_t capacity,
                            sn_diagnostic* error) {
    sn_scripts* scripts = sn_world_get_scripts(world);
    char nothing[1];
    if (!output || capacity == 0) {
        output = nothing;
        capacity = sizeof nothing;
    }
    output[0] = '\0';
    if (world->stepping || world->locked) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a system or a hook cannot run a line");
    }
    sn_status status =
        scripts->console ? SN_OK : sn_machine_create(scripts, (sn_asset_id){0}, &scripts->console, error);
    if (status != SN_OK) {
        return status;
    }
    sn_machine* console = scripts->console;
    console->output = output;
    console->output_capacity = capacity;
    scripts->last_step = world->step.count; // so that its messages are delivered
    status = sn_machine_run(console, self, run_line, (void*)(line ? line : ""), error);
    console->output = NULL;
    // Its globals may hold the memory, and no line could then run to free them.
    if (console->excess == SN_EXCESS_MEMORY) {
        sn_machine_destroy(console);
        scripts->console = NULL;
    }
    return status;
}
