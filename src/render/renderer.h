// The inside of a renderer.
#pragma once

#include "base/diagnostic.h"
#include "base/ranges.h"
#include "base/table.h"
#include "frame/frame.h"
#include "gpu/gpu.h"
#include "render/pack.h"
#include "render/shaders/interface.h"

#include <sinew/render.h>

// ---- Compiled state: it changes with content, never because something moved.

// One storage buffer that holds the geometry of many primitives.
typedef struct sn_geometry_page {
    sn_gpu_buffer* buffer;
    uint64_t size;
    sn_ranges ranges;
} sn_geometry_page;

// When a compiled thing was made and last needed, as counts of preparations.
typedef struct sn_use {
    uint64_t made, last;
} sn_use;

typedef struct sn_compiled_primitive {
    sn_geometry_page* page; // NULL until compiled
    sn_range range;
    sn_vertex_layout layout;
    uint32_t first_index, index_count;
    sn_use use;
} sn_compiled_primitive;

typedef struct sn_compiled_image {
    sn_gpu_texture* texture; // NULL until compiled
    sn_use use;
} sn_compiled_image;

typedef struct sn_compiled_model {
    const sn_model* model; // watched, not retained
    uint32_t primitive_count, image_count;
    sn_compiled_primitive* primitives;
    sn_compiled_image* images; // two for each of the model's: as linear data, then as sRGB colour
} sn_compiled_model;

// All that drawing one of the frame's shapes takes.
typedef struct sn_prepared_shape {
    sn_gpu_pipeline* pipeline;
    const sn_compiled_primitive* primitive;
    sn_gpu_texture* textures[SN_MAP_COUNT];
    sn_gpu_sampler* samplers[SN_MAP_COUNT];
    uint32_t second_uv_maps, anisotropic_maps; // a bit for each sn_map
    bool double_sided;
} sn_prepared_shape;

typedef enum sn_environment_texture {
    SN_PANORAMA,
    SN_SPECULAR_LIGHT,
    SN_DIFFUSE_LIGHT,
    SN_REFLECTANCE,
    SN_ENVIRONMENT_TEXTURE_COUNT,
} sn_environment_texture;

typedef struct sn_environment {
    sn_gpu_texture* textures[SN_ENVIRONMENT_TEXTURE_COUNT]; // NULL until the first is set
    float light_scale; // what the textures were divided by, so that the sun fits 16 bits
} sn_environment;

typedef enum sn_program {
    SN_PROGRAM_FORWARD,
    SN_PROGRAM_OUTPUT,
    SN_PROGRAM_OUTPUT_SAMPLES,
    SN_PROGRAM_STUDIO,
    SN_PROGRAM_ENVIRONMENT_CUBE,
    SN_PROGRAM_ENVIRONMENT_FILTER,
    SN_PROGRAM_REFLECTANCE,
} sn_program;

typedef struct sn_pipeline_key {
    sn_program program;
    sn_gpu_topology topology;
    uint32_t constants[3];
} sn_pipeline_key;

// ---- State that follows the picture's size.

typedef struct sn_targets {
    uint32_t width, height;
    sn_gpu_texture* light; // linear, multiplied by coverage
    sn_gpu_texture* depth;
    sn_gpu_texture* picture;
} sn_targets;

// ---- State that is written anew for each frame.

typedef struct sn_frame_buffer {
    sn_gpu_buffer* buffer;
    uint64_t size;
} sn_frame_buffer;

enum {
    SN_FRAME_BUFFER_COUNT = SLOT_MORPHS - SLOT_INSTANCES + 1
};
enum {
    SN_MARK_UPLOADED,
    SN_MARK_FORWARD_DRAWN,
    SN_MARK_DEVELOPED
};

struct sn_renderer {
    sn_context* context;
    sn_renderer_options
        options; // `cache_folder` is our own copy, and `surface` only says whether there is one
    sn_gpu* gpu;
    bool recording;
    uint64_t staged_bytes; // of content, in the open recording

