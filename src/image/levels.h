// The mip levels of an image, and making an image smaller.
#pragma once

#include <sinew/image.h>

// Of a chain that ends at 1x1. Neither side is 0.
static inline uint32_t sn_count_full_levels(uint32_t width, uint32_t height) {
    return 32 - (uint32_t)__builtin_clz(width | height);
}

// RGBA8, not empty, and with no more levels than its size allows.
static inline bool sn_image_is_texture(const sn_image* image) {
    return image->format == SN_PIXEL_RGBA8 && image->width > 0 && image->height > 0 &&
           image->level_count <= sn_count_full_levels(image->width, image->height);
}

// Writes the means of squares of `step` pixels a side, taken from an RGBA8 image's first level; with `srgb`,
// colours are averaged in linear light. `shrunk` takes each side divided by `step`, rounded up.
void sn_image_shrink(const sn_image* image, uint32_t step, bool srgb, uint8_t* shrunk);
