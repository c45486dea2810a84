// What a renderer keeps for shadows, and the passes that draw them and the ground that catches them.
#pragma once

#include "frame/frame.h"
#include "gpu/gpu.h"

#include <sinew/render.h>

typedef struct sn_prepared_shape sn_prepared_shape;
typedef SN_ARRAY(sn_prepared_shape) sn_prepared_shapes;

// It grows to the most that any frame has needed.
typedef struct sn_shadow_atlas {
    sn_gpu_texture* texture;
    uint32_t width, height;
} sn_shadow_atlas;

// Zero is the state of a new renderer.
typedef struct sn_shadow_state {
    sn_shadow_atlas atlases[2]; // the hardware rasteriser's, then the compute one's
    sn_prepared_shapes casters; // each of the frame's shapes as maps draw it; in no layer if they do not
    sn_gpu_sampler* sampler;
    sn_gpu_pipeline *store, *ground;

    // While maps are recorded.
    const sn_frame_shadow_map* map;  // NULL at any other time
    SN_ARRAY(sn_frame_crowd) crowds; // the frame's, with `in_view` as the map has it
} sn_shadow_state;

// ---- shadow_pass.c

sn_status sn_renderer_prepare_shadows(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error);

// Draws the frame's maps and binds them for shadows.glsl. The view must be uploaded afterwards.
void sn_renderer_record_shadows(sn_renderer* renderer, const sn_frame* frame);

// What the forward pass opens while a map is being drawn.
void sn_renderer_begin_shadow_pass(sn_renderer* renderer, bool resumes);

void sn_renderer_free_shadows(sn_renderer* renderer);

extern const sn_gpu_pipeline_desc sn_shadow_program, sn_masked_shadow_program;

// ---- ground_pass.c

sn_status sn_renderer_prepare_ground(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error);

// Darkens what the solid layer has left of the ground.
void sn_renderer_record_ground(sn_renderer* renderer, const sn_frame* frame);
