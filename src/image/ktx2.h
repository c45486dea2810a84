// What the KTX2 container shares with the two Basis Universal formats inside it. The container and BasisLZ
// are defined by the KTX 2.0 specification; ETC1S and UASTC by the Khronos Data Format Specification.
#pragma once

#include "image/bits.h"
#include "image/block.h"
#include "image/codec.h"

#define SN_KTX2_SIGNATURE "\xabKTX 20\xbb\r\n\x1a\n"

enum {
    SN_KTX2_SIGNATURE_SIZE = 12,
    SN_KTX2_MOST_LEVELS = 32,
};

// A file whose parts are known to lie within it.
typedef struct sn_ktx2 {
    uint32_t color_model;
    uint32_t scheme;       // of supercompression
    bool has_two_slices;   // in ETC1S: the second one fills alpha
    bool has_two_channels; // red is stored as gray, and green as alpha
    sn_bits global_data;
    sn_bits levels[SN_KTX2_MOST_LEVELS];
} sn_ktx2;

// The part of a stream of whole bytes; damaged and empty if it does not lie within it.
static inline sn_bits sn_ktx2_get_part(const sn_bits* whole, uint64_t offset, uint64_t size) {
    if (offset > whole->size || size > whole->size - offset) {
        return (sn_bits){.damaged = true};
    }
    return (sn_bits){.bytes = whole->bytes + offset, .size = size};
}

// A block of no known mode or pattern is magenta, as the format requires.
void sn_uastc_decode_block(const uint8_t bytes[SN_BLOCK_BYTES], sn_block* block);

// Fills every level of `image`.
sn_status sn_etc1s_decode(sn_context* context, const sn_ktx2* ktx2, const sn_image* image,
                          sn_diagnostic* error);
