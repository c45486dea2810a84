// The points of a body's feet that can touch the ground, taken from its mesh.
#include "anim/retarget/retarget.h"

// Radians to each side, of the outer rows of a sole's directions.
#define SOLE_ROLL 0.5f

// Of a leg. Soles, or without a mesh ankles, that are this near to the origin's height stand on it.
#define NEAR_SOLES 0.15f
#define NEAR_ANKLES 0.35f

// Counts each side's foot and toes.
#define SOLE_COUNT (2u * SN_SIDE_COUNT)

typedef struct survey {
    sn_body* body;
    uint32_t* owners; // by node: the sole that it carries, or SN_NONE
    sn_quad directions[SN_SOLE_POINTS];
    sn_quad points[SOLE_COUNT][SN_SOLE_POINTS]; // the furthest in each direction, in the model's space
    bool is_found[SOLE_COUNT];
} survey;

static uint32_t get_joint(const sn_body* body, uint32_t sole) {
    return body->joints.limbs[sole / 2][SN_ROLE_FOOT + sole % 2];
}

static void start_survey(survey* job) {
    const sn_body* body = job->body;
    for (uint32_t rank = 0; rank < body->model->nodes.count; rank++) {
        uint32_t node = body->model->nodes_by_depth[rank].index, parent = sn_body_get_parent(body, node);
        job->owners[node] = parent == SN_NONE ? SN_NONE : job->owners[parent];
        for (uint32_t sole = 0; sole < SOLE_COUNT; sole++) {
            job->owners[node] = get_joint(body, sole) == node ? sole : job->owners[node];
        }
    }
    for (uint32_t i = 0; i < SN_SOLE_POINTS; i++) {
        uint32_t row = i / SN_SOLE_PITCHES;
        float pitch = SN_PI * (float)(i % SN_SOLE_PITCHES) / (SN_SOLE_PITCHES - 1);
        sn_quad direction = {SOLE_ROLL * ((float)row - 1), -sinf(pitch), cosf(pitch), 0};
        job->directions[i] = sn_turn_apply(body->facing, direction);
    }
}

static void add_point(survey* job, uint32_t sole, sn_quad point) {
    for (uint32_t i = 0; i < SN_SOLE_POINTS; i++) {
        if (!job->is_found[sole] || sn_quad_dot(point - job->points[sole][i], job->directions[i]) > 0) {
            job->points[sole][i] = point;
        }
    }
    job->is_found[sole] = true;
}

static uint16_t get_main_joint(const sn_primitive* primitive, size_t vertex) {
    size_t first = vertex * primitive->influence_count, best = first;
    for (size_t at = first + 1; at < first + primitive->influence_count; at++) {
        best = primitive->weights[at] > primitive->weights[best] ? at : best;
    }
    return primitive->joints[best];
}

// Each vertex is taken to follow its main joint alone.
static void add_primitive(survey* job, uint32_t node, const sn_primitive* primitive) {
    const sn_model* model = job->body->model;
    const sn_skin* skin =
        primitive->influence_count > 0 ? sn_model_get_skin(model, model->nodes.items[node].skin) : NULL;
    for (size_t vertex = 0; (skin || job->owners[node] != SN_NONE) && vertex < primitive->vertex_count;
         vertex++) {
        uint16_t joint = skin ? get_main_joint(primitive, vertex) : 0;
        uint32_t carrier = skin ? skin->joints[joint].index : node;
        if (job->owners[carrier] != SN_NONE) {
            sn_vec3 point = primitive->positions[vertex];
            point = skin ? sn_mat4_transform_point(&skin->inverse_binds[joint], point) : point;
            add_point(job, job->owners[carrier],
                      sn_quad_from_vec3(sn_mat4_transform_point(&job->body->matrices[carrier], point)));
        }
    }
}

static void add_meshes(survey* job) {
    const sn_model* model = job->body->model;
    for (uint32_t node = 0; node < model->nodes.count; node++) {
        const sn_mesh* mesh = sn_model_get_mesh(model, model->nodes.items[node].mesh);
        for (uint32_t i = 0; mesh && i < mesh->primitive_count; i++) {
            add_primitive(job, node, sn_model_get_primitive(model, mesh->primitives[i]));
        }
    }
}

static float find_floor(const survey* job) {
    const sn_body* body = job->body;
    float soles = INFINITY, joints = INFINITY;
    for (uint32_t sole = 0; sole < SOLE_COUNT; sole++) {
        for (uint32_t i = 0; job->is_found[sole] && i < SN_SOLE_POINTS; i++) {
            soles = fminf(soles, sn_quad_dot(job->points[sole][i], body->up));
        }
        if (get_joint(body, sole) != SN_NONE) {
            joints = fminf(joints, sn_quad_dot(sn_body_get_place(body, get_joint(body, sole)), body->up));
        }
    }
    bool has_soles = soles < INFINITY;
    float lowest = has_soles ? soles : joints;
    return fabsf(lowest) < (has_soles ? NEAR_SOLES : NEAR_ANKLES) * body->leg_length ? 0 : lowest;
}

bool sn_body_find_soles(sn_body* body, sn_arena* arena) {
    survey job = {.body = body, .owners = sn_arena_alloc(arena, body->model->nodes.count, sizeof(uint32_t))};
    if (!job.owners) {
        return false;
    }
    start_survey(&job);
    add_meshes(&job);
    body->floor = find_floor(&job);
    for (uint32_t index = 0; index < SOLE_COUNT; index++) {
        uint32_t joint = get_joint(body, index);
        sn_sole* sole = &body->soles[index / 2][index % 2];
        sole->count = 0;
        if (joint == SN_NONE) {
            continue;
        }
        // A joint with no mesh stands on the floor below it.
        sn_basis space = sn_basis_from_matrix(&body->matrices[joint]);
        sn_quad below = sn_quad_flatten(space.origin, body->up) + body->up * body->floor;
        sole->count = job.is_found[index] ? SN_SOLE_POINTS : 1;
        for (uint32_t i = 0; i < sole->count; i++) {
            sole->points[i] = sn_quad_to_vec3(
                sn_basis_take_point(&space, job.is_found[index] ? job.points[index][i] : below));
        }
    }
    return true;
}

float sn_body_get_clearance(const sn_body* body, const sn_pose* pose, uint32_t side) {
    float lowest = INFINITY;
    for (uint32_t part = 0; part < 2; part++) {
        const sn_sole* sole = &body->soles[side][part];
        sn_basis space = sn_rows_get_space(pose->rig, pose->rows, get_joint(body, 2 * side + part), SN_NONE);
        for (uint32_t i = 0; i < sole->count; i++) {
            lowest = fminf(lowest, sn_quad_dot(sn_basis_get_point(&space, sn_quad_from_vec3(sole->points[i])),
                                               body->up));
        }
    }
    return lowest - body->floor;
}
