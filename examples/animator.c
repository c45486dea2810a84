// The tasks of docs/animation.md, each on a new instance of the built-in character (build/character.glb). It
// needs no GPU, and prints what each has done.
#include "check.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

static void run_for(sn_scene* scene, double seconds) {
    for (int frame = 0; frame < (int)(seconds * 60 + 0.5); frame++) {
        sn_scene_update(scene, 1.0 / 60);
    }
}

static void print_joint(const sn_scene* scene, sn_entity entity, const sn_model* model, const char* name) {
    const sn_mat4* world = &sn_scene_get_node_matrices(scene, entity)[sn_model_find_node(model, name).index];
    printf("%s at (%.2f, %.2f, %.2f)\n", name, world->m[12], world->m[13], world->m[14]);
}

static sn_animator* animate(sn_scene* scene, sn_entity entity, const sn_model* model,
                            sn_graph_options options) {
    sn_graph* graph;
    sn_animator* animator;
    check(sn_graph_create(model, &options, &graph, &error));
    check(sn_scene_add_animator(scene, entity, graph, &animator, &error));
    sn_graph_release(graph);
    return animator;
}

static void fade_between_clips(sn_scene* scene, sn_entity entity, const sn_model* model) {
    sn_animator* animator;
    check(sn_scene_add_animator(scene, entity, NULL, &animator, &error));
    check(sn_animator_play(animator, "Walk", 0, &error));
    sn_scene_update(scene, 1.0 / 60);
    check(sn_animator_play(animator, "Run", 0.3f, &error));

    sn_playback once = SN_PLAYBACK_INIT;
    once.clip = sn_model_find_clip(model, "Jump");
    once.loop = false;
    check(sn_animator_play_clip(animator, 0, &once, 0.1f, &error));
    run_for(scene, 2);
    printf("the jump has %s\n", sn_animator_get_status(animator, 0).finished ? "finished" : "not finished");
}

static void walk_run_and_jump(sn_scene* scene, sn_entity entity, const sn_model* model) {
    sn_locomotion locomotion = SN_LOCOMOTION_INIT;
    sn_graph_options options = SN_GRAPH_OPTIONS_INIT;
    options.locomotion = &locomotion;
    sn_animator* animator = animate(scene, entity, model, options);

    check(sn_animator_set(animator, "speed", 1.8f, &error));
    check(sn_animator_set(animator, "grounded", true, &error));
    check(sn_animator_set(animator, "jump", 1, &error));
    run_for(scene, 2);
    printf("after the jump: %s\n", sn_animator_get_status(animator, 0).state);
}

static void describe_a_machine(sn_scene* scene, sn_entity entity, const sn_model* model) {
    const sn_blend_clip gaits[] = {{.clip = "Walk", .x = 0.75f}, {.clip = "Run", .x = 2.5f}};
    const sn_state move = {
        .name = "move", .blend_count = 2, .blend = gaits, .x = "speed", .align = true, .paced = true};

    const sn_parameter parameters[] = {{.name = "speed", .ease = 0.1f}, {.name = "cheer", .trigger = true}};
    const sn_state states[] = {
        {.name = "rest", .clip = "Idle"},
        {.name = "cheer", .clip = "Jump", .once = true},
        move,
    };
    const sn_transition transitions[] = {
        {.to = "cheer", .when = "cheer and speed < 1", .fade = 0.1f},
        {.from = "cheer", .to = "rest", .exit_time = 0.9f, .fade = 0.2f},
        {.from = "rest", .to = "move", .when = "speed > 0.1", .fade = 0.2f},
        {.from = "move", .to = "rest", .when = "speed <= 0.1", .fade = 0.2f},
    };
    const sn_anim_layer layer = {.state_count = COUNT(states),
                                 .states = states,
                                 .transition_count = COUNT(transitions),
                                 .transitions = transitions};
    sn_graph_options options = SN_GRAPH_OPTIONS_INIT;
    options.parameter_count = COUNT(parameters);
    options.parameters = parameters;
    options.layer_count = 1;
    options.layers = &layer;

    sn_animator* animator = animate(scene, entity, model, options);
    check(sn_animator_set(animator, "cheer", 1, &error));
    run_for(scene, 1);
    printf("a second after the trigger: %s\n", sn_animator_get_status(animator, 0).state);
}

static void wave_while_running(sn_scene* scene, sn_entity entity, const sn_model* model) {
    const sn_state states[] = {{.name = "none"}, {.name = "wave", .clip = "Wave", .once = true}};
    const sn_transition ending = {.from = "wave", .to = "none", .exit_time = 0.9f, .fade = 0.2f};
    const sn_branch upper_body[] = {{.joint = "Spine", .weight = 0.5f}, {.joint = "Chest", .weight = 1}};
    const sn_anim_layer layers[] = {
        {.state_count = 2,
         .states = states,
         .transition_count = 1,
         .transitions = &ending,
         .mask_count = 2,
         .mask = upper_body},
        {.state_count = 1,
         .states = &(sn_state){"sway", .clip = "Idle"},
         .additive = true,
         .reference = "Idle"},
    };
    sn_graph_options options = SN_GRAPH_OPTIONS_INIT;
    options.locomotion = &(sn_locomotion)SN_LOCOMOTION_INIT;
    options.layer_count = COUNT(layers);
    options.layers = layers;
    sn_animator* animator = animate(scene, entity, model, options);
    check(sn_animator_set(animator, "speed", 2.5f, &error));
    check(sn_animator_play(animator, "wave", 0.15f, &error));

    run_for(scene, 1);
    printf("layers: %s and %s\n", sn_animator_get_status(animator, 0).state,
           sn_animator_get_status(animator, 1).state);
}

