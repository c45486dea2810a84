// Forward and inverse kinematics, and springs.
#include "posture.h"

static sn_quat about(sn_vec3 axis, float degrees) {
    return sn_quat_from_axis_angle(axis, degrees * DEGREES);
}

static sn_quat rotation_on(body_side side, sn_quat left) {
    return side == RIGHT ? (sn_quat){left.x, -left.y, -left.z, left.w} : left;
}

// The shortest rotation from one direction to another.
static sn_quat aim(sn_vec3 from, sn_vec3 to) {
    sn_vec3 axis = sn_vec3_cross(from, to);
    return sn_quat_from_axis_angle(axis, atan2f(sn_vec3_length(axis), sn_vec3_dot(from, to)));
}

posture sn_posture_make_rest(void) {
    posture rest = {.stretch = 1};
    for (int id = 0; id < JOINT_COUNT; id++) {
        rest.rotations[id] = (sn_quat)SN_QUAT_IDENTITY;
    }
    return rest;
}

placement sn_posture_place(const posture* moment, const skeleton* bones, joint_id id) {
    placement placed = {.rotation = SN_QUAT_IDENTITY};
    for (; id != ROOT; id = bones->joints[id].parent) {
        sn_vec3 turned = sn_quat_rotate(moment->rotations[id], placed.position);
        placed.position = sn_vec3_add(sn_skeleton_get_offset(bones, id), turned);
        placed.rotation = sn_quat_mul(moment->rotations[id], placed.rotation);
    }
    placed.position = sn_vec3_add(placed.position, moment->shift);
    return placed;
}

// Gives a joint this rotation in the model's space.
static void orient(posture* moment, const skeleton* bones, joint_id id, sn_quat rotation) {
    sn_quat parent = sn_posture_place(moment, bones, bones->joints[id].parent).rotation;
    moment->rotations[id] = sn_quat_mul(sn_quat_conjugate(parent), rotation);
    sn_quat_normalize(&moment->rotations[id]);
}

void sn_posture_turn(posture* moment, joint_id id, float pitch, float yaw, float roll) {
    sn_quat turn = sn_quat_mul(about(AXIS_Y, yaw), sn_quat_mul(about(AXIS_Z, roll), about(AXIS_X, pitch)));
    moment->rotations[id] = rotation_on(id >= FIRST_RIGHT_JOINT ? RIGHT : LEFT, turn);
}

// The shoulder takes a share of the raise, and three joints share the twist, so that the skin never pinches.
void sn_posture_arm(posture* moment, const skeleton* bones, body_side side, arm_angles angles) {
    sn_vec3 length = sn_skeleton_get_offset(bones, HAND);
    sn_quat twist = about(length, -angles.open / 3);
    sn_quat untwist = sn_quat_conjugate(twist);
    float shrug = 0.2f * angles.raise;

    sn_quat upper = sn_quat_mul(about(AXIS_X, -angles.swing), about(AXIS_Z, angles.raise - shrug));
    sn_quat lower = sn_quat_mul(about(AXIS_Z, angles.fan), about(sn_vec3_cross(length, AXIS_Z), angles.bend));
    sn_quat two_twists = sn_quat_mul(twist, twist);
    sn_quat hand = sn_quat_mul(about(AXIS_Z, angles.flick), sn_quat_mul(two_twists, twist));
    const sn_quat rotations[] = {
        sn_quat_mul(about(AXIS_Y, -0.12f * angles.swing), about(AXIS_Z, shrug)),
        sn_quat_mul(upper, twist),
        sn_quat_mul(untwist, sn_quat_mul(lower, two_twists)),
        sn_quat_mul(sn_quat_conjugate(two_twists), hand),
    };
    for (joint_id id = SHOULDER; id <= HAND; id++) {
        moment->rotations[joint_on(side, id)] = rotation_on(side, rotations[id - SHOULDER]);
    }
}

// The height of the left ankle when the turned foot just touches the ground.
static float get_ankle_height(const skeleton* bones, const figure* shape, sn_quat rotation) {
    float lowest = 0;
    for (const point* skin = shape->points; skin < shape->points + shape->point_count; skin++) {
        if (skin->weights[FOOT] == 1) {
            sn_vec3 offset = sn_vec3_sub(skin->position, bones->joints[FOOT].position);
            lowest = fminf(lowest, sn_quat_rotate(rotation, offset).y);
        }
    }
    return -lowest;
}

