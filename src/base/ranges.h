// Hands out ranges of an address space that lives elsewhere, such as GPU memory.
#pragma once

#include "base/array.h"

typedef struct sn_range {
    uint64_t offset, size;
} sn_range;

typedef struct sn_ranges {
    sn_context* context;
    SN_ARRAY(sn_range) gaps; // in address order; no two touch
    uint32_t taken_count;
} sn_ranges;

// False if the heap is full.
bool sn_ranges_init(sn_ranges* ranges, sn_context* context, uint64_t size);
void sn_ranges_free(sn_ranges* ranges);

// Takes from a gap that fits. `size` is not 0 and `alignment` is a power of two. SN_ERROR_LIMIT if none
// does, SN_ERROR_OUT_OF_MEMORY if the heap is full.
sn_status sn_ranges_take(sn_ranges* ranges, uint64_t size, uint64_t alignment, sn_range* range);

// Cannot fail: taking reserves what giving back needs.
void sn_ranges_give_back(sn_ranges* ranges, sn_range range);
