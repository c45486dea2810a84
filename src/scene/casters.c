// What casts shadows, in view or not: the bounds that the maps are fitted to, and each map's draws.
#include "scene/crowd.h"

#include <math.h>

// A low sun's shadows on the ground are followed for at most this many times the casters' size.
#define LONGEST_SHADOW 16.0f

static void add_receiver(sn_shadow_receivers* receivers, sn_box box, float size, sn_vec3 eye) {
    sn_vec3 before = sn_vec3_sub(box.min, eye), after = sn_vec3_sub(eye, box.max);
    sn_vec3 gap = {SN_MAX(SN_MAX(before.x, after.x), 0), SN_MAX(SN_MAX(before.y, after.y), 0),
                   SN_MAX(SN_MAX(before.z, after.z), 0)};
    receivers->nearest = fminf(receivers->nearest, sn_vec3_length(gap));
    receivers->smallest = fminf(receivers->smallest, size);
}

// What only casts has a say in how fine the maps are, as a player's unseen body must.
static sn_shadow_receivers find_receivers(const sn_scene* scene, const sn_view* view) {
    sn_shadow_receivers receivers = {SN_BOX_EMPTY, INFINITY, INFINITY};
    for (uint32_t i = 0; i < scene->instances.count; i++) {
        const sn_instance* instance = &scene->instances.items[i];
        bool is_seen = instance->mask & view->mask;
        if (!(is_seen || (instance->casts_shadows && instance->mask)) || sn_box_is_empty(instance->bounds)) {
            continue;
        }
        receivers.bounds = is_seen ? sn_box_union(receivers.bounds, instance->bounds) : receivers.bounds;
        if (instance->crowd) {
            // As if its members filled a square.
            float size =
                sn_box_get_diagonal(instance->bounds) / sqrtf((float)instance->crowd->members->count);
            add_receiver(&receivers, instance->bounds, size, view->eye);
            continue;
        }
        for (const sn_part* part = instance->parts.items;
             part < instance->parts.items + instance->parts.count; part++) {
            if (!part->hidden) {
                add_receiver(&receivers, part->bounds, sn_box_get_diagonal(part->bounds), view->eye);
            }
        }
    }
    return receivers;
}

static sn_box bound_casters(const sn_scene* scene, uint32_t mask) {
    sn_box bounds = SN_BOX_EMPTY;
    for (uint32_t i = 0; i < scene->instances.count; i++) {
        const sn_instance* instance = &scene->instances.items[i];
        if (instance->casts_shadows && (instance->mask & mask)) {
            bounds = sn_box_union(bounds, instance->bounds);
        }
    }
    return bounds;
}

// The ground has no end, but only the part that shadows can fall on needs maps.
static void add_ground(sn_shadow_receivers* receivers, float height, sn_box casters, sn_vec3 direction,
                       sn_vec3 eye) {
    float size = sn_box_get_diagonal(casters);
    float way = direction.y < 0 ? fmaxf((height - casters.max.y) / direction.y, 0) : 0;
    sn_vec3 shift = sn_vec3_scale(direction, fminf(way, LONGEST_SHADOW * size));
    sn_box shadow =
        sn_box_union(casters, (sn_box){sn_vec3_add(casters.min, shift), sn_vec3_add(casters.max, shift)});
    shadow.min.y = shadow.max.y = height;
    receivers->bounds = sn_box_union(receivers->bounds, shadow);
    add_receiver(receivers, shadow, size, eye);
}

sn_status sn_scene_plan_shadows(sn_scene* scene, sn_frame* frame, sn_diagnostic* error) {
    sn_scene_lighting* lighting = &scene->lighting;
    sn_shadow_receivers receivers = find_receivers(scene, &frame->view);
    bool has_ground = frame->lighting.ground_opacity > 0;
    bool has_receivers = has_ground || !sn_box_is_empty(receivers.bounds);
    uint32_t count = 0;
    // Most lights have the same mask.
    sn_shadow_request last = {.mask = 0, .casters = SN_BOX_EMPTY};
    for (uint32_t i = 0; has_receivers && i < lighting->requests.count; i++) {
        sn_shadow_request request = lighting->requests.items[i];
        request.casters = request.mask == last.mask ? last.casters : bound_casters(scene, request.mask);
        last = request;
        if (!(sn_box_get_diagonal(request.casters) > 0)) {
            continue;
        }
        lighting->requests.items[count++] = request;
        const sn_frame_light* light = &frame->lighting.lights.items[request.light];
        if (has_ground && light->type == SN_LIGHT_DIRECTIONAL) {
            add_ground(&receivers, lighting->ground.height, request.casters, light->direction,
                       frame->view.eye);
        }
    }
    sn_status status =
        count > 0 ? sn_frame_add_shadow_maps(frame, lighting->requests.items, count, &receivers, error)
                  : SN_OK;
    if (status == SN_OK && !SN_ARRAY_RESIZE(scene->context, lighting->frustums, frame->lighting.maps.count)) {
        status = sn_fail_memory(error);
    }
    for (uint32_t i = 0; status == SN_OK && i < lighting->frustums.count; i++) {
        lighting->frustums.items[i] =
            sn_camera_get_frustum(&frame->lighting.maps.items[i].camera, frame->view.eye);
    }
    return status;
}

