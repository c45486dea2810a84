// sinew bench load: from a path to a validated model.
#include "commands/commands.h"

#include "base/memory.h"
#include "base/system.h"
#include "subject.h"

enum {
    FEWEST_RUNS = 3,
    MOST_RUNS = 1000
};

#define SECONDS_TO_SPEND 1.0

static sn_status time_loading(sn_context* context, const char* file, const sn_load_options* options,
                              double* median_ms, sn_diagnostic* error) {
    double samples[MOST_RUNS], spent = 0;
    size_t count = 0;
    while (count < FEWEST_RUNS || (count < MOST_RUNS && spent < SECONDS_TO_SPEND)) {
        sn_model* model;
        double start = sn_clock_get_seconds();
        sn_status status = sn_model_load(context, file, options, &model, error);
        samples[count] = sn_clock_get_seconds() - start;
        if (status != SN_OK) {
            return status;
        }
        sn_model_release(model);
        spent += samples[count++];
    }
    *median_ms = 1000 * get_percentile(samples, count, 0.5);
    return SN_OK;
}

static exit_status measure(const subject* s, const char* file, bool as_json) {
    // A context without a log, because the first load has given the warnings.
    sn_context_options quiet = SN_CONTEXT_OPTIONS_INIT;
    quiet.thread_count = sn_context_get_thread_count(s->context);
    sn_context* context;
    sn_diagnostic error;
    sn_status status = sn_context_create(&quiet, &context, &error);

    double ms[2] = {0};
    sn_load_options options = subject_get_load_options(s);
    for (size_t i = 0; status == SN_OK && i < SN_COUNT_OF(ms); i++) {
        options.skip_images = i == 1;
        status = time_loading(context, file, &options, &ms[i], &error);
    }
    sn_context_destroy(context);

    if (status == SN_OK && as_json) {
        sn_json_writer json = {.stream = stdout};
        sn_json_begin_object(&json, NULL);
        sn_json_write_integer(&json, "threads", quiet.thread_count);
        sn_json_write_float(&json, "ms", (float)ms[0]);
        sn_json_write_float(&json, "ms_without_images", (float)ms[1]);
        sn_json_end_object(&json);
    } else if (status == SN_OK) {
        printf("%.3f ms; %.3f ms without images (threads: %u)\n", ms[0], ms[1], quiet.thread_count);
    }
    return report_status(status, &error);
}

exit_status run_bench_load(int argc, char** argv) {
    cli line = {
        .command = "bench load",
        .operands = "FILE",
        .about = "Measures the median time from a path to a validated model, with its images and without.",
        .examples = "sinew bench load CesiumMan.gltf --threads 1 --json",
        .needs_file = true,
    };
    subject s = {0};
    bool as_json = false;
    subject_add_options(&s, &line);
    subject_add_threads_option(&s, &line, "Threads that decode images (default: one a processor)");
    cli_add_flag(&line, "json", &as_json, "Print JSON");
    exit_status status;
    if (!cli_parse(&line, argc, argv, &status)) {
        return status;
    }
    status = subject_load(&s, line.file);
    if (status == EXIT_DONE) {
        status = measure(&s, line.file, as_json);
    }
    subject_close(&s);
    return status;
}
