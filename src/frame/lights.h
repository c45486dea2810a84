// A frame's lights, and the shadow maps that they need.
#pragma once

#include "base/array.h"
#include "frame/camera.h"

#include <sinew/frame.h>

enum {
    SN_MAX_ATLAS_SIDE = 8192,
    SN_MIN_SHADOW_SIZE = 64,
    SN_MAX_SHADOW_SIZE = 4096,
    SN_MAX_CASCADES = 6,
    SN_CUBE_FACES = 6,
};

// A point or spot light's near plane, as a share of how far it reaches.
#define SN_SHADOW_NEAR_SHARE 1e-5f

// The twin of Light in light.glsl.
typedef struct sn_frame_light {
    sn_vec3 position;
    float range;       // 0: no limit
    sn_vec3 direction; // in which it shines; of unit length
    float falloff;
    sn_vec3 color; // times its intensity
    uint32_t type; // an sn_light_type
    // The cone's factor is the square of cone_scale * cosine + cone_offset, clamped to between 0 and 1.
    float cone_scale, cone_offset;
    // Cascades from fine to coarse, a spot's one map, or the faces +X, -X, +Y, -Y, +Z and -Z.
    uint32_t first_map, map_count;
} sn_frame_light;

typedef struct sn_frame_shadow_map {
    sn_frame_camera camera;
    uint32_t left, top; // in the atlas
    uint32_t mask;
    float softness;
    bool fades;                      // near its edges: into the next cascade, or into no shadow
    uint32_t first_draw, draw_count; // among the frame's `shadow_draws`
} sn_frame_shadow_map;

typedef struct sn_frame_lighting {
    // What the scene has, in view or not, so that nothing is compiled because it moved into view.
    bool has_lights, has_shadows;
    SN_ARRAY(sn_frame_light) lights; // those that may reach what is in view
    SN_ARRAY(sn_frame_shadow_map) maps;
    uint32_t atlas_width, atlas_height;
    float ground_height;  // above the eye
    float ground_opacity; // 0 if the view has no ground
} sn_frame_lighting;

// A light that casts shadows. The fields from `mask` to `distance` are those of its sn_light_options.
typedef struct sn_shadow_request {
    uint32_t light; // among the frame's
    uint32_t mask, size;
    float softness, distance;
    float outer_angle;
    sn_box casters; // in the world; not empty
} sn_shadow_request;

// What cascades are fitted to. None of it depends on where the view is turned.
typedef struct sn_shadow_receivers {
    sn_box bounds;  // in the world; not empty
    float nearest;  // from the eye to any of them
    float smallest; // the diagonal of the smallest
} sn_shadow_receivers;

// ---- shadow_maps.c

// Gives those lights their maps, with cameras and places in the atlas but no draws. It settles each `size`.
sn_status sn_frame_add_shadow_maps(sn_frame* frame, sn_shadow_request* requests, uint32_t count,
                                   const sn_shadow_receivers* receivers, sn_diagnostic* error);

// How much wider than what it is for a map must be, to have room for the filter.
float sn_shadow_get_widening(const sn_shadow_request* request);

// ---- cascades.c

// Makes as many maps as are needed from the first, which has all but its camera, and returns how many.
uint32_t sn_frame_fit_cascades(const sn_frame* frame, const sn_shadow_request* request,
                               const sn_shadow_receivers* receivers,
                               sn_frame_shadow_map maps[SN_MAX_CASCADES]);
