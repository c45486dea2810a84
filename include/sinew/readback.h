// Reading from a renderer for videos and datasets: pictures, and what each pixel shows, without waiting.
#ifndef SINEW_READBACK_H
#define SINEW_READBACK_H

#include <sinew/render.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Carries one picture and one survey at a time from the GPU while later frames are drawn. With two, take
/// turns: draw, start one, finish the other. It is for its renderer's thread; destroy it before the renderer.
typedef struct sn_readback sn_readback;

SN_API sn_status sn_readback_create(sn_renderer* renderer, sn_readback** readback, sn_diagnostic* error);
SN_API void sn_readback_destroy(sn_readback* readback);

/// Has the picture of the last frame drawn copied once it is done, and does not wait for that. It replaces a
/// picture that was started and not finished.
SN_API sn_status sn_readback_start(sn_readback* readback, sn_diagnostic* error);

/// Waits for that copy and for no later frame, and returns the picture as sn_renderer_read does.
SN_API sn_status sn_readback_finish(sn_readback* readback, sn_image* picture, sn_diagnostic* error);

/// The nearest surface at the centre of a pixel. All zero where there is none.
typedef struct sn_survey_point {
    sn_vec3 normal; ///< In the world, with normal maps, of unit length, and on the side that is seen.
    float depth;    ///< How far ahead of the eye, along the line of sight.
} sn_survey_point;

/// Rows run from the top.
typedef struct sn_survey {
    uint32_t width, height;
    sn_survey_point* points;
    uint64_t* tags; ///< What each pixel shows, for sn_scene_find_part; 0 for nothing.
} sn_survey;

/// Draws the frame's instances with one sample a pixel and no light, and does not wait for that. Glass is
/// solid, and a surface that blends is cut at its alpha cutoff, as a masked one is. Crowds, the ground and
/// overlays are left out. The renderer's picture stays as it is. It replaces a survey that was not finished.
SN_API sn_status sn_readback_start_survey(sn_readback* readback, const sn_frame* frame, sn_diagnostic* error);

/// Waits for that survey and for no later frame. Free it with sn_survey_free.
SN_API sn_status sn_readback_finish_survey(sn_readback* readback, sn_survey* survey, sn_diagnostic* error);

/// Frees the arrays, and zeroes the survey.
SN_API void sn_survey_free(sn_context* context, sn_survey* survey);

#ifdef __cplusplus
}
#endif

#endif
