// A rig with all that posing one instance needs, for models of at most MAX_NODES nodes.
#pragma once

#include "anim/models.h"

#include <sinew/anim.h>

#define PATH_COUNT 3

typedef struct poser {
    const sn_model* model; // kept alive by the rig
    sn_rig* rig;
    sn_pose* pose;
    sn_pose* other;
    sn_mat4 world[MAX_NODES];
    sn_mat4 palette[MAX_NODES]; // of skin 0
} poser;

poser poser_create(test_fixture* fixture, const sn_model* model, sn_anim_path path);
void poser_destroy(poser* subject);

// Fills in `world` and `palette` from `pose`.
void poser_update(poser* subject, const sn_mat4* placement);

// Makes a poser on each path, indexed by sn_anim_path, and releases the model.
void posers_create(test_fixture* fixture, const sn_model* model, poser subjects[PATH_COUNT]);
void posers_destroy(poser subjects[PATH_COUNT]);

// Either sign of a quaternion is the same rotation.
void assert_same_rotation(sn_quat actual, sn_quat expected, double tolerance);
