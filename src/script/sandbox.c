// The part of Lua's library that scripts have. What could run without a limit, or differ from run to run, is
// replaced: here, or by the files of lua/.
#include "script/script.h"

#include "base/embedded.h"

#include <lualib.h>
#include <stdio.h>
#include <string.h>

extern const sn_embedded_file sn_lua_prelude[];

static int print(lua_State* lua) {
    sn_machine* machine = sn_lua_get_machine(lua);
    sn_lua_spend(lua, SN_COST_OUTPUT);
    int count = lua_gettop(lua);
    luaL_Buffer line;
    luaL_buffinit(lua, &line);
    for (int i = 1; i <= count; i++) {
        luaL_addstring(&line, i > 1 ? " " : "");
        lua_pushvalue(lua, lua_upvalueindex(1));
        lua_pushvalue(lua, i);
        lua_call(lua, 1, 1);
        luaL_addvalue(&line);
    }
    luaL_pushresult(&line);
    if (machine->output) {
        size_t used = strlen(machine->output);
        snprintf(machine->output + used, machine->output_capacity - used, "%s\n", lua_tostring(lua, -1));
        return 0;
    }
    sn_world* world = machine->scripts->world;
    sn_diagnostic note;
    sn_diagnostic_set(&note, SN_WARNING_SCRIPT_OUTPUT, "%s", lua_tostring(lua, -1));
    sn_diagnostic_set_file(&note, sn_assets_get_info(world->assets, machine->file).path);
    note.line = sn_lua_find_line(lua);
    sn_log_diagnostic(world->context, &note);
    return 0;
}

// Lua's own shows addresses, which differ from run to run.
static int to_string(lua_State* lua) {
    luaL_checkany(lua, 1);
    if (lua_type(lua, 1) >= LUA_TTABLE && luaL_getmetafield(lua, 1, "__tostring") == LUA_TNIL) {
        lua_pushstring(lua, luaL_typename(lua, 1));
    } else {
        luaL_tolstring(lua, 1, NULL);
    }
    return 1;
}

static int finish_guard(lua_State* lua, int outcome, lua_KContext unused) {
    (void)unused;
    return outcome == LUA_OK || outcome == LUA_YIELD ? lua_gettop(lua) : lua_error(lua);
}

// A coroutine that dies of an error from the hook is left with hooks off, and its __close handlers would run
// so. Catching the error inside the coroutine runs them first, with hooks on.
static int guard_coroutine(lua_State* lua) {
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    return finish_guard(lua, lua_pcallk(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0, 0, finish_guard), 0);
}

// In place of the function that is its upvalue. Each coroutine counts from 0 to its first hook, hence the
// cost.
static int make_coroutine(lua_State* lua) {
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    sn_lua_spend(lua, SN_COST_CHANGE);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_pushvalue(lua, 1);
    lua_pushcclosure(lua, guard_coroutine, 1);
    lua_call(lua, 1, 1);
    return 1;
}

static int spend(lua_State* lua) {
    lua_Number instructions = luaL_checknumber(lua, 1);
    sn_lua_spend(lua, instructions > 0 ? (lua_Integer)SN_MIN(instructions, 0x1p62) : 0);
    return 0;
}

static void open_standard(lua_State* lua) {
    static const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},       {LUA_COLIBNAME, luaopen_coroutine},
                                         {LUA_MATHLIBNAME, luaopen_math}, {LUA_STRLIBNAME, luaopen_string},
                                         {LUA_TABLIBNAME, luaopen_table}, {LUA_UTF8LIBNAME, luaopen_utf8}};
    static const char* const removed[] = {"collectgarbage", "dofile", "load", "loadfile", "warn"};
    static const char* const makers[] = {"create", "wrap"};
    int top = lua_gettop(lua);
    for (size_t i = 0; i < SN_COUNT_OF(libraries); i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
    }
    for (size_t i = 0; i < SN_COUNT_OF(removed); i++) {
        lua_pushnil(lua);
        lua_setglobal(lua, removed[i]);
    }
    lua_getglobal(lua, LUA_COLIBNAME);
    for (size_t i = 0; i < SN_COUNT_OF(makers); i++) {
        lua_getfield(lua, -1, makers[i]);
        lua_pushcclosure(lua, make_coroutine, 1);
        lua_setfield(lua, -2, makers[i]);
    }
    lua_register(lua, "tostring", to_string);
    lua_pushcfunction(lua, to_string);
    lua_pushcclosure(lua, print, 1);
    lua_setglobal(lua, "print");
    lua_settop(lua, top);
}

void sn_lua_open(lua_State* lua) {
    open_standard(lua);
    sn_lua_open_entities(lua);
    sn_lua_open_components(lua);
    sn_lua_open_libraries(lua);
    for (const sn_embedded_file* file = sn_lua_prelude; file->name; file++) {
        if (luaL_loadbufferx(lua, file->bytes, file->byte_count, "=sinew", "t") != LUA_OK) {
            lua_error(lua);
        }
        lua_pushcfunction(lua, spend);
        lua_pushvalue(lua, LUA_REGISTRYINDEX);
        lua_call(lua, 2, 0);
    }
}
