// Descriptions that are refused, memory that runs out, and the locomotion controller.
#include "anim/walker.h"

#include <locale.h>
#include <math.h>
#include <string.h>

static const sn_parameter parameters[] = {{.name = "x"}, {.name = "go", .trigger = true}};

static void refuse(test_fixture* fixture, sn_graph_options options, const char* expected) {
    const sn_model* model = make_walker(fixture, 0);
    sn_graph* graph;
    assert_int_not_equal(sn_graph_create(model, &options, &graph, &fixture->error), SN_OK);
    assert_null(graph);
    sn_model_release(model);
    char text[512];
    sn_diagnostic_format(&fixture->error, text, sizeof text);
    if (!strstr(text, expected)) {
        fail_msg("'%s' lacks '%s'", text, expected);
    }
}

static void refuse_layer(test_fixture* fixture, sn_anim_layer layer, const char* expected) {
    sn_graph_options options = SN_GRAPH_OPTIONS_INIT;
    SET_LIST(options.parameters, options.parameter_count, parameters);
    options.layer_count = 1;
    options.layers = &layer;
    if (layer.transition_count > 0 && layer.transitions->when) {
        test_keep_seed("text", layer.transitions->when, strlen(layer.transitions->when));
    }
    refuse(fixture, options, expected);
}

static void a_bad_state_is_named_with_the_reason(void** state) {
    const sn_blend_clip twins[] = {{"Walk", .x = 1}, {"Run", .x = 1}};
    const struct {
        sn_state state;
        const char* expected;
    } cases[] = {
        {{"b", .clip = "Fly"}, "/layers/0/states/1: state \"b\": the model has no clip \"Fly\""},
        {{"b", .clip = "5"}, "no clip \"5\""},
        {{.name = "a"}, "state \"a\": another state"},
        {{.clip = "Run"}, "it has no name"},
        {{"b", .reserved = {0, 0, 0, 1}}, "state \"b\": its `reserved` is not zero"},
        {{"b", "Run", 2, .blend = twins}, "both a clip and a blend"},
        {{"b", .blend_count = 2}, "is NULL"},
        {{"b", .blend_count = 2, .blend = twins, .x = "x"}, "\"Run\" has the same place"},
        {{"b", .blend_count = 2, .blend = twins}, "an axis with no parameter"},
        {{"b", .blend_count = 2, .blend = twins, .x = "z"}, "no parameter \"z\""},
        {{"b", "Run", .speed = NAN}, "speed is not finite"},
    };
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        refuse_layer(*state, (sn_anim_layer){2, .states = (sn_state[]){{.name = "a"}, cases[i].state}},
                     cases[i].expected);
    }
}

static void a_bad_transition_is_named_with_the_reason(void** state) {
    const sn_state states[] = {{.name = "a"}, {.name = "b"}};
    const struct {
        sn_transition transition;
        const char* expected;
    } cases[] = {
        {{"a", .to = "c"},
         "/layers/0/transitions/0: the transition from \"a\" to \"c\": the layer has no state \"c\""},
        {{"a", "b", .when = "x > 1 and z"}, "no parameter \"z\""},
        {{"a", "b", .when = "x = 1"}, "where it has \"= 1\""},
        {{"a", "b", .when = "x or go"}, "where it has \"or go\""},
        {{"a", "b", .when = "x < fast"}, "a number such as 0.5 where it has \"fast\""},
        {{"a", "b", .when = "x and"}, "needs a parameter"},
        {{"a", "b", .fade = -1}, "its fade"},
        {{"a", "b", .start = 2}, "its start"},
        {{"a", "a", .when = "x"}, "without end"},
        {{.to = "b"}, "from any state to \"b\": without a condition"},
    };
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        refuse_layer(*state, (sn_anim_layer){2, states, 1, .transitions = &cases[i].transition},
                     cases[i].expected);
    }
}

static void other_bad_parts_are_refused(void** state) {
    refuse_layer(*state, (sn_anim_layer){.mask_count = 1, .mask = &(sn_branch){.joint = "Tail", .weight = 1}},
                 "/layers/0/mask/0: the mask: the model has no joint \"Tail\"");
    refuse_layer(*state, (sn_anim_layer){.reference = "Run"},
                 "/layers/0: layer 0: it has a reference, but is not additive");
    sn_graph_options options = SN_GRAPH_OPTIONS_INIT;
    options.event_count = 1;
    options.events = &(sn_clip_event){"late", .clip = "Run", .time = 0.6f};
    refuse(*state, options, "/events/0: event \"late\": 0.6 s is outside \"Run\", which lasts 0.5 s");
    options.parameter_count = 1;
    options.parameters = &(sn_parameter){.name = "top speed"};
    refuse(*state, options, "/parameters/0: parameter \"top speed\"");
    sn_locomotion locomotion = SN_LOCOMOTION_INIT;
    options = (sn_graph_options)SN_GRAPH_OPTIONS_INIT;
    options.locomotion = &locomotion;
    locomotion.jump = "Leap";
    refuse(*state, options, "/locomotion: state \"jump\": the model has no clip \"Leap\"");
    locomotion.walk = locomotion.run = "";
    refuse(*state, options, "a walk or a run");
}

