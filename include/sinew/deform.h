// Posed geometry on the processor: morphed and skinned vertices, and rays cast against them.
//
// These calls allocate nothing and write only to the caller's buffers, so any threads may make them at once.
#ifndef SINEW_DEFORM_H
#define SINEW_DEFORM_H

#include <sinew/anim.h>

#ifdef __cplusplus
extern "C" {
#endif

/// What poses one primitive.
typedef struct sn_deformation {
    /// With `skinned`, the skin's palette; else the node's one world matrix. NULL leaves it in mesh space.
    const sn_mat4* matrices;
    bool skinned;         ///< For a primitive that has influences, on a node that has a skin.
    const float* weights; ///< At least one for each of the primitive's targets, or NULL for none.
    sn_anim_path path;
    uint64_t reserved[2];
} sn_deformation;

/// Where posed vertices go. One that is NULL, or that the primitive lacks, is not written.
typedef struct sn_vertex_arrays {
    sn_vec3* positions;
    sn_vec3* normals;  ///< Of unit length, or zero where a pose leaves no direction.
    sn_vec4* tangents; ///< Likewise. A mirror changes the sign of w.
    void* reserved[4];
} sn_vertex_arrays;

/// Morphs and skins `count` vertices from `first` on, as the renderer does, into the start of the arrays.
/// Returns how many there were: fewer where the primitive ends.
SN_API uint32_t sn_primitive_deform(const sn_primitive* primitive, const sn_deformation* deformation,
                                    uint32_t first, uint32_t count, const sn_vertex_arrays* arrays);

/// Start from SN_RAY_INIT: with a distance or a mask of 0 it meets nothing.
typedef struct sn_ray {
    sn_vec3 origin;
    sn_vec3 direction; ///< Of any length. A ray with none, or one that is not finite, hits nothing.
    float max_distance;
    bool culls;    ///< Pass through the backs of single-sided materials, as a picture does.
    uint32_t mask; ///< In a scene, it meets what a view with this mask sees.
    uint32_t reserved[7];
} sn_ray;

// clang-format off
#define SN_RAY_INIT {{0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, -1.0f}, 3.4e38f, false, SN_MASK_ALL, {0}}
// clang-format on

/// Where a ray first meets a triangle.
typedef struct sn_hit {
    float distance;
    sn_vec3 point;
    sn_vec3 normal; ///< The triangle's own, of unit length, on the side that the ray came from.
    bool is_back;   ///< That side is the triangle's back.
    sn_node_id node;
    uint32_t copy; ///< Among the node's `copies`, or SN_NONE.
    sn_primitive_id primitive;
    uint32_t triangle;   ///< Its corners are the primitive's indices from three times this.
    sn_vec3 barycentric; ///< Each corner's share of the point, for UVs and the like.
    sn_node_id joint;    ///< What the point mostly follows: a joint of the skin, or else `node`.
    uint32_t reserved[8];
} sn_hit;

/// Casts a ray at what one of the model's scenes (none: the default) draws in this pose. `world` comes from
/// sn_pose_compute_world, and `palettes` points to one palette for each skin of the model. Points, lines and
/// alpha are not considered. False, leaving `hit` alone, if it hits nothing.
SN_API bool sn_pose_cast_ray(const sn_pose* pose, const sn_mat4* world, const sn_mat4* const* palettes,
                             sn_scene_id scene, const sn_ray* ray, sn_hit* hit);

#ifdef __cplusplus
}
#endif

#endif
