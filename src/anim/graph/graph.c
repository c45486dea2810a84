// Making a graph from its description.
#include "anim/graph/graph.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void add_parameter(sn_graph_reader* reader, sn_parameter parameter) {
    sn_graph* graph = reader->graph;
    const char* name = parameter.name = sn_graph_copy_name(reader, parameter.name);
    sn_graph_check_reserved(reader, parameter.reserved);
    if (strpbrk(name, " \t\r\n<>=!") || strcmp(name, "and") == 0 || strcmp(name, "not") == 0) {
        sn_graph_refuse(reader, SN_ERROR_INVALID_VALUE,
                        "a condition could not tell its name from other words");
    }
    if (sn_graph_find_parameter(graph, name, strlen(name)) != SN_NONE) {
        sn_graph_refuse(reader, SN_ERROR_INVALID_VALUE, "another parameter has the same name");
    }
    if (!isfinite(parameter.value) || !isfinite(parameter.ease) || parameter.ease < 0.0f) {
        sn_graph_refuse(reader, SN_ERROR_INVALID_VALUE, "its value must be finite, and its ease 0 or more");
    }
    graph->parameters[graph->parameter_count++] = parameter;
}

// `locomotion` may be NULL.
static void read_parameters(sn_graph_reader* reader, const sn_graph_options* options,
                            const sn_locomotion_layer* locomotion) {
    sn_graph* graph = reader->graph;
    size_t added_count = locomotion ? SN_COUNT_OF(locomotion->parameters) : 0;
    const void* source = options->parameter_count > 0 ? (const void*)options->parameters : options;
    graph->parameters =
        sn_graph_allocate(reader, source, options->parameter_count + added_count, sizeof(sn_parameter));
    for (uint32_t i = 0; reader->status == SN_OK && i < options->parameter_count; i++) {
        const sn_parameter* parameter = &options->parameters[i];
        sn_graph_enter(reader, "parameters", i, "parameter \"%s\"", parameter->name ? parameter->name : "");
        add_parameter(reader, *parameter);
    }
    for (size_t i = 0; reader->status == SN_OK && i < added_count; i++) {
        const sn_parameter* parameter = &locomotion->parameters[i];
        if (sn_graph_find_parameter(graph, parameter->name, strlen(parameter->name)) == SN_NONE) {
            add_parameter(reader, *parameter);
        }
    }
}

static int compare_events(const void* left, const void* right) {
    const sn_graph_event* a = left;
    const sn_graph_event* b = right;
    uint64_t a_rank = (uint64_t)a->clip << 32 | a->index, b_rank = (uint64_t)b->clip << 32 | b->index;
    return (a_rank > b_rank) - (a_rank < b_rank);
}

static sn_graph_event read_event(sn_graph_reader* reader, const sn_clip_event* given, uint32_t index) {
    sn_graph_enter(reader, "events", index, "event \"%s\"", given->name ? given->name : "");
    sn_graph_check_reserved(reader, given->reserved);
    sn_graph_event event = {.name = sn_graph_copy_name(reader, given->name), .index = index};
    event.clip = sn_graph_read_clip(reader, given->clip).index;
    if (reader->status != SN_OK) {
        return event;
    }
    // The end may be given as it is printed, to the millisecond.
    double duration = reader->graph->model->clips.items[event.clip].duration;
    if (!(given->time >= 0.0f && given->time <= duration + 1e-3)) {
        sn_graph_refuse(reader, SN_ERROR_INVALID_VALUE, "%g s is outside \"%s\", which lasts %g s",
                        given->time, given->clip, duration);
    }
    event.place = duration > 0.0 ? fmin(given->time / duration, 1.0) : 0.0;
    return event;
}

static void read_events(sn_graph_reader* reader, const sn_graph_options* options) {
    sn_graph* graph = reader->graph;
    uint32_t clip_count = graph->model->clips.count;
    sn_graph_event* events = sn_graph_allocate(reader, options->events, options->event_count, sizeof *events);
    uint32_t* firsts = sn_graph_allocate(reader, graph, (size_t)clip_count + 1, sizeof *firsts);
    for (uint32_t i = 0; reader->status == SN_OK && i < options->event_count; i++) {
        events[i] = read_event(reader, &options->events[i], i);
    }
    if (reader->status != SN_OK) {
        return;
    }
    qsort(events, options->event_count, sizeof *events, compare_events);
    for (uint32_t clip = 0, passed = 0; clip < clip_count; clip++) {
        while (passed < options->event_count && events[passed].clip == clip) {
            passed++;
        }
        firsts[clip + 1] = passed;
    }
    graph->events = events;
    graph->first_events = firsts;
    graph->event_count = options->event_count;
}

