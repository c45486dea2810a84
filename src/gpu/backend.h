// What a backend implements. The layer above it checks every call, holds the bindings, hands out staging
// memory and decides when a resource may go, so a backend only translates.
#pragma once

#include "base/array.h"
#include "base/diagnostic.h"
#include "gpu/gpu.h"

enum {
    SN_GPU_MAX_LEVELS = 16,
    SN_GPU_WRAP_COUNT = SN_GPU_CLAMP + 1,
    SN_GPU_SAMPLER_COUNT = 32 * SN_GPU_WRAP_COUNT * SN_GPU_WRAP_COUNT, // five switches and two wraps
};

typedef enum sn_gpu_kind {
    SN_GPU_BUFFER,
    SN_GPU_TEXTURE,
    SN_GPU_SAMPLER,
    SN_GPU_PIPELINE,
    SN_GPU_KIND_COUNT,
} sn_gpu_kind;

// Every resource begins with this, and a backend's own struct begins with the resource.
typedef struct sn_gpu_resource {
    sn_gpu_kind kind;
    bool destroyed;
    uint64_t number;        // from 1, in the order of making
    uint64_t counted_bytes; // against the memory limit
    uint64_t last_use;      // the serial of a recording; 0 for never
    struct sn_gpu_resource* next;
} sn_gpu_resource;

typedef enum sn_gpu_heap {
    SN_GPU_HEAP_DEVICE,
    SN_GPU_HEAP_UPLOAD,
    SN_GPU_HEAP_DOWNLOAD,
} sn_gpu_heap;

struct sn_gpu_buffer {
    sn_gpu_resource resource;
    sn_gpu_heap heap;
    uint64_t size;
    uint8_t* mapped; // set by the backend, outside the device heap
};

struct sn_gpu_texture {
    sn_gpu_resource resource;
    sn_gpu_texture_desc desc; // no count is 0
};

struct sn_gpu_sampler {
    sn_gpu_resource resource;
    sn_gpu_sampler_desc desc;
};

struct sn_gpu_pipeline {
    sn_gpu_resource resource;
    sn_gpu_pipeline_desc desc; // sample_count is not 0
    sn_gpu_slots slots;
};

typedef struct sn_gpu_span {
    sn_gpu_buffer* buffer;
    uint64_t offset, size;
} sn_gpu_span;

// A buffer, a texture with a sampler, or without one a level of a texture as a storage image.
typedef struct sn_gpu_binding {
    sn_gpu_span span;
    sn_gpu_texture* texture;
    sn_gpu_sampler* sampler;
    uint32_t level;
} sn_gpu_binding;

typedef struct sn_gpu_recording {
    bool active;
    double marked_at; // seconds, on the processor's clock
    sn_gpu_pass_desc pass;
    sn_gpu_texture* target; // any one of the open pass's; NULL outside a pass
    bool overlaps_next;
    sn_gpu_pipeline* pipeline;
    sn_gpu_binding bindings[SN_GPU_SLOT_COUNT];
    sn_gpu_slots bound;    // what each slot can serve as
    uint64_t target_slots; // those that hold a target of the open pass
    uint8_t constants[SN_GPU_PUSH_BYTES];
    // Since the last draw or dispatch.
    uint64_t changed_slots;
    bool changed_constants;
} sn_gpu_recording;

typedef struct sn_gpu_staging {
    SN_ARRAY(sn_gpu_buffer*) chunks;
    sn_gpu_span room;     // what is left of the chunk being filled
    uint64_t taken_bytes; // by this recording
} sn_gpu_staging;

typedef struct sn_gpu_functions {
    const char* name;
    size_t device_size;
    size_t resource_sizes[SN_GPU_KIND_COUNT];
    bool keeps_destroyed; // a destroyed resource's struct stays, so that a later use of it is caught

    sn_status (*count_devices)(sn_context* context, uint32_t* count, sn_diagnostic* error);

    // These get zeroed structs with the shared part filled in. `destroy` and `release` also follow a failure.
    sn_status (*create)(sn_gpu* gpu, const sn_gpu_options* options, sn_diagnostic* error);
    void (*destroy)(sn_gpu* gpu);
    sn_status (*create_resource)(sn_gpu* gpu, sn_gpu_resource* resource, sn_diagnostic* error);
    void (*release)(sn_gpu* gpu, sn_gpu_resource* resource);

    // A recording that failed is never submitted; the next `begin` drops it.
    sn_status (*begin)(sn_gpu* gpu, bool timed, sn_diagnostic* error);
    sn_status (*wait)(sn_gpu* gpu, uint64_t serial, sn_diagnostic* error); // for all up to `serial`

    // These report a failure with sn_gpu_fail.
    void (*submit)(sn_gpu* gpu, sn_gpu_texture* present);
    void (*copy_to_buffer)(sn_gpu* gpu, sn_gpu_span from, sn_gpu_buffer* to, uint64_t offset);
    void (*copy_to_texture)(sn_gpu* gpu, sn_gpu_span from, sn_gpu_texture* to, uint32_t level);
    void (*copy_from_texture)(sn_gpu* gpu, sn_gpu_texture* from, uint32_t level, sn_gpu_span to);
    void (*copy_from_buffer)(sn_gpu* gpu, sn_gpu_span from, sn_gpu_span to);
    void (*generate_mips)(sn_gpu* gpu, sn_gpu_texture* texture);
    void (*dispatch)(sn_gpu* gpu, uint32_t groups_x, uint32_t groups_y, uint32_t groups_z);
    void (*dispatch_indirect)(sn_gpu* gpu, sn_gpu_span counts);
    void (*mark)(sn_gpu* gpu, uint32_t timer);
    void (*begin_pass)(sn_gpu* gpu, const sn_gpu_pass_desc* desc);
    void (*set_viewport)(sn_gpu* gpu, sn_gpu_rect area);
    void (*set_scissor)(sn_gpu* gpu, sn_gpu_rect area);
    void (*end_pass)(sn_gpu* gpu);
    void (*draw)(sn_gpu* gpu, const sn_gpu_draw_desc* desc);
} sn_gpu_functions;

