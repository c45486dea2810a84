// sinew cook FOLDER: many models at once.
#include "commands/cook.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/table.h"

#include <stdatomic.h>
#include <string.h>

typedef struct entry {
    const char* name;  // relative to the folder
    const char* rival; // an earlier one whose output has the same name, or NULL
    bool failed;
    char* failure; // the message; NULL if there was no memory for it
    sn_cook_report report;
} entry;

typedef struct batch {
    const cook_request* request;
    const char* folder;
    entry* entries;
    uint32_t count;
    atomic_uint done_count;
} batch;

typedef struct entry_paths {
    char source[SN_PATH_CAPACITY], output[SN_PATH_CAPACITY];
} entry_paths;

// False if one is too long.
static bool get_paths(const batch* all, const entry* item, entry_paths* paths) {
    const char* slash = all->folder[strlen(all->folder) - 1] == '/' ? "" : "/";
    bool fits = snprintf(paths->source, sizeof paths->source, "%s%s%s", all->folder, slash, item->name) <
                SN_PATH_CAPACITY;
    return name_output(all->request, all->request->output, item->name, paths->output, sizeof paths->output) &&
           fits;
}

static sn_status refuse(const entry_paths* paths, sn_status status, sn_diagnostic* error) {
    if (!error->file[0]) {
        sn_diagnostic_set_file(error, paths->source);
    }
    return status;
}

static sn_status cook_entry(const batch* all, entry* item, sn_diagnostic* error) {
    const subject* s = &all->request->subject;
    entry_paths paths;
    if (!get_paths(all, item, &paths)) {
        return refuse(&paths, SN_FAIL(error, SN_ERROR_FILE_WRITE, "the path is too long"), error);
    }
    if (item->name[strlen(item->name) - 1] == '/') {
        return refuse(&paths, SN_FAIL(error, SN_ERROR_FILE_READ, "cannot list the folder"), error);
    }
    if (item->rival) {
        sn_diagnostic_set(error, SN_ERROR_FILE_WRITE, "'%s' cooks to '%s' too; rename one of them",
                          item->rival, paths.output);
        return refuse(&paths, SN_ERROR_FILE_WRITE, error);
    }
    sn_load_options options = subject_get_load_options(s);
    options.root = s->root ? s->root : all->folder;
    sn_model* model;
    sn_status status = sn_model_load(s->context, paths.source, &options, &model, error);
    status = status == SN_OK ? sn_path_make_folders(paths.output, error) : status;
    if (status == SN_OK) {
        status = sn_model_cook(model, paths.output, &all->request->options, &item->report, error);
    }
    sn_model_release(model);
    return status == SN_OK ? SN_OK : refuse(&paths, status, error);
}

static const char* get_outcome(const entry* item) {
    return item->failed ? "failed" : item->report.skipped ? "unchanged" : "cooked";
}

static void keep_failure(const batch* all, entry* item, const sn_diagnostic* error) {
    size_t size = strlen(error->message) + 1;
    item->failure = sn_alloc(all->request->subject.context, size, 1);
    if (item->failure) {
        memcpy(item->failure, error->message, size);
    }
    report_diagnostic(NULL, error);
}

static void cook_entries(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    batch* all = data;
    for (entry* item = all->entries + begin; item < all->entries + end; item++) {
        sn_diagnostic error;
        item->failed = cook_entry(all, item, &error) != SN_OK;
        if (item->failed) {
            keep_failure(all, item, &error);
        }
        char detail[64] = "";
        if (item->report.worst_image.index != SN_NONE) {
            snprintf(detail, sizeof detail, ", images at least %.1f dB", item->report.image_psnr);
        }
        uint64_t bytes = item->report.cooked.total;
        fprintf(stderr, "[%u/%u] %s: %s%s%s%s\n", ++all->done_count, all->count, make_safe(item->name).text,
                get_outcome(item), bytes ? ", " : "", bytes ? format_size(bytes).text : "", detail);
    }
}

