// Which primitives and images of which models are on the GPU, and dropping them again.
#include "render/renderer.h"

// NULL if memory ran out. The pointer holds until another model is added.
static sn_compiled_model* get_compiled_model(sn_renderer* renderer, const sn_model* model) {
    uint32_t index = renderer->recent_model;
    if (index >= renderer->models.count || renderer->models.items[index].model != model) {
        index = renderer->recent_model = sn_table_find(&renderer->model_table, &model);
    }
    if (index != SN_NONE) {
        return &renderer->models.items[index];
    }
    sn_compiled_model made = {model, SN_FORM_COUNT * model->primitives.count,
                              2 * (model->images.count + model->textures.count), NULL, NULL};
    made.primitives = sn_alloc_zeroed(renderer->context, made.primitive_count, sizeof *made.primitives);
    made.images = sn_alloc_zeroed(renderer->context, made.image_count, sizeof *made.images);
    index = renderer->models.count;
    if (!made.primitives || !made.images ||
        !SN_ARRAY_RESERVE(renderer->context, renderer->models, (size_t)index + 1) ||
        !sn_table_put(&renderer->model_table, &model, index)) {
        sn_free(renderer->context, made.primitives);
        sn_free(renderer->context, made.images);
        return NULL;
    }
    sn_model_watch(model);
    renderer->models.items[renderer->models.count++] = made;
    return &renderer->models.items[index];
}

sn_status sn_renderer_use_primitive(sn_renderer* renderer, const sn_model* model, sn_primitive_id id,
                                    sn_form form, const sn_compiled_primitive** primitive,
                                    sn_diagnostic* error) {
    sn_compiled_model* compiled_model = get_compiled_model(renderer, model);
    if (!compiled_model) {
        return sn_fail_memory(error);
    }
    sn_compiled_primitive** compiled = &compiled_model->primitives[SN_FORM_COUNT * id.index + form];
    sn_status status = *compiled ? SN_OK
                                 : sn_primitive_compile(renderer, model, &model->primitives.items[id.index],
                                                        form, compiled, error);
    if (*compiled) {
        (*compiled)->use.last = renderer->preparation;
    }
    *primitive = *compiled;
    return status;
}

static sn_status compile_texture(sn_renderer* renderer, const sn_model* model, const sn_texture* source,
                                 bool srgb, sn_gpu_texture** texture, sn_diagnostic* error) {
    if (source->layer_count <= 1) {
        return sn_image_compile(renderer, &model->images.items[source->image.index].image, 1, srgb, texture,
                                error);
    }
    sn_image* layers = sn_alloc(renderer->context, source->layer_count, sizeof *layers);
    if (!layers) {
        return sn_fail_memory(error);
    }
    for (uint32_t i = 0; i < source->layer_count; i++) {
        layers[i] = model->images.items[source->layers[i].index].image;
    }
    sn_status status = sn_image_compile(renderer, layers, source->layer_count, srgb, texture, error);
    sn_free(renderer->context, layers);
    return status;
}

sn_status sn_renderer_use_texture(sn_renderer* renderer, const sn_model* model, sn_texture_id id, bool srgb,
                                  sn_gpu_texture** texture, sn_diagnostic* error) {
    sn_compiled_model* compiled_model = get_compiled_model(renderer, model);
    if (!compiled_model) {
        return sn_fail_memory(error);
    }
    const sn_texture* source = &model->textures.items[id.index];
    uint32_t index = source->layer_count > 1 ? model->images.count + id.index : source->image.index;
    sn_compiled_image* compiled = &compiled_model->images[2 * index + srgb];
    compiled->use.last = renderer->preparation;
    sn_status status = compiled->texture ? SN_OK : sn_pace_take_turn(&renderer->pace);
    if (status == SN_OK && !compiled->texture) {
        compiled->use.made = renderer->preparation;
        status = compile_texture(renderer, model, source, srgb, &compiled->texture, error);
        renderer->stats.texture_count += compiled->texture != NULL;
    }
    *texture = compiled->texture;
    return status;
}

static void drop_from_model(sn_renderer* renderer, sn_compiled_model* model, uint64_t made_from,
                            uint64_t used_before) {
    for (uint32_t i = 0; i < model->primitive_count; i++) {
        const sn_compiled_primitive* primitive = model->primitives[i];
        if (primitive && (primitive->use.made >= made_from || primitive->use.last < used_before)) {
            sn_primitive_drop(renderer, &model->primitives[i]);
        }
    }
    for (uint32_t i = 0; i < model->image_count; i++) {
        sn_compiled_image* image = &model->images[i];
        if (image->texture && (image->use.made >= made_from || image->use.last < used_before)) {
            sn_gpu_destroy_texture(renderer->gpu, image->texture);
            image->texture = NULL;
            renderer->stats.texture_count--;
        }
    }
}

void sn_renderer_drop_content(sn_renderer* renderer, uint64_t made_from, uint64_t used_before) {
    sn_renderer_drop_crowds(renderer, made_from, used_before);
    for (uint32_t i = 0; i < renderer->models.count; i++) {
        drop_from_model(renderer, &renderer->models.items[i], made_from, used_before);
    }
}

void sn_renderer_drop_models(sn_renderer* renderer, bool all) {
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < renderer->models.count; i++) {
        sn_compiled_model* model = &renderer->models.items[i];
        if (!all && sn_model_is_alive(model->model)) {
            renderer->models.items[kept_count++] = *model;
            continue;
        }
        drop_from_model(renderer, model, 0, 0);
        sn_free(renderer->context, model->primitives);
        sn_free(renderer->context, model->images);
        sn_model_unwatch(model->model);
    }
    if (kept_count == renderer->models.count) {
        return;
    }
    // The table has held more than this, so it need not grow and cannot fail.
    renderer->models.count = kept_count;
    sn_table_clear(&renderer->model_table);
    for (uint32_t i = 0; i < kept_count; i++) {
        sn_table_put(&renderer->model_table, &renderer->models.items[i].model, i);
    }
}

void sn_renderer_trim(sn_renderer* renderer) {
    sn_pace_drop_job(&renderer->pace);
    sn_renderer_drop_models(renderer, false);
    sn_renderer_drop_content(renderer, UINT64_MAX, renderer->good_preparation);
}
