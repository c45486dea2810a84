// The bits of a BC7 block, in all eight modes: packing, unpacking and decoding.
#include "image/bc7.h"

#include "base/memory.h"

// The 128 bits, which move through from the lowest.
typedef struct bit_queue {
    uint64_t low, high;
} bit_queue;

// `count` is at most 8.
static inline uint8_t take(bit_queue* queue, uint32_t count) {
    uint8_t value = (uint8_t)(queue->low & ((1u << count) - 1));
    queue->low = queue->low >> count | queue->high << 1 << (63 - count);
    queue->high >>= count;
    return value;
}

// `value` fits in `count` bits, or `count` is 0.
static inline void put(bit_queue* queue, uint64_t value, uint32_t count) {
    take(queue, count);
    queue->high |= value << 1 << (63 - count);
}

static uint32_t get_subset(const sn_bc7_partition* partition, uint32_t texel) {
    return (uint32_t)(partition->subsets[texel] - '0');
}

static uint32_t count_end_bits(const sn_bc7_mode* mode, uint32_t channel) {
    return channel == SN_BC7_ALPHA ? mode->alpha_bits : mode->color_bits;
}

static uint32_t count_index_bits(const sn_bc7_mode* mode, const sn_bc7_partition* partition, uint32_t set,
                                 uint32_t texel) {
    return mode->index_bits[set] - (uint32_t)(partition->anchors[get_subset(partition, texel)] == texel);
}

static uint32_t count_index_sets(const sn_bc7_mode* mode) {
    return mode->index_bits[1] > 0 ? 2 : 1;
}

static void swap_bytes(uint8_t* a, uint8_t* b) {
    uint8_t kept = *a;
    *a = *b;
    *b = kept;
}

static void turn_line(sn_bc7_fields* fields, const sn_bc7_partition* partition, uint32_t subset,
                      uint32_t set) {
    const sn_bc7_mode* mode = &sn_bc7_modes[fields->mode];
    for (uint32_t channel = 0; channel < 4; channel++) {
        if (count_index_sets(mode) == 1 || set == (channel == SN_BC7_ALPHA)) {
            swap_bytes(&fields->ends[subset][0][channel], &fields->ends[subset][1][channel]);
        }
    }
    swap_bytes(&fields->parities[subset][0], &fields->parities[subset][1]);
    uint8_t last = (uint8_t)((1 << mode->index_bits[set]) - 1);
    for (uint32_t i = 0; i < SN_BLOCK_TEXELS; i++) {
        fields->indices[set][i] ^= get_subset(partition, i) == subset ? last : 0;
    }
}

void sn_bc7_pack(sn_bc7_fields* fields, uint8_t bytes[SN_BLOCK_BYTES]) {
    const sn_bc7_mode* mode = &sn_bc7_modes[fields->mode];
    const sn_bc7_partition* partition = sn_bc7_get_partition(mode->subset_count, fields->partition);
    for (uint32_t set = 0; set < count_index_sets(mode); set++) {
        for (uint32_t subset = 0; subset < mode->subset_count; subset++) {
            if (fields->indices[set][partition->anchors[subset]] >> (mode->index_bits[set] - 1)) {
                turn_line(fields, partition, subset, set);
            }
        }
    }
    bit_queue queue = {0};
    put(&queue, 1u << fields->mode, fields->mode + 1u);
    put(&queue, fields->partition, mode->partition_bits);
    put(&queue, fields->rotation, mode->rotation_bits);
    put(&queue, 0, mode->selector_bits);
    for (uint32_t channel = 0; channel < 4; channel++) {
        for (uint32_t end = 0; end < 2u * mode->subset_count; end++) {
            put(&queue, fields->ends[end / 2][end % 2][channel], count_end_bits(mode, channel));
        }
    }
    for (uint32_t subset = 0; mode->parity != SN_BC7_PARITY_NONE && subset < mode->subset_count; subset++) {
        put(&queue, fields->parities[subset][0], 1);
        put(&queue, fields->parities[subset][1], mode->parity == SN_BC7_PARITY_EACH);
    }
    for (uint32_t set = 0; set < count_index_sets(mode); set++) {
        for (uint32_t i = 0; i < SN_BLOCK_TEXELS; i++) {
            put(&queue, fields->indices[set][i], count_index_bits(mode, partition, set, i));
        }
    }
    memcpy(bytes, &queue, SN_BLOCK_BYTES);
}

