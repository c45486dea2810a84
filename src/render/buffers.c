// The working buffers, and writing a frame's data to them.
#include "render/renderer.h"

#include <string.h>

#define SMALLEST_BUFFER 4096u

// One thread cannot fill the bus, so a large array is copied in pieces of this size.
#define BYTES_PER_PIECE (512u << 10)

static const struct {
    uint32_t slot;
    const char* content; // for messages
} buffer_uses[SN_BUFFER_COUNT] = {
    [SN_BUFFER_VIEW] = {SLOT_VIEW, "view"},
    [SN_BUFFER_VALUES] = {SLOT_VALUES, "material values"},
    [SN_BUFFER_INSTANCES] = {SLOT_INSTANCES, "instances"},
    [SN_BUFFER_TRANSFORMS] = {SLOT_TRANSFORMS, "matrices"},
    [SN_BUFFER_MORPHS] = {SLOT_MORPHS, "morph weights"},
    [SN_BUFFER_CROWD_INSTANCES] = {SLOT_INSTANCES, "parts of one member"},
    [SN_BUFFER_CROWD_TRANSFORMS] = {SLOT_TRANSFORMS, "matrices of one member"},
    [SN_BUFFER_CROWD_MORPHS] = {SLOT_MORPHS, "morph weights of one member"},
    [SN_BUFFER_VISIBLE_MEMBERS] = {SLOT_VISIBLE_MEMBERS, "visible members"},
    [SN_BUFFER_TOTALS] = {SLOT_TOTALS, "totals"},
    [SN_BUFFER_PARTS] = {SLOT_PARTS, "parts of one member"},
    [SN_BUFFER_DRAWS] = {SLOT_DRAWS, "draws"},
    [SN_BUFFER_GROUPS] = {SLOT_GROUPS, "groups of draws"},
    [SN_BUFFER_CLUSTERS] = {SLOT_CLUSTERS, "clusters of one instance"},
    [SN_BUFFER_QUEUE] = {SLOT_QUEUE, "large triangles"},
    [SN_BUFFER_VISIBILITY] = {SLOT_VISIBILITY, "samples for the compute rasteriser"},
    [SN_BUFFER_SAMPLE_LIGHT] = {SLOT_SAMPLE_LIGHT, "samples for the compute rasteriser"},
    [SN_BUFFER_BINS] = {SLOT_BINS, "materials"},
    [SN_BUFFER_PIXELS] = {SLOT_PIXELS, "pixels to shade"},
    [SN_BUFFER_LIGHTS] = {SLOT_LIGHTS, "lights"},
    [SN_BUFFER_LIGHT_SLABS] = {SLOT_LIGHT_SLABS, "clusters of lights"},
    [SN_BUFFER_SHADOW_MAPS] = {SLOT_SHADOW_MAPS, "shadow maps"},
    [SN_BUFFER_LINES] = {SLOT_OVERLAY_ITEMS, "lines"},
    [SN_BUFFER_OVERLAY_VERTICES] = {SLOT_OVERLAY_ITEMS, "overlay vertices"},
    [SN_BUFFER_OVERLAY_INDICES] = {SLOT_OVERLAY_INDICES, "overlay indices"},
};

// What was recorded with the old buffer keeps it, and its content is not needed any more.
static sn_status grow(sn_renderer* renderer, sn_buffer_id id, uint64_t bytes) {
    const sn_gpu_info* info = sn_gpu_get_info(renderer->gpu);
    uint64_t limit = SN_MIN(info->max_storage_bytes, info->max_buffer_bytes);
    if (bytes > limit) {
        return SN_FAIL(&renderer->failure, SN_ERROR_LIMIT,
                       "the frame's %s take %llu MiB, more than the device's limit of %llu MiB",
                       buffer_uses[id].content, (unsigned long long)(bytes >> 20) + 1,
                       (unsigned long long)(limit >> 20));
    }
    sn_working_buffer grown = {.size = SN_MIN(SN_MAX(bytes + bytes / 8, SMALLEST_BUFFER), limit)};
    sn_status status = sn_gpu_create_buffer(renderer->gpu, grown.size, &grown.buffer, &renderer->failure);
    if (status == SN_OK) {
        sn_gpu_destroy_buffer(renderer->gpu, renderer->buffers[id].buffer);
        renderer->buffers[id] = grown;
    }
    return status;
}

