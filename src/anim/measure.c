// Exact bounds, area and centroid of a posed scene, by morphing and skinning every vertex in double
// precision.
#include "anim/rig.h"

#include "base/diagnostic.h"

#include <math.h>

typedef struct point {
    double x, y, z;
} point;

typedef struct survey {
    const sn_pose* pose;
    const sn_mat4* world;
    SN_ARRAY(point) points;      // of the primitive at hand
    SN_ARRAY(point) copy_points; // of its copy at hand
    SN_ARRAY(sn_mat4) palette;   // of `skin`
    sn_skin_id skin;
    sn_box bounds;
    double area;
    point moment; // the sum of each triangle's centre times its area
} survey;

static point widen(sn_vec3 vector) {
    return (point){vector.x, vector.y, vector.z};
}

static sn_vec3 narrow(point vector) {
    return sn_vec3_make((float)vector.x, (float)vector.y, (float)vector.z);
}

static point add_scaled(point sum, point vector, double factor) {
    return (point){sum.x + vector.x * factor, sum.y + vector.y * factor, sum.z + vector.z * factor};
}

static point transform(const sn_mat4* matrix, point position) {
    const float* m = matrix->m;
    point result = add_scaled((point){m[12], m[13], m[14]}, (point){m[0], m[1], m[2]}, position.x);
    result = add_scaled(result, (point){m[4], m[5], m[6]}, position.y);
    return add_scaled(result, (point){m[8], m[9], m[10]}, position.z);
}

static void morph_vertices(const sn_primitive* primitive, const float* weights, point* points) {
    for (uint32_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
        points[vertex] = widen(primitive->positions[vertex]);
    }
    for (uint32_t target = 0; target < primitive->target_count; target++) {
        const sn_vec3* offsets = primitive->targets[target].positions;
        if (!offsets || weights[target] == 0.0f) {
            continue;
        }
        for (uint32_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
            points[vertex] = add_scaled(points[vertex], widen(offsets[vertex]), weights[target]);
        }
    }
}

static point skin_vertex(const sn_primitive* primitive, size_t vertex, point position,
                         const sn_mat4* palette) {
    const uint16_t* joints = primitive->joints + vertex * primitive->influence_count;
    const float* weights = primitive->weights + vertex * primitive->influence_count;
    point sum = {0.0, 0.0, 0.0};
    for (uint32_t influence = 0; influence < primitive->influence_count; influence++) {
        if (weights[influence] != 0.0f) {
            sum = add_scaled(sum, transform(&palette[joints[influence]], position), weights[influence]);
        }
    }
    return sum;
}

static void add_triangle(survey* totals, point a, point b, point c) {
    point u = add_scaled(b, a, -1.0);
    point v = add_scaled(c, a, -1.0);
    point normal = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    double area = sqrt(normal.x * normal.x + normal.y * normal.y + normal.z * normal.z) / 2.0;
    totals->area += area;
    totals->moment = add_scaled(totals->moment, add_scaled(add_scaled(a, b, 1.0), c, 1.0), area / 3.0);
}

static void add_primitive(survey* totals, const sn_primitive* primitive, const point* points) {
    const uint32_t* indices = primitive->indices;
    for (uint32_t index = 0; index < primitive->index_count; index++) {
        totals->bounds = sn_box_add_point(totals->bounds, narrow(points[indices[index]]));
    }
    if (primitive->topology == SN_TRIANGLES) {
        for (size_t index = 0; index + 2 < primitive->index_count; index += 3) {
            add_triangle(totals, points[indices[index]], points[indices[index + 1]],
                         points[indices[index + 2]]);
        }
    }
}

// False if memory ran out.
static bool use_skin(survey* totals, sn_skin_id skin) {
    const sn_rig* rig = totals->pose->rig;
    if (skin.index == SN_NONE || skin.index == totals->skin.index) {
        return true;
    }
    if (!SN_ARRAY_RESERVE(rig->model->context, totals->palette,
                          rig->model->skins.items[skin.index].joint_count)) {
        return false;
    }
    sn_rig_compute_palette(rig, skin, totals->world, totals->palette.items);
    totals->skin = skin;
    return true;
}

// Places the morphed vertices by `matrix`, or by the palette if that is NULL.
static void add_placed(survey* totals, const sn_primitive* primitive, const sn_mat4* matrix, point* placed) {
    const point* morphed = totals->points.items;
    for (uint32_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
        placed[vertex] = matrix ? transform(matrix, morphed[vertex])
                                : skin_vertex(primitive, vertex, morphed[vertex], totals->palette.items);
    }
    add_primitive(totals, primitive, placed);
}

// False if memory ran out.
static bool add_node(survey* totals, sn_node_id id) {
    const sn_model* model = totals->pose->rig->model;
    const sn_node* node = &model->nodes.items[id.index];
    const sn_mesh* mesh = sn_model_get_mesh(model, node->mesh);
    for (uint32_t index = 0; mesh && index < mesh->primitive_count; index++) {
        const sn_primitive* primitive = &model->primitives.items[mesh->primitives[index].index];
        bool skinned = node->skin.index != SN_NONE && primitive->influence_count > 0;
        uint32_t copy_count = skinned ? 0 : node->copy_count;
        if (!use_skin(totals, node->skin) ||
            !SN_ARRAY_RESERVE(model->context, totals->points, primitive->vertex_count) ||
            (copy_count > 0 &&
             !SN_ARRAY_RESERVE(model->context, totals->copy_points, primitive->vertex_count))) {
            return false;
        }
        morph_vertices(primitive, sn_pose_get_weights(totals->pose, id), totals->points.items);
        if (copy_count == 0) {
            add_placed(totals, primitive, skinned ? NULL : &totals->world[id.index], totals->points.items);
        }
        for (uint32_t copy = 0; copy < copy_count; copy++) {
            sn_mat4 matrix = sn_mat4_mul(&totals->world[id.index], &node->copies[copy]);
            add_placed(totals, primitive, &matrix, totals->copy_points.items);
        }
    }
    return true;
}

sn_status sn_pose_measure(const sn_pose* pose, const sn_mat4* world, sn_scene_id scene, sn_measure* measure,
                          sn_diagnostic* error) {
    *measure = (sn_measure){0};
    const sn_model* model = pose->rig->model;
    sn_status status = sn_index_check_optional("scene", scene.index, model->scenes.count, error);
    if (status != SN_OK) {
        return status;
    }
    const sn_model_scene* content = sn_model_get_scene(model, scene);
    survey totals = {.pose = pose, .world = world, .skin = {SN_NONE}, .bounds = SN_BOX_EMPTY};
    bool* shown = sn_alloc(model->context, model->nodes.count, sizeof *shown);
    bool done = shown != NULL;
    if (done) {
        sn_pose_compute_shown(pose, shown);
    }
    for (uint32_t index = 0; done && index < content->node_count; index++) {
        done = !shown[content->nodes[index].index] || add_node(&totals, content->nodes[index]);
    }
    sn_free(model->context, shown);
    sn_free(model->context, totals.points.items);
    sn_free(model->context, totals.copy_points.items);
    sn_free(model->context, totals.palette.items);
    if (!done) {
        return sn_fail_memory(error);
    }
    measure->bounds = totals.bounds;
    measure->area = totals.area;
    if (totals.area > 0.0) {
        measure->centroid = narrow(add_scaled((point){0.0, 0.0, 0.0}, totals.moment, 1.0 / totals.area));
    }
    return SN_OK;
}