static bool is_in_map(const sn_scene* scene, const sn_frame* frame, uint32_t map, uint32_t mask,
                      sn_box bounds) {
    return (frame->lighting.maps.items[map].mask & mask) &&
           sn_frustum_touches(&scene->lighting.frustums.items[map], bounds);
}

bool sn_scene_may_cast(const sn_scene* scene, const sn_frame* frame, uint32_t mask, sn_box bounds) {
    for (uint32_t map = 0; map < frame->lighting.maps.count; map++) {
        if (is_in_map(scene, frame, map, mask, bounds)) {
            return true;
        }
    }
    return false;
}

// Moves each caster's entry of `caster_starts` on by one, and first writes it there unless `casters` is NULL.
static void visit_casters(sn_scene* scene, sn_caster* casters) {
    for (uint32_t i = 0; i < scene->instances.count; i++) {
        const sn_instance* instance = &scene->instances.items[i];
        for (uint32_t p = 0; instance->in_shadow_map && p < instance->parts.count; p++) {
            const sn_part* part = &instance->parts.items[p];
            if (part->hidden || !sn_frame_shape_is_solid(&part->shape)) {
                continue;
            }
            uint32_t at = scene->lighting.caster_starts.items[2 * part->shape_index + part->mirrored]++;
            if (casters) {
                casters[at] = (sn_caster){part->bounds, sn_part_get_mask(instance, part), part->shape_index,
                                          part->mirrored, sn_part_get_record(instance, part)};
            }
        }
    }
}

// A counting sort, by shape and winding.
static bool list_casters(sn_scene* scene) {
    sn_scene_lighting* lighting = &scene->lighting;
    if (!SN_ARRAY_RESIZE(scene->context, lighting->caster_starts, 2 * (size_t)scene->shapes.count)) {
        return false;
    }
    uint32_t* starts = lighting->caster_starts.items;
    for (uint32_t i = 0; i < lighting->caster_starts.count; i++) {
        starts[i] = 0;
    }
    visit_casters(scene, NULL);
    uint32_t total = 0;
    for (uint32_t i = 0; i < lighting->caster_starts.count; i++) {
        uint32_t count = starts[i];
        starts[i] = total;
        total += count;
    }
    if (!SN_ARRAY_RESIZE(scene->context, lighting->casters, total)) {
        return false;
    }
    visit_casters(scene, lighting->casters.items);
    return true;
}

static bool add_draws(const sn_scene* scene, sn_frame* frame, uint32_t index) {
    sn_frame_shadow_map* map = &frame->lighting.maps.items[index];
    map->first_draw = frame->shadow_draws.count;
    const sn_caster* last = NULL;
    for (uint32_t i = 0; i < scene->lighting.casters.count; i++) {
        const sn_caster* caster = &scene->lighting.casters.items[i];
        if (!is_in_map(scene, frame, index, caster->mask, caster->bounds)) {
            continue;
        }
        bool continues = last && last->shape == caster->shape && last->mirrored == caster->mirrored;
        sn_frame_draw draw = {caster->shape, frame->instances.count, 0, caster->mirrored};
        if ((!continues && !SN_ARRAY_PUSH(frame->context, frame->shadow_draws, draw)) ||
            !SN_ARRAY_PUSH(frame->context, frame->instances, caster->instance)) {
            return false;
        }
        frame->shadow_draws.items[frame->shadow_draws.count - 1].instance_count++;
        last = caster;
    }
    map->draw_count = frame->shadow_draws.count - map->first_draw;
    return true;
}

bool sn_scene_extract_casters(sn_scene* scene, sn_frame* frame) {
    bool done = frame->lighting.maps.count == 0 || list_casters(scene);
    for (uint32_t i = 0; done && i < frame->lighting.maps.count; i++) {
        done = add_draws(scene, frame, i);
    }
    return done;
}
