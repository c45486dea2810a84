#version 450
// Blurs a cube by a cosine lobe, or a GGX lobe seen head-on. Each sample reads the level whose texels match
// its share of the lobe (Krivanek and Colbert, 2008).
#include "sampling.glsl"

layout(binding = SLOT_SOURCE) uniform samplerCube source;
layout(binding = SLOT_RESULT, rgba16f) writeonly uniform image2DArray result;

// The twin of filter_constants.
layout(push_constant) uniform Filter {
    float roughness;
    uint sample_count;
    float footprint; // the share of the lobe that one sample blurs over
    uint diffuse;    // 1: a cosine lobe in place of GGX
    uint first_face;
}
lobe;

// A direction about +Z, and the density with which it is drawn.
vec4 sample_lobe(vec2 point) {
    if (lobe.diffuse != 0u) {
        vec3 direction = get_direction_about_z(point.y, 1.0 - point.x);
        return vec4(direction, direction.z / PI);
    }
    float alpha = lobe.roughness * lobe.roughness;
    vec3 facet = sample_ggx(point, alpha);
    float spread = alpha / (1.0 + facet.z * facet.z * (alpha * alpha - 1.0));
    return vec4(reflect(vec3(0.0, 0.0, -1.0), facet), spread * spread / (4.0 * PI));
}

void main() {
    ivec3 texel = ivec3(gl_GlobalInvocationID) + ivec3(0, 0, lobe.first_face);
    vec3 normal = get_cube_direction(uint(texel.z), vec2(texel.xy) + 0.5, imageSize(result).x);
    if (lobe.sample_count == 1u) {
        imageStore(result, texel, textureLod(source, normal, 0.0));
        return;
    }
    // No texel's centre lies on the axis, because sides are even.
    vec3 tangent = normalize(cross(vec3(0.0, 1.0, 0.0), normal));
    mat3 to_world = mat3(tangent, cross(normal, tangent), normal);
    float side = float(textureSize(source, 0).x);
    float texel_angle = 4.0 * PI / (6.0 * side * side);

    vec4 sum = vec4(0.0);
    for (uint i = 0u; i < lobe.sample_count; i++) {
        vec4 drawn = sample_lobe(get_even_point(i, lobe.sample_count));
        float weight = lobe.diffuse != 0u ? 1.0 : drawn.z;
        if (weight > 0.0) {
            float level = 0.5 * log2(lobe.footprint / (drawn.w * texel_angle));
            sum += weight * vec4(textureLod(source, to_world * drawn.xyz, level).rgb, 1.0);
        }
    }
    imageStore(result, texel, sum / sum.a);
}
