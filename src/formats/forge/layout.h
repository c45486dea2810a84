// The records of forge-gpu's files, which are little-endian and packed, and the limits of its reader.
#pragma once

#include <sinew/material.h>

enum {
    SN_FORGE_MAX_SUBMESHES = 64,
    SN_FORGE_MAX_TARGETS = 8,
    SN_FORGE_MAX_NODES = 4096,
    SN_FORGE_MAX_MESHES = 1024,
    SN_FORGE_MAX_ROOTS = 256,
    SN_FORGE_MAX_SKINS = 64,
    SN_FORGE_MAX_JOINTS = 256,
    SN_FORGE_MAX_CLIPS = 256,
    SN_FORGE_MAX_CHANNELS = 512,
    SN_FORGE_MAX_KEYS = 65536,
    SN_FORGE_MAX_MATERIALS = 256,
    SN_FORGE_INFLUENCES = 4,
};

typedef struct sn_forge_name {
    char text[64];
} sn_forge_name;

// Every binary file starts with this. An index of -1 in any of them reads as SN_NONE.
typedef struct sn_forge_mark {
    char magic[4];
    uint32_t version;
} sn_forge_mark;

// ---- .fmesh

enum {
    SN_FORGE_TANGENTS = 1,
    SN_FORGE_SKINNED = 2,
    SN_FORGE_MORPHS = 4,
};

// Of a morph target's offsets, in their order in the file.
enum {
    SN_FORGE_MORPHS_POSITION = 1,
    SN_FORGE_MORPHS_NORMAL = 2,
    SN_FORGE_MORPHS_TANGENT = 4,
};

typedef struct sn_forge_mesh_header {
    uint32_t vertex_count, stride, level_count, flags, submesh_count, zero;
} sn_forge_mesh_header;

typedef struct sn_forge_submesh {
    uint32_t index_count;
    uint32_t byte_offset; // in the indices
    uint32_t material;
} sn_forge_submesh;

// With all flags. What a flag leaves out takes no room.
typedef struct sn_forge_vertex {
    sn_vec3 position, normal;
    sn_vec2 uv;
    sn_vec4 tangent;
    uint16_t joints[SN_FORGE_INFLUENCES];
    float weights[SN_FORGE_INFLUENCES];
} sn_forge_vertex;

static inline uint32_t sn_forge_get_stride(uint32_t flags) {
    size_t stride = flags & SN_FORGE_SKINNED ? sizeof(sn_forge_vertex) : offsetof(sn_forge_vertex, joints);
    return (uint32_t)(flags & SN_FORGE_TANGENTS ? stride : stride - sizeof(sn_vec4));
}

typedef struct sn_forge_morph_header {
    uint32_t target_count, mask;
} sn_forge_morph_header;

typedef struct sn_forge_target {
    sn_forge_name name;
    float weight;
} sn_forge_target;

// ---- .fscene

typedef struct sn_forge_scene_header {
    uint32_t node_count, mesh_count, root_count, zero;
} sn_forge_scene_header;

typedef struct sn_forge_mesh {
    uint32_t first_submesh, submesh_count;
} sn_forge_mesh;

typedef struct sn_forge_node {
    sn_forge_name name;
    uint32_t parent, mesh, skin;
    uint32_t first_child, child_count;
    uint32_t has_transform; // 0: only the matrix is valid
    sn_transform transform;
    sn_mat4 matrix;
} sn_forge_node;

// ---- .fskin

typedef struct sn_forge_skin {
    sn_forge_name name;
    uint32_t joint_count, root;
} sn_forge_skin;

// ---- .fanim

typedef struct sn_forge_clip {
    sn_forge_name name;
    float duration;
    uint32_t sampler_count, channel_count;
} sn_forge_clip;

typedef struct sn_forge_sampler {
    uint32_t key_count, width;
    uint32_t interpolation; // the first two of sn_interpolation
} sn_forge_sampler;

typedef struct sn_forge_channel {
    uint32_t node;
    uint32_t property; // the first four of sn_property
    uint32_t sampler;
} sn_forge_channel;

_Static_assert(sizeof(sn_forge_vertex) == 72 && sizeof(sn_forge_node) == 192, "these are the files' layout");

// ---- .fmat

// A key whose value is numbers or the path of a texture.
typedef struct sn_forge_key {
    const char* name;
    uint32_t width; // 0 for a texture
    size_t place;   // the offset in sn_material_values, or the sn_map
} sn_forge_key;

// In the order in which they are written, between "name" and "alpha_mode".
// clang-format off
#define SN_FORGE_MATERIAL_KEYS { \
    {"base_color_factor", 4, offsetof(sn_material_values, base_color)}, \
    {"base_color_texture", 0, SN_MAP_BASE_COLOR}, \
    {"metallic_factor", 1, offsetof(sn_material_values, metallic)}, \
    {"roughness_factor", 1, offsetof(sn_material_values, roughness)}, \
    {"metallic_roughness_texture", 0, SN_MAP_METALLIC_ROUGHNESS}, \
    {"normal_texture", 0, SN_MAP_NORMAL}, \
    {"normal_scale", 1, offsetof(sn_material_values, normal_scale)}, \
    {"occlusion_texture", 0, SN_MAP_OCCLUSION}, \
    {"occlusion_strength", 1, offsetof(sn_material_values, occlusion_strength)}, \
    {"emissive_factor", 3, offsetof(sn_material_values, emissive)}, \
    {"emissive_texture", 0, SN_MAP_EMISSIVE}}
#define SN_FORGE_ALPHA_MODES {"OPAQUE", "MASK", "BLEND"}
// clang-format on
