// A window with keyboard, mouse and gamepads. Use it from the main thread only, but for sn_window_wake and
// the names of keys.
#ifndef SINEW_WINDOW_H
#define SINEW_WINDOW_H

#include <sinew/math.h>
#include <sinew/surface.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Whatever can be pressed. Keyboard keys go by their place on a US keyboard, and those that type there are
/// their ASCII code: 'A' to 'Z', '0' to '9', and ' , - . / ; = [ \ ] `.
typedef enum sn_key {
    SN_KEY_NONE = 0,
    SN_KEY_ESCAPE = 1,
    SN_KEY_ENTER, ///< Either of the two.
    SN_KEY_TAB,
    SN_KEY_BACKSPACE,
    SN_KEY_INSERT,
    SN_KEY_DELETE,
    SN_KEY_RIGHT,
    SN_KEY_LEFT,
    SN_KEY_DOWN,
    SN_KEY_UP,
    SN_KEY_PAGE_UP,
    SN_KEY_PAGE_DOWN,
    SN_KEY_HOME,
    SN_KEY_END,
    SN_KEY_CAPS_LOCK,
    SN_KEY_SCROLL_LOCK,
    SN_KEY_NUM_LOCK,
    SN_KEY_PRINT_SCREEN,
    SN_KEY_PAUSE,
    SN_KEY_MENU,
    SN_KEY_WORLD_1, ///< This and the next are the keys that a US keyboard lacks.
    SN_KEY_WORLD_2,
    SN_KEY_SPACE = 32,

    SN_KEY_F1 = 97, ///< Up to F25, which is SN_KEY_F1 + 24.
    SN_KEY_F2,
    SN_KEY_F3,
    SN_KEY_F4,
    SN_KEY_F5,
    SN_KEY_F6,
    SN_KEY_F7,
    SN_KEY_F8,
    SN_KEY_F9,
    SN_KEY_F10,
    SN_KEY_F11,
    SN_KEY_F12,

    SN_KEY_KEYPAD_0 = 128, ///< Up to 9, which is SN_KEY_KEYPAD_0 + 9.
    SN_KEY_KEYPAD_DECIMAL = 138,
    SN_KEY_KEYPAD_DIVIDE,
    SN_KEY_KEYPAD_MULTIPLY,
    SN_KEY_KEYPAD_SUBTRACT,
    SN_KEY_KEYPAD_ADD,
    SN_KEY_KEYPAD_EQUAL,

    SN_KEY_LEFT_SHIFT = 144,
    SN_KEY_LEFT_CONTROL,
    SN_KEY_LEFT_ALT,
    SN_KEY_LEFT_SUPER,
    SN_KEY_RIGHT_SHIFT,
    SN_KEY_RIGHT_CONTROL,
    SN_KEY_RIGHT_ALT,
    SN_KEY_RIGHT_SUPER,
    SN_KEY_SHIFT, ///< These four are held while either side is. Events name the side instead.
    SN_KEY_CONTROL,
    SN_KEY_ALT,
    SN_KEY_SUPER,

    SN_KEY_MOUSE_LEFT = 160,
    SN_KEY_MOUSE_RIGHT,
    SN_KEY_MOUSE_MIDDLE,
    SN_KEY_MOUSE_4,        ///< Up to the eighth button, which is SN_KEY_MOUSE_LEFT + 7.
    SN_KEY_WHEEL_UP = 168, ///< This and the next are pressed and released at once. They have no key events.
    SN_KEY_WHEEL_DOWN,

    SN_KEY_PAD_A = 176, ///< Gamepads go by the places on an Xbox controller.
    SN_KEY_PAD_B,
    SN_KEY_PAD_X,
    SN_KEY_PAD_Y,
    SN_KEY_PAD_LEFT_BUMPER,
    SN_KEY_PAD_RIGHT_BUMPER,
    SN_KEY_PAD_BACK,
    SN_KEY_PAD_START,
    SN_KEY_PAD_GUIDE,
    SN_KEY_PAD_LEFT_THUMB,
    SN_KEY_PAD_RIGHT_THUMB,
    SN_KEY_PAD_UP,
    SN_KEY_PAD_RIGHT,
    SN_KEY_PAD_DOWN,
    SN_KEY_PAD_LEFT,
    SN_KEY_PAD_LEFT_TRIGGER, ///< From here on they have an amount, and count as held from about half way.
    SN_KEY_PAD_RIGHT_TRIGGER,
    SN_KEY_LEFT_STICK_LEFT,
    SN_KEY_LEFT_STICK_RIGHT,
    SN_KEY_LEFT_STICK_UP,
    SN_KEY_LEFT_STICK_DOWN,
    SN_KEY_RIGHT_STICK_LEFT,
    SN_KEY_RIGHT_STICK_RIGHT,
    SN_KEY_RIGHT_STICK_UP,
    SN_KEY_RIGHT_STICK_DOWN,

    SN_KEY_COUNT = 256, ///< Every key is below this, later ones too, so that sn_input keeps its layout.
} sn_key;

