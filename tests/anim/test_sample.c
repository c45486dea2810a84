// Sampling on every path, against answers worked out from the specification.
#include "anim/poser.h"

#include "base/memory.h"

#include <math.h>

static const sn_clip_id first_clip = {0};
static const sn_node_id first_node = {0};

#define CHANNEL(target, property, interpolation, times, values)                                         \
    {                                                                                                   \
        .node = {target}, SN_PROPERTY_##property, SN_INTERPOLATION_##interpolation, SN_COUNT_OF(times), \
        times, SN_COUNT_OF(values), values                                                              \
    }

// One number of the first node at one time.
typedef struct reading {
    float time, expected;
} reading;

typedef float reader(const sn_pose* pose);

static float read_x(const sn_pose* pose) {
    return sn_pose_get_transform(pose, first_node).translation.x;
}

static float read_second_weight(const sn_pose* pose) {
    return sn_pose_get_weights(pose, first_node)[1];
}

// Of a rotation about Z, between -180 and 180.
static float read_degrees(const sn_pose* pose) {
    sn_quat rotation = sn_pose_get_transform(pose, first_node).rotation;
    assert_near(hypotf(rotation.z, rotation.w), 1.0f, 1e-6);
    return remainderf(2.0f * atan2f(rotation.z, rotation.w) * 180.0f / SN_PI, 360.0f);
}

static void check_readings(test_fixture* fixture, const sn_channel* channels, size_t channel_count,
                           reader* read, const reading* readings, size_t reading_count) {
    poser subjects[PATH_COUNT];
    posers_create(fixture, make_model_with_channels(fixture, channels, (uint32_t)channel_count), subjects);
    for (uint32_t path = 0; path < PATH_COUNT; path++) {
        for (const reading* next = readings; next < readings + reading_count; next++) {
            sn_pose_sample(subjects[path].pose, first_clip, next->time);
            assert_near(read(subjects[path].pose), next->expected, read == read_degrees ? 1e-4 : 1e-6);
        }
    }
    posers_destroy(subjects);
}

#define CHECK_READINGS(fixture, channels, read, readings) \
    check_readings(fixture, channels, SN_COUNT_OF(channels), read, readings, SN_COUNT_OF(readings))

static const float three_times[] = {1, 2, 4};
static const float three_places[] = {1, 0, 0, 3, 0, 0, -1, 0, 0};

static void linear_keys_interpolate_and_hold_their_ends(void** state) {
    const sn_channel channels[] = {CHANNEL(0, TRANSLATION, LINEAR, three_times, three_places)};
    const reading readings[] = {{3, 1}, {1.25f, 1.5f}, {2, 3},         {4, -1},        {1, 1},
                                {0, 1}, {9, -1},       {-INFINITY, 1}, {INFINITY, -1}, {NAN, 1}};
    CHECK_READINGS(*state, channels, read_x, readings);
}

static void steps_change_exactly_at_their_keys(void** state) {
    static const float other_times[] = {0.5f, 1.5f, 3};
    const sn_channel channels[] = {CHANNEL(0, TRANSLATION, STEP, three_times, three_places),
                                   CHANNEL(1, TRANSLATION, LINEAR, other_times, three_places)};
    const reading readings[] = {{0, 1},    {nextafterf(2, 0), 1}, {2, 3},
                                {3.5f, 3}, {nextafterf(4, 0), 3}, {4, -1}};
    CHECK_READINGS(*state, channels, read_x, readings);
}

static void equal_times_jump_to_the_later_key(void** state) {
    static const float times[] = {1, 1, 2, 2, 2, 3, 3};
    static const float weights[] = {0, 9, 0, 0, 0, 1, 0, 7, 0, 2, 0, 3, 0, 5};
    const sn_channel channels[] = {CHANNEL(0, WEIGHTS, LINEAR, times, weights)};
    const reading readings[] = {{0.5f, 9}, {1, 0}, {1.5f, 0.5f}, {2, 2}, {2.5f, 2.5f}, {3, 5}, {4, 5}};
    CHECK_READINGS(*state, channels, read_second_weight, readings);
}

// x = t^3 from t = 1 to 3, which a Hermite segment holds exactly if its tangents are scaled by its length.
static void cubic_tangents_are_per_second(void** state) {
    static const float times[] = {1, 3};
    static const float cube[] = {99, 0, 0, 0.1f, 0, 0, 0.3f, 0, 0, 2.7f, 0, 0, 2.7f, 0, 0, 99, 0, 0};
    static const float other_times[] = {1.75f, 2.25f};
    const sn_channel channels[] = {CHANNEL(0, TRANSLATION, CUBIC, times, cube),
                                   CHANNEL(1, TRANSLATION, CUBIC, other_times, cube)};
    const reading readings[] = {{0, 0.1f}, {1.5f, 0.3375f}, {2, 0.8f}, {2.5f, 1.5625f}, {3, 2.7f}, {5, 2.7f}};
    CHECK_READINGS(*state, channels, read_x, readings);
}

