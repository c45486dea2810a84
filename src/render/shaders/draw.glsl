// What every program that poses or shades triangles is told.
#include "instance.glsl"
#include "material_interface.h"
#include "view.glsl"

#ifdef DEBUG_VIEWS
#include "debug_view.glsl"
#endif

layout(constant_id = 0) const uint FEATURES = 0u;

// A program that is built with PLAIN_MATERIALS has neither the code of the extensions nor their slots.
#ifdef PLAIN_MATERIALS
const uint EXTENSIONS = 0u;
#else
layout(constant_id = CONSTANT_EXTENSIONS) const uint EXTENSIONS = 0u;
#endif

#define HAS(feature) ((FEATURES & (feature)) != 0u)
#define EXTENDS(extensions) ((EXTENSIONS & (extensions)) != 0u)

// The twin of sn_vertex_layout. Offsets and strides count cells of 16 bytes.
struct VertexLayout {
    uint first_vertex;
    uint vertex_stride;
    uint skin_offset;  // cells of four influences run from here to the end of the vertex
    uint uv_offset;    // 0: none
    uint extra_offset; // tangent and colour
    uint first_morph;
    uint morph_stride;
    uint morph_attributes;
    uint vertex_count;
};

// The twin of sn_draw_constants.
layout(push_constant) uniform DrawConstants {
    uint second_uv_maps; // a bit for each sn_map
    uint anisotropic_maps;
    uint index;            // forward: the first instance. Rasterising: the group. Shading: the bin
    uint debug_value;      // the material's number, or the chosen joint
    VertexLayout vertices; // forward only
}
draw;

layout(std430, binding = SLOT_INSTANCES) readonly buffer Instances {
    Instance instances[];
};
