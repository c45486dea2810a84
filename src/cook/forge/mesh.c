// Writing the .fmesh: the triangles of all meshes, over one array of vertices.
#include "cook/forge/writer.h"

#include <math.h>
#include <stdio.h>

typedef struct submesh_list {
    uint32_t count;
    const sn_primitive* items[SN_FORGE_MAX_SUBMESHES];
} submesh_list;

static bool has_triangles(const sn_primitive* primitive) {
    return primitive->topology == SN_TRIANGLES && primitive->index_count > 0;
}

static void warn_of_losses(sn_forge_writer* w, const sn_primitive* primitive) {
    sn_forge_warn_if(w, primitive->colors, "vertex colours; they were left out");
    sn_forge_warn_if(w, primitive->uvs[1], "a second UV set; it was left out");
    sn_forge_warn_if(w, primitive->attribute_count > 0, "custom vertex attributes; they were left out");
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        const sn_morph_target* target = &primitive->targets[i];
        sn_forge_warn_if(w, target->colors || target->uvs[0] || target->uvs[1],
                         "morphed UVs or colours; they stay still");
    }
}

// Returns how many submeshes there are so far, of which the list keeps those that fit.
static uint64_t list_mesh(sn_forge_writer* w, uint32_t index, uint64_t count, submesh_list* list) {
    const sn_mesh* mesh = &w->model->meshes.items[index];
    w->meshes[index].first_submesh = list->count;
    bool has_skinned = false;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const sn_primitive* primitive = sn_model_get_primitive(w->model, mesh->primitives[i]);
        sn_forge_warn_if(w, primitive->topology != SN_TRIANGLES, "points or lines; they were left out");
        if (has_triangles(primitive) && count++ < SN_FORGE_MAX_SUBMESHES) {
            list->items[list->count++] = primitive;
            w->meshes[index].submesh_count++;
            w->morphed_mesh = mesh->target_count > 0 ? index : w->morphed_mesh;
            w->is_rigid[index] |= primitive->influence_count == 0;
            has_skinned |= primitive->influence_count > 0;
            warn_of_losses(w, primitive);
        }
    }
    w->is_skinned |= has_skinned;
    sn_forge_refuse_if(w, has_skinned && w->is_rigid[index],
                       "a mesh of both skinned and unskinned primitives");
    return count;
}

// The format has one always, and forge-gpu's shaders normalise it.
static sn_vec4 make_up_tangent(sn_vec3 normal) {
    sn_vec3 along =
        sn_vec3_cross(normal, fabsf(normal.x) < 0.5f ? sn_vec3_make(1, 0, 0) : sn_vec3_make(0, 1, 0));
    return sn_vec3_normalize(&along) ? (sn_vec4){along.x, along.y, along.z, 1} : (sn_vec4){1, 0, 0, 1};
}

// Keeps the four heaviest, and their order if there are no more.
static void choose_influences(sn_forge_writer* w, const sn_primitive* primitive, size_t index,
                              sn_forge_vertex* vertex) {
    size_t width = primitive->influence_count;
    float lost = 0;
    vertex->weights[0] = 1;
    for (size_t i = 0; i < width; i++) {
        float weight = primitive->weights[index * width + i];
        size_t place = i < SN_FORGE_INFLUENCES ? i : 0;
        for (size_t other = 1; i >= SN_FORGE_INFLUENCES && other < SN_FORGE_INFLUENCES; other++) {
            place = vertex->weights[other] < vertex->weights[place] ? other : place;
        }
        lost += i < SN_FORGE_INFLUENCES ? 0 : fminf(weight, vertex->weights[place]);
        if (i < SN_FORGE_INFLUENCES || weight > vertex->weights[place]) {
            vertex->joints[place] = primitive->joints[index * width + i];
            vertex->weights[place] = weight;
        }
    }
    sn_forge_warn_if(w, lost > 0, "more than four joints a vertex; the four heaviest were kept");
    for (size_t i = 0; lost > 0 && i < SN_FORGE_INFLUENCES; i++) {
        vertex->weights[i] /= 1 - lost;
    }
}

static void put_vertices(sn_forge_writer* w, const sn_primitive* primitive, uint32_t stride) {
    for (size_t i = 0; i < primitive->vertex_count && w->status == SN_OK; i++) {
        sn_forge_vertex vertex = {.position = primitive->positions[i]};
        vertex.normal = primitive->normals ? primitive->normals[i] : vertex.normal;
        vertex.uv = primitive->uvs[0] ? primitive->uvs[0][i] : vertex.uv;
        vertex.tangent = primitive->tangents ? primitive->tangents[i] : make_up_tangent(vertex.normal);
        choose_influences(w, primitive, i, &vertex);
        sn_forge_put(w, &vertex, stride);
    }
}

