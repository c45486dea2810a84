// The texture, and each part's place in it.
#pragma once

#include "figure.h"

#include <sinew/image.h>

#define ATLAS_SIZE 1024

sn_vec2 sn_atlas_get_uv(const sheet* grid, corner at);

// Fills an RGBA8 image that is ATLAS_SIZE square.
void sn_atlas_paint(const figure* shape, sn_image* image);
