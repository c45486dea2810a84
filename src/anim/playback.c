// Moving a place in a clip through time.
#include "anim/cycle.h"

#include "base/diagnostic.h"
#include "model/model.h"

#include <math.h>

static double wrap_time(double time, double duration) {
    if (time >= 0.0 && time < duration) {
        return time;
    }
    double wrapped = fmod(time, duration);
    wrapped += wrapped < 0.0 ? duration : 0.0;
    return wrapped < duration ? wrapped : 0.0; // NaN and infinity start over
}

void sn_playback_advance(sn_playback* playback, const sn_model* model, double seconds) {
    const sn_clip* clip = sn_model_get_clip(model, playback->clip);
    if (!clip || clip->duration <= 0.0f) {
        playback->time = 0.0;
        return;
    }
    double time = playback->time + seconds * (double)playback->speed;
    double duration = clip->duration;
    playback->time = playback->loop ? wrap_time(time, duration) : fmin(fmax(time, 0.0), duration);
}

sn_status sn_playback_check(const sn_playback* playback, const sn_model* model, sn_diagnostic* error) {
    sn_status status = sn_index_check_optional("clip", playback->clip.index, model->clips.count, error);
    if (status == SN_OK && !(isfinite(playback->time) && isfinite(playback->speed))) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a playback's time and speed must be finite");
    }
    return status;
}
