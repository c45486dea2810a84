// Reading OpenEXR with OpenEXRCore. Its release 3.1 trusts a chunk's sizes, and its shortcuts misplace
// channels that are skipped. So chunks are checked here before it decompresses them, and unpacked here after.
#include "base/diagnostic.h"
#include "base/memory.h"
#include "image/codec.h"

#include <math.h>
#include <openexr.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_CHANNELS = 1024,
    BEST_RATIO = 2048, // beyond what any of the compressions reaches
    ALPHA = 3,
};

typedef struct reader {
    const sn_image_file* file;
    exr_context_t exr;
    char reason[160]; // the first that was given
    exr_attr_box2i_t window;
    bool is_tiled;
    int channels[4]; // the file's for red, green, blue and alpha; -1 for none
} reader;

static exr_result_t refuse(reader* r, const char* reason) {
    if (!r->reason[0]) {
        snprintf(r->reason, sizeof r->reason, "%s", reason);
    }
    return EXR_ERR_CORRUPT_CHUNK;
}

static void note_error(exr_const_context_t exr, exr_result_t code, const char* message) {
    void* r = NULL;
    if (exr && code != EXR_ERR_SUCCESS && exr_get_user_data(exr, &r) == EXR_ERR_SUCCESS) {
        refuse(r, message);
    }
}

static int64_t get_size(exr_const_context_t exr, void* user) {
    (void)exr;
    return (int64_t)((const reader*)user)->file->size;
}

static int64_t read_bytes(exr_const_context_t exr, void* user, void* bytes, uint64_t size, uint64_t offset,
                          exr_stream_error_func_ptr_t report) {
    (void)exr;
    (void)report;
    const sn_image_file* file = ((const reader*)user)->file;
    if (offset >= file->size || size == 0) {
        return 0;
    }
    size = SN_MIN(size, file->size - offset);
    memcpy(bytes, file->bytes + offset, size);
    return (int64_t)size;
}

// The position of the channel of that name, unless it holds integers; else -1.
static int find_channel(const exr_attr_chlist_t* list, const char* name) {
    for (int i = 0; i < list->num_channels; i++) {
        if (strcmp(list->entries[i].name.str, name) == 0 && list->entries[i].pixel_type != EXR_PIXEL_UINT) {
            return i;
        }
    }
    return -1;
}

static exr_result_t choose_channels(reader* r, const exr_attr_chlist_t* list) {
    if (list->num_channels > MOST_CHANNELS) {
        return refuse(r, "it has over 1,024 channels");
    }
    for (int i = 0; i < list->num_channels; i++) {
        if (list->entries[i].x_sampling != 1 || list->entries[i].y_sampling != 1) {
            return refuse(r, "a channel has fewer samples than pixels; save it as RGB");
        }
    }
    int red = find_channel(list, "R"), green = find_channel(list, "G"), blue = find_channel(list, "B");
    if (red < 0 || green < 0 || blue < 0) {
        red = green = blue = find_channel(list, "Y");
    }
    memcpy(r->channels, (int[]){red, green, blue, find_channel(list, "A")}, sizeof r->channels);
    return red < 0 ? refuse(r, "it has neither the channels R, G and B, nor Y") : EXR_ERR_SUCCESS;
}

static exr_result_t read_header(reader* r) {
    enum {
        FLAGS_OFFSET = 5,
        DEEP_OR_PARTS = 0x18
    };
    if (r->file->size > FLAGS_OFFSET && (r->file->bytes[FLAGS_OFFSET] & DEEP_OR_PARTS)) {
        return refuse(r, "it has several parts or deep pixels");
    }
    exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
    options.error_handler_fn = note_error;
    options.read_fn = read_bytes;
    options.size_fn = get_size;
    options.user_data = r;
    options.flags = EXR_CONTEXT_FLAG_DISABLE_CHUNK_RECONSTRUCTION;
    exr_storage_t storage = EXR_STORAGE_LAST_TYPE;
    exr_compression_t compression = EXR_COMPRESSION_NONE;
    const exr_attr_chlist_t* channels = NULL;
    exr_result_t result = exr_start_read(&r->exr, "image", &options);
    result = result ? result : exr_get_storage(r->exr, 0, &storage);
    result = result ? result : exr_get_compression(r->exr, 0, &compression);
    result = result ? result : exr_get_data_window(r->exr, 0, &r->window);
    result = result ? result : exr_get_channels(r->exr, 0, &channels);
    if (result) {
        return result;
    }
    r->reason[0] = '\0'; // of an attribute that was passed over
    r->is_tiled = storage == EXR_STORAGE_TILED;
    if (!r->is_tiled && storage != EXR_STORAGE_SCANLINE) {
        return refuse(r, "it has deep pixels");
    }
    if (compression > EXR_COMPRESSION_B44A) {
        return refuse(r, "its compression is DWA or newer; save it with ZIP or PIZ");
    }
    return choose_channels(r, channels);
}

static float read_half(const uint8_t* bytes) {
    uint32_t half = bytes[0] | (uint32_t)bytes[1] << 8, magnitude = half & 0x7fff;
    float value;
    memcpy(&value, &(uint32_t){magnitude << 13}, sizeof value);
    value = magnitude < 0x7c00 ? value * 0x1p112f : magnitude == 0x7c00 ? INFINITY : NAN;
    return half & 0x8000 ? -value : value;
}

static void unpack_row(const exr_coding_channel_info_t* channel, const uint8_t* bytes, float* pixels) {
    for (size_t x = 0; x < (size_t)channel->width; x++) {
        if (channel->data_type == EXR_PIXEL_HALF) {
            pixels[4 * x] = read_half(bytes + 2 * x);
        } else {
            memcpy(&pixels[4 * x], bytes + 4 * x, sizeof(float));
        }
    }
}

