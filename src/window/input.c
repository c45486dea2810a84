// Gathers GLFW's events into the input of the next poll.
#include "window/window.h"

#include "base/utf8.h"

#include <string.h>

static sn_window* get_window(GLFWwindow* handle) {
    return glfwGetWindowUserPointer(handle);
}

void sn_input_add_event(sn_window* window, sn_input_event event) {
    sn_input_batch* batch = &window->gathering;
    const bool* down = batch->input.down;
    event.shift = down[SN_KEY_SHIFT];
    event.control = down[SN_KEY_CONTROL];
    event.alt = down[SN_KEY_ALT];
    event.super = down[SN_KEY_SUPER];
    event.cursor = batch->input.cursor;
    event.gamepad = event.key >= SN_KEY_PAD_A ? event.gamepad : SN_NONE;
    event.text = event.text ? sn_arena_copy_text(&batch->texts, event.text, strlen(event.text)) : "";

    uint32_t count = batch->events.count;
    if (event.kind == SN_INPUT_MOVE && count > 0 && batch->events.items[count - 1].kind == SN_INPUT_MOVE) {
        batch->events.count--;
    }
    if (!event.text || !SN_ARRAY_PUSH(window->context, batch->events, event)) {
        batch->input.events_lost = true;
    }
    window->stirred = true;
}

void sn_input_set_key(sn_input* input, sn_key key, bool down) {
    input->pressed[key] |= down && !input->down[key];
    input->released[key] |= !down && input->down[key];
    input->down[key] = down;
    input->amount[key] = down ? 1 : 0;
}

static void change_key(sn_window* window, sn_key key, int action, const char* label) {
    sn_input* input = &window->gathering.input;
    sn_input_set_key(input, key, action != GLFW_RELEASE);
    for (uint32_t i = 0; i <= SN_KEY_SUPER - SN_KEY_SHIFT; i++) {
        bool either = input->down[SN_KEY_LEFT_SHIFT + i] || input->down[SN_KEY_RIGHT_SHIFT + i];
        sn_input_set_key(input, SN_KEY_SHIFT + i, either);
    }
    sn_input_event_kind kind = action == GLFW_PRESS    ? SN_INPUT_PRESS
                               : action == GLFW_REPEAT ? SN_INPUT_REPEAT
                                                       : SN_INPUT_RELEASE;
    sn_input_add_event(window, (sn_input_event){.kind = kind, .key = key, .text = label});
}

static void on_key(GLFWwindow* handle, int glfw_key, int scancode, int action, int modifiers) {
    (void)modifiers;
    sn_key key = sn_key_from_glfw(glfw_key);
    if (key != SN_KEY_NONE) {
        change_key(get_window(handle), key, action, glfwGetKeyName(glfw_key, scancode));
    }
}

static void on_button(GLFWwindow* handle, int button, int action, int modifiers) {
    (void)modifiers;
    if (button >= 0 && button < SN_KEY_WHEEL_UP - SN_KEY_MOUSE_LEFT) {
        change_key(get_window(handle), (sn_key)(SN_KEY_MOUSE_LEFT + button), action, NULL);
    }
}

static void on_character(GLFWwindow* handle, unsigned code) {
    char text[5] = "";
    sn_utf8_encode(code, text);
    sn_input_add_event(get_window(handle), (sn_input_event){.kind = SN_INPUT_TEXT, .text = text});
}

// GLFW gives screen coordinates, of which a dense display has fewer than pixels.
static sn_vec2 convert_to_pixels(GLFWwindow* handle, double x, double y) {
    int width, height, pixel_width, pixel_height;
    glfwGetWindowSize(handle, &width, &height);
    glfwGetFramebufferSize(handle, &pixel_width, &pixel_height);
    return (sn_vec2){(float)(x * pixel_width / SN_MAX(width, 1)),
                     (float)(y * pixel_height / SN_MAX(height, 1))};
}

void sn_input_locate_cursor(sn_window* window) {
    glfwGetCursorPos(window->handle, &window->cursor_x, &window->cursor_y);
    if (window->cursor != SN_CURSOR_CAPTURED) {
        window->gathering.input.cursor =
            convert_to_pixels(window->handle, window->cursor_x, window->cursor_y);
    }
}

