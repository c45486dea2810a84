// Two-bone IK: the knee bends until the limb is as long as the way to the target, and the hip swings it
// there.
#include "anim/ik.h"

#include "anim/layers.h"
#include "base/diagnostic.h"

// The sine of the least bend that says which way a knee goes.
#define LEAST_BEND 0.005f

// Bones that are stretched unevenly change their length as they turn, and take several passes.
#define MAX_PASSES 16
#define TOLERANCE 1e-5f // of the limb's length

sn_status sn_node_check(const sn_model* model, sn_node_id node, const char* role, sn_diagnostic* error) {
    if (node.index == SN_NONE) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "no node is given as the %s", role);
    }
    if (node.index >= model->nodes.count) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the %s, node %u, does not exist: the model has %u",
                       role, node.index, model->nodes.count);
    }
    return SN_OK;
}

sn_status sn_node_check_movable(const sn_model* model, sn_node_id node, sn_diagnostic* error) {
    if (model->nodes.items[node.index].matrix) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "node %u \"%s\" is sheared, so no pose can move it",
                       node.index, model->nodes.items[node.index].name);
    }
    return SN_OK;
}

bool sn_node_is_above(const sn_model* model, sn_node_id above, sn_node_id node) {
    do {
        node = model->nodes.items[node.index].parent;
    } while (node.index != SN_NONE && node.index != above.index);
    return node.index != SN_NONE;
}

sn_status sn_placement_check(const sn_mat4* placement, sn_diagnostic* error) {
    for (size_t i = 0; placement && i < SN_COUNT_OF(placement->m); i++) {
        if (!isfinite(placement->m[i])) {
            return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the placement is not finite");
        }
    }
    return SN_OK;
}

static sn_status complete_joint(const sn_model* model, sn_node_id below, sn_node_id* joint, const char* role,
                                sn_diagnostic* error) {
    const sn_node* lower = &model->nodes.items[below.index];
    *joint = joint->index == SN_NONE ? lower->parent : *joint;
    if (!sn_node_is_above(model, *joint, below)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the limb's %s must be a node above node %u \"%s\"",
                       role, below.index, lower->name);
    }
    return sn_node_check_movable(model, *joint, error);
}

sn_status sn_leg_complete(const sn_model* model, sn_leg* leg, sn_diagnostic* error) {
    sn_status status = sn_node_check(model, leg->foot, "end of the limb", error);
    if (status == SN_OK) {
        status = complete_joint(model, leg->foot, &leg->knee, "middle", error);
    }
    return status == SN_OK ? complete_joint(model, leg->knee, &leg->hip, "start", error) : status;
}

void sn_limb_measure(const sn_pose* pose, sn_leg nodes, sn_limb* limb) {
    const sn_rig* rig = pose->rig;
    uint32_t hip = nodes.hip.index, knee = nodes.knee.index, foot = nodes.foot.index;
    uint32_t thigh = sn_rig_get_parent(rig, knee), shin = sn_rig_get_parent(rig, foot);
    limb->nodes = nodes;
    limb->thigh = sn_rows_get_space(rig, pose->rows, thigh, sn_rig_get_parent(rig, hip));
    sn_basis lower = sn_rows_get_space(rig, pose->rows, shin, thigh);
    limb->shin = sn_basis_mul(&limb->thigh, &lower);
    limb->hip = sn_pose_get_offset(pose, hip);
    limb->knee = sn_basis_get_point(&limb->thigh, sn_pose_get_offset(pose, knee));
    limb->foot = sn_basis_get_point(&limb->shin, sn_pose_get_offset(pose, foot));
}

// About which the lower bone turns away from the line of the upper one. Both are unit vectors.
static sn_quad find_hinge(sn_quad upper, sn_quad lower, sn_quad side) {
    sn_quad hinge = sn_quad_cross(upper, lower);
    if (sn_quad_dot(hinge, hinge) < LEAST_BEND * LEAST_BEND) {
        side = sn_quad_normalize(side, upper);
        hinge = sn_quad_cross(side, upper);
    }
    float squared = sn_quad_dot(hinge, hinge);
    return squared >= LEAST_BEND * LEAST_BEND ? hinge / sqrtf(squared) : sn_quad_find_square(upper);
}

// The turn about the limb's line that brings its knee to the side that is asked for.
static sn_quad find_twist(sn_quad line, sn_quad hinge, sn_quad side) {
    sn_quad knee = sn_quad_cross(line, hinge);
    float angle = atan2f(sn_quad_dot(sn_quad_cross(knee, side), line), sn_quad_dot(knee, side));
    sn_quad across = sn_quad_flatten(side, line);
    return sn_quad_dot(across, across) > 1e-10f * sn_quad_dot(side, side) ? sn_turn_about(line, angle)
                                                                          : SN_NO_TURN;
}

