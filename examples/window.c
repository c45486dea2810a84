// Plays a model's first clip on a turntable in a window, until it is closed or FRAMES have been shown.
#include "check.h"

#include <limits.h>

static void turn(sn_scene* scene, sn_entity entity, float radians) {
    sn_transform transform = *sn_scene_get_transform(scene, entity);
    transform.rotation =
        sn_quat_mul(sn_quat_from_axis_angle((sn_vec3){0, 1, 0}, radians), transform.rotation);
    check(sn_scene_set_transform(scene, entity, &transform, &error));
}

int main(int argc, char** argv) {
    check_usage(argc == 2 || argc == 3, "window MODEL [FRAMES]");
    long frame_limit = argc == 3 ? strtol(argv[2], NULL, 10) : LONG_MAX;

    sn_context* context;
    sn_model* model;
    check(sn_context_create(NULL, &context, &error));
    check(sn_model_load(context, argv[1], NULL, &model, &error));

    sn_scene* scene;
    sn_entity entity;
    sn_entity_options placing = SN_ENTITY_OPTIONS_INIT;
    placing.model = model;
    placing.animation.first.clip.index = sn_model_get_counts(model)->clips > 0 ? 0 : SN_NONE;
    check(sn_scene_create(context, &scene, &error));
    check(sn_scene_add(scene, &placing, &entity, &error));
    sn_model_release(model); // the scene keeps it alive
    sn_scene_update(scene, 0);
    sn_box bounds = sn_scene_get_bounds(scene, entity);

    sn_window* window;
    sn_renderer* renderer;
    sn_frame* frame;
    sn_renderer_options drawing = SN_RENDERER_OPTIONS_INIT;
    check(sn_window_create(context, NULL, &window, &error));
    drawing.surface = sn_window_get_surface(window);
    check(sn_renderer_create(context, &drawing, &renderer, &error));
    check(sn_frame_create(context, &frame, &error));

    for (long i = 0; i < frame_limit; i++) {
        const sn_input* input = sn_window_poll(window);
        if (!input || input->pressed[SN_KEY_ESCAPE]) {
            break;
        }
        turn(scene, entity, 0.5f * (float)input->seconds);
        sn_scene_update(scene, input->seconds);

        sn_view view = SN_VIEW_INIT;
        view.width = input->width;
        view.height = input->height;
        sn_view_fit(&view, bounds);
        check(sn_scene_extract(scene, &view, frame, &error));
        check(sn_renderer_draw(renderer, frame, &error));
    }
    const sn_renderer_stats* stats = sn_renderer_get_stats(renderer);
    printf("%llu frames shown by %s\n", (unsigned long long)stats->presented_count, stats->device);

    sn_frame_destroy(frame);
    sn_renderer_destroy(renderer);
    sn_window_destroy(window);
    sn_scene_destroy(scene);
    sn_context_destroy(context);
    return 0;
}
