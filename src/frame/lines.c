// Lines in the world, cut to the view and projected as they are added. Doubles keep a line steady that passes
// close by the eye or ends far outside the picture.
#include "frame/frame.h"

#include "base/diagnostic.h"

#include <math.h>

// In perspective, a line stops this share of its length short of the eye.
#define NEAR_SHARE 1e-6

// To the right of the eye, above it and ahead of it.
typedef struct view_point {
    double x, y, depth;
} view_point;

// The part of a line that is left, as shares of the way from its start to its end.
typedef struct line_span {
    double begin, end;
} line_span;

static double get_offset_along(sn_vec3 point, sn_vec3 eye, sn_vec3 axis) {
    return ((double)point.x - eye.x) * axis.x + ((double)point.y - eye.y) * axis.y +
           ((double)point.z - eye.z) * axis.z;
}

static view_point see_point(const sn_frame* frame, sn_vec3 point) {
    sn_vec3 eye = frame->view.eye;
    return (view_point){get_offset_along(point, eye, frame->camera.right),
                        get_offset_along(point, eye, frame->camera.up),
                        get_offset_along(point, eye, frame->camera.forward)};
}

// Keeps the part where a quantity with these values at the two ends is not negative.
static void cut(line_span* span, double at_start, double at_end) {
    if (at_start < 0 && at_end < 0) {
        span->end = -1;
    } else if (at_start < 0) {
        span->begin = fmax(span->begin, at_start / (at_start - at_end));
    } else if (at_end < 0) {
        span->end = fmin(span->end, at_start / (at_start - at_end));
    }
}

static double get_half_width(const sn_frame_camera* camera, double depth) {
    return camera->half_size.x + depth * camera->slope.x;
}

static double get_half_height(const sn_frame_camera* camera, double depth) {
    return camera->half_size.y + depth * camera->slope.y;
}

static line_span cut_to_view(const sn_frame* frame, view_point a, view_point b, float width) {
    const sn_frame_camera* camera = &frame->camera;
    double across = 1 + 2.0 * (width + 1) / camera->width, along = 1 + 2.0 * (width + 1) / camera->height;
    double nearest = fmax(frame->view.z_near, NEAR_SHARE * fmax(fabs(a.depth), fabs(b.depth)));
    line_span span = {0, nearest > 0 ? 1 : -1};
    cut(&span, a.depth - nearest, b.depth - nearest);
    if (frame->view.z_far > 0) {
        cut(&span, frame->view.z_far - a.depth, frame->view.z_far - b.depth);
    }
    for (int side = -1; side <= 1; side += 2) {
        cut(&span, across * get_half_width(camera, a.depth) + side * a.x,
            across * get_half_width(camera, b.depth) + side * b.x);
        cut(&span, along * get_half_height(camera, a.depth) + side * a.y,
            along * get_half_height(camera, b.depth) + side * b.y);
    }
    return span;
}

static sn_frame_line_end project(const sn_frame_camera* camera, view_point a, view_point b, double share,
                                 bool on_top) {
    view_point p = {a.x + share * (b.x - a.x), a.y + share * (b.y - a.y),
                    a.depth + share * (b.depth - a.depth)};
    return (sn_frame_line_end){
        .pixel = {(float)((1 + p.x / get_half_width(camera, p.depth)) * camera->width / 2),
                  (float)((1 - p.y / get_half_height(camera, p.depth)) * camera->height / 2)},
        .weight = sn_camera_is_orthographic(camera) ? 1 : (float)(fmax(a.depth, b.depth) / p.depth),
        .depth = on_top ? 0 : (float)p.depth,
    };
}

static uint8_t to_byte(float value) {
    return (uint8_t)lroundf(255 * fminf(fmaxf(value, 0), 1));
}

sn_status sn_frame_add_lines(sn_frame* frame, const sn_vec3* ends, uint32_t line_count,
                             const sn_line_style* style, sn_diagnostic* error) {
    sn_line_style chosen = SN_LINE_STYLE_INIT;
    sn_status status = sn_options_read(&chosen, style, "sn_line_style", error);
    status = status == SN_OK ? sn_frame_check_filled(frame, error) : status;
    if (status != SN_OK) {
        return status;
    }
    if (!(chosen.width > 0 && chosen.width <= SN_WIDEST_LINE)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "a line's width must be above 0 and at most %g pixels", SN_WIDEST_LINE);
    }
    if (line_count > 0 && !ends) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "there are %u lines to add, but no ends",
                       line_count);
    }
    sn_frame_look* look = &frame->look;
    if (!SN_ARRAY_RESERVE(frame->context, look->lines, (size_t)look->lines.count + line_count)) {
        return sn_fail_memory(error);
    }
    sn_vec4 color = chosen.color;
    sn_frame_line line = {.color = {to_byte(color.x), to_byte(color.y), to_byte(color.z), to_byte(color.w)},
                          .width = chosen.width};
    for (size_t i = 0; i < line_count; i++) {
        view_point a = see_point(frame, ends[2 * i]), b = see_point(frame, ends[2 * i + 1]);
        line_span span = cut_to_view(frame, a, b, chosen.width);
        if (span.begin <= span.end && isfinite(a.depth + b.depth)) {
            line.ends[0] = project(&frame->camera, a, b, span.begin, chosen.on_top);
            line.ends[1] = project(&frame->camera, a, b, span.end, chosen.on_top);
            look->lines.items[look->lines.count++] = line;
        }
    }
    look->has_lines |= line_count > 0;
    look->tests_lines |= line_count > 0 && !chosen.on_top;
    return SN_OK;
}
