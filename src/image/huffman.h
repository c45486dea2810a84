// The canonical Huffman codes of BasisLZ.
#pragma once

#include "image/bits.h"

enum {
    SN_HUFFMAN_MOST_SYMBOLS = 1 << 14,
    SN_HUFFMAN_LONGEST_CODE = 16,
    SN_HUFFMAN_QUICK_BITS = 10,
};

typedef struct sn_huffman {
    struct {
        uint16_t symbol;
        uint16_t length;                 // 0: the code is longer than the index, or no code begins so
    } quick[1 << SN_HUFFMAN_QUICK_BITS]; // by the stream's next bits
    uint16_t counts[SN_HUFFMAN_LONGEST_CODE + 1]; // of the codes of each length
    uint16_t symbols[SN_HUFFMAN_MOST_SYMBOLS];    // in the order of their codes
    uint8_t lengths[SN_HUFFMAN_MOST_SYMBOLS];     // by symbol
} sn_huffman;

// A fault marks the stream as damaged, and leaves a table that is safe to use.
void sn_huffman_read_table(sn_huffman* table, sn_bits* bits);

uint32_t sn_huffman_read_long_code(const sn_huffman* table, sn_bits* bits);

// Bits that are no code give 0, and mark the stream as damaged.
static inline uint32_t sn_huffman_read(const sn_huffman* table, sn_bits* bits) {
    uint32_t next = sn_bits_peek(bits, SN_HUFFMAN_QUICK_BITS);
    if (table->quick[next].length == 0) {
        return sn_huffman_read_long_code(table, bits);
    }
    bits->position += table->quick[next].length;
    return table->quick[next].symbol;
}
