// Reading and writing OpenEXR with tinyexr, whose exceptions stop here.
extern "C" {
#include "base/diagnostic.h"
#include "base/file.h"
#include "image/codec.h"
}

#include <tinyexr.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <vector>

namespace {

// What tinyexr allocates for its caller.
struct Results {
    EXRHeader header{};
    EXRImage image{};
    const char* message = nullptr;
    unsigned char* file = nullptr;

    Results() = default;
    Results(const Results&) = delete;
    Results& operator=(const Results&) = delete;
    ~Results() {
        FreeEXRImage(&image);
        FreeEXRHeader(&header);
        FreeEXRErrorMessage(message);
        std::free(file);
    }
};

template <typename Call> sn_status guard(sn_diagnostic* error, Call call) {
    try {
        return call();
    } catch (const std::exception&) {
        return sn_fail_memory(error);
    }
}

sn_status refuse(const char* reason, sn_diagnostic* error) {
    reason = reason ? reason : "it is damaged or cut short";
    sn_diagnostic_set(error, SN_ERROR_BAD_IMAGE, "the EXR cannot be decoded: %.*s",
                      static_cast<int>(std::strcspn(reason, ".\n")), reason);
    return SN_ERROR_BAD_IMAGE;
}

bool recognize(const uint8_t* bytes, size_t size) {
    return size >= 4 && std::memcmp(bytes, "\x76\x2f\x31\x01", 4) == 0;
}

uint32_t get_side(int first, int last) {
    return last < first ? 0 : static_cast<uint32_t>(int64_t{last} - first + 1);
}

sn_status read_header(const sn_image_file* file, Results& got, sn_diagnostic* error) {
    EXRVersion version{};
    if (ParseEXRVersionFromMemory(&version, file->bytes, file->size) != TINYEXR_SUCCESS) {
        return refuse(nullptr, error);
    }
    if (version.multipart || version.non_image) {
        return refuse("it has several parts or deep pixels", error);
    }
    if (ParseEXRHeaderFromMemory(&got.header, &version, file->bytes, file->size, &got.message) !=
        TINYEXR_SUCCESS) {
        bool names_compression = got.message && std::strstr(got.message, "ompression");
        return refuse(names_compression ? "its compression is not ZIP, PIZ, RLE or none" : got.message,
                      error);
    }
    return SN_OK;
}

// The position of the channel of that name, unless it holds integers; else -1.
int find_channel(const EXRHeader& header, const char* name) {
    for (int i = 0; i < header.num_channels; i++) {
        if (std::strcmp(header.channels[i].name, name) == 0 &&
            header.pixel_types[i] != TINYEXR_PIXELTYPE_UINT) {
            return i;
        }
    }
    return -1;
}

// Red, green, blue and alpha. A grey file has one channel for the first three.
std::array<int, 4> find_channels(const EXRHeader& header) {
    int grey = find_channel(header, "Y"), alpha = find_channel(header, "A");
    if (grey >= 0) {
        return {grey, grey, grey, alpha};
    }
    return {find_channel(header, "R"), find_channel(header, "G"), find_channel(header, "B"), alpha};
}

// A tile, or all of an image that has none.
struct Block {
    unsigned char** planes;
    size_t left, top, width, height;
};

void copy_block(const Block& block, const std::array<int, 4>& channels, sn_image* image) {
    for (size_t y = 0; y < block.height && block.top + y < image->height; y++) {
        for (size_t x = 0; x < block.width && block.left + x < image->width; x++) {
            float* pixel =
                static_cast<float*>(image->pixels) + 4 * ((block.top + y) * image->width + block.left + x);
            for (int channel : channels) {
                *pixel++ =
                    channel < 0 ? 1 : reinterpret_cast<float*>(block.planes[channel])[y * block.width + x];
            }
        }
    }
}

void copy_pixels(const Results& got, const std::array<int, 4>& channels, sn_image* image) {
    if (!got.header.tiled) {
        copy_block({got.image.images, 0, 0, image->width, image->height}, channels, image);
        return;
    }
    std::memset(image->pixels, 0, sn_image_get_byte_count(image));
    size_t width = static_cast<uint32_t>(got.header.tile_size_x),
           height = static_cast<uint32_t>(got.header.tile_size_y);
    for (int i = 0; i < got.image.num_tiles; i++) {
        const EXRTile& tile = got.image.tiles[i];
        size_t left = static_cast<uint32_t>(tile.offset_x) * width,
               top = static_cast<uint32_t>(tile.offset_y) * height;
        copy_block({tile.images, left, top, width, height}, channels, image);
    }
}

// LoadEXRFromMemory would do all this, but it leaks when a file is damaged.
sn_status read_pixels(sn_context* context, const sn_image_file* file, Results& got, sn_image* image,
                      sn_diagnostic* error) {
    std::array<int, 4> channels = find_channels(got.header);
    if (channels[0] < 0 || channels[1] < 0 || channels[2] < 0) {
        return refuse("it has neither the channels R, G and B, nor Y", error);
    }
    for (int i = 0; i < got.header.num_channels; i++) {
        if (got.header.pixel_types[i] == TINYEXR_PIXELTYPE_HALF) {
            got.header.requested_pixel_types[i] = TINYEXR_PIXELTYPE_FLOAT;
        }
    }
    got.image.num_channels = got.header.num_channels; // or a failure would not free them
    if (LoadEXRImageFromMemory(&got.image, &got.header, file->bytes, file->size, &got.message) !=
        TINYEXR_SUCCESS) {
        got.image = {}; // tinyexr has freed it, and left its pointers
        return refuse(got.message, error);
    }
    sn_status status = sn_image_file_allocate(context, file, image, error);
    if (status == SN_OK) {
        copy_pixels(got, channels, image);
    }
    return status;
}

sn_status measure(sn_image_file* file, sn_diagnostic* error) {
    return guard(error, [=] {
        Results got;
        sn_status status = read_header(file, got, error);
        const EXRBox2i& window = got.header.data_window;
        file->width = get_side(window.min_x, window.max_x);
        file->height = get_side(window.min_y, window.max_y);
        return status;
    });
}

sn_status decode(sn_context* context, const sn_image_file* file, sn_image* image, sn_diagnostic* error) {
    return guard(error, [=] {
        Results got;
        sn_status status = read_header(file, got, error);
        return status == SN_OK ? read_pixels(context, file, got, image, error) : status;
    });
}

// A file has its channels one after another, in the order of their names.
sn_status save(const sn_image* image, const char* path, sn_diagnostic* error) {
    constexpr size_t channel_count = 4;
    size_t pixel_count = size_t{image->width} * image->height;
    std::vector<float> planes(channel_count * pixel_count);
    unsigned char* starts[channel_count];
    EXRChannelInfo channels[channel_count] = {};
    int types[channel_count];
    for (size_t channel = 0; channel < channel_count; channel++) {
        const float* first = static_cast<const float*>(image->pixels) + channel_count - 1 - channel;
        for (size_t i = 0; i < pixel_count; i++) {
            planes[channel * pixel_count + i] = first[channel_count * i];
        }
        starts[channel] = reinterpret_cast<unsigned char*>(&planes[channel * pixel_count]);
        channels[channel].name[0] = "ABGR"[channel];
        types[channel] = TINYEXR_PIXELTYPE_FLOAT;
    }
    EXRHeader header{};
    header.channels = channels;
    header.pixel_types = header.requested_pixel_types = types;
    header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
    EXRImage planar{};
    planar.images = starts;
    planar.width = static_cast<int>(image->width);
    planar.height = static_cast<int>(image->height);
    planar.num_channels = header.num_channels = channel_count;

    Results got;
    size_t size = SaveEXRImageToMemory(&planar, &header, &got.file, &got.message);
    return size > 0 && got.file ? sn_file_write(path, got.file, size, error) : sn_fail_memory(error);
}

} // namespace

const sn_image_codec sn_exr_codec = {"OpenEXR", "image/x-exr", SN_PIXEL_RGBA32F, recognize, measure, decode};

sn_status sn_image_save_exr(sn_context* /*context*/, const sn_image* image, const char* path,
                            sn_diagnostic* error) {
    if (image->format != SN_PIXEL_RGBA32F || !image->pixels || image->width == 0 || image->height == 0 ||
        image->width > INT32_MAX || image->height > INT32_MAX) {
        sn_diagnostic_set(error, SN_ERROR_INVALID_ARGUMENT,
                          "only an RGBA32F image with pixels can be saved as EXR");
        return SN_ERROR_INVALID_ARGUMENT;
    }
    return guard(error, [=] { return save(image, path, error); });
}
