// Morphing and skinning on the processor: answers from geometry on every path, and the paths against each
// other.
#include "anim/poser.h"

#include "base/memory.h"

#include <sinew/deform.h>

#include <math.h>
#include <string.h>

enum {
    VERTICES = 601, // more than two chunks, and odd
    JOINTS = 6,
    TARGETS = 3,
    MAX_INFLUENCES = 7,
};

typedef struct vertex {
    sn_vec3 position, normal;
    sn_vec4 tangent;
} vertex;

// A vertex at (1, 0, 0) on the plane x + y = 1, which follows joints 0 and 1 equally. Its target moves it up.
static vertex deform_one(const sn_mat4* matrices, bool skinned, float weight, uint32_t path) {
    const sn_morph_target target = {
        .positions = &(sn_vec3){0, 2, 0}, .normals = &(sn_vec3){-1, 0, 0}, .tangents = &(sn_vec3){0, 1, 0}};
    sn_primitive primitive = SN_PRIMITIVE_INIT;
    primitive.vertex_count = primitive.target_count = 1;
    primitive.positions = &(sn_vec3){1, 0, 0};
    primitive.normals = &(sn_vec3){1, 1, 0};
    primitive.tangents = &(sn_vec4){1, -1, 0, 1};
    primitive.influence_count = 2;
    primitive.joints = (const uint16_t[]){0, 1};
    primitive.weights = (const float[]){0.5f, 0.5f};
    primitive.targets = &target;
    vertex v;
    sn_deformation deformation = {matrices, skinned, &weight, .path = (sn_anim_path)path};
    assert_int_equal(sn_primitive_deform(&primitive, &deformation, 0, 9,
                                         &(sn_vertex_arrays){&v.position, &v.normal, .tangents = &v.tangent}),
                     1);
    return v;
}

static sn_mat4 make_scale(float x, float y, float z) {
    return sn_mat4_from_transform(&(sn_transform){{0, 0, 0}, SN_QUAT_IDENTITY, {x, y, z}});
}

static void check_tangent(sn_vec4 actual, float x, float y, float w) {
    assert_vec3_near(sn_vec3_make(actual.x, actual.y, actual.z), x, y, 0, 1e-6);
    assert_near(actual.w, w, 0);
}

static void a_vertex_is_morphed_and_then_follows_its_joints(void** state) {
    (void)state;
    sn_transform turned = {{0, 0, 4}, sn_quat_from_axis_angle((sn_vec3){0, 0, 1}, SN_PI / 2), {1, 1, 1}};
    const sn_mat4 palette[] = {SN_MAT4_IDENTITY, sn_mat4_from_transform(&turned)};
    for (uint32_t path = 0; path < PATH_COUNT; path++) {
        // Midway between (1, 2, 0) and (-2, 1, 4), and turned by an eighth.
        vertex v = deform_one(palette, true, 1, path);
        assert_vec3_near(v.position, -0.5f, 1.5f, 2, 1e-6);
        assert_vec3_near(v.normal, -sqrtf(0.5f), sqrtf(0.5f), 0, 1e-6);
        check_tangent(v.tangent, sqrtf(0.5f), sqrtf(0.5f), 1);
        assert_vec3_near(deform_one(palette + 1, false, 0, path).position, 0, 1, 4, 1e-6);
        assert_vec3_near(deform_one(NULL, true, 0.5f, path).position, 1, 1, 0, 0);
    }
}

static void normals_stay_square_to_a_stretched_or_mirrored_surface_of_any_size(void** state) {
    (void)state;
    const float sizes[] = {1, 1e-15f, 1e15f};
    for (uint32_t path = 0; path < PATH_COUNT; path++) {
        for (size_t i = 0; i < SN_COUNT_OF(sizes); i++) {
            sn_mat4 matrix = make_scale(-3 * sizes[i], 4 * sizes[i], sizes[i]);
            vertex v = deform_one(&matrix, false, 0, path);
            assert_vec3_near(v.normal, -0.8f, 0.6f, 0, 1e-6);
            check_tangent(v.tangent, -0.6f, -0.8f, -1);
        }
        sn_mat4 flat = make_scale(0, 1, 1), nothing = make_scale(0, 0, 0);
        assert_vec3_near(deform_one(&flat, false, 0, path).normal, 1, 0, 0, 1e-6);
        assert_vec3_near(deform_one(&nothing, false, 0, path).normal, 0, 0, 0, 0);
    }
}

