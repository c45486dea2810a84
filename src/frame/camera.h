// The camera of a view or of a shadow map, worked out, and the space that it sees.
#pragma once

#include <sinew/math.h>

// At a distance d ahead it sees half_size + d * slope to each side.
typedef struct sn_frame_camera {
    sn_vec3 position;           // relative to the view's eye
    sn_vec3 right, up, forward; // of unit length
    sn_vec2 slope;              // zero if it is orthographic
    sn_vec2 half_size;          // zero in perspective
    float z_near, z_far;        // in perspective, z_far may be INFINITY
    uint32_t width, height;     // of its picture
} sn_frame_camera;

static inline bool sn_camera_is_orthographic(const sn_frame_camera* camera) {
    return camera->slope.y == 0;
}

// Sets the three axes. Where `up` lies along the direction, -Z or +Y is used. False if there is no direction.
bool sn_camera_aim(sn_frame_camera* camera, sn_vec3 direction, sn_vec3 up);

// Depth is reversed: (x + y * distance ahead) / w runs from 1 at z_near to 0 at z_far. In perspective w is
// the distance, and otherwise 1.
sn_vec2 sn_camera_get_depth_terms(const sn_frame_camera* camera);

// Inside, the dot product of a plane's normal with a point's offset from the origin is at least its `least`.
typedef struct sn_frustum {
    sn_vec3 origin; // in the world
    struct {
        sn_vec3 normal;
        float least;
    } planes[6];
    uint32_t plane_count;
} sn_frustum;

sn_frustum sn_camera_get_frustum(const sn_frame_camera* camera, sn_vec3 eye);

// How far the box reaches from a point in a direction.
static inline float sn_box_get_reach(sn_box box, sn_vec3 from, sn_vec3 direction) {
    sn_vec3 corner = {direction.x > 0 ? box.max.x : box.min.x, direction.y > 0 ? box.max.y : box.min.y,
                      direction.z > 0 ? box.max.z : box.min.z};
    return sn_vec3_dot(sn_vec3_sub(corner, from), direction);
}

// It may also be true of a box that is just beyond an edge. The box is not empty.
static inline bool sn_frustum_touches(const sn_frustum* frustum, sn_box box) {
    bool inside = true;
    for (uint32_t i = 0; i < frustum->plane_count; i++) {
        inside &=
            sn_box_get_reach(box, frustum->origin, frustum->planes[i].normal) >= frustum->planes[i].least;
    }
    return inside;
}
