// Decoding ETC1S in BasisLZ: two codebooks that all levels share, and slices of indices into them.
#include "base/diagnostic.h"
#include "base/memory.h"
#include "image/huffman.h"
#include "image/ktx2.h"

enum {
    COLOR_MODEL_COUNT = 3,
    MOST_HISTORY = 1 << 13,
    PREDICTION_RUN = 256, // the symbol that repeats the last group's predictions
    LONG_SELECTOR_RUN = 63,
    SHORTEST_RUN = 3,
    FLAG_PREDICTED_FRAME = 2,
};

// Where a block takes its endpoint from.
typedef enum prediction {
    FROM_LEFT,
    FROM_ABOVE,
    FROM_ABOVE_LEFT,
    FROM_STREAM
} prediction;

// The tables that slices are read with.
enum {
    PREDICTION_TABLE,
    ENDPOINT_TABLE,
    SELECTOR_TABLE,
    RUN_TABLE,
    TABLE_COUNT
};

// These two are laid out as in the file.
typedef struct global_header {
    uint16_t endpoint_count, selector_count;
    uint32_t endpoints_size, selectors_size, tables_size, extended_size;
} global_header;

typedef struct image_entry {
    uint32_t flags;
    struct {
        uint32_t offset, size;
    } slices[2];
} image_entry;

// The four colours that a block may use, from the darkest.
typedef struct endpoint {
    uint8_t colors[4][4];
} endpoint;

// What the next row of blocks needs of this one.
typedef struct column {
    uint16_t endpoint;
    uint8_t predictions; // in an even column, for the two blocks below
} column;

typedef struct decoder {
    uint32_t endpoint_count, selector_count, history_size;
    endpoint* endpoints;
    uint32_t* selectors; // two bits for each texel
    column* columns;
    sn_huffman tables[TABLE_COUNT]; // the codebooks borrow them first
    uint16_t history[MOST_HISTORY]; // of selectors, with the much used ones towards the front
} decoder;

typedef struct slice {
    sn_bits bits;
    uint32_t group;       // the predictions of the last 2x2 blocks, two bits each
    uint32_t predictions; // for what remains of this row of the group
    uint64_t group_run, selector_run;
    uint32_t left, above_left; // endpoints
    uint32_t history_cursor;
} slice;

static endpoint make_endpoint(const uint32_t base[3], uint32_t intensity) {
    static const int steps[8][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                    {18, 60}, {24, 80}, {33, 106}, {47, 183}};
    const int offsets[4] = {-steps[intensity][1], -steps[intensity][0], steps[intensity][0],
                            steps[intensity][1]};
    endpoint made;
    for (int i = 0; i < 4; i++) {
        for (int channel = 0; channel < 3; channel++) {
            int value = (int)(base[channel] << 3 | base[channel] >> 2) + offsets[i];
            made.colors[i][channel] = (uint8_t)SN_MIN(SN_MAX(value, 0), UINT8_MAX);
        }
        made.colors[i][3] = UINT8_MAX;
    }
    return made;
}

static bool read_endpoints(decoder* d, sn_bits bits) {
    for (int i = 0; i <= COLOR_MODEL_COUNT; i++) {
        sn_huffman_read_table(&d->tables[i], &bits);
    }
    bool is_gray = sn_bits_read(&bits, 1);
    uint32_t base[3] = {16, 16, 16}, intensity = 0;
    for (uint32_t i = 0; i < d->endpoint_count && sn_bits_are_sound(&bits); i++) {
        intensity = (intensity + sn_huffman_read(&d->tables[COLOR_MODEL_COUNT], &bits)) % 8;
        for (int channel = 0; channel < 3; channel++) {
            const sn_huffman* table = &d->tables[(base[channel] > 9) + (base[channel] > 21)];
            base[channel] =
                is_gray && channel > 0 ? base[0] : (base[channel] + sn_huffman_read(table, &bits)) % 32;
        }
        d->endpoints[i] = make_endpoint(base, intensity);
    }
    return sn_bits_are_sound(&bits);
}

static bool read_selectors(decoder* d, sn_bits bits) {
    bits.damaged |= sn_bits_read(&bits, 2) != 0;
    bool is_raw = sn_bits_read(&bits, 1);
    if (!is_raw) {
        sn_huffman_read_table(&d->tables[0], &bits);
    }
    for (uint32_t i = 0; i < d->selector_count && sn_bits_are_sound(&bits); i++) {
        if (is_raw || i == 0) {
            d->selectors[i] = sn_bits_read(&bits, 32);
            continue;
        }
        d->selectors[i] = d->selectors[i - 1];
        for (int row = 0; row < SN_BLOCK_SIDE; row++) {
            d->selectors[i] ^= sn_huffman_read(&d->tables[0], &bits) % 256 << 8 * row;
        }
    }
    return sn_bits_are_sound(&bits);
}

