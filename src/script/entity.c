// Entities in Lua. One is a light userdata that holds its handle, so it costs no memory and can be a key.
#include "script/script.h"

#include <sinew/world_file.h>

#include <stdio.h>
#include <string.h>

_Static_assert(sizeof(void*) == sizeof(sn_entity), "a light userdata must hold a handle");

enum {
    MOST_WAITING_MESSAGES = 65536
};

// Those before WORLD_POSITION can be set, and a new entity's are set in this order.
typedef enum property {
    NAME,
    PARENT,
    POSITION,
    ROTATION,
    SCALE,
    WORLD_POSITION,
    EXISTS,
    PROPERTY_COUNT
} property;

static const char* const property_names[PROPERTY_COUNT] = {"name",  "parent",         "position", "rotation",
                                                           "scale", "world_position", "exists"};

static property find_property(const char* name) {
    property found = 0;
    while (found < PROPERTY_COUNT && strcmp(property_names[found], name) != 0) {
        found++;
    }
    return found;
}

void sn_lua_push_entity(lua_State* lua, sn_entity entity) {
    void* bits;
    memcpy(&bits, &entity, sizeof bits);
    if (sn_world_contains(sn_lua_get_world(lua), entity)) {
        lua_pushlightuserdata(lua, bits);
    } else {
        lua_pushnil(lua);
    }
}

static sn_entity read_handle(lua_State* lua, int index, const char* what) {
    if (!lua_islightuserdata(lua, index)) {
        sn_lua_fail(lua, "%s needs an entity, not %s", what, luaL_typename(lua, index));
    }
    void* bits = lua_touserdata(lua, index);
    sn_entity entity;
    memcpy(&entity, &bits, sizeof entity);
    return entity;
}

sn_entity sn_lua_read_entity(lua_State* lua, int index, const char* what) {
    sn_entity entity = read_handle(lua, index, what);
    if (!sn_world_contains(sn_lua_get_world(lua), entity)) {
        sn_lua_fail(lua, "%s: the entity is gone", what);
    }
    return entity;
}

sn_entity sn_lua_read_optional_entity(lua_State* lua, int index, const char* what) {
    return lua_isnoneornil(lua, index) ? (sn_entity){0} : sn_lua_read_entity(lua, index, what);
}

// ---- Properties and components

static sn_vec3 get_world_position(sn_world* world, sn_entity entity) {
    return sn_mat4_transform_point(sn_world_get_matrix(world, entity), (sn_vec3){0, 0, 0});
}

static void push_property(lua_State* lua, sn_entity entity, property wanted) {
    sn_world* world = sn_lua_get_world(lua);
    const sn_transform* transform = sn_world_get_transform(world, entity);
    sn_quat q = transform->rotation;
    switch (wanted) {
    case NAME:
        lua_pushstring(lua, sn_world_get_name(world, entity));
        break;
    case PARENT:
        sn_lua_push_entity(lua, sn_scene_get_parent(world->scene, entity));
        break;
    case ROTATION:
        sn_lua_push_floats(lua, (const float[]){q.x, q.y, q.z, q.w}, 4);
        luaL_setmetatable(lua, "quat");
        break;
    case WORLD_POSITION:
        sn_lua_push_vec3(lua, get_world_position(world, entity));
        break;
    default:
        sn_lua_push_vec3(lua, wanted == POSITION ? transform->translation : transform->scale);
    }
}

static void read_transform_part(lua_State* lua, int index, property part, sn_transform* transform) {
    float f[4];
    if (part == POSITION) {
        transform->translation = sn_lua_read_vec3(lua, index, "position");
    } else if (part == ROTATION) {
        sn_lua_read_floats(lua, index, "rotation", f, 4);
        transform->rotation = (sn_quat){f[0], f[1], f[2], f[3]};
        sn_quat_normalize(&transform->rotation);
    } else if (lua_type(lua, index) == LUA_TNUMBER) {
        sn_lua_read_floats(lua, index, "scale", f, 1);
        transform->scale = (sn_vec3){f[0], f[0], f[0]};
    } else {
        transform->scale = sn_lua_read_vec3(lua, index, "scale");
    }
}

static void set_property(lua_State* lua, int index, sn_entity entity, property wanted) {
    sn_world* world = sn_lua_get_world(lua);
    sn_diagnostic error;
    sn_status status;
    if (wanted == NAME) {
        status = sn_world_set_name(world, entity, sn_lua_read_text(lua, index, "name"), &error);
    } else if (wanted == PARENT) {
        sn_entity parent = sn_lua_read_optional_entity(lua, index, "parent");
        status = sn_world_set_parent(world, entity, parent, (sn_entity){0}, SN_KEEP_LOCAL, &error);
    } else {
        sn_transform transform = *sn_world_get_transform(world, entity);
        read_transform_part(lua, index, wanted, &transform);
        status = sn_world_set_transform(world, entity, &transform, &error);
    }
    sn_lua_check_status(lua, status, &error);
}

