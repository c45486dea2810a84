// Collide and slide. Horizontal and vertical moves are kept apart, so that walking never lifts the capsule up
// a wall, and gravity never drags it down a slope that it can stand on.
#include "world/player/capsule.h"

#include "world/player/easing.h"

#define NOTHING 1e-5f        // metres
#define LEAST_LEDGE_UP 0.05f // the Y of the normal at which an edge starts to carry a capsule
#define LOOK_AHEAD (SN_SKIN / LEAST_LEDGE_UP) // to keep the skin from what is met at that glancing angle

enum {
    MAX_SLIDES = 6,
    MAX_PUSHES = 8,
    MAX_STRIDES = 16, // that one walk is divided into
};

static const sn_vec3 UP = {0, 1, 0}, DOWN = {0, -1, 0};

static sn_probe make_probe(const sn_capsule* capsule) {
    return (sn_probe){.start = sn_vec3_step(capsule->base, UP, capsule->radius),
                      .end = sn_vec3_step(capsule->base, UP, capsule->height - capsule->radius),
                      .radius = capsule->radius,
                      .layers = capsule->layers,
                      .ignored = capsule->owner};
}

static bool cast_down(const sn_capsule* capsule, sn_vec3 from, float depth, sn_touch* touch) {
    sn_probe ray = {.start = from, .end = from, .layers = capsule->layers, .ignored = capsule->owner};
    return sn_space_sweep(capsule->space, &ray, DOWN, depth, touch);
}

static sn_vec3 flatten(sn_vec3 v) {
    return sn_vec3_make(v.x, 0, v.z);
}

// Without the part that goes into a plane.
static sn_vec3 clip(sn_vec3 v, sn_vec3 normal) {
    return sn_vec3_step(v, normal, -fminf(sn_vec3_dot(v, normal), 0));
}

static void keep_deepest(void* data, const sn_touch* touch) {
    sn_touch* deepest = data;
    if (touch->distance > deepest->distance ||
        (touch->distance == deepest->distance && touch->body < deepest->body)) {
        *deepest = *touch;
    }
}

void sn_capsule_free(sn_capsule* capsule) {
    for (int i = 0; i < MAX_PUSHES; i++) {
        sn_probe probe = make_probe(capsule);
        probe.radius += SN_SKIN / 2;
        sn_touch deepest = {.body = SN_NONE};
        sn_space_overlap(capsule->space, &probe, keep_deepest, &deepest);
        if (deepest.body == SN_NONE) {
            return;
        }
        float depth = deepest.distance + SN_SKIN / 2;
        bool is_ground = deepest.normal.y >= capsule->least_up;
        capsule->base = is_ground ? sn_vec3_step(capsule->base, UP, depth / deepest.normal.y)
                                  : sn_vec3_step(capsule->base, deepest.normal, depth);
    }
}

// Moves it in a straight line. If something stops it, returns true and leaves the rest in `motion`.
static bool advance(sn_capsule* capsule, sn_vec3* motion, sn_touch* touch) {
    float length = sn_vec3_length(*motion);
    if (length < NOTHING) {
        return false;
    }
    sn_vec3 direction = sn_vec3_scale(*motion, 1 / length);
    sn_probe probe = make_probe(capsule);
    float free_length = length;
    if (sn_space_sweep(capsule->space, &probe, direction, length + LOOK_AHEAD, touch)) {
        free_length = touch->distance - SN_SKIN / fabsf(sn_vec3_dot(direction, touch->normal));
    }
    if (free_length >= length) {
        capsule->base = sn_vec3_add(capsule->base, *motion);
        return false;
    }
    free_length = free_length > NOTHING ? free_length : 0;
    capsule->base = sn_vec3_step(capsule->base, direction, free_length);
    *motion = sn_vec3_scale(direction, length - free_length);
    return true;
}

// An edge pushes a capsule aside as a steep slope does, but has level ground just behind it.
static bool is_ledge(const sn_capsule* capsule, const sn_touch* touch) {
    static const float reaches[] = {0.01f, 0.06f}; // the second, for an edge that is rounded
    sn_vec3 outward = flatten(touch->normal);
    sn_vec3_normalize(&outward);
    for (size_t i = 0; i < SN_COUNT_OF(reaches); i++) {
        sn_vec3 above = sn_vec3_step(sn_vec3_step(touch->point, outward, -reaches[i]), UP, 2 * reaches[i]);
        sn_touch top;
        if (cast_down(capsule, above, 4 * reaches[i], &top) && top.normal.y >= capsule->least_up) {
            return true;
        }
    }
    return false;
}

// A ledge holds the capsule if it is a step of some stairs, or if the capsule is scrambling onto it.
static bool can_stand(const sn_capsule* capsule, const sn_touch* touch) {
    if (touch->normal.y >= capsule->least_up) {
        return true;
    }
    if (touch->normal.y < LEAST_LEDGE_UP || !is_ledge(capsule, touch)) {
        return false;
    }
    sn_touch below;
    sn_vec3 outward = flatten(touch->normal);
    float depth = capsule->step_height + 2 * SN_SKIN;
    return (touch->normal.y > 0.5f && sn_vec3_dot(capsule->wish, outward) < 0) ||
           cast_down(capsule, sn_vec3_step(touch->point, outward, capsule->radius / 8), depth, &below) ||
           cast_down(capsule, sn_vec3_step(touch->point, outward, capsule->radius), depth, &below);
}

