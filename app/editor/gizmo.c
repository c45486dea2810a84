#include "editor/gizmo.h"

#include <sinew/world_file.h>

#include <math.h>

// In lengths of an axis.
#define REACH 0.09f // how far from a handle it can be grabbed
#define PLANE_START 0.25f
#define PLANE_END 0.48f

// Below this sine, an axis points at the eye or a plane is seen edge on.
#define LEAST_SINE 0.15f

static sn_vec3 get_ahead(const sn_view* view) {
    sn_vec3 ahead = sn_vec3_sub(view->target, view->eye);
    sn_vec3_normalize(&ahead);
    return ahead;
}

float view_get_span(const sn_view* view, sn_vec3 point) {
    float depth = sn_vec3_dot(sn_vec3_sub(point, view->eye), get_ahead(view));
    return 2 * (view->projection == SN_PERSPECTIVE ? depth * tanf(view->fov_y / 2) : view->half_height);
}

bool view_project(const sn_view* view, sn_vec3 point, sn_vec2* pixel) {
    sn_mat4 matrix = SN_MAT4_IDENTITY;
    bool is_aimed = sn_mat4_look_at(view->eye, view->target, view->up, &matrix);
    sn_vec3 seen = sn_mat4_transform_point(&matrix, point);
    float scale = (float)view->height / view_get_span(view, point);
    *pixel = (sn_vec2){(float)view->width / 2 + seen.x * scale, (float)view->height / 2 - seen.y * scale};
    return is_aimed && seen.z < 0 && isfinite(pixel->x) && isfinite(pixel->y);
}

bool gizmo_place(gizmo* g, const sn_mat4* parent) {
    static const sn_vec3 units[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    g->origin = sn_mat4_transform_point(parent, g->transform.translation);
    g->is_local |= g->mode == GIZMO_SCALE;
    for (int i = 0; i < 3; i++) {
        g->axes[i] =
            g->is_local ? sn_mat4_transform_direction(parent, sn_quat_rotate(g->transform.rotation, units[i]))
                        : units[i];
        sn_vec3_normalize(&g->axes[i]);
    }
    g->length = g->pixels * view_get_span(&g->view, g->origin) / (float)g->view.height;
    return sn_mat4_invert(parent, &g->to_parent) && view_project(&g->view, g->origin, &g->center);
}

// ---- Shapes

static sn_vec3 get_sight(const gizmo* g) {
    sn_vec3 sight = sn_view_get_ray(&g->view, g->center.x, g->center.y).direction;
    sn_vec3_normalize(&sight);
    return sight;
}

// At so many lengths along the axis and the one after it.
static void add_point(const gizmo* g, gizmo_shape* shape, uint32_t axis, float along, float across) {
    sn_vec3 offset = sn_vec3_add(sn_vec3_scale(g->axes[axis % 3], along * g->length),
                                 sn_vec3_scale(g->axes[(axis + 1) % 3], across * g->length));
    shape->count += view_project(&g->view, sn_vec3_add(g->origin, offset), &shape->points[shape->count]);
}

gizmo_shape gizmo_get_shape(const gizmo* g, uint32_t handle) {
    gizmo_shape shape = {.count = 0};
    uint32_t axis = handle % 3;
    float cosine = fabsf(sn_vec3_dot(g->axes[axis], get_sight(g)));
    if (g->mode == GIZMO_ROTATE) {
        for (int i = 0; handle < GIZMO_PLANE && i < GIZMO_MAX_POINTS; i++) {
            float angle = 2 * SN_PI * (float)i / (GIZMO_MAX_POINTS - 1);
            add_point(g, &shape, axis + 1, cosf(angle), sinf(angle));
        }
    } else if (handle == GIZMO_CENTER) {
        add_point(g, &shape, 0, 0, 0);
    } else if (handle < GIZMO_PLANE && 1 - cosine * cosine > LEAST_SINE * LEAST_SINE) {
        add_point(g, &shape, axis, 2 * REACH, 0);
        add_point(g, &shape, axis, 1, 0);
    } else if (handle >= GIZMO_PLANE && g->mode == GIZMO_MOVE && cosine > LEAST_SINE) {
        add_point(g, &shape, axis + 1, PLANE_START, PLANE_START);
        add_point(g, &shape, axis + 1, PLANE_END, PLANE_START);
        add_point(g, &shape, axis + 1, PLANE_END, PLANE_END);
        add_point(g, &shape, axis + 1, PLANE_START, PLANE_END);
    }
    return shape;
}

static sn_vec2 subtract(sn_vec2 a, sn_vec2 b) {
    return (sn_vec2){a.x - b.x, a.y - b.y};
}

static float dot(sn_vec2 a, sn_vec2 b) {
    return a.x * b.x + a.y * b.y;
}

static float cross(sn_vec2 a, sn_vec2 b) {
    return a.x * b.y - a.y * b.x;
}

static float measure_to_path(const gizmo_shape* shape, sn_vec2 cursor) {
    float nearest = INFINITY;
    for (uint32_t i = 0; i < shape->count; i++) {
        sn_vec2 side = subtract(shape->points[i > 0 ? i - 1 : 0], shape->points[i]);
        sn_vec2 offset = subtract(cursor, shape->points[i]);
        float share = fminf(fmaxf(dot(offset, side) / fmaxf(dot(side, side), 1e-6f), 0), 1);
        nearest = fminf(nearest, hypotf(offset.x - share * side.x, offset.y - share * side.y));
    }
    return nearest;
}

static bool encloses(const gizmo_shape* shape, sn_vec2 cursor) {
    uint32_t left_count = 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        sn_vec2 side = subtract(shape->points[(i + 1) % shape->count], shape->points[i]);
        left_count += cross(side, subtract(cursor, shape->points[i])) > 0;
    }
    return shape->count == 4 && left_count % 4 == 0;
}

