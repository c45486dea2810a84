// Vectors, quaternions, matrices and boxes.
#include "support/test.h"

#include "base/memory.h"

#include <float.h>
#include <math.h>

static const sn_mat4 identity = SN_MAT4_IDENTITY;

static sn_vec3 make_random_vector(uint64_t* seed, float low, float high) {
    sn_vec3 v;
    v.x = test_random_float(seed, low, high);
    v.y = test_random_float(seed, low, high);
    v.z = test_random_float(seed, low, high);
    return v;
}

static sn_transform make_random_transform(uint64_t* seed) {
    sn_transform transform = {.rotation = test_random_rotation(seed)};
    transform.translation = make_random_vector(seed, -5, 5);
    transform.scale = make_random_vector(seed, 0.2f, 3);
    return transform;
}

static void check_matrix(sn_mat4 actual, const sn_mat4* expected, double tolerance) {
    for (int i = 0; i < 16; i++) {
        assert_near(actual.m[i], expected->m[i], tolerance);
    }
}

static void normalizes_at_every_magnitude(void** state) {
    (void)state;
    for (int exponent = -149; exponent <= 125; exponent++) {
        float unit = ldexpf(1, exponent);
        sn_vec3 v = {3 * unit, 0, -4 * unit};
        assert_near(sn_vec3_length(v) / unit, 5, 0);
        assert_true(sn_vec3_normalize(&v));
        assert_vec3_near(v, 0.6f, 0, -0.8f, 1e-7);
        sn_quat q = {unit, -unit, unit, unit};
        assert_true(sn_quat_normalize(&q));
        assert_true(q.x == 0.5f && q.y == -0.5f && q.z == 0.5f && q.w == 0.5f);
    }
    sn_vec3 largest = {FLT_MAX, FLT_MAX, FLT_TRUE_MIN};
    assert_true(sn_vec3_normalize(&largest));
    assert_vec3_near(largest, sqrtf(0.5f), sqrtf(0.5f), 0, 1e-7);
}

static void leaves_alone_what_has_no_direction(void** state) {
    (void)state;
    const sn_vec3 cases[] = {{0, -0.0f, 0}, {1, NAN, 0}, {INFINITY, 1, 0}, {0, INFINITY, -INFINITY}};
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        sn_vec3 v = cases[i];
        sn_quat q = {v.x, v.y, v.z, 0};
        assert_false(sn_vec3_normalize(&v));
        assert_false(sn_quat_normalize(&q));
        assert_memory_equal(&v, &cases[i], sizeof v);
        assert_memory_equal(&q, &cases[i], sizeof v);
        assert_near(sn_quat_from_axis_angle(v, 1).w, 1, 0);
    }
}

static void rotations_compose_as_their_matrices_do(void** state) {
    (void)state;
    sn_quat quarter = sn_quat_from_axis_angle((sn_vec3){0, 0, 1e30f}, SN_PI / 2);
    assert_vec3_near(sn_quat_rotate(quarter, (sn_vec3){1, 0, 0}), 0, 1, 0, 1e-6);
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        sn_transform a = SN_TRANSFORM_IDENTITY, b = make_random_transform(&seed);
        a.rotation = test_random_rotation(&seed);
        sn_mat4 of_a = sn_mat4_from_transform(&a), of_b = sn_mat4_from_transform(&b);
        sn_transform both = {sn_quat_rotate(a.rotation, b.translation), sn_quat_mul(a.rotation, b.rotation),
                             b.scale};
        sn_mat4 product = sn_mat4_mul(&of_a, &of_b);
        check_matrix(sn_mat4_from_transform(&both), &product, 1e-5);
        assert_near(sn_quat_mul(a.rotation, sn_quat_conjugate(a.rotation)).w, 1, 1e-6);
    }
}

