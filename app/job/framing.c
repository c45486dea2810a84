// Cameras that hold the whole of a take: one distance serves every view and every turn.
#include "job/plan.h"

#include <math.h>

#define MARGIN 1.06f
#define GOLDEN_ANGLE 2.39996322972865332

enum {
    TURN_STEPS = 36,
    CORNER_COUNT = 8,
};

// Points that must be in the picture, relative to the target.
typedef struct outline {
    sn_vec3 points[CORNER_COUNT * (TURN_STEPS + 1)];
    uint32_t count;
} outline;

static void add_corners(outline* all, sn_box box, const sn_mat4* placement, sn_vec3 target) {
    for (int i = 0; i < CORNER_COUNT; i++) {
        sn_vec3 corner = {i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                          i & 4 ? box.max.z : box.min.z};
        corner = placement ? sn_mat4_transform_point(placement, corner) : corner;
        all->points[all->count++] = sn_vec3_sub(corner, target);
    }
}

// From the target towards a view's eye, of unit length. A sphere is a Fibonacci spiral from the top down.
static sn_vec3 get_direction(const plan* p, uint32_t view) {
    const job_shots* shots = &p->job->shots;
    sn_vec3 first = sn_vec3_sub(p->first_eye, p->job->stage.view.target);
    sn_vec3_normalize(&first);
    double count = SN_MAX(shots->view_count, 1);
    bool is_ring = shots->layout == JOB_RING;
    double azimuth =
        atan2((double)first.x, (double)first.z) + view * (is_ring ? 2 * (double)SN_PI / count : GOLDEN_ANGLE);
    double height = is_ring ? first.y : 1 - (2.0 * view + 1) / count;
    double radius = sqrt(fmax(1 - height * height, 0));
    return (sn_vec3){(float)(radius * sin(azimuth)), (float)height, (float)(radius * cos(azimuth))};
}

static float fit_distance(const sn_view* view, const outline* all, sn_vec3 back) {
    sn_vec3 right = sn_vec3_cross(view->up, back);
    sn_vec3_normalize(&right);
    sn_vec3 up = sn_vec3_cross(back, right);
    float slope = tanf(view->fov_y / 2) / MARGIN, aspect = (float)view->width / (float)view->height;
    float distance = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        sn_vec3 point = all->points[i];
        float height = fmaxf(fabsf(sn_vec3_dot(point, right)) / aspect, fabsf(sn_vec3_dot(point, up)));
        distance = fmaxf(distance, sn_vec3_dot(point, back) + height / slope);
    }
    return distance;
}

static void step_back(plan* p, sn_box box) {
    const sn_view* view = &p->job->stage.view;
    outline all = {0};
    for (int step = 0; step < (p->turns ? TURN_STEPS : 1); step++) {
        sn_mat4 placement = plan_get_placement(p, (float)step / TURN_STEPS);
        add_corners(&all, box, &placement, view->target);
    }
    if (p->job->stage.lighting.has_ground) {
        add_corners(&all, p->lit_box, NULL, view->target);
    }
    // Far from the origin, a step smaller than this would leave the eye on the target.
    float distance = 1e-5f * sn_vec3_length(view->target);
    for (uint32_t i = 0; i < SN_MAX(p->job->shots.view_count, 1); i++) {
        distance = fmaxf(distance, fit_distance(view, &all, get_direction(p, i)));
    }
    sn_vec3 back = sn_vec3_sub(p->first_eye, view->target);
    sn_vec3_normalize(&back);
    p->first_eye = sn_vec3_add(view->target, sn_vec3_scale(back, distance));
}

// Each row of a sheet is framed by itself, so that one clip that travels far does not shrink the others.
static exit_status frame_take(plan* p, uint32_t take) {
    stage* s = &p->job->stage;
    sn_box box = p->box, shown = p->lit_box;
    if (p->job->shots.makes_sheet && !s->lighting.has_ground) {
        sn_diagnostic error;
        if (report_status(plan_measure(p, take, &box, &error), &error) != EXIT_DONE) {
            return EXIT_FAULT;
        }
        shown = plan_sweep(p, box);
    }
    exit_status status = stage_aim(s, shown);
    p->first_eye = s->view.eye;
    bool sees_many_sides = p->turns || p->job->shots.view_count > 0;
    if (status == EXIT_DONE && sees_many_sides && isnan(s->eye.x) && sn_box_get_diagonal(box) > 0) {
        step_back(p, box);
    }
    return status;
}

exit_status plan_aim(plan* p, uint32_t take) {
    exit_status status = take == 0 || p->job->shots.makes_sheet ? frame_take(p, take) : EXIT_DONE;
    sn_view* view = &p->job->stage.view;
    view->eye = p->first_eye;
    if (status == EXIT_DONE && p->job->shots.view_count > 0) {
        float distance = sn_vec3_length(sn_vec3_sub(p->first_eye, view->target));
        view->eye = sn_vec3_add(view->target, sn_vec3_scale(get_direction(p, take), distance));
    }
    return status;
}
