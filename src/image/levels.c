// The mip levels of an image, and making an image smaller.
#include "image/levels.h"

#include "base/memory.h"

#include <math.h>

static size_t measure_level(const sn_image* level) {
    if (sn_pixel_format_has_blocks(level->format)) {
        return (size_t)sn_count_blocks(level->width) * sn_count_blocks(level->height) * SN_BLOCK_BYTES;
    }
    return (size_t)level->width * level->height * (level->format == SN_PIXEL_RGBA32F ? 4 * sizeof(float) : 4);
}

static void halve(sn_image* level) {
    level->width = SN_MAX(level->width / 2, 1);
    level->height = SN_MAX(level->height / 2, 1);
}

size_t sn_image_get_byte_count(const sn_image* image) {
    sn_image level = *image;
    size_t count = measure_level(&level);
    for (uint32_t i = 1; i < image->level_count; i++) {
        halve(&level);
        count += measure_level(&level);
    }
    return count;
}

sn_image sn_image_get_level(const sn_image* image, uint32_t index) {
    if (index >= SN_MAX(image->level_count, 1)) {
        return (sn_image){0};
    }
    sn_image level = *image;
    level.level_count = 1;
    for (uint32_t i = 0; i < index; i++) {
        level.pixels = (uint8_t*)level.pixels + measure_level(&level);
        halve(&level);
    }
    return level;
}

double sn_decode_srgb(double value) {
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

double sn_encode_srgb(double light) {
    return light <= 0.0031308 ? light * 12.92 : 1.055 * pow(light, 1 / 2.4) - 0.055;
}

// The square is cut off at the image's edges. `colors` gives the number that is averaged for each byte.
static void average_square(const sn_image* image, size_t left, size_t top, size_t side, const double* colors,
                           double mean[4]) {
    size_t right = SN_MIN(left + side, image->width), bottom = SN_MIN(top + side, image->height);
    double sum[4] = {0};
    for (size_t y = top; y < bottom; y++) {
        const uint8_t* pixel = (const uint8_t*)image->pixels + 4 * (y * image->width + left);
        for (size_t x = left; x < right; x++, pixel += 4) {
            for (int i = 0; i < 4; i++) {
                sum[i] += i < 3 ? colors[pixel[i]] : pixel[i];
            }
        }
    }
    for (int i = 0; i < 4; i++) {
        mean[i] = sum[i] / (double)((right - left) * (bottom - top));
    }
}

void sn_image_shrink(const sn_image* image, uint32_t step, bool srgb, uint8_t* shrunk) {
    double colors[256];
    for (int i = 0; i < 256; i++) {
        colors[i] = srgb ? sn_decode_srgb(i / 255.0) : i;
    }
    for (size_t y = 0; y < image->height; y += step) {
        for (size_t x = 0; x < image->width; x += step) {
            double mean[4];
            average_square(image, x, y, step, colors, mean);
            for (int i = 0; i < 4; i++) {
                *shrunk++ = (uint8_t)lround(srgb && i < 3 ? 255 * sn_encode_srgb(mean[i]) : mean[i]);
            }
        }
    }
}
