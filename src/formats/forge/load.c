// Gathering the files of a set, and the order in which they are read.
#include "formats/forge/forge.h"

#include <sinew/forge.h>

#include <stdio.h>

enum {
    MATERIALS,
    MESH,
    SKINS,
    SCENE,
    CLIPS,
    PART_COUNT,
    LARGEST_LIST_OF_CLIPS = 1 << 20, // bytes
};

static const struct {
    const char* extension;
    const char* magic;
    void (*read)(sn_forge* forge, sn_forge_file* file);
} parts[PART_COUNT] = {
    [MATERIALS] = {".fmat", NULL, sn_forge_read_materials},
    [MESH] = {".fmesh", "FMSH", sn_forge_read_mesh},
    [SKINS] = {".fskin", "FSKN", sn_forge_read_skins},
    [SCENE] = {".fscene", "FSCN", sn_forge_read_scene},
    [CLIPS] = {".fanim", "FANM", sn_forge_read_clips},
};

static bool mentions(const void* bytes, size_t size, const char* text) {
    return memmem(bytes, size, text, strlen(text)) != NULL;
}

// PART_COUNT if it is none. Of JSON, what has no "asset" is not glTF.
static int identify(const void* bytes, size_t size) {
    for (int part = 0; size >= 4 && part < PART_COUNT; part++) {
        if (parts[part].magic && memcmp(bytes, parts[part].magic, 4) == 0) {
            return part;
        }
    }
    if (size == 0 || size > LARGEST_LIST_OF_CLIPS || !strchr("{ \t\r\n", *(const char*)bytes) ||
        mentions(bytes, size, "\"asset\"") || !mentions(bytes, size, "\"version\"")) {
        return PART_COUNT;
    }
    return mentions(bytes, size, "\"clips\"")               ? CLIPS
           : mentions(bytes, size, "\"base_color_factor\"") ? MATERIALS
                                                            : PART_COUNT;
}

bool sn_forge_recognize(const void* bytes, size_t size) {
    return identify(bytes, size) < PART_COUNT;
}

static sn_forge begin(sn_builder* builder, const sn_load_options* options, sn_diagnostic* error) {
    return (sn_forge){.context = builder->context,
                      .builder = builder,
                      .options = *options,
                      .scratch.context = builder->context,
                      .error = error};
}

static void note_builder_failure(sn_forge* forge) {
    const sn_diagnostic* failure = &forge->builder->failure;
    sn_forge_require(forge, failure->code == SN_OK, failure->code, "%s", failure->message);
}

static sn_status end(sn_forge* forge, sn_forge_file files[PART_COUNT]) {
    forge->file = NULL;
    if (sn_forge_is_sound(forge)) {
        sn_forge_note(forge, sn_load_check_instances(forge->builder, forge->error));
    }
    for (int part = 0; part < PART_COUNT; part++) {
        sn_forge_close(forge, &files[part]);
    }
    sn_arena_free(&forge->scratch);
    return forge->status;
}

static void open_sibling(sn_forge* forge, const char* extension, bool is_required, sn_forge_file* file) {
    const char* name = sn_path_get_name(forge->options.name ? forge->options.name : "");
    char path[SN_PATH_CAPACITY];
    snprintf(path, sizeof path, "%.*s%s", (int)(sn_path_get_extension(name) - name), name, extension);
    sn_diagnostic problem;
    sn_status status = sn_forge_open(forge, (sn_text){path, strlen(path)}, file, &problem);
    if (status != SN_OK && (is_required || status != SN_ERROR_FILE_NOT_FOUND)) {
        sn_forge_require(forge, false, status, "the set's %s cannot be read: %s%s", extension,
                         problem.message,
                         status == SN_ERROR_FILE_NOT_FOUND ? "; if its cook was stopped, cook it again" : "");
    }
}

static void open_siblings(sn_forge* forge, sn_forge_file files[PART_COUNT]) {
    static const int order[] = {MESH, SCENE, MATERIALS, SKINS, CLIPS};
    for (size_t i = 0; i < SN_COUNT_OF(order); i++) {
        int part = order[i];
        // Skins and clips name nodes, so they mean nothing without the scene.
        bool needs_scene = part == SKINS || part == CLIPS;
        if (!files[part].bytes && (!needs_scene || files[SCENE].bytes)) {
            open_sibling(forge, parts[part].extension, part == MESH, &files[part]);
        }
    }
    if (!files[CLIPS].bytes && files[SCENE].bytes) {
        open_sibling(forge, ".fanims", false, &files[CLIPS]);
    }
}

