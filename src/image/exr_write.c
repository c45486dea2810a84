// Writing OpenEXR. OpenEXRCore lays out the file, and libdeflate, which is faster than its zlib, packs the
// rows.
#include "base/array.h"
#include "base/diagnostic.h"
#include "base/file.h"

#include <sinew/image.h>

#include <libdeflate.h>
#include <openexr.h>
#include <string.h>

enum {
    ROWS_PER_CHUNK = 16, // of ZIP
    COMPRESSION_LEVEL = 4,
    WIDEST = INT32_MAX / (ROWS_PER_CHUNK * sizeof(sn_vec4)),
};

typedef struct writer {
    sn_context* context;
    const sn_image* image;
    exr_context_t exr;
    struct libdeflate_compressor* deflater;
    uint8_t *rows, *differences, *packed; // each has room for a chunk
    SN_ARRAY(uint8_t) file;
} writer;

// The library's own handler prints.
static void ignore_error(exr_const_context_t exr, exr_result_t code, const char* message) {
    (void)exr;
    (void)code;
    (void)message;
}

static int64_t write_bytes(exr_const_context_t exr, void* user, const void* bytes, uint64_t size,
                           uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)exr;
    (void)report;
    writer* w = user;
    if (offset + size > w->file.count && !SN_ARRAY_RESIZE(w->context, w->file, offset + size)) {
        return -1;
    }
    memcpy(w->file.items + offset, bytes, size);
    return (int64_t)size;
}

static exr_result_t write_header(writer* w) {
    static const char* const names[] = {"A", "B", "G", "R"};
    exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
    options.error_handler_fn = ignore_error;
    options.write_fn = write_bytes;
    options.user_data = w;
    int part = 0;
    exr_result_t result = exr_start_write(&w->exr, "image", EXR_WRITE_FILE_DIRECTLY, &options);
    result = result ? result : exr_add_part(w->exr, NULL, EXR_STORAGE_SCANLINE, &part);
    result = result ? result
                    : exr_initialize_required_attr_simple(w->exr, part, (int32_t)w->image->width,
                                                          (int32_t)w->image->height, EXR_COMPRESSION_ZIP);
    for (size_t i = 0; !result && i < SN_COUNT_OF(names); i++) {
        result = exr_add_channel(w->exr, part, names[i], EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    }
    return result ? result : exr_write_header(w->exr);
}

// Each row has its channels one after another, in the order of their names. Returns the bytes.
static size_t gather_rows(writer* w, uint32_t top) {
    size_t width = w->image->width, size = 0;
    for (size_t y = top; y < SN_MIN(top + ROWS_PER_CHUNK, w->image->height); y++) {
        const float* row = (const float*)w->image->pixels + 4 * y * width;
        for (size_t channel = 4; channel-- > 0;) {
            for (size_t x = 0; x < width; x++, size += sizeof(float)) {
                memcpy(w->rows + size, &row[4 * x + channel], sizeof(float));
            }
        }
    }
    return size;
}

// ZIP packs the even bytes and then the odd, each as its difference from the one before.
static exr_result_t write_chunk(writer* w, uint32_t top) {
    size_t size = gather_rows(w, top);
    uint8_t *next = w->differences, before = 128;
    for (size_t first = 0; first < 2; first++) {
        for (size_t i = first; i < size; i += 2) {
            *next++ = (uint8_t)(w->rows[i] - before + 128);
            before = w->rows[i];
        }
    }
    // Rows that would not get smaller are stored as they are.
    size_t packed_size = libdeflate_zlib_compress(w->deflater, w->differences, size, w->packed, size - 1);
    return exr_write_scanline_chunk(w->exr, 0, (int)top, packed_size ? w->packed : w->rows,
                                    packed_size ? packed_size : size);
}

sn_status sn_image_save_exr(sn_context* context, const sn_image* image, const char* path,
                            sn_diagnostic* error) {
    if (image->format != SN_PIXEL_RGBA32F || !image->pixels || image->width == 0 || image->height == 0 ||
        image->width > WIDEST || image->height > INT32_MAX) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "only an RGBA32F image with pixels can be saved as EXR");
    }
    size_t room = ROWS_PER_CHUNK * sizeof(sn_vec4) * image->width;
    writer w = {context, image, .deflater = libdeflate_alloc_compressor(COMPRESSION_LEVEL),
                .rows = sn_alloc(context, 3, room)};
    exr_result_t result = EXR_ERR_OUT_OF_MEMORY;
    if (w.deflater && w.rows) {
        w.differences = w.rows + room;
        w.packed = w.differences + room;
        result = write_header(&w);
    }
    for (uint32_t top = 0; !result && top < image->height; top += ROWS_PER_CHUNK) {
        result = write_chunk(&w, top);
    }
    bool is_whole = exr_finish(&w.exr) == EXR_ERR_SUCCESS && !result;
    sn_status status =
        is_whole ? sn_file_write(path, w.file.items, w.file.count, error) : sn_fail_memory(error);
    libdeflate_free_compressor(w.deflater);
    sn_free(context, w.rows);
    sn_free(context, w.file.items);
    return status;
}
