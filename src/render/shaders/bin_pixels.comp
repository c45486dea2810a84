#version 450
// Sorts the pixels that need shading into bins, one for each pipeline and set of textures. It runs twice: to
// count them, and once the bins have their places, to fill them.
#define VISIBILITY_ACCESS readonly
#include "lists.glsl"
#include "view.glsl"
#include "visibility.glsl"

layout(local_size_x = BIN_GROUP_SIDE, local_size_y = BIN_GROUP_SIDE) in;

layout(constant_id = 0) const bool FILLS = false;

layout(std430, binding = SLOT_CLUSTERS) readonly buffer Clusters {
    ListedCluster clusters[];
};

layout(std430, binding = SLOT_BINS) buffer Bins {
    uint item_count;
    Bin bins[];
};

layout(std430, binding = SLOT_PIXELS) writeonly buffer Items {
    uint items[];
};

// A workgroup counts its pixels in a small table first, so that a bin takes one global atomic from it and not
// hundreds. A bin whose row of the table another has claimed goes straight to memory.
const uint ROW_COUNT = 64u, NOBODY = ~0u;
shared uint owners[ROW_COUNT], counts[ROW_COUNT];

// Returns where the first of them goes, when filling.
uint add_to_bin(uint bin, uint count) {
    if (FILLS) {
        return bins[bin].first + atomicAdd(bins[bin].placed_count, count);
    }
    return atomicAdd(bins[bin].count, count);
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    if (lane < ROW_COUNT) {
        owners[lane] = NOBODY;
        counts[lane] = 0u;
    }
    barrier();

    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    uint numbers[4], masks[4], rows[4], places[4];
    for (uint i = 0u; i < SAMPLE_COUNT; i++) {
        numbers[i] = all(lessThan(pixel, view.size)) ? visibility[get_first_sample(pixel) + i].x : 0u;
    }
    for (uint i = 0u; i < SAMPLE_COUNT; i++) {
        masks[i] = 0u;
        for (uint other = 0u; other < SAMPLE_COUNT; other++) {
            masks[i] |= numbers[other] == numbers[i] ? 1u << other : 0u;
        }
        // A triangle's first sample stands for all of them.
        if (numbers[i] == 0u || findLSB(masks[i]) != i) {
            masks[i] = 0u;
            continue;
        }
        uint bin = clusters[(numbers[i] - 1u) >> TRIANGLE_BITS].tag >> TAG_BIN_SHIFT;
        uint owner = atomicCompSwap(owners[bin % ROW_COUNT], NOBODY, bin);
        rows[i] = owner == NOBODY || owner == bin ? bin % ROW_COUNT : NOBODY;
        places[i] = rows[i] != NOBODY ? atomicAdd(counts[rows[i]], 1u) : add_to_bin(bin, 1u);
    }
    barrier();
    if (lane < ROW_COUNT && counts[lane] > 0u) {
        counts[lane] = add_to_bin(owners[lane], counts[lane]);
    }
    barrier();

    for (uint i = 0u; FILLS && i < SAMPLE_COUNT; i++) {
        if (masks[i] != 0u) {
            items[places[i] + (rows[i] != NOBODY ? counts[rows[i]] : 0u)] =
                masks[i] << SAMPLE_MASK_SHIFT | uint(pixel.y * view.size.x + pixel.x);
        }
    }
}
