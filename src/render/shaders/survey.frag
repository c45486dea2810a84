#version 450
// Writes what a pixel shows, in place of its light. It follows forward.vert.
#include "draw.glsl"
#include "surface.glsl"

layout(location = 0) in vec3 normal;
layout(location = 1) flat in uint instance;
layout(location = 2) in vec2 first_uv;
layout(location = 3) in vec2 second_uv;
layout(location = 4) in vec4 tangent;
layout(location = 5) in vec4 color;
layout(location = 6) in float thickness_scale;

layout(location = 0) out vec4 normal_and_depth;
layout(location = 1) out uint tag_low;
layout(location = 2) out uint tag_high;

void main() {
    float ahead = view.is_orthographic ? get_distance_ahead(gl_FragCoord.z) : 1.0 / gl_FragCoord.w;
    vec3 position = get_ray_origin(gl_FragCoord.xy) + get_ray(gl_FragCoord.xy) * ahead;
    vec4 uvs = vec4(first_uv, HAS(FEATURE_SECOND_UV) ? second_uv : vec2(0.0));
    SurfacePoint point = SurfacePoint(position, dFdx(position), dFdy(position), normal, tangent, uvs,
                                      dFdx(uvs), dFdy(uvs), color, thickness_scale, gl_FrontFacing);
    Values values = get_values(instances[instance]);
    if (HAS(FEATURE_ALPHA_MASK) && get_base_color(point, values).a < values.alpha_cutoff) {
        discard;
    }
    mat3 space = get_tangent_space(point);
    vec3 bent = read_normal(normal_map, MAP_NORMAL, values.normal_scale, space, point, values);
    normal_and_depth = vec4(bent, ahead);
    tag_low = instances[instance].tint.x;
    tag_high = instances[instance].tint.y;
}
