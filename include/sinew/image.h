// Images in memory, and their files.
#ifndef SINEW_IMAGE_H
#define SINEW_IMAGE_H

#include <sinew/math.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sn_pixel_format {
    SN_PIXEL_RGBA8 = 0,   ///< Straight alpha. Whether it is sRGB or linear depends on its use.
    SN_PIXEL_RGBA32F = 1, ///< Linear light.
    // These two hold each 4x4 pixels in a block of 16 bytes, as GPUs read them. Sides are rounded up to whole
    // blocks.
    SN_PIXEL_BC7 = 2, ///< As RGBA8.
    SN_PIXEL_BC5 = 3, ///< Red and green; blue reads as 0. In a normal map, z follows from them.
} sn_pixel_format;

/// Rows run from the top, with no padding.
typedef struct sn_image {
    sn_pixel_format format;
    uint32_t width, height;
    void* pixels;
    /// Mip levels, packed one after another from the largest. Each halves the sides of the one before,
    /// rounding down, to no less than 1. 0 means 1.
    uint32_t level_count;
} sn_image;

/// Bytes that the pixels of all levels take.
SN_API size_t sn_image_get_byte_count(const sn_image* image);

/// One level, which borrows the image's pixels. All zero if there is no such level.
SN_API sn_image sn_image_get_level(const sn_image* image, uint32_t index);

/// Its pixels are not yet set. Free it with sn_image_free.
SN_API sn_status sn_image_allocate(sn_context* context, sn_pixel_format format, uint32_t width,
                                   uint32_t height, sn_image* image, sn_diagnostic* error);

/// Decodes PNG, JPEG, WebP or KTX2 (ETC1S or UASTC, with its levels) to RGBA8, or Radiance HDR or OpenEXR to
/// RGBA32F, told apart by content. The default limits apply.
SN_API sn_status sn_image_decode(sn_context* context, const void* bytes, size_t byte_count, sn_image* image,
                                 sn_diagnostic* error);

/// Reads a file and decodes it.
SN_API sn_status sn_image_load(sn_context* context, const char* path, sn_image* image, sn_diagnostic* error);

/// Decodes every level of a BC7 or BC5 image, such as a cooked model has, to RGBA8.
SN_API sn_status sn_image_decompress(sn_context* context, const sn_image* image, sn_image* plain,
                                     sn_diagnostic* error);

/// Writes an RGBA8 image's first level as PNG, without alpha if every pixel is opaque. The file appears whole
/// or not at all.
SN_API sn_status sn_image_save_png(sn_context* context, const sn_image* image, const char* path,
                                   sn_diagnostic* error);

/// The same for an RGBA32F image, as OpenEXR with 32-bit floats and no loss.
SN_API sn_status sn_image_save_exr(sn_context* context, const sn_image* image, const char* path,
                                   sn_diagnostic* error);

// ---- These three make an equirectangular RGBA32F image, for an environment. Free it with sn_image_free.

/// From the faces +X, -X, +Y, -Y, +Z and -Z, oriented as in a GPU's cube map. They are squares of one size,
/// and RGBA32F, or RGBA8 in sRGB. Detail beyond 2048 pixels a side is dropped.
SN_API sn_status sn_image_unfold_cube(sn_context* context, const sn_image faces[6], sn_image* panorama,
                                      sn_diagnostic* error);

/// The same, from six files.
SN_API sn_status sn_image_load_cube(sn_context* context, const char* const paths[6], sn_image* panorama,
                                    sn_diagnostic* error);

/// A gradient through three linear colours.
SN_API sn_status sn_image_paint_sky(sn_context* context, sn_vec3 zenith, sn_vec3 horizon, sn_vec3 ground,
                                    sn_image* panorama, sn_diagnostic* error);

/// Frees pixels that the library allocated, and zeroes the image.
SN_API void sn_image_free(sn_context* context, sn_image* image);

#ifdef __cplusplus
}
#endif

#endif
