// Preparation: finding, or else compiling, all that each shape of a frame is drawn with.
#include "render/renderer.h"

static uint32_t get_geometry_features(const sn_frame_shape* shape, const sn_primitive* primitive,
                                      bool needs_tangents) {
    uint32_t features = shape->skinned ? FEATURE_SKIN : 0;
    features |= shape->skinned && primitive->influence_count > 4 ? FEATURE_MANY_INFLUENCES : 0;
    features |= shape->in_crowd ? FEATURE_TINT : 0;
    features |= primitive->target_count > 0 ? FEATURE_MORPH : 0;
    features |= primitive->normals ? FEATURE_NORMALS : 0;
    features |= primitive->tangents && needs_tangents ? FEATURE_TANGENTS : 0;
    features |= primitive->colors ? FEATURE_COLORS : 0;
    features |= primitive->topology == SN_POINTS ? FEATURE_POINTS : 0;
    // As glTF asks: points and lines have no face to take a normal from.
    features |= primitive->topology != SN_TRIANGLES && !primitive->normals ? FEATURE_UNLIT : 0;
    return features;
}

static sn_layer choose_layer(const sn_view* view, const sn_frame_shape* shape, const sn_material* material,
                             bool is_triangles) {
    bool is_blended = material->alpha_mode == SN_ALPHA_BLEND;
    if (shape->features & SN_FEATURE_TRANSMISSION) {
        return is_blended ? SN_LAYER_BLENDED_GLASS : SN_LAYER_GLASS;
    }
    if (is_blended) {
        return sn_view_sorts(view, shape) ? SN_LAYER_BLENDED : SN_LAYER_OIT;
    }
    return is_triangles ? SN_LAYER_SOLID : SN_LAYER_THIN;
}

