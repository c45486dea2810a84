// sinew bench load: the time and the memory from a path to a validated model.
#include "commands/commands.h"

#include "base/location.h"
#include "base/memory.h"
#include "base/system.h"
#include "subject.h"

enum {
    FEWEST_RUNS = 3,
    MOST_RUNS = 1000
};

#define MEBIBYTE (1024.0 * 1024.0)

typedef struct load_figures {
    uint32_t thread_count;
    double ms, ms_without_images;
    uint64_t file_bytes; // of the document and its companions
    uint64_t model_bytes;
    bool knows_peak;
    uint64_t peak_bytes;
} load_figures;

static uint64_t get_bound(const load_figures* figures) {
    return figures->model_bytes + figures->model_bytes / 2 + figures->file_bytes;
}

static void add_file_size(void* user, const char* path) {
    *(uint64_t*)user += sn_path_get_facts(path).size;
}

// The peak is the process's, because the libraries that decode images and Draco do not use our allocator.
static sn_status weigh_loading(sn_context* context, const char* file, sn_load_options options,
                               load_figures* figures, sn_diagnostic* error) {
    add_file_size(&figures->file_bytes, file);
    options.observer = (sn_load_observer){add_file_size, &figures->file_bytes};
    figures->knows_peak = sn_system_restart_resident_peak();
    uint64_t start = sn_system_get_resident_memory().now;
    sn_model* model;
    sn_status status = sn_model_load(context, file, &options, &model, error);
    figures->peak_bytes = SN_MAX(sn_system_get_resident_memory().peak, start) - start;
    figures->model_bytes = sn_context_get_live_bytes(context);
    sn_model_release(model);
    return status;
}

static sn_status time_loading(sn_context* context, const char* file, const sn_load_options* options,
                              double seconds, double* median_ms, sn_diagnostic* error) {
    double samples[MOST_RUNS], spent = 0;
    size_t count = 0;
    while (count < FEWEST_RUNS || (count < MOST_RUNS && spent < seconds)) {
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

static void print_json(const load_figures* figures) {
    sn_json_writer json = {.stream = stdout};
    sn_json_begin_object(&json, NULL);
    sn_json_write_integer(&json, "threads", figures->thread_count);
    sn_json_write_float(&json, "ms", (float)figures->ms);
    sn_json_write_float(&json, "ms_without_images", (float)figures->ms_without_images);
    sn_json_write_integer(&json, "file_bytes", (int64_t)figures->file_bytes);
    sn_json_write_integer(&json, "model_bytes", (int64_t)figures->model_bytes);
    sn_json_write_integer(&json, "bound_bytes", (int64_t)get_bound(figures));
    if (figures->knows_peak) {
        sn_json_write_integer(&json, "peak_bytes", (int64_t)figures->peak_bytes);
    }
    sn_json_end_object(&json);
}

static void print_text(const load_figures* figures) {
    printf("%.3f ms; %.3f ms without images (threads: %u)\n", figures->ms, figures->ms_without_images,
           figures->thread_count);
    if (figures->knows_peak) {
        printf("%.2f MiB at the peak; ", (double)figures->peak_bytes / MEBIBYTE);
    }
    printf("1.5 times the model (%.2f MiB) plus its files (%.2f MiB) is %.2f MiB\n",
           (double)figures->model_bytes / MEBIBYTE, (double)figures->file_bytes / MEBIBYTE,
           (double)get_bound(figures) / MEBIBYTE);
}

static exit_status measure(const subject* s, const char* file, double seconds, bool as_json) {
    // A context without a log, because the first load has given the warnings.
    sn_context_options quiet = SN_CONTEXT_OPTIONS_INIT;
    quiet.thread_count = sn_context_get_thread_count(s->context);
    sn_context* context;
    sn_diagnostic error;
    sn_status status = sn_context_create(&quiet, &context, &error);

    load_figures figures = {.thread_count = quiet.thread_count};
    sn_load_options options = subject_get_load_options(s);
    if (status == SN_OK) {
        status = weigh_loading(context, file, options, &figures, &error);
    }
    if (status == SN_OK) {
        status = time_loading(context, file, &options, seconds, &figures.ms, &error);
    }
    options.skip_images = true;
    if (status == SN_OK) {
        status = time_loading(context, file, &options, seconds, &figures.ms_without_images, &error);
    }
    sn_context_destroy(context);
    if (status == SN_OK) {
        (as_json ? print_json : print_text)(&figures);
    }
    return report_status(status, &error);
}

exit_status run_bench_load(int argc, char** argv) {
    cli line = {
        .command = "bench load",
        .operands = "FILE",
        .about = "Measures the median time from a path to a validated model, with its images and without,\n"
                 "and how far one load raises the process's resident memory.",
        .examples = "sinew bench load CesiumMan.gltf --threads 1 --json",
        .needs_file = true,
    };
    subject s = {0};
    bool as_json = false;
    double seconds = 1;
    subject_add_options(&s, &line);
    subject_add_threads_option(&s, &line, "Threads that decode images (default: one a processor)");
    cli_add(&line, (cli_option){"seconds", 0, "S",
                                "Repeat each timing for this long, and at least 3 times (default: 1)",
                                "a number of seconds from 0 to 3600", cli_read_number, &seconds, 0, 3600});
    cli_add_flag(&line, "json", &as_json, "Print JSON");
    exit_status status;
    if (!cli_parse(&line, argc, argv, &status)) {
        return status;
    }
    status = subject_load(&s, line.file);
    if (status == EXIT_DONE) {
        status = measure(&s, line.file, seconds, as_json);
    }
    subject_close(&s);
    return status;
}
