// The inside of a renderer.
#pragma once

#include "base/diagnostic.h"
#include "base/ranges.h"
#include "base/table.h"
#include "frame/frame.h"
#include "gpu/gpu.h"
#include "model/material.h"
#include "render/batch.h"
#include "render/crowds.h"
#include "render/pace.h"
#include "render/pack.h"
#include "render/pipelines.h"
#include "render/post.h"
#include "render/render_targets.h"
#include "render/shaders/interface.h"
#include "render/shaders/light_interface.h"
#include "render/shaders/material_interface.h"
#include "render/shadows.h"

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

// The forms in which a primitive may be on the GPU.
typedef enum sn_form {
    SN_FORM_OWN,       // as it stands, which keeps the order that blending depends on
    SN_FORM_ORDERED,   // welded, and ordered for the vertex cache
    SN_FORM_CLUSTERED, // and cut into clusters
    SN_FORM_LEVELS,    // for crowds: with coarser levels, and clusters if the renderer may need them
    SN_FORM_COUNT,
} sn_form;

typedef struct sn_compiled_level {
    sn_vertex_layout layout;
    uint32_t first_index, index_count;
    uint32_t first_cluster, cluster_count; // the cell of the first one's header
    float error;
} sn_compiled_level;

typedef struct sn_compiled_primitive {
    sn_geometry_page* page;
    sn_range range;
    sn_use use;
    uint32_t level_count;
    sn_compiled_level levels[];
} sn_compiled_primitive;

typedef struct sn_compiled_image {
    sn_gpu_texture* texture; // NULL until compiled
    sn_use use;
} sn_compiled_image;

typedef struct sn_compiled_model {
    const sn_model* model; // watched, not retained
    uint32_t primitive_count, image_count;
    sn_compiled_primitive** primitives; // SN_FORM_COUNT for each of the model's; NULL until compiled
    // Two for each of the model's images and then of its textures, which only arrays use: as linear data,
    // then as sRGB colour.
    sn_compiled_image* images;
} sn_compiled_model;

// Both are NULL for a map that the material lacks.
typedef struct sn_bound_map {
    sn_gpu_texture* texture;
    sn_gpu_sampler* sampler;
} sn_bound_map;

// What a shape is shaded with. It has no padding: shapes share a bin if their first SN_BIN_KEY_BYTES are
// equal.
typedef struct sn_shading {
    sn_gpu_pipeline* pipeline; // forward, or the compute rasteriser's shading
    const sn_geometry_page* page;
    uint32_t second_uv_maps, anisotropic_maps; // a bit for each sn_map
    uint32_t debug_value, unused;
    uint64_t extension_hash; // stands for the maps of extensions, which few materials have; 0 without any
    sn_bound_map maps[SN_MAP_COUNT];
} sn_shading;

#define SN_BIN_KEY_BYTES (offsetof(sn_shading, maps) + SN_CORE_MAP_COUNT * sizeof(sn_bound_map))

// Shapes are drawn a layer at a time, in this order. Each is a bit, so that layers can be combined.
typedef enum sn_layer {
    SN_LAYER_SOLID = 1, // opaque and masked triangles: the only layer that the compute rasteriser draws
    SN_LAYER_THIN = 2,  // opaque and masked points and lines
    SN_LAYER_GLASS = 4, // opaque and masked surfaces with transmission
    SN_LAYER_BLENDED = 8,
    SN_LAYER_BLENDED_GLASS = 16, // drawn together with the last
    SN_LAYER_OIT = 32,           // blended in any order, into targets of its own
} sn_layer;

// All that drawing one of the frame's shapes takes.
struct sn_prepared_shape {
    const sn_compiled_primitive* primitive;
    sn_shading shading;
    sn_layer layer;
    bool is_triangles, double_sided, masked;
    uint32_t features, maps, extensions; // the specialization constants
    sn_debug_view debug;                 // the one that paints it, if any
    // Only if the compute rasteriser draws it.
    sn_gpu_pipeline *cluster_pipeline, *queue_pipeline;
    uint32_t bin;
};

typedef struct sn_bin {
    const sn_shading* shading;
    uint64_t last_batch; // the last that shaded it
} sn_bin;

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

// An environment that is being filtered.
typedef struct sn_environment_job sn_environment_job;

// ---- State that follows the picture's size.

typedef struct sn_targets {
    uint32_t width, height;
    sn_gpu_texture* light; // linear, multiplied by coverage. NULL, with `depth`, until a frame needs them
    sn_gpu_texture* depth;
    sn_gpu_texture* picture;
    sn_gpu_texture* extras[SN_EXTRA_TARGET_COUNT]; // NULL until a frame needs them
    // NULL until glass needs them: what is seen through it, and the blended surfaces among that.
    sn_gpu_texture *backdrop, *veil;
} sn_targets;

