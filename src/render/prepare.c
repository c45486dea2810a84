// Preparation: finding, or else compiling, all that each shape of a frame is drawn with.
#include "render/renderer.h"

static sn_status prepare_map(sn_renderer* renderer, const sn_frame_shape* shape, sn_map map,
                             sn_shading* shading, sn_diagnostic* error) {
    const sn_material* material = sn_model_get_material(shape->material_model, shape->material);
    const sn_material_map* wanted = &material->maps[map];
    const sn_texture* texture = sn_model_get_texture(shape->material_model, wanted->texture);
    shading->textures[map] = renderer->white;
    shading->samplers[map] = renderer->clamping_sampler;
    if (!texture || texture->image.index == SN_NONE ||
        (material->shading == SN_SHADING_UNLIT && map != SN_MAP_BASE_COLOR)) {
        return SN_OK;
    }
    shading->second_uv_maps |= wanted->uv_set << map;
    shading->anisotropic_maps |= (uint32_t)sn_sampler_is_anisotropic(&texture->sampler) << map;
    bool srgb = map == SN_MAP_BASE_COLOR || map == SN_MAP_EMISSIVE;
    sn_status status = sn_renderer_use_image(renderer, shape->material_model, texture->image, srgb,
                                             &shading->textures[map], error);
    return status == SN_OK ? sn_sampler_compile(renderer, &texture->sampler, &shading->samplers[map], error)
                           : status;
}

static uint32_t get_material_features(const sn_renderer* renderer, const sn_material* material,
                                      const sn_shading* shading) {
    uint32_t features = shading->second_uv_maps ? FEATURE_SECOND_UV : 0;
    features |= material->shading == SN_SHADING_UNLIT ? FEATURE_UNLIT | FEATURE_NO_EMISSION : 0;
    features |= material->alpha_mode == SN_ALPHA_MASK ? FEATURE_ALPHA_MASK : 0;
    features |= material->alpha_mode == SN_ALPHA_BLEND ? FEATURE_ALPHA_BLEND : 0;
    features |= sn_gpu_get_info(renderer->gpu)->has_anisotropy ? 0 : FEATURE_OWN_ANISOTROPY;
    // The base colour map is always read, so textured and untextured materials share their pipelines.
    for (int map = SN_MAP_BASE_COLOR + 1; map < SN_CORE_MAP_COUNT; map++) {
        features |= shading->textures[map] != renderer->white ? FEATURE_FIRST_MAP << map : 0;
    }
    return features;
}

static uint32_t add_shape_features(uint32_t features, const sn_frame_shape* shape,
                                   const sn_primitive* primitive) {
    const uint32_t normal_map = FEATURE_FIRST_MAP << SN_MAP_NORMAL;
    features |= shape->skinned ? FEATURE_SKIN : 0;
    features |= shape->skinned && primitive->influence_count > 4 ? FEATURE_MANY_INFLUENCES : 0;
    features |= shape->in_crowd ? FEATURE_TINT : 0;
    features |= shape->features & SN_FEATURE_UV_TRANSFORMS ? FEATURE_UV_TRANSFORMS : 0;
    features |= primitive->target_count > 0 ? FEATURE_MORPH : 0;
    features |= primitive->normals ? FEATURE_NORMALS : 0;
    features |= primitive->tangents && (features & normal_map) ? FEATURE_TANGENTS : 0;
    features |= primitive->colors ? FEATURE_COLORS : 0;
    features |= primitive->topology == SN_POINTS ? FEATURE_POINTS : 0;
    // As glTF asks: points and lines have no face to take a normal from.
    features |= primitive->topology != SN_TRIANGLES && !primitive->normals ? FEATURE_UNLIT : 0;
    return features;
}

static sn_form choose_form(const sn_renderer* renderer, const sn_frame_shape* shape, sn_layer layer) {
    if (layer != SN_LAYER_SOLID) {
        return SN_FORM_OWN;
    }
    if (shape->in_crowd) {
        return SN_FORM_LEVELS;
    }
    if (renderer->plan.computes) {
        return SN_FORM_CLUSTERED;
    }
    // A processor draws a mesh in less time than it takes to order it.
    return sn_gpu_get_info(renderer->gpu)->is_software ? SN_FORM_OWN : SN_FORM_ORDERED;
}

