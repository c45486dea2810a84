// From the lights of entities and of their models to those of a frame.
#include "scene/scene.h"

#include "anim/rig.h"

#include <float.h>
#include <math.h>

typedef struct light_extraction {
    sn_scene* scene;
    sn_frame* frame;
    const sn_frustum* view;
} light_extraction;

// A file or a clip may give any finite angles.
static float clamp_angle(float angle) {
    return fminf(fmaxf(angle, 0), SN_PI / 2);
}

static void set_cone(sn_frame_light* placed, const sn_light* light) {
    float outer = cosf(clamp_angle(light->outer_angle));
    placed->cone_scale = 1 / fmaxf(cosf(clamp_angle(light->inner_angle)) - outer, 1e-5f);
    placed->cone_offset = -outer * placed->cone_scale;
}

static bool may_be_seen(const light_extraction* job, const sn_frame_light* light, sn_vec3 position) {
    float brightness = light->color.x + light->color.y + light->color.z;
    if (!(brightness > 0 && isfinite(brightness) && isfinite(position.x + position.y + position.z))) {
        return false;
    }
    sn_vec3 reach = {light->range, light->range, light->range};
    return light->range == 0 || sn_frustum_touches(job->view, (sn_box){sn_vec3_sub(position, reach),
                                                                       sn_vec3_add(position, reach)});
}

// `world` is NULL for a light that is hidden. False if memory ran out.
static bool add_light(const light_extraction* job, const sn_light* light, const sn_light_options* options,
                      const sn_mat4* world) {
    sn_frame_lighting* lighting = &job->frame->lighting;
    bool is_directional = light->type == SN_LIGHT_DIRECTIONAL;
    bool casts =
        job->frame->view.shadows &&
        (options->shadows == SN_SHADOWS_DEFAULT ? is_directional : options->shadows == SN_SHADOWS_ON);
    lighting->has_lights = true;
    lighting->has_shadows |= casts;
    if (!world) {
        return true;
    }
    const float* m = world->m;
    sn_vec3 position = {m[12], m[13], m[14]};
    sn_vec3 color = {SN_MAX(light->color.x, 0), SN_MAX(light->color.y, 0), SN_MAX(light->color.z, 0)};
    sn_frame_light placed = {
        .position = sn_vec3_sub(position, job->frame->view.eye),
        .range = is_directional ? 0 : SN_MAX(light->range, 0),
        .direction = {-m[8], -m[9], -m[10]},
        .falloff = options->falloff,
        .color = sn_vec3_scale(color, light->intensity * options->gain),
        .type = light->type,
        .cone_offset = 1,
    };
    if (!may_be_seen(job, &placed, position) ||
        (light->type != SN_LIGHT_POINT && !sn_vec3_normalize(&placed.direction))) {
        return true;
    }
    if (light->type == SN_LIGHT_SPOT) {
        set_cone(&placed, light);
    }
    sn_shadow_request request = {
        .light = lighting->lights.count,
        .mask = options->shadow_mask,
        .size = options->shadow_size,
        .softness = options->shadow_softness,
        .distance = options->shadow_distance,
        .outer_angle = light->outer_angle,
    };
    return SN_ARRAY_PUSH(job->frame->context, lighting->lights, placed) &&
           (!casts || SN_ARRAY_PUSH(job->scene->context, job->scene->lighting.requests, request));
}

static bool add_model_lights(const light_extraction* job, const sn_instance* instance) {
    static const sn_light_options usual = SN_LIGHT_OPTIONS_INIT;
    const sn_model* model = instance->placed->model;
    const sn_model_scene* model_scene = sn_model_get_scene(model, instance->model_scene);
    for (uint32_t i = 0; i < model_scene->node_count; i++) {
        uint32_t node = model_scene->nodes[i].index;
        sn_light_id id = model->nodes.items[node].light;
        sn_light light = SN_LIGHT_INIT;
        if (id.index == SN_NONE || !sn_pose_get_light(instance->pose, id, &light)) {
            continue;
        }
        const sn_light_options* options =
            instance->light_options ? &instance->light_options[id.index] : &usual;
        if (instance->unit_length != 1 && light.type != SN_LIGHT_DIRECTIONAL) {
            light.intensity = fminf(light.intensity * powf(instance->unit_length, options->falloff), FLT_MAX);
            light.range *= instance->unit_length;
        }
        bool hidden = instance->pose->can_hide && !instance->shown[node];
        if (!add_light(job, &light, options, hidden ? NULL : &instance->matrices[node])) {
            return false;
        }
    }
    return true;
}

static bool has_model_lights(const sn_scene* scene) {
    bool found = false;
    for (uint32_t i = 0; i < scene->placed_models.count; i++) {
        found |= scene->placed_models.items[i]->model->lights.count > 0;
    }
    return found;
}

sn_status sn_scene_extract_lights(sn_scene* scene, const sn_frustum* view, sn_frame* frame,
                                  sn_diagnostic* error) {
    light_extraction job = {scene, frame, view};
    const sn_ground* ground = &scene->lighting.ground;
    frame->lighting.ground_height = ground->height - frame->view.eye.y;
    frame->lighting.ground_opacity = ground->mask & frame->view.mask ? ground->opacity : 0;
    scene->lighting.requests.count = 0;
    bool done = true;
    for (uint32_t i = 0; done && i < scene->lighting.lights.count; i++) {
        const sn_entity_light* own = &scene->lighting.lights.items[i];
        done = add_light(&job, &own->light, &own->options, &scene->entities.items[own->entity].world);
    }
    uint32_t instance_count = has_model_lights(scene) ? scene->instances.count : 0;
    for (uint32_t i = 0; done && i < instance_count; i++) {
        const sn_instance* instance = &scene->instances.items[i];
        done =
            instance->crowd || instance->placed->model->lights.count == 0 || add_model_lights(&job, instance);
    }
    if (!done) {
        return sn_fail_memory(error);
    }
    return scene->lighting.requests.count > 0 ? sn_scene_plan_shadows(scene, frame, error) : SN_OK;
}
