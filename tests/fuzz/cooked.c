// Fuzzes the cooked reader behind its checksums, which are mended first. What loads is played, has its levels
// followed as a renderer would, and must load again after it is written.
#include "fuzz/model.h"

#include "formats/cooked/cooked.h"
#include "model/detail.h"

#include <string.h>

static void follow_level(const sn_primitive* primitive, const sn_level* level) {
    for (uint32_t i = 0; i < level->cluster_count; i++) {
        const sn_cluster* cluster = &level->clusters[i];
        for (uint32_t corner = 0; corner < 3 * cluster->triangle_count; corner++) {
            uint32_t place =
                level->cluster_triangles[cluster->first_triangle + corner / 3] >> 8 * (corner % 3) & 0xff;
            fuzz_require(place < cluster->vertex_count && place < SN_CLUSTER_VERTICES);
            uint32_t vertex = level->cluster_vertices[cluster->first_vertex + place];
            fuzz_require(vertex < level->vertex_count &&
                         level->indices[3 * cluster->first_triangle + corner] < level->vertex_count);
            fuzz_require((level->sources ? level->sources[vertex] : vertex) < primitive->vertex_count);
            fuzz_require(!level->looks || level->looks[vertex] < primitive->vertex_count);
        }
    }
}

static void use_content(sn_context* context, const sn_model* model) {
    for (uint32_t i = 0; model->primitive_levels && i < model->primitives.count; i++) {
        sn_detail detail = {0};
        sn_detail_options options = {.clusters = true, .coarser_levels = true, .model = model};
        const sn_primitive* primitive = &model->primitives.items[i];
        fuzz_require(model->primitive_levels[i].count == 0 ||
                     sn_primitive_get_detail(context, primitive, options, &detail, NULL) == SN_OK);
        for (uint32_t level = 0; level < detail.level_count; level++) {
            follow_level(primitive, &detail.levels[level]);
        }
    }
    for (uint32_t i = 0; i < model->images.count; i++) {
        sn_image plain;
        sn_image_decompress(context, &model->images.items[i].image, &plain, NULL);
        sn_image_free(context, &plain);
    }
}

static void write_and_load(sn_context* context, const sn_model* model) {
    sn_file file;
    sn_cooked_outline outline;
    sn_model* again;
    fuzz_require(sn_cooked_write(model, 0, &file, &outline, NULL) == SN_OK);
    fuzz_require(sn_model_load_memory(context, file.bytes, file.size, NULL, &again, NULL) == SN_OK);
    sn_model_release(again);
    sn_free(context, file.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    if (!sn_cooked_recognize(data, size)) {
        return 0;
    }
    sn_context* context = fuzz_create_context();
    sn_file file = {sn_alloc(context, size, 1), size};
    fuzz_require(file.bytes != NULL);
    memcpy(file.bytes, data, size);
    sn_cooked_seal(context, &file);
    sn_model* model = fuzz_load(context, file.bytes, file.size, (sn_load_options)SN_LOAD_OPTIONS_INIT);
    if (model) {
        use_content(context, model);
        write_and_load(context, model);
    }
    sn_model_release(model);
    sn_free(context, file.bytes);
    fuzz_destroy_context(context);
    return 0;
}
