// How much of a light a point sees, from the light's shadow maps. Every distance that keeps a surface from
// shadowing itself is counted in texels, so any scale of scene works.
#include "shadow_atlas.glsl"

// A point of a surface, with its face.
struct Receiver {
    vec3 position;
    vec3 normal; // of the triangle itself, on either side
    float pixel_size;
};

// A cascade starts to give way to the next at this share of the way to its edge.
const float FADE_START = 0.85;

// In texels of distance a texel across: a face that is steeper to the light counts as this steep.
const float STEEPEST = 32.0;

// The share of the texels around `at`, weighted by a tent, that hold nothing nearer the light than the
// receiver. Where its plane rises towards the light, it is the plane's depth that is compared.
float filter_shadow(vec2 at, float radius, float depth, vec2 depth_per_texel) {
    vec2 to_uv = 1.0 / vec2(textureSize(shadow_atlas, 0));
    int side = int(ceil(radius));
    vec2 first_corner = round(at) - float(side - 1);
    float lit = 0.0, total = 0.0;
    for (int i = 0; i < side * side; i++) {
        vec2 corner = first_corner + 2.0 * vec2(i % side, i / side);
        vec4 across = corner.x - at.x + vec4(-0.5, 0.5, 0.5, -0.5);
        vec4 down = corner.y - at.y + vec4(0.5, 0.5, -0.5, -0.5);
        vec4 weights = max(radius - abs(across), 0.0) * max(radius - abs(down), 0.0);
        vec4 own = depth + max(across * depth_per_texel.x + down * depth_per_texel.y, 0.0);
        lit += dot(weights, step(textureGather(shadow_atlas, corner * to_uv), max(own, 0.0)));
        total += dot(weights, vec4(1.0));
    }
    return lit / total;
}

// `point` is in the map's space, as is the normal, which is on the side of the light.
float read_shadow_map(ShadowMap map, vec3 point, vec3 normal, float pixel_size) {
    bool is_orthographic = map.texel_slope == 0.0;
    // With several samples, a pixel's centre may lie past its triangle's edge and so under a neighbour.
    float overshoot = SAMPLE_COUNT > 1u ? 0.25 * pixel_size : 0.0;
    point += normal * ((0.5 + map.softness / 3.0) * (map.texel_size + point.z * map.texel_slope) + overshoot);
    float texel = map.texel_size + point.z * map.texel_slope;
    float last = map.half_side - ceil(map.softness) - 1.0;
    vec2 at = map.center + clamp(vec2(point.x, -point.y) / texel, -last, last);

    float w = is_orthographic ? 1.0 : point.z;
    float depth = (map.depth_terms.x + map.depth_terms.y * point.z) / w;
    float nearer_by_a_texel =
        is_orthographic ? -map.depth_terms.y * texel : map.depth_terms.x / w * (texel / w);
    float facing = -dot(normal, is_orthographic ? vec3(0.0, 0.0, 1.0) : point / w);
    vec2 rise = vec2(-normal.x, normal.y) / max(facing, 1.0 / STEEPEST);
    return filter_shadow(at, map.softness, depth + nearer_by_a_texel, nearer_by_a_texel * rise);
}

uint choose_cube_face(vec3 direction) {
    vec3 sizes = abs(direction);
    uint axis = sizes.x >= max(sizes.y, sizes.z) ? 0u : sizes.y >= sizes.z ? 1u : 2u;
    return 2u * axis + (dot(direction, vec3(equal(uvec3(axis), uvec3(0u, 1u, 2u)))) < 0.0 ? 1u : 0u);
}

// How much a map has to say of a point in its space: nothing beyond a cascade's edges.
float get_say(ShadowMap map, vec3 point) {
    if (map.texel_slope > 0.0) {
        return 1.0;
    }
    float outward = max(abs(point.x), abs(point.y)) / (map.texel_size * (map.half_side - map.softness - 2.0));
    return map.fades ? 1.0 - smoothstep(FADE_START, 1.0, outward) : step(outward, 1.0);
}

// From 0 in the shadow to 1 outside it.
float get_visibility(Light light, vec3 to_light, Receiver receiver) {
    uint first = light.first_map, end = first + light.map_count;
    if (light.type != LIGHT_DIRECTIONAL && light.map_count > 1u) {
        first += choose_cube_face(-to_light);
        end = first + 1u;
    }
    vec3 normal = dot(receiver.normal, to_light) < 0.0 ? -receiver.normal : receiver.normal;
    float shadow = 0.0, unsaid = 1.0;
    for (uint i = first; i < end && unsaid > 0.0; i++) {
        ShadowMap map = shadow_maps[i];
        vec3 point = transform_point(map.to_light, receiver.position);
        float say = unsaid * get_say(map, point);
        if (say > 0.0) {
            shadow +=
                say * (1.0 - read_shadow_map(map, point, normal * mat3(map.to_light), receiver.pixel_size));
            unsaid -= say;
        }
    }
    return 1.0 - shadow;
}
