// What a crowd compiles and uploads, when that goes again, and the limits.
#include "base/system.h"
#include "render/muster.h"
#include "render/tile.h"

#include <string.h>

enum {
    COUNT = 10 * SN_BLOCK_MEMBERS + 3
};

static sn_model* make_model(void) {
    test_tile tile = tile_describe(1, 1, 1);
    tile_add_joint(&tile);
    return tile_build(&tile);
}

static sn_status move(sn_entity crowd, uint32_t member) {
    return sn_scene_move_members(canvas.scene, crowd, member, 1, &(sn_transform)SN_TRANSFORM_IDENTITY, NULL);
}

static uint64_t draw_and_count_bytes(void) {
    uint64_t before = canvas_get_stats().uploaded_member_bytes;
    canvas_draw();
    return canvas_get_stats().uploaded_member_bytes - before;
}

// Draws, and returns how many whole members that uploaded.
static uint64_t draw_and_count(void) {
    uint64_t bytes = draw_and_count_bytes();
    assert_int_equal(bytes % SN_MEMBER_BYTES, 0);
    return bytes / SN_MEMBER_BYTES;
}

static void only_changed_ranges_are_uploaded(void** state) {
    (void)state;
    sn_entity crowd = add_crowd(make_model(), COUNT);
    assert_int_equal(draw_and_count(), COUNT);
    sn_renderer_stats before = canvas_get_stats();
    sn_scene_update(canvas.scene, 0.1);
    tile_move(crowd, 1, 0, 0);
    assert_int_equal(draw_and_count(), 0);

    assert_succeeds(move(crowd, 5));
    canvas_extract(); // a frame that is skipped
    assert_succeeds(move(crowd, COUNT - 1));
    assert_int_equal(draw_and_count_bytes(), (SN_BLOCK_MEMBERS + 3) * sizeof(sn_transform));
    assert_succeeds(sn_scene_resize_crowd(canvas.scene, crowd, COUNT + 1, NULL, canvas.error));
    assert_int_equal(draw_and_count(), 4);
    assert_succeeds(sn_scene_resize_crowd(canvas.scene, crowd, COUNT - 1, NULL, canvas.error));
    assert_int_equal(draw_and_count(), 2);
    assert_no_new_content(before);
}

static void crowds_of_one_model_share_a_rig_that_goes_with_it(void** state) {
    (void)state;
    const sn_crowd_state* crowds = &canvas.renderer->crowds;
    sn_model* model = make_model();
    sn_model_retain(model);
    sn_entity first = add_crowd(model, COUNT);
    canvas_draw();
    sn_renderer_stats before = canvas_get_stats();
    sn_model_retain(model);
    sn_entity second = add_crowd(model, 7);
    assert_int_equal(draw_and_count(), 7);
    assert_no_new_content(before);

    sn_scene_remove(canvas.scene, first);
    assert_int_equal(draw_and_count(), 0);
    assert_int_equal(crowds->residents.count, 1);
    sn_scene_remove(canvas.scene, second);
    canvas_draw();
    assert_true(crowds->residents.count == 0 && crowds->rigs.count == 1 && !crowds->scratch);
    sn_model_release(model);
    canvas_draw();
    assert_int_equal(crowds->rigs.count, 0);
}

static void another_scenes_crowd_stays_until_a_trim(void** state) {
    (void)state;
    add_crowd(make_model(), COUNT);
    canvas_draw();
    sn_scene* scenes[] = {canvas.scene, NULL};
    assert_succeeds(sn_scene_create(canvas.context, &scenes[1], canvas.error));
    canvas.scene = scenes[1];
    add_crowd(make_model(), 7);
    assert_int_equal(draw_and_count(), 7);
    canvas.scene = scenes[0];
    assert_int_equal(draw_and_count(), 0);
    sn_renderer_trim(canvas.renderer);
    assert_int_equal(canvas.renderer->crowds.rigs.count, 1);
    assert_int_equal(draw_and_count(), 0);
    canvas.scene = scenes[1];
    assert_int_equal(draw_and_count(), 7);
    sn_scene_destroy(scenes[0]);
}

