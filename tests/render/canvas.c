// The renderer that tests share, and reading its pictures.
#include "render/canvas.h"

#include <math.h>
#include <stdlib.h>

enum {
    PANORAMA_WIDTH = 128,
    PANORAMA_HEIGHT = 64,
};

test_canvas canvas;

static struct {
    bool needs_pictures;
    bool is_shared;
    canvas_light light;
} session;

sn_renderer_options canvas_get_options(void) {
    sn_renderer_options options = SN_RENDERER_OPTIONS_INIT;
    sn_backend drawing = getenv("SINEW_TEST_OPENGL") ? SN_BACKEND_OPENGL : SN_BACKEND_VULKAN;
    options.backend = session.needs_pictures ? drawing : SN_BACKEND_NULL;
    options.validate = true;
    options.vsync = false;
    options.raster = getenv("SINEW_TEST_COMPUTE") ? SN_RASTER_COMPUTE : SN_RASTER_HARDWARE;
    return options;
}

void canvas_limit_compute_run(const char* pattern) {
    if (canvas_get_options().raster == SN_RASTER_COMPUTE) {
        cmocka_set_test_filter(pattern);
    }
}

void canvas_open(const sn_renderer_options* options) {
    sn_renderer_destroy(canvas.renderer);
    session.is_shared = false;
    assert_succeeds(sn_renderer_create(canvas.context, options, &canvas.renderer, canvas.error));
}

const sn_image* canvas_get_panorama(canvas_light light) {
    static sn_vec4 white[] = {{1, 1, 1, 1}, {1, 1, 1, 1}};
    static sn_vec4 compass[PANORAMA_HEIGHT][PANORAMA_WIDTH];
    static const sn_image panoramas[] = {
        [CANVAS_WHITE] = {SN_PIXEL_RGBA32F, 2, 1, white, 1},
        [CANVAS_COMPASS] = {SN_PIXEL_RGBA32F, PANORAMA_WIDTH, PANORAMA_HEIGHT, compass, 1},
    };
    // Direction (x, y, z) lies at column 0.5 + atan2(z, x) / 2 pi, and at row acos(y) / pi from the top.
    for (int row = 0; row < PANORAMA_HEIGHT; row++) {
        for (int column = 0; column < PANORAMA_WIDTH; column++) {
            float tilt = SN_PI * ((float)row + 0.5f) / PANORAMA_HEIGHT;
            float turn = 2 * SN_PI * (((float)column + 0.5f) / PANORAMA_WIDTH - 0.5f);
            compass[row][column] = (sn_vec4){(1 + sinf(tilt) * cosf(turn)) / 2, (1 + cosf(tilt)) / 2,
                                             (1 + sinf(tilt) * sinf(turn)) / 2, 1};
        }
    }
    return &panoramas[light];
}

void canvas_set_light(canvas_light light) {
    assert_succeeds(sn_renderer_set_environment(canvas.renderer, canvas_get_panorama(light), canvas.error));
    session.light = light;
}

void canvas_clear(void) {
    sn_scene_destroy(canvas.scene);
    assert_succeeds(sn_scene_create(canvas.context, &canvas.scene, canvas.error));
}

void canvas_extract(void) {
    assert_succeeds(sn_scene_extract(canvas.scene, &canvas.view, canvas.frame, canvas.error));
}

void canvas_draw(void) {
    canvas_extract();
    assert_succeeds(sn_renderer_draw(canvas.renderer, canvas.frame, canvas.error));
}

void canvas_read(void) {
    sn_image_free(canvas.context, &canvas.picture);
    assert_succeeds(sn_renderer_read(canvas.renderer, &canvas.picture, canvas.error));
}

void canvas_take_picture(void) {
    canvas_draw();
    canvas_read();
}

sn_renderer_stats canvas_get_stats(void) {
    return *sn_renderer_get_stats(canvas.renderer);
}

void canvas_check_content(const sn_renderer_stats* before, const char* file, int line) {
    sn_renderer_stats now = canvas_get_stats();
    _assert_int_equal(now.compiled_count, before->compiled_count, file, line);
    _assert_int_equal(now.uploaded_bytes, before->uploaded_bytes, file, line);
}

const uint8_t* canvas_get_pixel(float x, float y) {
    assert_true(fabsf(x) < 2 && fabsf(y) < 2);
    size_t column = (size_t)((2 + x) / 4 * (float)canvas.picture.width);
    size_t row = (size_t)((2 - y) / 4 * (float)canvas.picture.height);
    return (const uint8_t*)canvas.picture.pixels + 4 * (row * canvas.picture.width + column);
}

