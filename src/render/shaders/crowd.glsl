// What culling a crowd leaves for the passes that draw it.

// The list at SLOT_VISIBLE_MEMBERS is a count, three words of padding, and then these. The pose of the
// member at position v is at v * transform_count among the transforms and v * morph_count among the morphs.
struct VisibleMember {
    uvec2 tint;            // four halves, linear
    float pixels_per_unit; // the most that one unit of model space can cover; huge if the eye is inside
    uint member;
};

// The texture layer rides in the last bits of `pixels_per_unit`, which is rounded up to make room.
const uint LAYER_BITS = 0xffu;

float add_texture_layer(float pixels_per_unit, uint layer) {
    return uintBitsToFloat((floatBitsToUint(max(pixels_per_unit, 1e-30)) | LAYER_BITS) + 1u + layer);
}

uint get_texture_layer(VisibleMember member) {
    return floatBitsToUint(member.pixels_per_unit) & LAYER_BITS;
}
