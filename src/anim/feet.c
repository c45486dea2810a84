// Standing feet on uneven ground: the pelvis follows the lowest, and each leg reaches for its own.
#include "anim/ik.h"

#include "anim/layers.h"
#include "base/diagnostic.h"

#define USUAL_STEP 0.6f // of a leg's length
#define UP ((sn_quad){0.0f, 1.0f, 0.0f})

static bool carries_all(const sn_model* model, sn_node_id pelvis, const sn_feet_goal* goal) {
    bool carries = true;
    for (uint32_t i = 0; i < goal->leg_count; i++) {
        carries = carries && sn_node_is_above(model, pelvis, goal->legs[i].hip);
    }
    return carries;
}

static sn_status complete_pelvis(const sn_model* model, sn_feet_goal* goal, sn_diagnostic* error) {
    if (goal->pelvis.index == SN_NONE) {
        goal->pelvis = goal->legs[0].hip;
        while (goal->pelvis.index != SN_NONE && !carries_all(model, goal->pelvis, goal)) {
            goal->pelvis = model->nodes.items[goal->pelvis.index].parent;
        }
    }
    if (!carries_all(model, goal->pelvis, goal)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the pelvis must be a node above all the legs");
    }
    return sn_node_check_movable(model, goal->pelvis, error);
}

static bool is_measure(float value) {
    return value >= 0.0f && isfinite(value);
}

sn_status sn_feet_goal_read(const sn_model* model, const sn_feet_goal* given, sn_feet_goal* goal,
                            sn_diagnostic* error) {
    *goal = (sn_feet_goal)SN_FEET_GOAL_INIT;
    sn_status status = sn_options_read(goal, given, "sn_feet_goal", error);
    if (status != SN_OK) {
        return status;
    }
    if (goal->leg_count == 0 || goal->leg_count > SN_MAX_LEGS || !goal->ground.find) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "placing feet needs a ground, and from 1 to %d legs",
                       SN_MAX_LEGS);
    }
    if (!is_measure(goal->max_step) || !is_measure(goal->max_tilt) || !is_measure(goal->toe_length) ||
        !is_measure(goal->settle_seconds)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "the feet's step, tilt, toe and time must be finite, and 0 or more");
    }
    goal->weight = sn_weight_clamp(goal->weight);
    for (uint32_t i = 0; status == SN_OK && i < goal->leg_count; i++) {
        status = sn_leg_complete(model, &goal->legs[i], error);
    }
    return status == SN_OK ? complete_pelvis(model, goal, error) : status;
}

// What the legs share. Its places, like theirs, are relative to the model's origin, along the world's axes.
typedef struct stance {
    const sn_feet_goal* goal;
    sn_quad origin, forward;
    float max_step;
    float least_upright; // the cosine of the steepest tilt
    float settling;      // the share of the settling time that has passed
} stance;

typedef struct planted_leg {
    sn_limb limb;
    sn_basis outer; // of the hip's parent
    sn_quad normal;
    float rise; // of its ground
} planted_leg;

static bool find_ground(const stance* all, sn_quad above, float* rise, sn_quad* normal) {
    sn_vec3 from = sn_quad_to_vec3(all->origin + (sn_quad){above[0], all->max_step, above[2]});
    sn_ground_hit hit = {all->origin[1], {0.0f, 1.0f, 0.0f}};
    const sn_ground_probe* ground = &all->goal->ground;
    bool found = ground->find(ground->user, from, 2.0f * all->max_step, &hit) && isfinite(hit.height);
    *rise = found ? hit.height - all->origin[1] : 0.0f;
    *normal = found && hit.normal.y > 0.0f ? sn_quad_normalize(sn_quad_from_vec3(hit.normal), UP) : UP;
    return found;
}

static void feel_ground(const stance* all, planted_leg* leg) {
    sn_quad foot = sn_basis_get_point(&leg->outer, leg->limb.foot);
    find_ground(all, foot, &leg->rise, &leg->normal);
    if (leg->normal[1] < all->least_upright) {
        sn_quad downhill = sn_quad_normalize(sn_quad_flatten(leg->normal, UP), (sn_quad){0.0f});
        leg->normal =
            UP * all->least_upright + downhill * sqrtf(1.0f - all->least_upright * all->least_upright);
    }
    sn_quad to_toe = all->forward * all->goal->toe_length;
    float toe_rise;
    sn_quad toe_normal;
    if (all->goal->toe_length > 0.0f && find_ground(all, foot + to_toe, &toe_rise, &toe_normal)) {
        // The tilt of the foot accounts for this much of the rise.
        float slope = -sn_quad_dot(to_toe, leg->normal) / leg->normal[1];
        leg->rise = SN_MAX(leg->rise, toe_rise - slope);
    }
}

