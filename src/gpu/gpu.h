// The one interface between the renderer and a graphics API. For one thread at a time.
//
// Work is recorded between sn_gpu_begin and sn_gpu_submit and runs in that order: each pass, dispatch and
// copy sees all that those before it wrote, so there are no barriers to place. Recording calls return
// nothing; the first failure among them is reported by sn_gpu_submit. A call out of order, or with
// arguments that do not fit, is such a failure on every backend.
//
// Clip space has +Y up and depth from 0 to 1. Row 0 of a texture is the top of the picture, and a triangle
// that winds counter-clockwise in the picture faces the front.
#pragma once

#include <sinew/surface.h>

typedef struct sn_gpu sn_gpu;
typedef struct sn_gpu_buffer sn_gpu_buffer;
typedef struct sn_gpu_texture sn_gpu_texture;
typedef struct sn_gpu_sampler sn_gpu_sampler;
typedef struct sn_gpu_pipeline sn_gpu_pipeline;

enum {
    SN_GPU_FRAMES_IN_FLIGHT = 2,
    SN_GPU_SLOT_COUNT = 64, // bindings, all in set 0. Slot 0 is reserved: OpenGL puts push constants there
    SN_GPU_MAX_COLORS = 4,  // targets of one pass, besides depth
    SN_GPU_PUSH_BYTES = 128,
    SN_GPU_UNIFORM_BYTES = 16384, // at most, in one binding
    SN_GPU_MAX_CONSTANTS = 8,
    SN_GPU_MAX_TIMERS = 16,
    SN_GPU_MAX_MARKS = 254,    // in one recording; later ones are ignored
    SN_GPU_MAX_GROUPS = 65535, // of a dispatch, along each axis
};

// ---- Device

typedef enum sn_gpu_backend {
    SN_GPU_VULKAN,
    SN_GPU_OPENGL,
    SN_GPU_NULL, // also catches use after destroy, and keeps the counts; draws nothing and reads back zeros
} sn_gpu_backend;

typedef struct sn_gpu_options {
    sn_gpu_backend backend;
    uint32_t device; // position in the driver's list; SN_NONE for the fastest usable one
    bool validate;   // Vulkan's layer, which must be installed, or OpenGL's debug output
    bool vsync;
    const sn_surface* surface; // NULL for none; copied
    const char* cache_folder;  // for compiled pipelines, as sn_cache_get_path takes it; copied
    uint64_t memory_limit;     // bytes of buffers and textures beyond which creating one fails; 0 for none
} sn_gpu_options;

typedef struct sn_gpu_info {
    char device_name[256];
    bool is_software;
    uint64_t memory_bytes;    // of the device's largest heap, or the memory limit if that is less
    const char* backend_name; // "vulkan", "opengl" or "null"
    uint32_t max_texture_size;
    uint32_t max_layer_count;
    uint32_t sample_counts; // each count that works for colour, depth and sampling is a set bit: 1 | 4
    uint64_t max_buffer_bytes;
    uint64_t max_storage_bytes; // in one binding
    uint32_t binding_alignment; // of a bound buffer's offset
    bool has_atomics64;         // 64-bit integers in shaders, with atomics on storage buffers
    bool has_anisotropy;        // samplers honour `anisotropic`
    bool has_block_compression; // the BC formats
    bool has_present_fences;    // and uses them
} sn_gpu_info;

typedef struct sn_gpu_stats {
    uint64_t memory_bytes;      // taken from the driver, staging included
    uint32_t allocation_count;  // live blocks from the driver
    uint32_t swapchain_count;   // built so far, or the sizes that an OpenGL surface has had
    uint32_t presented_count;   // pictures shown so far
    uint32_t validation_errors; // so far; each also goes to the log, as do the layer's warnings
    // Of the latest submission known to have finished: the milliseconds on each timer, and from start to end.
    double timer_ms[SN_GPU_MAX_TIMERS];
    double total_ms;
    double recorded_ms[SN_GPU_MAX_TIMERS]; // the processor's, since the latest sn_gpu_begin
} sn_gpu_stats;

