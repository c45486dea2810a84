// Coefficients take up to twice the room of the pixels that they become. So as many rows of them as fit lie
// in the image's own memory, each where no pixel is written until the row has been used. The other rows are
// narrowed to a byte a coefficient, and get a second byte only if one of theirs needs it.
#include "image/jpeg_store.h"

#include "base/memory.h"

#include <jerror.h>
#include <string.h>

typedef struct jvirt_barray_control component;

typedef struct narrow_block {
    int8_t low[DCTSIZE2]; // each coefficient is this plus 256 times its high byte
    JCOEF mean;           // the first coefficient, which is large in any image
} narrow_block;

typedef struct high_block {
    int8_t bytes[DCTSIZE2];
} high_block;

typedef struct sn_jpeg_row {
    JBLOCK* blocks; // among the pixels; NULL for a narrowed row
    narrow_block* narrow;
    high_block* high; // NULL while all are zero
} block_row;

static void* allocate(j_common_ptr decoder, size_t count, size_t element_size) {
    const sn_jpeg_store* store = decoder->client_data;
    void* memory = sn_alloc_zeroed(store->context, count, element_size);
    if (!memory) {
        ERREXIT1(decoder, JERR_OUT_OF_MEMORY, 0);
    }
    return memory;
}

// The decoder asks once for each component, in their order, and always wants zeros.
static component* request_component(j_common_ptr common, int pool, boolean zeroed, JDIMENSION row_length,
                                    JDIMENSION row_count, JDIMENSION most_rows) {
    (void)pool, (void)zeroed, (void)most_rows;
    j_decompress_ptr decoder = (j_decompress_ptr)common;
    sn_jpeg_store* store = decoder->client_data;
    uint32_t index = store->component_count;
    if (index >= (uint32_t)decoder->num_components ||
        row_count != decoder->total_iMCU_rows * (uint32_t)decoder->comp_info[index].v_samp_factor) {
        ERREXIT(decoder, JERR_VIRTUAL_BUG);
    }
    component* made = &store->components[store->component_count++];
    *made = (component){row_count, row_length, .band_rows = row_count / decoder->total_iMCU_rows};
    made->rows = allocate(common, row_count, sizeof *made->rows);
    return made;
}

// From the last band up, so that each can take what the bands below it have left of their pixels.
static void place_among_pixels(sn_jpeg_store* store, uint32_t band_count, size_t band_bytes) {
    size_t top = sn_image_get_byte_count(store->image) / SN_ALIGNMENT * SN_ALIGNMENT;
    for (uint32_t band = band_count; band-- > 0;) {
        for (component* part = store->components; part < store->components + store->component_count; part++) {
            size_t row_bytes = part->row_length * sizeof(JBLOCK);
            for (uint32_t i = 0; i < part->band_rows && top >= band * band_bytes + row_bytes; i++) {
                top -= row_bytes;
                part->rows[band * part->band_rows + i].blocks =
                    memset((uint8_t*)store->image->pixels + top, 0, row_bytes);
            }
        }
    }
}

static void place_narrowed(j_common_ptr decoder, component* part) {
    size_t count = 0;
    for (uint32_t i = 0; i < part->row_count; i++) {
        count += !part->rows[i].blocks;
    }
    if (count == 0) {
        return;
    }
    narrow_block* next = allocate(decoder, count * part->row_length, sizeof *next);
    part->narrowed = (uint8_t*)next;
    part->widened = allocate(decoder, (size_t)part->band_rows * part->row_length, sizeof(JBLOCK));
    for (uint32_t i = 0; i < part->row_count; i++) {
        if (!part->rows[i].blocks) {
            part->rows[i].narrow = next;
            next += part->row_length;
        }
    }
}

static void place_rows(j_common_ptr common) {
    j_decompress_ptr decoder = (j_decompress_ptr)common;
    sn_jpeg_store* store = decoder->client_data;
    size_t band_bytes = (size_t)decoder->max_v_samp_factor * DCTSIZE * store->image->width * 4;
    place_among_pixels(store, decoder->total_iMCU_rows, band_bytes);
    for (uint32_t i = 0; i < store->component_count; i++) {
        place_narrowed(common, &store->components[i]);
    }
}

