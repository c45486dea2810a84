// Making the mip levels of an RGBA8 image, and fitting them to their use.
#include "image/mips.h"

#include "base/memory.h"
#include "base/simd.h"
#include "image/levels.h"

enum {
    LIGHT_STEPS = 1 << 14, // five to the smallest step of sRGB
    TEXELS_PER_JOB = 1 << 15,
};

typedef struct halver {
    sn_image large, small;
    float lights[256]; // of each byte, from 0 to LIGHT_STEPS
    uint8_t bytes[LIGHT_STEPS + 1];
} halver;

static void fill_curves(halver* h, bool srgb) {
    size_t step = 0;
    for (int byte = 0; byte < 256; byte++) {
        double value = byte / 255.0, edge = (byte + 0.5) / 255.0;
        h->lights[byte] = (float)(LIGHT_STEPS * (srgb ? sn_decode_srgb(value) : value));
        double end = LIGHT_STEPS * (srgb ? sn_decode_srgb(edge) : edge);
        for (; step <= LIGHT_STEPS && (double)step < end; step++) {
            h->bytes[step] = (uint8_t)byte;
        }
    }
}

// The texels of a side that lie under texel `at` of its half. An odd side has three under each.
typedef struct taps {
    size_t count;
    float weights[3];
} taps;

static taps get_taps(uint32_t side, uint32_t at) {
    if (side == 1) {
        return (taps){1, {1}};
    }
    if (side % 2 == 0) {
        return (taps){2, {0.5f, 0.5f}};
    }
    uint32_t half = side / 2;
    float share = 1 / (float)side;
    return (taps){3, {(float)(half - at) * share, (float)half * share, (float)(at + 1) * share}};
}

static void halve_rows(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const halver* h = data;
    const size_t width = h->large.width;
    uint8_t* out = (uint8_t*)h->small.pixels + (size_t)4 * begin * h->small.width;
    for (uint32_t y = begin; y < end; y++) {
        taps down = get_taps(h->large.height, y);
        for (uint32_t x = 0; x < h->small.width; x++, out += 4) {
            taps across = get_taps(h->large.width, x);
            sn_quad sum = {0.5f, 0.5f, 0.5f, 0.5f};
            for (size_t row = 0; row < down.count; row++) {
                const uint8_t* in =
                    (const uint8_t*)h->large.pixels + 4 * ((2 * (size_t)y + row) * width + 2 * (size_t)x);
                for (size_t i = 0; i < across.count; i++, in += 4) {
                    sn_quad texel = {h->lights[in[0]], h->lights[in[1]], h->lights[in[2]], in[3]};
                    sum += texel * (down.weights[row] * across.weights[i]);
                }
            }
            sn_quad_mask steps = __builtin_convertvector(sum, sn_quad_mask);
            memcpy(out,
                   (uint8_t[]){h->bytes[steps[0]], h->bytes[steps[1]], h->bytes[steps[2]], (uint8_t)steps[3]},
                   4);
        }
    }
}

sn_status sn_image_make_mips(sn_context* context, const sn_image* image, bool srgb, sn_image* made,
                             sn_diagnostic* error) {
    sn_image shape = *image;
    shape.level_count = sn_count_full_levels(image->width, image->height);
    sn_status status = sn_image_allocate_like(context, shape, made, error);
    if (status != SN_OK) {
        return status;
    }
    halver h = {.small = sn_image_get_level(made, 0)};
    memcpy(made->pixels, image->pixels, sn_image_get_byte_count(&h.small));
    fill_curves(&h, srgb);
    for (uint32_t i = 1; i < made->level_count; i++) {
        h.large = h.small;
        h.small = sn_image_get_level(made, i);
        sn_context_parallel_for(context, h.small.height, TEXELS_PER_JOB / h.small.width, halve_rows, &h);
    }
    return SN_OK;
}

static void normalize_runs(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const sn_image* image = data;
    size_t last = SN_MIN((size_t)end * TEXELS_PER_JOB, sn_image_get_byte_count(image) / 4);
    for (size_t i = (size_t)begin * TEXELS_PER_JOB; i < last; i++) {
        uint8_t* texel = (uint8_t*)image->pixels + 4 * i;
        sn_quad normal = (sn_quad){texel[0], texel[1], texel[2], 127.5f} - 127.5f;
        float length = sqrtf(sn_quad_sum(normal * normal));
        // One that is of unit length but for rounding stays as it is, and so does one that has no z.
        if (fabsf(length - 127.5f) > 1 && texel[2] > 0) {
            normal = normal * (127.5f / length) + 128;
            memcpy(texel, (uint8_t[]){(uint8_t)normal[0], (uint8_t)normal[1], (uint8_t)normal[2]}, 3);
        }
    }
}

void sn_image_normalize(sn_context* context, const sn_image* image) {
    sn_image shared = *image;
    uint32_t run_count = (uint32_t)(sn_image_get_byte_count(image) / 4 / TEXELS_PER_JOB) + 1;
    sn_context_parallel_for(context, run_count, 1, normalize_runs, &shared);
}

void sn_image_rebuild_z(const sn_image* image) {
    uint8_t* texel = image->pixels;
    for (const uint8_t* end = texel + sn_image_get_byte_count(image); texel < end; texel += 4) {
        float x = (float)texel[0] - 127.5f, y = (float)texel[1] - 127.5f;
        texel[2] = (uint8_t)(sqrtf(SN_MAX(127.5f * 127.5f - x * x - y * y, 0)) + 128);
    }
}
