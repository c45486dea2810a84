// Choosing the nodes that a crowd's members need, and packing them with their clips.
#include "render/crowd_rig.h"

#include "base/diagnostic.h"
#include "gpu/gpu.h"
#include "render/shaders/crowd_interface.h"

#include <string.h>

enum {
    MEMBER_NODE = 0,
    OUTPUTS_PER_INVOCATION = 4, // at most, where one workgroup poses a whole member
};

typedef struct node_plan {
    sn_mat4 fixed;   // from the node's space to its anchor's
    uint32_t anchor; // the nearest node that a clip moves, itself included, or SN_NONE
    bool is_needed;
    uint32_t rig_node;     // if it is needed
    uint32_t weight_track; // the first, or 0 if nothing drawn has its weights
} node_plan;

typedef struct packer {
    const sn_crowd_layout* crowd;
    const sn_model* model;
    sn_packed_rig* rig;
    node_plan* nodes;
    uint32_t* parents; // by rig node; each comes after its parent
} packer;

static bool is_moved(const packer* job, uint32_t node) {
    return job->nodes[node].anchor == node;
}

static void find_anchors(packer* job) {
    const sn_model* model = job->model;
    for (uint32_t node = 0; node < model->nodes.count; node++) {
        job->nodes[node] = (node_plan){.fixed = SN_MAT4_IDENTITY, .anchor = SN_NONE};
    }
    for (uint32_t index = 0; index < model->clips.count; index++) {
        const sn_clip* clip = &model->clips.items[index];
        for (uint32_t i = 0; i < sn_clip_get_channel_count(clip); i++) {
            sn_channel channel = sn_clip_get_channel(clip, i);
            uint32_t node = channel.node.index;
            if (sn_property_moves_node(channel.property) && !model->nodes.items[node].matrix) {
                job->nodes[node].anchor = node;
            }
        }
    }
    for (uint32_t rank = 0; rank < model->nodes.count; rank++) {
        uint32_t index = model->nodes_by_depth[rank].index;
        const sn_node* node = &model->nodes.items[index];
        node_plan* plan = &job->nodes[index];
        if (is_moved(job, index)) {
            continue;
        }
        plan->fixed = node->matrix ? *node->matrix : sn_mat4_from_transform(&node->transform);
        if (node->parent.index != SN_NONE) {
            plan->fixed = sn_mat4_mul(&job->nodes[node->parent.index].fixed, &plan->fixed);
            plan->anchor = job->nodes[node->parent.index].anchor;
        }
    }
}

static bool is_identity(const sn_mat4* matrix) {
    bool same = true;
    for (int i = 0; i < 16; i++) {
        same &= matrix->m[i] == (i % 5 == 0 ? 1.0f : 0.0f);
    }
    return same;
}

// The node that becomes this one's parent in the rig, or SN_NONE for the member.
static uint32_t get_node_above(const packer* job, uint32_t node) {
    if (!is_moved(job, node)) {
        return job->nodes[node].anchor;
    }
    uint32_t parent = job->model->nodes.items[node].parent.index;
    return parent != SN_NONE && is_identity(&job->nodes[parent].fixed) ? job->nodes[parent].anchor : parent;
}

static uint32_t get_rig_node(const packer* job, uint32_t node) {
    return node == SN_NONE ? MEMBER_NODE : job->nodes[node].rig_node;
}

static uint32_t get_anchor(const packer* job, uint32_t node) {
    return node == SN_NONE ? SN_NONE : job->nodes[node].anchor;
}

static void choose_nodes(packer* job) {
    for (uint32_t i = 0; i < job->crowd->transforms.count; i++) {
        uint32_t node = get_anchor(job, job->crowd->transforms.items[i].node);
        for (; node != SN_NONE && !job->nodes[node].is_needed; node = get_node_above(job, node)) {
            job->nodes[node].is_needed = true;
        }
    }
    uint32_t count = 1;
    job->parents[MEMBER_NODE] = SN_NONE;
    for (uint32_t rank = 0; rank < job->model->nodes.count; rank++) {
        uint32_t node = job->model->nodes_by_depth[rank].index;
        if (job->nodes[node].is_needed) {
            job->parents[count] = get_rig_node(job, get_node_above(job, node));
            job->nodes[node].rig_node = count++;
        }
    }
    job->rig->layout.node_count = count;
}

// Each round leaves `parents` pointing four times as far up.
static bool pack_ancestors(packer* job) {
    sn_rig_layout* layout = &job->rig->layout;
    for (bool unlinked = layout->node_count > 1; unlinked; layout->round_count++) {
        uint32_t first;
        if (!sn_packed_rig_append(job->rig, layout->node_count, &first)) {
            return false;
        }
        unlinked = false;
        for (uint32_t node = layout->node_count; node-- > 0;) {
            uint32_t above = job->parents[node];
            for (int i = 0; i < 3; i++) {
                job->rig->cells.items[first + node].words[i] = above;
                above = above == SN_NONE ? SN_NONE : job->parents[above];
            }
            job->parents[node] = above;
            unlinked |= above != SN_NONE;
        }
    }
    return true;
}

