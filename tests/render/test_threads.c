// One thread changes the scene and fills a frame while another draws the frame before.
#include "base/system.h"
#include "render/tile.h"

enum {
    CROWD = 300 // enough to be spread over the context's threads
};

typedef struct simulation {
    sn_frame* frame;
    sn_model* arriving;
    sn_entity guest;
    sn_status status;
} simulation;

// Each guest's model dies on this thread, while the renderer still holds copies of it.
static void simulate(void* data) {
    simulation* step = data;
    sn_scene_remove(canvas.scene, step->guest);
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = step->arriving;
    step->status = sn_scene_add(canvas.scene, &options, &step->guest, NULL);
    sn_model_release(step->arriving);
    sn_scene_update(canvas.scene, 0.01);
    if (step->status == SN_OK) {
        step->status = sn_scene_extract(canvas.scene, &canvas.view, step->frame, NULL);
    }
}

static void extracting_and_drawing_overlap(void** state) {
    (void)state;
    test_tile tile = tile_describe(1, 1, 1);
    tile.images[SN_MAP_BASE_COLOR] = tile_get_quarters();
    tile_add_joint(&tile);
    sn_model* model = tile_build(&tile);
    for (int i = 0; i < CROWD; i++) {
        tile_place_model(model, 0, 0, (float)-i);
    }
    sn_model_release(model);
    simulation step = {.frame = canvas.frame, .arriving = tile_build(&tile)};
    simulate(&step);
    assert_succeeds(sn_frame_create(canvas.context, &step.frame, canvas.error));

    for (int i = 0; i < 200; i++) {
        step.arriving = tile_build(&tile);
        sn_thread thread;
        sn_thread_start(&thread, simulate, &step);
        sn_status drawn = sn_renderer_draw(canvas.renderer, canvas.frame, canvas.error);
        sn_thread_join(&thread);
        assert_succeeds(drawn);
        assert_int_equal(step.status, SN_OK);
        assert_int_equal(sn_frame_get_stats(canvas.frame)->entities, CROWD + 1);
        assert_int_equal(canvas_get_stats().draw_count, 2);
        assert_in_range(canvas_get_stats().primitive_count, 2, 3);

        sn_frame* filled = step.frame;
        step.frame = canvas.frame;
        canvas.frame = filled;
    }
    sn_frame_destroy(step.frame);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(extracting_and_drawing_overlap),
    };
    return run_null_tests(tests);
}
