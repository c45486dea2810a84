// The frame's lines.
#include "post_interface.h"
#include "view.glsl"

// The twin of sn_frame_line.
struct Line {
    vec4 start, end; // the pixel, the weight and the depth
    uint color;
    float width;
};

layout(std430, binding = SLOT_OVERLAY_ITEMS) readonly buffer Lines {
    Line lines[];
};
