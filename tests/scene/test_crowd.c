// Crowds in a scene: their members, their clock, and what frames get of them.
#include "scene/set.h"

#include <sinew/crowd.h>

#include <math.h>
#include <string.h>

enum {
    COUNT = 3 * SN_BLOCK_MEMBERS + 5
};

static sn_status try_to_add(set* s, const sn_model* model, uint32_t count, sn_entity* crowd) {
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = model;
    options.animation.first.clip.index = 0;
    return sn_scene_add_crowd(s->scene, &options, count, crowd, s->error);
}

static sn_entity add_crowd(set* s, uint32_t count) {
    sn_entity crowd;
    assert_ok(s->fixture, try_to_add(s, s->skinned, count, &crowd));
    return crowd;
}

static sn_member get_member(set* s, sn_entity crowd, uint32_t index) {
    sn_member member;
    assert_ok(s->fixture, sn_scene_get_members(s->scene, crowd, index, 1, &member, s->error));
    return member;
}

static void move_member(set* s, sn_entity crowd, uint32_t index, float x, float z) {
    sn_transform transform = make_translation(x, 0, z);
    assert_ok(s->fixture, sn_scene_move_members(s->scene, crowd, index, 1, &transform, s->error));
}

static void play(set* s, sn_entity crowd, uint32_t index, double time, float speed, bool loop) {
    sn_member member = SN_MEMBER_INIT;
    member.animation.first = (sn_playback){{0}, loop, speed, time};
    assert_ok(s->fixture, sn_scene_set_members(s->scene, crowd, index, 1, &member, s->error));
}

static double get_time(set* s, sn_entity crowd, uint32_t index) {
    return get_member(s, crowd, index).animation.first.time;
}

static void members_read_back_as_they_were_set(void** state) {
    set* s = *state;
    sn_entity crowd = add_crowd(s, COUNT);
    sn_scene_update(s->scene, 1234.5);
    static sn_member members[COUNT];
    for (int i = 0; i < COUNT; i++) {
        members[i] = (sn_member){{{(float)i, 2, 3}, {0, 0, 2, 0}, {1, -2, 3}},
                                 {{{0}, true, 3, i / 1024.0}, {{SN_NONE}, i % 2, -1, 0}, 0.25f},
                                 .tint = {0.1f, 0.2f, 7, 0.5f}};
    }
    assert_ok(s->fixture, sn_scene_set_members(s->scene, crowd, 1, COUNT - 1, members + 1, s->error));
    assert_ok(s->fixture, sn_scene_get_members(s->scene, crowd, 0, COUNT, members, s->error));
    assert_near(members[0].animation.first.time, 0.5, 0);
    assert_near(members[0].tint.z, 1, 0);
    for (int i = 1; i < COUNT; i++) {
        const sn_animation* animation = &members[i].animation;
        assert_vec3_near(members[i].transform.translation, (float)i, 2, 3, 0);
        assert_vec3_near(members[i].transform.scale, 1, -2, 3, 0);
        assert_near(members[i].transform.rotation.z, 1, 0);
        assert_near(members[i].tint.z, 7, 0);
        assert_near(animation->first.time, i / 1024.0, 0);
        assert_true(animation->first.loop && animation->first.speed == 3 && animation->blend == 0.25f);
        assert_true(animation->second.clip.index == SN_NONE && animation->second.loop == i % 2);
    }
}

static void clips_loop_stop_and_run_backwards(void** state) {
    set* s = *state;
    sn_entity crowd = add_crowd(s, 5);
    sn_scene_update(s->scene, 100.3);
    play(s, crowd, 0, 0, 1, true);
    play(s, crowd, 1, 4.5, -1, true);
    play(s, crowd, 2, 0, 1, false);
    play(s, crowd, 3, 9, -0.5f, false);
    play(s, crowd, 4, 1, 3e38f, false);
    const double expected[][5] = {{1.5, 1, 1.5, 1.25, 2}, {1, 1.5, 2, 0.5, 2}, {0.5, 0, 2, 0, 2}};
    for (int step = 0; step < 3; step++) {
        sn_scene_update(s->scene, 1.5);
        move_member(s, crowd, 0, 1, 1);
        for (uint32_t i = 0; i < 5; i++) {
            assert_near(get_time(s, crowd, i), expected[step][i], 1e-6);
        }
    }
}

