// Moving one body as another moves. A joint turns from its stance as its match does from its own, in the
// model's space, so bone axes do not matter. Limbs first point as the source's do in its stance, so a T and
// an A come to the same. Then the hips and the feet go where the source's are, in proportion to the legs.
#include "anim/retarget/retarget.h"

// Of a leg: a foot this near to its place is left alone.
#define FOOT_TOLERANCE 1e-5f

// Of a leg: a sole that sinks no deeper than this is taken to stand.
#define SLOPPY_DEPTH 0.2f

// Of a leg's length. Nearer to straight, a knee would snap.
#define MOST_REACH 0.98f

// Sines of a knee's bend. One between these is taken for straight, and is bent forwards before it is solved.
#define MOST_OVERSTRETCH (-0.2f)
#define LEAST_BEND 0.05f

// The role that gives a bone its direction. Feet have none, since both stand flat already, and nor do
// shoulders and thumbs, whose directions are part of a body's build.
static sn_role get_tip(sn_role role) {
    bool is_finger =
        role >= SN_ROLE_INDEX && (role - SN_ROLE_INDEX) % SN_FINGER_JOINTS < SN_FINGER_JOINTS - 1;
    bool is_limb = role == SN_ROLE_UPPER_ARM || role == SN_ROLE_LOWER_ARM || role == SN_ROLE_UPPER_LEG ||
                   role == SN_ROLE_LOWER_LEG;
    if (is_finger || is_limb) {
        return role + 1;
    }
    return role == SN_ROLE_HAND ? SN_ROLE_MIDDLE : SN_ROLE_COUNT;
}

// Zero if the body has no such bone.
static sn_quad get_direction(const sn_body* body, uint32_t side, sn_role role) {
    const uint32_t* limb = body->joints.limbs[side];
    sn_role tip = get_tip(role);
    if (tip == SN_ROLE_COUNT || limb[role] == SN_NONE || limb[tip] == SN_NONE) {
        return (sn_quad){0};
    }
    return sn_quad_normalize(sn_body_get_place(body, limb[tip]) - sn_body_get_place(body, limb[role]),
                             (sn_quad){0});
}

// What turns the node from the target's stance to the source's. `inherited` does so for its parent.
static sn_quad find_correction(const sn_retarget* retarget, uint32_t node, sn_quad inherited) {
    for (uint32_t i = 0; retarget->is_humanoid && i < SN_SIDE_COUNT * SN_ROLE_COUNT; i++) {
        uint32_t side = i / SN_ROLE_COUNT;
        sn_role role = i % SN_ROLE_COUNT;
        if (retarget->target.joints.limbs[side][role] != node) {
            continue;
        }
        if (role == SN_ROLE_FOOT) {
            return SN_NO_TURN;
        }
        sn_quad from = sn_turn_apply(inherited, get_direction(&retarget->target, side, role));
        sn_quad to = sn_turn_apply(retarget->facing, get_direction(&retarget->source, side, role));
        bool is_known = sn_quad_dot(from, from) > 0 && sn_quad_dot(to, to) > 0;
        return is_known ? sn_turn_mul(sn_turn_between(from, to), inherited) : inherited;
    }
    return inherited;
}

// For bodies that are not humanoid: by all the bones that they have in common.
static float compare_bones(const sn_retarget* retarget) {
    float length = 0, source_length = 0;
    for (uint32_t node = 0; node < retarget->target.model->nodes.count; node++) {
        uint32_t parent = sn_body_get_parent(&retarget->target, node), match = retarget->links[node].source;
        if (match != SN_NONE && parent != SN_NONE && retarget->links[parent].source != SN_NONE) {
            length += sn_quad_length(sn_body_get_place(&retarget->target, node) -
                                     sn_body_get_place(&retarget->target, parent));
            source_length +=
                sn_quad_length(sn_body_get_place(&retarget->source, match) -
                               sn_body_get_place(&retarget->source, retarget->links[parent].source));
        }
    }
    return length / source_length;
}

