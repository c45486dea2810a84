// The fast path for common PNG files: libdeflate inflates them straight into the image's own memory.
#include "base/memory.h"
#include "image/png.h"

#include <libdeflate.h>
#include <string.h>

typedef struct png_chunk {
    const uint8_t* type; // NULL if the chunk is cut short or fails its checksum
    const uint8_t* data;
    size_t size;
} png_chunk;

typedef struct png_layout {
    sn_png_color color;
    uint32_t channels;
    uint8_t palette[256][4];
    bool has_palette;
    size_t first_data_offset; // in the file, of the first IDAT chunk
    size_t packed_size;       // of all IDAT chunks, which follow one another
    uint32_t data_chunk_count;
} png_layout;

static png_chunk read_chunk(const sn_image_file* file, size_t offset) {
    size_t room = file->size - offset;
    if (room < SN_PNG_CHUNK_OVERHEAD) {
        return (png_chunk){0};
    }
    const uint8_t* start = file->bytes + offset;
    size_t size = sn_png_read_u32(start);
    if (size > room - SN_PNG_CHUNK_OVERHEAD ||
        libdeflate_crc32(0, start + 4, 4 + size) != sn_png_read_u32(start + 8 + size)) {
        return (png_chunk){0};
    }
    return (png_chunk){start + 4, start + 8, size};
}

static bool is_type(png_chunk chunk, const char* type) {
    return chunk.type && memcmp(chunk.type, type, 4) == 0;
}

static bool read_header(png_chunk header, png_layout* layout) {
    static const uint8_t channels[] = {[SN_PNG_GRAY] = 1,
                                       [SN_PNG_RGB] = 3,
                                       [SN_PNG_PALETTE] = 1,
                                       [SN_PNG_GRAY_ALPHA] = 2,
                                       [SN_PNG_RGBA] = 4};
    if (!is_type(header, "IHDR") || header.size != SN_PNG_HEADER_SIZE) {
        return false;
    }
    uint8_t depth = header.data[8], color = header.data[9];
    bool default_methods = (header.data[10] | header.data[11] | header.data[12]) == 0;
    layout->color = (sn_png_color)color;
    layout->channels = color < sizeof channels ? channels[color] : 0;
    return depth == 8 && layout->channels != 0 && default_methods;
}

// False if the chunk needs the general decoder.
static bool read_leading_chunk(png_chunk chunk, png_layout* layout) {
    if (is_type(chunk, "PLTE")) {
        for (size_t i = 0; i < SN_COUNT_OF(layout->palette); i++) {
            if (3 * i + 3 <= chunk.size) {
                memcpy(layout->palette[i], chunk.data + 3 * i, 3);
            }
            layout->palette[i][3] = UINT8_MAX;
        }
        layout->has_palette = true;
        return true;
    }
    if (is_type(chunk, "tRNS")) {
        for (size_t i = 0; i < SN_MIN(chunk.size, SN_COUNT_OF(layout->palette)); i++) {
            layout->palette[i][3] = chunk.data[i];
        }
        return layout->color == SN_PNG_PALETTE;
    }
    return chunk.type && chunk.type[0] >= 'a'; // a lower-case initial marks a chunk that may be ignored
}

static bool read_layout(const sn_image_file* file, png_layout* layout) {
    size_t offset = SN_PNG_SIGNATURE_SIZE;
    png_chunk next = read_chunk(file, offset);
    bool supported = read_header(next, layout);
    while (supported) {
        offset += SN_PNG_CHUNK_OVERHEAD + next.size;
        next = read_chunk(file, offset);
        if (is_type(next, "IDAT")) {
            break;
        }
        supported = read_leading_chunk(next, layout);
    }
    layout->first_data_offset = offset;
    for (; is_type(next, "IDAT"); next = read_chunk(file, offset)) {
        layout->packed_size += next.size;
        layout->data_chunk_count++;
        offset += SN_PNG_CHUNK_OVERHEAD + next.size;
    }
    return supported && (layout->color != SN_PNG_PALETTE || layout->has_palette);
}

static void join_data_chunks(const sn_image_file* file, const png_layout* layout, uint8_t* packed) {
    const uint8_t* start = file->bytes + layout->first_data_offset;
    for (uint32_t i = 0; i < layout->data_chunk_count; i++) {
        size_t size = sn_png_read_u32(start);
        memcpy(packed, start + 8, size);
        packed += size;
        start += SN_PNG_CHUNK_OVERHEAD + size;
    }
}

static sn_status inflate_rows(sn_context* context, const sn_image_file* file, const png_layout* layout,
                              uint8_t* rows, size_t rows_size) {
    const uint8_t* packed = file->bytes + layout->first_data_offset + 8;
    uint8_t* joined = NULL;
    if (layout->data_chunk_count > 1) {
        packed = joined = sn_alloc(context, layout->packed_size, 1);
        if (!joined) {
            return SN_ERROR_OUT_OF_MEMORY;
        }
        join_data_chunks(file, layout, joined);
    }
    sn_status status = SN_ERROR_OUT_OF_MEMORY;
    struct libdeflate_decompressor* inflater = libdeflate_alloc_decompressor();
    if (inflater) {
        enum libdeflate_result result =
            libdeflate_zlib_decompress(inflater, packed, layout->packed_size, rows, rows_size, NULL);
        status = result == LIBDEFLATE_SUCCESS ? SN_OK : SN_ERROR_BAD_IMAGE;
        libdeflate_free_decompressor(inflater);
    }
    sn_free(context, joined);
    return status;
}

static void apply_palette(const png_layout* layout, uint8_t* pixels, size_t pixel_count) {
    for (size_t i = 0; i < pixel_count; i++, pixels += 4) {
        memcpy(pixels, layout->palette[pixels[0]], 4);
    }
}

sn_status sn_png_decode_fast(sn_context* context, const sn_image_file* file, sn_image* image) {
    png_layout layout = {0};
    if (!read_layout(file, &layout)) {
        return SN_ERROR_BAD_IMAGE;
    }
    size_t pixel_count = (size_t)file->width * file->height;
    size_t rows_size = pixel_count * layout.channels + file->height;
    size_t rows_end = pixel_count * 4 + file->height;
    uint8_t* pixels = sn_alloc(context, rows_end + 1, 1);
    if (!pixels) {
        return SN_ERROR_OUT_OF_MEMORY;
    }
    pixels[rows_end] = 0;
    uint8_t* rows = pixels + rows_end - rows_size;
    sn_status status = inflate_rows(context, file, &layout, rows, rows_size);
    if (status == SN_OK && !sn_png_unfilter(rows, layout.channels, file->width, file->height, pixels)) {
        status = SN_ERROR_BAD_IMAGE;
    }
    if (status != SN_OK) {
        sn_free(context, pixels);
        return status;
    }
    if (layout.color == SN_PNG_PALETTE) {
        apply_palette(&layout, pixels, pixel_count);
    }
    *image = (sn_image){SN_PIXEL_RGBA8, file->width, file->height, pixels, 1};
    return SN_OK;
}
