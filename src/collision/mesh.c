// Gathering a model's triangles into a tree.
#include "collision/mesh.h"

#include "base/array.h"
#include "base/diagnostic.h"

#include <sinew/deform.h>

#include <math.h>

void sn_collision_mesh_free(sn_context* context, sn_collision_mesh* mesh) {
    sn_free(context, mesh->triangles);
    sn_free(context, mesh->tree.nodes);
    *mesh = (sn_collision_mesh){0};
}

sn_status sn_collision_mesh_init(sn_context* context, const sn_triangle* triangles, uint32_t count,
                                 sn_collision_mesh* mesh, sn_diagnostic* error) {
    *mesh = (sn_collision_mesh){.triangles = sn_alloc(context, count, sizeof *triangles)};
    sn_box_tree_item* items = sn_alloc(context, count, sizeof *items);
    uint32_t leaf_count = count / SN_LEAF_TRIANGLES + (count % SN_LEAF_TRIANGLES > 0);
    if (!mesh->triangles || !items || !sn_box_tree_init(context, leaf_count, &mesh->tree)) {
        sn_free(context, items);
        sn_collision_mesh_free(context, mesh);
        return sn_fail_memory(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        const sn_vec3* corners = triangles[i].corners;
        sn_vec3 sum = sn_vec3_add(sn_vec3_add(corners[0], corners[1]), corners[2]);
        if (isfinite(sum.x + sum.y + sum.z)) {
            items[mesh->triangle_count++] = (sn_box_tree_item){sum, i};
        }
    }
    sn_box_tree_sort(items, mesh->triangle_count);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        mesh->triangles[i] = triangles[items[i].id];
        sn_box* leaf = &sn_box_tree_get_leaves(&mesh->tree)[i / SN_LEAF_TRIANGLES];
        for (int corner = 0; corner < 3; corner++) {
            *leaf = sn_box_add_point(*leaf, mesh->triangles[i].corners[corner]);
        }
    }
    sn_box_tree_fit(&mesh->tree);
    sn_free(context, items);
    return SN_OK;
}

typedef struct harvest {
    sn_context* context;
    const sn_model* model;
    sn_rig* rig;
    sn_pose* pose;
    SN_ARRAY(sn_mat4) world, palette;
    SN_ARRAY(sn_vec3) positions;
    SN_ARRAY(sn_triangle) triangles;
} harvest;

// These return false if memory ran out.
static bool add_primitive(harvest* crop, const sn_primitive* primitive, const sn_deformation* deformation) {
    uint32_t first = crop->triangles.count, count = primitive->index_count / 3;
    if (!SN_ARRAY_RESIZE(crop->context, crop->positions, primitive->vertex_count) ||
        !SN_ARRAY_RESIZE(crop->context, crop->triangles, (size_t)first + count)) {
        return false;
    }
    sn_primitive_deform(primitive, deformation, 0, primitive->vertex_count,
                        &(sn_vertex_arrays){.positions = crop->positions.items});
    for (uint32_t i = 0; i < 3 * count; i++) {
        crop->triangles.items[first + i / 3].corners[i % 3] = crop->positions.items[primitive->indices[i]];
    }
    return true;
}

static bool add_copies(harvest* crop, sn_node_id id, const sn_primitive* primitive) {
    const sn_node* node = sn_model_get_node(crop->model, id);
    const sn_skin* skin = primitive->influence_count > 0 ? sn_model_get_skin(crop->model, node->skin) : NULL;
    const sn_mat4* world = &crop->world.items[id.index];
    sn_deformation deformation = {.matrices = world, .weights = sn_pose_get_weights(crop->pose, id)};
    if (skin) {
        if (!SN_ARRAY_RESIZE(crop->context, crop->palette, skin->joint_count)) {
            return false;
        }
        sn_rig_compute_palette(crop->rig, node->skin, crop->world.items, crop->palette.items);
        deformation.matrices = crop->palette.items;
        deformation.skinned = true;
    }
    if (skin || node->copy_count == 0) {
        return add_primitive(crop, primitive, &deformation);
    }
    bool added = true;
    for (uint32_t copy = 0; added && copy < node->copy_count; copy++) {
        sn_mat4 matrix = sn_mat4_mul(world, &node->copies[copy]);
        deformation.matrices = &matrix;
        added = add_primitive(crop, primitive, &deformation);
    }
    return added;
}

static bool add_scene(harvest* crop, const sn_model_scene* scene) {
    if (!SN_ARRAY_RESIZE(crop->context, crop->world, sn_model_get_counts(crop->model)->nodes)) {
        return false;
    }
    sn_pose_compute_world(crop->pose, NULL, crop->world.items);
    for (uint32_t i = 0; scene && i < scene->node_count; i++) {
        const sn_mesh* mesh =
            sn_model_get_mesh(crop->model, sn_model_get_node(crop->model, scene->nodes[i])->mesh);
        for (uint32_t p = 0; mesh && p < mesh->primitive_count; p++) {
            const sn_primitive* primitive = sn_model_get_primitive(crop->model, mesh->primitives[p]);
            if (primitive->topology == SN_TRIANGLES && !add_copies(crop, scene->nodes[i], primitive)) {
                return false;
            }
        }
    }
    return true;
}

sn_status sn_collision_mesh_init_from_model(sn_context* context, const sn_model* model, sn_scene_id scene,
                                            sn_collision_mesh* mesh, sn_diagnostic* error) {
    *mesh = (sn_collision_mesh){0};
    harvest crop = {.context = context, .model = model};
    sn_status status = sn_rig_create(model, NULL, &crop.rig, error);
    if (status == SN_OK) {
        status = sn_pose_create(crop.rig, &crop.pose, error);
    }
    if (status == SN_OK) {
        status =
            add_scene(&crop, sn_model_get_scene(model, scene))
                ? sn_collision_mesh_init(context, crop.triangles.items, crop.triangles.count, mesh, error)
                : sn_fail_memory(error);
    }
    sn_free(context, crop.triangles.items);
    sn_free(context, crop.positions.items);
    sn_free(context, crop.palette.items);
    sn_free(context, crop.world.items);
    sn_pose_destroy(crop.pose);
    sn_rig_destroy(crop.rig);
    return status;
}