bool sn_capsule_rise(sn_capsule* capsule, float height) {
    sn_vec3 motion = sn_vec3_scale(UP, height), earlier = {0};
    float start = capsule->base.y;
    sn_touch touch;
    int slide_count = 0;
    capsule->grounded = false;
    for (; slide_count < MAX_SLIDES && advance(capsule, &motion, &touch); slide_count++) {
        if (height > 0 && touch.normal.y < -capsule->least_up) {
            return false;
        }
        capsule->ground = touch;
        if (height < 0 && can_stand(capsule, &touch)) {
            capsule->grounded = true;
            return false;
        }
        motion = clip(motion, touch.normal);
        sn_vec3 crease = sn_vec3_cross(earlier, touch.normal);
        if (sn_vec3_dot(motion, earlier) < 0 && sn_vec3_normalize(&crease)) {
            motion = sn_vec3_scale(crease, sn_vec3_dot(motion, crease));
        }
        earlier = touch.normal;
    }
    // Wedged between steep sides it counts as standing, or it could never jump out.
    bool wedged = slide_count > 1 && (capsule->base.y - start) / height < 0.01f;
    capsule->grounded = wedged && height < 0;
    return !wedged;
}

typedef struct slide_result {
    sn_vec3 kept; // of the motion
    bool blocked;
    sn_vec3 first_wall; // its normal
} slide_result;

// The motion keeps its direction, seen from above, until a wall turns it.
static slide_result slide(sn_capsule* capsule, sn_vec3 motion) {
    slide_result result = {.kept = motion};
    sn_vec3 left = motion, gradient = {0}, earlier = {0};
    for (int i = 0; i < MAX_SLIDES; i++) {
        sn_touch touch;
        left.y = sn_vec3_dot(gradient, flatten(left));
        if (!advance(capsule, &left, &touch)) {
            break;
        }
        if (touch.normal.y >= capsule->least_up) {
            gradient = sn_vec3_scale(flatten(touch.normal), -1 / touch.normal.y);
            continue;
        }
        result.first_wall = result.blocked ? result.first_wall : touch.normal;
        result.blocked = true;
        // Across the line where the obstacle meets the ground.
        sn_vec3 wall = sn_vec3_step(flatten(touch.normal), gradient, touch.normal.y);
        bool turns = sn_vec3_normalize(&wall);
        left = clip(flatten(left), wall);
        result.kept = clip(result.kept, wall);
        bool cornered = sn_vec3_dot(result.kept, earlier) < -1e-3f * sn_vec3_length(result.kept);
        if (!turns || cornered || sn_vec3_dot(result.kept, motion) <= 0) {
            result.kept = (sn_vec3){0};
            break;
        }
        earlier = wall;
    }
    return result;
}

// Up, across and down. False if it finds nothing to stand on that is low enough.
static bool step_over(sn_capsule* capsule, sn_vec3 motion, sn_vec3 wall, slide_result* result) {
    float start = capsule->base.y, floor = capsule->ground.point.y;
    sn_touch touch;
    sn_vec3 lift = sn_vec3_scale(UP, capsule->step_height + fmaxf(floor - start, 0));
    advance(capsule, &lift, &touch);
    *result = slide(capsule, motion);

    // However slowly it walks, it must cross its skin to come down on a step that is as high as its radius.
    sn_vec3 outward = flatten(wall);
    if (wall.y < 0.2f && sn_vec3_normalize(&outward)) {
        sn_vec3 nudge = sn_vec3_scale(outward, -fmaxf(3 * SN_SKIN + sn_vec3_dot(motion, outward), 0));
        advance(capsule, &nudge, &touch);
    }
    sn_vec3 drop = sn_vec3_scale(DOWN, capsule->base.y - start + LOOK_AHEAD);
    return advance(capsule, &drop, &capsule->ground) && can_stand(capsule, &capsule->ground) &&
           capsule->ground.point.y > floor - SN_SKIN &&
           capsule->ground.point.y <= floor + capsule->step_height + SN_SKIN;
}

// Keeps it on ground that falls away by no more than a step and a slope.
static void follow_ground(sn_capsule* capsule, float walked) {
    float least_up = capsule->least_up;
    float depth = capsule->step_height + 2 * SN_SKIN + walked * sqrtf(1 - least_up * least_up) / least_up;
    sn_capsule lowered = *capsule;
    sn_capsule_rise(&lowered, -depth);
    capsule->grounded = false;
    if (lowered.grounded && lowered.ground.point.y >= capsule->ground.point.y - depth) {
        *capsule = lowered;
    }
}

static sn_vec3 stride(sn_capsule* capsule, sn_vec3 motion) {
    sn_capsule climber = *capsule;
    slide_result plain = slide(capsule, motion), stepped;
    if (!capsule->grounded) {
        return plain.kept;
    }
    if (plain.blocked && capsule->step_height > 0 &&
        step_over(&climber, motion, plain.first_wall, &stepped) &&
        sn_vec3_dot(stepped.kept, motion) > sn_vec3_dot(plain.kept, motion) * 1.001f) {
        *capsule = climber;
        return stepped.kept;
    }
    follow_ground(capsule, sn_vec3_length(motion));
    return plain.kept;
}

sn_vec3 sn_capsule_walk(sn_capsule* capsule, sn_vec3 motion) {
    // In strides that are short enough to take stairs one at a time.
    int count = (int)fminf(1 + 3 * sn_vec3_length(motion) / capsule->radius, MAX_STRIDES);
    sn_vec3 part = sn_vec3_scale(motion, 1 / (float)count);
    for (int i = 0; i < count; i++) {
        part = stride(capsule, part);
    }
    return sn_vec3_scale(part, (float)count);
}

float sn_capsule_get_hover(const sn_capsule* capsule) {
    sn_touch below;
    bool on_slope = capsule->grounded && cast_down(capsule, capsule->base, capsule->radius, &below) &&
                    sn_vec3_dot(below.normal, capsule->ground.normal) > 0.99f && below.normal.y < 0.9999f;
    return on_slope ? below.distance : SN_SKIN;
}