// The file has one set of weights at rest: that of the first node with the mesh.
static const float* choose_rest_weights(sn_forge_writer* w, const sn_mesh* mesh) {
    const float* chosen = NULL;
    for (uint32_t i = 0; i < w->model->nodes.count; i++) {
        const sn_node* node = &w->model->nodes.items[i];
        if (node->mesh.index == w->morphed_mesh && w->is_in_scene[i]) {
            chosen = chosen ? chosen : node->weights;
            for (uint32_t target = 0; target < mesh->target_count; target++) {
                sn_forge_warn_if(w, node->weights[target] != chosen[target],
                                 "morph weights for each node; all rest at those of the first");
            }
        }
    }
    return chosen ? chosen : mesh->weights;
}

static void put_offsets(sn_forge_writer* w, const sn_vec3* offsets, size_t count) {
    static const sn_vec3 none = {0, 0, 0};
    for (size_t i = 0; i < count; i++) {
        sn_forge_put(w, offsets ? &offsets[i] : &none, sizeof none);
    }
}

static void put_morphs(sn_forge_writer* w, const sn_primitive* primitive) {
    const sn_mesh* mesh = &w->model->meshes.items[w->morphed_mesh];
    sn_forge_morph_header header = {mesh->target_count, SN_FORGE_MORPHS_POSITION};
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        header.mask |= primitive->targets[i].normals ? SN_FORGE_MORPHS_NORMAL : 0;
        header.mask |= primitive->targets[i].tangents ? SN_FORGE_MORPHS_TANGENT : 0;
    }
    SN_FORGE_PUT(w, header);
    const float* weights = choose_rest_weights(w, mesh);
    for (uint32_t i = 0; i < mesh->target_count; i++) {
        sn_forge_target target = {sn_forge_make_name(w, mesh->target_names ? mesh->target_names[i] : ""),
                                  weights[i]};
        if (!target.name.text[0]) {
            snprintf(target.name.text, sizeof target.name.text, "target_%u", i);
        }
        SN_FORGE_PUT(w, target);
    }
    for (uint32_t i = 0; i < mesh->target_count; i++) {
        sn_morph_target target = i < primitive->target_count ? primitive->targets[i] : (sn_morph_target){0};
        put_offsets(w, target.positions, primitive->vertex_count);
        put_offsets(w, target.normals, header.mask & SN_FORGE_MORPHS_NORMAL ? primitive->vertex_count : 0);
        put_offsets(w, target.tangents, header.mask & SN_FORGE_MORPHS_TANGENT ? primitive->vertex_count : 0);
    }
}

static bool list_submeshes(sn_forge_writer* w, submesh_list* list) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < w->model->meshes.count; i++) {
        count = list_mesh(w, i, count, list);
    }
    const sn_mesh* morphed = sn_model_get_mesh(w->model, (sn_mesh_id){w->morphed_mesh});
    return sn_forge_check_count(w, count, SN_FORGE_MAX_SUBMESHES, "primitives") &&
           sn_forge_refuse_if(w, count == 0, "a model without triangles") &&
           sn_forge_refuse_if(w, morphed && count > 1,
                              "morph targets in a model of more than one primitive") &&
           sn_forge_check_count(w, morphed ? morphed->target_count : 0, SN_FORGE_MAX_TARGETS,
                                "morph targets");
}

void sn_forge_write_mesh(sn_forge_writer* w) {
    submesh_list list = {0};
    if (!list_submeshes(w, &list)) {
        return;
    }
    sn_forge_mesh_header header = {.level_count = 1, .flags = SN_FORGE_TANGENTS, .submesh_count = list.count};
    header.flags |= w->is_skinned ? SN_FORGE_SKINNED : 0;
    header.flags |= w->morphed_mesh != SN_NONE ? SN_FORGE_MORPHS : 0;
    header.stride = sn_forge_get_stride(header.flags);
    for (uint32_t i = 0; i < list.count; i++) {
        header.vertex_count += list.items[i]->vertex_count;
    }
    w->cook->report.source_vertices = w->cook->report.cooked_vertices = header.vertex_count;
    sn_forge_start(w, ".fmesh");
    sn_forge_put_mark(w, "FMSH", header.flags == SN_FORGE_TANGENTS ? 2 : 3);
    SN_FORGE_PUT(w, header);
    const float level_error = 0;
    SN_FORGE_PUT(w, level_error);
    for (uint32_t i = 0, offset = 0; i < list.count; i++) {
        sn_forge_submesh submesh = {list.items[i]->index_count, offset, list.items[i]->material.index};
        SN_FORGE_PUT(w, submesh);
        offset += submesh.index_count * (uint32_t)sizeof(uint32_t);
    }
    for (uint32_t i = 0; i < list.count; i++) {
        put_vertices(w, list.items[i], header.stride);
    }
    for (uint32_t i = 0, first = 0; i < list.count; first += list.items[i++]->vertex_count) {
        for (size_t at = 0; at < list.items[i]->index_count; at++) {
            uint32_t index = first + list.items[i]->indices[at];
            SN_FORGE_PUT(w, index);
        }
    }
    if (w->morphed_mesh != SN_NONE && list.count == 1) {
        put_morphs(w, list.items[0]);
    }
}
