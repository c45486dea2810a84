// Studying one model for retargeting: how it stands, and which way it faces.
#include "anim/retarget/retarget.h"

// A bone that is bound further than this from where it rests, as a share of its length, is not trusted.
#define BIND_TOLERANCE 0.1f

// Radians. A smaller difference from the rest pose is rounding.
#define LEAST_BIND_TURN 2e-3f

// Of a leg: feet that reach this much further back than forward are the wrong way round.
#define LEAST_BACKWARDS 0.05f

static const sn_quad x_axis = {1, 0, 0, 0}, y_axis = {0, 1, 0, 0}, z_axis = {0, 0, 1, 0};

static void stand(sn_body* body) {
    for (uint32_t rank = 0; rank < body->model->nodes.count; rank++) {
        uint32_t node = body->model->nodes_by_depth[rank].index, parent = sn_body_get_parent(body, node);
        const sn_mat4* sheared = body->model->nodes.items[node].matrix;
        sn_mat4 local = sheared ? *sheared : sn_mat4_from_transform(&body->stance[node]);
        sn_quad turn = sn_turn_from_quat(body->stance[node].rotation);
        body->matrices[node] = parent == SN_NONE ? local : sn_mat4_mul(&body->matrices[parent], &local);
        body->turns[node] = parent == SN_NONE ? turn : sn_turn_mul(body->turns[parent], turn);
    }
}

bool sn_body_start(sn_body* body, sn_arena* arena) {
    const sn_model* model = body->model;
    uint32_t count = model->nodes.count;
    body->is_joint = sn_arena_alloc(arena, count, sizeof *body->is_joint);
    body->stance = sn_arena_alloc(arena, count, sizeof *body->stance);
    body->matrices = sn_arena_alloc(arena, count, sizeof *body->matrices);
    body->turns = sn_arena_alloc(arena, count, sizeof *body->turns);
    body->posed_turns = sn_arena_alloc(arena, count, sizeof *body->posed_turns);
    if (!body->is_joint || !body->stance || !body->matrices || !body->turns || !body->posed_turns) {
        return false;
    }
    for (uint32_t node = 0; node < count; node++) {
        body->is_joint[node] = model->skins.count == 0;
        body->stance[node] = model->nodes.items[node].transform;
    }
    for (uint32_t skin = 0; skin < model->skins.count; skin++) {
        for (uint32_t joint = 0; joint < model->skins.items[skin].joint_count; joint++) {
            body->is_joint[model->skins.items[skin].joints[joint].index] = true;
        }
    }
    stand(body);
    sn_humanoid_find_limbs(&body->joints, model, body->is_joint);
    return true;
}

// The nearest of the six directions along the axes.
static sn_quad snap_to_axis(sn_quad direction) {
    sn_quad size = sn_quad_abs(direction), axis = {0};
    int longest = size[1] >= size[0] && size[1] >= size[2] ? 1 : size[0] >= size[2] ? 0 : 2;
    axis[longest] = direction[longest] < 0 ? -1 : 1;
    return axis;
}

// The turn that takes +X and +Y to the axes nearest to these.
static sn_quad snap_to_frame(sn_quad left, sn_quad up) {
    up = snap_to_axis(up);
    left = snap_to_axis(sn_quad_flatten(left, up));
    sn_quad tilt = sn_turn_between(y_axis, up), across = sn_turn_apply(tilt, x_axis);
    float yaw = atan2f(sn_quad_dot(sn_quad_cross(across, left), up), sn_quad_dot(across, left));
    return sn_turn_mul(sn_turn_about(up, yaw), tilt);
}

// The joint's transform when it was bound, within the space that `outer` leads to.
static bool get_bind(const sn_mat4* outer, const sn_mat4* inverse_bind, sn_transform* bind) {
    sn_mat4 matrix;
    if (!inverse_bind || !sn_mat4_invert(inverse_bind, &matrix)) {
        return false;
    }
    matrix = outer ? sn_mat4_mul(outer, &matrix) : matrix;
    sn_mat4_decompose(&matrix, bind);
    return !sn_mat4_is_mirrored(&matrix) && isfinite(sn_vec3_length(bind->translation));
}

static void set_stance(sn_body* body, uint32_t node, sn_quad turn) {
    sn_quad change = sn_turn_mul(sn_turn_invert(sn_turn_from_quat(body->stance[node].rotation)), turn);
    if (2 * sn_quad_length(sn_turn_get_axis(change)) > LEAST_BIND_TURN) {
        body->stance[node].rotation = sn_turn_to_quat(turn);
    }
}

// A mesh may be bound lying along any axis, so the hips take its frame that is nearest to how they rest.
static void bind_hips(sn_body* body, sn_quad bound) {
    uint32_t hips = body->joints.hips, parent = sn_body_get_parent(body, hips);
    sn_quad to_rest = sn_turn_mul(body->turns[hips], sn_turn_invert(bound));
    sn_quad turn =
        sn_turn_mul(snap_to_frame(sn_turn_apply(to_rest, x_axis), sn_turn_apply(to_rest, y_axis)), bound);
    set_stance(body, hips, parent == SN_NONE ? turn : sn_turn_mul(sn_turn_invert(body->turns[parent]), turn));
}

