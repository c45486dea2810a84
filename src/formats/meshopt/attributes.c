// Version 1 of the attribute stream of KHR_meshopt_compression (appendix A, mode 0).
//
// Elements come in blocks. An element is a row of four-byte channels, and a block holds each byte of each
// channel as a plane of deltas, which is packed in groups of 16.
#include "formats/meshopt/meshopt.h"

#include "base/memory.h"

#include <string.h>

#define GROUP_SIZE 16
#define CHANNEL_SIZE 4
#define MOST_BLOCK_ELEMENTS 256
#define MOST_BLOCK_BYTES 8192
#define LEAST_TAIL_SIZE 24 // also the most that a group takes, so one that starts in time can be read whole

enum {
    PLANE_NARROW_GROUPS,
    PLANE_WIDE_GROUPS,
    PLANE_ZERO,
    PLANE_LITERAL
};
enum {
    CHANNEL_BYTE_DELTAS,
    CHANNEL_SHORT_DELTAS,
    CHANNEL_ROTATED_XOR
};

typedef uint8_t group_bytes __attribute__((vector_size(GROUP_SIZE)));
typedef uint16_t group_shorts __attribute__((vector_size(GROUP_SIZE)));
typedef uint32_t group_words __attribute__((vector_size(GROUP_SIZE)));

#define ZIP_LOW_BYTES(a, b) \
    __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23)
#define ZIP_HIGH_BYTES(a, b) \
    __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)

typedef struct stream_reader {
    const uint8_t* next;
    const uint8_t* tail;
} stream_reader;

// NULL if the tail comes first.
static const uint8_t* take(stream_reader* reader, size_t size) {
    const uint8_t* start = reader->next;
    if (reader->tail - start < (ptrdiff_t)size) {
        return NULL;
    }
    reader->next += size;
    return start;
}

// Gives each of the first eight bytes' two fields a byte of its own, the upper field first.
static group_bytes split_fields(group_bytes packed, int field_bits) {
    group_bytes upper = (group_bytes)((group_shorts)packed >> field_bits);
    return ZIP_LOW_BYTES(upper, packed) & (uint8_t)((1 << field_bits) - 1);
}

// For groups of 2 or 4 bits a delta. One with every bit set stands for the next of the bytes that follow.
static inline const uint8_t* unpack_fields(const uint8_t* packed, int bits, uint8_t* deltas) {
    group_bytes fields;
    memcpy(&fields, packed, sizeof fields);
    fields = bits == 4 ? split_fields(fields, 4) : split_fields(split_fields(fields, 4), 2);
    memcpy(deltas, &fields, sizeof fields);

    uint64_t word;
    memcpy(&word, packed, sizeof word);
    word = __builtin_bswap64(word);
    word &= word << 1;
    uint64_t escapes = bits == 4 ? word & word << 2 & 0x8888888888888888 : word & 0xaaaaaaaa00000000;
    const uint8_t* escaped = packed + 2 * bits;
    while (escapes != 0) {
        int position = __builtin_clzll(escapes);
        deltas[position / bits] = *escaped++;
        escapes ^= UINT64_C(1) << (63 - position);
    }
    return escaped;
}

// A delta is zero, or the next of the bytes that follow. Unlike wider fields, these start at the lowest bit.
static const uint8_t* unpack_flags(const uint8_t* packed, uint8_t* deltas) {
    memset(deltas, 0, GROUP_SIZE);
    const uint8_t* escaped = packed + 2;
    for (uint32_t escapes = packed[0] | (uint32_t)packed[1] << 8; escapes != 0; escapes &= escapes - 1) {
        deltas[__builtin_ctz(escapes)] = *escaped++;
    }
    return escaped;
}

// `width` from 0 to 4 means 0, 1, 2, 4 or 8 bits a delta. Returns the end of the group.
static const uint8_t* unpack_group(const uint8_t* packed, unsigned width, uint8_t* deltas) {
    switch (width) {
    case 0:
        memset(deltas, 0, GROUP_SIZE);
        return packed;
    case 1:
        return unpack_flags(packed, deltas);
    case 2:
        return unpack_fields(packed, 2, deltas);
    case 3:
        return unpack_fields(packed, 4, deltas);
    default:
        memcpy(deltas, packed, GROUP_SIZE);
        return packed + GROUP_SIZE;
    }
}

static unsigned get_bit_pair(const uint8_t* pairs, size_t index) {
    return pairs[index / 4] >> index % 4 * 2 & 3u;
}

// Fills whole groups.
static bool read_plane(stream_reader* reader, unsigned form, size_t count, uint8_t* deltas) {
    size_t group_count = (count + GROUP_SIZE - 1) / GROUP_SIZE;
    if (form == PLANE_ZERO || form == PLANE_LITERAL) {
        size_t stored = form == PLANE_LITERAL ? count : 0;
        const uint8_t* literals = take(reader, stored);
        if (literals) {
            memcpy(deltas, literals, stored);
            memset(deltas + stored, 0, group_count * GROUP_SIZE - stored);
        }
        return literals != NULL;
    }
    const uint8_t* widths = take(reader, (group_count + 3) / 4);
    if (!widths) {
        return false;
    }
    const uint8_t* next = reader->next;
    for (size_t i = 0; i < group_count && next <= reader->tail; i++) {
        next = unpack_group(next, get_bit_pair(widths, i) + (form == PLANE_WIDE_GROUPS),
                            deltas + i * GROUP_SIZE);
    }
    reader->next = next;
    return next <= reader->tail;
}

