// A renderer, a scene and a view for tests to draw with, and checks of the picture.
//
// The view starts far out on +Z and sees the plane z = 0 from -2 to 2 in x and y, on black and with no tone
// mapping. All light is white, in which a smooth metal that faces the eye shows exactly its base colour.
#pragma once

#include "support/test.h"

#include <sinew/render.h>
#include <sinew/scene.h>

enum {
    CANVAS_SIDE = 32, // pixels
    CANVAS_DISTANCE = 40,
};

#define CANVAS_PIXEL (4.0f / CANVAS_SIDE)

typedef struct test_canvas {
    test_fixture* fixture;
    sn_context* context;
    sn_diagnostic* error;
    sn_renderer* renderer;
    sn_scene* scene;
    sn_frame* frame;
    sn_view view;
    sn_image picture; // the last one read
    sn_image kept;
} test_canvas;

extern test_canvas canvas;

// Gets a new scene and view, and fails on a validation error. Such tests share a renderer, which is slow to
// start, unless they open their own.
#define canvas_test(function) cmocka_unit_test_setup_teardown(function, canvas_set_up, canvas_tear_down)

// These return main's exit code, and fail on a leak.
#define run_picture_tests(tests) canvas_run(tests, sizeof(tests) / sizeof *(tests), true)
#define run_null_tests(tests) canvas_run(tests, sizeof(tests) / sizeof *(tests), false)

#define assert_succeeds(call) assert_ok(canvas.fixture, call)
#define assert_fails(call, status) assert_status(canvas.fixture, call, status)

// The picture shows this linear light at (x, y), within so many levels of sRGB.
#define assert_shows_near(x, y, r, g, b, levels) \
    canvas_check_light(x, y, sn_vec3_make(r, g, b), levels, __FILE__, __LINE__)
#define assert_shows(x, y, r, g, b) assert_shows_near(x, y, r, g, b, 2)

// On the compute rasteriser, runs only the tests whose names match: those that depend on the rasteriser.
void canvas_limit_compute_run(const char* pattern);

// What every renderer under test starts from.
sn_renderer_options canvas_get_options(void);

// Replaces the renderer, until the test ends, with one that has no environment yet.
void canvas_open(const sn_renderer_options* options);

typedef enum canvas_light {
    CANVAS_WHITE,
    CANVAS_COMPASS, // 0.5 + 0.5 * direction, so a colour tells where it came from
} canvas_light;

// It lives as long as the program.
const sn_image* canvas_get_panorama(canvas_light light);
void canvas_set_light(canvas_light light);

void canvas_clear(void);
void canvas_extract(void);

// Extracts and draws, and does not wait.
void canvas_draw(void);
void canvas_read(void);

// Draws and reads.
void canvas_take_picture(void);

sn_renderer_stats canvas_get_stats(void);

// Nothing has been compiled or uploaded since `before`.
#define assert_no_new_content(before) canvas_check_content(&(before), __FILE__, __LINE__)

// The four bytes at a point of the picture, which spans -2 to 2 both ways.
const uint8_t* canvas_get_pixel(float x, float y);

// The sum of one channel's linear light, or of alpha, over all pixels.
double canvas_sum(int channel);

// Keeps the picture, to compare later ones with it.
void canvas_keep(void);

// Pixels in which a channel is more than `levels` from the kept picture's.
uint32_t canvas_count_changes(int levels);

float decode_srgb(uint8_t level);

int canvas_set_up(void** state);
int canvas_tear_down(void** state);
int canvas_run(const struct CMUnitTest* tests, size_t count, bool needs_pictures);
void canvas_check_light(float x, float y, sn_vec3 light, int levels, const char* file, int line);
void canvas_check_content(const sn_renderer_stats* before, const char* file, int line);
