// The debug views of a surface. What follows this file paints with them where it would shade.
#include "srgb.glsl"

const vec3 WIRE_COLOR = vec3(0.9), FACE_COLOR = vec3(0.05), UNSKINNED_COLOR = vec3(0.2);

vec3 get_direction_to_light(vec3 position) {
    for (uint i = 0u; HAS_LIGHTS && i < lighting.unclustered_count; i++) {
        if (lighting.lights[i].type == LIGHT_DIRECTIONAL) {
            return -lighting.lights[i].direction;
        }
    }
    return get_direction_to_eye(position);
}

// Darkens the triangles that turn away, so that a form can be made out.
float get_relief(SurfacePoint point) {
    vec3 face =
        normalize_safely(cross(normalize_safely(point.position_dx), normalize_safely(point.position_dy)));
    return mix(0.3, 1.0, abs(dot(face, get_direction_to_eye(point.position))));
}

vec3 paint_weights(vec3 weights) {
    if (draw.debug_value == ALL_JOINTS) {
        return HAS(FEATURE_SKIN) ? max(weights, 0.0) : UNSKINNED_COLOR;
    }
    return clamp(2.0 - abs(4.0 * saturate(weights.x) - vec3(4.0, 2.0, 0.0)), 0.0, 1.0);
}

// Each of an edge's two triangles draws half of it.
float get_wire_coverage(SurfacePoint point) {
    vec3 weights = vec3(point.uvs.zw, 1.0 - point.uvs.z - point.uvs.w);
    vec3 across = vec3(point.uvs_dx.zw, point.uvs_dx.z + point.uvs_dx.w);
    vec3 down = vec3(point.uvs_dy.zw, point.uvs_dy.z + point.uvs_dy.w);
    vec3 pixels = weights * inversesqrt(across * across + down * down + 1e-30);
    float coverage = saturate(1.0 + max_of(-abs(pixels)));
    return coverage * coverage; // which looks thinner, in linear light
}

vec3 paint(SurfacePoint point, Material material) {
    switch (DEBUG_VIEW) {
    case DEBUG_NORMALS:
        return show_numbers(0.5 + 0.5 * material.normal);
    case DEBUG_MATERIAL:
        return get_color_of_number(draw.debug_value) * get_relief(point);
    case DEBUG_N_DOT_L:
        return show_numbers(vec3(dot(material.normal, get_direction_to_light(point.position))));
    case DEBUG_DEPTH:
        return show_numbers(vec3(transform_point(view.clip_rows, point.position).z / view.farthest));
    case DEBUG_METALLIC:
        return show_numbers(vec3(material.metallic));
    case DEBUG_ROUGHNESS:
        return show_numbers(vec3(material.roughness));
    case DEBUG_UVS:
        return show_numbers(vec3(fract(point.uvs.xy), 0.0));
    case DEBUG_WEIGHTS:
        return paint_weights(point.normal) * get_relief(point);
    case DEBUG_WIREFRAME:
        return mix(FACE_COLOR * get_relief(point), WIRE_COLOR, get_wire_coverage(point));
    default:
        return min(material.base_color, 1.0);
    }
}

vec4 paint_surface(SurfacePoint point, Values values) {
    vec4 base_color = get_base_color(point, values);
    return vec4(paint(point, get_material(point, values, base_color.rgb)), get_alpha(base_color, values));
}

#define shade_surface paint_surface
