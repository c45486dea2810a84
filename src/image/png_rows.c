// Undoing PNG's row filters. They treat each channel alone, so rows are first widened to RGBA and one set of
// four-lane loops serves every colour type.
#include "image/png.h"

#include <string.h>

typedef uint8_t bytes16 __attribute__((vector_size(16)));
typedef uint32_t words4 __attribute__((vector_size(16)));
typedef int16_t lanes __attribute__((vector_size(16))); // one pixel in the first four

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "pixels are handled as little-endian words");

#define OPAQUE 0xff000000u

static inline uint32_t load_word(const uint8_t* bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline void store_word(uint8_t* bytes, uint32_t word) {
    memcpy(bytes, &word, sizeof word);
}

static inline bytes16 load_pixel(const uint8_t* pixel) {
    return (bytes16)(words4){load_word(pixel), 0, 0, 0};
}

static inline lanes load_lanes(const uint8_t* pixel) {
    return (lanes)__builtin_shufflevector(load_pixel(pixel), (bytes16){0}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20,
                                          5, 21, 6, 22, 7, 23);
}

static inline uint32_t pack_lanes(lanes pixel) {
    bytes16 bytes = (bytes16)pixel;
    return ((words4)__builtin_shufflevector(bytes, bytes, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26,
                                            28, 30))[0];
}

// The sum of each pair of bytes, modulo 256.
static inline lanes add_wrapping(lanes a, lanes b) {
    return (lanes)((bytes16)a + (bytes16)b);
}

static inline lanes choose(lanes mask, lanes if_set, lanes if_clear) {
    return (mask & if_set) | (~mask & if_clear);
}

static void widen_row(const uint8_t* samples, uint32_t channels, size_t width, uint8_t* row) {
    if (channels == 4) {
        memmove(row, samples, 4 * width);
    } else if (channels == 3) {
        for (size_t x = 0; x < width; x++) {
            store_word(row + 4 * x, load_word(samples + 3 * x) | OPAQUE);
        }
    } else {
        for (size_t x = 0; x < width; x++, samples += channels) {
            store_word(row + 4 * x,
                       samples[0] * 0x010101u | (channels == 2 ? (uint32_t)samples[1] << 24 : OPAQUE));
        }
    }
}

// In all of these `size` is in bytes, and `alpha` is set in every finished pixel.
static void undo_sub(uint8_t* row, size_t size, uint32_t alpha) {
    bytes16 left = {0};
    for (size_t i = 0; i < size; i += 4) {
        left += load_pixel(row + i);
        store_word(row + i, ((words4)left)[0] | alpha);
    }
}

static void undo_up(uint8_t* row, const uint8_t* above, size_t size, uint32_t alpha) {
    size_t i = 0;
    for (; i + sizeof(bytes16) <= size; i += sizeof(bytes16)) {
        bytes16 difference, up;
        memcpy(&difference, row + i, sizeof difference);
        memcpy(&up, above + i, sizeof up);
        words4 pixels = (words4)(difference + up) | alpha;
        memcpy(row + i, &pixels, sizeof pixels);
    }
    for (; i < size; i += 4) {
        store_word(row + i, ((words4)(load_pixel(row + i) + load_pixel(above + i)))[0] | alpha);
    }
}

static void undo_average(uint8_t* row, const uint8_t* above, size_t size, uint32_t alpha) {
    lanes left = {0};
    for (size_t i = 0; i < size; i += 4) {
        lanes up = above ? load_lanes(above + i) : (lanes){0};
        left = add_wrapping(load_lanes(row + i), (left + up) >> 1);
        store_word(row + i, pack_lanes(left) | alpha);
    }
}

// Each pixel waits for the one on its left, so Paeth's three distances are solved for `left`. Measured from
// `corner`, with `up` at +step: `corner` wins in (-2 step, -step / 2), `up` in [-step / 2, step), else
// `left`.
static void undo_paeth(uint8_t* row, const uint8_t* above, size_t size, uint32_t alpha) {
    lanes left = {0}, corner = {0};
    for (size_t i = 0; i < size; i += 4) {
        lanes up = load_lanes(above + i);
        lanes falling = up < corner; // where set, ^ mirrors the number line
        lanes step = ((up - corner) ^ falling) - falling;
        lanes origin = corner ^ falling, position = left ^ falling;
        lanes left_loses = (position > origin - step - step) & (position < origin + step);
        lanes rival = choose(position < origin - (step >> 1), corner, up);
        left = add_wrapping(load_lanes(row + i), choose(left_loses, rival, left));
        corner = up;
        store_word(row + i, pack_lanes(left) | alpha);
    }
}

// `above` is NULL for the first row, over which PNG puts zeros.
static bool undo_filter(uint8_t filter, uint8_t* row, const uint8_t* above, size_t size, uint32_t alpha) {
    if (filter == SN_PNG_FILTER_SUB || (filter == SN_PNG_FILTER_PAETH && !above)) {
        undo_sub(row, size, alpha);
    } else if (filter == SN_PNG_FILTER_UP && above) {
        undo_up(row, above, size, alpha);
    } else if (filter == SN_PNG_FILTER_AVERAGE) {
        undo_average(row, above, size, alpha);
    } else if (filter == SN_PNG_FILTER_PAETH) {
        undo_paeth(row, above, size, alpha);
    }
    return filter <= SN_PNG_FILTER_PAETH;
}

bool sn_png_unfilter(const uint8_t* rows, uint32_t channels, uint32_t width, uint32_t height,
                     uint8_t* pixels) {
    size_t size = 4 * (size_t)width;
    uint32_t alpha = channels % 2 == 1 ? OPAQUE : 0;
    for (uint32_t y = 0; y < height; y++, rows += 1 + (size_t)channels * width, pixels += size) {
        uint8_t filter = rows[0];
        widen_row(rows + 1, channels, width, pixels);
        if (!undo_filter(filter, pixels, y > 0 ? pixels - size : NULL, size, alpha)) {
            return false;
        }
    }
    return true;
}
