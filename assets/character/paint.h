// The colour of every place on the surface.
#pragma once

#include "figure.h"

// A place on the first sheet of a part, at rest.
typedef struct spot {
    sn_vec3 position;
    float along;  // 0 at the sheet's first row, 1 at its last
    float around; // in turns from column 0
    float occlusion;
} spot;

// In sRGB, from 0 to 255.
sn_vec3 sn_paint_spot(body_part part, const spot* at);
