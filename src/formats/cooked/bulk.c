// The records of what fills most of a cooked file: pixels, vertices, and levels of detail.
#include "formats/cooked/sections.h"

#include "image/levels.h"
#include "model/detail.h"

// For a section that has a record for each item of an earlier one.
static bool pass_same_count(sn_archive* a, uint32_t expected) {
    uint32_t count = expected;
    return sn_archive_count(a, &count, 0) && sn_archive_require(a, count == expected, "their count is wrong");
}

static void pass_image(sn_archive* a, sn_image* image) {
    SN_PASS_WORD(a, image->format);
    SN_PASS_WORD(a, image->width);
    SN_PASS_WORD(a, image->height);
    SN_PASS_WORD(a, image->level_count);
    if (!sn_archive_require(a, sn_image_is_texture(image),
                            "an image's format, size or levels are impossible")) {
        return;
    }
    if (!sn_archive_is_reading(a) ||
        sn_archive_note(a,
                        sn_image_check_limits(&a->builder->limits, image->width, image->height, a->error))) {
        sn_archive_array(a, &image->pixels, sn_image_get_byte_count(image), 1);
    }
}

void sn_pass_pixels(sn_archive* a) {
    pass_same_count(a, a->model->images.count);
    for (uint32_t i = 0; i < a->model->images.count && a->status == SN_OK; i++) {
        pass_image(a, &a->model->images.items[i].image);
    }
}

// Its arrays are as long as those of the primitive at hand.
static void pass_target(sn_archive* a, void* item) {
    sn_morph_target* target = item;
    SN_PASS_ARRAY(a, target->positions, a->vertex_count);
    SN_PASS_ARRAY(a, target->normals, a->vertex_count);
    SN_PASS_ARRAY(a, target->tangents, a->vertex_count);
    SN_PASS_ARRAY(a, target->uvs[0], a->vertex_count);
    SN_PASS_ARRAY(a, target->uvs[1], a->vertex_count);
    SN_PASS_ARRAY(a, target->colors, a->vertex_count);
}

static void pass_attribute(sn_archive* a, void* item) {
    sn_attribute* attribute = item;
    sn_archive_name(a, &attribute->name);
    SN_PASS_WORD(a, attribute->width);
    SN_PASS_ARRAY(a, attribute->values, a->vertex_count * attribute->width);
}

void sn_pass_primitive(sn_archive* a, void* item) {
    sn_primitive* primitive = item;
    sn_archive_text(a, &primitive->extras);
    SN_PASS_WORD(a, primitive->topology);
    SN_PASS_WORD(a, primitive->material);
    SN_PASS_WORD(a, primitive->index_count);
    SN_PASS_ARRAY(a, primitive->indices, primitive->index_count);

    SN_PASS_WORD(a, primitive->vertex_count);
    a->vertex_count = primitive->vertex_count;
    SN_PASS_ARRAY(a, primitive->positions, a->vertex_count);
    SN_PASS_ARRAY(a, primitive->normals, a->vertex_count);
    SN_PASS_ARRAY(a, primitive->tangents, a->vertex_count);
    SN_PASS_ARRAY(a, primitive->uvs[0], a->vertex_count);
    SN_PASS_ARRAY(a, primitive->uvs[1], a->vertex_count);
    SN_PASS_ARRAY(a, primitive->colors, a->vertex_count);
    SN_PASS_WORD(a, primitive->influence_count);
    SN_PASS_ARRAY(a, primitive->joints, a->vertex_count * primitive->influence_count);
    SN_PASS_ARRAY(a, primitive->weights, a->vertex_count * primitive->influence_count);

    SN_PASS_WORD(a, primitive->target_count);
    SN_PASS_LIST(a, primitive->targets, primitive->target_count, pass_target);
    SN_PASS_WORD(a, primitive->attribute_count);
    SN_PASS_LIST(a, primitive->attributes, primitive->attribute_count, pass_attribute);
    SN_PASS_WORD(a, primitive->variant_material_count);
    SN_PASS_ARRAY(a, primitive->variant_materials, primitive->variant_material_count);
}

static void pass_level(sn_archive* a, void* item) {
    sn_level* level = item;
    SN_PASS_WORD(a, level->error);
    SN_PASS_WORD(a, level->vertex_count);
    SN_PASS_ARRAY(a, level->sources, level->vertex_count);
    SN_PASS_ARRAY(a, level->looks, level->vertex_count);
    SN_PASS_ARRAY(a, level->positions, level->vertex_count);
    SN_PASS_WORD(a, level->index_count);
    SN_PASS_ARRAY(a, level->indices, level->index_count);
    SN_PASS_WORD(a, level->cluster_count);
    SN_PASS_ARRAY(a, level->clusters, level->cluster_count);
    SN_PASS_WORD(a, level->cluster_vertex_count);
    SN_PASS_ARRAY(a, level->cluster_vertices, level->cluster_vertex_count);
    SN_PASS_ARRAY(a, level->cluster_triangles, level->index_count / 3);
}

static void pass_level_list(sn_archive* a, void* item) {
    sn_level_list* list = item;
    SN_PASS_WORD(a, list->count);
    SN_PASS_LIST(a, list->items, list->count, pass_level);
}

void sn_pass_levels(sn_archive* a) {
    sn_model* model = a->model;
    uint32_t count = sn_archive_is_reading(a) || model->primitive_levels ? model->primitives.count : 0;
    if (pass_same_count(a, count)) {
        SN_PASS_LIST(a, model->primitive_levels, count, pass_level_list);
    }
}
