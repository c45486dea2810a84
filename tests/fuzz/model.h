// What the targets that load a whole model do with it.
#pragma once

#include "fuzz/fuzz.h"

#include <sinew/load.h>
#include <sinew/scene.h>

static inline void check_diagnostic(const sn_diagnostic* diagnostic) {
    char text[4096];
    fuzz_require(diagnostic->message[0] != '\0');
    for (const char* next = sn_diagnostic_format(diagnostic, text, sizeof text); *next; next++) {
        fuzz_require((uint8_t)*next >= ' ');
    }
}

static inline void show(sn_scene* scene, sn_entity entity, sn_frame* frame) {
    sn_measure measure;
    if (sn_scene_measure(scene, entity, &measure, NULL) == SN_OK) {
        sn_view view = SN_VIEW_INIT;
        sn_view_fit(&view, measure.bounds);
        sn_scene_extract(scene, &view, frame, NULL);
    }
}

// Blends the first clip with the last.
static inline void play(sn_context* context, const sn_model* model) {
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = model;
    uint32_t clip_count = sn_model_get_counts(model)->clips;
    if (clip_count > 0) {
        options.animation.first.clip.index = 0;
        options.animation.second.clip.index = clip_count - 1;
        options.animation.blend = clip_count > 1 ? 0.25f : 0;
    }
    sn_scene* scene;
    sn_frame* frame;
    sn_entity entity;
    fuzz_require(sn_scene_create(context, &scene, NULL) == SN_OK);
    fuzz_require(sn_frame_create(context, &frame, NULL) == SN_OK);
    fuzz_require(sn_scene_add(scene, &options, &entity, NULL) == SN_OK);
    sn_scene_update(scene, 0.6);
    show(scene, entity, frame);
    sn_frame_destroy(frame);
    sn_scene_destroy(scene);
}

// Loads within the limits, then poses, measures and extracts the model. NULL if it is refused.
static inline sn_model* fuzz_load(sn_context* context, const void* data, size_t size,
                                  sn_load_options options) {
    options.limits = fuzz_limits;
    sn_model* model;
    sn_diagnostic error;
    sn_status status = sn_model_load_memory(context, data, size, &options, &model, &error);
    if (status == SN_OK) {
        for (uint32_t i = 0; i < sn_model_get_counts(model)->warnings; i++) {
            check_diagnostic(sn_model_get_warning(model, i));
        }
        play(context, model);
    } else {
        fuzz_require(!model && error.code == status && !sn_status_is_warning(status));
        check_diagnostic(&error);
    }
    return model;
}
