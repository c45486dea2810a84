// The shadow maps of a directional light. They do not shimmer: each has a size from a fixed ladder and is
// moved in whole texels, so turning or moving the view shows the same texels from another place.
#include "frame/frame.h"

#include <math.h>

// Each cascade reaches this many times as far ahead as the one before.
#define STEP 4.0f

// The finest need reach no less than this share of the way, unless there are things smaller than that.
#define FINEST_SHARE (1.0f / 128)

// A ball in the world, or in the plane across the light a square.
typedef struct region {
    sn_vec3 center; // relative to the eye
    float radius;
} region;

static float round_up_to_power(float value, float base) {
    return powf(base, ceilf(logf(value) / logf(base)));
}

static sn_vec3 get_half_size(sn_box box) {
    return sn_vec3_scale(sn_vec3_sub(box.max, box.min), 0.5f);
}

static sn_vec3 get_magnitudes(sn_vec3 v) {
    return (sn_vec3){fabsf(v.x), fabsf(v.y), fabsf(v.z)};
}

static region surround_casters(sn_box casters, const sn_frame_camera* light, sn_vec3 eye) {
    sn_vec3 half_size = get_half_size(casters);
    float radius = fmaxf(sn_vec3_dot(half_size, get_magnitudes(light->right)),
                         sn_vec3_dot(half_size, get_magnitudes(light->up)));
    return (region){sn_vec3_sub(sn_box_get_center(casters), eye), round_up_to_power(radius, sqrtf(2))};
}

// The least ball around what a perspective camera sees up to that distance.
static region surround_pyramid(const sn_frame_camera* camera, float distance) {
    float slope = hypotf(camera->slope.x, camera->slope.y);
    float ahead = fminf(distance * (1 + slope * slope) / 2, distance);
    return (region){sn_vec3_scale(camera->forward, ahead), fmaxf(ahead, distance * slope)};
}

// A ball around the stretch of an orthographic view that passes through the box.
static region surround_column(const sn_frame* frame, sn_box box, float most) {
    const sn_frame_camera* camera = &frame->camera;
    sn_vec3 spread = sn_vec3_add(sn_vec3_scale(get_magnitudes(camera->right), camera->half_size.x),
                                 sn_vec3_scale(get_magnitudes(camera->up), camera->half_size.y));
    sn_vec3 low = sn_vec3_sub(sn_vec3_sub(box.min, frame->view.eye), spread);
    sn_vec3 high = sn_vec3_add(sn_vec3_sub(box.max, frame->view.eye), spread);
    const float lows[] = {low.x, low.y, low.z}, highs[] = {high.x, high.y, high.z};
    const float steps[] = {camera->forward.x, camera->forward.y, camera->forward.z};
    float enters = camera->z_near, leaves = most;
    for (int axis = 0; axis < 3; axis++) {
        if (steps[axis] != 0) {
            enters = fmaxf(enters, fminf(lows[axis] / steps[axis], highs[axis] / steps[axis]));
            leaves = fminf(leaves, fmaxf(lows[axis] / steps[axis], highs[axis] / steps[axis]));
        }
    }
    float radius = sn_vec3_length((sn_vec3){camera->half_size.x, camera->half_size.y, (leaves - enters) / 2});
    return (region){sn_vec3_scale(camera->forward, (enters + leaves) / 2),
                    round_up_to_power(radius, sqrtf(2))};
}

static double dot_exactly(sn_vec3 a, sn_vec3 b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

// The way from the eye, along an axis, to the line of the world's grid of texels that is nearest the centre.
static sn_vec3 snap(sn_vec3 center, sn_vec3 eye, sn_vec3 axis, double texel) {
    double of_eye = dot_exactly(eye, axis);
    return sn_vec3_scale(axis, (float)(round((of_eye + dot_exactly(center, axis)) / texel) * texel - of_eye));
}

static void cover(sn_frame_camera* camera, region area, const sn_shadow_request* request, sn_vec3 eye) {
    float half_size = area.radius * sn_shadow_get_widening(request);
    double texel = 2.0 * half_size / request->size;
    camera->half_size = (sn_vec2){half_size, half_size};
    camera->position =
        sn_vec3_add(snap(area.center, eye, camera->right, texel), snap(area.center, eye, camera->up, texel));
    // Every caster lies between the planes, however far towards the light.
    float room = sn_box_get_diagonal(request->casters) / 16;
    camera->z_near = -sn_box_get_reach(request->casters, eye, sn_vec3_scale(camera->forward, -1)) - room;
    camera->z_far = sn_box_get_reach(request->casters, eye, camera->forward) + room;
}

// From fine to coarse. Returns how many.
static uint32_t divide_view(const sn_frame* frame, const sn_shadow_receivers* receivers, float farthest,
                            float last_reach, region regions[SN_MAX_CASCADES]) {
    const sn_frame_camera* camera = &frame->camera;
    if (sn_camera_is_orthographic(camera)) {
        regions[0] = surround_column(frame, receivers->bounds, farthest);
        return 1;
    }
    float nearest_ahead = receivers->nearest / sn_vec3_length((sn_vec3){camera->slope.x, camera->slope.y, 1});
    float least = fmaxf(nearest_ahead, fminf(farthest * FINEST_SHARE, receivers->smallest));
    uint32_t count = 1;
    float reach = last_reach;
    for (; count < SN_MAX_CASCADES && reach / STEP > least; count++) {
        reach /= STEP;
    }
    for (uint32_t i = 0; i < count; i++) {
        regions[i] = surround_pyramid(camera, reach);
        reach *= STEP;
    }
    return count;
}

uint32_t sn_frame_fit_cascades(const sn_frame* frame, const sn_shadow_request* request,
                               const sn_shadow_receivers* receivers,
                               sn_frame_shadow_map maps[SN_MAX_CASCADES]) {
    sn_vec3 eye = frame->view.eye;
    sn_camera_aim(&maps[0].camera, frame->lighting.lights.items[request->light].direction,
                  (sn_vec3){0, 1, 0});
    region all = surround_casters(request->casters, &maps[0].camera, eye);
    sn_vec3 to_middle = get_magnitudes(sn_vec3_sub(sn_box_get_center(receivers->bounds), eye));
    float farthest =
        fminf(sn_vec3_length(sn_vec3_add(to_middle, get_half_size(receivers->bounds))), frame->camera.z_far);
    if (!(all.radius > 0 && farthest > 0 && isfinite(all.radius + farthest))) {
        return 0;
    }
    bool ends_early = request->distance > 0 && request->distance < farthest;
    farthest = ends_early ? request->distance : farthest;

    region regions[SN_MAX_CASCADES];
    uint32_t count = divide_view(frame, receivers, farthest,
                                 ends_early ? farthest : round_up_to_power(farthest, STEP), regions);
    for (uint32_t i = 0; i < count; i++) {
        // Once one map can hold every caster, there is no use in a wider one.
        bool holds_all = regions[i].radius >= all.radius;
        maps[i] = maps[0];
        maps[i].fades = !holds_all && (i + 1 < count || ends_early);
        cover(&maps[i].camera, holds_all ? all : regions[i], request, eye);
        if (holds_all) {
            return i + 1;
        }
    }
    return count;
}
