// An animator's pose: each layer's strands are summed, and the layers laid over each other.
#include "anim/animator/animator.h"

sn_pose* sn_animator_get_scratch(sn_animator* animator, uint32_t index, const sn_rig* rig,
                                 sn_stack_pose* room) {
    sn_pose* pose = animator->scratch[index] ? animator->scratch[index] : &room->pose;
    pose->rig = rig;
    return pose;
}

// The share of the layer that plays clips. Through the rest, the layers below show.
static float get_sounding_weight(const sn_player* player) {
    float silent = 0.0f, sounding = player->frozen_weight * (float)(1.0 - player->faded);
    for (uint32_t i = 0; i < player->strand_count; i++) {
        float weight = sn_player_get_weight(player, i, player->faded);
        bool sounds = player->strands[i].state->clip_count > 0;
        sounding += sounds ? weight : 0.0f;
        silent += sounds ? 0.0f : weight;
    }
    return silent > 0.0f ? sounding : 1.0f;
}

// False if every share was too small to count.
static bool sum_strands(const sn_player* player, const sn_root_motion* root, float sounding, sn_pose* pose,
                        sn_pose* spare) {
    sn_pose_sum sum = {.pose = pose};
    for (uint32_t i = 0; i < player->strand_count; i++) {
        float weight = sn_player_get_weight(player, i, player->faded) / sounding;
        sn_strand_add_to_sum(&player->strands[i], root, weight, &sum, spare);
    }
    float frozen = player->frozen_weight * (float)(1.0 - player->faded) / sounding;
    if (frozen > 0.0f) {
        sn_pose_sum_add(&sum, player->frozen, frozen);
        sum.first_weight = 0.0f; // alone too, it needs finishing
    }
    sn_pose_sum_finish(&sum);
    return sum.heaviest > 0.0f;
}

// Among a thousand characters these have left the cache. They arrive while the clips are sampled.
static void fetch_adjustments(const sn_animator* animator) {
    const char* bytes = (const char*)animator->adjustments.items;
    for (size_t at = 0; at < animator->adjustments.count * sizeof(sn_adjustment); at += SN_ALIGNMENT) {
        __builtin_prefetch(bytes + at);
    }
    __builtin_prefetch(&animator->footing);
}

void sn_animator_compute_pose(sn_animator* animator, const sn_mat4* placement, sn_pose* pose) {
    const sn_graph* graph = animator->graph;
    if (pose->rig->model != graph->model) {
        return;
    }
    fetch_adjustments(animator);
    sn_stack_pose first_room, second_room;
    sn_pose* summed = sn_animator_get_scratch(animator, 0, pose->rig, &first_room);
    sn_pose* spare = sn_animator_get_scratch(animator, 1, pose->rig, &second_room);
    for (uint32_t i = 0; i < graph->layer_count; i++) {
        const sn_graph_layer* layer = &graph->layers[i];
        const sn_player* player = &animator->players[i];
        float sounding = get_sounding_weight(player);
        float weight = sounding * sn_animator_get_layer_weight(animator, i);
        if (weight >= 1.0f && !layer->mask && !layer->additive) {
            sum_strands(player, graph->root, sounding, pose, spare);
            continue;
        }
        if (i == 0) {
            sn_pose_sample(pose, (sn_clip_id){SN_NONE}, 0.0f);
        }
        if (weight == 0.0f || !sum_strands(player, graph->root, sounding, summed, spare)) {
            continue;
        }
        if (layer->additive) {
            sn_pose_add(pose, summed, layer->reference, weight, layer->mask);
        } else {
            sn_pose_override(pose, summed, weight, layer->mask);
        }
    }
    sn_animator_adjust(animator, placement, pose);
    animator->unsettled_seconds = 0.0f;
    animator->changed = false;
}
