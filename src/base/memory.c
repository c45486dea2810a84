// Counted allocation, and arenas.
#include "base/memory.h"

#include "base/context.h"

#include <string.h>

// No heap is this large, and sums of a few such sizes cannot overflow.
#define MAX_BYTES (SIZE_MAX / 4)

enum {
    ARENA_ALIGNMENT = 16,
    ARENA_MIN_BLOCK = 8 << 10,
    ARENA_MAX_BLOCK = 1 << 20,
};

static bool get_byte_count(size_t count, size_t element_size, size_t* bytes) {
    return !__builtin_mul_overflow(count, element_size, bytes) && *bytes <= MAX_BYTES;
}

// A block's size is kept in a header before it, which is as long as the alignment.
void* sn_alloc(sn_context* context, size_t count, size_t element_size) {
    size_t bytes;
    if (!get_byte_count(count, element_size, &bytes)) {
        return NULL;
    }
    bytes += SN_ALIGNMENT;
    uint8_t* header = context->allocator.allocate(context->allocator.user, bytes, SN_ALIGNMENT);
    if (!header) {
        return NULL;
    }
    memcpy(header, &bytes, sizeof bytes);
    atomic_fetch_add_explicit(&context->live_bytes, bytes, memory_order_relaxed);
    return header + SN_ALIGNMENT;
}

void* sn_alloc_zeroed(sn_context* context, size_t count, size_t element_size) {
    void* memory = sn_alloc(context, count, element_size);
    return memory ? memset(memory, 0, count * element_size) : NULL;
}

void sn_free(sn_context* context, void* memory) {
    if (!memory) {
        return;
    }
    uint8_t* header = (uint8_t*)memory - SN_ALIGNMENT;
    size_t bytes;
    memcpy(&bytes, header, sizeof bytes);
    atomic_fetch_sub_explicit(&context->live_bytes, bytes, memory_order_relaxed);
    context->allocator.release(context->allocator.user, header, bytes);
}

struct sn_arena_block {
    struct sn_arena_block* next;
    _Alignas(ARENA_ALIGNMENT) uint8_t bytes[];
};

static uint8_t* add_block(sn_arena* arena, size_t bytes) {
    struct sn_arena_block* block = sn_alloc(arena->context, 1, sizeof *block + bytes);
    if (!block) {
        return NULL;
    }
    block->next = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

void* sn_arena_alloc(sn_arena* arena, size_t count, size_t element_size) {
    size_t bytes;
    if (!get_byte_count(count, element_size, &bytes)) {
        return NULL;
    }
    bytes = sn_align_up(SN_MAX(bytes, 1), ARENA_ALIGNMENT);

    if (bytes > arena->room) {
        size_t block_bytes = SN_MIN(SN_MAX(arena->grown_bytes, ARENA_MIN_BLOCK), ARENA_MAX_BLOCK);
        // A large request gets a block to itself, so that the room in the current one is not lost.
        if (bytes > block_bytes / 4) {
            return add_block(arena, bytes);
        }
        uint8_t* block = add_block(arena, block_bytes);
        if (!block) {
            return NULL;
        }
        arena->next = block;
        arena->room = block_bytes;
        arena->grown_bytes += block_bytes;
    }
    void* memory = arena->next;
    arena->next += bytes;
    arena->room -= bytes;
    return memory;
}

void* sn_arena_alloc_zeroed(sn_arena* arena, size_t count, size_t element_size) {
    void* memory = sn_arena_alloc(arena, count, element_size);
    return memory ? memset(memory, 0, count * element_size) : NULL;
}

void* sn_arena_copy(sn_arena* arena, const void* source, size_t count, size_t element_size) {
    void* memory = sn_arena_alloc(arena, count, element_size);
    return memory && count > 0 ? memcpy(memory, source, count * element_size) : memory;
}

char* sn_arena_copy_text(sn_arena* arena, const char* text, size_t length) {
    char* copy = sn_arena_alloc(arena, length + 1, 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

void sn_arena_free(sn_arena* arena) {
    while (arena->blocks) {
        struct sn_arena_block* block = arena->blocks;
        arena->blocks = block->next;
        sn_free(arena->context, block);
    }
    *arena = (sn_arena){.context = arena->context};
}
