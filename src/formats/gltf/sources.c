// Which images a texture may be drawn from: those of its extensions, and then its core source.
#include "formats/gltf/sources.h"

#include "formats/gltf/properties.h"

static uint32_t choose_source(sn_gltf* gltf, const sn_json_value* texture,
                              const sn_gltf_image_state* states) {
    const sn_json_value* extensions = sn_gltf_find(gltf, texture, "extensions", SN_JSON_OBJECT);
    const sn_json_value* best_first[] = {sn_gltf_find(gltf, extensions, "KHR_texture_basisu", SN_JSON_OBJECT),
                                         sn_gltf_find(gltf, extensions, "EXT_texture_webp", SN_JSON_OBJECT),
                                         texture};
    uint32_t chosen = SN_NONE;
    for (size_t i = 0; i < SN_COUNT_OF(best_first); i++) {
        uint32_t image = sn_gltf_get_index(gltf, best_first[i], "source", SN_GLTF_IMAGE);
        if (image != SN_NONE && (chosen == SN_NONE || states[chosen] == SN_GLTF_FAILED)) {
            chosen = image;
        }
    }
    return chosen;
}

// An extension that is not supported is not judged, so its `source` may be anything.
static void pass_over_source(const sn_gltf* gltf, const sn_json_value* object, sn_gltf_image_state* states) {
    const sn_json_value* source = sn_json_find(&gltf->json, object, "source");
    uint64_t image;
    if (source && source->type == SN_JSON_NUMBER && sn_json_get_unsigned(&gltf->json, source, &image) &&
        image < gltf->collections[SN_GLTF_IMAGE].count) {
        states[image] = SN_GLTF_PASSED_OVER;
    }
}

void sn_gltf_pass_over_sources(sn_gltf* gltf, sn_gltf_image_state* states) {
    SN_GLTF_FOR_EACH (gltf, texture, SN_GLTF_TEXTURE) {
        pass_over_source(gltf, texture, states);
        const sn_json_value* extensions = sn_gltf_find(gltf, texture, "extensions", SN_JSON_OBJECT);
        SN_JSON_FOR_EACH (extension, extensions) {
            pass_over_source(gltf, extension, states);
        }
    }
}

bool sn_gltf_assign_sources(sn_gltf* gltf, sn_gltf_image_state* states) {
    bool wants_more = false;
    sn_texture* next = gltf->builder->model->textures.items;
    SN_GLTF_FOR_EACH (gltf, texture, SN_GLTF_TEXTURE) {
        uint32_t image = choose_source(gltf, texture, states);
        next++->image.index = image;
        if (image != SN_NONE && states[image] == SN_GLTF_PASSED_OVER) {
            states[image] = SN_GLTF_WANTED;
            wants_more = true;
        }
    }
    return wants_more && sn_gltf_is_sound(gltf);
}
