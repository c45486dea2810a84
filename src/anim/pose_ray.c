// Casting a ray at all that one pose draws.
#include "anim/ray.h"
#include "anim/rig.h"

static bool is_shown(const sn_pose* pose, sn_node_id node) {
    const sn_node* nodes = pose->rig->model->nodes.items;
    while (pose->can_hide && node.index != SN_NONE && sn_pose_get_visible(pose, node)) {
        node = nodes[node.index].parent;
    }
    return !pose->can_hide || node.index == SN_NONE;
}

static void try_within_bounds(sn_cast* cast, const sn_ray_target* target) {
    const sn_deformation* how = &target->deformation;
    sn_box box =
        sn_model_bound_primitive(target->model, target->primitive, how->matrices, how->skinned, how->weights);
    if (sn_cast_meets_box(cast, box)) {
        sn_cast_try(cast, target);
    }
}

static void try_primitive(sn_cast* cast, const sn_pose* pose, const sn_mat4* world,
                          const sn_mat4* const* palettes, sn_node_id id, sn_primitive_id primitive_id) {
    const sn_model* model = pose->rig->model;
    const sn_node* node = &model->nodes.items[id.index];
    const sn_primitive* primitive = &model->primitives.items[primitive_id.index];
    const sn_skin* skin = primitive->influence_count > 0 ? sn_model_get_skin(model, node->skin) : NULL;
    sn_ray_target target = {
        .model = model,
        .primitive = primitive_id,
        .deformation = {.matrices = skin ? palettes[node->skin.index] : &world[id.index],
                        .skinned = skin != NULL,
                        .weights = sn_pose_get_weights(pose, id)},
        .node = id,
        .copy = SN_NONE,
        .skin = skin,
        .double_sided = sn_model_get_material(model, primitive->material)->double_sided,
    };
    if (skin || node->copy_count == 0) {
        try_within_bounds(cast, &target);
        return;
    }
    for (target.copy = 0; target.copy < node->copy_count; target.copy++) {
        sn_mat4 matrix = sn_mat4_mul(&world[id.index], &node->copies[target.copy]);
        target.deformation.matrices = &matrix;
        try_within_bounds(cast, &target);
    }
}

bool sn_pose_cast_ray(const sn_pose* pose, const sn_mat4* world, const sn_mat4* const* palettes,
                      sn_scene_id scene, const sn_ray* ray, sn_hit* hit) {
    const sn_model* model = pose->rig->model;
    const sn_model_scene* content = sn_model_get_scene(model, scene);
    sn_cast cast;
    if (!content || !sn_cast_start(&cast, ray)) {
        return false;
    }
    for (uint32_t i = 0; i < content->node_count; i++) {
        sn_node_id node = content->nodes[i];
        const sn_mesh* mesh = sn_model_get_mesh(model, model->nodes.items[node.index].mesh);
        if (!mesh || !is_shown(pose, node)) {
            continue;
        }
        for (uint32_t p = 0; p < mesh->primitive_count; p++) {
            try_primitive(&cast, pose, world, palettes, node, mesh->primitives[p]);
        }
    }
    if (cast.has_hit) {
        *hit = cast.hit;
    }
    return cast.has_hit;
}
