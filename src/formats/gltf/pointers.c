// KHR_animation_pointer: from a JSON pointer to the property that it names.
#include "formats/gltf/material_fields.h"
#include "formats/gltf/properties.h"

typedef struct path {
    const char* text;
    sn_property property;
} path;

// What follows an object's index or, for a material, a map's key.
static const path paths[] = {
    {"/translation", SN_PROPERTY_TRANSLATION},
    {"/rotation", SN_PROPERTY_ROTATION},
    {"/scale", SN_PROPERTY_SCALE},
    {"/weights", SN_PROPERTY_WEIGHTS},
    {"/extensions/KHR_node_visibility/visible", SN_PROPERTY_VISIBLE},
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

// A slash and the whole of one key.
static bool take_key(sn_text* text, const char* key) {
    sn_text rest = *text;
    bool matches =
        take_text(&rest, "/") && take_text(&rest, key) && (rest.length == 0 || rest.start[0] == '/');
    *text = matches ? rest : *text;
    return matches;
}

static bool match_path(sn_text rest, uint32_t owner, sn_channel* channel) {
    for (const path* known = paths; known < paths + SN_COUNT_OF(paths); known++) {
        if (sn_property_get_owner(known->property) == owner && sn_text_equals(rest, known->text)) {
            channel->property = known->property;
            return true;
        }
    }
    return false;
}

// `rest` follows the key of the field's holder.
static bool match_field(sn_text rest, const sn_gltf_field* field, sn_channel* channel) {
    if (!take_key(&rest, field->key)) {
        return false;
    }
    channel->property = field->property;
    if (!field->is_map || (field->scale_key && take_key(&rest, field->scale_key))) {
        return rest.length == 0;
    }
    channel->map = field->map;
    return match_path(rest, SN_OWNER_MATERIAL, channel);
}

static bool match_material(sn_text path_text, sn_channel* channel) {
    for (sn_gltf_holder kind = 0; kind < SN_GLTF_HOLDER_COUNT; kind++) {
        const sn_gltf_fields* holder = &sn_gltf_material_fields[kind];
        sn_text rest = path_text;
        bool is_inside = (kind < SN_GLTF_IN_EMISSIVE_STRENGTH || take_key(&rest, "extensions")) &&
                         (!holder->name || take_key(&rest, holder->name));
        for (const sn_gltf_field* field = holder->fields; is_inside && field->key; field++) {
            if (match_field(rest, field, channel)) {
                return true;
            }
        }
    }
    return false;
}

// `rest` follows the owner's index.
static bool match_property(sn_text rest, uint32_t owner, sn_channel* channel) {
    if (owner == SN_OWNER_MATERIAL) {
        return match_material(rest, channel);
    }
    if (match_path(rest, owner, channel)) {
        return true;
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
    // KHR_materials_ior has an index of 0 stay as it is.
    return channel->property != SN_PROPERTY_IOR || model->materials.items[index].values.ior != 0;
}