// Fails, with the reason, if there are none.
sn_status sn_gpu_count_devices(sn_context* context, sn_gpu_backend backend, uint32_t* count,
                               sn_diagnostic* error);

sn_status sn_gpu_create(sn_context* context, const sn_gpu_options* options, sn_gpu** gpu,
                        sn_diagnostic* error);

// Waits for the device and saves the pipeline cache. All resources must have been destroyed.
void sn_gpu_destroy(sn_gpu* gpu);

const sn_gpu_info* sn_gpu_get_info(const sn_gpu* gpu);
sn_gpu_stats sn_gpu_get_stats(const sn_gpu* gpu);

// ---- Resources. They may be made and destroyed at any time, also while recording. A destroyed one lives
// on until the work that uses it has finished. Destroying accepts NULL and cannot fail.

// In the device's own memory; usable as storage, uniforms, 32-bit indices and indirect arguments. `size` is
// not 0.
sn_status sn_gpu_create_buffer(sn_gpu* gpu, uint64_t size, sn_gpu_buffer** buffer, sn_diagnostic* error);
void sn_gpu_destroy_buffer(sn_gpu* gpu, sn_gpu_buffer* buffer);

typedef enum sn_gpu_format {
    SN_GPU_RGBA8,
    SN_GPU_RGBA8_SRGB,
    SN_GPU_RGBA16F,
    SN_GPU_RGBA32F,
    SN_GPU_R16F,
    SN_GPU_R32F,
    SN_GPU_R32UI,    // read with texelFetch, through a sampler that is nearest in all three ways
    SN_GPU_DEPTH32F, // the same
    // Blocks of 4x4 texels in 16 bytes. Only for sampling, and every level must be written.
    SN_GPU_BC5,
    SN_GPU_BC7,
    SN_GPU_BC7_SRGB,
    SN_GPU_FORMAT_COUNT,
} sn_gpu_format;

// Every texture can be sampled, and if it has one sample also written and read back.
typedef enum sn_gpu_usage {
    SN_GPU_SAMPLED,
    SN_GPU_STORAGE, // also written by shaders
    SN_GPU_TARGET,  // also drawn into
} sn_gpu_usage;

typedef struct sn_gpu_texture_desc {
    sn_gpu_format format;
    sn_gpu_usage usage;
    uint32_t width, height;
    uint32_t level_count;  // 0 means 1
    uint32_t sample_count; // 0 means 1
    bool cube;             // six layers: +X, -X, +Y, -Y, +Z, -Z
    uint32_t layer_count;  // not 0: a 2D array, even of one layer. A target has at most one
} sn_gpu_texture_desc;

// Of all the level's layers and samples.
uint64_t sn_gpu_get_level_bytes(const sn_gpu_texture_desc* desc, uint32_t level);

// In pixels from the top left.
typedef struct sn_gpu_rect {
    uint32_t x, y, width, height;
} sn_gpu_rect;

sn_status sn_gpu_create_texture(sn_gpu* gpu, const sn_gpu_texture_desc* desc, sn_gpu_texture** texture,
                                sn_diagnostic* error);
void sn_gpu_destroy_texture(sn_gpu* gpu, sn_gpu_texture* texture);

typedef enum sn_gpu_wrap {
    SN_GPU_REPEAT,
    SN_GPU_MIRROR,
    SN_GPU_CLAMP,
} sn_gpu_wrap;

typedef struct sn_gpu_sampler_desc {
    bool nearest_mag, nearest_min, nearest_mip;
    bool no_mips;     // level 0 at every distance, still choosing between the min and mag filters
    bool anisotropic; // as much as the device has, up to 16
    sn_gpu_wrap wrap_u, wrap_v;
} sn_gpu_sampler_desc;

// Equal descriptions give the same sampler, which lives as long as the device.
sn_status sn_gpu_get_sampler(sn_gpu* gpu, const sn_gpu_sampler_desc* desc, sn_gpu_sampler** sampler,
                             sn_diagnostic* error);

