// The steps in SIMD, across the nodes of one pose. Compiled once for every processor and once for AVX2; both
// do the same operations in the same order, so they give the same bits.
#include "anim/rig.h"

#include "base/simd.h"

#include <float.h>

// One quaternion a lane.
typedef struct rotations {
    sn_wide x, y, z, w;
} rotations;

static inline sn_wide load(const sn_row* row, uint32_t lane) {
    return sn_wide_load(row->lanes + lane);
}

static inline void store(sn_row* row, uint32_t lane, sn_wide value) {
    sn_wide_store(row->lanes + lane, value);
}

static inline rotations load_rotations(const sn_row* rows, uint32_t lane) {
    return (rotations){load(rows, lane), load(rows + 1, lane), load(rows + 2, lane), load(rows + 3, lane)};
}

static inline void store_rotations(sn_row* rows, uint32_t lane, rotations q) {
    store(rows, lane, q.x);
    store(rows + 1, lane, q.y);
    store(rows + 2, lane, q.z);
    store(rows + 3, lane, q.w);
}

static inline sn_wide dot(rotations a, rotations b) {
    return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}

static inline rotations mix(rotations a, sn_wide a_weight, rotations b, sn_wide b_weight) {
    return (rotations){a.x * a_weight + b.x * b_weight, a.y * a_weight + b.y * b_weight,
                       a.z * a_weight + b.z * b_weight, a.w * a_weight + b.w * b_weight};
}

// A quaternion with no length becomes the identity.
static inline rotations normalize(rotations q) {
    sn_wide squared = dot(q, q);
    sn_wide one = sn_wide_splat(1.0f);
    sn_wide_mask usable = squared >= FLT_MIN;
    sn_wide factor = sn_wide_select(usable, one / sn_wide_sqrt(squared), sn_wide_splat(0.0f));
    return (rotations){q.x * factor, q.y * factor, q.z * factor, sn_wide_select(usable, q.w * factor, one)};
}

static inline void lerp_rows(const sn_row* from, const sn_row* to, size_t count, float fraction,
                             sn_row* out) {
    for (size_t row = 0; row < count; row++) {
        for (uint32_t lane = 0; lane < SN_ROW_LANES; lane += SN_WIDE_LANES) {
            sn_wide start = load(from + row, lane);
            store(out + row, lane, start + (load(to + row, lane) - start) * fraction);
        }
    }
}

// True slerp with no trigonometry (Eberly, "A Fast and Accurate Algorithm for Computing SLERP", 2011):
// sin(t a) / sin(a) = t (1 + b1 y (1 + b2 y (...))), where y = 1 - cos(a) and bi = (i^2 - t^2) / (i (2i +
// 1)). Working from the keys' difference keeps y precise, and a lane whose keys are equal exact.
static inline void slerp_rows(const sn_row* from, const sn_row* to, uint32_t terms, float t, sn_row* out) {
#define TERM(i) \
    { (i) * (i), 1.0f / ((i) * (2 * (i) + 1)) }
    static const struct {
        float square, factor;
    } series[SN_MAX_SLERP_TERMS] = {TERM(1),  TERM(2),  TERM(3),  TERM(4),  TERM(5),  TERM(6),
                                    TERM(7),  TERM(8),  TERM(9),  TERM(10), TERM(11), TERM(12),
                                    TERM(13), TERM(14), TERM(15), TERM(16), TERM(17), TERM(18),
                                    TERM(19), TERM(20), TERM(21), TERM(22), TERM(23), TERM(24)};
#undef TERM
    sn_wide ahead = sn_wide_splat(t);
    sn_wide behind = 1.0f - ahead;
    for (uint32_t lane = 0; lane < SN_ROW_LANES; lane += SN_WIDE_LANES) {
        rotations a = load_rotations(from, lane);
        rotations b = load_rotations(to, lane);
        rotations change = {b.x - a.x, b.y - a.y, b.z - a.z, b.w - a.w};
        sn_wide y = dot(change, change) * 0.5f;
        sn_wide a_weight = behind;
        sn_wide b_weight = ahead;
        for (uint32_t term = terms; term-- > 0;) {
            sn_wide scaled = y * series[term].factor;
            a_weight = behind + (series[term].square - behind * behind) * scaled * a_weight;
            b_weight = ahead + (series[term].square - ahead * ahead) * scaled * b_weight;
        }
        store_rotations(out, lane, mix(a, a_weight + b_weight, change, b_weight));
    }
}

