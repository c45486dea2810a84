// The inside of rigs and poses.
//
// A pose is a list of rows of eight floats. Nodes take slots after their parents, and each eight slots make a
// block of ten rows, one for each number of a transform, so one instruction works on eight nodes. The morph
// weights follow the blocks, each node's starting a row of its own. Then comes a row for each property of a
// material, a light or a camera that some clip drives. Last is a float for each node, 0 if it is hidden; a
// pose in which nothing can be hidden leaves those rows alone.
#pragma once

#include "anim/timeline.h"
#include "model/packed.h"

#include <sinew/anim.h>

#define SN_ROW_LANES 8u

// Where each property starts in a block.
#define SN_TRANSLATION_ROW 0u
#define SN_ROTATION_ROW 3u
#define SN_SCALE_ROW 7u
#define SN_BLOCK_ROWS 10u

// Names a function of a file that is compiled once for each processor.
#if defined(SN_COMPILING_AVX2_KERNELS)
#define SN_KERNEL(name) name##_avx2
#else
#define SN_KERNEL(name) name##_portable
#endif

typedef struct sn_row {
    _Alignas(32) float lanes[SN_ROW_LANES];
} sn_row;

typedef enum sn_track_kind {
    SN_TRACK_LERP,
    SN_TRACK_SLERP,
    SN_TRACK_CUBIC,
    SN_TRACK_CUBIC_ROTATION,
} sn_track_kind;

// One property of one block, or the weights of one node, over time. Its lanes share their key times.
typedef struct sn_track {
    const sn_timeline* timeline; // NULL for a constant, which is a lerp of one key
    // [key][row]. Cubic: a row that is 1 in the lanes to write, then [key][row][power of the fraction].
    const sn_row* values;
    uint32_t first_row; // in the pose
    uint32_t row_count;
    sn_track_kind kind;
    uint32_t slerp_terms;
} sn_track;

// Tracks with one timeline, which is searched once for them all.
typedef struct sn_track_group {
    const sn_timeline* timeline;
    const sn_track* tracks;
    uint32_t track_count;
    uint32_t slerp_terms; // the most of any track
} sn_track_group;

// Played in order over the rest pose. Cubic tracks come last, to write over some lanes of the others.
typedef struct sn_baked_clip {
    const sn_track_group* groups;
    uint32_t group_count;
} sn_baked_clip;

typedef struct sn_slot {
    uint32_t node;
    uint32_t parent;       // a node, or SN_NONE
    const sn_mat4* matrix; // where the node stays at one that no transform can express
} sn_slot;

// Where a node is in a pose.
typedef struct sn_node_place {
    uint32_t slot;
    uint32_t weight_row;
    uint32_t weight_count;
} sn_node_place;

// A property of a material, a light or a camera.
typedef struct sn_driven {
    uint32_t owner; // an sn_owner
    uint32_t index;
    uint32_t offset; // as sn_channel_get_offset
    uint32_t width;
} sn_driven;

// One implementation of the steps. Their arguments have been checked, and `sample` is given a pose at rest.
typedef struct sn_kernels {
    const char* name;
    void (*sample)(const sn_rig* rig, uint32_t clip, float time, sn_row* pose);
    void (*blend)(const sn_rig* rig, const sn_row* a, const sn_row* b, float weight, sn_row* pose);
    void (*compute_world)(const sn_rig* rig, const sn_row* pose, const sn_mat4* placement, sn_mat4* world);
    void (*compute_palette)(const sn_skin* skin, const sn_mat4* world, sn_mat4* palette);
} sn_kernels;

// Likewise for sums and layers. A mask may be NULL.
typedef struct sn_layer_kernels {
    void (*accumulate)(const sn_rig* rig, const sn_row* source, float keep, float weight, sn_row* sum);
    void (*normalize)(const sn_rig* rig, sn_row* pose);
    void (*override)(const sn_rig* rig, const sn_row* layer, float weight, const sn_row* mask, sn_row* pose);
    void (*add)(const sn_rig* rig, const sn_row* layer, const sn_row* reference, float weight,
                const sn_row* mask, sn_row* pose);
} sn_layer_kernels;