static bool read_slice_tables(decoder* d, sn_bits bits) {
    for (int i = 0; i < TABLE_COUNT; i++) {
        sn_huffman_read_table(&d->tables[i], &bits);
    }
    d->history_size = sn_bits_read(&bits, 13);
    return sn_bits_are_sound(&bits);
}

// A number in pieces of `width` bits, each followed by a bit that says whether another comes.
static uint64_t read_count(sn_bits* bits, uint32_t width) {
    uint64_t count = 0;
    for (uint32_t shift = 0; shift < 32; shift += width) {
        count |= (uint64_t)sn_bits_read(bits, width) << shift;
        if (!sn_bits_read(bits, 1)) {
            return count;
        }
    }
    bits->damaged = true;
    return 0;
}

static void read_group(const decoder* d, slice* s) {
    if (s->group_run > 0) {
        s->group_run--;
        return;
    }
    uint32_t symbol = sn_huffman_read(&d->tables[PREDICTION_TABLE], &s->bits);
    if (symbol == PREDICTION_RUN) {
        s->group_run = read_count(&s->bits, 4) + SHORTEST_RUN - 1;
    } else {
        s->group = symbol;
    }
}

static prediction read_prediction(const decoder* d, slice* s, uint32_t x, uint32_t y) {
    if (x % 2 == 1) {
        return (prediction)(s->predictions / 4 % 4);
    }
    if (y % 2 == 0) {
        read_group(d, s);
        d->columns[x].predictions = (uint8_t)(s->group / 16);
    }
    s->predictions = y % 2 == 0 ? s->group : d->columns[x].predictions;
    return (prediction)(s->predictions % 4);
}

static const endpoint* read_endpoint(const decoder* d, slice* s, uint32_t x, uint32_t y) {
    prediction from = read_prediction(d, s, x, y);
    uint32_t above = d->columns[x].endpoint;
    uint32_t index = (uint32_t[]){s->left, above, s->above_left, s->left}[from];
    if (from == FROM_STREAM) {
        index += sn_huffman_read(&d->tables[ENDPOINT_TABLE], &s->bits);
        index -= index >= d->endpoint_count ? d->endpoint_count : 0;
    }
    bool is_outside =
        from != FROM_STREAM && ((x == 0 && from != FROM_ABOVE) || (y == 0 && from != FROM_LEFT));
    if (is_outside || index >= d->endpoint_count) {
        s->bits.damaged = true;
        index = 0;
    }
    s->left = index;
    s->above_left = above;
    d->columns[x].endpoint = (uint16_t)index;
    return &d->endpoints[index];
}

// An index into the selectors, or beyond them into the history.
static uint32_t read_selector_symbol(const decoder* d, slice* s) {
    if (s->selector_run == 0) {
        uint32_t symbol = sn_huffman_read(&d->tables[SELECTOR_TABLE], &s->bits);
        if (symbol != d->selector_count + d->history_size) {
            return symbol;
        }
        uint32_t run = sn_huffman_read(&d->tables[RUN_TABLE], &s->bits);
        s->selector_run = (run == LONG_SELECTOR_RUN ? read_count(&s->bits, 7) : run) + SHORTEST_RUN;
    }
    s->selector_run--;
    return d->selector_count;
}

static uint32_t read_selector(decoder* d, slice* s) {
    uint32_t symbol = read_selector_symbol(d, s);
    if (symbol < d->selector_count) {
        d->history[s->history_cursor++] = (uint16_t)symbol;
        s->history_cursor = s->history_cursor < d->history_size ? s->history_cursor : d->history_size / 2;
        return d->selectors[symbol];
    }
    uint32_t place = symbol - d->selector_count;
    if (place >= d->history_size) {
        s->bits.damaged = true;
        return 0;
    }
    uint16_t index = d->history[place];
    d->history[place] = d->history[place / 2];
    d->history[place / 2] = index;
    return d->selectors[index];
}

// A slice of alpha is gray, and leaves the colours alone.
static void paint_block(const sn_image* level, size_t left, size_t top, const endpoint* palette,
                        uint32_t selector, bool is_alpha) {
    size_t width = SN_MIN(level->width - left, SN_BLOCK_SIDE),
           height = SN_MIN(level->height - top, SN_BLOCK_SIDE);
    for (size_t y = 0; y < height; y++) {
        uint8_t* pixel = (uint8_t*)level->pixels + 4 * ((top + y) * level->width + left);
        for (size_t x = 0; x < width; x++, pixel += 4) {
            const uint8_t* color = palette->colors[selector >> (8 * y + 2 * x) & 3];
            if (is_alpha) {
                pixel[3] = color[1];
            } else {
                memcpy(pixel, color, 4);
            }
        }
    }
}