static void hear_footsteps(sn_scene* scene, sn_entity entity, const sn_model* model) {
    sn_graph_options options = SN_GRAPH_OPTIONS_INIT;
    const sn_clip_event events[] = {{"left foot", .clip = "Run", .time = 0},
                                    {"right foot", .clip = "Run", .time = 0.25f}};
    options.event_count = COUNT(events);
    options.events = events;
    sn_animator* animator = animate(scene, entity, model, options);
    check(sn_animator_play(animator, "Run", 0, &error));

    sn_scene_update(scene, 0.6);
    for (sn_animator_event event; sn_animator_take_event(animator, &event);) {
        printf("%s, at a volume of %.1f\n", event.name, event.weight);
    }
}

static void move_by_the_root(sn_scene* scene, sn_entity entity, const sn_model* model) {
    sn_graph_options options = SN_GRAPH_OPTIONS_INIT;
    options.root_axes = SN_ROOT_GROUND | SN_ROOT_Y;
    sn_animator* animator = animate(scene, entity, model, options);
    check(sn_animator_play(animator, "Jump", 0, &error));

    sn_animator_advance(animator, 0.7);
    sn_transform place = *sn_scene_get_transform(scene, entity);
    sn_motion_apply(sn_animator_take_motion(animator), &place);
    check(sn_scene_set_transform(scene, entity, &place, &error));
    sn_scene_update(scene, 0);
    printf("the jump has lifted the entity by %.1f\n", place.translation.y);
}

static void carry_something(sn_scene* scene, sn_entity entity, const sn_model* model) {
    sn_entity sword;
    check(sn_scene_add(scene, NULL, &sword, &error));
    check(sn_scene_set_socket(scene, sword, entity, sn_model_find_node(model, "RightHand"), &error));
    sn_scene_update(scene, 0);
    printf("the sword is %.2f high\n", sn_scene_get_matrix(scene, sword)->m[13]);
}

// A game would cast a ray.
static bool find_ground(void* user, sn_vec3 from, float depth, sn_ground_hit* hit) {
    const float* slope = user;
    hit->height = *slope * from.x;
    hit->normal = (sn_vec3){-*slope, 1, 0};
    return hit->height <= from.y && hit->height >= from.y - depth;
}

static void adjust_the_pose(sn_scene* scene, sn_entity entity, const sn_model* model) {
    sn_animator* animator;
    check(sn_scene_add_animator(scene, entity, NULL, &animator, &error));
    check(sn_animator_set_morph(animator, "Smile", 1, &error));

    sn_joint_override wag = SN_JOINT_OVERRIDE_INIT;
    wag.node = sn_model_find_node(model, "Tail1");
    wag.transform.rotation = sn_quat_from_axis_angle((sn_vec3){0, 1, 0}, 0.5f);
    wag.additive = true;
    check(sn_animator_set_joint(animator, &wag, &error));

    sn_limb_goal reach = SN_LIMB_GOAL_INIT;
    reach.end = sn_model_find_node(model, "LeftHand");
    reach.target = (sn_vec3){0.2f, 0.7f, 0.15f};
    reach.has_pole = true;
    reach.pole = (sn_vec3){1, 0, -1}; // the elbow goes out and back
    check(sn_animator_set_limb(animator, &reach, &error));

    sn_look_goal look = SN_LOOK_GOAL_INIT;
    look.head = sn_model_find_node(model, "Head");
    look.joint_count = 2; // the neck too
    look.target = reach.target;
    check(sn_animator_set_look(animator, &look, &error));

    static float slope = 0.3f;
    sn_feet_goal feet = SN_FEET_GOAL_INIT;
    feet.legs[0].foot = sn_model_find_node(model, "LeftFoot");
    feet.legs[1].foot = sn_model_find_node(model, "RightFoot");
    feet.ground = (sn_ground_probe){find_ground, &slope};
    check(sn_animator_set_feet(animator, &feet, &error));

    sn_scene_update(scene, 0);
    print_joint(scene, entity, model, "LeftHand");
    print_joint(scene, entity, model, "LeftFoot");
}

int main(int argc, char** argv) {
    check_usage(argc == 2, "animator CHARACTER.glb");
    sn_context* context;
    sn_model* model;
    sn_scene* scene;
    check(sn_context_create(NULL, &context, &error));
    check(sn_model_load(context, argv[1], NULL, &model, &error));
    check(sn_scene_create(context, &scene, &error));

    void (*const tasks[])(sn_scene*, sn_entity, const sn_model*) = {
        fade_between_clips, walk_run_and_jump, describe_a_machine, wave_while_running,
        hear_footsteps,     move_by_the_root,  carry_something,    adjust_the_pose,
    };
    for (size_t i = 0; i < COUNT(tasks); i++) {
        sn_entity entity;
        sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
        options.model = model;
        check(sn_scene_add(scene, &options, &entity, &error));
        tasks[i](scene, entity, model);
        sn_scene_remove(scene, entity);
    }

    sn_scene_destroy(scene);
    sn_model_release(model);
    sn_context_destroy(context);
}
