// Texture transforms in the form that they are applied in.
#pragma once

#include <sinew/model.h>

// Takes (u, v) to u * along_u + v * along_v + offset.
typedef struct sn_uv_matrix {
    sn_vec2 along_u, along_v, offset;
} sn_uv_matrix;

sn_uv_matrix sn_uv_transform_get_matrix(const sn_uv_transform* transform);

static inline sn_vec2 sn_uv_matrix_apply(const sn_uv_matrix* matrix, sn_vec2 uv) {
    return (sn_vec2){uv.x * matrix->along_u.x + uv.y * matrix->along_v.x + matrix->offset.x,
                     uv.x * matrix->along_u.y + uv.y * matrix->along_v.y + matrix->offset.y};
}

// Whether any map's transform is not the identity.
bool sn_values_transform_uvs(const sn_material_values* values);
