// An animator's memory, and what the game tells it to play.
#include "anim/animator/animator.h"

// The animator, its players, its parameters and its strands' weights lie together, since every frame reads
// them.
static sn_animator* allocate_block(const sn_graph* graph) {
    size_t weight_count = (size_t)graph->layer_count * SN_MAX_STRANDS * graph->most_clips;
    sn_animator* made = sn_alloc_zeroed(graph->model->context, 1,
                                        sizeof *made + graph->layer_count * sizeof(sn_player) +
                                            graph->parameter_count * sizeof(sn_parameter_value) +
                                            weight_count * sizeof(float));
    if (!made) {
        return NULL;
    }
    sn_graph_retain(graph);
    made->graph = graph;
    made->players = (sn_player*)(made + 1);
    made->values = (sn_parameter_value*)(made->players + graph->layer_count);
    float* weights = (float*)(made->values + graph->parameter_count);
    for (size_t i = 0; i < (size_t)graph->layer_count * SN_MAX_STRANDS; i++) {
        made->players[i / SN_MAX_STRANDS].strands[i % SN_MAX_STRANDS].weights =
            weights + i * graph->most_clips;
    }
    return made;
}

static bool allocate_parts(sn_animator* animator) {
    const sn_graph* graph = animator->graph;
    const sn_rig* rig = graph->rig;
    bool done = true;
    if (graph->event_count > 0) {
        animator->runs =
            sn_alloc(graph->model->context, sn_graph_count_event_runs(graph), sizeof(sn_event_run));
        done = animator->runs != NULL;
    }
    for (uint32_t i = 0; done && i < graph->layer_count; i++) {
        done = sn_pose_create(rig, &animator->players[i].frozen, NULL) == SN_OK;
    }
    bool fits_stack = rig->row_count + rig->block_count <= SN_MAX_STACK_ROWS;
    for (size_t i = 0; done && !fits_stack && i < SN_COUNT_OF(animator->scratch); i++) {
        done = sn_pose_create(rig, &animator->scratch[i], NULL) == SN_OK;
    }
    return done;
}

static const sn_graph_state* get_plain_state(const sn_graph* graph, sn_clip_id clip) {
    return &graph->plain_states[SN_MIN(clip.index, graph->model->clips.count)];
}

static void enter(sn_animator* animator, uint32_t layer, const sn_graph_state* state, float fade) {
    sn_strand* strand = sn_animator_start(animator, layer, state, animator->clock > 0.0 ? fade : 0.0f);
    sn_strand_seek(strand, strand->rate < 0.0 ? 1.0 : 0.0, 1.0);
}

static sn_status create_for_graph(const sn_graph* graph, sn_animator** animator, sn_diagnostic* error) {
    sn_animator* made = allocate_block(graph);
    if (!made || !allocate_parts(made)) {
        sn_animator_destroy(made);
        return sn_fail_memory(error);
    }
    for (uint32_t i = 0; i < graph->parameter_count; i++) {
        made->values[i].value = made->values[i].eased = graph->parameters[i].value;
    }
    for (uint32_t i = 0; i < graph->layer_count; i++) {
        const sn_graph_layer* layer = &graph->layers[i];
        enter(made, i, layer->state_count > 0 ? layer->states : get_plain_state(graph, (sn_clip_id){SN_NONE}),
              0.0f);
    }
    *animator = made;
    return SN_OK;
}

sn_status sn_animator_create(const sn_model* model, const sn_graph* graph, sn_animator** animator,
                             sn_diagnostic* error) {
    *animator = NULL;
    if (!model || (graph && graph->model != model)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "an animator needs a model, and no other model's graph");
    }
    sn_graph* plain = NULL;
    sn_status status = graph ? SN_OK : sn_graph_create(model, NULL, &plain, error);
    if (status == SN_OK) {
        status = create_for_graph(graph ? graph : plain, animator, error);
    }
    sn_graph_release(plain);
    return status;
}

void sn_animator_destroy(sn_animator* animator) {
    if (!animator) {
        return;
    }
    const sn_graph* graph = animator->graph;
    for (uint32_t i = 0; i < graph->layer_count; i++) {
        sn_pose_destroy(animator->players[i].frozen);
    }
    // Not as poses: the rigs that they last served may be gone.
    void* blocks[] = {animator->scratch[0], animator->scratch[1], animator->runs, animator->adjustments.items,
                      animator};
    for (size_t i = 0; i < SN_COUNT_OF(blocks); i++) {
        sn_free(graph->model->context, blocks[i]);
    }
    sn_graph_release(graph);
}

static sn_status check_fade(float fade, sn_diagnostic* error) {
    return fade >= 0.0f && isfinite(fade)
               ? SN_OK
               : SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a fade must be finite, and 0 or more seconds");
}

