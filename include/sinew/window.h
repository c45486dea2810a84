// A window with keyboard and mouse. Use it from the main thread only.
#ifndef SINEW_WINDOW_H
#define SINEW_WINDOW_H

#include <sinew/math.h>
#include <sinew/surface.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Keys by their place on a US keyboard. Letters are 'A' to 'Z', digits '0' to '9'.
typedef enum sn_key {
    SN_KEY_ESCAPE = 1,
    SN_KEY_ENTER = 2,
    SN_KEY_TAB = 3,
    SN_KEY_LEFT = 4,
    SN_KEY_RIGHT = 5,
    SN_KEY_UP = 6,
    SN_KEY_DOWN = 7,
    SN_KEY_SHIFT = 8,
    SN_KEY_CONTROL = 9,
    SN_KEY_MOUSE_LEFT = 16,
    SN_KEY_MOUSE_RIGHT = 17,
    SN_KEY_MOUSE_MIDDLE = 18,
    SN_KEY_SPACE = 32,
    SN_KEY_COUNT = 128,
} sn_key;

/// The state after a poll, and what changed since the one before.
typedef struct sn_input {
    uint32_t width, height; ///< The drawable area in pixels; never zero.
    double seconds;         ///< Since the last poll, less any time spent minimised.
    sn_vec2 cursor;         ///< In pixels from the top left.
    sn_vec2 drag;           ///< Pixels that the cursor moved while a mouse button was held.
    float scroll;           ///< Wheel steps, positive away from the user.
    bool down[SN_KEY_COUNT];
    bool pressed[SN_KEY_COUNT]; ///< Went down since the last poll, however briefly.
} sn_input;

typedef struct sn_window_options {
    size_t size;
    const char* title;
    uint32_t width, height;
} sn_window_options;

// clang-format off
#define SN_WINDOW_OPTIONS_INIT {sizeof(sn_window_options), "Sinew", 1280, 800}
// clang-format on

typedef struct sn_window sn_window;

/// Fails with SN_ERROR_NO_DISPLAY where there is no display.
SN_API sn_status sn_window_create(sn_context* context, const sn_window_options* options, sn_window** window,
                                  sn_diagnostic* error);
SN_API void sn_window_destroy(sn_window* window);

/// For sn_renderer_options. It lives as long as the window.
SN_API const sn_surface* sn_window_get_surface(const sn_window* window);

/// Handles pending events, and waits for more as long as the window is minimised. Returns the input, valid
/// until the next poll, or NULL once the user has closed the window.
SN_API const sn_input* sn_window_poll(sn_window* window);

SN_API void sn_window_set_title(sn_window* window, const char* title);

/// Asks for a size in screen coordinates. A later poll shows what the window system granted.
SN_API void sn_window_set_size(sn_window* window, uint32_t width, uint32_t height);

#ifdef __cplusplus
}
#endif

#endif