static void write_rows(sn_rig_cell* cells, size_t stride, const sn_mat4* matrix) {
    for (size_t row = 0; row < 3; row++) {
        const float* m = matrix->m + row;
        cells[row * stride] = (sn_rig_cell){.floats = {m[0], m[4], m[8], m[12]}};
    }
}

static bool pack_transforms(packer* job) {
    sn_rig_layout* layout = &job->rig->layout;
    size_t count = layout->transform_count;
    if (!sn_packed_rig_append(job->rig, 4 * count, &layout->first_transform)) {
        return false;
    }
    sn_rig_cell* cells = job->rig->cells.items + layout->first_transform;
    for (size_t i = 0; i < count; i++) {
        const sn_transform_source* source = &job->crowd->transforms.items[i];
        sn_mat4 matrix = source->node == SN_NONE ? (sn_mat4)SN_MAT4_IDENTITY : job->nodes[source->node].fixed;
        if (source->inverse_bind) {
            matrix = sn_mat4_mul(&matrix, source->inverse_bind);
        }
        write_rows(&cells[i], count, &matrix);
        cells[3 * count + i].words[0] = get_rig_node(job, get_anchor(job, source->node));
    }
    return true;
}

static bool pack_morphs(packer* job) {
    sn_rig_layout* layout = &job->rig->layout;
    if (!sn_packed_rig_append(job->rig, layout->morph_count, &layout->first_morph)) {
        return false;
    }
    sn_rig_cell* cell = job->rig->cells.items + layout->first_morph;
    layout->track_count = 3 * layout->node_count;
    for (uint32_t i = 0; i < job->crowd->morph_runs.count; i++) {
        const sn_morph_source* run = &job->crowd->morph_runs.items[i];
        job->nodes[run->node].weight_track = layout->track_count;
        for (uint32_t target = 0; target < run->target_count; target++) {
            *cell++ = (sn_rig_cell){{layout->track_count++, target}};
        }
    }
    return true;
}

// `clip` is SN_NONE for the rest pose. The pointer holds until cells are appended.
static sn_rig_cell* get_tracks(const packer* job, uint32_t clip) {
    const sn_rig_layout* layout = &job->rig->layout;
    return job->rig->cells.items + layout->first_track + (size_t)(clip + 1) * layout->track_count;
}

static uint32_t get_track(const packer* job, uint32_t node, sn_property property) {
    return property * job->rig->layout.node_count + job->nodes[node].rig_node;
}

static bool pack_rest(packer* job, uint32_t index) {
    const sn_node* node = &job->model->nodes.items[index];
    const node_plan* plan = &job->nodes[index];
    sn_rig_cell* rest = get_tracks(job, SN_NONE);
    uint32_t target_count =
        plan->weight_track > 0 ? sn_node_count_targets(job->model, (sn_node_id){index}) : 0;
    for (uint32_t target = 0; node->weights && target < target_count; target++) {
        rest[plan->weight_track + target].floats[target % 4] = node->weights[target];
    }
    if (!plan->is_needed) {
        return true;
    }
    if (is_moved(job, index)) {
        const sn_transform* transform = &node->transform;
        memcpy(rest + get_track(job, index, SN_PROPERTY_TRANSLATION), &transform->translation,
               sizeof(sn_vec3));
        memcpy(rest + get_track(job, index, SN_PROPERTY_ROTATION), &transform->rotation, sizeof(sn_quat));
        memcpy(rest + get_track(job, index, SN_PROPERTY_SCALE), &transform->scale, sizeof(sn_vec3));
        return true;
    }
    uint32_t rows = job->rig->cells.count;
    rest[get_track(job, index, SN_PROPERTY_ROTATION)] = (sn_rig_cell){{rows, 0, 0, TRACK_MATRIX}};
    if (!sn_packed_rig_append(job->rig, 3, &rows)) {
        return false;
    }
    write_rows(job->rig->cells.items + rows, 1, &plan->fixed);
    return true;
}

// Four targets of one channel share their keys.
static bool pack_weights(packer* job, uint32_t clip, const sn_channel* channel, uint32_t first_track) {
    uint32_t width = sn_channel_get_width(job->model, channel);
    sn_rig_cell track = {0};
    for (uint32_t i = 0; i < width; i++) {
        if (i % 4 == 0 && !sn_packed_rig_add_track(job->rig, channel, width, i, &track)) {
            return false;
        }
        uint32_t target = channel->property == SN_PROPERTY_WEIGHT ? channel->index : i;
        get_tracks(job, clip)[first_track + target] = track;
    }
    return true;
}