static inline sn_wide evaluate_cubic(const sn_row* powers, uint32_t lane, float t) {
    return load(powers, lane) +
           (load(powers + 1, lane) + (load(powers + 2, lane) + load(powers + 3, lane) * t) * t) * t;
}

static void sample_cubic(const sn_track* track, sn_span span, sn_row* out) {
    const sn_row* powers = track->values + 1 + (size_t)span.key * track->row_count * 4;
    for (uint32_t lane = 0; lane < SN_ROW_LANES; lane += SN_WIDE_LANES) {
        sn_wide_mask driven = load(track->values, lane) > 0.0f;
        for (size_t row = 0; row < track->row_count; row++) {
            sn_wide value = evaluate_cubic(powers + 4 * row, lane, span.fraction);
            store(out + row, lane, sn_wide_select(driven, value, load(out + row, lane)));
        }
        if (track->kind == SN_TRACK_CUBIC_ROTATION) {
            rotations raw = load_rotations(out, lane);
            rotations unit = normalize(raw);
            store_rotations(
                out, lane,
                (rotations){sn_wide_select(driven, unit.x, raw.x), sn_wide_select(driven, unit.y, raw.y),
                            sn_wide_select(driven, unit.z, raw.z), sn_wide_select(driven, unit.w, raw.w)});
        }
    }
}

static void sample(const sn_rig* rig, uint32_t clip_index, float time, sn_row* pose) {
    sn_baked_clip clip = rig->clips[clip_index];
    const sn_timeline* searched = NULL;
    sn_span span = {0, 0, 0.0f};
    for (const sn_track* track = clip.tracks; track < clip.tracks + clip.track_count; track++) {
        if (track->timeline != searched) {
            searched = track->timeline;
            span = sn_timeline_find(searched, time);
        }
        size_t count = track->row_count;
        const sn_row* from = track->values + span.key * count;
        const sn_row* to = track->values + span.next * count;
        sn_row* out = pose + track->first_row;
        if (track->kind == SN_TRACK_SLERP) {
            slerp_rows(from, to, track->slerp_terms, span.fraction, out);
        } else if (track->kind <= SN_TRACK_LERP) {
            lerp_rows(from, to, count, span.fraction, out);
        } else {
            sample_cubic(track, span, out);
        }
    }
}

static inline void blend_rotations(const sn_row* a, const sn_row* b, float weight, sn_row* out) {
    for (uint32_t lane = 0; lane < SN_ROW_LANES; lane += SN_WIDE_LANES) {
        rotations from = load_rotations(a, lane);
        rotations to = load_rotations(b, lane);
        sn_wide take = sn_wide_negate_where(dot(from, to) < 0.0f, sn_wide_splat(weight));
        store_rotations(out, lane, normalize(mix(from, sn_wide_splat(1.0f - weight), to, take)));
    }
}

static void blend(const sn_rig* rig, const sn_row* a, const sn_row* b, float weight, sn_row* pose) {
    size_t block_rows = (size_t)rig->block_count * SN_BLOCK_ROWS;
    for (size_t block = 0; block < block_rows; block += SN_BLOCK_ROWS) {
        size_t translation = block + SN_TRANSLATION_ROW;
        size_t rotation = block + SN_ROTATION_ROW;
        size_t scale = block + SN_SCALE_ROW;
        lerp_rows(a + translation, b + translation, 3, weight, pose + translation);
        blend_rotations(a + rotation, b + rotation, weight, pose + rotation);
        lerp_rows(a + scale, b + scale, 3, weight, pose + scale);
    }
    lerp_rows(a + block_rows, b + block_rows, rig->row_count - block_rows, weight, pose + block_rows);
}

// The top three rows of a block's local matrices.
typedef struct local_matrices {
    sn_row columns[4][3];
} local_matrices;

static inline void store_column(sn_row* column, uint32_t lane, sn_wide x, sn_wide y, sn_wide z,
                                sn_wide scale) {
    store(column, lane, x * scale);
    store(column + 1, lane, y * scale);
    store(column + 2, lane, z * scale);
}

