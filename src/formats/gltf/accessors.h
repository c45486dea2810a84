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

typedef struct sn_gltf_sparse {
    sn_accessor indices, values;
} sn_gltf_sparse;

typedef struct sn_gltf_accessor {
    sn_accessor dense;
    sn_gltf_sparse* sparse;             // replaces some elements of `dense`; NULL if none
    struct sn_gltf_decoded* decoded;    // a list, with one entry a use
    struct sn_gltf_accessor* as_joints; // where joints were stored in a type that glTF does not allow

    // Where `dense` came from a Draco stream. Packed floats lie in the model's memory, for one use to take.
    const struct sn_gltf_draco_stream* draco_stream;
    uint32_t draco_id;
    void* spare_floats;
} sn_gltf_accessor;

// The accessor that `reference` names, checked for this use and charged to the limit on decoded bytes.
// NULL if `reference` is, and after any failure.
sn_gltf_accessor* sn_gltf_find_accessor(sn_gltf* gltf, const sn_json_value* reference,
                                        const sn_gltf_use* use);

// The packed values, in the model's memory. NULL if `accessor` is, and after any failure.
const void* sn_gltf_decode(sn_gltf* gltf, sn_gltf_accessor* accessor, const sn_gltf_use* use);

// Writes the elements `stride` values apart.
void sn_gltf_decode_into(const sn_gltf_accessor* accessor, const sn_gltf_use* use, void* values,
                         size_t stride);
