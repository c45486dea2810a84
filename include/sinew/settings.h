// What a player may configure: the window, graphics, and which keys mean what. docs/worlds.md has the file.
#ifndef SINEW_SETTINGS_H
#define SINEW_SETTINGS_H

#include <sinew/render.h>
#include <sinew/window.h>
#include <sinew/world.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SN_SETTINGS_VERSION 1

#define SN_MAX_BINDINGS 72
#define SN_KEYS_PER_BINDING 8

/// The names "forward", "back", "left" and "right" move, and the same four as "look_up", "look_down",
/// "look_left" and "look_right" turn. Any other is an action.
typedef struct sn_binding {
    char name[32];
    uint16_t keys[SN_KEYS_PER_BINDING]; ///< Of sn_key; the rest are SN_KEY_NONE.
} sn_binding;

/// Start from sn_settings_make.
typedef struct sn_settings {
    size_t size;

    char title[128];
    int32_t width, height;
    bool fullscreen, vsync;

    sn_backend backend;
    int32_t sample_count;
    sn_raster raster;
    bool shadows;

    float mouse_sensitivity; ///< Radians for each count of the mouse.
    float turn_speed;        ///< Radians a second, for a stick or a key.
    bool invert_y;

    uint32_t binding_count;
    sn_binding bindings[SN_MAX_BINDINGS];
} sn_settings;

/// Gives everything but `size` its default.
SN_API void sn_settings_reset(sn_settings* settings);

/// The defaults.
static inline sn_settings sn_settings_make(void) {
    sn_settings settings;
    settings.size = sizeof settings;
    sn_settings_reset(&settings);
    return settings;
}

/// Lays a TOML file over the settings. If it fails they stay as they were, and the error names the line and
/// the key.
SN_API sn_status sn_settings_load(sn_context* context, const char* path, sn_settings* settings,
                                  sn_diagnostic* error);

/// What one poll's input means, with the actions of this world. Its `look` is for all of the poll's time. The
/// mouse turns only if `mouse_looks`.
SN_API sn_intent sn_settings_get_intent(const sn_settings* settings, sn_world* world, const sn_input* input,
                                        bool mouse_looks);

#ifdef __cplusplus
}
#endif

#endif
