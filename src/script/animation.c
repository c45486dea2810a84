// The methods of an entity that has an animator.
#include "script/script.h"

// NULL while the model has yet to load, which leaves the method with nothing to do.
static sn_animator* read_animator(lua_State* lua, const char* method) {
    const sn_world* world = sn_lua_get_world(lua);
    sn_entity entity = sn_lua_read_entity(lua, 1, method);
    if (!sn_world_get(world, entity, SN_COMPONENT_ANIMATOR)) {
        sn_lua_fail(lua, "%s needs an entity that has an animator", method);
    }
    sn_lua_spend(lua, SN_COST_QUERY);
    return sn_scene_get_animator(world->scene, entity);
}

// For the methods that take a name and a number.
static int call_setter(lua_State* lua, const char* method, lua_Number usual,
                       sn_status (*setter)(sn_animator*, const char*, float, sn_diagnostic*)) {
    sn_animator* animator = read_animator(lua, method);
    const char* name = sn_lua_read_text(lua, 2, method);
    float number = (float)(lua_isboolean(lua, 3) ? lua_toboolean(lua, 3) : luaL_optnumber(lua, 3, usual));
    sn_diagnostic error;
    sn_lua_check_status(lua, animator ? setter(animator, name, number, &error) : SN_OK, &error);
    return 0;
}

static int play(lua_State* lua) {
    return call_setter(lua, "play", 0.2, sn_animator_play);
}

static int set_parameter(lua_State* lua) {
    return call_setter(lua, "set_parameter", 1, sn_animator_set);
}

static int set_morph(lua_State* lua) {
    return call_setter(lua, "set_morph", 1, sn_animator_set_morph);
}

static int get_parameter(lua_State* lua) {
    const sn_animator* animator = read_animator(lua, "get_parameter");
    lua_pushnumber(lua, animator ? sn_animator_get(animator, sn_lua_read_text(lua, 2, "get_parameter")) : 0);
    return 1;
}

static int get_state(lua_State* lua) {
    const sn_animator* animator = read_animator(lua, "get_state");
    uint32_t layer = (uint32_t)luaL_optinteger(lua, 2, 1) - 1;
    sn_layer_status status =
        animator ? sn_animator_get_status(animator, layer) : (sn_layer_status){.state = ""};
    const sn_model* model =
        sn_world_get_model(sn_lua_get_world(lua), sn_lua_read_entity(lua, 1, "get_state"));
    const sn_clip* clip = animator ? sn_model_get_clip(model, status.playback.clip) : NULL;
    lua_pushstring(lua, clip && !status.state[0] ? clip->name : status.state);
    lua_pushnumber(lua, status.playback.time);
    lua_pushboolean(lua, status.finished);
    return 3;
}

const luaL_Reg sn_lua_animation_methods[] = {{"play", play},           {"set_parameter", set_parameter},
                                             {"set_morph", set_morph}, {"get_parameter", get_parameter},
                                             {"get_state", get_state}, {0}};
