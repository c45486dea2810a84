// A clip taken apart for compression: the channels that can be packed, on one list of times, and the rest.
#pragma once

#include "anim/rig.h"
#include "anim/times.h"

typedef struct sn_curve {
    uint32_t target;       // as sn_packed_make_target
    uint32_t key_count;    // 1, or as many as there are times
    const sn_quat* values; // w is zero unless they are rotations
    const sn_vec3* points; // what is stored of them
    sn_box range;          // of the points
    sn_quat rest;          // what the node has without this curve
    float tolerance;       // a distance between values, or radians; for the encoder's caller to set
} sn_curve;

typedef struct sn_curves {
    sn_arena arena;
    sn_times times;
    SN_ARRAY(sn_curve) items;
    SN_ARRAY(sn_channel) others;
    float duration;
} sn_curves;

static inline bool sn_curve_is_rotation(const sn_curve* curve) {
    return sn_packed_get_property(curve->target) == SN_PROPERTY_ROTATION;
}

static inline float sn_quat_dot(sn_quat a, sn_quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

// The same rotation, with the sign that is nearer to `other`.
static inline sn_quat sn_quat_align(sn_quat q, sn_quat other) {
    return sn_quat_dot(q, other) < 0 ? (sn_quat){-q.x, -q.y, -q.z, -q.w} : q;
}

// ---- curves.c

// There are no curves where one list of times would suit the channels too badly. False if memory ran out.
// Either way, free them afterwards.
bool sn_curves_read(sn_curves* curves, const sn_model* model, const sn_clip* clip);
void sn_curves_free(sn_curves* curves);

// ---- encode.c

// Packs each curve to about its tolerance, into a block from sn_alloc. NULL if memory ran out.
void* sn_curves_encode(const sn_curves* curves, size_t* size);
