// The public accessor readers.
#include "support/test.h"

#include "base/memory.h"

#include <sinew/accessor.h>

#include <string.h>

static const sn_scalar components[] = {SN_SCALAR_I8,  SN_SCALAR_U8,  SN_SCALAR_I16,
                                       SN_SCALAR_U16, SN_SCALAR_U32, SN_SCALAR_F32};

static void sizes_include_column_padding(void** state) {
    (void)state;
    assert_int_equal(sn_element_get_byte_count(SN_ELEMENT_VEC3, SN_SCALAR_U8), 3);
    assert_int_equal(sn_element_get_byte_count(SN_ELEMENT_MAT2, SN_SCALAR_I8), 8);
    assert_int_equal(sn_element_get_byte_count(SN_ELEMENT_MAT3, SN_SCALAR_U8), 12);
    assert_int_equal(sn_element_get_byte_count(SN_ELEMENT_MAT3, SN_SCALAR_I16), 24);
    assert_int_equal(sn_element_get_byte_count(SN_ELEMENT_MAT4, SN_SCALAR_F32), 64);
    assert_int_equal(sn_element_get_width(SN_ELEMENT_MAT3), 9);
    assert_int_equal(sn_element_get_width((sn_element)7), 0);
    assert_int_equal(sn_scalar_get_byte_count((sn_scalar)5124), 0);

    sn_accessor accessor = {NULL, 20, 3, SN_ELEMENT_VEC3, SN_SCALAR_F32, false};
    assert_int_equal(sn_accessor_get_byte_count(&accessor), 52);
    accessor.stride = SIZE_MAX;
    assert_true(sn_accessor_get_byte_count(&accessor) >= SIZE_MAX);
}

static void normalizes_to_exact_ends(void** state) {
    (void)state;
    assert_near(sn_scalar_read_float(SN_SCALAR_I8, true, &(int8_t){-128}), -1, 0);
    assert_near(sn_scalar_read_float(SN_SCALAR_I8, false, &(int8_t){-128}), -128, 0);
    assert_near(sn_scalar_read_float(SN_SCALAR_I8, true, &(int8_t){127}), 1, 0);
    assert_near(sn_scalar_read_float(SN_SCALAR_U8, true, &(uint8_t){51}), 0.2f, 0);
    assert_near(sn_scalar_read_float(SN_SCALAR_I16, true, &(int16_t){-32767}), -1, 0);
    assert_near(sn_scalar_read_float(SN_SCALAR_U16, true, &(uint16_t){65535}), 1, 0);
    assert_near(sn_scalar_read_float(SN_SCALAR_U32, false, &(uint32_t){1u << 31}), 2147483648.0, 0);
    assert_near(sn_scalar_read_float(SN_SCALAR_F32, true, &(float){-7.5f}), -7.5, 0);
}

static void check_bulk_read(const sn_accessor* accessor, size_t gap) {
    static const size_t row_counts[] = {1, 2, 3, 4, 2, 3, 4};
    size_t width = sn_element_get_width(accessor->element), rows = row_counts[accessor->element];
    size_t size = sn_element_get_byte_count(accessor->element, accessor->component);
    float values[128];
    for (size_t i = 0; i < SN_COUNT_OF(values); i++) {
        values[i] = 0.123f;
    }
    assert_true(sn_accessor_read_floats(accessor, values, gap ? width + gap : 0));
    for (size_t i = 0; i < SN_COUNT_OF(values); i++) {
        size_t element = i / (width + gap), at = i % (width + gap);
        size_t offset = element * (accessor->stride ? accessor->stride : size) +
                        at / rows * (size / (width / rows)) +
                        at % rows * sn_scalar_get_byte_count(accessor->component);
        float expected = 0.123f;
        if (element < accessor->count && at < width) {
            expected = sn_scalar_read_float(accessor->component, accessor->normalized,
                                            (const uint8_t*)accessor->data + offset);
        }
        assert_memory_equal(&values[i], &expected, sizeof expected);
    }
}

static void bulk_reads_match_single_reads_in_every_layout(void** state) {
    (void)state;
    uint8_t bytes[512];
    uint64_t seed = 7;
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (uint8_t)test_random(&seed);
    }
    for (size_t component = 0; component < SN_COUNT_OF(components); component++) {
        for (sn_element element = SN_ELEMENT_SCALAR; element <= SN_ELEMENT_MAT4; element++) {
            for (size_t form = 0; form < 8; form++) {
                sn_accessor accessor = {bytes + 1, form & 1 ? 67 : 0,     5,
                                        element,   components[component], form & 2};
                check_bulk_read(&accessor, form & 4 ? 3 : 0);
            }
        }
    }
}

static void reads_integers_that_fit(void** state) {
    (void)state;
    static const uint8_t bytes[] = {1, 2, 3, 255, 5, 6, 7, 8};
    sn_accessor accessor = {bytes, 4, 2, SN_ELEMENT_VEC2, SN_SCALAR_U8, true};
    uint32_t wide[4];
    uint16_t narrow[4];
    assert_true(sn_accessor_read_u16(&accessor, narrow, 0) && sn_accessor_read_u32(&accessor, wide, 0));
    assert_memory_equal(narrow, ((uint16_t[]){1, 2, 5, 6}), sizeof narrow);
    assert_memory_equal(wide, ((uint32_t[]){1, 2, 5, 6}), sizeof wide);
    accessor.component = SN_SCALAR_U16;
    assert_true(sn_accessor_read_u32(&accessor, wide, 0));
    assert_memory_equal(wide, ((uint32_t[]){0x0201, 0xff03, 0x0605, 0x0807}), sizeof wide);
    assert_false(sn_accessor_read_u32(&accessor, wide, 1));
    accessor.data = NULL;
    assert_true(sn_accessor_read_u32(&accessor, wide, 0));
    assert_memory_equal(wide, (uint32_t[4]){0}, sizeof wide);
    accessor.component = SN_SCALAR_U32;
    assert_false(sn_accessor_read_u16(&accessor, narrow, 0));
    accessor.component = SN_SCALAR_I8;
    assert_false(sn_accessor_read_u32(&accessor, wide, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_include_column_padding),
        cmocka_unit_test(normalizes_to_exact_ends),
        cmocka_unit_test(bulk_reads_match_single_reads_in_every_layout),
        cmocka_unit_test(reads_integers_that_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