void sn_retarget_align(sn_retarget* retarget) {
    const sn_body *source = &retarget->source, *target = &retarget->target;
    float scale = retarget->is_humanoid ? target->leg_length / source->leg_length : compare_bones(retarget);
    retarget->scale = scale > 0 && isfinite(scale) ? scale : 1;
    retarget->facing =
        retarget->is_humanoid ? sn_turn_mul(target->facing, sn_turn_invert(source->facing)) : SN_NO_TURN;
    sn_quad* corrections = target->posed_turns;
    for (uint32_t rank = 0; rank < target->model->nodes.count; rank++) {
        uint32_t node = target->model->nodes_by_depth[rank].index, parent = sn_body_get_parent(target, node);
        sn_link* link = &retarget->links[node];
        corrections[node] = parent == SN_NONE ? SN_NO_TURN : corrections[parent];
        if (link->source != SN_NONE) {
            corrections[node] = find_correction(retarget, node, corrections[node]);
            link->offset =
                sn_turn_mul(sn_turn_invert(sn_turn_mul(retarget->facing, source->turns[link->source])),
                            sn_turn_mul(corrections[node], target->turns[node]));
        }
    }
}

static sn_quad get_outer_turn(const sn_body* body, uint32_t node) {
    uint32_t parent = sn_body_get_parent(body, node);
    return parent == SN_NONE ? SN_NO_TURN : body->posed_turns[parent];
}

// From a direction and length in the source's space to the target's.
static sn_quad carry(const sn_retarget* retarget, sn_quad way) {
    return sn_turn_apply(retarget->facing, way) * retarget->scale;
}

// How far the node's match has travelled from its stance, in the space of the node's parent.
static sn_vec3 get_travel(const sn_retarget* retarget, const sn_pose* source, uint32_t node) {
    uint32_t match = retarget->links[node].source;
    sn_vec3 travel = sn_vec3_sub(sn_pose_get_transform(source, (sn_node_id){match}).translation,
                                 retarget->source.stance[match].translation);
    sn_basis from = sn_body_get_outer_space(&retarget->source, match),
             to = sn_body_get_outer_space(&retarget->target, node);
    return sn_quad_to_vec3(sn_basis_take_direction(
        &to, carry(retarget, sn_basis_get_direction(&from, sn_quad_from_vec3(travel)))));
}

static void turn_joints(sn_retarget* retarget, sn_pose* pose, const sn_pose* source_pose) {
    sn_body *source = &retarget->source, *target = &retarget->target;
    for (uint32_t rank = 0; rank < source->model->nodes.count; rank++) {
        sn_node_id node = source->model->nodes_by_depth[rank];
        sn_quad own = sn_turn_from_quat(sn_pose_get_transform(source_pose, node).rotation);
        source->posed_turns[node.index] = sn_turn_mul(get_outer_turn(source, node.index), own);
    }
    for (uint32_t rank = 0; rank < target->model->nodes.count; rank++) {
        sn_node_id node = target->model->nodes_by_depth[rank];
        const sn_link* link = &retarget->links[node.index];
        sn_transform local = target->stance[node.index];
        sn_quad outer = get_outer_turn(target, node.index);
        if (link->source != SN_NONE && !target->model->nodes.items[node.index].matrix) {
            sn_quad turn =
                sn_turn_mul(sn_turn_mul(retarget->facing, source->posed_turns[link->source]), link->offset);
            local.rotation = sn_turn_to_quat(sn_turn_mul(sn_turn_invert(outer), turn));
            if (!link->has_role) {
                local.translation =
                    sn_vec3_add(local.translation, get_travel(retarget, source_pose, node.index));
            }
        }
        target->posed_turns[node.index] = sn_turn_mul(outer, sn_turn_from_quat(local.rotation));
        sn_pose_set_transform(pose, node, &local);
    }
}

static sn_quad get_posed_place(const sn_pose* pose, uint32_t node) {
    return sn_rows_get_space(pose->rig, pose->rows, node, SN_NONE).origin;
}

// `move` is in the model's space.
static void move_joint(sn_pose* pose, uint32_t node, sn_quad move) {
    sn_basis outer = sn_pose_get_outer_space(pose, node);
    sn_pose_move_node(pose, node, sn_basis_take_direction(&outer, move));
}