float decode_srgb(uint8_t level) {
    float encoded = (float)level / 255;
    return encoded <= 0.04045f ? encoded / 12.92f : powf((encoded + 0.055f) / 1.055f, 2.4f);
}

static int encode_srgb(float light) {
    return (int)lroundf(255 *
                        (light <= 0.0031308f ? 12.92f * light : 1.055f * powf(light, 1 / 2.4f) - 0.055f));
}

void canvas_check_light(float x, float y, sn_vec3 light, int levels, const char* file, int line) {
    const uint8_t* pixel = canvas_get_pixel(x, y);
    const int expected[] = {encode_srgb(light.x), encode_srgb(light.y), encode_srgb(light.z)};
    for (int i = 0; i < 3; i++) {
        if (abs(pixel[i] - expected[i]) > levels) {
            print_error("(%g, %g) is sRGB (%d, %d, %d), expected (%d, %d, %d) within %d\n", x, y, pixel[0],
                        pixel[1], pixel[2], expected[0], expected[1], expected[2], levels);
            _fail(file, line);
        }
    }
}

double canvas_sum(int channel) {
    const uint8_t* bytes = canvas.picture.pixels;
    double sum = 0;
    for (size_t i = (size_t)channel; i < sn_image_get_byte_count(&canvas.picture); i += 4) {
        sum += channel == 3 ? bytes[i] / 255.0 : decode_srgb(bytes[i]);
    }
    return sum;
}

void canvas_keep(void) {
    sn_image_free(canvas.context, &canvas.kept);
    canvas.kept = canvas.picture;
    canvas.picture = (sn_image){0};
}

uint32_t canvas_count_changes(int levels) {
    assert_true(canvas.kept.pixels && canvas.picture.width == canvas.kept.width &&
                canvas.picture.height == canvas.kept.height);
    const uint8_t *now = canvas.picture.pixels, *kept = canvas.kept.pixels;
    uint32_t count = 0;
    for (size_t pixel = 0; pixel < sn_image_get_byte_count(&canvas.kept); pixel += 4) {
        bool changed = false;
        for (size_t i = pixel; i < pixel + 4; i++) {
            changed |= abs(now[i] - kept[i]) > levels;
        }
        count += changed;
    }
    return count;
}

static void share_renderer(void) {
    if (!session.is_shared || !session.needs_pictures) {
        sn_renderer_options options = canvas_get_options();
        canvas_open(&options);
        canvas_set_light(CANVAS_WHITE);
        session.is_shared = true;
    } else if (session.light != CANVAS_WHITE) {
        canvas_set_light(CANVAS_WHITE);
    }
}

int canvas_set_up(void** state) {
    (void)state;
    canvas.fixture->logged_errors = 0;
    share_renderer();
    canvas_clear();
    assert_succeeds(sn_frame_create(canvas.context, &canvas.frame, canvas.error));
    canvas.view = (sn_view)SN_VIEW_INIT;
    canvas.view.width = canvas.view.height = CANVAS_SIDE;
    canvas.view.eye.z = CANVAS_DISTANCE;
    canvas.view.fov_y = 2 * atanf(2.0f / CANVAS_DISTANCE);
    canvas.view.tonemap = SN_TONEMAP_NONE;
    canvas.view.background_color = sn_vec3_make(0, 0, 0);
    return 0;
}

int canvas_tear_down(void** state) {
    (void)state;
    test_fail_allocation(canvas.fixture, -1);
    sn_image_free(canvas.context, &canvas.picture);
    sn_image_free(canvas.context, &canvas.kept);
    sn_frame_destroy(canvas.frame);
    if (!session.is_shared) {
        sn_renderer_destroy(canvas.renderer);
        canvas.renderer = NULL;
    }
    return canvas.fixture->logged_errors == 0 ? 0 : -1;
}

int canvas_run(const struct CMUnitTest* tests, size_t count, bool needs_pictures) {
    void* state;
    if (test_set_up(&state) != 0) {
        return EXIT_FAILURE;
    }
    test_fixture* fixture = state;
    canvas = (test_canvas){.fixture = fixture, .context = fixture->context, .error = &fixture->error};
    session.needs_pictures = needs_pictures;
    bool failed = _cmocka_run_group_tests("render", tests, count, NULL, NULL) != 0;
    sn_scene_destroy(canvas.scene);
    sn_renderer_destroy(canvas.renderer);
    failed |= fixture->logged_errors > 0;
    failed |= test_tear_down(&state) != 0;
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
