// Filling and drawing the frames of a world.
#include "world/picture.h"

static sn_status fill_main(sn_picture* picture, sn_world* world, const sn_tick* tick, sn_diagnostic* error) {
    sn_view view = SN_VIEW_INIT;
    view.width = tick->width;
    view.height = tick->height;
    view.shadows = tick->shadows;
    sn_status status = picture->frame ? SN_OK : sn_frame_create(world->context, &picture->frame, error);
    if (status == SN_OK && !tick->view) {
        status = sn_world_aim_view(world, (sn_entity){0}, &view, error);
    }
    return status == SN_OK
               ? sn_scene_extract(world->scene, tick->view ? tick->view : &view, picture->frame, error)
               : status;
}

sn_status sn_picture_fill(sn_picture* picture, sn_world* world, const sn_tick* tick, float blend,
                          sn_diagnostic* error) {
    sn_loan loan = sn_world_lend_scene(world, blend);
    sn_status status = fill_main(picture, world, tick, error);
    sn_world_return_scene(world, loan);
    picture->is_filled = status == SN_OK;
    return status;
}

sn_status sn_picture_draw(sn_picture* picture, sn_renderer* renderer, const sn_tick* tick,
                          sn_diagnostic* error) {
    if (!picture->is_filled) {
        return SN_OK;
    }
    picture->is_filled = false;
    sn_status status = tick->decorate ? tick->decorate(tick->user, picture->frame, error) : SN_OK;
    return status == SN_OK ? sn_renderer_draw(renderer, picture->frame, error) : status;
}

void sn_picture_free(sn_picture* picture, sn_context* context) {
    (void)context;
    sn_frame_destroy(picture->frame);
}
