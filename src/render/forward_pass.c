// The forward pass: the frame's draws, in its order, into the light target.
#include "render/renderer.h"

// The twin of Draw in draw.glsl.
typedef struct draw_constants {
    sn_mat4 view_projection;
    float light_scale;
    uint32_t second_uv_maps, anisotropic_maps;
    uint32_t padding;
    sn_vertex_layout vertices;
} draw_constants;

static void bind_shape(sn_gpu* gpu, const sn_prepared_shape* shape, draw_constants* constants) {
    const sn_geometry_page* page = shape->primitive->page;
    sn_gpu_set_pipeline(gpu, shape->pipeline);
    sn_gpu_set_buffer(gpu, SLOT_GEOMETRY, page->buffer, 0, page->size);
    for (uint32_t map = 0; map < SN_MAP_COUNT; map++) {
        sn_gpu_set_texture(gpu, SLOT_FIRST_MAP + map, shape->textures[map], shape->samplers[map]);
    }
    constants->second_uv_maps = shape->second_uv_maps;
    constants->anisotropic_maps = shape->anisotropic_maps;
    constants->vertices = shape->primitive->layout;
    sn_gpu_push(gpu, constants, sizeof *constants);
}

static void record_draw(sn_renderer* renderer, const sn_prepared_shape* shape, const sn_frame_draw* draw) {
    sn_gpu_draw_desc desc = {
        .indices = shape->primitive->page->buffer,
        .first_index = shape->primitive->first_index,
        .index_count = shape->primitive->index_count,
        .instance_count = renderer->options.unbatched ? 1 : draw->instance_count,
        .cull_back = !shape->double_sided,
        .mirrored = draw->mirrored,
    };
    for (uint32_t done = 0; done < draw->instance_count; done += desc.instance_count) {
        desc.first_instance = draw->first_instance + done;
        sn_gpu_draw(renderer->gpu, &desc);
        renderer->stats.draw_count++;
    }
}

void sn_renderer_record_forward_pass(sn_renderer* renderer, const sn_frame* frame) {
    sn_gpu* gpu = renderer->gpu;
    const sn_environment* environment = &renderer->environment;
    sn_gpu_set_texture(gpu, SLOT_SPECULAR_LIGHT, environment->textures[SN_SPECULAR_LIGHT],
                       renderer->clamping_sampler);
    sn_gpu_set_texture(gpu, SLOT_DIFFUSE_LIGHT, environment->textures[SN_DIFFUSE_LIGHT],
                       renderer->clamping_sampler);
    sn_gpu_set_texture(gpu, SLOT_REFLECTANCE, environment->textures[SN_REFLECTANCE],
                       renderer->clamping_sampler);
    draw_constants constants = {.view_projection = sn_frame_get_view_projection(frame),
                                .light_scale = environment->light_scale};

    renderer->stats.draw_count = 0;
    sn_gpu_begin_pass(gpu, renderer->targets.light, renderer->targets.depth);
    for (uint32_t i = 0; i < frame->draws.count; i++) {
        const sn_frame_draw* draw = &frame->draws.items[i];
        bind_shape(gpu, &renderer->shapes.items[draw->shape], &constants);
        record_draw(renderer, &renderer->shapes.items[draw->shape], draw);
    }
    sn_gpu_end_pass(gpu);
}