sn_quad sn_limb_reach(const sn_limb* limb, const sn_limb_aim* aim, sn_pose* pose) {
    sn_quad upper = limb->knee - limb->hip, lower = limb->foot - limb->knee, way = aim->target - limb->hip;
    float upper_length = sn_quad_length(upper), lower_length = sn_quad_length(lower);
    float distance = sn_quad_length(way);
    float product = upper_length * lower_length;
    if (!(product >= FLT_MIN && product <= FLT_MAX)) {
        return SN_NO_TURN;
    }
    upper /= upper_length;
    lower /= lower_length;

    // The law of cosines, for half of the angle by which the knee is bent.
    float longest = upper_length + lower_length, shortest = fabsf(upper_length - lower_length);
    float span = SN_MIN(SN_MAX(distance, shortest), longest);
    float sine = sqrtf((longest - span) * (longest + span) / (4.0f * product));
    float cosine = sqrtf((span - shortest) * (span + shortest) / (4.0f * product));
    sn_quad hinge = find_hinge(upper, lower, aim->side);
    sn_quad fold = sn_turn_make(hinge, sine, cosine);
    sn_quad bend = sn_turn_mul(fold, sn_turn_between(lower, upper));

    sn_quad line = sn_quad_normalize(upper * upper_length + sn_turn_apply(fold, upper) * lower_length, upper);
    sn_quad wanted = sn_quad_normalize(way, line);
    sn_quad swing = sn_turn_between(line, wanted);
    if (aim->twists) {
        swing = sn_turn_mul(find_twist(wanted, sn_turn_apply(swing, hinge), aim->side), swing);
    }
    sn_pose_turn_node(pose, limb->nodes.knee.index, sn_basis_take_turn(&limb->thigh, bend));
    sn_pose_turn_node(pose, limb->nodes.hip.index, swing);
    return sn_turn_mul(swing, bend);
}

sn_status sn_limb_goal_read(const sn_model* model, const sn_limb_goal* given, sn_limb_goal* goal,
                            sn_diagnostic* error) {
    *goal = (sn_limb_goal)SN_LIMB_GOAL_INIT;
    sn_status status = sn_options_read(goal, given, "sn_limb_goal", error);
    if (status != SN_OK) {
        return status;
    }
    if (!isfinite(sn_vec3_length(goal->target)) ||
        (goal->has_pole && !isfinite(sn_vec3_length(goal->pole)))) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the limb's target and pole must be finite");
    }
    sn_leg nodes = {goal->end, goal->middle, goal->start};
    status = sn_leg_complete(model, &nodes, error);
    goal->middle = nodes.knee;
    goal->start = nodes.hip;
    goal->weight = sn_weight_clamp(goal->weight);
    return status;
}

// Goes the whole way, in as many passes as bring the end nearer.
static void reach_fully(sn_pose* pose, sn_limb* limb, const sn_limb_aim* aim) {
    float length = sn_quad_length(limb->knee - limb->hip) + sn_quad_length(limb->foot - limb->knee);
    float miss = INFINITY;
    for (int pass = 0; pass < MAX_PASSES; pass++) {
        sn_limb_reach(limb, aim, pose);
        sn_limb_measure(pose, limb->nodes, limb);
        float before = miss;
        miss = sn_quad_length(aim->target - limb->foot);
        if (!(miss > TOLERANCE * length && miss < before - TOLERANCE * length)) {
            break;
        }
    }
}

static void fall_back(sn_pose* pose, sn_node_id node, sn_transform before, float weight) {
    before.rotation = sn_quat_slerp(before.rotation, sn_pose_get_transform(pose, node).rotation, weight);
    sn_pose_set_transform(pose, node, &before);
}

void sn_pose_solve_limb(sn_pose* pose, const sn_mat4* placement, const sn_limb_goal* goal) {
    sn_limb limb;
    sn_limb_measure(pose, (sn_leg){goal->end, goal->middle, goal->start}, &limb);
    sn_basis world = sn_basis_from_matrix(placement);
    sn_basis outer = sn_pose_get_outer_space(pose, goal->start.index);
    sn_limb_aim aim = {
        .target = sn_basis_take_point(&outer, sn_basis_take_point(&world, sn_quad_from_vec3(goal->target))),
        .side = sn_basis_take_direction(&outer, (sn_quad){0.0f, 0.0f, 1.0f}),
        .twists = goal->has_pole};
    if (goal->has_pole) {
        aim.side = sn_basis_take_point(&outer, sn_basis_take_point(&world, sn_quad_from_vec3(goal->pole))) -
                   limb.hip;
    }
    sn_transform start = sn_pose_get_transform(pose, goal->start);
    sn_transform middle = sn_pose_get_transform(pose, goal->middle);
    reach_fully(pose, &limb, &aim);
    if (goal->weight < 1.0f) {
        fall_back(pose, goal->start, start, goal->weight);
        fall_back(pose, goal->middle, middle, goal->weight);
    }
}

sn_status sn_pose_reach(sn_pose* pose, const sn_mat4* placement, const sn_limb_goal* goal,
                        sn_diagnostic* error) {
    sn_limb_goal read;
    sn_status status = sn_limb_goal_read(pose->rig->model, goal, &read, error);
    if (status == SN_OK) {
        status = sn_placement_check(placement, error);
    }
    if (status == SN_OK && read.weight > 0.0f) {
        sn_pose_solve_limb(pose, placement, &read);
    }
    return status;
}