/// The name for bindings: "w", "comma", "left_shift", "f5", "mouse_left", "pad_a", "left_stick_up". NULL for
/// a number that is no key, so that a loop up to SN_KEY_COUNT lists them all.
SN_API const char* sn_key_get_name(sn_key key);

/// SN_KEY_NONE if no key has that name. Case does not matter, a space or a hyphen may stand for an
/// underscore, and a key that types also goes by its character.
SN_API sn_key sn_key_find(const char* name);

#define SN_MAX_GAMEPADS 4
#define SN_GAMEPAD_KEY_COUNT 40 ///< From SN_KEY_PAD_A on, with room for more.

/// A gamepad keeps its place while it is connected. Only a window with the focus sees its keys.
typedef struct sn_gamepad {
    bool connected;
    char name[128];
    float amount[SN_GAMEPAD_KEY_COUNT]; ///< At `key - SN_KEY_PAD_A`, as in sn_input.
    bool down[SN_GAMEPAD_KEY_COUNT];
} sn_gamepad;

typedef enum sn_input_event_kind {
    SN_INPUT_PRESS = 0,
    SN_INPUT_REPEAT = 1, ///< The keyboard repeats a key that is held.
    SN_INPUT_RELEASE = 2,
    SN_INPUT_TEXT = 3,
    SN_INPUT_MOVE = 4, ///< Of the cursor. Moves that follow one another are merged.
    SN_INPUT_SCROLL = 5,
    SN_INPUT_DROP = 6, ///< One for each file.
} sn_input_event_kind;

typedef struct sn_input_event {
    sn_input_event_kind kind;
    sn_key key;                      ///< Of a press, repeat or release.
    uint32_t gamepad;                ///< Whose key it is; SN_NONE for keyboard and mouse.
    bool shift, control, alt, super; ///< Held just after the event.
    sn_vec2 cursor;                  ///< Where it then was.
    sn_vec2 scroll;                  ///< Wheel steps, positive to the left and away from the user.
    /// UTF-8, never NULL: the character typed, the path dropped, or for a key what it types unshifted in the
    /// user's layout, by which shortcuts such as Ctrl+Z should go.
    const char* text;
    uint64_t reserved[4];
} sn_input_event;

