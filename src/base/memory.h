// Allocation through a context. Every call here can fail, and none aborts.
#pragma once

#include <sinew/base.h>

#define SN_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define SN_ALWAYS_INLINE static inline __attribute__((always_inline))

#define SN_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SN_MAX(a, b) ((a) > (b) ? (a) : (b))

// Of every block from sn_alloc: a cache line, and enough for any SIMD load.
#define SN_ALIGNMENT 64

// `alignment` is a power of two.
static inline size_t sn_align_up(size_t value, size_t alignment) {
    return (value + alignment - 1) & ~(alignment - 1);
}

// Room for `count` elements, or NULL if the heap is full or the size overflows. A count of 0 succeeds.
void* sn_alloc(sn_context* context, size_t count, size_t element_size);
void* sn_alloc_zeroed(sn_context* context, size_t count, size_t element_size);
void sn_free(sn_context* context, void* memory);

// Many allocations with one lifetime, for one thread at a time. Start from {.context = context}.
typedef struct sn_arena {
    sn_context* context;
    struct sn_arena_block* blocks;
    uint8_t* next;
    size_t room;
    size_t grown_bytes;
} sn_arena;

// As sn_alloc, but aligned to 16 bytes.
void* sn_arena_alloc(sn_arena* arena, size_t count, size_t element_size);
void* sn_arena_alloc_zeroed(sn_arena* arena, size_t count, size_t element_size);
void* sn_arena_copy(sn_arena* arena, const void* source, size_t count, size_t element_size);

// Copies `length` bytes and ends them with a zero.
char* sn_arena_copy_text(sn_arena* arena, const char* text, size_t length);

// Frees everything. The arena can be used again.
void sn_arena_free(sn_arena* arena);
