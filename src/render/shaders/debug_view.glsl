// The debug view that a pipeline is specialised for.
#include "post_interface.h"

layout(constant_id = CONSTANT_DEBUG_VIEW) const uint DEBUG_VIEW = 0u;

// The twins of sn_debug_view.
const uint DEBUG_NONE = 0u;
const uint DEBUG_NORMALS = 1u;
const uint DEBUG_MATERIAL = 2u;
const uint DEBUG_N_DOT_L = 3u;
const uint DEBUG_DEPTH = 4u;
const uint DEBUG_BASE_COLOR = 5u;
const uint DEBUG_METALLIC = 6u;
const uint DEBUG_ROUGHNESS = 7u;
const uint DEBUG_UVS = 8u;
const uint DEBUG_WEIGHTS = 9u;
const uint DEBUG_WIREFRAME = 10u;
const uint DEBUG_OIT_COLOR = 11u;
const uint DEBUG_OIT_COVERAGE = 12u;

// Hues a golden angle apart, so that neighbouring numbers differ most.
vec3 get_color_of_number(uint number) {
    float hue = float(number * 0x9e3779b9u >> 8) / 16777216.0;
    vec3 pure = clamp(abs(6.0 * fract(hue + vec3(0.0, 2.0, 1.0) / 3.0) - 3.0) - 1.0, 0.0, 1.0);
    return mix(vec3(0.04), vec3(0.9), pure * pure);
}
