// Triangles, arranged for collision queries. They collide on both sides.
#pragma once

#include "collision/tree.h"

#include <sinew/model.h>

#define SN_LEAF_TRIANGLES 2u

typedef struct sn_triangle {
    sn_vec3 corners[3];
} sn_triangle;

typedef struct sn_collision_mesh {
    uint32_t triangle_count;
    sn_triangle* triangles; // in the order of the tree's leaves
    sn_box_tree tree;
} sn_collision_mesh;

// Leaves out triangles that are not finite.
sn_status sn_collision_mesh_init(sn_context* context, const sn_triangle* triangles, uint32_t count,
                                 sn_collision_mesh* mesh, sn_diagnostic* error);

// From the triangles of one of the model's scenes (none: the default), at rest. Hidden nodes count, so a
// model can hold invisible walls.
sn_status sn_collision_mesh_init_from_model(sn_context* context, const sn_model* model, sn_scene_id scene,
                                            sn_collision_mesh* mesh, sn_diagnostic* error);

void sn_collision_mesh_free(sn_context* context, sn_collision_mesh* mesh);
