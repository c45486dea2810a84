// Reading JPEG with libturbojpeg.
#include "base/diagnostic.h"
#include "image/codec.h"

#include <string.h>
#include <turbojpeg.h>

enum {
    MARKER = 0xff,
    START_OF_IMAGE = 0xd8,
    END_OF_IMAGE = 0xd9,
    START_OF_SCAN = 0xda
};

static bool recognize(const uint8_t* bytes, size_t size) {
    return size >= 3 && bytes[0] == MARKER && bytes[1] == START_OF_IMAGE && bytes[2] == MARKER;
}

static sn_status fail_damaged(tjhandle decoder, sn_diagnostic* error) {
    return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the JPEG is damaged: %s", tjGetErrorStr2(decoder));
}

static sn_status measure(sn_image_file* file, sn_diagnostic* error) {
    tjhandle decoder = tjInitDecompress();
    if (!decoder) {
        return sn_fail_memory(error);
    }
    int width = 0, height = 0, subsampling, color_space;
    int result =
        tjDecompressHeader3(decoder, file->bytes, file->size, &width, &height, &subsampling, &color_space);
    // A warning, or a subsampling that has no name, fails the call but still gives the size.
    sn_status status = result == 0 || width > 0 ? SN_OK : fail_damaged(decoder, error);
    tjDestroy(decoder);
    file->width = (uint32_t)width;
    file->height = (uint32_t)height;
    return status;
}

static bool is_cmyk(tjhandle decoder, const sn_image_file* file) {
    int width, height, subsampling, color_space = TJCS_RGB;
    tjDecompressHeader3(decoder, file->bytes, file->size, &width, &height, &subsampling, &color_space);
    return color_space == TJCS_CMYK || color_space == TJCS_YCCK;
}

// Files store the inks inverted, as Adobe's programs do: 255 is no ink.
static void convert_cmyk(const sn_image* image) {
    uint8_t* pixel = image->pixels;
    for (const uint8_t* end = pixel + sn_image_get_byte_count(image); pixel < end; pixel += 4) {
        for (int i = 0; i < 3; i++) {
            pixel[i] = (uint8_t)((pixel[i] * pixel[3] + 127) / 255);
        }
        pixel[3] = UINT8_MAX;
    }
}

static bool last_scan_is_closed(const sn_image_file* file) {
    for (size_t i = file->size - 1; i > 0; i--) {
        if (file->bytes[i - 1] == MARKER &&
            (file->bytes[i] == END_OF_IMAGE || file->bytes[i] == START_OF_SCAN)) {
            return file->bytes[i] == END_OF_IMAGE;
        }
    }
    return false;
}

// Stray bytes between segments and missing data both raise only a warning; the first is harmless.
static sn_status judge_failure(tjhandle decoder, const sn_image_file* file, sn_diagnostic* error) {
    if (!last_scan_is_closed(file)) {
        return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the JPEG is cut short");
    }
    const char* reason = tjGetErrorStr2(decoder);
    bool harmless = strstr(reason, "extraneous bytes") || strstr(reason, "unknown JFIF revision") ||
                    strstr(reason, "Unknown Adobe color transform") ||
                    strstr(reason, "Invalid SOS parameters");
    if (harmless && tjGetErrorCode(decoder) == TJERR_WARNING) {
        return SN_OK;
    }
    return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the JPEG is damaged: %s", reason);
}

static sn_status decode(sn_context* context, const sn_image_file* file, sn_image* image,
                        sn_diagnostic* error) {
    sn_status status = sn_image_file_allocate(context, file, image, error);
    if (status != SN_OK) {
        return status;
    }
    tjhandle decoder = tjInitDecompress();
    if (!decoder) {
        return sn_fail_memory(error);
    }
    bool cmyk = is_cmyk(decoder, file);
    if (tjDecompress2(decoder, file->bytes, file->size, image->pixels, (int)file->width, 0, (int)file->height,
                      cmyk ? TJPF_CMYK : TJPF_RGBA, TJFLAG_LIMITSCANS) != 0) {
        status = judge_failure(decoder, file, error);
    }
    tjDestroy(decoder);
    if (status == SN_OK && cmyk) {
        convert_cmyk(image);
    }
    return status;
}

const sn_image_codec sn_jpeg_codec = {"JPEG", "image/jpeg", SN_PIXEL_RGBA8, recognize, measure, decode};
