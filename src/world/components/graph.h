// The fields of an animator component, and the graph that they describe.
#pragma once

#include "world/world.h"

extern const sn_layout sn_animator_layout;

sn_status sn_assets_add_graph_kind(sn_assets* assets, sn_diagnostic* error);

// Finds or makes the graph, which equal components on one model share, and holds it.
sn_status sn_world_hold_graph(sn_world* world, const sn_model* model, const sn_animator_component* value,
                              sn_asset_id* graph, sn_diagnostic* error);
