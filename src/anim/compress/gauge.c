// Bounding and measuring the error of a changed clip.
#include "anim/compress/gauge.h"

#include "base/diagnostic.h"

#include <sinew/deform.h>

#include <math.h>

// As shares of the diagonal. A camera or a light acts on things far from it.
#define PROBE_RADIUS 0.05f
#define FAR_PROBE_RADIUS 4.0f

// Skinned together, on the stack.
#define BATCH_VERTICES 512u

static const sn_skin* get_skin(const sn_model* model, const sn_node* node, const sn_primitive* primitive) {
    return primitive->influence_count > 0 ? sn_model_get_skin(model, node->skin) : NULL;
}

static void add_geometry(sn_reach* reach, sn_node_id id) {
    const sn_node* node = &reach->model->nodes.items[id.index];
    const sn_mesh* mesh = sn_model_get_mesh(reach->model, node->mesh);
    for (uint32_t i = 0; mesh && i < mesh->primitive_count; i++) {
        const sn_primitive* primitive = sn_model_get_primitive(reach->model, mesh->primitives[i]);
        const sn_skin* skin = get_skin(reach->model, node, primitive);
        if (primitive->index_count > 0 && (skin || node->copy_count == 0)) {
            sn_reach_add_primitive(reach, id, mesh->primitives[i], skin);
        }
        for (uint32_t copy = 0; primitive->index_count > 0 && !skin && copy < node->copy_count; copy++) {
            sn_reach_add_copy(reach, id, mesh->primitives[i], &node->copies[copy]);
        }
    }
}

static void describe_nodes(sn_gauge* gauge, sn_reach* reach) {
    const sn_model* model = gauge->model;
    for (sn_node_id node = {0}; node.index < model->nodes.count; node.index++) {
        add_geometry(reach, node);
    }
    for (uint32_t index = 0; index < model->nodes.count; index++) {
        const sn_node* node = &model->nodes.items[index];
        sn_node_reach* own = &reach->nodes[index];
        bool acts_afar = node->camera.index != SN_NONE || node->light.index != SN_NONE;
        float radius = gauge->diagonal * (acts_afar ? FAR_PROBE_RADIUS : PROBE_RADIUS);
        radius = own->magnification > 0 ? radius / own->magnification : 0;
        gauge->nodes[index] = (sn_node_gauge){.ball = own->extent.ball, .probe_radius = radius};
        if (radius > own->extent.distance) {
            own->extent = (sn_extent){{{0, 0, 0}, radius}, radius};
        }
    }
    sn_reach_finish(reach);
    for (uint32_t index = 0; index < model->nodes.count; index++) {
        uint32_t parent = model->nodes.items[index].parent.index;
        float outer = parent == SN_NONE ? 1 : reach->nodes[parent].magnification;
        float distance = reach->nodes[index].extent.distance;
        float* levers = gauge->nodes[index].levers;
        levers[SN_PROPERTY_TRANSLATION] = outer;
        levers[SN_PROPERTY_ROTATION] = reach->nodes[index].magnification * distance;
        levers[SN_PROPERTY_SCALE] = outer * distance;
    }
}

static sn_vec3 get_origin(const sn_mat4* matrix) {
    return (sn_vec3){matrix->m[12], matrix->m[13], matrix->m[14]};
}

// Of what is drawn or, in a file of clips alone, of the nodes.
static sn_status measure_diagonal(sn_gauge* gauge, sn_diagnostic* error) {
    sn_pose_compute_world(gauge->pose, NULL, gauge->world);
    sn_measure drawn;
    sn_status status = sn_pose_measure(gauge->pose, gauge->world, (sn_scene_id){SN_NONE}, &drawn, error);
    sn_box nodes = SN_BOX_EMPTY;
    for (uint32_t index = 0; index < gauge->model->nodes.count; index++) {
        nodes = sn_box_add_point(nodes, get_origin(&gauge->world[index]));
    }
    gauge->diagonal = sn_box_get_diagonal(sn_box_is_empty(drawn.bounds) ? nodes : drawn.bounds);
    return status;
}

static bool allocate(sn_gauge* gauge) {
    const sn_model* model = gauge->model;
    uint32_t joint_count = 1;
    for (uint32_t skin = 0; skin < model->skins.count; skin++) {
        joint_count = SN_MAX(joint_count, model->skins.items[skin].joint_count);
    }
    gauge->nodes = sn_arena_alloc(&gauge->arena, model->nodes.count, sizeof *gauge->nodes);
    gauge->world = sn_arena_alloc(&gauge->arena, model->nodes.count, sizeof(sn_mat4));
    gauge->change = sn_arena_alloc(&gauge->arena, model->nodes.count, sizeof(sn_mat4));
    gauge->palette = sn_arena_alloc(&gauge->arena, joint_count, sizeof(sn_mat4));
    return gauge->nodes && gauge->world && gauge->change && gauge->palette;
}

sn_status sn_gauge_start(sn_gauge* gauge, const sn_model* model, sn_diagnostic* error) {
    *gauge = (sn_gauge){.model = model, .arena = {.context = model->context}};
    sn_status status =
        allocate(gauge) ? sn_rig_create(model, NULL, &gauge->rig, error) : sn_fail_memory(error);
    if (status == SN_OK) {
        status = sn_pose_create(gauge->rig, &gauge->pose, error);
    }
    if (status == SN_OK) {
        status = measure_diagonal(gauge, error);
    }
    if (status != SN_OK) {
        return status;
    }
    sn_reach reach;
    bool done = sn_reach_start(&reach, model->context, model);
    if (done) {
        describe_nodes(gauge, &reach);
    }
    sn_arena_free(&reach.arena);
    return done ? SN_OK : sn_fail_memory(error);
}

