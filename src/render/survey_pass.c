// The survey: a frame drawn once more, for the depth, the normal and the tag of each pixel.
#include "render/readback.h"

#include "forward.vert.h"
#include "survey.frag.h"

static const sn_program survey_program = {
    .vertex = SN_GPU_SHADER(forward_vert),
    .fragment = SN_GPU_SHADER(survey_frag),
    .color_count = SN_SURVEY_TARGET_COUNT,
    .colors = {{SN_GPU_RGBA32F, SN_GPU_REPLACE},
               {SN_GPU_R32UI, SN_GPU_REPLACE},
               {SN_GPU_R32UI, SN_GPU_REPLACE}},
};

// Makes a prepared shape one that the forward pass draws for the survey. The next frame prepares it anew.
static sn_status convert_shape(sn_renderer* renderer, const sn_frame_shape* shape,
                               sn_prepared_shape* prepared, sn_diagnostic* error) {
    if (renderer->plan.computes && prepared->layer == SN_LAYER_SOLID) {
        sn_status status = sn_renderer_use_primitive(renderer, shape->model, shape->primitive, SN_FORM_OWN,
                                                     &prepared->primitive, error);
        if (status != SN_OK) {
            return status;
        }
        prepared->shading.page = prepared->primitive->page;
    }
    prepared->layer = SN_LAYER_SOLID;
    prepared->debug = SN_DEBUG_NONE;

    sn_topology topology = shape->model->primitives.items[shape->primitive.index].topology;
    uint32_t cutting = prepared->features & FEATURE_ALPHA_BLEND ? FEATURE_ALPHA_MASK : 0;
    sn_pipeline_key key = {
        .program = &survey_program,
        .topology = topology == SN_TRIANGLES ? SN_GPU_TRIANGLES
                    : topology == SN_LINES   ? SN_GPU_LINES
                                             : SN_GPU_POINTS,
        .sample_count = 1,
        .constants[CONSTANT_VARIANT] = prepared->features | cutting,
        .constants[CONSTANT_MAPS] = prepared->maps & 1u << SN_MAP_NORMAL,
    };
    return sn_renderer_get_pipeline(renderer, &key, &prepared->shading.pipeline, error);
}

static sn_status prepare(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error) {
    sn_status status = sn_renderer_prepare(renderer, frame, error);
    if (status != SN_OK) {
        return status;
    }
    for (uint32_t i = 0; status == SN_OK && i < frame->shapes.count; i++) {
        if (!frame->shapes.items[i].in_crowd) {
            status = convert_shape(renderer, &frame->shapes.items[i], &renderer->shapes.items[i], error);
        }
    }
    status = sn_renderer_submit(renderer, status, error);
    if (status != SN_OK) {
        sn_renderer_drop_content(renderer, renderer->preparation, 0);
    }
    return status;
}

static sn_status make_targets(sn_gpu* gpu, const sn_view* view, sn_gpu_pass_desc* pass,
                              sn_diagnostic* error) {
    sn_gpu_texture_desc desc = {SN_GPU_DEPTH32F, SN_GPU_TARGET, .width = view->width, .height = view->height};
    sn_status status = sn_gpu_create_texture(gpu, &desc, &pass->depth, error);
    for (int i = 0; status == SN_OK && i < SN_SURVEY_TARGET_COUNT; i++) {
        desc.format = survey_program.colors[i].format;
        status = sn_gpu_create_texture(gpu, &desc, &pass->colors[i], error);
    }
    return status;
}

