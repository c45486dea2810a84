// What the components that put a model in the scene share.
#pragma once

#include "world/world.h"

#define SN_PLACED_COMPONENTS                                                       \
    (SN_COMPONENT_BIT(SN_COMPONENT_MODEL) | SN_COMPONENT_BIT(SN_COMPONENT_SHAPE) | \
     SN_COMPONENT_BIT(SN_COMPONENT_CROWD))

// clang-format off
#define SN_VISIBILITY_FIELDS(owner) \
    {SN_FIELD(owner, mask, MASK), .help = "Cameras and shadows have it where their masks share a bit with this."}, \
    {SN_FIELD(owner, casts_shadows, BOOL)}
// clang-format on

// Gives the entity an instance of the model, or with NULL none. One of the same model stays, and plays on.
sn_status sn_world_place(const sn_visit* visit, const sn_model* model, uint32_t mask, bool casts_shadows,
                         sn_diagnostic* error);

// A `release` hook.
void sn_world_unplace(const sn_visit* visit);

// Has the entity's model play its own clip again.
void sn_world_resume_clip(sn_world* world, sn_entity entity);

// Finds an asset that a component has made and put, and holds it. False if there is none.
bool sn_world_hold_made(sn_world* world, const char* kind, const char* path, sn_asset_id* id);

// By name, or by an index in digits. None for "", and with a warning for a clip that the model lacks.
sn_clip_id sn_world_find_clip(const sn_visit* visit, sn_component component, sn_asset_id file,
                              const char* name);
