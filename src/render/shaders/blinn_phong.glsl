// The cheap shading model: a matte colour and a highlight, with no Fresnel term and no masking.

struct Paint {
    vec3 diffuse, specular;
    float exponent;
};

// The exponent gives the highlight the height and the width of GGX's (Walter and others, 2007).
Paint get_paint(Material material) {
    float alpha = max(material.roughness * material.roughness, 0.01);
    return Paint(material.base_color * (1.0 - material.metallic) * (1.0 - max_of(material.f0)),
                 mix(material.f0, material.base_color, material.metallic), 2.0 / (alpha * alpha) - 2.0);
}

vec3 shade_blinn_phong(Material material, SurfacePoint point, vec3 to_eye) {
    Paint paint = get_paint(material);
    vec3 normal = material.normal;
    vec3 light = paint.diffuse * get_diffuse_light(normal) +
                 paint.specular * get_specular_light(reflect(-to_eye, normal), material.roughness);
    light *= material.occlusion;

    LightSearch search = find_lights(point.position, point.position_dx, point.position_dy, normal);
    for (Incident incident; next_light(search, incident);) {
        float aligned = clamp(dot(normal, normalize_roughly(to_eye + incident.to_light)), 1e-6, 1.0);
        float highlight = (paint.exponent + 2.0) / 8.0 * pow(aligned, paint.exponent);
        float lit = saturate(dot(normal, incident.to_light));
        light += incident.light * lit / PI * (paint.diffuse + paint.specular * highlight);
    }
    return light;
}