// A backend's own struct begins with this.
struct sn_gpu {
    const sn_gpu_functions* functions;
    sn_context* context;
    sn_gpu_info info;   // the backend fills this in
    sn_gpu_stats stats; // and keeps these
    sn_surface surface;
    bool has_surface;
    uint64_t memory_limit, counted_bytes;
    uint64_t resource_count; // ever made

    uint64_t serial;   // of the latest recording, from 1
    uint64_t finished; // the device is done with every recording up to this one
    sn_gpu_recording recording;
    sn_diagnostic failure; // the first of this recording, or SN_OK
    sn_diagnostic invalid; // the first validation error that no call has reported yet, or SN_OK
    sn_gpu_staging staging;

    sn_gpu_resource* retired;    // destroyed, but the device may still use them
    sn_gpu_resource* tombstones; // see keeps_destroyed
    sn_gpu_sampler* samplers[SN_GPU_SAMPLER_COUNT];
};

const sn_gpu_functions* sn_vk_get_functions(void);
const sn_gpu_functions* sn_gl_get_functions(void);
const sn_gpu_functions* sn_null_get_functions(void);

// Notes a failure for the submit to report, unless there was an earlier one.
void sn_gpu_fail(sn_gpu* gpu, sn_status code, const char* format, ...) SN_PRINTF(3, 4);

// Logs a message of the driver's validation. An error also fails the next submit or wait.
void sn_gpu_report_validation(sn_gpu* gpu, bool is_error, const char* name, const char* message);

// Keeps the statistics of memory, for a backend where each buffer and texture is an allocation.
void sn_gpu_count_allocation(sn_gpu* gpu, const sn_gpu_resource* resource, bool is_made);

// Where to describe such a failure: NULL if there was an earlier one.
static inline sn_diagnostic* sn_gpu_get_failure(sn_gpu* gpu) {
    return gpu->failure.code == SN_OK ? &gpu->failure : NULL;
}

// Marks a resource as needed by this recording. False, and a failure of `call`, if it is NULL or destroyed.
bool sn_gpu_use(sn_gpu* gpu, void* resource, const char* call);

static inline uint64_t sn_gpu_slots_get_all(const sn_gpu_slots* slots) {
    return slots->uniform_buffers | slots->storage_buffers | slots->textures | slots->images;
}

static inline uint32_t sn_gpu_get_level_extent(uint32_t extent, uint32_t level) {
    return SN_MAX(extent >> level, 1u);
}

static inline uint32_t sn_gpu_get_layer_count(const sn_gpu_texture_desc* desc) {
    return desc->cube ? 6 : SN_MAX(desc->layer_count, 1u);
}

static inline sn_gpu_rect sn_gpu_get_level_area(const sn_gpu_texture_desc* desc, uint32_t level) {
    return (sn_gpu_rect){0, 0, sn_gpu_get_level_extent(desc->width, level),
                         sn_gpu_get_level_extent(desc->height, level)};
}

static inline bool sn_gpu_format_has_blocks(sn_gpu_format format) {
    return format >= SN_GPU_BC5;
}

static inline uint32_t sn_gpu_pass_count_colors(const sn_gpu_pass_desc* desc) {
    uint32_t count = 0;
    while (count < SN_GPU_MAX_COLORS && desc->colors[count]) {
        count++;
    }
    return count;
}

// As sn_gpu_use, and checks that the span lies in its buffer.
bool sn_gpu_use_span(sn_gpu* gpu, sn_gpu_span span, const char* call);

// Whether a level can be copied to or from: it exists, and has one sample.
bool sn_gpu_can_copy_level(const sn_gpu_texture_desc* desc, uint32_t level);

// NULL if the description has none. Neither looks at the device's limits.
const char* sn_gpu_find_texture_fault(const sn_gpu_texture_desc* desc);
const char* sn_gpu_find_pipeline_fault(const sn_gpu_pipeline_desc* desc, const sn_gpu_slots* slots);

sn_status sn_gpu_create_heap_buffer(sn_gpu* gpu, sn_gpu_heap heap, uint64_t size, sn_gpu_buffer** buffer,
                                    sn_diagnostic* error);

// Frees the destroyed resources that the device is done with.
void sn_gpu_release_finished(sn_gpu* gpu);

// Frees what the layer itself still holds. The device is idle.
void sn_gpu_release_all(sn_gpu* gpu);

// Readies staging for a new recording, and gives back the chunks that have long been idle.
void sn_gpu_begin_staging(sn_gpu* gpu);

// Mapped memory that is this recording's until it has finished. On failure its buffer is NULL.
sn_gpu_span sn_gpu_take_staging(sn_gpu* gpu, sn_gpu_heap heap, uint64_t size);
void sn_gpu_free_staging(sn_gpu* gpu);