struct sn_rig {
    const sn_model* model;
    sn_kernels kernels;
    sn_layer_kernels layer_kernels;
    sn_arena arena;
    uint32_t node_count;
    uint32_t block_count;
    uint32_t row_count; // but for those of visibility, of which there are `block_count`
    uint32_t first_driven_row;
    SN_ARRAY(sn_driven) driven; // in rising order, one a row
    bool can_hide;              // a node is hidden at rest, or a clip drives one's visibility
    const bool* shown_at_rest;  // by node; NULL unless `can_hide`
    const sn_slot* slots;
    const sn_node_place* places; // by node
    const sn_row* rest;
    const sn_baked_clip* clips; // NULL on the scalar path
};

// All rigs of one model lay their poses out alike.
struct sn_pose {
    sn_context* context; // so that it can be destroyed after its rig
    const sn_rig* rig;
    bool can_hide; // false: all nodes are visible, and their rows mean nothing
    sn_row rows[];
};

sn_kernels sn_kernels_get_scalar(void);
sn_kernels sn_kernels_get_portable(void);
sn_kernels sn_kernels_get_avx2(void);
sn_layer_kernels sn_layer_kernels_get_portable(void);
sn_layer_kernels sn_layer_kernels_get_avx2(void);

// Writes a clip's packed channels over the pose.
void sn_sample_packed_portable(const sn_rig* rig, const void* block, float time, sn_row* pose);
void sn_sample_packed_avx2(const sn_rig* rig, const void* block, float time, sn_row* pose);

// Writes the value of one channel of the model, exactly and on any path. It must have its `values`.
void sn_rig_sample_channel(const sn_rig* rig, const sn_channel* channel, float time, sn_row* pose);

// The value of such a channel that moves a node. Unless it is a rotation, w is zero.
sn_quat sn_channel_sample_transform(const sn_channel* channel, float time);

// A channel that has its `values`, and equals that of sn_clip_get_channel at this time. It may point to
// `room`.
sn_channel sn_clip_get_channel_at(const sn_clip* clip, uint32_t index, float time, float room[8]);

// The terms that slerp needs for an arc of which `y` is one minus the cosine.
uint32_t sn_slerp_count_terms(double y);

// Rows that start a cache line and live as long as the rig. NULL if memory ran out.
sn_row* sn_rig_allocate_rows(sn_rig* rig, size_t count);

// Fills in `clips`. False if memory ran out.
bool sn_rig_bake_clips(sn_rig* rig);

// Fills in `driven`. False if memory ran out.
bool sn_rig_list_driven(sn_rig* rig);
void sn_rig_write_driven_rest(const sn_rig* rig, sn_row* rest);
uint32_t sn_rig_find_driven_row(const sn_rig* rig, const sn_channel* channel);
bool sn_rig_drives_material(const sn_rig* rig, sn_material_id material);

// Writes the rows of visibility, and fills in `can_hide` and `shown_at_rest`. False if memory ran out.
bool sn_rig_write_visibility_rest(sn_rig* rig, sn_row* rest);

sn_transform sn_rows_get_transform(const sn_row* pose, uint32_t slot);
void sn_rows_set_transform(sn_row* pose, uint32_t slot, const sn_transform* transform);

// Rows as one run of floats.
static inline float* sn_rows_get_floats(sn_row* rows) {
    return (float*)rows;
}

static inline size_t sn_rows_count_for(size_t float_count) {
    return (float_count + SN_ROW_LANES - 1) / SN_ROW_LANES;
}

// Where a channel's value goes in a pose: component i is float `lane + i * stride` from the start of `row`.
typedef struct sn_target {
    uint32_t row;
    uint32_t row_count;
    uint32_t lane;
    uint32_t stride;
    uint32_t width; // components
} sn_target;

sn_target sn_rig_get_target(const sn_rig* rig, const sn_channel* channel);
