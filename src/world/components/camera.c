// The camera and environment components, and the view that they give.
#include "world/world.h"

#include "image/levels.h"
#include "scene/scene.h"

#include <sinew/player.h>

#include <math.h>

typedef struct camera_state {
    sn_effect effects[4]; // what the last view points to
} camera_state;

sn_entity sn_world_get_camera(const sn_world* world) {
    sn_components all = sn_world_get_all(world, SN_COMPONENT_CAMERA);
    const sn_camera_component* cameras = all.values;
    uint32_t best = SN_NONE;
    for (uint32_t i = 0; i < all.count; i++) {
        if (!cameras[i].offscreen && (best == SN_NONE || cameras[i].priority > cameras[best].priority)) {
            best = i;
        }
    }
    return best == SN_NONE ? (sn_entity){0} : all.entities[best];
}

const sn_environment_component* sn_world_get_environment(const sn_world* world) {
    sn_components all = sn_world_get_all(world, SN_COMPONENT_ENVIRONMENT);
    return all.count > 0 ? all.values : NULL;
}

static void set_surroundings(const sn_environment_component* environment, sn_view* view) {
    sn_vec3 color = environment->background;
    view->background = environment->sky ? SN_BACKGROUND_SKY : SN_BACKGROUND_COLOR;
    view->background_color = (sn_vec3){(float)sn_encode_srgb(color.x), (float)sn_encode_srgb(color.y),
                                       (float)sn_encode_srgb(color.z)};
    view->environment_intensity = environment->intensity;
    view->environment_rotation = environment->rotation;
    view->sky_blur = environment->blur;
}

static void set_effects(const sn_camera_component* camera, camera_state* state, sn_view* view) {
    const struct {
        sn_effect_kind kind;
        float strength;
    } wanted[SN_COUNT_OF(state->effects)] = {
        {SN_EFFECT_OCCLUSION, camera->occlusion},
        {SN_EFFECT_BLOOM, camera->bloom},
        {SN_EFFECT_FXAA, camera->fxaa ? sn_effect_make(SN_EFFECT_FXAA).strength : 0},
        {SN_EFFECT_VIGNETTE, camera->vignette}};
    view->effects = state->effects;
    view->effect_count = 0;
    for (size_t i = 0; i < SN_COUNT_OF(wanted); i++) {
        if (wanted[i].strength > 0) {
            state->effects[view->effect_count] = sn_effect_make(wanted[i].kind);
            state->effects[view->effect_count++].strength = wanted[i].strength;
        }
    }
}

static void show_everything(sn_scene* scene, sn_view* view) {
    sn_box bounds = SN_BOX_EMPTY;
    for (uint32_t i = 0; i < scene->instances.count; i++) {
        bounds = sn_box_union(bounds, scene->instances.items[i].bounds);
    }
    sn_view_fit(view, bounds);
}

// A scale of zero leaves the entity's matrix no direction, but its rotations still give one.
static sn_mat4 place_without_scale(const sn_scene* scene, sn_entity entity) {
    sn_transform place = SN_TRANSFORM_IDENTITY;
    place.translation = sn_mat4_transform_point(sn_scene_get_matrix(scene, entity), place.translation);
    for (sn_entity at = entity; at.generation; at = sn_scene_get_parent(scene, at)) {
        place.rotation = sn_quat_mul(sn_scene_get_transform(scene, at)->rotation, place.rotation);
    }
    return sn_mat4_from_transform(&place);
}

