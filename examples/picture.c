// Loads a model, plays half a second of its first clip, and renders that moment to a PNG file.
#include <sinew/sinew.h>

#include <stdio.h>
#include <stdlib.h>

static sn_diagnostic error;

static void check(sn_status status) {
    if (status != SN_OK) {
        char text[1024];
        fprintf(stderr, "%s\n", sn_diagnostic_format(&error, text, sizeof text));
        exit(1);
    }
}

int main(int argc, char** argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: %s MODEL OUT.png\n", argv[0]);
        return 2;
    }
    sn_context* context;
    sn_model* model;
    check(sn_context_create(NULL, &context, &error));
    check(sn_model_load(context, argv[1], NULL, &model, &error));

    sn_scene* scene;
    sn_entity entity;
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = model;
    options.animation.first.clip.index = sn_model_get_counts(model)->clips > 0 ? 0 : SN_NONE;
    check(sn_scene_create(context, &scene, &error));
    check(sn_scene_add(scene, &options, &entity, &error));
    sn_scene_update(scene, 0.5);

    sn_frame* frame;
    sn_view view = SN_VIEW_INIT;
    sn_view_fit(&view, sn_scene_get_bounds(scene, entity));
    check(sn_frame_create(context, &frame, &error));
    check(sn_scene_extract(scene, &view, frame, &error));

    sn_renderer* renderer;
    sn_image picture;
    check(sn_renderer_create(context, NULL, &renderer, &error));
    check(sn_renderer_draw(renderer, frame, &error));
    check(sn_renderer_read(renderer, &picture, &error));
    check(sn_image_save_png(context, &picture, argv[2], &error));

    sn_image_free(context, &picture);
    sn_renderer_destroy(renderer);
    sn_frame_destroy(frame);
    sn_scene_destroy(scene);
    sn_model_release(model);
    sn_context_destroy(context);
    return 0;
}
