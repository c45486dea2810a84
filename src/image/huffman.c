// Reading BasisLZ's Huffman tables, whose code lengths are run-length and Huffman coded themselves.
#include "image/huffman.h"

#include "base/memory.h"

// The symbols that follow the plain code lengths.
enum {
    SHORT_ZEROS = SN_HUFFMAN_LONGEST_CODE + 1,
    LONG_ZEROS,
    SHORT_REPEAT,
    LONG_REPEAT,
    LENGTH_SYMBOL_COUNT
};

// The stream holds a code from its highest bit down.
static uint32_t reverse_bits(uint32_t code, uint32_t length) {
    uint32_t reversed = 0;
    for (uint32_t i = 0; i < length; i++) {
        reversed = reversed << 1 | (code >> i & 1);
    }
    return reversed;
}

static void fill_quick_table(sn_huffman* table) {
    memset(table->quick, 0, sizeof table->quick);
    const uint16_t* symbol = table->symbols;
    for (uint32_t length = 1, code = 0; length <= SN_HUFFMAN_QUICK_BITS; length++, code *= 2) {
        for (uint32_t i = 0; i < table->counts[length]; i++, code++, symbol++) {
            for (uint32_t at = reverse_bits(code, length); at < SN_COUNT_OF(table->quick);
                 at += 1u << length) {
                table->quick[at].symbol = *symbol;
                table->quick[at].length = (uint16_t)length;
            }
        }
    }
}

// Gives codes to the table's first `symbol_count` lengths.
static void assign_codes(sn_huffman* table, uint32_t symbol_count, sn_bits* bits) {
    memset(table->counts, 0, sizeof table->counts);
    for (uint32_t i = 0; i < symbol_count; i++) {
        table->counts[table->lengths[i]]++;
    }
    uint32_t starts[SN_HUFFMAN_LONGEST_CODE + 1] = {0}, coded_count = 0, space = 0;
    for (uint32_t length = 1; length <= SN_HUFFMAN_LONGEST_CODE; length++) {
        starts[length] = coded_count;
        coded_count += table->counts[length];
        space += (uint32_t)table->counts[length] << (SN_HUFFMAN_LONGEST_CODE - length);
    }
    bits->damaged |= space > 1u << SN_HUFFMAN_LONGEST_CODE;
    for (uint32_t i = 0; i < symbol_count; i++) {
        if (table->lengths[i] > 0) {
            table->symbols[starts[table->lengths[i]]++] = (uint16_t)i;
        }
    }
    fill_quick_table(table);
}

uint32_t sn_huffman_read_long_code(const sn_huffman* table, sn_bits* bits) {
    uint32_t rank = 0, shorter_count = 0; // the rank is among the codes and prefixes of one length
    for (uint32_t length = 1; length <= SN_HUFFMAN_LONGEST_CODE; length++) {
        rank = 2 * rank + sn_bits_read(bits, 1);
        if (rank < table->counts[length]) {
            return table->symbols[shorter_count + rank];
        }
        rank -= table->counts[length];
        shorter_count += table->counts[length];
    }
    bits->damaged = true;
    return 0;
}

static void read_length_code(sn_huffman* table, sn_bits* bits) {
    static const uint8_t order[LENGTH_SYMBOL_COUNT] = {17, 18, 19, 20, 0,  8, 7,  9, 6,  10, 5,
                                                       11, 4,  12, 3,  13, 2, 14, 1, 15, 16};
    uint32_t stored_count = sn_bits_read(bits, 5);
    bits->damaged |= stored_count > LENGTH_SYMBOL_COUNT;
    for (uint32_t i = 0; i < LENGTH_SYMBOL_COUNT; i++) {
        table->lengths[order[i]] = i < stored_count ? (uint8_t)sn_bits_read(bits, 3) : 0;
    }
    assign_codes(table, LENGTH_SYMBOL_COUNT, bits);
}

// The table holds the code of the lengths meanwhile. Returns how many were read.
static uint32_t read_lengths(sn_huffman* table, uint32_t symbol_count, sn_bits* bits) {
    static const struct {
        uint8_t bit_count, least;
    } runs[LENGTH_SYMBOL_COUNT] = {
        [SHORT_ZEROS] = {3, 3}, [LONG_ZEROS] = {7, 11}, [SHORT_REPEAT] = {2, 3}, [LONG_REPEAT] = {7, 7}};
    uint32_t count = 0;
    while (count < symbol_count && sn_bits_are_sound(bits)) {
        uint32_t symbol = sn_huffman_read(table, bits);
        if (symbol < SHORT_ZEROS) {
            table->lengths[count++] = (uint8_t)symbol;
            continue;
        }
        uint32_t run = runs[symbol].least + sn_bits_read(bits, runs[symbol].bit_count);
        uint8_t length = symbol >= SHORT_REPEAT && count > 0 ? table->lengths[count - 1] : 0;
        if (run > symbol_count - count || (symbol >= SHORT_REPEAT && length == 0)) {
            bits->damaged = true;
            break;
        }
        memset(table->lengths + count, length, run);
        count += run;
    }
    return count;
}

void sn_huffman_read_table(sn_huffman* table, sn_bits* bits) {
    uint32_t symbol_count = sn_bits_read(bits, 14);
    // Encoders write a table that they never use as its count alone.
    if (symbol_count > 0) {
        read_length_code(table, bits);
        symbol_count = read_lengths(table, symbol_count, bits);
    }
    assign_codes(table, symbol_count, bits);
}