// Goes from the last ground towards the new one. Heights are remembered in world space, so that a foot stays
// where it is when the body steps up.
static void settle(const stance* all, sn_ground_hit* last, planted_leg* leg) {
    bool remembers = last && last->normal.y > 0.0f && isfinite(last->height);
    if (remembers) {
        float most = all->max_step * all->settling;
        float rise = last->height - all->origin[1];
        leg->rise = SN_MIN(SN_MAX(leg->rise, rise - most), rise + most);
        sn_quad normal = sn_quad_from_vec3(last->normal);
        float swing = sn_quad_length(leg->normal - normal), allowed = all->goal->max_tilt * all->settling;
        if (swing > allowed) {
            leg->normal = sn_quad_normalize(normal + (leg->normal - normal) * (allowed / swing), UP);
        }
    }
    leg->rise = SN_MIN(SN_MAX(leg->rise, -all->max_step), all->max_step);
    if (last) {
        *last = (sn_ground_hit){all->origin[1] + leg->rise, sn_quad_to_vec3(leg->normal)};
    }
}

// The foot keeps the direction that it had, but for the tilt of the ground.
static void plant(const stance* all, const planted_leg* leg, float lift, sn_pose* pose) {
    sn_quad turn = SN_NO_TURN;
    if (lift > 0.0f) {
        sn_limb_aim aim = {.target = leg->limb.foot + sn_basis_take_direction(&leg->outer, UP * lift),
                           .side = sn_basis_take_direction(&leg->outer, all->forward)};
        turn = sn_turn_invert(sn_limb_reach(&leg->limb, &aim, pose));
    } else if (leg->normal[1] >= 1.0f) {
        return;
    }
    float weight = all->goal->weight;
    sn_quad tilt = sn_turn_between(UP, leg->normal);
    tilt = weight < 1.0f ? sn_quad_normalize(tilt * weight + SN_NO_TURN * (1.0f - weight), SN_NO_TURN) : tilt;
    turn = sn_turn_mul(turn, sn_basis_take_turn(&leg->outer, tilt));
    sn_pose_turn_node(pose, leg->limb.nodes.foot.index, sn_basis_take_turn(&leg->limb.shin, turn));
}

static float measure_leg(const planted_leg* leg) {
    return sn_quad_length(sn_basis_get_direction(&leg->outer, leg->limb.knee - leg->limb.hip)) +
           sn_quad_length(sn_basis_get_direction(&leg->outer, leg->limb.foot - leg->limb.knee));
}

void sn_pose_solve_feet(sn_pose* pose, const sn_mat4* placement, const sn_feet_goal* goal,
                        sn_footing* footing, float seconds) {
    const sn_rig* rig = pose->rig;
    sn_basis world = sn_basis_from_matrix(placement);
    stance all = {.goal = goal,
                  .origin = world.origin,
                  .forward = sn_quad_normalize(sn_quad_flatten(world.z, UP), (sn_quad){0.0f, 0.0f, 1.0f}),
                  .max_step = goal->max_step,
                  .least_upright = cosf(SN_MIN(goal->max_tilt, 1.5f)),
                  .settling =
                      goal->settle_seconds > 0.0f ? SN_MAX(seconds, 0.0f) / goal->settle_seconds : FLT_MAX};
    world.origin = (sn_quad){0.0f};
    sn_basis above_pelvis = sn_pose_get_outer_space(pose, goal->pelvis.index);
    above_pelvis = sn_basis_mul(&world, &above_pelvis);

    planted_leg legs[SN_MAX_LEGS];
    float lowest = INFINITY;
    for (uint32_t i = 0; i < goal->leg_count; i++) {
        planted_leg* leg = &legs[i];
        sn_basis outer = sn_rows_get_space(rig, pose->rows, sn_rig_get_parent(rig, goal->legs[i].hip.index),
                                           sn_rig_get_parent(rig, goal->pelvis.index));
        leg->outer = sn_basis_mul(&above_pelvis, &outer);
        sn_limb_measure(pose, goal->legs[i], &leg->limb);
        all.max_step = all.max_step > 0.0f ? all.max_step : USUAL_STEP * measure_leg(leg);
        feel_ground(&all, leg);
        settle(&all, footing ? &footing->grounds[i] : NULL, leg);
        lowest = SN_MIN(leg->rise, lowest);
    }
    if (lowest != 0.0f && isfinite(lowest)) {
        sn_pose_move_node(pose, goal->pelvis.index,
                          sn_basis_take_direction(&above_pelvis, UP * (lowest * goal->weight)));
    }
    for (uint32_t i = 0; i < goal->leg_count; i++) {
        plant(&all, &legs[i], (legs[i].rise - lowest) * goal->weight, pose);
    }
}

sn_status sn_pose_place_feet(sn_pose* pose, const sn_mat4* placement, const sn_feet_goal* goal,
                             sn_footing* footing, float seconds, sn_diagnostic* error) {
    sn_feet_goal read;
    sn_status status = sn_feet_goal_read(pose->rig->model, goal, &read, error);
    if (status == SN_OK) {
        status = sn_placement_check(placement, error);
    }
    if (status == SN_OK && read.weight > 0.0f) {
        sn_pose_solve_feet(pose, placement, &read, footing, seconds);
    }
    return status;
}
