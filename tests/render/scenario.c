// A window whose surface can pretend to have no area, since Xvfb has no window manager to minimise it.
#include "render/scenario.h"

#include <sinew/window.h>

#include <stdlib.h>

static struct {
    sn_window* window;
    bool is_minimised;
    uint64_t frames_due;
} scenario;

static void get_size(void* user, uint32_t* width, uint32_t* height) {
    *width = *height = 0;
    if (!scenario.is_minimised) {
        sn_window_get_surface(scenario.window)->get_size(user, width, height);
    }
}

void scenario_open(uint64_t memory_limit) {
    sn_window_options window = {.size = sizeof window, .title = "Scenario", .width = 96, .height = 96};
    assert_succeeds(sn_window_create(canvas.context, &window, &scenario.window, canvas.error));
    sn_surface surface = *sn_window_get_surface(scenario.window);
    surface.get_size = get_size;
    sn_renderer_options options = canvas_get_options();
    options.surface = &surface;
    options.memory_limit = memory_limit;
    canvas_open(&options);
    canvas_set_light(CANVAS_WHITE);
    if (options.backend == SN_BACKEND_VULKAN && getenv("SINEW_EXPECT_PRESENT_FENCES")) {
        assert_true(canvas_get_stats().has_present_fences);
    }
}

void scenario_resize(uint32_t width, uint32_t height) {
    scenario.is_minimised = width == 0 || height == 0;
    if (!scenario.is_minimised) {
        sn_window_set_size(scenario.window, width, height);
        // Asking makes a round trip, after which the window has changed.
        uint32_t granted_width, granted_height;
        get_size(sn_window_get_surface(scenario.window)->user, &granted_width, &granted_height);
        assert_true(granted_width == width && granted_height == height);
    }
}

void scenario_draw(void) {
    const sn_input* input = sn_window_poll(scenario.window);
    assert_non_null(input);
    canvas.view.width = input->width;
    canvas.view.height = input->height;
    canvas_draw();
    scenario.frames_due += !scenario.is_minimised;
}

void scenario_close(void) {
    assert_succeeds(sn_renderer_wait(canvas.renderer, canvas.error));
    assert_int_equal(canvas_get_stats().presented_count, scenario.frames_due);
    sn_renderer_destroy(canvas.renderer);
    canvas.renderer = NULL;
    sn_window_destroy(scenario.window);
}
