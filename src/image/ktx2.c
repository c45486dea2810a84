// Reading the KTX2 container, as KHR_texture_basisu uses it: one flat image of ETC1S or UASTC, with mips.
#include "image/ktx2.h"

#include "base/diagnostic.h"
#include "base/memory.h"
#include "image/levels.h"

#include <zstd.h>
#include <zstd_errors.h>

enum {
    MODEL_ETC1S = 163,
    MODEL_UASTC = 166,
    CHANNEL_ETC1S_GREEN = 4,
    CHANNEL_UASTC_RED_THEN_GREEN = 5,
};

enum {
    SCHEME_NONE = 0,
    SCHEME_BASIS_LZ = 1,
    SCHEME_ZSTANDARD = 2,
};

// These three are laid out as in the file.
typedef struct header {
    uint8_t signature[SN_KTX2_SIGNATURE_SIZE];
    uint32_t vulkan_format, type_size;
    uint32_t width, height, depth;
    uint32_t layer_count, face_count, level_count;
    uint32_t scheme;
    uint32_t descriptor_offset, descriptor_size;
    uint32_t pairs_offset, pairs_size;
    uint64_t global_data_offset, global_data_size;
} header;

typedef struct level_entry {
    uint64_t offset, size, inflated_size;
} level_entry;

typedef struct format_descriptor {
    uint32_t total_size, type;
    uint16_t version, block_size;
    uint8_t color_model, primaries, transfer, flags;
    uint8_t block_sides[4], plane_sizes[8];
    struct {
        uint8_t bit_range[3];
        uint8_t channel; // in the lower four bits
        uint32_t position, lowest, highest;
    } samples[2];
} format_descriptor;

static bool recognize(const uint8_t* bytes, size_t size) {
    return size >= SN_KTX2_SIGNATURE_SIZE && memcmp(bytes, SN_KTX2_SIGNATURE, SN_KTX2_SIGNATURE_SIZE) == 0;
}

static sn_status fail_cut_short(const char* part, sn_diagnostic* error) {
    return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the KTX2 is cut short: it lacks its %s", part);
}

static sn_status measure(sn_image_file* file, sn_diagnostic* error) {
    header head;
    if (file->size < sizeof head) {
        return fail_cut_short("header", error);
    }
    memcpy(&head, file->bytes, sizeof head);
    if (head.vulkan_format != 0) {
        return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the KTX2 holds Vulkan format %u, not ETC1S or UASTC",
                       head.vulkan_format);
    }
    if (head.depth > 1 || head.layer_count > 1 || head.face_count > 1) {
        return SN_FAIL(error, SN_ERROR_BAD_IMAGE,
                       "the KTX2 is a volume, an array or a cube, not one flat image");
    }
    if (head.width > 0 && head.level_count > sn_count_full_levels(head.width, head.height)) {
        return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the KTX2 has %u levels, too many for %ux%u pixels",
                       head.level_count, head.width, head.height);
    }
    file->width = head.width;
    file->height = head.height;
    file->level_count = SN_MAX(head.level_count, 1);
    return SN_OK;
}

static sn_status read_format(sn_bits stored, sn_ktx2* ktx2, sn_diagnostic* error) {
    format_descriptor format = {0};
    if (stored.size < sizeof format - sizeof format.samples[1]) {
        return fail_cut_short("format descriptor", error);
    }
    memcpy(&format, stored.bytes, SN_MIN(stored.size, sizeof format));
    ktx2->color_model = format.color_model;
    if (format.color_model == MODEL_ETC1S && ktx2->scheme == SCHEME_BASIS_LZ) {
        ktx2->has_two_slices = format.block_size >= sizeof format - sizeof format.total_size;
        ktx2->has_two_channels =
            ktx2->has_two_slices && format.samples[1].channel % 16 == CHANNEL_ETC1S_GREEN;
        return SN_OK;
    }
    if (format.color_model == MODEL_UASTC &&
        (ktx2->scheme == SCHEME_NONE || ktx2->scheme == SCHEME_ZSTANDARD)) {
        ktx2->has_two_channels = format.samples[0].channel % 16 == CHANNEL_UASTC_RED_THEN_GREEN;
        return SN_OK;
    }
    return SN_FAIL(
        error, SN_ERROR_BAD_IMAGE,
        "the KTX2 has colour model %u and supercompression %u, not ETC1S, or UASTC plain or in Zstandard",
        format.color_model, ktx2->scheme);
}

