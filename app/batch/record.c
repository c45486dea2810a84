// Writing, reading and signing a line of the report.
#include "batch/record.h"

#include "base/json_writer.h"
#include "base/path.h"
#include "base/table.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

const char* record_get_status_name(record_status status) {
    static const char* const names[RECORD_STATUS_COUNT] = {"rendered", "empty",   "failed",
                                                           "crashed",  "timeout", "memory"};
    return names[status];
}

uint64_t record_sign_input(uint64_t signature, const char* path) {
    sn_path_facts facts = sn_path_get_facts(path);
    const uint64_t parts[] = {facts.exists, facts.size, facts.changed};
    return sn_hash(parts, sizeof parts, signature);
}

uint64_t record_sign_companion(uint64_t signature, const char* file, const char* companion) {
    char folder[SN_PATH_CAPACITY], path[SN_PATH_CAPACITY];
    sn_path_get_folder(file, folder);
    return sn_path_join(folder, companion, path) ? record_sign_input(signature, path) : signature;
}

// Only the outputs' sizes count, so that the folder may be copied.
uint64_t record_seal(const batch* b, const record* r, uint64_t signature) {
    for (uint32_t i = 0; i < r->output_count; i++) {
        uint64_t size = sn_path_get_facts(batch_get_output_path(b, r->outputs[i]).text).size;
        signature = sn_hash(&size, sizeof size, signature);
    }
    double limit = r->status == RECORD_TIMEOUT  ? b->time_limit
                   : r->status == RECORD_MEMORY ? b->memory_limit_mib
                                                : 0;
    return sn_hash(&limit, sizeof limit, signature);
}

// Refusals and crashes are tried again: they are quick, and their cause may lie outside the file.
bool record_is_current(const batch* b, const record* r, const batch_entry* entry) {
    if (r->status == RECORD_FAILED || r->status == RECORD_CRASHED) {
        return false;
    }
    uint64_t signature = record_sign_input(b->options_hash, entry->file);
    for (uint32_t i = 0; i < r->companion_count; i++) {
        signature = record_sign_companion(signature, entry->file, r->companions[i]);
    }
    return record_seal(b, r, signature) == r->signature;
}

static void write_message(sn_json_writer* json, const char* key, job_message message) {
    sn_json_write_string(json, key, message.text);
    sn_json_write_string(json, "code", message.code == SN_OK ? NULL : sn_status_get_name(message.code));
}

static void write_texts(sn_json_writer* json, const char* key, const char* const* texts, uint32_t count) {
    sn_json_begin_array(json, key);
    for (uint32_t i = 0; i < count; i++) {
        sn_json_write_string(json, NULL, texts[i]);
    }
    sn_json_end_array(json);
}

static void write_seconds(sn_json_writer* json, const char* key, double seconds) {
    sn_json_write_double(json, key, round(seconds * 1e4) / 1e4);
}

static void write_record(sn_json_writer* json, const record* r) {
    sn_json_begin_object(json, NULL);
    sn_json_write_integer(json, "version", RECORD_VERSION);
    sn_json_write_string(json, "name", r->entry.name);
    sn_json_write_string(json, "file", r->entry.file);
    sn_json_write_string(json, "status", record_get_status_name(r->status));
    write_message(json, "reason", r->reason);
    sn_json_begin_array(json, "warnings");
    for (uint32_t i = 0; i < r->warning_count; i++) {
        sn_json_begin_object(json, NULL);
        write_message(json, "message", r->warnings[i]);
        sn_json_end_object(json);
    }
    sn_json_end_array(json);
    write_texts(json, "outputs", r->outputs, r->output_count);
    sn_json_write_integer(json, "pictures", r->picture_count);
    sn_json_write_integer(json, "blank", r->blank_count);
    write_seconds(json, "seconds", r->seconds);
    write_seconds(json, "load_seconds", r->load_seconds);
    write_seconds(json, "render_seconds", r->render_seconds);
    sn_json_write_integer(json, "memory_mib", (int64_t)(r->memory >> 20));
    write_seconds(json, "finished", r->finished);
    write_texts(json, "companions", r->companions, r->companion_count);
    char signature[17];
    snprintf(signature, sizeof signature, "%016" PRIx64, r->signature);
    sn_json_write_string(json, "signature", signature);
    write_texts(json, "stale", NULL, 0); // last, for record_add_stale
    sn_json_end_object(json);
}

static char* close_line(FILE* stream, char* const* line) {
    bool has_failed = ferror(stream);
    if (fclose(stream) != 0 || has_failed) {
        free(*line);
        return NULL;
    }
    return *line;
}

