// Lights, shadows and the ground.
#include "stage/topics.h"

#include <math.h>
#include <string.h>

#define DEGREE (SN_PI / 180)

// High, and to the left of the usual view.
static const stage_sun usual_sun = {.azimuth = -30, .elevation = 55, .lux = 2.5};

// As a share of the model's height, or of a little of its width. A floor of the model's own would flicker
// against a ground at its height.
#define GROUND_GAP 1e-3f

// The picture makes room for a shadow of at most this many times the model's height.
#define LONGEST_FRAMED_SHADOW 2.0f

static bool read_sun(const cli_option* option, const char* text) {
    double numbers[3] = {[2] = usual_sun.lux};
    bool is_read = cli_parse_numbers(text, ',', numbers, 2) || cli_parse_numbers(text, ',', numbers, 3);
    *(stage_sun*)option->target = (stage_sun){numbers[0], numbers[1], numbers[2]};
    return is_read && fabs(numbers[1]) <= 90 && numbers[2] > 0;
}

static bool parse_amount(const char* text, double most, float* amount) {
    double number = 0;
    bool is_read = cli_parse_numbers(text, ',', &number, 1);
    *amount = (float)number;
    return is_read && number >= 0 && number <= most;
}

static bool parse_cone(const char* text, sn_light* light) {
    double angles[2] = {0};
    bool is_read = cli_parse_numbers(text, ',', angles, 2);
    light->inner_angle = (float)(angles[0] / 180) * SN_PI;
    light->outer_angle = (float)(angles[1] / 180) * SN_PI;
    return is_read && angles[0] >= 0 && angles[0] <= angles[1] && angles[1] > 0 && angles[1] <= 90;
}

// What glTF does not say of a light.
static bool parse_option(void* user, const char* key, const char* value) {
    stage_light* lamp = user;
    sn_light_options* options = &lamp->options;
    if (strcmp(key, "falloff") == 0) {
        return parse_amount(value, 8, &options->falloff);
    }
    if (strcmp(key, "softness") == 0) {
        return parse_amount(value, 8, &options->shadow_softness) && options->shadow_softness >= 1;
    }
    if (strcmp(key, "shadow-mask") == 0) {
        lamp->has_mask = true;
        return cli_parse_mask(value, &options->shadow_mask);
    }
    bool is_on = strcmp(value, "on") == 0;
    options->shadows = is_on ? SN_SHADOWS_ON : SN_SHADOWS_OFF;
    return strcmp(key, "shadows") == 0 && (is_on || strcmp(value, "off") == 0);
}

static bool parse_setting(void* user, const char* key, const char* value) {
    stage_light* lamp = user;
    if (strcmp(key, "at") == 0 || strcmp(key, "target") == 0) {
        return cli_parse_point(value, key[0] == 'a' ? &lamp->position : &lamp->target);
    }
    if (strcmp(key, "intensity") == 0 || strcmp(key, "range") == 0) {
        return parse_amount(value, INFINITY, key[0] == 'i' ? &lamp->light.intensity : &lamp->light.range);
    }
    if (strcmp(key, "color") == 0) {
        return cli_parse_linear_color(value, &lamp->light.color);
    }
    if (strcmp(key, "cone") == 0) {
        return lamp->light.type == SN_LIGHT_SPOT && parse_cone(value, &lamp->light);
    }
    return parse_option(lamp, key, value);
}

static bool parse_type(stage_text text, sn_light_type* type) {
    char name[SN_PATH_CAPACITY];
    uint32_t position = 0;
    bool is_known = cli_parse_choice(stage_copy_text(text, name), "directional|point|spot", &position);
    *type = (sn_light_type)position;
    return is_known;
}

// Both counts go on past the ends of their lists, for stage_apply_lights to refuse.
static bool read_light(const cli_option* option, const char* text) {
    stage_lighting* lighting = option->target;
    stage_light lamp = {SN_LIGHT_INIT, SN_LIGHT_OPTIONS_INIT, .position.x = NAN, .target.x = NAN};
    stage_text type = {text, strcspn(text, ":")};
    bool is_read =
        parse_type(type, &lamp.light.type) && cli_parse_settings(text + type.length, parse_setting, &lamp);
    if (lighting->light_count < STAGE_MAX_LIGHTS) {
        lighting->lights[lighting->light_count] = lamp;
    }
    lighting->light_count++;
    return is_read && !isnan(lamp.position.x);
}

static bool read_own_light(const cli_option* option, const char* text) {
    stage_lighting* lighting = option->target;
    const char* settings = cli_find_settings(text);
    stage_own_light own = {.name = {text, (size_t)(settings - text)}, .lamp.options = SN_LIGHT_OPTIONS_INIT};
    bool is_read = settings > text && *settings && cli_parse_settings(settings, parse_option, &own.lamp);
    if (lighting->own_light_count < STAGE_MAX_LIGHTS) {
        lighting->own_lights[lighting->own_light_count] = own;
    }
    lighting->own_light_count++;
    return is_read;
}

