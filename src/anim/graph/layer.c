// Reading one layer of a description: its states, its transitions and its mask.
#include "anim/graph/graph.h"

#include <math.h>

static bool is_share(float value) {
    return value >= 0.0f && value <= 1.0f;
}

static void read_clip(sn_graph_reader* reader, const sn_blend_clip* given, sn_graph_state* state) {
    sn_graph_check_reserved(reader, given->reserved);
    sn_graph_clip clip = {.id = sn_graph_read_clip(reader, given->clip), .phase = given->phase};
    clip.weight = sn_graph_read_parameter(reader, given->weight);
    if (reader->status != SN_OK) {
        return;
    }
    clip.duration = reader->graph->model->clips.items[clip.id.index].duration;
    clip.phase = state->loop && clip.phase < 1.0f ? clip.phase : 0.0f;
    if (!is_share(given->phase) || !isfinite(given->x) || !isfinite(given->y)) {
        sn_graph_refuse(reader, SN_ERROR_INVALID_VALUE,
                        "\"%s\" needs a finite place, and a phase from 0 to 1", given->clip);
    }
    if (state->x != SN_NONE && given->weight) {
        sn_graph_refuse(reader, SN_ERROR_INVALID_VALUE, "\"%s\" is in a blend space, so it takes no weight",
                        given->clip);
    }
    if ((state->x == SN_NONE && given->x != 0.0f) || (state->y == SN_NONE && given->y != 0.0f)) {
        sn_graph_refuse(reader, SN_ERROR_MISSING_PROPERTY, "\"%s\" has a place on an axis with no parameter",
                        given->clip);
    }
    for (uint32_t i = 0; state->x != SN_NONE && i < state->clip_count; i++) {
        if (state->points[i].x == given->x && state->points[i].y == given->y) {
            sn_graph_refuse(reader, SN_ERROR_INVALID_VALUE, "\"%s\" has the same place as another clip",
                            given->clip);
        }
    }
    state->points[state->clip_count] = (sn_vec2){given->x, given->y};
    state->clips[state->clip_count++] = clip;
}

static void check_state(sn_graph_reader* reader, const sn_state* given) {
    sn_graph_check_reserved(reader, given->reserved);
    if (given->clip && given->blend_count > 0) {
        sn_graph_refuse(reader, SN_ERROR_INVALID_VALUE, "it has both a clip and a blend");
    }
    if (given->x && given->blend_count == 0) {
        sn_graph_refuse(reader, SN_ERROR_MISSING_PROPERTY, "its blend space has no clips");
    }
    if (!given->x && (given->y || given->paced)) {
        sn_graph_refuse(reader, SN_ERROR_MISSING_PROPERTY, "its blend space has no parameter for x");
    }
    if (!isfinite(given->speed)) {
        sn_graph_refuse(reader, SN_ERROR_INVALID_VALUE, "its speed is not finite");
    }
}

static void read_state(sn_graph_reader* reader, const sn_state* given, sn_graph_layer* layer) {
    sn_graph_state* state = &layer->states[layer->state_count];
    *state = (sn_graph_state){.name = sn_graph_copy_name(reader, given->name),
                              .speed = given->speed == 0.0f ? 1.0f : given->speed,
                              .loop = !given->once,
                              .paced = given->paced};
    if (sn_graph_find_state(layer, given->name)) {
        sn_graph_refuse(reader, SN_ERROR_INVALID_VALUE, "another state of the layer has the same name");
    }
    layer->state_count++;
    check_state(reader, given);
    state->x = sn_graph_read_parameter(reader, given->x);
    state->y = sn_graph_read_parameter(reader, given->y);
    state->speed_parameter = sn_graph_read_parameter(reader, given->speed_parameter);

    const sn_blend_clip only = {.clip = given->clip};
    const sn_blend_clip* clips = given->clip ? &only : given->blend;
    uint32_t count = given->clip ? 1 : given->blend_count;
    state->clips = sn_graph_allocate(reader, clips, count, sizeof *state->clips);
    state->points = sn_graph_allocate(reader, clips, count, sizeof *state->points);
    for (uint32_t i = 0; reader->status == SN_OK && i < count; i++) {
        read_clip(reader, &clips[i], state);
    }
    reader->graph->most_clips = SN_MAX(reader->graph->most_clips, count);
    bool aligns = given->align && state->loop && count > 1;
    if (reader->status == SN_OK && aligns && !sn_graph_align(reader->graph->rig, state)) {
        reader->status = sn_fail_memory(reader->error);
    }
}

static const sn_graph_state* read_state_name(sn_graph_reader* reader, const sn_graph_layer* layer,
                                             const char* name) {
    const sn_graph_state* state = sn_graph_find_state(layer, name);
    if (!state) {
        sn_graph_refuse(reader, SN_ERROR_BAD_REFERENCE, "the layer has no state \"%s\"", name ? name : "");
    }
    return state;
}

