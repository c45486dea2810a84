// The eye is the end of an unbroken path of a ball from inside the character, so no wall is ever between
// them.
#include "world/player/boom.h"

#include "world/player/easing.h"

#define EYE_SHARE 0.9f // of a character's height
#define STEEPEST 1.55f // the pitch of first person, just short of straight up
#define SWITCH_SECONDS 0.2f
#define STAIRS_LAG 0.04f   // of first person's height
#define RECOVERY_LAG 0.25f // with which it backs away once a wall has gone
#define LONGEST_TRAIL 0.6f
#define TELEPORT_SPEED 100.0f
#define MARGIN 0.01f

void sn_camera_controller_turn(sn_camera_controller_component* controller, sn_vec2 look) {
    bool is_third = controller->view == SN_VIEW_THIRD_PERSON;
    float lowest = is_third ? controller->min_pitch : -STEEPEST,
          highest = is_third ? controller->max_pitch : STEEPEST;
    controller->yaw = sn_angle_wrap(controller->yaw - look.x);
    controller->pitch = fminf(fmaxf(controller->pitch + look.y, lowest), highest);
}

static float find_room(const sn_space* space, sn_probe ball, sn_vec3 from, sn_vec3 direction, float most) {
    ball.start = ball.end = from;
    sn_touch touch;
    bool stopped = sn_space_sweep(space, &ball, direction, most + MARGIN, &touch);
    return stopped ? fmaxf(touch.distance - MARGIN, 0) : most;
}

static void follow(sn_boom* boom, float lag, sn_vec3 moved, float seconds) {
    sn_vec3 trail = sn_vec3_sub(boom->trail, moved);
    float across = sn_decay(seconds, lag * boom->outside);
    float along = sn_decay(seconds, STAIRS_LAG + lag * boom->outside);
    boom->trail =
        sn_vec3_limit(sn_vec3_make(trail.x * across, trail.y * along, trail.z * across), LONGEST_TRAIL);
}

sn_boom_place sn_boom_move(sn_boom* boom, const sn_camera_controller_component* controller,
                           const sn_space* space, const sn_boom_target* target, float seconds) {
    float outside = controller->view == SN_VIEW_THIRD_PERSON ? 1 : 0;
    sn_vec3 moved = sn_vec3_sub(target->feet, boom->feet);
    sn_boom_place place = {.cut = !boom->started || !(sn_vec3_length(moved) < TELEPORT_SPEED * seconds)};
    if (place.cut) {
        *boom = (sn_boom){.started = true, .outside = outside, .room = controller->distance};
    } else {
        boom->outside = sn_approach(boom->outside, outside, seconds / SWITCH_SECONDS);
        follow(boom, controller->lag, moved, seconds);
    }
    boom->feet = target->feet;
    float share = boom->outside * boom->outside * (3 - 2 * boom->outside);
    sn_quat pitch = sn_quat_from_axis_angle(sn_vec3_make(1, 0, 0), controller->pitch);
    place.rotation = sn_quat_mul(sn_quat_from_yaw(controller->yaw), pitch);

    // From the middle of the top of the capsule to the point that the camera looks at.
    sn_probe ball = {
        .radius = controller->radius, .layers = controller->collides_with, .ignored = target->owner};
    const sn_vec3 up = {0, 1, 0};
    sn_vec3 eyes = sn_vec3_step(target->feet, up,
                                controller->height > 0 ? controller->height : EYE_SHARE * target->height);
    sn_vec3 start = sn_vec3_step(target->feet, up, fmaxf(target->height - target->radius, target->radius));
    sn_vec3 aside = sn_quat_rotate(place.rotation, sn_vec3_make(controller->side * share, 0, 0));
    sn_vec3 way = sn_vec3_sub(sn_vec3_add(sn_vec3_add(eyes, boom->trail), aside), start);
    sn_vec3 focus =
        sn_vec3_add(start, sn_vec3_limit(way, find_room(space, ball, start, way, sn_vec3_length(way))));

    // It gives way to a wall at once, and comes back slowly.
    sn_vec3 back = sn_quat_rotate(place.rotation, sn_vec3_make(0, 0, 1));
    float room = find_room(space, ball, focus, back, controller->distance);
    boom->room = fminf(room, room + (boom->room - room) * sn_decay(seconds, RECOVERY_LAG));
    place.cut |= boom->length - boom->room > 2 * controller->radius;
    boom->length = fminf(boom->room, controller->distance * share);
    place.eye = sn_vec3_step(focus, back, boom->length);
    place.inside = boom->outside == 0 ||
                   sn_vec3_length(sn_vec3_sub(place.eye, eyes)) < target->radius + controller->radius;
    return place;
}
