// Models of simple shapes.
#pragma once

#include <sinew/builtin.h>

// One mesh with that material. Its UVs are in metres, but for a quad's.
sn_status sn_shape_make_model(sn_context* context, const sn_shape_component* shape,
                              const sn_material* material, sn_model** model, sn_diagnostic* error);

// One node with one mesh: the primitive, with that material.
sn_status sn_primitive_make_model(sn_context* context, const sn_primitive* primitive,
                                  const sn_material* material, sn_model** model, sn_diagnostic* error);

// The material of geometry that has none of its own.
sn_material sn_shape_make_clay(void);
