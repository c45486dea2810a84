// One moment of a clip, and the tools that clips pose with. Angles are in degrees.
#pragma once

#include "shape.h"

typedef struct posture {
    sn_quat rotations[JOINT_COUNT];
    sn_vec3 shift; // of the hips, from rest
    float stretch; // of the whole body's height; its girth keeps the volume
    float expressions[EXPRESSION_COUNT];
} posture;

// A joint in the model's space, before the stretch.
typedef struct placement {
    sn_vec3 position;
    sn_quat rotation;
} placement;

// From the rest pose, as for the left arm.
typedef struct arm_angles {
    float raise; // out to the side
    float swing; // forward
    float bend;  // at the elbow
    float open;  // turns the palm forward
    float fan;   // the forearm, out to the side
    float flick; // the hand, out to the side
} arm_angles;

// From the rest pose, as for the left foot.
typedef struct foot_goal {
    float out, forward;
    float lift;  // of the foot's lowest point
    float pitch; // raises the heel; negative raises the toes
    float splay; // turns the toes out
} foot_goal;

posture sn_posture_make_rest(void);

placement sn_posture_place(const posture* moment, const skeleton* bones, joint_id id);

// A joint of the middle or the left pitches forward, then rolls its top to the right, then yaws to the left.
// A joint of the right does the mirror image.
void sn_posture_turn(posture* moment, joint_id id, float pitch, float yaw, float roll);

void sn_posture_arm(posture* moment, const skeleton* bones, body_side side, arm_angles angles);

// Solves the leg for the hips as they are now.
void sn_posture_plant_foot(posture* moment, const skeleton* bones, const figure* shape, body_side side,
                           foot_goal goal);

// Lets the springy joints lag and overshoot, through a loop of evenly spaced poses.
void sn_posture_add_follow_through(posture* loop, int count, float duration, const skeleton* bones);
