// The steps in SIMD, across the nodes of one pose. Compiled once for every processor and once for AVX2; both
// do the same operations in the same order, so they give the same bits.
#include "anim/slerp.h"

static inline void slerp_rows(const sn_row* from, const sn_row* to, const slerp_series* series,
                              uint32_t last_term, sn_row* out) {
    for (uint32_t lane = 0; lane < SN_ROW_LANES; lane += SN_WIDE_LANES) {
        store_rotations(out, lane,
                        slerp(load_rotations(from, lane), load_rotations(to, lane), series, last_term));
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

static inline void sample_group(const sn_track_group* group, float time, sn_row* pose) {
    sn_span span = group->timeline ? sn_timeline_find(group->timeline, time) : (sn_span){0, 0, 0.0f};
    slerp_series series;
    expand_series(span.fraction, group->slerp_terms, &series);
    const sn_track* end = group->tracks + group->track_count;
    for (const sn_track* track = group->tracks; track < end; track++) {
        size_t count = track->row_count;
        const sn_row* from = track->values + span.key * count;
        const sn_row* to = track->values + span.next * count;
        sn_row* out = pose + track->first_row;
        if (track->kind == SN_TRACK_SLERP) {
            slerp_rows(from, to, &series, track->slerp_terms, out);
        } else if (track->kind != SN_TRACK_LERP) {
            sample_cubic(track, span, out);
        } else if (count == 3) {
            lerp_rows(from, to, 3, span.fraction, out); // the usual size, which compiles to no loop
        } else {
            lerp_rows(from, to, count, span.fraction, out);
        }
    }
}

static void sample(const sn_rig* rig, uint32_t clip_index, float time, sn_row* pose) {
    sn_baked_clip clip = rig->clips[clip_index];
    for (uint32_t group = 0; group < clip.group_count; group++) {
        sample_group(&clip.groups[group], time, pose);
    }
    const void* packed = rig->model->clips.items[clip_index].packed;
    if (packed) {
        SN_KERNEL(sn_sample_packed)(rig, packed, time, pose);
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

// A matrix is handled in parts of one vector each: a column, or two side by side.
#define PART_COUNT (16 / SN_WIDE_LANES)

static inline void multiply(const sn_mat4* a, const sn_mat4* b, sn_mat4* product) {
    sn_wide x = sn_wide_load_repeated(a->m);
    sn_wide y = sn_wide_load_repeated(a->m + 4);
    sn_wide z = sn_wide_load_repeated(a->m + 8);
    sn_wide w = sn_wide_load_repeated(a->m + 12);
#pragma GCC unroll 4
    for (uint32_t first = 0; first < 16; first += SN_WIDE_LANES) {
        sn_wide columns = sn_wide_load(b->m + first);
        sn_wide_store(product->m + first,
                      (x * sn_wide_spread(columns, 0) + y * sn_wide_spread(columns, 1)) +
                          (z * sn_wide_spread(columns, 2) + w * sn_wide_spread(columns, 3)));
    }
}

// The top three rows of a matrix column, one node a lane.
typedef struct column {
    sn_wide x, y, z;
} column;

static inline column scale_column(sn_wide x, sn_wide y, sn_wide z, sn_wide scale) {
    return (column){x * scale, y * scale, z * scale};
}

static inline void compose(const sn_row* block, uint32_t lane, column columns[4]) {
    rotations q = load_rotations(block + SN_ROTATION_ROW, lane);
    sn_wide x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
    sn_wide xx = q.x * x2, yy = q.y * y2, zz = q.z * z2;
    sn_wide xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
    sn_wide wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
    const sn_row* scale = block + SN_SCALE_ROW;
    const sn_row* translation = block + SN_TRANSLATION_ROW;
    columns[0] = scale_column(1.0f - (yy + zz), xy + wz, xz - wy, load(scale, lane));
    columns[1] = scale_column(xy - wz, 1.0f - (xx + zz), yz + wx, load(scale + 1, lane));
    columns[2] = scale_column(xz + wy, yz - wx, 1.0f - (xx + yy), load(scale + 2, lane));
    columns[3] = (column){load(translation, lane), load(translation + 1, lane), load(translation + 2, lane)};
}

// The local matrices of four nodes. Each group of four lanes holds one column, one node a lane.
typedef struct quartet {
    column parts[PART_COUNT];
} quartet;

static inline void compose_block(const sn_row* block, quartet halves[2]) {
#if SN_WIDE_LANES == 8
    column columns[4];
    compose(block, 0, columns);
#pragma GCC unroll 2
    for (size_t part = 0; part < PART_COUNT; part++) {
        column a = columns[2 * part];
        column b = columns[2 * part + 1];
        halves[0].parts[part] =
            (column){sn_wide_join_low(a.x, b.x), sn_wide_join_low(a.y, b.y), sn_wide_join_low(a.z, b.z)};
        halves[1].parts[part] =
            (column){sn_wide_join_high(a.x, b.x), sn_wide_join_high(a.y, b.y), sn_wide_join_high(a.z, b.z)};
    }
#else
    compose(block, 0, halves[0].parts);
    compose(block, 4, halves[1].parts);
#endif
}

// Multiplies a parent's matrix by one of the quartet's, whose last row is 0, 0, 0, 1.
static inline void attach(const sn_mat4* parent, const quartet* local, uint32_t lane, sn_mat4* world) {
    sn_wide x = sn_wide_load_repeated(parent->m);
    sn_wide y = sn_wide_load_repeated(parent->m + 4);
    sn_wide z = sn_wide_load_repeated(parent->m + 8);
    sn_wide origin = sn_wide_keep_last_quad(sn_wide_load(parent->m + 16 - SN_WIDE_LANES));
#pragma GCC unroll 4
    for (size_t index = 0; index < PART_COUNT; index++) {
        column part = local->parts[index];
        sn_wide last = z * sn_wide_spread(part.z, lane);
        last = index == PART_COUNT - 1 ? last + origin : last;
        sn_wide_store(world->m + index * SN_WIDE_LANES,
                      (x * sn_wide_spread(part.x, lane) + y * sn_wide_spread(part.y, lane)) + last);
    }
}

static void compute_world(const sn_rig* rig, const sn_row* pose, const sn_mat4* placement, sn_mat4* world) {
    const sn_slot* slot = rig->slots;
    const sn_slot* end = slot + rig->node_count;
    for (; slot < end; pose += SN_BLOCK_ROWS) {
        quartet halves[2];
        compose_block(pose, halves);
#pragma GCC unroll 8
        for (uint32_t lane = 0; lane < SN_ROW_LANES; lane++, slot++) {
            if (slot == end) {
                return;
            }
            const sn_mat4* parent = slot->parent == SN_NONE ? placement : world + slot->parent;
            if (__builtin_expect(slot->matrix != NULL, false)) {
                multiply(parent, slot->matrix, world + slot->node);
            } else {
                attach(parent, &halves[lane / 4], lane % 4, world + slot->node);
            }
        }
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