void sn_gauge_free(sn_gauge* gauge) {
    sn_pose_destroy(gauge->pose);
    sn_rig_destroy(gauge->rig);
    sn_arena_free(&gauge->arena);
}

// Leaves in `change` what the changed clip adds to each world matrix.
static void compare_at(sn_gauge* gauge, sn_clip_id original, const sn_clip* changed, float time) {
    sn_pose_sample(gauge->pose, original, time);
    sn_pose_compute_world(gauge->pose, NULL, gauge->world);
    sn_pose_sample(gauge->pose, (sn_clip_id){SN_NONE}, 0);
    for (uint32_t index = 0; index < changed->channel_count; index++) {
        sn_rig_sample_channel(gauge->rig, &changed->channels[index], time, gauge->pose->rows);
    }
    sn_sample_packed_portable(gauge->rig, changed->packed, time, gauge->pose->rows);
    sn_pose_compute_world(gauge->pose, NULL, gauge->change);
    for (uint32_t index = 0; index < gauge->model->nodes.count; index++) {
        for (size_t i = 0; i < 16; i++) {
            gauge->change[index].m[i] -= gauge->world[index].m[i];
        }
    }
}

static float bound_node(const sn_node_gauge* node, const sn_mat4* change) {
    float stretch = sn_mat4_get_magnification(change);
    float bound = sn_vec3_length(get_origin(change)) + stretch * node->probe_radius;
    if (node->ball.radius >= 0) {
        float at_center = sn_vec3_length(sn_mat4_transform_point(change, node->ball.center));
        bound = SN_MAX(bound, at_center + stretch * node->ball.radius);
    }
    return isnan(bound) ? INFINITY : bound;
}

float sn_gauge_bound(sn_gauge* gauge, sn_clip_id original, const sn_clip* changed, const sn_times* times) {
    float worst = 0;
    for (uint32_t moment = 0; moment < times->count; moment++) {
        compare_at(gauge, original, changed, times->items[moment]);
        for (uint32_t index = 0; index < gauge->model->nodes.count; index++) {
            sn_node_gauge* node = &gauge->nodes[index];
            float bound = bound_node(node, &gauge->change[index]);
            node->error = moment == 0 ? bound : SN_MAX(node->error, bound);
            worst = SN_MAX(worst, bound);
        }
    }
    return worst;
}

// `change` turns each vertex into its error. Most primitives are ruled out by their box.
static float measure_primitive(const sn_model* model, sn_primitive_id id, const sn_deformation* change,
                               float least) {
    sn_box box = sn_model_bound_primitive(model, id, change->matrices, change->skinned, change->weights);
    sn_vec3 corner = {fmaxf(-box.min.x, box.max.x), fmaxf(-box.min.y, box.max.y),
                      fmaxf(-box.min.z, box.max.z)};
    if (sn_box_is_empty(box) || sn_vec3_length(corner) <= least) {
        return least;
    }
    const sn_primitive* primitive = &model->primitives.items[id.index];
    sn_vec3 errors[BATCH_VERTICES];
    float squared = 0;
    for (uint32_t first = 0, count; first < primitive->vertex_count; first += count) {
        count = sn_primitive_deform(primitive, change, first, BATCH_VERTICES,
                                    &(sn_vertex_arrays){.positions = errors});
        for (uint32_t i = 0; i < count; i++) {
            squared = SN_MAX(squared, sn_vec3_dot(errors[i], errors[i]));
        }
    }
    return fmaxf(least, sqrtf(squared));
}

static float measure_node(sn_gauge* gauge, sn_node_id id, float least) {
    const sn_model* model = gauge->model;
    const sn_node* node = &model->nodes.items[id.index];
    const sn_mesh* mesh = sn_model_get_mesh(model, node->mesh);
    sn_rig_compute_palette(gauge->rig, node->skin, gauge->change, gauge->palette);
    for (uint32_t i = 0; mesh && i < mesh->primitive_count; i++) {
        bool skinned = get_skin(model, node, sn_model_get_primitive(model, mesh->primitives[i])) != NULL;
        uint32_t copy_count = skinned ? 0 : node->copy_count;
        for (uint32_t copy = 0; copy < SN_MAX(copy_count, 1); copy++) {
            sn_mat4 matrix = gauge->change[id.index];
            matrix = copy_count > 0 ? sn_mat4_mul(&matrix, &node->copies[copy]) : matrix;
            sn_deformation change = {.matrices = skinned ? gauge->palette : &matrix,
                                     .skinned = skinned,
                                     .weights = sn_pose_get_weights(gauge->pose, id)};
            least = measure_primitive(model, mesh->primitives[i], &change, least);
        }
    }
    return least;
}

float sn_gauge_measure(sn_gauge* gauge, sn_clip_id original, const sn_clip* changed, const sn_times* times,
                       float least) {
    for (uint32_t moment = 0; moment < times->count; moment++) {
        compare_at(gauge, original, changed, times->items[moment]);
        for (sn_node_id node = {0}; node.index < gauge->model->nodes.count; node.index++) {
            least = measure_node(gauge, node, least);
        }
    }
    return least;
}