// ---- State that is written anew for each frame.

// Buffers that grow to what a frame needs, and are written anew for each.
typedef enum sn_buffer_id {
    SN_BUFFER_VIEW,
    SN_BUFFER_VALUES,
    SN_BUFFER_INSTANCES,
    SN_BUFFER_TRANSFORMS,
    SN_BUFFER_MORPHS,
    SN_BUFFER_CROWD_INSTANCES,
    SN_BUFFER_CROWD_TRANSFORMS,
    SN_BUFFER_CROWD_MORPHS,
    SN_BUFFER_VISIBLE_MEMBERS,
    SN_BUFFER_TOTALS,
    SN_BUFFER_PARTS,
    SN_BUFFER_DRAWS,
    SN_BUFFER_GROUPS,
    SN_BUFFER_CLUSTERS,
    SN_BUFFER_QUEUE,
    SN_BUFFER_VISIBILITY,
    SN_BUFFER_SAMPLE_LIGHT,
    SN_BUFFER_BINS,
    SN_BUFFER_PIXELS,
    SN_BUFFER_LIGHTS,
    SN_BUFFER_LIGHT_SLABS,
    SN_BUFFER_SHADOW_MAPS,
    SN_BUFFER_LINES,
    SN_BUFFER_OVERLAY_VERTICES,
    SN_BUFFER_OVERLAY_INDICES,
    SN_BUFFER_COUNT,
} sn_buffer_id;

typedef struct sn_working_buffer {
    sn_gpu_buffer* buffer;
    uint64_t size;
} sn_working_buffer;

// The twin of Totals in choose_levels.comp.
typedef struct sn_crowd_totals {
    uint32_t members;
    uint32_t triangles[2];
} sn_crowd_totals;

// What preparation decided about a frame.
typedef struct sn_plan {
    bool computes;         // the compute rasteriser draws the solid layer
    uint32_t layers;       // those that the frame reaches
    uint32_t lighting;     // LIGHTING bits
    bool has_extensions;   // any of the materials
    uint32_t uv_map_count; // the maps from this one on have no UV transforms
    sn_gpu_pipeline *light_slabs, *backdrop;
    sn_gpu_pipeline *choose_levels, *clear, *cluster_plan, *cluster_list, *count_pixels, *bin_plan,
        *fill_bins, *merge, *output;
    sn_post_plan post;
} sn_plan;

typedef enum sn_forward_state {
    SN_FORWARD_UNUSED,
    SN_FORWARD_OPEN,
    SN_FORWARD_CLOSED,
} sn_forward_state;

static inline bool sn_plan_draws_forward(const sn_plan* plan) {
    return !plan->computes || (plan->layers & ~(uint32_t)SN_LAYER_SOLID) != 0;
}

struct sn_renderer {
    sn_context* context;
    sn_renderer_options
        options; // `cache_folder` is our own copy, and `surface` only says whether there is one
    sn_gpu* gpu;
    bool recording;
    uint64_t staged_bytes; // of content, in the open recording

    SN_ARRAY(sn_geometry_page*) pages;
    SN_ARRAY(sn_compiled_model) models;
    sn_table model_table;  // a model's address to its position in `models`
    uint32_t recent_model; // the position that was last asked for, which may hold another by now
    SN_ARRAY(sn_gpu_pipeline*) pipelines;
    sn_table pipeline_table;
    sn_gpu_texture* white;
    sn_gpu_sampler *clamping_sampler, *panorama_sampler, *nearest_sampler;
    sn_environment environment;
    sn_environment_job* environment_job; // NULL unless one has been begun
    sn_crowd_state crowds;
    sn_shadow_state shadows;
    sn_user_targets user_targets;
    sn_post_state post;

    uint64_t preparation;      // counts every attempt
    uint64_t good_preparation; // the last that succeeded
    sn_prepared_shapes shapes; // while shadow maps are recorded, the casters
    SN_ARRAY(sn_bin) bins;
    sn_table bin_table; // an sn_shading to its position in `bins`
    sn_plan plan;
    sn_pace pace;

    sn_targets targets;
    bool has_picture;
    sn_working_buffer buffers[SN_BUFFER_COUNT];

    // While a frame is recorded. After a failure the steps do nothing more.
    sn_diagnostic failure;
    sn_batch batch;
    uint64_t shaded_batch_count;
    sn_forward_state forward;
    bool draws_veil;

    sn_frame_stats drawn; // of the last frame, without its crowds
    bool drew_crowds;
    sn_renderer_stats stats;
};

// ---- devices.c

sn_status sn_renderer_open_device(sn_renderer* renderer, sn_diagnostic* error);

