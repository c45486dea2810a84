// Starting a strand. What played before keeps the weights that it has at that moment, so nothing pops.
#include "anim/animator/animator.h"

// The strand's weights move to the end with it, for the next to use.
static void drop_strand(sn_player* player, uint32_t index) {
    sn_strand dropped = player->strands[index];
    player->strand_count--;
    memmove(&player->strands[index], &player->strands[index + 1],
            (player->strand_count - index) * sizeof dropped);
    player->strands[player->strand_count] = dropped;
}

void sn_player_end_fade(sn_player* player) {
    while (player->strand_count > 1) {
        drop_strand(player, 0);
    }
    player->frozen_weight = 0.0f;
    player->faded = 1.0;
}

static void freeze_strand(sn_animator* animator, sn_player* player, const sn_strand* strand) {
    float total = player->frozen_weight + strand->held_weight;
    sn_stack_pose room;
    sn_pose* spare = sn_animator_get_scratch(animator, 0, animator->graph->rig, &room);
    sn_pose_sum sum = {.pose = player->frozen};
    if (player->frozen_weight > 0.0f) {
        sn_pose_sum_add(&sum, player->frozen, player->frozen_weight / total);
    }
    // Left unfinished, it adds to the layer's sum just what its parts did.
    sn_strand_add_to_sum(strand, animator->graph->root, strand->held_weight / total, &sum, spare);
    player->frozen_weight = total;
}

static void make_room(sn_animator* animator, sn_player* player) {
    uint32_t lightest = SN_NONE;
    for (uint32_t i = 0; i < player->strand_count; i++) {
        const sn_strand* strand = &player->strands[i];
        bool is_lighter = lightest == SN_NONE || strand->held_weight < player->strands[lightest].held_weight;
        lightest = strand->state->clip_count > 0 && is_lighter ? i : lightest;
    }
    freeze_strand(animator, player, &player->strands[lightest]);
    drop_strand(player, lightest);
}

// Voices with no weight go, and those that play nothing become one.
static void hold_weights(sn_player* player) {
    for (uint32_t i = 0; i < player->strand_count; i++) {
        player->strands[i].held_weight = sn_player_get_weight(player, i, player->faded);
    }
    player->frozen_weight *= (float)(1.0 - player->faded);
    sn_strand* silent = NULL;
    for (uint32_t i = 0; i < player->strand_count;) {
        sn_strand* strand = &player->strands[i];
        bool is_silent = strand->state->clip_count == 0;
        if (is_silent && silent) {
            silent->held_weight += strand->held_weight;
        } else if (strand->held_weight > 0.0f) {
            silent = is_silent ? strand : silent;
            i++;
            continue;
        }
        drop_strand(player, i);
    }
}

sn_strand* sn_animator_start(sn_animator* animator, uint32_t layer, const sn_graph_state* state, float fade) {
    sn_player* player = &animator->players[layer];
    if (fade > 0.0f) {
        hold_weights(player);
        if (player->strand_count == SN_MAX_STRANDS) {
            make_room(animator, player);
        }
    } else {
        player->strand_count = 0;
        player->frozen_weight = 0.0f;
    }
    player->fade_seconds = fade;
    player->faded = fade > 0.0f ? 0.0 : 1.0;
    sn_strand* strand = &player->strands[player->strand_count++];
    *strand = (sn_strand){.weights = strand->weights, .leader = SN_NONE};
    sn_strand_assign(strand, state, state->loop, state->speed, animator->values);
    animator->changed = true;
    return strand;
}
