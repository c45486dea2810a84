// Coarser levels: their error against brute force, and their size, seams and colour.
#include "figures.h"

#include <sinew/builder.h>
#include <sinew/load.h>

#include <math.h>
#include <meshoptimizer.h>
#include <stdlib.h>

static const float knee_radians = 1.2f;

// Two legs that touch, one red and one blue. A clip bends the left one's knee, and a morph target raises a
// spike on the right one. Its UVs are multiplied by `uv_scale`, which its material undoes.
static sn_model* build_scaled_legs(test_fixture* fixture, uint32_t around, uint32_t up, float uv_scale) {
    static figure legs;
    static uint16_t joints[FIGURE_CORNERS][2];
    static float weights[FIGURE_CORNERS][2];
    static sn_vec3 offsets[FIGURE_CORNERS];
    legs.count = 0;
    figure_add_ball(&legs, sn_vec3_make(-0.2f, 0, 0), sn_vec3_make(0.2f, 1, 0.2f), around, up);
    figure_add_ball(&legs, sn_vec3_make(0.2f, 0, 0), sn_vec3_make(0.2f, 1, 0.2f), around, up);
    for (uint32_t i = 0; i < legs.count; i++) {
        bool is_left = i < legs.count / 2;
        sn_vec3 p = legs.positions[i];
        joints[i][1] = 1;
        weights[i][1] = is_left ? fminf(fmaxf(0.5f - 4 * p.y, 0), 1) : 0;
        weights[i][0] = 1 - weights[i][1];
        offsets[i] = sn_vec3_make(p.x > 0.39f && fabsf(p.y) < 0.01f ? 0.5f : 0, 0, 0);
        legs.uvs[i].x = legs.uvs[i].x / 4 + (is_left ? 0.125f : 0.625f);
        legs.uvs[i] = (sn_vec2){legs.uvs[i].x * uv_scale, legs.uvs[i].y * uv_scale};
    }
    sn_builder* builder;
    assert_ok(fixture, sn_builder_create(fixture->context, &builder, &fixture->error));
    uint8_t pixels[2][4] = {{255, 0, 0, 255}, {0, 0, 255, 255}};
    sn_model_image image = SN_MODEL_IMAGE_INIT;
    image.image = (sn_image){SN_PIXEL_RGBA8, 2, 1, pixels, 1};
    sn_texture texture = SN_TEXTURE_INIT;
    texture.image = sn_builder_add_image(builder, &image);
    sn_material material = SN_MATERIAL_INIT;
    material.maps[SN_MAP_BASE_COLOR].texture = sn_builder_add_texture(builder, &texture);
    material.values.uv_transforms[SN_MAP_BASE_COLOR].scale = (sn_vec2){1 / uv_scale, 1 / uv_scale};

    sn_primitive primitive = figure_get_primitive(&legs);
    primitive.material = sn_builder_add_material(builder, &material);
    primitive.uvs[0] = legs.uvs;
    primitive.influence_count = 2;
    primitive.joints = joints[0];
    primitive.weights = weights[0];
    primitive.target_count = 1;
    primitive.targets = &(sn_morph_target){.positions = offsets};
    sn_primitive_id primitive_id = sn_builder_add_primitive(builder, &primitive);
    sn_mesh mesh = {
        .size = sizeof mesh, .primitive_count = 1, .primitives = &primitive_id, .target_count = 1};

    sn_node node = SN_NODE_INIT;
    sn_node_id bones[2];
    node.parent = bones[0] = sn_builder_add_node(builder, &node);
    bones[1] = sn_builder_add_node(builder, &node);
    node.mesh = sn_builder_add_mesh(builder, &mesh);
    node.skin =
        sn_builder_add_skin(builder, &(sn_skin){.size = sizeof(sn_skin), .joint_count = 2, .joints = bones});
    sn_builder_add_node(builder, &node);

    const float bent[] = {sinf(knee_radians / 2), 0, 0, cosf(knee_radians / 2)};
    sn_channel channel = {
        .node = bones[1], SN_PROPERTY_ROTATION, SN_INTERPOLATION_LINEAR, 1, (float[]){0}, 4, bent};
    sn_builder_add_clip(builder,
                        &(sn_clip){.size = sizeof(sn_clip), .channel_count = 1, .channels = &channel});
    sn_model* model;
    assert_ok(fixture, sn_builder_finish(builder, &model, &fixture->error));
    return model;
}

static sn_model* build_legs(test_fixture* fixture, uint32_t around, uint32_t up) {
    return build_scaled_legs(fixture, around, up, 1);
}