static void on_cursor(GLFWwindow* handle, double x, double y) {
    sn_window* window = get_window(handle);
    sn_input* input = &window->gathering.input;
    sn_vec2 moved = {(float)(x - window->cursor_x), (float)(y - window->cursor_y)};
    window->cursor_x = x;
    window->cursor_y = y;
    window->stirred = true;
    if (window->cursor != SN_CURSOR_CAPTURED) {
        sn_vec2 cursor = convert_to_pixels(handle, x, y);
        moved = (sn_vec2){cursor.x - input->cursor.x, cursor.y - input->cursor.y};
        input->cursor = cursor;
        sn_input_add_event(window, (sn_input_event){.kind = SN_INPUT_MOVE});
    }
    input->motion.x += moved.x;
    input->motion.y += moved.y;
    if (input->down[SN_KEY_MOUSE_LEFT] || input->down[SN_KEY_MOUSE_RIGHT] ||
        input->down[SN_KEY_MOUSE_MIDDLE]) {
        input->drag.x += moved.x;
        input->drag.y += moved.y;
    }
}

static void on_scroll(GLFWwindow* handle, double x, double y) {
    sn_window* window = get_window(handle);
    sn_input* input = &window->gathering.input;
    input->scroll += (float)y;
    if (y != 0) {
        sn_key key = y > 0 ? SN_KEY_WHEEL_UP : SN_KEY_WHEEL_DOWN;
        input->pressed[key] = input->released[key] = true;
    }
    sn_input_add_event(window, (sn_input_event){.kind = SN_INPUT_SCROLL, .scroll = {(float)x, (float)y}});
}

static void on_drop(GLFWwindow* handle, int count, const char** paths) {
    for (int i = 0; i < count; i++) {
        sn_input_add_event(get_window(handle), (sn_input_event){.kind = SN_INPUT_DROP, .text = paths[i]});
    }
}

static void on_damage(GLFWwindow* handle) {
    get_window(handle)->stirred = true;
}

static void on_focus(GLFWwindow* handle, int focused) {
    get_window(handle)->gathering.input.focused = focused;
    on_damage(handle);
}

static void on_enter(GLFWwindow* handle, int entered) {
    get_window(handle)->gathering.input.hovered = entered;
    on_damage(handle);
}

static void on_minimise(GLFWwindow* handle, int minimised) {
    (void)minimised;
    on_damage(handle);
}

static void on_resize(GLFWwindow* handle, int width, int height) {
    (void)width;
    (void)height;
    on_damage(handle);
}

static void on_scale(GLFWwindow* handle, float x, float y) {
    (void)x;
    get_window(handle)->gathering.input.scale = y > 0 ? y : 1;
    on_damage(handle);
}

static void on_close(GLFWwindow* handle) {
    sn_window* window = get_window(handle);
    window->gathering.input.close_requested = true;
    window->stirred = true;
    if (window->confirm_close) {
        glfwSetWindowShouldClose(handle, GLFW_FALSE);
    }
}

void sn_input_start_listening(sn_window* window) {
    GLFWwindow* handle = window->handle;
    glfwSetWindowUserPointer(handle, window);
    glfwSetKeyCallback(handle, on_key);
    glfwSetCharCallback(handle, on_character);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetCursorPosCallback(handle, on_cursor);
    glfwSetCursorEnterCallback(handle, on_enter);
    glfwSetScrollCallback(handle, on_scroll);
    glfwSetDropCallback(handle, on_drop);
    glfwSetWindowFocusCallback(handle, on_focus);
    glfwSetWindowRefreshCallback(handle, on_damage);
    glfwSetWindowIconifyCallback(handle, on_minimise);
    glfwSetFramebufferSizeCallback(handle, on_resize);
    glfwSetWindowContentScaleCallback(handle, on_scale);
    glfwSetWindowCloseCallback(handle, on_close);

    float scale_x, scale_y;
    glfwGetWindowContentScale(handle, &scale_x, &scale_y);
    on_scale(handle, scale_x, scale_y);
    on_focus(handle, glfwGetWindowAttrib(handle, GLFW_FOCUSED));
    on_enter(handle, glfwGetWindowAttrib(handle, GLFW_HOVERED));
    sn_input_locate_cursor(window);
}

const sn_input* sn_input_publish(sn_window* window) {
    sn_input_batch spent = window->published;
    window->published = window->gathering;
    window->published.input.events = window->published.events.items;
    window->published.input.event_count = window->published.events.count;

    sn_arena_free(&spent.texts);
    spent.events.count = 0;
    window->gathering.texts = spent.texts;
    window->gathering.events = spent.events;
    sn_input* next = &window->gathering.input;
    next->motion = next->drag = (sn_vec2){0, 0};
    next->scroll = 0;
    next->close_requested = next->events_lost = false;
    memset(next->pressed, 0, sizeof next->pressed);
    memset(next->released, 0, sizeof next->released);
    window->stirred = false;
    return &window->published.input;
}
