// Finding the files of a set, and taking their bytes without running past the end.
#include "formats/forge/forge.h"

#include <stdio.h>

bool sn_forge_note(sn_forge* forge, sn_status status) {
    if (sn_forge_is_sound(forge) && status != SN_OK) {
        forge->status = status;
        sn_diagnostic_set_file(forge->error, forge->file ? forge->file->name : forge->options.name);
    }
    return sn_forge_is_sound(forge);
}

bool sn_forge_require(sn_forge* forge, bool holds, sn_status code, const char* format, ...) {
    if (!holds && sn_forge_is_sound(forge)) {
        va_list arguments;
        va_start(arguments, format);
        sn_diagnostic_set_list(forge->error, code, format, arguments);
        va_end(arguments);
        sn_forge_note(forge, code);
    }
    return holds && sn_forge_is_sound(forge);
}

bool sn_forge_check_limit(sn_forge* forge, sn_limit limit, uint64_t count, const char* what) {
    return sn_forge_is_sound(forge) &&
           sn_forge_note(forge, sn_limits_check(&forge->options.limits, limit, count, what, forge->error));
}

bool sn_forge_charge(sn_forge* forge, uint64_t bytes) {
    forge->charged_bytes += bytes;
    return sn_forge_check_limit(forge, SN_MAX_DECODED_BYTES, forge->charged_bytes, "bytes of data");
}

static void* allocate(sn_forge* forge, sn_arena* arena, uint64_t count, size_t element_size) {
    void* memory = sn_forge_charge(forge, count * element_size)
                       ? sn_arena_alloc_zeroed(arena, count, element_size)
                       : NULL;
    sn_forge_require(forge, memory != NULL, SN_ERROR_OUT_OF_MEMORY, "out of memory");
    return memory;
}

void* sn_forge_alloc(sn_forge* forge, uint64_t count, size_t element_size) {
    return allocate(forge, &forge->builder->model->arena, count, element_size);
}

void* sn_forge_alloc_scratch(sn_forge* forge, uint64_t count, size_t element_size) {
    return allocate(forge, &forge->scratch, count, element_size);
}

const char* sn_forge_keep_text(sn_forge* forge, sn_text text) {
    char* kept = sn_forge_alloc(forge, text.length + 1, 1);
    return kept ? memcpy(kept, text.start, text.length) : "";
}

const char* sn_forge_keep_name(sn_forge* forge, const sn_forge_name* name) {
    return sn_forge_keep_text(forge, (sn_text){name->text, strnlen(name->text, sizeof name->text)});
}

static sn_status ask_reader(sn_forge* forge, const char* path, sn_forge_file* file, sn_diagnostic* problem) {
    const sn_reader* reader = &forge->options.reader;
    if (path[0] == '/' || (!forge->options.root && sn_path_climbs_out(path))) {
        return SN_FAIL(problem, SN_ERROR_PATH_REFUSED, "'%s' leads outside the model's folder", path);
    }
    const void* bytes = NULL;
    sn_status status = reader->open(reader->user, path, &bytes, &file->size);
    if (status != SN_OK) {
        return SN_FAIL(problem, status, "the reader could not supply '%s' (%s)", path,
                       sn_status_get_name(status));
    }
    file->bytes = bytes ? bytes : (const void*)"";
    file->owner = SN_FORGE_FROM_READER;
    return sn_forge_charge(forge, file->size) ? SN_OK
                                              : SN_FAIL(problem, forge->status, "the load has failed");
}

static sn_status read_from_folder(sn_forge* forge, const char* path, sn_forge_file* file,
                                  sn_diagnostic* problem) {
    if (!forge->options.base_folder) {
        return SN_FAIL(problem, SN_ERROR_FILE_NOT_FOUND,
                       "'%s' is a separate file, and the load was given no base folder or reader", path);
    }
    sn_path_scope scope;
    sn_found_file found;
    sn_status status = sn_path_scope_init(&scope, forge->options.base_folder, forge->options.root, problem);
    status = status == SN_OK ? sn_path_find(&scope, path, &found, problem) : status;
    if (status != SN_OK) {
        return status;
    }
    if (!sn_forge_charge(forge, found.size)) {
        return SN_FAIL(problem, forge->status, "the load has failed");
    }
    if (forge->options.observer.note) {
        forge->options.observer.note(forge->options.observer.user, found.path);
    }
    sn_file read;
    status = sn_file_read(forge->context, found.path, &read, problem);
    *file = (sn_forge_file){file->name, read.bytes, read.size, 0, SN_FORGE_FROM_CONTEXT};
    return status;
}