static inline void compose_block(const sn_row* block, local_matrices* local) {
    const sn_row* scale = block + SN_SCALE_ROW;
    for (uint32_t lane = 0; lane < SN_ROW_LANES; lane += SN_WIDE_LANES) {
        rotations q = load_rotations(block + SN_ROTATION_ROW, lane);
        sn_wide x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
        sn_wide xx = q.x * x2, yy = q.y * y2, zz = q.z * z2;
        sn_wide xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
        sn_wide wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
        store_column(local->columns[0], lane, 1.0f - (yy + zz), xy + wz, xz - wy, load(scale, lane));
        store_column(local->columns[1], lane, xy - wz, 1.0f - (xx + zz), yz + wx, load(scale + 1, lane));
        store_column(local->columns[2], lane, xz + wy, yz - wx, 1.0f - (xx + yy), load(scale + 2, lane));
        for (uint32_t row = 0; row < 3; row++) {
            store(&local->columns[3][row], lane, load(block + SN_TRANSLATION_ROW + row, lane));
        }
    }
}

static void set_local_matrix(local_matrices* local, uint32_t lane, const sn_mat4* matrix) {
    for (uint32_t column = 0; column < 4; column++) {
        for (uint32_t row = 0; row < 3; row++) {
            local->columns[column][row].lanes[lane] = matrix->m[4 * column + row];
        }
    }
}

static inline void attach(const sn_mat4* parent, const local_matrices* local, uint32_t lane, sn_mat4* world) {
    sn_quad x = sn_quad_load(parent->m);
    sn_quad y = sn_quad_load(parent->m + 4);
    sn_quad z = sn_quad_load(parent->m + 8);
    sn_quad origin = sn_quad_load(parent->m + 12);
    for (size_t column = 0; column < 4; column++) {
        const sn_row* rows = local->columns[column];
        sn_quad last = z * rows[2].lanes[lane];
        sn_quad sum =
            (x * rows[0].lanes[lane] + y * rows[1].lanes[lane]) + (column == 3 ? last + origin : last);
        sn_quad_store(world->m + 4 * column, sum);
    }
}

static void compute_world(const sn_rig* rig, const sn_row* pose, const sn_mat4* placement, sn_mat4* world) {
    const sn_fixed_node* fixed = rig->fixed_nodes;
    const sn_slot* slots = rig->slots;
    uint32_t node_count = rig->node_count;
    for (uint32_t first = 0; first < node_count; first += SN_ROW_LANES, pose += SN_BLOCK_ROWS) {
        uint32_t count = SN_MIN(node_count - first, SN_ROW_LANES);
        local_matrices local;
        compose_block(pose, &local);
        for (; fixed->slot < first + count; fixed++) {
            set_local_matrix(&local, fixed->slot - first, fixed->matrix);
        }
        for (uint32_t lane = 0; lane < count; lane++) {
            sn_slot slot = slots[first + lane];
            attach(slot.parent == SN_NONE ? placement : world + slot.parent, &local, lane, world + slot.node);
        }
    }
}

static inline void multiply(const sn_mat4* a, const sn_mat4* b, sn_mat4* product) {
    sn_wide x = sn_wide_load_repeated(a->m);
    sn_wide y = sn_wide_load_repeated(a->m + 4);
    sn_wide z = sn_wide_load_repeated(a->m + 8);
    sn_wide w = sn_wide_load_repeated(a->m + 12);
    for (uint32_t first = 0; first < 16; first += SN_WIDE_LANES) {
        sn_wide columns = sn_wide_load(b->m + first);
        sn_wide_store(product->m + first,
                      (x * SN_WIDE_SPREAD(columns, 0) + y * SN_WIDE_SPREAD(columns, 1)) +
                          (z * SN_WIDE_SPREAD(columns, 2) + w * SN_WIDE_SPREAD(columns, 3)));
    }
}

static void compute_palette(const sn_skin* skin, const sn_mat4* world, sn_mat4* palette) {
    const sn_node_id* joints = skin->joints;
    const sn_mat4* inverse_binds = skin->inverse_binds;
    for (size_t joint = 0, count = skin->joint_count; joint < count; joint++) {
        multiply(world + joints[joint].index, inverse_binds + joint, palette + joint);
    }
}

#if defined(SN_COMPILING_AVX2_KERNELS)
sn_kernels sn_kernels_get_avx2(void) {
    return (sn_kernels){"avx2", sample, blend, compute_world, compute_palette};
}
#else
sn_kernels sn_kernels_get_portable(void) {
    return (sn_kernels){"portable", sample, blend, compute_world, compute_palette};
}
#endif
