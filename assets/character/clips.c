// The acting: each clip is a function from a time to a pose.
#include "clips.h"

#include <assert.h>

typedef struct actor {
    const skeleton* bones;
    const figure* shape;
    posture now;
} actor;

typedef struct key {
    float time, value;
} key;

// Flat at the ends and at every peak, so that a curve never overshoots its keys.
static float get_slope(const key* keys, int count, int index) {
    if (index == 0 || index == count - 1) {
        return 0;
    }
    float before = (keys[index].value - keys[index - 1].value) / (keys[index].time - keys[index - 1].time);
    float after = (keys[index + 1].value - keys[index].value) / (keys[index + 1].time - keys[index].time);
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

static float follow_keys(float time, const key* keys, int count) {
    int i = 0;
    while (i + 2 < count && time > keys[i + 1].time) {
        i++;
    }
    float span = keys[i + 1].time - keys[i].time;
    return hermite(keys[i].value, get_slope(keys, count, i) * span, keys[i + 1].value,
                   get_slope(keys, count, i + 1) * span, saturate((time - keys[i].time) / span));
}

// A smooth curve through {time, value} pairs.
#define CURVE(time, ...) \
    follow_keys(time, (key[]){__VA_ARGS__}, (int)(sizeof((key[]){__VA_ARGS__}) / sizeof(key)))

// A cosine that peaks at `peak`. Both are in turns.
static float cycle(float phase, float peak) {
    return cosf(TAU * (phase - peak));
}

static float blink_at(float time, float start) {
    return CURVE(time - start, {0, 0}, {0.07f, 1}, {0.11f, 1}, {0.23f, 0});
}

static void turn(actor* panda, joint_id id, float pitch, float yaw, float roll) {
    sn_posture_turn(&panda->now, id, pitch, yaw, roll);
}

// Shares a turn evenly along a run of joints.
static void curl(actor* panda, joint_id first, joint_id last, float pitch, float yaw, float roll) {
    float share = ratio(1, (int)last - (int)first + 1);
    for (joint_id id = first; id <= last; id++) {
        turn(panda, id, pitch * share, yaw * share, roll * share);
    }
}

static void move_arm(actor* panda, body_side side, arm_angles angles) {
    sn_posture_arm(&panda->now, panda->bones, side, angles);
}

static void plant(actor* panda, body_side side, foot_goal goal) {
    sn_posture_plant_foot(&panda->now, panda->bones, panda->shape, side, goal);
}

// How the character stands when a clip leaves it alone.
static const foot_goal standing_foot = {.out = 0.008f, .splay = 10};
static const arm_angles hanging_arm = {.raise = -5, .bend = 18};
static const float standing_sag = -0.012f;

static void act_idle(actor* panda, float time) {
    float phase = time / 4;
    float sway = cycle(phase, 0.25f);
    float late_sway = cycle(phase, 0.31f);
    float breath = cycle(2 * phase, 0.5f);
    float look = CURVE(time, {0.6f, 0}, {1.05f, 1}, {2.1f, 0.9f}, {2.65f, -0.4f}, {3.3f, -0.34f}, {3.85f, 0});
    float twitch = CURVE(time, {2.9f, 0}, {2.98f, 1}, {3.08f, 0}, {3.16f, 0.7f}, {3.3f, 0});

    panda->now.shift = sn_vec3_make(0.02f * sway, standing_sag + 0.004f * breath, 0);
    turn(panda, HIPS, 0, 3 * look, 3 * sway);
    curl(panda, SPINE, CHEST, -2 * cycle(2 * phase, 0.58f), 5 * look, -4 * late_sway);
    curl(panda, NECK, HEAD, 1.5f * cycle(2 * phase, 0.7f) - 5 * square(look), 16 * look, 7 * look);
    curl(panda, TAIL_1, TAIL_4, 0, 34 * cycle(2 * phase, 0.3f), 0);
    turn(panda, EAR, -14 * twitch, 0, -16 * twitch);
    for (body_side side = LEFT; side <= RIGHT; side++) {
        arm_angles arm = hanging_arm;
        arm.raise += 2 * cycle(2 * phase, 0.62f);
        arm.bend += 4 * cycle(2 * phase, 0.72f);
        move_arm(panda, side, arm);
        plant(panda, side, standing_foot);
    }
    panda->now.expressions[BLINK] = blink_at(time, 0.65f) + blink_at(time, 2.25f);
    panda->now.expressions[SMILE] = CURVE(time, {0.95f, 0}, {1.2f, 1}, {2, 1}, {2.35f, 0});
}

// A cycle of two steps, which starts as the left foot lands.
typedef struct gait {
    float duration;
    float speed;
    float stance;  // the share of the cycle that a foot is down
    float landing; // how far ahead it lands
    float lift;
    float kick;                // how far it swings beyond its stride in the air
    float strike, push, trail; // its pitch as it lands, as it leaves, and at its steepest
} gait;

#define WALK_SECONDS 0.8f
#define WALK_SPEED 0.75f
#define RUN_SECONDS 0.5f
#define RUN_SPEED 2.5f

static const gait walk = {WALK_SECONDS, WALK_SPEED, 0.56f, 0.15f, 0.018f, 0.03f, -22, 38, 46};
static const gait run = {RUN_SECONDS, RUN_SPEED, 0.28f, 0.115f, 0.072f, 0.14f, -20, 48, 92};

// On the ground a foot moves back at exactly the gait's speed.
static foot_goal step(const gait* style, float phase) {
    float stride = style->speed * style->duration;
    float stance = style->stance;
    float air = 1 - stance;
    float swung = saturate((phase - stance) / air);
    foot_goal goal = {.out = -0.012f, .forward = style->landing - stride * phase, .splay = 5};
    if (phase > stance) {
        goal.forward = hermite(style->landing - stride * stance, -stride * air, style->landing,
                               -0.4f * stride * air, swung);
        goal.forward += style->kick * CURVE(swung, {0, 0}, {0.24f, -1}, {0.72f, 0.5f}, {1, 0});
        goal.lift = style->lift * CURVE(swung, {0, 0}, {0.3f, 1}, {0.79f, 1}, {1, 0});
    }
    goal.pitch = CURVE(phase, {0, style->strike}, {0.22f * stance, 0}, {0.5f * stance, 0},
                       {stance, style->push}, {stance + 0.22f * air, style->trail}, {1, style->strike});
    return goal;
}

static void act_walk(actor* panda, float time) {
    float phase = time / walk.duration;
    panda->now.shift =
        sn_vec3_make(0.016f * cycle(phase, 0.3f), -0.020f + 0.011f * cycle(2 * phase, 0.52f), 0);
    turn(panda, HIPS, 3, -9 * cycle(phase, 0), 3 * cycle(phase, 0.2f));
    curl(panda, SPINE, CHEST, 1 + 2 * cycle(2 * phase, 0.25f), 17 * cycle(phase, 0.02f),
         -7 * cycle(phase, 0.25f));
    curl(panda, NECK, HEAD, -5 + 2 * cycle(2 * phase, 0.45f), -6 * cycle(phase, 0.04f),
         1.5f * cycle(phase, 0.2f));
    curl(panda, TAIL_1, TAIL_4, -8, 22 * cycle(phase, 0.15f), 0);
    for (body_side side = LEFT; side <= RIGHT; side++) {
        float own = fraction(phase + 0.5f * (float)side);
        move_arm(
            panda, side,
            (arm_angles){.raise = -4, .swing = 30 * cycle(own, 0.53f), .bend = 26 + 14 * cycle(own, 0.62f)});
        turn(panda, joint_on(side, SCARF), 8, 0, 0);
        plant(panda, side, step(&walk, own));
    }
}

static void act_run(actor* panda, float time) {
    float phase = time / run.duration;
    panda->now.shift =
        sn_vec3_make(0.01f * cycle(phase, 0.18f), -0.018f - 0.027f * cycle(2 * phase, 0.22f), 0);
    turn(panda, HIPS, 13, -12 * cycle(phase, 0.92f), 3 * cycle(phase, 0.15f));
    curl(panda, SPINE, CHEST, 5 + 3 * cycle(2 * phase, 0.4f), 27 * cycle(phase, 0.93f),
         -4 * cycle(phase, 0.18f));
    curl(panda, NECK, HEAD, -15 + 3 * cycle(2 * phase, 0.6f), -12 * cycle(phase, 0.94f), 0);
    curl(panda, TAIL_1, TAIL_4, -44, 16 * cycle(phase, 0.1f), 0);
    turn(panda, TAIL_1, 6, 6 * cycle(phase, 0), 0);
    for (body_side side = LEFT; side <= RIGHT; side++) {
        float own = fraction(phase + 0.5f * (float)side);
        float swing = cycle(own, 0.43f);
        move_arm(panda, side,
                 (arm_angles){.raise = 6, .swing = 48 * swing - 8, .bend = 66 + 16 * cycle(own, 0.5f)});
        curl(panda, joint_on(side, EAR), joint_on(side, EAR_TIP), -26, 0, 0);
        turn(panda, joint_on(side, SCARF), 20 + 8 * cycle(2 * own, 0.1f), 0, 10);
        turn(panda, joint_on(side, SCARF_TIP), 14 + 22 * cycle(3 * own, 0.4f), 0, 0);
        plant(panda, side, step(&run, own));
    }
    panda->now.expressions[SMILE] = 1;
}

static void act_jump(actor* panda, float time) {
    const float takeoff = 0.48f;
    const float landing = 1.04f;
    float flown = saturate((time - takeoff) / (landing - takeoff));
    float height = 0.36f * 4 * flown * (1 - flown);
    float crouch = CURVE(time, {0.05f, 0}, {0.34f, 1}, {takeoff, -0.2f}, {0.76f, 0}, {landing, -0.1f},
                         {1.15f, 0.9f}, {1.42f, -0.025f}, {1.58f, 0});
    float tuck = CURVE(time, {0.54f, 0}, {0.78f, 1}, {1, 0});
    float cheer =
        CURVE(time, {0.38f, 0}, {0.6f, 1}, {0.92f, 0.95f}, {1.08f, 0.6f}, {1.26f, -0.05f}, {1.5f, 0});
    float nod = CURVE(time, {0.08f, 0}, {0.36f, 4}, {0.58f, -14}, {1, 2}, {1.22f, 9}, {1.46f, -2}, {1.6f, 0});
    float swing =
        CURVE(time, {0.04f, 0}, {0.33f, -48}, {0.5f, 30}, {0.7f, 0}, {1.05f, 0}, {1.2f, 24}, {1.55f, 0});
    float pitch = CURVE(time, {0.38f, 0}, {takeoff, 32}, {0.58f, 48}, {0.8f, 14}, {1.02f, 22}, {1.1f, 0});

    panda->now.stretch = CURVE(time, {0.05f, 1}, {0.34f, 0.92f}, {0.5f, 1.1f}, {0.76f, 0.98f}, {1.02f, 1.06f},
                               {1.14f, 0.88f}, {1.36f, 1.02f}, {1.55f, 1});
    float rise = standing_sag - crouch * (crouch > 0 ? 0.085f : 0.25f);
    panda->now.shift = sn_vec3_make(0, rise + height / panda->now.stretch, -0.03f * crouch);
    turn(panda, HIPS, 14 * crouch, 0, 0);
    curl(panda, SPINE, CHEST, 12 * crouch - 5 * tuck, 0, 0);
    curl(panda, NECK, HEAD, nod - 14 * crouch, 0, 0);
    for (body_side side = LEFT; side <= RIGHT; side++) {
        arm_angles arm = hanging_arm;
        arm.raise += 72 * cheer;
        arm.swing = swing;
        arm.open = 70 * cheer;
        arm.fan = 14 * cheer;
        move_arm(panda, side, arm);

        foot_goal foot = standing_foot;
        foot.out += 0.035f * tuck;
        foot.forward = (side == LEFT ? 0.05f : -0.06f) * tuck;
        foot.lift = height + 0.09f * tuck;
        foot.pitch = pitch;
        plant(panda, side, foot);
    }
    panda->now.expressions[BLINK] = blink_at(time, 0.22f) + blink_at(time, 1.06f);
    panda->now.expressions[SMILE] = CURVE(time, {0.4f, 0}, {0.55f, 1}, {1.05f, 1}, {1.4f, 0});
}

// At 0.9 seconds this is the character's portrait, for a camera 30 degrees to its left.
static void act_wave(actor* panda, float time) {
    float lean = CURVE(time, {0, 0}, {0.12f, -0.08f}, {0.52f, 1}, {1.8f, 0.92f}, {2.35f, 0});
    float raised = CURVE(time, {0.08f, 0}, {0.45f, 1}, {1.8f, 1}, {2.25f, 0});
    float tilt = CURVE(time, {0.15f, 0}, {0.65f, 1}, {1.85f, 0.9f}, {2.4f, 0});
    float waving = CURVE(time, {0.3f, 0}, {0.55f, 1}, {1.65f, 1}, {1.95f, 0});
    float beat = (time - 0.83f) / 0.48f;

    panda->now.shift =
        sn_vec3_make(0.03f * lean, standing_sag + 0.002f * lean + 0.002f * waving * cycle(beat, 0.1f), 0);
    turn(panda, HIPS, 0, 9 * lean, 2 * lean);
    curl(panda, SPINE, CHEST, -4 * lean, 9 * lean, -11 * lean + 1.2f * waving * cycle(beat, 0.2f));
    curl(panda, NECK, HEAD, -9 * tilt, 4 * tilt, -6 * tilt + 1.5f * waving * cycle(beat, 0.3f));
    curl(panda, TAIL_1, TAIL_4, 0, -8 * lean + 16 * waving * cycle(beat / 2, 0.4f), -20 * lean);
    turn(panda, TAIL_1, 0, -34 * lean, -16 * lean);

    arm_angles arm = hanging_arm;
    arm.raise += 26 * lean;
    arm.swing = -14 * lean;
    arm.fan = -76 * lean;
    arm.flick = 6 * lean;
    move_arm(panda, LEFT, arm);
    move_arm(panda, RIGHT,
             (arm_angles){.raise = mix(hanging_arm.raise, 45, raised) + 5 * waving * cycle(beat, 0.15f),
                          .bend = hanging_arm.bend + 40 * raised * (1 - raised),
                          .open = 85 * raised,
                          .fan = 35 * raised + 14 * waving * cycle(beat, 0.25f),
                          .flick = 8 * raised + 14 * waving * cycle(beat, 0.35f)});

    foot_goal free_foot = standing_foot;
    free_foot.pitch = 7 * saturate(lean);
    plant(panda, LEFT, standing_foot);
    plant(panda, RIGHT, free_foot);
    panda->now.expressions[BLINK] = CURVE(time, {1.3f, 0}, {1.38f, 1}, {1.62f, 1}, {1.76f, 0});
    panda->now.expressions[SMILE] = CURVE(time, {0.2f, 0}, {0.5f, 1}, {1.8f, 1}, {2.15f, 0});
}

typedef struct script {
    const char* name;
    void (*act)(actor* panda, float time);
    float duration;
    float speed;
    int keys_per_second;
} script;

void sn_clips_make(const skeleton* bones, const figure* shape, clip clips[CLIP_COUNT]) {
    static const script scripts[CLIP_COUNT] = {
        {"Idle", act_idle, 4, 0, 30},
        {"Walk", act_walk, WALK_SECONDS, WALK_SPEED, 60},
        {"Run", act_run, RUN_SECONDS, RUN_SPEED, 60},
        {"Jump", act_jump, 1.6f, 0, 60},
        {"Wave", act_wave, 2.4f, 0, 30},
    };
    for (int i = 0; i < CLIP_COUNT; i++) {
        const script* plan = &scripts[i];
        clip* made = &clips[i];
        int count = (int)lrintf(plan->duration * (float)plan->keys_per_second);
        assert(count < MAX_KEYS);
        made->name = plan->name;
        made->duration = plan->duration;
        made->speed = plan->speed;
        made->key_count = count + 1;
        for (int k = 0; k < count; k++) {
            actor panda = {bones, shape, sn_posture_make_rest()};
            plan->act(&panda, plan->duration * ratio(k, count));
            made->keys[k] = panda.now;
        }
        sn_posture_add_follow_through(made->keys, count, plan->duration, bones);
        made->keys[count] = made->keys[0];
    }
}
