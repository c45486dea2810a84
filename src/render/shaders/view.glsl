// The camera and the picture. Positions are relative to the eye, and pixels count from the top left.
#include "common.glsl"

layout(constant_id = 1) const uint SAMPLE_COUNT = 1u;

// The twin of view_uniforms. While a shadow map is drawn, it is the light's camera.
layout(std140, binding = SLOT_VIEW) uniform View {
    mat3x4 clip_rows; // give a `clip`: clip space's x and y, and the distance ahead
    vec3 top_left;    // the ray through that corner of the picture, one unit deep
    float z_near;
    vec3 step_across; // what one pixel adds to the ray
    float light_scale;
    vec3 step_down;
    float exposure;
    ivec2 size;
    vec2 depth_terms; // clip space's z is x + y * the distance ahead
    vec3 origin;      // where the ray of the top left corner starts
    bool is_orthographic;
    vec3 origin_across; // what one pixel adds to that; zero in perspective
    float farthest;     // how far ahead anything in view reaches
    vec3 origin_down;
    float sky_blur;
    vec2 environment_turn; // a cosine and a sine
}
view;

vec3 get_ray(vec2 pixel) {
    return view.top_left + pixel.x * view.step_across + pixel.y * view.step_down;
}

vec3 get_ray_origin(vec2 pixel) {
    return view.origin + pixel.x * view.origin_across + pixel.y * view.origin_down;
}

float get_clip_w(vec3 clip) {
    return view.is_orthographic ? 1.0 : clip.z;
}

vec4 to_clip_space(vec3 clip) {
    return vec4(clip.xy, fma(view.depth_terms.y, clip.z, view.depth_terms.x), get_clip_w(clip));
}

vec4 from_pixel_to_clip_space(vec2 pixel) {
    return vec4(vec2(2.0, -2.0) * (pixel / vec2(view.size) - 0.5), 0.0, 1.0);
}

// From a direction in the world to where the environment's textures have its light.
vec3 to_environment(vec3 direction) {
    vec2 turn = view.environment_turn;
    return vec3(turn.x * direction.x - turn.y * direction.z, direction.y,
                turn.y * direction.x + turn.x * direction.z);
}

// From a depth, which is above 0 wherever something was drawn.
float get_distance_ahead(float depth) {
    vec2 terms = view.depth_terms;
    return view.is_orthographic ? (depth - terms.x) / terms.y : terms.x / (depth - terms.y);
}

vec3 get_position(vec2 pixel, float depth) {
    return get_ray_origin(pixel) + get_ray(pixel) * get_distance_ahead(depth);
}

vec3 get_direction_to_eye(vec3 position) {
    return view.is_orthographic ? -view.top_left : -normalize_safely(position);
}

// Vulkan's standard places, in eighths of a pixel from its top left, for one sample or four.
ivec2 get_sample_eighths(uint index) {
    return SAMPLE_COUNT == 1u ? ivec2(4) : ivec2(0x5173u >> 4u * index & 15u, 0x7531u >> 4u * index & 15u);
}

// Where a pixel's samples start in the compute rasteriser's buffers.
uint get_first_sample(ivec2 pixel) {
    return uint(pixel.y * view.size.x + pixel.x) * SAMPLE_COUNT;
}
