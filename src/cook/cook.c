// The public cooking call, and the order of its steps.
#include "cook/cook.h"

#include "base/table.h"
#include "formats/cooked/cooked.h"

#include <string.h>

// Raise this when a change makes the same input cook to other bytes, so that older output is not skipped.
#define COOKING_REVISION 1

// Levels of detail are fitted to the images and clips, so they come before these lose anything.
static sn_status (*const steps[])(sn_cook* cook, sn_diagnostic* error) = {
    sn_cook_geometry,
    sn_cook_images,
    sn_cook_clips,
};

// End the cook whatever the outcome.
static sn_status begin(sn_cook* cook, const sn_model* model, const sn_cook_options* options,
                       sn_diagnostic* error) {
    *cook = (sn_cook){.context = model->context,
                      .source = model,
                      .options = SN_COOK_OPTIONS_INIT,
                      .draft.context = model->context,
                      .report = SN_COOK_REPORT_INIT};
    size_t content = offsetof(sn_model, asset);
    memcpy((char*)&cook->draft + content, (const char*)model + content, sizeof *model - content);
    sn_status status = sn_options_read(&cook->options, options, "sn_cook_options", error);
    if (status != SN_OK) {
        return status;
    }
    if ((uint32_t)cook->options.format > SN_COOK_FORGE) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the format to cook to is not a known one");
    }
    uint32_t count = sn_context_get_thread_count(cook->context);
    cook->arenas = sn_alloc(cook->context, count, sizeof *cook->arenas);
    for (uint32_t i = 0; cook->arenas && i < count; i++) {
        cook->arenas[i] = (sn_arena){.context = cook->context};
    }
    return cook->arenas ? SN_OK : sn_fail_memory(error);
}

static void end(sn_cook* cook) {
    for (uint32_t i = 0; cook->arenas && i < sn_context_get_thread_count(cook->context); i++) {
        sn_arena_free(&cook->arenas[i]);
    }
    sn_free(cook->context, cook->arenas);
    sn_model_release(cook->compressed);
}

static sn_cook_sizes get_sizes(const sn_cooked_outline* outline) {
    const uint64_t* bytes = outline->part_bytes;
    sn_cook_sizes sizes = {bytes[SN_PART_GEOMETRY], bytes[SN_PART_LEVELS], bytes[SN_PART_PIXELS],
                           bytes[SN_PART_CLIPS], 0};
    for (int part = 0; part < SN_PART_COUNT; part++) {
        sizes.total += bytes[part];
    }
    return sizes;
}

// The recipe is a hash of all that decides the output's bytes.
static sn_status study_source(sn_cook* cook, uint64_t* recipe, sn_diagnostic* error) {
    sn_cooked_outline outline;
    sn_status status = sn_cooked_measure(cook->source, &outline, error);
    cook->report.source = get_sizes(&outline);
    const double settings[] = {COOKING_REVISION, cook->options.lossless,
                               cook->options.lossless ? 0 : cook->options.clip_bound};
    *recipe = sn_hash(settings, sizeof settings, outline.content_hash);
    return status;
}

static sn_status make_file(sn_cook* cook, uint64_t recipe, sn_file* file, sn_diagnostic* error) {
    sn_status status = SN_OK;
    for (size_t i = 0; status == SN_OK && i < SN_COUNT_OF(steps); i++) {
        status = steps[i](cook, error);
    }
    sn_cooked_outline outline = {0};
    status = status == SN_OK ? sn_cooked_write(&cook->draft, recipe, file, &outline, error) : status;
    cook->report.cooked = get_sizes(&outline);
    return status;
}

static sn_status write_cooked(sn_cook* cook, const char* path, uint64_t recipe, sn_diagnostic* error) {
    if (cook->options.format == SN_COOK_FORGE) {
        return sn_cook_forge(cook, path, error);
    }
    if (cook->options.skip_unchanged && sn_cooked_is_current(cook->context, path, recipe)) {
        cook->report.skipped = true;
        return SN_OK;
    }
    sn_file file = {0};
    sn_status status = make_file(cook, recipe, &file, error);
    status = status == SN_OK ? sn_file_write(path, file.bytes, file.size, error) : status;
    sn_free(cook->context, file.bytes);
    return status;
}

sn_status sn_model_cook_to_memory(const sn_model* model, const sn_cook_options* options, sn_file* file,
                                  sn_diagnostic* error) {
    *file = (sn_file){0};
    sn_cook cook;
    uint64_t recipe = 0;
    sn_status status = begin(&cook, model, options, error);
    status = status == SN_OK ? study_source(&cook, &recipe, error) : status;
    status = status == SN_OK ? make_file(&cook, recipe, file, error) : status;
    end(&cook);
    return status;
}

static void hand_over(sn_cook_report made, sn_status status, sn_cook_report* report) {
    if (status != SN_OK || made.skipped) {
        made = (sn_cook_report)SN_COOK_REPORT_INIT;
        made.skipped = status == SN_OK;
    }
    sn_options_write(report, &made);
}

sn_status sn_model_cook(const sn_model* model, const char* path, const sn_cook_options* options,
                        sn_cook_report* report, sn_diagnostic* error) {
    if (!model || !path) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the model to cook, or the path, is NULL");
    }
    sn_status status = sn_options_read(&(sn_cook_report)SN_COOK_REPORT_INIT, report, "sn_cook_report", error);
    if (status != SN_OK) {
        return status;
    }
    sn_cook cook;
    uint64_t recipe = 0;
    status = begin(&cook, model, options, error);
    status = status == SN_OK ? study_source(&cook, &recipe, error) : status;
    status = status == SN_OK ? write_cooked(&cook, path, recipe, error) : status;
    if (report) {
        hand_over(cook.report, status, report);
    }
    end(&cook);
    return status;
}
