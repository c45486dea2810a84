// Allocating images, and choosing the decoder for a file.
#include "base/diagnostic.h"
#include "base/file.h"
#include "base/limit.h"
#include "base/memory.h"
#include "image/codec.h"
#include "image/levels.h"

// Whatever the limits, so that no byte count overflows.
#define LONGEST_SIDE (1u << 24)

sn_status sn_image_check_limits(const sn_limits* limits, uint32_t width, uint32_t height,
                                sn_diagnostic* error) {
    uint32_t side = SN_MAX(width, height);
    sn_status status =
        sn_limits_check(limits, SN_MAX_IMAGE_SIDE, side, "pixels along an image's side", error);
    if (status == SN_OK) {
        status = sn_limits_check(limits, SN_MAX_IMAGE_PIXELS, (uint64_t)width * height, "pixels in an image",
                                 error);
    }
    if (status == SN_OK && side > LONGEST_SIDE) {
        return SN_FAIL(error, SN_ERROR_LIMIT,
                       "the image is %ux%u, and no limit can allow over %u pixels a side", width, height,
                       LONGEST_SIDE);
    }
    return status;
}

sn_status sn_image_allocate_like(sn_context* context, sn_image shape, sn_image* image, sn_diagnostic* error) {
    shape.pixels = sn_alloc(context, sn_image_get_byte_count(&shape), 1);
    if (!shape.pixels) {
        return sn_fail_memory(error);
    }
    *image = shape;
    return SN_OK;
}

sn_status sn_image_allocate(sn_context* context, sn_pixel_format format, uint32_t width, uint32_t height,
                            sn_image* image, sn_diagnostic* error) {
    *image = (sn_image){0};
    if (format != SN_PIXEL_RGBA8 && format != SN_PIXEL_RGBA32F) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "pixel format %d is neither RGBA8 nor RGBA32F",
                       (int)format);
    }
    if (width == 0 || height == 0) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "an image cannot be %ux%u", width, height);
    }
    sn_status status = sn_image_check_limits(NULL, width, height, error);
    if (status != SN_OK) {
        return status;
    }
    return sn_image_allocate_like(context, (sn_image){format, width, height, NULL, 1}, image, error);
}

void sn_image_free(sn_context* context, sn_image* image) {
    if (image) {
        sn_free(context, image->pixels);
        *image = (sn_image){0};
    }
}

static const sn_image_codec* find_codec(const uint8_t* bytes, size_t size) {
    const sn_image_codec* codecs[] = {&sn_png_codec, &sn_jpeg_codec, &sn_webp_codec, &sn_ktx2_codec,
                                      &sn_hdr_codec};
    for (size_t i = 0; i < SN_COUNT_OF(codecs); i++) {
        if (codecs[i]->recognize(bytes, size)) {
            return codecs[i];
        }
    }
    return NULL;
}

static sn_status open_as(const sn_image_codec* codec, const void* bytes, size_t size, const sn_limits* limits,
                         sn_image_file* file, sn_diagnostic* error) {
    *file = (sn_image_file){.codec = codec, .bytes = bytes, .size = size, .level_count = 1};
    if (!file->codec) {
        return SN_FAIL(error, SN_ERROR_UNKNOWN_FORMAT, "the image is %s",
                       size == 0 ? "empty" : "not PNG, JPEG, WebP, KTX2, Radiance HDR or OpenEXR");
    }
    sn_status status = file->codec->measure(file, error);
    if (status != SN_OK) {
        return status;
    }
    if (file->width == 0 || file->height == 0) {
        return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the %s has no pixels", file->codec->name);
    }
    return sn_image_check_limits(limits, file->width, file->height, error);
}

sn_status sn_image_file_open(const void* bytes, size_t size, const sn_limits* limits, sn_image_file* file,
                             sn_diagnostic* error) {
    return open_as(find_codec(bytes, size), bytes, size, limits, file, error);
}

sn_status sn_image_file_open_any(const void* bytes, size_t size, const sn_limits* limits, sn_image_file* file,
                                 sn_diagnostic* error) {
    const sn_image_codec* codec =
        sn_exr_codec.recognize(bytes, size) ? &sn_exr_codec : find_codec(bytes, size);
    return open_as(codec, bytes, size, limits, file, error);
}

sn_status sn_image_file_allocate(sn_context* context, const sn_image_file* file, sn_image* image,
                                 sn_diagnostic* error) {
    return sn_image_allocate_like(context, sn_image_file_describe(file), image, error);
}

sn_status sn_image_file_decode(sn_context* context, const sn_image_file* file, sn_image* image,
                               sn_diagnostic* error) {
    *image = (sn_image){0};
    sn_status status = file->codec->decode(context, file, image, error);
    if (status != SN_OK) {
        sn_image_free(context, image);
    }
    return status;
}

sn_status sn_image_decode(sn_context* context, const void* bytes, size_t byte_count, sn_image* image,
                          sn_diagnostic* error) {
    *image = (sn_image){0};
    sn_image_file file;
    sn_status status = sn_image_file_open_any(bytes, byte_count, NULL, &file, error);
    return status == SN_OK ? sn_image_file_decode(context, &file, image, error) : status;
}

sn_status sn_image_load(sn_context* context, const char* path, sn_image* image, sn_diagnostic* error) {
    *image = (sn_image){0};
    sn_file file;
    sn_status status = sn_file_read(context, path, &file, error);
    if (status != SN_OK) {
        return status;
    }
    status = sn_image_decode(context, file.bytes, file.size, image, error);
    sn_free(context, file.bytes);
    if (status != SN_OK) {
        sn_diagnostic_set_file(error, path);
    }
    return status;
}
