// Rendering a file to its outputs: all that `sinew render` does, for one file or for many in turn.
#pragma once

#include "stage.h"

#include "base/array.h"
#include "base/file.h"

// As --format lists them. Each is also its files' extension.
typedef enum job_format {
    JOB_PNG,
    JOB_WEBP,
    JOB_GIF,
    JOB_MP4,
    JOB_WEBM,
    JOB_FORMAT_COUNT,
} job_format;

// What can be written of one moment. --passes chooses among those before the colour.
typedef enum job_pass {
    JOB_PASS_DEPTH,
    JOB_PASS_NORMALS,
    JOB_PASS_INSTANCES,
    JOB_PASS_MATERIALS,
    JOB_PASS_JSON,
    JOB_PASS_COUNT,
    JOB_PASS_COLOR = JOB_PASS_COUNT,
} job_pass;

// As --layout lists them.
typedef enum job_layout {
    JOB_RING,
    JOB_SPHERE,
} job_layout;

enum {
    JOB_MOST_FRAMES = 1000000
};

// Which pictures are taken. Zero is an option that was not given.
typedef struct job_shots {
    bool turns, makes_sheet, normalizes;
    double frame_rate, duration;
    uint32_t frame_count, view_count, quality;
    uint32_t layout; // a job_layout
    uint32_t passes; // a bit for each job_pass
} job_shots;

// Zero, unless job_read_output has set it.
typedef struct job_naming {
    const char* extension; // as it was typed, with its dot; may be empty
    int number_at, digits; // where in the stem pictures are numbered, unless `digits` is 0
} job_naming;

// Start from zero. It points into itself once it has options, so it must not move.
typedef struct job {
    // Options.
    subject model;
    stage stage;
    uint32_t format; // a job_format
    job_shots shots;
    job_naming naming;

    bool prints;         // messages go to standard error as they come, and not into the result
    bool needs_geometry; // a model with nothing to draw gets no files
} job;

typedef struct job_message {
    sn_status code;   // SN_OK for one of the program's own
    const char* text; // one line, safe for a terminal
} job_message;

typedef struct job_result {
    exit_status status; // EXIT_USAGE if the options do not suit this file, as with a clip that it lacks
    job_message reason; // the first error; its text is NULL if there was none
    bool is_fatal;      // the renderer did not start, or has been lost: the fault is not this file's alone
    SN_ARRAY(job_message) warnings;

    // Every file appears whole or not at all. After a failure these are those that did.
    SN_ARRAY(const char*) files;
    bool has_geometry;
    uint32_t picture_count;
    uint32_t blank_count; // of those, with nothing in view or all of one colour

    double load_seconds;   // with the renderer's start, for the first file
    double render_seconds; // all that follows, to the last file written

    sn_arena arena; // holds the texts
} job_result;

// Sets the defaults, and adds every option of `render` but -o, --threads and --timing.
void job_add_options(job* j, cli* line);

// Takes the format and the numbering from a name such as walk/####.png, which must outlive the job, and gives
// the stem for job_render. It prints what is wrong with the name.
exit_status job_read_output(job* j, const char* path, char stem[SN_PATH_CAPACITY]);

// After parsing: prints what is wrong with the options, whatever the file. It starts no thread or device.
exit_status job_check(job* j);

// Prints why the job's format cannot be made on this machine, if it needs ffmpeg. It needs the context.
exit_status job_try_ffmpeg(job* j);

// Renders `file`, or the built-in character for NULL. Every output is named `stem`, then a dot and more, as
// in STEM.png, STEM.v002.0007.png or STEM.depth.exr; missing folders are not made. The renderer stays open
// for the next call. Returns the result's status. Free the result whatever that is, and before closing the
// job.
exit_status job_render(job* j, const char* file, const char* stem, job_result* result);
void job_result_free(job_result* result);

// Such as "png".
const char* job_get_extension(const job* j);

void job_close(job* j);
