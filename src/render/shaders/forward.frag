#version 450
// The forward pass's fragment stage. It writes linear light, multiplied by coverage.
#include "draw.glsl"
#include "surface.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) flat in uint values;
layout(location = 2) in vec3 normal;
layout(location = 3) in vec4 uvs;
layout(location = 4) in vec4 tangent;
layout(location = 5) in vec4 color;

layout(location = 0) out vec4 light;

void main() {
    SurfacePoint point =
        SurfacePoint(position, dFdx(position), dFdy(position), normal, tangent, uvs, dFdx(uvs), dFdy(uvs),
                     HAS(FEATURE_COLORS) ? color : vec4(1.0), gl_FrontFacing);
    vec4 shaded = shade_surface(point, material_values[values]);
    if (HAS(FEATURE_ALPHA_MASK) && shaded.a == 0.0) {
        discard;
    }
    light = vec4(clamp(shaded.rgb, 0.0, HALF_MAX) * shaded.a, shaded.a);
}