// Crowds play transforms and morph weights.
static bool pack_channel(packer* job, uint32_t clip, const sn_channel* channel) {
    uint32_t node = channel->node.index;
    if (channel->property == SN_PROPERTY_WEIGHTS || channel->property == SN_PROPERTY_WEIGHT) {
        uint32_t first_track = job->nodes[node].weight_track;
        return first_track == 0 || pack_weights(job, clip, channel, first_track);
    }
    if (!sn_property_moves_node(channel->property) || !job->nodes[node].is_needed || !is_moved(job, node)) {
        return true;
    }
    sn_rig_cell track;
    if (!sn_packed_rig_add_track(job->rig, channel, sn_channel_get_width(job->model, channel), 0, &track)) {
        return false;
    }
    get_tracks(job, clip)[get_track(job, node, channel->property)] = track;
    return true;
}

// The shaders read floats, whatever form the model keeps.
static bool expand_channel(packer* job, uint32_t clip_index, uint32_t index) {
    const sn_clip* clip = &job->model->clips.items[clip_index];
    sn_channel channel = sn_clip_get_channel(clip, index);
    if (channel.values) {
        return pack_channel(job, clip_index, &channel);
    }
    float* values = sn_alloc(job->rig->context, channel.value_count, sizeof *values);
    if (!values) {
        return false;
    }
    sn_clip_read_keys(clip, index, 0, channel.key_count, values);
    channel.values = values;
    bool done = pack_channel(job, clip_index, &channel);
    sn_free(job->rig->context, values);
    return done;
}

static bool pack_tracks(packer* job, uint64_t cell_count) {
    sn_rig_layout* layout = &job->rig->layout;
    bool done = sn_packed_rig_append(job->rig, cell_count, &layout->first_track);
    for (uint32_t node = 0; done && node < job->model->nodes.count; node++) {
        done = pack_rest(job, node);
    }
    for (uint32_t index = 0; done && index < job->model->clips.count; index++) {
        const sn_clip* clip = &job->model->clips.items[index];
        memcpy(get_tracks(job, index), get_tracks(job, SN_NONE), layout->track_count * sizeof(sn_rig_cell));
        for (uint32_t channel = 0; done && channel < sn_clip_get_channel_count(clip); channel++) {
            done = expand_channel(job, index, channel);
        }
    }
    return done;
}

static sn_status check_size(uint64_t cell_count, uint64_t max_bytes, sn_diagnostic* error) {
    uint64_t bytes = cell_count * sizeof(sn_rig_cell);
    return bytes <= max_bytes
               ? SN_OK
               : SN_FAIL(
                     error, SN_ERROR_LIMIT,
                     "the nodes and clips of a crowd's model take %llu MiB, more than the device's limit of "
                     "%llu MiB",
                     (unsigned long long)(bytes >> 20) + 1, (unsigned long long)(max_bytes >> 20));
}

static sn_status pack(packer* job, uint64_t max_bytes, sn_diagnostic* error) {
    sn_rig_layout* layout = &job->rig->layout;
    find_anchors(job);
    choose_nodes(job);
    uint32_t output_count = SN_MAX(layout->transform_count, layout->morph_count);
    const uint32_t most = SN_GPU_MAX_GROUPS * CROWD_GROUP_SIZE / 3;
    if (output_count > most || layout->node_count > most) {
        return SN_FAIL(error, SN_ERROR_LIMIT,
                       "a crowd's model has more than %u nodes, joints or morph targets", most);
    }
    layout->members_per_group = SN_MIN(CROWD_GROUP_SIZE / layout->node_count,
                                       OUTPUTS_PER_INVOCATION * CROWD_GROUP_SIZE / output_count);
    if (!pack_ancestors(job) || !pack_transforms(job) || !pack_morphs(job)) {
        return sn_fail_memory(error);
    }
    uint64_t track_cells = (job->model->clips.count + 1ull) * layout->track_count;
    sn_status status = check_size(job->rig->cells.count + track_cells, max_bytes, error);
    if (status == SN_OK && !pack_tracks(job, track_cells)) {
        return sn_fail_memory(error);
    }
    return status == SN_OK ? check_size(job->rig->cells.count, max_bytes, error) : status;
}

sn_status sn_rig_pack(sn_context* context, const sn_crowd_layout* crowd, uint64_t max_bytes,
                      sn_packed_rig* rig, sn_diagnostic* error) {
    *rig = (sn_packed_rig){
        .context = context,
        .layout = {.transform_count = crowd->transforms.count, .morph_count = crowd->morph_count},
        .timelines = {.context = context, .key_size = 2 * sizeof(uint64_t)},
    };
    packer job = {.crowd = crowd, .model = crowd->model, .rig = rig};
    job.nodes = sn_alloc(context, job.model->nodes.count, sizeof *job.nodes);
    job.parents = sn_alloc(context, job.model->nodes.count + 1ull, sizeof *job.parents);
    sn_status status = job.nodes && job.parents ? pack(&job, max_bytes, error) : sn_fail_memory(error);
    sn_free(context, job.nodes);
    sn_free(context, job.parents);
    return status;
}

void sn_packed_rig_free(sn_packed_rig* rig) {
    sn_free(rig->context, rig->cells.items);
    sn_table_free(&rig->timelines);
}
