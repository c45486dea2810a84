// The COLOR filter of KHR_meshopt_compression (appendix B): YCoCg and alpha of any precision, to RGBA.
#include "formats/meshopt/meshopt.h"

#include "base/simd.h"

// `marked_alpha` has one bit less than the others, below a set bit that gives their precision.
static sn_quad_mask to_rgba(int32_t luma, int32_t orange, int32_t green, uint32_t marked_alpha, float white) {
    uint32_t stored_white = UINT32_MAX >> __builtin_clz(marked_alpha | 1);
    int32_t alpha = (int32_t)(marked_alpha & stored_white >> 1);
    sn_quad_mask stored = {luma + orange - green, luma + green, luma - orange - green,
                           alpha << 1 | (alpha & 1)};
    sn_quad color = __builtin_convertvector(stored, sn_quad) * (white / (float)stored_white) + 0.5f;
    sn_quad black = {0};
    return __builtin_convertvector(sn_quad_min(sn_quad_max(color, black), black + white), sn_quad_mask);
}

void sn_meshopt_filter_colors(void* elements, size_t count, size_t stride) {
    typedef uint8_t narrow_color __attribute__((vector_size(4)));
    typedef uint16_t wide_color __attribute__((vector_size(8)));
    for (uint8_t* element = elements; count > 0; count--, element += stride) {
        if (stride == sizeof(narrow_color)) {
            narrow_color color = __builtin_convertvector(
                to_rgba(element[0], (int8_t)element[1], (int8_t)element[2], element[3], UINT8_MAX),
                narrow_color);
            memcpy(element, &color, sizeof color);
        } else {
            wide_color color;
            memcpy(&color, element, sizeof color);
            color = __builtin_convertvector(
                to_rgba(color[0], (int16_t)color[1], (int16_t)color[2], color[3], UINT16_MAX), wide_color);
            memcpy(element, &color, sizeof color);
        }
    }
}