// ---- renderer.c

// Opens a recording unless one is open.
sn_status sn_renderer_record(sn_renderer* renderer, sn_diagnostic* error);

// Submits the open recording, if any, and returns `status` or, if that is SN_OK, how the submission went.
sn_status sn_renderer_submit(sn_renderer* renderer, sn_status status, sn_diagnostic* error);

// Counts an upload of content that is about to be recorded, and makes sure that a recording is open for it.
sn_status sn_renderer_stage(sn_renderer* renderer, uint64_t bytes, sn_diagnostic* error);

// ---- draw.c

// Prepares, records and submits one frame, with the size-dependent targets that the renderer has now.
sn_status sn_renderer_draw_frame(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error);

// Draws the opaque and masked triangles of entities and crowds, with the rasteriser of the plan.
void sn_renderer_record_solid_layer(sn_renderer* renderer, const sn_frame* frame);

// As sn_gpu_mark, but silent while a shadow map is drawn: all of that goes on one timer.
void sn_renderer_mark(sn_renderer* renderer, sn_pass pass);

void sn_targets_free(sn_renderer* renderer, const sn_targets* targets);

// ---- geometry.c and textures.c. What fails to compile may be left half made, and must then be dropped.

sn_status sn_primitive_compile(sn_renderer* renderer, const sn_model* model, const sn_primitive* primitive,
                               sn_form form, sn_compiled_primitive** compiled, sn_diagnostic* error);
void sn_primitive_drop(sn_renderer* renderer, sn_compiled_primitive** compiled);

// Makes an array, even of one layer. The layers have one size and format.
sn_status sn_image_compile(sn_renderer* renderer, const sn_image* layers, uint32_t layer_count, bool srgb,
                           sn_gpu_texture** texture, sn_diagnostic* error);
bool sn_sampler_is_anisotropic(const sn_sampler* sampler);
sn_status sn_sampler_compile(sn_renderer* renderer, const sn_sampler* sampler, sn_gpu_sampler** compiled,
                             sn_diagnostic* error);

// ---- content.c

// These compile what they are asked for if need be, and note that this preparation uses it.
sn_status sn_renderer_use_primitive(sn_renderer* renderer, const sn_model* model, sn_primitive_id id,
                                    sn_form form, const sn_compiled_primitive** primitive,
                                    sn_diagnostic* error);
sn_status sn_renderer_use_texture(sn_renderer* renderer, const sn_model* model, sn_texture_id id, bool srgb,
                                  sn_gpu_texture** texture, sn_diagnostic* error);

// Drops what was made in the preparation `made_from` or later, or last used before `used_before`.
void sn_renderer_drop_content(sn_renderer* renderer, uint64_t made_from, uint64_t used_before);

// Forgets the models that are gone, or all of them.
void sn_renderer_drop_models(sn_renderer* renderer, bool all);

// ---- materials.c and values.c

// Sets the shape's textures, and what the material decides of its constants.
sn_status sn_renderer_prepare_material(sn_renderer* renderer, const sn_frame* frame,
                                       const sn_frame_shape* shape, sn_prepared_shape* prepared,
                                       sn_diagnostic* error);
bool sn_shape_needs_tangents(const sn_prepared_shape* shape);

void sn_renderer_upload_values(sn_renderer* renderer, const sn_frame* frame);

// ---- debug_views.c. Neither does anything unless the view paints surfaces.

// Once the shape has its layer, which this may change.
void sn_shape_prepare_debug_view(const sn_view* view, const sn_frame_shape* shape,
                                 sn_prepared_shape* prepared);
void sn_shape_choose_debug_program(const sn_prepared_shape* prepared, bool computes, sn_pipeline_key* key);

// ---- glass_pass.c

sn_status sn_renderer_prepare_glass(sn_renderer* renderer, sn_diagnostic* error);

// After all else that is opaque: makes the backdrop from it, and draws the layer of glass.
void sn_renderer_record_glass(sn_renderer* renderer, const sn_frame* frame);

// ---- environment.c

void sn_renderer_free_environment(sn_renderer* renderer);

// ---- raster_choice.c

// Refuses a rasteriser that the options name and the device cannot run.
sn_status sn_renderer_check_raster(const sn_renderer* renderer, sn_diagnostic* error);
bool sn_renderer_may_compute(const sn_renderer* renderer);
bool sn_renderer_chooses_compute(const sn_renderer* renderer, const sn_frame* frame);

// ---- buffers.c. These record, and leave a failure in the renderer.

// Grows the buffer to at least this size, and binds it to its slot. NULL after a failure.
sn_gpu_buffer* sn_renderer_bind_buffer(sn_renderer* renderer, sn_buffer_id id, uint64_t bytes);

