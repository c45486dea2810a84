// The packing of vertices, read back as the shaders read it.
#include "render/pack.h"
#include "support/test.h"

#include <math.h>
#include <string.h>

static float unpack_half(uint32_t half) {
    int exponent = (int)(half >> 10 & 31);
    float fraction = (float)(half & 1023);
    float magnitude = exponent ? ldexpf(1024 + fraction, exponent - 25) : ldexpf(fraction, -24);
    return half & 0x8000 ? -magnitude : magnitude;
}

static void halves_round_to_the_nearest(void** state) {
    (void)state;
    const uint32_t largest = 0x7bff;
    for (uint32_t half = 1; half <= largest; half++) {
        float value = unpack_half(half), step = value - unpack_half(half - 1);
        assert_int_equal(sn_pack_half(value), half);
        assert_int_equal(sn_pack_half(-value), half | 0x8000);
        assert_int_equal(sn_pack_half(value - 0.49f * step), half);
        assert_int_equal(sn_pack_half(value - 0.51f * step), half - 1);
    }
    assert_int_equal(sn_pack_half(65520), largest);
    assert_int_equal(sn_pack_half(-INFINITY), largest | 0x8000);
    assert_int_equal(sn_pack_half(NAN), 0);
}

static sn_vec3 unpack_direction(uint32_t word) {
    float x = (float)(int16_t)(word & 0xffff) / 32767, y = (float)(int16_t)(word >> 16) / 32767;
    sn_vec3 direction = {x, y, 1 - fabsf(x) - fabsf(y)};
    if (direction.z < 0) {
        direction.x = copysignf(1 - fabsf(y), x);
        direction.y = copysignf(1 - fabsf(x), y);
    }
    assert_true(sn_vec3_normalize(&direction));
    return direction;
}

// Packs the primitive's one vertex, which must fill exactly the cells that were laid out.
static sn_vertex_layout pack_vertex(sn_primitive* primitive, sn_cell cells[8]) {
    static const sn_vec3 position = {1, 2, 3};
    primitive->vertex_count = 1;
    primitive->positions = &position;
    sn_vertex_layout layout;
    sn_level level = sn_primitive_get_own_level(primitive);
    uint64_t count = sn_primitive_lay_out(primitive, &level, &layout);
    assert_in_range(count, 1, 7);
    memset(cells, 0xff, 8 * sizeof *cells);
    sn_primitive_pack(primitive, &level, &layout, cells);
    assert_memory_equal(cells, &position, sizeof position);
    assert_int_not_equal(cells[count - 1].words[0], UINT32_MAX);
    assert_int_equal(cells[count].words[0], UINT32_MAX);
    return layout;
}

static void check_direction(sn_vec3 given, sn_vec3 expected, float handedness) {
    sn_primitive primitive = {.normals = &given,
                              .tangents = &(sn_vec4){given.x, given.y, given.z, handedness}};
    sn_cell cells[8];
    const sn_cell* extra = &cells[pack_vertex(&primitive, cells).extra_offset];
    assert_vec3_near(unpack_direction(cells[0].words[3]), expected.x, expected.y, expected.z, 1e-4);
    assert_vec3_near(unpack_direction(extra->words[0]), expected.x, expected.y, expected.z, 1e-4);
    assert_near(extra->floats[1], handedness, 0);
}

static void directions_survive_at_any_length(void** state) {
    (void)state;
    const sn_vec3 forward = {0, 0, 1};
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        sn_vec3 direction = sn_quat_rotate(test_random_rotation(&seed), forward);
        check_direction(sn_vec3_scale(direction, ldexpf(1, i % 200 - 100)), direction, i % 2 ? 1 : -1);
    }
    // The axes and diagonals lie on the folds of the encoding.
    for (int i = 0; i < 27; i++) {
        const int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
        sn_vec3 given = {(float)x, (float)y, (float)z}, direction = given;
        check_direction(given, sn_vec3_normalize(&direction) ? direction : forward, 1);
    }
    check_direction(sn_vec3_make(NAN, 1, 0), forward, 1);
    check_direction(sn_vec3_make(0, INFINITY, 0), forward, 1);
}

static void weights_sum_to_exactly_one(void** state) {
    (void)state;
    uint64_t seed = 2;
    for (uint32_t round = 0; round < 4000; round++) {
        uint16_t joints[20];
        float weights[20], total = 0;
        uint32_t count = round % 20 + 1;
        for (uint32_t i = 0; i < count; i++) {
            joints[i] = (uint16_t)(test_random(&seed) % UINT16_MAX);
            weights[i] = i % 5 == 2 ? 0 : powf(test_random_float(&seed, 0.1f, 1), 6);
            total += weights[i];
        }
        for (uint32_t i = 0; i < count; i++) {
            weights[i] /= total;
        }
        sn_primitive primitive = {.influence_count = count, .joints = joints, .weights = weights};
        sn_cell cells[8];
        sn_vertex_layout layout = pack_vertex(&primitive, cells);
        uint32_t sum = 0;
        for (uint32_t i = 0; i < 4 * (layout.vertex_stride - layout.skin_offset); i++) {
            const uint16_t* halves = cells[layout.skin_offset + i / 4].halves;
            float weight = i < count ? weights[i] : 0;
            assert_int_equal(halves[i % 4], i < count ? joints[i] : 0);
            assert_near(halves[4 + i % 4], weight * UINT16_MAX, weight > 0 ? 1.01 : 0);
            sum += halves[4 + i % 4];
        }
        assert_int_equal(sum, UINT16_MAX);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(halves_round_to_the_nearest),
        cmocka_unit_test(directions_survive_at_any_length),
        cmocka_unit_test(weights_sum_to_exactly_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
