// Bodies, and the rays, sweeps and overlaps that ask about them. Nothing here moves by itself.
//
// Queries allocate nothing and change nothing, so any threads may make them at once. Their answers do not
// depend on the shape of the tree.
#pragma once

#include "base/array.h"
#include "collision/mesh.h"

typedef enum sn_body_kind {
    SN_BODY_FREE = 0, // the place is not in use
    SN_BODY_MESH,     // a hollow surface
    SN_BODY_BOX,
    SN_BODY_CAPSULE, // along Y
} sn_body_kind;

typedef struct sn_body {
    sn_body_kind kind;
    const sn_collision_mesh* mesh; // not owned
    sn_vec3 half_size;             // of a box
    float radius, half_length;     // of a capsule, whose axis has no length if it is a sphere
    sn_mat4 world;                 // affine. A capsule stays round: its radius takes the largest scale
    uint32_t layers;
    bool trigger;          // only overlaps that ask for it find it
    uint64_t owner, group; // 0 is none
} sn_body;

typedef struct sn_placed_body {
    sn_body body;
    sn_mat4 inverse;
    bool flat; // there is no inverse
    uint32_t leaf, next_free;
} sn_placed_body;

// Start from {.context = context}.
typedef struct sn_space {
    sn_context* context;
    SN_ARRAY(sn_placed_body) bodies;
    uint32_t free_count, first_free;
    sn_box_tree tree;
    sn_box_tree_item* leaves; // each has the id of one of `bodies`
    uint32_t change_count;    // since the leaves were sorted
} sn_space;

void sn_space_free(sn_space* space);

// Returns the body's id, or SN_NONE if memory ran out. A body that is not finite is never found.
uint32_t sn_space_add(sn_space* space, const sn_body* body);
void sn_space_set(sn_space* space, uint32_t id, const sn_body* body);
void sn_space_remove(sn_space* space, uint32_t id);

// Costs little if neither has changed.
void sn_space_move(sn_space* space, uint32_t id, const sn_mat4* world, uint64_t group);

// NULL if there is none.
const sn_body* sn_space_get(const sn_space* space, uint32_t id);

// The points within `radius` of a segment.
typedef struct sn_probe {
    sn_vec3 start, end;
    float radius;
    uint32_t layers;  // bodies count if they share a bit with this
    uint64_t ignored; // an owner or a group
    bool triggers;
} sn_probe;

typedef struct sn_touch {
    uint32_t body;
    float distance; // that a sweep went, or how deep an overlap is
    sn_vec3 point;  // on the body
    sn_vec3 normal; // out of the body
} sn_touch;

// The first body that the probe meets as it moves along `direction`, of any length. One that it starts in
// stops it at once, unless it is on its way out. With no radius it is a ray from `start`, which ignores a
// solid that it starts in.
bool sn_space_sweep(const sn_space* space, const sn_probe* probe, sn_vec3 direction, float limit,
                    sn_touch* touch);

// Reports each body that the probe is in, in no particular order.
void sn_space_overlap(const sn_space* space, const sn_probe* probe,
                      void (*report)(void* data, const sn_touch* touch), void* data);
