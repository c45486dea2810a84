// Typed reads of glTF's JSON, and the wording of their faults.
#include "formats/gltf/properties.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static const struct {
    const char* key;
    const char* noun;
} kinds[SN_GLTF_KIND_COUNT] = {
    [SN_GLTF_BUFFER] = {"buffers", "buffer"},
    [SN_GLTF_VIEW] = {"bufferViews", "buffer view"},
    [SN_GLTF_ACCESSOR] = {"accessors", "accessor"},
    [SN_GLTF_IMAGE] = {"images", "image"},
    [SN_GLTF_SAMPLER] = {"samplers", "sampler"},
    [SN_GLTF_TEXTURE] = {"textures", "texture"},
    [SN_GLTF_MATERIAL] = {"materials", "material"},
    [SN_GLTF_MESH] = {"meshes", "mesh"},
    [SN_GLTF_SKIN] = {"skins", "skin"},
    [SN_GLTF_CAMERA] = {"cameras", "camera"},
    [SN_GLTF_NODE] = {"nodes", "node"},
    [SN_GLTF_SCENE] = {"scenes", "scene"},
    [SN_GLTF_ANIMATION] = {"animations", "animation"},
};

// Fails with a sentence such as: count must be a number, not "three".
static void fail_value(sn_gltf* gltf, const sn_json_value* value, const char* wanted) {
    if (!sn_gltf_is_sound(gltf)) {
        return;
    }
    sn_text key = sn_json_get_key(&gltf->json, value);
    if (key.length == 0) {
        key = (sn_text){"this item", strlen("this item")};
    }
    const char* container = value->type == SN_JSON_ARRAY ? "an array" : "an object";
    sn_text found = value->type >= SN_JSON_ARRAY ? (sn_text){container, strlen(container)}
                                                 : sn_json_get_source(&gltf->json, value);
    sn_gltf_fail(gltf, value, SN_ERROR_INVALID_VALUE, "%.*s must be %s, not %.*s", SN_GLTF_QUOTE(key), wanted,
                 SN_GLTF_QUOTE(found));
}

void sn_gltf_fail_type(sn_gltf* gltf, const sn_json_value* value, sn_json_type type) {
    static const char* const type_names[] = {"null",     "true or false", "a number",
                                             "a string", "an array",      "an object"};
    fail_value(gltf, value, type_names[type]);
}

uint64_t sn_gltf_to_odd_integer(sn_gltf* gltf, const sn_json_value* value, uint64_t fallback) {
    uint64_t integer;
    if (value->type != SN_JSON_NUMBER || !sn_json_get_unsigned(&gltf->json, value, &integer)) {
        fail_value(gltf, value, "a non-negative integer");
        return fallback;
    }
    sn_gltf_warn(gltf, value, SN_GLTF_INTEGER_FORM, "the number %.*s was read as the integer %" PRIu64,
                 SN_GLTF_QUOTE(sn_json_get_source(&gltf->json, value)), integer);
    return integer;
}

uint32_t sn_gltf_to_local_index(sn_gltf* gltf, const sn_json_value* value, const char* noun, uint32_t count) {
    uint64_t index = sn_gltf_to_integer(gltf, value, SN_NONE);
    if (value && index >= count) {
        sn_gltf_fail(gltf, value, SN_ERROR_BAD_REFERENCE, "%s %" PRIu64 " does not exist: there %s %u", noun,
                     index, count == 1 ? "is" : "are", count);
        return SN_NONE;
    }
    return (uint32_t)index;
}

uint32_t sn_gltf_to_index(sn_gltf* gltf, const sn_json_value* value, sn_gltf_kind kind) {
    return value ? sn_gltf_to_local_index(gltf, value, kinds[kind].noun, gltf->collections[kind].count)
                 : SN_NONE;
}

float sn_gltf_to_float(sn_gltf* gltf, const sn_json_value* value, float fallback) {
    if (!sn_gltf_expect(gltf, value, SN_JSON_NUMBER)) {
        return fallback;
    }
    float number = sn_json_get_float(&gltf->json, value);
    if (isinf(number)) {
        fail_value(gltf, value, "within the range of a 32-bit float");
        return fallback;
    }
    return number;
}