typedef struct attributes {
    sn_vec3 positions[VERTICES], normals[VERTICES];
    sn_vec4 tangents[VERTICES];
} attributes;

typedef struct cloud {
    attributes rest, posed[PATH_COUNT];
    sn_vec3 offsets[TARGETS][VERTICES];
    uint16_t joints[VERTICES * MAX_INFLUENCES];
    float weights[VERTICES * MAX_INFLUENCES];
    sn_mat4 palette[JOINTS];
} cloud;

// Directions and joints lean one way, so that no blend comes near to having no direction.
static void fill_cloud(cloud* c, uint64_t* seed, uint32_t influence_count) {
    for (size_t i = 0; i < sizeof c->rest / sizeof(float); i++) {
        ((float*)&c->rest)[i] = test_random_float(seed, 0.5f, 2);
    }
    for (size_t i = 0; i < sizeof c->offsets / sizeof(float); i++) {
        ((float*)c->offsets)[i] = test_random_float(seed, -0.1f, 0.1f);
    }
    for (size_t i = 0; i < VERTICES * MAX_INFLUENCES; i++) {
        c->joints[i] = (uint16_t)(test_random(seed) % JOINTS);
        c->weights[i] = test_random_float(seed, 0.5f, 1.5f) / (float)influence_count;
    }
    for (size_t joint = 0; joint < JOINTS; joint++) {
        c->palette[joint] = make_scale(influence_count % 2 ? -1 : 1, 2, 1);
        for (size_t i = 0; i < 16; i++) {
            c->palette[joint].m[i] += i % 4 < 3 ? test_random_float(seed, -0.3f, 0.3f) : 0;
        }
    }
    memset(c->posed, 0, sizeof c->posed);
}

static void the_paths_agree_and_write_only_what_is_asked_for(void** state) {
    (void)state;
    cloud* c = test_malloc(sizeof *c);
    uint64_t seed = 1;
    for (uint32_t influence_count = 1; influence_count <= MAX_INFLUENCES; influence_count++) {
        fill_cloud(c, &seed, influence_count);
        const sn_morph_target targets[TARGETS] = {{.positions = c->offsets[0], .tangents = c->offsets[1]},
                                                  {.positions = c->offsets[1], .normals = c->offsets[2]},
                                                  {.normals = c->offsets[0], .tangents = c->offsets[2]}};
        sn_primitive primitive = {.vertex_count = VERTICES,
                                  .positions = c->rest.positions,
                                  .normals = c->rest.normals,
                                  .tangents = influence_count == 2 ? NULL : c->rest.tangents,
                                  .influence_count = influence_count,
                                  .joints = c->joints,
                                  .weights = c->weights,
                                  .target_count = TARGETS,
                                  .targets = targets};
        const float weights[TARGETS] = {0.7f, influence_count == 3 ? 0 : -0.4f, 1};
        for (uint32_t path = 0; path < PATH_COUNT; path++) {
            attributes* out = &c->posed[path];
            sn_deformation deformation = {c->palette, influence_count != 6, weights,
                                          .path = (sn_anim_path)path};
            sn_vertex_arrays arrays = {influence_count == 5 ? NULL : out->positions, out->normals,
                                       .tangents = out->tangents};
            assert_int_equal(
                sn_primitive_deform(&primitive, &deformation, influence_count, VERTICES, &arrays),
                VERTICES - influence_count);
            assert_int_equal(sn_primitive_deform(&primitive, &deformation, VERTICES, 1, &arrays), 0);
            assert_vec3_near(out->normals[VERTICES - influence_count], 0, 0, 0, 0);
            assert_near(sn_vec3_length(out->normals[VERTICES - influence_count - 1]), 1, 1e-6);
        }
        assert_memory_equal(&c->posed[SN_ANIM_FASTEST], &c->posed[SN_ANIM_PORTABLE], sizeof(attributes));
        for (size_t i = 0; i < sizeof(attributes) / sizeof(float); i++) {
            assert_near(((float*)&c->posed[SN_ANIM_FASTEST])[i], ((float*)&c->posed[SN_ANIM_SCALAR])[i],
                        5e-6);
        }
    }
    test_free(c);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vertex_is_morphed_and_then_follows_its_joints),
        cmocka_unit_test(normals_stay_square_to_a_stretched_or_mirrored_surface_of_any_size),
        cmocka_unit_test(the_paths_agree_and_write_only_what_is_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
