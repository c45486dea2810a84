// Screens: further cameras, each drawing into a render target that one of the model's materials shows.
#include "stage/topics.h"

#include <sinew/crowd.h>
#include <sinew/target.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    USUAL_SIDE = 512
};

static bool parse_angle(const char* text, float* radians) {
    double degrees = 0;
    bool is_read = cli_parse_numbers(text, ',', &degrees, 1);
    *radians = (float)degrees * SN_PI / 180;
    return is_read && degrees >= STAGE_LEAST_FOV && degrees <= STAGE_MOST_FOV;
}

static bool parse_setting(void* user, const char* key, const char* value) {
    stage_screen* screen = user;
    if (strcmp(key, "camera") == 0) {
        return snprintf(screen->camera_text, sizeof screen->camera_text, "%s", value) > 0;
    }
    if (strcmp(key, "eye") == 0 || strcmp(key, "target") == 0) {
        return cli_parse_point(value, key[0] == 'e' ? &screen->eye : &screen->target);
    }
    if (strcmp(key, "fov") == 0) {
        return parse_angle(value, &screen->view.fov_y);
    }
    if (strcmp(key, "size") == 0) {
        return stage_parse_size(value, &screen->view);
    }
    if (strcmp(key, "mask") == 0) {
        return cli_parse_mask(value, &screen->view.mask);
    }
    if (strcmp(key, "debug") == 0) {
        return cli_parse_choice(value, STAGE_DEBUG_VIEWS, &screen->debug);
    }
    if (strcmp(key, "texture") == 0) {
        screen->shows_depth = strcmp(value, "depth") == 0;
        return screen->shows_depth || strcmp(value, "color") == 0;
    }
    return false;
}

// The count goes on past the end of the list, for stage_apply_screens to refuse.
static bool read_screen(const cli_option* option, const char* text) {
    stage_screens* screens = option->target;
    const char* settings = cli_find_settings(text);
    stage_screen screen = {.material_text = {text, (size_t)(settings - text)},
                           .eye.x = NAN,
                           .target.x = NAN,
                           .view = SN_VIEW_INIT};
    screen.view.width = screen.view.height = USUAL_SIDE;
    screen.view.mask = ~STAGE_SCREEN_MASK;
    bool is_read = settings > text && cli_parse_settings(settings, parse_setting, &screen);
    if (screens->count < STAGE_MAX_SCREENS) {
        screens->items[screens->count] = screen;
    }
    screens->count++;
    return is_read;
}

void stage_add_screen_option(stage* s, cli* line) {
    cli_add(line,
            (cli_option){"screen", 0, "M[:KEY=VALUE]...",
                         "Have a material, by index or name, show what another camera sees; may be\n"
                         "repeated. Keys: camera=C, or eye=X,Y,Z, target=X,Y,Z and fov=DEGREES;\n"
                         "size=WxH (default: 512x512), mask=BITS (default: all but the screens),\n"
                         "debug=VIEW, texture=color|depth",
                         "a material, then any keys that --help lists, as in Monitor:eye=0,2,5:size=640x360",
                         read_screen, &s->screens, 0, 0});
}

exit_status stage_apply_screens(stage* s) {
    if (s->screens.count > STAGE_MAX_SCREENS) {
        return report_error(EXIT_USAGE, "--screen may be given at most %d times", STAGE_MAX_SCREENS);
    }
    for (uint32_t i = 0; i < s->screens.count; i++) {
        const stage_screen* screen = &s->screens.items[i];
        if (screen->camera_text[0] && !(isnan(screen->eye.x) && isnan(screen->target.x))) {
            return report_error(EXIT_USAGE,
                                "a screen's camera says where to look from; leave out its eye and target");
        }
    }
    return EXIT_DONE;
}

sn_status stage_make_screens(stage* s, sn_diagnostic* error) {
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && i < s->screens.count; i++) {
        stage_screen* screen = &s->screens.items[i];
        char name[SN_PATH_CAPACITY];
        sn_render_target_options options = SN_RENDER_TARGET_OPTIONS_INIT;
        options.name = stage_copy_text(screen->material_text, name);
        options.width = screen->view.width;
        options.height = screen->view.height;
        options.has_depth = screen->shows_depth;
        status = sn_renderer_add_target(s->renderer, &options, &screen->view.output.target, error);
        status = status == SN_OK ? sn_frame_create(s->context, &screen->frame, error) : status;
    }
    return status;
}

// NULL if no primitive of the node has the material.
static const sn_primitive* find_primitive(const subject* model, sn_node_id node, sn_material_id material) {
    const sn_mesh* mesh = sn_model_get_mesh(model->model, sn_model_get_node(model->model, node)->mesh);
    for (uint32_t i = 0; mesh && i < mesh->primitive_count; i++) {
        const sn_primitive* primitive = sn_model_get_primitive(model->model, mesh->primitives[i]);
        if (sn_primitive_get_material(primitive, model->variant).index == material.index) {
            return primitive;
        }
    }
    return NULL;
}