// Each row of a chunk has its channels one after another.
static void unpack(const reader* r, const exr_decode_pipeline_t* decoder, float* pixels) {
    const uint8_t* bytes = decoder->unpacked_buffer;
    for (int y = 0; y < decoder->chunk.height; y++, pixels += 4 * (size_t)r->file->width) {
        for (int i = 0; i < decoder->channel_count; i++) {
            const exr_coding_channel_info_t* channel = &decoder->channels[i];
            for (int part = 0; part < 4; part++) {
                if (r->channels[part] == i) {
                    unpack_row(channel, bytes, pixels + part);
                }
            }
            bytes += (size_t)channel->width * (size_t)channel->bytes_per_element;
        }
        for (size_t x = 0; r->channels[ALPHA] < 0 && x < (size_t)decoder->chunk.width; x++) {
            pixels[4 * x + ALPHA] = 1;
        }
    }
}

// Whether the chunk has the size that its place calls for, and enough bytes in the file to fill that.
static bool is_sound(const reader* r, const exr_decode_pipeline_t* decoder, uint32_t width, uint32_t height) {
    const exr_chunk_info_t* chunk = &decoder->chunk;
    uint64_t size = 0;
    for (int i = 0; i < decoder->channel_count; i++) {
        size += (uint64_t)width * height * (uint64_t)decoder->channels[i].bytes_per_element;
    }
    uint64_t least = chunk->compression == EXR_COMPRESSION_NONE ? size : size / BEST_RATIO + 1;
    return (uint32_t)chunk->width == width && (uint32_t)chunk->height == height &&
           chunk->unpacked_size == size && size <= INT32_MAX && chunk->packed_size >= least &&
           chunk->packed_size <= size && chunk->data_offset <= r->file->size &&
           chunk->packed_size <= r->file->size - chunk->data_offset;
}

static exr_result_t decompress(reader* r, exr_decode_pipeline_t* decoder) {
    exr_result_t result = exr_decoding_choose_default_routines(r->exr, 0, decoder);
    decoder->unpack_and_convert_fn = NULL;
    if (decoder->chunk.packed_size == decoder->chunk.unpacked_size) {
        decoder->decompress_fn = NULL; // it is stored as it is
    }
    return result ? result : exr_decoding_run(r->exr, 0, decoder);
}

// A chunk is a tile, or some whole rows.
static exr_result_t get_chunk_size(const reader* r, int32_t* width, int32_t* height) {
    *width = (int32_t)r->file->width;
    return r->is_tiled ? exr_get_tile_sizes(r->exr, 0, 0, 0, width, height)
                       : exr_get_scanlines_per_chunk(r->exr, 0, height);
}

static exr_result_t read_pixels(reader* r, sn_image* image) {
    int32_t width = 0, height = 0;
    exr_result_t result = get_chunk_size(r, &width, &height);
    result = result || (width > 0 && height > 0) ? result : refuse(r, "its tiles have no size");
    exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
    for (uint32_t top = 0; !result && top < image->height; top += (uint32_t)height) {
        for (uint32_t left = 0; !result && left < image->width; left += (uint32_t)width) {
            exr_chunk_info_t chunk;
            result =
                r->is_tiled
                    ? exr_read_tile_chunk_info(r->exr, 0, (int)left / width, (int)top / height, 0, 0, &chunk)
                    : exr_read_scanline_chunk_info(r->exr, 0, r->window.min.y + (int)top, &chunk);
            if (!result) {
                result = decoder.channels ? exr_decoding_update(r->exr, 0, &chunk, &decoder)
                                          : exr_decoding_initialize(r->exr, 0, &chunk, &decoder);
            }
            if (!result && !is_sound(r, &decoder, SN_MIN((uint32_t)width, image->width - left),
                                     SN_MIN((uint32_t)height, image->height - top))) {
                result = refuse(r, "a chunk of pixels has the wrong size");
            }
            result = result ? result : decompress(r, &decoder);
            if (!result) {
                unpack(r, &decoder, (float*)image->pixels + 4 * ((size_t)top * image->width + left));
            }
        }
    }
    exr_decoding_destroy(r->exr, &decoder);
    return result;
}

static sn_status finish(reader* r, exr_result_t result, sn_diagnostic* error) {
    exr_finish(&r->exr);
    return result ? SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the EXR cannot be decoded: %s",
                            r->reason[0] ? r->reason : "it is damaged or cut short")
                  : SN_OK;
}

static bool recognize(const uint8_t* bytes, size_t size) {
    return size >= 4 && memcmp(bytes, "\x76\x2f\x31\x01", 4) == 0;
}

static uint32_t get_side(int first, int last) {
    return last < first ? 0 : (uint32_t)((int64_t)last - first + 1);
}

static sn_status measure(sn_image_file* file, sn_diagnostic* error) {
    reader r = {.file = file};
    exr_result_t result = read_header(&r);
    file->width = get_side(r.window.min.x, r.window.max.x);
    file->height = get_side(r.window.min.y, r.window.max.y);
    return finish(&r, result, error);
}

static sn_status decode(sn_context* context, const sn_image_file* file, sn_image* image,
                        sn_diagnostic* error) {
    sn_status status = sn_image_file_allocate(context, file, image, error);
    if (status != SN_OK) {
        return status;
    }
    reader r = {.file = file};
    exr_result_t result = read_header(&r);
    return finish(&r, result ? result : read_pixels(&r, image), error);
}

const sn_image_codec sn_exr_codec = {"OpenEXR", "image/x-exr", SN_PIXEL_RGBA32F, recognize, measure, decode};
