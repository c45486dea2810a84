// A small model with something of every kind, open to changes before it is built.
#pragma once

#include "support/test.h"

#include "base/memory.h"

#include <sinew/builder.h>

// A unit square in the XY plane, of triangles 0 1 2 and 0 2 3, on node 0. The skin's joints are node 1 and
// its child, node 2, which the one clip moves 10 along X in 2 seconds. Every vertex follows node 2. The morph
// target adds 1 to Z. The two triangles mirror each other's UVs.
typedef struct draft {
    char name[8]; // of everything that has one, and its extras too
    uint8_t pixels[4];
    uint32_t indices[6];
    sn_vec3 positions[4], normals[4], offsets[4];
    sn_vec2 uvs[4];
    sn_vec4 colors[4];
    uint16_t joints[4][2];
    float weights[4][2];
    float heat[4];
    float morph_weight;
    const char* target_name;
    sn_primitive_id primitive_id;
    sn_node_id skin_joints[2], roots[3];
    float times[2], values[24];
    sn_mat4 matrix; // the identity, which nothing uses yet

    sn_model_image image;
    sn_texture texture;
    sn_material material;
    sn_morph_target target;
    sn_attribute attribute;
    sn_primitive primitive;
    sn_mesh mesh;
    sn_skin skin;
    sn_camera camera;
    sn_node nodes[3];
    sn_model_scene scene;
    sn_channel channel;
    sn_clip clip;
    sn_model_asset asset;
} draft;

// A draft points into itself, so it cannot be copied.
void draft_init(draft* d);

void draft_add_all(const draft* d, sn_builder* builder);
sn_status draft_try_build(test_fixture* fixture, const draft* d, sn_model** model);

// It must build. The caller releases the model.
sn_model* draft_build(test_fixture* fixture, const draft* d);

// The model must have this warning at `index`.
void check_warning(const sn_model* model, uint32_t index, sn_status code, const char* pointer);
