// What the PNG reader and writer share. The format is specified at w3.org/TR/png.
#pragma once

#include "base/file.h"
#include "image/codec.h"

#define SN_PNG_SIGNATURE "\x89PNG\r\n\x1a\n"

enum {
    SN_PNG_SIGNATURE_SIZE = 8,
    SN_PNG_CHUNK_OVERHEAD = 12, // length, type and checksum
    SN_PNG_HEADER_SIZE = 13,
};

typedef enum sn_png_color {
    SN_PNG_GRAY = 0,
    SN_PNG_RGB = 2,
    SN_PNG_PALETTE = 3,
    SN_PNG_GRAY_ALPHA = 4,
    SN_PNG_RGBA = 6,
} sn_png_color;

typedef enum sn_png_filter {
    SN_PNG_FILTER_NONE = 0,
    SN_PNG_FILTER_SUB = 1,
    SN_PNG_FILTER_UP = 2,
    SN_PNG_FILTER_AVERAGE = 3,
    SN_PNG_FILTER_PAETH = 4,
} sn_png_filter;

static inline uint32_t sn_png_read_u32(const uint8_t* bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

// Decodes an undamaged, 8-bit, non-interlaced file. Anything else gives SN_ERROR_BAD_IMAGE and is left for
// libspng to decode or explain. The only other failure is SN_ERROR_OUT_OF_MEMORY.
sn_status sn_png_decode_fast(sn_context* context, const sn_image_file* file, sn_image* image);

// Turns filtered rows of 8-bit samples into RGBA; one or two channels are gray. One byte after `rows` must be
// readable. `rows` may lie within `pixels` if it ends at least `height` bytes after them. False if a row
// names an unknown filter.
bool sn_png_unfilter(const uint8_t* rows, uint32_t channels, uint32_t width, uint32_t height,
                     uint8_t* pixels);

// The bytes that sn_image_save_png writes, without padding. Free them with sn_free.
sn_status sn_png_encode(sn_context* context, const sn_image* image, sn_file* file, sn_diagnostic* error);
