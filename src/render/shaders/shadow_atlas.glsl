// The frame's shadow maps, and the atlas that holds them.

// The twin of map_record.
struct ShadowMap {
    mat3x4 to_light; // gives the distances to the right of its camera, above it and ahead
    vec2 depth_terms;
    float texel_size; // at a distance d ahead a texel is texel_size + d * texel_slope wide
    float texel_slope;
    vec2 center; // in the atlas. This and the next two are in texels
    float half_side;
    float softness;
    bool fades;
};

layout(std430, binding = SLOT_SHADOW_MAPS) readonly buffer ShadowMaps {
    ShadowMap shadow_maps[];
};

layout(binding = SLOT_SHADOW_ATLAS) uniform sampler2D shadow_atlas;
