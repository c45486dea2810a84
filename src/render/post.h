// What follows shading: resolving the samples, the chain of effects, and the overlay.
#pragma once

#include "base/array.h"
#include "base/file.h"
#include "frame/frame.h"
#include "render/pipelines.h"
#include "render/shaders/post_interface.h"

// Targets of the picture's size that only some frames need.
typedef enum sn_extra_target {
    SN_TARGET_FIRST_COLORS, // effects alternate between these two
    SN_TARGET_SECOND_COLORS,
    SN_TARGET_SCRATCH, // with levels: occlusion has the first, and bloom the others
    SN_TARGET_DISTANCES,
    SN_TARGET_OVERLAY,
    SN_TARGET_OIT_LIGHT,
    SN_TARGET_OIT_COVERAGE,
    SN_EXTRA_TARGET_COUNT,
} sn_extra_target;

// One dispatch of the chain.
typedef struct sn_effect_step {
    sn_gpu_pipeline* pipeline;
    uint32_t scratch_level; // that it writes; SN_NONE if it writes the other colours
    float values[8];
} sn_effect_step;

// What preparation decided. A pipeline that the frame does not need is NULL.
typedef struct sn_post_plan {
    uint32_t extra_targets; // a bit for each sn_extra_target
    sn_gpu_pipeline *resolve, *encode, *lines, *overlay, *compose, *sort_members;
} sn_post_plan;

typedef struct sn_user_shader {
    sn_program program;
    uint32_t words[];
} sn_user_shader;

typedef struct sn_overlay_image {
    uint32_t id;
    sn_gpu_texture* texture;
} sn_overlay_image;

typedef struct sn_post_state {
    SN_ARRAY(sn_effect_step) steps;    // of the frame that was prepared last
    SN_ARRAY(sn_user_shader*) shaders; // an sn_shader's id, less one, is its position
    SN_ARRAY(sn_overlay_image) images;
    uint32_t last_image_id;
    sn_gpu_pass_desc oit_pass; // what the forward pass opens while that layer is recorded; else zero
} sn_post_state;

// ---- extra_targets.c

// Makes those that the plan asks for and the renderer's targets lack.
sn_status sn_renderer_fit_extra_targets(sn_renderer* renderer, sn_diagnostic* error);

// ---- effect_pass.c

sn_status sn_renderer_prepare_effects(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error);

// From the first colours, which have been resolved, to the picture.
void sn_renderer_record_effects(sn_renderer* renderer, const sn_frame* frame);

// ---- user_shaders.c. After the device is gone.

void sn_renderer_free_shaders(sn_renderer* renderer);

// ---- glsl.c

// Compiles an effect's source. Free the SPIR-V with sn_free.
sn_status sn_effect_compile_glsl(sn_context* context, const char* text, size_t length, sn_file* spirv,
                                 sn_diagnostic* error);

// ---- overlay_pass.c

sn_status sn_renderer_prepare_overlay(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error);

// Draws the lines and the overlay into a target of their own. The distances have been resolved.
void sn_renderer_record_overlay(sn_renderer* renderer, const sn_frame* frame);

// Lays that target over the picture.
void sn_renderer_compose_overlay(sn_renderer* renderer);

void sn_renderer_free_overlay_images(sn_renderer* renderer);

// ---- transparency.c

extern const sn_program sn_oit_program;

sn_status sn_renderer_prepare_transparency(sn_renderer* renderer, const sn_frame* frame,
                                           sn_diagnostic* error);

// Draws the order-independent layer into its two targets, after all that writes depth.
void sn_renderer_record_oit(sn_renderer* renderer, const sn_frame* frame);

// For oit_targets.glsl. Without such a layer, the light target stands in for those that are not read.
void sn_renderer_bind_oit(sn_renderer* renderer);

// Orders each draw of the batch, which holds at most `member_count` members of the crowd, from back to front.
void sn_renderer_sort_members(sn_renderer* renderer, const sn_frame_crowd* crowd, uint32_t member_count);
