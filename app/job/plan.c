#include "job/plan.h"

#include <math.h>

#define USUAL_FRAME_RATE 30.0
#define TURN_SECONDS 4.0

enum {
    USUAL_SHEET_COLUMNS = 8,
    MOST_MEASURED_POSES = 240, // of one clip; each poses every vertex
};

static double get_clip_duration(const plan* p, uint32_t take) {
    const sn_clip* clip = sn_model_get_clip(p->job->model.model, plan_get_clip(p, take));
    return clip ? clip->duration : 0;
}

sn_clip_id plan_get_clip(const plan* p, uint32_t take) {
    const subject* model = &p->job->model;
    return p->job->shots.makes_sheet && p->take_count > 1 ? (sn_clip_id){take} : model->clip;
}

double plan_get_time(const plan* p, job_moment moment) {
    double duration = get_clip_duration(p, moment.take);
    double start = fmin(fmax(p->job->model.time, 0), duration);
    if (!job_is_animated(p->job) || duration == 0) {
        return start;
    }
    double elapsed =
        p->job->shots.makes_sheet ? duration * moment.frame / p->frame_count : moment.frame / p->frame_rate;
    return fmod(start + elapsed, duration);
}

// A turn holds a whole number of the clip's loops, so that the video loops too.
static double get_natural_duration(const plan* p) {
    double clip = get_clip_duration(p, 0);
    if (!p->turns) {
        return clip;
    }
    return clip > 0 ? clip * fmax(round(TURN_SECONDS / clip), 1) : TURN_SECONDS;
}

static exit_status count_frames(plan* p) {
    const job_shots* shots = &p->job->shots;
    double duration = shots->duration > 0 ? shots->duration : get_natural_duration(p);
    p->frame_rate = shots->frame_rate > 0 ? shots->frame_rate : USUAL_FRAME_RATE;
    if (shots->frame_count && shots->frame_rate == 0 && duration > 0) {
        p->frame_rate = shots->frame_count / duration;
    }
    double count = shots->frame_count   ? shots->frame_count
                   : shots->makes_sheet ? USUAL_SHEET_COLUMNS
                                        : fmax(round(duration * p->frame_rate), 1);
    if (count > JOB_MOST_FRAMES) {
        return report_error(EXIT_USAGE,
                            "%g seconds of %s would take more than %d frames; give --frames or --duration",
                            duration, p->job->model.name, JOB_MOST_FRAMES);
    }
    p->frame_count = (uint32_t)count;
    return EXIT_DONE;
}

// Asked only for movement, a model plays its first clip, or turns if it has none.
static exit_status choose_takes(plan* p) {
    subject* model = &p->job->model;
    const job_shots* shots = &p->job->shots;
    p->take_count = SN_MAX(shots->view_count, 1);
    p->frame_count = 1;
    if (!job_is_animated(p->job)) {
        return EXIT_DONE;
    }
    uint32_t clip_count = sn_model_get_counts(model->model)->clips;
    p->turns = shots->turns || (clip_count == 0 && !p->job->stage.camera_text);
    if (model->clip.index == SN_NONE && clip_count > 0 && (shots->makes_sheet || !shots->turns)) {
        model->clip.index = 0;
        p->take_count = shots->makes_sheet ? clip_count : p->take_count;
    }
    return count_frames(p);
}

static sn_transform get_transform(const plan* p, float turn) {
    sn_transform placed = {.rotation = sn_quat_from_axis_angle((sn_vec3){0, 1, 0}, 2 * SN_PI * turn),
                           .scale = {p->scale, p->scale, p->scale}};
    if (!sn_box_is_empty(p->box)) {
        sn_vec3 middle = sn_quat_rotate(placed.rotation, sn_vec3_scale(sn_box_get_center(p->box), p->scale));
        placed.translation = sn_vec3_sub(p->center, middle);
    }
    return placed;
}

sn_mat4 plan_get_placement(const plan* p, float turn) {
    sn_transform placed = get_transform(p, turn);
    return sn_mat4_from_transform(&placed);
}

