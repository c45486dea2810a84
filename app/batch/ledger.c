// Each run appends to a report of its own, so shards need no lock between them, even on a network's disk.
#include "batch/ledger.h"

#include "base/path.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

static bool is_report_name(const char* name) {
    return strcmp(name, "report.jsonl") == 0 || fnmatch("report.[0-9]*-of-[0-9]*.jsonl", name, 0) == 0;
}

// While a shard has started and not ended, an empty file with this extension lies beside its report.
#define UNFINISHED "unfinished"

// `shard` counts from 0.
static batch_path get_shard_path(const batch* b, uint32_t shard, uint32_t count, const char* extension) {
    char name[64];
    snprintf(name, sizeof name, "report.%u-of-%u.%s", shard + 1, count, extension);
    return batch_get_output_path(b, name);
}

// From a report's name; 0 for that of a whole run.
static uint32_t get_shard_count(const char* name) {
    const char* dash = strrchr(name, '-');
    return dash ? (uint32_t)SN_MIN(strtoul(dash + 1, NULL, 10), BATCH_MOST_SHARDS) : 0;
}

const record* ledger_find(const ledger* book, const char* name) {
    uint64_t id = batch_get_id(name);
    uint32_t place = sn_table_find(&book->places, &id);
    return place == SN_NONE ? NULL : &book->items.items[place].record;
}

// Reads the line into an item that lasts, in place of any other of its name. NULL if memory ran out.
static const ledger_item* keep(ledger* book, sn_text line) {
    char* text = sn_arena_alloc(&book->arena, line.length + 2, 1);
    ledger_item item = {.line = text};
    if (!text || record_read(&book->arena, line, &item.record) != RECORD_READ) {
        return NULL;
    }
    snprintf(text, line.length + 2, "%.*s\n", (int)line.length, line.start);
    uint64_t id = batch_get_id(item.record.entry.name);
    uint32_t place = sn_table_find(&book->places, &id);
    if (place == SN_NONE) {
        place = book->items.count;
        if (!SN_ARRAY_PUSH(book->arena.context, book->items, item) ||
            !sn_table_put(&book->places, &id, place)) {
            return NULL;
        }
    }
    book->items.items[place] = item;
    return &book->items.items[place];
}

// A damaged line is passed over: its run was killed while writing it, or is writing it now.
static exit_status read_line(ledger* book, const char* path, uint32_t number, sn_text line) {
    sn_arena scratch = {.context = book->arena.context};
    record r;
    record_reading reading = record_read(&scratch, line, &r);
    if (reading == RECORD_READ && batch_is_in_shard(book->batch, r.entry.name)) {
        const record* known = ledger_find(book, r.entry.name);
        if ((!known || known->finished <= r.finished) && !keep(book, line)) {
            reading = RECORD_NO_MEMORY;
        }
    }
    sn_arena_free(&scratch);
    if (reading == RECORD_NEWER) {
        return report_error(
            EXIT_FAULT,
            "%s:%u: this report is of a version newer than the %d that this Sinew reads; update "
            "Sinew, or choose another folder",
            path, number, RECORD_VERSION);
    }
    if (reading == RECORD_FOREIGN) {
        return report_error(EXIT_FAULT,
                            "%s:%u: this is not a batch's report; move it, or choose another folder", path,
                            number);
    }
    return reading == RECORD_NO_MEMORY ? batch_fail_memory() : EXIT_DONE;
}

static exit_status read_report(ledger* book, const char* path) {
    sn_file file;
    sn_diagnostic error;
    exit_status status = report_status(sn_file_read(book->arena.context, path, &file, &error), &error);
    uint32_t number = 1;
    for (size_t at = 0; status == EXIT_DONE && at < file.size; number++) {
        sn_text line = {(const char*)file.bytes + at, strcspn((const char*)file.bytes + at, "\n")};
        status = line.length > 0 ? read_line(book, path, number, line) : EXIT_DONE;
        at += line.length + 1;
    }
    sn_free(book->arena.context, file.bytes);
    return status;
}

// Runs that split the files in different ways have some in common, and would spoil each other's drafts.
static exit_status read_reports(ledger* book, const sn_file_list* reports) {
    const batch* b = book->batch;
    uint64_t latest = 0;
    exit_status status = EXIT_DONE;
    for (uint32_t i = 0; status == EXIT_DONE && i < reports->paths.count; i++) {
        batch_path path = batch_get_output_path(b, reports->paths.items[i]);
        uint32_t shard_count = get_shard_count(reports->paths.items[i]);
        if (!b->merges && shard_count != b->shard_count && sn_journal_is_in_use(path.text)) {
            return report_error(
                EXIT_FAULT, "another run is writing %s; only shards of one N can run together", path.text);
        }
        uint64_t changed = sn_path_get_facts(path.text).changed;
        if (shard_count > 0 && changed >= latest) {
            latest = changed;
            book->latest_shard_count = shard_count;
        }
        status = read_report(book, path.text);
    }
    return status;
}

