// Drawing shadow maps. To the passes that draw the solid layer, each map is one more frame, with the light's
// camera and with shapes that write only depth.
#include "render/renderer.h"

#include "shadow.frag.h"
#include "shadow.vert.h"
#include "shadow_store.comp.h"

const sn_program sn_shadow_program = {.vertex = SN_GPU_SHADER(shadow_vert)};
const sn_program sn_masked_shadow_program = {.vertex = SN_GPU_SHADER(shadow_vert),
                                             .fragment = SN_GPU_SHADER(shadow_frag)};
static const sn_program store_program = {.compute = SN_GPU_SHADER(shadow_store_comp)};

// The twin of ShadowMap in shadow_atlas.glsl.
typedef struct map_record {
    _Alignas(16) sn_affine to_light;
    sn_vec2 depth_terms;
    float texel_size, texel_slope;
    sn_vec2 center;
    float half_side, softness;
    uint32_t fades;
} map_record;

sn_status sn_renderer_prepare_shadows(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error) {
    sn_shadow_state* state = &renderer->shadows;
    if (!frame->lighting.has_shadows) {
        return SN_OK;
    }
    if (!SN_ARRAY_RESIZE(renderer->context, state->casters, frame->shapes.count) ||
        !SN_ARRAY_RESIZE(renderer->context, state->crowds, frame->crowds.count)) {
        return sn_fail_memory(error);
    }
    sn_gpu_sampler_desc nearest = {.nearest_mag = true,
                                   .nearest_min = true,
                                   .nearest_mip = true,
                                   .wrap_u = SN_GPU_CLAMP,
                                   .wrap_v = SN_GPU_CLAMP};
    sn_status status = sn_gpu_get_sampler(renderer->gpu, &nearest, &state->sampler, error);
    return renderer->plan.computes
               ? sn_renderer_get_variant(renderer, status, &store_program, 0, &state->store, error)
               : status;
}

void sn_renderer_free_shadows(sn_renderer* renderer) {
    sn_shadow_state* state = &renderer->shadows;
    for (size_t i = 0; i < SN_COUNT_OF(state->atlases); i++) {
        sn_gpu_destroy_texture(renderer->gpu, state->atlases[i].texture);
    }
    sn_free(renderer->context, state->casters.items);
    sn_free(renderer->context, state->crowds.items);
}

static sn_shadow_atlas* get_atlas(sn_renderer* renderer) {
    return &renderer->shadows.atlases[renderer->plan.computes];
}

static bool fit_atlas(sn_renderer* renderer, const sn_frame_lighting* lighting) {
    sn_shadow_atlas* atlas = get_atlas(renderer);
    if (atlas->width >= lighting->atlas_width && atlas->height >= lighting->atlas_height) {
        return true;
    }
    sn_shadow_atlas grown = {.width = SN_MAX(atlas->width, lighting->atlas_width),
                             .height = SN_MAX(atlas->height, lighting->atlas_height)};
    bool computes = renderer->plan.computes;
    sn_gpu_texture_desc desc = {computes ? SN_GPU_R32F : SN_GPU_DEPTH32F,
                                computes ? SN_GPU_STORAGE : SN_GPU_TARGET, .width = grown.width,
                                .height = grown.height};
    if (sn_gpu_create_texture(renderer->gpu, &desc, &grown.texture, &renderer->failure) != SN_OK) {
        return false;
    }
    sn_gpu_destroy_texture(renderer->gpu, atlas->texture);
    *atlas = grown;
    return true;
}

static map_record describe_map(const sn_frame_shadow_map* map) {
    const sn_frame_camera* camera = &map->camera;
    float half_side = (float)camera->width / 2;
    return (map_record){
        .to_light = sn_camera_get_rows(camera, (sn_vec2){1, 1}),
        .depth_terms = sn_camera_get_depth_terms(camera),
        .texel_size = camera->half_size.x / half_side,
        .texel_slope = camera->slope.x / half_side,
        .center = {(float)map->left + half_side, (float)map->top + half_side},
        .half_side = half_side,
        .softness = map->softness,
        .fades = map->fades,
    };
}

static void upload_maps(sn_renderer* renderer, const sn_frame_lighting* lighting) {
    uint64_t bytes = lighting->maps.count * sizeof(map_record);
    sn_gpu_buffer* buffer = sn_renderer_bind_buffer(renderer, SN_BUFFER_SHADOW_MAPS, bytes);
    map_record* staged = buffer ? sn_gpu_write_buffer(renderer->gpu, buffer, 0, bytes) : NULL;
    for (uint32_t i = 0; staged && i < lighting->maps.count; i++) {
        staged[i] = describe_map(&lighting->maps.items[i]);
    }
}

static sn_gpu_rect get_area(const sn_frame_shadow_map* map) {
    return (sn_gpu_rect){map->left, map->top, map->camera.width, map->camera.height};
}

