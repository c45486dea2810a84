// The order of the steps that read a glTF document.
#include "formats/load.h"

#include "formats/gltf/uri.h"

// In JSON values of 16 bytes. A few pages are in use at once.
#define USUAL_PAGE_SIZE 12288

// Arrays that grew by doubling would leave the model with spare room, and the heap with holes.
static void reserve_arrays(sn_gltf* gltf) {
    const sn_gltf_collection* all = gltf->collections;
    SN_GLTF_RESERVE(gltf, images, all[SN_GLTF_IMAGE].count);
    SN_GLTF_RESERVE(gltf, textures, all[SN_GLTF_TEXTURE].count);
    SN_GLTF_RESERVE(gltf, materials, all[SN_GLTF_MATERIAL].count);
    SN_GLTF_RESERVE(gltf, primitives, all[SN_GLTF_MESH].count);
    SN_GLTF_RESERVE(gltf, meshes, all[SN_GLTF_MESH].count);
    SN_GLTF_RESERVE(gltf, skins, all[SN_GLTF_SKIN].count);
    SN_GLTF_RESERVE(gltf, cameras, all[SN_GLTF_CAMERA].count);
    SN_GLTF_RESERVE(gltf, nodes, all[SN_GLTF_NODE].count);
    SN_GLTF_RESERVE(gltf, clips, all[SN_GLTF_ANIMATION].count);
}

static void forget_views(sn_gltf* gltf) {
    sn_free(gltf->context, gltf->views);
    gltf->views = NULL;
}

// Each needs only those before it. Images are last, so that a faulty document is refused before the slow
// part.
static void (*const steps[])(sn_gltf* gltf) = {
    sn_gltf_check_version,    sn_gltf_check_extensions,
    sn_gltf_find_collections, reserve_arrays,
    sn_gltf_read_asset,       sn_gltf_read_buffers,
    sn_gltf_read_views,       sn_gltf_read_accessors,
    sn_gltf_read_textures,    sn_gltf_read_materials,
    sn_gltf_read_variants,    sn_gltf_read_meshes,
    sn_gltf_find_image_views, forget_views,
    sn_gltf_read_skins,       sn_gltf_read_cameras,
    sn_gltf_read_lights,      sn_gltf_read_nodes,
    sn_gltf_read_scenes,      sn_gltf_read_animations,
    sn_gltf_read_packets,     sn_gltf_read_images,
};

static void read_document(sn_gltf* gltf, sn_gltf_bytes file, uint32_t page_size) {
    sn_gltf_open_container(gltf, file, page_size);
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
    sn_gltf_check_syntax(gltf);
    forget_views(gltf);
    sn_free(gltf->context, gltf->accessor_details.items);
    sn_json_free(&gltf->json);
    sn_arena_free(&gltf->scratch);
}

sn_status sn_gltf_read(sn_builder* builder, sn_gltf_input input, const sn_load_options* options,
                       sn_diagnostic* error) {
    sn_gltf gltf = {.context = builder->context,
                    .builder = builder,
                    .scratch.context = builder->context,
                    .json.context = builder->context,
                    .options = *options,
                    .is_text_expendable = input.is_expendable,
                    .error = error};
    read_document(&gltf, (sn_gltf_bytes){input.bytes, input.size},
                  input.page_size ? input.page_size : USUAL_PAGE_SIZE);
    return gltf.status;
}
