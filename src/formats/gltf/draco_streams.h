// Primitives under KHR_draco_mesh_compression, and the streams that they name.
#pragma once

#include "formats/draco/draco.h"
#include "formats/gltf/gltf.h"

typedef struct sn_gltf_draco_stream {
    sn_gltf_bytes bytes;
    uint32_t waiting_count; // primitives still to be read
    sn_draco_result result;
    const uint32_t* indices; // in the model's memory, once a primitive has needed them
} sn_gltf_draco_stream;

// The extension of a primitive, or NULL.
const sn_json_value* sn_gltf_find_draco(sn_gltf* gltf, const sn_json_value* primitive);

// The first stream that is asked for lists them all, so that several can be decoded at a time. Close the list
// after the last primitive.
void sn_gltf_close_draco_streams(sn_gltf* gltf);

// The decoded stream of a primitive, or NULL after any failure. Ask once for each, in the document's order,
// and then release it.
sn_gltf_draco_stream* sn_gltf_get_draco_stream(sn_gltf* gltf, const sn_json_value* extension);
void sn_gltf_release_draco_stream(sn_gltf_draco_stream* stream);

// If the primitive is compressed, gives its accessors their data, and gives it any triangles as indices.
void sn_gltf_unpack_draco(sn_gltf* gltf, const sn_json_value* object, sn_primitive* primitive);