static void time_neither_drifts_nor_jitters_after_a_year(void** state) {
    set* s = *state;
    const float speed = 1.37f;
    sn_entity crowd = add_crowd(s, 2);
    play(s, crowd, 0, 0.25, speed, true);
    for (int frame = 0; frame < 60 * 3600; frame++) {
        sn_scene_update(s->scene, 1.0 / 60);
    }
    assert_near(get_time(s, crowd, 0), fmod(0.25 + 3600.0 * speed, 2), 2e-6);

    const double year = 365 * 86400.0;
    sn_scene_update(s->scene, year);
    play(s, crowd, 1, 0, 1, false);
    for (int frame = 0; frame < 100; frame++) {
        assert_near(get_time(s, crowd, 0), fmod(0.25 + (3600 + year + frame / 60.0) * speed, 2), 1e-5);
        assert_near(get_time(s, crowd, 1), frame / 60.0, 2e-6);
        sn_scene_update(s->scene, 1.0 / 60);
    }
    sn_scene_update(s->scene, 1e300);
    assert_near(get_time(s, crowd, 0), 1, 1);
}

static void a_member_is_posed_as_an_entity_would_be(void** state) {
    set* s = *state;
    sn_entity crowd = add_crowd(s, 3);
    sn_scene_update(s->scene, 0.5);
    move_member(s, crowd, 2, 0, 3);
    sn_transform placement = {{0, 1, 0}, SN_QUAT_IDENTITY, {2, 2, 2}};
    assert_ok(s->fixture, sn_scene_set_transform(s->scene, crowd, &placement, s->error));
    sn_member_pose pose;
    assert_ok(s->fixture, sn_scene_pose_member(s->scene, crowd, 2, &pose, s->error));
    assert_vec3_near(get_origin(&pose.node_matrices[2]), 5, 1, 6, 1e-5);
    assert_near(pose.bounds.min.x, 5, 1e-4);
    assert_near(sn_pose_get_transform(pose.pose, (sn_node_id){2}).translation.x, 2.5, 1e-5);
    assert_true(sn_scene_get_bounds(s->scene, crowd).max.x >= 22);
}

static void wrong_calls_change_nothing(void** state) {
    set* s = *state;
    sn_entity crowd = add_crowd(s, 10), single = set_place(s, s->rigid, make_translation(0, 0, 0)), added;
    sn_member members[7];
    for (int i = 0; i < 7; i++) {
        members[i] = (sn_member){make_translation(5, 0, 0), SN_ANIMATION_INIT, .tint = {1, 1, 1, 1}};
    }
    members[1].transform.scale.y = NAN;
    members[2].transform.rotation.w = 0;
    members[3].animation.second.clip.index = 1;
    members[4].animation.blend = 2;
    members[5].tint.x = -1;
    members[6].tint.w = INFINITY;
    const sn_status invalid = SN_ERROR_INVALID_ARGUMENT;
    for (int i = 1; i < 7; i++) {
        const sn_member pair[] = {members[0], members[i]};
        assert_status(s->fixture, sn_scene_set_members(s->scene, crowd, 7, 2, pair, s->error), invalid);
        assert_non_null(strstr(s->error->message, "member 8: "));
        assert_status(s->fixture, sn_scene_resize_crowd(s->scene, crowd, 20, &members[i], s->error), invalid);
    }
    assert_int_equal(sn_scene_move_members(s->scene, crowd, 7, 1, &members[1].transform, NULL), invalid);
    assert_int_equal(sn_scene_set_members(s->scene, crowd, 10, 1, members, NULL), invalid);
    assert_int_equal(sn_scene_get_members(s->scene, crowd, UINT32_MAX, 2, members, NULL), invalid);
    assert_int_equal(sn_scene_set_members(s->scene, single, 0, 1, members, NULL), invalid);
    assert_int_equal(sn_scene_pose_member(s->scene, crowd, 10, &(sn_member_pose){0}, NULL), invalid);
    assert_int_equal(sn_scene_set_animation(s->scene, crowd, &members[0].animation, NULL), invalid);
    assert_int_equal(
        sn_scene_override_mesh(s->scene, crowd, (sn_node_id){0}, s->rigid, (sn_mesh_id){0}, NULL), invalid);
    assert_int_equal(try_to_add(s, NULL, 1, &added), invalid);
    assert_int_equal(added.generation, 0);
    assert_null(sn_scene_get_node_matrices(s->scene, crowd));
    assert_int_equal(sn_scene_get_member_count(s->scene, single), 0);
    assert_int_equal(sn_scene_get_member_count(s->scene, crowd), 10);
    assert_near(get_member(s, crowd, 7).transform.translation.x, 0, 0);

    sn_scene_remove(s->scene, crowd);
    assert_int_equal(sn_scene_set_members(s->scene, crowd, 0, 1, members, NULL), SN_ERROR_STALE_HANDLE);
}

