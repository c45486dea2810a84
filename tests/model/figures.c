// Meshes for the tests of levels of detail, and the checks that every level must pass.
#include "figures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static sn_vec3 get_ball_point(sn_vec2 uv, sn_vec3 center, sn_vec3 radii) {
    float ring = uv.y > 0 && uv.y < 1 ? sinf(SN_PI * uv.y) : 0;
    float angle = 2 * SN_PI * fmodf(uv.x, 1);
    sn_vec3 offset = {radii.x * ring * sinf(angle), -radii.y * cosf(SN_PI * uv.y),
                      radii.z * ring * cosf(angle)};
    return sn_vec3_add(center, offset);
}

static void add_facet(figure* f, const sn_vec2 uvs[3], sn_vec3 center, sn_vec3 radii) {
    assert_true(f->count + 3 <= FIGURE_CORNERS);
    sn_vec3* corners = f->positions + f->count;
    for (int i = 0; i < 3; i++) {
        corners[i] = get_ball_point(uvs[i], center, radii);
    }
    sn_vec3 normal = sn_vec3_cross(sn_vec3_sub(corners[1], corners[0]), sn_vec3_sub(corners[2], corners[0]));
    sn_vec3_normalize(&normal);
    for (int i = 0; i < 3; i++, f->count++) {
        f->normals[f->count] = normal;
        f->uvs[f->count] = uvs[i];
        f->indices[f->count] = f->count;
    }
}

void figure_add_ball(figure* f, sn_vec3 center, sn_vec3 radii, uint32_t around, uint32_t up) {
    for (uint32_t row = 0; row < up; row++) {
        for (uint32_t column = 0; column < around; column++) {
            sn_vec2 low = {(float)column / (float)around, (float)row / (float)up};
            sn_vec2 high = {(float)(column + 1) / (float)around, (float)(row + 1) / (float)up};
            if (row > 0) {
                add_facet(f, (sn_vec2[]){low, {high.x, low.y}, high}, center, radii);
            }
            if (row + 1 < up) {
                add_facet(f, (sn_vec2[]){low, high, {low.x, high.y}}, center, radii);
            }
        }
    }
}

sn_primitive figure_get_primitive(const figure* f) {
    sn_primitive primitive = SN_PRIMITIVE_INIT;
    primitive.vertex_count = primitive.index_count = f->count;
    primitive.indices = f->indices;
    primitive.positions = f->positions;
    return primitive;
}

static int compare_triangles(const void* a, const void* b) {
    return memcmp(a, b, 3 * sizeof(uint32_t));
}

void sort_triangles(uint32_t* indices, uint32_t index_count) {
    qsort(indices, index_count / 3, 3 * sizeof *indices, compare_triangles);
}

static void check_clusters(const sn_level* level) {
    size_t bytes = level->index_count * sizeof(uint32_t);
    uint32_t* clustered = test_malloc(bytes);
    uint32_t* listed = memcpy(test_malloc(bytes), level->indices, bytes);
    uint32_t count = 0;
    for (uint32_t i = 0; i < level->cluster_count; i++) {
        const sn_cluster* cluster = &level->clusters[i];
        assert_in_range(cluster->vertex_count, 1, SN_CLUSTER_VERTICES);
        assert_in_range(cluster->triangle_count, 1, SN_CLUSTER_TRIANGLES);
        assert_true(cluster->first_vertex + cluster->vertex_count <= level->cluster_vertex_count);
        assert_true(count + 3 * cluster->triangle_count <= level->index_count);
        for (uint32_t k = 0; k < 3 * cluster->triangle_count; k++) {
            uint32_t corner = level->cluster_triangles[cluster->first_triangle + k / 3] >> k % 3 * 8 & 255;
            assert_true(corner < cluster->vertex_count);
            clustered[count++] = level->cluster_vertices[cluster->first_vertex + corner];
        }
    }
    assert_int_equal(count, level->index_count);
    sort_triangles(clustered, count);
    sort_triangles(listed, count);
    assert_memory_equal(clustered, listed, bytes);
    test_free(clustered);
    test_free(listed);
}

static void check_vertices(const sn_primitive* primitive, const sn_level* level) {
    uint32_t seen = 0;
    for (uint32_t i = 0; i < level->index_count; i++) {
        assert_true(level->indices[i] <= seen);
        seen += level->indices[i] == seen;
    }
    assert_int_equal(seen, level->vertex_count);
    for (uint32_t i = 0; i < seen; i++) {
        assert_true(level->sources[i] < primitive->vertex_count && level->looks[i] < primitive->vertex_count);
        assert_true(!level->positions || isfinite(sn_vec3_length(level->positions[i])));
    }
}

sn_detail build_checked_detail(test_fixture* fixture, const sn_model* model, const sn_primitive* primitive,
                               bool coarser_levels) {
    sn_detail detail;
    sn_detail_options options = {.clusters = true, .coarser_levels = coarser_levels, .model = model};
    assert_ok(fixture,
              sn_primitive_build_detail(fixture->context, primitive, options, &detail, &fixture->error));
    assert_in_range(detail.level_count, 1, coarser_levels ? SN_MAX_LEVELS : 1);
    assert_int_equal(detail.levels[0].index_count, primitive->index_count);
    assert_near(detail.levels[0].error, 0, 0);
    for (uint32_t i = 0; i < detail.level_count; i++) {
        const sn_level* level = &detail.levels[i];
        check_vertices(primitive, level);
        check_clusters(level);
        if (i > 0) {
            assert_true(level->error > level[-1].error);
            assert_in_range(level->index_count, 3, level[-1].index_count / 4 * 3);
        }
    }
    return detail;
}
