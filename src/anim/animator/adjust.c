// What the game adjusts of an animator's pose: morph weights, joints and IK goals.
#include "anim/animator/animator.h"

static sn_adjustment* find_adjustment(sn_animator* animator, sn_adjustment_kind kind, uint32_t node,
                                      uint32_t target) {
    for (uint32_t i = 0; i < animator->adjustments.count; i++) {
        sn_adjustment* known = &animator->adjustments.items[i];
        if (known->kind == kind && known->node == node && known->target == target) {
            return known;
        }
    }
    return NULL;
}

static void remove_adjustment(sn_animator* animator, sn_adjustment* known) {
    if (known) {
        const sn_adjustment* last = &animator->adjustments.items[--animator->adjustments.count];
        memmove(known, known + 1, (size_t)(last - known) * sizeof *known);
        animator->changed = true;
    }
}

static bool reserve(sn_animator* animator, size_t more) {
    return SN_ARRAY_RESERVE(animator->graph->model->context, animator->adjustments,
                            animator->adjustments.count + more);
}

// Replaces the one like it, or else adds it after all of its kind. A weight of 0 removes it.
static sn_status put(sn_animator* animator, const sn_adjustment* adjustment, float weight,
                     sn_diagnostic* error) {
    sn_adjustment* place = find_adjustment(animator, adjustment->kind, adjustment->node, adjustment->target);
    if (weight == 0.0f) {
        remove_adjustment(animator, place);
        return SN_OK;
    }
    if (!place) {
        if (!reserve(animator, 1)) {
            return sn_fail_memory(error);
        }
        place = &animator->adjustments.items[animator->adjustments.count++];
        for (; place > animator->adjustments.items && place[-1].kind > adjustment->kind; place--) {
            *place = place[-1];
        }
    }
    *place = *adjustment;
    animator->changed = true;
    return SN_OK;
}

sn_status sn_animator_set_morph(sn_animator* animator, const char* name, float weight, sn_diagnostic* error) {
    const sn_model* model = animator->graph->model;
    uint32_t found_count = 0, new_count = 0;
    for (sn_node_id node = {0}; node.index < model->nodes.count; node.index++) {
        uint32_t target = sn_node_find_target(model, node, name);
        found_count += target != SN_NONE;
        new_count += target != SN_NONE && !find_adjustment(animator, SN_ADJUST_MORPH, node.index, target);
    }
    if (found_count == 0) {
        return SN_FAIL(error, SN_ERROR_BAD_REFERENCE, "the model has no morph target \"%s\"",
                       name ? name : "");
    }
    if (!isfinite(weight)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the weight for \"%s\" is not finite", name);
    }
    if (!reserve(animator, new_count)) {
        return sn_fail_memory(error);
    }
    for (sn_node_id node = {0}; node.index < model->nodes.count; node.index++) {
        uint32_t target = sn_node_find_target(model, node, name);
        if (target != SN_NONE) {
            put(animator, &(sn_adjustment){SN_ADJUST_MORPH, node.index, target, .morph = weight}, 1.0f, NULL);
        }
    }
    return SN_OK;
}

void sn_animator_clear_morph(sn_animator* animator, const char* name) {
    const sn_model* model = animator->graph->model;
    for (sn_node_id node = {0}; node.index < model->nodes.count; node.index++) {
        uint32_t target = sn_node_find_target(model, node, name);
        remove_adjustment(animator, find_adjustment(animator, SN_ADJUST_MORPH, node.index, target));
    }
}

static sn_status read_joint(const sn_model* model, const sn_joint_override* given, sn_joint_override* joint,
                            sn_diagnostic* error) {
    *joint = (sn_joint_override)SN_JOINT_OVERRIDE_INIT;
    sn_status status = sn_options_read(joint, given, "sn_joint_override", error);
    if (status == SN_OK) {
        status = sn_node_check(model, joint->node, "joint", error);
    }
    if (status != SN_OK) {
        return status;
    }
    sn_transform* transform = &joint->transform;
    if (!isfinite(sn_vec3_length(transform->translation)) || !isfinite(sn_vec3_length(transform->scale)) ||
        !sn_quat_normalize(&transform->rotation)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "the joint's transform is not finite, or its rotation is zero");
    }
    joint->weight = sn_weight_clamp(joint->weight);
    return sn_node_check_movable(model, joint->node, error);
}

