// Bodies as pieces. Triangles are taken to world space one by one, so any scale or shear is exact.
#include "collision/body.h"

#include <math.h>

enum {
    BOX_FACES = 6,
};

static sn_point place(const sn_body* body, sn_vec3 local) {
    const float* m = body->world.m;
    sn_point placed = sn_point_step((sn_point){m[12], m[13], m[14]}, (sn_point){m[0], m[1], m[2]}, local.x);
    placed = sn_point_step(placed, (sn_point){m[4], m[5], m[6]}, local.y);
    return sn_point_step(placed, (sn_point){m[8], m[9], m[10]}, local.z);
}

static sn_piece get_capsule(const sn_body* body) {
    return (sn_piece){.corners = {place(body, sn_vec3_make(0, -body->half_length, 0)),
                                  place(body, sn_vec3_make(0, body->half_length, 0))},
                      .radius = body->radius * sn_mat4_get_magnification(&body->world)};
}

sn_box sn_body_get_bounds(const sn_body* body) {
    sn_box box = SN_BOX_EMPTY;
    if (body->kind == SN_BODY_MESH) {
        box = sn_box_transform(body->mesh->tree.nodes[1], &body->world);
    } else if (body->kind == SN_BODY_BOX) {
        box = sn_box_transform((sn_box){sn_vec3_scale(body->half_size, -1), body->half_size}, &body->world);
    } else if (body->kind == SN_BODY_CAPSULE) {
        sn_piece capsule = get_capsule(body);
        sn_vec3 reach = sn_vec3_scale(sn_vec3_make(1, 1, 1), (float)capsule.radius);
        for (int i = 0; i < 2; i++) {
            box = sn_box_add_point(box, sn_vec3_sub(sn_point_round(capsule.corners[i]), reach));
            box = sn_box_add_point(box, sn_vec3_add(sn_point_round(capsule.corners[i]), reach));
        }
    }
    return isfinite(sn_vec3_length(sn_vec3_sub(box.max, box.min))) ? box : (sn_box)SN_BOX_EMPTY;
}

// Two for each face. False for one with no area.
static bool get_box_triangle(const sn_body* body, int index, sn_piece* triangle) {
    static const uint8_t faces[BOX_FACES][4] = {{0, 2, 6, 4}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                                {2, 3, 7, 6}, {0, 1, 3, 2}, {4, 5, 7, 6}};
    sn_point corners[3];
    for (int i = 0; i < 3; i++) {
        int bits = faces[index / 2][(2 * (index % 2) + i) % 4];
        sn_vec3 half = body->half_size;
        corners[i] = place(body, sn_vec3_make(bits & 1 ? half.x : -half.x, bits & 2 ? half.y : -half.y,
                                              bits & 4 ? half.z : -half.z));
    }
    return sn_piece_init_triangle(triangle, corners[0], corners[1], corners[2]);
}

static bool is_in_box(const sn_placed_body* placed, sn_point point) {
    if (placed->body.kind != SN_BODY_BOX || placed->flat) {
        return false;
    }
    sn_vec3 local = sn_mat4_transform_point(&placed->inverse, sn_point_round(point)),
            half = placed->body.half_size;
    return fabsf(local.x) < half.x && fabsf(local.y) < half.y && fabsf(local.z) < half.z;
}

// The shortest way out through one of its faces.
static sn_gap leave_box(const sn_body* body, const sn_piece* capsule) {
    sn_gap shortest = {.distance = -INFINITY};
    sn_point center = place(body, sn_vec3_make(0, 0, 0));
    for (int index = 0; index < 2 * BOX_FACES; index += 2) {
        sn_piece face;
        if (!get_box_triangle(body, index, &face)) {
            continue;
        }
        double side = sn_point_dot(sn_point_sub(face.corners[0], center), face.normal) < 0 ? -1 : 1;
        sn_point outward = sn_point_scale(face.normal, side);
        sn_point lowest = capsule->corners[sn_point_dot(capsule->corners[1], outward) <
                                           sn_point_dot(capsule->corners[0], outward)];
        double height = sn_point_dot(sn_point_sub(lowest, face.corners[0]), outward);
        if (height - capsule->radius > shortest.distance) {
            shortest = (sn_gap){height - capsule->radius, sn_point_step(lowest, outward, -height), outward};
        }
    }
    return shortest;
}

