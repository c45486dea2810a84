// Turns sheets into vertices and poses into channels, and lays them out in one buffer.
#include "pack.h"
#include "atlas.h"

#include "base/memory.h"

#include <assert.h>
#include <string.h>

enum {
    UNSIGNED_BYTE = 5121,
    UNSIGNED_SHORT = 5123,
    FLOAT = 5126,
    VERTEX_BUFFER = 34962,
    INDEX_BUFFER = 34963,
};

static const layout position_layout = {"VEC3", 3, FLOAT, 4, VERTEX_BUFFER, true};
static const layout normal_layout = {"VEC3", 3, FLOAT, 4, VERTEX_BUFFER, false};
static const layout uv_layout = {"VEC2", 2, FLOAT, 4, VERTEX_BUFFER, false};
static const layout joint_layout = {"VEC4", 4, UNSIGNED_BYTE, 1, VERTEX_BUFFER, false};
static const layout weight_layout = {"VEC4", 4, FLOAT, 4, VERTEX_BUFFER, false};
static const layout index_layout = {"SCALAR", 1, UNSIGNED_SHORT, 2, INDEX_BUFFER, false};
static const layout time_layout = {"SCALAR", 1, FLOAT, 4, 0, true};
static const layout scalar_layout = {"SCALAR", 1, FLOAT, 4, 0, false};
static const layout vector_layout = {"VEC3", 3, FLOAT, 4, 0, false};
static const layout rotation_layout = {"VEC4", 4, FLOAT, 4, 0, false};
static const layout matrix_layout = {"MAT4", 16, FLOAT, 4, 0, false};

static size_t append(pack* packed, const void* bytes, size_t size) {
    size_t offset = packed->size;
    packed->size = sn_align_up(offset + size, 4);
    assert(packed->size <= MAX_PACK_BYTES);
    memcpy(packed->bytes + offset, bytes, size);
    return offset;
}

static int add_accessor(pack* packed, const layout* form, const void* elements, int count) {
    assert(packed->accessor_count < MAX_ACCESSORS);
    accessor* added = &packed->accessors[packed->accessor_count];
    size_t size = (size_t)count * (size_t)form->width * (size_t)form->component_size;
    *added = (accessor){form, count, .offset = append(packed, elements, size), .size = size};
    for (int i = 0; form->is_bounded && i < count * form->width; i++) {
        float value = ((const float*)elements)[i];
        int axis = i % form->width;
        added->min[axis] = i == axis ? value : fminf(added->min[axis], value);
        added->max[axis] = i == axis ? value : fmaxf(added->max[axis], value);
    }
    return packed->accessor_count++;
}

enum {
    MAX_VERTICES = 2 * MAX_POINTS,
    MAX_INDICES = 6 * MAX_POINTS,
    INFLUENCES = 4,
};

// A point is several vertices where the texture has a seam.
typedef struct vertex_list {
    int count, index_count;
    int points[MAX_VERTICES];
    sn_vec2 uvs[MAX_VERTICES];
    uint16_t indices[MAX_INDICES];
} vertex_list;

static void list_vertices(vertex_list* list, const sheet* grid) {
    triangle triangles[MAX_SHEET_TRIANGLES];
    int triangle_count = sn_sheet_list_triangles(grid, triangles);
    int numbers[MAX_ROWS][MAX_COLUMNS + 1] = {0}; // from 1
    for (int i = 0; i < 3 * triangle_count; i++) {
        assert(list->count < MAX_VERTICES && list->index_count < MAX_INDICES);
        corner at = triangles[i / 3].corners[i % 3];
        if (numbers[at.row][at.column] == 0) {
            list->points[list->count] = point_at(grid, at);
            list->uvs[list->count] = sn_atlas_get_uv(grid, at);
            numbers[at.row][at.column] = ++list->count;
        }
        list->indices[list->index_count++] = (uint16_t)(numbers[at.row][at.column] - 1);
    }
}

// With a `base`, the differences from it.
static packed_shape pack_shape(pack* packed, const vertex_list* list, const figure* shape,
                               const figure* base) {
    static const point origin;
    sn_vec3 positions[MAX_VERTICES];
    sn_vec3 normals[MAX_VERTICES];
    for (int i = 0; i < list->count; i++) {
        const point* from = base ? &base->points[list->points[i]] : &origin;
        positions[i] = sn_vec3_sub(shape->points[list->points[i]].position, from->position);
        normals[i] = sn_vec3_sub(shape->points[list->points[i]].normal, from->normal);
    }
    packed_shape arrays = {.positions = add_accessor(packed, &position_layout, positions, list->count)};
    arrays.normals = add_accessor(packed, &normal_layout, normals, list->count);
    return arrays;
}

