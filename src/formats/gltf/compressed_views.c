// Buffer views under EXT_meshopt_compression or KHR_meshopt_compression, and their fallback buffers.
#include "formats/gltf/buffers.h"
#include "formats/gltf/properties.h"
#include "formats/meshopt/meshopt.h"

#include <inttypes.h>

typedef struct view_job {
    uint32_t view;
    sn_meshopt_stream stream;
    void* elements;
    bool is_decoded;
} view_job;

const sn_json_value* sn_gltf_find_meshopt(sn_gltf* gltf, const sn_json_value* object) {
    const sn_json_value* extensions = sn_gltf_find(gltf, object, "extensions", SN_JSON_OBJECT);
    const sn_json_value* newer = sn_gltf_find(gltf, extensions, "KHR_meshopt_compression", SN_JSON_OBJECT);
    return newer ? newer : sn_gltf_find(gltf, extensions, "EXT_meshopt_compression", SN_JSON_OBJECT);
}

void sn_gltf_mark_fallback_buffers(sn_gltf* gltf) {
    uint32_t count = gltf->collections[SN_GLTF_BUFFER].count;
    bool* is_needed = count > 1 ? sn_gltf_alloc_scratch(gltf, count, sizeof *is_needed) : NULL;
    if (!is_needed) {
        return;
    }
    SN_GLTF_FOR_EACH (gltf, view, SN_GLTF_VIEW) {
        const sn_json_value* extension = sn_gltf_find_meshopt(gltf, view);
        uint32_t plain = sn_gltf_require_index(gltf, view, "buffer", SN_GLTF_BUFFER);
        uint32_t needed =
            extension ? sn_gltf_require_index(gltf, extension, "buffer", SN_GLTF_BUFFER) : plain;
        if (sn_gltf_is_sound(gltf)) {
            is_needed[needed] = true;
            gltf->buffers[plain].is_fallback = !is_needed[plain];
            gltf->buffers[needed].is_fallback = false;
        }
    }
    sn_gltf_buffer* buffer = gltf->buffers;
    SN_GLTF_FOR_EACH (gltf, object, SN_GLTF_BUFFER) {
        buffer++->is_fallback |= sn_gltf_get_flag(gltf, sn_gltf_find_meshopt(gltf, object), "fallback");
    }
}

static sn_meshopt_stream read_stream(sn_gltf* gltf, const sn_json_value* extension) {
    static const char* const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES"};
    static const char* const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"};
    sn_gltf_bytes bytes = sn_gltf_get_buffer_range(gltf, extension);
    uint64_t count = sn_gltf_require_integer(gltf, extension, "count");
    uint64_t stride = sn_gltf_require_integer(gltf, extension, "byteStride");
    uint32_t mode = sn_gltf_to_choice(gltf, sn_gltf_require(gltf, extension, "mode", SN_JSON_STRING), modes,
                                      SN_COUNT_OF(modes));
    uint32_t filter = sn_gltf_to_choice(gltf, sn_gltf_find(gltf, extension, "filter", SN_JSON_STRING),
                                        filters, SN_COUNT_OF(filters));
    return (sn_meshopt_stream){.bytes = bytes.start,
                               .size = bytes.size,
                               .count = (size_t)SN_MIN(count, SIZE_MAX),
                               .stride = (size_t)SN_MIN(stride, SIZE_MAX),
                               .mode = (sn_meshopt_mode)mode,
                               .filter = (sn_meshopt_filter)filter};
}

// Gives the view its memory, which the job is to fill.
static view_job plan_job(sn_gltf* gltf, const sn_json_value* object, const sn_json_value* extension,
                         sn_gltf_view* view) {
    view_job job = {.view = (uint32_t)(view - gltf->views), .stream = read_stream(gltf, extension)};
    const sn_meshopt_stream* stream = &job.stream;
    uint64_t declared_size = sn_gltf_require_integer(gltf, object, "byteLength");
    const char* broken_rule = sn_meshopt_check(stream);
    uint64_t size = (uint64_t)stream->count * stream->stride;
    if (broken_rule) {
        sn_gltf_fail(gltf, extension, SN_ERROR_INVALID_VALUE,
                     "the meshopt stream of %zu bytes, for %zu elements of %zu bytes, is not valid: %s",
                     stream->size, stream->count, stream->stride, broken_rule);
    } else if (size != declared_size) {
        sn_gltf_fail(
            gltf, extension, SN_ERROR_COUNT_MISMATCH,
            "the meshopt stream holds %zu elements of %zu bytes, but its view has a byteLength of %" PRIu64,
            stream->count, stream->stride, declared_size);
    }
    if (sn_gltf_charge(gltf, extension, size)) {
        view->is_in_model = stream->mode != SN_MESHOPT_ATTRIBUTES && stream->stride == sizeof(uint32_t);
        sn_arena* arena = view->is_in_model ? &gltf->builder->model->arena : &gltf->scratch;
        job.elements = sn_arena_alloc(arena, stream->count, stream->stride);
        view->bytes = (sn_gltf_bytes){job.elements, (size_t)size};
    }
    if (!job.elements) {
        sn_gltf_fail_memory(gltf);
    }
    return job;
}

static void run_jobs(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    for (view_job* job = (view_job*)data + begin; begin < end; begin++, job++) {
        job->is_decoded = sn_meshopt_decode(&job->stream, job->elements);
    }
}

// Waking the other threads costs more than decoding a small file.
static uint32_t choose_grain(uint32_t job_count, uint64_t total_bytes) {
    const uint64_t bytes_a_range = 1 << 18;
    return (uint32_t)(job_count / (total_bytes / bytes_a_range + 1)) + 1;
}

static void refuse_stream(sn_gltf* gltf, const view_job* job) {
    uint32_t index = 0;
    SN_GLTF_FOR_EACH (gltf, object, SN_GLTF_VIEW) {
        if (index++ == job->view) {
            sn_gltf_fail(
                gltf, sn_gltf_find_meshopt(gltf, object), SN_ERROR_INVALID_VALUE,
                "the meshopt stream is damaged: its %zu bytes do not decode to %zu elements of %zu bytes",
                job->stream.size, job->stream.count, job->stream.stride);
        }
    }
}

void sn_gltf_decompress_views(sn_gltf* gltf, uint32_t count) {
    view_job* jobs = sn_gltf_alloc_scratch(gltf, count, sizeof *jobs);
    view_job* job = jobs;
    sn_gltf_view* view = gltf->views;
    uint64_t total_bytes = 0;
    SN_GLTF_FOR_EACH (gltf, object, SN_GLTF_VIEW) {
        const sn_json_value* extension = sn_gltf_find_meshopt(gltf, object);
        if (extension) {
            *job++ = plan_job(gltf, object, extension, view);
            total_bytes += view->bytes.size;
        }
        view++;
    }
    if (sn_gltf_is_sound(gltf)) {
        sn_context_parallel_for(gltf->context, count, choose_grain(count, total_bytes), run_jobs, jobs);
    }
    for (uint32_t i = 0; i < count && sn_gltf_is_sound(gltf); i++) {
        if (!jobs[i].is_decoded) {
            refuse_stream(gltf, &jobs[i]);
        }
    }
}
