// Reading and writing UTF-8.
#pragma once

#include <sinew/base.h>

// Writes one code point, with no zero after it, and returns its length.
static inline size_t sn_utf8_encode(uint32_t code, char bytes[4]) {
    static const uint8_t lead_bits[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, code >>= 6) {
        bytes[i] = (char)(0x80 | (code & 0x3f));
    }
    bytes[0] = (char)(lead_bits[length] | code);
    return length;
}

// Reads one code point of a text that ends with a zero, and returns its length, or 0 if it is not valid.
static inline size_t sn_utf8_decode(const uint8_t* text, uint32_t* code) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = text[0];
    if (text[0] < 0x80) {
        return 1;
    }
    if (text[0] < 0xc0 || text[0] >= 0xf8) {
        return 0;
    }
    size_t length = text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
    *code &= 0x7fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) {
            return 0;
        }
        *code = *code << 6 | (text[i] & 0x3fu);
    }
    bool is_surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code >= smallest[length] && *code <= 0x10ffff && !is_surrogate ? length : 0;
}
