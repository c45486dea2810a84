// The names of keys, and GLFW's numbers for them.
#include "window/window.h"

#include <string.h>

// A designated entry starts a run of consecutive keys.
// clang-format off
static const char* const NAMES[SN_KEY_COUNT] = {
    [SN_KEY_ESCAPE] = "escape", "enter", "tab", "backspace", "insert", "delete", "right", "left", "down", "up",
        "page_up", "page_down", "home", "end", "caps_lock", "scroll_lock", "num_lock", "print_screen", "pause",
        "menu", "world_1", "world_2",
    [SN_KEY_SPACE] = "space",
    ['\''] = "apostrophe",
    [','] = "comma", "minus", "period", "slash", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
    [';'] = "semicolon",
    ['='] = "equal",
    ['A'] = "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "q", "r", "s", "t",
        "u", "v", "w", "x", "y", "z", "left_bracket", "backslash", "right_bracket",
    ['`'] = "grave",
    [SN_KEY_F1] = "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12", "f13", "f14",
        "f15", "f16", "f17", "f18", "f19", "f20", "f21", "f22", "f23", "f24", "f25",
    [SN_KEY_KEYPAD_0] = "keypad_0", "keypad_1", "keypad_2", "keypad_3", "keypad_4", "keypad_5", "keypad_6",
        "keypad_7", "keypad_8", "keypad_9", "keypad_decimal", "keypad_divide", "keypad_multiply",
        "keypad_subtract", "keypad_add", "keypad_equal",
    [SN_KEY_LEFT_SHIFT] = "left_shift", "left_control", "left_alt", "left_super", "right_shift",
        "right_control", "right_alt", "right_super", "shift", "control", "alt", "super",
    [SN_KEY_MOUSE_LEFT] = "mouse_left", "mouse_right", "mouse_middle", "mouse_4", "mouse_5", "mouse_6",
        "mouse_7", "mouse_8", "wheel_up", "wheel_down",
    [SN_KEY_PAD_A] = "pad_a", "pad_b", "pad_x", "pad_y", "pad_left_bumper", "pad_right_bumper", "pad_back",
        "pad_start", "pad_guide", "pad_left_thumb", "pad_right_thumb", "pad_up", "pad_right", "pad_down",
        "pad_left", "pad_left_trigger", "pad_right_trigger",
    [SN_KEY_LEFT_STICK_LEFT] = "left_stick_left", "left_stick_right", "left_stick_up", "left_stick_down",
        "right_stick_left", "right_stick_right", "right_stick_up", "right_stick_down",
};
// clang-format on

const char* sn_key_get_name(sn_key key) {
    return (uint32_t)key < SN_KEY_COUNT ? NAMES[key] : NULL;
}

static int simplify(char character) {
    if (character == ' ' || character == '-') {
        return '_';
    }
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

static bool is_spelling_of(const char* text, const char* name) {
    while (*name && simplify(*text) == *name) {
        text++;
        name++;
    }
    return !*text && !*name;
}

sn_key sn_key_find(const char* name) {
    static const struct {
        const char* name;
        sn_key key;
    } aliases[] = {
        {"esc", SN_KEY_ESCAPE},
        {"return", SN_KEY_ENTER},
        {"ctrl", SN_KEY_CONTROL},
        {"left_ctrl", SN_KEY_LEFT_CONTROL},
        {"right_ctrl", SN_KEY_RIGHT_CONTROL},
    };
    if (!name) {
        return SN_KEY_NONE;
    }
    if (strlen(name) == 1 && strchr(" ',-./;=[\\]`", name[0])) {
        return (sn_key)name[0];
    }
    for (uint32_t key = 0; key < SN_KEY_COUNT; key++) {
        if (NAMES[key] && is_spelling_of(name, NAMES[key])) {
            return (sn_key)key;
        }
    }
    for (size_t i = 0; i < SN_COUNT_OF(aliases); i++) {
        if (is_spelling_of(name, aliases[i].name)) {
            return aliases[i].key;
        }
    }
    return SN_KEY_NONE;
}

sn_key sn_key_from_glfw(int key) {
    // Runs of keys that both number in the same order.
    static const struct {
        int first, last;
        int to;
    } runs[] = {
        {GLFW_KEY_SPACE, GLFW_KEY_GRAVE_ACCENT, SN_KEY_SPACE},
        {GLFW_KEY_WORLD_1, GLFW_KEY_WORLD_2, SN_KEY_WORLD_1},
        {GLFW_KEY_ESCAPE, GLFW_KEY_END, SN_KEY_ESCAPE},
        {GLFW_KEY_CAPS_LOCK, GLFW_KEY_PAUSE, SN_KEY_CAPS_LOCK},
        {GLFW_KEY_F1, GLFW_KEY_F25, SN_KEY_F1},
        {GLFW_KEY_KP_0, GLFW_KEY_KP_ADD, SN_KEY_KEYPAD_0},
        {GLFW_KEY_KP_ENTER, GLFW_KEY_KP_ENTER, SN_KEY_ENTER},
        {GLFW_KEY_KP_EQUAL, GLFW_KEY_KP_EQUAL, SN_KEY_KEYPAD_EQUAL},
        {GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SUPER, SN_KEY_LEFT_SHIFT},
        {GLFW_KEY_MENU, GLFW_KEY_MENU, SN_KEY_MENU},
    };
    for (size_t i = 0; i < SN_COUNT_OF(runs); i++) {
        if (key >= runs[i].first && key <= runs[i].last) {
            return (sn_key)(runs[i].to + key - runs[i].first);
        }
    }
    return SN_KEY_NONE;
}
