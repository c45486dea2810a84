// A scene: a tree of entities, each of which may carry an animated instance of a model.
#ifndef SINEW_SCENE_H
#define SINEW_SCENE_H

#include <sinew/animator.h>
#include <sinew/frame.h>

#ifdef __cplusplus
extern "C" {
#endif

/// For one thread at a time. It spreads its own work over the context's threads.
typedef struct sn_scene sn_scene;

/// A node of one scene; in another it may name anything. Zero is none. Once the entity is removed, calls that
/// take it fail with SN_ERROR_STALE_HANDLE or return NULL.
typedef struct sn_entity {
    uint32_t index, generation;
} sn_entity;

/// What an instance plays: one clip, or a blend of two.
typedef struct sn_animation {
    sn_playback first, second;
    float blend; ///< The second clip's share, from 0 to 1.
} sn_animation;

typedef struct sn_entity_options {
    size_t size;
    sn_entity parent;
    sn_transform transform;  ///< In the parent's space.
    const sn_model* model;   ///< NULL: an entity that only places its children.
    sn_scene_id model_scene; ///< None: the model's default.
    sn_animation animation;
    sn_variant_id variant; ///< None: the primitives' own materials.
    uint32_t mask;         ///< Views and shadows have it where their masks share a bit with this.
    bool casts_shadows;
    uint32_t texture_layer; ///< Below SN_MAX_TEXTURE_LAYERS; see sn_texture.
} sn_entity_options;

// clang-format off
#define SN_ANIMATION_INIT {SN_PLAYBACK_INIT, SN_PLAYBACK_INIT, 0.0f}
#define SN_ENTITY_OPTIONS_INIT {sizeof(sn_entity_options), {0, 0}, SN_TRANSFORM_IDENTITY, NULL, {SN_NONE}, \
    SN_ANIMATION_INIT, {SN_NONE}, 1, true, 0}
// clang-format on

SN_API sn_status sn_scene_create(sn_context* context, sn_scene** scene, sn_diagnostic* error);
SN_API void sn_scene_destroy(sn_scene* scene);

/// `entity` may be NULL.
SN_API sn_status sn_scene_add(sn_scene* scene, const sn_entity_options* options, sn_entity* entity,
                              sn_diagnostic* error);

/// Removes the entity and all below it. One that is gone already is left alone.
SN_API void sn_scene_remove(sn_scene* scene, sn_entity entity);

SN_API bool sn_scene_contains(const sn_scene* scene, sn_entity entity);

// ---- Changes. One that fails changes nothing.

SN_API sn_status sn_scene_set_transform(sn_scene* scene, sn_entity entity, const sn_transform* transform,
                                        sn_diagnostic* error);

/// Keeps the entity's own transform. It becomes the last child, or with a zero `parent` the last root.
SN_API sn_status sn_scene_set_parent(sn_scene* scene, sn_entity entity, sn_entity parent,
                                     sn_diagnostic* error);

/// As sn_scene_set_parent, but the entity's transform is in the space of one node of the parent's instance,
/// and follows it within the same update. Setting its parent again ends that.
SN_API sn_status sn_scene_set_socket(sn_scene* scene, sn_entity entity, sn_entity parent, sn_node_id joint,
                                     sn_diagnostic* error);

/// Has a new animator pose the instance; `graph` is as for sn_animator_create, and `animator` may be NULL.
/// Each update advances it and shows its changes. The scene owns it, and destroys it with the instance, or
/// when that is given another animator, an animation or a pose.
SN_API sn_status sn_scene_add_animator(sn_scene* scene, sn_entity entity, const sn_graph* graph,
                                       sn_animator** animator, sn_diagnostic* error);

/// NULL is the rest pose.
SN_API sn_status sn_scene_set_animation(sn_scene* scene, sn_entity entity, const sn_animation* animation,
                                        sn_diagnostic* error);

/// Gives each entity a copy of a pose that the caller has made, with any rig of the entity's model. The
/// entity holds that pose, and plays nothing, until its animation is set again.
SN_API sn_status sn_scene_set_poses(sn_scene* scene, uint32_t count, const sn_entity* entities,
                                    const sn_pose* const* poses, sn_diagnostic* error);

/// Has this instance or crowd use the materials of one of its model's variants; none restores the primitives'
/// own. Overrides of materials apply to those that the variant chooses.
SN_API sn_status sn_scene_set_variant(sn_scene* scene, sn_entity entity, sn_variant_id variant,
                                      sn_diagnostic* error);

/// Changes the `mask` that an instance or a crowd was added with.
SN_API sn_status sn_scene_set_mask(sn_scene* scene, sn_entity entity, uint32_t mask, sn_diagnostic* error);

/// The same for `casts_shadows`.
SN_API sn_status sn_scene_set_casts_shadows(sn_scene* scene, sn_entity entity, bool casts_shadows,
                                            sn_diagnostic* error);

/// As in glTF, an entity's scale changes no light, camera or absorption of its model. This does: it says how
/// long one of the model's metres is in the world, 1 at first. Give it the scale of an instance or a crowd,
/// and that looks the same at any size.
SN_API sn_status sn_scene_set_unit_length(sn_scene* scene, sn_entity entity, float length,
                                          sn_diagnostic* error);

/// The mesh of one node of an instance or a crowd keeps only these bits of the entity's mask. Every node
/// starts with all bits, and its children have their own.
SN_API sn_status sn_scene_set_node_mask(sn_scene* scene, sn_entity entity, sn_node_id node, uint32_t mask,
                                        sn_diagnostic* error);

