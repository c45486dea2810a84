// How dark the shadows on the ground are.
#include "ground_plane.glsl"
#include "lights.glsl"

layout(binding = SLOT_DIFFUSE_LIGHT) uniform samplerCube diffuse_light;

const vec3 UP = vec3(0.0, 1.0, 0.0);

// Rec. 709.
const vec3 LUMINANCE_WEIGHTS = vec3(0.2126, 0.7152, 0.0722);

// The share of a matte floor's light that shadows take away, where this pixel sees it.
float get_ground_shade(vec2 pixel) {
    vec3 origin = get_ray_origin(pixel), ray = get_ray(pixel);
    float ahead = (ground.height - origin.y) / ray.y;
    if (!(ray.y < 0.0 && ahead >= view.z_near)) {
        return 0.0;
    }
    vec3 across = view.origin_across + ahead * view.step_across,
         down = view.origin_down + ahead * view.step_down;
    LightSearch search = find_lights(origin + ahead * ray, across - ray * (across.y / ray.y),
                                     down - ray * (down.y / ray.y), UP);
    vec3 whole = PI * view.light_scale * textureLod(diffuse_light, UP, 0.0).rgb, lost = vec3(0.0);
    for (Incident incident; next_light(search, incident);) {
        whole += incident.to_light.y * search.unshadowed;
        lost += incident.to_light.y * (search.unshadowed - incident.light);
    }
    return ground.opacity *
           saturate(dot(lost, LUMINANCE_WEIGHTS) / max(dot(whole, LUMINANCE_WEIGHTS), 1e-30));
}
