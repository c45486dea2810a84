// Loading files on a thread, one at a time, and noticing when they are saved again.
#include "viewer/viewer.h"

#include "base/path.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define CHECK_SECONDS 0.2

static bool has_extension(const char* path, const char* first, const char* second) {
    const char* extension = sn_path_get_extension(path);
    return strcasecmp(extension, first) == 0 || strcasecmp(extension, second) == 0;
}

static void enqueue(viewer* v, load_kind kind, const char* path) {
    load_request request = {.kind = kind};
    snprintf(request.path, sizeof request.path, "%s", path);
    sn_diagnostic error;
    if (!SN_ARRAY_PUSH(v->options.context, v->loader.waiting, request)) {
        viewer_check(v, sn_fail_memory(&error), &error);
    }
}

void loader_ask(viewer* v, load_kind kind, const char* path) {
    bool is_sky = has_extension(path, ".hdr", ".exr");
    if (kind == LOAD_FIRST && is_sky) {
        enqueue(v, LOAD_FIRST, ""); // an environment in place of the model lights the built-in character
    }
    if ((kind == LOAD_FIRST || kind == LOAD_DROPPED) && is_sky) {
        kind = LOAD_ENVIRONMENT;
    } else if (kind == LOAD_DROPPED && has_extension(path, ".fanim", ".fanims")) {
        kind = LOAD_CLIPS;
    }
    enqueue(v, kind, path);
}

static exit_status load_model(loader* l) {
    exit_status status = exhibit_load(l->made);
    const sn_model_counts* counts = status == EXIT_DONE ? sn_model_get_counts(l->made->model.model) : NULL;
    if (l->fallback && counts && counts->meshes == 0 && counts->clips > 0) {
        exhibit_destroy(l->made);
        l->made = l->fallback;
        l->fallback = NULL;
        l->request.kind = LOAD_CLIPS;
        return exhibit_load(l->made);
    }
    return status;
}

static void work(void* data) {
    viewer* v = data;
    loader* l = &v->loader;
    sn_diagnostic error;
    if (l->request.kind == LOAD_ENVIRONMENT) {
        l->status =
            report_status(sn_image_load(v->options.context, l->request.path, &l->panorama, &error), &error);
    } else {
        l->status = l->made ? load_model(l) : report_status(sn_fail_memory(&error), &error);
    }
    snprintf(l->problem, sizeof l->problem, "%s", viewer_get_last_error());
    atomic_store(&l->is_done, true);
    sn_window_wake(v->window);
}

// The command line chooses for the first load, and its names mean nothing in another model.
static exhibit* prepare_exhibit(const viewer* v, load_kind kind, const char* path) {
    subject options = v->options;
    exhibit_files files = {0};
    if (kind == LOAD_FIRST) {
        snprintf(files.clips, sizeof files.clips, "%s", options.donor.file ? options.donor.file : "");
        snprintf(files.forge_clips, sizeof files.forge_clips, "%s", options.fanim ? options.fanim : "");
    } else {
        options.clip_text = options.scene_text = options.variant_text = NULL;
        options.time = 0;
    }
    if (v->shown && (kind == LOAD_AGAIN || kind == LOAD_CLIPS)) {
        files = v->shown->files;
        options.donor = kind == LOAD_AGAIN ? v->shown->model.donor : (donor){0};
        options.wardrobe = v->shown->model.wardrobe;
        options.wardrobe.garments = NULL;
        options.wardrobe.model = NULL;
    } else if (kind != LOAD_FIRST) {
        options.donor = (donor){0};
        options.wardrobe = (wardrobe){.shading = options.wardrobe.shading};
    }
    if (kind == LOAD_CLIPS) {
        files.clips[0] = '\0';
        snprintf(has_extension(path, ".fanim", ".fanims") ? files.forge_clips : files.clips, SN_PATH_CAPACITY,
                 "%s", path);
    } else if (kind != LOAD_AGAIN) {
        snprintf(files.model, sizeof files.model, "%s", path);
    }
    return exhibit_create(&options, &files);
}

static void begin(viewer* v) {
    loader* l = &v->loader;
    l->request = l->waiting.items[0];
    memmove(l->waiting.items, l->waiting.items + 1, --l->waiting.count * sizeof(load_request));
    load_kind kind = l->request.kind;
    l->made = kind == LOAD_ENVIRONMENT ? NULL : prepare_exhibit(v, kind, l->request.path);
    if (kind == LOAD_DROPPED && v->shown && sn_model_get_counts(v->shown->model.model)->meshes > 0) {
        l->fallback = prepare_exhibit(v, LOAD_CLIPS, l->request.path);
    }
    const char* path = kind == LOAD_AGAIN && v->shown ? v->shown->files.model : l->request.path;
    snprintf(l->label.text, sizeof l->label.text, "%.200s",
             path[0] ? sn_path_get_name(path) : "the built-in character");
    l->is_busy = true;
    l->started = sn_clock_get_seconds();
    atomic_store(&l->is_done, false);
    sn_thread_start(&l->thread, work, v);
    ui_refresh();
}

static void clear(viewer* v) {
    loader* l = &v->loader;
    exhibit_destroy(l->made);
    exhibit_destroy(l->fallback);
    sn_image_free(v->options.context, &l->panorama);
    l->made = l->fallback = NULL;
    l->panorama = (sn_image){0};
    l->is_busy = false;
}

static exit_status take_result(viewer* v) {
    loader* l = &v->loader;
    if (l->request.kind == LOAD_ENVIRONMENT) {
        sn_diagnostic error;
        return report_status(sn_renderer_set_environment(v->stage.renderer, &l->panorama, &error), &error);
    }
    exit_status status = viewer_adopt(v, l->made, l->request.kind);
    l->made = status == EXIT_DONE ? NULL : l->made;
    return status;
}

static exit_status finish(viewer* v) {
    loader* l = &v->loader;
    sn_thread_join(&l->thread);
    load_kind kind = l->request.kind;
    exit_status status = l->status == EXIT_DONE ? take_result(v) : l->status;
    if (status != EXIT_DONE) {
        viewer_notify(v, true, "Could not load %s.\n%s", l->label.text,
                      l->status == EXIT_DONE ? viewer_get_last_error() : l->problem);
    } else if (kind != LOAD_FIRST) {
        viewer_notify(v, false, "%s %s", kind == LOAD_AGAIN ? "Reloaded" : "Loaded", l->label.text);
    }
    if (kind == LOAD_AGAIN && l->made) {
        // The next try is for when the files of this one change.
        watch_list old = v->shown->watched;
        v->shown->watched = l->made->watched;
        l->made->watched = old;
    }
    clear(v);
    ui_refresh();
    return kind == LOAD_FIRST ? status : EXIT_DONE;
}

exit_status loader_update(viewer* v) {
    loader* l = &v->loader;
    if (l->is_busy) {
        return atomic_load(&l->is_done) ? finish(v) : EXIT_DONE;
    }
    double now = sn_clock_get_seconds();
    if (v->shown && l->waiting.count == 0 && now - l->last_check >= CHECK_SECONDS) {
        l->last_check = now;
        if (exhibit_is_stale(v->shown)) {
            loader_ask(v, LOAD_AGAIN, "");
        }
    }
    if (l->waiting.count > 0) {
        begin(v);
    }
    return EXIT_DONE;
}

void loader_stop(viewer* v) {
    if (v->loader.is_busy) {
        sn_thread_join(&v->loader.thread);
    }
    clear(v);
    sn_free(v->options.context, v->loader.waiting.items);
}
