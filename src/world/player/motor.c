// How a character moves.
#include "world/player/motor.h"

#include "world/player/capsule.h"
#include "world/player/easing.h"

// A jump counts this long after the ground has ended, or before it is reached.
#define JUMP_GRACE 0.12f
#define RELEASED_GRAVITY 2.0f // a factor, for the rest of the way up once the jump is let go
#define TERMINAL_SPEED 55.0f
#define TURN_LAG 0.06f  // seconds: a turn slows as it ends
#define SINK_SPEED 1.0f // at which the feet follow a change of slope

sn_vec3 sn_character_get_wish(const sn_character_component* character) {
    sn_vec3 move = sn_vec3_limit(sn_vec3_make(character->move.x, 0, -character->move.y), 1);
    float speed = character->run ? character->run_speed : character->walk_speed;
    return sn_vec3_scale(sn_quat_rotate(sn_quat_from_yaw(character->heading), move), speed);
}

static float turn(const sn_character_component* character, sn_vec3 wish, float yaw, float seconds) {
    if (character->strafes) {
        return sn_angle_wrap(character->heading + SN_PI);
    }
    float left = wish.x != 0 || wish.z != 0 ? sn_angle_wrap(atan2f(wish.x, wish.z) - yaw) : 0;
    return yaw + sn_approach(0, left * (1 - sn_decay(seconds, TURN_LAG)), character->turn_speed * seconds);
}

static void ride(const sn_motor* motor, sn_capsule* capsule) {
    const sn_body* ground = capsule->grounded ? sn_space_get(capsule->space, motor->ground.body) : NULL;
    if (ground && ground->owner == motor->ground_owner) {
        sn_vec3 moved =
            sn_vec3_sub(sn_mat4_transform_point(&ground->world, motor->foothold), motor->placed_foothold);
        if (isfinite(sn_vec3_length(moved))) {
            capsule->base = sn_vec3_add(capsule->base, moved);
            capsule->ground.point = sn_vec3_add(capsule->ground.point, moved);
        }
    }
}

static void remember_ground(sn_motor* motor, const sn_capsule* capsule) {
    motor->ground = capsule->ground;
    if (capsule->grounded) {
        const sn_placed_body* ground = &capsule->space->bodies.items[capsule->ground.body];
        motor->ground_owner = ground->body.owner;
        motor->foothold =
            ground->flat ? (sn_vec3){0} : sn_mat4_transform_point(&ground->inverse, capsule->base);
        motor->placed_foothold = sn_mat4_transform_point(&ground->body.world, motor->foothold);
    }
}

static void consider_jump(sn_motor* motor, sn_character_component* character, const sn_motor_step* step,
                          bool grounded) {
    bool pressed = step->jump_pressed || (character->jump && !motor->jump_was_held);
    motor->jump_was_held = character->jump;
    motor->jump_wish = pressed ? JUMP_GRACE : motor->jump_wish - step->seconds;
    motor->jump_chance = grounded ? JUMP_GRACE : motor->jump_chance - step->seconds;
    character->jumped = motor->jump_wish > 0 && motor->jump_chance > 0 && character->jump_height > 0;
    if (character->jumped) {
        character->velocity.y = sqrtf(2 * character->gravity * character->jump_height);
        motor->jump_wish = motor->jump_chance = 0;
        motor->rising = true;
    }
}

static void walk(sn_capsule* capsule, sn_character_component* character, const sn_motor_step* step) {
    sn_vec3 velocity = {character->velocity.x, 0, character->velocity.z};
    if (step->root && capsule->grounded) {
        velocity = sn_vec3_make(step->root->feet.x / step->seconds, 0, step->root->feet.z / step->seconds);
    } else {
        float most =
            (capsule->grounded ? character->acceleration : character->air_acceleration) * step->seconds;
        velocity = sn_vec3_add(velocity, sn_vec3_limit(sn_vec3_sub(capsule->wish, velocity), most));
    }
    sn_vec3 kept = sn_capsule_walk(capsule, sn_vec3_scale(velocity, step->seconds));
    character->velocity.x = kept.x / step->seconds;
    character->velocity.z = kept.z / step->seconds;
}

// By the mean of the speeds before and after, so that a jump is as high at any length of step.
static void fall(sn_motor* motor, sn_capsule* capsule, sn_character_component* character, float seconds) {
    float before = character->velocity.y;
    motor->rising &= before > 0;
    float gravity = character->gravity * (motor->rising && !character->jump ? RELEASED_GRAVITY : 1);
    float after = fmaxf(before - gravity * seconds, fminf(before, -TERMINAL_SPEED));
    character->velocity.y = sn_capsule_rise(capsule, (before + after) / 2 * seconds) ? after : 0;
}

void sn_motor_move(sn_motor* motor, sn_character_component* character, const sn_motor_step* step,
                   sn_motor_place* place) {
    if (!motor->started) { // it looks for the ground as if it had been standing
        *motor =
            (sn_motor){.started = true, .sink = SN_SKIN, .ground = {.body = SN_NONE, .point = place->feet}};
        character->grounded = true;
    }
    sn_vec3 base = {place->feet.x, place->feet.y + motor->sink, place->feet.z};
    sn_capsule capsule = {
        .space = step->space,
        .radius = character->radius,
        .height = fmaxf(character->height, 2 * character->radius),
        .step_height = character->step_height,
        .least_up = cosf(character->max_slope) - 1e-4f, // a slope of just that angle is allowed
        .layers = character->collides_with,
        .owner = step->owner,
        .wish = sn_character_get_wish(character),
        .base = base,
        .grounded = character->grounded,
        .ground = motor->ground,
    };
    ride(motor, &capsule);
    sn_capsule_free(&capsule);
    consider_jump(motor, character, step, capsule.grounded && character->velocity.y <= 0);
    capsule.grounded &= character->velocity.y <= 0;
    walk(&capsule, character, step);
    if (capsule.grounded) {
        character->velocity.y = 0;
    } else {
        fall(motor, &capsule, character, step->seconds);
    }
    character->landed = capsule.grounded && !character->grounded;
    character->grounded = capsule.grounded;
    remember_ground(motor, &capsule);

    // As changes, so that rounding never moves a character that stands still.
    float sunk = sn_approach(0, sn_capsule_get_hover(&capsule) - motor->sink, SINK_SPEED * step->seconds);
    sunk = fabsf(sunk) > 1e-4f ? sunk : 0;
    motor->sink += sunk;
    place->feet = (sn_vec3){capsule.base.x, place->feet.y + (capsule.base.y - base.y - sunk), capsule.base.z};
    place->yaw =
        turn(character, capsule.wish, place->yaw + (step->root ? step->root->yaw : 0), step->seconds);
}
