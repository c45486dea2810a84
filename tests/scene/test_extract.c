// From a scene to a frame: culling, batching and order.
#include "scene/set.h"

enum {
    CROWD = 600
};

// Relative to the eye.
static sn_vec3 get_place(const set* s, uint32_t instance, uint32_t joint) {
    const sn_vec4* rows =
        s->frame->transforms.items[s->frame->instances.items[instance].transform + joint].rows;
    return (sn_vec3){rows[0].w, rows[1].w, rows[2].w};
}

static void culls_outside_each_plane(void** state) {
    set* s = *state;
    s->view.width = 2 * s->view.height;
    const sn_vec3 outside[] = {{20.1f, 0, 0}, {-21.1f, 0, 0}, {0, 10.1f, 0}, {0, -11.1f, 0}, {0, 0, 11}};
    const sn_vec3 inside[] = {{19.9f, 0, 0}, {-20.9f, 0, 0}, {0, 9.9f, 0}, {0, -10.9f, 0}, {0, 0, -1e9f}};
    for (uint32_t i = 0; i < SN_COUNT_OF(outside); i++) {
        set_place(s, s->skinned, make_translation(outside[i].x, outside[i].y, outside[i].z));
        set_place(s, s->rigid, make_translation(inside[i].x, inside[i].y, inside[i].z));
        set_extract(s, i + 1, 1);
    }
    assert_int_equal(sn_frame_get_stats(s->frame)->triangles, 10);
    assert_int_equal(s->frame->shapes.count, 2);
}

static void culls_on_the_animated_bounds(void** state) {
    set* s = *state;
    set_play(s, set_place(s, s->skinned, make_translation(-15, 0, 0)), 0, 1, true);
    set_extract(s, 0, 0);
    sn_scene_update(s->scene, 1);
    set_extract(s, 1, 1);
    sn_scene_update(s->scene, 1.25);
    set_extract(s, 0, 0);
}

static void a_morph_brings_a_mesh_into_view(void** state) {
    set* s = *state;
    draft d;
    draft_init(&d);
    d.channel = (sn_channel){
        .node = {0}, SN_PROPERTY_WEIGHTS, SN_INTERPOLATION_LINEAR, 2, d.times, 2, (float[]){0, -10}};
    sn_model* model = draft_build(s->fixture, &d);
    set_play(s, set_place(s, model, make_translation(0, 0, 12)), 0, 1, true);
    sn_model_release(model);
    set_extract(s, 0, 0);
    sn_scene_update(s->scene, 1);
    set_extract(s, 1, 1);
    assert_int_equal(s->frame->instances.items[0].morph_count, 1);
    assert_near(s->frame->morphs.items[0].weight, -5, 1e-6);
}

static void skinned_instances_are_one_draw_with_their_own_palettes(void** state) {
    set* s = *state;
    for (int i = 0; i < CROWD; i++) {
        set_play(s, set_place(s, s->skinned, make_translation(0, 0, (float)-i)), (double)i / CROWD, 1, true);
    }
    set_extract(s, CROWD, 1);
    assert_int_equal(s->frame->draws.items[0].instance_count, CROWD);
    for (uint32_t i = 0; i < CROWD; i++) {
        assert_vec3_near(get_place(s, i, 1), 5 * (float)i / CROWD, 0, -10 - (float)i, 1e-4);
    }
}

static void mirrored_instances_are_a_draw_of_their_own(void** state) {
    set* s = *state;
    const sn_vec3 scales[] = {{1, 1, 1}, {-1, 1, 1}, {-1, -1, 1}, {-1, -1, -1}, {1, 1, -2}};
    for (size_t i = 0; i < 2 * SN_COUNT_OF(scales); i++) {
        set_place(s, i % 2 ? s->skinned : s->rigid,
                  (sn_transform){{0, 0, 0}, SN_QUAT_IDENTITY, scales[i / 2]});
    }
    set_extract(s, 10, 4);
    for (uint32_t i = 0; i < 4; i++) {
        assert_int_equal(s->frame->draws.items[i].instance_count, s->frame->draws.items[i].mirrored ? 3 : 2);
    }
}

static void blended_instances_come_last_from_back_to_front(void** state) {
    set* s = *state;
    uint64_t seed = 1;
    set_place(s, s->rigid, make_translation(0, 0, 5));
    for (uint32_t count = 1; count <= 70; count++) {
        set_place(s, s->glass, make_translation((float)count / 8, 0, -(float)(test_random(&seed) % 8)));
        set_extract(s, count + 1, 2);
        assert_near(get_place(s, 0, 0).z, -5, 0);
        for (uint32_t i = 1; i < count; i++) {
            sn_vec3 earlier = get_place(s, i, 0), later = get_place(s, i + 1, 0);
            assert_true(earlier.z < later.z || (earlier.z == later.z && earlier.x < later.x));
        }
    }
    set_place(s, s->glass, (sn_transform){{0, 0, -3.5f}, SN_QUAT_IDENTITY, {-1, 1, 1}});
    set_extract(s, 72, 4);
}

