// The ground: a level plane that shows nothing but the shadows that fall on it.
#include "render/renderer.h"

#include "ground.comp.h"
#include "ground.frag.h"
#include "ground.vert.h"

static const sn_program samples_program = {.compute = SN_GPU_SHADER(ground_comp)};
static const sn_program forward_program = {
    .vertex = SN_GPU_SHADER(ground_vert),
    .fragment = SN_GPU_SHADER(ground_frag),
    .color_count = 1,
    .colors = {{SN_GPU_RGBA16F, SN_GPU_OVER}},
    .depth = SN_GPU_DEPTH_TEST,
    .depth_clamp = true,
};

// An orthographic view that looks down less steeply than this sees the ground as a line.
#define LEAST_DIP 1e-4f

// The twin of Ground in ground_plane.glsl.
typedef struct ground_constants {
    float height, opacity;
} ground_constants;

static bool has_ground(const sn_frame* frame) {
    return frame->lighting.has_shadows && frame->lighting.ground_opacity > 0 &&
           !sn_debug_view_paints_surfaces(frame->view.debug);
}

sn_status sn_renderer_prepare_ground(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error) {
    sn_pipeline_key key = {.program = renderer->plan.computes ? &samples_program : &forward_program,
                           .constants[CONSTANT_LIGHTING] = renderer->plan.lighting};
    return has_ground(frame) ? sn_renderer_get_pipeline(renderer, &key, &renderer->shadows.ground, error)
                             : SN_OK;
}

void sn_renderer_record_ground(sn_renderer* renderer, const sn_frame* frame) {
    const sn_frame_camera* camera = &frame->camera;
    ground_constants ground = {frame->lighting.ground_height, frame->lighting.ground_opacity};
    bool is_seen = sn_camera_is_orthographic(camera) ? camera->forward.y < -LEAST_DIP : ground.height < 0;
    if (renderer->failure.code != SN_OK || !has_ground(frame) || frame->lighting.maps.count == 0 ||
        !is_seen) {
        return;
    }
    sn_gpu_set_pipeline(renderer->gpu, renderer->shadows.ground);
    sn_gpu_push(renderer->gpu, &ground, sizeof ground);
    if (renderer->plan.computes) {
        sn_renderer_dispatch_pixels(renderer, camera->width, camera->height, 1);
        sn_gpu_mark(renderer->gpu, SN_PASS_SHADE);
    } else {
        sn_renderer_open_forward_pass(renderer);
        sn_gpu_draw(renderer->gpu, &(sn_gpu_draw_desc){.index_count = 3, .instance_count = 1});
    }
}
