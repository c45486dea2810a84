// Getting the bytes that a URI names.
#pragma once

#include "formats/gltf/gltf.h"

// A fault in the URI or its file is only described in `problem`, because the caller may do without it.
// Other faults, such as a limit, also fail the load. Close the source whatever the outcome.
sn_status sn_gltf_open_uri(sn_gltf* gltf, const sn_json_value* uri, sn_gltf_source* source,
                           sn_diagnostic* problem);
void sn_gltf_close_source(sn_gltf* gltf, sn_gltf_source* source);

bool sn_uri_is_data(sn_text uri);

// The length of a leading "scheme:", or 0.
size_t sn_uri_get_scheme_length(sn_text uri);

// Replaces each %XX and returns the new length. A % that starts no such code is kept.
size_t sn_uri_decode_percents(sn_text text, char* decoded);

// Takes either alphabet, with or without padding and white space. `bytes` may be the text itself. On failure,
// `size` is the offset of the first character that does not belong.
bool sn_uri_decode_base64(sn_text text, uint8_t* bytes, size_t* size);
