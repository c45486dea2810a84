// Morphing and skinning in SIMD. Each group of four lanes holds one vertex, so a vector holds one or two.
// Compiled once for every processor and once for AVX2, with the same bits.
#include "anim/deform.h"

#include "anim/rig.h"
#include "base/simd.h"

#include <float.h>

#define VERTICES_AT_ONCE (SN_WIDE_LANES / 4)
#define PART_COUNT (16 / SN_WIDE_LANES)

// Morphed together, and then skinned while they are still in the nearest cache.
#define CHUNK_VERTICES 256u

#if SN_WIDE_LANES == 8
#define NEXT_AXES(v) __builtin_shufflevector(v, v, 1, 2, 0, 3, 5, 6, 4, 7)
#define BOTH(first, second) \
    { first, first, first, first, second, second, second, second }
#else
#define NEXT_AXES(v) __builtin_shufflevector(v, v, 1, 2, 0, 3)
#define BOTH(first, second) \
    { first, first, first, first }
#endif

// The vertices in a vector, counted from the chunk's first. They are the same one where there is no second.
typedef struct pair {
    size_t first, second;
} pair;

typedef struct columns {
    sn_wide x, y, z, origin;
} columns;

// Some vertices of the primitive: where to read them once they are morphed, and where they go.
typedef struct chunk {
    size_t first, count;
    const sn_vec3 *positions, *normals;
    const sn_vec4* tangents;
    sn_vertex_arrays out;
} chunk;

static void add_scaled(float* sums, const float* offsets, float weight, size_t count) {
    size_t at = 0;
    for (; at + SN_WIDE_LANES <= count; at += SN_WIDE_LANES) {
        sn_wide_store(sums + at, sn_wide_load(sums + at) + sn_wide_load(offsets + at) * weight);
    }
    for (; at < count; at++) {
        sums[at] += offsets[at] * weight;
    }
}

// The first target that moves an attribute brings it to `out`, where the others add to it.
static void morph_vectors(const chunk* part, const sn_vec3* offsets, float weight, const sn_vec3** values,
                          sn_vec3* out) {
    if (!offsets || !out) {
        return;
    }
    if (*values != out) {
        *values = memcpy(out, *values, part->count * sizeof *out);
    }
    add_scaled((float*)out, (const float*)(offsets + part->first), weight, 3 * part->count);
}

static void morph_tangents(chunk* part, const sn_vec3* offsets, float weight) {
    sn_vec4* out = part->out.tangents;
    if (!offsets || !out) {
        return;
    }
    for (size_t i = 0; i < part->count; i++) {
        sn_vec3 offset = offsets[part->first + i];
        sn_quad moved = (sn_quad){offset.x, offset.y, offset.z, 0} * weight;
        sn_quad_store((float*)&out[i], sn_quad_load((const float*)&part->tangents[i]) + moved);
    }
    part->tangents = out;
}

static void morph(const sn_deform_job* job, chunk* part) {
    for (uint32_t index = 0; index < job->primitive->target_count; index++) {
        const sn_morph_target* target = &job->primitive->targets[index];
        float weight = job->deformation.weights[index];
        if (weight != 0) {
            morph_vectors(part, target->positions, weight, &part->positions, part->out.positions);
            morph_vectors(part, target->normals, weight, &part->normals, part->out.normals);
            morph_tangents(part, target->tangents, weight);
        }
    }
}

SN_ALWAYS_INLINE void blend_joints(const sn_mat4* palette, const uint16_t* joints, const float* weights,
                                   size_t count, sn_wide parts[PART_COUNT]) {
#pragma GCC unroll 4
    for (size_t part = 0; part < PART_COUNT; part++) {
        parts[part] = sn_wide_load(palette[joints[0]].m + part * SN_WIDE_LANES) * weights[0];
    }
#pragma GCC unroll 3
    for (size_t i = 1; i < count; i++) {
#pragma GCC unroll 4
        for (size_t part = 0; part < PART_COUNT; part++) {
            parts[part] += sn_wide_load(palette[joints[i]].m + part * SN_WIDE_LANES) * weights[i];
        }
    }
}

SN_ALWAYS_INLINE columns blend_pair(const sn_mat4* palette, const uint16_t* joints, const float* weights,
                                    size_t count, pair at) {
    sn_wide a[PART_COUNT];
    blend_joints(palette, joints + at.first * count, weights + at.first * count, count, a);
#if SN_WIDE_LANES == 8
    sn_wide b[PART_COUNT];
    blend_joints(palette, joints + at.second * count, weights + at.second * count, count, b);
    return (columns){sn_wide_join_low(a[0], b[0]), sn_wide_join_high(a[0], b[0]),
                     sn_wide_join_low(a[1], b[1]), sn_wide_join_high(a[1], b[1])};
#else
    return (columns){a[0], a[1], a[2], a[3]};
#endif
}

// `stride` floats lead from one vertex to the next.
static inline sn_wide transform(columns matrix, const void* vectors, size_t stride, pair at) {
    const float* floats = vectors;
    sn_wide x = BOTH(floats[at.first * stride], floats[at.second * stride]);
    sn_wide y = BOTH(floats[at.first * stride + 1], floats[at.second * stride + 1]);
    sn_wide z = BOTH(floats[at.first * stride + 2], floats[at.second * stride + 2]);
    return matrix.x * x + matrix.y * y + matrix.z * z;
}

