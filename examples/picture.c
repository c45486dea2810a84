// Loads a model, plays half a second of its first clip, and renders that moment to a PNG file.
#include "check.h"

int main(int argc, char** argv) {
    check_usage(argc == 3, "picture MODEL OUT.png");
    sn_context* context;
    sn_model* model;
    sn_scene* scene;
    sn_frame* frame;
    sn_renderer* renderer;
    check(sn_context_create(NULL, &context, &error));
    check(sn_model_load(context, argv[1], NULL, &model, &error));
    check(sn_scene_create(context, &scene, &error));
    check(sn_frame_create(context, &frame, &error));
    check(sn_renderer_create(context, NULL, &renderer, &error));

    sn_entity entity;
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = model;
    options.animation.first.clip.index = sn_model_get_counts(model)->clips > 0 ? 0 : SN_NONE;
    check(sn_scene_add(scene, &options, &entity, &error));
    sn_scene_update(scene, 0.5);

    sn_view view = SN_VIEW_INIT;
    sn_view_fit(&view, sn_scene_get_bounds(scene, entity));
    check(sn_scene_extract(scene, &view, frame, &error));
    check(sn_renderer_draw(renderer, frame, &error));
    check(sn_renderer_save_png(renderer, argv[2], &error));

    sn_renderer_destroy(renderer);
    sn_frame_destroy(frame);
    sn_scene_destroy(scene);
    sn_model_release(model);
    sn_context_destroy(context);
}
