// The frame's arrays on the GPU: written whole for every frame, and grown when it outgrows them.
#include "render/renderer.h"

#include <string.h>

#define SMALLEST_BUFFER 4096u

// One thread cannot fill the bus, so a large array is copied in pieces of this size.
#define BYTES_PER_PIECE (512u << 10)

typedef struct frame_array {
    const char* name;
    const void* items;
    uint64_t bytes;
} frame_array;

#define FRAME_ARRAY(name, array) \
    ((frame_array){name, (array).items, (uint64_t)(array).count * sizeof *(array).items})

static frame_array get_array(const sn_frame* frame, uint32_t slot) {
    switch (slot) {
    case SLOT_INSTANCES:
        return FRAME_ARRAY("instances", frame->instances);
    case SLOT_TRANSFORMS:
        return FRAME_ARRAY("matrices", frame->transforms);
    case SLOT_VALUES:
        return FRAME_ARRAY("material values", frame->values);
    default:
        return FRAME_ARRAY("morph weights", frame->morphs);
    }
}

static sn_status fit_buffer(sn_renderer* renderer, sn_frame_buffer* buffer, frame_array array,
                            sn_diagnostic* error) {
    if (buffer->buffer && buffer->size >= array.bytes) {
        return SN_OK;
    }
    uint64_t limit = sn_gpu_get_info(renderer->gpu)->max_storage_bytes;
    if (array.bytes > limit) {
        return SN_FAIL(error, SN_ERROR_LIMIT,
                       "the frame's %s take %llu MiB, more than the device's limit of %llu MiB", array.name,
                       (unsigned long long)(array.bytes >> 20) + 1, (unsigned long long)(limit >> 20));
    }
    sn_frame_buffer grown = {.size = SN_MIN(SN_MAX(array.bytes + array.bytes / 4, SMALLEST_BUFFER), limit)};
    sn_status status = sn_gpu_create_buffer(renderer->gpu, grown.size, &grown.buffer, error);
    if (status == SN_OK) {
        sn_gpu_destroy_buffer(renderer->gpu, buffer->buffer);
        *buffer = grown;
    }
    return status;
}

sn_status sn_renderer_fit_frame_buffers(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error) {
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && i < SN_FRAME_BUFFER_COUNT; i++) {
        status =
            fit_buffer(renderer, &renderer->frame_buffers[i], get_array(frame, SLOT_INSTANCES + i), error);
    }
    return status;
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
    uint8_t* staged = bytes > 0 ? sn_gpu_write_buffer(renderer->gpu, buffer, offset, bytes) : NULL;
    if (staged) {
        copy job = {staged, (const uint8_t*)items + offset, bytes};
        sn_context_parallel_for(renderer->context, (uint32_t)((bytes - 1) / BYTES_PER_PIECE + 1), 1,
                                copy_pieces, &job);
    }
}

static void upload_each_entity(sn_renderer* renderer, sn_gpu_buffer* buffer, const sn_frame* frame) {
    for (uint32_t i = 0, begin = 0; i < frame->entity_ends.count; begin = frame->entity_ends.items[i++]) {
        upload(renderer, buffer, frame->transforms.items, begin * sizeof(sn_affine),
               (frame->entity_ends.items[i] - begin) * sizeof(sn_affine));
    }
}

void sn_renderer_record_frame_upload(sn_renderer* renderer, const sn_frame* frame) {
    for (uint32_t i = 0; i < SN_FRAME_BUFFER_COUNT; i++) {
        uint32_t slot = SLOT_INSTANCES + i;
        const sn_frame_buffer* buffer = &renderer->frame_buffers[i];
        frame_array array = get_array(frame, slot);
        if (slot == SLOT_TRANSFORMS && renderer->options.unbatched) {
            upload_each_entity(renderer, buffer->buffer, frame);
        } else {
            upload(renderer, buffer->buffer, array.items, 0, array.bytes);
        }
        sn_gpu_set_buffer(renderer->gpu, slot, buffer->buffer, 0, buffer->size);
    }
}
