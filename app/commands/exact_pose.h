// The glTF specification's pose in double precision. It shares no code with the library, whose error it
// measures.
#pragma once

#include <sinew/anim.h>

typedef struct exact_pose exact_pose;

// NULL if memory ran out. The model must outlive it.
exact_pose* exact_pose_create(const sn_model* model);
void exact_pose_destroy(exact_pose* pose);

// As sn_pose_sample and sn_pose_blend, without morph weights.
void exact_pose_sample(exact_pose* pose, sn_clip_id clip, double time);
void exact_pose_blend(exact_pose* pose, const exact_pose* other, double weight);

// The largest difference between an element of `found` and that of the node's exact world matrix, times
// `inverse_bind` if that is not NULL.
double exact_pose_measure_error(exact_pose* pose, sn_node_id node, const sn_mat4* inverse_bind,
                                const sn_mat4* found);
