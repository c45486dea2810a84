// Packing vertices for the GPU. Directions and skin weights take 16 bits, positions and UVs stay floats.
#include "render/pack.h"

#include "base/memory.h"
#include "render/shaders/interface.h"

#include <math.h>
#include <string.h>

enum {
    INFLUENCES_PER_CELL = 4
};

uint16_t sn_pack_half(float value) {
    float magnitude = isnan(value) ? 0 : SN_MIN(fabsf(value), 65504.0f);
    // Scaling by 2^-112 moves a float's exponent to where a half has it, subnormal numbers included.
    float shifted = magnitude * 0x1p-112f;
    uint32_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    return (uint16_t)((value < 0 ? 0x8000u : 0) | (bits + 0x1000) >> 13);
}

float sn_unpack_half(uint16_t half) {
    uint32_t bits = (half & 0x8000u) << 16 | (half & 0x7fffu) << 13;
    float shifted;
    memcpy(&shifted, &bits, sizeof shifted);
    return shifted * 0x1p112f;
}

static uint32_t pack_snorm(float value) {
    return (uint16_t)(int16_t)(value * 32767 + copysignf(0.5f, value));
}

// Octahedral encoding. Files do hold normals that are zero or NaN; those become +Z.
static uint32_t pack_direction(float x, float y, float z) {
    float sum = fabsf(x) + fabsf(y) + fabsf(z);
    if (!(sum > 0 && sum < INFINITY)) {
        return 0;
    }
    x /= sum;
    y /= sum;
    if (z < 0) {
        return pack_snorm(copysignf(1 - fabsf(y), x)) | pack_snorm(copysignf(1 - fabsf(x), y)) << 16;
    }
    return pack_snorm(x) | pack_snorm(y) << 16;
}

static float finite_or_zero(float value) {
    return isfinite(value) ? value : 0;
}

static sn_cell pack_floats(float x, float y, float z, float w) {
    return (sn_cell){.floats = {finite_or_zero(x), finite_or_zero(y), finite_or_zero(z), finite_or_zero(w)}};
}

static sn_cell pack_vec3(const sn_vec3* array, size_t vertex) {
    return array ? pack_floats(array[vertex].x, array[vertex].y, array[vertex].z, 0) : (sn_cell){0};
}

static sn_cell pack_uvs(const sn_vec2* const sets[SN_UV_SET_COUNT], size_t vertex) {
    sn_vec2 first = sets[0] ? sets[0][vertex] : (sn_vec2){0};
    sn_vec2 second = sets[1] ? sets[1][vertex] : (sn_vec2){0};
    return pack_floats(first.x, first.y, second.x, second.y);
}

static size_t get_source(const sn_level* level, size_t vertex) {
    return level->sources ? level->sources[vertex] : vertex;
}

static size_t get_look(const sn_level* level, size_t vertex) {
    return level->looks ? level->looks[vertex] : get_source(level, vertex);
}

static sn_cell pack_position_and_normal(const sn_primitive* primitive, const sn_vec3* position,
                                        size_t vertex) {
    sn_cell cell = pack_vec3(position, 0);
    if (primitive->normals) {
        sn_vec3 normal = primitive->normals[vertex];
        cell.words[3] = pack_direction(normal.x, normal.y, normal.z);
    }
    return cell;
}

static sn_cell pack_tangent_and_color(const sn_primitive* primitive, size_t vertex) {
    sn_cell cell = {0};
    if (primitive->tangents) {
        sn_vec4 tangent = primitive->tangents[vertex];
        cell.words[0] = pack_direction(tangent.x, tangent.y, tangent.z);
        cell.floats[1] = tangent.w < 0 ? -1 : 1;
    }
    if (primitive->colors) {
        sn_vec4 color = primitive->colors[vertex];
        cell.halves[4] = sn_pack_half(color.x);
        cell.halves[5] = sn_pack_half(color.y);
        cell.halves[6] = sn_pack_half(color.z);
        cell.halves[7] = sn_pack_half(color.w);
    }
    return cell;
}

