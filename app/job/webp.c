#include "job/video.h"

#include <math.h>
#include <webp/encode.h>

enum {
    LOSSLESS_QUALITY = 100,
    LONGEST_FRAME_MS = (1 << 24) - 1,
};

sn_status webp_encode(const sn_image* picture, uint32_t quality, WebPData* frame, sn_diagnostic* error) {
    if (SN_MAX(picture->width, picture->height) > WEBP_MAX_DIMENSION) {
        return SN_FAIL(error, SN_ERROR_LIMIT, "a WebP can have at most %d pixels a side", WEBP_MAX_DIMENSION);
    }
    WebPConfig config;
    WebPPicture source;
    if (!WebPConfigInit(&config) || !WebPPictureInit(&source)) {
        return SN_FAIL(error, SN_ERROR_UNSUPPORTED_VERSION,
                       "libwebp is not the version that this was built with");
    }
    config.lossless = source.use_argb = quality == LOSSLESS_QUALITY;
    if (!config.lossless) {
        config.quality = (float)quality; // without loss it would mean effort
    }
    WebPMemoryWriter written;
    WebPMemoryWriterInit(&written);
    source.width = (int)picture->width;
    source.height = (int)picture->height;
    source.writer = WebPMemoryWrite;
    source.custom_ptr = &written;
    bool is_encoded =
        WebPPictureImportRGBA(&source, picture->pixels, 4 * source.width) && WebPEncode(&config, &source);
    WebPEncodingError code = source.error_code;
    WebPPictureFree(&source);
    *frame = (WebPData){written.mem, written.size};
    return is_encoded ? SN_OK
                      : SN_FAIL(error, SN_ERROR_FILE_WRITE, "libwebp cannot encode a frame (error %d)", code);
}

static sn_status check(WebPMuxError code, sn_diagnostic* error) {
    return code == WEBP_MUX_OK
               ? SN_OK
               : SN_FAIL(error, SN_ERROR_FILE_WRITE, "libwebp cannot join the frames (error %d)", code);
}

sn_status webp_add(WebPMux** mux, WebPData frame, uint32_t number, double frame_rate, sn_diagnostic* error) {
    *mux = *mux ? *mux : WebPMuxNew();
    if (!*mux) {
        return sn_fail_memory(error);
    }
    // Rounding each end, not each length, keeps the whole in time.
    double milliseconds = round(1000.0 * (number + 1) / frame_rate) - round(1000.0 * number / frame_rate);
    WebPMuxFrameInfo info = {
        .bitstream = frame,
        .duration = (int)fmin(fmax(milliseconds, 1), LONGEST_FRAME_MS),
        .id = WEBP_CHUNK_ANMF,
        .dispose_method = WEBP_MUX_DISPOSE_NONE,
        .blend_method = WEBP_MUX_NO_BLEND,
    };
    return check(WebPMuxPushFrame(*mux, &info, true), error);
}

sn_status webp_save(WebPMux* mux, const char* path, sn_diagnostic* error) {
    WebPData file = {0};
    const WebPMuxAnimParams endless = {.bgcolor = 0, .loop_count = 0};
    sn_status status = check(WebPMuxSetAnimationParams(mux, &endless), error);
    status = status == SN_OK ? check(WebPMuxAssemble(mux, &file), error) : status;
    status = status == SN_OK ? sn_file_write(path, file.bytes, file.size, error) : status;
    WebPDataClear(&file);
    return status;
}
