// The options that say which pictures a job takes, and the names of their files.
#include "job/names.h"

#include "base/path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    USUAL_QUALITY = 85,
    USUAL_CELL_SIDE = 256,
    MOST_VIEWS = 10000,
    USUAL_DIGITS = 4,
    MOST_DIGITS = 9,
};

static const char* const extensions[JOB_FORMAT_COUNT] = {".png", ".webp", ".gif", ".mp4", ".webm"};

static const struct {
    const char *name, *ending;
} passes[JOB_PASS_COUNT] = {
    [JOB_PASS_DEPTH] = {"depth", ".depth.exr"},
    [JOB_PASS_NORMALS] = {"normals", ".normals.exr"},
    [JOB_PASS_INSTANCES] = {"instances", ".instances.png"},
    [JOB_PASS_MATERIALS] = {"materials", ".materials.png"},
    [JOB_PASS_JSON] = {"json", ".json"},
};

static bool is_word(const char* text, size_t length, const char* word) {
    return strlen(word) == length && strncmp(text, word, length) == 0;
}

static bool read_passes(const cli_option* option, const char* text) {
    for (;; text++) {
        size_t length = strcspn(text, ",");
        uint32_t chosen = 0;
        for (uint32_t i = 0; i < JOB_PASS_COUNT; i++) {
            chosen |= is_word(text, length, passes[i].name) || is_word(text, length, "all") ? 1u << i : 0;
        }
        *(uint32_t*)option->target |= chosen;
        text += length;
        if (!chosen || *text == '\0') {
            return chosen != 0;
        }
    }
}

static void add_shot_options(job_shots* shots, cli* line) {
    line->topic = "Animation";
    cli_add_flag(line, "turntable", &shots->turns, "Turn the model once round, while any --clip plays");
    cli_add(line, (cli_option){"fps", 0, "RATE", "Frames a second (default: 30)",
                               "a rate from 0.01 to 100000", cli_read_number, &shots->frame_rate, 0.01, 1e5});
    cli_add(line, (cli_option){
                      "duration", 0, "SECONDS", "The clip loops to fill it (default: once, or a turn of 4)",
                      "from 0.001 to 1000000 seconds", cli_read_number, &shots->duration, 1e-3, 1e6});
    cli_add_count(line, "frames", &shots->frame_count, 1, JOB_MOST_FRAMES,
                  "This many frames: spread over the duration, or at --fps");
    cli_add_count(line, "quality", &shots->quality, 1, 100,
                  "Of WebP, MP4 and WebM, from 1 to 100; WebP's 100 is lossless (default: 85)");
    cli_add_flag(line, "sheet", &shots->makes_sheet,
                 "A contact sheet: for each clip a row of --frames (8) cells of --size (256x256)");

    line->topic = "Datasets";
    cli_add_count(line, "views", &shots->view_count, 1, MOST_VIEWS, "Look from this many sides");
    cli_add_choice(line, "layout", "ring|sphere", &shots->layout, "Where those views are (default: ring)");
    cli_add_flag(line, "normalize", &shots->normalizes, "Fit the model into a cube of side 1 at the origin");
    cli_add(line,
            (cli_option){"passes", 0, "NAME,...",
                         "Also write: depth, normals, instances, materials, json (camera and joints), all",
                         "depth, normals, instances, materials, json or all, with commas between them",
                         read_passes, &shots->passes, 0, 0});
    line->topic = NULL;
}

void job_add_options(job* j, cli* line) {
    j->shots.quality = USUAL_QUALITY;
    cli_add_choice(line, "format", "png|webp|gif|mp4|webm", &j->format,
                   "Where no file name says: pictures (the default), or a kind of video");
    add_shot_options(&j->shots, line);
    subject_add_options(&j->model, line);
    wardrobe_add_options(&j->model.wardrobe, line);
    stage_add_options(&j->stage, line);
    stage_add_mask_options(&j->stage, line);
    j->stage.view.width = 0; // until job_check knows what is made
}

// The length of a place for a number, such as #### or %04d, at the start of the text; 0 for none.
static size_t measure_placeholder(const char* text, int* digits) {
    size_t hash_count = strspn(text, "#");
    if (hash_count > 1) {
        *digits = (int)SN_MIN(hash_count, MOST_DIGITS);
        return hash_count;
    }
    if (strncmp(text, "%0", 2) == 0 && text[2] >= '1' && text[2] <= '9' && text[3] == 'd') {
        *digits = text[2] - '0';
        return 4;
    }
    if (strncmp(text, "%d", 2) == 0) {
        *digits = 1;
        return 2;
    }
    return 0;
}

