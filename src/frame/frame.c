// A frame's lifetime.
#include "frame/frame.h"

#include "base/diagnostic.h"

sn_status sn_frame_create(sn_context* context, sn_frame** frame, sn_diagnostic* error) {
    *frame = sn_alloc_zeroed(context, 1, sizeof **frame);
    if (!*frame) {
        return sn_fail_memory(error);
    }
    (*frame)->context = context;
    return SN_OK;
}

void sn_frame_clear(sn_frame* frame) {
    for (uint32_t i = 0; i < frame->models.count; i++) {
        sn_model_release(frame->models.items[i]);
    }
    for (uint32_t i = 0; i < frame->crowds.count; i++) {
        sn_crowd_layout_release(frame->crowds.items[i].layout);
        sn_members_release(frame->crowds.items[i].members);
    }
    frame->crowds.count = frame->crowd_parts.count = frame->feeds.count = frame->sampled.count = 0;
    frame->lighting.lights.count = frame->lighting.maps.count = frame->shadow_draws.count = 0;
    frame->lighting = (sn_frame_lighting){.lights = frame->lighting.lights, .maps = frame->lighting.maps};
    sn_frame_look_clear(&frame->look);
    frame->view.width = 0;
    frame->stats = (sn_frame_stats){0};
    frame->models.count = frame->shapes.count = frame->draws.count = frame->instances.count = 0;
    frame->transforms.count = frame->entity_ends.count = frame->values.count = frame->morphs.count = 0;
}

void sn_frame_destroy(sn_frame* frame) {
    if (!frame) {
        return;
    }
    sn_frame_clear(frame);
    void* arrays[] = {frame->models.items,        frame->shapes.items,       frame->draws.items,
                      frame->instances.items,     frame->transforms.items,   frame->entity_ends.items,
                      frame->values.items,        frame->morphs.items,       frame->crowds.items,
                      frame->crowd_parts.items,   frame->shadow_draws.items, frame->lighting.lights.items,
                      frame->lighting.maps.items, frame->feeds.items,        frame->sampled.items};
    for (size_t i = 0; i < SN_COUNT_OF(arrays); i++) {
        sn_free(frame->context, arrays[i]);
    }
    sn_frame_look_free(frame->context, &frame->look);
    sn_free(frame->context, frame);
}

bool sn_frame_shape_is_solid(const sn_frame_shape* shape) {
    return shape->model->primitives.items[shape->primitive.index].topology == SN_TRIANGLES &&
           !(shape->features & SN_FEATURE_TRANSMISSION);
}

const sn_frame_stats* sn_frame_get_stats(const sn_frame* frame) {
    return &frame->stats;
}