static bool set_entries(sn_context* context, const sn_file_list* list, batch* all) {
    sn_table stems = {.context = context, .key_size = sizeof(uint64_t)};
    all->entries = sn_alloc(context, list->paths.count, sizeof *all->entries);
    bool fits = all->entries != NULL;
    for (; fits && all->count < list->paths.count; all->count++) {
        const char* name = list->paths.items[all->count];
        uint64_t stem = sn_hash(name, (size_t)(sn_path_get_extension(name) - name), 0);
        uint32_t rival = sn_table_find(&stems, &stem);
        all->entries[all->count] = (entry){.name = name,
                                           .rival = rival == SN_NONE ? NULL : list->paths.items[rival],
                                           .report = SN_COOK_REPORT_INIT};
        fits = rival != SN_NONE || sn_table_put(&stems, &stem, all->count);
    }
    sn_table_free(&stems);
    return fits;
}

static void write_entry(sn_json_writer* json, const batch* all, const entry* item) {
    entry_paths paths;
    get_paths(all, item, &paths);
    sn_json_begin_object(json, NULL);
    sn_json_write_string(json, "file", paths.source);
    sn_json_write_string(json, "output", paths.output);
    sn_json_write_string(json, "outcome", get_outcome(item));
    if (item->failed) {
        sn_json_write_string(json, "error", item->failure);
    } else if (!item->report.skipped) {
        write_cook_report(json, &item->report);
    }
    sn_json_end_object(json);
}

static exit_status sum_up(const batch* all) {
    uint32_t failed = 0, unchanged = 0;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        failed += all->entries[i].failed;
        unchanged += all->entries[i].report.skipped;
        bytes += all->entries[i].report.cooked.total;
    }
    uint32_t cooked = all->count - failed - unchanged;
    if (all->request->as_json) {
        sn_json_writer json = {.stream = stdout};
        sn_json_begin_object(&json, NULL);
        sn_json_write_integer(&json, "cooked", cooked);
        sn_json_write_integer(&json, "unchanged", unchanged);
        sn_json_write_integer(&json, "failed", failed);
        sn_json_begin_array(&json, "files");
        for (uint32_t i = 0; i < all->count; i++) {
            write_entry(&json, all, &all->entries[i]);
        }
        sn_json_end_array(&json);
        sn_json_end_object(&json);
    } else {
        printf("%u cooked (%s), %u unchanged, %u failed\n", cooked, format_size(bytes).text, unchanged,
               failed);
    }
    return failed > 0 ? EXIT_FAULT : EXIT_DONE;
}

// The files are dealt out by a context of their own. That leaves the threads of the models' context free to
// help with one of them, so the last, or the only one that has changed, does not crawl.
static exit_status cook_all(batch* all) {
    sn_context_options options = SN_CONTEXT_OPTIONS_INIT;
    options.thread_count = all->request->subject.thread_count;
    sn_context* dealer;
    sn_diagnostic error;
    if (sn_context_create(&options, &dealer, &error) != SN_OK) {
        return report_status(error.code, &error);
    }
    sn_context_parallel_for(dealer, all->count, 1, cook_entries, all);
    sn_context_destroy(dealer);
    return sum_up(all);
}

// A folder that is cooked into itself as forge sets would otherwise have those taken as sources.
static bool is_gltf_source(const char* name) {
    return is_source_name(name) && strcmp(sn_path_get_extension(name), ".fscene") != 0;
}

exit_status cook_folder(cook_request* request, const char* folder) {
    exit_status status = subject_start(&request->subject);
    if (status != EXIT_DONE) {
        return status;
    }
    sn_context* context = request->subject.context;
    sn_file_list list = {.arena.context = context};
    batch all = {.request = request, .folder = folder};
    sn_diagnostic error;
    bool to_forge = request->options.format == SN_COOK_FORGE;
    status = report_status(sn_folder_list(folder, to_forge ? is_gltf_source : is_source_name, &list, &error),
                           &error);
    if (status == EXIT_DONE && list.paths.count == 0) {
        status = report_error(EXIT_FAULT, "there is no model to cook in '%s'", folder);
    }
    if (status == EXIT_DONE) {
        status =
            set_entries(context, &list, &all) ? cook_all(&all) : report_error(EXIT_FAULT, "out of memory");
    }
    for (uint32_t i = 0; i < all.count; i++) {
        sn_free(context, all.entries[i].failure);
    }
    sn_free(context, all.entries);
    sn_file_list_free(&list);
    return status;
}
