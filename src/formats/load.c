// The public loading calls, which tell the formats apart by content.
#include "formats/load.h"

#include "base/limit.h"
#include "base/path.h"
#include "formats/cooked/cooked.h"

#include <string.h>

void sn_load_report(const sn_load_options* options, sn_load_stage stage, uint32_t done, uint32_t count) {
    if (options->progress.report) {
        options->progress.report(options->progress.user, stage, (float)done / (float)count);
    }
}

sn_status sn_load_begin(sn_context* context, const sn_load_options* options, sn_builder** builder,
                        sn_diagnostic* error) {
    sn_status status = sn_builder_create(context, builder, error);
    if (status == SN_OK) {
        (*builder)->adopts_memory = true;
        (*builder)->limits = options->limits;
        (*builder)->file = options->name;
    }
    return status;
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

sn_status sn_load_end(sn_builder* builder, sn_status status, const sn_load_options* options, sn_model** model,
                      sn_diagnostic* error) {
    if (status != SN_OK) {
        sn_builder_destroy(builder);
        return status;
    }
    sn_load_report(options, SN_LOAD_FINISHING, 0, 1);
    status = sn_builder_finish(builder, model, error);
    return status == SN_OK && options->strict ? refuse_warnings(model, error) : status;
}

// Points, lines and unused vertices cost as much as triangles do, so three count as one. The builder's
// indices have not been validated yet.
static double weigh_mesh(const sn_model* model, const sn_mesh* mesh) {
    double corner_count = 0;
    for (uint32_t i = 0; mesh->primitives && i < mesh->primitive_count; i++) {
        const sn_primitive* primitive = sn_model_get_primitive(model, mesh->primitives[i]);
        corner_count += primitive ? SN_MAX(primitive->vertex_count, primitive->index_count) : 0;
    }
    return corner_count / 3;
}

sn_status sn_load_check_instances(const sn_builder* builder, sn_diagnostic* error) {
    const sn_model* model = builder->model;
    double* weights = sn_alloc(builder->context, model->meshes.count, sizeof *weights);
    if (!weights) {
        return sn_fail_memory(error);
    }
    for (uint32_t i = 0; i < model->meshes.count; i++) {
        weights[i] = weigh_mesh(model, &model->meshes.items[i]);
    }
    double triangles = 0, copies = 0;
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        const sn_node* node = &model->nodes.items[i];
        const sn_mesh* mesh = sn_model_get_mesh(model, node->mesh);
        if (mesh) {
            triangles += weights[node->mesh.index] * SN_MAX(node->copy_count, 1);
            copies += (double)node->copy_count * SN_MAX(mesh->primitive_count, 1);
        }
    }
    sn_free(builder->context, weights);
    sn_status status = sn_limits_check(&builder->limits, SN_MAX_TRIANGLES, (uint64_t)SN_MIN(triangles, 1e19),
                                       "triangles after instancing", error);
    return status == SN_OK ? sn_limits_check(&builder->limits, SN_MAX_OBJECTS, (uint64_t)SN_MIN(copies, 1e19),
                                             "instanced primitives", error)
                           : status;
}

// The model takes the file, or a copy of bytes that are only borrowed.
static sn_status read_cooked(sn_builder* builder, sn_file bytes, sn_held_file* owned,
                             const sn_load_options* options, sn_diagnostic* error) {
    sn_held_file* kept = &builder->model->cooked_file;
    *kept = *owned;
    *owned = (sn_held_file){0};
    if (kept->content.bytes != bytes.bytes) {
        kept->content = (sn_file){sn_alloc(builder->context, bytes.size, 1), bytes.size};
        if (!kept->content.bytes) {
            return sn_fail_memory(error);
        }
        memcpy(kept->content.bytes, bytes.bytes, bytes.size);
    }
    sn_status status = sn_cooked_read(builder, options->skip_images, error);
    return status == SN_OK ? sn_load_check_instances(builder, error) : status;
}

// `owned` is let go as soon as it has been read, so that finishing the model can reuse the memory.
static sn_status load(sn_context* context, sn_file bytes, sn_held_file* owned, const sn_load_options* options,
                      sn_model** model, sn_diagnostic* error) {
    sn_builder* builder;
    sn_status status = sn_load_begin(context, options, &builder, error);
    bool is_forge = sn_forge_recognize(bytes.bytes, bytes.size);
    if (status == SN_OK && sn_cooked_recognize(bytes.bytes, bytes.size)) {
        status = read_cooked(builder, bytes, owned, options, error);
    } else if (status == SN_OK && is_forge) {
        status = sn_forge_read(builder, bytes.bytes, bytes.size, options, error);
    } else if (status == SN_OK) {
        bool is_own_copy = owned->content.bytes && !owned->is_mapped;
        status =
            sn_gltf_read(builder, (sn_gltf_input){bytes.bytes, bytes.size, is_own_copy, 0}, options, error);
    }
    sn_file_let_go(context, owned);
    if (status != SN_OK && !is_forge) {
        sn_diagnostic_set_file(error, options->name);
    }
    return sn_load_end(builder, status, options, model, error);
}

sn_status sn_load_read_arguments(bool has_document, const sn_load_options* given, sn_load_options* options,
                                 sn_model** model, sn_diagnostic* error) {
    *model = NULL;
    *options = (sn_load_options)SN_LOAD_OPTIONS_INIT;
    if (!has_document) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the document to load is NULL");
    }
    sn_status status = sn_options_read(options, given, "sn_load_options", error);
    if (status == SN_OK) {
        sn_load_report(options, SN_LOAD_READING, 0, 1);
    }
    return status;
}

sn_status sn_model_load(sn_context* context, const char* path, const sn_load_options* options,
                        sn_model** model, sn_diagnostic* error) {
    sn_load_options settings;
    sn_held_file file;
    sn_status status = sn_load_read_arguments(path != NULL, options, &settings, model, error);
    if (status == SN_OK) {
        status = sn_file_hold(context, path, settings.never_map ? NULL : sn_cooked_recognize, &file, error);
    }
    if (status != SN_OK) {
        return status;
    }
    char folder[SN_PATH_CAPACITY];
    sn_path_get_folder(path, folder);
    settings.base_folder = folder;
    settings.name = path;
    return load(context, file.content, &file, &settings, model, error);
}

sn_status sn_model_load_memory(sn_context* context, const void* bytes, size_t byte_count,
                               const sn_load_options* options, sn_model** model, sn_diagnostic* error) {
    sn_load_options settings;
    sn_status status = sn_load_read_arguments(bytes || byte_count == 0, options, &settings, model, error);
    sn_file borrowed = {(uint8_t*)bytes, byte_count};
    return status == SN_OK ? load(context, borrowed, &(sn_held_file){0}, &settings, model, error) : status;
}