static void slerp_takes_the_short_arc_at_constant_speed(void** state) {
    (void)state;
    const float angles[] = {0, 1e-7f, 1e-4f, 0.01f, 1, 3.1f};
    sn_vec3 axis = {1, 2, 3};
    for (size_t i = 0; i < 2 * SN_COUNT_OF(angles); i++) {
        float angle = angles[i / 2], sign = i % 2 ? -1 : 1;
        sn_quat a = sn_quat_from_axis_angle(axis, 0.5f), b = sn_quat_from_axis_angle(axis, 0.5f + angle);
        b = (sn_quat){sign * b.x, sign * b.y, sign * b.z, sign * b.w};
        for (int step = 0; step <= 4; step++) {
            float t = (float)step / 4;
            sn_quat q = sn_quat_slerp(a, b, t), expected = sn_quat_from_axis_angle(axis, 0.5f + t * angle);
            assert_vec3_near(sn_vec3_make(q.x, q.y, q.z), expected.x, expected.y, expected.z, 4e-7);
            assert_near(q.w, expected.w, 4e-7);
        }
    }
}

static void decomposes_mirrors_and_zero_scales(void** state) {
    (void)state;
    const float factors[] = {1, -1, 0, 1e-20f, 1e20f};
    uint64_t seed = 2;
    for (int i = 0; i < 1000; i++) {
        sn_transform given = make_random_transform(&seed), found;
        sn_vec3 factor = {factors[i % 5], factors[i / 5 % 5], factors[i / 25 % 5]};
        given.scale = (sn_vec3){given.scale.x * factor.x, given.scale.y * factor.y, given.scale.z * factor.z};
        sn_mat4 matrix = sn_mat4_from_transform(&given);
        bool mirrored = (double)factor.x * factor.y * factor.z < 0;
        assert_int_equal(sn_mat4_is_mirrored(&matrix), mirrored);
        assert_true(sn_mat4_decompose(&matrix, &found));
        assert_true((found.scale.x < 0) == mirrored && found.scale.y >= 0 && found.scale.z >= 0);
        sn_mat4 rebuilt = sn_mat4_from_transform(&found);
        const float sizes[] = {given.scale.x, given.scale.y, given.scale.z, 0};
        for (int e = 0; e < 16; e++) {
            assert_near(rebuilt.m[e], matrix.m[e], 1e-5f * fabsf(sizes[e / 4]));
        }
    }
}

static void reports_shear_and_projection(void** state) {
    (void)state;
    const int elements[] = {1, 4, 9, 3, 11, 15};
    for (size_t i = 0; i < SN_COUNT_OF(elements); i++) {
        sn_mat4 matrix = identity;
        matrix.m[elements[i]] = 0.01f;
        sn_transform nearest;
        assert_false(sn_mat4_decompose(&matrix, &nearest));
        check_matrix(sn_mat4_from_transform(&nearest), &identity, 0.01);
    }
}

static void inverts_all_but_singular_matrices(void** state) {
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < 200; i++) {
        sn_transform transform = make_random_transform(&seed);
        sn_mat4 matrix = sn_mat4_from_transform(&transform), inverse;
        assert_true(sn_mat4_invert(&matrix, &inverse));
        check_matrix(sn_mat4_mul(&matrix, &inverse), &identity, 5e-5);

        for (int row = 0; row < 4; row++) {
            matrix.m[4 * (i % 3) + row] = matrix.m[4 * ((i + 1) % 3) + row];
        }
        inverse = identity;
        assert_false(sn_mat4_invert(&matrix, &inverse));
        check_matrix(inverse, &identity, 0);
    }
    sn_mat4 tiny = {{[0] = 1e-30f, [5] = 1e-30f, [10] = 1e-30f, [12] = 1e5f, [15] = 1}}, inverse;
    assert_true(sn_mat4_invert(&tiny, &inverse));
    assert_near(inverse.m[12], -1e35, 1e29);
    tiny.m[1] = NAN;
    assert_false(sn_mat4_invert(&tiny, &inverse));
}

static void looks_along_minus_z(void** state) {
    (void)state;
    sn_vec3 eye = {5, 1, 2}, up = {0, 3, 0};
    sn_mat4 view = identity;
    assert_false(sn_mat4_look_at(eye, eye, up, &view));
    assert_false(sn_mat4_look_at(eye, sn_vec3_add(eye, up), up, &view));
    check_matrix(view, &identity, 0);
    assert_true(sn_mat4_look_at(eye, (sn_vec3){0, 1, 2}, up, &view));
    assert_vec3_near(sn_mat4_transform_point(&view, (sn_vec3){0, 2, 0}), 2, 1, -5, 1e-6);

    uint64_t seed = 4;
    for (int i = 0; i < 100; i++) {
        sn_vec3 sight = make_random_vector(&seed, 0.5f, 1);
        sn_vec3 nearly_sight = sn_vec3_add(sight, (sn_vec3){1e-5f, -1e-5f, 0});
        sn_transform rigid;
        assert_true(sn_mat4_look_at((sn_vec3){0, 0, 0}, sight, nearly_sight, &view));
        assert_true(sn_mat4_decompose(&view, &rigid));
        assert_vec3_near(rigid.scale, 1, 1, 1, 1e-6);
    }
}

