// The course of a load, and noticing when files are saved again.
#include "viewer/viewer.h"

#include "base/path.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define CHECK_SECONDS 0.2

// A step of preparing takes as long as drawing did, within these seconds. So a slow device still loads at
// half its speed.
#define SHORTEST_STEP 0.008
#define LONGEST_STEP 0.1

static void enqueue(viewer* v, load_kind kind, const char* path) {
    const loader* l = &v->loader;
    bool is_repeat = l->waiting.count > 0 && l->waiting.items[l->waiting.count - 1].kind == kind;
    if (is_repeat && (kind == LOAD_AGAIN || kind == LOAD_ARRANGEMENT)) {
        return;
    }
    load_request request = {.kind = kind};
    snprintf(request.path, sizeof request.path, "%s", path);
    sn_diagnostic error;
    if (!SN_ARRAY_PUSH(v->options.context, v->loader.waiting, request)) {
        viewer_check(v, sn_fail_memory(&error), &error);
    }
}

void loader_ask(viewer* v, load_kind kind, const char* path) {
    bool is_sky = chooser_admits(SKY_FILES, path);
    if (kind == LOAD_FIRST && is_sky) {
        enqueue(v, LOAD_FIRST, ""); // an environment in place of the model lights the built-in character
    }
    if ((kind == LOAD_FIRST || kind == LOAD_DROPPED) && is_sky) {
        kind = LOAD_ENVIRONMENT;
    } else if (kind == LOAD_DROPPED && chooser_admits(FORGE_CLIP_FILES, path)) {
        kind = LOAD_CLIPS;
    }
    enqueue(v, kind, path);
}

// A second file starts its stages again, and the bar does not go back for that.
static void advance(loader* l, int stage_number, float fraction) {
    float progress = (float)stage_number + fminf(fraction, 0.999f);
    atomic_store(&l->progress, fmaxf(progress, atomic_load(&l->progress)));
}

static void follow_load(void* user, sn_load_stage load_stage, float fraction) {
    advance(user, (int)load_stage, fraction);
}

