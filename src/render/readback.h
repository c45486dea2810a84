// What a readback has on its way from the GPU.
#pragma once

#include "render/renderer.h"

#include "gpu/download.h"

#include <sinew/readback.h>

enum {
    SN_SURVEY_POINTS,
    SN_SURVEY_TAGS_LOW,
    SN_SURVEY_TAGS_HIGH,
    SN_SURVEY_TARGET_COUNT,
};

struct sn_readback {
    sn_renderer* renderer;

    sn_gpu_download download;
    uint32_t width, height;

    sn_gpu_download survey_downloads[SN_SURVEY_TARGET_COUNT];
    uint32_t survey_width, survey_height;
    bool has_survey;
};
