// Keyboard and mouse through the X server, and gamepads through a stand-in for GLFW's.
#include "window/desk.h"
#include "window/window.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// These three take the place of GLFW's own.
static struct {
    bool connected;
    GLFWgamepadstate state;
} joysticks[GLFW_JOYSTICK_LAST + 1];

int glfwJoystickIsGamepad(int jid) {
    return joysticks[jid].connected;
}

const char* glfwGetGamepadName(int jid) {
    return jid == 7 ? "Seven" : "Other";
}

int glfwGetGamepadState(int jid, GLFWgamepadstate* state) {
    *state = joysticks[jid].state;
    return joysticks[jid].connected;
}

// The events as text, such as "+w 'w -w".
static void check_events(const sn_input* input, const char* expected) {
    static const char* const signs[] = {"+", "*", "-", "'", "move", "scroll", "drop "};
    char text[512] = "";
    for (uint32_t i = 0; i < input->event_count; i++) {
        const sn_input_event* event = &input->events[i];
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "%s%s%s", i > 0 ? " " : "", signs[event->kind],
                 event->key ? sn_key_get_name(event->key) : event->text);
    }
    assert_string_equal(text, expected);
}

static void every_key_has_a_name_that_finds_it(void** state) {
    (void)state;
    for (int key = GLFW_KEY_SPACE; key <= GLFW_KEY_LAST; key++) {
        sn_key ours = sn_key_from_glfw(key);
        assert_true(ours == SN_KEY_NONE || key <= '`' || sn_key_get_name(ours));
    }
    for (uint32_t key = 0; key < SN_KEY_COUNT; key++) {
        const char* name = sn_key_get_name(key);
        assert_int_equal(sn_key_find(name), name ? key : SN_KEY_NONE);
    }
    assert_null(sn_key_get_name(SN_KEY_COUNT));
    assert_int_equal(sn_key_find("W"), 'W');
    assert_int_equal(sn_key_find("9"), '9');
    assert_int_equal(sn_key_find("]"), sn_key_find("right_bracket"));
    assert_int_equal(sn_key_find("-"), '-');
    assert_int_equal(sn_key_find("world_2"), SN_KEY_WORLD_2);
    assert_int_equal(sn_key_find("keypad_equal"), SN_KEY_KEYPAD_EQUAL);
    assert_int_equal(sn_key_find("super"), SN_KEY_SUPER);
    assert_int_equal(sn_key_find("Left Ctrl"), SN_KEY_LEFT_CONTROL);
    assert_int_equal(sn_key_find("wheel-down"), SN_KEY_WHEEL_DOWN);
    assert_int_equal(sn_key_find("pad_right_trigger"), SN_KEY_PAD_RIGHT_TRIGGER);
    assert_int_equal(sn_key_find("right_stick_down"), SN_KEY_RIGHT_STICK_DOWN);
    assert_int_equal(sn_key_find("spacebar"), SN_KEY_NONE);
    assert_int_equal(sn_key_find(""), SN_KEY_NONE);
}

static void keys_are_held_pressed_and_released(void** state) {
    open_window(*state);
    const sn_input* input = act("mousemove 10 10 keydown w key space key Left key F5 key 7");
    assert_true(input->down['W'] && input->pressed['W'] && !input->released['W'] && input->amount['W'] == 1);
    assert_true(input->pressed[SN_KEY_SPACE] && input->released[SN_KEY_SPACE] && !input->down[SN_KEY_SPACE]);
    assert_true(input->pressed[SN_KEY_LEFT] && input->pressed['7'] && input->pressed[SN_KEY_F5]);
    input = poll_window();
    assert_true(input->down['W'] && !input->pressed['W'] && !input->pressed[SN_KEY_SPACE]);
    input = act("keyup w");
    assert_true(!input->down['W'] && input->released['W'] && input->amount['W'] == 0);
    check_events(act("key BackSpace End Pause Menu KP_Enter"),
                 "+backspace -backspace +end -end +pause -pause +menu -menu +enter -enter");
    close_window();
}

static void events_keep_their_order_modifiers_and_text(void** state) {
    open_window(*state);
    act("mousemove 10 10");
    const sn_input* input = act("keydown Shift_L key a keyup Shift_L key comma");
    check_events(input, "+left_shift +a 'A -a -left_shift +comma ', -comma");
    assert_true(input->events[1].shift && !input->events[5].shift && input->released[SN_KEY_SHIFT]);
    assert_string_equal(input->events[1].text, "a");
    assert_int_equal(input->events[1].gamepad, SN_NONE);

    input = act("click 1 mousemove 20 20 mousemove 30 40 click 1 click 5");
    check_events(input, "+mouse_left -mouse_left move +mouse_left -mouse_left scroll");
    assert_near(input->events[0].cursor.x, 10, 0);
    assert_near(input->events[3].cursor.y, 40, 0);
    assert_true(input->events[5].scroll.y == -1 && input->pressed[SN_KEY_WHEEL_DOWN]);
    close_window();
}