typedef struct trial {
    const sn_body* body;
    const sn_question* question;
    bool sweeps, found;
    double limit; // of a sweep, or 0
    sn_gap best;
} trial;

static void try_piece(trial* tried, const sn_piece* piece) {
    const sn_question* question = tried->question;
    sn_gap gap;
    if (!tried->sweeps) {
        gap = sn_piece_measure(piece, &question->capsule);
    } else if (sn_piece_sweep(piece, &question->capsule, sn_point_from(question->path.direction),
                              tried->limit, &gap)) {
        tried->limit = gap.distance;
    } else {
        return;
    }
    if (tried->found ? gap.distance < tried->best.distance : gap.distance <= tried->limit) {
        tried->best = gap;
        tried->found = true;
    }
}

static void try_leaf(void* data, uint32_t leaf) {
    trial* tried = data;
    const sn_body* body = tried->body;
    uint32_t end = SN_MIN((leaf + 1) * SN_LEAF_TRIANGLES, body->mesh->triangle_count);
    for (uint32_t i = leaf * SN_LEAF_TRIANGLES; i < end; i++) {
        const sn_vec3* corners = body->mesh->triangles[i].corners;
        sn_piece piece;
        if (sn_piece_init_triangle(&piece, place(body, corners[0]), place(body, corners[1]),
                                   place(body, corners[2]))) {
            try_piece(tried, &piece);
        }
    }
}

// In the mesh's own space. Distances along it stay those of the world.
static sn_box_path localize(const sn_placed_body* placed, const sn_box_path* path) {
    if (placed->flat) {
        return (sn_box_path){.half_size = {1e30f, 1e30f, 1e30f}};
    }
    float rounding = 1e-6f * sn_vec3_length(path->center);
    sn_vec3 half = sn_vec3_add(path->half_size, sn_vec3_make(rounding, rounding, rounding));
    sn_box box = sn_box_transform((sn_box){sn_vec3_sub(path->center, half), sn_vec3_add(path->center, half)},
                                  &placed->inverse);
    return (sn_box_path){sn_box_get_center(box), sn_vec3_scale(sn_vec3_sub(box.max, box.min), 0.5f),
                         sn_mat4_transform_direction(&placed->inverse, path->direction)};
}

static void try_pieces(trial* tried, const sn_placed_body* placed) {
    const sn_body* body = &placed->body;
    if (body->kind == SN_BODY_MESH) {
        sn_box_path path = localize(placed, &tried->question->path);
        sn_box_tree_walk(&body->mesh->tree, &path, &tried->limit, try_leaf, tried);
    } else if (body->kind == SN_BODY_CAPSULE) {
        sn_piece capsule = get_capsule(body);
        try_piece(tried, &capsule);
    } else {
        for (int index = 0; index < 2 * BOX_FACES; index++) {
            sn_piece triangle;
            if (get_box_triangle(body, index, &triangle)) {
                try_piece(tried, &triangle);
            }
        }
    }
}

bool sn_body_sweep(const sn_placed_body* placed, const sn_question* question, sn_gap* touch) {
    if (is_in_box(placed, question->capsule.corners[0])) {
        *touch = leave_box(&placed->body, &question->capsule);
        touch->distance = 0;
        return question->capsule.radius > 0 &&
               sn_point_dot(touch->normal, sn_point_from(question->path.direction)) < 0;
    }
    trial tried = {.body = &placed->body, .question = question, .sweeps = true, .limit = question->limit};
    try_pieces(&tried, placed);
    *touch = tried.best;
    return tried.found;
}

bool sn_body_overlap(const sn_placed_body* placed, const sn_question* question, sn_gap* deepest) {
    trial tried = {.body = &placed->body, .question = question};
    try_pieces(&tried, placed);
    bool pierced = tried.found && tried.best.distance <= -question->capsule.radius;
    if (is_in_box(placed, question->capsule.corners[0]) ||
        (placed->body.kind == SN_BODY_BOX && pierced && !placed->flat)) {
        *deepest = leave_box(&placed->body, &question->capsule);
        return true;
    }
    *deepest = tried.best;
    return tried.found;
}
