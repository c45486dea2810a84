// Masks: a weight for each node, in the order of a pose's slots.
#include "anim/layers.h"

#include "base/diagnostic.h"

sn_status sn_mask_create(const sn_rig* rig, sn_mask** mask, sn_diagnostic* error) {
    *mask = NULL;
    if (!rig) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a mask needs a rig");
    }
    *mask = sn_alloc_zeroed(rig->model->context, sizeof **mask / sizeof(sn_row) + rig->block_count,
                            sizeof(sn_row));
    if (!*mask) {
        return sn_fail_memory(error);
    }
    (*mask)->context = rig->model->context;
    (*mask)->rig = rig;
    return SN_OK;
}

void sn_mask_destroy(sn_mask* mask) {
    if (mask) {
        sn_free(mask->context, mask);
    }
}

float sn_mask_get(const sn_mask* mask, sn_node_id node) {
    const sn_rig* rig = mask->rig;
    return node.index < rig->node_count ? ((const float*)mask->rows)[rig->places[node.index].slot] : 0.0f;
}

void sn_mask_set(sn_mask* mask, sn_node_id node, float weight) {
    if (node.index < mask->rig->node_count) {
        sn_rows_get_floats(mask->rows)[mask->rig->places[node.index].slot] = sn_weight_clamp(weight);
    }
}

void sn_mask_set_branch(sn_mask* mask, sn_node_id node, float weight) {
    const sn_rig* rig = mask->rig;
    if (node.index >= rig->node_count) {
        return;
    }
    // Parents come first, so a mark that no weight can equal spreads down the branch in one pass.
    const float mark = -1.0f;
    float* weights = sn_rows_get_floats(mask->rows);
    uint32_t top = rig->places[node.index].slot;
    weights[top] = mark;
    for (uint32_t slot = top + 1; slot < rig->node_count; slot++) {
        if (sn_mask_get(mask, (sn_node_id){rig->slots[slot].parent}) == mark) {
            weights[slot] = mark;
        }
    }
    for (uint32_t slot = top; slot < rig->node_count; slot++) {
        weights[slot] = weights[slot] == mark ? sn_weight_clamp(weight) : weights[slot];
    }
}
