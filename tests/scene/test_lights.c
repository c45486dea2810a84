// Lights in a scene, the shadow maps that a frame gives them, and a model's cameras.
#include "scene/set.h"

#include <sinew/light.h>

#include <math.h>

static sn_entity add_light(set* s, sn_light_type type, sn_vec3 position, const sn_light_options* options) {
    sn_transform transform = make_translation(position.x, position.y, position.z);
    transform.rotation = sn_quat_look_along((sn_vec3){-1, -2, -3});
    sn_entity entity = set_place(s, NULL, transform);
    sn_light light = SN_LIGHT_INIT;
    light.type = type;
    light.range = 5;
    assert_ok(s->fixture, sn_scene_set_light(s->scene, entity, &light, options, s->error));
    return entity;
}

static const sn_frame_lighting* extract(set* s) {
    assert_ok(s->fixture, sn_scene_extract(s->scene, &s->view, s->frame, s->error));
    return &s->frame->lighting;
}

static void wrong_lights_are_refused_and_change_nothing(void** state) {
    set* s = *state;
    sn_entity entity = add_light(s, SN_LIGHT_SPOT, (sn_vec3){0, 0, 0}, NULL);
    const sn_light good = *sn_scene_get_light(s->scene, entity);
    const sn_light_options usual = SN_LIGHT_OPTIONS_INIT;
    sn_light lights[] = {good, good, good, good, good};
    lights[0].type = (sn_light_type)3;
    lights[1].intensity = -1;
    lights[2].color.y = NAN;
    lights[3].inner_angle = 1;
    lights[4].outer_angle = 2;
    sn_light_options options[] = {usual, usual, usual, usual, usual};
    options[0].falloff = NAN;
    options[1].shadows = (sn_shadows)3;
    options[2].shadow_size = 100;
    options[3].shadow_softness = 0;
    options[4].shadow_distance = -1;
    for (size_t i = 0; i < SN_COUNT_OF(lights); i++) {
        assert_status(s->fixture, sn_scene_set_light(s->scene, entity, &lights[i], NULL, s->error),
                      SN_ERROR_INVALID_ARGUMENT);
        assert_status(s->fixture, sn_scene_set_light(s->scene, entity, &good, &options[i], s->error),
                      SN_ERROR_INVALID_ARGUMENT);
    }
    assert_near(sn_scene_get_light(s->scene, entity)->outer_angle, good.outer_angle, 0);
    assert_near(sn_scene_get_light_options(s->scene, entity)->shadow_distance, 0, 0);
    sn_ground ground = SN_GROUND_INIT;
    ground.height = INFINITY;
    assert_status(s->fixture, sn_scene_set_ground(s->scene, &ground, s->error), SN_ERROR_INVALID_ARGUMENT);
    entity = set_place(s, s->rigid, make_translation(0, 0, 0));
    assert_status(s->fixture, sn_scene_override_light(s->scene, entity, (sn_light_id){0}, NULL, s->error),
                  SN_ERROR_INVALID_ARGUMENT);
    assert_status(s->fixture, sn_scene_set_unit_length(s->scene, entity, 0, s->error),
                  SN_ERROR_INVALID_ARGUMENT);
}

static void lights_follow_their_entities_and_go_with_them(void** state) {
    set* s = *state;
    sn_entity first = add_light(s, SN_LIGHT_POINT, (sn_vec3){0, 0, 0}, NULL);
    sn_entity far = add_light(s, SN_LIGHT_POINT, (sn_vec3){100, 0, 0}, NULL);
    sn_entity spot = add_light(s, SN_LIGHT_SPOT, (sn_vec3){1, 2, 3}, NULL);
    assert_int_equal(extract(s)->lights.count, 2);
    sn_scene_remove(s->scene, first);
    assert_null(sn_scene_get_light(s->scene, first));
    assert_int_equal(extract(s)->lights.count, 1);
    const sn_frame_light* light = s->frame->lighting.lights.items;
    assert_vec3_near(light->position, 1, 2, -7, 1e-6);
    assert_vec3_near(sn_vec3_scale(light->direction, sqrtf(14)), -1, -2, -3, 1e-5);
    assert_ok(s->fixture, sn_scene_set_light(s->scene, spot, NULL, NULL, s->error));
    assert_int_equal(sn_scene_get_light(s->scene, far)->type, SN_LIGHT_POINT);
    // What is compiled must not depend on what is in view.
    assert_true(extract(s)->has_lights && s->frame->stats.lights == 0);
}

// Where the world's origin falls within a texel.
static float get_phase(const set* s, const sn_frame_camera* map) {
    float texel = 2 * map->half_size.x / (float)map->width;
    return remainderf(sn_vec3_dot(sn_vec3_add(map->position, s->view.eye), map->right) / texel, 1);
}

