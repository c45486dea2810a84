// What finishing does to a primitive: index lists, skin weights and tangents.
#include "model/draft.h"

#include <string.h>

static const sn_primitive* get_primitive(const sn_model* model) {
    return sn_model_get_primitive(model, (sn_primitive_id){0});
}

static void every_topology_becomes_a_list(void** state) {
    static const struct {
        sn_topology given, kept;
        uint32_t count;
        const char* list;
    } cases[] = {
        {SN_POINTS, SN_POINTS, 4, "0123"},        {SN_LINES, SN_LINES, 3, "01"},
        {SN_LINE_STRIP, SN_LINES, 4, "011223"},   {SN_LINE_STRIP, SN_LINES, 1, ""},
        {SN_LINE_LOOP, SN_LINES, 4, "01122330"},  {SN_LINE_LOOP, SN_LINES, 0, ""},
        {SN_TRIANGLES, SN_TRIANGLES, 4, "012"},   {SN_TRIANGLE_STRIP, SN_TRIANGLES, 4, "012132"},
        {SN_TRIANGLE_STRIP, SN_TRIANGLES, 1, ""}, {SN_TRIANGLE_FAN, SN_TRIANGLES, 4, "120230"},
        {SN_TRIANGLE_FAN, SN_TRIANGLES, 2, ""},
    };
    static const uint32_t backwards[] = {3, 2, 1, 0};
    for (size_t i = 0; i < 2 * SN_COUNT_OF(cases); i++) {
        bool indexed = i % 2;
        draft d;
        draft_init(&d);
        d.primitive.topology = cases[i / 2].given;
        d.primitive.indices = indexed ? backwards : NULL;
        *(indexed ? &d.primitive.index_count : &d.primitive.vertex_count) = cases[i / 2].count;
        sn_model* model = draft_build(*state, &d);
        const sn_primitive* primitive = get_primitive(model);
        assert_int_equal(primitive->topology, cases[i / 2].kept);
        assert_int_equal(primitive->index_count, strlen(cases[i / 2].list));
        for (uint32_t at = 0; at < primitive->index_count; at++) {
            int expected = cases[i / 2].list[at] - '0';
            assert_int_equal(primitive->indices[at], indexed ? 3 - expected : expected);
        }
        sn_model_release(model);
    }
}

static void weights_are_divided_by_their_sum(void** state) {
    draft d;
    draft_init(&d);
    const float given[] = {1, 3, 0, 0, -1, 0.5f, 3e38f, 3e38f},
                expected[] = {0.25f, 0.75f, 1, 0, 0, 1, 0.5f, 0.5f};
    d.primitive.weights = given;
    sn_model* model = draft_build(*state, &d);
    assert_memory_equal(get_primitive(model)->weights, expected, sizeof expected);
    check_warning(model, 0, SN_WARNING_WEIGHTS_ZERO, "/meshes/0/primitives/0");
    check_warning(model, 1, SN_WARNING_WEIGHTS_NORMALIZED, "/meshes/0/primitives/0");
    sn_model_release(model);
}

static void rounding_and_unweighted_joints_pass_in_silence(void** state) {
    draft d;
    draft_init(&d);
    d.weights[0][0] = 254.0f / 255;
    d.joints[3][1] = UINT16_MAX;
    sn_model* model = draft_build(*state, &d);
    assert_near(get_primitive(model)->weights[0], 1, 1e-7);
    assert_int_equal(get_primitive(model)->joints[7], 0);
    assert_int_equal(sn_model_get_counts(model)->warnings, 0);
    sn_model_release(model);
}

static void vertices_split_where_their_tangents_disagree(void** state) {
    test_fixture* fixture = *state;
    draft d;
    draft_init(&d);
    d.material.maps[SN_MAP_NORMAL].texture.index = 0;
    d.offsets[2].x = 5;
    d.joints[2][0] = 0;
    sn_vec4 corners[6];
    assert_ok(fixture,
              sn_primitive_generate_tangents(fixture->context, &d.primitive, 0, corners, &fixture->error));
    sn_model* model = draft_build(fixture, &d);
    const sn_primitive* split = get_primitive(model);
    assert_int_equal(split->vertex_count, 6);
    for (int corner = 0; corner < 6; corner++) {
        size_t now = split->indices[corner], was = d.indices[corner];
        assert_memory_equal(&split->tangents[now], &corners[corner], sizeof(sn_vec4));
        assert_memory_equal(&split->positions[now], &d.positions[was], sizeof(sn_vec3));
        assert_memory_equal(&split->normals[now], &d.normals[was], sizeof(sn_vec3));
        assert_memory_equal(&split->uvs[1][now], &d.uvs[was], sizeof(sn_vec2));
        assert_memory_equal(&split->colors[now], &d.colors[was], sizeof(sn_vec4));
        assert_memory_equal(&split->joints[2 * now], d.joints[was], sizeof d.joints[was]);
        assert_memory_equal(&split->weights[2 * now], d.weights[was], sizeof d.weights[was]);
        assert_memory_equal(&split->targets[0].positions[now], &d.offsets[was], sizeof(sn_vec3));
        assert_near(split->attributes[0].values[now], d.heat[was], 0);
    }
    sn_model_release(model);
}

static void given_tangents_are_kept_unless_there_are_no_normals(void** state) {
    draft d;
    draft_init(&d);
    d.material.maps[SN_MAP_NORMAL].texture.index = 0;
    d.primitive.tangents = d.colors;
    sn_model* smooth = draft_build(*state, &d);
    d.primitive.normals = NULL;
    sn_model* flat = draft_build(*state, &d);
    assert_memory_equal(get_primitive(smooth)->tangents, d.colors, sizeof d.colors);
    assert_null(get_primitive(flat)->tangents);
    sn_model_release(smooth);
    sn_model_release(flat);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(every_topology_becomes_a_list),
        fixture_test(weights_are_divided_by_their_sum),
        fixture_test(rounding_and_unweighted_joints_pass_in_silence),
        fixture_test(vertices_split_where_their_tangents_disagree),
        fixture_test(given_tangents_are_kept_unless_there_are_no_normals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
