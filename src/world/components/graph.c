// From an animator component to a graph.
#include "world/components/graph.h"

#include "world/components/placement.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define GRAPH_KIND "graph"
#define LAYOUT(owner, defaults, fields) \
    { sizeof(owner), defaults, SN_COUNT_OF(fields), fields }

static const sn_field parameter_fields[] = {
    {SN_FIELD(sn_parameter, name, TEXT)},
    {SN_FIELD(sn_parameter, value, FLOAT), .help = "At the start."},
    {SN_FIELD(sn_parameter, trigger, BOOL), .help = "It returns to 0 when a transition has used it."},
    {SN_FIELD(sn_parameter, ease, FLOAT), .max = INFINITY, .help = "Seconds for blends to follow a change."},
};
const sn_layout sn_parameter_layout = LAYOUT(sn_parameter, NULL, parameter_fields);

static const sn_field blend_fields[] = {
    {SN_FIELD(sn_blend_clip, clip, TEXT)},
    {SN_FIELD(sn_blend_clip, x, FLOAT)},
    {SN_FIELD(sn_blend_clip, y, FLOAT)},
    {SN_FIELD(sn_blend_clip, weight, TEXT), .help = "Outside a blend space: the parameter that weighs it."},
};
static const sn_layout blend_layout = LAYOUT(sn_blend_clip, NULL, blend_fields);

static const sn_animator_state state_defaults = {.speed = 1};
static const sn_field state_fields[] = {
    {SN_FIELD(sn_animator_state, name, TEXT)},
    {SN_FIELD(sn_animator_state, clip, TEXT)},
    {SN_FIELD(sn_animator_state, blend, LIST), .items = &blend_layout, .help = "In place of one clip."},
    {SN_FIELD(sn_animator_state, x, TEXT), .help = "The parameters of a blend space."},
    {SN_FIELD(sn_animator_state, y, TEXT)},
    {SN_FIELD(sn_animator_state, once, BOOL), .help = "Hold the end; do not loop."},
    {SN_FIELD(sn_animator_state, speed, FLOAT), .help = "0 counts as 1."},
};
const sn_layout sn_state_layout = LAYOUT(sn_animator_state, &state_defaults, state_fields);

static const sn_transition transition_defaults = {.fade = 0.2f};
static const sn_field transition_fields[] = {
    {SN_FIELD(sn_transition, from, TEXT), .help = "Empty: any state."},
    {SN_FIELD(sn_transition, to, TEXT)},
    {SN_FIELD(sn_transition, when, TEXT), .help = "As in \"wave and speed < 0.5\". Empty: always."},
    {SN_FIELD(sn_transition, exit_time, FLOAT), .max = INFINITY,
     .help = "Cycles that the state plays first."},
    {SN_FIELD(sn_transition, fade, FLOAT), .max = INFINITY},
};
const sn_layout sn_transition_layout = LAYOUT(sn_transition, &transition_defaults, transition_fields);

static const sn_branch branch_defaults = {.weight = 1};
static const sn_field branch_fields[] = {
    {SN_FIELD(sn_branch, joint, TEXT)},
    {SN_FIELD(sn_branch, weight, FLOAT), .max = 1},
};
const sn_layout sn_branch_layout = LAYOUT(sn_branch, &branch_defaults, branch_fields);

static const sn_field event_fields[] = {
    {SN_FIELD(sn_clip_event, name, TEXT)},
    {SN_FIELD(sn_clip_event, clip, TEXT)},
    {SN_FIELD(sn_clip_event, time, FLOAT), .max = INFINITY, .help = "Seconds into the clip."},
};
const sn_layout sn_event_layout = LAYOUT(sn_clip_event, NULL, event_fields);

// ---- A graph has NULL where a field has "".

static const char* or_null(const char* text) {
    return text[0] ? text : NULL;
}

static void empty_to_null(void* data, void* member) {
    (void)data;
    *(const char**)member = or_null(*(const char**)member);
}

typedef struct converter {
    sn_arena arena;
    bool failed; // memory ran out
} converter;

