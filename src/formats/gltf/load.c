// The public loading calls, and the order of a load's steps.
#include "formats/gltf/uri.h"

// In a file with many clips or meshes, views and accessors are most of the JSON. They have been read, so they
// make room for the data.
static void forget_views_and_accessors(sn_gltf* gltf) {
    enum {
        FEWEST_WORTH_A_COPY = 4096
    };
    sn_gltf_collection* collections = gltf->collections;
    const sn_json_value* accessors = collections[SN_GLTF_ACCESSOR].array;
    if (!accessors || accessors->extent < FEWEST_WORTH_A_COPY) {
        return;
    }
    uint32_t view_count = collections[SN_GLTF_VIEW].count,
             accessor_count = collections[SN_GLTF_ACCESSOR].count;
    if (!sn_json_empty_members(&gltf->json, collections[SN_GLTF_VIEW].array, accessors)) {
        sn_gltf_fail_memory(gltf);
        return;
    }
    gltf->root = gltf->json.values.items;
    sn_gltf_find_collections(gltf);
    collections[SN_GLTF_VIEW].count = view_count;
    collections[SN_GLTF_ACCESSOR].count = accessor_count;
}

// Each needs only those before it. Images are last, so that a faulty document is refused before the slow
// part.
static void (*const steps[])(sn_gltf* gltf) = {
    sn_gltf_check_version, sn_gltf_check_extensions, sn_gltf_find_collections, sn_gltf_read_asset,
    sn_gltf_read_buffers,  sn_gltf_read_views,       sn_gltf_read_accessors,   forget_views_and_accessors,
    sn_gltf_read_textures, sn_gltf_read_materials,   sn_gltf_read_variants,    sn_gltf_read_meshes,
    sn_gltf_read_skins,    sn_gltf_read_cameras,     sn_gltf_read_lights,      sn_gltf_read_nodes,
    sn_gltf_read_scenes,   sn_gltf_read_animations,  sn_gltf_read_packets,     sn_gltf_read_images,
};

static void read_document(sn_gltf* gltf, sn_gltf_bytes file) {
    sn_gltf_open_container(gltf, file);
    for (size_t i = 0; i < SN_COUNT_OF(steps) && sn_gltf_is_sound(gltf); i++) {
        steps[i](gltf);
        const sn_diagnostic* failure = &gltf->builder->failure;
        if (failure->code != SN_OK) {
            sn_gltf_fail(gltf, NULL, failure->code, "%s", failure->message);
        }
    }
    for (uint32_t i = 0; gltf->buffers && i < gltf->collections[SN_GLTF_BUFFER].count; i++) {
        sn_gltf_close_source(gltf, &gltf->buffers[i].source);
    }
    sn_json_free(&gltf->json);
    sn_arena_free(&gltf->scratch);
}

// Every warning has been logged by now; the error repeats the first.
static sn_status refuse_warnings(sn_model** model, sn_diagnostic* error) {
    const sn_diagnostic* first = sn_model_get_warning(*model, 0);
    if (!first) {
        return SN_OK;
    }
    sn_diagnostic_set(error, SN_ERROR_STRICT,
                      "a strict load allows no warning, and this is the first of %u: %s",
                      sn_model_get_counts(*model)->warnings, first->message);
    sn_diagnostic_set_pointer(error, "%s", first->pointer);
    sn_diagnostic_set_file(error, first->file);
    sn_model_release(*model);
    *model = NULL;
    return SN_ERROR_STRICT;
}

// `owned` is freed as soon as the document has been read, so that finishing the model can reuse the memory.
static sn_status load(sn_context* context, sn_gltf_bytes file, void* owned, const sn_load_options* options,
                      sn_model** model, sn_diagnostic* error) {
    sn_gltf gltf = {.context = context,
                    .scratch.context = context,
                    .json.context = context,
                    .options = *options,
                    .error = error};
    gltf.status = sn_builder_create(context, &gltf.builder, error);
    if (sn_gltf_is_sound(&gltf)) {
        gltf.builder->adopts_memory = true;
        gltf.builder->limits = options->limits;
        gltf.builder->file = options->name;
        read_document(&gltf, file);
    }
    sn_free(context, owned);
    if (sn_gltf_is_sound(&gltf)) {
        sn_status status = sn_builder_finish(gltf.builder, model, error);
        return status == SN_OK && options->strict ? refuse_warnings(model, error) : status;
    }
    sn_builder_destroy(gltf.builder);
    sn_diagnostic_set_file(error, options->name);
    return gltf.status;
}

static sn_status read_arguments(bool has_document, const sn_load_options* given, sn_load_options* options,
                                sn_model** model, sn_diagnostic* error) {
    *model = NULL;
    *options = (sn_load_options)SN_LOAD_OPTIONS_INIT;
    if (!has_document) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the document to load is NULL");
    }
    return sn_options_read(options, given, "sn_load_options", error);
}

sn_status sn_model_load(sn_context* context, const char* path, const sn_load_options* options,
                        sn_model** model, sn_diagnostic* error) {
    sn_load_options settings;
    sn_file file;
    sn_status status = read_arguments(path != NULL, options, &settings, model, error);
    if (status == SN_OK) {
        status = sn_file_read(context, path, &file, error);
    }
    if (status != SN_OK) {
        return status;
    }
    char folder[SN_PATH_CAPACITY];
    sn_path_get_folder(path, folder);
    settings.base_folder = folder;
    settings.name = path;
    return load(context, (sn_gltf_bytes){file.bytes, file.size}, file.bytes, &settings, model, error);
}

sn_status sn_model_load_memory(sn_context* context, const void* bytes, size_t byte_count,
                               const sn_load_options* options, sn_model** model, sn_diagnostic* error) {
    sn_load_options settings;
    sn_status status = read_arguments(bytes || byte_count == 0, options, &settings, model, error);
    return status == SN_OK ? load(context, (sn_gltf_bytes){bytes, byte_count}, NULL, &settings, model, error)
                           : status;
}
