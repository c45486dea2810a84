// Decoding a document's accessors for the properties that refer to them.
#pragma once

#include "formats/gltf/gltf.h"

#define SN_GLTF_ALLOW(element) (1u << SN_ELEMENT_##element)

// What a property needs of an accessor. Uses are told apart by address, and each has its own decoded copy.
typedef struct sn_gltf_use {
    uint32_t elements;   // those allowed, from SN_GLTF_ALLOW; 0 for all
    sn_scalar result;    // F32, U32 or U16
    bool widens_to_vec4; // a VEC3 gets `fourth` as its last component
    bool normalizes;     // integers are fractions even where the file forgot to say so
    float fourth;
} sn_gltf_use;

typedef struct sn_gltf_decoded {
    const sn_gltf_use* use; // NULL if there has been none
    const void* values;
} sn_gltf_decoded;

// A document can have millions, each of a few numbers, so this is kept small.
typedef struct sn_gltf_accessor {
    const uint8_t* data; // these are as in sn_accessor
    uint32_t stride, count;
    uint16_t component;
    uint8_t element;
    bool normalized : 1;
    bool is_in_model : 1;    // as its view is
    uint32_t details_number; // one more than its index in `accessor_details`; 0 if it has none
    sn_gltf_decoded decoded; // for its first use
} sn_gltf_accessor;

// What few accessors have.
typedef struct sn_gltf_details {
    sn_gltf_accessor* sparse_indices; // with the values that replace those elements; NULL if none do
    sn_gltf_accessor* sparse_values;
    struct sn_gltf_later_use* later_uses; // a list
    sn_gltf_accessor* as_joints;          // where joints were stored in a type that glTF does not allow

    // Where the data came from a Draco stream. Packed floats lie in the model's memory, for one use to take.
    const struct sn_gltf_draco_stream* draco_stream;
    uint32_t draco_id;
    void* spare_floats;
} sn_gltf_details;

// Adds them if the accessor has none yet. NULL after any failure.
sn_gltf_details* sn_gltf_make_details(sn_gltf* gltf, sn_gltf_accessor* accessor);

// The accessor that `reference` names, checked for this use and charged to the limit on decoded bytes.
// NULL if `reference` is, and after any failure.
sn_gltf_accessor* sn_gltf_find_accessor(sn_gltf* gltf, const sn_json_value* reference,
                                        const sn_gltf_use* use);

// The same for an index that has been checked, under the property `key`. A failure has no place.
sn_gltf_accessor* sn_gltf_use_accessor(sn_gltf* gltf, uint32_t index, const char* key,
                                       const sn_gltf_use* use);

// The packed values, in the model's memory. NULL if `accessor` is, and after any failure.
const void* sn_gltf_decode(sn_gltf* gltf, sn_gltf_accessor* accessor, const sn_gltf_use* use);

// Writes the elements `stride` values apart.
void sn_gltf_decode_into(const sn_gltf* gltf, const sn_gltf_accessor* accessor, const sn_gltf_use* use,
                         void* values, size_t stride);
