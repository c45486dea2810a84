// Following one ray through any number of posed primitives, for the nearest hit.
#pragma once

#include <sinew/deform.h>

typedef struct sn_cast {
    sn_vec3 origin;
    sn_vec3 right, up, forward; // of unit length; the ray runs forward, so right times up is backward
    bool culls;
    bool has_hit;
    sn_hit hit; // its distance is as far as is still worth looking, with or without a hit
} sn_cast;

// One primitive, as one node draws it.
typedef struct sn_ray_target {
    const sn_model* model; // the primitive's
    sn_primitive_id primitive;
    sn_deformation deformation;
    sn_node_id node;
    uint32_t copy;
    const sn_skin* skin; // NULL unless it is skinned
    bool double_sided;
} sn_ray_target;

// False for a ray that can hit nothing.
bool sn_cast_start(sn_cast* cast, const sn_ray* ray);

bool sn_cast_meets_box(const sn_cast* cast, sn_box box);

// How far along the ray the ball may begin; infinite if the ray passes it by.
float sn_cast_reach_ball(const sn_cast* cast, sn_vec3 center, float radius);

// Tries every triangle. True if one is the nearest so far.
bool sn_cast_try(sn_cast* cast, const sn_ray_target* target);
