// Compressing clips until some point of the model would be too far from where it belongs.
#pragma once

#include "model/model.h"

typedef struct sn_clip_savings {
    // What a loaded model keeps of the clips' keys. Channels that share their times count them once.
    uint64_t bytes_before, bytes_after;
    uint32_t packed_count; // clips; the others would not get smaller within the bound, and are as they were
    float diagonal;        // of the model at rest
    float error;           // the furthest that any vertex was found from its place, in the model's units
} sn_clip_savings;

// Makes a model that shares all but its clips with `source`. `bound` is a share of the diagonal. Linear
// channels that move nodes are packed, and all others stay exact.
sn_status sn_model_compress_clips(const sn_model* source, float bound, sn_model** model,
                                  sn_clip_savings* savings, sn_diagnostic* error);
