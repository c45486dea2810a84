// Growing an array.
#include "base/array.h"

#include <string.h>

bool sn_array_grow(sn_context* context, void* items, uint32_t count, uint32_t* capacity, size_t needed,
                   size_t item_size) {
    // SN_NONE must never be a valid index.
    if (needed >= SN_NONE) {
        return false;
    }
    size_t doubled = SN_MIN((size_t)*capacity * 2, (size_t)SN_NONE - 1);
    size_t new_capacity = SN_MAX(needed, doubled);
    void* grown = sn_alloc(context, new_capacity, item_size);
    if (!grown) {
        return false;
    }

    void* old;
    memcpy(&old, items, sizeof old);
    if (count > 0) {
        memcpy(grown, old, count * item_size);
    }
    sn_free(context, old);
    memcpy(items, &grown, sizeof grown);
    *capacity = (uint32_t)new_capacity;
    return true;
}