void stage_add_light_options(stage* s, cli* line) {
    stage_lighting* lighting = &s->lighting;
    lighting->shadow_mask = SN_MASK_ALL;
    lighting->own_intensity = 1;
    line->topic = "Lights and shadows";
    cli_add(line, (cli_option){"sun", 0, "AZIMUTH,ELEVATION[,LUX]",
                               "Add a sun: degrees from +Z towards +X, and above the horizon",
                               "two angles in degrees, the second from -90 to 90, and perhaps an illuminance "
                               "above 0, as in -30,55,2.5",
                               read_sun, &lighting->sun, 0, 0});
    cli_add(line,
            (cli_option){"light", 0, "TYPE:at=X,Y,Z[:KEY=VALUE]...",
                         "Add a point, spot or directional light; may be repeated. Keys:\n"
                         "target=X,Y,Z (default: the model's middle), color=#RRGGBB, intensity=N,\n"
                         "range=N, cone=INNER,OUTER in degrees, and those of --own-light",
                         "point, spot or directional, then at=X,Y,Z and any keys that --help lists, as in "
                         "spot:at=0,3,1:intensity=20:cone=20,30:shadows=on",
                         read_light, lighting, 0, 0});
    cli_add(line, (cli_option){"own-light", 0, "L:KEY=VALUE...",
                               "Change one of the file's lights, by index or name; may be repeated. Keys:\n"
                               "falloff=POWER, shadows=on|off, softness=TEXELS, shadow-mask=BITS",
                               "a light, then keys that --help lists, as in Lamp:shadows=on:falloff=1",
                               read_own_light, lighting, 0, 0});
    cli_add(line,
            (cli_option){"own-light-intensity", 0, "FACTOR",
                         "Multiplies all the file's lights; 0 is off (default: 1)",
                         "a factor from 0 to 1000000", cli_read_number, &lighting->own_intensity, 0, 1e6});
    cli_add_flag(line, "shadows", &lighting->wants_shadows,
                 "Add a sun, unless some light casts shadows already");
    cli_add_flag(line, "all-shadows", &lighting->all_cast, "Have point and spot lights cast shadows too");
    cli_add_flag(line, "no-shadows", &lighting->no_shadows, "Cast no shadows");
    cli_add_flag(line, "ground", &lighting->has_ground,
                 "Show shadows on an unseen floor, on any background; implies --shadows");
}

static sn_vec3 get_direction_to_sun(stage_sun sun) {
    float azimuth = (float)fmod(sun.azimuth, 360) * DEGREE, elevation = (float)sun.elevation * DEGREE;
    return (sn_vec3){sinf(azimuth) * cosf(elevation), sinf(elevation), cosf(azimuth) * cosf(elevation)};
}

// With the options for all lights, where the lamp has none of its own.
static sn_light_options get_options(const stage_lighting* lighting, const stage_light* lamp) {
    sn_light_options options = lamp ? lamp->options : (sn_light_options)SN_LIGHT_OPTIONS_INIT;
    if (options.shadows == SN_SHADOWS_DEFAULT && lighting->all_cast) {
        options.shadows = SN_SHADOWS_ON;
    }
    options.shadow_mask = lamp && lamp->has_mask ? options.shadow_mask : lighting->shadow_mask;
    return options;
}

// NULL if no option names it. The last counts.
static const stage_light* find_own_light(const stage_lighting* lighting, sn_light_id id) {
    const stage_light* found = NULL;
    for (uint32_t i = 0; i < lighting->own_light_count; i++) {
        found = lighting->own_lights[i].id.index == id.index ? &lighting->own_lights[i].lamp : found;
    }
    return found;
}

static bool casts(const stage_lighting* lighting, sn_light_type type, const stage_light* lamp) {
    sn_shadows shadows = get_options(lighting, lamp).shadows;
    return shadows == SN_SHADOWS_DEFAULT ? type == SN_LIGHT_DIRECTIONAL : shadows == SN_SHADOWS_ON;
}

static bool has_casting_light(const stage_lighting* lighting, const subject* model, bool is_placed) {
    bool found = false;
    for (uint32_t i = 0; i < lighting->light_count; i++) {
        found |= casts(lighting, lighting->lights[i].light.type, &lighting->lights[i]);
    }
    const sn_model_scene* scene = sn_model_get_scene(model->model, model->model_scene);
    for (uint32_t i = 0; is_placed && lighting->own_intensity > 0 && i < scene->node_count; i++) {
        sn_light_id id = sn_model_get_node(model->model, scene->nodes[i])->light;
        const sn_light* light = sn_model_get_light(model->model, id);
        found |= light && casts(lighting, light->type, find_own_light(lighting, id));
    }
    return found;
}

