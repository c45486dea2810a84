// KHR_xmp_json_ld and the older KHR_xmp: packets of metadata, and what each describes.
#include "formats/gltf/properties.h"

#include <stdio.h>

// What may name a packet, beside the asset.
static const sn_gltf_kind subject_kinds[] = {SN_GLTF_SCENE,    SN_GLTF_NODE,  SN_GLTF_MESH,
                                             SN_GLTF_MATERIAL, SN_GLTF_IMAGE, SN_GLTF_ANIMATION};

// Keywords such as @type and @language say what a value is; the others hold it.
static bool is_annotation(const sn_json* json, const sn_json_value* value) {
    sn_text key = sn_json_get_key(json, value);
    return key.length > 0 && key.start[0] == '@' && !sn_text_equals(key, "@value") &&
           !sn_text_equals(key, "@list") && !sn_text_equals(key, "@set");
}

// Measures all the plain values within a field, with commas between, and writes them unless `text` is NULL.
static size_t join_values(const sn_json* json, const sn_json_value* field, char* text) {
    size_t length = 0;
    for (const sn_json_value* value = field; value < sn_json_skip(field);) {
        if (is_annotation(json, value) || value->type == SN_JSON_NULL) {
            value = sn_json_skip(value);
            continue;
        }
        if (value->type < SN_JSON_ARRAY) {
            sn_text part = value->type == SN_JSON_STRING ? sn_json_get_string(json, value)
                                                         : sn_json_get_source(json, value);
            sn_text comma = {", ", length > 0 ? 2 : 0};
            if (text) {
                memcpy(text + length, comma.start, comma.length);
                memcpy(text + length + comma.length, part.start, part.length);
            }
            length += comma.length + part.length;
        }
        value++;
    }
    return length;
}

static void read_fields(sn_gltf* gltf, const sn_json* json, sn_packet* packet) {
    const sn_json_value* object = json->values.items;
    sn_packet_field* fields = sn_gltf_alloc(gltf, sn_json_count_children(object), sizeof *fields);
    packet->fields = fields;
    SN_JSON_FOR_EACH (field, object) {
        if (is_annotation(json, field)) {
            continue;
        }
        char* value = sn_gltf_alloc(gltf, join_values(json, field, NULL) + 1, 1);
        if (value) {
            value[join_values(json, field, value)] = '\0';
            fields[packet->field_count++] =
                (sn_packet_field){sn_gltf_keep_text(gltf, sn_json_get_key(json, field)), value};
        }
    }
}

// A field may have any name, so the packet is parsed again without what the loader does for glTF's names.
static sn_packet read_packet(sn_gltf* gltf, const sn_json_value* object) {
    sn_text source = sn_json_get_source(&gltf->json, object);
    sn_packet packet = SN_PACKET_INIT;
    packet.json = sn_gltf_keep_text(gltf, source);
    sn_json json = {.context = gltf->context};
    if (sn_gltf_is_sound(gltf)) {
        sn_json_options options = {.limits = gltf->options.limits};
        gltf->status = sn_json_parse_with(gltf->context, source, &options, &json, gltf->error);
    }
    if (sn_gltf_is_sound(gltf)) {
        read_fields(gltf, &json, &packet);
    }
    sn_json_free(&json);
    return packet;
}

typedef struct subject_finder {
    sn_gltf* gltf;
    const char* extension;
    sn_packet* packets;
    uint32_t packet_count;
} subject_finder;

// `collection` is NULL for the asset. Until a packet has room for its subjects, they are only counted.
static void add_subject(const subject_finder* finder, const sn_json_value* object,
                        const sn_json_value* collection, uint32_t index) {
    sn_gltf* gltf = finder->gltf;
    const sn_json_value* reference =
        sn_gltf_find(gltf, sn_gltf_find_extension(gltf, object, finder->extension), "packet", SN_JSON_NUMBER);
    uint64_t wanted = sn_gltf_to_integer(gltf, reference, UINT64_MAX);
    if (wanted >= finder->packet_count) {
        if (reference) {
            sn_gltf_warn(gltf, reference, SN_GLTF_MISSING_PACKET,
                         "this XMP packet does not exist: the file has %u", finder->packet_count);
        }
        return;
    }
    sn_packet* packet = &finder->packets[wanted];
    if (packet->subjects) {
        char text[32] = "/asset";
        if (collection) {
            snprintf(text, sizeof text, "/%.*s/%u", SN_GLTF_QUOTE(sn_json_get_key(&gltf->json, collection)),
                     index);
        }
        ((const char**)packet->subjects)[packet->subject_count] =
            sn_gltf_keep_text(gltf, (sn_text){text, strlen(text)});
    }
    packet->subject_count++;
}

static void find_subjects(const subject_finder* finder) {
    sn_gltf* gltf = finder->gltf;
    add_subject(finder, sn_gltf_find(gltf, gltf->root, "asset", SN_JSON_OBJECT), NULL, 0);
    for (size_t i = 0; i < SN_COUNT_OF(subject_kinds); i++) {
        uint32_t index = 0;
        SN_GLTF_FOR_EACH (gltf, object, subject_kinds[i]) {
            add_subject(finder, object, gltf->collections[subject_kinds[i]].array, index++);
        }
    }
}

static void read_extension(sn_gltf* gltf, const char* extension) {
    const sn_json_value* array =
        sn_gltf_find(gltf, sn_gltf_find_extension(gltf, gltf->root, extension), "packets", SN_JSON_ARRAY);
    subject_finder finder = {gltf, extension, NULL, sn_gltf_count_objects(gltf, array, SN_MAX_OBJECTS)};
    finder.packets =
        finder.packet_count > 0 ? sn_gltf_alloc_scratch(gltf, finder.packet_count, sizeof(sn_packet)) : NULL;
    if (!finder.packets) {
        return;
    }
    sn_packet* end = finder.packets;
    SN_JSON_FOR_EACH (object, array) {
        *end++ = read_packet(gltf, object);
    }
    find_subjects(&finder);
    for (sn_packet* packet = finder.packets; packet < end; packet++) {
        packet->subjects = sn_gltf_alloc(gltf, packet->subject_count, sizeof *packet->subjects);
        packet->subject_count = 0;
    }
    find_subjects(&finder);
    for (const sn_packet* packet = finder.packets; packet < end; packet++) {
        sn_builder_add_packet(gltf->builder, packet);
    }
}

void sn_gltf_read_packets(sn_gltf* gltf) {
    read_extension(gltf, "KHR_xmp_json_ld");
    read_extension(gltf, "KHR_xmp");
}
