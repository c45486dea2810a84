// Lights, their shadows, and the ground that catches those.
//
// The lights of a model shine wherever an instance of it is, as its pose places, drives and hides them; those
// of a crowd's model do not. Any entity can carry one more.
#ifndef SINEW_LIGHT_H
#define SINEW_LIGHT_H

#include <sinew/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sn_shadows {
    SN_SHADOWS_DEFAULT = 0, ///< On for a directional light, off for the others.
    SN_SHADOWS_ON = 1,
    SN_SHADOWS_OFF = 2,
} sn_shadows;

/// What glTF does not say of a light.
typedef struct sn_light_options {
    size_t size;
    float falloff; ///< The power of the distance by which a point or spot light is divided, from 0 to 8.
    sn_shadows shadows;
    uint32_t shadow_mask; ///< An entity casts its shadow if its own mask shares a bit with this.
    /// Texels along each of its shadow maps: a power of two from 64 to 4096, or 0 to follow the picture's
    /// size. Maps are made smaller when those of all lights in view would not fit 8192 by 8192 texels.
    uint32_t shadow_size;
    float shadow_softness; ///< How many texels, from 1 to 8, a shadow's edge is blurred each way.
    float shadow_distance; ///< Directional: how far ahead of the eye shadows end. 0: where the scene does.
    float gain;            ///< Multiplies the intensity, even one that a clip drives.
} sn_light_options;

// clang-format off
#define SN_LIGHT_OPTIONS_INIT {sizeof(sn_light_options), 2.0f, SN_SHADOWS_DEFAULT, SN_MASK_ALL, 0, 3.0f, 0.0f, 1.0f}
// clang-format on

/// Gives the entity a light, or changes the one it has; a NULL `light` takes it away. It sits at the entity's
/// origin and shines along its -Z, whatever its scale. Its name and extras are not kept. `options` may be
/// NULL.
SN_API sn_status sn_scene_set_light(sn_scene* scene, sn_entity entity, const sn_light* light,
                                    const sn_light_options* options, sn_diagnostic* error);

// What was set, or NULL. They hold until the scene next changes.
SN_API const sn_light* sn_scene_get_light(const sn_scene* scene, sn_entity entity);
SN_API const sn_light_options* sn_scene_get_light_options(const sn_scene* scene, sn_entity entity);

/// Sets the options of one of the lights of an instance's model, or with none, of them all. NULL restores the
/// defaults.
SN_API sn_status sn_scene_override_light(sn_scene* scene, sn_entity entity, sn_light_id light,
                                         const sn_light_options* options, sn_diagnostic* error);

/// A level plane without end that shows nothing but the shadows that fall on it from above. They are black,
/// with the share of the light that they take as their alpha, so they lie on any background, a transparent
/// one too.
typedef struct sn_ground {
    size_t size;
    float height;  ///< Its Y in the world.
    float opacity; ///< Multiplies that alpha, from 0 to 1.
    uint32_t mask; ///< As an entity's.
} sn_ground;

// clang-format off
#define SN_GROUND_INIT {sizeof(sn_ground), 0.0f, 1.0f, 1}
// clang-format on

/// NULL takes it away.
SN_API sn_status sn_scene_set_ground(sn_scene* scene, const sn_ground* ground, sn_diagnostic* error);

#ifdef __cplusplus
}
#endif

#endif
