// Where the view meets the ground.
#include "view.glsl"

// The twin of ground_constants.
layout(push_constant) uniform Ground {
    float height; // above the eye
    float opacity;
}
ground;

// It is linear across the picture, and goes on below 0 and above 1.
float get_ground_depth(vec2 pixel) {
    float rise = get_ray(pixel).y;
    vec2 terms = view.depth_terms;
    return view.is_orthographic ? terms.x + terms.y * (ground.height - get_ray_origin(pixel).y) / rise
                                : terms.x * rise / ground.height + terms.y;
}
