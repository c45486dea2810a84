// Which rasteriser is taken, on a null device that is made to look like others.
#include "gpu/backend.h"
#include "render/renderer.h"
#include "render/tile.h"

#include <sinew/crowd.h>

#include <stdio.h>
#include <string.h>

static sn_gpu_info* open_as(const char* device_name) {
    sn_renderer_options options = canvas_get_options();
    options.raster = SN_RASTER_AUTO;
    canvas_open(&options);
    sn_gpu_info* info = &canvas.renderer->gpu->info;
    snprintf(info->device_name, sizeof info->device_name, "%s", device_name);
    return info;
}

static sn_raster draw_and_get_raster(void) {
    canvas_draw();
    return canvas_get_stats().raster;
}

// Tiles have two triangles.
static sn_entity add_tiles(uint32_t triangles_per_pixel) {
    test_tile tile = tile_describe(1, 1, 1);
    sn_entity crowd;
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    sn_model* model = tile_build(&tile);
    options.model = model;
    assert_succeeds(sn_scene_add_crowd(
        canvas.scene, &options, CANVAS_SIDE * CANVAS_SIDE * triangles_per_pixel / 2, &crowd, canvas.error));
    sn_model_release(model);
    return crowd;
}

static void a_desktop_card_computes_only_dense_crowds(void** state) {
    (void)state;
    open_as("Some desktop card");
    add_tiles(2);
    assert_int_equal(draw_and_get_raster(), SN_RASTER_HARDWARE);
    sn_entity more = add_tiles(2);
    assert_int_equal(draw_and_get_raster(), SN_RASTER_COMPUTE);

    sn_renderer_stats before = canvas_get_stats();
    tile_move(more, 1000, 0, 0);
    assert_int_equal(draw_and_get_raster(), SN_RASTER_COMPUTE);
    assert_no_new_content(before);
}

static void a_card_with_weak_graphics_computes_whatever_fits(void** state) {
    (void)state;
    open_as("NVIDIA H100 80GB HBM3");
    assert_int_equal(draw_and_get_raster(), SN_RASTER_COMPUTE);
    canvas.view.width = canvas.view.height = 8192;
    assert_int_equal(draw_and_get_raster(), SN_RASTER_HARDWARE);
}

static void a_software_device_never_computes_unasked(void** state) {
    (void)state;
    open_as("llvmpipe")->is_software = true;
    add_tiles(8);
    assert_int_equal(draw_and_get_raster(), SN_RASTER_HARDWARE);
}

static void without_atomics_auto_falls_back_and_compute_is_refused(void** state) {
    (void)state;
    open_as("NVIDIA H100")->has_atomics64 = false;
    add_tiles(8);
    assert_int_equal(draw_and_get_raster(), SN_RASTER_HARDWARE);
    canvas.renderer->options.raster = SN_RASTER_COMPUTE;
    assert_fails(sn_renderer_check_raster(canvas.renderer, canvas.error), SN_ERROR_NO_DEVICE);
    assert_non_null(strstr(canvas.error->message, "64-bit atomics"));
}

static void a_picture_too_large_to_compute_is_refused_and_the_next_draws(void** state) {
    (void)state;
    sn_renderer_options options = canvas_get_options();
    options.raster = SN_RASTER_COMPUTE;
    canvas_open(&options);
    add_tiles(2);
    canvas.view.width = canvas.view.height = 8192;
    canvas_extract();
    assert_fails(sn_renderer_draw(canvas.renderer, canvas.frame, canvas.error), SN_ERROR_LIMIT);
    assert_non_null(strstr(canvas.error->message, "compute rasteriser"));
    canvas.view.width = canvas.view.height = 64;
    assert_int_equal(draw_and_get_raster(), SN_RASTER_COMPUTE);
}

static void materials_share_a_bin_unless_any_map_differs(void** state) {
    (void)state;
    open_as("H100");
    test_tile tile = tile_describe(1, 1, 1);
    tile.material.values.clearcoat = 1;
    for (uint32_t i = 0; i < 4; i++) {
        tile.images[SN_MAP_CLEARCOAT] = i < 2 ? (sn_image){0} : tile_get_quarters();
        tile_place(&tile, 0, 0, 0);
    }
    assert_int_equal(draw_and_get_raster(), SN_RASTER_COMPUTE);
    assert_int_equal(canvas.renderer->bins.count, 3);
}

static void a_member_with_more_triangles_than_have_numbers_is_refused(void** state) {
    (void)state;
    enum {
        CLUSTER_COUNT = 1 << 12,
        COPY_COUNT = 1 << 13,
        CORNERS_PER_CLUSTER = 63, // of triangles that share no vertex
    };
    static sn_vec3 positions[CLUSTER_COUNT * CORNERS_PER_CLUSTER];
    static sn_mat4 copies[COPY_COUNT];
    for (size_t i = 0; i < SN_COUNT_OF(positions); i++) {
        positions[i] = (sn_vec3){(float)i * 1e-5f, (float)(i % 2), 0};
    }
    for (size_t i = 0; i < COPY_COUNT; i++) {
        copies[i] = (sn_mat4)SN_MAT4_IDENTITY;
    }
    test_tile tile = tile_describe(1, 1, 1);
    tile.primitive = (sn_primitive)SN_PRIMITIVE_INIT;
    tile.primitive.positions = positions;
    tile.primitive.vertex_count = SN_COUNT_OF(positions);
    tile.copies = copies;
    tile.copy_count = COPY_COUNT;

    sn_gpu_info* info = open_as("NVIDIA H100");
    info->max_storage_bytes = info->max_buffer_bytes; // so that the list of clusters would fit
    canvas.renderer->options.lod_pixels = 0;
    tile_place_crowd(&tile, 1, &(sn_member)SN_MEMBER_INIT);
    canvas_extract();
    assert_fails(sn_renderer_draw(canvas.renderer, canvas.frame, canvas.error), SN_ERROR_LIMIT);
    assert_non_null(strstr(canvas.error->message, "33554432 clusters"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(a_desktop_card_computes_only_dense_crowds),
        canvas_test(a_card_with_weak_graphics_computes_whatever_fits),
        canvas_test(materials_share_a_bin_unless_any_map_differs),
        canvas_test(a_software_device_never_computes_unasked),
        canvas_test(without_atomics_auto_falls_back_and_compute_is_refused),
        canvas_test(a_picture_too_large_to_compute_is_refused_and_the_next_draws),
        canvas_test(a_member_with_more_triangles_than_have_numbers_is_refused),
    };
    return run_null_tests(tests);
}
