// The context, and loops over its threads.
#include "support/test.h"

#include "base/memory.h"
#include "base/system.h"

#include <sched.h>

enum {
    MOST_ITEMS = 1000,
    MOST_THREADS = 5
};

// cmocka may fail only on the test's own thread, so tasks count their faults.
typedef struct tally {
    sn_context* context;
    uint32_t grain;
    int visits[MOST_ITEMS];
    atomic_int occupants[MOST_THREADS];
    atomic_int faults;
} tally;

static void visit(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    tally* t = data;
    if (worker >= sn_context_get_thread_count(t->context) || begin >= end ||
        end - begin > SN_MAX(t->grain, 1)) {
        t->faults++;
        return;
    }
    t->faults += t->occupants[worker]++ != 0;
    for (uint32_t i = begin; i < end; i++) {
        t->visits[i]++;
    }
    t->occupants[worker]--;
}

static int count_faults(sn_context* context, uint32_t count, uint32_t grain) {
    tally t = {.context = context, .grain = grain};
    sn_context_parallel_for(context, count, grain, visit, &t);
    for (uint32_t i = 0; i < MOST_ITEMS; i++) {
        t.faults += t.visits[i] != (i < count);
    }
    return t.faults;
}

static sn_context* make_context(uint32_t thread_count, sn_scheduler scheduler) {
    sn_context_options options = SN_CONTEXT_OPTIONS_INIT;
    options.thread_count = thread_count;
    options.scheduler = scheduler;
    sn_context* context;
    assert_int_equal(sn_context_create(&options, &context, NULL), SN_OK);
    assert_int_equal(sn_context_get_thread_count(context), thread_count);
    return context;
}

static void visits_every_item_once(void** state) {
    (void)state;
    const uint32_t sizes[] = {0, 1, 2, 7, 64, 999, MOST_ITEMS};
    for (uint32_t threads = 1; threads <= MOST_THREADS; threads++) {
        sn_context* context = make_context(threads, (sn_scheduler){0});
        for (size_t i = 0; i < SN_COUNT_OF(sizes) * SN_COUNT_OF(sizes); i++) {
            assert_int_equal(
                count_faults(context, sizes[i / SN_COUNT_OF(sizes)], sizes[i % SN_COUNT_OF(sizes)]), 0);
        }
        assert_int_equal(count_faults(context, 10, UINT32_MAX), 0);
        sn_context_destroy(context);
    }
}

static void add_lengths(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    atomic_fetch_add((atomic_ullong*)data, end - begin);
}

static void covers_the_largest_count_without_allocating(void** state) {
    test_fixture* fixture = *state;
    long allocations = fixture->allocation_count;
    atomic_ullong total = 0;
    sn_context_parallel_for(fixture->context, UINT32_MAX, 3u << 29, add_lengths, &total);
    assert_int_equal(total, UINT32_MAX);
    assert_int_equal(fixture->allocation_count, allocations);
}

static void wait_for_the_other(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)begin;
    (void)end;
    atomic_uint* workers = data;
    *workers |= 1u << worker;
    for (double start = sn_clock_get_seconds(); *workers != 3 && sn_clock_get_seconds() < start + 30;) {
        sched_yield();
    }
}

static void two_workers_really_run_at_once(void** state) {
    atomic_uint workers = 0;
    sn_context_parallel_for(((test_fixture*)*state)->context, 2, 1, wait_for_the_other, &workers);
    assert_int_equal(workers, 3);
}

static void run_inner_loop(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    tally* outer = data;
    outer->faults += count_faults(outer->context, 100, 3);
    outer->visits[begin] += (int)(end - begin);
}

static void run_nested_loops(void* data) {
    tally* outer = data;
    for (int round = 0; round < 10; round++) {
        sn_context_parallel_for(outer->context, 8, 1, run_inner_loop, outer);
    }
}

static void several_callers_nest_loops(void** state) {
    (void)state;
    sn_context* context = make_context(3, (sn_scheduler){0});
    tally tallies[3] = {{.context = context}, {.context = context}, {.context = context}};
    sn_thread callers[3];
    for (int i = 0; i < 3; i++) {
        sn_thread_start(&callers[i], run_nested_loops, &tallies[i]);
    }
    for (int i = 0; i < 3; i++) {
        sn_thread_join(&callers[i]);
    }
    for (int i = 0; i < 3 * 8; i++) {
        assert_int_equal(tallies[i / 8].faults, 0);
        assert_int_equal(tallies[i / 8].visits[i % 8], 10);
    }
    sn_context_destroy(context);
}

static void run_backwards(void* user, void (*job)(void* data, uint32_t index), void* data, uint32_t count) {
    *(uint32_t*)user += count;
    while (count-- > 0) {
        job(data, count);
    }
}

static void uses_the_hosts_scheduler(void** state) {
    (void)state;
    uint32_t job_count = 0;
    sn_context* context = make_context(4, (sn_scheduler){run_backwards, &job_count});
    assert_int_equal(count_faults(context, MOST_ITEMS, 10), 0);
    assert_int_equal(job_count, 4);
    sn_context_destroy(context);
}

static void* refuse_allocation(void* user, size_t size, size_t alignment) {
    (void)size;
    (void)alignment;
    return user;
}

static void release_nothing(void* user, void* memory, size_t size) {
    (void)user;
    (void)size;
    fail_msg("%p was never allocated", memory);
}

static void refuses_half_an_allocator_and_survives_a_full_one(void** state) {
    test_fixture* fixture = *state;
    sn_context_options options = SN_CONTEXT_OPTIONS_INIT;
    sn_context* context = fixture->context;
    options.allocator.allocate = refuse_allocation;
    assert_status(fixture, sn_context_create(&options, &context, &fixture->error), SN_ERROR_INVALID_ARGUMENT);
    assert_null(context);
    options.allocator.release = release_nothing;
    assert_status(fixture, sn_context_create(&options, &context, &fixture->error), SN_ERROR_OUT_OF_MEMORY);
    sn_context_destroy(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(visits_every_item_once),
        fixture_test(covers_the_largest_count_without_allocating),
        fixture_test(two_workers_really_run_at_once),
        cmocka_unit_test(several_callers_nest_loops),
        cmocka_unit_test(uses_the_hosts_scheduler),
        fixture_test(refuses_half_an_allocator_and_survives_a_full_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
