// Plays one file's clips on the character of another, and throws a ray at it. It needs no GPU.
#include "check.h"

static sn_model* load_with_clips(sn_context* context, const char* character_path, const char* clips_path) {
    sn_model *character, *clips, *model;
    check(sn_model_load(context, character_path, NULL, &character, &error));
    check(sn_model_load(context, clips_path, NULL, &clips, &error));

    sn_retarget_options options = SN_RETARGET_OPTIONS_INIT;
    options.replaces_clips = true;
    check(sn_model_borrow_clips(character, clips, &options, &model, &error));
    sn_model_release(character);
    sn_model_release(clips);

    for (uint32_t i = 0; i < sn_model_get_counts(model)->warnings; i++) {
        char text[1024];
        fprintf(stderr, "%s\n", sn_diagnostic_format(sn_model_get_warning(model, i), text, sizeof text));
    }
    return model;
}

// The lowest of the vertices that a node's mesh has in an instance's pose.
static float find_lowest(sn_scene* scene, sn_entity entity, const sn_model* model, sn_node_id id) {
    const sn_node* node = sn_model_get_node(model, id);
    const sn_mesh* mesh = sn_model_get_mesh(model, node->mesh);
    float lowest = 3.4e38f;
    for (uint32_t p = 0; mesh && p < mesh->primitive_count; p++) {
        const sn_primitive* primitive = sn_model_get_primitive(model, mesh->primitives[p]);
        sn_deformation how = {.skinned = node->skin.index != SN_NONE && primitive->influence_count > 0};
        how.matrices = how.skinned ? sn_scene_get_palette(scene, entity, node->skin)
                                   : &sn_scene_get_node_matrices(scene, entity)[id.index];
        how.weights = sn_pose_get_weights(sn_scene_get_pose(scene, entity), id);

        sn_vec3 positions[256];
        sn_vertex_arrays arrays = {.positions = positions};
        for (uint32_t first = 0; first < primitive->vertex_count; first += 256) {
            uint32_t count = sn_primitive_deform(primitive, &how, first, 256, &arrays);
            for (uint32_t i = 0; i < count; i++) {
                lowest = positions[i].y < lowest ? positions[i].y : lowest;
            }
        }
    }
    return lowest;
}

static void shoot(sn_scene* scene, float height) {
    sn_ray ray = SN_RAY_INIT;
    ray.origin = (sn_vec3){0, height, 10};
    ray.direction = (sn_vec3){0, 0, -1};
    sn_scene_hit found;
    if (sn_scene_cast_ray(scene, &ray, (sn_entity){0, 0}, &found)) {
        printf("a ray hits node %u after %.2f\n", found.hit.joint.index, found.hit.distance);
    }
}

int main(int argc, char** argv) {
    check_usage(argc == 3, "retarget CHARACTER CLIPS");
    sn_context* context;
    check(sn_context_create(NULL, &context, &error));
    sn_model* model = load_with_clips(context, argv[1], argv[2]);

    sn_scene* scene;
    sn_entity entity;
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = model;
    options.animation.first.clip.index = sn_model_get_counts(model)->clips > 0 ? 0 : SN_NONE;
    check(sn_scene_create(context, &scene, &error));
    check(sn_scene_add(scene, &options, &entity, &error));
    sn_scene_update(scene, 0.25);

    for (sn_node_id node = {0}; node.index < sn_model_get_counts(model)->nodes; node.index++) {
        if (sn_model_get_node(model, node)->mesh.index != SN_NONE) {
            printf("node %u reaches down to %.2f\n", node.index, find_lowest(scene, entity, model, node));
        }
    }
    shoot(scene, 1);

    sn_scene_destroy(scene);
    sn_model_release(model);
    sn_context_destroy(context);
    return 0;
}