// Two-bone IK by the law of cosines. The knee points along `facing`.
static void reach(posture* moment, const skeleton* bones, body_side side, sn_vec3 ankle, sn_quat facing) {
    sn_vec3 thigh = sn_quat_rotate(facing, sn_skeleton_get_offset(bones, joint_on(side, LOWER_LEG)));
    sn_vec3 shin = sn_quat_rotate(facing, sn_skeleton_get_offset(bones, joint_on(side, FOOT)));
    float thigh_length = sn_vec3_length(thigh);
    float shin_length = sn_vec3_length(shin);

    sn_vec3 hip = sn_posture_place(moment, bones, joint_on(side, UPPER_LEG)).position;
    sn_vec3 line = unit(sn_vec3_sub(ankle, hip));
    float span = fminf(sn_vec3_length(sn_vec3_sub(ankle, hip)), thigh_length + shin_length);
    float down = (square(span) + square(thigh_length) - square(shin_length)) / (2 * span);
    float out = sqrtf(fmaxf(square(thigh_length) - square(down), 0));
    sn_vec3 forward = perpendicular(sn_quat_rotate(facing, AXIS_Z), line);
    sn_vec3 knee = move_along(move_along(hip, line, down), forward, out);

    orient(moment, bones, joint_on(side, UPPER_LEG), sn_quat_mul(aim(thigh, sn_vec3_sub(knee, hip)), facing));
    orient(moment, bones, joint_on(side, LOWER_LEG),
           sn_quat_mul(aim(shin, sn_vec3_sub(ankle, knee)), facing));
}

void sn_posture_plant_foot(posture* moment, const skeleton* bones, const figure* shape, body_side side,
                           foot_goal goal) {
    sn_quat facing = about(AXIS_Y, goal.splay);
    sn_quat rotation = sn_quat_mul(facing, about(AXIS_X, goal.pitch));

    // The foot rolls on its toes or its heel, which stay where the flat foot would have them.
    sn_vec3 rest = bones->joints[FOOT].position;
    sn_vec3 pivot = {0, -rest.y, goal.pitch > 0 ? 0.13f : -0.05f};
    sn_vec3 roll = sn_vec3_sub(sn_quat_rotate(facing, pivot), sn_quat_rotate(rotation, pivot));

    float girth = 1 / sqrtf(moment->stretch);
    sn_vec3 ankle = {(rest.x + goal.out) / girth + roll.x,
                     goal.lift / moment->stretch + get_ankle_height(bones, shape, rotation),
                     (rest.z + goal.forward) / girth + roll.z};
    reach(moment, bones, side, point_on(side, ankle), rotation_on(side, facing));
    orient(moment, bones, joint_on(side, FOOT), rotation_on(side, rotation));
}

// A mass at the tip of a bone, on a damped spring to where the pose would have the tip.
typedef struct bob {
    sn_vec3 position, velocity;
} bob;

static void swing(posture* moment, const skeleton* bones, joint_id id, bob* mass, float seconds) {
    const float damping = 0.42f;
    const float give = 0.55f; // how much of the lag shows
    const joint* bone = &bones->joints[id];
    placement base = sn_posture_place(moment, bones, id);
    sn_vec3 posed = sn_quat_rotate(base.rotation, sn_vec3_sub(bone->tip, bone->position));

    sn_vec3 pull = sn_vec3_sub(sn_vec3_add(base.position, posed), mass->position);
    float rate = TAU * bone->spring;
    mass->velocity = move_along(mass->velocity, pull, square(rate) * seconds);
    mass->velocity = sn_vec3_scale(mass->velocity, 1 / (1 + 2 * damping * rate * seconds));
    mass->position = move_along(mass->position, mass->velocity, seconds);

    sn_vec3 lagging = sn_vec3_lerp(posed, sn_vec3_sub(mass->position, base.position), give);
    orient(moment, bones, id, sn_quat_mul(aim(posed, lagging), base.rotation));
}

// The first laps only let the springs settle into the loop, so that its end leads into its start.
void sn_posture_add_follow_through(posture* loop, int count, float duration, const skeleton* bones) {
    const int laps = 6;
    bob masses[JOINT_COUNT] = {0};
    for (int step = 0; step < laps * count; step++) {
        posture moment = loop[step % count];
        for (joint_id id = ROOT; id < JOINT_COUNT; id++) {
            if (bones->joints[id].spring > 0) {
                swing(&moment, bones, id, &masses[id], duration / (float)count);
            }
        }
        if (step >= (laps - 1) * count) {
            loop[step % count] = moment;
        }
    }
}