// One group of each of a channel's planes, as the deltas of 16 elements.
static void interleave_planes(const group_bytes planes[CHANNEL_SIZE], group_words deltas[4]) {
    group_bytes even[] = {ZIP_LOW_BYTES(planes[0], planes[2]), ZIP_HIGH_BYTES(planes[0], planes[2])};
    group_bytes odd[] = {ZIP_LOW_BYTES(planes[1], planes[3]), ZIP_HIGH_BYTES(planes[1], planes[3])};
    for (size_t half = 0; half < 2; half++) {
        deltas[2 * half] = (group_words)ZIP_LOW_BYTES(even[half], odd[half]);
        deltas[2 * half + 1] = (group_words)ZIP_HIGH_BYTES(even[half], odd[half]);
    }
}

static inline group_words decode_deltas(group_words stored, unsigned kind, unsigned rotation) {
    if (kind == CHANNEL_BYTE_DELTAS) {
        return (group_words)((group_bytes)stored >> 1 ^ -((group_bytes)stored & 1));
    }
    if (kind == CHANNEL_SHORT_DELTAS) {
        return (group_words)((group_shorts)stored >> 1 ^ -((group_shorts)stored & 1));
    }
    return stored >> rotation | stored << (-rotation & 31);
}

static inline group_words combine(group_words a, group_words b, unsigned kind) {
    if (kind == CHANNEL_BYTE_DELTAS) {
        return (group_words)((group_bytes)a + (group_bytes)b);
    }
    return kind == CHANNEL_SHORT_DELTAS ? (group_words)((group_shorts)a + (group_shorts)b) : a ^ b;
}

typedef struct channel_block {
    group_bytes planes[CHANNEL_SIZE][MOST_BLOCK_ELEMENTS / GROUP_SIZE];
    group_words values[MOST_BLOCK_ELEMENTS / 4];
} channel_block;

// Running sums of the deltas, four elements at a time. Inlined, so that `kind` is a constant.
__attribute__((always_inline)) static inline void
accumulate(channel_block* block, size_t count, uint32_t start, unsigned kind, unsigned rotation) {
    const group_words zero = {0};
    group_words previous = zero + start;
    for (size_t group = 0; group * GROUP_SIZE < count; group++) {
        group_words stored[4];
        interleave_planes((group_bytes[]){block->planes[0][group], block->planes[1][group],
                                          block->planes[2][group], block->planes[3][group]},
                          stored);
        for (size_t i = 0; i < 4; i++) {
            group_words sums = decode_deltas(stored[i], kind, rotation);
            sums = combine(sums, __builtin_shufflevector(sums, zero, 4, 0, 1, 2), kind);
            sums = combine(sums, __builtin_shufflevector(sums, zero, 4, 4, 0, 1), kind);
            sums = combine(sums, previous, kind);
            block->values[4 * group + i] = sums;
            previous = __builtin_shufflevector(sums, sums, 3, 3, 3, 3);
        }
    }
}

// `forms` describes the channel's planes, `mode` its deltas, and `previous` is its value before the block.
static bool read_channel(stream_reader* reader, const uint8_t* forms, unsigned mode, const uint8_t* previous,
                         size_t count, channel_block* block) {
    for (size_t i = 0; i < CHANNEL_SIZE; i++) {
        if (!read_plane(reader, get_bit_pair(forms, i), count, (uint8_t*)block->planes[i])) {
            return false;
        }
    }
    uint32_t start;
    memcpy(&start, previous, sizeof start);
    if (mode == CHANNEL_BYTE_DELTAS) {
        accumulate(block, count, start, CHANNEL_BYTE_DELTAS, 0);
    } else if (mode == CHANNEL_SHORT_DELTAS) {
        accumulate(block, count, start, CHANNEL_SHORT_DELTAS, 0);
    } else if (mode % 16 == CHANNEL_ROTATED_XOR) {
        accumulate(block, count, start, CHANNEL_ROTATED_XOR, mode / 16);
    } else {
        return false;
    }
    return true;
}

static bool read_block(stream_reader* reader, const uint8_t* modes, const uint8_t* previous, size_t count,
                       size_t stride, uint8_t* elements) {
    const uint8_t* forms = take(reader, stride / CHANNEL_SIZE);
    if (!forms) {
        return false;
    }
    channel_block block;
    for (size_t offset = 0; offset < stride; offset += CHANNEL_SIZE) {
        if (!read_channel(reader, forms++, *modes++, previous + offset, count, &block)) {
            return false;
        }
        for (size_t i = 0; i < count; i++) {
            memcpy(elements + i * stride + offset, (uint8_t*)block.values + i * CHANNEL_SIZE, CHANNEL_SIZE);
        }
    }
    return true;
}

bool sn_meshopt_decode_version_1(const sn_meshopt_stream* stream, uint8_t* elements) {
    size_t stride = stream->stride, channel_count = stride / CHANNEL_SIZE;
    size_t tail_size = SN_MAX(stride + channel_count, LEAST_TAIL_SIZE);
    if (stream->size <= tail_size) {
        return false;
    }
    const uint8_t* end = stream->bytes + stream->size;
    const uint8_t* modes = end - channel_count;
    const uint8_t* previous = modes - stride;
    stream_reader reader = {stream->bytes + 1, end - tail_size};
    size_t block_capacity = SN_MIN(MOST_BLOCK_BYTES / stride / GROUP_SIZE * GROUP_SIZE, MOST_BLOCK_ELEMENTS);
    for (size_t first = 0; first < stream->count; first += block_capacity) {
        size_t count = SN_MIN(block_capacity, stream->count - first);
        if (!read_block(&reader, modes, previous, count, stride, elements + first * stride)) {
            return false;
        }
        previous = elements + (first + count - 1) * stride;
    }
    return reader.next == reader.tail;
}