sn_gpu_buffer* sn_renderer_bind_buffer(sn_renderer* renderer, sn_buffer_id id, uint64_t bytes) {
    const sn_working_buffer* working = &renderer->buffers[id];
    if (renderer->failure.code != SN_OK ||
        ((!working->buffer || working->size < bytes) && grow(renderer, id, bytes) != SN_OK)) {
        return NULL;
    }
    sn_gpu_set_buffer(renderer->gpu, buffer_uses[id].slot, working->buffer, 0, working->size);
    return working->buffer;
}

typedef struct copy {
    uint8_t* to;
    const uint8_t* from;
    uint64_t bytes;
} copy;

static void copy_pieces(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const copy* job = data;
    uint64_t first = (uint64_t)begin * BYTES_PER_PIECE;
    memcpy(job->to + first, job->from + first, SN_MIN((uint64_t)end * BYTES_PER_PIECE, job->bytes) - first);
}

static void upload(sn_renderer* renderer, sn_gpu_buffer* buffer, const void* items, uint64_t offset,
                   uint64_t bytes) {
    uint8_t* staged = buffer && bytes > 0 ? sn_gpu_write_buffer(renderer->gpu, buffer, offset, bytes) : NULL;
    if (staged) {
        copy job = {staged, (const uint8_t*)items + offset, bytes};
        sn_context_parallel_for(renderer->context, (uint32_t)((bytes - 1) / BYTES_PER_PIECE + 1), 1,
                                copy_pieces, &job);
    }
}

void sn_renderer_upload_buffer(sn_renderer* renderer, sn_buffer_id id, const void* items, uint64_t bytes) {
    upload(renderer, sn_renderer_bind_buffer(renderer, id, bytes), items, 0, bytes);
}

static void upload_each_entity(sn_renderer* renderer, const sn_frame* frame) {
    sn_gpu_buffer* buffer =
        sn_renderer_bind_buffer(renderer, SN_BUFFER_TRANSFORMS, frame->transforms.count * sizeof(sn_affine));
    for (uint32_t i = 0, begin = 0; i < frame->entity_ends.count; begin = frame->entity_ends.items[i++]) {
        upload(renderer, buffer, frame->transforms.items, begin * sizeof(sn_affine),
               (frame->entity_ends.items[i] - begin) * sizeof(sn_affine));
    }
}

void sn_renderer_upload_frame(sn_renderer* renderer, const sn_frame* frame) {
    sn_renderer_upload_values(renderer, frame);
    SN_UPLOAD_ARRAY(renderer, SN_BUFFER_INSTANCES, frame->instances);
    SN_UPLOAD_ARRAY(renderer, SN_BUFFER_MORPHS, frame->morphs);
    if (renderer->options.unbatched) {
        upload_each_entity(renderer, frame);
    } else {
        SN_UPLOAD_ARRAY(renderer, SN_BUFFER_TRANSFORMS, frame->transforms);
    }
}

void sn_renderer_begin_view(sn_renderer* renderer, const sn_frame* frame) {
    sn_renderer_upload_view(renderer, frame, &frame->camera);
    if (frame->crowds.count > 0) {
        sn_renderer_upload_buffer(renderer, SN_BUFFER_TOTALS, &(sn_crowd_totals){0}, sizeof(sn_crowd_totals));
    }
}

void sn_renderer_bind_entities(sn_renderer* renderer) {
    for (sn_buffer_id id = SN_BUFFER_INSTANCES; id <= SN_BUFFER_MORPHS; id++) {
        sn_renderer_bind_buffer(renderer, id, 0);
    }
}
