// Level 0: welding, order and clusters.
#include "figures.h"

#include <meshoptimizer.h>

#include <string.h>

static uint32_t count_welded_vertices(test_fixture* fixture, const sn_primitive* primitive) {
    sn_detail detail = build_checked_detail(fixture, NULL, primitive, false);
    sn_arena_free(&detail.arena);
    return detail.levels[0].vertex_count;
}

static void welds_only_what_is_drawn_alike(void** state) {
    static figure ball;
    figure_add_ball(&ball, sn_vec3_make(0, 0, 0), sn_vec3_make(1, 1, 1), 8, 4);
    ball.positions[0].x = -0.0f;
    sn_primitive primitive = figure_get_primitive(&ball);
    assert_int_equal(count_welded_vertices(*state, &primitive), 8 * 3 + 2);
    primitive.uvs[1] = ball.uvs;
    assert_int_equal(count_welded_vertices(*state, &primitive), 9 * 3 + 2 * 8);
}

// More streams, and wider ones, than meshoptimizer compares at once.
enum {
    TARGETS = 9,
    INFLUENCES = 70,
};

static void any_attribute_keeps_vertices_apart(void** state) {
    static const uint32_t indices[] = {0, 1, 0};
    // Each row is one attribute of both vertices.
    static float rows[7 + 6 * TARGETS][2 * INFLUENCES];
    static uint16_t joints[2 * INFLUENCES];
    size_t widths[SN_COUNT_OF(rows)] = {3, 3, 4, 2, 2, 4, INFLUENCES};
    sn_morph_target targets[TARGETS];
    for (size_t i = 0; i < TARGETS; i++) {
        float(*row)[2 * INFLUENCES] = rows + 7 + 6 * i;
        targets[i] = (sn_morph_target){
            (void*)row[0], (void*)row[1], (void*)row[2], {(void*)row[3], (void*)row[4]}, (void*)row[5]};
        memcpy(widths + 7 + 6 * i, (size_t[]){3, 3, 3, 2, 2, 4}, 6 * sizeof *widths);
    }
    sn_primitive primitive = {
        .vertex_count = 2,
        .index_count = 3,
        .indices = indices,
        .positions = (void*)rows[0],
        .normals = (void*)rows[1],
        .tangents = (void*)rows[2],
        .uvs = {(void*)rows[3], (void*)rows[4]},
        .colors = (void*)rows[5],
        .influence_count = INFLUENCES,
        .joints = joints,
        .weights = rows[6],
        .target_count = TARGETS,
        .targets = targets,
    };
    assert_int_equal(count_welded_vertices(*state, &primitive), 1);
    for (size_t i = 0; i < SN_COUNT_OF(rows); i++) {
        rows[i][widths[i] - 1] = 1;
        assert_int_equal(count_welded_vertices(*state, &primitive), 2);
        rows[i][widths[i] - 1] = 0;
    }
    joints[INFLUENCES - 1] = 1;
    assert_int_equal(count_welded_vertices(*state, &primitive), 2);
}

static void check_same_triangles(const sn_level* level, uint32_t* indices) {
    uint32_t* found = test_malloc(level->index_count * sizeof *found);
    meshopt_remapIndexBuffer(found, level->indices, level->index_count, level->sources);
    sort_triangles(found, level->index_count);
    sort_triangles(indices, level->index_count);
    assert_memory_equal(found, indices, level->index_count * sizeof *found);
    test_free(found);
}

static void orders_and_clusters_shuffled_triangles(void** state) {
    static figure ball;
    figure_add_ball(&ball, sn_vec3_make(0, 0, 0), sn_vec3_make(1, 1, 1), 40, 36);
    meshopt_generateShadowIndexBuffer(ball.indices, ball.indices, ball.count, ball.positions, ball.count,
                                      sizeof(sn_vec3), sizeof(sn_vec3));
    uint64_t seed = 1;
    uint32_t triangle_count = ball.count / 3;
    for (size_t i = triangle_count; i > 1; i--) {
        uint32_t* other = ball.indices + 3 * (test_random(&seed) % i);
        for (size_t k = 0; k < 3; k++) {
            uint32_t swapped = other[k];
            other[k] = ball.indices[3 * (i - 1) + k];
            ball.indices[3 * (i - 1) + k] = swapped;
        }
    }
    sn_primitive primitive = figure_get_primitive(&ball);
    sn_detail detail = build_checked_detail(*state, NULL, &primitive, false);
    const sn_level* level = &detail.levels[0];
    check_same_triangles(level, ball.indices);
    assert_true(meshopt_analyzeVertexCache(level->indices, ball.count, level->vertex_count, 32, 32, 32).acmr <
                0.9f);
    assert_in_range(level->cluster_count, 1, triangle_count / 80);
    sn_arena_free(&detail.arena);
}

static void lays_out_a_huge_fan(void** state) {
    static figure fan = {.count = FIGURE_CORNERS};
    for (uint32_t i = 0; i < FIGURE_CORNERS; i++) {
        fan.positions[i] = sn_vec3_make((float)i, i > 0 ? 1 : 0, 0);
        fan.indices[i] = i % 3 == 0 ? 0 : i / 3 + i % 3;
    }
    sn_primitive primitive = figure_get_primitive(&fan);
    sn_detail detail = build_checked_detail(*state, NULL, &primitive, false);
    check_same_triangles(&detail.levels[0], fan.indices);
    assert_in_range(detail.levels[0].cluster_count, 1, FIGURE_CORNERS / 3 / 60);
    sn_arena_free(&detail.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(welds_only_what_is_drawn_alike),
        fixture_test(any_attribute_keeps_vertices_apart),
        fixture_test(orders_and_clusters_shuffled_triangles),
        fixture_test(lays_out_a_huge_fan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
