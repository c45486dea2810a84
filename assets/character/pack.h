// The character as glTF's binary arrays.
#pragma once

#include "clips.h"

enum {
    MAX_PACK_BYTES = 2 << 20,
    MAX_ACCESSORS = 256,
    MAX_CHANNELS = JOINT_COUNT + 2,
};

// The fur has no morph targets, so that they cost only as much as the face has vertices.
typedef enum mesh_id {
    FUR,
    FACE,
    MESH_COUNT,
} mesh_id;

// A node for each mesh follows those of the joints.
#define MESH_NODE(mesh) (JOINT_COUNT + (int)(mesh))

typedef struct character {
    skeleton bones;
    figure rest;
    figure expressions[EXPRESSION_COUNT];
    clip clips[CLIP_COUNT];
} character;

// What an array holds, in glTF's terms.
typedef struct layout {
    const char* type;
    int width;
    int component_type;
    int component_size;
    int target;      // 0 for none
    bool is_bounded; // floats whose least and greatest must be stated
} layout;

// Each accessor has the buffer view of the same index to itself.
typedef struct accessor {
    const layout* form;
    int count;
    size_t offset, size;
    float min[3], max[3];
} accessor;

// From here on, an int that names an array is an accessor's index.
typedef struct packed_shape {
    int positions, normals;
} packed_shape;

typedef struct packed_mesh {
    packed_shape shape;
    int uvs, joints, weights, indices;
    packed_shape targets[EXPRESSION_COUNT];
} packed_mesh;

typedef struct packed_channel {
    int node;
    const char* path;
    int values;
} packed_channel;

typedef struct packed_clip {
    int times;
    int channel_count;
    packed_channel channels[MAX_CHANNELS];
} packed_clip;

typedef struct pack {
    size_t size; // a multiple of 4
    uint8_t bytes[MAX_PACK_BYTES];
    int accessor_count;
    accessor accessors[MAX_ACCESSORS];
    packed_mesh meshes[MESH_COUNT];
    packed_clip clips[CLIP_COUNT];
    int inverse_binds;
    size_t image_offset, image_size;
} pack;

// `packed` starts as zeros.
void sn_pack_character(pack* packed, const character* panda, const void* png, size_t png_size);