static void quantized_uvs_give_the_same_levels(void** state) {
    sn_model* models[] = {build_legs(*state, 16, 12), build_scaled_legs(*state, 16, 12, 4096)};
    sn_detail plain = build_checked_detail(*state, models[0], models[0]->primitives.items, true);
    sn_detail scaled = build_checked_detail(*state, models[1], models[1]->primitives.items, true);
    assert_true(plain.level_count > 1 && scaled.level_count == plain.level_count);
    for (uint32_t i = 1; i < plain.level_count; i++) {
        const sn_level *a = &plain.levels[i], *b = &scaled.levels[i];
        assert_int_equal(a->vertex_count, b->vertex_count);
        assert_memory_equal(a->looks, b->looks, a->vertex_count * sizeof *a->looks);
    }
    sn_arena_free(&plain.arena);
    sn_arena_free(&scaled.arena);
    sn_model_release(models[0]);
    sn_model_release(models[1]);
}

// Where a level's corners are when the legs are at rest, or else both morphed and bent.
static void place_corners(const sn_primitive* primitive, const sn_level* level, bool moved,
                          sn_vec3* corners) {
    sn_quat knee = sn_quat_from_axis_angle(sn_vec3_make(1, 0, 0), knee_radians);
    for (uint32_t i = 0; i < level->index_count; i++) {
        size_t source = level->sources[level->indices[i]];
        sn_vec3 p = level->positions ? level->positions[level->indices[i]] : primitive->positions[source];
        if (moved) {
            p = sn_vec3_add(p, primitive->targets[0].positions[source]);
            p = sn_vec3_lerp(p, sn_quat_rotate(knee, p), primitive->weights[2 * source + 1]);
        }
        corners[i] = p;
    }
}

static sn_vec3 get_normal(const sn_vec3 corners[3]) {
    return sn_vec3_cross(sn_vec3_sub(corners[1], corners[0]), sn_vec3_sub(corners[2], corners[0]));
}

static float get_distance_to_triangle(sn_vec3 point, const sn_vec3 corners[3]) {
    sn_vec3 normal = get_normal(corners);
    bool is_above = sn_vec3_normalize(&normal);
    float least = INFINITY;
    for (int i = 0; i < 3; i++) {
        sn_vec3 edge = sn_vec3_sub(corners[(i + 1) % 3], corners[i]);
        sn_vec3 offset = sn_vec3_sub(point, corners[i]);
        float along = fminf(fmaxf(sn_vec3_dot(offset, edge) / sn_vec3_dot(edge, edge), 0), 1);
        least = fminf(least, sn_vec3_length(sn_vec3_sub(offset, sn_vec3_scale(edge, along))));
        is_above &= sn_vec3_dot(sn_vec3_cross(edge, offset), normal) > 0;
    }
    return is_above ? fabsf(sn_vec3_dot(sn_vec3_sub(point, corners[0]), normal)) : least;
}

// The greatest over each corner of `from`, and a random point of its triangle, or `known` if that is more.
static float sample_distance(const sn_vec3* from, uint32_t from_count, const sn_vec3* to, uint32_t to_count,
                             float known) {
    uint64_t seed = 7;
    for (uint32_t i = 0; i < 2 * from_count; i++) {
        const sn_vec3* triangle = from + i / 6 * 3;
        sn_vec3 on_edge = sn_vec3_lerp(triangle[0], triangle[1], test_random_float(&seed, 0, 1));
        sn_vec3 point =
            i % 2 ? from[i / 2] : sn_vec3_lerp(on_edge, triangle[2], test_random_float(&seed, 0, 0.7f));
        float least = INFINITY;
        for (uint32_t k = 0; k < to_count && least > known; k += 3) {
            least = fminf(least, get_distance_to_triangle(point, to + k));
        }
        known = fmaxf(known, least);
    }
    return known;
}

static void error_bounds_the_distance_at_rest_and_in_motion(void** state) {
    static sn_vec3 fine[FIGURE_CORNERS];
    static sn_vec3 coarse[FIGURE_CORNERS];
    sn_model* model = build_legs(*state, 12, 14);
    const sn_primitive* primitive = model->primitives.items;
    sn_detail detail = build_checked_detail(*state, model, primitive, true);
    assert_true(detail.level_count >= 4);
    for (uint32_t i = 1; i < detail.level_count; i++) {
        const sn_level* level = &detail.levels[i];
        float distance = 0;
        for (int moved = 0; moved < 2; moved++) {
            place_corners(primitive, &detail.levels[0], moved, fine);
            place_corners(primitive, level, moved, coarse);
            distance = sample_distance(fine, primitive->index_count, coarse, level->index_count, distance);
            distance = sample_distance(coarse, level->index_count, fine, primitive->index_count, distance);
        }
        assert_true(distance <= level->error && level->error < 2 * distance);
        assert_true(distance < 0.25f); // losing the spike or straightening the knee would make it 0.5
    }
    sn_arena_free(&detail.arena);
    sn_model_release(model);
}

