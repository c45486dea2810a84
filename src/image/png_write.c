// Writing PNG, for speed: one filter for every row, and libdeflate's quickest level.
#include "base/diagnostic.h"
#include "base/file.h"
#include "base/memory.h"
#include "image/png.h"

#include <libdeflate.h>
#include <string.h>

#define COMPRESSION_LEVEL 1

// So that the rows fit in one chunk.
#define MOST_PIXELS (1u << 28)

typedef uint8_t pixel __attribute__((vector_size(4)));

static bool is_opaque(const sn_image* image) {
    const uint8_t* bytes = image->pixels;
    size_t size = (size_t)4 * image->width * image->height;
    for (size_t i = 3; i < size; i += 4) {
        if (bytes[i] != UINT8_MAX) {
            return false;
        }
    }
    return true;
}

// Stores whole pixels, so with three channels it writes one byte beyond the rows.
static void filter_rows(const sn_image* image, size_t channels, uint8_t* rows) {
    const uint8_t* source = image->pixels;
    size_t row_size = 4 * (size_t)image->width;
    for (uint32_t y = 0; y < image->height; y++) {
        *rows++ = SN_PNG_FILTER_UP;
        for (const uint8_t* end = source + row_size; source < end; source += 4, rows += channels) {
            pixel value, above = {0};
            memcpy(&value, source, sizeof value);
            if (y > 0) {
                memcpy(&above, source - row_size, sizeof above);
            }
            value -= above;
            memcpy(rows, &value, sizeof value);
        }
    }
}

static void write_u32(uint8_t* bytes, uint32_t value) {
    for (int i = 0; i < 4; i++) {
        bytes[i] = (uint8_t)(value >> (24 - 8 * i));
    }
}

// Completes the chunk at `start`, whose data is in place, and returns its end.
static uint8_t* finish_chunk(uint8_t* start, const char type[4], size_t size) {
    write_u32(start, (uint32_t)size);
    memcpy(start + 4, type, 4);
    write_u32(start + 8 + size, libdeflate_crc32(0, start + 4, 4 + size));
    return start + SN_PNG_CHUNK_OVERHEAD + size;
}

static uint8_t* write_header(uint8_t* start, const sn_image* image, sn_png_color color) {
    uint8_t header[SN_PNG_HEADER_SIZE] = {[8] = 8, [9] = (uint8_t)color};
    write_u32(header, image->width);
    write_u32(header + 4, image->height);
    memcpy(start + 8, header, sizeof header);
    return finish_chunk(start, "IHDR", sizeof header);
}

static sn_status encode(sn_context* context, const sn_image* image, struct libdeflate_compressor* deflater,
                        sn_file* encoded, sn_diagnostic* error) {
    size_t channels = is_opaque(image) ? 3 : 4;
    size_t rows_size = (1 + channels * image->width) * image->height;
    size_t packed_room = libdeflate_zlib_compress_bound(deflater, rows_size);
    size_t file_room = SN_PNG_SIGNATURE_SIZE + SN_PNG_HEADER_SIZE + 3 * SN_PNG_CHUNK_OVERHEAD + packed_room;
    uint8_t* file = sn_alloc(context, file_room + rows_size + 1, 1);
    if (!file) {
        return sn_fail_memory(error);
    }
    uint8_t* rows = file + file_room;
    filter_rows(image, channels, rows);

    static const uint8_t signature[SN_PNG_SIGNATURE_SIZE] = SN_PNG_SIGNATURE;
    memcpy(file, signature, sizeof signature);
    uint8_t* end = write_header(file + sizeof signature, image, channels == 3 ? SN_PNG_RGB : SN_PNG_RGBA);
    end =
        finish_chunk(end, "IDAT", libdeflate_zlib_compress(deflater, rows, rows_size, end + 8, packed_room));
    end = finish_chunk(end, "IEND", 0);

    *encoded = (sn_file){file, (size_t)(end - file)};
    return SN_OK;
}

sn_status sn_png_encode(sn_context* context, const sn_image* image, sn_file* file, sn_diagnostic* error) {
    *file = (sn_file){0};
    uint64_t pixel_count = (uint64_t)image->width * image->height;
    if (image->format != SN_PIXEL_RGBA8 || !image->pixels || pixel_count == 0 || pixel_count > MOST_PIXELS) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "only an RGBA8 image of 1 to %u pixels can be saved as PNG", MOST_PIXELS);
    }
    struct libdeflate_compressor* deflater = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    if (!deflater) {
        return sn_fail_memory(error);
    }
    sn_status status = encode(context, image, deflater, file, error);
    libdeflate_free_compressor(deflater);
    return status;
}

sn_status sn_image_save_png(sn_context* context, const sn_image* image, const char* path,
                            sn_diagnostic* error) {
    sn_file file;
    sn_status status = sn_png_encode(context, image, &file, error);
    status = status == SN_OK ? sn_file_write(path, file.bytes, file.size, error) : status;
    sn_free(context, file.bytes);
    return status;
}
