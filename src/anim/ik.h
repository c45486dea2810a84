// IK in two halves, so that an animator checks a goal once and solves it every frame.
#pragma once

#include "anim/space.h"

#include <sinew/ik.h>

// Each copies a goal with its nodes filled in and its weight clamped, or refuses it.
sn_status sn_limb_goal_read(const sn_model* model, const sn_limb_goal* given, sn_limb_goal* goal,
                            sn_diagnostic* error);
sn_status sn_look_goal_read(const sn_model* model, const sn_look_goal* given, sn_look_goal* goal,
                            sn_diagnostic* error);
sn_status sn_feet_goal_read(const sn_model* model, const sn_feet_goal* given, sn_feet_goal* goal,
                            sn_diagnostic* error);

// These take a goal that has been read.
void sn_pose_solve_limb(sn_pose* pose, const sn_mat4* placement, const sn_limb_goal* goal);
void sn_pose_solve_look(sn_pose* pose, const sn_mat4* placement, const sn_look_goal* goal);
void sn_pose_solve_feet(sn_pose* pose, const sn_mat4* placement, const sn_feet_goal* goal,
                        sn_footing* footing, float seconds);

// ---- limb.c

sn_status sn_node_check(const sn_model* model, sn_node_id node, const char* role, sn_diagnostic* error);

// Refuses a node that stays at a matrix, which no pose moves.
sn_status sn_node_check_movable(const sn_model* model, sn_node_id node, sn_diagnostic* error);

bool sn_node_is_above(const sn_model* model, sn_node_id above, sn_node_id node);
sn_status sn_placement_check(const sn_mat4* placement, sn_diagnostic* error);

// Fills in the nodes that are none, and checks that the three make a chain.
sn_status sn_leg_complete(const sn_model* model, sn_leg* leg, sn_diagnostic* error);

// A limb as it is posed, in the space of its hip's parent.
typedef struct sn_limb {
    sn_leg nodes;
    sn_quad hip, knee, foot;
    sn_basis thigh, shin; // the spaces of the knee's parent and the foot's
} sn_limb;

void sn_limb_measure(const sn_pose* pose, sn_leg nodes, sn_limb* limb);

typedef struct sn_limb_aim {
    sn_quad target;
    sn_quad side; // a direction that a straight limb bends towards
    bool twists;  // any limb does
} sn_limb_aim;

// Turns the hip and the knee so that the foot is at the target. Returns the shin's turn.
sn_quad sn_limb_reach(const sn_limb* limb, const sn_limb_aim* aim, sn_pose* pose);
