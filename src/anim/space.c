// Finding one node's space by climbing from it, without posing the rest.
#include "anim/space.h"

#include <sinew/ik.h>

static const sn_basis same_space = {{1.0f, 0.0f, 0.0f}, {0.0f, 1.0f, 0.0f}, {0.0f, 0.0f, 1.0f}, {0.0f}};

sn_basis sn_basis_from_matrix(const sn_mat4* matrix) {
    if (!matrix) {
        return same_space;
    }
    const float* m = matrix->m;
    return (sn_basis){sn_turn_get_axis(sn_quad_load(m)), sn_turn_get_axis(sn_quad_load(m + 4)),
                      sn_turn_get_axis(sn_quad_load(m + 8)), sn_turn_get_axis(sn_quad_load(m + 12))};
}

// The dot products of three vectors with a fourth, as one vector.
static inline sn_quad dot_each(sn_quad a, sn_quad b, sn_quad c, sn_quad v) {
    sn_quad low = __builtin_shufflevector(a, b, 0, 4, 1, 5), high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
    sn_quad x = __builtin_shufflevector(low, c, 0, 1, 4, 7);
    sn_quad y = __builtin_shufflevector(low, c, 2, 3, 5, 7);
    sn_quad z = __builtin_shufflevector(high, c, 0, 1, 6, 7);
    return (x * v[0] + y * v[1]) + z * v[2];
}

sn_quad sn_basis_take_direction(const sn_basis* space, sn_quad v) {
    sn_quad across_x = sn_quad_cross(space->y, space->z);
    float volume = sn_quad_dot(space->x, across_x);
    sn_quad scaled =
        dot_each(across_x, sn_quad_cross(space->z, space->x), sn_quad_cross(space->x, space->y), v);
    return fabsf(volume) >= FLT_MIN ? scaled / volume : (sn_quad){0.0f};
}

sn_quad sn_basis_take_turn(const sn_basis* space, sn_quad turn) {
    sn_quad axis = dot_each(space->x, space->y, space->z, turn);
    float squared = sn_quad_dot(axis, axis);
    if (!(squared >= FLT_MIN && squared <= FLT_MAX)) {
        return SN_NO_TURN;
    }
    // In a mirror, the same turn goes the other way round.
    float volume = sn_quad_dot(space->x, sn_quad_cross(space->y, space->z));
    float factor = sqrtf(sn_quad_dot(sn_turn_get_axis(turn), turn) / squared);
    return sn_turn_make(axis, copysignf(factor, volume), turn[3]);
}

static inline size_t locate(uint32_t slot, uint32_t row) {
    return ((size_t)slot / SN_ROW_LANES * SN_BLOCK_ROWS + row) * SN_ROW_LANES + slot % SN_ROW_LANES;
}

static inline sn_quad load_vector(const float* lane) {
    return (sn_quad){lane[0], lane[SN_ROW_LANES], lane[2 * SN_ROW_LANES]};
}

static inline sn_quad load_turn(const float* lane) {
    return (sn_quad){lane[0], lane[SN_ROW_LANES], lane[2 * SN_ROW_LANES], lane[3 * SN_ROW_LANES]};
}

SN_ALWAYS_INLINE sn_basis get_local_space(const sn_rig* rig, const sn_row* pose, uint32_t slot) {
    if (rig->slots[slot].matrix) {
        return sn_basis_from_matrix(rig->slots[slot].matrix);
    }
    const float* numbers = (const float*)pose + locate(slot, 0);
    const float* scale = numbers + SN_SCALE_ROW * SN_ROW_LANES;
    sn_quad q = load_turn(numbers + SN_ROTATION_ROW * SN_ROW_LANES);

    // Each axis e goes to e (2ww - 1) + 2v (v . e) + 2w (v x e), where the quaternion is (v, w).
    sn_quad twice = sn_turn_get_axis(q + q);
    sn_quad spin = twice * q[3];
    float own = 2.0f * q[3] * q[3] - 1.0f;
    sn_quad x = __builtin_shufflevector(spin, spin, 3, 2, 1, 3) * (sn_quad){1.0f, 1.0f, -1.0f, 1.0f};
    sn_quad y = __builtin_shufflevector(spin, spin, 2, 3, 0, 3) * (sn_quad){-1.0f, 1.0f, 1.0f, 1.0f};
    sn_quad z = __builtin_shufflevector(spin, spin, 1, 0, 3, 3) * (sn_quad){1.0f, -1.0f, 1.0f, 1.0f};
    return (sn_basis){(same_space.x * own + twice * q[0] + x) * scale[0],
                      (same_space.y * own + twice * q[1] + y) * scale[SN_ROW_LANES],
                      (same_space.z * own + twice * q[2] + z) * scale[2 * SN_ROW_LANES],
                      load_vector(numbers)};
}

sn_basis sn_rows_get_space(const sn_rig* rig, const sn_row* pose, uint32_t node, uint32_t above) {
    if (node == above) {
        return same_space;
    }
    uint32_t slot = rig->places[node].slot;
    sn_basis space = get_local_space(rig, pose, slot);
    while (rig->slots[slot].parent != above) {
        slot = rig->places[rig->slots[slot].parent].slot;
        sn_basis outer = get_local_space(rig, pose, slot);
        space = sn_basis_mul(&outer, &space);
    }
    return space;
}

sn_quad sn_pose_get_offset(const sn_pose* pose, uint32_t node) {
    uint32_t slot = pose->rig->places[node].slot;
    const sn_mat4* matrix = pose->rig->slots[slot].matrix;
    return matrix ? sn_basis_from_matrix(matrix).origin
                  : load_vector((const float*)pose->rows + locate(slot, SN_TRANSLATION_ROW));
}

void sn_pose_turn_node(sn_pose* pose, uint32_t node, sn_quad turn) {
    float* lane = sn_rows_get_floats(pose->rows) + locate(pose->rig->places[node].slot, SN_ROTATION_ROW);
    sn_quad before = load_turn(lane);
    sn_quad after = sn_quad_normalize(sn_turn_mul(turn, before), before);
    for (uint32_t i = 0; i < 4; i++) {
        lane[i * SN_ROW_LANES] = after[i];
    }
}

void sn_pose_move_node(sn_pose* pose, uint32_t node, sn_quad move) {
    float* lane = sn_rows_get_floats(pose->rows) + locate(pose->rig->places[node].slot, SN_TRANSLATION_ROW);
    for (uint32_t i = 0; i < 3; i++) {
        lane[i * SN_ROW_LANES] += move[i];
    }
}

sn_mat4 sn_pose_compute_node(const sn_pose* pose, const sn_mat4* placement, sn_node_id node) {
    const sn_rig* rig = pose->rig;
    sn_basis outer = sn_basis_from_matrix(placement);
    sn_basis inner =
        sn_rows_get_space(rig, pose->rows, node.index < rig->node_count ? node.index : SN_NONE, SN_NONE);
    sn_basis space = sn_basis_mul(&outer, &inner);
    sn_mat4 matrix;
    memcpy(&matrix, &space, sizeof matrix);
    matrix.m[15] = 1.0f;
    return matrix;
}
