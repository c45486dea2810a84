// Mixing poses and laying one over another: the checked way into the kernels, and what they leave out.
#include "anim/layers.h"

#include <math.h>
#include <string.h>

static bool fits(const sn_pose* pose, const sn_rig* other) {
    return pose->rig->model == other->model;
}

static void copy_visibility(sn_pose* pose, const sn_pose* source) {
    const sn_rig* rig = pose->rig;
    if (source->can_hide) {
        memmove(pose->rows + rig->row_count, source->rows + rig->row_count,
                rig->block_count * sizeof(sn_row));
    }
    pose->can_hide = source->can_hide;
}

void sn_pose_sum_add(sn_pose_sum* sum, const sn_pose* source, float weight) {
    if (sum->heaviest == 0.0f) {
        if (source != sum->pose) {
            sn_pose_copy(sum->pose, source);
        }
        sum->first_weight = sum->heaviest = weight;
        return;
    }
    const sn_rig* rig = sum->pose->rig;
    float keep = sum->first_weight > 0.0f ? sum->first_weight : 1.0f;
    rig->layer_kernels.accumulate(rig, source->rows, keep, weight, sum->pose->rows);
    sum->first_weight = 0.0f;
    if (weight > sum->heaviest) {
        sum->heaviest = weight;
        copy_visibility(sum->pose, source);
    }
}

void sn_pose_sum_finish(const sn_pose_sum* sum) {
    if (sum->heaviest > 0.0f && sum->first_weight == 0.0f) {
        sum->pose->rig->layer_kernels.normalize(sum->pose->rig, sum->pose->rows);
    }
}

static double read_weight(float weight) {
    return weight > 0.0f && isfinite(weight) ? weight : 0.0;
}

static void add_share(sn_pose_sum* sum, const sn_pose* source, double share) {
    if ((float)share > 0.0f) {
        sn_pose_sum_add(sum, source, (float)share);
    }
}

void sn_pose_mix(sn_pose* pose, uint32_t count, const sn_pose* const* poses, const float* weights) {
    double total = 0.0, own = 0.0;
    for (uint32_t i = 0; i < count; i++) {
        if (!fits(pose, poses[i]->rig)) {
            return;
        }
        total += read_weight(weights[i]);
        own += poses[i] == pose ? read_weight(weights[i]) : 0.0;
    }
    if (total == 0.0) {
        return;
    }
    sn_pose_sum sum = {.pose = pose};
    add_share(&sum, pose, own / total); // first, before it is written over
    for (uint32_t i = 0; i < count; i++) {
        add_share(&sum, poses[i], poses[i] == pose ? 0.0 : read_weight(weights[i]) / total);
    }
    sn_pose_sum_finish(&sum);
}

// Lays plain numbers over the pose's. With no `reference` they override, and with one they add.
static void layer_rows(sn_pose* pose, const sn_row* layer, const sn_row* reference, size_t first, size_t end,
                       float share) {
    for (size_t row = first; share > 0.0f && row < end; row++) {
        float* values = pose->rows[row].lanes;
        const float* from = reference ? reference[row].lanes : values;
        const float* to = layer[row].lanes;
        bool replaces = !reference && share >= 1.0f;
        for (uint32_t lane = 0; lane < SN_ROW_LANES; lane++) {
            values[lane] = replaces ? to[lane] : values[lane] + (to[lane] - from[lane]) * share;
        }
    }
}

// Morph weights, and what clips drive of materials, lights and cameras.
static void layer_numbers(sn_pose* pose, const sn_row* layer, const sn_row* reference, float weight,
                          const sn_mask* mask) {
    const sn_rig* rig = pose->rig;
    uint32_t first_weight_row = rig->block_count * SN_BLOCK_ROWS;
    if (!mask) {
        layer_rows(pose, layer, reference, first_weight_row, rig->row_count, weight);
        return;
    }
    for (sn_node_id node = {0}; first_weight_row < rig->first_driven_row && node.index < rig->node_count;
         node.index++) {
        sn_node_place place = rig->places[node.index];
        if (place.weight_count > 0) {
            layer_rows(pose, layer, reference, place.weight_row,
                       place.weight_row + sn_rows_count_for(place.weight_count),
                       weight * sn_mask_get(mask, node));
        }
    }
}

static bool takes_layer(const sn_pose* pose, const sn_pose* layer, float weight, const sn_mask* mask) {
    return weight > 0.0f && fits(pose, layer->rig) && (!mask || fits(pose, mask->rig));
}

void sn_pose_override(sn_pose* pose, const sn_pose* layer, float weight, const sn_mask* mask) {
    const sn_rig* rig = pose->rig;
    weight = sn_weight_clamp(weight);
    if (!takes_layer(pose, layer, weight, mask)) {
        return;
    }
    rig->layer_kernels.override(rig, layer->rows, weight, mask ? mask->rows : NULL, pose->rows);
    layer_numbers(pose, layer->rows, NULL, weight, mask);
    for (sn_node_id node = {0}; (pose->can_hide || layer->can_hide) && node.index < rig->node_count;
         node.index++) {
        if (weight * (mask ? sn_mask_get(mask, node) : 1.0f) >= 0.5f) {
            sn_pose_set_visible(pose, node, sn_pose_get_visible(layer, node));
        }
    }
}

void sn_pose_add(sn_pose* pose, const sn_pose* layer, const sn_pose* reference, float weight,
                 const sn_mask* mask) {
    const sn_rig* rig = pose->rig;
    weight = sn_weight_clamp(weight);
    if (!takes_layer(pose, layer, weight, mask) || (reference && !fits(pose, reference->rig))) {
        return;
    }
    const sn_row* from = reference ? reference->rows : rig->rest;
    rig->layer_kernels.add(rig, layer->rows, from, weight, mask ? mask->rows : NULL, pose->rows);
    layer_numbers(pose, layer->rows, from, weight, mask);
}

uint32_t sn_node_find_target(const sn_model* model, sn_node_id node, const char* name) {
    const sn_mesh* mesh = sn_model_get_mesh(model, model->nodes.items[node.index].mesh);
    for (uint32_t target = 0; name && mesh && mesh->target_names && target < mesh->target_count; target++) {
        if (mesh->target_names[target] && strcmp(mesh->target_names[target], name) == 0) {
            return target;
        }
    }
    return SN_NONE;
}

bool sn_pose_set_morph(sn_pose* pose, const char* name, float weight) {
    bool found = false;
    for (sn_node_id node = {0}; node.index < pose->rig->node_count; node.index++) {
        uint32_t target = sn_node_find_target(pose->rig->model, node, name);
        sn_pose_set_weight(pose, node, target, weight);
        found |= target != SN_NONE;
    }
    return found;
}