/// Has one node of this instance draw a mesh of any model, with that model's materials. The node's skin and
/// morph weights pose it. A NULL `model` restores the node's own mesh; a `mesh` of none draws nothing.
SN_API sn_status sn_scene_override_mesh(sn_scene* scene, sn_entity entity, sn_node_id node,
                                        const sn_model* model, sn_mesh_id mesh, sn_diagnostic* error);

/// Has this instance use a material of any model in place of `original`, which is one of its own model's or
/// none for the default material. A NULL `model` restores it.
SN_API sn_status sn_scene_override_material(sn_scene* scene, sn_entity entity, sn_material_id original,
                                            const sn_model* model, sn_material_id material,
                                            sn_diagnostic* error);

/// Has this instance use other values for `original` or what replaces it; NULL restores them. Instances that
/// differ only in values still share a draw, and changing values compiles and uploads no content. They
/// stand in for what clips drive, too. Only the first use of a feature that the material lacks
/// changes its shaders, and so its draw.
SN_API sn_status sn_scene_override_values(sn_scene* scene, sn_entity entity, sn_material_id original,
                                          const sn_material_values* values, sn_diagnostic* error);

/// Has this instance shade `original`, or what replaces it, by another model; NULL restores its own.
SN_API sn_status sn_scene_override_shading(sn_scene* scene, sn_entity entity, sn_material_id original,
                                           const sn_shading_model* shading, sn_diagnostic* error);

/// The same for its `blending`.
SN_API sn_status sn_scene_override_blending(sn_scene* scene, sn_entity entity, sn_material_id original,
                                            const sn_blending* blending, sn_diagnostic* error);

/// Instances that differ only in this still share a draw. A crowd's members each have their own.
SN_API sn_status sn_scene_set_texture_layer(sn_scene* scene, sn_entity entity, uint32_t layer,
                                            sn_diagnostic* error);

/// Has this instance or crowd sample a render target's texture as one map of `original` or what replaces it.
/// None restores the material's own.
SN_API sn_status sn_scene_override_map(sn_scene* scene, sn_entity entity, sn_material_id original, sn_map map,
                                       sn_render_texture texture, sn_diagnostic* error);

// ---- Time

/// Moves every playback on by `seconds`, which may be 0, and poses the instances that play or have changed.
/// Allocates nothing.
SN_API void sn_scene_update(sn_scene* scene, double seconds);

/// Fills the frame with what the view sees, after an update by 0 seconds if changes are pending. The
/// instances of a mesh become one draw. If it fails, the frame is left empty.
SN_API sn_status sn_scene_extract(sn_scene* scene, const sn_view* view, sn_frame* frame,
                                  sn_diagnostic* error);

// ---- Reading. Pointers hold until the scene next changes, and are NULL for what the entity does not have.

// These give zero where there is none. The children of zero are the roots.
SN_API sn_entity sn_scene_get_parent(const sn_scene* scene, sn_entity entity);
SN_API sn_entity sn_scene_get_first_child(const sn_scene* scene, sn_entity entity);
SN_API sn_entity sn_scene_get_next_sibling(const sn_scene* scene, sn_entity entity);

/// The next in a walk, parents first, of all below `top`, or with zero of the whole scene.
SN_API sn_entity sn_scene_get_next(const sn_scene* scene, sn_entity entity, sn_entity top);

SN_API const sn_transform* sn_scene_get_transform(const sn_scene* scene, sn_entity entity);
SN_API const sn_animation* sn_scene_get_animation(const sn_scene* scene, sn_entity entity);
SN_API sn_animator* sn_scene_get_animator(const sn_scene* scene, sn_entity entity);
SN_API sn_node_id sn_scene_get_socket(const sn_scene* scene, sn_entity entity);

// These are in world space, as of the last update. Until its first, which may be by 0 seconds, a new entity
// has no place, pose or bounds.
SN_API const sn_mat4* sn_scene_get_matrix(const sn_scene* scene, sn_entity entity);

/// The instance's pose, which also holds its visibility and its animated materials, lights and cameras.
SN_API const sn_pose* sn_scene_get_pose(const sn_scene* scene, sn_entity entity);

/// One matrix for each node of the instance's model.
SN_API const sn_mat4* sn_scene_get_node_matrices(const sn_scene* scene, sn_entity entity);

/// One matrix for each joint of the skin.
SN_API const sn_mat4* sn_scene_get_palette(const sn_scene* scene, sn_entity entity, sn_skin_id skin);

/// A box that surely holds the posed instance, with its overrides; empty if it draws nothing.
SN_API sn_box sn_scene_get_bounds(const sn_scene* scene, sn_entity entity);

/// As sn_view_set_camera, for the camera of one node of the instance, as its pose places and drives it. It
/// first does the update that changes have left pending.
SN_API sn_status sn_scene_aim_view(sn_scene* scene, sn_entity entity, sn_node_id node, sn_view* view,
                                   sn_diagnostic* error);

/// Measures the posed instance exactly, from every vertex of its model's own meshes. It first does the
/// update that changes have left pending.
SN_API sn_status sn_scene_measure(sn_scene* scene, sn_entity entity, sn_measure* measure,
                                  sn_diagnostic* error);

#ifdef __cplusplus
}
#endif

#endif
