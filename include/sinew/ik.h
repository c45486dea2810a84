// Inverse kinematics: a limb that reaches, a head that looks, and feet that stand on the ground.
//
// These are pure steps, as in anim.h, and allocate nothing. Places are in world space, where `placement` puts
// the model; NULL is the identity. A weight is clamped, and 0 changes nothing. A call that fails, for nodes
// that are no chain or numbers that are not finite, changes nothing either.
#ifndef SINEW_IK_H
#define SINEW_IK_H

#include <sinew/anim.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The one matrix that sn_pose_compute_world would give this node. A node out of range gives the placement.
SN_API sn_mat4 sn_pose_compute_node(const sn_pose* pose, const sn_mat4* placement, sn_node_id node);

/// Two bones, such as an arm. Other nodes, such as twist joints, may lie between the three.
typedef struct sn_limb_goal {
    size_t size;
    sn_node_id end;    ///< The wrist or ankle.
    sn_node_id middle; ///< The elbow or knee. None: the parent of `end`.
    sn_node_id start;  ///< The shoulder or hip. None: the parent of `middle`.
    sn_vec3 target;    ///< For `end`. Out of reach, the limb points at it.
    bool has_pole;     ///< False: the limb keeps its twist, and a straight one bends towards the model's +Z.
    sn_vec3 pole;      ///< A place that `middle` bends towards.
    float weight;
} sn_limb_goal;

/// The limits are for the whole chain, from where the pose looks already.
typedef struct sn_look_goal {
    size_t size;
    sn_node_id head;
    uint32_t joint_count; ///< The head and those above it, which share the turn equally.
    sn_vec3 forward, up;  ///< Of the face, in the model's space at rest.
    sn_vec3 target;       ///< In the last 20 degrees to straight behind, the head lets go of it.
    float max_yaw, max_pitch;
    float weight;
} sn_look_goal;

typedef struct sn_ground_hit {
    float height;   ///< Y, in world space.
    sn_vec3 normal; ///< Of any length. It starts as +Y.
} sn_ground_hit;

/// `find` looks for the first ground straight below `from`, within `depth`. False if there is none.
typedef struct sn_ground_probe {
    bool (*find)(void* user, sn_vec3 from, float depth, sn_ground_hit* hit);
    void* user;
} sn_ground_probe;

/// The nodes are as in sn_limb_goal.
typedef struct sn_leg {
    sn_node_id foot, knee, hip;
} sn_leg;

#define SN_MAX_LEGS 8

/// Clips are taken to be made on a floor through the model's origin.
typedef struct sn_feet_goal {
    size_t size;
    uint32_t leg_count;
    sn_leg legs[SN_MAX_LEGS];
    sn_node_id pelvis; ///< None: the lowest node above all the legs.
    sn_ground_probe ground;
    float max_step;       ///< How far above and below the origin to follow the ground. 0: 0.6 of a leg.
    float max_tilt;       ///< Of a foot.
    float toe_length;     ///< Above 0, the ground is also tried this far along +Z, to keep toes out of steps.
    float settle_seconds; ///< For a foot to move by `max_step` or tilt by `max_tilt`.
    float weight;
} sn_feet_goal;

/// What each foot stood on last. Start from zeros.
typedef struct sn_footing {
    sn_ground_hit grounds[SN_MAX_LEGS];
} sn_footing;

// clang-format off
#define SN_LIMB_GOAL_INIT {sizeof(sn_limb_goal), {SN_NONE}, {SN_NONE}, {SN_NONE}, {0.0f, 0.0f, 0.0f}, false, \
    {0.0f, 0.0f, 0.0f}, 1.0f}
#define SN_LOOK_GOAL_INIT {sizeof(sn_look_goal), {SN_NONE}, 1, {0.0f, 0.0f, 1.0f}, {0.0f, 1.0f, 0.0f}, \
    {0.0f, 0.0f, 0.0f}, 1.2f, 0.7f, 1.0f}
#define SN_LEG_INIT {{SN_NONE}, {SN_NONE}, {SN_NONE}}
#define SN_FEET_GOAL_INIT {sizeof(sn_feet_goal), 2, {SN_LEG_INIT, SN_LEG_INIT, SN_LEG_INIT, SN_LEG_INIT, \
    SN_LEG_INIT, SN_LEG_INIT, SN_LEG_INIT, SN_LEG_INIT}, {SN_NONE}, {NULL, NULL}, 0.0f, 0.6f, 0.0f, 0.1f, 1.0f}
// clang-format on

/// Turns `start` and `middle` so that `end` is at the target.
SN_API sn_status sn_pose_reach(sn_pose* pose, const sn_mat4* placement, const sn_limb_goal* goal,
                               sn_diagnostic* error);

SN_API sn_status sn_pose_look(sn_pose* pose, const sn_mat4* placement, const sn_look_goal* goal,
                              sn_diagnostic* error);

/// Keeps each foot as high above the ground as the pose has it above the floor, and tilts it with the slope.
/// The pelvis moves with the lowest foot. `seconds` have passed since `footing` was last used; with a NULL
/// `footing` the feet settle at once.
SN_API sn_status sn_pose_place_feet(sn_pose* pose, const sn_mat4* placement, const sn_feet_goal* goal,
                                    sn_footing* footing, float seconds, sn_diagnostic* error);

#ifdef __cplusplus
}
#endif

#endif
