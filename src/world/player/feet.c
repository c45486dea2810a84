// The feet component, which lets an animator feel for colliders.
#include "world/player/character.h"
#include "world/player/easing.h"

#define FADE_SECONDS 0.1f // as its character leaves the ground, and lands

// The animator points to this, so it cannot lie in the component's state, which moves.
typedef struct footing {
    const sn_space* space;
    sn_probe ray;
    sn_feet_goal goal;
} footing;

typedef struct feet_state {
    footing* feet; // NULL until the joints are found
} feet_state;

static bool find_ground(void* user, sn_vec3 from, float depth, sn_ground_hit* hit) {
    const footing* feet = user;
    sn_probe ray = feet->ray;
    ray.start = ray.end = from;
    sn_touch touch;
    if (!sn_space_sweep(feet->space, &ray, sn_vec3_make(0, -1, 0), depth, &touch)) {
        return false;
    }
    *hit = (sn_ground_hit){touch.point.y, touch.normal};
    return true;
}

static sn_status find_foot(const sn_model* model, const char* name, sn_node_id* foot, sn_diagnostic* error) {
    *foot = sn_model_find_node(model, name);
    if (foot->index != SN_NONE) {
        return SN_OK;
    }
    sn_guess guess = {.typed = name};
    for (uint32_t i = 0; i < sn_model_get_counts(model)->nodes; i++) {
        sn_guess_offer(&guess, sn_model_get_node(model, (sn_node_id){i})->name);
    }
    return SN_FAIL(error, SN_ERROR_BAD_REFERENCE, "the model has no joint \"%s\"%s", name, guess.hint);
}

static sn_status plant(const sn_visit* visit, sn_animator* animator, footing* feet, sn_diagnostic* error) {
    const sn_feet_component* value = visit->value;
    const footing* before = ((const feet_state*)visit->state)->feet;
    const sn_model* model = sn_world_get_model(visit->world, visit->entity);
    *feet = (footing){sn_world_get_space(visit->world), {.layers = value->mask}, SN_FEET_GOAL_INIT};
    feet->goal.ground = (sn_ground_probe){find_ground, feet};
    feet->goal.toe_length = value->toe_length;
    feet->goal.weight = before ? before->goal.weight : 1;
    sn_status status = find_foot(model, value->left, &feet->goal.legs[0].foot, error);
    if (status == SN_OK) {
        status = find_foot(model, value->right, &feet->goal.legs[1].foot, error);
    }
    return status == SN_OK ? sn_animator_set_feet(animator, &feet->goal, error) : status;
}

static void release(const sn_visit* visit) {
    feet_state* state = visit->state;
    sn_animator* animator = sn_scene_get_animator(visit->world->scene, visit->entity);
    if (animator && state->feet) {
        state->feet->goal.weight = 0;
        sn_animator_set_feet(animator, &state->feet->goal, NULL);
    }
    sn_free(visit->world->context, state->feet);
    state->feet = NULL;
}

// Any change to the animator or the model comes here too, so feet that are planted already must not jump.
// Joints that do not suit the model are no failure, since the model may come later, or change.
static sn_status apply(const sn_visit* visit, sn_diagnostic* error) {
    feet_state* state = visit->state;
    sn_animator* animator = sn_scene_get_animator(visit->world->scene, visit->entity);
    if (!animator) {
        release(visit);
        return SN_OK;
    }
    sn_diagnostic fault;
    footing* feet = sn_alloc(visit->world->context, 1, sizeof *feet);
    sn_status status = feet ? plant(visit, animator, feet, &fault) : SN_ERROR_OUT_OF_MEMORY;
    if (status == SN_OK) {
        sn_free(visit->world->context, state->feet);
        state->feet = feet;
        return SN_OK;
    }
    sn_free(visit->world->context, feet);
    release(visit);
    if (status == SN_ERROR_OUT_OF_MEMORY) {
        return sn_fail_memory(error);
    }
    sn_world_warn(visit->world, visit->entity, SN_COMPONENT_FEET, "%s", fault.message);
    return SN_OK;
}

static void follow_character(const sn_visit* visit, const sn_step* step) {
    footing* feet = ((feet_state*)visit->state)->feet;
    sn_animator* animator = sn_scene_get_animator(visit->world->scene, visit->entity);
    if (feet && animator) {
        sn_entity owner = sn_world_find_character(visit->world, visit->entity);
        const sn_character_component* character = sn_world_get(visit->world, owner, SN_COMPONENT_CHARACTER);
        float weight = !character || character->grounded ? 1 : 0;
        feet->ray.ignored = sn_entity_pack(character ? owner : visit->entity);
        feet->goal.weight = sn_approach(feet->goal.weight, weight, (float)step->seconds / FADE_SECONDS);
        sn_animator_set_feet(animator, &feet->goal, NULL);
    }
}

static const sn_feet_component defaults = {.left = "LeftFoot", .right = "RightFoot", .mask = 1};

static const sn_field fields[] = {
    {SN_FIELD(sn_feet_component, left, TEXT), .help = "The joint at the ankle."},
    {SN_FIELD(sn_feet_component, right, TEXT)},
    {SN_FIELD(sn_feet_component, toe_length, FLOAT), .max = 1000,
     .help = "Above 0, it keeps toes out of steps."},
    {SN_FIELD(sn_feet_component, mask, MASK), .help = "The layers that are ground."},
};

const sn_builtin sn_feet_builtin = {
    .type = {.name = "feet",
             .help = "Has the entity's animator plant its feet on slopes and steps.",
             .layout = {sizeof defaults, &defaults, SN_COUNT_OF(fields), fields},
             .state_bytes = sizeof(feet_state),
             .watches = SN_COMPONENT_BIT(SN_COMPONENT_ANIMATOR),
             .apply = apply,
             .release = release},
    .systems = {{.phase = SN_PHASE_ANIMATION, .visit = follow_character}},
};
