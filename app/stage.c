// Starting a renderer from the command line's options.
#include "stage/topics.h"

#include "base/system.h"

#include <sinew/target.h>

#include <stdio.h>
#include <string.h>
#include <strings.h>

static bool read_png_path(const cli_option* option, const char* text) {
    const char* dot = strrchr(text, '.');
    bool has_extension = dot && !strchr(dot, '/');
    return cli_read_text(option, text) && (!has_extension || strcasecmp(dot, ".png") == 0);
}

const char* stage_copy_text(stage_text part, char text[SN_PATH_CAPACITY]) {
    snprintf(text, SN_PATH_CAPACITY, "%.*s", (int)part.length, part.start);
    return text;
}

void stage_add_options(stage* s, cli* line) {
    s->view = (sn_view)SN_VIEW_INIT;
    s->renderer_options = (sn_renderer_options)SN_RENDERER_OPTIONS_INIT;
    s->masks.model = 1;
    stage_add_camera_options(s, line);
    stage_add_environment_options(s, line);
    stage_add_light_options(s, line);
    stage_add_look_options(s, line);
    stage_add_debug_options(s, line);
    stage_add_device_options(s, line);
    line->topic = NULL;
}

void stage_add_output_option(stage* s, cli* line, const char* help) {
    cli_add(line, (cli_option){"output", 'o', "OUT.png", help, "a file name that ends in .png", read_png_path,
                               &s->output, 0, 0});
}

typedef struct renderer_start {
    stage* stage;
    sn_status status;
    sn_diagnostic error;
} renderer_start;

static void start_renderer(void* data) {
    renderer_start* start = data;
    stage* s = start->stage;
    sn_status status = sn_renderer_create(s->context, &s->renderer_options, &s->renderer, &start->error);
    if (status == SN_OK) {
        status = stage_load_shaders(s, &start->error);
    }
    if (status == SN_OK) {
        status = stage_load_environment(s, &start->error);
    }
    if (status == SN_OK) {
        status = sn_frame_create(s->context, &s->frame, &start->error);
    }
    if (status == SN_OK) {
        status = stage_make_screens(s, &start->error);
    }
    if (status != SN_OK) {
        stage_close(s);
    }
    start->status = status;
}

exit_status stage_check(stage* s) {
    if (s->is_checked) {
        return EXIT_DONE;
    }
    exit_status status = stage_apply_device(s);
    status = status == EXIT_DONE ? stage_apply_camera(s) : status;
    status = status == EXIT_DONE ? stage_apply_lights(s) : status;
    status = status == EXIT_DONE ? stage_apply_environment(s) : status;
    status = status == EXIT_DONE ? stage_apply_look(s) : status;
    status = status == EXIT_DONE ? stage_apply_screens(s) : status;
    status = status == EXIT_DONE ? stage_apply_masks(s) : status;
    s->is_checked = status == EXIT_DONE;
    return status;
}

exit_status stage_start(stage* s, sn_context* context) {
    exit_status status = stage_check(s);
    if (status != EXIT_DONE) {
        return status;
    }
    s->context = context;
    renderer_start start = {.stage = s};
    start_renderer(&start);
    return report_status(start.status, &start.error);
}

exit_status stage_open(stage* s, subject* model, const char* file) {
    exit_status status = stage_check(s);
    if (status == EXIT_DONE) {
        status = subject_start(model);
    }
    if (status != EXIT_DONE) {
        return status;
    }
    s->context = model->context;
    s->model = model;

    // A window may be asked about only from the main thread.
    renderer_start start = {.stage = s};
    sn_thread thread = {0};
    if (!s->renderer && s->renderer_options.surface) {
        start_renderer(&start);
    } else if (!s->renderer) {
        sn_thread_start(&thread, start_renderer, &start);
    }
    status = subject_load(model, file);
    sn_thread_join(&thread);
    status = status == EXIT_DONE ? subject_find_camera(model, s->camera_text, &s->camera_node) : status;
    status = status == EXIT_DONE ? stage_apply_debug(s) : status;
    return status == EXIT_DONE ? report_status(start.status, &start.error) : status;
}

exit_status stage_set_views(stage* s, const subject* model, sn_box box) {
    exit_status status = stage_find_screens(s, model, box);
    return status == EXIT_DONE ? stage_repeat_views(s, model) : status;
}

exit_status stage_repeat_views(const stage* s, const subject* model) {
    exit_status status = stage_show_screens(s, model);
    return status == EXIT_DONE ? stage_set_masks(s, model) : status;
}

void stage_forget_names(stage* s) {
    s->masks.node_count = s->screens.count = s->lighting.own_light_count = 0;
}

void stage_take_names(stage* s, const stage* copy) {
    s->masks = copy->masks;
    s->screens = copy->screens;
    s->lighting.own_light_count = copy->lighting.own_light_count;
}

sn_status stage_extract(stage* s, sn_scene* scene, sn_diagnostic* error) {
    sn_status status = stage_follow_camera(s, error);
    status = status == SN_OK ? sn_scene_extract(scene, &s->view, s->frame, error) : status;
    status = status == SN_OK ? stage_extract_screens(s, scene, error) : status;
    return status == SN_OK ? stage_add_lines(s, scene, error) : status;
}

sn_status stage_submit(stage* s, sn_diagnostic* error) {
    const sn_frame* frames[STAGE_MAX_SCREENS + 1];
    uint32_t count = s->model ? s->screens.count : 0;
    for (uint32_t i = 0; i < count; i++) {
        frames[i] = s->screens.items[i].frame;
    }
    frames[count] = s->frame;
    return sn_renderer_draw_all(s->renderer, count + 1, frames, error);
}

sn_status stage_draw(stage* s, sn_scene* scene, sn_diagnostic* error) {
    sn_status status = stage_extract(s, scene, error);
    return status == SN_OK ? stage_submit(s, error) : status;
}

exit_status stage_report(sn_status status, const sn_diagnostic* error) {
    exit_status reported = report_status(status, error);
    return status == SN_ERROR_CYCLE ? EXIT_USAGE : reported;
}

sn_status stage_save(stage* s, sn_diagnostic* error) {
    return sn_renderer_save_png(s->renderer, s->output, error);
}

void stage_close(stage* s) {
    for (uint32_t i = 0; i < STAGE_MAX_SCREENS; i++) {
        sn_frame_destroy(s->screens.items[i].frame);
        s->screens.items[i].frame = NULL;
    }
    sn_frame_destroy(s->frame);
    sn_renderer_destroy(s->renderer);
    s->frame = NULL;
    s->renderer = NULL;
}
