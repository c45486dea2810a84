// The model that the renderer's tests vary: a square from -1 to 1 that faces +Z, with its UVs running from
// the top left.
#pragma once

#include "render/canvas.h"

#include <sinew/crowd.h>

// Counter-clockwise from the bottom left.
enum {
    TILE_CORNERS = 4
};

// Node 0 has the mesh, and the joints are the roots that follow it.
typedef struct test_tile {
    sn_primitive primitive;
    sn_material material;
    sn_image images[SN_MAP_COUNT]; // a map without pixels is left out
    uint32_t layer_count; // above 0, each map is an array whose layers follow one another in its pixels
    sn_sampler sampler;
    const float* morph_weights;
    uint32_t joint_count;
    const sn_transform* joints;
    const sn_channel* channel; // of clip 0
    bool hidden;
    uint32_t copy_count;
    const sn_mat4* copies;
    const sn_material* variant; // its material in variant 0
} test_tile;

// A smooth metal with a nearest-texel sampler.
test_tile tile_describe(float red, float green, float blue);

// Binds the whole tile to one joint.
void tile_add_joint(test_tile* tile);

// Gives all corners this normal. The tile's model must be built before the next call.
void tile_set_normal(test_tile* tile, sn_vec3 normal);

// Red, green; blue, white.
sn_image tile_get_quarters(void);

// The picture has those four around (x, y).
void tile_check_quarters(float x, float y);

sn_model* tile_build(const test_tile* tile);

// These add an instance to the canvas's scene, playing clip 0 if there is one.
sn_entity tile_place_model(const sn_model* model, float x, float y, float z);
sn_entity tile_place(const test_tile* tile, float x, float y, float z);

sn_entity tile_place_crowd(const test_tile* tile, uint32_t count, const sn_member* members);

// Makes the tile the whole scene, and takes its picture.
sn_entity tile_show(const test_tile* tile);

// Each changes one part of an instance's transform. The turn is in degrees.
void tile_move(sn_entity entity, float x, float y, float z);
void tile_turn(sn_entity entity, sn_vec3 axis, float degrees);
void tile_scale(sn_entity entity, float x, float y, float z);

// Has the instance use the mesh or the material of another tile's model; NULL restores its own.
void tile_override_mesh(sn_entity entity, const sn_model* model);
void tile_override_material(sn_entity entity, const sn_model* model);
void tile_override_values(sn_entity entity, const sn_material_values* values);
