// Writing the .fskin and the .fscene.
#include "cook/forge/writer.h"

// Every node is reached from the roots, so one that is outside the default scene loses its mesh.
static uint32_t get_mesh(const sn_forge_writer* w, uint32_t node) {
    return w->is_in_scene[node] ? w->model->nodes.items[node].mesh.index : SN_NONE;
}

// All vertices of a set are skinned or none, so a rigid mesh among skinned ones gets a skin of one joint: its
// own node.
static bool needs_own_skin(const sn_forge_writer* w, uint32_t node) {
    return w->is_skinned && get_mesh(w, node) != SN_NONE && w->is_rigid[get_mesh(w, node)];
}

static void put_skin(sn_forge_writer* w, const sn_skin* skin) {
    sn_forge_check_count(w, skin->joint_count, SN_FORGE_MAX_JOINTS, "joints in a skin");
    sn_forge_skin record = {sn_forge_make_name(w, skin->name), skin->joint_count, SN_NONE};
    SN_FORGE_PUT(w, record);
    sn_forge_put(w, skin->joints, skin->joint_count * sizeof *skin->joints);
    sn_forge_put(w, skin->inverse_binds, skin->joint_count * sizeof *skin->inverse_binds);
}

static void write_skins(sn_forge_writer* w) {
    static const sn_mat4 identity = SN_MAT4_IDENTITY;
    const sn_model* model = w->model;
    uint32_t count = model->skins.count, drawn_count = 0;
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        count += needs_own_skin(w, i);
        drawn_count += get_mesh(w, i) != SN_NONE;
    }
    sn_forge_warn_if(w, count > model->skins.count,
                     "rigid meshes beside skinned ones; each was skinned to its own node");
    sn_forge_warn_if(
        w, w->is_skinned && (drawn_count > 1 || count > 1),
        "more than one skin or mesh node in a way that its own skinned renderer draws; all were written");
    sn_forge_start(w, ".fskin");
    if (count == 0 || !sn_forge_check_count(w, count, SN_FORGE_MAX_SKINS, "skins")) {
        return;
    }
    sn_forge_put_mark(w, "FSKN", 1);
    SN_FORGE_PUT(w, count);
    for (uint32_t i = 0; i < model->skins.count; i++) {
        put_skin(w, &model->skins.items[i]);
    }
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        if (needs_own_skin(w, i)) {
            put_skin(w, &(sn_skin){.name = model->nodes.items[i].name,
                                   .joint_count = 1,
                                   .joints = &(sn_node_id){i},
                                   .inverse_binds = &identity});
        }
    }
}

static uint32_t count_children(const sn_model* model, uint32_t parent) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        count += model->nodes.items[i].parent.index == parent;
    }
    return count;
}

static void put_children(sn_forge_writer* w, uint32_t parent) {
    for (uint32_t i = 0; i < w->model->nodes.count; i++) {
        if (w->model->nodes.items[i].parent.index == parent) {
            SN_FORGE_PUT(w, i);
        }
    }
}

static void put_nodes(sn_forge_writer* w) {
    const sn_model* model = w->model;
    uint32_t next_child = 0, next_skin = model->skins.count;
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        const sn_node* node = &model->nodes.items[i];
        sn_forge_refuse_if(w, node->copy_count > 0 && w->is_in_scene[i],
                           "instanced meshes (EXT_mesh_gpu_instancing)");
        sn_forge_warn_if(w, node->hidden, "hidden nodes; they are shown");
        sn_forge_warn_if(w, get_mesh(w, i) != node->mesh.index,
                         "nodes outside the default scene; they lost their meshes");
        sn_forge_node record = {
            .name = sn_forge_make_name(w, node->name),
            .parent = node->parent.index,
            .mesh = get_mesh(w, i),
            .skin = needs_own_skin(w, i) ? next_skin++ : node->skin.index,
            .first_child = next_child,
            .child_count = count_children(model, i),
            .has_transform = !node->matrix,
            .transform = node->matrix ? (sn_transform)SN_TRANSFORM_IDENTITY : node->transform,
            .matrix = node->matrix ? *node->matrix : sn_mat4_from_transform(&node->transform),
        };
        SN_FORGE_PUT(w, record);
        next_child += record.child_count;
    }
}

void sn_forge_write_scene(sn_forge_writer* w) {
    const sn_model* model = w->model;
    write_skins(w);
    sn_forge_scene_header header = {model->nodes.count, model->meshes.count, count_children(model, SN_NONE),
                                    0};
    sn_forge_check_count(w, header.root_count, SN_FORGE_MAX_ROOTS, "root nodes");
    sn_forge_start(w, ".fscene");
    sn_forge_put_mark(w, "FSCN", 1);
    SN_FORGE_PUT(w, header);
    put_children(w, SN_NONE);
    sn_forge_put(w, w->meshes, model->meshes.count * sizeof *w->meshes);
    put_nodes(w);
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        put_children(w, i);
    }
}
