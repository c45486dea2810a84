// Reading numbers that are stored from their lowest bit up, as KTX2 and both Basis formats store them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Reads zeros beyond its end, so that a decoder need only ask now and then whether all is well.
typedef struct sn_bits {
    const uint8_t* bytes;
    size_t size;
    size_t position; // in bits
    bool damaged;    // set by whoever reads something impossible
} sn_bits;

static inline bool sn_bits_are_sound(const sn_bits* bits) {
    return !bits->damaged && bits->position <= 8 * bits->size;
}

// `count` is at most 32.
static inline uint32_t sn_bits_peek(const sn_bits* bits, uint32_t count) {
    size_t first = bits->position / 8;
    uint64_t window = 0;
    if (first + sizeof window <= bits->size) {
        memcpy(&window, bits->bytes + first, sizeof window);
    } else if (first < bits->size) {
        memcpy(&window, bits->bytes + first, bits->size - first);
    }
    return (uint32_t)(window >> bits->position % 8 & ((UINT64_C(1) << count) - 1));
}

static inline uint32_t sn_bits_read(sn_bits* bits, uint32_t count) {
    uint32_t value = sn_bits_peek(bits, count);
    bits->position += count;
    return value;
}
