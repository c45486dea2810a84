// Numbers that C and GLSL must agree on to cull and pose crowds.
#ifndef SN_SHADER_CROWD_INTERFACE_H
#define SN_SHADER_CROWD_INTERFACE_H

// Invocations in a workgroup. A matrix for each fits the shared memory that every device has.
#define CROWD_GROUP_SIZE 256u

// Workgroups in one row of the dispatch that poses the visible members.
#define POSE_GROUPS_PER_ROW 256u

// A track is one cell: four floats that never change, or words with one of these, which no finite float is,
// as the last. The others are the first cell of its values, that of its timeline, and its last key.
#define TRACK_LINEAR 0xfffffff0u
#define TRACK_STEP 0xfffffff1u
#define TRACK_CUBIC 0xfffffff2u
#define TRACK_MATRIX 0xfffffff3u // in place of a rotation: the values are the rows of the node's matrix

// The steps of posing a rig that is too large for one workgroup.
#define POSE_STEP_SAMPLE 0u
#define POSE_STEP_LINK 1u
#define POSE_STEP_WRITE 2u

#endif
