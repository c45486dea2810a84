// The components that every world has, for what is seen. docs/worlds.md lists their fields as files have
// them.
//
// Start a value from its type's defaults, with sn_world_get_defaults.
#ifndef SINEW_BUILTIN_H
#define SINEW_BUILTIN_H

#include <sinew/component.h>
#include <sinew/light.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    SN_COMPONENT_MODEL = 0,
    SN_COMPONENT_SHAPE = 1,
    SN_COMPONENT_CROWD = 2,
    SN_COMPONENT_COLLIDER = 3,          ///< See collider.h.
    SN_COMPONENT_CHARACTER = 4,         ///< See player.h.
    SN_COMPONENT_CAMERA_CONTROLLER = 5, ///< See player.h.
    SN_COMPONENT_AUDIO_SOURCE = 6,      ///< See sound.h.
    SN_COMPONENT_AUDIO_LISTENER = 7,    ///< See sound.h.
};

/// An instance of a model. An entity has at most one of model, shape and crowd.
typedef struct sn_model_component {
    sn_asset_id file;
    const char* clip; ///< Played unless there is an animator. A name, or an index in digits.
    float speed;
    bool loop;
    const char* variant;
    uint32_t mask; ///< As in sn_entity_options.
    bool casts_shadows;
} sn_model_component;

typedef enum sn_shape_kind {
    SN_SHAPE_BOX = 0,
    SN_SHAPE_PLANE = 1, ///< It faces +Y, and has no height.
    SN_SHAPE_QUAD = 2,  ///< It faces +Z, has no depth, and shows a texture once, upright.
    SN_SHAPE_SPHERE = 3,
    SN_SHAPE_CYLINDER = 4, ///< This and the next stand along Y.
    SN_SHAPE_CONE = 5,
    SN_SHAPE_RAMP = 6, ///< This and the next rise towards -Z.
    SN_SHAPE_STAIRS = 7,
} sn_shape_kind;

/// Simple geometry that needs no file. It fills a box of `size` around the entity's origin.
typedef struct sn_shape_component {
    sn_shape_kind kind;
    sn_vec3 size;
    int32_t steps; ///< Of stairs.
    uint32_t mask;
    bool casts_shadows;
} sn_shape_component;

typedef struct sn_crowd_clip {
    const char* name;
} sn_crowd_clip;

/// Members on a grid around the entity's origin. Change them afterwards through the scene.
typedef struct sn_crowd_component {
    sn_asset_id file;
    int32_t count;
    int32_t columns; ///< 0: as many as rows.
    float spacing;
    float scatter; ///< From 0 to 1: how far members stray from their places.
    float turn;    ///< How far they turn from +Z, either way.
    sn_list clips; ///< Of sn_crowd_clip: each member loops one. Empty: the model's first.
    int32_t seed;
    uint32_t mask;
    bool casts_shadows;
} sn_crowd_component;

/// What the entity's model, shape or crowd has placed in the scene, or NULL. It holds until one of them is
/// applied again: a type that depends on it should watch them.
SN_API const sn_model* sn_world_get_model(const sn_world* world, sn_entity entity);

#ifdef __cplusplus
}
#endif

#endif
