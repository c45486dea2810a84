// Reading JPEG with libjpeg-turbo, which reports a fault by a call that must not return.
#include "base/diagnostic.h"
#include "base/memory.h"
#include "image/codec.h"
#include "image/jpeg_store.h"

#include <jerror.h>
#include <setjmp.h>

enum {
    MARKER = 0xff,
    START_OF_IMAGE = 0xd8,
    // Encoders write about ten. Each is a pass over the whole image, however few its bytes.
    MOST_SCANS = 500,
    ROWS_AT_ONCE = 16,
};

typedef struct jpeg_reader {
    struct jpeg_decompress_struct decoder; // first, so that libjpeg's calls lead back here
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    sn_jpeg_store store;
    sn_status status;
    sn_diagnostic* error;
} jpeg_reader;

static bool recognize(const uint8_t* bytes, size_t size) {
    return size >= 3 && bytes[0] == MARKER && bytes[1] == START_OF_IMAGE && bytes[2] == MARKER;
}

static void give_up(j_common_ptr decoder) {
    jpeg_reader* reader = (jpeg_reader*)decoder;
    char reason[JMSG_LENGTH_MAX];
    reader->errors.format_message(decoder, reason);
    if (reader->errors.msg_code == JERR_OUT_OF_MEMORY) {
        reader->status = sn_fail_memory(reader->error);
    } else if (reader->errors.msg_code == JWRN_JPEG_EOF) {
        reader->status = SN_FAIL(reader->error, SN_ERROR_BAD_IMAGE, "the JPEG is cut short");
    } else {
        reader->status = SN_FAIL(reader->error, SN_ERROR_BAD_IMAGE, "the JPEG is damaged: %s", reason);
    }
    longjmp(reader->escape, 1);
}

// Missing or damaged data is only a warning to libjpeg, which would fill in grey.
static void judge_message(j_common_ptr decoder, int level) {
    int code = decoder->err->msg_code;
    bool is_harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                       code == JWRN_NOT_SEQUENTIAL;
    if (level < 0 && !is_harmless) {
        give_up(decoder);
    }
}

static void count_scans(j_common_ptr decoder) {
    jpeg_reader* reader = (jpeg_reader*)decoder;
    if (reader->decoder.input_scan_number > MOST_SCANS) {
        reader->status =
            SN_FAIL(reader->error, SN_ERROR_BAD_IMAGE, "the JPEG has more than %d scans", MOST_SCANS);
        longjmp(reader->escape, 1);
    }
}

// Files store the inks inverted, as Adobe's programs do: 255 is no ink.
static void convert_cmyk(const sn_image* image) {
    uint8_t* pixel = image->pixels;
    for (const uint8_t* end = pixel + sn_image_get_byte_count(image); pixel < end; pixel += 4) {
        for (int i = 0; i < 3; i++) {
            pixel[i] = (uint8_t)((pixel[i] * pixel[3] + 127) / 255);
        }
        pixel[3] = UINT8_MAX;
    }
}

static void read_pixels(jpeg_reader* reader, const sn_image* image) {
    j_decompress_ptr decoder = &reader->decoder;
    bool is_cmyk = decoder->out_color_space == JCS_CMYK;
    decoder->out_color_space = is_cmyk ? JCS_CMYK : JCS_EXT_RGBA;
    reader->progress.progress_monitor = count_scans;
    decoder->progress = &reader->progress;
    sn_jpeg_store_attach(&reader->store, decoder, image);
    jpeg_start_decompress(decoder);
    while (decoder->output_scanline < image->height) {
        JSAMPROW rows[ROWS_AT_ONCE];
        uint32_t count = SN_MIN(image->height - decoder->output_scanline, ROWS_AT_ONCE);
        for (size_t i = 0; i < count; i++) {
            rows[i] = (uint8_t*)image->pixels + (decoder->output_scanline + i) * image->width * 4;
        }
        jpeg_read_scanlines(decoder, rows, count);
    }
    jpeg_finish_decompress(decoder);
    if (is_cmyk) {
        convert_cmyk(image);
    }
}

// Reads the header, and then the pixels unless `image` is NULL.
static void run(jpeg_reader* reader, const sn_image_file* file, const sn_image* image) {
    reader->decoder.err = jpeg_std_error(&reader->errors);
    reader->errors.error_exit = give_up;
    reader->errors.emit_message = judge_message;
    if (setjmp(reader->escape) == 0) {
        jpeg_create_decompress(&reader->decoder);
        jpeg_mem_src(&reader->decoder, file->bytes, file->size);
        jpeg_read_header(&reader->decoder, TRUE);
        if (image) {
            read_pixels(reader, image);
        }
    }
    jpeg_destroy_decompress(&reader->decoder);
    sn_jpeg_store_free(&reader->store);
}

static sn_status measure(sn_image_file* file, sn_diagnostic* error) {
    jpeg_reader reader = {.error = error};
    run(&reader, file, NULL);
    file->width = reader.decoder.image_width;
    file->height = reader.decoder.image_height;
    return reader.status;
}

static sn_status decode(sn_context* context, const sn_image_file* file, sn_image* image,
                        sn_diagnostic* error) {
    jpeg_reader reader = {.store.context = context, .error = error};
    reader.status = sn_image_file_allocate(context, file, image, error);
    if (reader.status == SN_OK) {
        run(&reader, file, image);
    }
    return reader.status;
}

const sn_image_codec sn_jpeg_codec = {"JPEG", "image/jpeg", SN_PIXEL_RGBA8, recognize, measure, decode};
