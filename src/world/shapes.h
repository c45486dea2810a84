// Models of simple shapes.
#pragma once

#include <sinew/builtin.h>

// One mesh with that material. Its UVs are in metres, but for a quad's.
sn_status sn_shape_make_model(sn_context* context, const sn_shape_component* shape,
                              const sn_material* material, sn_model** model, sn_diagnostic* error);
