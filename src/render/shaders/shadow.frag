#version 450
// Cuts a masked surface's holes into a shadow map.
#include "draw.glsl"
#include "surface.glsl"

layout(location = 0) flat in uint instance;
layout(location = 1) in vec4 uvs;
layout(location = 2) in vec4 color;

void main() {
    SurfacePoint point;
    point.uvs = uvs;
    point.uvs_dx = dFdx(uvs);
    point.uvs_dy = dFdy(uvs);
    point.color = color;
    Values values = get_values(instances[instance]);
    if (get_base_color(point, values).a < values.alpha_cutoff) {
        discard;
    }
}
