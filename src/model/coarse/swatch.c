// Shrinking and sampling a base colour texture.
#include "model/coarse/swatch.h"

#include "image/block.h"

#include <math.h>

enum {
    FINEST_MIP = SN_SWATCH_MIPS - 1,
};

// Takes each texel from four pixels, so that a large image costs no more than a small one.
static void shrink_image(const sn_image* image, bool has_alpha, sn_vec4* texels) {
    const size_t side = 2 << FINEST_MIP;
    for (size_t y = 0; y < side; y++) {
        size_t row = (2 * y + 1) * image->height / (2 * side);
        for (size_t x = 0; x < side; x++) {
            size_t column = (2 * x + 1) * image->width / (2 * side);
            uint8_t p[4];
            sn_image_read_texel(image, column, row, p);
            float alpha = has_alpha ? p[3] : 255;
            sn_vec4 squares = {(float)(p[0] * p[0]), (float)(p[1] * p[1]), (float)(p[2] * p[2]),
                               alpha * alpha};
            sn_vec4* texel = &texels[y / 2 * (side / 2) + x / 2];
            *texel = sn_vec4_add_scaled(*texel, squares, 0.25f / (255 * 255));
        }
    }
}

// Averages a mip of linear colours into the next smaller one, if there is one, and then takes its roots.
static void finish_mip(sn_vec4* texels, size_t side, sn_vec4* smaller) {
    for (size_t i = 0; i < side * side; i++) {
        sn_vec4 texel = texels[i];
        if (smaller) {
            sn_vec4* mean = &smaller[i / side / 2 * (side / 2) + i % side / 2];
            *mean = sn_vec4_add_scaled(*mean, texel, 0.25f);
        }
        texels[i] = (sn_vec4){sqrtf(texel.x), sqrtf(texel.y), sqrtf(texel.z), sqrtf(texel.w)};
    }
}

bool sn_swatch_create(sn_arena* arena, const sn_model* model, const sn_primitive* primitive,
                      sn_swatch* swatch) {
    *swatch = (sn_swatch){.uvs = primitive->uvs[0], .matrix = {{1, 0}, {0, 1}, {0, 0}}};
    if (!model) {
        return true;
    }
    const sn_material* material = sn_model_get_material(model, primitive->material);
    sn_material_map map = material->maps[SN_MAP_BASE_COLOR];
    const sn_texture* texture = sn_model_get_texture(model, map.texture);
    const sn_model_image* image = texture ? sn_model_get_image(model, texture->image) : NULL;
    if (!image || map.uv_set >= SN_UV_SET_COUNT || !primitive->uvs[map.uv_set]) {
        return true;
    }
    swatch->uvs = primitive->uvs[map.uv_set];
    swatch->sampler = texture->sampler;
    swatch->matrix = sn_uv_transform_get_matrix(&material->values.uv_transforms[SN_MAP_BASE_COLOR]);
    sn_vec4* mips[SN_SWATCH_MIPS];
    for (int mip = 0; mip < SN_SWATCH_MIPS; mip++) {
        swatch->mips[mip] = mips[mip] = sn_arena_alloc_zeroed(arena, (size_t)1 << 2 * mip, sizeof(sn_vec4));
        if (!mips[mip]) {
            return false;
        }
    }
    shrink_image(&image->image, material->alpha_mode != SN_ALPHA_OPAQUE, mips[FINEST_MIP]);
    for (int mip = FINEST_MIP; mip >= 0; mip--) {
        finish_mip(mips[mip], (size_t)1 << mip, mip > 0 ? mips[mip - 1] : NULL);
    }
    return true;
}

sn_vec2 sn_swatch_get_uv(const sn_swatch* swatch, uint32_t vertex) {
    return swatch->uvs ? sn_uv_matrix_apply(&swatch->matrix, swatch->uvs[vertex]) : (sn_vec2){0, 0};
}

uint32_t sn_swatch_choose_mip(const sn_swatch* swatch, float footprint) {
    uint32_t mip = FINEST_MIP;
    while (mip > 0 && swatch->sampler.mip_filter != SN_FILTER_NONE &&
           footprint * (float)(1 << mip) > sqrtf(2)) {
        mip--;
    }
    return mip;
}

static int wrap(int texel, int side, sn_wrap mode) {
    if (mode == SN_WRAP_CLAMP) {
        return SN_MIN(SN_MAX(texel, 0), side - 1);
    }
    return (mode == SN_WRAP_MIRROR && (texel & side) ? ~texel : texel) & (side - 1);
}

// The two texels around a coordinate, and the second's share.
static float find_texels(float coordinate, int side, sn_wrap mode, int texels[2]) {
    const int reach = 1 << 16; // whole repeats, added so that truncation rounds down
    float place = fabsf(coordinate) < 256 ? coordinate * (float)side - 0.5f : 0;
    int first = (int)(place + (float)reach) - reach;
    texels[0] = wrap(first, side, mode);
    texels[1] = wrap(first + 1, side, mode);
    return place - (float)first;
}

sn_vec4 sn_swatch_sample(const sn_swatch* swatch, sn_vec2 uv, uint32_t mip) {
    if (!swatch->mips[mip]) {
        return (sn_vec4){1, 1, 1, 1};
    }
    int side = 1 << mip;
    int columns[2];
    int rows[2];
    float right = find_texels(uv.x, side, swatch->sampler.wrap_u, columns);
    float down = find_texels(uv.y, side, swatch->sampler.wrap_v, rows);
    sn_vec4 color = {0, 0, 0, 0};
    for (int i = 0; i < 2; i++) {
        const sn_vec4* row = swatch->mips[mip] + (ptrdiff_t)rows[i] * side;
        float share = i ? down : 1 - down;
        color = sn_vec4_add_scaled(color, row[columns[0]], share * (1 - right));
        color = sn_vec4_add_scaled(color, row[columns[1]], share * right);
    }
    return color;
}
