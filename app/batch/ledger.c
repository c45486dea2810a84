// Each run appends to a report of its own, so shards need no lock between them, even on a network's disk.
#include "batch/ledger.h"

#include "base/path.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

static bool is_report_name(const char* name) {
    return strcmp(name, "report.jsonl") == 0 || fnmatch("report.[0-9]*-of-[0-9]*.jsonl", name, 0) == 0;
}

const record* ledger_find(const ledger* book, const char* name) {
    uint64_t id = batch_get_id(name);
    uint32_t place = sn_table_find(&book->places, &id);
    return place == SN_NONE ? NULL : &book->items.items[place].record;
}

// Reads the line into an item that lasts, in place of any other of its name. NULL if memory ran out.
static const record* keep(ledger* book, sn_text line) {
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
    return &book->items.items[place].record;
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
    if (reading == RECORD_FOREIGN) {
        return report_error(
            EXIT_FAULT,
            "%s:%u: this is not a batch's report of version %d; move it, or choose another folder", path,
            number, RECORD_VERSION);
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

exit_status ledger_open(ledger* book, const batch* b) {
    *book = (ledger){.batch = b,
                     .arena.context = b->context,
                     .places = {.context = b->context, .key_size = sizeof(uint64_t)},
                     .name = "report.jsonl"};
    if (b->shard_count > 0) {
        snprintf(book->name, sizeof book->name, "report.%u-of-%u.jsonl", b->shard + 1, b->shard_count);
    }
    book->path = batch_get_output_path(b, book->name);
    sn_path_make_folders(book->path.text);

    sn_file_list reports = {.arena.context = b->context};
    sn_diagnostic error;
    sn_status opened = sn_journal_open(book->path.text, &book->journal, &error);
    opened = opened == SN_OK ? sn_folder_list_top(b->folder, is_report_name, &reports, &error) : opened;
    exit_status status = report_status(opened, &error);
    for (uint32_t i = 0; status == EXIT_DONE && i < reports.paths.count; i++) {
        status = read_report(book, batch_get_output_path(b, reports.paths.items[i]).text);
    }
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

exit_status ledger_add(ledger* book, const char* name, const char* line) {
    const record* known = ledger_find(book, name);
    record old = known ? *known : (record){0};
    const record* added = keep(book, (sn_text){line, strlen(line) - 1});
    if (!added) {
        return batch_fail_memory();
    }
    for (uint32_t i = 0; added->status == RECORD_RENDERED && i < old.output_count; i++) {
        if (is_superseded(old.outputs[i], added)) {
            sn_file_remove(batch_get_output_path(book->batch, old.outputs[i]).text, NULL);
        }
    }
    sn_diagnostic error;
    return report_status(sn_journal_add(&book->journal, line, &error), &error);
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
    return report_status(written, &error);
}

void ledger_close(ledger* book) {
    if (book->batch) {
        sn_journal_close(&book->journal);
        sn_table_free(&book->places);
        sn_free(book->arena.context, book->items.items);
        sn_arena_free(&book->arena);
    }
}
