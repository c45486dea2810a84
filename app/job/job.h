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

// Start from zero. It points into itself once it has options, so it must not move.
typedef struct job {
    // Options.
    subject model;
    stage stage;
    uint32_t format; // a job_format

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

// Sets the defaults, and adds every option of `render` but -o.
void job_add_options(job* j, cli* line);

// After parsing: prints what is wrong with the options, whatever the file. It starts no thread or device.
exit_status job_check(job* j);

// Renders `file`, or the built-in character for NULL. Every output is named `stem`, then a dot and more, as
// in STEM.png, STEM.0007.png or STEM.depth.exr; missing folders are not made. The renderer stays open for the
// next call. Returns the result's status. Free the result whatever that is, and before closing the job.
exit_status job_render(job* j, const char* file, const char* stem, job_result* result);
void job_result_free(job_result* result);

// Such as "png".
const char* job_get_extension(const job* j);

void job_close(job* j);
