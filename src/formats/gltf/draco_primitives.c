// Filling a primitive's accessors and indices from its Draco stream. Where counts differ, the stream's are
// right.
#include "formats/gltf/accessors.h"
#include "formats/gltf/draco_streams.h"
#include "formats/gltf/properties.h"

#include <inttypes.h>

#define MOST_ATTRIBUTES 256 // of one primitive; names are matched by search

static void check_count(sn_gltf* gltf, const sn_json_value* reference, sn_gltf_accessor* accessor,
                        uint32_t decoded_count) {
    if (accessor->count == decoded_count) {
        return;
    }
    const sn_gltf_details* details = sn_gltf_make_details(gltf, accessor);
    if (details && details->sparse_values) {
        sn_gltf_fail(gltf, reference, SN_ERROR_COUNT_MISMATCH,
                     "the sparse accessor has a count of %u, but its Draco stream holds %u elements",
                     accessor->count, decoded_count);
    }
    sn_gltf_warn(gltf, reference, SN_GLTF_DRACO_COUNT,
                 "the accessor has a count of %u, but its Draco stream holds %u elements, which were used",
                 accessor->count, decoded_count);
}

static void fill_accessor(sn_gltf* gltf, const sn_json_value* id_value, sn_gltf_accessor* accessor,
                          sn_gltf_details* details, const sn_gltf_draco_stream* stream, uint32_t id) {
    uint32_t count = stream->result.point_count;
    size_t element_size = sn_element_get_byte_count(accessor->element, accessor->component);
    // Floats are most often in their final form already.
    bool is_kept = accessor->component == SN_SCALAR_F32;
    sn_gltf_charge(gltf, id_value, (uint64_t)count * element_size);
    void* values = (is_kept ? sn_gltf_alloc : sn_gltf_alloc_scratch)(gltf, count, element_size);
    if (!values) {
        return;
    }
    if (!sn_draco_read_attribute(stream->result.geometry, id, accessor->component, values)) {
        sn_gltf_fail(
            gltf, id_value, SN_ERROR_INVALID_VALUE,
            "attribute %u of the Draco stream has values that are missing or do not fit component type %d",
            id, (int)accessor->component);
        return;
    }
    accessor->data = values;
    accessor->stride = (uint32_t)element_size;
    accessor->count = count;
    details->spare_floats = is_kept ? values : NULL;
    details->draco_stream = stream;
    details->draco_id = id;
    // What was made from the accessor's earlier data no longer stands for it.
    accessor->decoded = (sn_gltf_decoded){0};
    details->later_uses = NULL;
    details->as_joints = NULL;
    gltf->last_influences = NULL;
}

// `reference` is the primitive's attribute, and `id_value` the extension's of the same name.
static void unpack_attribute(sn_gltf* gltf, const sn_json_value* reference, const sn_json_value* id_value,
                             const sn_gltf_draco_stream* stream) {
    uint32_t index = sn_gltf_to_index(gltf, reference, SN_GLTF_ACCESSOR);
    uint64_t id = sn_gltf_to_integer(gltf, sn_gltf_expect(gltf, id_value, SN_JSON_NUMBER), 0);
    sn_gltf_details* details = index == SN_NONE ? NULL : sn_gltf_make_details(gltf, &gltf->accessors[index]);
    if (!details) {
        return;
    }
    sn_gltf_accessor* accessor = &gltf->accessors[index];
    sn_element element = accessor->element;
    uint32_t width = id <= UINT32_MAX ? sn_draco_get_width(stream->result.geometry, (uint32_t)id) : 0;
    if (width == 0) {
        sn_gltf_fail(gltf, id_value, SN_ERROR_BAD_REFERENCE, "the Draco stream has no attribute %" PRIu64,
                     id);
    } else if (element > SN_ELEMENT_VEC4) {
        sn_gltf_fail(gltf, reference, SN_ERROR_INVALID_VALUE,
                     "accessor %u holds matrices, which a Draco stream cannot give", index);
    } else if (width != sn_element_get_width(element)) {
        sn_gltf_fail(gltf, id_value, SN_ERROR_COUNT_MISMATCH,
                     "attribute %" PRIu64 " of the Draco stream has %u components, but accessor %u has %u",
                     id, width, index, sn_element_get_width(element));
    } else if (details->draco_stream != stream || details->draco_id != id) {
        check_count(gltf, reference, accessor, stream->result.point_count);
        fill_accessor(gltf, id_value, accessor, details, stream, (uint32_t)id);
    }
}

static void unpack_attributes(sn_gltf* gltf, const sn_json_value* object, const sn_json_value* extension,
                              const sn_gltf_draco_stream* stream) {
    const sn_json_value* references = sn_gltf_require(gltf, object, "attributes", SN_JSON_OBJECT);
    const sn_json_value* ids = sn_gltf_require(gltf, extension, "attributes", SN_JSON_OBJECT);
    if (sn_json_count_children(ids) > MOST_ATTRIBUTES) {
        sn_gltf_fail(gltf, ids, SN_ERROR_LIMIT, "%u attributes exceed the %d that a Draco primitive can have",
                     sn_json_count_children(ids), MOST_ATTRIBUTES);
        return;
    }
    SN_JSON_FOR_EACH (reference, references) {
        sn_text name = sn_json_get_key(&gltf->json, reference);
        SN_JSON_FOR_EACH (id_value, ids) {
            sn_text other = sn_json_get_key(&gltf->json, id_value);
            if (name.length == other.length && memcmp(name.start, other.start, name.length) == 0) {
                unpack_attribute(gltf, reference, id_value, stream);
                break;
            }
        }
    }
}

// A stream holds a list of triangles, even where the primitive was a strip or a fan.
static void unpack_triangles(sn_gltf* gltf, const sn_json_value* object, sn_gltf_draco_stream* stream,
                             sn_primitive* primitive) {
    uint64_t count = 3 * (uint64_t)stream->result.triangle_count;
    const sn_json_value* reference = sn_gltf_find(gltf, object, "indices", SN_JSON_NUMBER);
    uint32_t index = sn_gltf_to_index(gltf, reference, SN_GLTF_ACCESSOR);
    if (index != SN_NONE && primitive->topology == SN_TRIANGLES) {
        check_count(gltf, reference, &gltf->accessors[index], (uint32_t)count);
    }
    sn_gltf_charge(gltf, object, count * sizeof(uint32_t));
    uint32_t* indices = stream->indices ? NULL : sn_gltf_alloc(gltf, (size_t)count, sizeof *indices);
    if (indices) {
        sn_draco_read_indices(stream->result.geometry, indices);
        stream->indices = indices;
    }
    primitive->topology = SN_TRIANGLES;
    primitive->indices = stream->indices;
    primitive->index_count = (uint32_t)count;
}

void sn_gltf_unpack_draco(sn_gltf* gltf, const sn_json_value* object, sn_primitive* primitive) {
    const sn_json_value* extension = sn_gltf_find_draco(gltf, object);
    sn_gltf_draco_stream* stream = extension ? sn_gltf_get_draco_stream(gltf, extension) : NULL;
    if (!stream) {
        return;
    }
    unpack_attributes(gltf, object, extension, stream);
    bool draws_triangles = primitive->topology == SN_TRIANGLES || primitive->topology == SN_TRIANGLE_STRIP ||
                           primitive->topology == SN_TRIANGLE_FAN;
    if (draws_triangles && stream->result.triangle_count > 0) {
        unpack_triangles(gltf, object, stream, primitive);
    }
    sn_gltf_release_draco_stream(stream);
}