static bool is_same_place(sn_vec3 a, sn_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static void check_closed(const sn_vec3* corners, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        sn_vec3 end = corners[i / 3 * 3 + (i + 1) % 3];
        bool has_twin = false;
        for (uint32_t k = 0; k < count && !has_twin; k++) {
            has_twin =
                is_same_place(corners[k], end) && is_same_place(corners[k / 3 * 3 + (k + 1) % 3], corners[i]);
        }
        assert_true(has_twin);
    }
}

static void parts_stay_apart_closed_and_in_their_own_colour(void** state) {
    static sn_vec3 corners[FIGURE_CORNERS];
    sn_model* model = build_legs(*state, 16, 20);
    const sn_primitive* primitive = model->primitives.items;
    sn_detail detail = build_checked_detail(*state, model, primitive, true);
    assert_int_equal(detail.levels[detail.level_count - 1].cluster_count, 1);
    for (uint32_t i = 1; i < detail.level_count; i++) {
        const sn_level* level = &detail.levels[i];
        place_corners(primitive, level, true, corners);
        check_closed(corners, level->index_count);
        for (uint32_t k = 0; k < level->index_count; k++) {
            bool is_left = level->sources[level->indices[k / 3 * 3]] < primitive->vertex_count / 2;
            assert_int_equal(level->sources[level->indices[k]] < primitive->vertex_count / 2, is_left);
            assert_int_equal(primitive->uvs[0][level->looks[level->indices[k]]].x < 0.5f, is_left);
        }
    }
    sn_arena_free(&detail.arena);
    sn_model_release(model);
}

// A convex body's mean silhouette is a quarter of its surface.
static void a_flat_shaded_ball_keeps_its_silhouette_at_any_scale(void** state) {
    static const float radii[] = {1, 1e-12f, 1e12f};
    static figure ball;
    static sn_vec3 corners[FIGURE_CORNERS];
    for (size_t r = 0; r < SN_COUNT_OF(radii); r++) {
        float radius = radii[r];
        ball.count = 0;
        figure_add_ball(&ball, sn_vec3_make(50 * radius, 0, 0), sn_vec3_make(radius, radius, radius), 32, 24);
        sn_primitive primitive = figure_get_primitive(&ball);
        primitive.normals = ball.normals;
        sn_detail detail = build_checked_detail(*state, NULL, &primitive, true);
        assert_true(detail.level_count >= 4);
        assert_int_equal(detail.levels[detail.level_count - 1].cluster_count, 1);
        for (uint32_t i = 0; i < detail.level_count; i++) {
            place_corners(&primitive, &detail.levels[i], false, corners);
            float area = 0;
            for (uint32_t k = 0; k < detail.levels[i].index_count; k += 3) {
                area += sn_vec3_length(get_normal(corners + k)) / 2;
            }
            assert_near(area / (4 * SN_PI * radius * radius), 1, 0.025);
            assert_true(detail.levels[i].error < 0.2f * radius);
        }
        sn_arena_free(&detail.arena);
    }
}

static void degenerate_primitives_get_no_coarser_level(void** state) {
    static const sn_vec3 radii[] = {{0, 0, 0}, {0, 1, 0}, {1, 1, 1}};
    static figure ball;
    static sn_vec3 offsets[FIGURE_CORNERS] = {{3e38f, 0, 0}};
    for (size_t i = 0; i < SN_COUNT_OF(radii); i++) {
        ball.count = 0;
        figure_add_ball(&ball, sn_vec3_make(0, 0, 0), radii[i], 12, 12);
        sn_primitive primitive = figure_get_primitive(&ball);
        primitive.targets = &(sn_morph_target){.positions = offsets};
        primitive.target_count = i == 2;
        sn_detail detail = build_checked_detail(*state, NULL, &primitive, true);
        assert_int_equal(detail.level_count, 1);
        sn_arena_free(&detail.arena);
    }
}

static void survives_any_allocation_failing(void** state) {
    test_fixture* fixture = *state;
    sn_model* model = build_legs(fixture, 8, 7);
    size_t live_bytes = sn_context_get_live_bytes(fixture->context);
    sn_detail_options options = {.clusters = true, .coarser_levels = true, .model = model};
    sn_detail detail;
    for (long count = 0;; count++) {
        test_fail_allocation(fixture, count);
        sn_status status =
            sn_primitive_build_detail(fixture->context, model->primitives.items, options, &detail, NULL);
        if (status == SN_OK) {
            break;
        }
        assert_int_equal(status, SN_ERROR_OUT_OF_MEMORY);
        assert_int_equal(sn_context_get_live_bytes(fixture->context), live_bytes);
    }
    assert_true(fixture->allocation_count <= fixture->fail_at); // no failure was swallowed
    assert_true(detail.level_count > 1);
    sn_arena_free(&detail.arena);
    sn_model_release(model);
}

