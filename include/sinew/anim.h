// Animation as pure steps over the caller's buffers: sample, blend, local to world, palette.
//
// Only the create calls and sn_pose_measure allocate. A rig never changes, so threads may share it; each
// pose belongs to one thread at a time.
#ifndef SINEW_ANIM_H
#define SINEW_ANIM_H

#include <sinew/model.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sn_anim_path {
    SN_ANIM_FASTEST = 0,  ///< The widest SIMD that this processor has.
    SN_ANIM_PORTABLE = 1, ///< The SIMD that every processor has. The same bits as the fastest.
    SN_ANIM_SCALAR = 2,   ///< The specification, a joint at a time: an oracle and a baseline.
} sn_anim_path;

typedef struct sn_rig_options {
    size_t size;
    sn_anim_path path;
} sn_rig_options;

// clang-format off
#define SN_RIG_OPTIONS_INIT {sizeof(sn_rig_options), SN_ANIM_FASTEST}
// clang-format on

/// A model's nodes and clips, laid out for speed. One rig serves every instance of the model.
typedef struct sn_rig sn_rig;

SN_API sn_status sn_rig_create(const sn_model* model, const sn_rig_options* options, sn_rig** rig,
                               sn_diagnostic* error);
SN_API void sn_rig_destroy(sn_rig* rig);

/// The code that this rig runs: "avx2", "portable" or "scalar".
SN_API const char* sn_rig_get_path_name(const sn_rig* rig);

/// Every node's local transform, morph weights and visibility, and what clips drive of materials, lights and
/// cameras. Once its rig is gone, it can only be destroyed.
typedef struct sn_pose sn_pose;

/// Makes a pose at rest.
SN_API sn_status sn_pose_create(const sn_rig* rig, sn_pose** pose, sn_diagnostic* error);
SN_API void sn_pose_destroy(sn_pose* pose);

/// `source` may be of any rig of the same model, such as a scene's; one of another model changes nothing.
SN_API void sn_pose_copy(sn_pose* pose, const sn_pose* source);

/// Sets the whole pose to a clip at `time`, in any order of times. What the clip does not drive is at rest,
/// and so is everything when `clip` is none or out of range. NaN counts as before the first key.
SN_API void sn_pose_sample(sn_pose* pose, sn_clip_id clip, float time);

/// Mixes two poses, of any rigs of one model: `weight` 0 gives `a`, 1 gives `b`. Rotations are mixed linearly
/// on the shorter arc and normalised. `pose` may be `a` or `b`. `weight` is clamped, and NaN is 0. A pose of
/// another model changes nothing. Visibility is that of `a` below a weight of one half, else that of `b`.
SN_API void sn_pose_blend(sn_pose* pose, const sn_pose* a, const sn_pose* b, float weight);

/// A node's transform in its parent's space. A node out of range reads as the identity and is not written.
/// A rotation that is set must have unit length.
SN_API sn_transform sn_pose_get_transform(const sn_pose* pose, sn_node_id node);
SN_API void sn_pose_set_transform(sn_pose* pose, sn_node_id node, const sn_transform* transform);

/// One weight for each target of the node's mesh, or NULL if it has none. They live in the pose.
SN_API const float* sn_pose_get_weights(const sn_pose* pose, sn_node_id node);
SN_API void sn_pose_set_weight(sn_pose* pose, sn_node_id node, uint32_t target, float weight);

/// The node's own setting: one that is visible is still not shown below one that is not. A node out of range
/// reads as visible and is not written.
SN_API bool sn_pose_get_visible(const sn_pose* pose, sn_node_id node);
SN_API void sn_pose_set_visible(sn_pose* pose, sn_node_id node, bool visible);

/// Writes for each node of the model, by node index, whether it and all above it are visible.
SN_API void sn_pose_compute_shown(const sn_pose* pose, bool* shown);

// The model's own, with the values that the pose has for them. False, writing nothing, for an index that is
// out of range, or a light or camera that did not start from its INIT macro.
SN_API bool sn_pose_get_values(const sn_pose* pose, sn_material_id material, sn_material_values* values);
SN_API bool sn_pose_get_light(const sn_pose* pose, sn_light_id id, sn_light* light);
SN_API bool sn_pose_get_camera(const sn_pose* pose, sn_camera_id id, sn_camera* camera);

/// Writes one matrix for each node of the model, by node index. `placement` is affine and is the parent of
/// the roots; NULL is the identity.
SN_API void sn_pose_compute_world(const sn_pose* pose, const sn_mat4* placement, sn_mat4* world);

/// Writes world times inverse bind for each joint of the skin: what takes a vertex to world space. A skin out
/// of range writes nothing.
SN_API void sn_rig_compute_palette(const sn_rig* rig, sn_skin_id skin, const sn_mat4* world,
                                   sn_mat4* palette);

/// A box that surely holds the posed primitive, found without touching its vertices. With `skinned`,
/// `matrices` is the skin's palette, else the node's one world matrix; NULL leaves it in mesh space.
/// `weights` holds at least one for each of the primitive's targets, or is NULL for none. `skinned` is for a
/// primitive that has influences, on a node that has a skin; any other is placed by its node.
SN_API sn_box sn_model_bound_primitive(const sn_model* model, sn_primitive_id primitive,
                                       const sn_mat4* matrices, bool skinned, const float* weights);

/// What is drawn, after morphing and skinning, with the copies of meshes and without hidden nodes.
typedef struct sn_measure {
    sn_box bounds;    ///< Of the vertices that indices refer to; empty if nothing is drawn.
    double area;      ///< Of the triangles.
    sn_vec3 centroid; ///< Weighted by triangle area; zero if there is no area.
} sn_measure;

/// Measures one of the model's scenes (none: the default) exactly, by posing every vertex. `world` comes
/// from sn_pose_compute_world.
SN_API sn_status sn_pose_measure(const sn_pose* pose, const sn_mat4* world, sn_scene_id scene,
                                 sn_measure* measure, sn_diagnostic* error);

/// A place in a clip, and how it moves on. Set `time` to seek, and a negative `speed` to play in reverse.
typedef struct sn_playback {
    sn_clip_id clip; ///< None: the rest pose.
    bool loop;       ///< False: stop at either end.
    float speed;
    double time;
} sn_playback;

// clang-format off
#define SN_PLAYBACK_INIT {{SN_NONE}, true, 1.0f, 0.0}
// clang-format on

/// Moves `time` on by `seconds` times `speed`, and wraps or clamps it to between 0 and the clip's duration.
SN_API void sn_playback_advance(sn_playback* playback, const sn_model* model, double seconds);

#ifdef __cplusplus
}
#endif

#endif