static void cascades_keep_their_texels_while_the_view_moves(void** state) {
    set* s = *state;
    sn_transform floor = make_translation(-100, -100, 0);
    floor.scale = (sn_vec3){200, 200, 1};
    set_place(s, s->rigid, floor);
    add_light(s, SN_LIGHT_DIRECTIONAL, (sn_vec3){0, 0, 0}, NULL);
    float widths[SN_MAX_CASCADES] = {0};
    uint64_t seed = 1;
    for (int step = 0; step < 50; step++) {
        s->view.eye = (sn_vec3){test_random_float(&seed, -5, 5), test_random_float(&seed, -5, 5), 2};
        s->view.target = sn_quat_rotate(test_random_rotation(&seed), (sn_vec3){0, 0, 50});
        const sn_frame_lighting* lighting = extract(s);
        assert_in_range(lighting->maps.count, 3, SN_MAX_CASCADES);
        for (uint32_t i = 0; i < lighting->maps.count; i++) {
            const sn_frame_camera* map = &lighting->maps.items[i].camera;
            widths[i] = step == 0 ? map->half_size.x : widths[i];
            assert_near(map->half_size.x, widths[i], 0);
            assert_near(get_phase(s, map), 0, 0.01);
        }
    }
}

static void maps_shrink_to_fit_and_never_overlap(void** state) {
    set* s = *state;
    set_place(s, s->rigid, make_translation(0, 0, 0));
    sn_light_options options = SN_LIGHT_OPTIONS_INIT;
    options.shadows = SN_SHADOWS_ON;
    for (uint32_t i = 0; i < 60; i++) {
        options.shadow_size = 4096u >> i % 7;
        add_light(s, (sn_light_type)(i % 3), (sn_vec3){0, 0, 1}, &options);
    }
    const sn_frame_lighting* lighting = extract(s);
    assert_int_equal(lighting->maps.count, 20 * (1 + 6 + 1));
    assert_true(lighting->atlas_width <= SN_MAX_ATLAS_SIDE && lighting->atlas_height <= SN_MAX_ATLAS_SIDE);
    for (const sn_frame_shadow_map* a = lighting->maps.items; a < lighting->maps.items + lighting->maps.count;
         a++) {
        uint32_t right = a->left + a->camera.width, bottom = a->top + a->camera.height;
        assert_true(right <= lighting->atlas_width && bottom <= lighting->atlas_height);
        for (const sn_frame_shadow_map* b = lighting->maps.items; b < a; b++) {
            assert_true(right <= b->left || bottom <= b->top || b->left + b->camera.width <= a->left ||
                        b->top + b->camera.height <= a->top);
        }
    }
    for (uint32_t i = 0; i < 2800; i++) {
        add_light(s, SN_LIGHT_POINT, (sn_vec3){0, 0, 1}, &options);
    }
    assert_status(s->fixture, sn_scene_extract(s->scene, &s->view, s->frame, s->error), SN_ERROR_LIMIT);
}

static void extraction_survives_each_failed_allocation(void** state) {
    set* s = *state;
    set_place(s, s->skinned, make_translation(0, 0, 0));
    add_light(s, SN_LIGHT_DIRECTIONAL, (sn_vec3){0, 0, 0}, NULL);
    sn_status status = SN_ERROR_OUT_OF_MEMORY;
    for (long count = 0; status == SN_ERROR_OUT_OF_MEMORY; count++) {
        test_fail_allocation(s->fixture, count % 2);
        status = sn_scene_extract(s->scene, &s->view, s->frame, s->error);
    }
    test_fail_allocation(s->fixture, -1);
    assert_ok(s->fixture, status);
    assert_int_equal(s->frame->shadow_draws.count, 1);
}

static void a_view_shows_all_that_a_camera_does(void** state) {
    set* s = *state;
    sn_transform place = {{1, 2, 3}, sn_quat_look_along((sn_vec3){1, 0, 0}), {5, 5, 5}};
    sn_entity holder = set_place(s, NULL, place);
    extract(s);
    const sn_mat4* world = sn_scene_get_matrix(s->scene, holder);
    sn_camera camera = SN_CAMERA_INIT;
    camera.fov_y = SN_PI / 2;
    camera.aspect = 2;
    s->view.width = s->view.height = 100;
    assert_ok(s->fixture, sn_view_set_camera(&s->view, &camera, world, s->error));
    extract(s);
    assert_vec3_near(s->view.eye, 1, 2, 3, 0);
    assert_vec3_near(s->frame->camera.forward, 1, 0, 0, 1e-6);
    assert_near(s->frame->camera.slope.x, 2, 1e-5);

    camera.projection = SN_ORTHOGRAPHIC;
    camera.half_size = (sn_vec2){1, 3};
    camera.z_near = 1;
    camera.z_far = 4;
    assert_ok(s->fixture, sn_view_set_camera(&s->view, &camera, world, s->error));
    // Before the near plane, between the planes, beyond the far one, and off to the side.
    static const sn_vec3 places[] = {{0.5f, 2, 3}, {3, 4.5f, 5.5f}, {5.5f, 2, 3}, {3, 2, 6.5f}};
    for (size_t i = 0; i < SN_COUNT_OF(places); i++) {
        set_place(s, s->rigid, make_translation(places[i].x, places[i].y, places[i].z));
    }
    set_extract(s, 1, 1);
    assert_status(s->fixture, sn_view_set_camera(&s->view, &camera, &(sn_mat4){{0}}, s->error),
                  SN_ERROR_INVALID_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        set_test(wrong_lights_are_refused_and_change_nothing),
        set_test(lights_follow_their_entities_and_go_with_them),
        set_test(cascades_keep_their_texels_while_the_view_moves),
        set_test(maps_shrink_to_fit_and_never_overlap),
        set_test(extraction_survives_each_failed_allocation),
        set_test(a_view_shows_all_that_a_camera_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
