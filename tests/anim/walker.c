// Building the walker, and playing it.
#include "anim/walker.h"

#include "character_data.h"

#include <sinew/load.h>

static const float quarters[] = {0.0f, 0.25f, 0.5f, 0.75f, 1.0f};
static const float eighths[] = {0.0f, 0.125f, 0.25f, 0.375f, 0.5f};

static sn_channel translate(sn_node_id node, uint32_t key_count, const float* times, const float* values) {
    return (sn_channel){
        .node = node, .key_count = key_count, .times = times, .value_count = 3 * key_count, .values = values};
}

static void add_clip(sn_builder* builder, const char* name, uint32_t count, const sn_channel* channels) {
    sn_clip clip = SN_CLIP_INIT;
    clip.name = name;
    clip.channel_count = count;
    clip.channels = channels;
    sn_builder_add_clip(builder, &clip);
}

static void add_clips(sn_builder* builder) {
    const float walk_root[] = {0, 0, 0, 0, 0, 1, 0, 0, 1.25f, 0, 0, 1.5f, 0, 0, 2};
    const float walk_arm[] = {1, 0, 0, 1, 1, 0, 1, 0, 0, 1, -1, 0, 1, 0, 0};
    add_clip(builder, "Walk", 2,
             (sn_channel[]){translate(ROOT, 5, quarters, walk_root), translate(ARM, 5, quarters, walk_arm)});
    const float run_root[] = {0, 0, 0, 0, 0.5f, 0.75f, 0, 0, 1.5f, 0, 0.5f, 2.25f, 0, 0, 3};
    const float run_arm[] = {3, -1, 0, 3, 0, 0, 3, 1, 0, 3, 0, 0, 3, -1, 0};
    add_clip(builder, "Run", 2,
             (sn_channel[]){translate(ROOT, 5, eighths, run_root), translate(ARM, 5, eighths, run_arm)});
    const float ends[] = {0.0f, 1.0f};
    const float turns[] = {0, 0, 0, 1, 0, 0.70710678f, 0, 0.70710678f};
    add_clip(builder, "Turn", 2,
             (sn_channel[]){translate(ROOT, 2, ends, (float[]){0, 0, 0, 1, 0, 1}),
                            {ROOT, SN_PROPERTY_ROTATION, .key_count = 2, .times = ends, .value_count = 8,
                             .values = turns}});
    add_clip(builder, "Hit", 2,
             (sn_channel[]){translate(ARM, 1, &eighths[4], (float[]){10, 0, 0}),
                            translate(HAND, 1, &eighths[4], (float[]){5, 0, 0})});
    add_clip(builder, "Still", 1, (sn_channel[]){translate(ARM, 1, eighths, (float[]){-4, 0, 0})});
}

const sn_model* make_walker(test_fixture* fixture, uint32_t idle_count) {
    sn_builder* builder = start_model(fixture);
    const char* const names[] = {"Root", "Arm", "Hand"};
    for (uint32_t i = 0; i < 3 + idle_count; i++) {
        sn_node node = SN_NODE_INIT;
        node.name = i < 3 ? names[i] : NULL;
        node.parent.index = i > 0 && i < 3 ? i - 1 : SN_NONE;
        sn_builder_add_node(builder, &node);
    }
    add_clips(builder);
    return finish_model(fixture, builder);
}

const sn_model* load_character(test_fixture* fixture) {
    sn_model* model = NULL;
    assert_ok(fixture, sn_model_load_memory(fixture->context, sn_character_glb, sn_character_glb_size, NULL,
                                            &model, &fixture->error));
    return model;
}

actor actor_create(test_fixture* fixture, const sn_model* model, const sn_graph_options* options) {
    actor made = {.fixture = fixture, .model = model};
    sn_graph* graph = NULL;
    if (options) {
        assert_ok(fixture, sn_graph_create(model, options, &graph, &fixture->error));
    }
    assert_ok(fixture, sn_animator_create(model, graph, &made.animator, &fixture->error));
    assert_ok(fixture, sn_rig_create(model, NULL, &made.rig, &fixture->error));
    assert_ok(fixture, sn_pose_create(made.rig, &made.pose, &fixture->error));
    sn_graph_release(graph);
    sn_model_release(model);
    return made;
}

void actor_destroy(actor* subject) {
    sn_pose_destroy(subject->pose);
    sn_rig_destroy(subject->rig);
    sn_animator_destroy(subject->animator);
}

sn_vec3 actor_step(actor* subject, double seconds) {
    sn_animator_advance(subject->animator, seconds);
    sn_animator_compute_pose(subject->animator, NULL, subject->pose);
    return sn_pose_get_transform(subject->pose, ARM).translation;
}

void actor_set(actor* subject, const char* parameter, float value) {
    assert_ok(subject->fixture,
              sn_animator_set(subject->animator, parameter, value, &subject->fixture->error));
}

void actor_play(actor* subject, const char* name, float fade) {
    assert_ok(subject->fixture, sn_animator_play(subject->animator, name, fade, &subject->fixture->error));
}

const char* actor_take_events(actor* subject, char letters[64]) {
    size_t count = 0;
    for (sn_animator_event event; sn_animator_take_event(subject->animator, &event);) {
        assert_in_range(count, 0, 62);
        letters[count++] = event.name[0];
    }
    letters[count] = '\0';
    return letters;
}