static sn_entity add_mixed_crowd(set* s, int count) {
    const sn_model* models[] = {s->skinned, s->rigid, s->glass};
    sn_material_values values = SN_MATERIAL_VALUES_INIT;
    uint64_t seed = 2;
    sn_entity entity = {0};
    for (int i = 0; i < count; i++) {
        entity = set_place(s, models[i % 3], make_translation(0, 0, test_random_float(&seed, -50, -5)));
        set_play(s, entity, test_random_float(&seed, 0, 2), 1, true);
        values.roughness = test_random_float(&seed, 0, 1);
        assert_ok(s->fixture,
                  sn_scene_override_values(s->scene, entity, (sn_material_id){0}, &values, s->error));
    }
    return entity;
}

static void later_frames_allocate_nothing(void** state) {
    set* s = *state;
    sn_entity entity = add_mixed_crowd(s, CROWD);
    set_extract(s, CROWD, 3);
    long allocations = s->fixture->allocation_count;
    for (int i = 0; i < 10; i++) {
        sn_transform transform = make_translation((float)i, 0, -5);
        assert_ok(s->fixture, sn_scene_set_transform(s->scene, entity, &transform, s->error));
        assert_ok(s->fixture,
                  sn_scene_override_values(s->scene, entity, (sn_material_id){0}, NULL, s->error));
        sn_scene_update(s->scene, 0.3);
        set_extract(s, CROWD, 3);
    }
    assert_int_equal(s->fixture->allocation_count, allocations);
}

#define assert_same_array(a, b)              \
    (assert_int_equal((a).count, (b).count), \
     assert_memory_equal((a).items, (b).items, (a).count * sizeof *(a).items))

static void one_thread_and_two_give_the_same_frame(void** state) {
    set* two = *state;
    set one = *two;
    sn_context_options options = SN_CONTEXT_OPTIONS_INIT;
    options.thread_count = 1;
    sn_context* context;
    assert_ok(one.fixture, sn_context_create(&options, &context, one.error));
    assert_ok(one.fixture, sn_scene_create(context, &one.scene, one.error));
    assert_ok(one.fixture, sn_frame_create(context, &one.frame, one.error));
    for (int i = 0; i < 2; i++) {
        set* s = i ? two : &one;
        add_mixed_crowd(s, CROWD);
        sn_scene_update(s->scene, 0.7);
        set_extract(s, CROWD, 3);
    }
    assert_same_array(one.frame->instances, two->frame->instances);
    assert_same_array(one.frame->transforms, two->frame->transforms);
    assert_same_array(one.frame->values, two->frame->values);
    assert_same_array(one.frame->entity_ends, two->frame->entity_ends);
    sn_frame_destroy(one.frame);
    sn_scene_destroy(one.scene);
    sn_context_destroy(context);
}

static void a_frame_keeps_its_models_alive(void** state) {
    set* s = *state;
    sn_entity entity = set_place(s, s->rigid, make_translation(0, 0, 0));
    set_extract(s, 1, 1);
    sn_scene_remove(s->scene, entity);
    sn_model_release(s->rigid);
    s->rigid = NULL;
    assert_int_equal(sn_model_find_node(s->frame->shapes.items[0].model, "name").index, 2);
    size_t held = sn_context_get_live_bytes(s->fixture->context);
    set_extract(s, 0, 0);
    assert_true(sn_context_get_live_bytes(s->fixture->context) < held);
}

static void a_failed_extraction_leaves_an_empty_frame(void** state) {
    set* s = *state;
    sn_status status = SN_ERROR_OUT_OF_MEMORY;
    long attempt = 0;
    for (; status == SN_ERROR_OUT_OF_MEMORY; attempt++) {
        sn_scene_destroy(s->scene);
        sn_frame_destroy(s->frame);
        assert_ok(s->fixture, sn_scene_create(s->fixture->context, &s->scene, s->error));
        assert_ok(s->fixture, sn_frame_create(s->fixture->context, &s->frame, s->error));
        add_mixed_crowd(s, 9);
        test_fail_allocation(s->fixture, attempt);
        status = sn_scene_extract(s->scene, &s->view, s->frame, s->error);
        test_fail_allocation(s->fixture, -1);
        assert_int_equal(s->frame->draws.count + s->frame->models.count, status == SN_OK ? 6 : 0);
        set_extract(s, 9, 3);
    }
    assert_ok(s->fixture, status);
    assert_true(attempt > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        set_test(culls_outside_each_plane),
        set_test(culls_on_the_animated_bounds),
        set_test(a_morph_brings_a_mesh_into_view),
        set_test(skinned_instances_are_one_draw_with_their_own_palettes),
        set_test(mirrored_instances_are_a_draw_of_their_own),
        set_test(blended_instances_come_last_from_back_to_front),
        set_test(later_frames_allocate_nothing),
        set_test(one_thread_and_two_give_the_same_frame),
        set_test(a_frame_keeps_its_models_alive),
        set_test(a_failed_extraction_leaves_an_empty_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
