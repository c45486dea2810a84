// Reading pictures while later frames are drawn.
#include "render/readback.h"

sn_status sn_readback_create(sn_renderer* renderer, sn_readback** readback, sn_diagnostic* error) {
    *readback = sn_alloc_zeroed(renderer->context, 1, sizeof **readback);
    if (!*readback) {
        return sn_fail_memory(error);
    }
    (*readback)->renderer = renderer;
    return SN_OK;
}

void sn_readback_destroy(sn_readback* readback) {
    if (readback) {
        sn_gpu_destroy_buffer(readback->renderer->gpu, readback->download.buffer);
        for (int i = 0; i < SN_SURVEY_TARGET_COUNT; i++) {
            sn_gpu_destroy_buffer(readback->renderer->gpu, readback->survey_downloads[i].buffer);
        }
        sn_free(readback->renderer->context, readback);
    }
}

sn_status sn_readback_start(sn_readback* readback, sn_diagnostic* error) {
    sn_renderer* renderer = readback->renderer;
    if (!renderer->has_picture) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "there is no picture to read: draw a frame first");
    }
    readback->width = renderer->targets.width;
    readback->height = renderer->targets.height;
    return sn_gpu_start_download(renderer->gpu, renderer->targets.picture, &readback->download, error);
}

sn_status sn_readback_finish(sn_readback* readback, sn_image* picture, sn_diagnostic* error) {
    *picture = (sn_image){0};
    if (readback->download.size == 0) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "no picture is on its way: start the readback first");
    }
    sn_renderer* renderer = readback->renderer;
    sn_status status = sn_image_allocate(renderer->context, SN_PIXEL_RGBA8, readback->width, readback->height,
                                         picture, error);
    if (status == SN_OK) {
        status = sn_gpu_finish_download(renderer->gpu, &readback->download, picture->pixels, error);
    }
    if (status != SN_OK) {
        sn_image_free(renderer->context, picture);
    }
    return status;
}
