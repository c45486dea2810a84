// Preparation: finding, or else compiling, all that each shape of a frame is drawn with.
#include "render/renderer.h"

static sn_status prepare_map(sn_renderer* renderer, const sn_frame_shape* shape, sn_map map,
                             sn_prepared_shape* prepared, sn_diagnostic* error) {
    const sn_material_map* wanted = &sn_model_get_material(shape->material_model, shape->material)->maps[map];
    const sn_texture* texture = sn_model_get_texture(shape->material_model, wanted->texture);
    prepared->textures[map] = renderer->white;
    prepared->samplers[map] = renderer->clamping_sampler;
    if (!texture || texture->image.index == SN_NONE) {
        return SN_OK;
    }
    prepared->second_uv_maps |= wanted->uv_set << map;
    prepared->anisotropic_maps |= (uint32_t)sn_sampler_is_anisotropic(&texture->sampler) << map;
    bool srgb = map == SN_MAP_BASE_COLOR || map == SN_MAP_EMISSIVE;
    sn_status status = sn_renderer_use_image(renderer, shape->material_model, texture->image, srgb,
                                             &prepared->textures[map], error);
    return status == SN_OK ? sn_sampler_compile(renderer, &texture->sampler, &prepared->samplers[map], error)
                           : status;
}

static uint32_t get_material_features(const sn_renderer* renderer, const sn_material* material,
                                      const sn_prepared_shape* prepared) {
    uint32_t features = prepared->second_uv_maps ? FEATURE_SECOND_UV : 0;
    features |= material->alpha_mode == SN_ALPHA_MASK ? FEATURE_ALPHA_MASK : 0;
    features |= material->alpha_mode == SN_ALPHA_BLEND ? FEATURE_ALPHA_BLEND : 0;
    features |= sn_gpu_get_info(renderer->gpu)->has_anisotropy ? 0 : FEATURE_OWN_ANISOTROPY;
    // The base colour map is always read, so textured and untextured materials share their pipelines.
    for (int map = SN_MAP_BASE_COLOR + 1; map < SN_MAP_COUNT; map++) {
        features |= prepared->textures[map] != renderer->white ? FEATURE_FIRST_MAP << map : 0;
    }
    return features;
}

static sn_pipeline_key get_forward_key(const sn_primitive* primitive, bool skinned, uint32_t features) {
    static const sn_gpu_topology topologies[] = {
        [SN_TRIANGLES] = SN_GPU_TRIANGLES, [SN_LINES] = SN_GPU_LINES, [SN_POINTS] = SN_GPU_POINTS};
    const uint32_t normal_map = FEATURE_FIRST_MAP << SN_MAP_NORMAL;
    features |= skinned ? FEATURE_SKIN : 0;
    features |= skinned && primitive->influence_count > 4 ? FEATURE_MANY_INFLUENCES : 0;
    features |= primitive->target_count > 0 ? FEATURE_MORPH : 0;
    features |= primitive->normals ? FEATURE_NORMALS : 0;
    features |= primitive->tangents && (features & normal_map) ? FEATURE_TANGENTS : 0;
    features |= primitive->colors ? FEATURE_COLORS : 0;
    features |= primitive->topology == SN_POINTS ? FEATURE_POINTS : 0;
    // As glTF asks: points and lines have no face to take a normal from.
    features |= primitive->topology != SN_TRIANGLES && !primitive->normals ? FEATURE_UNLIT : 0;
    return (sn_pipeline_key){SN_PROGRAM_FORWARD, topologies[primitive->topology], {features}};
}

static sn_status prepare_shape(sn_renderer* renderer, const sn_frame_shape* shape,
                               sn_prepared_shape* prepared, sn_diagnostic* error) {
    const sn_material* material = sn_model_get_material(shape->material_model, shape->material);
    *prepared = (sn_prepared_shape){.double_sided = material->double_sided};
    sn_status status =
        sn_renderer_use_primitive(renderer, shape->model, shape->primitive, &prepared->primitive, error);
    for (sn_map map = 0; status == SN_OK && map < SN_MAP_COUNT; map++) {
        status = prepare_map(renderer, shape, map, prepared, error);
    }
    if (status != SN_OK) {
        return status;
    }
    sn_pipeline_key key =
        get_forward_key(&shape->model->primitives.items[shape->primitive.index], shape->skinned,
                        get_material_features(renderer, material, prepared));
    return sn_renderer_get_pipeline(renderer, &key, &prepared->pipeline, error);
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
    for (uint32_t i = 0; status == SN_OK && i < frame->shapes.count; i++) {
        status = prepare_shape(renderer, &frame->shapes.items[i], &renderer->shapes.items[i], error);
    }
    if (status == SN_OK) {
        sn_pipeline_key key = sn_renderer_get_output_key(renderer, &frame->view);
        status = sn_renderer_get_pipeline(renderer, &key, &renderer->output_pipeline, error);
    }
    status = sn_renderer_submit(renderer, status, error);
    if (status == SN_OK) {
        renderer->good_preparation = renderer->preparation;
    } else {
        sn_renderer_drop_content(renderer, renderer->preparation, 0);
    }
    return status;
}
