// Reading PNG: the fast path where it applies, and libspng for every other form.
#include "base/diagnostic.h"
#include "image/png.h"

#include <spng.h>
#include <string.h>

// Deflate packs at most 1032 bytes into one, and a pixel takes at least one bit.
#define MOST_PIXELS_PER_BYTE (1032 * 8)

static bool recognize(const uint8_t* bytes, size_t size) {
    return size >= SN_PNG_SIGNATURE_SIZE && memcmp(bytes, SN_PNG_SIGNATURE, SN_PNG_SIGNATURE_SIZE) == 0;
}

static sn_status measure(sn_image_file* file, sn_diagnostic* error) {
    const uint8_t* header = file->bytes + SN_PNG_SIGNATURE_SIZE;
    if (file->size < SN_PNG_SIGNATURE_SIZE + SN_PNG_CHUNK_OVERHEAD + SN_PNG_HEADER_SIZE ||
        memcmp(header + 4, "IHDR", 4) != 0) {
        return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the PNG has no whole header");
    }
    file->width = sn_png_read_u32(header + 8);
    file->height = sn_png_read_u32(header + 12);
    return SN_OK;
}

static sn_status decode_any_form(const sn_image_file* file, sn_image* image, sn_diagnostic* error) {
    spng_ctx* decoder = spng_ctx_new(0);
    int result = decoder ? spng_set_png_buffer(decoder, file->bytes, file->size) : SPNG_EMEM;
    if (result == SPNG_OK) {
        result = spng_decode_image(decoder, image->pixels, sn_image_get_byte_count(image), SPNG_FMT_RGBA8,
                                   SPNG_DECODE_TRNS);
    }
    spng_ctx_free(decoder);
    if (result == SPNG_OK) {
        return SN_OK;
    }
    if (result == SPNG_EMEM) {
        return sn_fail_memory(error);
    }
    if (result == SPNG_IO_EOF) {
        return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the PNG is cut short");
    }
    return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the PNG is damaged: %s", spng_strerror(result));
}

static sn_status decode(sn_context* context, const sn_image_file* file, sn_image* image,
                        sn_diagnostic* error) {
    if ((uint64_t)file->width * file->height / MOST_PIXELS_PER_BYTE > file->size) {
        return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the PNG is cut short: %zu bytes cannot hold %ux%u pixels",
                       file->size, file->width, file->height);
    }
    sn_status status = sn_png_decode_fast(context, file, image);
    if (status != SN_ERROR_BAD_IMAGE) {
        return status == SN_OK ? SN_OK : sn_fail_memory(error);
    }
    status = sn_image_file_allocate(context, file, image, error);
    return status == SN_OK ? decode_any_form(file, image, error) : status;
}

const sn_image_codec sn_png_codec = {"PNG", "image/png", SN_PIXEL_RGBA8, recognize, measure, decode};
