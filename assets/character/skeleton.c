// Where the joints are.
#include "skeleton.h"

#include <stdio.h>

static const joint middle_and_left[FIRST_RIGHT_JOINT] = {
    [ROOT] = {"Root", ROOT, .position = {0, 0, 0}},
    [HIPS] = {"Hips", ROOT, .position = {0, 0.44f, 0}},
    [SPINE] = {"Spine", HIPS, .position = {0, 0.53f, 0}},
    [CHEST] = {"Chest", SPINE, .position = {0, 0.63f, 0}},
    [NECK] = {"Neck", CHEST, .position = {0, 0.77f, 0}},
    [HEAD] = {"Head", NECK, .position = {0, 0.84f, 0}},
    [TAIL_1] = {"Tail1", HIPS, {0, 0.44f, -0.11f}, {0, 0.40f, -0.26f}, 5.5f},
    [TAIL_2] = {"Tail2", TAIL_1, {0, 0.40f, -0.26f}, {0, 0.44f, -0.40f}, 5.0f},
    [TAIL_3] = {"Tail3", TAIL_2, {0, 0.44f, -0.40f}, {0, 0.56f, -0.49f}, 4.5f},
    [TAIL_4] = {"Tail4", TAIL_3, {0, 0.56f, -0.49f}, {0, 0.76f, -0.56f}, 4.5f},
    [SHOULDER] = {"Shoulder", CHEST, .position = {0.04f, 0.70f, 0}},
    [UPPER_ARM] = {"UpperArm", SHOULDER, .position = {0.135f, 0.69f, 0}},
    [LOWER_ARM] = {"LowerArm", UPPER_ARM, .position = {0.245f, 0.58f, -0.005f}},
    [HAND] = {"Hand", LOWER_ARM, .position = {0.325f, 0.485f, 0.01f}},
    [UPPER_LEG] = {"UpperLeg", HIPS, .position = {0.088f, 0.41f, 0}},
    [LOWER_LEG] = {"LowerLeg", UPPER_LEG, .position = {0.098f, 0.245f, 0.012f}},
    [FOOT] = {"Foot", LOWER_LEG, .position = {0.104f, 0.09f, -0.005f}},
    [EAR] = {"Ear", HEAD, {0.155f, 1.14f, -0.02f}, {0.22f, 1.23f, -0.02f}, 6.5f},
    [EAR_TIP] = {"EarTip", EAR, {0.22f, 1.23f, -0.02f}, {0.285f, 1.33f, -0.02f}, 5.5f},
    [SCARF] = {"Scarf", CHEST, {0.01f, 0.765f, -0.15f}, {0.075f, 0.70f, -0.205f}, 5.0f},
    [SCARF_TIP] = {"ScarfTip", SCARF, {0.075f, 0.70f, -0.205f}, {0.14f, 0.59f, -0.235f}, 4.0f},
};

skeleton sn_skeleton_make(void) {
    static const char* const prefixes[] = {[LEFT] = "Left", [RIGHT] = "Right"};
    skeleton bones;
    for (body_side side = LEFT; side <= RIGHT; side++) {
        for (joint_id id = ROOT; id < FIRST_RIGHT_JOINT; id++) {
            const joint* source = &middle_and_left[id];
            joint* made = &bones.joints[joint_on(side, id)];
            *made = *source;
            if (id >= SHOULDER) {
                snprintf(made->name, sizeof made->name, "%s%.16s", prefixes[side], source->name);
                made->parent = joint_on(side, source->parent);
                made->position = point_on(side, source->position);
                made->tip = point_on(side, source->tip);
            }
        }
    }
    return bones;
}

sn_vec3 sn_skeleton_get_offset(const skeleton* bones, joint_id id) {
    return sn_vec3_sub(bones->joints[id].position, bones->joints[bones->joints[id].parent].position);
}
