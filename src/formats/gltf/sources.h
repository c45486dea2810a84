// Choosing among a texture's sources, so that only the images that are drawn are read.
#pragma once

#include "formats/gltf/gltf.h"

typedef enum sn_gltf_image_state {
    SN_GLTF_WANTED = 0,
    SN_GLTF_PASSED_OVER,
    SN_GLTF_DECODED,
    SN_GLTF_FAILED,
} sn_gltf_image_state;

// Each takes one state for each of the document's images.

// Marks every image that a texture names, in any extension. Those that none names stay wanted.
void sn_gltf_pass_over_sources(sn_gltf* gltf, sn_gltf_image_state* states);

// Gives each of the model's textures its best source that has not failed, or else its last. True if that made
// an image wanted.
bool sn_gltf_assign_sources(sn_gltf* gltf, sn_gltf_image_state* states);