// The constants of a program that only finds what a shape covers.
static sn_pipeline_key get_coverage_key(uint32_t features) {
    const uint32_t for_position = FEATURE_SKIN | FEATURE_MANY_INFLUENCES | FEATURE_MORPH;
    const uint32_t for_mask = FEATURE_ALPHA_MASK | FEATURE_COLORS | FEATURE_SECOND_UV |
                              FEATURE_OWN_ANISOTROPY | FEATURE_TINT | FEATURE_UV_TRANSFORMS;
    features &= features & FEATURE_ALPHA_MASK ? for_position | for_mask : for_position;
    return (sn_pipeline_key){.constants[CONSTANT_VARIANT] = features};
}

static sn_status prepare_rasterizing(sn_renderer* renderer, sn_prepared_shape* prepared, sn_pipeline_key key,
                                     sn_diagnostic* error) {
    key.program = &sn_cluster_program;
    sn_status status = sn_renderer_get_pipeline(renderer, &key, &prepared->cluster_pipeline, error);
    key.program = &sn_queue_program;
    return status == SN_OK ? sn_renderer_get_pipeline(renderer, &key, &prepared->queue_pipeline, error)
                           : status;
}

// Both sides of a surface cast, and one that blends does so as if it were masked.
static sn_status prepare_caster(sn_renderer* renderer, const sn_frame_shape* shape,
                                const sn_prepared_shape* prepared, uint32_t features, sn_diagnostic* error) {
    uint32_t index = (uint32_t)(prepared - renderer->shapes.items);
    sn_prepared_shape* caster = &renderer->shadows.casters.items[index];
    *caster = (sn_prepared_shape){0};
    if (!sn_frame_shape_is_solid(shape)) {
        return SN_OK;
    }
    *caster = (sn_prepared_shape){.shading = prepared->shading,
                                  .layer = SN_LAYER_SOLID,
                                  .is_triangles = true,
                                  .double_sided = true,
                                  .masked = features & (FEATURE_ALPHA_MASK | FEATURE_ALPHA_BLEND),
                                  .bin = index};
    sn_status status =
        sn_renderer_use_primitive(renderer, shape->model, shape->primitive,
                                  choose_form(renderer, shape, SN_LAYER_SOLID), &caster->primitive, error);
    if (status != SN_OK) {
        return status;
    }
    caster->shading.page = caster->primitive->page;
    sn_pipeline_key key = get_coverage_key(caster->masked ? features | FEATURE_ALPHA_MASK : features);
    key.program = caster->masked ? &sn_masked_shadow_program : &sn_shadow_program;
    key.sample_count = 1;
    return renderer->plan.computes
               ? prepare_rasterizing(renderer, caster, key, error)
               : sn_renderer_get_pipeline(renderer, &key, &caster->shading.pipeline, error);
}

static sn_status prepare_for_compute(sn_renderer* renderer, sn_prepared_shape* prepared, uint32_t features,
                                     sn_diagnostic* error) {
    sn_status status = prepare_rasterizing(renderer, prepared, get_coverage_key(features), error);
    sn_pipeline_key key = {.program = &sn_shade_program,
                           .constants[CONSTANT_VARIANT] = features & ~FEATURE_ALPHA_MASK,
                           .constants[CONSTANT_LIGHTING] = renderer->plan.lighting};
    status = status == SN_OK ? sn_renderer_get_pipeline(renderer, &key, &prepared->shading.pipeline, error)
                             : status;
    if (status != SN_OK) {
        return status;
    }
    prepared->bin = sn_table_find(&renderer->bin_table, &prepared->shading);
    if (prepared->bin == SN_NONE) {
        prepared->bin = renderer->bins.count;
        if (!SN_ARRAY_PUSH(renderer->context, renderer->bins, (sn_bin){.shading = &prepared->shading}) ||
            !sn_table_put(&renderer->bin_table, &prepared->shading, prepared->bin)) {
            return sn_fail_memory(error);
        }
    }
    return SN_OK;
}