static void read_transition(sn_graph_reader* reader, const sn_transition* given, sn_graph_layer* layer) {
    sn_graph_check_reserved(reader, given->reserved);
    sn_graph_transition* transition = &layer->transitions[layer->transition_count++];
    *transition =
        (sn_graph_transition){.from = given->from ? read_state_name(reader, layer, given->from) : NULL,
                              .exit_time = given->exit_time,
                              .fade = given->fade,
                              .start = given->start,
                              .keep_phase = given->keep_phase};
    transition->to = read_state_name(reader, layer, given->to);
    sn_graph_read_condition(reader, given->when, transition);
    if (!(given->fade >= 0.0f && given->exit_time >= 0.0f && isfinite(given->fade + given->exit_time))) {
        sn_graph_refuse(reader, SN_ERROR_INVALID_VALUE,
                        "its fade and exit time must be finite, and 0 or more");
    }
    if (!is_share(given->start)) {
        sn_graph_refuse(reader, SN_ERROR_INVALID_VALUE, "its start must be from 0 to 1");
    }
    bool waits = given->exit_time > 0.0f;
    if (!waits && transition->from == transition->to && !transition->has_trigger) {
        sn_graph_refuse(reader, SN_ERROR_INVALID_VALUE,
                        "without a trigger or an exit time it would restart the state without end");
    }
    if (!waits && !transition->from && transition->test_count == 0) {
        sn_graph_refuse(reader, SN_ERROR_INVALID_VALUE,
                        "without a condition or an exit time it would let no other state play");
    }
}

static void read_mask(sn_graph_reader* reader, const sn_anim_layer* given, sn_graph_layer* layer) {
    if (given->mask_count > 0 && !given->mask) {
        sn_graph_refuse(reader, SN_ERROR_INVALID_ARGUMENT, "its mask has a count, and is NULL");
        return;
    }
    if (reader->status == SN_OK && given->mask_count > 0) {
        reader->status = sn_mask_create(reader->graph->rig, &layer->mask, reader->error);
    }
    for (uint32_t i = 0; reader->status == SN_OK && i < given->mask_count; i++) {
        sn_graph_enter(reader, "mask", i, "the mask");
        const sn_branch* branch = &given->mask[i];
        sn_graph_check_reserved(reader, branch->reserved);
        sn_mask_set_branch(layer->mask, sn_graph_read_joint(reader, branch->joint), branch->weight);
        if (!is_share(branch->weight)) {
            sn_graph_refuse(reader, SN_ERROR_INVALID_VALUE, "a weight must be from 0 to 1");
        }
    }
}

static void read_reference(sn_graph_reader* reader, const sn_anim_layer* given, sn_graph_layer* layer) {
    if (!given->additive) {
        sn_graph_refuse(reader, SN_ERROR_INVALID_VALUE, "it has a reference, but is not additive");
    }
    sn_clip_id clip = sn_graph_read_clip(reader, given->reference);
    if (reader->status == SN_OK) {
        reader->status = sn_pose_create(reader->graph->rig, &layer->reference, reader->error);
    }
    if (reader->status == SN_OK) {
        sn_pose_sample(layer->reference, clip, given->reference_time);
        if (reader->graph->root) {
            sn_root_motion_remove(reader->graph->root, clip, given->reference_time, layer->reference);
        }
    }
}

void sn_graph_read_layer(sn_graph_reader* reader, const sn_anim_layer* given, sn_graph_layer* layer) {
    sn_graph_check_reserved(reader, given->reserved);
    layer->weight = sn_graph_read_parameter(reader, given->weight);
    layer->additive = given->additive;
    layer->states = sn_graph_allocate(reader, given->states, given->state_count, sizeof *layer->states);
    layer->transitions =
        sn_graph_allocate(reader, given->transitions, given->transition_count, sizeof *layer->transitions);
    if (given->reference) {
        read_reference(reader, given, layer);
    }
    read_mask(reader, given, layer);
    for (uint32_t i = 0; reader->status == SN_OK && i < given->state_count; i++) {
        const sn_state* state = &given->states[i];
        sn_graph_enter(reader, "states", i, "state \"%s\"", state->name ? state->name : "");
        read_state(reader, state, layer);
    }
    for (uint32_t i = 0; reader->status == SN_OK && i < given->transition_count; i++) {
        const sn_transition* transition = &given->transitions[i];
        const char* to = transition->to ? transition->to : "";
        if (transition->from) {
            sn_graph_enter(reader, "transitions", i, "the transition from \"%s\" to \"%s\"", transition->from,
                           to);
        } else {
            sn_graph_enter(reader, "transitions", i, "the transition from any state to \"%s\"", to);
        }
        read_transition(reader, transition, layer);
    }
}