// Of the point between the tops of the legs, which unlike the hips' own joint is alike in all rigs.
static sn_quad get_hips_travel(const sn_body* body, const sn_pose* pose) {
    sn_quad sum = {0};
    for (uint32_t side = 0; side < SN_SIDE_COUNT; side++) {
        uint32_t joint = body->joints.limbs[side][SN_ROLE_UPPER_LEG];
        sum += get_posed_place(pose, joint) - sn_body_get_place(body, joint);
    }
    return sum / (float)SN_SIDE_COUNT;
}

static sn_leg get_leg(const sn_body* body, uint32_t side) {
    const uint32_t* limb = body->joints.limbs[side];
    return (sn_leg){{limb[SN_ROLE_FOOT]}, {limb[SN_ROLE_LOWER_LEG]}, {limb[SN_ROLE_UPPER_LEG]}};
}

// In some rigs a foot is a control of its own, which does not hang from the shin.
static void attach_foot(const sn_body* body, sn_pose* pose, sn_leg leg) {
    if (sn_node_is_above(body->model, leg.knee, leg.foot)) {
        return;
    }
    sn_basis standing = sn_basis_from_matrix(&body->matrices[leg.knee.index]);
    sn_basis posed = sn_rows_get_space(pose->rig, pose->rows, leg.knee.index, SN_NONE);
    sn_quad ankle =
        sn_basis_get_point(&posed, sn_basis_take_point(&standing, sn_body_get_place(body, leg.foot.index)));
    move_joint(pose, leg.foot.index, ankle - get_posed_place(pose, leg.foot.index));
}

static bool can_reach(const sn_retarget* retarget, sn_leg leg) {
    return retarget->links[leg.hip.index].source != SN_NONE &&
           retarget->links[leg.knee.index].source != SN_NONE &&
           sn_leg_complete(retarget->target.model, &leg, NULL) == SN_OK;
}

static void unlock_knee(const sn_body* body, sn_pose* pose, sn_leg leg) {
    sn_quad swing = sn_turn_mul(body->posed_turns[leg.hip.index], sn_turn_invert(body->turns[leg.hip.index]));
    sn_quad hinge = sn_turn_apply(sn_turn_mul(swing, body->facing), (sn_quad){1, 0, 0, 0});
    sn_quad knee = get_posed_place(pose, leg.knee.index);
    sn_quad thigh = sn_quad_normalize(knee - get_posed_place(pose, leg.hip.index), hinge);
    sn_quad shin = sn_quad_normalize(get_posed_place(pose, leg.foot.index) - knee, hinge);
    float bend = sn_quad_dot(sn_quad_cross(thigh, shin), hinge);
    if (bend > MOST_OVERSTRETCH && bend < LEAST_BEND && sn_quad_dot(thigh, shin) > 0) {
        sn_basis outer = sn_pose_get_outer_space(pose, leg.knee.index);
        sn_pose_turn_node(pose, leg.knee.index,
                          sn_basis_take_turn(&outer, sn_turn_about(hinge, LEAST_BEND - bend)));
    }
}

// The foot goes to the goal, and stays turned as it is.
static void place_foot(const sn_body* body, sn_pose* pose, sn_leg leg, sn_quad goal) {
    if (!(sn_quad_length(goal - get_posed_place(pose, leg.foot.index)) > FOOT_TOLERANCE * body->leg_length)) {
        return;
    }
    unlock_knee(body, pose, leg);
    sn_pose_solve_limb(pose, NULL,
                       &(sn_limb_goal){.end = leg.foot,
                                       .middle = leg.knee,
                                       .start = leg.hip,
                                       .target = sn_quad_to_vec3(goal),
                                       .weight = 1});
    sn_quad turn = SN_NO_TURN;
    for (uint32_t node = leg.foot.index; node != SN_NONE; node = sn_body_get_parent(body, node)) {
        turn = sn_turn_mul(sn_turn_from_quat(sn_pose_get_transform(pose, (sn_node_id){node}).rotation), turn);
    }
    sn_transform local = sn_pose_get_transform(pose, leg.foot);
    sn_quad back = sn_turn_mul(sn_turn_invert(turn), body->posed_turns[leg.foot.index]);
    local.rotation = sn_turn_to_quat(sn_turn_mul(sn_turn_from_quat(local.rotation), back));
    sn_pose_set_transform(pose, leg.foot, &local);
}

