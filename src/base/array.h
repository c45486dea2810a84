// A growable array of any type. Zero is an empty one; free it with sn_free(context, array.items).
// The macros evaluate `array` more than once.
#pragma once

#include "base/memory.h"

#define SN_ARRAY(type)            \
    struct {                      \
        __typeof__(type)* items;  \
        uint32_t count, capacity; \
    }

// Makes room for `needed` items in all, keeping the first `count`. False, and unchanged, if it cannot.
#define SN_ARRAY_RESERVE(context, array, needed) \
    sn_array_reserve(context, &(array).items, (array).count, &(array).capacity, needed, sizeof *(array).items)

// Sets the count; new items are not initialised. False if it cannot.
#define SN_ARRAY_RESIZE(context, array, needed) \
    (SN_ARRAY_RESERVE(context, array, needed) && ((array).count = (uint32_t)(needed), true))

// Appends a value. False if it cannot.
#define SN_ARRAY_PUSH(context, array, ...)                          \
    (SN_ARRAY_RESERVE(context, array, (size_t)(array).count + 1) && \
     ((array).items[(array).count] = (__VA_ARGS__), (array).count++, true))

// `items` is the address of the array's pointer.
bool sn_array_grow(sn_context* context, void* items, uint32_t count, uint32_t* capacity, size_t needed,
                   size_t item_size);

static inline bool sn_array_reserve(sn_context* context, void* items, uint32_t count, uint32_t* capacity,
                                    size_t needed, size_t item_size) {
    return needed <= *capacity || sn_array_grow(context, items, count, capacity, needed, item_size);
}
