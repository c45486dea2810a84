// Fetching, morphing and skinning a vertex: the one way that any pass gets geometry.

// The twin of sn_frame_morph.
struct Morph {
    uint target;
    float weight;
};

layout(std430, binding = SLOT_GEOMETRY) readonly buffer Geometry {
    uvec4 cells[];
};

// The twins of sn_affine. Each holds the rows of a matrix as its columns, so a vector goes on the left.
layout(std430, binding = SLOT_TRANSFORMS) readonly buffer Transforms {
    mat3x4 transforms[];
};

layout(std430, binding = SLOT_MORPHS) readonly buffer Morphs {
    Morph morphs[];
};

struct Vertex {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec4 uvs; // both sets
    vec4 color;
    float thickness_scale; // how much posing stretches the mesh along the normal; only for a volume
};

// Octahedral encoding (Cigolle and others, 2014). The result is not of unit length.
vec3 unpack_direction(uint bits) {
    vec2 folded = unpackSnorm2x16(bits);
    float z = 1.0 - abs(folded.x) - abs(folded.y);
    float fold = max(-z, 0.0);
    return vec3(folded + mix(vec2(fold), vec2(-fold), greaterThanEqual(folded, vec2(0.0))), z);
}

Vertex read_vertex(VertexLayout form, uint at) {
    uvec4 cell = cells[at];
    Vertex vertex =
        Vertex(uintBitsToFloat(cell.xyz), unpack_direction(cell.w), vec4(0.0), vec4(0.0), vec4(1.0), 1.0);
    if (form.uv_offset != 0u) {
        vertex.uvs = uintBitsToFloat(cells[at + form.uv_offset]);
    }
    if (HAS(FEATURE_TANGENTS)) {
        cell = cells[at + form.extra_offset];
        vertex.tangent = vec4(unpack_direction(cell.x), uintBitsToFloat(cell.y));
    }
    if (HAS(FEATURE_COLORS)) {
        cell = cells[at + form.extra_offset];
        vertex.color = vec4(unpackHalf2x16(cell.z), unpackHalf2x16(cell.w));
    }
    return vertex;
}

// The next cell of a morph target if it moves this attribute, else zero.
vec4 read_offset(VertexLayout form, uint moved, inout uint at) {
    return (form.morph_attributes & moved) != 0u ? uintBitsToFloat(cells[at++]) : vec4(0.0);
}

void apply_morphs(VertexLayout form, Instance instance, uint index, inout Vertex vertex) {
    vertex.normal = normalize(vertex.normal);
    vertex.tangent.xyz = normalize_safely(vertex.tangent.xyz);
    for (uint i = 0u; i < instance.morph_count; i++) {
        Morph morph = morphs[instance.first_morph + i];
        uint at = form.first_morph + (morph.target * form.vertex_count + index) * form.morph_stride;
        vertex.position =
            fma(vec3(morph.weight), read_offset(form, MORPHS_POSITION, at).xyz, vertex.position);
        vertex.normal += morph.weight * read_offset(form, MORPHS_NORMAL, at).xyz;
        vertex.tangent.xyz += morph.weight * read_offset(form, MORPHS_TANGENT, at).xyz;
        vertex.uvs += morph.weight * read_offset(form, MORPHS_UVS, at);
        vertex.color += morph.weight * read_offset(form, MORPHS_COLOR, at);
    }
}

// Positions go through explicit multiply-adds, here and below. That leaves a compiler nothing to fuse, so
// every program gets the same bits for a vertex and no crack opens between the triangles of two.
mat3x4 add_joint(mat3x4 sum, float weight, uint transform) {
    if (weight == 0.0) {
        return sum;
    }
    mat3x4 joint = transforms[transform];
    vec4 w = vec4(weight);
    return mat3x4(fma(w, joint[0], sum[0]), fma(w, joint[1], sum[1]), fma(w, joint[2], sum[2]));
}

// A cell holds four 16-bit joints, then their 16-bit weights, which with all other cells sum to exactly one.
mat3x4 add_joints(mat3x4 sum, uint palette, uvec4 cell) {
    vec4 weights = vec4(unpackUnorm2x16(cell.z), unpackUnorm2x16(cell.w));
    sum = add_joint(sum, weights.x, palette + (cell.x & 0xffffu));
    sum = add_joint(sum, weights.y, palette + (cell.x >> 16));
    sum = add_joint(sum, weights.z, palette + (cell.y & 0xffffu));
    return add_joint(sum, weights.w, palette + (cell.y >> 16));
}

mat3x4 get_vertex_transform(VertexLayout form, Instance instance, uint at) {
    if (!HAS(FEATURE_SKIN)) {
        return transforms[instance.transform];
    }
    mat3x4 transform = add_joints(mat3x4(0.0), instance.transform, cells[at + form.skin_offset]);
    if (HAS(FEATURE_MANY_INFLUENCES)) {
        for (uint offset = form.skin_offset + 1u; offset < form.vertex_stride; offset++) {
            transform = add_joints(transform, instance.transform, cells[at + offset]);
        }
    }
    return transform;
}

#ifdef DEBUG_VIEWS
#include "debug_vertex.glsl"
#endif

// The posed vertex, relative to the eye.
Vertex fetch_vertex(VertexLayout form, Instance instance, uint index) {
    uint at = form.first_vertex + index * form.vertex_stride;
    Vertex vertex = read_vertex(form, at);
    if (HAS(FEATURE_MORPH)) {
        apply_morphs(form, instance, index, vertex);
    }
    mat3x4 transform = get_vertex_transform(form, instance, at);
    vertex.position = transform_point(transform, vertex.position);

    // The cofactors are the inverse transpose times the determinant, and exist even where a scale is zero.
    mat3 rows = get_rows_of_unit_size(transform);
    mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    float handedness = dot(rows[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    if (EXTENDS(EXTENSION_VOLUME)) {
        // A slab's volume grows by the determinant, and its face by the cofactors.
        float face_scale = length(normalize_roughly(vertex.normal) * cofactors);
        vertex.thickness_scale = abs(dot(transform[0].xyz, cofactors[0])) / max(face_scale, 1e-30);
    }
    vertex.normal = handedness * normalize_roughly(vertex.normal * cofactors);
    vertex.tangent = vec4(normalize_roughly(vertex.tangent.xyz * rows), vertex.tangent.w * handedness);
#ifdef DEBUG_VIEWS
    vertex.normal = DEBUG_VIEW == DEBUG_WEIGHTS ? get_weights_color(form, at) : vertex.normal;
#endif
    return vertex;
}