// Stores the first three lanes of each vertex.
static inline void store(void* vectors, size_t stride, pair at, sn_wide value) {
    memcpy((float*)vectors + at.first * stride, &value, sizeof(sn_vec3));
#if SN_WIDE_LANES == 8
    sn_quad second = __builtin_shufflevector(value, value, 4, 5, 6, 7);
    memcpy((float*)vectors + at.second * stride, &second, sizeof(sn_vec3));
#endif
}

static inline sn_wide add_axes(sn_wide value) {
    return sn_wide_spread(value, 0) + sn_wide_spread(value, 1) + sn_wide_spread(value, 2);
}

static inline sn_wide cross(sn_wide a, sn_wide b) {
    sn_wide turned = a * NEXT_AXES(b) - NEXT_AXES(a) * b;
    return NEXT_AXES(turned);
}

static inline sn_wide normalize(sn_wide direction) {
    sn_wide squared = add_axes(direction * direction);
    return sn_wide_select(squared >= FLT_MIN, direction / sn_wide_sqrt(squared), sn_wide_splat(0));
}

static inline sn_wide get_magnitude(sn_wide value) {
    return (sn_wide)((sn_wide_mask)value & INT32_MAX);
}

SN_ALWAYS_INLINE void write_directions(const chunk* part, columns matrix, pair at) {
    // At unit size, no product below overflows or vanishes.
    sn_wide size = add_axes(get_magnitude(matrix.x) + get_magnitude(matrix.y) + get_magnitude(matrix.z));
    sn_wide shrink = 1.0f / (size + FLT_MIN);
    columns axes = {.x = matrix.x * shrink, .y = matrix.y * shrink, .z = matrix.z * shrink};
    columns cofactors = {.x = cross(axes.y, axes.z), .y = cross(axes.z, axes.x), .z = cross(axes.x, axes.y)};
    sn_wide_mask mirrored = add_axes(axes.x * cofactors.x) < 0;
    if (part->out.normals) {
        sn_wide normal = normalize(transform(cofactors, part->normals, 3, at));
        store(part->out.normals, 3, at, sn_wide_negate_where(mirrored, normal));
    }
    if (part->out.tangents) {
        sn_wide given = BOTH(part->tangents[at.first].w, part->tangents[at.second].w);
        sn_wide handedness = sn_wide_negate_where(mirrored, given);
        store(part->out.tangents, 4, at, normalize(transform(axes, part->tangents, 4, at)));
        part->out.tangents[at.first].w = handedness[0];
        part->out.tangents[at.second].w = handedness[SN_WIDE_LANES - 1];
    }
}

// With no influences, the one matrix places every vertex.
SN_ALWAYS_INLINE void place(const sn_deform_job* job, chunk part, size_t influence_count) {
    const sn_mat4* matrices = job->deformation.matrices;
    const uint16_t* joints = influence_count ? job->primitive->joints + part.first * influence_count : NULL;
    const float* weights = influence_count ? job->primitive->weights + part.first * influence_count : NULL;
    columns matrix = {sn_wide_load_repeated(matrices->m), sn_wide_load_repeated(matrices->m + 4),
                      sn_wide_load_repeated(matrices->m + 8), sn_wide_load_repeated(matrices->m + 12)};
    for (size_t index = 0; index < part.count; index += VERTICES_AT_ONCE) {
        pair at = {index, SN_MIN(index + VERTICES_AT_ONCE, part.count) - 1};
        if (influence_count > 0) {
            matrix = blend_pair(matrices, joints, weights, influence_count, at);
        }
        if (part.out.positions) {
            store(part.out.positions, 3, at, transform(matrix, part.positions, 3, at) + matrix.origin);
        }
        if (part.out.normals || part.out.tangents) {
            write_directions(&part, matrix, at);
        }
    }
}

static chunk start_chunk(const sn_deform_job* job, size_t done) {
    chunk part = {.first = job->first + done, .count = SN_MIN(job->count - done, CHUNK_VERTICES)};
    if (job->arrays.positions) {
        part.positions = job->primitive->positions + part.first;
        part.out.positions = job->arrays.positions + done;
    }
    if (job->arrays.normals) {
        part.normals = job->primitive->normals + part.first;
        part.out.normals = job->arrays.normals + done;
    }
    if (job->arrays.tangents) {
        part.tangents = job->primitive->tangents + part.first;
        part.out.tangents = job->arrays.tangents + done;
    }
    return part;
}

void SN_KERNEL(sn_deform)(const sn_deform_job* job) {
    size_t influence_count = job->deformation.skinned ? job->primitive->influence_count : 0;
    for (size_t done = 0; done < job->count; done += CHUNK_VERTICES) {
        chunk part = start_chunk(job, done);
        if (job->deformation.weights) {
            morph(job, &part);
        }
        if (influence_count == 4) {
            place(job, part, 4); // the usual number, which compiles to no loop
        } else {
            place(job, part, influence_count);
        }
    }
}
