// Depth, normals and masks. docs/datasets.md states what their pixels mean.
#include "job/shot.h"

#include <sinew/pick.h>

#include <stdlib.h>

#define SURVEYED_PASSES \
    (1u << JOB_PASS_DEPTH | 1u << JOB_PASS_NORMALS | 1u << JOB_PASS_INSTANCES | 1u << JOB_PASS_MATERIALS)

#define LARGEST_MASK_NUMBER 0xffffffu

uint32_t* shot_number_instances(const subject* model) {
    uint32_t node_count = sn_model_get_counts(model->model)->nodes;
    uint32_t* numbers = sn_alloc_zeroed(model->context, node_count, sizeof *numbers);
    for (uint32_t i = 0, next = 1; numbers && i < node_count; i++) {
        const sn_node* node = sn_model_get_node(model->model, (sn_node_id){i});
        if (node->mesh.index != SN_NONE) {
            numbers[i] = next;
            next += SN_MAX(node->copy_count, 1);
        }
    }
    return numbers;
}

// A material keeps its number whatever outfit it wears.
static uint64_t get_numbers(const subject* model, const uint32_t* instance_numbers, uint64_t tag) {
    sn_scene_part part;
    if (!sn_scene_find_part(model->scene, tag, &part)) {
        return 0;
    }
    sn_material_id material =
        sn_primitive_get_material(sn_model_get_primitive(part.model, part.primitive), model->variant);
    uint64_t position =
        material.index == SN_NONE ? sn_model_get_counts(part.model)->materials : material.index;
    return (position + 1) << 32 |
           (instance_numbers[part.node.index] + (part.copy == SN_NONE ? 0 : part.copy));
}

static void replace_tags(sn_survey* survey, const subject* model, const uint32_t* instance_numbers) {
    uint64_t tag = 0, numbers = 0;
    for (size_t i = 0; i < (size_t)survey->width * survey->height; i++) {
        if (survey->tags[i] != tag) {
            tag = survey->tags[i];
            numbers = get_numbers(model, instance_numbers, tag);
        }
        survey->tags[i] = numbers;
    }
}

sn_status shot_start_passes(shot* s, const plan* p, sn_readback* readback, const uint32_t* instance_numbers,
                            sn_diagnostic* error) {
    const job* j = p->job;
    bool surveys = j->shots.passes & SURVEYED_PASSES;
    sn_status status = surveys ? sn_readback_start_survey(readback, j->stage.frame, error) : SN_OK;
    if (status == SN_OK && j->shots.passes & 1u << JOB_PASS_JSON) {
        status = shot_annotate(s, p, instance_numbers, error);
    }
    return status;
}

sn_status shot_finish(shot* s, const job* j, sn_readback* readback, const uint32_t* instance_numbers,
                      sn_diagnostic* error) {
    sn_status status = sn_readback_finish(readback, &s->picture, error);
    if (status == SN_OK && j->shots.passes & SURVEYED_PASSES) {
        status = sn_readback_finish_survey(readback, &s->survey, error);
        replace_tags(&s->survey, &j->model, instance_numbers);
    }
    return status;
}

static void fill_floats(const sn_survey* survey, job_pass pass, sn_vec4* pixels) {
    for (size_t i = 0; i < (size_t)survey->width * survey->height; i++) {
        sn_survey_point point = survey->points[i];
        sn_vec3 value =
            pass == JOB_PASS_NORMALS ? point.normal : (sn_vec3){point.depth, point.depth, point.depth};
        pixels[i] = (sn_vec4){value.x, value.y, value.z, survey->tags[i] != 0};
    }
}

static sn_status fill_mask(const sn_survey* survey, job_pass pass, uint8_t* bytes, sn_diagnostic* error) {
    for (size_t i = 0; i < (size_t)survey->width * survey->height; i++) {
        uint32_t number = (uint32_t)(survey->tags[i] >> (pass == JOB_PASS_MATERIALS ? 32 : 0));
        if (number > LARGEST_MASK_NUMBER) {
            return SN_FAIL(error, SN_ERROR_LIMIT, "a mask can tell only %u things apart",
                           LARGEST_MASK_NUMBER);
        }
        *bytes++ = (uint8_t)number;
        *bytes++ = (uint8_t)(number >> 8);
        *bytes++ = (uint8_t)(number >> 16);
        *bytes++ = UINT8_MAX;
    }
    return SN_OK;
}

sn_status shot_save(const shot* s, sn_context* context, job_pass pass, const char* path,
                    sn_diagnostic* error) {
    if (pass == JOB_PASS_COLOR) {
        return sn_image_save_png(context, &s->picture, path, error);
    }
    if (pass == JOB_PASS_JSON) {
        return sn_file_write(path, s->annotation, s->annotation_size, error);
    }
    bool is_mask = pass == JOB_PASS_INSTANCES || pass == JOB_PASS_MATERIALS;
    sn_image image;
    sn_status status = sn_image_allocate(context, is_mask ? SN_PIXEL_RGBA8 : SN_PIXEL_RGBA32F,
                                         s->survey.width, s->survey.height, &image, error);
    if (status == SN_OK && is_mask) {
        status = fill_mask(&s->survey, pass, image.pixels, error);
        status = status == SN_OK ? sn_image_save_png(context, &image, path, error) : status;
    } else if (status == SN_OK) {
        fill_floats(&s->survey, pass, image.pixels);
        status = sn_image_save_exr(context, &image, path, error);
    }
    sn_image_free(context, &image);
    return status;
}

void shot_free(shot* s, sn_context* context) {
    sn_image_free(context, &s->picture);
    sn_survey_free(context, &s->survey);
    free(s->annotation);
    *s = (shot){0};
}