static sn_status prepare_shape(sn_renderer* renderer, const sn_frame_shape* shape,
                               sn_prepared_shape* prepared, sn_diagnostic* error) {
    static const sn_gpu_topology topologies[] = {
        [SN_TRIANGLES] = SN_GPU_TRIANGLES, [SN_LINES] = SN_GPU_LINES, [SN_POINTS] = SN_GPU_POINTS};
    const sn_primitive* primitive = &shape->model->primitives.items[shape->primitive.index];
    const sn_material* material = sn_model_get_material(shape->material_model, shape->material);
    bool is_triangles = primitive->topology == SN_TRIANGLES;
    *prepared = (sn_prepared_shape){
        .layer = material->alpha_mode == SN_ALPHA_BLEND ? SN_LAYER_BLENDED
                 : is_triangles                         ? SN_LAYER_SOLID
                                                        : SN_LAYER_THIN,
        .is_triangles = is_triangles,
        .double_sided = material->double_sided,
        .masked = material->alpha_mode == SN_ALPHA_MASK,
    };
    renderer->plan.layers |= prepared->layer;
    sn_form form = choose_form(renderer, shape, prepared->layer);
    sn_status status = sn_renderer_use_primitive(renderer, shape->model, shape->primitive, form,
                                                 &prepared->primitive, error);
    for (sn_map map = 0; status == SN_OK && map < SN_CORE_MAP_COUNT; map++) {
        status = prepare_map(renderer, shape, map, &prepared->shading, error);
    }
    if (status != SN_OK) {
        return status;
    }

    prepared->shading.page = prepared->primitive->page;
    uint32_t features =
        add_shape_features(get_material_features(renderer, material, &prepared->shading), shape, primitive);
    if (renderer->plan.lighting & LIGHTING_SHADOWS) {
        status = prepare_caster(renderer, shape, prepared, features, error);
        if (status != SN_OK) {
            return status;
        }
    }
    if (renderer->plan.computes && prepared->layer == SN_LAYER_SOLID) {
        return prepare_for_compute(renderer, prepared, features, error);
    }
    sn_pipeline_key key = {
        .program = prepared->layer == SN_LAYER_BLENDED ? &sn_blended_program : &sn_forward_program,
        .topology = topologies[primitive->topology],
        .constants[CONSTANT_VARIANT] = features,
        .constants[CONSTANT_LIGHTING] = renderer->plan.lighting,
    };
    return sn_renderer_get_pipeline(renderer, &key, &prepared->shading.pipeline, error);
}

// The programs that belong to no one shape.
static sn_status prepare_passes(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error) {
    sn_status status = sn_renderer_prepare_levels(renderer, frame, error);
    status = status == SN_OK ? sn_renderer_prepare_lights(renderer, frame, error) : status;
    status = status == SN_OK ? sn_renderer_prepare_ground(renderer, frame, error) : status;
    status = status == SN_OK ? sn_renderer_prepare_raster_pass(renderer, error) : status;
    status = status == SN_OK ? sn_renderer_prepare_forward_pass(renderer, error) : status;
    return status == SN_OK ? sn_renderer_prepare_output_pass(renderer, &frame->view, error) : status;
}

sn_status sn_renderer_prepare(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error) {
    if (frame->view.width == 0) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the frame is empty: extract a scene into it first");
    }
    if (!SN_ARRAY_RESIZE(renderer->context, renderer->shapes, frame->shapes.count)) {
        return sn_fail_memory(error);
    }
    sn_status status = renderer->environment.textures[SN_PANORAMA]
                           ? SN_OK
                           : sn_renderer_set_environment(renderer, NULL, error);

    sn_renderer_drop_models(renderer, false);
    renderer->preparation++;
    renderer->plan = (sn_plan){.computes = sn_renderer_chooses_compute(renderer, frame)};
    renderer->plan.lighting = frame->lighting.has_lights ? LIGHTING_LIGHTS : 0;
    renderer->plan.lighting |= frame->lighting.has_shadows ? LIGHTING_SHADOWS : 0;
    renderer->bins.count = 0;
    sn_table_clear(&renderer->bin_table);
    if (status == SN_OK) {
        status = sn_renderer_prepare_crowds(renderer, frame, error);
    }
    if (status == SN_OK) {
        status = sn_renderer_prepare_shadows(renderer, frame, error);
    }
    for (uint32_t i = 0; status == SN_OK && i < frame->shapes.count; i++) {
        status = prepare_shape(renderer, &frame->shapes.items[i], &renderer->shapes.items[i], error);
    }
    if (status == SN_OK) {
        status = prepare_passes(renderer, frame, error);
    }
    status = sn_renderer_submit(renderer, status, error);
    if (status == SN_OK) {
        renderer->good_preparation = renderer->preparation;
    } else {
        sn_renderer_drop_content(renderer, renderer->preparation, 0);
    }
    return status;
}
