// What coarser levels are made from: a primitive's bare surface, in each of several trial shapes.
// In this folder, a function that returns a bool and takes an arena returns false if memory ran out.
#pragma once

#include "model/model.h"

enum {
    SN_MAX_SHAPES = 12,
};

// Ways in which a primitive may be posed and morphed. Shape 0 is the primitive as it is stored. All are in
// unit space: near the origin, and scaled so that the primitive's diagonal is 1.
typedef struct sn_shapes {
    const sn_primitive* primitive;
    sn_vec3 center; // of the primitive, in mesh space
    float diagonal;
    uint32_t count;
    const sn_mat4* palettes[SN_MAX_SHAPES]; // from unit space to unit space; NULL: not posed
} sn_shapes;

// `model` may be NULL. The box is the primitive's, and has a diagonal.
bool sn_shapes_choose(sn_arena* arena, const sn_model* model, const sn_primitive* primitive, sn_box box,
                      sn_shapes* shapes);

// Where one of the primitive's vertices is in shape 0.
static inline sn_vec3 sn_shapes_get_place(const sn_shapes* shapes, uint32_t source) {
    return sn_vec3_scale(sn_vec3_sub(shapes->primitive->positions[source], shapes->center),
                         1 / shapes->diagonal);
}

// Where a shape puts the point `place` of shape 0, if that moves as the vertex `source` does.
sn_vec3 sn_shapes_move(const sn_shapes* shapes, uint32_t shape, uint32_t source, sn_vec3 place);

// Triangles whose corners are one vertex wherever they move as one, whatever they look like.
typedef struct sn_shell {
    uint32_t vertex_count, index_count;
    uint32_t* indices;
    uint32_t* sources;              // for each vertex, the primitive's vertex that it moves as
    sn_vec3* places[SN_MAX_SHAPES]; // for each shape and vertex
} sn_shell;

// Makes a shell of the vertices that `indices` use, in the same order of triangles. They refer to `from`'s
// vertices, or to the primitive's if that is NULL.
bool sn_shell_create(sn_arena* arena, const sn_shapes* shapes, const sn_shell* from, const uint32_t* indices,
                     uint32_t index_count, sn_shell* shell);

// Makes the other shapes follow shape 0.
void sn_shell_pose(sn_shell* shell, const sn_shapes* shapes);

typedef struct sn_triangle {
    sn_vec3 corners[3];
} sn_triangle;

static inline sn_triangle sn_shell_get_triangle(const sn_shell* shell, uint32_t shape, uint32_t triangle) {
    const uint32_t* indices = shell->indices + 3 * (size_t)triangle;
    const sn_vec3* places = shell->places[shape];
    return (sn_triangle){{places[indices[0]], places[indices[1]], places[indices[2]]}};
}

// Twice as long as the triangle's area.
static inline sn_vec3 sn_triangle_get_normal(const sn_triangle* triangle) {
    const sn_vec3* corners = triangle->corners;
    return sn_vec3_cross(sn_vec3_sub(corners[1], corners[0]), sn_vec3_sub(corners[2], corners[0]));
}

// `shares` are barycentric coordinates.
static inline sn_vec3 sn_triangle_get_point(const sn_triangle* triangle, const float shares[3]) {
    const sn_vec3* corners = triangle->corners;
    return sn_vec3_add(
        sn_vec3_add(sn_vec3_scale(corners[0], shares[0]), sn_vec3_scale(corners[1], shares[1])),
        sn_vec3_scale(corners[2], shares[2]));
}

static inline sn_vec3 sn_triangle_get_center(const sn_triangle* triangle) {
    return sn_triangle_get_point(triangle, (const float[3]){1.0f / 3, 1.0f / 3, 1.0f / 3});
}

static inline float sn_vec3_get_squared_distance(sn_vec3 a, sn_vec3 b) {
    sn_vec3 between = sn_vec3_sub(a, b);
    return sn_vec3_dot(between, between);
}

// Points that each stand for an equal part of a triangle, as barycentric coordinates.
#define SN_SAMPLE_COUNT 6
extern const float sn_sample_shares[SN_SAMPLE_COUNT][3];