static void any_allocation_may_fail(void** state) {
    test_fixture* fixture = *state;
    const sn_model* model = make_walker(fixture, 300);
    sn_graph_options options = SN_GRAPH_OPTIONS_INIT;
    options.locomotion = &(sn_locomotion)SN_LOCOMOTION_INIT;
    options.layer_count = options.event_count = 1;
    options.layers = &(sn_anim_layer){.mask_count = 1,
                                      .mask = &(sn_branch){.joint = "Arm", .weight = 1},
                                      .additive = true,
                                      .reference = "Run"};
    options.events = &(sn_clip_event){"step", .clip = "Run", .time = 0.1f};
    options.root_axes = SN_ROOT_GROUND;
    sn_joint_override joint = SN_JOINT_OVERRIDE_INIT;
    joint.node = ARM;
    sn_status status = SN_ERROR_OUT_OF_MEMORY;
    for (long count = 0; status != SN_OK; count++) {
        assert_int_equal(status, SN_ERROR_OUT_OF_MEMORY);
        test_fail_allocation(fixture, count);
        sn_graph* graph;
        sn_animator* animator = NULL;
        status = sn_graph_create(model, &options, &graph, &fixture->error);
        if (status == SN_OK) {
            status = sn_animator_create(model, graph, &animator, &fixture->error);
        }
        if (status == SN_OK) {
            status = sn_animator_set_joint(animator, &joint, &fixture->error);
        }
        sn_graph_release(graph);
        sn_animator_destroy(animator);
    }
    sn_model_release(model);
}

static void locomotion_finds_the_usual_names(void** state) {
    const char* names[] = {"Walking_Back", "Walking_A_long", "Jump_Idle", "Unarmed_Idle",
                           "Drunk",        "Rig|fastRun01",  "Jump_Land", "JUMP_FULL_SHORT"};
    sn_builder* builder = start_model(*state);
    for (size_t i = 0; i < SN_COUNT_OF(names); i++) {
        sn_clip clip = SN_CLIP_INIT;
        clip.name = names[i];
        sn_builder_add_clip(builder, &clip);
    }
    const sn_model* model = finish_model(*state, builder);
    sn_locomotion found = SN_LOCOMOTION_INIT;
    sn_locomotion_find_clips(&found, model);
    assert_string_equal(found.idle, "Unarmed_Idle");
    assert_string_equal(found.walk, "Walking_A_long");
    assert_string_equal(found.run, "Rig|fastRun01");
    assert_string_equal(found.jump, "JUMP_FULL_SHORT");
    assert_string_equal(found.fall, "Jump_Idle");
    sn_model_release(model);
}

static actor make_runner(test_fixture* fixture, const char* fall) {
    sn_locomotion locomotion = SN_LOCOMOTION_INIT;
    locomotion.fall = fall;
    sn_graph_options options = SN_GRAPH_OPTIONS_INIT;
    options.locomotion = &locomotion;
    return actor_create(fixture, load_character(fixture), &options);
}

static void locomotion_walks_jumps_and_lands(void** state) {
    test_use_decimal_comma();
    actor panda = make_runner(*state, "Wave");
    setlocale(LC_ALL, "C");
    const struct {
        const char* parameter;
        float value, seconds;
        const char* state;
    } script[] = {
        {"speed", 0.05f, 1, "idle"},  {"speed", 1, 0.1f, "move"},    {"jump", 1, 0.1f, "jump"},
        {"grounded", 0, 0.5f, "air"}, {"grounded", 1, 0.1f, "move"}, {"grounded", 0, 0.1f, "fall"},
        {"jump", 1, 1.5f, "air"},     {"speed", 0, 0.2f, "fall"},    {"grounded", 1, 0.1f, "idle"},
        {"jump", 1, 1.5f, "jump"},    {"speed", 0, 0.2f, "idle"},
    };
    for (size_t i = 0; i < SN_COUNT_OF(script); i++) {
        actor_set(&panda, script[i].parameter, script[i].value);
        actor_step(&panda, script[i].seconds);
        assert_state(&panda, 0, script[i].state);
    }
    actor_destroy(&panda);
}

static void locomotion_keeps_a_planted_foot_still(void** state) {
    const float speeds[] = {0.4f, 0.75f, 1.5f, 2.5f, 4};
    for (size_t i = 0; i < SN_COUNT_OF(speeds); i++) {
        actor panda = make_runner(*state, NULL);
        actor_set(&panda, "speed", speeds[i]);
        actor_step(&panda, 1);
        // While the foot is flat it must go back as fast as the body goes forward, and never faster as it
        // rolls.
        sn_node_id foot = sn_model_find_node(panda.model, "LeftFoot");
        float slide = INFINITY;
        for (int frame = 0; frame < 200; frame++) {
            sn_mat4 before = sn_pose_compute_node(panda.pose, NULL, foot);
            actor_step(&panda, 0.01);
            sn_mat4 after = sn_pose_compute_node(panda.pose, NULL, foot);
            if (after.m[13] < 0.095f) {
                slide = fminf(slide, (after.m[14] - before.m[14]) / 0.01f + speeds[i]);
            }
        }
        assert_near(slide / speeds[i], 0, 0.06);
        actor_destroy(&panda);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_bad_state_is_named_with_the_reason),
        fixture_test(a_bad_transition_is_named_with_the_reason),
        fixture_test(other_bad_parts_are_refused),
        fixture_test(any_allocation_may_fail),
        fixture_test(locomotion_finds_the_usual_names),
        fixture_test(locomotion_walks_jumps_and_lands),
        fixture_test(locomotion_keeps_a_planted_foot_still),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
