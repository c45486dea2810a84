// The mip levels of an image, and making an image smaller.
#pragma once

#include "image/block.h"

// Of a chain that ends at 1x1. Neither side is 0.
static inline uint32_t sn_count_full_levels(uint32_t width, uint32_t height) {
    return 32 - (uint32_t)__builtin_clz(width | height);
}

// RGBA8, BC7 or BC5, not empty, and with no more levels than its size allows.
static inline bool sn_image_is_texture(const sn_image* image) {
    return (image->format == SN_PIXEL_RGBA8 || sn_pixel_format_has_blocks(image->format)) &&
           image->width > 0 && image->height > 0 &&
           image->level_count <= sn_count_full_levels(image->width, image->height);
}

// NULL `limits` are the defaults. The bytes of an image that passes can be counted without overflow.
sn_status sn_image_check_limits(const sn_limits* limits, uint32_t width, uint32_t height,
                                sn_diagnostic* error);

// An image of that format, size and count of levels, whose pixels are not yet set.
sn_status sn_image_allocate_like(sn_context* context, sn_image shape, sn_image* image, sn_diagnostic* error);

// From sRGB to linear light and back, both from 0 to 1.
double sn_decode_srgb(double value);
double sn_encode_srgb(double light);

// Writes the means of squares of `step` pixels a side, taken from an RGBA8 image's first level; with `srgb`,
// colours are averaged in linear light. `shrunk` takes each side divided by `step`, rounded up.
void sn_image_shrink(const sn_image* image, uint32_t step, bool srgb, uint8_t* shrunk);
