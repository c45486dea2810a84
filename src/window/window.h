// The inside of a window, for the rest of this folder.
#pragma once

#include <sinew/window.h>

#include "base/array.h"

#include <stdatomic.h>

#define VK_NO_PROTOTYPES
#define GLFW_INCLUDE_NONE
#define GLFW_INCLUDE_VULKAN
#include <GLFW/glfw3.h>

// What one poll returns.
typedef struct sn_input_batch {
    sn_input input;
    SN_ARRAY(sn_input_event) events;
    sn_arena texts;
} sn_input_batch;

struct sn_window {
    sn_context* context;
    GLFWwindow* handle;
    sn_surface surface;
    bool confirm_close;
    char title[512];         // kept for making the window again
    GLFWwindow* interrupted; // whose OpenGL context was current before this one

    // A poll of any window delivers the events of all, so they gather apart from what the caller is reading.
    sn_input_batch gathering, published;
    double polled_at; // seconds
    bool stirred;     // something has happened that ends a wait
    atomic_bool woken;

    sn_cursor cursor;
    GLFWcursor* shapes[SN_CURSOR_HIDDEN]; // made when first needed
    double cursor_x, cursor_y;            // as GLFW last gave them; unbounded while captured
    int joysticks[SN_MAX_GAMEPADS];       // GLFW's numbers for the connected gamepads
    struct {
        int x, y, width, height;
    } windowed; // what fullscreen goes back to
};

// SN_KEY_NONE for a key that GLFW does not know.
sn_key sn_key_from_glfw(int key);

void sn_input_start_listening(sn_window* window);

// Takes the cursor's place as it is now, without counting that as motion.
void sn_input_locate_cursor(sn_window* window);

// Adds the modifiers and the cursor to `event`, and copies its text.
void sn_input_add_event(sn_window* window, sn_input_event event);

void sn_input_set_key(sn_input* input, sn_key key, bool down);

// Hands over what has gathered, and starts anew.
const sn_input* sn_input_publish(sn_window* window);

// Gamepads have no events of their own. Returns true if any is connected.
bool sn_gamepads_poll(sn_window* window);

// Fills in the OpenGL functions of the window's surface.
void sn_window_offer_opengl(sn_window* window);

// Vulkan cannot draw to a window that has an OpenGL context. False if the window cannot be made again.
bool sn_window_drop_opengl(sn_window* window);
