// Mapped memory for copies: chunks that recordings take in turn, and that go back once nothing wants them.
#include "gpu/backend.h"

enum {
    ALIGNMENT = 64, // a cache line, so that threads that fill neighbouring writes share none
    SMALLEST_CHUNK = 256 << 10,
    LARGEST_SHARED_CHUNK = 16 << 20,
    // A chunk more than this many times too large is passed over; small writes would keep it alive for ever.
    OVERSIZE_FACTOR = 4,
    IDLE_RECORDINGS = 8,
};

void sn_gpu_begin_staging(sn_gpu* gpu) {
    sn_gpu_staging* staging = &gpu->staging;
    staging->room = (sn_gpu_span){0};
    staging->taken_bytes = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < staging->chunks.count; i++) {
        sn_gpu_buffer* chunk = staging->chunks.items[i];
        if (chunk->resource.last_use + IDLE_RECORDINGS < gpu->serial) {
            sn_gpu_destroy_buffer(gpu, chunk);
        } else {
            staging->chunks.items[kept++] = chunk;
        }
    }
    staging->chunks.count = kept;
}

static sn_gpu_buffer* find_idle_chunk(const sn_gpu* gpu, sn_gpu_heap heap, uint64_t size) {
    sn_gpu_buffer* best = NULL;
    for (uint32_t i = 0; i < gpu->staging.chunks.count; i++) {
        sn_gpu_buffer* chunk = gpu->staging.chunks.items[i];
        bool suits = chunk->heap == heap && chunk->size >= size && chunk->size <= size * OVERSIZE_FACTOR;
        if (suits && chunk->resource.last_use <= gpu->finished && (!best || chunk->size < best->size)) {
            best = chunk;
        }
    }
    return best;
}

static sn_gpu_buffer* add_chunk(sn_gpu* gpu, sn_gpu_heap heap, uint64_t size) {
    sn_gpu_staging* staging = &gpu->staging;
    if (!SN_ARRAY_RESERVE(gpu->context, staging->chunks, (size_t)staging->chunks.count + 1)) {
        sn_fail_memory(sn_gpu_get_failure(gpu));
        return NULL;
    }
    // Headroom, so that a write that grows a little every frame does not need a new chunk every frame.
    uint64_t roomy = SN_MAX(size, SN_MIN(size + size / 8, gpu->info.max_buffer_bytes));
    sn_gpu_buffer* chunk;
    if (sn_gpu_create_heap_buffer(gpu, heap, roomy, &chunk, sn_gpu_get_failure(gpu)) == SN_OK) {
        staging->chunks.items[staging->chunks.count++] = chunk;
    }
    return chunk;
}

sn_gpu_span sn_gpu_take_staging(sn_gpu* gpu, sn_gpu_heap heap, uint64_t size) {
    sn_gpu_staging* staging = &gpu->staging;
    uint64_t padded = sn_align_up(size, ALIGNMENT);
    sn_gpu_span room = staging->room;
    if (!room.buffer || room.buffer->heap != heap || room.size < padded) {
        // Chunks grow with the recording, so that many writes need few of them.
        uint64_t shared = SN_MIN(SN_MAX(staging->taken_bytes, SMALLEST_CHUNK), LARGEST_SHARED_CHUNK);
        uint64_t wanted = SN_MAX(padded, shared);
        sn_gpu_buffer* chunk = find_idle_chunk(gpu, heap, wanted);
        chunk = chunk ? chunk : add_chunk(gpu, heap, wanted);
        if (!chunk) {
            return (sn_gpu_span){0};
        }
        chunk->resource.last_use = gpu->serial;
        room = (sn_gpu_span){chunk, 0, chunk->size};
    }
    sn_gpu_span rest = {room.buffer, room.offset + padded, room.size - padded};
    if (rest.buffer == staging->room.buffer || rest.size > staging->room.size) {
        staging->room = rest;
    }
    staging->taken_bytes += padded;
    return (sn_gpu_span){room.buffer, room.offset, size};
}

void sn_gpu_free_staging(sn_gpu* gpu) {
    for (uint32_t i = 0; i < gpu->staging.chunks.count; i++) {
        sn_gpu_destroy_buffer(gpu, gpu->staging.chunks.items[i]);
    }
    sn_free(gpu->context, gpu->staging.chunks.items);
}