/// The state after a poll, and what changed since the one before.
typedef struct sn_input {
    uint32_t width, height; ///< The drawable area in pixels; never zero.
    float scale;            ///< How much larger text should be drawn on this display; 1 at 96 dots an inch.
    double seconds;         ///< Since the last poll, less any time that it waited while minimised.
    bool focused;           ///< Losing the focus releases every key.
    bool hovered;           ///< The cursor is over the window.
    bool minimized;         ///< There is nothing to draw on, and the size is the last one.
    bool close_requested;   ///< Since the last poll. See sn_window_options.confirm_close.

    sn_vec2 cursor; ///< In pixels from the top left. It stands still while captured.
    sn_vec2 motion; ///< Pixels that it moved; while captured, the mouse's own counts, without acceleration.
    sn_vec2 drag;   ///< The part of that made while a mouse button was held.
    float scroll;   ///< Wheel steps, positive away from the user.

    /// These take all gamepads together.
    bool down[SN_KEY_COUNT];
    bool pressed[SN_KEY_COUNT];  ///< Went down since the last poll, however briefly.
    bool released[SN_KEY_COUNT]; ///< Went up, likewise.
    float amount[SN_KEY_COUNT];  ///< From 0 to 1. Sticks have their dead zone taken out; buttons are 0 or 1.
    sn_gamepad gamepads[SN_MAX_GAMEPADS];

    const sn_input_event* events; ///< In the order in which they happened.
    uint32_t event_count;
    bool events_lost; ///< Memory ran out. All the rest is still right.
    uint64_t reserved[16];
} sn_input;

typedef struct sn_window_options {
    size_t size;
    const char* title;
    uint32_t width, height;
    bool fullscreen;
    /// The user cannot close the window, only ask to: polls set `close_requested` and never return NULL.
    bool confirm_close;
} sn_window_options;

// clang-format off
#define SN_WINDOW_OPTIONS_INIT {sizeof(sn_window_options), "Sinew", 1280, 800, false, false}
// clang-format on

typedef struct sn_window sn_window;

/// Fails with SN_ERROR_NO_DISPLAY where there is no display. Gamepads are those that GLFW has a mapping for,
/// and those described in $SDL_GAMECONTROLLERCONFIG.
SN_API sn_status sn_window_create(sn_context* context, const sn_window_options* options, sn_window** window,
                                  sn_diagnostic* error);
SN_API void sn_window_destroy(sn_window* window);

/// For sn_renderer_options. It lives as long as the window.
SN_API const sn_surface* sn_window_get_surface(const sn_window* window);

/// Handles pending events, and waits for more as long as the window is minimised and nobody asks to close it.
/// Returns the input, valid until the next poll, or NULL once the user has closed the window.
SN_API const sn_input* sn_window_poll(sn_window* window);

/// A poll that first sleeps until there is input, the window needs drawing again, sn_window_wake is called or
/// `seconds` have passed, which may be INFINITY. It returns then even if the window is minimised.
SN_API const sn_input* sn_window_wait(sn_window* window, double seconds);

/// Ends the wait that is going on, or else the next one. Any thread may call it.
SN_API void sn_window_wake(sn_window* window);

SN_API void sn_window_set_title(sn_window* window, const char* title);

/// Asks for a size in screen coordinates. A later poll shows what the window system granted.
SN_API void sn_window_set_size(sn_window* window, uint32_t width, uint32_t height);

/// Covers the primary display, in its present mode, or goes back to the earlier place and size.
SN_API void sn_window_set_fullscreen(sn_window* window, bool fullscreen);

typedef enum sn_cursor {
    SN_CURSOR_ARROW = 0,
    SN_CURSOR_TEXT = 1,
    SN_CURSOR_CROSSHAIR = 2,
    SN_CURSOR_HAND = 3,
    SN_CURSOR_RESIZE_X = 4,
    SN_CURSOR_RESIZE_Y = 5,
    SN_CURSOR_HIDDEN = 6,
    SN_CURSOR_CAPTURED = 7, ///< Hidden and held while the window has the focus, so that motion has no end.
} sn_cursor;

/// Costs nothing when the cursor is that already.
SN_API void sn_window_set_cursor(sn_window* window, sn_cursor cursor);

/// UTF-8, and "" if the clipboard holds no text. Valid until the next call of either function, or poll.
SN_API const char* sn_window_get_clipboard(sn_window* window);
SN_API void sn_window_set_clipboard(sn_window* window, const char* text);

#ifdef __cplusplus
}
#endif

#endif
