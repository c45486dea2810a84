// The step that compresses clips.
#include "cook/cook.h"

#include "anim/compress/compress.h"

sn_status sn_cook_clips(sn_cook* cook, sn_diagnostic* error) {
    if (cook->options.lossless) {
        return SN_OK;
    }
    sn_clip_savings savings;
    sn_status status =
        sn_model_compress_clips(cook->source, cook->options.clip_bound, &cook->compressed, &savings, error);
    if (status == SN_OK) {
        cook->draft.clips = cook->compressed->clips;
        cook->report.compressed_clips = savings.packed_count;
        cook->report.clip_error = savings.error > 0 ? savings.error / savings.diagonal : 0;
    }
    return status;
}
