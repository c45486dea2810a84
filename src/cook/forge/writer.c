// Writing a set of forge-gpu's files: what all of them share, and putting them in place.
#include "cook/forge/writer.h"

#include "base/path.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

bool sn_forge_check_memory(sn_forge_writer* w, bool is_there) {
    if (!is_there && w->status == SN_OK) {
        w->status = sn_fail_memory(w->error);
    }
    return is_there && w->status == SN_OK;
}

bool sn_forge_refuse_if(sn_forge_writer* w, bool condition, const char* what) {
    if (condition && w->status == SN_OK) {
        w->status = SN_FAIL(w->error, SN_ERROR_CANNOT_HOLD, "forge-gpu's files cannot hold %s", what);
    }
    return w->status == SN_OK;
}

bool sn_forge_check_count(sn_forge_writer* w, uint64_t count, uint32_t most, const char* what) {
    if (count > most && w->status == SN_OK) {
        w->status =
            SN_FAIL(w->error, SN_ERROR_CANNOT_HOLD,
                    "forge-gpu's files cannot hold %" PRIu64 " %s: its limit is %u", count, what, most);
    }
    return w->status == SN_OK;
}

void sn_forge_warn_if(sn_forge_writer* w, bool condition, const char* text) {
    for (uint32_t i = 0; condition && i < w->warned.count; i++) {
        condition = w->warned.items[i] != text;
    }
    if (condition) {
        sn_forge_check_memory(w, SN_ARRAY_PUSH(w->cook->context, w->warned, text));
    }
}

void sn_forge_start(sn_forge_writer* w, const char* suffix) {
    sn_forge_output output = {0};
    snprintf(output.suffix, sizeof output.suffix, "%s", suffix);
    sn_forge_check_memory(w, SN_ARRAY_PUSH(w->cook->context, w->outputs, output));
}

void sn_forge_put(sn_forge_writer* w, const void* bytes, size_t size) {
    if (w->status != SN_OK || size == 0) {
        return;
    }
    sn_forge_output* output = &w->outputs.items[w->outputs.count - 1];
    size_t start = output->bytes.count;
    if (sn_forge_check_count(w, start + size, INT32_MAX, "bytes in a file") &&
        sn_forge_check_memory(w, SN_ARRAY_RESIZE(w->cook->context, output->bytes, start + size))) {
        memcpy(output->bytes.items + start, bytes, size);
    }
}

void sn_forge_put_mark(sn_forge_writer* w, const char* magic, uint32_t version) {
    sn_forge_mark mark = {.version = version};
    memcpy(mark.magic, magic, sizeof mark.magic);
    SN_FORGE_PUT(w, mark);
}

sn_forge_name sn_forge_make_name(sn_forge_writer* w, const char* name) {
    sn_forge_name made = {0};
    size_t length = strnlen(name, sizeof made.text - 1);
    sn_forge_warn_if(w, name[length] != '\0', "names of over 63 bytes; they were cut");
    while (length > 0 && (name[length] & 0xc0) == 0x80) {
        length--;
    }
    memcpy(made.text, name, length);
    return made;
}

static void study_scene(sn_forge_writer* w) {
    const sn_model* model = w->model;
    sn_forge_check_count(w, model->nodes.count, SN_FORGE_MAX_NODES, "nodes");
    sn_forge_check_count(w, model->meshes.count, SN_FORGE_MAX_MESHES, "meshes");
    sn_forge_warn_if(w, model->scenes.count > 1, "more than one scene; only the default one is drawn");
    sn_forge_warn_if(w, model->cameras.count > 0, "cameras; they were left out");
    sn_forge_warn_if(w, model->lights.count > 0, "lights; they were left out");
    sn_forge_warn_if(w, model->variants.count > 0, "material variants; they were left out");
    sn_forge_warn_if(w, model->packets.count > 0, "XMP metadata; it was left out");
    w->is_in_scene = sn_arena_alloc_zeroed(w->cook->arenas, model->nodes.count, sizeof(bool));
    const sn_model_scene* scene = sn_model_get_scene(model, (sn_scene_id){SN_NONE});
    for (uint32_t i = 0; w->is_in_scene && i < scene->node_count; i++) {
        w->is_in_scene[scene->nodes[i].index] = true;
    }
    sn_forge_check_memory(w, w->is_in_scene != NULL);
}

