// Content that claims to be finished already, as a cooked file's does: what finishing would have brought
// about must hold. Nothing here writes to it.
#include "model/finish.h"

#include "base/simd.h"
#include "model/detail.h"

// Of a sum of weights, or a rotation's squared length. Finishing comes far nearer.
#define UNIT_TOLERANCE 1e-4f

static bool is_near_one(float value) {
    return fabsf(value - 1) <= UNIT_TOLERANCE;
}

static bool has_unit_weights(const sn_primitive* primitive) {
    size_t width = primitive->influence_count, vertex = 0;
    while (width == 4 && vertex + 4 <= primitive->vertex_count &&
           sn_weights_are_four_normal(primitive->weights + 4 * vertex, UNIT_TOLERANCE)) {
        vertex += 4;
    }
    bool holds = true;
    for (; width > 0 && vertex < primitive->vertex_count; vertex++) {
        double sum = 0;
        for (size_t i = vertex * width; i < (vertex + 1) * width; i++) {
            holds &= primitive->weights[i] >= 0;
            sum += primitive->weights[i];
        }
        holds &= fabs(sum - 1) <= UNIT_TOLERANCE;
    }
    return holds;
}

static bool has_finite_looks(const sn_primitive* primitive) {
    size_t count = primitive->vertex_count;
    bool holds = sn_floats_are_finite(primitive->normals, 3 * count) &&
                 sn_floats_are_finite(primitive->tangents, 4 * count) &&
                 sn_floats_are_finite(primitive->colors, 4 * count);
    for (int set = 0; set < SN_UV_SET_COUNT; set++) {
        holds &= sn_floats_are_finite(primitive->uvs[set], 2 * count);
    }
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        const sn_morph_target* target = &primitive->targets[i];
        holds &= sn_floats_are_finite(target->normals, 3 * count) &&
                 sn_floats_are_finite(target->tangents, 3 * count) &&
                 sn_floats_are_finite(target->colors, 4 * count);
        for (int set = 0; set < SN_UV_SET_COUNT; set++) {
            holds &= sn_floats_are_finite(target->uvs[set], 2 * count);
        }
    }
    return holds;
}

static bool has_corners_within(const uint32_t* triangles, size_t triangle_count, uint32_t vertex_count) {
    // Adding this carries into the top bit of each byte that is too large.
    uint32_t lift = (0x80 - vertex_count) * 0x010101, strays = 0;
    for (size_t i = 0; i < triangle_count; i++) {
        strays |= triangles[i] | (triangles[i] + lift);
    }
    return (strays & 0xff808080) == 0;
}

// Each takes up where the one before ends.
static bool has_sound_clusters(const sn_level* level) {
    if (!level->clusters || !level->cluster_vertices || !level->cluster_triangles) {
        return false;
    }
    uint32_t vertex = 0, triangle = 0;
    for (uint32_t i = 0; i < level->cluster_count; i++) {
        const sn_cluster* cluster = &level->clusters[i];
        if (cluster->first_vertex != vertex || cluster->first_triangle != triangle ||
            cluster->vertex_count > SN_MIN(SN_CLUSTER_VERTICES, level->cluster_vertex_count - vertex) ||
            cluster->triangle_count > SN_MIN(SN_CLUSTER_TRIANGLES, level->index_count / 3 - triangle) ||
            cluster->triangle_count == 0 ||
            !has_corners_within(level->cluster_triangles + triangle, cluster->triangle_count,
                                cluster->vertex_count)) {
            return false;
        }
        vertex += cluster->vertex_count;
        triangle += cluster->triangle_count;
    }
    return vertex == level->cluster_vertex_count && triangle == level->index_count / 3 &&
           sn_indices_are_below(level->cluster_vertices, vertex, level->vertex_count);
}

static bool is_finest_level(const sn_primitive* primitive, const sn_level* level) {
    return level->error == 0 && level->vertex_count == primitive->vertex_count && !level->sources &&
           !level->looks && !level->positions && level->index_count == primitive->index_count &&
           level->index_count > 0 && !level->indices;
}