// Of a list whose items have no lists.
static const void* convert(converter* work, const sn_layout* layout, sn_list list) {
    char* items =
        list.count > 0 ? sn_arena_copy(&work->arena, list.items, list.count, layout->byte_count) : NULL;
    work->failed |= list.count > 0 && !items;
    for (uint32_t i = 0; items && i < list.count; i++) {
        sn_value_walk(layout, items + i * layout->byte_count, SN_FIELD_TEXT, empty_to_null, NULL);
    }
    return items;
}

static const sn_state* convert_states(converter* work, sn_list list) {
    sn_state* states = sn_arena_alloc(&work->arena, list.count + 1ull, sizeof *states);
    work->failed |= !states;
    for (uint32_t i = 0; states && i < list.count; i++) {
        const sn_animator_state* given = (const sn_animator_state*)list.items + i;
        states[i] = (sn_state){.name = or_null(given->name),
                               .clip = or_null(given->clip),
                               .blend_count = given->blend.count,
                               .blend = convert(work, &blend_layout, given->blend),
                               .x = or_null(given->x),
                               .y = or_null(given->y),
                               .once = given->once,
                               .speed = given->speed};
    }
    return states;
}

static sn_status make_graph(sn_context* context, const sn_model* model, const sn_animator_component* value,
                            sn_graph** graph, sn_diagnostic* error) {
    sn_locomotion locomotion = SN_LOCOMOTION_INIT;
    locomotion.idle = or_null(value->idle);
    locomotion.walk = or_null(value->walk);
    locomotion.run = or_null(value->run);
    locomotion.jump = or_null(value->jump);
    locomotion.fall = or_null(value->fall);
    locomotion.walk_speed = value->walk_speed;
    locomotion.run_speed = value->run_speed;
    locomotion.jump_start = value->jump_start;
    locomotion.fade = value->fade;

    converter work = {.arena = {.context = context}};
    sn_anim_layer layer = {.state_count = value->states.count,
                           .states = convert_states(&work, value->states),
                           .transition_count = value->transitions.count,
                           .transitions = convert(&work, &sn_transition_layout, value->transitions),
                           .mask_count = value->joints.count,
                           .mask = convert(&work, &sn_branch_layout, value->joints)};
    sn_graph_options options = SN_GRAPH_OPTIONS_INIT;
    options.locomotion = value->locomotion ? &locomotion : NULL;
    options.parameter_count = value->parameters.count;
    options.parameters = convert(&work, &sn_parameter_layout, value->parameters);
    options.layer_count = layer.state_count > 0 || layer.transition_count > 0 || layer.mask_count > 0;
    options.layers = &layer;
    options.event_count = value->events.count;
    options.events = convert(&work, &sn_event_layout, value->events);
    options.root_axes = value->root_motion ? SN_ROOT_GROUND : 0;
    sn_status status = work.failed ? sn_fail_memory(error) : sn_graph_create(model, &options, graph, error);
    sn_arena_free(&work.arena);
    return status;
}

sn_status sn_world_hold_graph(sn_world* world, const sn_model* model, const sn_animator_component* value,
                              sn_asset_id* graph, sn_diagnostic* error) {
    sn_animator_component described = *value;
    described.play = "";
    described.fade = value->locomotion ? value->fade : 0;
    // The graph keeps the model alive, so no other can have its address.
    char path[64];
    snprintf(path, sizeof path, SN_BUILTIN "graphs/%016" PRIx64,
             sn_value_hash(&sn_animator_builtin.type.layout, &described, (uintptr_t)model));
    if (sn_world_hold_made(world, GRAPH_KIND, path, graph)) {
        return SN_OK;
    }
    sn_graph* made = NULL;
    sn_status status = make_graph(world->context, model, value, &made, error);
    return status == SN_OK ? sn_assets_put(world->assets, GRAPH_KIND, path, made, graph, error) : status;
}

static sn_status refuse_file(void* user, const sn_asset_source* source, void** object, sn_diagnostic* error) {
    (void)user;
    (void)source;
    (void)object;
    return SN_FAIL(error, SN_ERROR_UNKNOWN_FORMAT,
                   "graphs are made from animator components, and have no files");
}

static void destroy_graph(void* user, sn_context* context, void* object) {
    (void)user;
    (void)context;
    sn_graph_release(object);
}

const sn_asset_kind sn_graph_asset_kind = {
    .size = sizeof(sn_asset_kind), .name = GRAPH_KIND, .load = refuse_file, .destroy = destroy_graph};