static bool has_finished(const sn_strand* strand) {
    return !strand->loop && strand->phase == (strand->rate < 0.0 ? 0.0 : 1.0);
}

sn_status sn_animator_play(sn_animator* animator, const char* name, float fade, sn_diagnostic* error) {
    const sn_graph* graph = animator->graph;
    uint32_t layer = 0;
    while (layer < graph->layer_count && !sn_graph_find_state(&graph->layers[layer], name)) {
        layer++;
    }
    bool is_state = layer < graph->layer_count;
    sn_clip_id clip = sn_graph_find_clip(graph->model, is_state ? NULL : name);
    if (!is_state && clip.index == SN_NONE) {
        return SN_FAIL(error, SN_ERROR_BAD_REFERENCE, "there is no state or clip \"%s\"", name ? name : "");
    }
    layer = is_state ? layer : 0;
    const sn_graph_state* state =
        is_state ? sn_graph_find_state(&graph->layers[layer], name) : get_plain_state(graph, clip);
    const sn_strand* current = sn_player_get_current(&animator->players[layer]);
    sn_status status = check_fade(fade, error);
    if (status == SN_OK &&
        (current->state != state || (has_finished(current) && !sn_state_is_still(state)))) {
        enter(animator, layer, state, fade);
    }
    return status;
}

sn_status sn_animator_play_clip(sn_animator* animator, uint32_t layer, const sn_playback* playback,
                                float fade, sn_diagnostic* error) {
    const sn_graph* graph = animator->graph;
    if (layer >= graph->layer_count) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "layer %u does not exist: the graph has %u", layer,
                       graph->layer_count);
    }
    sn_status status = sn_playback_check(playback, graph->model, error);
    if (status == SN_OK) {
        status = check_fade(fade, error);
    }
    if (status != SN_OK) {
        return status;
    }
    const sn_graph_state* state = get_plain_state(graph, playback->clip);
    sn_strand* strand = sn_animator_start(animator, layer, state, animator->clock > 0.0 ? fade : 0.0f);
    sn_strand_assign(strand, state, playback->loop, playback->speed, animator->values);
    double duration = state->clip_count > 0 ? state->clips->duration : 0.0;
    sn_strand_seek(strand, duration > 0.0 ? playback->time / duration : 0.0, 1.0);
    return SN_OK;
}

void sn_animator_refresh(sn_animator* animator) {
    for (uint32_t layer = 0; layer < animator->graph->layer_count; layer++) {
        sn_player* player = &animator->players[layer];
        for (uint32_t i = 0; i < player->strand_count; i++) {
            const sn_graph_state* state = player->strands[i].state;
            if (state->clip_count > 1 || state->x != SN_NONE || state->speed_parameter != SN_NONE) {
                sn_strand_refresh(&player->strands[i], animator->values);
            }
        }
    }
    animator->changed = true;
}

static uint32_t find_parameter(const sn_animator* animator, const char* name) {
    return name ? sn_graph_find_parameter(animator->graph, name, strlen(name)) : SN_NONE;
}

sn_status sn_animator_set(sn_animator* animator, const char* parameter, float value, sn_diagnostic* error) {
    uint32_t index = find_parameter(animator, parameter);
    if (index == SN_NONE) {
        return SN_FAIL(error, SN_ERROR_BAD_REFERENCE, "there is no parameter \"%s\"",
                       parameter ? parameter : "");
    }
    if (!isfinite(value)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the value for \"%s\" is not finite", parameter);
    }
    sn_parameter_value* known = &animator->values[index];
    known->value = value;
    bool eases = animator->graph->parameters[index].ease > 0.0f && animator->clock > 0.0;
    if (!eases && known->eased != value) {
        known->eased = value;
        sn_animator_refresh(animator);
    }
    return SN_OK;
}

float sn_animator_get(const sn_animator* animator, const char* parameter) {
    uint32_t index = find_parameter(animator, parameter);
    return index == SN_NONE ? 0.0f : animator->values[index].value;
}

sn_layer_status sn_animator_get_status(const sn_animator* animator, uint32_t layer) {
    sn_layer_status status = {.state = "", .playback = SN_PLAYBACK_INIT};
    if (layer >= animator->graph->layer_count) {
        return status;
    }
    const sn_strand* strand = sn_player_get_current(&animator->players[layer]);
    status.state = strand->state->name;
    status.fading = animator->players[layer].faded < 1.0;
    status.finished = has_finished(strand);
    if (strand->state->clip_count > 0) {
        const sn_graph_clip* clip = &strand->state->clips[strand->heaviest];
        status.playback = (sn_playback){clip->id, strand->loop, (float)(strand->rate * clip->duration),
                                        sn_strand_get_time(strand, strand->heaviest)};
    }
    return status;
}

sn_motion sn_animator_take_motion(sn_animator* animator) {
    sn_motion motion = animator->motion;
    animator->motion = (sn_motion){0};
    return motion;
}
