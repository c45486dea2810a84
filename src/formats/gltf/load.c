// The order of the steps that read a glTF document.
#include "formats/load.h"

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

sn_status sn_gltf_read(sn_builder* builder, const void* bytes, size_t size, const sn_load_options* options,
                       sn_diagnostic* error) {
    sn_gltf gltf = {.context = builder->context,
                    .builder = builder,
                    .scratch.context = builder->context,
                    .json.context = builder->context,
                    .options = *options,
                    .error = error};
    read_document(&gltf, (sn_gltf_bytes){bytes, size});
    return gltf.status;
}
