// Which nodes of a model are the joints of a human body.
#pragma once

#include "model/model.h"

enum {
    SN_LEFT,
    SN_RIGHT,
    SN_SIDE_COUNT,
};

#define SN_FINGER_COUNT 5u
#define SN_FINGER_JOINTS 3u

// The joints that each side has. Those of one limb follow each other, from the trunk outwards.
typedef enum sn_role {
    SN_ROLE_SHOULDER,
    SN_ROLE_UPPER_ARM,
    SN_ROLE_LOWER_ARM,
    SN_ROLE_HAND,
    SN_ROLE_UPPER_LEG,
    SN_ROLE_LOWER_LEG,
    SN_ROLE_FOOT,
    SN_ROLE_TOES,
    SN_ROLE_THUMB,
    SN_ROLE_INDEX = SN_ROLE_THUMB + SN_FINGER_JOINTS,
    SN_ROLE_MIDDLE = SN_ROLE_INDEX + SN_FINGER_JOINTS,
    SN_ROLE_RING = SN_ROLE_MIDDLE + SN_FINGER_JOINTS,
    SN_ROLE_LITTLE = SN_ROLE_RING + SN_FINGER_JOINTS,
    SN_ROLE_COUNT = SN_ROLE_LITTLE + SN_FINGER_JOINTS,
} sn_role;

// Nodes, or SN_NONE.
typedef struct sn_humanoid {
    uint32_t limbs[SN_SIDE_COUNT][SN_ROLE_COUNT];
    uint32_t hips, chest, head; // the spine and the neck are whatever lies between them
} sn_humanoid;

// Finds the limbs by their names, among the nodes that `is_joint` marks.
void sn_humanoid_find_limbs(sn_humanoid* body, const sn_model* model, const bool* is_joint);

// Finds the trunk from where the limbs meet. False unless there are two legs with feet and two arms.
bool sn_humanoid_find_trunk(sn_humanoid* body, const sn_model* model, const bool* is_joint);

// ---- names.c

typedef enum sn_trunk_word {
    SN_WORD_NONE,
    SN_WORD_SPINE, // or the neck
    SN_WORD_HEAD,
} sn_trunk_word;

// What a joint's name says of it.
typedef struct sn_joint_name {
    sn_trunk_word trunk;
    uint32_t side;       // SN_NONE unless it is of a limb
    sn_role first, last; // it is one of these
    bool yields;         // to a joint below it with a surer name, as a wrist does to a hand
} sn_joint_name;

sn_joint_name sn_joint_name_read(const char* text);
