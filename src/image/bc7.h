// BC7, as the Khronos Data Format Specification defines it under the name BPTC. A block's texels form up to
// three subsets. Each subset has a line between two colours, and each texel an index along that line.
#pragma once

#include "base/simd.h"
#include "image/block.h"

enum {
    SN_BC7_MODE_COUNT = 8,
    SN_BC7_PARTITION_COUNT = 64,
    SN_BC7_MOST_SUBSETS = 3,
    SN_BC7_ALPHA = 3, // the channel
};

// One more bit, below those of every channel of an endpoint.
typedef enum sn_bc7_parity {
    SN_BC7_PARITY_NONE,
    SN_BC7_PARITY_SHARED, // by both ends of a line
    SN_BC7_PARITY_EACH,
    SN_BC7_PARITY_ONES, // for the encoder: as EACH, but always set, so that alpha can be 255
} sn_bc7_parity;

typedef struct sn_bc7_mode {
    uint8_t subset_count;
    uint8_t partition_bits, rotation_bits, selector_bits;
    uint8_t color_bits, alpha_bits;
    sn_bc7_parity parity;
    uint8_t index_bits[2]; // with a second set, alpha has indices of its own
} sn_bc7_mode;

typedef struct sn_bc7_partition {
    char subsets[SN_BLOCK_TEXELS + 1];    // a digit a texel
    uint8_t anchors[SN_BC7_MOST_SUBSETS]; // the texel of each subset whose index has no top bit
} sn_bc7_partition;

extern const sn_bc7_mode sn_bc7_modes[SN_BC7_MODE_COUNT];
const sn_bc7_partition* sn_bc7_get_partition(uint32_t subset_count, uint32_t index);

// A block's content, in whole bytes.
typedef struct sn_bc7_fields {
    uint8_t mode, partition;
    uint8_t rotation; // above 0, alpha trades places with the channel before this one
    uint8_t selector; // 1: colour takes the second set of indices, and alpha the first
    uint8_t ends[SN_BC7_MOST_SUBSETS][2][4];
    uint8_t parities[SN_BC7_MOST_SUBSETS][2];
    uint8_t indices[2][SN_BLOCK_TEXELS];
} sn_bc7_fields;

// Turns around each line whose anchor has too large an index. The selector must be 0.
void sn_bc7_pack(sn_bc7_fields* fields, uint8_t bytes[SN_BLOCK_BYTES]);

// Encoding.

// A number for each texel.
typedef struct sn_bc7_plane {
    sn_quad rows[SN_BLOCK_SIDE];
} sn_bc7_plane;

typedef struct sn_bc7_texels {
    sn_bc7_plane channels[4];
} sn_bc7_texels;

// What a line is made of.
typedef struct sn_bc7_precision {
    sn_quad channels; // 1 for each that it covers, else 0
    uint32_t end_bits, index_bits;
    sn_bc7_parity parity;
} sn_bc7_precision;

typedef struct sn_bc7_line {
    sn_quad ends[2]; // as stored, without their parity
    uint8_t parities[2];
    sn_bc7_plane indices;
    sn_quad errors; // the sum of squares in each channel
} sn_bc7_line;

// `members` is 1 for the texels of the subset, and 0 for the rest.
void sn_bc7_fit_line(const sn_bc7_texels* texels, const sn_bc7_plane* members,
                     const sn_bc7_precision* precision, sn_bc7_line* line);

// Tables that any number of threads may share.
typedef struct sn_bc7_encoder {
    // 1 where the texel is in the second of two subsets, for four partitions at a time.
    sn_quad halves[SN_BC7_PARTITION_COUNT / 4][SN_BLOCK_TEXELS];
} sn_bc7_encoder;

void sn_bc7_encoder_init(sn_bc7_encoder* encoder);

// The partition in two whose subsets lie nearest to lines.
uint32_t sn_bc7_choose_partition(const sn_bc7_encoder* encoder, const sn_bc7_texels* texels);

// A block of one colour is exact, and an opaque one stays opaque.
void sn_bc7_encode_block(const sn_bc7_encoder* encoder, const sn_block* block, uint8_t bytes[SN_BLOCK_BYTES]);
