// Bringing primitives into their one form: index lists, weights that sum to one, tangents where needed.
#include "model/finish.h"
#include "model/material.h"

static uint64_t count_list_indices(sn_topology topology, uint64_t count) {
    switch (topology) {
    case SN_TRIANGLES:
        return count - count % 3;
    case SN_LINES:
        return count - count % 2;
    case SN_TRIANGLE_STRIP:
    case SN_TRIANGLE_FAN:
        return count < 3 ? 0 : 3 * (count - 2);
    case SN_LINE_STRIP:
        return count < 2 ? 0 : 2 * (count - 1);
    case SN_LINE_LOOP:
        return count < 2 ? 0 : 2 * count;
    default:
        return count;
    }
}

// Which of the `count` given vertices stands at position `at` of the list.
static uint32_t get_list_source(sn_topology topology, uint32_t count, uint32_t at) {
    uint32_t triangle = at / 3, corner = at % 3;
    switch (topology) {
    case SN_TRIANGLE_STRIP:
        // Odd triangles swap two corners, so that all wind the same way.
        return triangle + (triangle % 2 && corner ? 3 - corner : corner);
    case SN_TRIANGLE_FAN:
        return corner == 2 ? 0 : triangle + corner + 1;
    case SN_LINE_STRIP:
    case SN_LINE_LOOP:
        return (at / 2 + at % 2) % count;
    default:
        return at;
    }
}

// A program that forgets a count gets a primitive that is invisible, or stands still. Loaders do not forget.
static void warn_of_uncounted_arrays(sn_builder* builder, uint32_t index) {
    const sn_primitive* primitive = &builder->model->primitives.items[index];
    bool lacks_indices = primitive->indices && primitive->index_count == 0;
    bool lacks_joints = primitive->joints && primitive->influence_count == 0;
    if (!builder->adopts_memory && primitive->vertex_count > 0 && (lacks_indices || lacks_joints)) {
        sn_builder_warn(builder, SN_WARNING_CONTENT_IGNORED, sn_builder_locate_primitive(builder, index).text,
                        lacks_indices ? "the primitive's index_count is 0, so it draws nothing"
                                      : "the primitive has joints, but its influence_count is 0");
    }
}

static sn_status make_index_list(sn_builder* builder, uint32_t index, sn_diagnostic* error) {
    sn_model* model = builder->model;
    sn_primitive* primitive = &model->primitives.items[index];
    sn_topology topology = primitive->topology;
    uint32_t count = primitive->indices ? primitive->index_count : primitive->vertex_count;
    uint64_t list_count = count_list_indices(topology, count);
    if (list_count > UINT32_MAX) {
        return SN_FAIL(error, SN_ERROR_LIMIT, "as a list the primitive has more than the limit of %u indices",
                       UINT32_MAX);
    }
    if (list_count < count && !sn_builder_has_warned(builder, SN_WARNING_INDICES_LEFT_OVER)) {
        sn_builder_warn(
            builder, SN_WARNING_INDICES_LEFT_OVER, sn_builder_locate_primitive(builder, index).text,
            "the last %u of the primitive's %u corners complete no line or triangle; they were left out",
            count - (uint32_t)list_count, count);
    }
    primitive->index_count = (uint32_t)list_count;
    if (primitive->indices && topology <= SN_POINTS) {
        return SN_OK;
    }

    uint32_t* list = sn_arena_alloc(&model->arena, list_count, sizeof *list);
    if (!list) {
        return sn_fail_memory(error);
    }
    for (uint32_t at = 0; at < list_count; at++) {
        uint32_t source = get_list_source(topology, count, at);
        list[at] = primitive->indices ? primitive->indices[source] : source;
    }
    primitive->indices = list;
    if (topology > SN_POINTS) {
        primitive->topology = topology >= SN_LINE_STRIP ? SN_LINES : SN_TRIANGLES;
    }
    return SN_OK;
}

// Its own material's, or else the first among those of its variants.
static uint32_t find_tangent_uv_set(const sn_model* model, const sn_primitive* primitive) {
    uint32_t set = sn_material_get_tangent_uv_set(sn_model_get_material(model, primitive->material));
    for (uint32_t i = 0; set == SN_NONE && i < primitive->variant_material_count; i++) {
        set = sn_material_get_tangent_uv_set(
            sn_model_get_material(model, primitive->variant_materials[i].material));
    }
    return set;
}

static sn_status finish_primitive(sn_builder* builder, uint32_t index, sn_diagnostic* error) {
    sn_model* model = builder->model;
    sn_primitive* primitive = &model->primitives.items[index];
    warn_of_uncounted_arrays(builder, index);
    sn_status status = make_index_list(builder, index, error);
    if (status != SN_OK) {
        return status;
    }
    sn_builder_repair_attributes(builder, index);
    if (!sn_builder_finish_influences(builder, index)) {
        return sn_fail_memory(error);
    }

    // glTF has tangents ignored where there are no normals.
    if (!primitive->normals) {
        primitive->tangents = NULL;
    }
    uint32_t uv_set = find_tangent_uv_set(model, primitive);
    bool needs_tangents = uv_set != SN_NONE && !primitive->tangents && primitive->normals &&
                          primitive->uvs[uv_set] && primitive->topology == SN_TRIANGLES &&
                          primitive->index_count > 0;
    return needs_tangents ? sn_primitive_add_tangents(model, primitive, uv_set, error) : SN_OK;
}

sn_status sn_builder_finish_geometry(sn_builder* builder, sn_diagnostic* error) {
    for (uint32_t i = 0; i < builder->model->primitives.count; i++) {
        sn_status status = finish_primitive(builder, i, error);
        if (status != SN_OK) {
            sn_diagnostic_set_pointer(error, "%s", sn_builder_locate_primitive(builder, i).text);
            return status;
        }
    }
    return SN_OK;
}
