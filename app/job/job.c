// One file's course: loading, shooting, and letting go of it again.
#include "job/result.h"

#include "base/system.h"

#include <stdio.h>
#include <string.h>

void job_add_options(job* j, cli* line) {
    subject_add_options(&j->model, line);
    wardrobe_add_options(&j->model.wardrobe, line);
    stage_add_options(&j->stage, line);
}

exit_status job_check(job* j) {
    return stage_check(&j->stage);
}

const char* job_get_extension(const job* j) {
    static const char* const extensions[JOB_FORMAT_COUNT] = {"png", "webp", "gif", "mp4", "webm"};
    return extensions[j->format];
}

static bool has_one_color(const sn_image* picture) {
    const uint8_t* pixels = picture->pixels;
    return memcmp(pixels, pixels + 4, sn_image_get_byte_count(picture) - 4) == 0;
}

static sn_status take_picture(job* j, const char* stem, job_result* result, sn_diagnostic* error) {
    stage* s = &j->stage;
    sn_image picture;
    sn_status status = stage_draw(s, j->model.scene, error);
    status = status == SN_OK ? sn_renderer_read(s->renderer, &picture, error) : status;
    if (status != SN_OK) {
        return status;
    }
    bool is_empty = sn_frame_get_stats(s->frame)->entities == 0;
    if (is_empty) {
        report_warning(result->has_geometry ? "%s is out of view" : "%s has nothing to draw in this scene",
                       j->model.name);
    }
    result->picture_count++;
    result->blank_count += is_empty || has_one_color(&picture);
    char path[SN_PATH_CAPACITY];
    snprintf(path, sizeof path, "%s.png", stem);
    status = sn_image_save_png(s->context, &picture, path, error);
    sn_image_free(s->context, &picture);
    return status == SN_OK ? result_add_file(result, path, error) : status;
}

static exit_status shoot(job* j, const char* stem, job_result* result) {
    sn_measure measure;
    exit_status status = subject_place(&j->model, &measure);
    result->has_geometry = status == EXIT_DONE && !sn_box_is_empty(measure.bounds);
    if (status != EXIT_DONE || (j->needs_geometry && !result->has_geometry)) {
        return status;
    }
    status = stage_set_lights(&j->stage, &j->model, &measure.bounds);
    status = status == EXIT_DONE ? stage_aim(&j->stage, measure.bounds) : status;
    sn_diagnostic error;
    return status == EXIT_DONE ? report_status(take_picture(j, stem, result, &error), &error) : status;
}

exit_status job_render(job* j, const char* file, const char* stem, job_result* result) {
    double start = sn_clock_get_seconds();
    *result = (job_result){.status = subject_start(&j->model)};
    if (result->status != EXIT_DONE) {
        result->reason = (job_message){SN_ERROR_OUT_OF_MEMORY, "out of memory"};
        return result->status;
    }
    result->arena.context = j->model.context;
    if (!j->prints) {
        result_start_listening(result);
    }
    exit_status status = stage_open(&j->stage, &j->model, file);
    result->load_seconds = sn_clock_get_seconds() - start;
    status = status == EXIT_DONE ? shoot(j, stem, result) : status;
    subject_unload(&j->model);
    result_stop_listening();

    result->render_seconds = sn_clock_get_seconds() - start - result->load_seconds;
    result->is_fatal = !j->stage.renderer || result->reason.code == SN_ERROR_DEVICE_LOST;
    result->status = status;
    return status;
}

void job_close(job* j) {
    stage_close(&j->stage);
    subject_close(&j->model);
}
