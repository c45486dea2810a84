// Texture transforms.
#include "model/uv_transform.h"

#include <math.h>

// As v runs downwards, a counter-clockwise turn takes +u towards -v.
sn_uv_matrix sn_uv_transform_get_matrix(const sn_uv_transform* transform) {
    bool turns = transform->rotation != 0;
    float cosine = turns ? cosf(transform->rotation) : 1, sine = turns ? sinf(transform->rotation) : 0;
    sn_vec2 scale = transform->scale;
    return (sn_uv_matrix){
        {cosine * scale.x, -sine * scale.x}, {sine * scale.y, cosine * scale.y}, transform->offset};
}

bool sn_values_transform_uvs(const sn_material_values* values) {
    bool transforms = false;
    for (int map = 0; map < SN_MAP_COUNT; map++) {
        const sn_uv_transform* transform = &values->uv_transforms[map];
        transforms |= transform->offset.x != 0 || transform->offset.y != 0 || transform->rotation != 0 ||
                      transform->scale.x != 1 || transform->scale.y != 1;
    }
    return transforms;
}
