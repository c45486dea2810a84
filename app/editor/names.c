// The fields of text that name a part of a model, and so are chosen from a list.
#include "editor/editor.h"

#include <sinew/builtin.h>

#include <string.h>

static const struct {
    const char *component, *field; // a NULL component is any
    model_part part;
} naming_fields[] = {
    {NULL, "clip", PART_CLIP},      {"animator", "idle", PART_CLIP},    {"animator", "walk", PART_CLIP},
    {"animator", "run", PART_CLIP}, {"animator", "jump", PART_CLIP},    {"animator", "fall", PART_CLIP},
    {"crowd", "name", PART_CLIP},   {"model", "variant", PART_VARIANT}, {"material", "name", PART_MATERIAL},
    {"feet", "left", PART_NODE},    {"feet", "right", PART_NODE},       {"socket", "joint", PART_NODE},
};

static uint32_t count_parts(const sn_model* model, model_part part) {
    const sn_model_counts* counts = sn_model_get_counts(model);
    const uint32_t of_part[] = {[PART_CLIP] = counts->clips,
                                [PART_VARIANT] = counts->variants,
                                [PART_MATERIAL] = counts->materials,
                                [PART_NODE] = counts->nodes};
    return of_part[part];
}

name_list names_find(const sn_world* world, field_address at, const sn_field* field) {
    const char* component = sn_world_get_type(world, at.component)->name;
    bool is_of_parent = at.component == SN_COMPONENT_SOCKET;
    sn_entity owner = is_of_parent ? sn_scene_get_parent(sn_world_get_scene(world), at.entity) : at.entity;
    const sn_model* model = sn_world_get_model(world, owner);
    for (size_t i = 0; model && i < SN_COUNT_OF(naming_fields); i++) {
        const char* wanted = naming_fields[i].component;
        if ((!wanted || strcmp(wanted, component) == 0) && strcmp(naming_fields[i].field, field->name) == 0) {
            return (name_list){model, naming_fields[i].part, count_parts(model, naming_fields[i].part)};
        }
    }
    return (name_list){0};
}

const char* names_get(const name_list* list, uint32_t index) {
    switch (list->part) {
    case PART_CLIP:
        return sn_model_get_clip(list->model, (sn_clip_id){index})->name;
    case PART_VARIANT:
        return sn_model_get_variant(list->model, (sn_variant_id){index})->name;
    case PART_MATERIAL:
        return sn_model_get_material(list->model, (sn_material_id){index})->name;
    default:
        return sn_model_get_node(list->model, (sn_node_id){index})->name;
    }
}
