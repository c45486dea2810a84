// The joints. At rest none is rotated, so each one's axes are the model's: +X its left, +Y up, +Z forward.
#pragma once

#include "numbers.h"

typedef enum body_side {
    LEFT,
    RIGHT,
} body_side;

// Parents come first. The paired joints are named here for the left side; see joint_on.
typedef enum joint_id {
    ROOT,
    HIPS,
    SPINE,
    CHEST,
    NECK,
    HEAD,
    TAIL_1,
    TAIL_2,
    TAIL_3,
    TAIL_4,
    SHOULDER,
    UPPER_ARM,
    LOWER_ARM,
    HAND,
    UPPER_LEG,
    LOWER_LEG,
    FOOT,
    EAR,
    EAR_TIP,
    SCARF,
    SCARF_TIP,
    FIRST_RIGHT_JOINT,
    PAIR_COUNT = FIRST_RIGHT_JOINT - SHOULDER,
    JOINT_COUNT = FIRST_RIGHT_JOINT + PAIR_COUNT,
} joint_id;

typedef struct joint {
    char name[24];
    joint_id parent;  // the root is its own
    sn_vec3 position; // in the model, at rest
    sn_vec3 tip;      // where a springy joint's bone ends
    float spring;     // the frequency at which it wobbles, in hertz; 0 for a joint that does not
} joint;

typedef struct skeleton {
    joint joints[JOINT_COUNT];
} skeleton;

skeleton sn_skeleton_make(void);

// From the joint's parent to the joint, at rest.
sn_vec3 sn_skeleton_get_offset(const skeleton* bones, joint_id id);

static inline joint_id joint_on(body_side side, joint_id left) {
    return side == RIGHT && left >= SHOULDER ? (joint_id)(left + PAIR_COUNT) : left;
}

static inline sn_vec3 point_on(body_side side, sn_vec3 left) {
    return sn_vec3_make(side == RIGHT ? -left.x : left.x, left.y, left.z);
}
