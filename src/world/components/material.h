// What screens need of the material component.
#pragma once

#include "world/world.h"

typedef struct sn_material_state {
    sn_asset_id own;        // the model of its own material, if it needs one
    sn_render_target shown; // in place of its texture
    uint32_t mask;          // its instance's, while that is hidden from offscreen cameras
} sn_material_state;

// Has the entity's material component show a render target, or with zero none.
sn_status sn_material_show(sn_world* world, sn_entity entity, sn_render_target target, sn_diagnostic* error);
