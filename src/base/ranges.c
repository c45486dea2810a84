// A range allocator over a sorted list of gaps.
#include "base/ranges.h"

#include <string.h>

bool sn_ranges_init(sn_ranges* ranges, sn_context* context, uint64_t size) {
    *ranges = (sn_ranges){.context = context};
    return SN_ARRAY_PUSH(context, ranges->gaps, (sn_range){0, size});
}

void sn_ranges_free(sn_ranges* ranges) {
    sn_free(ranges->context, ranges->gaps.items);
    *ranges = (sn_ranges){0};
}

// Puts `count` gaps where `old_count` stood.
static void replace_gaps(sn_ranges* ranges, uint32_t first, uint32_t old_count, const sn_range* gaps,
                         uint32_t count) {
    sn_range* at = ranges->gaps.items + first;
    memmove(at + count, at + old_count, (ranges->gaps.count - first - old_count) * sizeof *at);
    memcpy(at, gaps, count * sizeof *at);
    ranges->gaps.count = ranges->gaps.count - old_count + count;
}

sn_status sn_ranges_take(sn_ranges* ranges, uint64_t size, uint64_t alignment, sn_range* range) {
    // There is never more than one gap between two taken ranges.
    if (!SN_ARRAY_RESERVE(ranges->context, ranges->gaps, (size_t)ranges->taken_count + 2)) {
        return SN_ERROR_OUT_OF_MEMORY;
    }
    // From the end, because the slivers that alignment leaves collect at the start.
    for (uint32_t i = ranges->gaps.count; i-- > 0;) {
        sn_range gap = ranges->gaps.items[i];
        uint64_t skipped = (0 - gap.offset) & (alignment - 1);
        if (skipped > gap.size || size > gap.size - skipped) {
            continue;
        }
        *range = (sn_range){gap.offset + skipped, size};
        sn_range left[2];
        uint32_t left_count = 0;
        if (skipped > 0) {
            left[left_count++] = (sn_range){gap.offset, skipped};
        }
        if (skipped + size < gap.size) {
            left[left_count++] = (sn_range){range->offset + size, gap.size - skipped - size};
        }
        replace_gaps(ranges, i, 1, left, left_count);
        ranges->taken_count++;
        return SN_OK;
    }
    return SN_ERROR_LIMIT;
}

void sn_ranges_give_back(sn_ranges* ranges, sn_range range) {
    const sn_range* gaps = ranges->gaps.items;
    uint32_t after = 0;
    for (uint32_t end = ranges->gaps.count; after < end;) {
        uint32_t middle = after + (end - after) / 2;
        if (gaps[middle].offset < range.offset) {
            after = middle + 1;
        } else {
            end = middle;
        }
    }

    uint32_t first = after;
    if (after < ranges->gaps.count && gaps[after].offset == range.offset + range.size) {
        range.size += gaps[after++].size;
    }
    if (first > 0 && gaps[first - 1].offset + gaps[first - 1].size == range.offset) {
        first--;
        range = (sn_range){gaps[first].offset, gaps[first].size + range.size};
    }
    replace_gaps(ranges, first, after - first, &range, 1);
    ranges->taken_count--;
}