uint32_t gizmo_find_handle(const gizmo* g, sn_vec2 cursor) {
    uint32_t found = SN_NONE;
    float nearest = REACH * g->pixels;
    for (uint32_t handle = 0; handle < GIZMO_HANDLE_COUNT; handle++) {
        gizmo_shape shape = gizmo_get_shape(g, handle);
        float distance = encloses(&shape, cursor) ? nearest / 2 : measure_to_path(&shape, cursor);
        if (distance < nearest) {
            nearest = distance;
            found = handle;
        }
    }
    return found;
}

// ---- Dragging

static float snap(float value, float step) {
    return step > 0 ? roundf(value / step) * step : value;
}

// Rounded, so that what has snapped is a plain number in the file.
static float shift(float coordinate, float distance) {
    return distance == 0 ? coordinate : (float)(round(((double)coordinate + distance) * 1e5) / 1e5 + 0.0);
}

// Where a pixel's ray meets a plane through the origin, from the origin. False beyond the horizon.
static bool meet_plane(const gizmo* g, sn_vec3 normal, sn_vec2 pixel, sn_vec3* offset) {
    sn_ray ray = sn_view_get_ray(&g->view, pixel.x, pixel.y);
    sn_vec3 start = sn_vec3_sub(ray.origin, g->origin);
    float distance = -sn_vec3_dot(start, normal) / sn_vec3_dot(ray.direction, normal);
    *offset = sn_vec3_add(start, sn_vec3_scale(ray.direction, distance));
    return isfinite(distance) && (distance > 0 || g->view.projection != SN_PERSPECTIVE);
}

