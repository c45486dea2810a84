// The character component, and the systems that move it.
#include "world/player/character.h"

#include "world/player/easing.h"

#define DEGREE (SN_PI / 180)

sn_entity sn_world_find_character(const sn_world* world, sn_entity entity) {
    while (entity.generation &&
           !(world->records.items[entity.index].mask & SN_COMPONENT_BIT(SN_COMPONENT_CHARACTER))) {
        entity = sn_scene_get_parent(world->scene, entity);
    }
    return entity;
}

void sn_world_localize(sn_world* world, sn_entity entity, sn_vec3 position, const sn_quat* rotation,
                       sn_transform* transform) {
    sn_transform parent = SN_TRANSFORM_IDENTITY;
    if (sn_scene_get_parent(world->scene, entity).generation) {
        sn_mat4 space = sn_world_get_parent_space(world, entity), inverse;
        if (!sn_mat4_invert(&space, &inverse)) {
            return;
        }
        sn_mat4_decompose(&space, &parent);
        position = sn_mat4_transform_point(&inverse, position);
    }
    transform->translation = position;
    if (rotation) {
        transform->rotation = sn_quat_mul(sn_quat_conjugate(parent.rotation), *rotation);
    }
}

// Others meet this. It is upright and of the character's own size, however the entity is turned or scaled.
static sn_mat4 place_capsule(sn_world* world, sn_entity entity, const sn_character_component* character) {
    sn_transform center = SN_TRANSFORM_IDENTITY;
    center.translation = sn_mat4_get_origin(sn_world_get_matrix(world, entity));
    center.translation.y += fmaxf(character->height / 2, character->radius);
    return sn_mat4_from_transform(&center);
}

void sn_world_place_character(sn_world* world, sn_entity entity) {
    const sn_character_state* state = sn_world_get_state(world, entity, SN_COMPONENT_CHARACTER);
    if (state && state->body.exists) {
        sn_mat4 matrix = place_capsule(world, entity, sn_world_get(world, entity, SN_COMPONENT_CHARACTER));
        sn_space_move(sn_world_get_space(world), state->body.id, &matrix, 0);
    }
}

// The colliders at and below it find out whose they are when they are next placed.
static void regroup_colliders(const sn_visit* visit) {
    sn_scene_set_transform(visit->world->scene, visit->entity,
                           sn_world_get_transform(visit->world, visit->entity), NULL);
}

static sn_status apply(const sn_visit* visit, sn_diagnostic* error) {
    const sn_character_component* character = visit->value;
    sn_character_state* state = visit->state;
    sn_body body = {
        .kind = SN_BODY_CAPSULE,
        .radius = character->radius,
        .half_length = fmaxf(character->height / 2 - character->radius, 0),
        .world = place_capsule(visit->world, visit->entity, character),
        .layers = character->layers,
        .owner = sn_entity_pack(visit->entity),
    };
    if (!visit->previous) {
        regroup_colliders(visit);
    }
    return sn_body_link_set(&state->body, sn_world_get_space(visit->world), &body) ? SN_OK
                                                                                   : sn_fail_memory(error);
}

static void release(const sn_visit* visit) {
    regroup_colliders(visit);
    sn_body_link_set(&((sn_character_state*)visit->state)->body, sn_world_get_space(visit->world), NULL);
}

static sn_status prepare(sn_world* world, const sn_step* step, void* user, sn_diagnostic* error) {
    (void)user;
    (void)error;
    sn_world_turn_cameras(world, &step->intent);
    sn_world_take_root_motion(world);
    return SN_OK;
}

static void move(const sn_visit* visit, const sn_step* step) {
    sn_character_component* character = visit->value;
    sn_character_state* state = visit->state;
    sn_motor_step motor_step = {sn_world_get_space(visit->world), sn_entity_pack(visit->entity),
                                .seconds = (float)step->seconds,
                                .root = state->has_root ? &state->root : NULL};
    state->has_root = false;
    if (character->player) {
        character->move = step->intent.move;
        character->run = step->intent.held & SN_ACTION_RUN;
        character->jump = step->intent.held & SN_ACTION_JUMP;
        motor_step.jump_pressed = step->intent.pressed & SN_ACTION_JUMP;
    }
    const sn_mat4* matrix = sn_world_get_matrix(visit->world, visit->entity);
    sn_motor_place before = {sn_mat4_get_origin(matrix), atan2f(matrix->m[8], matrix->m[10])}, place = before;
    sn_motor_move(&state->motor, character, &motor_step, &place);

    sn_quat rotation = sn_quat_from_yaw(place.yaw);
    bool turned = fabsf(sn_angle_wrap(place.yaw - before.yaw)) > 1e-5f;
    if (turned || sn_vec3_length(sn_vec3_sub(place.feet, before.feet)) > 0) {
        sn_world_localize(visit->world, visit->entity, place.feet, turned ? &rotation : NULL,
                          visit->transform);
    }
}

