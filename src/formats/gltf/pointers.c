// KHR_animation_pointer: from a JSON pointer to the property that it names.
#include "formats/gltf/properties.h"

typedef struct path {
    const char* text;
    sn_property property;
} path;

// What follows an object's index, or a map's transform.
static const path paths[] = {
    {"/translation", SN_PROPERTY_TRANSLATION},
    {"/rotation", SN_PROPERTY_ROTATION},
    {"/scale", SN_PROPERTY_SCALE},
    {"/weights", SN_PROPERTY_WEIGHTS},
    {"/extensions/KHR_node_visibility/visible", SN_PROPERTY_VISIBLE},
    {"/pbrMetallicRoughness/baseColorFactor", SN_PROPERTY_BASE_COLOR},
    {"/pbrMetallicRoughness/metallicFactor", SN_PROPERTY_METALLIC},
    {"/pbrMetallicRoughness/roughnessFactor", SN_PROPERTY_ROUGHNESS},
    {"/emissiveFactor", SN_PROPERTY_EMISSIVE},
    {"/normalTexture/scale", SN_PROPERTY_NORMAL_SCALE},
    {"/occlusionTexture/strength", SN_PROPERTY_OCCLUSION_STRENGTH},
    {"/alphaCutoff", SN_PROPERTY_ALPHA_CUTOFF},
    {"/extensions/KHR_texture_transform/offset", SN_PROPERTY_UV_OFFSET},
    {"/extensions/KHR_texture_transform/rotation", SN_PROPERTY_UV_ROTATION},
    {"/extensions/KHR_texture_transform/scale", SN_PROPERTY_UV_SCALE},
    {"/color", SN_PROPERTY_LIGHT_COLOR},
    {"/intensity", SN_PROPERTY_INTENSITY},
    {"/range", SN_PROPERTY_RANGE},
    {"/spot/innerConeAngle", SN_PROPERTY_INNER_ANGLE},
    {"/spot/outerConeAngle", SN_PROPERTY_OUTER_ANGLE},
    {"/perspective/yfov", SN_PROPERTY_FOV_Y},
    {"/perspective/aspectRatio", SN_PROPERTY_ASPECT},
    {"/perspective/znear", SN_PROPERTY_Z_NEAR},
    {"/perspective/zfar", SN_PROPERTY_Z_FAR},
    {"/orthographic/xmag", SN_PROPERTY_HALF_WIDTH},
    {"/orthographic/ymag", SN_PROPERTY_HALF_HEIGHT},
    {"/orthographic/znear", SN_PROPERTY_Z_NEAR},
    {"/orthographic/zfar", SN_PROPERTY_Z_FAR},
};

static const char* const map_paths[] = {
    [SN_MAP_BASE_COLOR] = "/pbrMetallicRoughness/baseColorTexture",
    [SN_MAP_METALLIC_ROUGHNESS] = "/pbrMetallicRoughness/metallicRoughnessTexture",
    [SN_MAP_NORMAL] = "/normalTexture",
    [SN_MAP_OCCLUSION] = "/occlusionTexture",
    [SN_MAP_EMISSIVE] = "/emissiveTexture",
};

static const char* const owner_paths[] = {
    [SN_OWNER_NODE] = "/nodes/",
    [SN_OWNER_MATERIAL] = "/materials/",
    [SN_OWNER_LIGHT] = "/extensions/KHR_lights_punctual/lights/",
    [SN_OWNER_CAMERA] = "/cameras/",
};

// Each of these moves past what it reads, and leaves the text alone if that is not there.
static bool take_text(sn_text* text, const char* start) {
    size_t length = strlen(start);
    if (text->length < length || memcmp(text->start, start, length) != 0) {
        return false;
    }
    *text = (sn_text){text->start + length, text->length - length};
    return true;
}

static uint32_t take_one_of(sn_text* text, const char* const* starts, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (take_text(text, starts[i])) {
            return i;
        }
    }
    return SN_NONE;
}

static bool take_index(sn_text* text, uint32_t* index) {
    uint64_t value = 0;
    size_t length = 0;
    for (; length < text->length && text->start[length] >= '0' && text->start[length] <= '9'; length++) {
        value = SN_MIN(value * 10 + (uint64_t)(text->start[length] - '0'), SN_NONE);
    }
    *index = (uint32_t)value;
    *text = (sn_text){text->start + length, text->length - length};
    return length > 0;
}

// `rest` follows the owner's index.
static bool match_property(sn_text rest, uint32_t owner, sn_channel* channel) {
    sn_text after_map = rest;
    uint32_t map = take_one_of(&after_map, map_paths, SN_COUNT_OF(map_paths));
    for (const path* known = paths; known < paths + SN_COUNT_OF(paths); known++) {
        bool of_map = sn_property_transforms_uvs(known->property);
        if (sn_property_get_owner(known->property) == owner && (!of_map || map != SN_NONE) &&
            sn_text_equals(of_map ? after_map : rest, known->text)) {
            channel->property = known->property;
            channel->map = (sn_map)(of_map ? map : 0);
            return true;
        }
    }
    channel->property = SN_PROPERTY_WEIGHT;
    return owner == SN_OWNER_NODE && take_text(&rest, "/weights/") && take_index(&rest, &channel->index) &&
           rest.length == 0;
}

bool sn_gltf_read_pointer(sn_gltf* gltf, const sn_json_value* pointer, sn_channel* channel) {
    sn_text whole = sn_json_get_string(&gltf->json, pointer), rest = whole;
    uint32_t owner = take_one_of(&rest, owner_paths, SN_COUNT_OF(owner_paths)), index;
    if (owner == SN_NONE || !take_index(&rest, &index) || !match_property(rest, owner, channel)) {
        sn_gltf_warn(gltf, pointer, SN_GLTF_UNKNOWN_POINTER,
                     "%.*s is not a property that can be animated here; such channels were left out",
                     SN_GLTF_QUOTE(whole));
        return false;
    }
    const sn_model* model = gltf->builder->model;
    const uint32_t counts[] = {[SN_OWNER_NODE] = model->nodes.count,
                               [SN_OWNER_MATERIAL] = model->materials.count,
                               [SN_OWNER_LIGHT] = model->lights.count,
                               [SN_OWNER_CAMERA] = model->cameras.count};
    if (index >= counts[owner]) {
        sn_gltf_fail(gltf, pointer, SN_ERROR_BAD_REFERENCE,
                     "%.*s does not exist: the file has %u of that kind",
                     SN_GLTF_QUOTE(((sn_text){whole.start, whole.length - rest.length})), counts[owner]);
        return false;
    }
    channel->node.index = owner == SN_OWNER_NODE ? index : SN_NONE;
    channel->index = owner == SN_OWNER_NODE ? channel->index : index;
    return true;
}
