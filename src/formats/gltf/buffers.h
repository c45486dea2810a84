// What plain and compressed buffer views share.
#pragma once

#include "formats/gltf/gltf.h"

// The bytes that the `buffer`, `byteOffset` and `byteLength` of `object` name. Empty after any failure.
sn_gltf_bytes sn_gltf_get_buffer_range(sn_gltf* gltf, const sn_json_value* object);

// Either meshopt extension of a buffer or a view, or NULL.
const sn_json_value* sn_gltf_find_meshopt(sn_gltf* gltf, const sn_json_value* object);

// A fallback is a buffer that says so, or one that only compressed views name, for loaders that cannot
// decode them.
void sn_gltf_mark_fallback_buffers(sn_gltf* gltf);

// Sets the bytes of the compressed views, of which there are `count`. They last for the load.
void sn_gltf_decompress_views(sn_gltf* gltf, uint32_t count);