// std::__throw_bad_alloc, which is how operator new fails.
_Noreturn void throw_bad_alloc(void) __asm__("_ZSt17__throw_bad_allocv");

static long optimizer_allocations_left;

static void* allocate_for_optimizer(size_t size) {
    if (optimizer_allocations_left-- == 0) {
        throw_bad_alloc();
    }
    return malloc(size);
}

static void survives_meshoptimizer_running_out_of_memory(void** state) {
    test_fixture* fixture = *state;
    sn_model* model = build_legs(fixture, 8, 7);
    sn_detail_options options = {.clusters = true, .coarser_levels = true, .model = model};
    sn_detail detail;
    meshopt_setAllocator(allocate_for_optimizer, free);
    sn_status status = SN_ERROR_OUT_OF_MEMORY;
    long failed_count = -1;
    while (status == SN_ERROR_OUT_OF_MEMORY) {
        optimizer_allocations_left = ++failed_count;
        status = sn_primitive_build_detail(fixture->context, model->primitives.items, options, &detail, NULL);
    }
    meshopt_setAllocator(malloc, free);
    assert_int_equal(status, SN_OK);
    assert_true(failed_count > 5 && optimizer_allocations_left >= 0); // no failure was swallowed
    sn_arena_free(&detail.arena);
    sn_model_release(model);
}

// A primitive this large goes through meshoptimizer's own simplifier first.
static void survives_the_simplifier_running_out_of_memory(void** state) {
    enum {
        SIDE = 130
    };
    static sn_vec3 positions[SIDE * SIDE];
    static uint32_t indices[6 * (SIDE - 1) * (SIDE - 1)];
    uint32_t* next = indices;
    for (uint32_t row = 0; row < SIDE; row++) {
        for (uint32_t column = 0; column < SIDE; column++) {
            uint32_t at = row * SIDE + column;
            positions[at] = (sn_vec3){(float)column, (float)row, 0};
            const uint32_t quad[] = {at, at + 1, at + SIDE + 1, at, at + SIDE + 1, at + SIDE};
            for (size_t i = 0; row + 1 < SIDE && column + 1 < SIDE && i < SN_COUNT_OF(quad); i++) {
                *next++ = quad[i];
            }
        }
    }
    sn_primitive sheet = SN_PRIMITIVE_INIT;
    sheet.positions = positions;
    sheet.vertex_count = SN_COUNT_OF(positions);
    sheet.indices = indices;
    sheet.index_count = SN_COUNT_OF(indices);

    test_fixture* fixture = *state;
    sn_detail_options options = {.coarser_levels = true, .is_ordered = true};
    sn_detail detail;
    meshopt_setAllocator(allocate_for_optimizer, free);
    optimizer_allocations_left = 1; // for welding
    sn_status status = sn_primitive_build_detail(fixture->context, &sheet, options, &detail, NULL);
    meshopt_setAllocator(malloc, free);
    assert_int_equal(status, SN_ERROR_OUT_OF_MEMORY);
}

static void every_part_of_a_character_comes_down_to_one_cluster(void** state) {
    static const char* const names[] = {"models/khronos/CesiumMan/CesiumMan.gltf",
                                        "models/khronos/Fox/Fox.gltf",
                                        "models/characters/KayKitKnight/Knight.glb"};
    test_fixture* fixture = *state;
    for (size_t i = 0; i < SN_COUNT_OF(names); i++) {
        test_path path;
        if (!test_find_reference(names[i], &path)) {
            skip();
        }
        sn_model* model;
        assert_ok(fixture, sn_model_load(fixture->context, path.text, NULL, &model, &fixture->error));
        for (uint32_t k = 0; k < model->primitives.count; k++) {
            sn_detail detail = build_checked_detail(fixture, model, &model->primitives.items[k], true);
            const sn_level* last = &detail.levels[detail.level_count - 1];
            assert_int_equal(last->cluster_count, 1);
            assert_true(last->error < 0.1f * sn_box_get_diagonal(model->primitive_bounds[k].box));
            sn_arena_free(&detail.arena);
        }
        sn_model_release(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(error_bounds_the_distance_at_rest_and_in_motion),
        fixture_test(parts_stay_apart_closed_and_in_their_own_colour),
        fixture_test(a_flat_shaded_ball_keeps_its_silhouette_at_any_scale),
        fixture_test(quantized_uvs_give_the_same_levels),
        fixture_test(degenerate_primitives_get_no_coarser_level),
        fixture_test(survives_any_allocation_failing),
        fixture_test(survives_meshoptimizer_running_out_of_memory),
        fixture_test(survives_the_simplifier_running_out_of_memory),
        fixture_test(every_part_of_a_character_comes_down_to_one_cluster),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
