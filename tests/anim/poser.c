// Posing one instance in a test.
#include "anim/poser.h"

poser poser_create(test_fixture* fixture, const sn_model* model, sn_anim_path path) {
    assert_in_range(sn_model_get_counts(model)->nodes, 0, MAX_NODES);
    poser subject = {.model = model};
    sn_rig_options options = SN_RIG_OPTIONS_INIT;
    options.path = path;
    assert_ok(fixture, sn_rig_create(model, &options, &subject.rig, &fixture->error));
    assert_ok(fixture, sn_pose_create(subject.rig, &subject.pose, &fixture->error));
    assert_ok(fixture, sn_pose_create(subject.rig, &subject.other, &fixture->error));
    return subject;
}

void poser_destroy(poser* subject) {
    sn_pose_destroy(subject->pose);
    sn_pose_destroy(subject->other);
    sn_rig_destroy(subject->rig);
}

void poser_update(poser* subject, const sn_mat4* placement) {
    sn_pose_compute_world(subject->pose, placement, subject->world);
    sn_rig_compute_palette(subject->rig, (sn_skin_id){0}, subject->world, subject->palette);
}

void posers_create(test_fixture* fixture, const sn_model* model, poser subjects[PATH_COUNT]) {
    for (uint32_t path = 0; path < PATH_COUNT; path++) {
        subjects[path] = poser_create(fixture, model, (sn_anim_path)path);
    }
    sn_model_release(model);
}

void posers_destroy(poser subjects[PATH_COUNT]) {
    for (uint32_t path = 0; path < PATH_COUNT; path++) {
        poser_destroy(&subjects[path]);
    }
}

void assert_same_rotation(sn_quat actual, sn_quat expected, double tolerance) {
    float cosine =
        actual.x * expected.x + actual.y * expected.y + actual.z * expected.z + actual.w * expected.w;
    float sign = cosine < 0.0f ? -1.0f : 1.0f;
    assert_near(actual.x * sign, expected.x, tolerance);
    assert_near(actual.y * sign, expected.y, tolerance);
    assert_near(actual.z * sign, expected.z, tolerance);
    assert_near(actual.w * sign, expected.w, tolerance);
}