static exit_status mark_unfinished(const batch* b) {
    batch_path mark = get_shard_path(b, b->shard, b->shard_count, UNFINISHED);
    sn_diagnostic error;
    bool is_marked = b->shard_count == 0 || sn_path_get_facts(mark.text).exists;
    return is_marked ? EXIT_DONE : report_status(sn_file_write(mark.text, "", 0, &error), &error);
}

exit_status ledger_open(ledger* book, const batch* b) {
    *book = (ledger){.batch = b,
                     .arena.context = b->context,
                     .places = {.context = b->context, .key_size = sizeof(uint64_t)},
                     .path = b->shard_count > 0 ? get_shard_path(b, b->shard, b->shard_count, "jsonl")
                                                : batch_get_output_path(b, "report.jsonl")};
    sn_file_list reports = {.arena.context = b->context};
    sn_diagnostic error;
    sn_status opened = sn_path_make_folders(book->path.text, &error);
    opened = opened == SN_OK ? sn_journal_open(book->path.text, !b->merges, &book->journal, &error) : opened;
    opened = opened == SN_OK ? sn_folder_list_top(b->folder, is_report_name, &reports, &error) : opened;
    exit_status status = report_status(opened, &error);
    status = status == EXIT_DONE ? mark_unfinished(b) : status;
    status = status == EXIT_DONE ? read_reports(book, &reports) : status;
    sn_file_list_free(&reports);
    return status;
}

// A report can be edited, so it is believed only about files that bear the entry's own name.
static bool is_superseded(const char* output, const record* by) {
    size_t length = strlen(by->entry.name);
    bool is_own = strncmp(output, by->entry.name, length) == 0 && output[length] == '.' &&
                  !strchr(output + length, '/');
    for (uint32_t i = 0; is_own && i < by->output_count; i++) {
        if (strcmp(output, by->outputs[i]) == 0) {
            return false;
        }
    }
    return is_own;
}

static void remove_superseded(const ledger* book, const char* const* outputs, uint32_t count,
                              const record* by) {
    for (uint32_t i = 0; i < count; i++) {
        if (is_superseded(outputs[i], by)) {
            sn_file_remove(batch_get_output_path(book->batch, outputs[i]).text, NULL);
        }
    }
}

exit_status ledger_add(ledger* book, const char* name, const char* line) {
    const record* known = ledger_find(book, name);
    record old = known ? *known : (record){0};
    const ledger_item* added = keep(book, (sn_text){line, strlen(line) - 1});
    if (added && added->record.status == RECORD_RENDERED) {
        remove_superseded(book, old.outputs, old.output_count, &added->record);
        remove_superseded(book, old.stale, old.stale_count, &added->record);
    } else if (added && record_has_files(&old)) {
        char* longer = record_add_stale(line, &old);
        added = longer ? keep(book, (sn_text){longer, strlen(longer) - 1}) : NULL;
        free(longer);
    }
    sn_diagnostic error;
    return added ? report_status(sn_journal_add(&book->journal, added->line, &error), &error)
                 : batch_fail_memory();
}

static int compare_names(const void* a, const void* b) {
    return strcmp(((const ledger_item*)a)->record.entry.name, ((const ledger_item*)b)->record.entry.name);
}

exit_status ledger_finish(ledger* book) {
    sn_table_clear(&book->places);
    if (book->items.count > 1) {
        qsort(book->items.items, book->items.count, sizeof *book->items.items, compare_names);
    }
    size_t size = 0;
    for (uint32_t i = 0; i < book->items.count; i++) {
        size += strlen(book->items.items[i].line);
    }
    char* text = sn_alloc(book->arena.context, size + 1, 1);
    if (!text) {
        return batch_fail_memory();
    }
    char* end = text;
    for (uint32_t i = 0; i < book->items.count; i++) {
        end = stpcpy(end, book->items.items[i].line);
    }
    sn_diagnostic error;
    sn_status written = sn_file_write_durably(book->path.text, text, size, &error);
    sn_free(book->arena.context, text);
    const batch* b = book->batch;
    if (written == SN_OK && b->shard_count > 0) {
        written = sn_file_remove(get_shard_path(b, b->shard, b->shard_count, UNFINISHED).text, &error);
    }
    return report_status(written, &error);
}

exit_status ledger_check_shards(const ledger* book) {
    uint32_t count = book->latest_shard_count;
    char list[200] = "";
    size_t used = 0;
    for (uint32_t i = 0; i < count && used < sizeof list; i++) {
        if (!sn_path_get_facts(get_shard_path(book->batch, i, count, "jsonl").text).exists ||
            sn_path_get_facts(get_shard_path(book->batch, i, count, UNFINISHED).text).exists) {
            used +=
                (size_t)snprintf(list + used, sizeof list - used, "%s%u/%u", used ? ", " : "", i + 1, count);
        }
    }
    return used == 0 ? EXIT_DONE
                     : report_error(EXIT_FAULT,
                                    "the report may lack files: these shards have not run to their end: %s%s",
                                    list, used < sizeof list ? "" : "...");
}

void ledger_close(ledger* book) {
    if (book->batch) {
        sn_journal_close(&book->journal);
        sn_table_free(&book->places);
        sn_free(book->arena.context, book->items.items);
        sn_arena_free(&book->arena);
    }
}
