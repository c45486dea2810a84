// Gamepads, through GLFW's mappings. Their buttons, triggers and stick directions all become keys.
#include "window/window.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// Shares of the whole travel.
#define STICK_DEAD_ZONE 0.2f
#define TRIGGER_DEAD_ZONE 0.05f
#define PRESS_AMOUNT 0.5f
#define RELEASE_AMOUNT 0.4f // lower, so that a trembling stick does not press again and again

static float remove_dead_zone(float amount, float dead_zone) {
    return fminf(fmaxf((amount - dead_zone) / (1 - dead_zone), 0), 1);
}

// The dead zone is round, so that the stick keeps its direction.
static void read_stick(float x, float y, float left_right_up_down[4]) {
    float length = hypotf(x, y);
    float factor = length > 0 ? remove_dead_zone(length, STICK_DEAD_ZONE) / length : 0;
    left_right_up_down[0] = x < 0 ? -x * factor : 0;
    left_right_up_down[1] = x > 0 ? x * factor : 0;
    left_right_up_down[2] = y < 0 ? -y * factor : 0;
    left_right_up_down[3] = y > 0 ? y * factor : 0;
}

static void read_amounts(const GLFWgamepadstate* state, float amounts[SN_GAMEPAD_KEY_COUNT]) {
    for (int i = 0; i <= GLFW_GAMEPAD_BUTTON_LAST; i++) { // both number the buttons alike
        amounts[i] = state->buttons[i] == GLFW_PRESS ? 1 : 0;
    }
    const float* axes = state->axes;
    for (int side = 0; side < 2; side++) {
        float pulled = (axes[GLFW_GAMEPAD_AXIS_LEFT_TRIGGER + side] + 1) / 2;
        amounts[SN_KEY_PAD_LEFT_TRIGGER - SN_KEY_PAD_A + side] = remove_dead_zone(pulled, TRIGGER_DEAD_ZONE);
    }
    read_stick(axes[GLFW_GAMEPAD_AXIS_LEFT_X], axes[GLFW_GAMEPAD_AXIS_LEFT_Y],
               &amounts[SN_KEY_LEFT_STICK_LEFT - SN_KEY_PAD_A]);
    read_stick(axes[GLFW_GAMEPAD_AXIS_RIGHT_X], axes[GLFW_GAMEPAD_AXIS_RIGHT_Y],
               &amounts[SN_KEY_RIGHT_STICK_LEFT - SN_KEY_PAD_A]);
}

// Gives a joystick the first free place, unless it has one.
static void seat(sn_window* window, int joystick) {
    sn_gamepad* pads = window->gathering.input.gamepads;
    uint32_t place = SN_NONE;
    for (uint32_t i = 0; i < SN_MAX_GAMEPADS; i++) {
        if (pads[i].connected && window->joysticks[i] == joystick) {
            return;
        }
        place = pads[i].connected ? place : SN_MIN(place, i);
    }
    if (place != SN_NONE) {
        const char* name = glfwGetGamepadName(joystick);
        snprintf(pads[place].name, sizeof pads[place].name, "%s", name ? name : "");
        pads[place].connected = true;
        window->joysticks[place] = joystick;
        window->stirred = true;
    }
}

static void update_gamepad(sn_window* window, uint32_t place) {
    sn_gamepad* pad = &window->gathering.input.gamepads[place];
    float amounts[SN_GAMEPAD_KEY_COUNT] = {0};
    GLFWgamepadstate state;
    if (!glfwGetGamepadState(window->joysticks[place], &state)) {
        pad->connected = false;
        pad->name[0] = '\0';
        window->stirred = true;
    } else if (window->gathering.input.focused) {
        read_amounts(&state, amounts);
    }
    for (uint32_t i = 0; i < SN_GAMEPAD_KEY_COUNT; i++) {
        window->stirred |= amounts[i] != pad->amount[i];
        pad->amount[i] = amounts[i];
        bool down = amounts[i] >= (pad->down[i] ? RELEASE_AMOUNT : PRESS_AMOUNT);
        if (down != pad->down[i]) {
            pad->down[i] = down;
            sn_input_event_kind kind = down ? SN_INPUT_PRESS : SN_INPUT_RELEASE;
            sn_input_add_event(window,
                               (sn_input_event){.kind = kind, .key = SN_KEY_PAD_A + i, .gamepad = place});
        }
    }
}

static void merge_gamepads(sn_input* input) {
    for (uint32_t i = 0; i < SN_GAMEPAD_KEY_COUNT; i++) {
        bool down = false;
        float amount = 0;
        for (uint32_t place = 0; place < SN_MAX_GAMEPADS; place++) {
            down |= input->gamepads[place].down[i];
            amount = fmaxf(amount, input->gamepads[place].amount[i]);
        }
        sn_input_set_key(input, SN_KEY_PAD_A + i, down);
        input->amount[SN_KEY_PAD_A + i] = amount;
    }
}

bool sn_gamepads_poll(sn_window* window) {
    for (int joystick = 0; joystick <= GLFW_JOYSTICK_LAST; joystick++) {
        if (glfwJoystickIsGamepad(joystick)) {
            seat(window, joystick);
        }
    }
    bool any = false;
    for (uint32_t place = 0; place < SN_MAX_GAMEPADS; place++) {
        if (window->gathering.input.gamepads[place].connected) {
            update_gamepad(window, place);
            any = true;
        }
    }
    merge_gamepads(&window->gathering.input);
    return any;
}
