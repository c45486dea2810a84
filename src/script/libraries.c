// The global tables: world, input and sound.
#include "script/script.h"

#include <sinew/collider.h>
#include <sinew/sound.h>

#include <math.h>

enum {
    MOST_OVERLAPS = 64
};

static int find(lua_State* lua) {
    const sn_world* world = sn_lua_get_world(lua);
    sn_lua_spend(lua, SN_COST_QUERY);
    sn_lua_push_entity(lua, sn_world_find(world, (sn_entity){0}, sn_lua_read_text(lua, 1, "find")));
    return 1;
}

static int find_all(lua_State* lua) {
    const sn_world* world = sn_lua_get_world(lua);
    const char* name = sn_lua_read_text(lua, 1, "find_all");
    if (sn_world_find_type(world, name) == SN_NONE) {
        sn_lua_fail(lua, "there is no component \"%s\"", name);
    }
    sn_components all = sn_world_get_all(world, sn_world_find_type(world, name));
    sn_lua_spend(lua, all.count);
    lua_createtable(lua, (int)all.count, 0);
    for (uint32_t i = 0; i < all.count; i++) {
        sn_lua_push_entity(lua, all.entities[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int get_time(lua_State* lua) {
    lua_pushnumber(lua, sn_lua_get_world(lua)->step.time);
    return 1;
}

// `place` is the key of the point where it is, or starts.
static sn_query read_query(lua_State* lua, const char* place) {
    static const sn_field mask = {.name = "mask", .type = SN_FIELD_MASK};
    sn_lua_spend(lua, SN_COST_QUERY);
    sn_query query = SN_QUERY_INIT;
    sn_lua_get(lua, 1, place);
    query.start = sn_lua_read_vec3(lua, -1, place);
    sn_lua_read_option(lua, 1, "radius", &query.radius, 1);
    if (sn_lua_get(lua, 1, "mask")) {
        sn_lua_read_field(lua, -1, &mask, &query.mask);
    }
    sn_lua_get(lua, 1, "ignore");
    query.ignored = sn_lua_read_optional_entity(lua, -1, "ignore");
    query.triggers = sn_lua_get(lua, 1, "triggers") && lua_toboolean(lua, -1);
    return query;
}

static void push_contact(lua_State* lua, const sn_contact* contact) {
    lua_createtable(lua, 0, 4);
    sn_lua_push_entity(lua, contact->entity);
    lua_setfield(lua, -2, "entity");
    lua_pushnumber(lua, contact->distance);
    lua_setfield(lua, -2, "distance");
    sn_lua_push_vec3(lua, contact->point);
    lua_setfield(lua, -2, "point");
    sn_lua_push_vec3(lua, contact->normal);
    lua_setfield(lua, -2, "normal");
}

static int cast(lua_State* lua) {
    sn_lua_check_keys(
        lua, 1,
        (const char* const[]){"from", "direction", "distance", "radius", "mask", "ignore", "triggers", NULL});
    sn_query query = read_query(lua, "from");
    sn_lua_get(lua, 1, "direction");
    sn_vec3 direction = sn_lua_read_vec3(lua, -1, "direction");
    float distance = INFINITY;
    sn_lua_read_option(lua, 1, "distance", &distance, 1);
    sn_contact contact;
    if (sn_world_cast(sn_lua_get_world(lua), &query, direction, distance, &contact)) {
        push_contact(lua, &contact);
    } else {
        lua_pushnil(lua);
    }
    return 1;
}

static int overlap(lua_State* lua) {
    sn_lua_check_keys(lua, 1, (const char* const[]){"at", "radius", "mask", "ignore", "triggers", NULL});
    sn_query query = read_query(lua, "at");
    sn_contact contacts[MOST_OVERLAPS];
    uint32_t count = sn_world_overlap(sn_lua_get_world(lua), &query, contacts, MOST_OVERLAPS);
    lua_newtable(lua);
    for (uint32_t i = 0; i < SN_MIN(count, MOST_OVERLAPS); i++) {
        push_contact(lua, &contacts[i]);
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

static int push_pair(lua_State* lua, sn_vec2 pair) {
    lua_pushnumber(lua, pair.x);
    lua_pushnumber(lua, pair.y);
    return 2;
}

static int get_move(lua_State* lua) {
    return push_pair(lua, sn_lua_get_world(lua)->step.intent.move);
}

static int get_look(lua_State* lua) {
    return push_pair(lua, sn_lua_get_world(lua)->step.intent.look);
}

static int push_membership(lua_State* lua, uint64_t actions) {
    uint64_t action = sn_world_get_action(sn_lua_get_world(lua), sn_lua_read_text(lua, 1, "an action"));
    lua_pushboolean(lua, (actions & action) != 0);
    return 1;
}

static int is_held(lua_State* lua) {
    return push_membership(lua, sn_lua_get_world(lua)->step.intent.held);
}

static int was_pressed(lua_State* lua) {
    return push_membership(lua, sn_lua_get_world(lua)->step.intent.pressed);
}

static bool hold_sound(sn_scripts* scripts, sn_asset_id sound) {
    for (uint32_t i = 0; i < scripts->held_sounds.count; i++) {
        if (scripts->held_sounds.items[i].index == sound.index) {
            return true;
        }
    }
    bool fits = SN_ARRAY_PUSH(scripts->world->context, scripts->held_sounds, sound);
    if (fits) {
        sn_assets_hold(scripts->world->assets, sound);
    }
    return fits;
}

static sn_voice_options read_voice(lua_State* lua) {
    sn_voice_options options = SN_VOICE_OPTIONS_INIT;
    options.spatial = false;
    if (lua_isnoneornil(lua, 2)) {
        return options;
    }
    sn_lua_check_keys(lua, 2, (const char* const[]){"at", "gain", "pitch", "distance", NULL});
    float at[3] = {0};
    options.spatial = sn_lua_read_option(lua, 2, "at", at, 3);
    options.position = (sn_vec3){at[0], at[1], at[2]};
    sn_lua_read_option(lua, 2, "gain", &options.gain, 1);
    sn_lua_read_option(lua, 2, "pitch", &options.pitch, 1);
    sn_lua_read_option(lua, 2, "distance", &options.distance, 1);
    return options;
}

// The mixer's refusals are not the script's errors: a world must step the same with no mixer.
static int play_sound(lua_State* lua) {
    sn_scripts* scripts = sn_lua_get_machine(lua)->scripts;
    sn_world* world = scripts->world;
    sn_lua_spend(lua, SN_COST_OUTPUT);
    sn_waiting_sound wanted = {.options = read_voice(lua)};
    wanted.sound = sn_lua_read_asset(lua, 1, "play", SN_ASSET_SOUND);
    bool is_loaded = sn_assets_get(world->assets, wanted.sound) != NULL;
    if (!hold_sound(scripts, wanted.sound) ||
        (!is_loaded && !SN_ARRAY_PUSH(world->context, scripts->waiting_sounds, wanted))) {
        sn_lua_fail(lua, "out of memory");
    }
    if (is_loaded) {
        sn_scripts_play_sound(scripts, &wanted);
    }
    return 0;
}

void sn_scripts_play_sound(sn_scripts* scripts, const sn_waiting_sound* wanted) {
    sn_world* world = scripts->world;
    sn_diagnostic fault;
    if (sn_world_play_sound(world, wanted->sound, &wanted->options, &fault) != SN_OK) {
        fault.code = SN_WARNING_CONTENT_IGNORED;
        sn_diagnostic_set_file(&fault, sn_assets_get_info(world->assets, wanted->sound).path);
        sn_log_diagnostic(world->context, &fault);
    }
}

static void add_library(lua_State* lua, const char* name, const luaL_Reg* functions) {
    lua_newtable(lua);
    luaL_setfuncs(lua, functions, 0);
    lua_setglobal(lua, name);
}

void sn_lua_open_libraries(lua_State* lua) {
    static const luaL_Reg world[] = {{"spawn", sn_lua_spawn},
                                     {"find", find},
                                     {"find_all", find_all},
                                     {"get_time", get_time},
                                     {"cast", cast},
                                     {"overlap", overlap},
                                     {0}};
    static const luaL_Reg input[] = {{"get_move", get_move},
                                     {"get_look", get_look},
                                     {"is_held", is_held},
                                     {"was_pressed", was_pressed},
                                     {0}};
    static const luaL_Reg sound[] = {{"play", play_sound}, {0}};
    add_library(lua, "world", world);
    add_library(lua, "input", input);
    add_library(lua, "sound", sound);
}
