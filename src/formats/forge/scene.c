// .fscene and .fskin: meshes, nodes and skins.
#include "formats/forge/forge.h"

void sn_forge_read_skins(sn_forge* forge, sn_forge_file* file) {
    uint32_t count = 0;
    if (file->bytes && sn_forge_begin(forge, file, "FSKN", 1, 1)) {
        sn_forge_take_record(forge, file, &count, sizeof count, "counts");
        sn_forge_check_limit(forge, SN_MAX_OBJECTS, count, "skins");
    }
    sn_forge_skin record;
    for (uint32_t i = 0; i < count && sn_forge_take_record(forge, file, &record, sizeof record, "skins");
         i++) {
        sn_skin skin = SN_SKIN_INIT;
        skin.name = sn_forge_keep_name(forge, &record.name);
        skin.joint_count = record.joint_count;
        skin.joints = sn_forge_take_kept(forge, file, skin.joint_count, sizeof *skin.joints, "joints");
        skin.inverse_binds = sn_forge_take_kept(forge, file, skin.joint_count, sizeof *skin.inverse_binds,
                                                "inverse bind matrices");
        sn_builder_add_skin(forge->builder, &skin);
    }
}

static void add_mesh(sn_forge* forge, sn_forge_mesh record) {
    const sn_model* model = forge->builder->model;
    sn_forge_require(
        forge, (uint64_t)record.first_submesh + record.submesh_count <= model->primitives.count,
        SN_ERROR_BAD_REFERENCE, "mesh %u has %u submeshes from number %u on, but the .fmesh has %u in all",
        model->meshes.count, record.submesh_count, record.first_submesh, model->primitives.count);
    sn_primitive_id* primitives = sn_forge_alloc(forge, record.submesh_count, sizeof *primitives);
    for (uint32_t i = 0; primitives && i < record.submesh_count; i++) {
        primitives[i].index = record.first_submesh + i;
    }
    sn_mesh mesh = forge->morphs;
    mesh.size = sizeof mesh;
    mesh.primitive_count = record.submesh_count;
    mesh.primitives = primitives;
    // Every mesh, and every node that has one, costs time for each target.
    if (sn_forge_charge(forge, mesh.target_count * sizeof(float))) {
        sn_builder_add_mesh(forge->builder, &mesh);
    }
}

static void add_node(sn_forge* forge, const sn_forge_node* record) {
    const sn_model* model = forge->builder->model;
    sn_forge_require(forge, record->skin == SN_NONE || model->skins.count > 0, SN_ERROR_FILE_NOT_FOUND,
                     "node %u has a skin, but the set has no .fskin with any", model->nodes.count);
    sn_forge_charge(forge, record->mesh == SN_NONE ? 0 : forge->morphs.target_count * sizeof(float));
    sn_node node = SN_NODE_INIT;
    node.name = sn_forge_keep_name(forge, &record->name);
    node.parent.index = record->parent;
    node.mesh.index = record->mesh;
    node.skin.index = record->skin;
    if (record->has_transform) {
        node.transform = record->transform;
    } else {
        sn_mat4* matrix = sn_forge_alloc(forge, 1, sizeof *matrix);
        node.matrix = matrix ? memcpy(matrix, &record->matrix, sizeof *matrix) : NULL;
    }
    sn_builder_add_node(forge->builder, &node);
}

// The file says everything twice: each node must be listed once, by its parent or else among the roots. The
// builder finds cycles.
static void check_listed(sn_forge* forge, const sn_forge_node* nodes, uint32_t node_count, bool* is_listed,
                         uint32_t node, uint32_t parent) {
    if (sn_forge_require(forge, node < node_count, SN_ERROR_BAD_REFERENCE,
                         "node %u does not exist: the scene has %u", node, node_count) &&
        sn_forge_require(forge, !is_listed[node] && nodes[node].parent == parent, SN_ERROR_BAD_HIERARCHY,
                         "node %u is listed twice, or not under the parent that it names", node)) {
        is_listed[node] = true;
    }
}

static void check_tree(sn_forge* forge, sn_forge_file* file, const sn_forge_node* nodes, uint32_t node_count,
                       const sn_model_scene* scene) {
    uint64_t child_count = 0;
    for (uint32_t i = 0; i < node_count; i++) {
        child_count += nodes[i].child_count;
    }
    const uint32_t* children = sn_forge_take_copy(forge, file, child_count, sizeof *children, "children");
    bool* is_listed = sn_forge_alloc_scratch(forge, node_count, sizeof *is_listed);
    for (uint32_t i = 0; i < scene->root_count; i++) {
        check_listed(forge, nodes, node_count, is_listed, scene->roots[i].index, SN_NONE);
    }
    for (uint32_t i = 0; i < node_count; i++) {
        uint64_t end = (uint64_t)nodes[i].first_child + nodes[i].child_count;
        sn_forge_require(forge, nodes[i].child_count == 0 || end <= child_count, SN_ERROR_OUT_OF_BOUNDS,
                         "the children of node %u lie beyond the list of them", i);
        for (uint64_t at = nodes[i].first_child; at < end && sn_forge_is_sound(forge); at++) {
            check_listed(forge, nodes, node_count, is_listed, children[at], i);
        }
    }
    for (uint32_t i = 0; i < node_count && sn_forge_is_sound(forge); i++) {
        sn_forge_require(forge, is_listed[i], SN_ERROR_BAD_HIERARCHY, "node %u is neither a root nor a child",
                         i);
    }
}

static void add_lone_node(sn_forge* forge) {
    add_mesh(forge, (sn_forge_mesh){0, forge->builder->model->primitives.count});
    sn_node node = SN_NODE_INIT;
    node.mesh.index = 0;
    sn_builder_add_node(forge->builder, &node);
}

void sn_forge_read_scene(sn_forge* forge, sn_forge_file* file) {
    if (!file->bytes) {
        add_lone_node(forge);
        return;
    }
    sn_forge_scene_header header;
    sn_forge_begin(forge, file, "FSCN", 1, 1);
    sn_forge_take_record(forge, file, &header, sizeof header, "counts");
    sn_forge_check_limit(forge, SN_MAX_OBJECTS, SN_MAX(header.node_count, header.mesh_count),
                         "nodes or meshes");
    sn_model_scene scene = SN_MODEL_SCENE_INIT;
    scene.root_count = header.root_count;
    scene.roots = sn_forge_take_kept(forge, file, header.root_count, sizeof *scene.roots, "roots");
    const sn_forge_mesh* meshes =
        sn_forge_take_copy(forge, file, header.mesh_count, sizeof *meshes, "meshes");
    const sn_forge_node* nodes = sn_forge_take_copy(forge, file, header.node_count, sizeof *nodes, "nodes");
    if (!nodes) {
        return;
    }
    check_tree(forge, file, nodes, header.node_count, &scene);
    for (uint32_t i = 0; i < header.mesh_count && sn_forge_is_sound(forge); i++) {
        add_mesh(forge, meshes[i]);
    }
    for (uint32_t i = 0; i < header.node_count && sn_forge_is_sound(forge); i++) {
        add_node(forge, &nodes[i]);
    }
    sn_builder_add_scene(forge->builder, &scene);
}
