// A window and its input, on GLFW.
//
// GLFW starts with the first window and is never stopped: stopping it would close every other window, the
// host's included.
#include <sinew/window.h>

#include "base/diagnostic.h"
#include "base/memory.h"
#include "base/system.h"

#include <string.h>

#define VK_NO_PROTOTYPES
#define GLFW_INCLUDE_NONE
#define GLFW_INCLUDE_VULKAN
#include <GLFW/glfw3.h>

enum {
    MAX_SIDE = 32767, // X11's limit
};

struct sn_window {
    sn_context* context;
    GLFWwindow* handle;
    sn_surface surface;
    sn_input input;
    double polled_at; // seconds
};

// SN_KEY_COUNT for a key that has no name.
static uint32_t translate_key(int key) {
    static const struct {
        int from;
        sn_key to;
    } keys[] = {
        {GLFW_KEY_ESCAPE, SN_KEY_ESCAPE},
        {GLFW_KEY_ENTER, SN_KEY_ENTER},
        {GLFW_KEY_KP_ENTER, SN_KEY_ENTER},
        {GLFW_KEY_TAB, SN_KEY_TAB},
        {GLFW_KEY_LEFT, SN_KEY_LEFT},
        {GLFW_KEY_RIGHT, SN_KEY_RIGHT},
        {GLFW_KEY_UP, SN_KEY_UP},
        {GLFW_KEY_DOWN, SN_KEY_DOWN},
        {GLFW_KEY_LEFT_SHIFT, SN_KEY_SHIFT},
        {GLFW_KEY_RIGHT_SHIFT, SN_KEY_SHIFT},
        {GLFW_KEY_LEFT_CONTROL, SN_KEY_CONTROL},
        {GLFW_KEY_RIGHT_CONTROL, SN_KEY_CONTROL},
    };
    if (key >= GLFW_KEY_SPACE && key < SN_KEY_COUNT) { // GLFW numbers these as ASCII does
        return (uint32_t)key;
    }
    for (size_t i = 0; i < SN_COUNT_OF(keys); i++) {
        if (keys[i].from == key) {
            return keys[i].to;
        }
    }
    return SN_KEY_COUNT;
}

static sn_input* get_input(GLFWwindow* handle) {
    return &((sn_window*)glfwGetWindowUserPointer(handle))->input;
}

static void change_key(sn_input* input, uint32_t key, int action) {
    if (key < SN_KEY_COUNT && action != GLFW_REPEAT) {
        input->down[key] = action == GLFW_PRESS;
        input->pressed[key] |= action == GLFW_PRESS;
    }
}

static void on_key(GLFWwindow* handle, int key, int scancode, int action, int modifiers) {
    (void)scancode;
    (void)modifiers;
    change_key(get_input(handle), translate_key(key), action);
}

static void on_button(GLFWwindow* handle, int button, int action, int modifiers) {
    (void)modifiers;
    if (button <= GLFW_MOUSE_BUTTON_MIDDLE) { // left, right and middle, in both numberings
        change_key(get_input(handle), SN_KEY_MOUSE_LEFT + (uint32_t)button, action);
    }
}

static void on_cursor(GLFWwindow* handle, double x, double y) {
    // GLFW gives screen coordinates, of which a dense display has fewer than pixels.
    int width, height, pixel_width, pixel_height;
    glfwGetWindowSize(handle, &width, &height);
    glfwGetFramebufferSize(handle, &pixel_width, &pixel_height);
    sn_vec2 cursor = {(float)(x * pixel_width / SN_MAX(width, 1)),
                      (float)(y * pixel_height / SN_MAX(height, 1))};

    sn_input* input = get_input(handle);
    if (input->down[SN_KEY_MOUSE_LEFT] || input->down[SN_KEY_MOUSE_RIGHT] ||
        input->down[SN_KEY_MOUSE_MIDDLE]) {
        input->drag.x += cursor.x - input->cursor.x;
        input->drag.y += cursor.y - input->cursor.y;
    }
    input->cursor = cursor;
}

