// Checking each accessor against its views, and decoding it once for each kind of use.
#include "formats/gltf/accessors.h"

#include "formats/gltf/properties.h"

#include <inttypes.h>

typedef struct sn_gltf_later_use {
    sn_gltf_decoded decoded;
    struct sn_gltf_later_use* next;
} sn_gltf_later_use;

static const char* const element_names[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"};

static bool is_unsigned(sn_scalar component) {
    return component == SN_SCALAR_U8 || component == SN_SCALAR_U16 || component == SN_SCALAR_U32;
}

static sn_accessor get_elements(const sn_gltf_accessor* accessor) {
    return (sn_accessor){accessor->data,
                         accessor->stride,
                         accessor->count,
                         (sn_element)accessor->element,
                         (sn_scalar)accessor->component,
                         accessor->normalized};
}

// NULL if it has none.
static sn_gltf_details* get_details(const sn_gltf* gltf, const sn_gltf_accessor* accessor) {
    return accessor->details_number ? gltf->accessor_details.items[accessor->details_number - 1] : NULL;
}

sn_gltf_details* sn_gltf_make_details(sn_gltf* gltf, sn_gltf_accessor* accessor) {
    if (accessor->details_number == 0) {
        sn_gltf_details* details = sn_gltf_alloc_scratch(gltf, 1, sizeof *details);
        if (details && SN_ARRAY_PUSH(gltf->context, gltf->accessor_details, details)) {
            accessor->details_number = gltf->accessor_details.count;
        } else {
            sn_gltf_fail_memory(gltf);
        }
    }
    return sn_gltf_is_sound(gltf) ? get_details(gltf, accessor) : NULL;
}

static sn_scalar read_component(sn_gltf* gltf, const sn_json_value* object) {
    const sn_json_value* value = sn_gltf_require(gltf, object, "componentType", SN_JSON_NUMBER);
    uint64_t number = sn_gltf_to_integer(gltf, value, SN_SCALAR_F32);
    if (number > SN_SCALAR_F32 || sn_scalar_get_byte_count((sn_scalar)number) == 0) {
        sn_gltf_fail(gltf, value, SN_ERROR_INVALID_VALUE, "%" PRIu64 " is not a component type", number);
        return SN_SCALAR_F32;
    }
    return (sn_scalar)number;
}

// Points `accessor` into the view that `object` names. Sparse data is packed whatever its view says.
static void place_in_view(sn_gltf* gltf, const sn_json_value* object, bool is_sparse,
                          sn_gltf_accessor* accessor) {
    uint32_t index = is_sparse ? sn_gltf_require_index(gltf, object, "bufferView", SN_GLTF_VIEW)
                               : sn_gltf_get_index(gltf, object, "bufferView", SN_GLTF_VIEW);
    uint64_t offset = sn_gltf_get_integer(gltf, object, "byteOffset", 0);
    if (index == SN_NONE || accessor->count == 0 || !sn_gltf_is_sound(gltf)) {
        return;
    }
    const sn_gltf_view* view = &gltf->views[index];
    uint32_t element_size = (uint32_t)sn_element_get_byte_count(accessor->element, accessor->component);
    accessor->stride = is_sparse || view->stride == 0 ? element_size : view->stride;
    uint64_t size = (uint64_t)accessor->stride * (accessor->count - 1) + element_size;
    if (accessor->stride < element_size) {
        sn_gltf_fail(gltf, object, SN_ERROR_INVALID_VALUE,
                     "the accessor's elements have %u bytes, but buffer view %u has a stride of only %u",
                     element_size, index, view->stride);
    } else if (offset > view->bytes.size || size > view->bytes.size - offset) {
        sn_gltf_fail(gltf, object, SN_ERROR_OUT_OF_BOUNDS,
                     "the accessor's %u elements take %" PRIu64 " bytes from offset %" PRIu64
                     ", past the end of buffer view %u, which has %zu",
                     accessor->count, size, offset, index, view->bytes.size);
    } else {
        accessor->data = view->bytes.start + offset;
        accessor->is_in_model = view->is_in_model && offset % sizeof(uint32_t) == 0;
    }
}

static sn_accessor get_element(const sn_gltf_accessor* accessor, uint32_t index) {
    sn_accessor element = get_elements(accessor);
    element.data = accessor->data + (size_t)index * accessor->stride;
    element.count = 1;
    return element;
}

static uint32_t get_sparse_index(const sn_gltf_details* details, uint32_t position) {
    sn_accessor element = get_element(details->sparse_indices, position);
    uint32_t index = 0;
    sn_accessor_read_u32(&element, &index, 0);
    return index;
}

static void read_sparse(sn_gltf* gltf, const sn_json_value* sparse, sn_gltf_accessor* accessor) {
    uint64_t count = sn_gltf_require_integer(gltf, sparse, "count");
    const sn_json_value* indices = sn_gltf_require(gltf, sparse, "indices", SN_JSON_OBJECT);
    const sn_json_value* values = sn_gltf_require(gltf, sparse, "values", SN_JSON_OBJECT);
    sn_scalar index_type = read_component(gltf, indices);
    if (count > accessor->count) {
        sn_gltf_fail(gltf, sparse, SN_ERROR_COUNT_MISMATCH,
                     "%" PRIu64 " sparse values cannot replace only %u elements", count, accessor->count);
    } else if (!is_unsigned(index_type)) {
        sn_gltf_fail(gltf, indices, SN_ERROR_INVALID_VALUE, "sparse indices must be unsigned integers");
    }
    sn_gltf_details* details = count > 0 ? sn_gltf_make_details(gltf, accessor) : NULL;
    sn_gltf_accessor* parts = details ? sn_gltf_alloc_scratch(gltf, 2, sizeof *parts) : NULL;
    if (!parts) {
        return;
    }
    details->sparse_indices = &parts[0];
    details->sparse_values = &parts[1];
    parts[0] = (sn_gltf_accessor){.element = SN_ELEMENT_SCALAR, .component = (uint16_t)index_type};
    parts[1] = *accessor;
    parts[0].count = parts[1].count = (uint32_t)count;
    place_in_view(gltf, indices, true, details->sparse_indices);
    place_in_view(gltf, values, true, details->sparse_values);
    sn_gltf_charge(gltf, sparse, count * sizeof(uint32_t));
    for (uint32_t i = 0; i < count && sn_gltf_is_sound(gltf); i++) {
        uint32_t index = get_sparse_index(details, i);
        if (index >= accessor->count) {
            sn_gltf_fail(gltf, indices, SN_ERROR_OUT_OF_BOUNDS,
                         "a sparse index names element %u, but the accessor has only %u", index,
                         accessor->count);
        }
    }
}

static void read_accessor(sn_gltf* gltf, const sn_json_value* object, sn_gltf_accessor* accessor) {
    uint64_t count = sn_gltf_require_integer(gltf, object, "count");
    accessor->component = (uint16_t)read_component(gltf, object);
    accessor->element =
        (uint8_t)sn_gltf_to_choice(gltf, sn_gltf_require(gltf, object, "type", SN_JSON_STRING), element_names,
                                   SN_COUNT_OF(element_names));
    accessor->normalized = sn_gltf_get_flag(gltf, object, "normalized");
    uint64_t number_count = count * sn_element_get_width(accessor->element);
    sn_gltf_check_limit(gltf, object, number_count * sizeof(float), SN_MAX_DECODED_BYTES,
                        "bytes of decoded data in one accessor");
    if (number_count > UINT32_MAX) {
        sn_gltf_fail(gltf, object, SN_ERROR_LIMIT,
                     "%" PRIu64 " numbers exceed the 2^32 that an accessor can hold", number_count);
    }
    if (!sn_gltf_is_sound(gltf)) {
        return;
    }
    accessor->count = (uint32_t)count;
    place_in_view(gltf, object, false, accessor);
    const sn_json_value* sparse = sn_gltf_find(gltf, object, "sparse", SN_JSON_OBJECT);
    if (sparse) {
        read_sparse(gltf, sparse, accessor);
    }
}

void sn_gltf_read_accessors(sn_gltf* gltf) {
    gltf->accessors =
        sn_gltf_alloc_scratch(gltf, gltf->collections[SN_GLTF_ACCESSOR].count, sizeof *gltf->accessors);
    sn_gltf_accessor* accessor = gltf->accessors;
    SN_GLTF_FOR_EACH (gltf, object, SN_GLTF_ACCESSOR) {
        read_accessor(gltf, object, accessor++);
    }
}

static uint32_t get_decoded_width(const sn_gltf_accessor* accessor, const sn_gltf_use* use) {
    return use->widens_to_vec4 ? 4 : sn_element_get_width(accessor->element);
}

static sn_gltf_accessor* check_use(sn_gltf* gltf, uint32_t index, const sn_json_value* reference, sn_text key,
                                   const sn_gltf_use* use) {
    sn_gltf_accessor* accessor = &gltf->accessors[index];
    sn_scalar component = accessor->component;
    size_t result_size = sn_scalar_get_byte_count(use->result);
    if (use->elements && !(use->elements & 1u << accessor->element)) {
        sn_gltf_fail(gltf, reference, SN_ERROR_INVALID_VALUE,
                     "%.*s needs the type %s%s, but accessor %u is %s", SN_GLTF_QUOTE(key),
                     element_names[__builtin_ctz(use->elements)], use->widens_to_vec4 ? " or VEC4" : "",
                     index, element_names[accessor->element]);
    } else if (use->result != SN_SCALAR_F32 &&
               (!is_unsigned(component) || sn_scalar_get_byte_count(component) > result_size)) {
        sn_gltf_fail(
            gltf, reference, SN_ERROR_INVALID_VALUE,
            "%.*s needs unsigned integers of at most %zu bits, but accessor %u has component type %d",
            SN_GLTF_QUOTE(key), 8 * result_size, index, (int)component);
    }
    uint64_t size = (uint64_t)accessor->count * get_decoded_width(accessor, use) * result_size;
    return sn_gltf_charge(gltf, reference, size) ? accessor : NULL;
}

sn_gltf_accessor* sn_gltf_find_accessor(sn_gltf* gltf, const sn_json_value* reference,
                                        const sn_gltf_use* use) {
    uint32_t index = sn_gltf_to_index(gltf, reference, SN_GLTF_ACCESSOR);
    return index == SN_NONE ? NULL
                            : check_use(gltf, index, reference, sn_json_get_key(&gltf->json, reference), use);
}

sn_gltf_accessor* sn_gltf_use_accessor(sn_gltf* gltf, uint32_t index, const char* key,
                                       const sn_gltf_use* use) {
    return check_use(gltf, index, NULL, (sn_text){key, strlen(key)}, use);
}

static void convert(sn_accessor elements, const sn_gltf_use* use, void* values, size_t stride) {
    elements.normalized |= use->normalizes;
    if (use->result == SN_SCALAR_F32) {
        sn_accessor_read_floats(&elements, values, stride);
    } else if (use->result == SN_SCALAR_U32) {
        sn_accessor_read_u32(&elements, values, stride);
    } else {
        sn_accessor_read_u16(&elements, values, stride);
    }
}

void sn_gltf_decode_into(const sn_gltf* gltf, const sn_gltf_accessor* accessor, const sn_gltf_use* use,
                         void* values, size_t stride) {
    convert(get_elements(accessor), use, values, stride);
    const sn_gltf_details* details = get_details(gltf, accessor);
    uint32_t sparse_count = details && details->sparse_values ? details->sparse_values->count : 0;
    for (uint32_t i = 0; i < sparse_count; i++) {
        size_t offset = get_sparse_index(details, i) * stride * sn_scalar_get_byte_count(use->result);
        convert(get_element(details->sparse_values, i), use, (uint8_t*)values + offset, stride);
    }
    if (use->widens_to_vec4 && accessor->element == SN_ELEMENT_VEC3) {
        for (size_t i = 0; i < accessor->count; i++) {
            ((float*)values)[i * stride + 3] = use->fourth;
        }
    }
}

static const void* make_values(sn_gltf* gltf, sn_gltf_accessor* accessor, const sn_gltf_use* use) {
    uint32_t width = get_decoded_width(accessor, use);
    sn_gltf_details* details = get_details(gltf, accessor);
    // Nothing writes to indices, so those in their final form are used where they are.
    if (accessor->is_in_model && !details && use->result == SN_SCALAR_U32 &&
        accessor->component == SN_SCALAR_U32 && accessor->stride == sizeof(uint32_t)) {
        return accessor->data;
    }
    void* values = details ? details->spare_floats : NULL;
    if (values && !details->sparse_values && width == sn_element_get_width(accessor->element)) {
        details->spare_floats = NULL;
        return values;
    }
    values = sn_gltf_alloc(gltf, accessor->count, width * sn_scalar_get_byte_count(use->result));
    if (values) {
        sn_gltf_decode_into(gltf, accessor, use, values, width);
    }
    return values;
}

// Where the values for this use are, or are to go. NULL after any failure.
static sn_gltf_decoded* find_decoded(sn_gltf* gltf, sn_gltf_accessor* accessor, const sn_gltf_use* use) {
    if (!accessor->decoded.use || accessor->decoded.use == use) {
        return &accessor->decoded;
    }
    sn_gltf_details* details = sn_gltf_make_details(gltf, accessor);
    if (!details) {
        return NULL;
    }
    sn_gltf_later_use** link = &details->later_uses;
    while (*link && (*link)->decoded.use != use) {
        link = &(*link)->next;
    }
    *link = *link ? *link : sn_gltf_alloc_scratch(gltf, 1, sizeof **link);
    return *link ? &(*link)->decoded : NULL;
}

const void* sn_gltf_decode(sn_gltf* gltf, sn_gltf_accessor* accessor, const sn_gltf_use* use) {
    sn_gltf_decoded* decoded = accessor && sn_gltf_is_sound(gltf) ? find_decoded(gltf, accessor, use) : NULL;
    if (decoded && !decoded->use) {
        *decoded = (sn_gltf_decoded){use, make_values(gltf, accessor, use)};
    }
    return decoded ? decoded->values : NULL;
}
