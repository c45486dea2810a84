// Where glTF keeps each value and each map of a material. The reader and animation pointers share these
// tables.
#pragma once

#include <sinew/model.h>

// The objects that hold a material's fields.
typedef enum sn_gltf_holder {
    SN_GLTF_IN_MATERIAL,
    SN_GLTF_IN_METALLIC_ROUGHNESS,
    SN_GLTF_IN_EMISSIVE_STRENGTH, // the first extension
    SN_GLTF_IN_IOR,
    SN_GLTF_IN_SPECULAR,
    SN_GLTF_IN_CLEARCOAT,
    SN_GLTF_IN_SHEEN,
    SN_GLTF_IN_TRANSMISSION,
    SN_GLTF_IN_VOLUME,
    SN_GLTF_IN_DISPERSION,
    SN_GLTF_IN_IRIDESCENCE,
    SN_GLTF_IN_ANISOTROPY,
    SN_GLTF_IN_DIFFUSE_TRANSMISSION,
    SN_GLTF_IN_SPECULAR_GLOSSINESS,
    SN_GLTF_HOLDER_COUNT,
} sn_gltf_holder;

typedef struct sn_gltf_field {
    const char* key;      // NULL after a holder's last field
    sn_property property; // of a number or a colour. Of a map: of its `scale_key`
    bool is_map;
    sn_map map;
    const char* scale_key; // a number in the map's own object, or NULL
} sn_gltf_field;

typedef struct sn_gltf_fields {
    const char* name; // the holder's key in the material, or among its extensions
    sn_gltf_field fields[7];
} sn_gltf_fields;

extern const sn_gltf_fields sn_gltf_material_fields[SN_GLTF_HOLDER_COUNT];