    SN_ARRAY(sn_geometry_page*) pages;
    SN_ARRAY(sn_compiled_model) models;
    sn_table model_table; // a model's address to its position in `models`
    SN_ARRAY(sn_gpu_pipeline*) pipelines;
    sn_table pipeline_table;
    sn_gpu_texture* white;
    sn_gpu_sampler *clamping_sampler, *panorama_sampler;
    sn_environment environment;

    uint64_t preparation;      // counts every attempt
    uint64_t good_preparation; // the last that succeeded
    SN_ARRAY(sn_prepared_shape) shapes;
    sn_gpu_pipeline* output_pipeline;

    sn_targets targets;
    bool has_picture;
    sn_frame_buffer frame_buffers[SN_FRAME_BUFFER_COUNT];
    sn_renderer_stats stats;
};

// ---- renderer.c

// Opens a recording unless one is open.
sn_status sn_renderer_record(sn_renderer* renderer, sn_diagnostic* error);

// Submits the open recording, if any, and returns `status` or, if that is SN_OK, how the submission went.
sn_status sn_renderer_submit(sn_renderer* renderer, sn_status status, sn_diagnostic* error);

// Counts an upload of content that is about to be recorded, and makes sure that a recording is open for it.
sn_status sn_renderer_stage(sn_renderer* renderer, uint64_t bytes, sn_diagnostic* error);

// ---- pipelines.c

// Builds the pipeline when it is first asked for. It lives as long as the renderer.
sn_status sn_renderer_get_pipeline(sn_renderer* renderer, const sn_pipeline_key* key,
                                   sn_gpu_pipeline** pipeline, sn_diagnostic* error);
void sn_renderer_free_pipelines(sn_renderer* renderer);

// Changes when the program's code does.
uint64_t sn_program_hash(sn_program program, uint64_t seed);

// One invocation for each texel of `layer_count` images.
void sn_renderer_dispatch_pixels(sn_renderer* renderer, uint32_t width, uint32_t height,
                                 uint32_t layer_count);

// ---- geometry.c and textures.c. What fails to compile may be left half made, and must then be dropped.

sn_status sn_primitive_compile(sn_renderer* renderer, const sn_primitive* primitive,
                               sn_compiled_primitive* compiled, sn_diagnostic* error);
void sn_primitive_drop(sn_renderer* renderer, sn_compiled_primitive* compiled);

sn_status sn_image_compile(sn_renderer* renderer, const sn_image* image, bool srgb, sn_gpu_texture** texture,
                           sn_diagnostic* error);
bool sn_sampler_is_anisotropic(const sn_sampler* sampler);
sn_status sn_sampler_compile(sn_renderer* renderer, const sn_sampler* sampler, sn_gpu_sampler** compiled,
                             sn_diagnostic* error);

// ---- content.c

// These compile what they are asked for if need be, and note that this preparation uses it.
sn_status sn_renderer_use_primitive(sn_renderer* renderer, const sn_model* model, sn_primitive_id id,
                                    const sn_compiled_primitive** primitive, sn_diagnostic* error);
sn_status sn_renderer_use_image(sn_renderer* renderer, const sn_model* model, sn_image_id id, bool srgb,
                                sn_gpu_texture** texture, sn_diagnostic* error);

// Drops what was made in the preparation `made_from` or later, or last used before `used_before`.
void sn_renderer_drop_content(sn_renderer* renderer, uint64_t made_from, uint64_t used_before);

// Forgets the models that are gone, or all of them.
void sn_renderer_drop_models(sn_renderer* renderer, bool all);

// ---- environment.c

void sn_environment_free(sn_renderer* renderer, sn_environment* environment);

// ---- frame_buffers.c

// Grows the buffers to hold the frame.
sn_status sn_renderer_fit_frame_buffers(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error);
void sn_renderer_record_frame_upload(sn_renderer* renderer, const sn_frame* frame);

// ---- The passes, in their order.

void sn_renderer_record_forward_pass(sn_renderer* renderer, const sn_frame* frame);

sn_pipeline_key sn_renderer_get_output_key(const sn_renderer* renderer, const sn_view* view);
void sn_renderer_record_output_pass(sn_renderer* renderer, const sn_frame* frame);