static void too_large_a_crowd_is_refused_before_anything_is_allocated(void** state) {
    (void)state;
    sn_renderer_options options = canvas_get_options();
    options.memory_limit = 64 << 20;
    canvas_open(&options);
    canvas_set_light(CANVAS_WHITE);
    sn_entity crowd = add_crowd(make_model(), 1000000);
    canvas_extract();
    sn_renderer_stats before = canvas_get_stats();
    assert_fails(sn_renderer_draw(canvas.renderer, canvas.frame, canvas.error), SN_ERROR_LIMIT);
    assert_non_null(strstr(canvas.error->message, "1000000 members take 123 MiB, and it has 64 MiB"));
    assert_no_new_content(before);
    assert_int_equal(canvas_get_stats().gpu_bytes, before.gpu_bytes);

    assert_succeeds(sn_scene_resize_crowd(canvas.scene, crowd, COUNT, NULL, canvas.error));
    assert_int_equal(draw_and_count(), COUNT);
}

static void a_crowd_beyond_one_binding_takes_several_pages(void** state) {
    (void)state;
    uint64_t binding = sn_gpu_get_info(canvas.renderer->gpu)->max_storage_bytes;
    uint32_t count = (uint32_t)(binding / sizeof(sn_member_state)) + 1;
    add_crowd(make_model(), count);
    assert_int_equal(draw_and_count(), count);
    assert_int_equal(canvas.renderer->crowds.residents.items[0].columns[SN_COLUMN_STATES].pages.count, 2);
}

static void a_rig_beyond_one_binding_is_refused(void** state) {
    (void)state;
    add_crowd(make_model(), 1);
    canvas_extract();
    sn_packed_rig rig;
    assert_fails(sn_rig_pack(canvas.context, canvas.frame->crowds.items[0].layout, 64, &rig, canvas.error),
                 SN_ERROR_LIMIT);
    sn_packed_rig_free(&rig);
}

typedef struct steering {
    sn_entity crowd;
    sn_frame* frame;
    uint32_t step;
    sn_status status;
} steering;

static void steer(void* data) {
    steering* job = data;
    job->status = move(job->crowd, job->step * 97 % COUNT);
    if (job->status == SN_OK) {
        job->status = sn_scene_extract(canvas.scene, &canvas.view, job->frame, NULL);
    }
}

static void steering_and_drawing_overlap(void** state) {
    (void)state;
    steering job = {.crowd = add_crowd(make_model(), COUNT)};
    assert_succeeds(sn_frame_create(canvas.context, &job.frame, canvas.error));
    canvas_extract();
    for (; job.step < 200; job.step++) {
        sn_thread thread;
        sn_thread_start(&thread, steer, &job);
        sn_status drawn = sn_renderer_draw(canvas.renderer, canvas.frame, canvas.error);
        sn_thread_join(&thread);
        assert_true(drawn == SN_OK && job.status == SN_OK);
        sn_frame* drawn_frame = canvas.frame;
        canvas.frame = job.frame;
        job.frame = drawn_frame;
    }
    uint64_t moved_bytes = canvas_get_stats().uploaded_member_bytes - COUNT * SN_MEMBER_BYTES;
    assert_in_range(moved_bytes / sizeof(sn_transform), 190 * SN_BLOCK_MEMBERS, 200 * SN_BLOCK_MEMBERS);
    sn_frame_destroy(job.frame);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(only_changed_ranges_are_uploaded),
        canvas_test(crowds_of_one_model_share_a_rig_that_goes_with_it),
        canvas_test(another_scenes_crowd_stays_until_a_trim),
        canvas_test(too_large_a_crowd_is_refused_before_anything_is_allocated),
        canvas_test(a_crowd_beyond_one_binding_takes_several_pages),
        canvas_test(a_rig_beyond_one_binding_is_refused),
        canvas_test(steering_and_drawing_overlap),
    };
    return run_null_tests(tests);
}
