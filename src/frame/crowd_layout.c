// The lifetime of a crowd's layout.
#include "frame/crowd_layout.h"

// Counting references is the one change that a shared layout allows.
static sn_crowd_layout* for_counting(const sn_crowd_layout* layout) {
    return (sn_crowd_layout*)layout;
}

sn_crowd_layout* sn_crowd_layout_create(sn_context* context, const sn_model* model, sn_scene_id model_scene) {
    sn_crowd_layout* layout = sn_alloc_zeroed(context, 1, sizeof *layout);
    if (layout) {
        layout->context = context;
        atomic_init(&layout->references, 1);
        atomic_init(&layout->watchers, 1);
        layout->model = model;
        layout->model_scene = sn_model_get_scene(model, model_scene);
    }
    return layout;
}

void sn_crowd_layout_retain(const sn_crowd_layout* layout) {
    atomic_fetch_add(&for_counting(layout)->references, 1);
}

void sn_crowd_layout_release(const sn_crowd_layout* layout) {
    if (layout && atomic_fetch_sub(&for_counting(layout)->references, 1) == 1) {
        sn_free(layout->context, layout->transforms.items);
        sn_free(layout->context, layout->morph_runs.items);
        sn_crowd_layout_unwatch(layout);
    }
}

void sn_crowd_layout_watch(const sn_crowd_layout* layout) {
    atomic_fetch_add(&for_counting(layout)->watchers, 1);
}

void sn_crowd_layout_unwatch(const sn_crowd_layout* layout) {
    if (atomic_fetch_sub(&for_counting(layout)->watchers, 1) == 1) {
        sn_free(layout->context, for_counting(layout));
    }
}

bool sn_crowd_layout_is_alive(const sn_crowd_layout* layout) {
    return atomic_load(&for_counting(layout)->references) > 0;
}