// SPIR-V with the entry point "main". It must outlive the device.
typedef struct sn_gpu_shader {
    const uint32_t* words;
    size_t size;      // bytes
    const char* glsl; // the same as the build translated it for OpenGL; NULL to have that done at run time
} sn_gpu_shader;

// For the array of a shader's header; see cmake/shaders.cmake.
#define SN_GPU_SHADER(words) \
    { words, sizeof(words), words##_glsl }

// The slots that shaders use, as masks of SN_GPU_SLOT_BIT.
typedef struct sn_gpu_slots {
    uint64_t uniform_buffers, storage_buffers;
    uint64_t textures; // combined with a sampler
    uint64_t images;   // storage
} sn_gpu_slots;

#define SN_GPU_SLOT_BIT(slot) ((uint64_t)1 << (slot))

// Adds those that the shader declares. It fails on a resource that no slot can hold, and is safe on any
// words.
sn_status sn_gpu_shader_add_slots(sn_gpu_shader shader, sn_gpu_slots* slots, sn_diagnostic* error);

typedef enum sn_gpu_topology {
    SN_GPU_TRIANGLES,
    SN_GPU_LINES,
    SN_GPU_POINTS,
} sn_gpu_topology;

typedef enum sn_gpu_blend {
    SN_GPU_REPLACE,
    SN_GPU_OVER, // source + (1 - source alpha) * target
    SN_GPU_ADD,
} sn_gpu_blend;

typedef struct sn_gpu_color_state {
    sn_gpu_format format;
    sn_gpu_blend blend;
} sn_gpu_color_state;

// The test passes when a fragment's depth is greater or equal.
typedef enum sn_gpu_depth_use {
    SN_GPU_DEPTH_WRITE, // and test
    SN_GPU_DEPTH_TEST,
    SN_GPU_DEPTH_NONE, // for a pass without a depth target
} sn_gpu_depth_use;

// Either `compute`, or `vertex` with all that follows it. The shaders say which slots must be bound. There
// are no vertex buffers.
typedef struct sn_gpu_pipeline_desc {
    uint32_t constants[SN_GPU_MAX_CONSTANTS]; // specialization constants, by constant_id
    sn_gpu_shader compute;
    sn_gpu_shader vertex;
    sn_gpu_shader fragment; // may be left out if there is no colour
    sn_gpu_topology topology;
    uint32_t sample_count; // 0 means 1
    uint32_t color_count;
    sn_gpu_color_state colors[SN_GPU_MAX_COLORS];
    sn_gpu_depth_use depth;
    bool depth_clamp; // depth beyond 0 to 1 is clamped, not clipped
} sn_gpu_pipeline_desc;

sn_status sn_gpu_create_pipeline(sn_gpu* gpu, const sn_gpu_pipeline_desc* desc, sn_gpu_pipeline** pipeline,
                                 sn_diagnostic* error);
void sn_gpu_destroy_pipeline(sn_gpu* gpu, sn_gpu_pipeline* pipeline);
const sn_gpu_slots* sn_gpu_pipeline_get_slots(const sn_gpu_pipeline* pipeline);

// ---- Submissions

// Waits until fewer than SN_GPU_FRAMES_IN_FLIGHT submissions are unfinished.
sn_status sn_gpu_begin(sn_gpu* gpu, sn_diagnostic* error);

// Ends the recording and starts its work; after a failure while recording, it runs none of it. Fails with
// SN_ERROR_VALIDATION if the layer has reported an error since the last submit or wait.
//
// `present` is NULL, or an RGBA8 texture that holds sRGB-encoded values, which is then shown on the surface,
// scaled to fit. A changed size, an out-of-date and a suboptimal swapchain all lead to its replacement here;
// a surface with no area shows nothing and is no error.
sn_status sn_gpu_submit(sn_gpu* gpu, sn_gpu_texture* present, sn_diagnostic* error);

// Waits on the fences of all submissions.
sn_status sn_gpu_wait(sn_gpu* gpu, sn_diagnostic* error);

// Waits for all submissions and copies out one level, all its layers, without padding. Not while recording.
sn_status sn_gpu_read_texture(sn_gpu* gpu, sn_gpu_texture* texture, uint32_t level, void* pixels,
                              sn_diagnostic* error);

// The same for part of a buffer.
sn_status sn_gpu_read_buffer(sn_gpu* gpu, sn_gpu_buffer* buffer, uint64_t offset, uint64_t size, void* bytes,
                             sn_diagnostic* error);

// ---- Recording, outside a pass

// These two return staging memory, aligned to 16 bytes, for the caller to fill before the submit, from any
// thread; NULL if there is none to be had. Do not read it. Writes that follow one another must not overlap.
void* sn_gpu_write_buffer(sn_gpu* gpu, sn_gpu_buffer* buffer, uint64_t offset, uint64_t size);
void* sn_gpu_write_texture(sn_gpu* gpu, sn_gpu_texture* texture, uint32_t level); // all its layers

// Fills every other level from level 0, averaging in linear light. Not for depth, integers or the BC formats.
void sn_gpu_generate_mips(sn_gpu* gpu, sn_gpu_texture* texture);

void sn_gpu_dispatch(sn_gpu* gpu, uint32_t groups_x, uint32_t groups_y, uint32_t groups_z);

// Takes the three counts from the buffer. `offset` is a multiple of 4.
void sn_gpu_dispatch_indirect(sn_gpu* gpu, sn_gpu_buffer* buffer, uint64_t offset);

// Promises that the next dispatch does not depend on those since the last one without this promise,
// so that they may run at the same time.
void sn_gpu_overlap_next(sn_gpu* gpu);

// Adds the time since the last mark, or since the start, to a timer; see sn_gpu_stats.
void sn_gpu_mark(sn_gpu* gpu, uint32_t timer);

// One or more targets of one size and sample count. Those that are not kept are cleared to zeros: transparent
// black, and the farthest depth.
typedef struct sn_gpu_pass_desc {
    sn_gpu_texture* colors[SN_GPU_MAX_COLORS]; // up to the first NULL
    sn_gpu_texture* depth;                     // may be NULL
    bool keep_colors, keep_depth;
} sn_gpu_pass_desc;

void sn_gpu_begin_pass(sn_gpu* gpu, const sn_gpu_pass_desc* desc);
void sn_gpu_end_pass(sn_gpu* gpu);

// ---- Recording, anywhere. Bindings and push constants last until they are replaced or the submit;
// setting what is already set costs next to nothing.

void sn_gpu_set_pipeline(sn_gpu* gpu, sn_gpu_pipeline* pipeline);
void sn_gpu_set_buffer(sn_gpu* gpu, uint32_t slot, sn_gpu_buffer* buffer, uint64_t offset, uint64_t size);
void sn_gpu_set_texture(sn_gpu* gpu, uint32_t slot, sn_gpu_texture* texture, sn_gpu_sampler* sampler);

// A cube appears to the shader as an image2DArray.
void sn_gpu_set_image(sn_gpu* gpu, uint32_t slot, sn_gpu_texture* texture, uint32_t level);
void sn_gpu_push(sn_gpu* gpu, const void* constants, uint32_t size);

// ---- Recording, inside a pass

// Both lie within the targets, and begin each pass as all of them. Setting the viewport sets the scissor too.
void sn_gpu_set_viewport(sn_gpu* gpu, sn_gpu_rect area);
void sn_gpu_set_scissor(sn_gpu* gpu, sn_gpu_rect area);

typedef struct sn_gpu_draw_command {
    uint32_t index_count, instance_count, first_index;
    uint32_t zeros[2];
} sn_gpu_draw_command;

typedef struct sn_gpu_draw_desc {
    sn_gpu_buffer* indices; // NULL: the vertices in order
    uint32_t first_index, index_count;
    uint32_t first_instance, instance_count; // gl_InstanceIndex starts at first_instance
    bool cull_back;
    bool mirrored; // clockwise triangles face the front
    // If set, an sn_gpu_draw_command in this buffer replaces the four numbers above.
    sn_gpu_buffer* commands;
    uint64_t command_offset;
} sn_gpu_draw_desc;

void sn_gpu_draw(sn_gpu* gpu, const sn_gpu_draw_desc* desc);
