#include "render/pace.h"

#include "base/diagnostic.h"
#include "base/system.h"

// With fewer, the work takes less time than handing it to a thread does.
#define FEWEST_INDICES_FOR_A_JOB 768

static sn_status stop(sn_pace_step* step) {
    step->has_stopped = true;
    return SN_ERROR_LIMIT;
}

// The time runs from the first thing compiled, so every step gets on, however long it took to find that.
sn_status sn_pace_take_turn(sn_pace* pace) {
    sn_pace_step* step = &pace->step;
    if (!step->is_limited) {
        return SN_OK;
    }
    double now = sn_clock_get_seconds();
    if (step->deadline == 0) {
        step->deadline = now + step->seconds;
        return SN_OK;
    }
    return now < step->deadline ? SN_OK : stop(step);
}

static void build_detail(void* data) {
    sn_detail_job* job = data;
    job->status = sn_primitive_get_detail(job->options.model->context, job->primitive, job->options,
                                          &job->detail, NULL);
}

void sn_pace_drop_job(sn_pace* pace) {
    sn_detail_job* job = &pace->pending;
    if (job->primitive) {
        sn_queue_wait(&pace->queue, &job->job);
        sn_arena_free(&job->detail.arena);
        sn_model_release(job->options.model);
        *job = (sn_detail_job){0};
    }
}

static bool waits_in_vain(sn_pace* pace) {
    return !sn_queue_wait_until(&pace->queue, &pace->pending.job, pace->step.deadline);
}

sn_status sn_pace_get_detail(sn_pace* pace, const sn_primitive* primitive, sn_detail_options options,
                             sn_detail* detail, sn_diagnostic* error) {
    const sn_model* model = options.model;
    if (!pace->step.is_limited || model->primitive_levels ||
        primitive->index_count < FEWEST_INDICES_FOR_A_JOB) {
        return sn_primitive_get_detail(model->context, primitive, options, detail, error);
    }
    sn_detail_job* job = &pace->pending;
    bool is_under_way = job->primitive == primitive && job->options.clusters == options.clusters &&
                        job->options.coarser_levels == options.coarser_levels;
    if (!is_under_way) {
        if (job->primitive && waits_in_vain(pace)) {
            return stop(&pace->step);
        }
        sn_pace_drop_job(pace);
        sn_model_retain(model);
        *job =
            (sn_detail_job){{.run = build_detail, .data = job}, .primitive = primitive, .options = options};
        sn_queue_push(&pace->queue, &job->job);
    }
    if (waits_in_vain(pace)) {
        return stop(&pace->step);
    }
    sn_status status = job->status == SN_OK ? SN_OK : sn_fail_memory(error);
    *detail = job->detail;
    job->detail = (sn_detail){0};
    sn_pace_drop_job(pace);
    return status;
}
