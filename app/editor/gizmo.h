// The handles that move, rotate and scale an entity. This is their geometry, which knows no window.
#pragma once

#include <sinew/pick.h>

typedef enum gizmo_mode {
    GIZMO_MOVE,
    GIZMO_ROTATE,
    GIZMO_SCALE,
    GIZMO_MODE_COUNT,
} gizmo_mode;

// Handles 0 to 2 are the axes.
enum {
    GIZMO_PLANE = 3, // and the next two: the planes across those axes
    GIZMO_CENTER = 6,
    GIZMO_HANDLE_COUNT = 7,
    GIZMO_MAX_POINTS = 49,
};

// Where a gizmo stands, and for what.
typedef struct gizmo {
    gizmo_mode mode;
    bool is_local;
    sn_view view;
    float pixels; // the length of an axis that lies across the view
    sn_transform transform;
    sn_mat4 to_parent; // from the world
    sn_vec3 origin, axes[3];
    sn_vec2 center; // in pixels
    float length;   // of an axis, in metres
} gizmo;

// In pixels: a line, a ring, a square, or for the centre one point. It has none if it cannot be used from
// here.
typedef struct gizmo_shape {
    sn_vec2 points[GIZMO_MAX_POINTS];
    uint32_t count;
} gizmo_shape;

// The pixel at which the view shows a point. False if that is behind the eye.
bool view_project(const sn_view* view, sn_vec3 point, sn_vec2* pixel);

// The metres that the view's height spans at a point.
float view_get_span(const sn_view* view, sn_vec3 point);

// Completes a gizmo whose first five members are set. False if it is out of sight, or the parent is flat.
bool gizmo_place(gizmo* g, const sn_mat4* parent);

gizmo_shape gizmo_get_shape(const gizmo* g, uint32_t handle);

// The handle under the cursor, or SN_NONE.
uint32_t gizmo_find_handle(const gizmo* g, sn_vec2 cursor);

// The transform after a handle was dragged from one pixel to another. `step` is the metres, degrees or scale
// to snap to, or 0.
sn_transform gizmo_drag(const gizmo* g, uint32_t handle, sn_vec2 from, sn_vec2 to, float step);