static void resizing_keeps_members_and_appends_the_newcomer(void** state) {
    set* s = *state;
    sn_entity crowd = add_crowd(s, 0);
    static float expected[COUNT];
    uint64_t seed = 1;
    for (uint32_t step = 1, count = 0; step < 80; step++) {
        uint32_t wanted =
            step % 4 == 0 ? test_random(&seed) % 4 * SN_BLOCK_MEMBERS : test_random(&seed) % COUNT;
        sn_member newcomer = SN_MEMBER_INIT;
        newcomer.transform.translation.x = (float)step;
        assert_ok(s->fixture, sn_scene_resize_crowd(s->scene, crowd, wanted, &newcomer, s->error));
        for (; count < wanted; count++) {
            expected[count] = (float)step;
        }
        count = wanted;
        if (count > 0) {
            uint32_t moved = test_random(&seed) % count;
            move_member(s, crowd, moved, expected[moved] = -(float)step, 0);
        }
        if (step % 3 == 0) {
            set_extract(s, 0, 0);
        }
        sn_scene_update(s->scene, 0);
        float most = -INFINITY;
        for (uint32_t i = 0; i < count; i++) {
            assert_near(get_member(s, crowd, i).transform.translation.x, expected[i], 0);
            most = fmaxf(most, expected[i]);
        }
        sn_box bounds = sn_scene_get_bounds(s->scene, crowd);
        assert_true(count == 0 ? sn_box_is_empty(bounds) : fabsf(bounds.max.x - most - 11.3f) < 0.3f);
    }
}

static void a_frame_keeps_its_members_whatever_the_scene_does(void** state) {
    set* s = *state;
    sn_entity crowd = add_crowd(s, COUNT);
    move_member(s, crowd, 600, 1, 0);
    set_extract(s, 0, 0);
    sn_frame* earlier = s->frame;
    assert_ok(s->fixture, sn_frame_create(s->fixture->context, &s->frame, s->error));
    move_member(s, crowd, 600, 2, 0);
    set_extract(s, 0, 0);
    sn_scene_remove(s->scene, crowd);

    const sn_members *before = earlier->crowds.items[0].members, *after = s->frame->crowds.items[0].members;
    assert_near(sn_members_get_transform(before, 600)->translation.x, 1, 0);
    assert_near(sn_members_get_transform(after, 600)->translation.x, 2, 0);
    for (uint32_t range = 0; range < 4; range++) {
        const sn_member_range *a = &before->ranges[range], *b = &after->ranges[range];
        for (sn_member_column column = 0; column < SN_COLUMN_COUNT; column++) {
            bool is_kept = range != 1 || column == SN_COLUMN_STATES;
            assert_int_equal(a->blocks[column] == b->blocks[column], is_kept);
            assert_int_equal(a->revisions[column] == b->revisions[column], is_kept);
        }
    }
    sn_frame_destroy(earlier);
}

// Moves `count` members to x = `place`.
static sn_status move_run(set* s, sn_entity crowd, uint32_t first, uint32_t count, float place) {
    static sn_transform transforms[COUNT];
    for (uint32_t i = 0; i < count; i++) {
        transforms[i] = make_translation(place, 0, 0);
    }
    return sn_scene_move_members(s->scene, crowd, first, count, transforms, s->error);
}

static void check_places(const sn_members* members, const float expected[COUNT]) {
    for (uint32_t i = 0; i < COUNT; i++) {
        assert_near(sn_members_get_transform(members, i)->translation.x, expected[i], 0);
    }
}

