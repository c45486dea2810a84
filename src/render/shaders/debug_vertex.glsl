// What the debug views need of a vertex. They borrow its normal and its second UVs, where they show neither.

// A colour; or if one joint is chosen, its weight three times.
vec3 get_weights_color(VertexLayout form, uint at) {
    vec3 sum = vec3(0.0);
    for (uint offset = form.skin_offset; HAS(FEATURE_SKIN) && offset < form.vertex_stride; offset++) {
        uvec4 cell = cells[at + offset];
        uvec4 joints = cell.xxyy >> uvec4(0u, 16u, 0u, 16u) & 0xffffu;
        vec4 weights = vec4(unpackUnorm2x16(cell.z), unpackUnorm2x16(cell.w));
        for (int i = 0; i < 4; i++) {
            sum += weights[i] * (draw.debug_value == ALL_JOINTS ? get_color_of_number(joints[i])
                                                                : vec3(joints[i] == draw.debug_value));
        }
    }
    return sum;
}

// Interpolated, these say how far a point is from each edge of its triangle.
void mark_corner(inout Vertex vertex, uint corner) {
    if (DEBUG_VIEW == DEBUG_WIREFRAME) {
        vertex.uvs.zw = vec2(corner == 1u, corner == 2u);
    }
}
