// Colliders, which stop characters and cameras, and the rays, sweeps and overlaps that find them. Nothing
// here moves by itself: there are no rigid bodies.
#ifndef SINEW_COLLIDER_H
#define SINEW_COLLIDER_H

#include <sinew/builtin.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sn_collider_kind {
    /// The triangles of a model at rest, from both sides. The shapes box and sphere are solid instead.
    SN_COLLIDER_MESH = 0,
    SN_COLLIDER_BOX = 1,
    SN_COLLIDER_SPHERE = 2,  ///< This and the next stay round: they take their entity's largest scale.
    SN_COLLIDER_CAPSULE = 3, ///< Along Y.
} sn_collider_kind;

/// It moves, turns and scales with its entity.
typedef struct sn_collider_component {
    sn_collider_kind kind;
    sn_asset_id file; ///< Of a mesh. None: the entity's own model or shape.
    sn_vec3 size;     ///< Of a box.
    float radius;
    float height; ///< Of a capsule, with its ends.
    sn_vec3 offset;
    uint32_t layers; ///< Whatever has a mask finds it if they share a bit.
    bool trigger;    ///< It stops nothing, and notes who is in it.

    sn_entity visitor; ///< A character that was in the trigger after the last step, players first; or zero.
    bool entered;      ///< `visitor` arrived in that step.
    uint64_t reserved[8];
} sn_collider_component;

/// A ray, or with a radius a ball or a capsule: the points within `radius` of the line from `start` to
/// `start` plus `axis`.
typedef struct sn_query {
    size_t size;
    sn_vec3 start, axis;
    float radius;
    uint32_t mask;
    sn_entity ignored; ///< For a character, the colliders below it too.
    bool triggers;     ///< Find them as well.
} sn_query;

// clang-format off
#define SN_QUERY_INIT {sizeof(sn_query), {0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 0.0f}, 0.0f, SN_MASK_ALL, {0, 0}, false}
// clang-format on

typedef struct sn_contact {
    sn_entity entity; ///< Of a collider or a character.
    float distance;   ///< How far a cast went, or how deep an overlap is.
    sn_vec3 point;    ///< On the collider.
    sn_vec3 normal;   ///< Out of it.
    uint32_t reserved[7];
} sn_contact;

// During a step, these see colliders where they were when the phase began, and any visit may call them. They
// allocate nothing. A query that is not finite finds nothing.

/// Moves the query along `direction`, of any length, by up to `distance`, which may be INFINITY. False,
/// leaving `contact` alone, if it meets nothing. A ray ignores a solid that it starts in; anything thicker is
/// stopped at once, unless it is on its way out.
SN_API bool sn_world_cast(sn_world* world, const sn_query* query, sn_vec3 direction, float distance,
                          sn_contact* contact);

/// Returns how many colliders and characters the query is in, and writes the deepest `capacity` of them,
/// deepest first.
SN_API uint32_t sn_world_overlap(sn_world* world, const sn_query* query, sn_contact* contacts,
                                 uint32_t capacity);

#ifdef __cplusplus
}
#endif

#endif
