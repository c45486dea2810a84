// A batch: the draws that are in the GPU's working buffers at one time. The GPU's own structs are the twins
// of those in lists.glsl, which says what their fields mean.
#pragma once

#include "base/array.h"
#include "gpu/gpu.h"
#include "render/shaders/interface.h"

// Of one batch: a triangle's number, plus one, must fit 32 bits.
#define SN_MAX_LISTED_CLUSTERS (UINT32_MAX >> TRIANGLE_BITS)

typedef struct sn_batch_draw {
    sn_gpu_draw_command command;
    uint32_t first_instance;
    uint32_t triangle_count;
    uint32_t first_cluster, cluster_count;
    uint32_t tag;
    float error;
    uint32_t first_listed;
} sn_batch_draw;

typedef struct sn_batch_group {
    uint32_t cluster_dispatch[3], queue_dispatch[3];
    uint32_t first_draw, end_draw;
    uint32_t first_listed, listed_count;
    uint32_t first_queued, queue_capacity, queued_count, overflowed;
} sn_batch_group;

// The twin of Part in choose_levels.comp.
typedef struct sn_batch_part {
    uint32_t first_draw, level_count;
    uint32_t values;
    uint32_t transform, winding_transform;
    uint32_t first_morph, morph_count;
    float scale;
} sn_batch_part;

enum {
    SN_LISTED_CLUSTER_BYTES = 16,
};

// What the CPU knows of a draw.
typedef struct sn_batch_source {
    uint32_t shape, level;
    uint32_t most_instances;
} sn_batch_source;

typedef struct sn_batch {
    SN_ARRAY(sn_batch_draw) draws;
    SN_ARRAY(sn_batch_source) sources; // one for each draw
    SN_ARRAY(sn_batch_part) parts;     // of a crowd
    SN_ARRAY(sn_batch_group) groups;   // for the compute rasteriser
    uint64_t most_clusters;
} sn_batch;

void sn_batch_clear(sn_batch* batch);
void sn_batch_free(sn_context* context, sn_batch* batch);