sn_status sn_animator_set_joint(sn_animator* animator, const sn_joint_override* joint, sn_diagnostic* error) {
    sn_adjustment made = {.kind = SN_ADJUST_JOINT};
    sn_status status = read_joint(animator->graph->model, joint, &made.joint, error);
    made.node = made.joint.node.index;
    return status == SN_OK ? put(animator, &made, made.joint.weight, error) : status;
}

sn_status sn_animator_set_feet(sn_animator* animator, const sn_feet_goal* goal, sn_diagnostic* error) {
    sn_adjustment made = {.kind = SN_ADJUST_FEET};
    sn_status status = sn_feet_goal_read(animator->graph->model, goal, &made.feet, error);
    if (status == SN_OK && made.feet.weight == 0.0f) {
        animator->footing = (sn_footing){0};
    }
    return status == SN_OK ? put(animator, &made, made.feet.weight, error) : status;
}

sn_status sn_animator_set_look(sn_animator* animator, const sn_look_goal* goal, sn_diagnostic* error) {
    sn_adjustment made = {.kind = SN_ADJUST_LOOK};
    sn_status status = sn_look_goal_read(animator->graph->model, goal, &made.look, error);
    made.node = made.look.head.index;
    return status == SN_OK ? put(animator, &made, made.look.weight, error) : status;
}

sn_status sn_animator_set_limb(sn_animator* animator, const sn_limb_goal* goal, sn_diagnostic* error) {
    sn_adjustment made = {.kind = SN_ADJUST_LIMB};
    sn_status status = sn_limb_goal_read(animator->graph->model, goal, &made.limb, error);
    made.node = made.limb.end.index;
    return status == SN_OK ? put(animator, &made, made.limb.weight, error) : status;
}

static void override_joint(const sn_joint_override* joint, sn_pose* pose) {
    sn_transform from = sn_pose_get_transform(pose, joint->node);
    sn_transform to = joint->transform;
    if (joint->additive) {
        to.translation = sn_vec3_add(from.translation, to.translation);
        to.rotation = sn_quat_mul(from.rotation, to.rotation);
        to.scale = (sn_vec3){from.scale.x * to.scale.x, from.scale.y * to.scale.y, from.scale.z * to.scale.z};
    }
    if (joint->weight < 1.0f) {
        to.translation = sn_vec3_lerp(from.translation, to.translation, joint->weight);
        to.rotation = sn_quat_slerp(from.rotation, to.rotation, joint->weight);
        to.scale = sn_vec3_lerp(from.scale, to.scale, joint->weight);
    }
    sn_transform chosen = {joint->translate ? to.translation : from.translation,
                           joint->rotate ? to.rotation : from.rotation, joint->scale ? to.scale : from.scale};
    sn_pose_set_transform(pose, joint->node, &chosen);
}

void sn_animator_adjust(sn_animator* animator, const sn_mat4* placement, sn_pose* pose) {
    bool can_solve = animator->adjustments.count > 0 && sn_placement_check(placement, NULL) == SN_OK;
    for (uint32_t i = 0; i < animator->adjustments.count; i++) {
        const sn_adjustment* next = &animator->adjustments.items[i];
        if (next->kind == SN_ADJUST_MORPH) {
            sn_pose_set_weight(pose, (sn_node_id){next->node}, next->target, next->morph);
        } else if (next->kind == SN_ADJUST_JOINT) {
            override_joint(&next->joint, pose);
        } else if (!can_solve) {
            return;
        } else if (next->kind == SN_ADJUST_FEET) {
            sn_pose_solve_feet(pose, placement, &next->feet, &animator->footing, animator->unsettled_seconds);
        } else if (next->kind == SN_ADJUST_LOOK) {
            sn_pose_solve_look(pose, placement, &next->look);
        } else {
            sn_pose_solve_limb(pose, placement, &next->limb);
        }
    }
}
