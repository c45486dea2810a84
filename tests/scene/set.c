#include "scene/set.h"

#include <stdlib.h>

int set_up(void** state) {
    set* s = test_set_up(state) == 0 ? calloc(1, sizeof *s) : NULL;
    if (!s) {
        return -1;
    }
    s->fixture = *state;
    s->error = &s->fixture->error;
    *state = s;
    assert_ok(s->fixture, sn_scene_create(s->fixture->context, &s->scene, s->error));
    assert_ok(s->fixture, sn_frame_create(s->fixture->context, &s->frame, s->error));
    s->view = (sn_view)SN_VIEW_INIT;
    s->view.eye.z = 10;
    s->view.fov_y = SN_PI / 2;

    draft d;
    draft_init(&d);
    s->skinned = draft_build(s->fixture, &d);
    d.nodes[0].skin.index = SN_NONE;
    s->rigid = draft_build(s->fixture, &d);
    d.material.alpha_mode = SN_ALPHA_BLEND;
    s->glass = draft_build(s->fixture, &d);
    return 0;
}

int tear_down(void** state) {
    set* s = *state;
    sn_model_release(s->skinned);
    sn_model_release(s->rigid);
    sn_model_release(s->glass);
    sn_scene_destroy(s->scene);
    sn_frame_destroy(s->frame);
    *state = s->fixture;
    free(s);
    return test_tear_down(state);
}

sn_transform make_translation(float x, float y, float z) {
    return (sn_transform){{x, y, z}, SN_QUAT_IDENTITY, {1, 1, 1}};
}

sn_entity set_place(set* s, const sn_model* model, sn_transform transform) {
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = model;
    options.transform = transform;
    sn_entity entity;
    assert_ok(s->fixture, sn_scene_add(s->scene, &options, &entity, s->error));
    return entity;
}

void set_play(set* s, sn_entity entity, double time, float speed, bool loop) {
    sn_animation animation = {{{0}, loop, speed, time}, SN_PLAYBACK_INIT, 0};
    assert_ok(s->fixture, sn_scene_set_animation(s->scene, entity, &animation, s->error));
}

void set_extract(set* s, uint32_t entity_count, uint32_t draw_count) {
    assert_ok(s->fixture, sn_scene_extract(s->scene, &s->view, s->frame, s->error));
    assert_int_equal(sn_frame_get_stats(s->frame)->entities, entity_count);
    assert_int_equal(sn_frame_get_stats(s->frame)->draws, draw_count);
}
