// A window, on GLFW.
//
// GLFW starts with the first window and is never stopped: stopping it would close every other window, the
// host's included.
#include "window/window.h"

#include "base/diagnostic.h"
#include "base/system.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SIDE = 32767, // X11's limit
};

#define GAMEPAD_INTERVAL 0.01 // seconds between looks at the gamepads, which cannot end a sleep
#define LONGEST_SLEEP 3600.0  // seconds; GLFW refuses infinity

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
    sn_window* window = user;
    return sn_window_drop_opengl(window) &&
           glfwCreateWindowSurface(instance, window->handle, NULL, surface) == VK_SUCCESS;
}

static sn_status fail_to_open(sn_diagnostic* error) {
    const char* reason = NULL;
    glfwGetError(&reason);
    return SN_FAIL(error, SN_ERROR_NO_DISPLAY, "no window can be opened: %s", reason ? reason : "no display");
}

static int clamp_side(uint32_t side) {
    return (int)SN_MIN(SN_MAX(side, 1u), (uint32_t)MAX_SIDE);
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
    created->surface = (sn_surface){
        .size = sizeof(sn_surface),
        .user = created,
        .get_size = get_size,
        .get_vulkan_extensions = get_vulkan_extensions,
        .create_vulkan_surface = create_vulkan_surface,
    };
    sn_window_offer_opengl(created);
    sn_window_set_title(created, chosen.title);
    created->confirm_close = chosen.confirm_close;
    created->gathering.texts.context = created->published.texts.context = context;
    created->gathering.input.width = (uint32_t)clamp_side(chosen.width);
    created->gathering.input.height = (uint32_t)clamp_side(chosen.height);
    created->polled_at = sn_clock_get_seconds();
    sn_input_start_listening(created);
    sn_window_set_fullscreen(created, chosen.fullscreen);
    const char* mappings = getenv("SDL_GAMECONTROLLERCONFIG");
    if (mappings) {
        glfwUpdateGamepadMappings(mappings);
    }
    *window = created;
    return SN_OK;
}

static void free_batch(sn_context* context, sn_input_batch* batch) {
    sn_free(context, batch->events.items);
    sn_arena_free(&batch->texts);
}

void sn_window_destroy(sn_window* window) {
    if (window) {
        glfwDestroyWindow(window->handle);
        for (size_t i = 0; i < SN_COUNT_OF(window->shapes); i++) {
            glfwDestroyCursor(window->shapes[i]);
        }
        free_batch(window->context, &window->gathering);
        free_batch(window->context, &window->published);
        sn_free(window->context, window);
    }
}

const sn_surface* sn_window_get_surface(const sn_window* window) {
    return &window->surface;
}

// False while there is nothing to draw on.
static bool measure(sn_window* window) {
    sn_input* input = &window->gathering.input;
    uint32_t width, height;
    get_size(window, &width, &height);
    input->minimized = width == 0 || height == 0;
    if (!input->minimized) {
        input->width = width;
        input->height = height;
    }
    return !input->minimized;
}

static const sn_input* finish_poll(sn_window* window, double seconds) {
    if (glfwWindowShouldClose(window->handle)) {
        return NULL;
    }
    sn_input* input = &window->gathering.input;
    if (input->close_requested && input->minimized) {
        // The program has a question to show. Restoring the window would be plainer, but GLFW 3.3 then spins
        // for good if the window manager declines while another event is pending.
        glfwRequestWindowAttention(window->handle);
    }
    input->seconds = seconds;
    window->polled_at = sn_clock_get_seconds();
    return sn_input_publish(window);
}

const sn_input* sn_window_poll(sn_window* window) {
    glfwPollEvents();
    double seconds = sn_clock_get_seconds() - window->polled_at;
    while (!measure(window) && !window->gathering.input.close_requested) {
        glfwWaitEvents();
    }
    sn_gamepads_poll(window);
    return finish_poll(window, seconds);
}

