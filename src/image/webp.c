// Reading WebP with libwebp: lossy or lossless, with or without alpha.
#include "base/diagnostic.h"
#include "image/codec.h"

#include <string.h>
#include <webp/decode.h>

static bool recognize(const uint8_t* bytes, size_t size) {
    return size >= 12 && memcmp(bytes, "RIFF", 4) == 0 && memcmp(bytes + 8, "WEBP", 4) == 0;
}

static sn_status explain(VP8StatusCode code, sn_diagnostic* error) {
    switch (code) {
    case VP8_STATUS_OK:
        return SN_OK;
    case VP8_STATUS_OUT_OF_MEMORY:
        return sn_fail_memory(error);
    case VP8_STATUS_NOT_ENOUGH_DATA:
    case VP8_STATUS_SUSPENDED:
        return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the WebP is cut short");
    default:
        return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the WebP is damaged");
    }
}

static sn_status measure(sn_image_file* file, sn_diagnostic* error) {
    WebPBitstreamFeatures features = {0};
    VP8StatusCode code = WebPGetFeatures(file->bytes, file->size, &features);
    if (code == VP8_STATUS_OK && features.has_animation) {
        return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the WebP is an animation, not one image");
    }
    file->width = (uint32_t)features.width;
    file->height = (uint32_t)features.height;
    return explain(code, error);
}

static sn_status decode(sn_context* context, const sn_image_file* file, sn_image* image,
                        sn_diagnostic* error) {
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config)) {
        return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the installed libwebp does not match this build");
    }
    sn_status status = sn_image_file_allocate(context, file, image, error);
    if (status != SN_OK) {
        return status;
    }
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = 1;
    config.output.u.RGBA =
        (WebPRGBABuffer){image->pixels, 4 * (int)image->width, sn_image_get_byte_count(image)};
    return explain(WebPDecode(file->bytes, file->size, &config), error);
}

const sn_image_codec sn_webp_codec = {"WebP", "image/webp", SN_PIXEL_RGBA8, recognize, measure, decode};