// The first byte is not 0.
static void unpack(const uint8_t bytes[SN_BLOCK_BYTES], sn_bc7_fields* fields) {
    *fields = (sn_bc7_fields){.mode = (uint8_t)__builtin_ctz(bytes[0])};
    const sn_bc7_mode* mode = &sn_bc7_modes[fields->mode];
    bit_queue queue;
    memcpy(&queue, bytes, SN_BLOCK_BYTES);
    take(&queue, fields->mode + 1u);
    fields->partition = take(&queue, mode->partition_bits);
    fields->rotation = take(&queue, mode->rotation_bits);
    fields->selector = take(&queue, mode->selector_bits);
    for (uint32_t channel = 0; channel < 4; channel++) {
        for (uint32_t end = 0; end < 2u * mode->subset_count; end++) {
            fields->ends[end / 2][end % 2][channel] = take(&queue, count_end_bits(mode, channel));
        }
    }
    for (uint32_t subset = 0; mode->parity != SN_BC7_PARITY_NONE && subset < mode->subset_count; subset++) {
        uint8_t* parities = fields->parities[subset];
        parities[0] = take(&queue, 1);
        parities[1] = mode->parity == SN_BC7_PARITY_EACH ? take(&queue, 1) : parities[0];
    }
    const sn_bc7_partition* partition = sn_bc7_get_partition(mode->subset_count, fields->partition);
    for (uint32_t set = 0; set < count_index_sets(mode); set++) {
        for (uint32_t i = 0; i < SN_BLOCK_TEXELS; i++) {
            fields->indices[set][i] = take(&queue, count_index_bits(mode, partition, set, i));
        }
    }
}

// An endpoint's four channels, 16 bits apart, so that one multiplication scales them all.
static uint64_t expand_end(const sn_bc7_fields* fields, uint32_t subset, uint32_t end) {
    const sn_bc7_mode* mode = &sn_bc7_modes[fields->mode];
    uint32_t parity_bits = mode->parity != SN_BC7_PARITY_NONE;
    uint64_t color = mode->alpha_bits > 0 ? 0 : UINT64_C(255) << 16 * SN_BC7_ALPHA;
    for (uint32_t channel = 0; channel < (mode->alpha_bits > 0 ? 4u : 3u); channel++) {
        uint32_t bits = count_end_bits(mode, channel) + parity_bits;
        uint32_t value = (uint32_t)fields->ends[subset][end][channel] << parity_bits;
        value = (value | fields->parities[subset][end]) << (8 - bits);
        color |= (uint64_t)(value | value >> bits) << 16 * channel;
    }
    return color;
}

static uint64_t mix_ends(const uint64_t ends[2], uint32_t index, uint32_t index_bits) {
    static const uint8_t weights[][16] = {
        [2] = {0, 21, 43, 64},
        [3] = {0, 9, 18, 27, 37, 46, 55, 64},
        [4] = {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64},
    };
    uint64_t weight = weights[index_bits][index];
    return (ends[0] * (64 - weight) + ends[1] * weight + UINT64_C(0x0020002000200020)) >> 6;
}

void sn_bc7_decode_block(const uint8_t bytes[SN_BLOCK_BYTES], sn_block* block) {
    if (bytes[0] == 0) {
        *block = (sn_block){0}; // as the reserved mode must
        return;
    }
    sn_bc7_fields fields;
    unpack(bytes, &fields);
    const sn_bc7_mode* mode = &sn_bc7_modes[fields.mode];
    const sn_bc7_partition* partition = sn_bc7_get_partition(mode->subset_count, fields.partition);
    uint64_t ends[SN_BC7_MOST_SUBSETS][2] = {0};
    for (uint32_t end = 0; end < 2u * mode->subset_count; end++) {
        ends[end / 2][end % 2] = expand_end(&fields, end / 2, end % 2);
    }
    uint32_t color_set = fields.selector, alpha_set = count_index_sets(mode) - 1 - color_set;
    for (uint32_t i = 0; i < SN_BLOCK_TEXELS; i++) {
        const uint64_t* line = ends[get_subset(partition, i)];
        uint64_t color = mix_ends(line, fields.indices[color_set][i], mode->index_bits[color_set]);
        uint64_t alpha = mix_ends(line, fields.indices[alpha_set][i], mode->index_bits[alpha_set]);
        uint8_t* texel = block->texels[i];
        texel[0] = (uint8_t)color;
        texel[1] = (uint8_t)(color >> 16);
        texel[2] = (uint8_t)(color >> 32);
        texel[SN_BC7_ALPHA] = (uint8_t)(alpha >> 48);
        if (fields.rotation > 0) {
            swap_bytes(&texel[SN_BC7_ALPHA], &texel[fields.rotation - 1]);
        }
    }
}