static void make_plain_states(sn_graph_reader* reader) {
    sn_graph* graph = reader->graph;
    uint32_t count = graph->model->clips.count;
    sn_graph_state* states = sn_graph_allocate(reader, graph, (size_t)count + 1, sizeof *states);
    sn_graph_clip* clips = sn_graph_allocate(reader, graph, count, sizeof *clips);
    for (uint32_t i = 0; reader->status == SN_OK && i <= count; i++) {
        states[i] = (sn_graph_state){
            .name = "", .x = SN_NONE, .y = SN_NONE, .speed_parameter = SN_NONE, .speed = 1.0f, .loop = true};
        if (i < count) {
            clips[i] = (sn_graph_clip){{i}, SN_NONE, graph->model->clips.items[i].duration, 0.0f};
            states[i].clips = &clips[i];
            states[i].clip_count = 1;
        }
    }
    graph->plain_states = states;
}

static void read_root_motion(sn_graph_reader* reader, const sn_graph_options* options) {
    sn_root_motion_options root = SN_ROOT_MOTION_OPTIONS_INIT;
    root.axes = options->root_axes;
    if (options->root_joint) {
        root.joint = sn_graph_read_joint(reader, options->root_joint);
    }
    if (reader->status == SN_OK && root.axes != 0) {
        reader->status =
            sn_root_motion_create(reader->graph->model, &root, &reader->graph->root, reader->error);
    }
}

static void enter_locomotion(sn_graph_reader* reader) {
    snprintf(reader->layer_pointer, sizeof reader->layer_pointer, "/locomotion");
    sn_graph_enter(reader, NULL, 0, "locomotion");
}

static void enter_graph(sn_graph_reader* reader) {
    reader->layer_pointer[0] = '\0';
    sn_graph_enter(reader, NULL, 0, "the graph");
}

static void read_layers(sn_graph_reader* reader, const sn_graph_options* options,
                        const sn_locomotion_layer* locomotion) {
    sn_graph* graph = reader->graph;
    const void* source = options->layer_count > 0 ? (const void*)options->layers : options;
    graph->layers =
        sn_graph_allocate(reader, source, (size_t)options->layer_count + 1, sizeof *graph->layers);
    if (reader->status == SN_OK && (locomotion || options->layer_count == 0)) {
        enter_locomotion(reader);
        sn_graph_read_layer(reader, locomotion ? &locomotion->layer : &(sn_anim_layer){0},
                            &graph->layers[graph->layer_count++]);
    }
    for (uint32_t i = 0; reader->status == SN_OK && i < options->layer_count; i++) {
        snprintf(reader->layer_pointer, sizeof reader->layer_pointer, "/layers/%u", i);
        sn_graph_enter(reader, NULL, 0, "layer %u", i);
        sn_graph_read_layer(reader, &options->layers[i], &graph->layers[graph->layer_count++]);
    }
}

static sn_status fill_graph(sn_graph* graph, const sn_graph_options* options, sn_diagnostic* error) {
    sn_graph_reader reader = {.graph = graph, .error = error};
    sn_locomotion_layer described;
    const sn_locomotion_layer* locomotion = options->locomotion ? &described : NULL;
    if (locomotion) {
        enter_locomotion(&reader);
        sn_locomotion_describe(&reader, options->locomotion, &described);
    }
    enter_graph(&reader);
    read_parameters(&reader, options, locomotion);
    enter_graph(&reader);
    read_events(&reader, options);
    enter_graph(&reader);
    make_plain_states(&reader);
    read_root_motion(&reader, options);
    read_layers(&reader, options, locomotion);
    return reader.status;
}

sn_status sn_graph_create(const sn_model* model, const sn_graph_options* options, sn_graph** graph,
                          sn_diagnostic* error) {
    *graph = NULL;
    if (!model) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a graph needs a model");
    }
    sn_graph_options settings = SN_GRAPH_OPTIONS_INIT;
    sn_status status = sn_options_read(&settings, options, "sn_graph_options", error);
    if (status != SN_OK) {
        return status;
    }
    sn_graph* made = sn_alloc(model->context, 1, sizeof *made);
    if (!made) {
        return sn_fail_memory(error);
    }
    *made =
        (sn_graph){.model = model, .references = 1, .arena = {.context = model->context}, .most_clips = 1};
    sn_rig_options rig_options = SN_RIG_OPTIONS_INIT;
    rig_options.path = SN_ANIM_SCALAR;
    status = sn_rig_create(model, &rig_options, &made->rig, error);
    if (status == SN_OK) {
        status = fill_graph(made, &settings, error);
    }
    if (status != SN_OK) {
        sn_graph_release(made);
        return status;
    }
    *graph = made;
    return SN_OK;
}

void sn_graph_retain(const sn_graph* graph) {
    atomic_fetch_add_explicit(&((sn_graph*)graph)->references, 1, memory_order_relaxed);
}

void sn_graph_release(const sn_graph* graph) {
    sn_graph* owned = (sn_graph*)graph;
    if (!owned || atomic_fetch_sub_explicit(&owned->references, 1, memory_order_acq_rel) > 1) {
        return;
    }
    for (uint32_t i = 0; i < owned->layer_count; i++) {
        sn_mask_destroy(owned->layers[i].mask);
        sn_pose_destroy(owned->layers[i].reference);
    }
    sn_root_motion_destroy(owned->root);
    sn_rig* rig = owned->rig;
    sn_arena_free(&owned->arena);
    sn_free(owned->model->context, owned);
    sn_rig_destroy(rig);
}