static sn_form choose_form(const sn_renderer* renderer, const sn_frame_shape* shape, sn_layer layer) {
    if (layer != SN_LAYER_SOLID) {
        bool is_triangles = shape->model->primitives.items[shape->primitive.index].topology == SN_TRIANGLES;
        return layer == SN_LAYER_GLASS && is_triangles && shape->in_crowd ? SN_FORM_LEVELS : SN_FORM_OWN;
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
                              FEATURE_OWN_ANISOTROPY | FEATURE_TINT | FEATURE_UV_TRANSFORMS |
                              FEATURE_TEXTURE_LAYERS;
    features &= features & FEATURE_ALPHA_MASK ? for_position | for_mask : for_position;
    return (sn_pipeline_key){.constants[CONSTANT_VARIANT] = features};
}

// Those of one that shades it.
static sn_pipeline_key get_shading_key(const sn_renderer* renderer, const sn_prepared_shape* prepared) {
    return (sn_pipeline_key){
        .constants[CONSTANT_VARIANT] = prepared->features,
        .constants[CONSTANT_MAPS] = prepared->maps,
        .constants[CONSTANT_EXTENSIONS] = prepared->extensions,
        .constants[CONSTANT_LIGHTING] = renderer->plan.lighting,
    };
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
                                const sn_prepared_shape* prepared, sn_diagnostic* error) {
    uint32_t features = prepared->features;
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

static sn_status find_compute_pipelines(sn_renderer* renderer, sn_prepared_shape* prepared,
                                        sn_diagnostic* error) {
    sn_status status = prepare_rasterizing(
        renderer, prepared,
        get_coverage_key(prepared->masked ? prepared->features : prepared->features & ~FEATURE_ALPHA_MASK),
        error);
    sn_pipeline_key key = get_shading_key(renderer, prepared);
    key.program = prepared->extensions ? &sn_shade_program : &sn_plain_shade_program;
    key.constants[CONSTANT_VARIANT] &= ~FEATURE_ALPHA_MASK;
    sn_shape_choose_debug_program(prepared, true, &key);
    return status == SN_OK ? sn_renderer_get_pipeline(renderer, &key, &prepared->shading.pipeline, error)
                           : status;
}

// Neighbours among the shapes mostly have the same pipelines, which spares looking them up.
static bool copy_pipelines(const sn_renderer* renderer, sn_prepared_shape* prepared) {
    const sn_prepared_shape* before = prepared == renderer->shapes.items ? NULL : prepared - 1;
    if (!before || before->layer != prepared->layer || before->features != prepared->features ||
        before->maps != prepared->maps || before->extensions != prepared->extensions ||
        before->masked != prepared->masked || before->debug != prepared->debug) {
        return false;
    }
    prepared->cluster_pipeline = before->cluster_pipeline;
    prepared->queue_pipeline = before->queue_pipeline;
    prepared->shading.pipeline = before->shading.pipeline;
    return true;
}

static sn_status prepare_for_compute(sn_renderer* renderer, sn_prepared_shape* prepared,
                                     sn_diagnostic* error) {
    sn_status status =
        copy_pipelines(renderer, prepared) ? SN_OK : find_compute_pipelines(renderer, prepared, error);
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

static sn_status prepare_shape(sn_renderer* renderer, const sn_frame* frame, const sn_frame_shape* shape,
                               sn_prepared_shape* prepared, sn_diagnostic* error) {
    static const sn_gpu_topology topologies[] = {
        [SN_TRIANGLES] = SN_GPU_TRIANGLES, [SN_LINES] = SN_GPU_LINES, [SN_POINTS] = SN_GPU_POINTS};
    const sn_primitive* primitive = &shape->model->primitives.items[shape->primitive.index];
    const sn_material* material = sn_model_get_material(shape->material_model, shape->material);
    bool is_triangles = primitive->topology == SN_TRIANGLES;
    *prepared = (sn_prepared_shape){
        .layer = choose_layer(&frame->view, shape, material, is_triangles),
        .is_triangles = is_triangles,
        .double_sided = material->double_sided,
        .masked = material->alpha_mode == SN_ALPHA_MASK,
    };
    sn_shape_prepare_debug_view(&frame->view, shape, prepared);
    renderer->plan.layers |= prepared->layer;
    sn_form form = choose_form(renderer, shape, prepared->layer);
    sn_status status = sn_renderer_use_primitive(renderer, shape->model, shape->primitive, form,
                                                 &prepared->primitive, error);
    if (status == SN_OK) {
        status = sn_renderer_prepare_material(renderer, frame, shape, prepared, error);
    }
    if (status != SN_OK) {
        return status;
    }

    prepared->shading.page = prepared->primitive->page;
    prepared->features |= get_geometry_features(shape, primitive, sn_shape_needs_tangents(prepared));
    if (renderer->plan.lighting & LIGHTING_SHADOWS) {
        status = prepare_caster(renderer, shape, prepared, error);
        if (status != SN_OK) {
            return status;
        }
    }
    if (renderer->plan.computes && prepared->layer == SN_LAYER_SOLID) {
        return prepare_for_compute(renderer, prepared, error);
    }
    sn_pipeline_key key = get_shading_key(renderer, prepared);
    key.program = prepared->layer == SN_LAYER_OIT          ? &sn_oit_program
                  : material->alpha_mode == SN_ALPHA_BLEND ? &sn_blended_program
                  : prepared->extensions                   ? &sn_forward_program
                                                           : &sn_plain_forward_program;
    sn_shape_choose_debug_program(prepared, false, &key);
    key.topology = topologies[primitive->topology];
    return sn_renderer_get_pipeline(renderer, &key, &prepared->shading.pipeline, error);
}

// The programs that belong to no one shape.
static sn_status prepare_passes(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error) {
    sn_status status = sn_renderer_prepare_levels(renderer, frame, error);
    status = status == SN_OK ? sn_renderer_prepare_lights(renderer, frame, error) : status;
    status = status == SN_OK ? sn_renderer_prepare_ground(renderer, frame, error) : status;
    status = status == SN_OK ? sn_renderer_prepare_glass(renderer, error) : status;
    status = status == SN_OK ? sn_renderer_prepare_raster_pass(renderer, error) : status;
    status = status == SN_OK ? sn_renderer_prepare_forward_pass(renderer, error) : status;
    status = status == SN_OK ? sn_renderer_prepare_transparency(renderer, frame, error) : status;
    status = status == SN_OK ? sn_renderer_prepare_store(renderer, &frame->view, error) : status;
    return status == SN_OK ? sn_renderer_prepare_output_pass(renderer, frame, error) : status;
}

static sn_status prepare(sn_renderer* renderer, const sn_frame* frame, sn_pace_step step, float* progress,
                         sn_diagnostic* error) {
    if (sn_frame_check_filled(frame, error) != SN_OK) {
        return SN_ERROR_INVALID_ARGUMENT;
    }
    if (!SN_ARRAY_RESIZE(renderer->context, renderer->shapes, frame->shapes.count)) {
        return sn_fail_memory(error);
    }
    sn_status status = renderer->environment.textures[SN_PANORAMA]
                           ? SN_OK
                           : sn_renderer_set_environment(renderer, NULL, error);

    sn_renderer_drop_models(renderer, false);
    renderer->preparation++;
    renderer->pace.step = step;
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
    uint32_t done = 0;
    while (status == SN_OK && done < frame->shapes.count) {
        status =
            prepare_shape(renderer, frame, &frame->shapes.items[done], &renderer->shapes.items[done], error);
        done += status == SN_OK;
    }
    if (status == SN_OK) {
        status = prepare_passes(renderer, frame, error);
    }
    bool has_stopped = renderer->pace.step.has_stopped;
    renderer->pace.step = (sn_pace_step){0};
    status = sn_renderer_submit(renderer, has_stopped ? SN_OK : status, error);
    if (status != SN_OK) {
        sn_renderer_drop_content(renderer, renderer->preparation, 0);
    } else if (has_stopped) {
        *progress = 0.95f * (float)done / (float)SN_MAX(frame->shapes.count, 1); // the rest is the passes'
    } else {
        *progress = 1;
        renderer->good_preparation = renderer->preparation;
    }
    return status;
}

sn_status sn_renderer_prepare(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error) {
    float progress;
    return prepare(renderer, frame, (sn_pace_step){0}, &progress, error);
}

sn_status sn_renderer_prepare_step(sn_renderer* renderer, const sn_frame* frame, double seconds,
                                   float* progress, sn_diagnostic* error) {
    *progress = 0;
    if (!(seconds >= 0)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a step of preparing cannot last %g seconds",
                       seconds);
    }
    return prepare(renderer, frame, (sn_pace_step){.is_limited = true, .seconds = seconds}, progress, error);
}
