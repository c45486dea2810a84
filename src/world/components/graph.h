// The lists of an animator component, and the graph that they describe.
#pragma once

#include "world/world.h"

// Of the items of its lists.
extern const sn_layout sn_parameter_layout, sn_state_layout, sn_transition_layout, sn_branch_layout,
    sn_event_layout;

extern const sn_asset_kind sn_graph_asset_kind;

// Finds or makes the graph, which equal components on one model share, and holds it.
sn_status sn_world_hold_graph(sn_world* world, const sn_model* model, const sn_animator_component* value,
                              sn_asset_id* graph, sn_diagnostic* error);
