#include "viewer/exhibit.h"

#include "base/location.h"

#include <stdio.h>
#include <string.h>

static void watch(void* user, const char* path) {
    watch_list* list = user;
    if (path && path[0]) {
        uint64_t stamp = sn_file_get_stamp(path);
        watched_file file = {sn_arena_copy_text(&list->arena, path, strlen(path)), stamp, stamp};
        (void)(file.path && SN_ARRAY_PUSH(list->arena.context, list->files, file));
    }
}

exhibit* exhibit_create(const subject* options, const exhibit_files* files) {
    exhibit* e = sn_alloc_zeroed(options->context, 1, sizeof *e);
    if (e) {
        e->files = *files;
        e->model = *options;
        e->model.donor.file = files->clips[0] ? e->files.clips : NULL;
        e->model.fanim = files->forge_clips[0] ? e->files.forge_clips : NULL;
        e->model.observer = (sn_load_observer){watch, &e->watched};
        e->watched.arena.context = options->context;
    }
    return e;
}

uint32_t exhibit_get_next_node(const exhibit* e, uint32_t node, bool skip_children) {
    if (!skip_children && e->places[node].first_child != SN_NONE) {
        return e->places[node].first_child;
    }
    while (node != SN_NONE && e->places[node].next_sibling == SN_NONE) {
        node = sn_model_get_node(e->model.model, (sn_node_id){node})->parent.index;
    }
    return node == SN_NONE ? SN_NONE : e->places[node].next_sibling;
}

static bool link_nodes(exhibit* e) {
    const sn_model* model = e->model.model;
    uint32_t count = sn_model_get_counts(model)->nodes;
    e->places = sn_alloc(e->model.context, count, sizeof *e->places);
    if (!e->places) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        e->places[i] = (node_place){.first_child = SN_NONE};
    }
    e->first_root = SN_NONE;
    for (uint32_t i = count; i-- > 0;) {
        uint32_t parent = sn_model_get_node(model, (sn_node_id){i})->parent.index;
        uint32_t* first = parent == SN_NONE ? &e->first_root : &e->places[parent].first_child;
        e->places[i].next_sibling = *first;
        *first = i;
    }
    for (uint32_t i = e->first_root; i != SN_NONE; i = exhibit_get_next_node(e, i, false)) {
        const sn_node* node = sn_model_get_node(model, (sn_node_id){i});
        e->places[i].depth = node->parent.index == SN_NONE ? 0 : e->places[node->parent.index].depth + 1;
        const sn_mesh* mesh = sn_model_get_mesh(model, node->mesh);
        if (mesh && mesh->target_count > 0 && !SN_ARRAY_PUSH(e->model.context, e->morphed_nodes, i)) {
            return false;
        }
    }
    return true;
}

uint64_t count_triangles(const sn_model* model, sn_mesh_id id) {
    const sn_mesh* mesh = sn_model_get_mesh(model, id);
    uint64_t count = 0;
    for (uint32_t i = 0; mesh && i < mesh->primitive_count; i++) {
        const sn_primitive* primitive = sn_model_get_primitive(model, mesh->primitives[i]);
        count += primitive->topology == SN_TRIANGLES ? primitive->index_count / 3 : 0;
    }
    return count;
}

static void count_content(exhibit* e) {
    const sn_model* model = e->model.model;
    for (uint32_t i = 0; i < sn_model_get_counts(model)->skins; i++) {
        const sn_skin* skin = sn_model_get_skin(model, (sn_skin_id){i});
        for (uint32_t k = 0; k < skin->joint_count; k++) {
            node_place* place = &e->places[skin->joints[k].index];
            e->joint_count += !place->is_joint;
            place->is_joint = true;
        }
    }
    for (uint32_t i = 0; i < sn_model_get_counts(model)->nodes; i++) {
        const sn_node* node = sn_model_get_node(model, (sn_node_id){i});
        e->triangle_count += count_triangles(model, node->mesh) * SN_MAX(node->copy_count, 1);
    }
    for (uint32_t i = 0; i < sn_model_get_counts(model)->images; i++) {
        const sn_image* image = &sn_model_get_image(model, (sn_image_id){i})->image;
        size_t bytes = sn_image_get_byte_count(image);
        e->texture_bytes += image->level_count > 1 ? bytes : bytes + bytes / 3;
    }
}

exit_status exhibit_load(exhibit* e) {
    watch(&e->watched, e->files.model);
    watch(&e->watched, e->files.clips);
    watch(&e->watched, e->files.forge_clips);
    for (uint32_t i = 0; i < e->model.wardrobe.outfits.count; i++) {
        watch(&e->watched, e->model.wardrobe.outfits.items[i]);
    }
    exit_status loaded = subject_load(&e->model, e->files.model[0] ? e->files.model : NULL);
    if (loaded != EXIT_DONE) {
        return loaded;
    }
    sn_diagnostic error;
    sn_status status = sn_rig_create(e->model.model, NULL, &e->rig, &error);
    status = status == SN_OK ? sn_pose_create(e->rig, &e->pose, &error) : status;
    status = status == SN_OK ? sn_pose_create(e->rig, &e->fading_pose, &error) : status;
    status = status == SN_OK && !link_nodes(e) ? sn_fail_memory(&error) : status;
    if (status == SN_OK) {
        count_content(e);
    }
    return report_status(status, &error);
}

void exhibit_destroy(exhibit* e) {
    if (!e) {
        return;
    }
    sn_context* context = e->model.context;
    sn_pose_destroy(e->pose);
    sn_pose_destroy(e->fading_pose);
    sn_rig_destroy(e->rig);
    subject_unload(&e->model);
    sn_arena_free(&e->watched.arena);
    sn_free(context, e->watched.files.items);
    sn_free(context, e->morphed_nodes.items);
    sn_free(context, e->places);
    sn_free(context, e);
}

void exhibit_mark_scene(exhibit* e) {
    for (uint32_t i = 0; i < sn_model_get_counts(e->model.model)->nodes; i++) {
        e->places[i].is_in_scene = false;
    }
    const sn_model_scene* scene = sn_model_get_scene(e->model.model, e->model.model_scene);
    for (uint32_t i = 0; i < scene->node_count; i++) {
        e->places[scene->nodes[i].index].is_in_scene = true;
    }
}

bool exhibit_is_stale(exhibit* e) {
    bool has_changed = false, has_settled = true;
    for (uint32_t i = 0; i < e->watched.files.count; i++) {
        watched_file* file = &e->watched.files.items[i];
        uint64_t stamp = sn_file_get_stamp(file->path);
        has_changed |= stamp != file->loaded_stamp;
        has_settled &= stamp == file->seen_stamp;
        file->seen_stamp = stamp;
    }
    return has_changed && has_settled;
}

title make_title(const char* name, const char* noun, uint32_t index) {
    title made;
    if (name && name[0]) {
        snprintf(made.text, sizeof made.text, "%s", name);
    } else {
        snprintf(made.text, sizeof made.text, "%s %u", noun, index);
    }
    return made;
}

title exhibit_name_node(const exhibit* e, uint32_t node) {
    return make_title(sn_model_get_node(e->model.model, (sn_node_id){node})->name, "Node", node);
}