static void on_scroll(GLFWwindow* handle, double x, double y) {
    (void)x;
    get_input(handle)->scroll += (float)y;
}

static void get_size(void* user, uint32_t* width, uint32_t* height) {
    const sn_window* window = user;
    int pixel_width = 0;
    int pixel_height = 0;
    if (!glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED)) {
        glfwGetFramebufferSize(window->handle, &pixel_width, &pixel_height);
    }
    *width = (uint32_t)pixel_width;
    *height = (uint32_t)pixel_height;
}

static const char* const* get_vulkan_extensions(void* user, uint32_t* count) {
    (void)user;
    return glfwGetRequiredInstanceExtensions(count);
}

static bool create_vulkan_surface(void* user, void* instance, void* surface) {
    const sn_window* window = user;
    return glfwCreateWindowSurface(instance, window->handle, NULL, surface) == VK_SUCCESS;
}

static sn_status fail_to_open(sn_diagnostic* error) {
    const char* reason = NULL;
    glfwGetError(&reason);
    return SN_FAIL(error, SN_ERROR_NO_DISPLAY, "no window can be opened: %s", reason ? reason : "no display");
}

static int clamp_side(uint32_t side) {
    return (int)SN_MIN(SN_MAX(side, 1u), (uint32_t)MAX_SIDE);
}

static void start_listening(sn_window* window) {
    GLFWwindow* handle = window->handle;
    glfwSetWindowUserPointer(handle, window);
    glfwSetKeyCallback(handle, on_key);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetCursorPosCallback(handle, on_cursor);
    glfwSetScrollCallback(handle, on_scroll);
    double x, y;
    glfwGetCursorPos(handle, &x, &y);
    on_cursor(handle, x, y);
}

sn_status sn_window_create(sn_context* context, const sn_window_options* options, sn_window** window,
                           sn_diagnostic* error) {
    *window = NULL;
    sn_window_options chosen = SN_WINDOW_OPTIONS_INIT;
    sn_status status = sn_options_read(&chosen, options, "sn_window_options", error);
    if (status != SN_OK) {
        return status;
    }
    if (!glfwInit()) {
        return fail_to_open(error);
    }
    sn_window* created = sn_alloc_zeroed(context, 1, sizeof *created);
    if (!created) {
        return sn_fail_memory(error);
    }
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    created->handle = glfwCreateWindow(clamp_side(chosen.width), clamp_side(chosen.height),
                                       chosen.title ? chosen.title : "", NULL, NULL);
    if (!created->handle) {
        sn_free(context, created);
        return fail_to_open(error);
    }
    created->context = context;
    created->surface =
        (sn_surface){sizeof(sn_surface), created, get_size, get_vulkan_extensions, create_vulkan_surface};
    created->polled_at = sn_clock_get_seconds();
    start_listening(created);
    *window = created;
    return SN_OK;
}

void sn_window_destroy(sn_window* window) {
    if (window) {
        glfwDestroyWindow(window->handle);
        sn_free(window->context, window);
    }
}

const sn_surface* sn_window_get_surface(const sn_window* window) {
    return &window->surface;
}

const sn_input* sn_window_poll(sn_window* window) {
    sn_input* input = &window->input;
    input->drag = (sn_vec2){0, 0};
    input->scroll = 0;
    memset(input->pressed, 0, sizeof input->pressed);
    glfwPollEvents();
    input->seconds = sn_clock_get_seconds() - window->polled_at;

    while (!glfwWindowShouldClose(window->handle)) {
        get_size(window, &input->width, &input->height);
        if (input->width > 0 && input->height > 0) {
            window->polled_at = sn_clock_get_seconds();
            return input;
        }
        glfwWaitEvents();
    }
    return NULL;
}

void sn_window_set_title(sn_window* window, const char* title) {
    glfwSetWindowTitle(window->handle, title ? title : "");
}

void sn_window_set_size(sn_window* window, uint32_t width, uint32_t height) {
    glfwSetWindowSize(window->handle, clamp_side(width), clamp_side(height));
}
