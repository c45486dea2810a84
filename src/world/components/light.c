// The light component.
#include "world/world.h"

#include <math.h>

static sn_status apply(const sn_visit* visit, sn_diagnostic* error) {
    const sn_light_component* value = visit->value;
    sn_light light = SN_LIGHT_INIT;
    light.type = value->type;
    light.color = value->color;
    light.intensity = value->intensity;
    light.range = value->range;
    light.inner_angle = fminf(value->inner_angle, value->outer_angle);
    light.outer_angle = value->outer_angle;
    sn_light_options options = SN_LIGHT_OPTIONS_INIT;
    options.falloff = value->falloff;
    options.shadows = value->shadows;
    options.shadow_mask = value->shadow_mask;
    options.shadow_size = (uint32_t)value->shadow_size;
    options.shadow_softness = value->shadow_softness;
    options.shadow_distance = value->shadow_distance;
    return sn_scene_set_light(visit->world->scene, visit->entity, &light, &options, error);
}

static void release(const sn_visit* visit) {
    sn_scene_set_light(visit->world->scene, visit->entity, NULL, NULL, NULL);
}

#define FIELD(member, kind) SN_FIELD(sn_light_component, member, kind)

static const char* const types[] = {"directional", "point", "spot", NULL};
static const char* const shadow_choices[] = {"auto", "on", "off", NULL};

static const sn_light_component defaults = {.type = SN_LIGHT_POINT,
                                            .color = {1, 1, 1},
                                            .intensity = 1,
                                            .falloff = 2,
                                            .outer_angle = SN_PI / 4,
                                            .shadow_mask = SN_MASK_ALL,
                                            .shadow_softness = 3};

static const sn_field fields[] = {
    {FIELD(type, CHOICE), .choices = types},
    {FIELD(color, COLOR), .max = INFINITY},
    {FIELD(intensity, FLOAT), .max = INFINITY, .help = "Lux if it is directional, else candela."},
    {FIELD(range, FLOAT), .max = INFINITY, .help = "0: no limit."},
    {FIELD(falloff, FLOAT), .max = 8, .help = "The power of the distance by which it is divided."},
    {FIELD(inner_angle, ANGLE), .max = SN_PI / 2, .help = "From a spot's axis to where it starts to fade."},
    {FIELD(outer_angle, ANGLE), .min = SN_PI / 1800, .max = SN_PI / 2, .help = "To where it ends."},
    {FIELD(shadows, CHOICE), .choices = shadow_choices, .help = "Auto: only if it is directional."},
    {FIELD(shadow_mask, MASK), .help = "What shares a bit with this casts shadows."},
    {FIELD(shadow_size, INT), .max = 4096, .help = "A power of two from 64, or 0 to follow the picture."},
    {FIELD(shadow_softness, FLOAT), .min = 1, .max = 8, .help = "In texels."},
    {FIELD(shadow_distance, FLOAT), .max = INFINITY,
     .help = "Where a directional light's shadows end. 0: nowhere."},
};

const sn_builtin sn_light_builtin = {
    .type = {.name = "light",
             .help = "It shines along its -Z.",
             .layout = {sizeof defaults, &defaults, SN_COUNT_OF(fields), fields},
             .apply = apply,
             .release = release},
};