static sn_vec3 drag_translation(const gizmo* g, uint32_t handle, sn_vec2 from, sn_vec2 to, float step) {
    sn_vec3 axis = g->axes[handle % 3], start, end;
    sn_vec3 normal = handle == GIZMO_CENTER  ? get_ahead(&g->view)
                     : handle >= GIZMO_PLANE ? axis
                                             : sn_vec3_cross(axis, sn_vec3_cross(get_sight(g), axis));
    if (!meet_plane(g, normal, from, &start) || !meet_plane(g, normal, to, &end)) {
        return g->transform.translation;
    }
    sn_vec3 way = {0, 0, 0};
    for (uint32_t i = 0; i < 3; i++) {
        if (handle < GIZMO_PLANE ? i == handle : i + GIZMO_PLANE != handle) {
            // Along the world's axes it snaps to the grid, and along its own to whole steps.
            float base = g->is_local ? 0 : sn_vec3_dot(g->origin, g->axes[i]);
            float distance = snap(base + sn_vec3_dot(sn_vec3_sub(end, start), g->axes[i]), step) - base;
            way = sn_vec3_add(way, sn_vec3_scale(g->axes[i], distance));
        }
    }
    way = sn_mat4_transform_direction(&g->to_parent, way);
    sn_vec3 at = g->transform.translation;
    return (sn_vec3){shift(at.x, way.x), shift(at.y, way.y), shift(at.z, way.z)};
}

static sn_quat drag_rotation(const gizmo* g, uint32_t handle, sn_vec2 from, sn_vec2 to, float step) {
    sn_vec3 axis = g->axes[handle], start, end;
    float facing = sn_vec3_dot(axis, get_sight(g)), angle;
    if (fabsf(facing) > 2 * LEAST_SINE && meet_plane(g, axis, from, &start) &&
        meet_plane(g, axis, to, &end)) {
        angle = atan2f(sn_vec3_dot(sn_vec3_cross(start, end), axis), sn_vec3_dot(start, end));
    } else {
        // Seen edge on, the ring's near side follows the cursor.
        sn_vec2 tip;
        sn_vec3 tangent = sn_vec3_cross(get_sight(g), axis);
        view_project(&g->view, sn_vec3_add(g->origin, sn_vec3_scale(tangent, g->length)), &tip);
        angle = dot(subtract(to, from), subtract(tip, g->center)) / (g->pixels * g->pixels);
    }
    angle = snap(angle, step * SN_PI / 180) * (sn_mat4_is_mirrored(&g->to_parent) ? -1.0f : 1.0f);
    sn_quat turn = sn_quat_from_axis_angle(sn_mat4_transform_direction(&g->to_parent, axis), angle);
    double degrees[3]; // rounded, so that the file can give them
    sn_quat_to_euler_degrees(sn_quat_mul(turn, g->transform.rotation), degrees);
    return sn_quat_from_euler_degrees(degrees);
}

static float scale_by(float scale, float factor, float step) {
    return copysignf(fmaxf(snap(fabsf(scale) * factor, step), step), scale);
}

static sn_vec3 drag_scale(const gizmo* g, uint32_t handle, sn_vec2 from, sn_vec2 to, float step) {
    sn_vec2 way = {g->pixels / 2, -g->pixels / 2}, tip;
    if (handle != GIZMO_CENTER) {
        view_project(&g->view, sn_vec3_add(g->origin, sn_vec3_scale(g->axes[handle], g->length)), &tip);
        way = subtract(tip, g->center);
    }
    float factor = fmaxf(1 + dot(subtract(to, from), way) / dot(way, way), 0.01f);
    sn_vec3 scale = g->transform.scale;
    if (handle == GIZMO_CENTER) {
        // It keeps its proportions.
        return sn_vec3_scale(scale, scale.x != 0 ? scale_by(scale.x, factor, step) / scale.x : factor);
    }
    float* changed = handle == 0 ? &scale.x : handle == 1 ? &scale.y : &scale.z;
    *changed = scale_by(*changed, factor, step);
    return scale;
}

sn_transform gizmo_drag(const gizmo* g, uint32_t handle, sn_vec2 from, sn_vec2 to, float step) {
    sn_transform transform = g->transform;
    if (g->mode == GIZMO_MOVE) {
        transform.translation = drag_translation(g, handle, from, to, step);
    } else if (g->mode == GIZMO_ROTATE) {
        transform.rotation = drag_rotation(g, handle, from, to, step);
    } else {
        transform.scale = drag_scale(g, handle, from, to, step);
    }
    return transform;
}
