// The animator component, and the events of a step.
#include "world/components/placement.h"

#include "anim/animator/animator.h"
#include "world/components/graph.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_EVENTS = 1024 // of one animator in one step: a state of absurd speed would fill the memory
};

typedef struct animator_state {
    sn_asset_id graph;
    bool overflows; // it had too many events in the last step
} animator_state;

const sn_world_event* sn_world_get_events(const sn_world* world, uint32_t* count) {
    *count = world->events.count;
    return world->events.items;
}

// False if memory ran out.
static bool take_events(sn_world* world, sn_entity entity, sn_animator* animator) {
    sn_animator_event taken;
    for (uint32_t count = 0; count < MOST_EVENTS && sn_animator_take_event(animator, &taken); count++) {
        sn_world_event event = {.entity = entity, .weight = taken.weight};
        snprintf(event.name, sizeof event.name, "%s", taken.name);
        if (!SN_ARRAY_PUSH(world->context, world->events, event)) {
            return false;
        }
    }
    return true;
}

// There is one warning for as long as it goes on.
static void drop_events(sn_world* world, sn_entity entity, sn_animator* animator, animator_state* state) {
    if (animator->run_count > 0 && !state->overflows) {
        sn_world_warn(
            world, entity, SN_COMPONENT_ANIMATOR,
            "it has over %d events in a step, and the rest are dropped, such as \"%s\"; is a state's "
            "speed too high?",
            MOST_EVENTS, animator->runs[0].event.name);
    }
    state->overflows = animator->run_count > 0;
    animator->run_count = 0;
}

static sn_status gather_events(sn_world* world, const sn_step* step, void* user, sn_diagnostic* error) {
    (void)step;
    (void)user;
    world->events.count = 0;
    sn_components all = sn_world_get_all(world, SN_COMPONENT_ANIMATOR);
    for (uint32_t i = 0; i < all.count; i++) {
        sn_animator* animator = sn_scene_get_animator(world->scene, all.entities[i]);
        if (!animator) {
            continue;
        }
        if (!take_events(world, all.entities[i], animator)) {
            return sn_fail_memory(error);
        }
        drop_events(world, all.entities[i], animator, (animator_state*)all.states + i);
    }
    return SN_OK;
}

// A graph that does not suit the model is no failure, since the model may come later, or change.
static sn_status hold_graph(const sn_visit* visit, const sn_model* model, sn_asset_id* graph,
                            sn_diagnostic* error) {
    sn_diagnostic fault;
    sn_status status = sn_world_hold_graph(visit->world, model, visit->value, graph, &fault);
    if (status == SN_ERROR_OUT_OF_MEMORY) {
        return sn_fail_memory(error);
    }
    if (status != SN_OK) {
        sn_world_warn(visit->world, visit->entity, SN_COMPONENT_ANIMATOR, "%s", fault.message);
    }
    return SN_OK;
}

// A name that was cut would not be recognised.
static sn_status check_event_names(sn_list events, sn_diagnostic* error) {
    const size_t capacity = sizeof(((sn_world_event*)NULL)->name);
    for (uint32_t i = 0; i < events.count; i++) {
        if (strlen(((const sn_clip_event*)events.items)[i].name) >= capacity) {
            return SN_FAIL(error, SN_ERROR_LIMIT, "the name of event %u has over %zu bytes", i, capacity - 1);
        }
    }
    return SN_OK;
}

static sn_status apply(const sn_visit* visit, sn_diagnostic* error) {
    const sn_animator_component *value = visit->value, *previous = visit->previous;
    sn_world* world = visit->world;
    sn_asset_id *held = &((animator_state*)visit->state)->graph, graph = {0};
    const sn_model_component* placed = sn_world_get(world, visit->entity, SN_COMPONENT_MODEL);
    bool has_model = placed && sn_assets_get_info(world->assets, placed->file).state == SN_ASSET_READY &&
                     sn_world_get_model(world, visit->entity);
    sn_status status = check_event_names(value->events, error);
    if (status == SN_OK && has_model) {
        status = hold_graph(visit, sn_world_get_model(world, visit->entity), &graph, error);
    }
    sn_animator* animator = sn_scene_get_animator(world->scene, visit->entity);
    bool is_new = !animator || !sn_asset_is_equal(graph, *held);
    if (status == SN_OK && has_model && is_new) {
        status = sn_scene_add_animator(world->scene, visit->entity, sn_assets_get(world->assets, graph),
                                       &animator, error);
    }
    sn_assets_drop(world->assets, status == SN_OK ? *held : graph);
    *held = status == SN_OK ? graph : *held;
    sn_diagnostic fault;
    if (status == SN_OK && has_model && value->play[0] &&
        (is_new || (previous && strcmp(previous->play, value->play) != 0)) &&
        sn_animator_play(animator, value->play, value->fade, &fault) != SN_OK) {
        sn_world_warn(world, visit->entity, SN_COMPONENT_ANIMATOR, "%s", fault.message);
    }
    return status;
}

static void release(const sn_visit* visit) {
    sn_assets_drop(visit->world->assets, ((const animator_state*)visit->state)->graph);
    if (sn_scene_get_animator(visit->world->scene, visit->entity)) {
        sn_world_resume_clip(visit->world, visit->entity);
    }
}

#define FIELD(member, kind) SN_FIELD(sn_animator_component, member, kind)

static const sn_animator_component defaults = {.fade = 0.2f, .jump_start = 0.3f};

static const sn_field fields[] = {
    {FIELD(play, TEXT), .help = "A state or a clip, to which it fades whenever this changes."},
    {FIELD(fade, FLOAT), .max = INFINITY, .help = "Seconds, for that and for locomotion."},
    {FIELD(locomotion, BOOL), .help = "Begin with a ready layer that idles, walks, runs, jumps and falls."},
    {FIELD(idle, TEXT), .help = "This and the next four are its clips. Empty: it looks for the usual names."},
    {FIELD(walk, TEXT)},
    {FIELD(run, TEXT)},
    {FIELD(jump, TEXT)},
    {FIELD(fall, TEXT)},
    {FIELD(walk_speed, FLOAT), .max = INFINITY,
     .help = "At which the clip's feet do not slide. 0: the usual."},
    {FIELD(run_speed, FLOAT), .max = INFINITY},
    {FIELD(jump_start, FLOAT), .max = 1, .help = "The share of the jump to skip, such as a crouch."},
    {FIELD(root_motion, BOOL), .help = "Take the way along the ground out of the pose, for a character."},
    {FIELD(parameters, LIST), .items = &sn_parameter_layout},
    {FIELD(states, LIST), .items = &sn_state_layout,
     .help = "A layer, above any locomotion. It starts in the first."},
    {FIELD(transitions, LIST), .items = &sn_transition_layout},
    {FIELD(joints, LIST), .items = &sn_branch_layout,
     .help = "What that layer moves. Empty: the whole model."},
    {FIELD(events, LIST), .items = &sn_event_layout},
};

const sn_builtin sn_animator_builtin = {
    .type = {.name = "animator",
             .help = "A state machine that animates the entity's model.",
             .layout = {sizeof defaults, &defaults, SN_COUNT_OF(fields), fields},
             .state_bytes = sizeof(animator_state),
             .watches = SN_COMPONENT_BIT(SN_COMPONENT_MODEL),
             .apply = apply,
             .release = release},
    .asset_kind = &sn_graph_asset_kind,
    .systems = {{.phase = SN_PHASE_LATE, .update = gather_events}},
};
