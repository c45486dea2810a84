// Materials that sample render targets.
#include "scene/scene.h"

#include <string.h>

sn_status sn_scene_override_map(sn_scene* scene, sn_entity entity, sn_material_id original, sn_map map,
                                sn_render_texture texture, sn_diagnostic* error) {
    if ((uint32_t)map >= SN_MAP_COUNT) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the map is not a known one");
    }
    sn_instance* instance = NULL;
    sn_material_override* override = NULL;
    sn_status status = sn_scene_get_material_override(scene, entity, original, &instance, &override, error);
    bool is_set = sn_render_texture_is_set(texture);
    sn_render_texture wanted = is_set ? texture : (sn_render_texture){0};
    if (status != SN_OK || memcmp(&override->feeds.maps[map], &wanted, sizeof wanted) == 0) {
        return status;
    }
    override->feeds.maps[map] = wanted;
    override->fed_maps = (override->fed_maps & ~(1u << map)) | (uint32_t)is_set << map;
    // No value shows that these two maps are in use.
    override->features |=
        is_set && (map == SN_MAP_SPECULAR || map == SN_MAP_SPECULAR_COLOR) ? SN_FEATURE_SPECULAR : 0;
    sn_instance_list_parts(scene, instance);
    return SN_OK;
}

bool sn_scene_list_feeds(sn_scene* scene, const sn_instance* instance, sn_part* part) {
    part->shape.feeds = SN_NONE;
    const sn_material_override* override =
        part->values_override != SN_NONE ? &instance->material_overrides.items[part->values_override] : NULL;
    if (!override || override->fed_maps == 0) {
        return true;
    }
    uint32_t index = 0;
    while (index < scene->feeds.count &&
           memcmp(&scene->feeds.items[index], &override->feeds, sizeof override->feeds) != 0) {
        index++;
    }
    part->shape.feeds = index;
    return index < scene->feeds.count || SN_ARRAY_PUSH(scene->context, scene->feeds, override->feeds);
}

static bool add_sampled(sn_frame* frame, sn_render_texture texture) {
    for (uint32_t i = 0; i < frame->sampled.count; i++) {
        if (memcmp(&frame->sampled.items[i], &texture, sizeof texture) == 0) {
            return true;
        }
    }
    return SN_ARRAY_PUSH(frame->context, frame->sampled, texture);
}

static bool add_part(sn_frame* frame, const sn_instance* instance, const sn_part* part) {
    if (part->shape.feeds == SN_NONE || !(sn_part_get_mask(instance, part) & frame->view.mask)) {
        return true;
    }
    const sn_material_override* override = &instance->material_overrides.items[part->values_override];
    bool done = true;
    for (uint32_t map = 0; done && override->fed_maps >> map != 0; map++) {
        done = !(override->fed_maps >> map & 1) || add_sampled(frame, override->feeds.maps[map]);
    }
    return done;
}

// In sight or not, so that no cycle appears because something moved.
bool sn_scene_extract_feeds(const sn_scene* scene, sn_frame* frame) {
    if (scene->feeds.count == 0) {
        return true;
    }
    if (!SN_ARRAY_RESIZE(frame->context, frame->feeds, scene->feeds.count)) {
        return false;
    }
    memcpy(frame->feeds.items, scene->feeds.items, scene->feeds.count * sizeof(sn_feeds));
    bool done = true;
    for (uint32_t i = 0; done && i < scene->instances.count; i++) {
        const sn_instance* instance = &scene->instances.items[i];
        for (uint32_t p = 0; done && instance->material_overrides.count > 0 && p < instance->parts.count;
             p++) {
            done = add_part(frame, instance, &instance->parts.items[p]);
        }
    }
    return done;
}
