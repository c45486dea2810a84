// Reading and writing OpenEXR with tinyexr, whose exceptions stop here.
extern "C" {
#include "base/diagnostic.h"
#include "base/file.h"
#include "image/codec.h"
}

#include <tinyexr.h>

#include <cstdlib>
#include <cstring>
#include <exception>
#include <vector>

namespace {

// What tinyexr allocates for its caller.
struct Results {
    EXRHeader header{};
    const char* message = nullptr;
    float* pixels = nullptr;
    unsigned char* file = nullptr;

    Results() = default;
    Results(const Results&) = delete;
    Results& operator=(const Results&) = delete;
    ~Results() {
        FreeEXRHeader(&header);
        FreeEXRErrorMessage(message);
        std::free(pixels);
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

sn_status read_header(sn_image_file* file, sn_diagnostic* error) {
    EXRVersion version{};
    if (ParseEXRVersionFromMemory(&version, file->bytes, file->size) != TINYEXR_SUCCESS) {
        return refuse(nullptr, error);
    }
    if (version.multipart || version.non_image) {
        return refuse("it has several parts or deep pixels", error);
    }
    Results got;
    if (ParseEXRHeaderFromMemory(&got.header, &version, file->bytes, file->size, &got.message) !=
        TINYEXR_SUCCESS) {
        bool names_compression = got.message && std::strstr(got.message, "ompression");
        return refuse(names_compression ? "its compression is not ZIP, PIZ, RLE or none" : got.message,
                      error);
    }
    const EXRBox2i& window = got.header.data_window;
    file->width = get_side(window.min_x, window.max_x);
    file->height = get_side(window.min_y, window.max_y);
    return SN_OK;
}

sn_status read_pixels(sn_context* context, const sn_image_file* file, sn_image* image, sn_diagnostic* error) {
    Results got;
    int width = 0, height = 0;
    if (LoadEXRFromMemory(&got.pixels, &width, &height, file->bytes, file->size, &got.message) !=
            TINYEXR_SUCCESS ||
        static_cast<uint32_t>(width) != file->width || static_cast<uint32_t>(height) != file->height) {
        return refuse(got.message, error);
    }
    sn_status status = sn_image_file_allocate(context, file, image, error);
    if (status == SN_OK) {
        std::memcpy(image->pixels, got.pixels, sn_image_get_byte_count(image));
    }
    return status;
}

sn_status measure(sn_image_file* file, sn_diagnostic* error) {
    return guard(error, [=] { return read_header(file, error); });
}

sn_status decode(sn_context* context, const sn_image_file* file, sn_image* image, sn_diagnostic* error) {
    return guard(error, [=] { return read_pixels(context, file, image, error); });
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
