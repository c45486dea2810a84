// The spaces of single nodes of a pose, and turns within them: what IK and root motion share.
#pragma once

#include "anim/rig.h"

#include "base/simd.h"

#include <float.h>

// A vector is the first three lanes of a quad, whose last is 0. A turn is a unit quaternion in all four.
#define SN_NO_TURN ((sn_quad){0.0f, 0.0f, 0.0f, 1.0f})

static inline float sn_quad_dot(sn_quad a, sn_quad b) {
    sn_quad product = a * b;
    product += __builtin_shufflevector(product, product, 2, 3, 0, 1);
    return product[0] + product[1];
}

static inline float sn_quad_length(sn_quad v) {
    return sqrtf(sn_quad_dot(v, v));
}

static inline sn_quad sn_quad_cross(sn_quad a, sn_quad b) {
    sn_quad turned =
        a * __builtin_shufflevector(b, b, 1, 2, 0, 3) - __builtin_shufflevector(a, a, 1, 2, 0, 3) * b;
    return __builtin_shufflevector(turned, turned, 1, 2, 0, 3);
}

// Of unit length, or else `fallback`.
static inline sn_quad sn_quad_normalize(sn_quad v, sn_quad fallback) {
    float squared = sn_quad_dot(v, v);
    return squared >= FLT_MIN && squared <= FLT_MAX ? v / sqrtf(squared) : fallback;
}

// The part of `v` that is square to the unit vector `axis`.
static inline sn_quad sn_quad_flatten(sn_quad v, sn_quad axis) {
    return v - axis * sn_quad_dot(v, axis);
}

// Some unit vector that is square to this one.
static inline sn_quad sn_quad_find_square(sn_quad unit) {
    sn_quad other = fabsf(unit[0]) < 0.5f ? (sn_quad){1.0f, 0.0f, 0.0f} : (sn_quad){0.0f, 1.0f, 0.0f};
    return sn_quad_normalize(sn_quad_cross(unit, other), other);
}

static inline sn_quad sn_turn_get_axis(sn_quad turn) {
    return (sn_quad)((sn_quad_mask)turn & (sn_quad_mask){-1, -1, -1, 0});
}

// From the sine and the cosine of half its angle.
static inline sn_quad sn_turn_make(sn_quad axis, float sine, float cosine) {
    return axis * sine + SN_NO_TURN * cosine;
}

static inline sn_quad sn_turn_about(sn_quad axis, float radians) {
    return sn_turn_make(axis, sinf(radians / 2.0f), cosf(radians / 2.0f));
}

static inline sn_quad sn_turn_invert(sn_quad turn) {
    return turn * (sn_quad){-1.0f, -1.0f, -1.0f, 1.0f};
}

// Turns by `b`, then by `a`.
static inline sn_quad sn_turn_mul(sn_quad a, sn_quad b) {
    sn_quad by_x = __builtin_shufflevector(b, b, 3, 2, 1, 0) * (sn_quad){1.0f, -1.0f, 1.0f, -1.0f};
    sn_quad by_y = __builtin_shufflevector(b, b, 2, 3, 0, 1) * (sn_quad){1.0f, 1.0f, -1.0f, -1.0f};
    sn_quad by_z = __builtin_shufflevector(b, b, 1, 0, 3, 2) * (sn_quad){-1.0f, 1.0f, 1.0f, -1.0f};
    return (b * a[3] + by_x * a[0]) + (by_y * a[1] + by_z * a[2]);
}

static inline sn_quad sn_turn_apply(sn_quad turn, sn_quad v) {
    sn_quad twice = sn_quad_cross(turn + turn, v);
    return v + twice * turn[3] + sn_quad_cross(turn, twice);
}

// The shortest turn from one unit vector to another. Going through their bisector keeps it precise.
static inline sn_quad sn_turn_between(sn_quad from, sn_quad to) {
    sn_quad sum = from + to;
    float squared = sn_quad_dot(sum, sum);
    if (squared < 1e-12f) {
        return sn_quad_find_square(from);
    }
    return sn_quad_normalize(sn_quad_cross(from, sum) + SN_NO_TURN * (0.5f * squared), SN_NO_TURN);
}

// An affine matrix: where a space's axes and origin lie in an outer one.
typedef struct sn_basis {
    sn_quad x, y, z, origin;
} sn_basis;

static inline sn_quad sn_basis_get_direction(const sn_basis* space, sn_quad v) {
    return (space->x * v[0] + space->y * v[1]) + space->z * v[2];
}

static inline sn_quad sn_basis_get_point(const sn_basis* space, sn_quad point) {
    return sn_basis_get_direction(space, point) + space->origin;
}

static inline sn_basis sn_basis_mul(const sn_basis* outer, const sn_basis* inner) {
    return (sn_basis){sn_basis_get_direction(outer, inner->x), sn_basis_get_direction(outer, inner->y),
                      sn_basis_get_direction(outer, inner->z), sn_basis_get_point(outer, inner->origin)};
}

// NULL is the identity.
sn_basis sn_basis_from_matrix(const sn_mat4* matrix);

// These two bring a direction and a point of the outer space into this one. They give zero if it is flat.
sn_quad sn_basis_take_direction(const sn_basis* space, sn_quad v);

static inline sn_quad sn_basis_take_point(const sn_basis* space, sn_quad point) {
    return sn_basis_take_direction(space, point - space->origin);
}

// A turn of the outer space as seen in this one. It is exact unless the space is stretched unevenly.
sn_quad sn_basis_take_turn(const sn_basis* space, sn_quad turn);

// The space of `node` within that of `above`, which is the node, an ancestor or SN_NONE for the model's own.
sn_basis sn_rows_get_space(const sn_rig* rig, const sn_row* pose, uint32_t node, uint32_t above);

static inline uint32_t sn_rig_get_parent(const sn_rig* rig, uint32_t node) {
    return rig->slots[rig->places[node].slot].parent;
}

// The space of the node's parent within the model's.
static inline sn_basis sn_pose_get_outer_space(const sn_pose* pose, uint32_t node) {
    return sn_rows_get_space(pose->rig, pose->rows, sn_rig_get_parent(pose->rig, node), SN_NONE);
}

// Where the node's origin is in its parent's space.
sn_quad sn_pose_get_offset(const sn_pose* pose, uint32_t node);

// These two take a turn and a move in the space of the node's parent.
void sn_pose_turn_node(sn_pose* pose, uint32_t node, sn_quad turn);
void sn_pose_move_node(sn_pose* pose, uint32_t node, sn_quad move);