static sn_vec3 project(sn_mat4 projection, sn_vec3 point) {
    return sn_vec3_scale(sn_mat4_transform_point(&projection, point), 1 / (projection.m[11] * point.z));
}

static void projects_with_reversed_depth(void** state) {
    (void)state;
    sn_mat4 finite = sn_mat4_perspective(SN_PI / 2, 2, 0.5f, 10);
    assert_vec3_near(project(finite, (sn_vec3){1, 0.5f, -0.5f}), 1, 1, 1, 1e-6);
    assert_vec3_near(project(finite, (sn_vec3){-20, 0, -10}), -1, 0, 0, 1e-6);
    sn_mat4 endless = sn_mat4_perspective(SN_PI / 2, 2, 0.5f, INFINITY);
    assert_near(project(endless, (sn_vec3){0, 0, -0.5f}).z, 1, 1e-6);
    assert_near(project(endless, (sn_vec3){0, 0, -5e20f}).z, 1e-21, 1e-27);
}

static void every_empty_box_adds_nothing(void** state) {
    (void)state;
    const sn_box empties[] = {SN_BOX_EMPTY, {{1, 1, 1}, {-1, -1, -1}}, {{0, 1, 0}, {9, 0, 9}}};
    sn_box box = {{5, 5, 5}, {6, 7, 7}};
    for (size_t i = 0; i < SN_COUNT_OF(empties); i++) {
        sn_box unions[] = {sn_box_union(box, empties[i]), sn_box_union(empties[i], box),
                           sn_box_add_point(sn_box_add_point(empties[i], box.max), box.min)};
        for (size_t u = 0; u < SN_COUNT_OF(unions); u++) {
            assert_memory_equal(&unions[u], &box, sizeof box);
        }
        assert_true(sn_box_is_empty(sn_box_transform(empties[i], &identity)));
        assert_near(sn_box_get_diagonal(empties[i]), 0, 0);
    }
    assert_near(sn_box_get_diagonal(box), 3, 0);
}

static void a_transformed_box_is_that_of_its_corners(void** state) {
    (void)state;
    uint64_t seed = 5;
    sn_box box = {{-1, 2, 3}, {4, 5, 3}};
    for (int i = 0; i < 50; i++) {
        sn_transform transform = make_random_transform(&seed);
        sn_mat4 matrix = sn_mat4_from_transform(&transform);
        sn_box expected = SN_BOX_EMPTY, actual = sn_box_transform(box, &matrix);
        for (int c = 0; c < 4; c++) {
            sn_vec3 corner = {c & 1 ? box.min.x : box.max.x, c & 2 ? box.min.y : box.max.y, 3};
            expected = sn_box_add_point(expected, sn_mat4_transform_point(&matrix, corner));
        }
        assert_vec3_near(sn_vec3_sub(actual.min, expected.min), 0, 0, 0, 1e-5);
        assert_vec3_near(sn_vec3_sub(actual.max, expected.max), 0, 0, 0, 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(normalizes_at_every_magnitude),
        cmocka_unit_test(leaves_alone_what_has_no_direction),
        cmocka_unit_test(rotations_compose_as_their_matrices_do),
        cmocka_unit_test(slerp_takes_the_short_arc_at_constant_speed),
        cmocka_unit_test(decomposes_mirrors_and_zero_scales),
        cmocka_unit_test(reports_shear_and_projection),
        cmocka_unit_test(inverts_all_but_singular_matrices),
        cmocka_unit_test(looks_along_minus_z),
        cmocka_unit_test(projects_with_reversed_depth),
        cmocka_unit_test(every_empty_box_adds_nothing),
        cmocka_unit_test(a_transformed_box_is_that_of_its_corners),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
