// From input to intent.
#include <sinew/settings.h>

#include "world/world.h"

#include <math.h>
#include <string.h>

enum {
    RIGHT,
    LEFT,
    FORWARD,
    BACK,
    LOOK_RIGHT,
    LOOK_LEFT,
    LOOK_UP,
    LOOK_DOWN,
    DIRECTION_COUNT
};

// DIRECTION_COUNT for an action.
static int find_direction(const char* name) {
    static const char* const names[] = {"right",      "left",      "forward", "back",
                                        "look_right", "look_left", "look_up", "look_down"};
    int direction = 0;
    while (direction < DIRECTION_COUNT && strcmp(names[direction], name) != 0) {
        direction++;
    }
    return direction;
}

sn_intent sn_settings_get_intent(const sn_settings* settings, sn_world* world, const sn_input* input,
                                 bool mouse_looks) {
    sn_intent intent = {0};
    float amounts[DIRECTION_COUNT + 1] = {0};
    for (uint32_t i = 0; i < SN_MIN(settings->binding_count, SN_MAX_BINDINGS); i++) {
        const sn_binding* binding = &settings->bindings[i];
        int direction = find_direction(binding->name);
        uint64_t action = direction == DIRECTION_COUNT ? sn_world_get_action(world, binding->name) : 0;
        for (int k = 0; k < SN_KEYS_PER_BINDING; k++) {
            uint16_t key = binding->keys[k];
            if (key != SN_KEY_NONE && key < SN_KEY_COUNT) {
                amounts[direction] = fmaxf(amounts[direction], input->amount[key]);
                intent.held |= input->down[key] ? action : 0;
                intent.pressed |= input->pressed[key] ? action : 0;
            }
        }
    }
    float turn = settings->turn_speed * (float)input->seconds;
    float mouse = mouse_looks ? settings->mouse_sensitivity : 0;
    intent.move = (sn_vec2){amounts[RIGHT] - amounts[LEFT], amounts[FORWARD] - amounts[BACK]};
    intent.look = (sn_vec2){turn * (amounts[LOOK_RIGHT] - amounts[LOOK_LEFT]) + mouse * input->motion.x,
                            turn * (amounts[LOOK_UP] - amounts[LOOK_DOWN]) - mouse * input->motion.y};
    intent.look.y *= settings->invert_y ? -1 : 1;
    return sn_world_tidy_intent(world, &intent);
}

// Zero has no sign afterwards.
static float tidy_number(float number) {
    return isfinite(number) ? number + 0.0f : 0;
}

sn_intent sn_world_tidy_intent(const sn_world* world, const sn_intent* intent) {
    if (!intent) {
        return (sn_intent){0};
    }
    sn_vec2 move = {tidy_number(intent->move.x), tidy_number(intent->move.y)};
    // What rounding leaves above 1 stays, so that tidying twice changes nothing.
    float length = hypotf(move.x, move.y);
    if (length > 1.000001f || fabsf(move.x) > 1 || fabsf(move.y) > 1) {
        move = (sn_vec2){move.x / length, move.y / length};
    }
    uint64_t named = UINT64_MAX >> (SN_MAX_ACTIONS - world->action_count);
    return (sn_intent){move,
                       {tidy_number(intent->look.x), tidy_number(intent->look.y)},
                       intent->held & named,
                       intent->pressed & named};
}