// Rounds the running sum and not each weight, so that they add up to exactly one. Anything less would pull
// the vertex towards the eye, which is the origin.
static sn_cell* pack_influences(const sn_primitive* primitive, size_t vertex, sn_cell* cells) {
    uint32_t count = primitive->influence_count;
    double sum = 0, total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += primitive->weights[vertex * count + i];
    }
    uint32_t given_out = 0;
    for (uint32_t first = 0; first < count; first += INFLUENCES_PER_CELL) {
        sn_cell cell = {0};
        for (uint32_t i = 0; i < INFLUENCES_PER_CELL && first + i < count; i++) {
            sum += primitive->weights[vertex * count + first + i];
            uint32_t due = (uint32_t)(sum / total * UINT16_MAX + 0.5);
            cell.halves[i] = primitive->joints[vertex * count + first + i];
            cell.halves[INFLUENCES_PER_CELL + i] = (uint16_t)(due - given_out);
            given_out = due;
        }
        *cells++ = cell;
    }
    return cells;
}

static sn_cell* pack_target(const sn_morph_target* target, const sn_level* level,
                            const sn_vertex_layout* layout, sn_cell* cells) {
    for (size_t i = 0; i < level->vertex_count; i++) {
        size_t vertex = get_look(level, i);
        if (layout->morph_attributes & MORPHS_POSITION) {
            *cells++ = pack_vec3(target->positions, get_source(level, i));
        }
        if (layout->morph_attributes & MORPHS_NORMAL) {
            *cells++ = pack_vec3(target->normals, vertex);
        }
        if (layout->morph_attributes & MORPHS_TANGENT) {
            *cells++ = pack_vec3(target->tangents, vertex);
        }
        if (layout->morph_attributes & MORPHS_UVS) {
            *cells++ = pack_uvs(target->uvs, vertex);
        }
        if (layout->morph_attributes & MORPHS_COLOR) {
            sn_vec4 color = target->colors ? target->colors[vertex] : (sn_vec4){0};
            *cells++ = pack_floats(color.x, color.y, color.z, color.w);
        }
    }
    return cells;
}

sn_level sn_primitive_get_own_level(const sn_primitive* primitive) {
    return (sn_level){.vertex_count = primitive->vertex_count,
                      .index_count = primitive->index_count,
                      .indices = primitive->indices};
}

uint64_t sn_primitive_lay_out(const sn_primitive* primitive, const sn_level* level,
                              sn_vertex_layout* layout) {
    *layout = (sn_vertex_layout){.vertex_stride = 1, .vertex_count = level->vertex_count};
    if (primitive->uvs[0] || primitive->uvs[1]) {
        layout->uv_offset = layout->vertex_stride++;
    }
    if (primitive->tangents || primitive->colors) {
        layout->extra_offset = layout->vertex_stride++;
    }
    layout->skin_offset = layout->vertex_stride;
    layout->vertex_stride += (primitive->influence_count + INFLUENCES_PER_CELL - 1) / INFLUENCES_PER_CELL;

    for (uint32_t i = 0; i < primitive->target_count; i++) {
        const sn_morph_target* target = &primitive->targets[i];
        layout->morph_attributes |=
            (target->positions ? MORPHS_POSITION : 0) | (target->normals ? MORPHS_NORMAL : 0) |
            (target->tangents ? MORPHS_TANGENT : 0) | (target->colors ? MORPHS_COLOR : 0) |
            (target->uvs[0] || target->uvs[1] ? MORPHS_UVS : 0);
    }
    layout->morph_stride = (uint32_t)__builtin_popcount(layout->morph_attributes);
    layout->first_morph = layout->vertex_count * layout->vertex_stride;
    return layout->vertex_count *
           (layout->vertex_stride + (uint64_t)layout->morph_stride * primitive->target_count);
}

void sn_primitive_pack(const sn_primitive* primitive, const sn_level* level, const sn_vertex_layout* layout,
                       sn_cell* cells) {
    for (size_t i = 0; i < level->vertex_count; i++) {
        size_t source = get_source(level, i), vertex = get_look(level, i);
        const sn_vec3* position = level->positions ? &level->positions[i] : &primitive->positions[source];
        *cells++ = pack_position_and_normal(primitive, position, vertex);
        if (layout->uv_offset) {
            *cells++ = pack_uvs(primitive->uvs, vertex);
        }
        if (layout->extra_offset) {
            *cells++ = pack_tangent_and_color(primitive, vertex);
        }
        cells = pack_influences(primitive, source, cells);
    }
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        cells = pack_target(&primitive->targets[i], level, layout, cells);
    }
}