static bool is_coarser_level(const sn_primitive* primitive, const sn_level* level, const sn_level* finer) {
    return level->error >= finer->error && level->error < INFINITY && level->sources && level->indices &&
           level->index_count > 0 && level->index_count <= finer->index_count &&
           level->index_count % 3 == 0 &&
           sn_indices_are_below(level->indices, level->index_count, level->vertex_count) &&
           sn_indices_are_below(level->sources, level->vertex_count, primitive->vertex_count) &&
           sn_indices_are_below(level->looks, level->vertex_count, primitive->vertex_count) &&
           sn_floats_are_finite(level->positions, 3 * (size_t)level->vertex_count);
}

static bool has_sound_levels(const sn_primitive* primitive, const sn_level_list* levels) {
    bool holds = levels->count <= (primitive->topology == SN_TRIANGLES ? SN_MAX_LEVELS : 0);
    for (uint32_t i = 0; holds && i < levels->count; i++) {
        const sn_level* level = &levels->items[i];
        holds =
            (i == 0 ? is_finest_level(primitive, level) : is_coarser_level(primitive, level, level - 1)) &&
            has_sound_clusters(level);
    }
    return holds;
}

// NULL if it has none.
static const char* find_primitive_fault(const sn_model* model, uint32_t index) {
    static const uint32_t corner_counts[] = {[SN_TRIANGLES] = 3, [SN_LINES] = 2, [SN_POINTS] = 1};
    const sn_primitive* primitive = &model->primitives.items[index];
    if (primitive->topology > SN_POINTS || !primitive->indices ||
        primitive->index_count % corner_counts[primitive->topology] != 0) {
        return "the indices are not a list of whole triangles, lines or points";
    }
    if (primitive->tangents && !primitive->normals) {
        return "the primitive has tangents but no normals";
    }
    if (!has_finite_looks(primitive)) {
        return "a normal, tangent, UV or colour is infinite or NaN";
    }
    if (!has_unit_weights(primitive)) {
        return "skin weights are negative or do not sum to one";
    }
    if (model->primitive_levels && !has_sound_levels(primitive, &model->primitive_levels[index])) {
        return "the levels of detail or their clusters do not fit the primitive";
    }
    return NULL;
}

static bool is_unit_rotation(const void* values) {
    sn_quad q = sn_quad_load(values);
    return is_near_one(sn_quad_sum(q * q));
}

static bool has_unit_keys(const sn_channel* channel) {
    bool cubic = channel->interpolation == SN_INTERPOLATION_CUBIC, holds = true;
    for (size_t at = cubic ? 4 : 0; at < channel->value_count; at += cubic ? 12 : 4) {
        holds &= is_unit_rotation(channel->values + at);
    }
    return holds;
}

static sn_status refuse(sn_diagnostic* error, sn_pointer place, const char* fault) {
    sn_diagnostic_set(error, SN_ERROR_INVALID_VALUE, "%s", fault);
    sn_diagnostic_set_pointer(error, "%s", place.text);
    return SN_ERROR_INVALID_VALUE;
}

sn_status sn_builder_verify(const sn_builder* builder, sn_diagnostic* error) {
    const sn_model* model = builder->model;
    for (uint32_t i = 0; i < model->images.count; i++) {
        if (!model->images.items[i].image.pixels) {
            return refuse(error, sn_pointer_make("/images/%u", i), "the image has no pixels");
        }
    }
    for (uint32_t i = 0; i < model->primitives.count; i++) {
        const char* fault = find_primitive_fault(model, i);
        if (fault) {
            return refuse(error, sn_builder_locate_primitive(builder, i), fault);
        }
    }
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        const sn_node* node = &model->nodes.items[i];
        if (!node->matrix && !is_unit_rotation(&node->transform.rotation)) {
            return refuse(error, sn_pointer_make("/nodes/%u", i), "the rotation is not of unit length");
        }
    }
    for (uint32_t i = 0; i < model->clips.count; i++) {
        const sn_clip* clip = &model->clips.items[i];
        for (uint32_t c = 0; c < clip->channel_count; c++) {
            if (clip->channels[c].property == SN_PROPERTY_ROTATION && !has_unit_keys(&clip->channels[c])) {
                return refuse(error, sn_builder_locate_channel(builder, i, c),
                              "rotation keys are not of unit length");
            }
        }
    }
    return SN_OK;
}
