// Components in Lua: `entity.light` is a view that reads and writes the fields of the entity's light.
#include "script/script.h"

#include <string.h>

#define VIEW_TYPE "component"

typedef struct view {
    sn_entity entity;
    sn_component component;
} view;

static const sn_field* find_field(lua_State* lua, const view* seen) {
    sn_world* world = sn_lua_get_world(lua);
    const sn_component_type* type = sn_world_get_type(world, seen->component);
    const char* name = sn_lua_read_text(lua, 2, "a field's name");
    const sn_field* field = sn_layout_find_field(&type->layout, name);
    if (!field) {
        sn_lua_fail(lua, "%s has no field \"%s\"%s", type->name, name,
                    sn_layout_guess_field(&type->layout, name).hint);
    }
    if (!sn_world_get(world, seen->entity, seen->component)) {
        sn_lua_fail(lua, "this %s is gone", type->name);
    }
    return field;
}

static int get_field(lua_State* lua) {
    const view* seen = luaL_checkudata(lua, 1, VIEW_TYPE);
    const sn_field* field = find_field(lua, seen);
    const void* value = sn_world_get(sn_lua_get_world(lua), seen->entity, seen->component);
    sn_lua_push_field(lua, field, sn_field_locate(field, value));
    return 1;
}

static int set_field(lua_State* lua) {
    const view* seen = luaL_checkudata(lua, 1, VIEW_TYPE);
    const sn_field* field = find_field(lua, seen);
    sn_lua_spend(lua, SN_COST_CHANGE);
    union {
        sn_vec4 floats;
        sn_list list;
    } member; // the largest kinds
    sn_lua_read_field(lua, 3, field, &member);
    sn_diagnostic error;
    sn_status status = sn_world_set_field(sn_lua_get_world(lua), seen->entity, seen->component, field->name,
                                          &member, &error);
    sn_lua_check_status(lua, status, &error);
    return 0;
}

static int name_view(lua_State* lua) {
    const view* seen = luaL_checkudata(lua, 1, VIEW_TYPE);
    lua_pushfstring(lua, "component %s", sn_world_get_type(sn_lua_get_world(lua), seen->component)->name);
    return 1;
}

void sn_lua_open_components(lua_State* lua) {
    static const luaL_Reg events[] = {{"__index", get_field},
                                      {"__newindex", set_field},
                                      {"__tostring", name_view},
                                      {"__metatable", NULL},
                                      {0}};
    luaL_newmetatable(lua, VIEW_TYPE);
    luaL_setfuncs(lua, events, 0);
    lua_pop(lua, 1);
}

void sn_lua_push_component(lua_State* lua, sn_entity entity, sn_component component) {
    if (!sn_world_get(sn_lua_get_world(lua), entity, component)) {
        lua_pushnil(lua);
        return;
    }
    *(view*)lua_newuserdatauv(lua, sizeof(view), 0) = (view){entity, component};
    luaL_setmetatable(lua, VIEW_TYPE);
}

void sn_lua_set_component(lua_State* lua, int index, sn_entity entity, sn_component component) {
    sn_world* world = sn_lua_get_world(lua);
    sn_lua_spend(lua, SN_COST_CHANGE);
    if (lua_isnil(lua, index)) {
        sn_world_remove(world, entity, component);
        return;
    }
    int top = lua_gettop(lua);
    index = lua_absindex(lua, index);
    const sn_layout* layout = &sn_world_get_type(world, component)->layout;
    void* value = lua_newuserdatauv(lua, layout->byte_count, 0);
    if (sn_world_get(world, entity, component)) {
        memcpy(value, sn_world_get(world, entity, component), layout->byte_count);
    } else {
        sn_layout_get_defaults(layout, value);
    }
    sn_lua_read_value(lua, index, layout, value);
    sn_diagnostic error;
    sn_lua_check_status(lua, sn_world_set(world, entity, component, value, &error), &error);
    lua_settop(lua, top);
}
