// The inside of a retarget.
#pragma once

#include "anim/ik.h"
#include "anim/retarget/humanoid.h"

#include <sinew/retarget.h>

// The directions in which a foot's outermost vertices are kept: every 15 degrees from heel to toe, in three
// rows.
#define SN_SOLE_PITCHES 13u
#define SN_SOLE_POINTS (3u * SN_SOLE_PITCHES)

// What may touch the ground of a foot or its toes, in that joint's space.
typedef struct sn_sole {
    uint32_t count;
    sn_vec3 points[SN_SOLE_POINTS];
} sn_sole;

// One of the two models. All is in its own space, and in its stance: the pose that its mesh was bound in
// where that is known, since a file's rest pose may be any frame of a clip, and else the rest pose.
typedef struct sn_body {
    const sn_model* model;
    bool* is_joint;       // by node: of a skin, or any node if there is no skin
    sn_transform* stance; // by node
    sn_mat4* matrices;    // by node
    sn_quad* turns;       // by node: the rotations of its matrix
    sn_quad* posed_turns; // the same for the pose at hand

    bool is_humanoid; // what follows is for one that is
    sn_humanoid joints;
    sn_quad facing; // turns +X to its left and +Y to its up
    sn_quad up;
    float leg_length;
    float floor;                     // along `up`
    sn_sole soles[SN_SIDE_COUNT][2]; // of the foot, and of the toes
} sn_body;

// How a node of the target follows its match.
typedef struct sn_link {
    uint32_t source; // SN_NONE for none
    bool has_role;   // in the humanoid; any other also travels as its match does
    sn_quad offset;  // its turn in the space of its match
} sn_link;

struct sn_retarget {
    sn_arena arena;
    sn_retarget_method method; // not automatic
    bool replaces_clips;
    sn_body source, target;
    sn_link* links;   // by the target's node
    bool is_humanoid; // both are
    bool is_same;     // and their skeletons are one
    sn_quad facing;   // from the source's space to the target's
    float scale;      // likewise
};

static inline sn_quad sn_turn_from_quat(sn_quat q) {
    return (sn_quad){q.x, q.y, q.z, q.w};
}

static inline sn_quat sn_turn_to_quat(sn_quad turn) {
    turn = sn_quad_normalize(turn, SN_NO_TURN);
    return (sn_quat){turn[0], turn[1], turn[2], turn[3]};
}

static inline uint32_t sn_body_get_parent(const sn_body* body, uint32_t node) {
    return body->model->nodes.items[node].parent.index;
}

static inline sn_quad sn_body_get_place(const sn_body* body, uint32_t node) {
    return sn_basis_from_matrix(&body->matrices[node]).origin;
}

// The space of the node's parent.
static inline sn_basis sn_body_get_outer_space(const sn_body* body, uint32_t node) {
    uint32_t parent = sn_body_get_parent(body, node);
    return sn_basis_from_matrix(parent == SN_NONE ? NULL : &body->matrices[parent]);
}

// ---- body.c. These return false if memory ran out.

// Stands its `model` at rest, and finds the limbs that have known names.
bool sn_body_start(sn_body* body, sn_arena* arena);

// Once the limbs are settled, decides `is_humanoid` and fills in what follows it.
bool sn_body_study(sn_body* body, sn_arena* arena);

// ---- soles.c

// Fills in `soles` and `floor`. False if memory ran out.
bool sn_body_find_soles(sn_body* body, sn_arena* arena);

// How far the lowest point of a posed foot is above the floor.
float sn_body_get_clearance(const sn_body* body, const sn_pose* pose, uint32_t side);

// ---- match.c

// Decides the method, and the `source` and `has_role` of each link.
sn_status sn_retarget_match(sn_retarget* retarget, const sn_retarget_options* options, sn_diagnostic* error);

// The morph target of the source's node that goes with one of the target's, or SN_NONE.
uint32_t sn_retarget_match_morph(const sn_retarget* retarget, uint32_t node, uint32_t morph);

// ---- adapt.c

// Fills in `facing`, `scale` and each link's `offset`.
void sn_retarget_align(sn_retarget* retarget);

// Sets the target's transforms.
void sn_retarget_adapt(sn_retarget* retarget, sn_pose* target, const sn_pose* source);
