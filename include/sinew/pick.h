// Rays cast at a scene: picking, and lines of sight.
#ifndef SINEW_PICK_H
#define SINEW_PICK_H

#include <sinew/deform.h>
#include <sinew/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sn_scene_hit {
    sn_entity entity;
    uint32_t member;       ///< Of a crowd; SN_NONE for an instance.
    const sn_model* model; ///< Whose primitive it is: the entity's, unless the node's mesh is overridden.
    sn_hit hit;            ///< In world space.
} sn_scene_hit;

/// Finds the nearest posed triangle of any instance or member of a crowd, but for those of `ignored` (which
/// may be zero) and the entities below it. False, leaving `hit` alone, if there is none.
///
/// It first does the update that changes have left pending, and poses members as sn_scene_pose_member does.
/// Allocates nothing.
SN_API bool sn_scene_cast_ray(sn_scene* scene, const sn_ray* ray, sn_entity ignored, sn_scene_hit* hit);

/// The same for one entity's own instance or crowd.
SN_API bool sn_scene_cast_ray_at(sn_scene* scene, const sn_ray* ray, sn_entity entity, sn_scene_hit* hit);

/// The ray that meets what the view shows at a point of its picture, in pixels from the top left corner. The
/// centre of the first pixel is (0.5, 0.5). It runs from the near plane to the far one, and has the
/// view's mask. For a view that cannot be drawn, it has no direction.
SN_API sn_ray sn_view_get_ray(const sn_view* view, float x, float y);

/// One primitive of one node of an instance.
typedef struct sn_scene_part {
    sn_entity entity;
    sn_node_id node;
    uint32_t copy;         ///< Among the node's `copies`, or SN_NONE.
    const sn_model* model; ///< Whose primitive it is.
    sn_primitive_id primitive;
} sn_scene_part;

/// What a tag of a survey (see readback.h) stands for. Tags hold while the instance keeps its meshes. False,
/// leaving `part` alone, if there is no such part.
SN_API bool sn_scene_find_part(const sn_scene* scene, uint64_t tag, sn_scene_part* part);

#ifdef __cplusplus
}
#endif

#endif