static bool decode_slice(decoder* d, sn_bits bits, const sn_image* level, bool is_alpha) {
    slice s = {.bits = bits, .history_cursor = d->history_size / 2};
    memset(d->history, 0, d->history_size * sizeof *d->history);
    uint32_t width = sn_count_blocks(level->width), height = sn_count_blocks(level->height);
    for (uint32_t y = 0; y < height && sn_bits_are_sound(&s.bits); y++) {
        for (uint32_t x = 0; x < width; x++) {
            const endpoint* palette = read_endpoint(d, &s, x, y);
            paint_block(level, (size_t)SN_BLOCK_SIDE * x, (size_t)SN_BLOCK_SIDE * y, palette,
                        read_selector(d, &s), is_alpha);
        }
    }
    return sn_bits_are_sound(&s.bits);
}

static sn_status decode_levels(decoder* d, const sn_ktx2* ktx2, const sn_image* image, sn_diagnostic* error) {
    for (uint32_t i = 0; i < image->level_count; i++) {
        image_entry entry;
        memcpy(&entry, ktx2->global_data.bytes + sizeof(global_header) + i * sizeof entry, sizeof entry);
        if (entry.flags & FLAG_PREDICTED_FRAME) {
            return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the KTX2 is a frame of a video, not a whole image");
        }
        sn_image level = sn_image_get_level(image, i);
        for (int part = 0; part <= ktx2->has_two_slices; part++) {
            sn_bits bits =
                sn_ktx2_get_part(&ktx2->levels[i], entry.slices[part].offset, entry.slices[part].size);
            if (!decode_slice(d, bits, &level, part == 1)) {
                return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the KTX2 is damaged in the ETC1S %s of level %u",
                               part == 1 ? "alpha" : "colours", i);
            }
        }
    }
    return SN_OK;
}

// Returns the name of the part that is damaged, or NULL.
static const char* read_codebooks(decoder* d, const sn_bits* data, const global_header* head,
                                  uint64_t offset) {
    if (d->endpoint_count == 0 || !read_endpoints(d, sn_ktx2_get_part(data, offset, head->endpoints_size))) {
        return "endpoints";
    }
    offset += head->endpoints_size;
    if (d->selector_count == 0 || !read_selectors(d, sn_ktx2_get_part(data, offset, head->selectors_size))) {
        return "selectors";
    }
    offset += head->selectors_size;
    return read_slice_tables(d, sn_ktx2_get_part(data, offset, head->tables_size)) ? NULL : "Huffman tables";
}

static decoder* create_decoder(sn_arena* arena, const global_header* head, uint32_t width) {
    decoder* d = sn_arena_alloc(arena, 1, sizeof *d);
    if (!d) {
        return NULL;
    }
    d->endpoint_count = head->endpoint_count;
    d->selector_count = head->selector_count;
    d->endpoints = sn_arena_alloc(arena, d->endpoint_count, sizeof *d->endpoints);
    d->selectors = sn_arena_alloc(arena, d->selector_count, sizeof *d->selectors);
    d->columns = sn_arena_alloc_zeroed(arena, sn_count_blocks(width), sizeof *d->columns);
    return d->endpoints && d->selectors && d->columns ? d : NULL;
}

sn_status sn_etc1s_decode(sn_context* context, const sn_ktx2* ktx2, const sn_image* image,
                          sn_diagnostic* error) {
    global_header head;
    size_t codebooks_offset = sizeof head + image->level_count * sizeof(image_entry);
    if (ktx2->global_data.size < codebooks_offset) {
        return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the KTX2 is cut short: it lacks its ETC1S codebooks");
    }
    memcpy(&head, ktx2->global_data.bytes, sizeof head);
    sn_arena arena = {.context = context};
    decoder* d = create_decoder(&arena, &head, image->width);
    const char* damaged_part = d ? read_codebooks(d, &ktx2->global_data, &head, codebooks_offset) : NULL;
    sn_status status;
    if (!d) {
        status = sn_fail_memory(error);
    } else if (damaged_part) {
        status = SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the KTX2 is damaged in its ETC1S %s", damaged_part);
    } else {
        status = decode_levels(d, ktx2, image, error);
    }
    sn_arena_free(&arena);
    return status;
}
