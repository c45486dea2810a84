// Allocation, arrays, arenas, tables and ranges, each beside a simple model of it.
#include "support/test.h"

#include "base/ranges.h"
#include "base/table.h"

#include <string.h>

static void allocations_are_aligned_and_counted(void** state) {
    sn_context* context = ((test_fixture*)*state)->context;
    uint8_t* bytes = sn_alloc_zeroed(context, 100, 3);
    assert_int_equal((uintptr_t)bytes % SN_ALIGNMENT, 0);
    assert_memory_equal(bytes, (uint8_t[300]){0}, 300);
    assert_in_range(sn_context_get_live_bytes(context), 300, 300 + SN_ALIGNMENT);
    sn_free(context, bytes);
    assert_null(sn_alloc(context, SIZE_MAX / 2 + 2, 2));
    assert_null(sn_alloc(context, SIZE_MAX - 8, 1));
    assert_null(sn_arena_alloc(&(sn_arena){.context = context}, SIZE_MAX - 8, 1));
}

static void an_array_that_cannot_grow_is_unchanged(void** state) {
    test_fixture* fixture = *state;
    SN_ARRAY(uint32_t) array = {0};
    for (uint32_t i = 0; i < 128; i++) {
        assert_true(SN_ARRAY_PUSH(fixture->context, array, i * i));
    }
    assert_in_range(fixture->allocation_count, 2, 10);
    assert_false(SN_ARRAY_RESIZE(fixture->context, array, SN_NONE));
    test_fail_allocation(fixture, 0);
    assert_false(SN_ARRAY_PUSH(fixture->context, array, 0));
    assert_int_equal(array.count, 128);
    for (uint32_t i = 0; i < array.count; i++) {
        assert_int_equal(array.items[i], i * i);
    }
    sn_free(fixture->context, array.items);
}

static void arena_blocks_never_overlap(void** state) {
    test_fixture* fixture = *state;
    sn_arena arena = {.context = fixture->context};
    uint64_t seed = 1;
    uint8_t* blocks[250];
    size_t sizes[SN_COUNT_OF(blocks)];
    test_fail_allocation(fixture, 0);
    assert_null(sn_arena_alloc(&arena, 1, 1));
    for (size_t i = 0; i < SN_COUNT_OF(blocks); i++) {
        sizes[i] = test_random(&seed) % (1u << i % 16);
        blocks[i] = sn_arena_alloc(&arena, sizes[i], 1);
        assert_true(blocks[i] && (uintptr_t)blocks[i] % 16 == 0);
        memset(blocks[i], (int)i, sizes[i]);
    }
    size_t overwritten = 0;
    for (size_t i = 0; i < SN_COUNT_OF(blocks); i++) {
        for (size_t at = 0; at < sizes[i]; at++) {
            overwritten += blocks[i][at] != i;
        }
    }
    assert_int_equal(overwritten, 0);
    sn_arena_free(&arena);
    assert_string_equal(sn_arena_copy_text(&arena, "again and again", 5), "again");
    sn_arena_free(&arena);
}

static void a_table_agrees_with_an_array(void** state) {
    test_fixture* fixture = *state;
    sn_table table = {.context = fixture->context, .key_size = 3};
    uint32_t expected[1000];
    uint64_t seed = 2;
    int failures = 0;
    for (uint32_t step = 0; step < 9000; step++) {
        if (step % 3000 == 0) {
            sn_table_clear(&table);
            memset(expected, 0xff, sizeof expected);
        }
        uint32_t number = test_random(&seed) % SN_COUNT_OF(expected);
        uint8_t key[3] = {7, (uint8_t)number, (uint8_t)(number >> 8)};
        assert_int_equal(sn_table_find(&table, key), expected[number]);
        test_fail_allocation(fixture, step % 4 ? 0 : -1);
        if (sn_table_put(&table, key, step)) {
            expected[number] = step;
        } else {
            failures++;
        }
        if (step % 3 == 0) {
            sn_table_remove(&table, key);
            expected[number] = SN_NONE;
        }
    }
    assert_in_range(failures, 1, 30);
    sn_table_free(&table);
}

enum {
    SPACE = 512
};

static bool is_free(const bool* taken, uint64_t offset, uint64_t size) {
    return offset + size <= SPACE && !memchr(taken + offset, true, size);
}

static void ranges_agree_with_a_map_of_bytes(void** state) {
    test_fixture* fixture = *state;
    sn_ranges ranges;
    assert_true(sn_ranges_init(&ranges, fixture->context, SPACE));
    bool taken[SPACE] = {0};
    sn_range held[64] = {0};
    uint64_t seed = 3;
    for (size_t step = 0; step < 5000 + SN_COUNT_OF(held); step++) {
        bool emptying = step >= 5000;
        sn_range* range = &held[(emptying ? step : test_random(&seed)) % SN_COUNT_OF(held)];
        uint64_t size = 1 + test_random(&seed) % 40, alignment = 1u << test_random(&seed) % 6;
        if (range->size > 0) {
            long allocations = fixture->allocation_count;
            sn_ranges_give_back(&ranges, *range);
            assert_int_equal(fixture->allocation_count, allocations);
            memset(taken + range->offset, false, range->size);
            range->size = 0;
        } else if (!emptying && sn_ranges_take(&ranges, size, alignment, range) == SN_OK) {
            assert_true(range->size == size && range->offset % alignment == 0 &&
                        is_free(taken, range->offset, size));
            memset(taken + range->offset, true, size);
        } else {
            for (uint64_t offset = 0; !emptying && offset < SPACE; offset += alignment) {
                assert_false(is_free(taken, offset, size));
            }
        }
    }
    assert_int_equal(sn_ranges_take(&ranges, UINT64_MAX, 1, held), SN_ERROR_LIMIT);
    assert_int_equal(sn_ranges_take(&ranges, SPACE, SPACE, held), SN_OK);
    sn_ranges_free(&ranges);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(allocations_are_aligned_and_counted),
        fixture_test(an_array_that_cannot_grow_is_unchanged),
        fixture_test(arena_blocks_never_overlap),
        fixture_test(a_table_agrees_with_an_array),
        fixture_test(ranges_agree_with_a_map_of_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