static exit_status find_own_lights(stage_lighting* lighting, const subject* model) {
    exit_status status = EXIT_DONE;
    for (uint32_t i = 0; status == EXIT_DONE && i < lighting->own_light_count; i++) {
        char name[SN_PATH_CAPACITY];
        stage_own_light* own = &lighting->own_lights[i];
        status = subject_find_light(model, stage_copy_text(own->name, name), &own->id);
    }
    return status;
}

static sn_status override_own_lights(const stage_lighting* lighting, const subject* model,
                                     sn_diagnostic* error) {
    sn_status status = SN_OK;
    for (sn_light_id id = {0}; status == SN_OK && id.index < sn_model_get_counts(model->model)->lights;
         id.index++) {
        sn_light_options options = get_options(lighting, find_own_light(lighting, id));
        options.gain = (float)lighting->own_intensity;
        status = sn_scene_override_light(model->scene, model->entity, id, &options, error);
    }
    return status;
}

sn_status stage_add_light(sn_scene* scene, const stage_light* lamp, sn_diagnostic* error) {
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.transform.translation = lamp->position;
    options.transform.rotation = sn_quat_look_along(sn_vec3_sub(lamp->target, lamp->position));
    sn_entity entity;
    sn_status status = sn_scene_add(scene, &options, &entity, error);
    return status == SN_OK ? sn_scene_set_light(scene, entity, &lamp->light, &lamp->options, error) : status;
}

static sn_status add_sun(const stage_lighting* lighting, sn_scene* scene, stage_sun sun,
                         sn_diagnostic* error) {
    stage_light lamp = {SN_LIGHT_INIT, get_options(lighting, NULL), .position = get_direction_to_sun(sun)};
    lamp.light.type = SN_LIGHT_DIRECTIONAL;
    lamp.light.intensity = (float)sun.lux;
    return stage_add_light(scene, &lamp, error);
}

static sn_status add_lights(const stage_lighting* lighting, sn_scene* scene, sn_vec3 middle,
                            sn_diagnostic* error) {
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && i < lighting->light_count; i++) {
        stage_light lamp = lighting->lights[i];
        lamp.target = isnan(lamp.target.x) ? middle : lamp.target;
        lamp.options = get_options(lighting, &lamp);
        status = stage_add_light(scene, &lamp, error);
    }
    return status;
}

static sn_box include_shadow(sn_box box, stage_sun sun) {
    sn_vec3 to_sun = get_direction_to_sun(sun);
    float length = (box.max.y - box.min.y) / fmaxf(to_sun.y, 1 / LONGEST_FRAMED_SHADOW);
    sn_vec3 shift = {-to_sun.x * length, 0, -to_sun.z * length};
    return sn_box_union(box, (sn_box){sn_vec3_add(box.min, shift), sn_vec3_add(box.max, shift)});
}

exit_status stage_apply_lights(stage* s) {
    s->view.shadows = !s->lighting.no_shadows;
    return s->lighting.light_count > STAGE_MAX_LIGHTS || s->lighting.own_light_count > STAGE_MAX_LIGHTS
               ? report_error(EXIT_USAGE, "--light and --own-light may each be given at most %d times",
                              STAGE_MAX_LIGHTS)
               : EXIT_DONE;
}

exit_status stage_set_lights(stage* s, const subject* model, sn_box* box) {
    const stage_lighting* lighting = &s->lighting;
    exit_status found = find_own_lights(&s->lighting, model);
    if (found != EXIT_DONE) {
        return found;
    }
    bool is_placed = sn_scene_get_pose(model->scene, model->entity) != NULL, is_empty = sn_box_is_empty(*box);
    bool has_caster = has_casting_light(lighting, model, is_placed);
    bool needs_sun = (lighting->wants_shadows || lighting->has_ground) && !has_caster;
    stage_sun sun = lighting->sun.lux == 0 && needs_sun ? usual_sun : lighting->sun;
    if (s->look.debug == SN_DEBUG_SHADOW_MAPS && !has_caster && sun.lux == 0) {
        report_warning("--debug shadow-maps has nothing to show, because no light casts; try --shadows");
    }

    sn_diagnostic error;
    sn_status status =
        add_lights(lighting, model->scene, is_empty ? (sn_vec3){0, 0, 0} : sn_box_get_center(*box), &error);
    if (status == SN_OK && sun.lux > 0) {
        status = add_sun(lighting, model->scene, sun, &error);
    }
    if (status == SN_OK && is_placed) {
        status = override_own_lights(lighting, model, &error);
    }
    if (status == SN_OK && lighting->has_ground && !is_empty) {
        sn_ground ground = SN_GROUND_INIT;
        ground.mask = SN_MASK_ALL;
        ground.height = box->min.y - GROUND_GAP * (box->max.y - box->min.y + sn_box_get_diagonal(*box) / 64);
        status = sn_scene_set_ground(model->scene, &ground, &error);
        bool frames_shadow = sun.lux > 0 && sun.elevation > 0 && isnan(s->eye.x);
        *box = frames_shadow ? include_shadow(*box, sun) : *box;
    }
    return report_status(status, &error);
}