void sn_renderer_begin_shadow_pass(sn_renderer* renderer, bool resumes) {
    sn_gpu_begin_pass(renderer->gpu,
                      &(sn_gpu_pass_desc){.depth = get_atlas(renderer)->texture, .keep_depth = resumes});
    sn_gpu_set_viewport(renderer->gpu, get_area(renderer->shadows.map));
}

// Storing a map leaves the samples clear again, so once is enough.
static void clear_samples(sn_renderer* renderer, const sn_frame_lighting* lighting) {
    uint64_t side = 0;
    for (uint32_t i = 0; i < lighting->maps.count; i++) {
        side = SN_MAX(side, lighting->maps.items[i].camera.width);
    }
    sn_renderer_bind_cleared_buffer(renderer, SN_BUFFER_VISIBILITY, side * side * sizeof(uint64_t));
}

static void store_map(sn_renderer* renderer, const sn_frame_shadow_map* map) {
    sn_gpu_rect area = get_area(map);
    sn_gpu_set_pipeline(renderer->gpu, renderer->shadows.store);
    sn_gpu_set_image(renderer->gpu, SLOT_RESULT, get_atlas(renderer)->texture, 0);
    sn_gpu_push(renderer->gpu, &area, sizeof area);
    sn_renderer_dispatch_pixels(renderer, area.width, area.height, 1);
}

static bool has_casters(const sn_renderer* renderer, const sn_frame_crowd* crowd, uint32_t mask) {
    bool found = false;
    for (uint32_t i = 0; i < crowd->part_count; i++) {
        const sn_frame_crowd_part* part = &crowd->parts[i];
        found |= (part->mask & mask) && renderer->shapes.items[part->shape].layer == SN_LAYER_SOLID;
    }
    return found;
}

// `seen` borrows its arrays. False unless something will be drawn: with no work between them, two
// uploads of the view would race.
static bool see_from_light(sn_renderer* renderer, const sn_frame* frame, const sn_frame_shadow_map* map,
                           sn_frame* seen) {
    *seen = *frame;
    seen->camera = map->camera;
    seen->view.mask = map->mask;
    seen->draws.items = map->draw_count > 0 ? &frame->shadow_draws.items[map->first_draw] : NULL;
    seen->draws.count = map->draw_count;
    seen->crowds.items = renderer->shadows.crowds.items;
    sn_frustum frustum = sn_camera_get_frustum(&map->camera, frame->view.eye);
    bool sees_any = map->draw_count > 0;
    for (uint32_t i = 0; i < frame->crowds.count; i++) {
        sn_frame_crowd* crowd = &seen->crowds.items[i];
        *crowd = frame->crowds.items[i];
        crowd->in_view = (crowd->caster_mask & map->mask) && has_casters(renderer, crowd, map->mask) &&
                         sn_frustum_touches(&frustum, crowd->bounds);
        sees_any |= crowd->in_view;
    }
    return sees_any;
}

static void draw_map(sn_renderer* renderer, const sn_frame* frame, const sn_frame_shadow_map* map) {
    renderer->shadows.map = map;
    sn_frame seen;
    if (see_from_light(renderer, frame, map, &seen)) {
        sn_renderer_upload_view(renderer, &seen, &seen.camera);
        sn_renderer_record_solid_layer(renderer, &seen);
    }
    if (renderer->failure.code == SN_OK && renderer->plan.computes) {
        store_map(renderer, map);
    }
    // The first pass clears the atlas, so there must be one.
    if (!renderer->plan.computes && renderer->forward == SN_FORWARD_UNUSED) {
        sn_renderer_open_forward_pass(renderer);
    }
    sn_renderer_close_forward_pass(renderer);
    renderer->shadows.map = NULL;
}

void sn_renderer_record_shadows(sn_renderer* renderer, const sn_frame* frame) {
    const sn_frame_lighting* lighting = &frame->lighting;
    if (renderer->failure.code != SN_OK || lighting->maps.count == 0 || !fit_atlas(renderer, lighting)) {
        return;
    }
    upload_maps(renderer, lighting);
    if (renderer->plan.computes) {
        clear_samples(renderer, lighting);
    }
    sn_prepared_shapes shapes = renderer->shapes;
    renderer->shapes = renderer->shadows.casters;
    for (uint32_t i = 0; renderer->failure.code == SN_OK && i < lighting->maps.count; i++) {
        draw_map(renderer, frame, &lighting->maps.items[i]);
    }
    renderer->shapes = shapes;
    renderer->forward = SN_FORWARD_UNUSED;
    renderer->stats.draw_count = 0;
    sn_gpu_set_texture(renderer->gpu, SLOT_SHADOW_ATLAS, get_atlas(renderer)->texture,
                       renderer->shadows.sampler);
    sn_gpu_mark(renderer->gpu, SN_PASS_SHADOWS);
}
