// Filling and drawing the frames of a world.
#include "world/picture.h"

static sn_status add_frame(sn_picture* picture, sn_world* world, const sn_view* view, sn_diagnostic* error) {
    if (picture->filled_count == picture->frames.count) {
        sn_status status =
            SN_ARRAY_RESERVE(world->context, picture->frames, (size_t)picture->frames.count + 1)
                ? sn_frame_create(world->context, &picture->frames.items[picture->frames.count], error)
                : sn_fail_memory(error);
        if (status != SN_OK) {
            return status;
        }
        picture->frames.count++;
    }
    return sn_scene_extract(world->scene, view, picture->frames.items[picture->filled_count++], error);
}

static sn_view make_view(uint32_t width, uint32_t height, const sn_tick* tick) {
    sn_view view = SN_VIEW_INIT;
    view.width = width;
    view.height = height;
    view.shadows = tick->shadows;
    return view;
}

// Screens are hidden from them, so that none samples what it draws. One that cannot be aimed keeps its
// picture.
static sn_status add_screens(sn_picture* picture, sn_world* world, const sn_screens* screens,
                             const sn_tick* tick, sn_diagnostic* error) {
    sn_status status = SN_OK;
    sn_screens_hide(world, true);
    for (uint32_t i = 0; status == SN_OK && i < screens->count; i++) {
        const sn_screen* screen = &screens->items[i];
        sn_view view = make_view(screen->width, screen->height, tick);
        view.output.target = screen->target;
        if (screen->is_shown && sn_world_aim_view(world, screen->camera, &view, NULL) == SN_OK) {
            status = add_frame(picture, world, &view, error);
        }
    }
    sn_screens_hide(world, false);
    return status;
}

sn_status sn_picture_fill(sn_picture* picture, sn_world* world, sn_screens* screens, const sn_tick* tick,
                          float blend, sn_diagnostic* error) {
    picture->filled_count = 0;
    sn_status status = sn_screens_connect(screens, world, error);
    sn_loan loan = sn_world_lend_scene(world, blend);
    sn_view view = make_view(tick->width, tick->height, tick);
    if (status == SN_OK && !tick->view) {
        status = sn_world_aim_view(world, (sn_entity){0}, &view, error);
    }
    if (status == SN_OK) {
        status = add_frame(picture, world, tick->view ? tick->view : &view, error);
    }
    if (status == SN_OK && screens->count > 0) {
        status = add_screens(picture, world, screens, tick, error);
    }
    sn_world_return_scene(world, loan);
    picture->filled_count = status == SN_OK ? picture->filled_count : 0;
    return status;
}

sn_status sn_picture_draw(sn_picture* picture, sn_renderer* renderer, const sn_tick* tick,
                          sn_diagnostic* error) {
    uint32_t count = picture->filled_count;
    if (count == 0) {
        return SN_OK;
    }
    picture->filled_count = 0;
    sn_status status = tick->decorate ? tick->decorate(tick->user, picture->frames.items[0], error) : SN_OK;
    return status == SN_OK
               ? sn_renderer_draw_all(renderer, count, (const sn_frame* const*)picture->frames.items, error)
               : status;
}

void sn_picture_free(sn_picture* picture, sn_context* context) {
    for (uint32_t i = 0; i < picture->frames.count; i++) {
        sn_frame_destroy(picture->frames.items[i]);
    }
    sn_free(context, picture->frames.items);
}
