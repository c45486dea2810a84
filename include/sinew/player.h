// A player, from three components that also work apart: a character moves, an animator at or below it is told
// how, and a camera controller follows it. docs/player.md describes them.
//
// Start a value from its type's defaults, with sn_world_get_defaults.
#ifndef SINEW_PLAYER_H
#define SINEW_PLAYER_H

#include <sinew/builtin.h>

#ifdef __cplusplus
extern "C" {
#endif

/// An upright capsule that stands at its entity's origin and turns the entity's +Z to face where it goes. Its
/// sizes and speeds are in world space, whatever the entity's scale.
typedef struct sn_character_component {
    bool player; ///< The step's intent sets `move`, `run` and `jump`.
    float radius, height;
    float step_height; ///< The highest step that it walks up.
    float max_slope;   ///< It slides down what is steeper.
    float walk_speed, run_speed;
    float acceleration, air_acceleration;
    float turn_speed;
    float jump_height; ///< With `jump` held all the way up. A tap goes half as high.
    float gravity;
    uint32_t layers;        ///< As a collider's.
    uint32_t collides_with; ///< The layers that stop it.

    // What it is told to do.
    sn_vec2 move;  ///< To the right of `heading` and along it. Its length, up to 1, is a share of the speed.
    float heading; ///< About +Y, from -Z. A camera controller sets this and the next.
    bool strafes;  ///< It faces along `heading`, wherever it goes.
    bool run;
    bool jump; ///< It jumps when this becomes true.

    // What it does.
    sn_vec3 velocity; ///< Apart from that of the ground. Set it to throw the character.
    bool grounded;
    bool jumped, landed; ///< In the last step.
    uint64_t reserved[8];
} sn_character_component;

/// Has the entity's animator plant its feet on colliders, unless its character is in the air.
typedef struct sn_feet_component {
    const char *left, *right; ///< Joints.
    float toe_length;         ///< As in sn_feet_goal.
    uint32_t mask;
    uint64_t reserved[8];
} sn_feet_component;

typedef enum sn_camera_view {
    SN_VIEW_THIRD_PERSON = 0,
    SN_VIEW_FIRST_PERSON = 1,
} sn_camera_view;

/// Places its entity, which usually has a camera, at a character's eyes or behind them. The step's intent
/// turns it.
typedef struct sn_camera_controller_component {
    sn_entity target; ///< Zero: the first character that is a player.
    sn_camera_view view;
    const char* switch_action;  ///< Changes the view.
    float yaw, pitch;           ///< About +Y from -Z, and upwards.
    float min_pitch, max_pitch; ///< In third person.
    float height;               ///< Of the eyes above the target's origin. 0: nine tenths of the character's.
    float distance;             ///< Behind them, in third person.
    float side;                 ///< To their right, likewise.
    float lag;                  ///< Seconds by which it trails the target.
    float radius;               ///< How far it keeps from walls.
    uint32_t collides_with;
    uint32_t body_mask; ///< What the target is given while it is in the way, and this camera never sees.
    uint64_t reserved[8];
} sn_camera_controller_component;

#ifdef __cplusplus
}
#endif

#endif
