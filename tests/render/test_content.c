// What is compiled, uploaded and dropped, and when.
#include "render/tile.h"

#include "base/memory.h"

#include <sinew/builder.h>

#include <math.h>

#define assert_holds(primitives, textures)                                \
    do {                                                                  \
        assert_int_equal(canvas_get_stats().primitive_count, primitives); \
        assert_int_equal(canvas_get_stats().texture_count, textures);     \
    } while (0)

// Textured and skinned, with a clip that moves its joint.
static sn_model* build_dancer(void) {
    static const float times[] = {0, 1}, translations[] = {0, 0, 0, 1, 0, 0};
    test_tile tile = tile_describe(1, 1, 1);
    tile.images[SN_MAP_BASE_COLOR] = tile_get_quarters();
    tile_add_joint(&tile);
    tile.channel = &(sn_channel){
        .node = {1}, SN_PROPERTY_TRANSLATION, SN_INTERPOLATION_LINEAR, 2, times, 6, translations};
    return tile_build(&tile);
}

static sn_entity place_dancers(int count, float x) {
    sn_model* model = build_dancer();
    sn_entity last = {0};
    for (int i = 0; i < count; i++) {
        last = tile_place_model(model, x, 0, (float)-i);
    }
    sn_model_release(model);
    return last;
}

// Three scenes, each with a node, a mesh, a material and an image of its own.
static sn_model* build_three_scenes(void) {
    sn_builder* builder;
    assert_succeeds(sn_builder_create(canvas.context, &builder, canvas.error));
    for (uint32_t i = 0; i < 3; i++) {
        test_tile tile = tile_describe(1, 1, 1);
        sn_builder_add_image(builder,
                             &(sn_model_image){sizeof(sn_model_image), .image = tile_get_quarters()});
        sn_builder_add_texture(builder, &(sn_texture){sizeof(sn_texture), .image = {i}});
        tile.material.maps[SN_MAP_BASE_COLOR].texture.index = i;
        tile.material.maps[SN_MAP_EMISSIVE].texture.index = i;
        tile.primitive.material = sn_builder_add_material(builder, &tile.material);
        sn_primitive_id primitive = sn_builder_add_primitive(builder, &tile.primitive);
        sn_node node = SN_NODE_INIT;
        node.mesh = sn_builder_add_mesh(
            builder, &(sn_mesh){sizeof(sn_mesh), .primitive_count = 1, .primitives = &primitive});
        sn_node_id root = sn_builder_add_node(builder, &node);
        sn_builder_add_scene(builder,
                             &(sn_model_scene){sizeof(sn_model_scene), .root_count = 1, .roots = &root});
    }
    sn_model* model;
    assert_succeeds(sn_builder_finish(builder, &model, canvas.error));
    return model;
}

static void only_what_the_scene_reaches_is_compiled(void** state) {
    (void)state;
    canvas_draw();
    sn_renderer_stats empty = canvas_get_stats();
    assert_holds(0, 0);
    sn_model* model = build_three_scenes();
    sn_entity entity = tile_place_model(model, 0, 0, 0);
    canvas_draw();
    assert_holds(1, 1);
    uint64_t shape_pipelines = empty.raster == SN_RASTER_COMPUTE ? 3 : 1;
    assert_int_equal(canvas_get_stats().compiled_count, empty.compiled_count + 2 + shape_pipelines);
    assert_true(canvas_get_stats().uploaded_bytes > empty.uploaded_bytes);

    assert_succeeds(sn_scene_override_material(canvas.scene, entity, (sn_material_id){0}, model,
                                               (sn_material_id){2}, canvas.error));
    canvas_draw();
    assert_holds(1, 2);
    assert_int_equal(canvas_get_stats().compiled_count, empty.compiled_count + 3 + shape_pipelines);
    sn_model_release(model);
}

static void motion_and_values_compile_nothing(void** state) {
    (void)state;
    sn_entity entity = place_dancers(1, 100);
    canvas_draw();
    sn_renderer_stats unseen = canvas_get_stats();
    assert_int_equal(unseen.draw_count, 0);
    assert_holds(1, 1);

    tile_move(entity, 0, 0, 0);
    for (int i = 0; i < 10; i++) {
        sn_material_values values = tile_describe((float)i / 10, 0, 0).material.values;
        tile_override_values(entity, i % 3 ? &values : NULL);
        tile_scale(entity, i % 2 ? -1 : 1, 1, 1);
        sn_scene_update(canvas.scene, 0.07);
        canvas.view.exposure += 1;
        canvas.view.width += 1;
        canvas_draw();
        assert_int_equal(canvas_get_stats().draw_count, 1);
    }
    assert_no_new_content(unseen);
}

static void instances_are_one_draw_after_culling(void** state) {
    (void)state;
    sn_entity last = place_dancers(1000, 0);
    tile_override_values(last, &(sn_material_values)SN_MATERIAL_VALUES_INIT);
    place_dancers(10, 100);
    canvas_draw();
    assert_int_equal(canvas_get_stats().draw_count, 1);
    assert_int_equal(sn_frame_get_stats(canvas.frame)->triangles, 2000);

    tile_scale(last, -1, 1, 1);
    canvas_draw();
    assert_int_equal(canvas_get_stats().draw_count, 2);
}

static void trimming_drops_what_the_last_frame_did_not_reach(void** state) {
    (void)state;
    sn_model* spare = build_dancer();
    sn_entity entity = tile_place_model(spare, 0, 0, 0);
    place_dancers(1, 100);
    canvas_draw();
    sn_scene_remove(canvas.scene, entity);
    canvas_draw();
    assert_holds(2, 2);
    sn_renderer_stats before = canvas_get_stats();
    sn_renderer_trim(canvas.renderer);
    assert_holds(1, 1);
    canvas_draw();
    assert_no_new_content(before);

    tile_place_model(spare, 0, 0, 0);
    canvas_draw();
    assert_holds(2, 2);
    assert_int_equal(canvas_get_stats().compiled_count, before.compiled_count + 2);
    sn_model_release(spare);
}