static exit_status read_model(loader* l) {
    if (!l->made) {
        sn_diagnostic error;
        return report_status(sn_fail_memory(&error), &error);
    }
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

static exit_status arrange(loader* l) {
    advance(l, STAGE_OF_MEASURING, 0);
    load_kind kind = l->request.kind;
    arrangement* a = &l->arranged;
    a->model = l->made ? l->made->model : l->choices;
    if (kind == LOAD_FIRST || load_keeps_model(kind)) {
        a->crowd.count = l->wanted.crowd_count;
        if (l->wanted.scene.index < sn_model_get_counts(a->model.model)->scenes) {
            a->model.model_scene = l->wanted.scene;
        }
    } else {
        stage_forget_names(&a->stage);
    }
    carry_choices(&l->choices, &a->model, kind, a->crowd.count > 0);
    return arrangement_build(a);
}

static void work(void* data) {
    loader* l = data;
    if (l->request.kind == LOAD_ENVIRONMENT) {
        sn_diagnostic error;
        sn_status status = sn_image_load(l->arranged.stage.context, l->request.path, &l->panorama, &error);
        l->status = report_status(status, &error);
    } else {
        l->status = l->request.kind == LOAD_ARRANGEMENT ? EXIT_DONE : read_model(l);
        l->status = l->status == EXIT_DONE ? arrange(l) : l->status;
    }
    snprintf(l->problem, sizeof l->problem, "%s", viewer_get_last_error());
    atomic_store(&l->thread_is_done, true);
}

// The command line chooses for the first load, and its names mean nothing in another model.
static exhibit* create_exhibit(viewer* v, load_kind kind, const char* path) {
    subject options = v->options;
    options.progress = (sn_load_progress){follow_load, &v->loader};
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
        snprintf(chooser_admits(FORGE_CLIP_FILES, path) ? files.forge_clips : files.clips, SN_PATH_CAPACITY,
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
    if (kind != LOAD_ENVIRONMENT && kind != LOAD_ARRANGEMENT) {
        l->made = create_exhibit(v, kind, l->request.path);
    }
    if (kind == LOAD_DROPPED && sn_model_get_counts(v->shown->model.model)->meshes > 0) {
        l->fallback = create_exhibit(v, LOAD_CLIPS, l->request.path);
    }
    l->choices = viewer_get_choices(v);
    l->wanted = v->wanted;
    l->arranged.stage = v->stage;
    l->arranged.stage.frame = NULL;

    const char* path = l->request.path[0] || !v->shown ? l->request.path : v->shown->files.model;
    snprintf(l->label.text, sizeof l->label.text, "%.200s",
             path[0] ? sn_path_get_name(path) : "the built-in character");
    l->phase = LOAD_ON_THREAD;
    l->started = sn_clock_get_seconds();
    atomic_store(&l->progress, 0);
    atomic_store(&l->thread_is_done, false);
    sn_thread_start(&l->thread, work, l);
    ui_refresh();
}

static void clear(viewer* v) {
    loader* l = &v->loader;
    arrangement_free(&l->arranged);
    exhibit_destroy(l->made);
    exhibit_destroy(l->fallback);
    sn_image_free(v->options.context, &l->panorama);
    l->made = l->fallback = NULL;
    l->phase = LOAD_IDLE;
}

static exit_status finish(viewer* v, exit_status status, const char* problem) {
    loader* l = &v->loader;
    load_kind kind = l->request.kind;
    if (status != EXIT_DONE && kind == LOAD_ARRANGEMENT) {
        viewer_notify(v, true, "Could not show that.\n%s", problem);
        viewer_reset_layout(v);
    } else if (status != EXIT_DONE) {
        viewer_notify(v, true, "Could not load %s.\n%s", l->label.text, problem);
    } else if (kind != LOAD_FIRST && kind != LOAD_ARRANGEMENT) {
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

static double get_step_seconds(const viewer* v) {
    return fmin(fmax(v->draw_ms / 1000, SHORTEST_STEP), LONGEST_STEP);
}

static exit_status step_environment(viewer* v) {
    loader* l = &v->loader;
    float done = 0;
    sn_diagnostic error;
    sn_status status =
        l->panorama.pixels
            ? sn_renderer_begin_environment(v->stage.renderer, &l->panorama, &error)
            : sn_renderer_step_environment(v->stage.renderer, get_step_seconds(v), &done, &error);
    sn_image_free(v->options.context, &l->panorama);
    if (status == SN_OK && done < 1) {
        advance(l, STAGE_OF_FILTERING, done);
        return EXIT_DONE;
    }
    exit_status reported = report_status(status, &error);
    return finish(v, reported, viewer_get_last_error());
}

static exit_status step_model(viewer* v) {
    loader* l = &v->loader;
    float done;
    sn_diagnostic error;
    exit_status status = report_status(sn_renderer_prepare_step(v->stage.renderer, l->arranged.stage.frame,
                                                                get_step_seconds(v), &done, &error),
                                       &error);
    if (status == EXIT_DONE && done < 1) {
        advance(l, STAGE_OF_PREPARING, done);
        return EXIT_DONE;
    }
    status = status == EXIT_DONE ? viewer_adopt(v, &l->made, &l->arranged, l->request.kind) : status;
    return finish(v, status, viewer_get_last_error());
}

static void watch_files(viewer* v) {
    double now = sn_clock_get_seconds();
    if (v->shown && now - v->loader.last_check >= CHECK_SECONDS) {
        v->loader.last_check = now;
        if (exhibit_is_stale(v->shown)) {
            loader_ask(v, LOAD_AGAIN, "");
        }
    }
}

exit_status loader_update(viewer* v) {
    loader* l = &v->loader;
    if (l->phase == LOAD_ON_THREAD && atomic_load(&l->thread_is_done)) {
        sn_thread_join(&l->thread);
        if (l->status != EXIT_DONE) {
            return finish(v, l->status, l->problem);
        }
        l->phase = LOAD_IN_STEPS;
    }
    if (l->phase == LOAD_IN_STEPS) {
        return l->request.kind == LOAD_ENVIRONMENT ? step_environment(v) : step_model(v);
    }
    if (l->phase == LOAD_IDLE && l->waiting.count == 0) {
        watch_files(v);
    }
    if (l->phase == LOAD_IDLE && l->waiting.count > 0) {
        begin(v);
    }
    return EXIT_DONE;
}

void loader_stop(viewer* v) {
    if (v->options.context) {
        sn_thread_join(&v->loader.thread);
        clear(v);
        sn_free(v->options.context, v->loader.waiting.items);
    }
}
