// The camera controller component.
#include "world/player/boom.h"
#include "world/player/character.h"

#include <math.h>

#define DEGREE (SN_PI / 180)

typedef struct controller_state {
    sn_boom boom;
    sn_entity hidden; // whose body has the controller's mask
} controller_state;

sn_entity sn_camera_controller_get_target(const sn_world* world,
                                          const sn_camera_controller_component* controller) {
    sn_components all = sn_world_get_all(world, SN_COMPONENT_CHARACTER);
    const sn_character_component* characters = all.values;
    for (uint32_t i = 0; i < all.count && !controller->target.generation; i++) {
        if (characters[i].player) {
            return all.entities[i];
        }
    }
    return controller->target;
}

void sn_world_turn_cameras(sn_world* world, const sn_intent* intent) {
    sn_components all = sn_world_get_all(world, SN_COMPONENT_CAMERA_CONTROLLER);
    for (uint32_t i = 0; i < all.count; i++) {
        sn_camera_controller_component* controller = (sn_camera_controller_component*)all.values + i;
        if (intent->pressed & sn_world_get_action(world, controller->switch_action)) {
            controller->view =
                controller->view == SN_VIEW_FIRST_PERSON ? SN_VIEW_THIRD_PERSON : SN_VIEW_FIRST_PERSON;
        }
        sn_camera_controller_turn(controller, intent->look);
        sn_entity target = sn_camera_controller_get_target(world, controller);
        sn_character_component* character = sn_world_get(world, target, SN_COMPONENT_CHARACTER);
        if (character && character->player) {
            character->heading = controller->yaw;
            character->strafes = controller->view == SN_VIEW_FIRST_PERSON;
        }
    }
}

// Gives one mask to the models and shapes of `top` and all below it, or with NULL gives them their own again.
static void set_masks(sn_world* world, sn_entity top, const uint32_t* mask) {
    for (sn_entity at = top; sn_world_contains(world, at); at = sn_scene_get_next(world->scene, at, top)) {
        const sn_model_component* model = sn_world_get(world, at, SN_COMPONENT_MODEL);
        const sn_shape_component* shape = sn_world_get(world, at, SN_COMPONENT_SHAPE);
        uint32_t own = model ? model->mask : shape ? shape->mask : 0;
        if (own) {
            sn_scene_set_mask(world->scene, at, mask ? *mask : own, NULL);
        }
    }
}

static void hide(sn_world* world, controller_state* state, sn_entity body, uint32_t mask) {
    set_masks(world, state->hidden, NULL);
    set_masks(world, body, &mask);
    state->hidden = body;
}

static void release(const sn_visit* visit) {
    hide(visit->world, visit->state, (sn_entity){0}, 0);
}

// The action must have its bit before anything is bound to it or replayed.
static sn_status apply(const sn_visit* visit, sn_diagnostic* error) {
    const sn_camera_controller_component* controller = visit->value;
    if (controller->switch_action[0] && !sn_world_get_action(visit->world, controller->switch_action)) {
        return SN_FAIL(error, SN_ERROR_INVALID_VALUE,
                       "the action \"%s\" has too long a name, or is one too many",
                       controller->switch_action);
    }
    return SN_OK;
}

static sn_status follow(sn_world* world, sn_entity entity, const sn_camera_controller_component* controller,
                        controller_state* state, sn_diagnostic* error) {
    sn_entity followed = sn_camera_controller_get_target(world, controller);
    const sn_mat4* matrix =
        sn_entity_is_equal(followed, entity) ? NULL : sn_world_get_matrix(world, followed);
    if (!matrix) {
        hide(world, state, (sn_entity){0}, 0);
        return SN_OK;
    }
    const sn_character_component* character = sn_world_get(world, followed, SN_COMPONENT_CHARACTER);
    sn_boom_target target = {sn_mat4_get_origin(matrix), character ? character->radius : 0,
                             character ? character->height : controller->height, sn_entity_pack(followed)};
    sn_boom_place place = sn_boom_move(&state->boom, controller, sn_world_get_space(world), &target,
                                       (float)world->step.seconds);
    hide(world, state, place.inside ? followed : (sn_entity){0}, controller->body_mask);

    sn_transform transform = *sn_world_get_transform(world, entity);
    sn_world_localize(world, entity, place.eye, &place.rotation, &transform);
    return (place.cut ? sn_world_teleport : sn_world_set_transform)(world, entity, &transform, error);
}

static sn_status follow_all(sn_world* world, const sn_step* step, void* user, sn_diagnostic* error) {
    (void)step;
    (void)user;
    sn_components all = sn_world_get_all(world, SN_COMPONENT_CAMERA_CONTROLLER);
    const sn_camera_controller_component* controllers = all.values;
    controller_state* states = all.states;
    sn_status status = SN_OK;
    for (uint32_t i = 0; i < all.count && status == SN_OK; i++) {
        status = follow(world, all.entities[i], &controllers[i], &states[i], error);
    }
    return status;
}

#define FIELD(member, kind) SN_FIELD(sn_camera_controller_component, member, kind)

static const char* const views[] = {"third_person", "first_person", NULL};

static const sn_camera_controller_component defaults = {
    .switch_action = "view",
    .pitch = -15 * DEGREE,
    .min_pitch = -75 * DEGREE,
    .max_pitch = 50 * DEGREE,
    .distance = 4,
    .lag = 0.07f,
    .radius = 0.2f,
    .collides_with = 1,
    .body_mask = 1u << 31,
};

static const sn_field fields[] = {
    {FIELD(target, ENTITY), .help = "Without one, the first character that is a player."},
    {FIELD(view, CHOICE), .choices = views},
    {FIELD(switch_action, TEXT), .help = "Changes the view."},
    {FIELD(yaw, ANGLE), .help = "About +Y, from -Z."},
    {FIELD(pitch, ANGLE), .help = "Upwards."},
    {FIELD(min_pitch, ANGLE), .min = -90 * DEGREE, .max = 90 * DEGREE, .help = "In third person."},
    {FIELD(max_pitch, ANGLE), .min = -90 * DEGREE, .max = 90 * DEGREE, .help = "In third person."},
    {FIELD(height, FLOAT), .max = 1000, .help = "Of the eyes. 0: nine tenths of the character's."},
    {FIELD(distance, FLOAT), .max = 1e4f, .help = "Behind the eyes, in third person."},
    {FIELD(side, FLOAT), .min = -1000, .max = 1000, .help = "To their right, in third person."},
    {FIELD(lag, FLOAT), .max = 10, .help = "Seconds by which it trails the target."},
    {FIELD(radius, FLOAT), .min = 0.01f, .max = 100, .help = "How far it keeps from walls."},
    {FIELD(collides_with, MASK), .help = "The layers that it keeps out of."},
    {FIELD(body_mask, MASK),
     .help = "Given to the target while it is in the way. This camera never sees it."},
};

const sn_builtin sn_camera_controller_builtin = {
    .type = {.name = "camera_controller",
             .help = "Follows a character, in first or third person.",
             .layout = {sizeof defaults, &defaults, SN_COUNT_OF(fields), fields},
             .state_bytes = sizeof(controller_state),
             .excludes = SN_COMPONENT_BIT(SN_COMPONENT_CHARACTER),
             .apply = apply,
             .release = release},
    .systems = {{.phase = SN_PHASE_LATE, .update = follow_all}},
};
