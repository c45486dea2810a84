// Fuzzes what stands between a file and the image libraries: the Radiance header and stream, OpenEXR's
// chunks, and the store of JPEG coefficients. The same bytes are then decoded as BC7 and BC5 blocks.
#include "fuzz/fuzz.h"

#include "base/memory.h"
#include "image/codec.h"
#include "image/levels.h"

static void decode_file(sn_context* context, const uint8_t* data, size_t size) {
    sn_image_file file;
    if (sn_image_file_open_any(data, size, &fuzz_limits, &file, NULL) != SN_OK) {
        return;
    }
    sn_image image;
    sn_diagnostic error;
    if (sn_image_file_decode(context, &file, &image, &error) == SN_OK) {
        fuzz_require(image.pixels && image.width == file.width && image.height == file.height);
        sn_image_free(context, &image);
    } else {
        fuzz_require(!image.pixels && error.message[0] != '\0');
    }
}

// One row of blocks, the last of which overhangs the image.
static void decode_blocks(sn_context* context, sn_pixel_format format, const uint8_t* data, size_t size) {
    uint32_t block_count = (uint32_t)SN_MIN(size / SN_BLOCK_BYTES, 64);
    if (block_count > 0) {
        sn_image packed = {format, block_count * SN_BLOCK_SIDE - data[0] % SN_BLOCK_SIDE,
                           data[1] % SN_BLOCK_SIDE + 1u, (void*)data, 1};
        sn_image plain;
        fuzz_require(sn_image_decompress(context, &packed, &plain, NULL) == SN_OK);
        sn_image_free(context, &plain);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    sn_context* context = fuzz_create_context();
    decode_file(context, data, size);
    decode_blocks(context, SN_PIXEL_BC7, data, size);
    decode_blocks(context, SN_PIXEL_BC5, data, size);
    fuzz_destroy_context(context);
    return 0;
}