// xdotool can neither drag files nor type these reliably, so the test calls what GLFW would.
static void drops_and_wide_characters_are_copied(void** state) {
    test_fixture* fixture = *state;
    open_window(fixture);
    poll_window();
    GLFWwindow* handle = desk.window->handle;
    GLFWdropfun drop = glfwSetDropCallback(handle, NULL);
    char first[] = "/a b/骨.glb";
    drop(handle, 2, (const char*[]){first, "/c.hdr"});
    first[1] = 'x';
    glfwSetCharCallback(handle, NULL)(handle, 0x1f9b4);
    check_events(poll_window(), "drop /a b/骨.glb drop /c.hdr '🦴");

    test_fail_allocation(fixture, 0);
    const sn_input* input = act("key q");
    assert_true(input->events_lost && input->pressed['Q']);
    assert_false(poll_window()->events_lost);
    close_window();
}

static void the_mouse_drags_and_scrolls(void** state) {
    open_window(*state);
    const sn_input* input =
        act("mousemove 20 30 mousedown 3 mousemove 50 20 mouseup 3 mousemove 60 70 click 4 click 4");
    assert_true(input->pressed[SN_KEY_MOUSE_RIGHT] && !input->down[SN_KEY_MOUSE_RIGHT] && input->hovered);
    assert_near(input->cursor.x, 60, 0);
    assert_near(input->cursor.y, 70, 0);
    assert_near(input->drag.x, 30, 0);
    assert_near(input->drag.y, -10, 0);
    assert_near(input->scroll, 2, 0);
    input = act("click 2");
    assert_true(input->pressed[SN_KEY_MOUSE_MIDDLE] && input->drag.x == 0 && input->scroll == 0);
    assert_false(act("mousemove 500 500")->hovered);
    close_window();
}

static void a_captured_cursor_moves_without_end(void** state) {
    open_window(*state);
    act("mousemove 20 30");
    sn_window_set_cursor(desk.window, SN_CURSOR_HAND);
    sn_window_set_cursor(desk.window, SN_CURSOR_CAPTURED);
    const sn_input* input = poll_window();
    assert_true(input->motion.x == 0 && input->motion.y == 0);
    input = act("mousemove_relative -- 900 -700 mousemove_relative 900 0");
    assert_near(input->motion.x, 1800, 0);
    assert_near(input->motion.y, -700, 0);
    assert_near(input->cursor.x, 20, 0);
    sn_window_set_cursor(desk.window, SN_CURSOR_ARROW);
    input = act("mousemove_relative 5 0");
    assert_near(input->motion.x, 5, 0);
    assert_near(input->cursor.x, 25, 0);
    close_window();
}

static void give_focus(Window window) {
    XSetInputFocus(desk.display, window, RevertToNone, CurrentTime);
}

static void losing_the_focus_releases_keys(void** state) {
    open_window(*state);
    assert_true(act("keydown d")->focused);
    give_focus(None);
    const sn_input* input = poll_window();
    assert_true(!input->focused && !input->down['D'] && input->released['D']);
    act("keyup d");
    close_window();
}

static GLFWgamepadstate* plug(int joystick) {
    joysticks[joystick].connected = true;
    joysticks[joystick].state = (GLFWgamepadstate){.axes = {0, 0, 0, 0, -1, -1}};
    return &joysticks[joystick].state;
}

static void gamepads_become_keys_with_amounts(void** state) {
    open_window(*state);
    GLFWgamepadstate* pad = plug(7);
    pad->axes[GLFW_GAMEPAD_AXIS_LEFT_X] = 0.1f; // at rest
    const sn_input* input = poll_window();
    assert_string_equal(input->gamepads[0].name, "Seven");
    assert_true(input->amount[SN_KEY_LEFT_STICK_RIGHT] == 0 && input->amount[SN_KEY_PAD_LEFT_TRIGGER] == 0);

    pad->axes[GLFW_GAMEPAD_AXIS_LEFT_X] = 0.36f;
    pad->axes[GLFW_GAMEPAD_AXIS_LEFT_Y] = -0.48f;
    pad->axes[GLFW_GAMEPAD_AXIS_RIGHT_X] = -1;
    pad->axes[GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER] = 1;
    plug(2)->buttons[GLFW_GAMEPAD_BUTTON_DPAD_LEFT] = GLFW_PRESS;
    input = sn_window_wait(desk.window, INFINITY);
    assert_near(input->amount[SN_KEY_LEFT_STICK_RIGHT], 0.3, 1e-6);
    assert_near(input->amount[SN_KEY_LEFT_STICK_UP], 0.4, 1e-6);
    check_events(input, "+pad_right_trigger +right_stick_left +pad_left");
    assert_int_equal(input->events[2].gamepad, 1);

    joysticks[7].connected = false;
    input = poll_window();
    check_events(input, "-pad_right_trigger -right_stick_left");
    assert_true(!input->gamepads[0].connected && input->gamepads[1].connected &&
                input->down[SN_KEY_PAD_LEFT]);
    give_focus(None);
    assert_true(poll_window()->released[SN_KEY_PAD_LEFT]);
    joysticks[2].connected = false;
    close_window();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_has_a_name_that_finds_it),
        fixture_test(keys_are_held_pressed_and_released),
        fixture_test(events_keep_their_order_modifiers_and_text),
        fixture_test(drops_and_wide_characters_are_copied),
        fixture_test(the_mouse_drags_and_scrolls),
        fixture_test(a_captured_cursor_moves_without_end),
        fixture_test(losing_the_focus_releases_keys),
        fixture_test(gamepads_become_keys_with_amounts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
