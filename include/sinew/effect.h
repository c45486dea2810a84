// Post effects, which a view lists in the order that they run. docs/rendering.md describes each.
#ifndef SINEW_EFFECT_H
#define SINEW_EFFECT_H

#include <sinew/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sn_tonemap {
    SN_TONEMAP_NEUTRAL = 0, ///< Khronos PBR Neutral.
    SN_TONEMAP_ACES = 1,
    SN_TONEMAP_AGX = 2,
    SN_TONEMAP_NONE = 3, ///< Clips at white.
} sn_tonemap;

/// Each reads only the fields of sn_effect that are named here.
typedef enum sn_effect_kind {
    /// Spreads light above `threshold` over `radius`, a share of the picture's height, and adds `strength`
    /// times that.
    SN_EFFECT_BLOOM = 0,
    /// Darkens creases by `strength`. `radius` is in metres; 0 is a fixed share of the picture, at any scale.
    SN_EFFECT_OCCLUSION = 1,
    SN_EFFECT_EXPOSURE = 2, ///< Multiplies by `strength`.
    /// Applies `tonemap` in place of the view's, and lays the result over the background colour. A list
    /// without one has the view's after the last of the three kinds above.
    SN_EFFECT_TONEMAP = 3,
    SN_EFFECT_FXAA = 4, ///< Smooths edges. `strength`, up to 1, also softens single pixels.
    /// Darkens the corners by `strength`, up to 1, from `radius` outward: a share of the way to a corner.
    SN_EFFECT_VIGNETTE = 5,
    SN_EFFECT_GRAIN = 6,  ///< Varies each pixel's light by up to `strength`, anew as the scene's clock moves.
    SN_EFFECT_SHADER = 7, ///< Runs `shader` with `values`.
} sn_effect_kind;

/// An effect of your own, which a renderer has compiled. Zero is none.
typedef struct sn_shader {
    uint32_t id;
} sn_shader;

/// Start from sn_effect_make. Every number is finite, and only `values` may be negative.
typedef struct sn_effect {
    sn_effect_kind kind;
    float strength, radius, threshold;
    sn_tonemap tonemap;
    sn_shader shader;
    float values[8];
    uint64_t reserved[2];
} sn_effect;

/// An effect with its kind's defaults.
SN_API sn_effect sn_effect_make(sn_effect_kind kind);

#ifdef __cplusplus
}
#endif

#endif