sn_status sn_forge_open(sn_forge* forge, sn_text path, sn_forge_file* file, sn_diagnostic* problem) {
    *file = (sn_forge_file){0};
    if (path.length == 0 || path.length >= SN_PATH_CAPACITY || memchr(path.start, '\0', path.length)) {
        return SN_FAIL(problem, SN_ERROR_INVALID_VALUE, "a path is empty, too long, or has a zero byte");
    }
    const char* folder = forge->options.base_folder ? forge->options.base_folder : ".";
    size_t lead = strcmp(folder, ".") == 0 ? 0 : strlen(folder) + 1;
    char* name = sn_forge_alloc_scratch(forge, lead + path.length + 1, 1);
    if (!name) {
        return SN_FAIL(problem, forge->status, "the load has failed");
    }
    snprintf(name, lead + 1, "%s/", folder);
    memcpy(name + lead, path.start, path.length);
    file->name = name;
    sn_status status = forge->options.reader.open ? ask_reader(forge, name + lead, file, problem)
                                                  : read_from_folder(forge, name + lead, file, problem);
    sn_forge_require(forge, status != SN_ERROR_OUT_OF_MEMORY, status, "out of memory");
    return status;
}

void sn_forge_close(sn_forge* forge, sn_forge_file* file) {
    const sn_reader* reader = &forge->options.reader;
    if (file->owner == SN_FORGE_FROM_CONTEXT) {
        sn_free(forge->context, (void*)file->bytes);
    } else if (file->owner == SN_FORGE_FROM_READER && reader->close) {
        reader->close(reader->user, file->bytes, file->size);
    }
    *file = (sn_forge_file){.name = file->name};
}

const uint8_t* sn_forge_take(sn_forge* forge, sn_forge_file* file, uint64_t count, size_t element_size,
                             const char* what) {
    if (!sn_forge_require(forge, count <= (file->size - file->offset) / element_size, SN_ERROR_TRUNCATED,
                          "the file is cut short or corrupt: its %s, from byte %zu, run past its end at %zu",
                          what, file->offset, file->size)) {
        return NULL;
    }
    const uint8_t* taken = file->bytes + file->offset;
    file->offset += count * element_size;
    return taken;
}

static void* take_into(sn_forge* forge, sn_arena* arena, sn_forge_file* file, uint64_t count,
                       size_t element_size, const char* what) {
    const uint8_t* taken = sn_forge_take(forge, file, count, element_size, what);
    void* copy = taken ? allocate(forge, arena, count, element_size) : NULL;
    return copy ? memcpy(copy, taken, count * element_size) : NULL;
}

void* sn_forge_take_kept(sn_forge* forge, sn_forge_file* file, uint64_t count, size_t element_size,
                         const char* what) {
    return take_into(forge, &forge->builder->model->arena, file, count, element_size, what);
}

void* sn_forge_take_copy(sn_forge* forge, sn_forge_file* file, uint64_t count, size_t element_size,
                         const char* what) {
    return take_into(forge, &forge->scratch, file, count, element_size, what);
}

bool sn_forge_take_record(sn_forge* forge, sn_forge_file* file, void* record, size_t size, const char* what) {
    const uint8_t* taken = sn_forge_take(forge, file, 1, size, what);
    if (taken) {
        memcpy(record, taken, size);
    } else {
        memset(record, 0, size);
    }
    return taken != NULL;
}

uint32_t sn_forge_begin(sn_forge* forge, sn_forge_file* file, const char* magic, uint32_t oldest,
                        uint32_t newest) {
    forge->file = file;
    sn_forge_mark mark;
    bool is_known =
        sn_forge_take_record(forge, file, &mark, sizeof mark, "first bytes") &&
        sn_forge_require(forge, memcmp(mark.magic, magic, sizeof mark.magic) == 0, SN_ERROR_UNKNOWN_FORMAT,
                         "this is not the file of forge-gpu that it should be: it does not start with %s",
                         magic) &&
        sn_forge_require(forge, mark.version >= oldest && mark.version <= newest,
                         SN_ERROR_UNSUPPORTED_VERSION,
                         "the file is of version %u, which is %s than Sinew reads (%u)", mark.version,
                         mark.version < oldest ? "older" : "newer", mark.version < oldest ? oldest : newest);
    return is_known ? mark.version : 0;
}

const sn_json_value* sn_forge_begin_json(sn_forge* forge, sn_forge_file* file, sn_json* json, const char* key,
                                         sn_json_type type) {
    forge->file = file;
    *json = (sn_json){.context = forge->context};
    sn_text text = {(const char*)file->bytes, file->size};
    sn_json_options options = {.limits = forge->options.limits};
    if (!sn_forge_is_sound(forge) ||
        !sn_forge_note(forge, sn_json_parse_with(forge->context, text, &options, json, forge->error))) {
        return NULL;
    }
    const sn_json_value* version = sn_json_find(json, json->values.items, "version");
    const sn_json_value* member = sn_json_find(json, json->values.items, key);
    bool is_known =
        sn_forge_require(forge, version && version->type == SN_JSON_NUMBER && member && member->type == type,
                         SN_ERROR_MISSING_PROPERTY, "the file must have a 'version' and '%s'", key) &&
        sn_forge_require(forge, sn_json_get_double(json, version) == 1, SN_ERROR_UNSUPPORTED_VERSION,
                         "the file is of version %g, and Sinew reads 1", sn_json_get_double(json, version)) &&
        sn_forge_check_limit(forge, SN_MAX_OBJECTS, sn_json_count_children(member), key);
    return is_known ? member : NULL;
}
