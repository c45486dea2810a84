// The image file formats, for callers that must know an image's size before it is decoded.
#pragma once

#include <sinew/image.h>

// An encoded image whose header has been read. It borrows `bytes`.
typedef struct sn_image_file {
    const struct sn_image_codec* codec;
    const uint8_t* bytes;
    size_t size;
    uint32_t width, height, level_count;
} sn_image_file;

typedef struct sn_image_codec {
    const char* name;
    const char* mime_type;
    sn_pixel_format format;
    bool (*recognize)(const uint8_t* bytes, size_t size);
    // Sets the file's width and height, and its level count if that is not 1.
    sn_status (*measure)(sn_image_file* file, sn_diagnostic* error);
    // May leave pixels in `image` when it fails.
    sn_status (*decode)(sn_context* context, const sn_image_file* file, sn_image* image,
                        sn_diagnostic* error);
} sn_image_codec;

extern const sn_image_codec sn_png_codec, sn_jpeg_codec, sn_webp_codec, sn_ktx2_codec, sn_hdr_codec,
    sn_exr_codec;

// Tells the format by content, and checks the size against the limits; NULL ones are the defaults. OpenEXR
// is left out, so that no model reaches its reader.
sn_status sn_image_file_open(const void* bytes, size_t size, const sn_limits* limits, sn_image_file* file,
                             sn_diagnostic* error);

// The same with OpenEXR.
sn_status sn_image_file_open_any(const void* bytes, size_t size, const sn_limits* limits, sn_image_file* file,
                                 sn_diagnostic* error);

// What the file decodes to, without its pixels.
static inline sn_image sn_image_file_describe(const sn_image_file* file) {
    sn_image image = {file->codec->format, file->width, file->height, NULL, file->level_count};
    return image;
}

// For a decoder: the image that it is to fill.
sn_status sn_image_file_allocate(sn_context* context, const sn_image_file* file, sn_image* image,
                                 sn_diagnostic* error);

sn_status sn_image_file_decode(sn_context* context, const sn_image_file* file, sn_image* image,
                               sn_diagnostic* error);
