// A window's OpenGL context. GLFW settles a window's graphics API as it makes it, while a renderer chooses
// later, so the window is made again.
#include "window/window.h"

static bool replace_handle(sn_window* window) {
    bool was_fullscreen = glfwGetWindowMonitor(window->handle) != NULL;
    sn_window_set_fullscreen(window, false);
    int width, height;
    glfwGetWindowSize(window->handle, &width, &height);
    GLFWwindow* handle = glfwCreateWindow(width, height, window->title, NULL, NULL);
    if (handle) {
        glfwDestroyWindow(window->handle);
        window->handle = handle;
        sn_input_start_listening(window);
        sn_cursor cursor = window->cursor;
        window->cursor = SN_CURSOR_ARROW;
        sn_window_set_cursor(window, cursor);
    }
    sn_window_set_fullscreen(window, was_fullscreen);
    return handle != NULL;
}

bool sn_window_drop_opengl(sn_window* window) {
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    return glfwGetWindowAttrib(window->handle, GLFW_CLIENT_API) == GLFW_NO_API || replace_handle(window);
}

static void bind_context(void* user, bool current) {
    sn_window* window = user;
    if (current) {
        window->interrupted = glfwGetCurrentContext();
    }
    glfwMakeContextCurrent(current ? window->handle : window->interrupted);
}

static bool create_context(void* user, bool vsync, bool debug) {
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, debug);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    sn_window* window = user;
    if (glfwGetWindowAttrib(window->handle, GLFW_CLIENT_API) == GLFW_NO_API && !replace_handle(window)) {
        return false;
    }
    bind_context(window, true);
    glfwSwapInterval(vsync);
    bind_context(window, false);
    return true;
}

static void swap_buffers(void* user) {
    const sn_window* window = user;
    glfwSwapBuffers(window->handle);
}

void sn_window_offer_opengl(sn_window* window) {
    window->surface.create_opengl_context = create_context;
    window->surface.bind_opengl_context = bind_context;
    window->surface.swap_opengl_buffers = swap_buffers;
}