// All weights are lowered by the largest that is dropped, so that a joint fades out and leaves no crease.
static void choose_influences(point skin, uint8_t joints[INFLUENCES], float weights[INFLUENCES]) {
    float dropped = 0;
    for (int rank = 0; rank <= INFLUENCES; rank++) {
        int heaviest = 0;
        for (int id = 0; id < JOINT_COUNT; id++) {
            heaviest = skin.weights[id] > skin.weights[heaviest] ? id : heaviest;
        }
        dropped = skin.weights[heaviest];
        skin.weights[heaviest] = 0;
        if (rank < INFLUENCES) {
            joints[rank] = (uint8_t)heaviest;
            weights[rank] = dropped;
        }
    }
    float sum = weights[0] + weights[1] + weights[2] + weights[3] - INFLUENCES * dropped;
    for (int i = 0; i < INFLUENCES; i++) {
        weights[i] = (weights[i] - dropped) / sum;
        joints[i] = weights[i] > 0 ? joints[i] : 0;
    }
}

static void pack_mesh(pack* packed, const character* panda, mesh_id id) {
    const figure* rest = &panda->rest;
    vertex_list list = {0};
    for (const sheet* grid = rest->sheets; grid < rest->sheets + rest->sheet_count; grid++) {
        if ((is_on_face(grid->part) ? FACE : FUR) == id) {
            list_vertices(&list, grid);
        }
    }
    uint8_t joints[MAX_VERTICES][INFLUENCES];
    float weights[MAX_VERTICES][INFLUENCES];
    for (int i = 0; i < list.count; i++) {
        choose_influences(rest->points[list.points[i]], joints[i], weights[i]);
    }

    packed_mesh* mesh = &packed->meshes[id];
    mesh->shape = pack_shape(packed, &list, rest, NULL);
    mesh->uvs = add_accessor(packed, &uv_layout, list.uvs, list.count);
    mesh->joints = add_accessor(packed, &joint_layout, joints, list.count);
    mesh->weights = add_accessor(packed, &weight_layout, weights, list.count);
    mesh->indices = add_accessor(packed, &index_layout, list.indices, list.index_count);
    for (int target = 0; id == FACE && target < EXPRESSION_COUNT; target++) {
        mesh->targets[target] = pack_shape(packed, &list, &panda->expressions[target], rest);
    }
}

static void add_channel(packed_clip* channels, int node, const char* path, int values) {
    channels->channels[channels->channel_count++] = (packed_channel){node, path, values};
}

// Every clip drives every channel, so that no player carries part of one clip into the next.
static void pack_clip(pack* packed, const skeleton* bones, const clip* motion, packed_clip* channels) {
    int count = motion->key_count;
    float times[MAX_KEYS];
    sn_vec3 scales[MAX_KEYS];
    sn_vec3 hips[MAX_KEYS];
    float weights[MAX_KEYS][EXPRESSION_COUNT];
    for (int k = 0; k < count; k++) {
        const posture* key = &motion->keys[k];
        float girth = 1 / sqrtf(key->stretch);
        times[k] = motion->duration * ratio(k, count - 1);
        scales[k] = sn_vec3_make(girth, key->stretch, girth);
        hips[k] = sn_vec3_add(sn_skeleton_get_offset(bones, HIPS), key->shift);
        memcpy(weights[k], key->expressions, sizeof weights[k]);
    }
    channels->times = add_accessor(packed, &time_layout, times, count);
    add_channel(channels, ROOT, "scale", add_accessor(packed, &vector_layout, scales, count));
    add_channel(channels, HIPS, "translation", add_accessor(packed, &vector_layout, hips, count));
    add_channel(channels, MESH_NODE(FACE), "weights",
                add_accessor(packed, &scalar_layout, weights, count * EXPRESSION_COUNT));
    for (int id = HIPS; id < JOINT_COUNT; id++) {
        sn_quat rotations[MAX_KEYS];
        for (int k = 0; k < count; k++) {
            rotations[k] = motion->keys[k].rotations[id];
        }
        add_channel(channels, id, "rotation", add_accessor(packed, &rotation_layout, rotations, count));
    }
}

void sn_pack_character(pack* packed, const character* panda, const void* png, size_t png_size) {
    pack_mesh(packed, panda, FUR);
    pack_mesh(packed, panda, FACE);

    sn_mat4 inverse_binds[JOINT_COUNT];
    for (int id = 0; id < JOINT_COUNT; id++) {
        sn_transform to_joint = SN_TRANSFORM_IDENTITY;
        to_joint.translation = sn_vec3_scale(panda->bones.joints[id].position, -1);
        inverse_binds[id] = sn_mat4_from_transform(&to_joint);
    }
    packed->inverse_binds = add_accessor(packed, &matrix_layout, inverse_binds, JOINT_COUNT);

    for (int i = 0; i < CLIP_COUNT; i++) {
        pack_clip(packed, &panda->bones, &panda->clips[i], &packed->clips[i]);
    }
    packed->image_offset = append(packed, png, png_size);
    packed->image_size = png_size;
}
