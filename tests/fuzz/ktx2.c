// Fuzzes the KTX2 container, and ETC1S and UASTC within it.
#include "fuzz/fuzz.h"

#include "image/codec.h"
#include "image/levels.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    sn_image_file file;
    if (!sn_ktx2_codec.recognize(data, size) ||
        sn_image_file_open(data, size, &fuzz_limits, &file, NULL) != SN_OK) {
        return 0;
    }
    sn_context* context = fuzz_create_context();
    sn_image image;
    sn_diagnostic error;
    if (sn_image_file_decode(context, &file, &image, &error) == SN_OK) {
        fuzz_require(sn_image_is_texture(&image) && image.level_count == file.level_count);
        sn_image_free(context, &image);
    } else {
        fuzz_require(error.code == SN_ERROR_BAD_IMAGE && !image.pixels);
    }
    fuzz_destroy_context(context);
    return 0;
}
