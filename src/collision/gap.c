// Distances and sweeps between one capsule and one piece.
#include "collision/gap.h"

#include <math.h>

#define TOUCHING 1e-7 // metres
#define GRAZING 1e-6  // metres closer for each metre moved: less than rounding leaves of a slide along a wall
#define EDGE_SLACK 1e-12 // of a triangle's size, so that no ray slips between two

enum {
    MAX_ADVANCES = 48,
};

bool sn_piece_init_triangle(sn_piece* piece, sn_point a, sn_point b, sn_point c) {
    sn_point normal = sn_point_cross(sn_point_sub(b, a), sn_point_sub(c, a));
    double length = sqrt(sn_point_dot(normal, normal));
    if (!(length > 0 && isfinite(length))) {
        return false;
    }
    *piece =
        (sn_piece){.is_triangle = true, .corners = {a, b, c}, .normal = sn_point_scale(normal, 1 / length)};
    return true;
}

static double get_share(double part, double whole) {
    return part <= 0 ? 0 : part >= whole ? 1 : part / whole;
}

// The nearest points found so far.
typedef struct pair {
    double squared_distance;
    sn_point on_piece, on_capsule;
} pair;

static void offer(pair* nearest, sn_point on_piece, sn_point on_capsule) {
    sn_point between = sn_point_sub(on_capsule, on_piece);
    double squared_distance = sn_point_dot(between, between);
    if (squared_distance < nearest->squared_distance) {
        *nearest = (pair){squared_distance, on_piece, on_capsule};
    }
}

// Takes the point of the edge that is nearest to the axis's whole line, then lets each answer the other.
static void offer_edge(pair* nearest, sn_point from, sn_point to, const sn_point axis[2]) {
    sn_point u = sn_point_sub(to, from), v = sn_point_sub(axis[1], axis[0]), w = sn_point_sub(axis[0], from);
    double uu = sn_point_dot(u, u), uv = sn_point_dot(u, v), vv = sn_point_dot(v, v);
    double uw = sn_point_dot(u, w), vw = sn_point_dot(v, w);
    double along_edge = get_share(uw * vv - vw * uv, uu * vv - uv * uv);
    double along_axis = get_share(along_edge * uv - vw, vv);
    along_edge = get_share(along_axis * uv + uw, uu);
    offer(nearest, sn_point_step(from, u, along_edge), sn_point_step(axis[0], v, along_axis));
}

// Whether the point is over, in or under the triangle.
static bool is_within(const sn_piece* triangle, sn_point point) {
    for (int i = 0; i < 3; i++) {
        sn_point edge = sn_point_sub(triangle->corners[(i + 1) % 3], triangle->corners[i]);
        sn_point across = sn_point_cross(edge, sn_point_sub(point, triangle->corners[i]));
        if (sn_point_dot(across, triangle->normal) < -EDGE_SLACK * sn_point_dot(edge, edge)) {
            return false;
        }
    }
    return true;
}

static double get_height(const sn_piece* triangle, sn_point point) {
    return sn_point_dot(sn_point_sub(point, triangle->corners[0]), triangle->normal);
}

static void offer_triangle(pair* nearest, const sn_piece* triangle, const sn_point axis[2]) {
    double heights[2] = {get_height(triangle, axis[0]), get_height(triangle, axis[1])};
    sn_point lowest = axis[fabs(heights[1]) < fabs(heights[0])];
    if (heights[0] * heights[1] < 0) {
        lowest =
            sn_point_step(axis[0], sn_point_sub(axis[1], axis[0]), heights[0] / (heights[0] - heights[1]));
    }
    if (is_within(triangle, lowest)) { // nothing on the axis is nearer even to the whole plane
        offer(nearest, sn_point_step(lowest, triangle->normal, -get_height(triangle, lowest)), lowest);
        return;
    }
    for (int i = 0; i < 2; i++) {
        if (is_within(triangle, axis[i])) {
            offer(nearest, sn_point_step(axis[i], triangle->normal, -heights[i]), axis[i]);
        }
    }
    for (int i = 0; i < 3; i++) {
        offer_edge(nearest, triangle->corners[i], triangle->corners[(i + 1) % 3], axis);
    }
}

// For an axis that meets the piece: out to the side that most of it is on.
static sn_gap find_way_out(const sn_piece* piece, const sn_piece* capsule, sn_point point) {
    if (!piece->is_triangle) {
        return (sn_gap){-piece->radius - capsule->radius, point, {1, 0, 0}};
    }
    double first = get_height(piece, capsule->corners[0]), second = get_height(piece, capsule->corners[1]);
    double side = first + second < 0 ? -1 : 1;
    return (sn_gap){fmin(first * side, second * side) - capsule->radius, point,
                    sn_point_scale(piece->normal, side)};
}

sn_gap sn_piece_measure(const sn_piece* piece, const sn_piece* capsule) {
    pair nearest = {.squared_distance = INFINITY};
    if (piece->is_triangle) {
        offer_triangle(&nearest, piece, capsule->corners);
    } else {
        offer_edge(&nearest, piece->corners[0], piece->corners[1], capsule->corners);
    }
    double distance = sqrt(nearest.squared_distance);
    if (distance < TOUCHING / 16) {
        return find_way_out(piece, capsule, nearest.on_piece);
    }
    sn_point normal = sn_point_scale(sn_point_sub(nearest.on_capsule, nearest.on_piece), 1 / distance);
    return (sn_gap){distance - piece->radius - capsule->radius,
                    sn_point_step(nearest.on_piece, normal, piece->radius), normal};
}

static bool cast_at_triangle(const sn_piece* triangle, sn_point origin, sn_point direction, double limit,
                             sn_gap* touch) {
    double rise = sn_point_dot(direction, triangle->normal);
    double distance = -get_height(triangle, origin) / rise;
    if (!(distance >= 0 && distance <= limit && isfinite(distance))) {
        return false;
    }
    *touch = (sn_gap){distance, sn_point_step(origin, direction, distance),
                      sn_point_scale(triangle->normal, rise < 0 ? 1 : -1)};
    return is_within(triangle, touch->point);
}

// The gap between convex shapes is a convex function of the distance moved, so Newton's method closes it from
// the safe side, and once it stops shrinking it never shrinks again.
bool sn_piece_sweep(const sn_piece* piece, const sn_piece* capsule, sn_point direction, double limit,
                    sn_gap* touch) {
    bool is_ray = capsule->radius == 0;
    if (is_ray && piece->is_triangle) {
        return cast_at_triangle(piece, capsule->corners[0], direction, limit, touch);
    }
    sn_piece moved = *capsule;
    double distance = 0;
    for (int i = 0; i < MAX_ADVANCES; i++) {
        *touch = sn_piece_measure(piece, &moved);
        double approach = -sn_point_dot(touch->normal, direction);
        if (!(approach > GRAZING) || (is_ray && i == 0 && touch->distance < 0)) {
            return false;
        }
        if (touch->distance < TOUCHING) {
            break;
        }
        distance += touch->distance / approach;
        if (distance > limit) {
            return false;
        }
        moved.corners[0] = sn_point_step(capsule->corners[0], direction, distance);
        moved.corners[1] = sn_point_step(capsule->corners[1], direction, distance);
    }
    touch->distance = distance;
    return true;
}
