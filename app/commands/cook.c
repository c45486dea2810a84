// sinew cook: preparing a model once.
#include "commands/cook.h"

#include "base/folder.h"
#include "base/path.h"

#include <string.h>
#include <strings.h>

const char* get_cooked_extension(sn_cook_format format) {
    return format == SN_COOK_FORGE ? ".fscene" : ".sinew";
}

static bool is_gltf_name(const char* name) {
    const char* extension = sn_path_get_extension(name);
    return strcasecmp(extension, ".gltf") == 0 || strcasecmp(extension, ".glb") == 0;
}

bool is_source_name(const char* name) {
    return is_gltf_name(name) || strcmp(sn_path_get_extension(name), ".fscene") == 0;
}

bool name_output(const cook_request* request, const char* folder, const char* source, char* path,
                 size_t capacity) {
    const char* slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    int stem_length = (int)(sn_path_get_extension(source) - source);
    return (size_t)snprintf(path, capacity, "%s%s%.*s%s", folder, slash, stem_length, source,
                            get_cooked_extension(request->options.format)) < capacity;
}

static void show_report(const cook_request* request, const char* output, const sn_cook_report* report) {
    if (!request->as_json) {
        print_cook_report(request, output, report);
        return;
    }
    sn_json_writer json = {.stream = stdout};
    sn_json_begin_object(&json, NULL);
    sn_json_write_string(&json, "file", request->subject.name);
    sn_json_write_string(&json, "output", output);
    write_cook_report(&json, report);
    sn_json_end_object(&json);
}

// A set of forge-gpu's files takes only the stem of the output's name.
static bool would_replace_source(const cook_request* request, const char* file) {
    const char* extension = sn_path_get_extension(request->output);
    bool is_alike = extension[0] && strcmp(extension, sn_path_get_extension(file)) == 0;
    return request->options.format == SN_COOK_SINEW &&
           strcmp(extension, get_cooked_extension(SN_COOK_SINEW)) != 0 &&
           (is_alike || is_source_name(request->output) || strcmp(request->output, file) == 0);
}

static exit_status cook_file(cook_request* request, const char* file) {
    const char* output = request->output;
    char path[SN_PATH_CAPACITY];
    if (sn_path_is_folder(output) || output[strlen(output) - 1] == '/') {
        if (!name_output(request, output, sn_path_get_name(file), path, sizeof path)) {
            return report_error(EXIT_USAGE, "the path of the output is too long");
        }
        output = path;
    } else if (would_replace_source(request, file)) {
        return report_error(EXIT_USAGE, "'%s' is named like a source, which it might replace; end it in %s",
                            output, get_cooked_extension(request->options.format));
    } else if (request->options.format == SN_COOK_FORGE) {
        snprintf(path, sizeof path, "%.*s%s", (int)(sn_path_get_extension(output) - output), output,
                 get_cooked_extension(SN_COOK_FORGE));
        output = path;
    }
    exit_status status = subject_load(&request->subject, file);
    sn_cook_report report = SN_COOK_REPORT_INIT;
    sn_diagnostic error;
    if (status == EXIT_DONE && output == path) {
        // One was named, or a set usually has one to itself.
        status = report_status(sn_path_make_folders(path, &error), &error);
    }
    if (status == EXIT_DONE) {
        status = report_status(
            sn_model_cook(request->subject.model, output, &request->options, &report, &error), &error);
    }
    if (status == EXIT_DONE) {
        show_report(request, output, &report);
    }
    return status;
}

exit_status run_cook(int argc, char** argv) {
    cli line = {
        .command = "cook",
        .operands = "FILE|FOLDER -o OUT",
        .about =
            "Prepares a model once, as a file that loads at the speed of a read and that every command "
            "takes.\n"
            "Of a folder it cooks each .gltf, .glb and .fscene that has changed, in parallel. Needs no GPU.",
        .examples = "sinew cook Fox.gltf -o Fox.sinew\n"
                    "sinew cook art -o game/models\n"
                    "sinew cook Fox.gltf --format forge -o forge/Fox.fscene",
        .needs_file = true,
    };
    cook_request request = {.options = SN_COOK_OPTIONS_INIT};
    uint32_t format = SN_COOK_SINEW;
    bool force = false;
    double clip_percent = 0;
    cli_add(&line, (cli_option){"output", 'o', "OUT", "The cooked file, or the folder for them", "a path",
                                cli_read_text, &request.output, 0, 0});
    cli_add_flag(&line, "lossless", &request.options.lossless, "Compress neither images nor clips");
    cli_add(&line,
            (cli_option){"clip-error", 0, "PERCENT",
                         "Of the diagonal, that a vertex may be off (default: 0.05)",
                         "a percentage from 0.00001 to 100", cli_read_number, &clip_percent, 1e-5, 100});
    cli_add_choice(&line, "format", "sinew|forge", &format, "Sinew's file (the default), or forge-gpu's set");
    cli_add_flag(&line, "force", &force, "In a folder, also cook what has not changed");
    subject_add_threads_option(&request.subject, &line, "Threads that work (default: one a processor)");
    cli_add_flag(&line, "json", &request.as_json, "Print JSON");
    subject_add_load_options(&request.subject, &line);
    exit_status status;
    if (!cli_parse(&line, argc, argv, &status)) {
        return status;
    }
    if (!request.output) {
        return report_error(EXIT_USAGE, "no output was given; add -o OUT");
    }
    if (clip_percent > 0 && (request.options.lossless || format == SN_COOK_FORGE)) {
        return report_error(
            EXIT_USAGE, "--clip-error cannot go with --lossless or --format forge, which compress no clip");
    }
    bool is_folder = sn_path_is_folder(line.file);
    request.options.format = format;
    request.options.clip_bound = clip_percent > 0 ? (float)(clip_percent / 100) : request.options.clip_bound;
    request.options.skip_unchanged = is_folder && !force;
    status = is_folder ? cook_folder(&request, line.file) : cook_file(&request, line.file);
    subject_close(&request.subject);
    return status;
}