sn_status sn_world_aim_view(sn_world* world, sn_entity camera, sn_view* view, sn_diagnostic* error) {
    sn_scene_settle(world->scene);
    if (sn_world_get_environment(world)) {
        set_surroundings(sn_world_get_environment(world), view);
    }
    camera = camera.generation ? camera : sn_world_get_camera(world);
    if (!camera.generation) {
        show_everything(world->scene, view);
        return SN_OK;
    }
    const sn_camera_component* value = sn_world_get(world, camera, SN_COMPONENT_CAMERA);
    if (!value) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the entity is gone, or has no camera");
    }
    sn_camera lens = SN_CAMERA_INIT;
    lens.projection = value->projection;
    lens.fov_y = value->fov;
    lens.half_size = (sn_vec2){0, value->span / 2};
    lens.z_near = value->z_near;
    lens.z_far = value->z_far > value->z_near ? value->z_far : 0;
    const sn_camera_controller_component* controller =
        sn_world_get(world, camera, SN_COMPONENT_CAMERA_CONTROLLER);
    view->mask = value->mask & ~(controller ? controller->body_mask : 0);
    view->exposure = value->exposure;
    view->tonemap = value->tonemap;
    set_effects(value, sn_world_get_state(world, camera, SN_COMPONENT_CAMERA), view);
    if (sn_view_set_camera(view, &lens, sn_scene_get_matrix(world->scene, camera), NULL) == SN_OK) {
        return SN_OK;
    }
    sn_mat4 unscaled = place_without_scale(world->scene, camera);
    return sn_view_set_camera(view, &lens, &unscaled, error);
}

#define FIELD(member, kind) SN_FIELD(sn_camera_component, member, kind)

static const char* const projections[] = {"perspective", "orthographic", NULL};

static const char* const tonemaps[] = {"neutral", "aces", "agx", "none", NULL};

static const sn_camera_component camera_defaults = {
    .fov = (float)(M_PI / 3), .span = 10, .mask = SN_MASK_ALL, .exposure = 1, .width = 512, .height = 288};

static const sn_field camera_fields[] = {
    {FIELD(projection, CHOICE), .choices = projections},
    {FIELD(fov, ANGLE), .min = SN_PI / 1800, .max = (float)(179 * M_PI / 180),
     .help = "The whole vertical angle."},
    {FIELD(span, FLOAT), .min = 1e-6f, .max = INFINITY, .help = "The height that an orthographic one sees."},
    {FIELD(z_near, FLOAT), .max = INFINITY, .help = "0: it follows the scene."},
    {FIELD(z_far, FLOAT), .max = INFINITY, .help = "0: no limit."},
    {FIELD(mask, MASK), .help = "It sees what shares a bit with this."},
    {FIELD(priority, INT), .help = "The highest is the world's camera."},
    {FIELD(exposure, FLOAT), .max = INFINITY},
    {FIELD(tonemap, CHOICE), .choices = tonemaps},
    {FIELD(occlusion, FLOAT), .max = 10, .help = "The strength of ambient occlusion."},
    {FIELD(bloom, FLOAT), .max = 10},
    {FIELD(vignette, FLOAT), .max = 1},
    {FIELD(fxaa, BOOL)},
    {FIELD(offscreen, BOOL), .help = "It draws into a picture of its own, for materials to show."},
    {FIELD(width, INT), .min = 1, .max = 4096, .help = "Of that picture."},
    {FIELD(height, INT), .min = 1, .max = 4096},
};

const sn_builtin sn_camera_builtin = {
    .type = {.name = "camera",
             .help = "It looks along its -Z.",
             .layout = {sizeof camera_defaults, &camera_defaults, SN_COUNT_OF(camera_fields), camera_fields},
             .state_bytes = sizeof(camera_state)},
};

static const sn_environment_component environment_defaults = {.intensity = 1,
                                                              .background = {0.033f, 0.036f, 0.043f}};

static const sn_field environment_fields[] = {
    {SN_FIELD(sn_environment_component, file, ASSET), .asset_kind = SN_ASSET_CUBEMAP,
     .help = "None: the built-in studio."},
    {SN_FIELD(sn_environment_component, intensity, FLOAT), .max = INFINITY},
    {SN_FIELD(sn_environment_component, rotation, ANGLE), .help = "About +Y."},
    {SN_FIELD(sn_environment_component, sky, BOOL), .help = "Show it, in place of the background colour."},
    {SN_FIELD(sn_environment_component, blur, FLOAT), .max = 1, .help = "Of the sky."},
    {SN_FIELD(sn_environment_component, background, COLOR), .max = 1},
};

const sn_builtin sn_environment_builtin = {
    .type = {.name = "environment",
             .help = "The light from all around, and what lies behind everything.",
             .layout = {sizeof environment_defaults, &environment_defaults, SN_COUNT_OF(environment_fields),
                        environment_fields}},
};
