// The node tree, and the skins, cameras and scenes that hang on it.
#include "formats/gltf/accessors.h"
#include "formats/gltf/properties.h"

static const sn_gltf_use matrix_use = {.elements = SN_GLTF_ALLOW(MAT4), .result = SN_SCALAR_F32};

static const sn_node_id* read_node_list(sn_gltf* gltf, const sn_json_value* array, uint32_t* count) {
    sn_node_id* nodes = sn_gltf_alloc(gltf, sn_json_count_children(array), sizeof *nodes);
    SN_GLTF_FOR_EACH_IN (gltf, item, array) {
        nodes[(*count)++].index = sn_gltf_to_index(gltf, item, SN_GLTF_NODE);
    }
    return nodes;
}

void sn_gltf_read_skins(sn_gltf* gltf) {
    SN_GLTF_FOR_EACH (gltf, object, SN_GLTF_SKIN) {
        sn_skin skin = SN_SKIN_INIT;
        SN_GLTF_READ_LABELS(gltf, object, skin);
        const sn_json_value* joints = sn_gltf_require(gltf, object, "joints", SN_JSON_ARRAY);
        sn_gltf_check_limit(gltf, joints, sn_json_count_children(joints), SN_MAX_JOINTS, "joints");
        skin.joints = read_node_list(gltf, joints, &skin.joint_count);
        sn_gltf_get_index(gltf, object, "skeleton", SN_GLTF_NODE); // only a hint, but it must exist
        const sn_json_value* reference = sn_gltf_find(gltf, object, "inverseBindMatrices", SN_JSON_NUMBER);
        sn_gltf_accessor* matrices = sn_gltf_find_accessor(gltf, reference, &matrix_use);
        if (matrices && matrices->count < skin.joint_count) {
            sn_gltf_fail(gltf, reference, SN_ERROR_COUNT_MISMATCH,
                         "the skin has %u joints, but only %u inverse bind matrices", skin.joint_count,
                         matrices->count);
        }
        skin.inverse_binds = sn_gltf_decode(gltf, matrices, &matrix_use);
        sn_builder_add_skin(gltf->builder, &skin);
    }
}

void sn_gltf_read_cameras(sn_gltf* gltf) {
    static const char* const projections[] = {
        [SN_PERSPECTIVE] = "perspective", [SN_ORTHOGRAPHIC] = "orthographic"};
    SN_GLTF_FOR_EACH (gltf, object, SN_GLTF_CAMERA) {
        sn_camera camera = SN_CAMERA_INIT;
        SN_GLTF_READ_LABELS(gltf, object, camera);
        camera.projection =
            (sn_projection)sn_gltf_to_choice(gltf, sn_gltf_require(gltf, object, "type", SN_JSON_STRING),
                                             projections, SN_COUNT_OF(projections));
        const sn_json_value* lens =
            sn_gltf_require(gltf, object, projections[camera.projection], SN_JSON_OBJECT);
        camera.z_near = sn_gltf_require_float(gltf, lens, "znear");
        if (camera.projection == SN_PERSPECTIVE) {
            camera.z_far = sn_gltf_get_float(gltf, lens, "zfar", 0);
            camera.fov_y = sn_gltf_require_float(gltf, lens, "yfov");
            camera.aspect = sn_gltf_get_float(gltf, lens, "aspectRatio", 0);
        } else {
            camera.z_far = sn_gltf_require_float(gltf, lens, "zfar");
            camera.half_size.x = sn_gltf_require_float(gltf, lens, "xmag");
            camera.half_size.y = sn_gltf_require_float(gltf, lens, "ymag");
        }
        sn_builder_add_camera(gltf->builder, &camera);
    }
}

// Nodes that are still to be read will find their parents in `parents`.
static void claim_children(sn_gltf* gltf, const sn_json_value* object, uint32_t parent, uint32_t* parents) {
    const sn_json_value* children = sn_gltf_find(gltf, object, "children", SN_JSON_ARRAY);
    SN_GLTF_FOR_EACH_IN (gltf, item, children) {
        uint32_t child = sn_gltf_to_index(gltf, item, SN_GLTF_NODE);
        if (child == SN_NONE) {
            return;
        }
        if (parents[child] == parent) {
            sn_gltf_fail(gltf, item, SN_ERROR_BAD_HIERARCHY, "node %u is listed twice under its parent",
                         child);
        } else if (parents[child] != SN_NONE) {
            sn_gltf_fail(gltf, item, SN_ERROR_BAD_HIERARCHY,
                         "node %u has two parents, %u and %u, so the nodes are not a tree", child,
                         parents[child], parent);
        }
        parents[child] = parent;
        if (child <= parent) {
            gltf->builder->model->nodes.items[child].parent.index = parent;
        }
    }
}

