// Which nodes of a pose are visible, and which are shown.
#include "anim/rig.h"

#include <string.h>

static void find_shown(const sn_rig* rig, const sn_row* pose, bool* shown) {
    const float* visible = (const float*)(pose + rig->row_count);
    for (const sn_slot* slot = rig->slots; slot < rig->slots + rig->node_count; slot++) {
        shown[slot->node] = visible[slot->node] != 0.0f && (slot->parent == SN_NONE || shown[slot->parent]);
    }
}

bool sn_rig_write_visibility_rest(sn_rig* rig, sn_row* rest) {
    const sn_model* model = rig->model;
    for (uint32_t node = 0; node < rig->node_count; node++) {
        sn_rows_get_floats(rest + rig->row_count)[node] = model->nodes.items[node].hidden ? 0.0f : 1.0f;
        rig->can_hide |= model->nodes.items[node].hidden;
    }
    for (uint32_t index = 0; index < model->clips.count; index++) {
        const sn_clip* clip = &model->clips.items[index];
        for (uint32_t channel = 0; channel < clip->channel_count; channel++) {
            rig->can_hide |= clip->channels[channel].property == SN_PROPERTY_VISIBLE;
        }
    }
    if (!rig->can_hide) {
        return true;
    }
    bool* shown = sn_arena_alloc(&rig->arena, rig->node_count, sizeof *shown);
    if (shown) {
        find_shown(rig, rest, shown);
    }
    rig->shown_at_rest = shown;
    return shown != NULL;
}

bool sn_pose_get_visible(const sn_pose* pose, sn_node_id node) {
    return !pose->can_hide || node.index >= pose->rig->node_count ||
           ((const float*)(pose->rows + pose->rig->row_count))[node.index] != 0.0f;
}

void sn_pose_set_visible(sn_pose* pose, sn_node_id node, bool visible) {
    const sn_rig* rig = pose->rig;
    if (node.index >= rig->node_count) {
        return;
    }
    if (!pose->can_hide) {
        memcpy(pose->rows + rig->row_count, rig->rest + rig->row_count, rig->block_count * sizeof(sn_row));
        pose->can_hide = true;
    }
    sn_rows_get_floats(pose->rows + rig->row_count)[node.index] = visible ? 1.0f : 0.0f;
}

void sn_pose_compute_shown(const sn_pose* pose, bool* shown) {
    if (pose->can_hide) {
        find_shown(pose->rig, pose->rows, shown);
        return;
    }
    for (uint32_t node = 0; node < pose->rig->node_count; node++) {
        shown[node] = true;
    }
}