// Whole blocks are not copied and old ones are used again, so a mistake would show an older place.
static void steering_spoils_no_frame_even_when_memory_runs_out(void** state) {
    set* s = *state;
    sn_entity crowd = add_crowd(s, COUNT);
    sn_frame* frames[2] = {s->frame};
    assert_ok(s->fixture, sn_frame_create(s->fixture->context, &frames[1], s->error));
    static float now[COUNT], extracted[2][COUNT];
    uint64_t seed = 2;
    for (uint32_t step = 0; step < 200; step++) {
        uint32_t first = test_random(&seed) % 3 * SN_BLOCK_MEMBERS / 2;
        uint32_t count = test_random(&seed) % 5 * SN_BLOCK_MEMBERS / 2 + test_random(&seed) % 2;
        test_fail_allocation(s->fixture, (long)(test_random(&seed) % 6));
        sn_status status = move_run(s, crowd, first, count, (float)step);
        test_fail_allocation(s->fixture, -1);
        for (uint32_t i = 0; status == SN_OK && i < count; i++) {
            now[first + i] = (float)step;
        }
        uint32_t refilled = step < 2 ? step : test_random(&seed) % 2;
        assert_ok(s->fixture, sn_scene_extract(s->scene, &s->view, frames[refilled], s->error));
        memcpy(extracted[refilled], now, sizeof now);
        for (uint32_t i = 0; i < SN_MIN(step + 1, 2); i++) {
            check_places(frames[i]->crowds.items[0].members, extracted[i]);
        }
    }
    sn_frame_destroy(frames[1]);
}

static void steering_in_every_frame_allocates_no_blocks(void** state) {
    set* s = *state;
    sn_entity crowd = add_crowd(s, COUNT);
    for (int step = 0; step < 6; step++) {
        long allocation_count = s->fixture->allocation_count;
        assert_ok(s->fixture, move_run(s, crowd, 0, COUNT, (float)step));
        set_extract(s, 0, 0);
        assert_true(step < 3 || s->fixture->allocation_count == allocation_count + 1); // the list of them
    }
}

static void an_idle_frame_shares_the_list_and_allocates_nothing(void** state) {
    set* s = *state;
    add_crowd(s, 100000000);
    set_extract(s, 0, 0);
    const sn_members* members = s->frame->crowds.items[0].members;
    long allocation_count = s->fixture->allocation_count;
    sn_scene_update(s->scene, 0.25);
    set_extract(s, 0, 0);
    assert_ptr_equal(s->frame->crowds.items[0].members, members);
    assert_int_equal(s->fixture->allocation_count, allocation_count);
    assert_int_equal(s->frame->ticks, SN_TICKS_PER_SECOND / 4);
}

static void parts_have_shapes_values_and_a_say_in_the_near_plane(void** state) {
    set* s = *state;
    set_place(s, s->skinned, make_translation(0, 0, 0));
    sn_entity crowd = add_crowd(s, 2);
    move_member(s, crowd, 1, 0, -5000);
    sn_material_values red = SN_MATERIAL_VALUES_INIT;
    red.base_color.y = 0;
    assert_ok(s->fixture, sn_scene_override_values(s->scene, crowd, (sn_material_id){0}, &red, s->error));
    set_extract(s, 1, 1);
    const sn_frame_crowd* drawn = &s->frame->crowds.items[0];
    assert_true(drawn->in_view && drawn->member_count == 2 && drawn->part_count == 1);
    assert_true(drawn->transform_count == 2 && drawn->morph_count == 1);
    assert_true(drawn->parts->transform == 0 && drawn->parts->winding_transform == 1 &&
                drawn->parts->scale == 1);
    assert_true(s->frame->shapes.count == 2 && s->frame->shapes.items[drawn->parts->shape].in_crowd == 1);
    assert_near(s->frame->values.items[drawn->parts->values].base_color.y, 0, 0);
    assert_near(s->frame->camera.z_near, 5e-3, 1e-4);

    sn_transform behind = make_translation(0, 0, 6000);
    assert_ok(s->fixture, sn_scene_set_transform(s->scene, crowd, &behind, s->error));
    set_extract(s, 1, 1);
    assert_false(s->frame->crowds.items[0].in_view);
    assert_near(s->frame->camera.z_near, 1e-5, 2e-6);
}

