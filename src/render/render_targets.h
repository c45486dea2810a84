// The render targets that a renderer's user has made.
#pragma once

#include "frame/frame.h"
#include "gpu/gpu.h"

#include <sinew/target.h>

typedef struct sn_user_target sn_user_target;

// Zero is the state of a new renderer.
typedef struct sn_user_targets {
    SN_ARRAY(sn_user_target*) slots; // NULL where one is free
    uint32_t made_count;             // the last one's generation
    sn_gpu_sampler* sampler;         // for colours
    sn_gpu_pipeline *store_color, *store_depth;
    SN_ARRAY(uint32_t) order; // of the frames that are being drawn
} sn_user_targets;

// ---- render_targets.c

// What a material samples. The texture is an array of one layer.
sn_status sn_renderer_find_texture(const sn_renderer* renderer, sn_render_texture wanted,
                                   sn_gpu_texture** texture, sn_gpu_sampler** sampler, sn_diagnostic* error);

// For messages, as in "target 'door camera'". The target exists.
const char* sn_renderer_get_target_name(const sn_renderer* renderer, sn_render_target target);

// Checks that the view's output, if it has one, exists and is of its size.
sn_status sn_renderer_check_output(const sn_renderer* renderer, const sn_view* view, sn_diagnostic* error);

// Makes that check too.
sn_status sn_renderer_prepare_store(sn_renderer* renderer, const sn_view* view, sn_diagnostic* error);
bool sn_renderer_keeps_depth(const sn_renderer* renderer, const sn_view* view);

// Exchanges the renderer's size-dependent targets with the output's own, so that views of different sizes
// remake nothing. A second call undoes it.
void sn_renderer_swap_targets(sn_renderer* renderer, const sn_view* view);

// Copies the finished picture, and its depth, to the output.
void sn_renderer_record_store(sn_renderer* renderer, const sn_view* view);

void sn_renderer_free_user_targets(sn_renderer* renderer);