uint32_t sn_gltf_match(const sn_gltf* gltf, const sn_json_value* string, const char* const* names,
                       size_t count) {
    sn_text text = string ? sn_json_get_string(&gltf->json, string) : (sn_text){0};
    for (uint32_t i = 0; text.length > 0 && i < count; i++) {
        size_t same = 0;
        while (same < text.length && names[i][same] && names[i][same] == text.start[same]) {
            same++;
        }
        if (same == text.length && !names[i][same]) {
            return i;
        }
    }
    return SN_NONE;
}

uint32_t sn_gltf_to_choice(sn_gltf* gltf, const sn_json_value* string, const char* const* names,
                           size_t count) {
    uint32_t choice = sn_gltf_match(gltf, string, names, count);
    if (string && choice == SN_NONE) {
        char list[128] = "";
        for (size_t i = 0; i < count; i++) {
            size_t length = strlen(list);
            snprintf(list + length, sizeof list - length, "%s%s",
                     i == 0          ? ""
                     : i + 1 < count ? ", "
                                     : " or ",
                     names[i]);
        }
        fail_value(gltf, string, list);
    }
    return choice == SN_NONE ? 0 : choice;
}

const char* sn_gltf_keep_text(sn_gltf* gltf, sn_text text) {
    char* copy = sn_gltf_alloc(gltf, text.length + 1, 1);
    if (copy) {
        memcpy(copy, text.start, text.length);
        copy[text.length] = '\0';
    }
    return copy;
}

bool sn_gltf_to_floats(sn_gltf* gltf, const sn_json_value* array, void* floats, size_t size) {
    sn_text key = sn_json_get_key(&gltf->json, array);
    SN_JSON_FOR_EACH (item, array) {
        if (!sn_gltf_expect(gltf, item, SN_JSON_NUMBER)) {
            return false;
        }
    }
    float* numbers = floats;
    uint32_t needed = (uint32_t)(size / sizeof(float));
    uint32_t count = sn_json_get_floats(&gltf->json, array, numbers, needed);
    if (count != needed) {
        sn_gltf_fail(gltf, array, SN_ERROR_COUNT_MISMATCH, "%.*s must have %u numbers, not %u",
                     SN_GLTF_QUOTE(key), needed, count);
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (isinf(numbers[i])) {
            sn_gltf_fail(gltf, array, SN_ERROR_INVALID_VALUE,
                         "number %u of %.*s must be within the range of a 32-bit float", i,
                         SN_GLTF_QUOTE(key));
        }
    }
    return true;
}

uint32_t sn_gltf_count_objects(sn_gltf* gltf, const sn_json_value* array, sn_limit limit) {
    uint32_t count = 0;
    SN_JSON_FOR_EACH (item, array) {
        if (item->flags & SN_JSON_REST) {
            count += item->extent;
        } else {
            sn_gltf_expect(gltf, item, SN_JSON_OBJECT);
            count++;
        }
    }
    sn_gltf_check_limit(gltf, array, count, limit,
                        limit == SN_MAX_MORPH_TARGETS ? "morph targets" : "objects");
    return sn_gltf_is_sound(gltf) ? count : 0;
}

void sn_gltf_find_collections(sn_gltf* gltf) {
    for (int kind = 0; kind < SN_GLTF_KIND_COUNT; kind++) {
        const sn_json_value* array = sn_gltf_find(gltf, gltf->root, kinds[kind].key, SN_JSON_ARRAY);
        gltf->collections[kind] =
            (sn_gltf_collection){array, sn_gltf_count_objects(gltf, array, SN_MAX_OBJECTS)};
    }
}

// An array whose first item is an object has passed sn_gltf_count_objects, which could not see into its rest.
const sn_json_value* sn_gltf_turn_page(sn_gltf* gltf, const sn_json_value* array, const sn_json_value* rest) {
    const sn_json_value* first = rest;
    if (sn_gltf_is_sound(gltf)) {
        gltf->status = sn_json_turn_page(&gltf->json, array, &first, gltf->error);
    }
    if (sn_gltf_is_sound(gltf) && first && array[1].type == SN_JSON_OBJECT) {
        for (const sn_json_value* item = first; !(item->flags & SN_JSON_REST); item = sn_json_skip(item)) {
            sn_gltf_expect(gltf, item, SN_JSON_OBJECT);
        }
    }
    return sn_gltf_is_sound(gltf) ? first : NULL;
}