// Compilers turn these loops of constant length into SIMD. False if the block needs high bytes.
static bool narrow(const JCOEF* restrict block, int8_t* restrict low) {
    JCOEF excess = 0;
    for (int i = 0; i < DCTSIZE2; i++) {
        low[i] = (int8_t)block[i];
        excess = (JCOEF)(excess | (block[i] - low[i]));
    }
    return excess == 0;
}

static void split_off_high(const JCOEF* restrict block, const int8_t* restrict low, int8_t* restrict high) {
    for (int i = 0; i < DCTSIZE2; i++) {
        high[i] = (int8_t)((uint16_t)(block[i] - low[i]) >> 8);
    }
}

static void widen(const int8_t* restrict low, JCOEF* restrict block) {
    for (int i = 0; i < DCTSIZE2; i++) {
        block[i] = (JCOEF)(int)low[i];
    }
}

static void add_high(const int8_t* restrict high, JCOEF* restrict block) {
    for (int i = 0; i < DCTSIZE2; i++) {
        block[i] = (JCOEF)(block[i] + 256 * high[i]);
    }
}

static void keep_row(j_common_ptr decoder, const component* part, block_row* row, JBLOCK* blocks) {
    for (uint32_t at = 0; at < part->row_length; at++) {
        row->narrow[at].mean = blocks[at][0];
        blocks[at][0] = 0;
    }
    if (part->lends_only_means) {
        return;
    }
    for (uint32_t at = 0; at < part->row_length; at++) {
        if (!narrow(blocks[at], row->narrow[at].low) && !row->high) {
            row->high = allocate(decoder, part->row_length, sizeof *row->high);
        }
        if (row->high) {
            split_off_high(blocks[at], row->narrow[at].low, row->high[at].bytes);
        }
    }
}

static JBLOCK* lend_row(const component* part, const block_row* row, JBLOCK* blocks) {
    for (uint32_t at = 0; at < part->row_length; at++) {
        if (!part->lends_only_means) {
            widen(row->narrow[at].low, blocks[at]);
        }
        if (!part->lends_only_means && row->high) {
            add_high(row->high[at].bytes, blocks[at]);
        }
        blocks[at][0] = row->narrow[at].mean;
    }
    return blocks;
}

// The rows stay good until the component's next call.
static JBLOCKARRAY access_rows(j_common_ptr decoder, component* part, JDIMENSION first, JDIMENSION count,
                               boolean writable) {
    if (count != part->band_rows || first > part->row_count - count) {
        ERREXIT(decoder, JERR_BAD_VIRTUAL_ACCESS);
    }
    for (uint32_t i = 0; part->may_have_changed && i < count; i++) {
        block_row* row = &part->rows[part->first_lent + i];
        if (!row->blocks) {
            keep_row(decoder, part, row, part->lent[i]);
        }
    }
    const struct jpeg_decompress_struct* scan = (j_decompress_ptr)decoder;
    part->lends_only_means = writable && scan->progressive_mode && scan->Se == 0;
    for (uint32_t i = 0; i < count; i++) {
        const block_row* row = &part->rows[first + i];
        part->lent[i] =
            row->blocks ? row->blocks : lend_row(part, row, part->widened + (size_t)i * part->row_length);
    }
    part->first_lent = first;
    part->may_have_changed = writable;
    return part->lent;
}

void sn_jpeg_store_attach(sn_jpeg_store* store, j_decompress_ptr decoder, const sn_image* image) {
    store->image = image;
    decoder->client_data = store;
    decoder->mem->request_virt_barray = request_component;
    decoder->mem->realize_virt_arrays = place_rows;
    decoder->mem->access_virt_barray = access_rows;
    // It would look back at rows that pixels have replaced, and only does anything where scans are missing.
    decoder->do_block_smoothing = FALSE;
}

void sn_jpeg_store_free(sn_jpeg_store* store) {
    for (component* part = store->components; part < store->components + store->component_count; part++) {
        for (uint32_t i = 0; part->rows && i < part->row_count; i++) {
            sn_free(store->context, part->rows[i].high);
        }
        sn_free(store->context, part->rows);
        sn_free(store->context, part->narrowed);
        sn_free(store->context, part->widened);
    }
}
