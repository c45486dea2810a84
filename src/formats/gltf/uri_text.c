// The encodings inside a URI: its scheme, percent codes and base64 (RFC 3986 and RFC 4648).
#include "formats/gltf/uri.h"

size_t sn_uri_get_scheme_length(sn_text uri) {
    for (size_t i = 0; i < uri.length; i++) {
        char next = uri.start[i];
        bool is_letter = (next | 0x20) >= 'a' && (next | 0x20) <= 'z';
        bool may_follow = (next >= '0' && next <= '9') || next == '+' || next == '-' || next == '.';
        if (!is_letter && !(i > 0 && may_follow)) {
            return i > 0 && next == ':' ? i + 1 : 0;
        }
    }
    return 0;
}

size_t sn_uri_decode_percents(sn_text text, char* decoded) {
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++) {
        int code =
            text.start[i] == '%' && text.length - i > 2 ? sn_text_read_hex_byte(text.start + i + 1) : -1;
        decoded[length++] = (char)(code < 0 ? text.start[i] : code);
        i += code < 0 ? 0 : 2;
    }
    return length;
}

enum {
    DIGIT_COUNT = 64,
    SPACE = 64,
    PADDING = 65,
    FOREIGN = 255
};

static void fill_digit_values(uint8_t values[256]) {
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    memset(values, FOREIGN, 256);
    for (int i = 0; i < DIGIT_COUNT; i++) {
        values[(uint8_t)alphabet[i]] = (uint8_t)i;
    }
    values['-'] = values['+'];
    values['_'] = values['/'];
    values[' '] = values['\t'] = values['\r'] = values['\n'] = SPACE;
    values['='] = PADDING;
}

bool sn_uri_decode_base64(sn_text text, uint8_t* bytes, size_t* size) {
    uint8_t values[256];
    fill_digit_values(values);
    const uint8_t* letters = (const uint8_t*)text.start;
    size_t at = 0, count = 0;
    for (; at + 4 <= text.length; at += 4) {
        uint32_t a = values[letters[at]], b = values[letters[at + 1]];
        uint32_t c = values[letters[at + 2]], d = values[letters[at + 3]];
        if ((a | b | c | d) >= DIGIT_COUNT) {
            break;
        }
        uint32_t group = a << 18 | b << 12 | c << 6 | d;
        bytes[count++] = (uint8_t)(group >> 16);
        bytes[count++] = (uint8_t)(group >> 8);
        bytes[count++] = (uint8_t)group;
    }
    uint32_t bits = 0, bit_count = 0;
    for (bool padded = false; at < text.length; at++) {
        uint8_t value = values[letters[at]];
        if (value == FOREIGN || (padded && value < DIGIT_COUNT)) {
            *size = at;
            return false;
        }
        padded |= value == PADDING;
        if (value < DIGIT_COUNT) {
            bits = (bits & 0xff) << 6 | value;
            bit_count += 6;
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[count++] = (uint8_t)(bits >> bit_count);
        }
    }
    *size = count;
    return true;
}
