// Turning a head, and the joints above it, towards a target. All of it is worked out in the model's space.
#include "anim/ik.h"

#include "anim/layers.h"
#include "base/diagnostic.h"

// Short of straight behind, where the head would flick from one shoulder to the other.
#define LET_GO_ANGLE (SN_PI / 9.0f)

static bool has_face(const sn_look_goal* goal) {
    sn_vec3 forward = goal->forward, up = goal->up;
    return sn_vec3_normalize(&forward) && sn_vec3_normalize(&up) &&
           sn_vec3_length(sn_vec3_cross(forward, up)) > 1e-3f;
}

static sn_status check_chain(const sn_model* model, const sn_look_goal* goal, sn_diagnostic* error) {
    sn_status status = sn_node_check(model, goal->head, "head", error);
    sn_node_id node = goal->head;
    for (uint32_t count = 0; status == SN_OK && count < goal->joint_count; count++) {
        if (node.index == SN_NONE) {
            return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the head's chain has %u joints, not %u", count,
                           goal->joint_count);
        }
        status = sn_node_check_movable(model, node, error);
        node = model->nodes.items[node.index].parent;
    }
    return status;
}

sn_status sn_look_goal_read(const sn_model* model, const sn_look_goal* given, sn_look_goal* goal,
                            sn_diagnostic* error) {
    *goal = (sn_look_goal)SN_LOOK_GOAL_INIT;
    sn_status status = sn_options_read(goal, given, "sn_look_goal", error);
    if (status != SN_OK) {
        return status;
    }
    if (!isfinite(sn_vec3_length(goal->target))) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the target to look at must be finite");
    }
    if (!has_face(goal)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the face's forward and up must be two directions");
    }
    if (!(goal->max_yaw >= 0.0f && goal->max_pitch >= 0.0f) || goal->joint_count == 0) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a look needs a joint, and limits of 0 or more");
    }
    sn_vec3_normalize(&goal->forward);
    sn_vec3_normalize(&goal->up);
    goal->weight = sn_weight_clamp(goal->weight);
    return check_chain(model, goal, error);
}

// Unit vectors, square to each other.
typedef struct face {
    sn_quad forward, up, left;
} face;

static face find_face(const sn_pose* pose, const sn_look_goal* goal) {
    const sn_rig* rig = pose->rig;
    sn_basis rest = sn_rows_get_space(rig, rig->rest, goal->head.index, SN_NONE);
    sn_basis posed = sn_rows_get_space(rig, pose->rows, goal->head.index, SN_NONE);
    sn_quad forward = sn_quad_from_vec3(goal->forward), up = sn_quad_from_vec3(goal->up);
    forward =
        sn_quad_normalize(sn_basis_get_direction(&posed, sn_basis_take_direction(&rest, forward)), forward);
    up = sn_basis_get_direction(&posed, sn_basis_take_direction(&rest, up));
    up = sn_quad_normalize(sn_quad_flatten(up, forward), sn_quad_find_square(forward));
    return (face){forward, up, sn_quad_cross(up, forward)};
}

static sn_quad find_turn(const face* from, sn_quad way, const sn_look_goal* goal) {
    way = sn_quad_normalize(way, from->forward);
    float ahead = sn_quad_dot(way, from->forward), aside = sn_quad_dot(way, from->left);
    float yaw = atan2f(aside, ahead);
    float pitch = atan2f(sn_quad_dot(way, from->up), hypotf(ahead, aside));
    float hold = goal->weight * sn_weight_clamp((SN_PI - fabsf(yaw)) / LET_GO_ANGLE);
    yaw = fminf(fmaxf(yaw, -goal->max_yaw), goal->max_yaw);
    pitch = fminf(fmaxf(pitch, -goal->max_pitch), goal->max_pitch);
    return sn_turn_mul(sn_turn_about(from->up, yaw * hold), sn_turn_about(from->left, -pitch * hold));
}

static sn_quad divide_turn(sn_quad turn, uint32_t parts) {
    sn_quad axis = sn_turn_get_axis(turn[3] < 0.0f ? -turn : turn);
    float angle = 2.0f * atan2f(sn_quad_length(axis), fabsf(turn[3]));
    return sn_turn_about(sn_quad_normalize(axis, axis), angle / (float)parts);
}

void sn_pose_solve_look(sn_pose* pose, const sn_mat4* placement, const sn_look_goal* goal) {
    const sn_rig* rig = pose->rig;
    sn_basis world = sn_basis_from_matrix(placement);
    sn_quad target = sn_basis_take_point(&world, sn_quad_from_vec3(goal->target));
    face before = find_face(pose, goal);

    // Each joint carries the head elsewhere, so the next one aims again and takes its share of what is left.
    sn_quad done = SN_NO_TURN;
    for (uint32_t left = goal->joint_count; left > 0; left--) {
        uint32_t joint = goal->head.index;
        for (uint32_t step = 1; step < left; step++) {
            joint = sn_rig_get_parent(rig, joint);
        }
        sn_quad head = sn_rows_get_space(rig, pose->rows, goal->head.index, SN_NONE).origin;
        sn_quad whole = find_turn(&before, target - head, goal);
        sn_quad share = divide_turn(sn_turn_mul(whole, sn_turn_invert(done)), left);
        sn_basis outer = sn_pose_get_outer_space(pose, joint);
        sn_pose_turn_node(pose, joint, sn_basis_take_turn(&outer, share));
        done = sn_turn_mul(share, done);
    }
}

sn_status sn_pose_look(sn_pose* pose, const sn_mat4* placement, const sn_look_goal* goal,
                       sn_diagnostic* error) {
    sn_look_goal read;
    sn_status status = sn_look_goal_read(pose->rig->model, goal, &read, error);
    if (status == SN_OK) {
        status = sn_placement_check(placement, error);
    }
    if (status == SN_OK && read.weight > 0.0f) {
        sn_pose_solve_look(pose, placement, &read);
    }
    return status;
}