static sn_component find_component(lua_State* lua, const char* name) {
    const sn_world* world = sn_lua_get_world(lua);
    sn_component component = sn_world_find_type(world, name);
    if (component != SN_NONE) {
        return component;
    }
    sn_guess guess = {.typed = name};
    for (property other = 0; other < PROPERTY_COUNT; other++) {
        sn_guess_offer(&guess, property_names[other]);
    }
    for (sn_component other = 0; other < world->store_count; other++) {
        sn_guess_offer(&guess, sn_world_get_type(world, other)->name);
    }
    sn_lua_fail(lua, "entities have no \"%s\"%s", name, guess.hint);
}

// Its upvalue is the table of methods.
static int get_member(lua_State* lua) {
    const char* key = sn_lua_read_text(lua, 2, "an entity's key");
    property wanted = find_property(key);
    if (wanted == EXISTS) {
        lua_pushboolean(lua, sn_world_contains(sn_lua_get_world(lua), read_handle(lua, 1, key)));
    } else if (wanted != PROPERTY_COUNT) {
        push_property(lua, sn_lua_read_entity(lua, 1, key), wanted);
    } else if (!sn_lua_get(lua, lua_upvalueindex(1), key)) {
        sn_lua_push_component(lua, sn_lua_read_entity(lua, 1, key), find_component(lua, key));
    }
    return 1;
}

static int set_member(lua_State* lua) {
    const char* key = sn_lua_read_text(lua, 2, "an entity's key");
    sn_entity entity = sn_lua_read_entity(lua, 1, key);
    property wanted = find_property(key);
    if (wanted == PROPERTY_COUNT) {
        sn_lua_set_component(lua, 3, entity, find_component(lua, key));
    } else if (wanted < WORLD_POSITION) {
        set_property(lua, 3, entity, wanted);
    } else {
        sn_lua_fail(lua, "%s cannot be set", key);
    }
    return 0;
}

static int name_entity(lua_State* lua) {
    const sn_world* world = sn_lua_get_world(lua);
    sn_entity entity = read_handle(lua, 1, "tostring");
    lua_pushfstring(lua, sn_world_contains(world, entity) ? "entity \"%s\"" : "entity that is gone%s",
                    sn_world_get_name(world, entity));
    return 1;
}

static int precedes(lua_State* lua) {
    sn_entity a = read_handle(lua, 1, "<"), b = read_handle(lua, 2, "<");
    lua_pushboolean(lua, a.index != b.index ? a.index < b.index : a.generation < b.generation);
    return 1;
}

// ---- Making entities

static void spend_entities(lua_State* lua, uint32_t count) {
    const sn_scripts* scripts = sn_lua_get_machine(lua)->scripts;
    sn_lua_spend(lua, (lua_Integer)count * SN_COST_ENTITY);
    if ((uint64_t)scripts->world->entity_count + count > scripts->limits.entities) {
        sn_lua_fail(lua, "scripts cannot take a world beyond %u entities", scripts->limits.entities);
    }
}

// Takes a new entity and its description.
static int fill_entity(lua_State* lua) {
    sn_world* world = sn_lua_get_world(lua);
    sn_entity entity = read_handle(lua, 1, "spawn");
    for (lua_pushnil(lua); lua_next(lua, 2); lua_pop(lua, 1)) {
        const char* key = sn_lua_read_text(lua, -2, "an entity's key");
        if (find_property(key) >= WORLD_POSITION) {
            find_component(lua, key);
        }
    }
    for (property wanted = 0; wanted < WORLD_POSITION; wanted++) {
        if (sn_lua_get(lua, 2, property_names[wanted])) {
            set_property(lua, -1, entity, wanted);
        }
    }
    sn_transform transform = *sn_world_get_transform(world, entity);
    sn_world_teleport(world, entity, &transform, NULL);
    for (sn_component component = 0; component < world->store_count; component++) {
        if (sn_lua_get(lua, 2, sn_world_get_type(world, component)->name)) {
            sn_lua_set_component(lua, -1, entity, component);
        }
    }
    return 0;
}

int sn_lua_spawn(lua_State* lua) {
    sn_world* world = sn_lua_get_world(lua);
    luaL_checktype(lua, 1, LUA_TTABLE);
    spend_entities(lua, 1);
    sn_entity entity;
    sn_diagnostic error;
    sn_lua_check_status(lua, sn_world_spawn(world, NULL, (sn_entity){0}, NULL, &entity, &error), &error);
    lua_pushcfunction(lua, fill_entity);
    sn_lua_push_entity(lua, entity);
    lua_pushvalue(lua, 1);
    if (lua_pcall(lua, 2, 0, 0) != LUA_OK) {
        sn_world_despawn(world, entity);
        return lua_error(lua);
    }
    sn_lua_push_entity(lua, entity);
    return 1;
}

// ---- Methods

