// A primitive's vertices as the shaders read them.
#pragma once

#include "model/detail.h"

// The unit of all geometry on the GPU.
typedef union sn_cell {
    float floats[4];
    uint32_t words[4];
    uint16_t halves[8];
} sn_cell;

// The twin of VertexLayout in draw.glsl, which says what the fields mean.
typedef struct sn_vertex_layout {
    uint32_t first_vertex, vertex_stride;
    uint32_t skin_offset, uv_offset, extra_offset;
    uint32_t first_morph, morph_stride, morph_attributes;
    uint32_t vertex_count;
} sn_vertex_layout;

// The level that is the primitive as it stands.
sn_level sn_primitive_get_own_level(const sn_primitive* primitive);

// The layout of a level whose vertices start at cell 0. Returns the cells that they and their morph targets
// take, and leaves `first_morph` meaningless if that is beyond 32 bits.
uint64_t sn_primitive_lay_out(const sn_primitive* primitive, const sn_level* level, sn_vertex_layout* layout);

// Writes those cells, and never reads them.
void sn_primitive_pack(const sn_primitive* primitive, const sn_level* level, const sn_vertex_layout* layout,
                       sn_cell* cells);

// The nearest 16-bit float. What is too large becomes the largest finite one, and NaN becomes zero.
uint16_t sn_pack_half(float value);

// Of a finite one.
float sn_unpack_half(uint16_t half);
