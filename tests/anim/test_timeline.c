// The key search, against a scan.
#include "support/test.h"

#include "anim/timeline.h"

#include <float.h>
#include <math.h>

#define KEY_COUNT 300

static void check_time(const sn_timeline* timeline, const float* times, uint32_t count, float time) {
    uint32_t key = 0;
    while (key + 1 < count && times[key + 1] <= time) {
        key++;
    }
    sn_span span = sn_timeline_find(timeline, time);
    assert_int_equal(span.key, key);
    if (time >= times[0] && key + 1 < count) {
        assert_int_equal(span.next, key + 1);
        double start = times[key];
        assert_near(span.fraction, ((double)time - start) / ((double)times[key + 1] - start), 1e-7);
    } else {
        assert_int_equal(span.next, key);
        assert_near(span.fraction, 0.0, 0.0);
    }
}

// Returns the search's first step.
static uint32_t check_timeline(test_fixture* fixture, const float* times, uint32_t count) {
    sn_arena arena = {.context = fixture->context};
    const sn_timeline* timeline = sn_timeline_create(&arena, times, count);
    assert_non_null(timeline);
    for (uint32_t key = 0; key < count; key++) {
        check_time(timeline, times, count, times[key]);
        check_time(timeline, times, count, nextafterf(times[key], -INFINITY));
        check_time(timeline, times, count, nextafterf(times[key], INFINITY));
        check_time(timeline, times, count, times[key] / 2.0f + times[key / 2] / 2.0f);
    }
    check_time(timeline, times, count, NAN);
    uint32_t first_step = timeline->first_step;
    sn_arena_free(&arena);
    return first_step;
}

static void even_keys_take_one_step(void** state) {
    float times[KEY_COUNT];
    for (uint32_t key = 0; key < KEY_COUNT; key++) {
        times[key] = (float)(key + 1) / 24.0f;
    }
    for (uint32_t count = 1; count <= KEY_COUNT; count += 13) {
        assert_int_equal(check_timeline(*state, times, count), 1);
    }
}

static void clustered_and_repeated_keys_are_found(void** state) {
    static const float gaps[] = {0.0f, 1e-6f, 1e-3f, 0.03f, 50.0f};
    uint64_t seed = 5;
    for (uint32_t round = 0; round < 100; round++) {
        float times[KEY_COUNT] = {test_random_float(&seed, -1.0f, 1.0f)};
        uint32_t count = 1 + test_random(&seed) % KEY_COUNT;
        for (uint32_t key = 1; key < count; key++) {
            uint32_t kinds = test_random(&seed) % 50 == 0 ? 5 : 1 + round % 4;
            times[key] = times[key - 1] + gaps[test_random(&seed) % kinds];
        }
        assert_in_range(check_timeline(*state, times, count), 1, count);
    }
}

static void extreme_ranges_are_found(void** state) {
    check_timeline(*state, (const float[]){-FLT_MAX, FLT_MAX}, 2);
    check_timeline(*state, (const float[]){0.0f, FLT_TRUE_MIN, 3.0f * FLT_TRUE_MIN}, 3);
    check_timeline(*state, (const float[]){0.0f, FLT_MIN, 1.0f, FLT_MAX}, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(even_keys_take_one_step),
        fixture_test(clustered_and_repeated_keys_are_found),
        fixture_test(extreme_ranges_are_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