sn_box plan_sweep(const plan* p, sn_box box) {
    if (sn_box_is_empty(box) || !(p->turns || p->job->shots.normalizes)) {
        return box;
    }
    sn_mat4 placement = plan_get_placement(p, 0);
    box = sn_box_transform(box, &placement);
    if (p->turns) {
        sn_vec3 below = sn_vec3_sub(p->center, box.min), above = sn_vec3_sub(box.max, p->center);
        float radius = hypotf(fmaxf(below.x, above.x), fmaxf(below.z, above.z));
        box.min = (sn_vec3){p->center.x - radius, box.min.y, p->center.z - radius};
        box.max = (sn_vec3){p->center.x + radius, box.max.y, p->center.z + radius};
    }
    return box;
}

static sn_status pose(const plan* p, job_moment moment, sn_transform placed, sn_diagnostic* error) {
    const subject* model = &p->job->model;
    sn_animation held = SN_ANIMATION_INIT;
    held.first = (sn_playback){.clip = plan_get_clip(p, moment.take), .time = plan_get_time(p, moment)};
    sn_status status = sn_scene_set_transform(model->scene, model->entity, &placed, error);
    return status == SN_OK ? sn_scene_set_animation(model->scene, model->entity, &held, error) : status;
}

sn_status plan_pose(const plan* p, job_moment moment, sn_diagnostic* error) {
    return pose(p, moment, get_transform(p, p->turns ? (float)moment.frame / (float)p->frame_count : 0),
                error);
}

// Where there are too many frames to measure, poses are spread over the part of the clip that they show.
sn_status plan_measure(const plan* p, uint32_t take, sn_box* box, sn_diagnostic* error) {
    const subject* model = &p->job->model;
    double duration = get_clip_duration(p, take);
    plan sampled = *p;
    if (p->frame_count > MOST_MEASURED_POSES && duration > 0) {
        sampled.frame_count = MOST_MEASURED_POSES;
        sampled.frame_rate = MOST_MEASURED_POSES / fmin(p->frame_count / p->frame_rate, duration);
    }
    sn_status status = SN_OK;
    *box = (sn_box)SN_BOX_EMPTY;
    for (uint32_t i = 0; status == SN_OK && i < (duration > 0 ? sampled.frame_count : 1); i++) {
        sn_measure measure;
        status = pose(&sampled, (job_moment){take, i}, (sn_transform)SN_TRANSFORM_IDENTITY, error);
        status = status == SN_OK ? sn_scene_measure(model->scene, model->entity, &measure, error) : status;
        *box = status == SN_OK ? sn_box_union(*box, measure.bounds) : *box;
    }
    return status;
}

static exit_status measure_all(plan* p) {
    sn_diagnostic error;
    sn_status status = SN_OK;
    for (uint32_t take = 0; status == SN_OK && take < (p->job->shots.makes_sheet ? p->take_count : 1);
         take++) {
        sn_box box;
        status = plan_measure(p, take, &box, &error);
        p->box = sn_box_union(p->box, box);
    }
    return report_status(status, &error);
}

static void place(plan* p) {
    sn_vec3 size = sn_vec3_sub(p->box.max, p->box.min);
    float longest = fmaxf(size.x, fmaxf(size.y, size.z));
    if (p->job->shots.normalizes) {
        p->scale = isnormal(1 / longest) ? 1 / longest : 1;
    } else {
        p->center = sn_box_get_center(p->box);
    }
}

exit_status plan_open(plan* p, job* j) {
    *p = (plan){.job = j, .box = SN_BOX_EMPTY, .scale = 1};
    sn_measure first;
    exit_status status = choose_takes(p);
    status = status == EXIT_DONE ? subject_place(&j->model, &first) : status;
    if (status != EXIT_DONE) {
        return status;
    }
    p->box = first.bounds;
    status = job_is_animated(j) ? measure_all(p) : EXIT_DONE;
    if (status != EXIT_DONE || (j->needs_geometry && sn_box_is_empty(p->box))) {
        return status;
    }
    if (!sn_box_is_empty(p->box)) {
        place(p);
    }
    p->lit_box = plan_sweep(p, p->box);
    sn_diagnostic error;
    status =
        report_status(sn_scene_set_unit_length(j->model.scene, j->model.entity, p->scale, &error), &error);
    status = status == EXIT_DONE ? stage_set_lights(&j->stage, &j->model, &p->lit_box) : status;
    return status == EXIT_DONE ? stage_set_views(&j->stage, &j->model, p->lit_box) : status;
}
