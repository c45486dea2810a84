// Prints where one node of a model is in the course of each clip. It uses sinew_core alone, with no GPU and
// no scene: the steps that a renderer of your own would take.
#include "check.h"

int main(int argc, char** argv) {
    check_usage(argc == 2 || argc == 3, "skeleton MODEL [NODE]");
    sn_context* context;
    sn_model* model;
    check(sn_context_create(NULL, &context, &error));
    check(sn_model_load(context, argv[1], NULL, &model, &error));
    const sn_model_counts* counts = sn_model_get_counts(model);
    sn_node_id node = argc == 3 ? sn_model_find_node(model, argv[2]) : (sn_node_id){0};

    // One rig serves every character made from the model. Each has its own pose and matrices.
    sn_rig* rig;
    sn_pose* pose;
    check(sn_rig_create(model, NULL, &rig, &error));
    check(sn_pose_create(rig, &pose, &error));
    sn_mat4* world = calloc(counts->nodes, sizeof *world);

    bool ready = world && sn_model_get_node(model, node);
    if (!ready) {
        fprintf(stderr, "%s\n", world ? "the model has no such node" : "out of memory");
    }
    for (sn_clip_id clip = {0}; ready && clip.index < counts->clips; clip.index++) {
        for (int quarter = 0; quarter <= 4; quarter++) {
            float time = sn_model_get_clip(model, clip)->duration * (float)quarter / 4;
            sn_pose_sample(pose, clip, time);
            sn_pose_compute_world(pose, NULL, world);
            sn_vec3 place = sn_mat4_transform_point(&world[node.index], (sn_vec3){0, 0, 0});
            printf("clip %u at %.2f s: (%.3f, %.3f, %.3f)\n", clip.index, time, place.x, place.y, place.z);
        }
    }

    free(world);
    sn_pose_destroy(pose);
    sn_rig_destroy(rig);
    sn_model_release(model);
    sn_context_destroy(context);
    return ready ? 0 : 1;
}