static int clone(lua_State* lua) {
    sn_world* world = sn_lua_get_world(lua);
    sn_entity original = sn_lua_read_entity(lua, 1, "clone"), copy = {0};
    uint32_t count = 0;
    for (sn_entity at = original; at.generation; at = sn_scene_get_next(world->scene, at, original)) {
        count++;
    }
    spend_entities(lua, count);
    sn_snapshot* snapshot;
    sn_diagnostic error;
    sn_status status = sn_snapshot_create(world, original, &snapshot, &error);
    if (status == SN_OK) {
        status =
            sn_world_instantiate(world, snapshot, sn_scene_get_parent(world->scene, original), &copy, &error);
    }
    sn_snapshot_destroy(snapshot);
    sn_lua_check_status(lua, status, &error);
    sn_lua_push_entity(lua, copy);
    return 1;
}

static int destroy(lua_State* lua) {
    sn_world_despawn_later(sn_lua_get_world(lua), read_handle(lua, 1, "destroy"));
    return 0;
}

static int find(lua_State* lua) {
    sn_entity top = sn_lua_read_entity(lua, 1, "find");
    sn_lua_spend(lua, SN_COST_QUERY);
    sn_lua_push_entity(lua, sn_world_find(sn_lua_get_world(lua), top, sn_lua_read_text(lua, 2, "find")));
    return 1;
}

static int get_children(lua_State* lua) {
    const sn_scene* scene = sn_lua_get_world(lua)->scene;
    sn_entity child = sn_scene_get_first_child(scene, sn_lua_read_entity(lua, 1, "get_children"));
    lua_newtable(lua);
    for (lua_Integer i = 1; child.generation; child = sn_scene_get_next_sibling(scene, child), i++) {
        sn_lua_spend(lua, 1);
        sn_lua_push_entity(lua, child);
        lua_rawseti(lua, -2, i);
    }
    return 1;
}

static int teleport(lua_State* lua) {
    sn_world* world = sn_lua_get_world(lua);
    sn_entity entity = sn_lua_read_entity(lua, 1, "teleport");
    sn_transform transform = *sn_world_get_transform(world, entity);
    transform.translation = sn_lua_read_vec3(lua, 2, "teleport");
    sn_diagnostic error;
    sn_lua_check_status(lua, sn_world_teleport(world, entity, &transform, &error), &error);
    return 0;
}

static int look_at(lua_State* lua) {
    sn_world* world = sn_lua_get_world(lua);
    sn_entity entity = sn_lua_read_entity(lua, 1, "look_at");
    sn_vec3 point = sn_lua_read_vec3(lua, 2, "look_at");
    sn_mat4 space = sn_world_get_parent_space(world, entity), inverse;
    if (sn_mat4_invert(&space, &inverse)) {
        point = sn_mat4_transform_point(&inverse, point);
    }
    sn_transform transform = *sn_world_get_transform(world, entity);
    transform.rotation = sn_quat_look_along(sn_vec3_sub(point, transform.translation));
    sn_diagnostic error;
    sn_lua_check_status(lua, sn_world_set_transform(world, entity, &transform, &error), &error);
    return 0;
}

static int send(lua_State* lua) {
    sn_machine* machine = sn_lua_get_machine(lua);
    sn_scripts* scripts = machine->scripts;
    sn_message message = {machine->caller, sn_lua_read_entity(lua, 1, "send"), luaL_optnumber(lua, 3, 0), ""};
    const char* name = sn_lua_read_text(lua, 2, "send");
    sn_lua_spend(lua, SN_COST_CHANGE);
    if (snprintf(message.name, sizeof message.name, "%s", name) >= SN_MESSAGE_NAME_CAPACITY) {
        sn_lua_fail(lua, "a message's name has at most %d bytes", SN_MESSAGE_NAME_CAPACITY - 1);
    }
    if (scripts->messages.count >= MOST_WAITING_MESSAGES ||
        !SN_ARRAY_PUSH(scripts->world->context, scripts->messages, message)) {
        sn_lua_fail(lua, "too many messages are waiting");
    }
    return 0;
}

void sn_lua_open_entities(lua_State* lua) {
    static const luaL_Reg methods[] = {
        {"clone", clone},     {"destroy", destroy}, {"find", find},         {"get_children", get_children},
        {"look_at", look_at}, {"send", send},       {"teleport", teleport}, {0}};
    static const luaL_Reg events[] = {{"__index", get_member},     {"__newindex", set_member},
                                      {"__tostring", name_entity}, {"__lt", precedes},
                                      {"__metatable", NULL},       {0}};
    lua_pushlightuserdata(lua, NULL); // all share one metatable
    lua_newtable(lua);
    lua_newtable(lua);
    luaL_setfuncs(lua, methods, 0);
    luaL_setfuncs(lua, sn_lua_animation_methods, 0);
    luaL_setfuncs(lua, sn_lua_geometry_methods, 0);
    lua_pushvalue(lua, -1);
    lua_setglobal(lua, "Entity");
    luaL_setfuncs(lua, events, 1);
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
}
