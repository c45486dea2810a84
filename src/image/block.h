// Blocks of 4x4 texels, and the formats that store one in 16 bytes.
#pragma once

#include <sinew/image.h>

enum {
    SN_BLOCK_SIDE = 4,
    SN_BLOCK_TEXELS = 16,
    SN_BLOCK_BYTES = 16,
};

// RGBA texels in rows from the top.
typedef struct sn_block {
    uint8_t texels[SN_BLOCK_TEXELS][4];
} sn_block;

static inline uint32_t sn_count_blocks(uint32_t side) {
    return (side + SN_BLOCK_SIDE - 1) / SN_BLOCK_SIDE;
}

static inline bool sn_pixel_format_has_blocks(sn_pixel_format format) {
    return format == SN_PIXEL_BC7 || format == SN_PIXEL_BC5;
}

// Any 16 bytes are a block.
typedef void sn_block_decoder(const uint8_t bytes[SN_BLOCK_BYTES], sn_block* block);
sn_block_decoder sn_bc7_decode_block, sn_bc5_decode_block;

void sn_bc5_encode_block(const sn_block* block, uint8_t bytes[SN_BLOCK_BYTES]);

// Fills an RGBA8 level from the blocks that cover it.
void sn_blocks_decode(const uint8_t* blocks, sn_block_decoder* decode, const sn_image* level);

// One texel of the first level of an RGBA8, BC7 or BC5 image.
void sn_image_read_texel(const sn_image* image, size_t x, size_t y, uint8_t texel[4]);

// How far a compressed first level is from its source, over the channels that its format has.
typedef struct sn_image_loss {
    double mean_square; // of the differences of bytes; alpha counts only if some texel is not opaque
    uint32_t largest;
} sn_image_loss;

// Encodes every level of an RGBA8 image as BC7 or BC5, on all threads. The bytes do not depend on how many.
sn_status sn_image_compress(sn_context* context, const sn_image* image, sn_pixel_format format,
                            sn_image* compressed, sn_image_loss* loss, sn_diagnostic* error);
