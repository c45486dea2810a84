// The numbers of a material, as one instance has them.

layout(std430, binding = SLOT_VALUES) readonly buffer MaterialValues {
    uvec4 value_cells[];
};

// Those that every material has. The others are read where they are needed.
struct Values {
    vec4 base_color;
    vec3 emissive;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float alpha_cutoff;
    uint first_extension_cell;
    uint first_uv_cell;
    uint texture_layer;
    uint index; // among the frame's
};

vec4 read_value_cell(uint at) {
    return uintBitsToFloat(value_cells[at]);
}

Values get_values(Instance instance) {
    uint index = instance.values & ((1u << TEXTURE_LAYER_SHIFT) - 1u), first = index * CORE_CELLS;
    vec4 base_color = read_value_cell(first + CELL_BASE_COLOR);
    if (HAS(FEATURE_TINT)) {
        base_color *= vec4(unpackHalf2x16(instance.tint.x), unpackHalf2x16(instance.tint.y));
    }
    vec4 emissive = read_value_cell(first + CELL_EMISSIVE), finish = read_value_cell(first + CELL_FINISH);
    uvec4 links = value_cells[first + CELL_LINKS];
    return Values(base_color, emissive.rgb, emissive.a, finish.x, finish.y, finish.z, finish.w, links.x,
                  links.y, links.z + (instance.values >> TEXTURE_LAYER_SHIFT), index);
}

vec4 get_extension_values(Values values, uint cell) {
    return read_value_cell(values.first_extension_cell + cell);
}

mat3x2 get_uv_transform(Values values, uint map) {
    uint first = values.first_uv_cell + map * CELLS_PER_UV_TRANSFORM;
    return mat3x2(read_value_cell(first), read_value_cell(first + 1u).xy);
}
