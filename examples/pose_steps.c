// The steps below an animator, over poses of your own: the built-in character (build/character.glb) runs,
// waves and looks aside, with no scene and no graph.
#include "check.h"

int main(int argc, char** argv) {
    check_usage(argc == 2, "pose_steps CHARACTER.glb");
    sn_context* context;
    sn_model* model;
    sn_rig* rig;
    sn_pose *pose, *other;
    check(sn_context_create(NULL, &context, &error));
    check(sn_model_load(context, argv[1], NULL, &model, &error));
    check(sn_rig_create(model, NULL, &rig, &error));
    check(sn_pose_create(rig, &pose, &error));
    check(sn_pose_create(rig, &other, &error));

    sn_mask* upper_body;
    check(sn_mask_create(rig, &upper_body, &error));
    sn_mask_set_branch(upper_body, sn_model_find_node(model, "Spine"), 1);

    float weights[2];
    sn_blend_space_weigh(2, (sn_vec2[]){{0.75f, 0}, {2.5f, 0}}, (sn_vec2){2, 0}, weights);
    sn_pose_sample(pose, sn_model_find_clip(model, "Walk"), 0.16f);
    sn_pose_sample(other, sn_model_find_clip(model, "Run"), 0.125f);
    sn_pose_mix(pose, 2, (const sn_pose*[]){pose, other}, weights);

    sn_pose_sample(other, sn_model_find_clip(model, "Wave"), 1);
    sn_pose_override(pose, other, 1, upper_body);

    sn_look_goal look = SN_LOOK_GOAL_INIT;
    look.head = sn_model_find_node(model, "Head");
    look.target = (sn_vec3){30, 1, 40};
    check(sn_pose_look(pose, NULL, &look, &error));

    sn_mat4 head = sn_pose_compute_node(pose, NULL, look.head);
    printf("the head faces (%.1f, %.1f)\n", head.m[8], head.m[10]);

    sn_mask_destroy(upper_body);
    sn_pose_destroy(other);
    sn_pose_destroy(pose);
    sn_rig_destroy(rig);
    sn_model_release(model);
    sn_context_destroy(context);
}
