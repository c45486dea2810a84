// One file's course: loading, shooting, and letting go of it again. While the GPU draws a frame, the one
// before is read back, and those before that are encoded.
#include "job/result.h"
#include "job/writer.h"

#include "base/system.h"

// A shot whose pixels are still on the GPU.
typedef struct exposure {
    sn_readback* readback;
    shot shot;
    bool is_pending;
} exposure;

typedef struct shoot {
    plan plan;
    writer* writer;
    uint32_t* instance_numbers;
    exposure exposures[2];
    uint32_t turn; // the exposure that is used next
    bool has_seen_model;
} shoot;

static sn_status open_shoot(shoot* s, const char* stem, job_result* result, sn_diagnostic* error) {
    const job* j = s->plan.job;
    sn_status status = writer_create(&s->plan, stem, result, &s->writer, error);
    for (size_t i = 0; status == SN_OK && i < SN_COUNT_OF(s->exposures); i++) {
        status = sn_readback_create(j->stage.renderer, &s->exposures[i].readback, error);
    }
    if (status == SN_OK && j->shots.passes) {
        s->instance_numbers = shot_number_instances(&j->model);
        status = s->instance_numbers ? SN_OK : sn_fail_memory(error);
    }
    return status;
}

static sn_status develop(shoot* s, exposure* e, sn_diagnostic* error) {
    if (!e->is_pending) {
        return SN_OK;
    }
    e->is_pending = false;
    sn_status status = shot_finish(&e->shot, s->plan.job, e->readback, s->instance_numbers, error);
    return status == SN_OK ? writer_add(s->writer, &e->shot, error) : status;
}

static sn_status expose(shoot* s, job_moment moment, sn_diagnostic* error) {
    job* j = s->plan.job;
    exposure* e = &s->exposures[s->turn];
    s->turn = !s->turn;
    sn_status status = plan_pose(&s->plan, moment, error);
    status = status == SN_OK ? stage_draw(&j->stage, j->model.scene, error) : status;
    status = status == SN_OK ? sn_readback_start(e->readback, error) : status;
    status = status == SN_OK ? develop(s, &s->exposures[s->turn], error) : status;
    if (status != SN_OK) {
        return status;
    }
    e->is_pending = true;
    e->shot = (shot){moment, .is_empty = sn_frame_get_stats(j->stage.frame)->entities == 0};
    s->has_seen_model |= !e->shot.is_empty;
    return shot_start_passes(&e->shot, &s->plan, e->readback, s->instance_numbers, error);
}

static sn_status close_shoot(shoot* s, sn_status status, sn_diagnostic* error) {
    sn_context* context = s->plan.job->model.context;
    status = writer_finish(s->writer, status, error);
    for (size_t i = 0; i < SN_COUNT_OF(s->exposures); i++) {
        sn_readback_destroy(s->exposures[i].readback);
        shot_free(&s->exposures[i].shot, context);
    }
    sn_free(context, s->instance_numbers);
    return status;
}

static exit_status take_all(shoot* s, const char* stem, job_result* result) {
    sn_diagnostic error;
    sn_status status = open_shoot(s, stem, result, &error);
    exit_status aimed = EXIT_DONE;
    for (uint32_t take = 0; status == SN_OK && aimed == EXIT_DONE && take < s->plan.take_count; take++) {
        aimed = plan_aim(&s->plan, take);
        for (uint32_t frame = 0; status == SN_OK && aimed == EXIT_DONE && frame < s->plan.frame_count;
             frame++) {
            status = expose(s, (job_moment){take, frame}, &error);
        }
    }
    status = status == SN_OK ? develop(s, &s->exposures[!s->turn], &error) : status;
    exit_status written = stage_report(close_shoot(s, status, &error), &error);
    return aimed == EXIT_DONE ? written : aimed;
}

static exit_status shoot_model(job* j, const char* stem, job_result* result) {
    shoot s = {0};
    exit_status status = plan_open(&s.plan, j);
    result->has_geometry = !sn_box_is_empty(s.plan.box);
    if (status != EXIT_DONE || (j->needs_geometry && !result->has_geometry)) {
        return status;
    }
    status = take_all(&s, stem, result);
    if (status == EXIT_DONE && !s.has_seen_model) {
        report_warning(result->has_geometry ? "%s is out of view" : "%s has nothing to draw in this scene",
                       j->model.name);
    }
    return status;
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
    exit_status status = job_check(j);
    sn_view usual_view = j->stage.view; // a file's own camera changes it
    status = status == EXIT_DONE ? stage_open(&j->stage, &j->model, file) : status;
    result->load_seconds = sn_clock_get_seconds() - start;
    status = status == EXIT_DONE ? shoot_model(j, stem, result) : status;
    j->stage.view = usual_view;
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