static sn_status draw(sn_readback* readback, const sn_frame* frame, const sn_gpu_pass_desc* pass,
                      sn_diagnostic* error) {
    sn_renderer* renderer = readback->renderer;
    sn_status status = sn_renderer_record(renderer, error);
    if (status != SN_OK) {
        return status;
    }
    renderer->failure.code = SN_OK;
    uint32_t draw_count = renderer->stats.draw_count;
    sn_renderer_upload_frame(renderer, frame);
    sn_renderer_upload_view(renderer, frame, &frame->camera);
    sn_gpu_begin_pass(renderer->gpu, pass);
    renderer->forward = SN_FORWARD_OPEN;
    sn_renderer_forward_entities(renderer, frame, SN_LAYER_SOLID);
    sn_gpu_end_pass(renderer->gpu);
    // In the same submission: only two can be in flight, so more of them would wait for this one.
    for (int i = 0; i < SN_SURVEY_TARGET_COUNT; i++) {
        sn_gpu_record_download(renderer->gpu, pass->colors[i], &readback->survey_downloads[i]);
    }
    renderer->stats.draw_count = draw_count;
    if (renderer->failure.code != SN_OK) {
        status = SN_FAIL(error, renderer->failure.code, "%s", renderer->failure.message);
    }
    return sn_renderer_submit(renderer, status, error);
}

sn_status sn_readback_start_survey(sn_readback* readback, const sn_frame* frame, sn_diagnostic* error) {
    sn_renderer* renderer = readback->renderer;
    sn_gpu_pass_desc pass = {0};
    sn_status status = prepare(renderer, frame, error);
    status = status == SN_OK ? make_targets(renderer->gpu, &frame->view, &pass, error) : status;
    status = status == SN_OK ? draw(readback, frame, &pass, error) : status;
    for (int i = 0; i < SN_SURVEY_TARGET_COUNT; i++) {
        sn_gpu_destroy_texture(renderer->gpu, pass.colors[i]);
    }
    sn_gpu_destroy_texture(renderer->gpu, pass.depth);
    readback->survey_width = frame->view.width;
    readback->survey_height = frame->view.height;
    readback->has_survey = status == SN_OK;
    return status;
}

// `halves` is working memory: two words for each pixel.
static sn_status fill_survey(sn_readback* readback, sn_survey* survey, uint32_t* halves,
                             sn_diagnostic* error) {
    size_t count = (size_t)survey->width * survey->height;
    void* const pixels[SN_SURVEY_TARGET_COUNT] = {[SN_SURVEY_POINTS] = survey->points,
                                                  [SN_SURVEY_TAGS_LOW] = halves,
                                                  [SN_SURVEY_TAGS_HIGH] = halves + count};
    readback->has_survey = false;
    sn_status status = SN_OK;
    for (int i = 0; status == SN_OK && i < SN_SURVEY_TARGET_COUNT; i++) {
        status =
            sn_gpu_finish_download(readback->renderer->gpu, &readback->survey_downloads[i], pixels[i], error);
    }
    for (size_t i = 0; status == SN_OK && i < count; i++) {
        survey->tags[i] = (uint64_t)halves[count + i] << 32 | halves[i];
    }
    return status;
}

sn_status sn_readback_finish_survey(sn_readback* readback, sn_survey* survey, sn_diagnostic* error) {
    *survey = (sn_survey){0};
    if (!readback->has_survey) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "no survey is on its way: start one first");
    }
    sn_context* context = readback->renderer->context;
    *survey = (sn_survey){.width = readback->survey_width, .height = readback->survey_height};
    size_t count = (size_t)survey->width * survey->height;
    survey->points = sn_alloc(context, count, sizeof *survey->points);
    survey->tags = sn_alloc(context, count, sizeof *survey->tags);
    uint32_t* halves = sn_alloc(context, 2 * count, sizeof *halves);
    sn_status status = survey->points && survey->tags && halves ? fill_survey(readback, survey, halves, error)
                                                                : sn_fail_memory(error);
    sn_free(context, halves);
    if (status != SN_OK) {
        sn_survey_free(context, survey);
    }
    return status;
}

void sn_survey_free(sn_context* context, sn_survey* survey) {
    sn_free(context, survey->points);
    sn_free(context, survey->tags);
    *survey = (sn_survey){0};
}
