// Fuzzes the PNG fast path, and checks that it agrees with libspng wherever both accept a file.
#include "fuzz/fuzz.h"

#include "image/png.h"

#include <libdeflate.h>
#include <spng.h>
#include <string.h>

// A changed chunk would otherwise never get past its checksum.
static void mend_checksums(uint8_t* bytes, size_t size) {
    for (size_t at = SN_PNG_SIGNATURE_SIZE; at + SN_PNG_CHUNK_OVERHEAD <= size;) {
        size_t length = sn_png_read_u32(bytes + at);
        if (length > size - at - SN_PNG_CHUNK_OVERHEAD) {
            return;
        }
        uint32_t checksum = __builtin_bswap32(libdeflate_crc32(0, bytes + at + 4, 4 + length));
        memcpy(bytes + at + 8 + length, &checksum, sizeof checksum);
        at += SN_PNG_CHUNK_OVERHEAD + length;
    }
}

// Takes any bytes as filtered rows, which the checksum of a deflate stream keeps from changing in a file.
static void unfilter(const uint8_t* data, size_t size) {
    uint32_t channels = data[size - 1] % 4u + 1, width = data[size - 1] / 4u + 1;
    uint32_t height = (uint32_t)((size - 1) / (channels * width + 1));
    if (height > 0) {
        uint8_t* pixels = malloc((size_t)4 * width * height);
        sn_png_unfilter(data, channels, width, height, pixels);
        free(pixels);
    }
}

static void compare_with_libspng(const sn_image_file* file, const sn_image* image) {
    size_t size = sn_image_get_byte_count(image);
    uint8_t* expected = malloc(size);
    spng_ctx* decoder = spng_ctx_new(0);
    spng_set_png_buffer(decoder, file->bytes, file->size);
    if (spng_decode_image(decoder, expected, size, SPNG_FMT_RGBA8, 0) == SPNG_OK) {
        const uint8_t* pixels = image->pixels;
        for (size_t i = 0; i < size; i += 4) {
            fuzz_require(memcmp(pixels + i, expected + i, 3) == 0);
        }
    }
    spng_ctx_free(decoder);
    free(expected);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    if (size == 0) {
        return 0;
    }
    sn_context* context = fuzz_create_context();
    unfilter(data, size);
    uint8_t* bytes = malloc(size);
    memcpy(bytes, data, size);
    mend_checksums(bytes, size);
    sn_image_file file;
    sn_image image;
    if (sn_image_file_open(bytes, size, &fuzz_limits, &file, NULL) == SN_OK && file.codec == &sn_png_codec &&
        sn_png_decode_fast(context, &file, &image) == SN_OK) {
        compare_with_libspng(&file, &image);
        sn_image_free(context, &image);
    }
    free(bytes);
    fuzz_destroy_context(context);
    return 0;
}
