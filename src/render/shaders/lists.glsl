// The tables from which a batch of instances is drawn. Their twins are in batch.h.

// The copies of one level of one shape that wind the same way. It starts as an sn_gpu_draw_command.
struct Draw {
    uint index_count;
    uint instance_count;
    uint first_index;
    uint zeros[2];
    uint first_instance;
    uint triangle_count; // of one copy
    uint first_cluster;  // the cell of its first header
    uint cluster_count;
    uint tag;
    float error;
    uint first_listed; // where its copies' clusters start in the list
};

// Neighbouring draws that one dispatch rasterises.
struct Group {
    uint cluster_dispatch[3];
    uint queue_dispatch[3];
    uint first_draw;
    uint end_draw;
    uint first_listed;
    uint listed_count;
    uint first_queued; // its part of the queue of large triangles
    uint queue_capacity;
    uint queued_count; // may pass the capacity
    uint overflowed;
};

// One cluster of one instance.
struct ListedCluster {
    uint instance;
    uint header; // its cell
    uint tag;
    uint transform; // the instance's, to save a load
};

// The pixels that one dispatch shades.
struct Bin {
    uint dispatch[3];
    uint count;
    uint first;
    uint placed_count;
};

const uint SHADE_GROUP_SIZE = 64u;

// On an H100 two are a few percent faster than one or four.
const uint CLUSTERS_PER_GROUP = 2u;

// A dispatch of at least `count` workgroups that keeps each axis within every device's limit.
uint[3] spread_groups(uint count) {
    uint rows = max((count + 32767u) / 32768u, 1u);
    return uint[3]((count + rows - 1u) / rows, rows, 1u);
}

#define SPREAD_GROUP_INDEX (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x)
