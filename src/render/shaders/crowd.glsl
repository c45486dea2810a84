// What culling a crowd leaves for the passes that draw it.

// The list at SLOT_VISIBLE_MEMBERS is a count, three words of padding, and then these. The pose of the
// member at position v is at v * transform_count among the transforms and v * morph_count among the morphs.
struct VisibleMember {
    uvec2 tint;            // four halves, linear
    float pixels_per_unit; // the most that one unit of model space can cover; huge if the eye is inside
    uint member;
};
