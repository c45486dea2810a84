// What a post effect's shader stands on. The shader defines one function, which gives each pixel's new
// colour:
//
//     vec4 effect(ivec2 pixel) {
//         vec4 color = read_color(pixel);
//         return vec4(color.a - color.rgb, color.a);
//     }
//
// Colours are linear, and multiplied by their alpha. Pixels count from the top left.
#ifndef SINEW_EFFECT_GLSL
#define SINEW_EFFECT_GLSL

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 1) uniform sampler2D source_colors;
layout(binding = 2, rgba16f) writeonly uniform image2D result_colors;
layout(binding = 3) uniform sampler2D source_depths;

layout(push_constant) uniform Settings {
    vec4 values, more_values; // the sn_effect's eight
    vec2 slope;               // at a depth d, the camera sees half_size + d * slope to each side
    vec2 half_size;
    ivec2 size;    // of the picture
    float seconds; // on the scene's clock; it starts again every 4,096
}
settings;

// The depth where nothing opaque was drawn.
const float NO_DEPTH = 1e38;

// Beyond the picture's edge, these three give what is at the edge.
vec4 read_color(ivec2 pixel) {
    return texelFetch(source_colors, clamp(pixel, ivec2(0), settings.size - 1), 0);
}

// Between pixels: the first one's centre is (0.5, 0.5).
vec4 sample_color(vec2 place) {
    return textureLod(source_colors, place / vec2(settings.size), 0.0);
}

// Metres ahead of the eye.
float read_depth(ivec2 pixel) {
    return texelFetch(source_depths, clamp(pixel, ivec2(0), settings.size - 1), 0).r;
}

// What the pixel shows, in metres to the right of the eye, above it and ahead of it.
vec3 read_position(ivec2 pixel) {
    float depth = read_depth(pixel);
    vec2 side = (2.0 * vec2(pixel) + 1.0) / vec2(settings.size) - 1.0;
    return vec3(vec2(side.x, -side.y) * (settings.half_size + depth * settings.slope), depth);
}

vec4 effect(ivec2 pixel);

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, settings.size))) {
        vec4 color = effect(pixel);
        color = mix(color, vec4(0.0), isnan(color));
        imageStore(result_colors, pixel, clamp(color, vec4(0.0), vec4(vec3(65504.0), 1.0)));
    }
}

#endif