static size_t measure_uastc(const sn_image_file* file, uint32_t level) {
    return (size_t)SN_BLOCK_BYTES * sn_count_blocks(SN_MAX(file->width >> level, 1)) *
           sn_count_blocks(SN_MAX(file->height >> level, 1));
}

static sn_status find_levels(const sn_image_file* file, const sn_bits* whole, sn_ktx2* ktx2,
                             sn_diagnostic* error) {
    for (uint32_t i = 0; i < file->level_count; i++) {
        level_entry entry;
        sn_bits stored = sn_ktx2_get_part(whole, sizeof(header) + i * sizeof entry, sizeof entry);
        if (stored.damaged) {
            return fail_cut_short("index of levels", error);
        }
        memcpy(&entry, stored.bytes, sizeof entry);
        ktx2->levels[i] = sn_ktx2_get_part(whole, entry.offset, entry.size);
        if (ktx2->levels[i].damaged) {
            return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the KTX2 is cut short: level %u lies beyond its end",
                           i);
        }
        uint64_t size = ktx2->scheme == SCHEME_NONE ? entry.size : entry.inflated_size;
        if (ktx2->color_model == MODEL_UASTC && size != measure_uastc(file, i)) {
            return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the KTX2 is damaged: level %u should take %zu bytes",
                           i, measure_uastc(file, i));
        }
    }
    return SN_OK;
}

static sn_status find_parts(const sn_image_file* file, sn_ktx2* ktx2, sn_diagnostic* error) {
    header head;
    memcpy(&head, file->bytes, sizeof head);
    sn_bits whole = {.bytes = file->bytes, .size = file->size};
    ktx2->scheme = head.scheme;
    ktx2->global_data = sn_ktx2_get_part(&whole, head.global_data_offset, head.global_data_size);
    sn_status status =
        read_format(sn_ktx2_get_part(&whole, head.descriptor_offset, head.descriptor_size), ktx2, error);
    return status == SN_OK ? find_levels(file, &whole, ktx2, error) : status;
}

static sn_status inflate(const sn_bits* packed, uint8_t* blocks, size_t size, sn_diagnostic* error) {
    size_t result = ZSTD_decompress(blocks, size, packed->bytes, packed->size);
    if (result == size) {
        return SN_OK;
    }
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) {
        return sn_fail_memory(error);
    }
    return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "the KTX2's Zstandard data is damaged: %s",
                   ZSTD_isError(result) ? ZSTD_getErrorName(result) : "a level is too short");
}

static sn_status decode_uastc(sn_context* context, const sn_image_file* file, const sn_ktx2* ktx2,
                              const sn_image* image, sn_diagnostic* error) {
    uint8_t* inflated = NULL;
    if (ktx2->scheme == SCHEME_ZSTANDARD) {
        inflated = sn_alloc(context, measure_uastc(file, 0), 1);
        if (!inflated) {
            return sn_fail_memory(error);
        }
    }
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && i < image->level_count; i++) {
        if (inflated) {
            status = inflate(&ktx2->levels[i], inflated, measure_uastc(file, i), error);
        }
        if (status == SN_OK) {
            sn_image level = sn_image_get_level(image, i);
            sn_blocks_decode(inflated ? inflated : ktx2->levels[i].bytes, sn_uastc_decode_block, &level);
        }
    }
    sn_free(context, inflated);
    return status;
}

static void move_alpha_to_green(const sn_image* image) {
    uint8_t* pixel = image->pixels;
    for (const uint8_t* end = pixel + sn_image_get_byte_count(image); pixel < end; pixel += 4) {
        memcpy(pixel, (uint8_t[]){pixel[0], pixel[3], 0, UINT8_MAX}, 4);
    }
}

static sn_status decode(sn_context* context, const sn_image_file* file, sn_image* image,
                        sn_diagnostic* error) {
    sn_ktx2 ktx2 = {0};
    sn_status status = find_parts(file, &ktx2, error);
    if (status == SN_OK) {
        status = sn_image_file_allocate(context, file, image, error);
    }
    if (status == SN_OK) {
        status = ktx2.color_model == MODEL_ETC1S ? sn_etc1s_decode(context, &ktx2, image, error)
                                                 : decode_uastc(context, file, &ktx2, image, error);
    }
    if (status == SN_OK && ktx2.has_two_channels) {
        move_alpha_to_green(image);
    }
    return status;
}

const sn_image_codec sn_ktx2_codec = {"KTX2", "image/ktx2", SN_PIXEL_RGBA8, recognize, measure, decode};
