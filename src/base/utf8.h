// Writing UTF-8.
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
