// Reading Radiance HDR with stb_image, which sees a file only after its signature has been checked.
#include "base/diagnostic.h"
#include "base/memory.h"
#include "image/codec.h"

#include <stb_image.h>
#include <string.h>

// stb_image does not notice the end of a file, so it reads through this, which does.
typedef struct stream {
    const uint8_t* next;
    size_t room;
    bool overran;
} stream;

static int read_stream(void* user, char* bytes, int wanted) {
    stream* source = user;
    if (source->room == 0) {
        // Zeros are empty runs, which the decoder would read for ever. Line feeds end its every loop.
        source->overran = true;
        memset(bytes, '\n', (size_t)wanted);
        return wanted;
    }
    size_t count = SN_MIN((size_t)wanted, source->room);
    memcpy(bytes, source->next, count);
    source->next += count;
    source->room -= count;
    return (int)count;
}

static void skip_stream(void* user, int wanted) {
    stream* source = user;
    size_t count = SN_MIN((size_t)wanted, source->room);
    source->next += count;
    source->room -= count;
}

static int is_stream_finished(void* user) {
    const stream* source = user;
    return source->overran;
}

static const stbi_io_callbacks stream_callbacks = {read_stream, skip_stream, is_stream_finished};

static bool starts_with(const uint8_t* bytes, size_t size, const char* text) {
    return size >= strlen(text) && memcmp(bytes, text, strlen(text)) == 0;
}

static bool recognize(const uint8_t* bytes, size_t size) {
    return starts_with(bytes, size, "#?RADIANCE\n") || starts_with(bytes, size, "#?RGBE\n");
}

// Reads the digits after `label` and moves past them. 0 if either is missing.
static uint32_t read_side(stream* source, const char* label) {
    if (!starts_with(source->next, source->room, label)) {
        return 0;
    }
    skip_stream(source, (int)strlen(label));
    uint64_t side = 0;
    for (; source->room > 0 && *source->next >= '0' && *source->next <= '9'; skip_stream(source, 1)) {
        side = SN_MIN(side * 10 + (uint64_t)(*source->next - '0'), UINT32_MAX);
    }
    return (uint32_t)side;
}

// stbi_info would offer a damaged header to all its other decoders.
static sn_status measure(sn_image_file* file, sn_diagnostic* error) {
    const uint8_t* blank_line = memmem(file->bytes, file->size, "\n\n", 2);
    if (blank_line) {
        stream source = {blank_line + 2, file->size - (size_t)(blank_line + 2 - file->bytes), false};
        file->height = read_side(&source, "-Y ");
        file->width = read_side(&source, " +X ");
    }
    if (file->width == 0 || file->height == 0) {
        return SN_FAIL(error, SN_ERROR_BAD_IMAGE,
                       "the HDR header does not end with a size such as -Y 512 +X 1024");
    }
    return SN_OK;
}

static sn_status decode(sn_context* context, const sn_image_file* file, sn_image* image,
                        sn_diagnostic* error) {
    enum {
        MOST_PIXELS_PER_BYTE = 16
    }; // four runs of two bytes give 127 pixels
    if ((uint64_t)file->width * file->height / MOST_PIXELS_PER_BYTE > file->size) {
        return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the HDR is cut short");
    }
    stream source = {file->bytes, file->size, false};
    int width = 0, height = 0, channels;
    float* pixels = stbi_loadf_from_callbacks(&stream_callbacks, &source, &width, &height, &channels, 4);
    sn_status status;
    if (source.overran) {
        status = SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the HDR is cut short");
    } else if (!pixels || (uint32_t)width != file->width || (uint32_t)height != file->height) {
        status = SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the HDR cannot be decoded: %s",
                         pixels ? "its header is ambiguous" : stbi_failure_reason());
    } else {
        status = sn_image_file_allocate(context, file, image, error);
        if (status == SN_OK) {
            memcpy(image->pixels, pixels, sn_image_get_byte_count(image));
        }
    }
    stbi_image_free(pixels);
    return status;
}

const sn_image_codec sn_hdr_codec = {
    "Radiance HDR", "image/vnd.radiance", SN_PIXEL_RGBA32F, recognize, measure, decode};