// The same, and writes these bytes to it.
void sn_renderer_upload_buffer(sn_renderer* renderer, sn_buffer_id id, const void* items, uint64_t bytes);

#define SN_UPLOAD_ARRAY(renderer, id, array) \
    sn_renderer_upload_buffer(renderer, id, (array).items, (uint64_t)(array).count * sizeof *(array).items)

// All that the view and its shadow maps share.
void sn_renderer_upload_frame(sn_renderer* renderer, const sn_frame* frame);

// What is the view's alone: its camera, and totals that start from zero.
void sn_renderer_begin_view(sn_renderer* renderer, const sn_frame* frame);

// Binds the frame's own instances and poses again, after a crowd's.
void sn_renderer_bind_entities(sn_renderer* renderer);

// ---- view.c

// From a position to how many `units` it is to the right of the camera and above it, and its distance ahead.
sn_affine sn_camera_get_rows(const sn_frame_camera* camera, sn_vec2 units);

// `camera` is the view's own, or that of one of its shadow maps.
void sn_renderer_upload_view(sn_renderer* renderer, const sn_frame* frame, const sn_frame_camera* camera);

// ---- light_pass.c

sn_status sn_renderer_prepare_lights(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error);

// Uploads and clusters the lights, and binds all that lights.glsl reads. After the view has begun.
void sn_renderer_record_lights(sn_renderer* renderer, const sn_frame* frame);

// ---- batch.c

// The twin of DrawConstants in draw.glsl, which says what `index` is.
typedef struct sn_draw_constants {
    uint32_t second_uv_maps, anisotropic_maps;
    uint32_t index;
    uint32_t debug_value;
    sn_vertex_layout vertices;
} sn_draw_constants;

// Sets the pipeline, binds the geometry and the maps that it declares, and pushes the constants. `layout` may
// be NULL.
void sn_renderer_bind_shading(sn_renderer* renderer, sn_gpu_pipeline* pipeline, const sn_shading* shading,
                              uint32_t index, const sn_vertex_layout* layout);

// Adds a draw to the renderer's batch, for at most `most_instances` copies. False if memory ran out.
bool sn_renderer_add_draw(sn_renderer* renderer, uint32_t shape, uint32_t level, bool mirrored,
                          uint32_t first_instance, uint32_t most_instances);

// The most clusters that one batch may list.
uint32_t sn_renderer_get_cluster_limit(const sn_renderer* renderer);

// ---- The passes. `layers` is a set of sn_layer.

// What shapes are drawn with. The plain ones know no extensions, and are quicker to build and to bind.
extern const sn_program sn_forward_program, sn_plain_forward_program, sn_blended_program;
extern const sn_program sn_cluster_program, sn_queue_program, sn_shade_program, sn_plain_shade_program;

// These find the pipelines of a pass that belong to no one shape, if the plan needs them.
sn_status sn_renderer_prepare_levels(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error);
sn_status sn_renderer_prepare_raster_pass(sn_renderer* renderer, sn_diagnostic* error);
sn_status sn_renderer_prepare_shade_pass(sn_renderer* renderer, sn_diagnostic* error);
sn_status sn_renderer_prepare_forward_pass(sn_renderer* renderer, sn_diagnostic* error);
sn_status sn_renderer_prepare_output_pass(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error);

// Culls, poses and draws every crowd's parts of those layers, a chunk of members at a time.
void sn_renderer_record_crowds(sn_renderer* renderer, const sn_frame* frame, uint32_t layers);

// As sn_renderer_bind_buffer, with zeros in those bytes. Only for a plan that computes.
sn_gpu_buffer* sn_renderer_bind_cleared_buffer(sn_renderer* renderer, sn_buffer_id id, uint64_t bytes);

void sn_renderer_clear_visibility(sn_renderer* renderer);
void sn_renderer_rasterize_entities(sn_renderer* renderer, const sn_frame* frame);

// Rasterises and shades the batch, whose draws are on the GPU with their counts.
void sn_renderer_rasterize_batch(sn_renderer* renderer);
void sn_renderer_shade_batch(sn_renderer* renderer);

// These open the forward pass if need be, and leave it open.
void sn_renderer_forward_entities(sn_renderer* renderer, const sn_frame* frame, uint32_t layers);
void sn_renderer_forward_batch(sn_renderer* renderer);
void sn_renderer_open_forward_pass(sn_renderer* renderer);
void sn_renderer_close_forward_pass(sn_renderer* renderer);

// Linear, and multiplied by its alpha. Zero unless the background is a colour.
sn_vec4 sn_view_get_background(const sn_view* view);

// From the drawn samples to the picture, through the effects and under the overlay.
void sn_renderer_record_output_pass(sn_renderer* renderer, const sn_frame* frame);
