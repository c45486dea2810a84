// Generating tangents without holding one for every corner.
#pragma once

#include <sinew/model.h>

// Is given each corner's tangent once, in no particular order, and may be asked for one that it has.
typedef struct sn_tangent_sink {
    void (*put)(void* user, uint32_t corner, sn_vec4 tangent);
    sn_vec4 (*get)(void* user, uint32_t corner);
    void* user;
} sn_tangent_sink;

// For a valid triangle list with normals and that UV set. False if memory ran out.
bool sn_tangents_generate(sn_context* context, const sn_primitive* primitive, uint32_t uv_set,
                          sn_tangent_sink sink);
