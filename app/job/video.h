// Frames that become one file: an animated WebP, or through ffmpeg a GIF, an MP4 or a WebM.
#pragma once

#include "job/plan.h"

#include "base/process.h"

#include <webp/mux.h>

// ---- webp.c. Frames are compressed apart from one another, so any threads can do that at once.

// Free the frame with WebPDataClear.
sn_status webp_encode(const sn_image* picture, uint32_t quality, WebPData* frame, sn_diagnostic* error);

// `*mux` starts as NULL. Free it with WebPMuxDelete.
sn_status webp_add(WebPMux** mux, WebPData frame, uint32_t number, double frame_rate, sn_diagnostic* error);
sn_status webp_save(WebPMux* mux, const char* path, sn_diagnostic* error);

// ---- ffmpeg.c

// Starts the process, which is zero at first, with the first picture.
sn_status ffmpeg_add(sn_process* ffmpeg, const plan* p, const sn_image* picture, sn_diagnostic* error);

// Ends the process. With a NULL `path` its video is dropped.
sn_status ffmpeg_save(sn_process* ffmpeg, sn_context* context, const char* path, sn_diagnostic* error);