static const sn_skin* find_skin(const sn_model* model, uint32_t node) {
    for (const sn_skin* skin = model->skins.items; skin && skin < model->skins.items + model->skins.count;
         skin++) {
        for (uint32_t joint = 0; joint < skin->joint_count; joint++) {
            if (skin->joints[joint].index == node) {
                return skin;
            }
        }
    }
    return NULL;
}

static bool stand_as_bound(sn_body* body, sn_arena* arena) {
    const sn_model* model = body->model;
    const sn_skin* skin = find_skin(model, body->joints.hips);
    const sn_mat4** inverse_binds = sn_arena_alloc_zeroed(arena, model->nodes.count, sizeof(const sn_mat4*));
    if (!skin || !inverse_binds) {
        return inverse_binds != NULL;
    }
    for (uint32_t joint = 0; joint < skin->joint_count; joint++) {
        inverse_binds[skin->joints[joint].index] = &skin->inverse_binds[joint];
    }
    sn_transform bind;
    bool is_trusted = false;
    for (uint32_t joint = 0; joint < skin->joint_count; joint++) {
        uint32_t node = skin->joints[joint].index, parent = sn_body_get_parent(body, node);
        sn_vec3 offset = body->stance[node].translation;
        if (parent != SN_NONE && inverse_binds[parent] &&
            get_bind(inverse_binds[parent], inverse_binds[node], &bind) &&
            sn_vec3_length(sn_vec3_sub(bind.translation, offset)) < BIND_TOLERANCE * sn_vec3_length(offset)) {
            set_stance(body, node, sn_turn_from_quat(bind.rotation));
            is_trusted = true;
        }
    }
    stand(body);
    if (is_trusted && get_bind(NULL, inverse_binds[body->joints.hips], &bind)) {
        bind_hips(body, sn_turn_from_quat(bind.rotation));
        stand(body);
    }
    return true;
}

static void measure_legs(sn_body* body) {
    sn_quad left = {0}, up = {0};
    body->leg_length = 0;
    for (uint32_t side = 0; side < SN_SIDE_COUNT; side++) {
        const uint32_t* limb = body->joints.limbs[side];
        sn_quad hip = sn_body_get_place(body, limb[SN_ROLE_UPPER_LEG]);
        sn_quad knee = sn_body_get_place(body, limb[SN_ROLE_LOWER_LEG]);
        sn_quad ankle = sn_body_get_place(body, limb[SN_ROLE_FOOT]);
        left += side == SN_LEFT ? hip : -hip;
        up += hip - ankle;
        body->leg_length += (sn_quad_length(knee - hip) + sn_quad_length(ankle - knee)) / SN_SIDE_COUNT;
    }
    body->facing = snap_to_frame(left, up);
    body->up = snap_to_axis(up);
}

// Some rigs name their sides as seen from the front. Their feet then seem to point backwards.
static bool has_sides_swapped(const sn_body* body) {
    const uint32_t* limb = body->joints.limbs[SN_LEFT];
    sn_quad forward = sn_turn_apply(body->facing, z_axis),
            ankle = sn_body_get_place(body, limb[SN_ROLE_FOOT]);
    float back = 0, front = 0;
    for (uint32_t part = 0; part < 2; part++) {
        const sn_sole* sole = &body->soles[SN_LEFT][part];
        for (uint32_t i = 0; i < sole->count; i++) {
            sn_vec3 point =
                sn_mat4_transform_point(&body->matrices[limb[SN_ROLE_FOOT + part]], sole->points[i]);
            float ahead = sn_quad_dot(sn_quad_from_vec3(point) - ankle, forward);
            back = fmaxf(back, -ahead);
            front = fmaxf(front, ahead);
        }
    }
    return back - front > LEAST_BACKWARDS * body->leg_length;
}

bool sn_body_study(sn_body* body, sn_arena* arena) {
    if (!sn_humanoid_find_trunk(&body->joints, body->model, body->is_joint)) {
        return true;
    }
    if (!stand_as_bound(body, arena)) {
        return false;
    }
    measure_legs(body);
    body->is_humanoid = body->leg_length > 0 && isfinite(body->leg_length);
    if (!sn_body_find_soles(body, arena)) {
        return false;
    }
    if (!has_sides_swapped(body)) {
        return true;
    }
    sn_humanoid named = body->joints;
    memcpy(body->joints.limbs[SN_LEFT], named.limbs[SN_RIGHT], sizeof named.limbs[0]);
    memcpy(body->joints.limbs[SN_RIGHT], named.limbs[SN_LEFT], sizeof named.limbs[0]);
    measure_legs(body);
    return sn_body_find_soles(body, arena);
}