static bool is_identity(const sn_mat4* matrix) {
    for (size_t i = 0; i < SN_COUNT_OF(matrix->m); i++) {
        if (matrix->m[i] != (i % 5 == 0 ? 1.0f : 0.0f)) {
            return false;
        }
    }
    return true;
}

static void read_placement(sn_gltf* gltf, const sn_json_value* object, sn_node* node) {
    sn_transform* transform = &node->transform;
    sn_gltf_get_floats(gltf, object, "translation", &transform->translation, sizeof transform->translation);
    sn_gltf_get_floats(gltf, object, "rotation", &transform->rotation, sizeof transform->rotation);
    sn_gltf_get_floats(gltf, object, "scale", &transform->scale, sizeof transform->scale);
    // Exporters that write every default put an identity matrix beside the real transform.
    sn_mat4 matrix;
    if (sn_gltf_get_floats(gltf, object, "matrix", &matrix, sizeof matrix) && !is_identity(&matrix)) {
        sn_mat4* kept = sn_gltf_alloc(gltf, 1, sizeof *kept);
        node->matrix = kept ? memcpy(kept, &matrix, sizeof matrix) : NULL;
    }
}

static void read_node_extensions(sn_gltf* gltf, const sn_json_value* extensions, sn_node* node) {
    const sn_json_value* light = sn_gltf_find(gltf, extensions, "KHR_lights_punctual", SN_JSON_OBJECT);
    node->light.index = sn_gltf_to_local_index(gltf, sn_gltf_find(gltf, light, "light", SN_JSON_NUMBER),
                                               "light", gltf->builder->model->lights.count);
    const sn_json_value* visibility = sn_gltf_find(gltf, extensions, "KHR_node_visibility", SN_JSON_OBJECT);
    const sn_json_value* visible = sn_gltf_find(gltf, visibility, "visible", SN_JSON_BOOL);
    node->hidden = visible && !sn_json_get_bool(&gltf->json, visible);
    if (node->mesh.index != SN_NONE) {
        sn_gltf_read_copies(gltf, sn_gltf_find(gltf, extensions, "EXT_mesh_gpu_instancing", SN_JSON_OBJECT),
                            node);
    }
}

static void read_node(sn_gltf* gltf, const sn_json_value* object, sn_node* node) {
    SN_GLTF_READ_LABELS(gltf, object, *node);
    node->name = node->name ? node->name : "";
    read_placement(gltf, object, node);
    node->mesh.index = sn_gltf_get_index(gltf, object, "mesh", SN_GLTF_MESH);
    node->skin.index = sn_gltf_get_index(gltf, object, "skin", SN_GLTF_SKIN);
    node->camera.index = sn_gltf_get_index(gltf, object, "camera", SN_GLTF_CAMERA);
    if (node->mesh.index != SN_NONE) {
        const sn_mesh* mesh = sn_model_get_mesh(gltf->builder->model, node->mesh);
        node->weights = sn_gltf_read_morph_weights(gltf, object, mesh->target_count);
        gltf->triangle_count += gltf->mesh_triangle_counts[node->mesh.index];
        sn_gltf_check_limit(gltf, object, gltf->triangle_count, SN_MAX_TRIANGLES,
                            "triangles after instancing");
    }
    const sn_json_value* extensions = sn_gltf_find(gltf, object, "extensions", SN_JSON_OBJECT);
    if (extensions) {
        read_node_extensions(gltf, extensions, node);
    }
}

// There can be millions, so they are read straight into the room that the model has for them.
void sn_gltf_read_nodes(sn_gltf* gltf) {
    sn_model* model = gltf->builder->model;
    uint32_t count = gltf->collections[SN_GLTF_NODE].count;
    uint32_t* parents = sn_gltf_alloc_scratch(gltf, count, sizeof *parents);
    if (!parents) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        parents[i] = SN_NONE;
    }
    SN_GLTF_FOR_EACH (gltf, object, SN_GLTF_NODE) {
        uint32_t index = model->nodes.count++;
        sn_node* node = &model->nodes.items[index];
        *node = (sn_node)SN_NODE_INIT;
        node->parent.index = parents[index];
        claim_children(gltf, object, index, parents);
        read_node(gltf, object, node);
    }
}

void sn_gltf_read_scenes(sn_gltf* gltf) {
    SN_GLTF_FOR_EACH (gltf, object, SN_GLTF_SCENE) {
        sn_model_scene scene = SN_MODEL_SCENE_INIT;
        SN_GLTF_READ_LABELS(gltf, object, scene);
        scene.roots =
            read_node_list(gltf, sn_gltf_find(gltf, object, "nodes", SN_JSON_ARRAY), &scene.root_count);
        sn_builder_add_scene(gltf->builder, &scene);
    }
}