// A call that fails leaves the count and the members as the call before it did.
static sn_status add_change_and_extract(set* s) {
    sn_entity crowd;
    sn_status status = try_to_add(s, s->skinned, 700, &crowd);
    if (status == SN_OK) {
        status = sn_scene_extract(s->scene, &s->view, s->frame, s->error);
    }
    if (status == SN_OK) {
        status = sn_scene_resize_crowd(s->scene, crowd, COUNT, NULL, s->error);
        assert_int_equal(sn_scene_get_member_count(s->scene, crowd), status == SN_OK ? COUNT : 700);
    }
    if (status == SN_OK) {
        const sn_transform pair[] = {make_translation(1, 0, 0), make_translation(1, 0, 0)};
        status = sn_scene_move_members(s->scene, crowd, 2 * SN_BLOCK_MEMBERS - 1, 2, pair, s->error);
        assert_near(get_member(s, crowd, 2 * SN_BLOCK_MEMBERS - 1).transform.translation.x, status == SN_OK,
                    0);
    }
    sn_scene_remove(s->scene, crowd);
    return status;
}

static void each_allocation_may_fail(void** state) {
    set* s = *state;
    sn_status status = SN_ERROR_OUT_OF_MEMORY;
    long attempt = 0;
    for (; status == SN_ERROR_OUT_OF_MEMORY; attempt++) {
        test_fail_allocation(s->fixture, attempt);
        status = add_change_and_extract(s);
        test_fail_allocation(s->fixture, -1);
        set_extract(s, 0, 0);
        assert_int_equal(s->frame->crowds.count, 0);
    }
    assert_ok(s->fixture, status);
    assert_true(attempt > 15);
}

static void entities_hold_the_callers_poses_until_they_play_again(void** state) {
    set* s = *state;
    sn_entity entities[] = {set_place(s, s->skinned, make_translation(0, 1, 0)),
                            set_place(s, s->skinned, make_translation(0, 2, 0)),
                            set_place(s, s->rigid, make_translation(0, 0, 0))};
    set_play(s, entities[0], 0, 1, true);
    sn_rig* rig;
    sn_pose* pose;
    assert_ok(s->fixture, sn_rig_create(s->skinned, &(sn_rig_options){sizeof(sn_rig_options), SN_ANIM_SCALAR},
                                        &rig, s->error));
    assert_ok(s->fixture, sn_pose_create(rig, &pose, s->error));
    sn_pose_sample(pose, (sn_clip_id){0}, 1);
    sn_pose_set_weight(pose, (sn_node_id){0}, 0, 0.75f);
    const sn_pose* poses[] = {pose, pose, pose};
    assert_status(s->fixture, sn_scene_set_poses(s->scene, 3, entities, poses, s->error),
                  SN_ERROR_INVALID_ARGUMENT);
    assert_int_equal(sn_scene_get_animation(s->scene, entities[0])->first.clip.index, 0);
    assert_ok(s->fixture, sn_scene_set_poses(s->scene, 2, entities, poses, s->error));
    sn_pose_destroy(pose);
    sn_rig_destroy(rig);

    sn_scene_update(s->scene, 0.5);
    set_extract(s, 3, 2);
    assert_near(s->frame->morphs.items[0].weight, 0.75, 0);
    set_play(s, entities[1], 0.5, 0, true);
    sn_scene_update(s->scene, 0.5);
    assert_vec3_near(get_origin(&sn_scene_get_node_matrices(s->scene, entities[0])[2]), 5, 1, 0, 1e-5);
    assert_vec3_near(get_origin(&sn_scene_get_node_matrices(s->scene, entities[1])[2]), 2.5f, 2, 0, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        set_test(members_read_back_as_they_were_set),
        set_test(clips_loop_stop_and_run_backwards),
        set_test(time_neither_drifts_nor_jitters_after_a_year),
        set_test(a_member_is_posed_as_an_entity_would_be),
        set_test(wrong_calls_change_nothing),
        set_test(resizing_keeps_members_and_appends_the_newcomer),
        set_test(a_frame_keeps_its_members_whatever_the_scene_does),
        set_test(steering_spoils_no_frame_even_when_memory_runs_out),
        set_test(steering_in_every_frame_allocates_no_blocks),
        set_test(an_idle_frame_shares_the_list_and_allocates_nothing),
        set_test(parts_have_shapes_values_and_a_say_in_the_near_plane),
        set_test(each_allocation_may_fail),
        set_test(entities_hold_the_callers_poses_until_they_play_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
