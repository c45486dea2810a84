#version 450
// The forward pass's fragment stage. It writes linear light, multiplied by coverage.
#include "draw.glsl"
#include "surface.glsl"

#ifdef DEBUG_VIEWS
#include "debug_surface.glsl"
#endif

layout(location = 0) in vec3 normal;
layout(location = 1) flat in uint instance;
layout(location = 2) in vec2 first_uv;
layout(location = 3) in vec2 second_uv;
layout(location = 4) in vec4 tangent;
layout(location = 5) in vec4 color;
layout(location = 6) in float thickness_scale;

#ifdef ORDER_INDEPENDENT
#include "oit.glsl"
#else
layout(location = 0) out vec4 light;

void write_fragment(vec4 shaded) {
    light = vec4(shaded.rgb * shaded.a, shaded.a);
}
#endif

void main() {
    vec3 position = view.is_orthographic ? get_position(gl_FragCoord.xy, gl_FragCoord.z)
                                         : get_ray(gl_FragCoord.xy) / gl_FragCoord.w;
    vec4 uvs = vec4(first_uv, HAS(FEATURE_SECOND_UV) ? second_uv : vec2(0.0));
    SurfacePoint point = SurfacePoint(position, dFdx(position), dFdy(position), normal, tangent, uvs,
                                      dFdx(uvs), dFdy(uvs), color, thickness_scale, gl_FrontFacing);
    vec4 shaded = shade_surface(point, get_values(instances[instance]));
    if (HAS(FEATURE_ALPHA_MASK) && shaded.a == 0.0) {
        discard;
    }
    write_fragment(shaded);
}
