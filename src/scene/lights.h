// A scene's lights, and what extraction keeps of them and of the things that cast shadows.
#pragma once

#include "frame/frame.h"

#include <sinew/light.h>

typedef struct sn_entity_light {
    uint32_t entity;
    sn_light light;
    sn_light_options options;
} sn_entity_light;

// A part that may be in some shadow map.
typedef struct sn_caster {
    sn_box bounds;
    uint32_t mask;
    uint32_t shape;
    bool mirrored;
    sn_frame_instance instance;
} sn_caster;

typedef struct sn_scene_lighting {
    SN_ARRAY(sn_entity_light) lights;
    sn_ground ground; // all zero for none
    // Scratch of extraction.
    SN_ARRAY(sn_shadow_request) requests;
    SN_ARRAY(sn_frustum) frustums; // one for each of the frame's maps
    SN_ARRAY(sn_caster) casters;   // in the order of their draws
    SN_ARRAY(uint32_t) caster_starts;
} sn_scene_lighting;

// ---- lights.c

void sn_scene_remove_light(sn_scene* scene, uint32_t index);
void sn_scene_free_lighting(sn_scene* scene);

// ---- extract_lights.c

// Adds the lights that reach into the view's frustum, and their shadow maps, with no draws yet.
sn_status sn_scene_extract_lights(sn_scene* scene, const sn_frustum* view, sn_frame* frame,
                                  sn_diagnostic* error);

// ---- casters.c

// Finds what the requests' maps are fitted to, and drops those that nothing casts for. Makes the maps.
sn_status sn_scene_plan_shadows(sn_scene* scene, sn_frame* frame, sn_diagnostic* error);

// Whether something with this mask and these bounds may be in any of the frame's maps.
bool sn_scene_may_cast(const sn_scene* scene, const sn_frame* frame, uint32_t mask, sn_box bounds);

// Gives each map its draws, once the parts have their places in the frame. False if memory ran out.
bool sn_scene_extract_casters(sn_scene* scene, sn_frame* frame);
