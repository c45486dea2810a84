#version 450
// The split sum's table: what a GGX surface reflects, as a scale and a bias of its Fresnel term, by the
// cosine of the view angle (across) and roughness (down). The third channel is what white sheen reflects.
#include "sampling.glsl"

#include "lobes.glsl"

layout(binding = SLOT_RESULT, rgba16f) writeonly uniform image2D table;

const uint SAMPLE_COUNT = 512u;

// Smith's lambda for GGX: the area hidden from a direction, over the area seen.
float get_hidden_ratio(float cosine, float alpha) {
    return 0.5 * (sqrt(1.0 + alpha * alpha * (1.0 / (cosine * cosine) - 1.0)) - 1.0);
}

// The fibres' normals are drawn in proportion to their distribution times its cosine.
float integrate_sheen(vec3 to_eye, float alpha) {
    const uint COUNT = 128u;
    float sum = 0.0;
    for (uint i = 0u; i < COUNT; i++) {
        vec2 point = get_even_point(i, COUNT);
        vec3 facet =
            get_direction_about_z(0.5 * point.y, 1.0 - pow(point.x, 2.0 * alpha / (2.0 * alpha + 1.0)));
        vec3 to_light = reflect(-to_eye, facet);
        if (to_light.z > 0.0) {
            sum += 4.0 * get_fibre_visibility(alpha, to_eye.z, to_light.z) * to_light.z * dot(to_eye, facet) /
                   facet.z;
        }
    }
    return saturate(sum / float(COUNT));
}

void main() {
    vec2 at = (vec2(gl_GlobalInvocationID.xy) + 0.5) / vec2(imageSize(table));
    vec3 to_eye = vec3(sqrt(1.0 - at.x * at.x), 0.0, at.x);
    float alpha = at.y * at.y;

    vec2 sum = vec2(0.0);
    for (uint i = 0u; i < SAMPLE_COUNT; i++) {
        vec3 facet = sample_ggx(get_even_point(i, SAMPLE_COUNT), alpha);
        vec3 to_light = reflect(-to_eye, facet);
        if (to_light.z > 0.0) {
            float facing = saturate(dot(to_eye, facet));
            float unshadowed =
                1.0 / (1.0 + get_hidden_ratio(to_eye.z, alpha) + get_hidden_ratio(to_light.z, alpha));
            float grazing = pow(1.0 - facing, 5.0);
            sum += vec2(1.0 - grazing, grazing) * unshadowed * facing / (to_eye.z * facet.z);
        }
    }
    imageStore(table, ivec2(gl_GlobalInvocationID.xy),
               vec4(sum / float(SAMPLE_COUNT), integrate_sheen(to_eye, alpha), 1.0));
}
