// Finding a body in a tree of nodes. Names find the limbs, the tree settles what they leave open ("LeftLeg"
// is a thigh or a shin), and the trunk is where the limbs meet.
#include "anim/retarget/humanoid.h"

#include "anim/ik.h"

#include <string.h>

static uint32_t get_parent(const sn_model* model, uint32_t node) {
    return model->nodes.items[node].parent.index;
}

static bool is_above(const sn_model* model, uint32_t above, uint32_t node) {
    return above != SN_NONE && sn_node_is_above(model, (sn_node_id){above}, (sn_node_id){node});
}

// A joint takes the first role that its name allows and that no joint above it has.
static void place_joint(sn_humanoid* body, const sn_model* model, uint32_t node, sn_joint_name name) {
    uint32_t* limb = body->limbs[name.side];
    sn_role role = name.first;
    while (role < name.last && is_above(model, limb[role], node)) {
        role++;
    }
    bool takes_over = name.first == name.last && !name.yields && is_above(model, limb[role], node) &&
                      sn_joint_name_read(model->nodes.items[limb[role]].name).yields;
    if (limb[role] == SN_NONE || takes_over) {
        limb[role] = node;
    }
}

void sn_humanoid_find_limbs(sn_humanoid* body, const sn_model* model, const bool* is_joint) {
    memset(body, 0xff, sizeof *body);
    for (uint32_t rank = 0; rank < model->nodes.count; rank++) {
        uint32_t node = model->nodes_by_depth[rank].index;
        sn_joint_name name = sn_joint_name_read(is_joint[node] ? model->nodes.items[node].name : "");
        if (name.side != SN_NONE) {
            place_joint(body, model, node, name);
        }
    }
    // A shoulder that leads straight to an elbow is the upper arm.
    for (uint32_t side = 0; side < SN_SIDE_COUNT; side++) {
        uint32_t* limb = body->limbs[side];
        if (limb[SN_ROLE_UPPER_ARM] == SN_NONE && limb[SN_ROLE_LOWER_ARM] != SN_NONE) {
            limb[SN_ROLE_UPPER_ARM] = limb[SN_ROLE_SHOULDER];
            limb[SN_ROLE_SHOULDER] = SN_NONE;
        }
    }
}

static uint32_t get_depth(const sn_model* model, uint32_t node) {
    uint32_t depth = 0;
    for (; node != SN_NONE; node = get_parent(model, node)) {
        depth++;
    }
    return depth;
}

// The lowest node that both are or are below. None if there is none, or if either is none.
static uint32_t find_junction(const sn_model* model, uint32_t a, uint32_t b) {
    uint32_t a_depth = get_depth(model, a), b_depth = get_depth(model, b);
    while (a != b) {
        if (a_depth > b_depth) {
            a = get_parent(model, a);
            a_depth--;
        } else {
            b = get_parent(model, b);
            b_depth--;
        }
    }
    return a;
}

// The first that is called a head, or else the end of the neck.
static uint32_t find_head(const sn_humanoid* body, const sn_model* model, const bool* is_joint) {
    uint32_t last_of_neck = SN_NONE;
    for (uint32_t rank = 0; rank < model->nodes.count; rank++) {
        uint32_t node = model->nodes_by_depth[rank].index;
        sn_trunk_word word = sn_joint_name_read(is_joint[node] ? model->nodes.items[node].name : "").trunk;
        if (word == SN_WORD_HEAD && is_above(model, body->chest, node)) {
            return node;
        }
        uint32_t before = last_of_neck == SN_NONE ? body->chest : last_of_neck;
        last_of_neck = word == SN_WORD_SPINE && get_parent(model, node) == before ? node : last_of_neck;
    }
    return last_of_neck;
}

bool sn_humanoid_find_trunk(sn_humanoid* body, const sn_model* model, const bool* is_joint) {
    const uint32_t *left = body->limbs[SN_LEFT], *right = body->limbs[SN_RIGHT];
    for (sn_role role = SN_ROLE_UPPER_LEG; role <= SN_ROLE_FOOT; role++) {
        if (left[role] == SN_NONE || right[role] == SN_NONE) {
            return false;
        }
    }
    body->chest = find_junction(model, left[SN_ROLE_UPPER_ARM], right[SN_ROLE_UPPER_ARM]);
    body->hips = find_junction(model, body->chest,
                               find_junction(model, left[SN_ROLE_UPPER_LEG], right[SN_ROLE_UPPER_LEG]));
    if (body->hips == SN_NONE) {
        return false;
    }
    body->head = find_head(body, model, is_joint);
    return true;
}
