// Where libjpeg keeps the coefficients of a file with several scans, such as a progressive one.
#pragma once

#include <sinew/image.h>

#include <stdio.h> // jpeglib.h needs it first

#include <jpeglib.h>

// One component's blocks. libjpeg declares this type, and leaves it to the memory manager.
struct jvirt_barray_control {
    uint32_t row_count, row_length; // in blocks
    uint32_t band_rows;             // the rows of one row of MCUs, which libjpeg asks for together
    struct sn_jpeg_row* rows;
    uint8_t* narrowed;   // the memory of all rows that are not among the pixels
    JBLOCK* widened;     // those of them that libjpeg has at present
    uint32_t first_lent; // row
    bool may_have_changed;
    bool lends_only_means; // the scan touches only the first coefficient of each block
    JBLOCKROW lent[MAX_SAMP_FACTOR];
};

// Start from {.context = context}.
typedef struct sn_jpeg_store {
    sn_context* context;
    const sn_image* image;
    struct jvirt_barray_control components[MAX_COMPONENTS];
    uint32_t component_count;
} sn_jpeg_store;

// Takes over the decoder's `client_data`, and uses the pixels of `image` until the decoder writes them. Where
// memory runs out, it raises JERR_OUT_OF_MEMORY.
void sn_jpeg_store_attach(sn_jpeg_store* store, j_decompress_ptr decoder, const sn_image* image);
void sn_jpeg_store_free(sn_jpeg_store* store);