static sn_status animate(sn_world* world, const sn_step* step, void* user, sn_diagnostic* error) {
    (void)step;
    (void)user;
    (void)error;
    sn_world_tell_animators(world);
    return SN_OK;
}

static void visit_triggers(sn_world* world, sn_entity entity, const sn_character_component* character) {
    sn_vec3 feet = sn_mat4_get_origin(sn_world_get_matrix(world, entity));
    sn_probe capsule = {feet, feet, character->radius, character->collides_with, sn_entity_pack(entity),
                        true};
    capsule.start.y += character->radius;
    capsule.end.y += fmaxf(character->height - character->radius, character->radius);
    sn_world_visit_triggers(world, entity, &capsule);
}

static sn_status fill_triggers(sn_world* world, const sn_step* step, void* user, sn_diagnostic* error) {
    (void)step;
    (void)user;
    (void)error;
    sn_components all = sn_world_get_all(world, SN_COMPONENT_CHARACTER);
    const sn_character_component* characters = all.values;
    for (int players = 1; players >= 0; players--) {
        for (uint32_t i = 0; i < all.count; i++) {
            if (characters[i].player == players) {
                visit_triggers(world, all.entities[i], &characters[i]);
            }
        }
    }
    sn_world_finish_visits(world);
    return SN_OK;
}

#define FIELD(member, kind) SN_FIELD(sn_character_component, member, kind)

static const sn_field fields[] = {
    {FIELD(player, BOOL), .help = "The player's input moves it."},
    {FIELD(radius, FLOAT), .min = 0.01f, .max = 100},
    {FIELD(height, FLOAT), .min = 0.02f, .max = 1000},
    {FIELD(step_height, FLOAT), .max = 100, .help = "The highest step that it walks up."},
    {FIELD(max_slope, ANGLE), .max = 85 * DEGREE, .help = "It slides down what is steeper."},
    {FIELD(walk_speed, FLOAT), .max = 1000},
    {FIELD(run_speed, FLOAT), .max = 1000},
    {FIELD(acceleration, FLOAT), .max = 1e6f},
    {FIELD(air_acceleration, FLOAT), .max = 1e6f},
    {FIELD(turn_speed, ANGLE), .max = 1e5f * DEGREE, .help = "A second."},
    {FIELD(jump_height, FLOAT), .max = 1000, .help = "With the jump held. A tap goes half as high."},
    {FIELD(gravity, FLOAT), .max = 1000},
    {FIELD(layers, MASK), .help = "As a collider's."},
    {FIELD(collides_with, MASK), .help = "The layers that stop it."},
    {FIELD(move, VEC2), .transient = true, .help = "To the right of its heading and along it."},
    {FIELD(heading, ANGLE), .transient = true, .help = "Which way is ahead: about +Y, from -Z."},
    {FIELD(strafes, BOOL), .transient = true, .help = "It faces along its heading, wherever it goes."},
    {FIELD(run, BOOL), .transient = true},
    {FIELD(jump, BOOL), .transient = true, .help = "It jumps when this becomes true."},
    {FIELD(velocity, VEC3), .min = -1e4f, .max = 1e4f, .transient = true,
     .help = "Set it to throw the character."},
    {FIELD(grounded, BOOL), .transient = true},
    {FIELD(jumped, BOOL), .transient = true, .help = "In the last step."},
    {FIELD(landed, BOOL), .transient = true, .help = "In the last step."},
};

static const sn_character_component defaults = {
    .player = true,
    .radius = 0.3f,
    .height = 1.8f,
    .step_height = 0.35f,
    .max_slope = 50 * DEGREE,
    .walk_speed = 1.6f,
    .run_speed = 4.5f,
    .acceleration = 24,
    .air_acceleration = 8,
    .turn_speed = 900 * DEGREE,
    .jump_height = 1.1f,
    .gravity = 20,
    .layers = 2,
    .collides_with = SN_MASK_ALL,
};

const sn_builtin sn_character_builtin = {
    .type = {.name = "character",
             .help = "A capsule that walks, jumps and falls among colliders.",
             .layout = {sizeof defaults, &defaults, SN_COUNT_OF(fields), fields},
             .state_bytes = sizeof(sn_character_state),
             .apply = apply,
             .release = release},
    .systems = {{.phase = SN_PHASE_MOVEMENT, .update = prepare},
                {.phase = SN_PHASE_MOVEMENT, .visit = move, .moves = true, .update = animate},
                {.phase = SN_PHASE_LATE, .update = fill_triggers}},
};