char* record_write(record* r, const char* prefix) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    r->finished = (double)now.tv_sec + (double)now.tv_nsec * 1e-9;

    char* line = NULL;
    size_t size;
    sn_json_writer json = {.stream = open_memstream(&line, &size)};
    if (!json.stream) {
        return NULL;
    }
    fputs(prefix, json.stream);
    write_record(&json, r);
    return close_line(json.stream, &line);
}

char* record_add_stale(const char* line, const record* old) {
    char* longer = NULL;
    size_t size;
    sn_json_writer json = {.stream = open_memstream(&longer, &size), .depth = 2};
    if (!json.stream) {
        return NULL;
    }
    fwrite(line, 1, (size_t)(strrchr(line, ']') - line), json.stream);
    for (uint32_t i = 0; i < old->output_count; i++) {
        sn_json_write_string(&json, NULL, old->outputs[i]);
    }
    for (uint32_t i = 0; i < old->stale_count; i++) {
        sn_json_write_string(&json, NULL, old->stale[i]);
    }
    sn_json_end_array(&json);
    sn_json_end_object(&json);
    return close_line(json.stream, &longer);
}

typedef struct reader {
    sn_arena* arena;
    sn_json json;
    bool lacks_memory;
} reader;

static const sn_json_value* find(const reader* in, const char* key) {
    return sn_json_find(&in->json, in->json.values.items, key);
}

// NULL for anything but a string.
static const char* read_text(reader* in, const sn_json_value* value) {
    if (!value || value->type != SN_JSON_STRING) {
        return NULL;
    }
    sn_text text = sn_json_get_string(&in->json, value);
    const char* copy = sn_arena_copy_text(in->arena, text.start, text.length);
    in->lacks_memory |= !copy;
    return copy;
}

static const char* const* read_texts(reader* in, const char* key, uint32_t* count) {
    const sn_json_value* array = find(in, key);
    const char** texts =
        sn_arena_alloc(in->arena, array ? sn_json_count_children(array) + 1 : 1, sizeof *texts);
    in->lacks_memory |= !texts;
    SN_JSON_FOR_EACH (item, array) {
        const char* text = read_text(in, item);
        if (texts && text) {
            texts[(*count)++] = text;
        }
    }
    return texts;
}

static uint32_t read_count(const reader* in, const char* key) {
    const sn_json_value* value = find(in, key);
    uint64_t count;
    return value && sn_json_get_unsigned(&in->json, value, &count) ? (uint32_t)SN_MIN(count, UINT32_MAX) : 0;
}

// False if it is not a record of this version.
static bool read_record(reader* in, record* r) {
    r->entry.name = read_text(in, find(in, "name"));
    r->entry.file = read_text(in, find(in, "file"));
    r->reason.text = read_text(in, find(in, "reason"));
    r->outputs = read_texts(in, "outputs", &r->output_count);
    r->stale = read_texts(in, "stale", &r->stale_count);
    r->companions = read_texts(in, "companions", &r->companion_count);
    r->picture_count = read_count(in, "pictures");
    r->blank_count = read_count(in, "blank");
    const sn_json_value* finished = find(in, "finished");
    r->finished = finished && finished->type == SN_JSON_NUMBER ? sn_json_get_double(&in->json, finished) : 0;
    const char* signature = read_text(in, find(in, "signature"));
    r->signature = signature ? strtoull(signature, NULL, 16) : 0;

    const char* status = read_text(in, find(in, "status"));
    while (status && r->status < RECORD_STATUS_COUNT &&
           strcmp(status, record_get_status_name(r->status)) != 0) {
        r->status++;
    }
    return read_count(in, "version") == RECORD_VERSION && r->entry.name && r->entry.file && status &&
           r->status < RECORD_STATUS_COUNT;
}

record_reading record_read(sn_arena* arena, sn_text line, record* r) {
    *r = (record){0};
    reader in = {.arena = arena};
    sn_status parsed = sn_json_parse(arena->context, line, &in.json, NULL);
    bool is_record = parsed == SN_OK && read_record(&in, r);
    bool is_newer = parsed == SN_OK && read_count(&in, "version") > RECORD_VERSION;
    sn_json_free(&in.json);
    if (in.lacks_memory || parsed == SN_ERROR_OUT_OF_MEMORY) {
        return RECORD_NO_MEMORY;
    }
    if (parsed != SN_OK) {
        return RECORD_DAMAGED;
    }
    return is_record ? RECORD_READ : is_newer ? RECORD_NEWER : RECORD_FOREIGN;
}