exit_status job_read_output(job* j, const char* path, char stem[SN_PATH_CAPACITY]) {
    const char* name = sn_path_get_name(path);
    const char* dot = strrchr(name, '.');
    bool is_known = !dot && name[0] && strcmp(path, "-") != 0;
    for (uint32_t i = 0; dot && i < JOB_FORMAT_COUNT; i++) {
        if (strcasecmp(dot, extensions[i]) == 0) {
            j->format = i;
            is_known = true;
        }
    }
    if (!is_known) {
        return report_error(
            EXIT_USAGE, "--output '%s': expected a name that ends in .png, .webp, .gif, .mp4 or .webm", path);
    }
    j->naming.extension = dot ? dot : name + strlen(name);
    if (j->naming.extension - path >= SN_PATH_CAPACITY) {
        return report_error(EXIT_USAGE, "the name of the output is too long");
    }
    const char *hole = name, *end = j->naming.extension;
    size_t hole_length = 0;
    while (hole < end &&
           (j->format != JOB_PNG || !(hole_length = measure_placeholder(hole, &j->naming.digits)))) {
        hole++;
    }
    j->naming.number_at = (int)(hole - path);
    snprintf(stem, SN_PATH_CAPACITY, "%.*s%.*s", j->naming.number_at, path,
             (int)(end - hole - (int)hole_length), hole + hole_length);
    return EXIT_DONE;
}

static const char* find_conflict(const job* j) {
    const job_shots* shots = &j->shots;
    if (shots->makes_sheet && (j->format != JOB_PNG || j->naming.digits > 0)) {
        return "a contact sheet is one PNG picture";
    }
    if (shots->makes_sheet &&
        (shots->view_count || shots->passes || shots->frame_rate > 0 || shots->duration > 0)) {
        return "--sheet cannot go with --views, --passes, --fps or --duration";
    }
    if (shots->frame_count && shots->frame_rate > 0 && shots->duration > 0) {
        return "any two of --frames, --fps and --duration decide the third; leave one out";
    }
    if (j->stage.camera_text && (shots->view_count || shots->turns)) {
        return "--camera says where to look from; leave out --views and --turntable";
    }
    if (shots->layout != JOB_RING && !shots->view_count) {
        return "--layout needs --views";
    }
    if (j->format == JOB_MP4 && j->stage.view.background == SN_BACKGROUND_TRANSPARENT) {
        return "MP4 cannot be transparent; WebM, WebP and GIF can";
    }
    return NULL;
}

exit_status job_check(job* j) {
    sn_view* view = &j->stage.view;
    if (view->width == 0) {
        view->width = view->height = j->shots.makes_sheet ? USUAL_CELL_SIDE : ((sn_view)SN_VIEW_INIT).width;
    }
    const char* conflict = find_conflict(j);
    return conflict ? report_error(EXIT_USAGE, "%s", conflict) : stage_check(&j->stage);
}

const char* job_get_extension(const job* j) {
    return extensions[j->format] + 1;
}

bool job_is_animated(const job* j) {
    const job_shots* shots = &j->shots;
    bool is_timed = shots->frame_count || shots->frame_rate > 0 || shots->duration > 0;
    return j->format != JOB_PNG || shots->turns || shots->makes_sheet || is_timed ||
           (j->naming.digits > 0 && !shots->view_count);
}

sn_status job_name_file(const job* j, const char* stem, job_moment moment, job_pass pass,
                        char path[SN_PATH_CAPACITY], sn_diagnostic* error) {
    bool is_color = pass == JOB_PASS_COLOR, has_placeholder = j->naming.digits > 0;
    bool is_whole = j->shots.makes_sheet || (is_color && j->format != JOB_PNG);
    bool numbers_frames = job_is_animated(j) && !is_whole;
    char number[16] = "", view[16] = "", frame[16] = "";
    if (has_placeholder) {
        snprintf(number, sizeof number, "%0*u", j->naming.digits,
                 numbers_frames ? moment.frame : moment.take);
    } else if (numbers_frames) {
        snprintf(frame, sizeof frame, ".%0*u", USUAL_DIGITS, moment.frame);
    }
    if (j->shots.view_count && (numbers_frames || !has_placeholder)) {
        snprintf(view, sizeof view, ".v%03u", moment.take);
    }
    // Only a single file can do without an extension, as /dev/stdout does.
    const char* typed = j->naming.extension;
    bool is_single = !number[0] && !view[0] && !frame[0];
    const char* color_ending = typed && (typed[0] || is_single) ? typed : extensions[j->format];
    int cut = has_placeholder ? j->naming.number_at : 0;
    int length = snprintf(path, SN_PATH_CAPACITY, "%.*s%s%s%s%s%s", cut, stem, number, stem + cut, view,
                          frame, is_color ? color_ending : passes[pass].ending);
    return length < SN_PATH_CAPACITY
               ? SN_OK
               : SN_FAIL(error, SN_ERROR_FILE_WRITE, "the name of an output is too long");
}