#define HALF_ROOT 0.70710678f

static const float two_times[] = {0, 1};

static void rotations_turn_at_constant_speed_on_the_shorter_arc(void** state) {
    const float half_angle = 170.0f / 2.0f * SN_PI / 180.0f;
    const float turns[] = {0, 0, 0, 1, 0, 0, -sinf(half_angle), -cosf(half_angle)};
    const sn_channel channels[] = {CHANNEL(0, ROTATION, LINEAR, two_times, turns)};
    const reading readings[] = {{0, 0}, {0.1f, 17}, {0.25f, 42.5f}, {0.5f, 85}, {0.9f, 153}, {1, 170}};
    CHECK_READINGS(*state, channels, read_degrees, readings);
}

// The second key is stored negated, which must not reverse the half turn that follows it.
static void an_exact_half_turn_follows_its_own_keys(void** state) {
    static const float turns[] = {0, 0, 0, 1, 0, 0, 0, -1, 0, 0, -1, 0};
    static const float splitting_times[] = {0, 2.5f, 5};
    const reading readings[] = {{2, 0}, {2.25f, 22.5f}, {3, 90}, {3.5f, 135}};
    const sn_channel alone[] = {CHANNEL(0, ROTATION, LINEAR, three_times, turns)};
    CHECK_READINGS(*state, alone, read_degrees, readings);
    const sn_channel split[] = {alone[0], CHANNEL(1, ROTATION, LINEAR, splitting_times, turns)};
    CHECK_READINGS(*state, split, read_degrees, readings);
}

static void cubic_rotations_are_normalized(void** state) {
    static const float turns[24] = {[7] = 1, [18] = HALF_ROOT, [19] = HALF_ROOT};
    const sn_channel channels[] = {CHANNEL(0, ROTATION, CUBIC, two_times, turns)};
    const reading readings[] = {{0, 0}, {0.5f, 45}, {1, 90}};
    CHECK_READINGS(*state, channels, read_degrees, readings);
}

static void a_cubic_rotation_through_zero_is_the_identity(void** state) {
    static const float turns[24] = {[6] = 1, [18] = -1};
    const sn_channel channels[] = {CHANNEL(0, ROTATION, CUBIC, two_times, turns)};
    const reading readings[] = {{0.5f, 0}};
    CHECK_READINGS(*state, channels, read_degrees, readings);
}

static void the_later_of_two_channels_wins(void** state) {
    static const float still[] = {5, 0, 0, 5, 0, 0};
    const sn_channel channels[] = {CHANNEL(0, TRANSLATION, LINEAR, three_times, three_places),
                                   CHANNEL(0, TRANSLATION, STEP, two_times, still)};
    const reading readings[] = {{0, 5}, {3, 5}};
    CHECK_READINGS(*state, channels, read_x, readings);
}

static void what_a_clip_does_not_drive_is_exactly_at_rest(void** state) {
    uint64_t seed = 4;
    for (uint32_t round = 0; round < 100; round++) {
        const sn_model* model = make_random_model(*state, &seed);
        poser subject = poser_create(*state, model, SN_ANIM_FASTEST);
        sn_pose_sample(subject.pose, (sn_clip_id){1}, 1.0f);
        sn_pose_sample(subject.pose, first_clip, pick_random_time(&seed));
        bool driven[MAX_NODES][4] = {{false}};
        const sn_clip* clip = sn_model_get_clip(model, first_clip);
        for (uint32_t channel = 0; channel < clip->channel_count; channel++) {
            driven[clip->channels[channel].node.index][clip->channels[channel].property] = true;
        }
        for (sn_node_id node = {0}; node.index < sn_model_get_counts(model)->nodes; node.index++) {
            sn_transform rest = sn_model_get_node(model, node)->transform;
            sn_transform posed = sn_pose_get_transform(subject.pose, node);
            assert_true(driven[node.index][SN_PROPERTY_TRANSLATION] ||
                        posed.translation.y == rest.translation.y);
            assert_true(driven[node.index][SN_PROPERTY_SCALE] || posed.scale.z == rest.scale.z);
            if (!driven[node.index][SN_PROPERTY_ROTATION]) {
                assert_same_rotation(posed.rotation, rest.rotation, 0.0);
            }
        }
        poser_destroy(&subject);
        sn_model_release(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(linear_keys_interpolate_and_hold_their_ends),
        fixture_test(steps_change_exactly_at_their_keys),
        fixture_test(equal_times_jump_to_the_later_key),
        fixture_test(cubic_tangents_are_per_second),
        fixture_test(rotations_turn_at_constant_speed_on_the_shorter_arc),
        fixture_test(an_exact_half_turn_follows_its_own_keys),
        fixture_test(cubic_rotations_are_normalized),
        fixture_test(a_cubic_rotation_through_zero_is_the_identity),
        fixture_test(the_later_of_two_channels_wins),
        fixture_test(what_a_clip_does_not_drive_is_exactly_at_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