static bool has_content(sn_context* context, const char* path, const sn_forge_output* output) {
    sn_file old;
    sn_status status = sn_file_read(context, path, &old, NULL);
    bool is_same = output->bytes.count == 0 ? status == SN_ERROR_FILE_NOT_FOUND
                                            : old.size == output->bytes.count &&
                                                  memcmp(old.bytes, output->bytes.items, old.size) == 0;
    sn_free(context, old.bytes);
    return is_same;
}

static void count_bytes(sn_cook_sizes* sizes, const sn_forge_output* output) {
    sizes->total += output->bytes.count;
    sizes->geometry += strcmp(output->suffix, ".fmesh") == 0 ? output->bytes.count : 0;
    sizes->clips += strcmp(output->suffix, ".fanim") == 0 ? output->bytes.count : 0;
    sizes->images += strstr(output->suffix, ".png") ? output->bytes.count : 0;
}

static sn_file_change describe_change(sn_forge_writer* w, const sn_forge_output* output) {
    char path[SN_PATH_CAPACITY];
    int stem_length = (int)(sn_path_get_extension(w->path) - w->path);
    if (snprintf(path, sizeof path, "%.*s%s", stem_length, w->path, output->suffix) >= SN_PATH_CAPACITY) {
        w->status = SN_FAIL(w->error, SN_ERROR_FILE_WRITE, "the path is too long");
    }
    sn_file_change change = {sn_arena_copy_text(w->cook->arenas, path, strlen(path)), output->bytes.items,
                             output->bytes.count};
    sn_forge_check_memory(w, change.path != NULL);
    return change;
}

// The mesh is the last of the set, because nothing loads without it.
static void put_in_place(sn_forge_writer* w) {
    sn_cook* cook = w->cook;
    uint32_t count = w->outputs.count, next = 0;
    sn_file_change* changes = sn_arena_alloc(cook->arenas, count, sizeof *changes);
    cook->report.skipped = cook->options.skip_unchanged;
    for (uint32_t i = 0; sn_forge_check_memory(w, changes != NULL) && i < count; i++) {
        const sn_forge_output* output = &w->outputs.items[i];
        sn_file_change change = describe_change(w, output);
        changes[strcmp(output->suffix, ".fmesh") == 0 ? count - 1 : next++] = change;
        count_bytes(&cook->report.cooked, output);
        cook->report.skipped =
            cook->report.skipped && w->status == SN_OK && has_content(cook->context, change.path, output);
    }
    if (w->status == SN_OK && !cook->report.skipped) {
        w->status = sn_file_write_set(changes, count, w->error);
    }
}

static void log_warnings(const sn_forge_writer* w) {
    for (uint32_t i = 0; i < w->warned.count; i++) {
        sn_diagnostic warning;
        sn_diagnostic_set(&warning, SN_WARNING_CONVERTED, "forge-gpu's files cannot hold %s",
                          w->warned.items[i]);
        sn_diagnostic_set_file(&warning, w->path);
        sn_log_diagnostic(w->cook->context, &warning);
    }
}

sn_status sn_cook_forge(sn_cook* cook, const char* path, sn_diagnostic* error) {
    static void (*const steps[])(sn_forge_writer * w) = {study_scene, sn_forge_write_materials,
                                                         sn_forge_write_mesh, sn_forge_write_clips,
                                                         sn_forge_write_scene};
    const char* name = sn_path_get_name(path);
    sn_forge_writer w = {
        .cook = cook, .model = cook->source, .path = path, .error = error, .morphed_mesh = SN_NONE};
    w.stem = sn_arena_copy_text(cook->arenas, name, (size_t)(sn_path_get_extension(name) - name));
    sn_forge_check_memory(&w, w.stem != NULL);
    for (size_t i = 0; w.status == SN_OK && i < SN_COUNT_OF(steps); i++) {
        steps[i](&w);
    }
    put_in_place(&w);
    for (uint32_t i = 0; i < w.outputs.count; i++) {
        sn_free(cook->context, w.outputs.items[i].bytes.items);
    }
    if (w.status == SN_OK && !cook->report.skipped) {
        log_warnings(&w);
    }
    sn_free(cook->context, w.outputs.items);
    sn_free(cook->context, w.warned.items);
    return w.status;
}
