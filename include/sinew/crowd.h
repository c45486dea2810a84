// Crowds: many members of one model in one entity, which the GPU animates.
//
// A member's place in its clips follows from the scene's clock, so a crowd costs the processor nothing in a
// frame in which no member is set.
#ifndef SINEW_CROWD_H
#define SINEW_CROWD_H

#include <sinew/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sn_member {
    sn_transform transform; ///< In the crowd's space. A scale of zero hides the member.
    /// Its times are those of now, whether set or read: a time of 0 starts a clip, and a member that is read
    /// and set again plays on.
    sn_animation animation;
    sn_vec4 tint;           ///< Multiplies the base colour and its alpha. Linear, from 0 to 65504.
    uint32_t texture_layer; ///< Below SN_MAX_TEXTURE_LAYERS; see sn_texture.
    uint32_t reserved[3];
} sn_member;

// clang-format off
#define SN_MEMBER_INIT {SN_TRANSFORM_IDENTITY, SN_ANIMATION_INIT, {1.0f, 1.0f, 1.0f, 1.0f}, 0, {0}}
// clang-format on

/// Adds an entity that carries a crowd of the options' model. Its members start at its origin, with the
/// options' animation and texture layer. It is moved, bounded and removed as any entity is, and its materials
/// and their values can be overridden; the other calls that are about one instance refuse it.
SN_API sn_status sn_scene_add_crowd(sn_scene* scene, const sn_entity_options* options, uint32_t member_count,
                                    sn_entity* crowd, sn_diagnostic* error);

/// 0 for an entity that carries no crowd.
SN_API uint32_t sn_scene_get_member_count(const sn_scene* scene, sn_entity crowd);

// ---- Changes. One that fails changes nothing, and none changes a frame that has been extracted.

/// Drops members from the end, or appends copies of `newcomer`; NULL is SN_MEMBER_INIT.
SN_API sn_status sn_scene_resize_crowd(sn_scene* scene, sn_entity crowd, uint32_t member_count,
                                       const sn_member* newcomer, sn_diagnostic* error);

SN_API sn_status sn_scene_set_members(sn_scene* scene, sn_entity crowd, uint32_t first, uint32_t count,
                                      const sn_member* members, sn_diagnostic* error);

/// Moves members, and leaves all else about them alone.
SN_API sn_status sn_scene_move_members(sn_scene* scene, sn_entity crowd, uint32_t first, uint32_t count,
                                       const sn_transform* transforms, sn_diagnostic* error);

// ---- Reading

SN_API sn_status sn_scene_get_members(const sn_scene* scene, sn_entity crowd, uint32_t first, uint32_t count,
                                      sn_member* members, sn_diagnostic* error);

/// It lives in the scene, until another member of that crowd is posed or the crowd is removed.
typedef struct sn_member_pose {
    const sn_rig* rig;
    const sn_pose* pose;
    const sn_mat4* node_matrices; ///< In world space; one for each node of the model.
    sn_box bounds;                ///< In world space; it surely holds the posed member.
    uint64_t reserved[4];
} sn_member_pose;

/// Poses one member on the processor as it is drawn now, for picking and attachments. It first does the
/// update that changes have left pending.
SN_API sn_status sn_scene_pose_member(sn_scene* scene, sn_entity crowd, uint32_t member, sn_member_pose* pose,
                                      sn_diagnostic* error);

#ifdef __cplusplus
}
#endif

#endif