sn_status sn_forge_read(sn_builder* builder, const void* bytes, size_t size, const sn_load_options* options,
                        sn_diagnostic* error) {
    sn_forge forge = begin(builder, options, error);
    sn_forge_file files[PART_COUNT] = {0};
    int given = identify(bytes, size);
    files[given] = (sn_forge_file){.name = options->name, .bytes = bytes, .size = size};
    if (given == CLIPS) {
        sn_forge_read_clips(&forge, &files[CLIPS]);
        sn_forge_add_driven_nodes(&forge);
    } else if (sn_forge_require(&forge, given == MESH || given == SCENE, SN_ERROR_UNKNOWN_FORMAT,
                                "this is the %s of a forge-gpu set; load its .fscene or .fmesh",
                                parts[given].extension)) {
        open_siblings(&forge, files);
        for (int part = 0; part < PART_COUNT && sn_forge_is_sound(&forge); part++) {
            parts[part].read(&forge, &files[part]);
            note_builder_failure(&forge);
        }
    }
    return end(&forge, files);
}

// What the file names in turn is found from its own folder.
static void read_path(sn_forge* forge, int part, const char* path, sn_forge_file* file) {
    char folder[SN_PATH_CAPACITY];
    sn_file read = {0};
    *file = (sn_forge_file){.name = path};
    forge->file = file;
    if (path) {
        sn_forge_note(forge, sn_file_read(forge->context, path, &read, forge->error));
        sn_path_get_folder(path, folder);
        forge->options.base_folder = folder;
    }
    *file = (sn_forge_file){path, read.bytes, read.size, 0, SN_FORGE_FROM_CONTEXT};
    if (sn_forge_charge(forge, read.size)) {
        parts[part].read(forge, file);
        note_builder_failure(forge);
    }
    forge->options.base_folder = NULL;
}

sn_status sn_model_load_forge(sn_context* context, const sn_forge_paths* paths,
                              const sn_load_options* options, sn_model** model, sn_diagnostic* error) {
    sn_load_options settings;
    sn_forge_paths given = SN_FORGE_PATHS_INIT;
    *model = NULL;
    sn_status status = sn_options_read(&given, paths, "sn_forge_paths", error);
    status = status == SN_OK ? sn_load_read_arguments(given.mesh != NULL, options, &settings, model, error)
                             : status;
    sn_builder* builder = NULL;
    settings.name = given.scene ? given.scene : given.mesh;
    status = status == SN_OK ? sn_load_begin(context, &settings, &builder, error) : status;
    if (status != SN_OK) {
        return status;
    }
    const char* names[PART_COUNT] = {[MATERIALS] = given.materials,
                                     [MESH] = given.mesh,
                                     [SKINS] = given.skins,
                                     [SCENE] = given.scene,
                                     [CLIPS] = given.clips};
    sn_forge forge = begin(builder, &settings, error);
    sn_forge_file files[PART_COUNT] = {0};
    for (int part = 0; part < PART_COUNT && sn_forge_is_sound(&forge); part++) {
        read_path(&forge, part, names[part], &files[part]);
    }
    return sn_load_end(builder, end(&forge, files), &settings, model, error);
}

sn_status sn_forge_load_clips(sn_context* context, const char* path, const sn_load_options* options,
                              sn_model** model, sn_diagnostic* error) {
    sn_load_options settings;
    sn_builder* builder = NULL;
    sn_status status = sn_load_read_arguments(path != NULL, options, &settings, model, error);
    settings.name = path;
    status = status == SN_OK ? sn_load_begin(context, &settings, &builder, error) : status;
    if (status != SN_OK) {
        return status;
    }
    sn_forge forge = begin(builder, &settings, error);
    sn_forge_file files[PART_COUNT] = {0};
    read_path(&forge, CLIPS, path, &files[CLIPS]);
    sn_forge_add_driven_nodes(&forge);
    return sn_load_end(builder, end(&forge, files), &settings, model, error);
}
