// Making the mip levels of an RGBA8 image, and fitting them to their use.
#pragma once

#include <sinew/image.h>

// A copy of the first level with all the levels below it, each the mean of the one before over a texel's
// area. With `srgb`, colours are averaged in linear light.
sn_status sn_image_make_mips(sn_context* context, const sn_image* image, bool srgb, sn_image* made,
                             sn_diagnostic* error);

// Gives the normals of every level unit length, so that z follows from x and y.
void sn_image_normalize(sn_context* context, const sn_image* image);

// Sets blue, in every level, to the z of the unit normal whose x and y are red and green.
void sn_image_rebuild_z(const sn_image* image);
