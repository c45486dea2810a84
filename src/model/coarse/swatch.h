// A small copy of a primitive's base colour texture, for judging how a level will look from afar.
#pragma once

#include "model/model.h"
#include "model/uv_transform.h"

enum {
    SN_SWATCH_MIPS = 8,
};

// Colours here are square roots of linear ones, so that equal differences look about equal.
typedef struct sn_swatch {
    const sn_vec2* uvs; // the primitive's set that the texture uses, or else its first; may be NULL
    sn_sampler sampler;
    sn_uv_matrix matrix;
    const sn_vec4* mips[SN_SWATCH_MIPS]; // mip i has a side of 2^i; all NULL if there is no texture
} sn_swatch;

// `model` may be NULL.
bool sn_swatch_create(sn_arena* arena, const sn_model* model, const sn_primitive* primitive,
                      sn_swatch* swatch);

// Where a vertex is in the texture, after the material's transform.
sn_vec2 sn_swatch_get_uv(const sn_swatch* swatch, uint32_t vertex);

// The mip for a pixel that spans this much UV.
uint32_t sn_swatch_choose_mip(const sn_swatch* swatch, float footprint);

// White if there is no texture.
sn_vec4 sn_swatch_sample(const sn_swatch* swatch, sn_vec2 uv, uint32_t mip);

static inline sn_vec4 sn_vec4_add_scaled(sn_vec4 sum, sn_vec4 v, float factor) {
    return (sn_vec4){sum.x + v.x * factor, sum.y + v.y * factor, sum.z + v.z * factor, sum.w + v.w * factor};
}
