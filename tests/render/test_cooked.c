// Drawing cooked models: blocks that go to the device as they are or decoded, and levels that are not built
// again.
#include "cook/specimen.h"
#include "render/renderer.h"
#include "render/tile.h"

#include <string.h>

enum {
    SIDE = 16,
    PLAIN_BYTES = 4 * (16 * 16 + 8 * 8 + 4 * 4 + 2 * 2 + 1),
    BLOCK_BYTES = 16 * (4 * 4 + 2 * 2 + 1 + 1 + 1),
};

// Takes over the model.
static sn_model* cook(sn_model* model) {
    sn_file file = cook_to_memory(canvas.fixture, model, false);
    sn_model* cooked = load_from_memory(canvas.fixture, file);
    sn_free(canvas.context, file.bytes);
    sn_model_release(model);
    return cooked;
}

// Returns the bytes that were uploaded for it.
static uint64_t show(sn_model* model) {
    uint64_t before = canvas_get_stats().uploaded_bytes;
    canvas_clear();
    tile_place_model(model, 0, 0, 0);
    sn_model_release(model);
    canvas_take_picture();
    return canvas_get_stats().uploaded_bytes - before;
}

static void blocks_look_like_their_source_on_any_device(void** state) {
    (void)state;
    uint8_t colors[2][SIDE][SIDE][4], normals[2][SIDE][SIDE][4];
    for (int i = 0; i < 2 * SIDE * SIDE; i++) {
        int layer = i / SIDE / SIDE, y = i / SIDE % SIDE, x = i % SIDE;
        memcpy(
            colors[layer][y][x],
            (uint8_t[]){(uint8_t)(250 - 6 * x), (uint8_t)(200 - 90 * layer), (uint8_t)(y / 4 * 40 + 90), 255},
            4);
        memcpy(normals[layer][y][x],
               (uint8_t[]){x < 8 ? 204 : 128, y < 8 ? 128 : 51,
                           x < 8 && y >= 8   ? 195
                           : x < 8 || y >= 8 ? 229
                                             : 255,
                           255},
               4);
    }
    test_tile tile = tile_describe(1, 1, 1);
    tile.images[SN_MAP_BASE_COLOR] = (sn_image){SN_PIXEL_RGBA8, SIDE, SIDE, colors, 1};
    tile.images[SN_MAP_NORMAL] = (sn_image){SN_PIXEL_RGBA8, SIDE, SIDE, normals, 1};
    tile.layer_count = 2;
    tile.material.values.texture_layer = 1;
    canvas_set_light(CANVAS_COMPASS);
    show(tile_build(&tile));
    canvas_keep();

    sn_gpu_info* info = (sn_gpu_info*)sn_gpu_get_info(canvas.renderer->gpu);
    const sn_gpu_info real = *info;
    info->is_software = info->has_block_compression = false;
    uint64_t decoded_bytes = show(cook(tile_build(&tile)));
    assert_int_equal(canvas_count_changes(4), 0);
    info->has_block_compression = real.has_block_compression;
    uint64_t block_bytes = show(cook(tile_build(&tile)));
    *info = real;
    assert_int_equal(canvas_count_changes(4), 0);
    assert_int_equal(decoded_bytes - block_bytes,
                     real.has_block_compression ? 4 * (PLAIN_BYTES - BLOCK_BYTES) : 0);
}

// The blocks cannot be drawn as they are, because the device cannot make their mips.
static void blocks_without_mips_are_decoded(void** state) {
    (void)state;
    // Mode 6, with both endpoints at 255, 1, 255, 255.
    uint8_t magenta[16] = {0xc0, 0xff, 0x1f, 0x00, 0xf8, 0xff, 0xff, 0xff, 0x01};
    test_tile tile = tile_describe(1, 1, 1);
    tile.images[SN_MAP_BASE_COLOR] = (sn_image){SN_PIXEL_BC7, 4, 4, magenta, 1};
    sn_gpu_info* info = (sn_gpu_info*)sn_gpu_get_info(canvas.renderer->gpu);
    bool is_software = info->is_software;
    info->is_software = false;
    tile_show(&tile);
    info->is_software = is_software;
    assert_shows(0, 0, 1, 0, 1);
}

// Only the stored error can make the compiled one 7.
static void the_levels_in_the_file_are_the_ones_that_are_drawn(void** state) {
    (void)state;
    sn_model* model = cook(specimen_build(canvas.fixture));
    const sn_level_list* levels = &model->primitive_levels[SPECIMEN_HILL];
    ((sn_level*)levels->items)[levels->count - 1].error = 7;
    const sn_compiled_primitive* compiled;
    sn_status status = sn_renderer_use_primitive(canvas.renderer, model, (sn_primitive_id){SPECIMEN_HILL},
                                                 SN_FORM_LEVELS, &compiled, canvas.error);
    assert_succeeds(sn_renderer_submit(canvas.renderer, status, canvas.error));
    assert_int_equal(compiled->level_count, levels->count);
    assert_near(compiled->levels[levels->count - 1].error, 7, 0);
    sn_model_release(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(blocks_look_like_their_source_on_any_device),
        canvas_test(blocks_without_mips_are_decoded),
        canvas_test(the_levels_in_the_file_are_the_ones_that_are_drawn),
    };
    return run_picture_tests(tests);
}
