// Making a model by hand. Loaders use the same builder, so both get the same checks.
#ifndef SINEW_BUILDER_H
#define SINEW_BUILDER_H

#include <sinew/model.h>

#ifdef __cplusplus
extern "C" {
#endif

/// For one thread at a time.
typedef struct sn_builder sn_builder;

SN_API sn_status sn_builder_create(sn_context* context, sn_builder** builder, sn_diagnostic* error);

/// Abandons a builder that will not be finished.
SN_API void sn_builder_destroy(sn_builder* builder);

// Each call copies all that its argument points to. Ids count up from 0 for each kind, and may be used before
// the thing they name is added. A call that fails returns none, and sn_builder_finish reports why.
SN_API sn_image_id sn_builder_add_image(sn_builder* builder, const sn_model_image* image);
SN_API sn_texture_id sn_builder_add_texture(sn_builder* builder, const sn_texture* texture);
SN_API sn_material_id sn_builder_add_material(sn_builder* builder, const sn_material* material);
SN_API sn_primitive_id sn_builder_add_primitive(sn_builder* builder, const sn_primitive* primitive);
SN_API sn_mesh_id sn_builder_add_mesh(sn_builder* builder, const sn_mesh* mesh);
SN_API sn_skin_id sn_builder_add_skin(sn_builder* builder, const sn_skin* skin);
SN_API sn_camera_id sn_builder_add_camera(sn_builder* builder, const sn_camera* camera);
SN_API sn_scene_id sn_builder_add_scene(sn_builder* builder, const sn_model_scene* scene);
SN_API sn_clip_id sn_builder_add_clip(sn_builder* builder, const sn_clip* clip);
SN_API sn_light_id sn_builder_add_light(sn_builder* builder, const sn_light* light);
SN_API sn_variant_id sn_builder_add_variant(sn_builder* builder, const sn_variant* variant);
SN_API sn_packet_id sn_builder_add_packet(sn_builder* builder, const sn_packet* packet);
SN_API void sn_builder_set_asset(sn_builder* builder, const sn_model_asset* asset);

/// Adds a texture of another model, with its images. None, or one that the model lacks, gives none.
SN_API sn_texture_id sn_builder_copy_texture(sn_builder* builder, const sn_model* model,
                                             sn_texture_id texture);

/// A node with `weights` must be added after its mesh, which says how many there are.
SN_API sn_node_id sn_builder_add_node(sn_builder* builder, const sn_node* node);

/// Validates the content and completes it: indices, normalised weights and rotations, tangents, bounds.
/// Destroys the builder, whatever the outcome. An error's pointer names the place as glTF would.
SN_API sn_status sn_builder_finish(sn_builder* builder, sn_model** model, sn_diagnostic* error);

#ifdef __cplusplus
}
#endif

#endif
