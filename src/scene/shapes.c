// Finding the distinct shapes among a scene's parts, which is what lets instances share a draw.
#include "scene/scene.h"

static bool list_model(sn_scene* scene, const sn_model* model) {
    return sn_table_find(&scene->model_table, &model) != SN_NONE ||
           (sn_table_put(&scene->model_table, &model, scene->shape_models.count) &&
            SN_ARRAY_PUSH(scene->context, scene->shape_models, model));
}

static bool list_shape(sn_scene* scene, const sn_instance* instance, sn_part* part) {
    if (!sn_scene_list_feeds(scene, instance, part)) {
        return false;
    }
    part->shape_index = sn_table_find(&scene->shape_table, &part->shape);
    if (part->shape_index != SN_NONE) {
        return true;
    }
    part->shape_index = scene->shapes.count;
    return sn_table_put(&scene->shape_table, &part->shape, part->shape_index) &&
           SN_ARRAY_PUSH(scene->context, scene->shapes, part->shape) &&
           list_model(scene, part->shape.model) && list_model(scene, part->shape.material_model) &&
           (!part->shape.skin || list_model(scene, instance->placed->model));
}

bool sn_scene_list_shapes(sn_scene* scene) {
    if (!scene->shapes_are_stale) {
        return true;
    }
    scene->shapes.count = scene->shape_models.count = scene->feeds.count = 0;
    sn_table_clear(&scene->shape_table);
    sn_table_clear(&scene->model_table);
    for (uint32_t i = 0; i < scene->instances.count; i++) {
        sn_instance* instance = &scene->instances.items[i];
        for (uint32_t p = 0; p < instance->parts.count; p++) {
            if (!list_shape(scene, instance, &instance->parts.items[p])) {
                return false;
            }
        }
    }
    scene->shapes_are_stale = false;
    return true;
}