const sn_input* sn_window_wait(sn_window* window, double seconds) {
    double deadline = sn_clock_get_seconds() + seconds;
    glfwPollEvents();
    for (;;) {
        double longest = sn_gamepads_poll(window) ? GAMEPAD_INTERVAL : LONGEST_SLEEP;
        double left = deadline - sn_clock_get_seconds();
        if (atomic_exchange(&window->woken, false) || window->stirred || !(left > 0)) {
            break;
        }
        glfwWaitEventsTimeout(fmin(left, longest));
    }
    measure(window);
    return finish_poll(window, sn_clock_get_seconds() - window->polled_at);
}

void sn_window_wake(sn_window* window) {
    atomic_store(&window->woken, true);
    glfwPostEmptyEvent();
}

void sn_window_set_title(sn_window* window, const char* title) {
    title = title ? title : "";
    glfwSetWindowTitle(window->handle, title);
    size_t length = strnlen(title, sizeof window->title - 1);
    while (length > 0 && (title[length] & 0xc0) == 0x80) { // inside a character of UTF-8
        length--;
    }
    memcpy(window->title, title, length);
    window->title[length] = 0;
}

void sn_window_set_size(sn_window* window, uint32_t width, uint32_t height) {
    glfwSetWindowSize(window->handle, clamp_side(width), clamp_side(height));
}

void sn_window_set_fullscreen(sn_window* window, bool fullscreen) {
    GLFWwindow* handle = window->handle;
    if (fullscreen == (glfwGetWindowMonitor(handle) != NULL)) {
        return;
    }
    if (!fullscreen) {
        glfwSetWindowMonitor(handle, NULL, window->windowed.x, window->windowed.y, window->windowed.width,
                             window->windowed.height, GLFW_DONT_CARE);
        return;
    }
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode* mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    if (mode) {
        glfwGetWindowPos(handle, &window->windowed.x, &window->windowed.y);
        glfwGetWindowSize(handle, &window->windowed.width, &window->windowed.height);
        glfwSetWindowMonitor(handle, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
    }
}

void sn_window_set_cursor(sn_window* window, sn_cursor cursor) {
    static const int shapes[SN_CURSOR_HIDDEN] = {GLFW_ARROW_CURSOR,     GLFW_IBEAM_CURSOR,
                                                 GLFW_CROSSHAIR_CURSOR, GLFW_HAND_CURSOR,
                                                 GLFW_HRESIZE_CURSOR,   GLFW_VRESIZE_CURSOR};
    if (cursor == window->cursor || (uint32_t)cursor > SN_CURSOR_CAPTURED) {
        return;
    }
    int mode = cursor == SN_CURSOR_CAPTURED ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_HIDDEN;
    if (cursor < SN_CURSOR_HIDDEN) {
        mode = GLFW_CURSOR_NORMAL;
        if (!window->shapes[cursor]) {
            window->shapes[cursor] = glfwCreateStandardCursor(shapes[cursor]);
        }
        glfwSetCursor(window->handle, window->shapes[cursor]);
    }
    if (glfwRawMouseMotionSupported()) {
        glfwSetInputMode(window->handle, GLFW_RAW_MOUSE_MOTION, GLFW_TRUE); // it counts only while captured
    }
    glfwSetInputMode(window->handle, GLFW_CURSOR, mode);
    bool capture_changes = cursor == SN_CURSOR_CAPTURED || window->cursor == SN_CURSOR_CAPTURED;
    window->cursor = cursor;
    if (capture_changes) {
        sn_input_locate_cursor(window);
    }
}

const char* sn_window_get_clipboard(sn_window* window) {
    const char* text = glfwGetClipboardString(window->handle);
    return text ? text : "";
}

void sn_window_set_clipboard(sn_window* window, const char* text) {
    glfwSetClipboardString(window->handle, text ? text : "");
}
