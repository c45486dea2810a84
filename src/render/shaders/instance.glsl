// The twin of sn_frame_instance: one copy of a shape.
struct Instance {
    uint transform;
    uint values;
    uint first_morph;
    uint morph_count;
    uvec2 tint; // four halves
};