static void the_copies_of_a_released_model_go(void** state) {
    (void)state;
    place_dancers(1, 0);
    uint64_t settled_bytes = 0;
    for (int round = 0; round < 20; round++) {
        sn_entity entity = place_dancers(1, 0);
        sn_renderer_stats before = canvas_get_stats();
        canvas_draw();
        assert_holds(2, 2);
        // Even at the address of one that is gone, it is a new model.
        assert_true(canvas_get_stats().compiled_count >= before.compiled_count + 2);

        // The frame keeps it alive until it is filled again.
        sn_scene_remove(canvas.scene, entity);
        assert_succeeds(sn_renderer_draw(canvas.renderer, canvas.frame, canvas.error));
        assert_holds(2, 2);
        canvas_draw();
        assert_holds(1, 1);
        assert_succeeds(sn_renderer_wait(canvas.renderer, canvas.error));
        settled_bytes = round < 5 ? canvas_get_stats().gpu_bytes : settled_bytes;
        assert_int_equal(canvas_get_stats().gpu_bytes, settled_bytes);
    }
}

static void a_steady_frame_allocates_nothing(void** state) {
    (void)state;
    tile_override_values(place_dancers(300, 0), &(sn_material_values)SN_MATERIAL_VALUES_INIT);
    test_tile glass = tile_describe(1, 1, 1);
    glass.material.alpha_mode = SN_ALPHA_BLEND;
    tile_place(&glass, 0, 0, 1);
    long settled_count = 0;
    for (int i = 0; i < 40; i++) {
        settled_count = i <= 4 ? canvas.fixture->allocation_count : settled_count;
        sn_scene_update(canvas.scene, 0.03);
        canvas_draw();
    }
    assert_int_equal(canvas.fixture->allocation_count, settled_count);
}

// Enough triangles for their levels to be made on another thread.
static test_tile describe_heavy_tile(void) {
    static uint32_t indices[3000];
    for (size_t i = 0; i < SN_COUNT_OF(indices); i++) {
        indices[i] = (uint32_t[]){0, 1, 2, 0, 2, 3}[i % 6];
    }
    test_tile tile = tile_describe(1, 1, 1);
    tile.images[SN_MAP_BASE_COLOR] = tile.images[SN_MAP_OCCLUSION] = tile_get_quarters();
    tile.primitive.indices = indices;
    tile.primitive.index_count = SN_COUNT_OF(indices);
    return tile;
}

static void steps_compile_one_thing_each_while_another_frame_is_drawn(void** state) {
    (void)state;
    sn_frame* old;
    place_dancers(1, 0);
    assert_succeeds(sn_frame_create(canvas.context, &old, canvas.error));
    assert_succeeds(sn_scene_extract(canvas.scene, &canvas.view, old, canvas.error));
    assert_succeeds(sn_renderer_draw(canvas.renderer, old, canvas.error));
    test_tile heavy = describe_heavy_tile();
    tile_place(&heavy, 0, 0, 0);
    place_dancers(1, 1);
    canvas_extract();

    uint32_t step_count = 0;
    for (float progress = 0; progress < 1; step_count++) {
        float earlier = progress;
        uint64_t compiled = canvas_get_stats().compiled_count;
        assert_succeeds(sn_renderer_prepare_step(canvas.renderer, canvas.frame, 0, &progress, canvas.error));
        assert_true(progress >= earlier && progress <= 1);
        assert_in_range(canvas_get_stats().compiled_count - compiled, 0, 1);
        assert_succeeds(sn_renderer_draw(canvas.renderer, old, canvas.error));
    }
    assert_true(step_count >= 5);
    assert_holds(3, 4);
    sn_renderer_stats prepared = canvas_get_stats();
    canvas_draw();
    assert_no_new_content(prepared);
    sn_frame_destroy(old);
}

static void steps_may_be_given_up_or_be_endless(void** state) {
    (void)state;
    test_tile heavy = describe_heavy_tile();
    float progress;
    for (int i = 0; i < 3; i++) {
        sn_entity entity = tile_place(&heavy, 0, 0, 0);
        canvas_extract();
        assert_succeeds(sn_renderer_prepare_step(canvas.renderer, canvas.frame, 0, &progress, canvas.error));
        assert_true(progress < 1);
        sn_scene_remove(canvas.scene, entity);
    }
    tile_place_crowd(&heavy, 1, &(sn_member)SN_MEMBER_INIT);
    canvas_extract();
    assert_fails(sn_renderer_prepare_step(canvas.renderer, canvas.frame, -1, &progress, canvas.error),
                 SN_ERROR_INVALID_ARGUMENT);
    assert_succeeds(
        sn_renderer_prepare_step(canvas.renderer, canvas.frame, INFINITY, &progress, canvas.error));
    assert_true(progress == 1);
    sn_renderer_stats prepared = canvas_get_stats();
    canvas_draw();
    assert_no_new_content(prepared);
    assert_holds(1, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(only_what_the_scene_reaches_is_compiled),
        canvas_test(motion_and_values_compile_nothing),
        canvas_test(instances_are_one_draw_after_culling),
        canvas_test(trimming_drops_what_the_last_frame_did_not_reach),
        canvas_test(the_copies_of_a_released_model_go),
        canvas_test(a_steady_frame_allocates_nothing),
        canvas_test(steps_compile_one_thing_each_while_another_frame_is_drawn),
        canvas_test(steps_may_be_given_up_or_be_endless),
    };
    return run_null_tests(tests);
}
