// Finding the files that a batch's folders, files and lists name.
#include "batch/batch.h"

#include "commands/cook.h"

#include "base/path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct finder {
    batch* batch;
    char base[SN_PATH_CAPACITY]; // the deepest folder that holds every input so far, with a final slash
} finder;

static bool is_model_name(const char* name) {
    return is_source_name(name) ||
           strcmp(sn_path_get_extension(name), get_cooked_extension(SN_COOK_SINEW)) == 0;
}

static bool exists(const char* path) {
    return sn_path_get_facts(path).exists;
}

static void widen_base(finder* f, const char* path) {
    size_t length = 0;
    for (size_t i = 0; path[i] && (!f->base[0] || path[i] == f->base[i]); i++) {
        length = path[i] == '/' ? i + 1 : length;
    }
    memcpy(f->base, path, length);
    f->base[length] = '\0';
}

static exit_status add_file(batch* b, const char* folder, const char* relative) {
    size_t size = strlen(folder) + strlen(relative) + 1;
    char* file = sn_arena_alloc(&b->arena, size, 1);
    if (!file || !SN_ARRAY_PUSH(b->context, b->entries, (batch_entry){.file = file})) {
        return batch_fail_memory();
    }
    snprintf(file, size, "%s%s", folder, relative);
    return EXIT_DONE;
}

static exit_status add_folder(batch* b, const char* folder) {
    sn_file_list list = {.arena.context = b->context};
    sn_diagnostic error;
    exit_status status = report_status(sn_folder_list(folder, is_model_name, &list, &error), &error);
    for (uint32_t i = 0; status == EXIT_DONE && i < list.paths.count; i++) {
        status = add_file(b, folder, list.paths.items[i]);
    }
    sn_file_list_free(&list);
    return status;
}

// One that is absent still gets an entry, and so a line in the report, but does not change the others' names.
static exit_status add_path(finder* f, const char* path) {
    batch* b = f->batch;
    char resolved[SN_PATH_CAPACITY];
    if (!sn_path_follow(path, resolved)) {
        return report_error(EXIT_FAULT, "the path '%.200s' is too long", path);
    }
    if (!exists(resolved)) {
        return add_file(b, resolved, "");
    }
    if (strncmp(resolved, b->folder, strlen(b->folder)) == 0) {
        return report_error(EXIT_USAGE,
                            "'%s' is in the output folder, where pictures might replace its textures; "
                            "give them a folder of their own",
                            path);
    }
    widen_base(f, resolved);
    return sn_path_is_folder(resolved) ? add_folder(b, resolved) : add_file(b, resolved, "");
}

// Takes off the spaces around a line, and then a pair of quotes, as Windows puts around a copied path.
static char* trim(char* line) {
    line += strspn(line, " \t");
    size_t length = strlen(line);
    while (length > 0 && strchr(" \t", line[length - 1])) {
        length--;
    }
    bool is_quoted = length > 2 && line[0] == '"' && line[length - 1] == '"';
    line[length - is_quoted] = '\0';
    return line + is_quoted;
}

// Leaves in `path` the line's file beside the list, if there is one, or else the line itself.
static bool locate(const char* list_folder, const char* line, char path[SN_PATH_CAPACITY]) {
    if (line[0] != '/' && snprintf(path, SN_PATH_CAPACITY, "%s/%s", list_folder, line) < SN_PATH_CAPACITY &&
        exists(path)) {
        return true;
    }
    snprintf(path, SN_PATH_CAPACITY, "%s", line);
    return exists(path);
}

static exit_status add_line(finder* f, const char* list_folder, char* line) {
    char path[SN_PATH_CAPACITY];
    if (!locate(list_folder, line, path)) {
        line = trim(line);
        locate(list_folder, line, path);
    }
    return line[0] ? add_path(f, path) : EXIT_DONE;
}

static exit_status add_lines(finder* f, const char* list, FILE* stream) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    char folder[SN_PATH_CAPACITY];
    sn_path_get_folder(list, folder);
    exit_status status = EXIT_DONE;
    char* text = NULL;
    size_t capacity = 0;
    for (ssize_t length; status == EXIT_DONE && (length = getline(&text, &capacity, stream)) > 0;) {
        if (strlen(text) != (size_t)length) {
            status = report_error(EXIT_FAULT,
                                  "%s is not a list of files, which is text with one on each line; "
                                  "if it is UTF-16, save it as UTF-8",
                                  list);
        }
        char* rest = text + (strncmp(text, byte_order_mark, 3) == 0 ? 3 : 0);
        for (char* line; status == EXIT_DONE && (line = strsep(&rest, "\r\n")) != NULL;) {
            status = line[0] ? add_line(f, folder, line) : EXIT_DONE;
        }
    }
    if (status == EXIT_DONE && ferror(stream)) {
        status = report_error(EXIT_FAULT, "%s: cannot read the list: %s", list, strerror(errno));
    }
    free(text);
    return status;
}

static exit_status add_list(finder* f, const char* list) {
    if (strcmp(list, "-") == 0) {
        return add_lines(f, list, stdin);
    }
    FILE* stream = fopen(list, "re");
    if (!stream) {
        return report_error(EXIT_FAULT, "%s: cannot open the list: %s", list, strerror(errno));
    }
    exit_status status = add_lines(f, list, stream);
    fclose(stream);
    return status;
}

static int compare_files(const void* a, const void* b) {
    return strcmp(((const batch_entry*)a)->file, ((const batch_entry*)b)->file);
}

static void drop_repeats(batch* b) {
    qsort(b->entries.items, b->entries.count, sizeof *b->entries.items, compare_files);
    uint32_t count = 1;
    for (uint32_t i = 1; i < b->entries.count; i++) {
        if (compare_files(&b->entries.items[i], &b->entries.items[count - 1]) != 0) {
            b->entries.items[count++] = b->entries.items[i];
        }
    }
    b->entries.count = count;
}

exit_status batch_find_files(batch* b) {
    finder f = {.batch = b};
    for (const batch_input* input = b->inputs; input < b->inputs + b->input_count; input++) {
        exit_status status = input->is_list ? add_list(&f, input->path)
                             : exists(input->path)
                                 ? add_path(&f, input->path)
                                 : report_error(EXIT_FAULT, "there is no '%s'", input->path);
        if (status != EXIT_DONE) {
            return status;
        }
    }
    if (b->entries.count == 0) {
        return report_error(EXIT_FAULT, "there is no model to render in '%s'%s", b->inputs[0].path,
                            b->input_count > 1 ? " or the other inputs" : "");
    }
    if (b->base && (!sn_path_is_folder(b->base) || !sn_path_follow(b->base, f.base))) {
        return report_error(EXIT_USAGE, "--base '%s': expected a folder", b->base);
    }
    drop_repeats(b);
    return batch_name_entries(b, f.base[0] ? f.base : "/");
}