// Clips often let a foot sink a little, which longer legs would magnify. One that goes twice as deep means
// to.
static float get_wanted_clearance(const sn_retarget* retarget, const sn_pose* source_pose, uint32_t side) {
    float clearance = retarget->scale * sn_body_get_clearance(&retarget->source, source_pose, side);
    float depth = retarget->is_same ? 0 : SLOPPY_DEPTH * retarget->target.leg_length;
    return fmaxf(clearance, fminf(0, 2 * (clearance + depth)));
}

// How far the hips may rise before the leg, nearly straight, falls short of its goal. `lift` is known to do.
static float get_headroom(const sn_body* body, const sn_pose* pose, sn_leg leg, sn_quad goal, float lift) {
    sn_quad hip = get_posed_place(pose, leg.hip.index), knee = get_posed_place(pose, leg.knee.index);
    float reach = MOST_REACH *
                  (sn_quad_length(knee - hip) + sn_quad_length(get_posed_place(pose, leg.foot.index) - knee));
    sn_quad across = sn_quad_flatten(goal - hip, body->up);
    float squared = reach * reach - sn_quad_dot(across, across);
    return squared > 0 ? fmaxf(lift, sn_quad_dot(goal - hip, body->up) + sqrtf(squared)) : lift;
}

// Each sole gets its source's height above the floor, which lifts or lowers its ankle. The hips go along only
// as far as both ankles do, or as one leg needs to reach: a foot of another length on tiptoe must not stoop
// the body.
static void place_legs(const sn_retarget* retarget, sn_pose* pose, const sn_pose* source_pose) {
    const sn_body *source = &retarget->source, *target = &retarget->target;
    move_joint(pose, target->joints.hips,
               carry(retarget, get_hips_travel(source, source_pose)) - get_hips_travel(target, pose));
    sn_quad goals[SN_SIDE_COUNT];
    float least_lift = INFINITY, most_lift = -INFINITY, headroom = INFINITY;
    for (uint32_t side = 0; side < SN_SIDE_COUNT; side++) {
        sn_leg leg = get_leg(target, side), source_leg = get_leg(source, side);
        attach_foot(target, pose, leg);
        sn_quad ankle = get_posed_place(pose, leg.foot.index);
        sn_quad way = get_posed_place(source_pose, source_leg.foot.index) -
                      get_posed_place(source_pose, source_leg.hip.index);
        sn_quad goal =
            can_reach(retarget, leg) ? get_posed_place(pose, leg.hip.index) + carry(retarget, way) : ankle;
        float clearance = sn_body_get_clearance(target, pose, side) + sn_quad_dot(goal - ankle, target->up);
        float lift = get_wanted_clearance(retarget, source_pose, side) - clearance;
        goals[side] = goal + target->up * lift;
        least_lift = fminf(least_lift, lift);
        most_lift = fmaxf(most_lift, lift);
        headroom = fminf(
            headroom, can_reach(retarget, leg) ? get_headroom(target, pose, leg, goals[side], lift) : lift);
    }
    float rise = fminf(fminf(fmaxf(0, least_lift), most_lift), headroom);
    move_joint(pose, target->joints.hips, target->up * rise);
    for (uint32_t side = 0; side < SN_SIDE_COUNT; side++) {
        sn_leg leg = get_leg(target, side);
        attach_foot(target, pose, leg);
        if (can_reach(retarget, leg)) {
            place_foot(target, pose, leg, goals[side]);
        }
    }
}

void sn_retarget_adapt(sn_retarget* retarget, sn_pose* target, const sn_pose* source) {
    turn_joints(retarget, target, source);
    if (retarget->is_humanoid && retarget->links[retarget->target.joints.hips].source != SN_NONE) {
        place_legs(retarget, target, source);
    }
}