bool stage_shows_screen(const stage* s, const subject* model, sn_node_id node) {
    bool found = false;
    for (uint32_t i = 0; i < s->screens.count; i++) {
        found |= find_primitive(model, node, s->screens.items[i].material) != NULL;
    }
    return found;
}

// A material that glows shows the picture as its light, and any other as its colour.
static sn_map choose_map(const subject* model, sn_material_id id) {
    const sn_material_values* values = &sn_model_get_material(model->model, id)->values;
    bool glows = wardrobe_get_shading(model, id) != SN_SHADING_UNLIT &&
                 sn_vec3_length(values->emissive) * values->emissive_strength > 0;
    return glows ? SN_MAP_EMISSIVE : SN_MAP_BASE_COLOR;
}

static bool can_show(const subject* model, sn_material_id material) {
    uint32_t uv_set = sn_model_get_material(model->model, material)->maps[choose_map(model, material)].uv_set;
    const sn_model_scene* scene = sn_model_get_scene(model->model, model->model_scene);
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const sn_primitive* primitive = find_primitive(model, scene->nodes[i], material);
        if (primitive && primitive->uvs[uv_set]) {
            return true;
        }
    }
    return false;
}

static sn_status show_on_material(const stage_screen* screen, const subject* model, sn_diagnostic* error) {
    sn_map map = choose_map(model, screen->material);
    sn_render_texture texture = {screen->view.output.target, screen->shows_depth ? SN_TARGET_DEPTH : 0};
    sn_status status =
        sn_scene_override_map(model->scene, model->entity, screen->material, map, texture, error);
    if (status != SN_OK || map == SN_MAP_EMISSIVE) {
        return status;
    }
    // A screen that is off is mostly modelled as black, which would leave nothing of the picture.
    sn_material_values values = sn_model_get_material(model->model, screen->material)->values;
    values.base_color = (sn_vec4){1, 1, 1, values.base_color.w};
    return sn_scene_override_values(model->scene, model->entity, screen->material, &values, error);
}

exit_status stage_show_screens(const stage* s, const subject* model) {
    sn_diagnostic error;
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && i < s->screens.count; i++) {
        status = show_on_material(&s->screens.items[i], model, &error);
    }
    return report_status(status, &error);
}

static exit_status aim(stage_screen* screen, const subject* model, sn_box box) {
    if (!screen->camera_text[0]) {
        screen->camera_node.index = SN_NONE;
        return stage_aim_view(&screen->view, box, screen->eye, screen->target)
                   ? EXIT_DONE
                   : report_error(
                         EXIT_USAGE,
                         "a screen's eye is the point that it looks at; move it, or give another target");
    }
    return sn_scene_get_member_count(model->scene, model->entity) > 0
               ? report_error(EXIT_USAGE, "a crowd has no cameras; give the screen an eye and a target")
               : subject_find_camera(model, screen->camera_text, &screen->camera_node);
}

static exit_status find_screen(stage_screens* screens, uint32_t index, const subject* model, sn_box box) {
    stage_screen* screen = &screens->items[index];
    char name[SN_PATH_CAPACITY];
    exit_status status =
        subject_find_material(model, stage_copy_text(screen->material_text, name), &screen->material);
    for (uint32_t before = 0; status == EXIT_DONE && before < index; before++) {
        if (screens->items[before].material.index == screen->material.index) {
            status = report_error(EXIT_USAGE, "--screen names material '%s' twice", name);
        }
    }
    if (status == EXIT_DONE && !can_show(model, screen->material)) {
        report_warning("no mesh in this scene of %s has both material '%s' and UVs for its screen",
                       model->name, name);
    }
    return status == EXIT_DONE ? aim(screen, model, box) : status;
}

exit_status stage_find_screens(stage* s, const subject* model, sn_box box) {
    exit_status status = EXIT_DONE;
    for (uint32_t i = 0; status == EXIT_DONE && i < s->screens.count; i++) {
        status = find_screen(&s->screens, i, model, box);
    }
    return status;
}

// It is lit and developed as the picture is, but the effects would be seen twice.
static sn_view get_view(const stage_screen* screen, const sn_view* picture) {
    sn_view view = screen->view;
    view.debug = (sn_debug_view)screen->debug;
    view.exposure = picture->exposure;
    view.tonemap = picture->tonemap;
    view.background = picture->background;
    view.background_color = picture->background_color;
    view.shadows = picture->shadows;
    view.environment_rotation = picture->environment_rotation;
    view.environment_intensity = picture->environment_intensity;
    view.sky_blur = picture->sky_blur;
    view.transparency = picture->transparency;
    return view;
}

sn_status stage_extract_screens(stage* s, sn_scene* scene, sn_diagnostic* error) {
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && i < s->screens.count; i++) {
        const stage_screen* screen = &s->screens.items[i];
        sn_view view = get_view(screen, &s->view);
        if (screen->camera_node.index != SN_NONE) {
            status = sn_scene_aim_view(scene, s->model->entity, screen->camera_node, &view, error);
        }
        status = status == SN_OK ? sn_scene_extract(scene, &view, screen->frame, error) : status;
    }
    return status;
}
