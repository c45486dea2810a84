// How far apart segments and triangles are. A capsule is a segment with a radius, so these answer every
// query.
//
// They work in double precision: a millimetre's gap to a floor a kilometre wide must still have a direction.
#pragma once

#include <sinew/math.h>

typedef struct sn_point {
    double x, y, z;
} sn_point;

static inline sn_point sn_point_from(sn_vec3 v) {
    return (sn_point){v.x, v.y, v.z};
}

static inline sn_vec3 sn_point_round(sn_point p) {
    return sn_vec3_make((float)p.x, (float)p.y, (float)p.z);
}

// `a` plus `b` times `factor`.
static inline sn_point sn_point_step(sn_point a, sn_point b, double factor) {
    return (sn_point){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static inline sn_point sn_point_sub(sn_point a, sn_point b) {
    return (sn_point){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline sn_point sn_point_scale(sn_point p, double factor) {
    return (sn_point){p.x * factor, p.y * factor, p.z * factor};
}

static inline double sn_point_dot(sn_point a, sn_point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline sn_point sn_point_cross(sn_point a, sn_point b) {
    return (sn_point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// A triangle, or a segment with a radius.
typedef struct sn_piece {
    bool is_triangle;
    sn_point corners[3]; // a segment has two
    sn_point normal;     // of a triangle
    double radius;       // of a segment
} sn_piece;

// False if the corners enclose no area.
bool sn_piece_init_triangle(sn_piece* piece, sn_point a, sn_point b, sn_point c);

typedef struct sn_gap {
    double distance; // between the surfaces; negative: how far the capsule must move to come free
    sn_point point;  // on the piece
    sn_point normal; // from there towards the capsule
} sn_gap;

sn_gap sn_piece_measure(const sn_piece* piece, const sn_piece* capsule);

// Where the capsule, moving along a unit `direction`, first touches the piece; `distance` is then how far it
// has gone. One that starts in the piece is stopped at once, unless it is on its way out. A capsule with no
// radius and no length is a ray, which ignores a piece that it starts in.
bool sn_piece_sweep(const sn_piece* piece, const sn_piece* capsule, sn_point direction, double limit,
                    sn_gap* touch);
