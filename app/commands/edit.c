// sinew edit: a window in which to build a world.
#include "commands/commands.h"

#include "base/library.h"
#include "base/location.h"
#include "editor/editor.h"
#include "stage/topics.h"

#include <stdlib.h>

typedef struct edit_options {
    stage stage; // only for its size and device
    uint32_t thread_count;
    const char* components;
} edit_options;

// The user's own types and systems.
static sn_status add_components(sn_world* world, const char* file, sn_diagnostic* error) {
    static const char* const names[] = {"sinew_add_components", NULL};
    sn_status (*add)(sn_world * world, sn_diagnostic * error);
    char path[SN_PATH_CAPACITY];
    if (!sn_path_resolve(file, path)) {
        return SN_FAIL(error, SN_ERROR_FILE_NOT_FOUND, "there is no library %s", file);
    }
    sn_status status = sn_library_load(path, names, &add, error);
    return status == SN_OK ? add(world, error) : status;
}

static sn_status open_world(editor* e, const edit_options* options, const char* file, sn_diagnostic* error) {
    sn_context_options context = SN_CONTEXT_OPTIONS_INIT;
    context.thread_count = options->thread_count;
    context.log = (sn_log){journal_write_diagnostic, &e->journal};
    sn_status status = sn_context_create(&context, &e->context, error);
    status = status == SN_OK ? sn_world_create(e->context, NULL, &e->world, error) : status;
    e->document.world = e->world;
    e->storage.document = &e->document;
    e->inspector.scratch.context = e->dialogs.chooser.arena.context = e->context;
    if (status == SN_OK && options->components) {
        status = add_components(e->world, options->components, error);
    }
    return status == SN_OK ? storage_open(&e->storage, file, error) : status;
}

static sn_status open_window(editor* e, stage* s, sn_diagnostic* error) {
    sn_window_options window = SN_WINDOW_OPTIONS_INIT;
    window.title = "Sinew editor";
    window.width = s->view.width;
    window.height = s->view.height;
    window.confirm_close = true;
    sn_status status = sn_window_create(e->context, &window, &e->window, error);
    if (status == SN_OK) {
        editor_read_settings(e);
        s->backend = s->backend == SN_NONE ? (uint32_t)e->settings.backend : s->backend;
        stage_apply_device(s);
        s->renderer_options.surface = sn_window_get_surface(e->window);
        status = sn_renderer_create(e->context, &s->renderer_options, &e->renderer, error);
    }
    sn_loop_options loop = SN_LOOP_OPTIONS_INIT;
    loop.renderer = e->renderer;
    loop.threaded = false; // the handles must stand on the picture of this frame
    status = status == SN_OK ? sn_loop_create(e->world, &loop, &e->loop, error) : status;
    return status == SN_OK ? ui_start(e->context, e->window, e->renderer, error) : status;
}

static void close_editor(editor* e) {
    ui_stop();
    chooser_free(&e->dialogs.chooser);
    sn_arena_free(&e->inspector.scratch);
    outline_free(&e->inspector.everything, e->context);
    outline_free(&e->hierarchy.outline, e->context);
    storage_close(&e->storage);
    document_reset(&e->document);
    sn_loop_destroy(e->loop);
    sn_world_destroy(e->world);
    sn_mixer_destroy(e->mixer);
    sn_renderer_destroy(e->renderer);
    sn_window_destroy(e->window);
    sn_context_destroy(e->context);
}

static exit_status edit_world(edit_options* options, const char* file) {
    editor* e = calloc(1, sizeof *e);
    if (!e) {
        return report_error(EXIT_FAULT, "out of memory");
    }
    pthread_mutex_init(&e->journal.lock, NULL);
    sn_diagnostic error;
    sn_status status = open_world(e, options, file, &error);
    status = status == SN_OK ? open_window(e, &options->stage, &error) : status;
    status = status == SN_OK ? editor_run(e, &error) : status;
    close_editor(e);
    pthread_mutex_destroy(&e->journal.lock);
    free(e);
    return report_status(status, &error);
}

exit_status run_edit(int argc, char** argv) {
    cli line = {
        .command = "edit",
        .operands = "[WORLD.toml]",
        .about = "Opens a window in which to build a world. The file need not exist yet. F1 lists the keys.",
        .examples = "sinew edit world.toml\n"
                    "sinew edit world.toml --components ./libmine.so",
    };
    edit_options options = {
        .stage = {.view = {.width = 1400, .height = 860}, .renderer_options = SN_RENDERER_OPTIONS_INIT}};
    cli_add_text(&line, "components", "FILE", &options.components,
                 "A shared library that adds your own components and systems");
    cli_add_count(&line, "threads", &options.thread_count, 1, 256,
                  "Threads that work (default: one a processor)");
    stage_add_size_option(&options.stage, &line);
    stage_add_device_options(&options.stage, &line);
    options.stage.backend = SN_NONE; // the settings choose, unless the option does
    exit_status status;
    return cli_parse(&line, argc, argv, &status) ? edit_world(&options, line.file) : status;
}
