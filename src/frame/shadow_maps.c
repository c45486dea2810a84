// Which shadow maps a frame has: their sizes, their cameras and their places in the atlas.
#include "frame/frame.h"

#include "base/diagnostic.h"

#include <math.h>

// A spot that is wider than this gets the faces of a cube, as a point light does.
#define WIDEST_SPOT (60 * SN_PI / 180)

// Beyond the filter's own reach: for moving the receiver off its surface, and for snapping.
#define SPARE_TEXELS 4

// Of one light.
#define MOST_MAPS 6
_Static_assert(SN_MAX_CASCADES <= MOST_MAPS && SN_CUBE_FACES <= MOST_MAPS, "a light's maps must fit");

#define ATLAS_TEXELS ((uint64_t)SN_MAX_ATLAS_SIDE * SN_MAX_ATLAS_SIDE)

static sn_light_type get_type(const sn_frame* frame, const sn_shadow_request* request) {
    sn_light_type type = (sn_light_type)frame->lighting.lights.items[request->light].type;
    return type == SN_LIGHT_SPOT && request->outer_angle > WIDEST_SPOT ? SN_LIGHT_POINT : type;
}

static uint32_t get_usual_size(const sn_view* view, sn_light_type type) {
    uint32_t size = 512;
    while (size < 2048 && size < SN_MAX(view->width, view->height)) {
        size *= 2;
    }
    return type == SN_LIGHT_DIRECTIONAL ? size : type == SN_LIGHT_SPOT ? size / 2 : SN_MAX(size / 4, 256);
}

float sn_shadow_get_widening(const sn_shadow_request* request) {
    return (float)request->size / ((float)request->size - 2 * (request->softness + SPARE_TEXELS));
}

static void aim_from_light(sn_frame_camera* camera, const sn_frame* frame, const sn_shadow_request* request,
                           sn_vec3 direction, float half_angle) {
    const sn_frame_light* light = &frame->lighting.lights.items[request->light];
    sn_vec3 to_casters =
        sn_vec3_sub(sn_vec3_sub(sn_box_get_center(request->casters), frame->view.eye), light->position);
    float reach = sn_vec3_length(to_casters) + sn_box_get_diagonal(request->casters) / 2;
    float slope = tanf(fmaxf(half_angle, 1e-3f)) * sn_shadow_get_widening(request);
    sn_camera_aim(camera, direction, (sn_vec3){0, 1, 0});
    camera->position = light->position;
    camera->slope = (sn_vec2){slope, slope};
    camera->z_far = light->range > 0 ? light->range : INFINITY;
    camera->z_near = SN_SHADOW_NEAR_SHARE * fminf(reach, camera->z_far);
}

// Returns how many.
static uint32_t make_maps(const sn_frame* frame, const sn_shadow_request* request,
                          const sn_shadow_receivers* receivers, sn_frame_shadow_map* maps) {
    static const sn_vec3 faces[SN_CUBE_FACES] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                                 {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    maps[0] = (sn_frame_shadow_map){.camera = {.width = request->size, .height = request->size},
                                    .mask = request->mask,
                                    .softness = request->softness};
    switch (get_type(frame, request)) {
    case SN_LIGHT_DIRECTIONAL:
        return sn_frame_fit_cascades(frame, request, receivers, maps);
    case SN_LIGHT_SPOT:
        aim_from_light(&maps[0].camera, frame, request,
                       frame->lighting.lights.items[request->light].direction, request->outer_angle);
        return 1;
    default:
        for (int face = 0; face < SN_CUBE_FACES; face++) {
            maps[face] = maps[0];
            aim_from_light(&maps[face].camera, frame, request, faces[face], SN_PI / 4);
        }
        return SN_CUBE_FACES;
    }
}

// Halves the maps of the directional lights or of the others, whichever take more, until all fit the atlas.
static bool fit_sizes(const sn_frame* frame, sn_shadow_request* requests, uint32_t count,
                      const sn_shadow_receivers* receivers) {
    for (;;) {
        uint64_t texels = 0, spare[2] = {0}; // of the others, and of the directional ones
        for (sn_shadow_request* request = requests; request < requests + count; request++) {
            sn_light_type type = get_type(frame, request);
            request->size = request->size ? request->size : get_usual_size(&frame->view, type);
            sn_frame_shadow_map maps[MOST_MAPS];
            uint64_t taken =
                (uint64_t)make_maps(frame, request, receivers, maps) * request->size * request->size;
            texels += taken;
            spare[type == SN_LIGHT_DIRECTIONAL] += request->size > SN_MIN_SHADOW_SIZE ? taken : 0;
        }
        if (texels <= ATLAS_TEXELS || spare[0] + spare[1] == 0) {
            return texels <= ATLAS_TEXELS;
        }
        for (sn_shadow_request* request = requests; request < requests + count; request++) {
            if ((get_type(frame, request) == SN_LIGHT_DIRECTIONAL) == (spare[1] > spare[0])) {
                request->size = SN_MAX(request->size / 2, SN_MIN_SHADOW_SIZE);
            }
        }
    }
}

static uint32_t take_even_bits(uint32_t bits) {
    uint32_t taken = 0;
    for (uint32_t i = 0; i < 16; i++) {
        taken |= (bits >> 2 * i & 1) << i;
    }
    return taken;
}

// Along a Z-order curve and from large to small, squares whose sides are powers of two leave no gaps.
static void pack_atlas(sn_frame_lighting* lighting) {
    uint32_t used_texels = 0;
    for (uint32_t size = SN_MAX_SHADOW_SIZE; size >= SN_MIN_SHADOW_SIZE; size /= 2) {
        for (uint32_t i = 0; i < lighting->maps.count; i++) {
            sn_frame_shadow_map* map = &lighting->maps.items[i];
            if (map->camera.width == size) {
                map->left = take_even_bits(used_texels);
                map->top = take_even_bits(used_texels >> 1);
                used_texels += size * size;
                lighting->atlas_width = SN_MAX(lighting->atlas_width, map->left + size);
                lighting->atlas_height = SN_MAX(lighting->atlas_height, map->top + size);
            }
        }
    }
}

sn_status sn_frame_add_shadow_maps(sn_frame* frame, sn_shadow_request* requests, uint32_t count,
                                   const sn_shadow_receivers* receivers, sn_diagnostic* error) {
    if (!fit_sizes(frame, requests, count, receivers)) {
        return SN_FAIL(error, SN_ERROR_LIMIT,
                       "%u lights in view cast shadows; even their smallest maps do not fit %d by %d texels",
                       count, SN_MAX_ATLAS_SIDE, SN_MAX_ATLAS_SIDE);
    }
    sn_frame_lighting* lighting = &frame->lighting;
    if (!SN_ARRAY_RESERVE(frame->context, lighting->maps, (size_t)count * MOST_MAPS)) {
        return sn_fail_memory(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        sn_frame_light* light = &lighting->lights.items[requests[i].light];
        light->first_map = lighting->maps.count;
        light->map_count = make_maps(frame, &requests[i], receivers, lighting->maps.items + light->first_map);
        lighting->maps.count += light->map_count;
    }
    pack_atlas(lighting);
    return SN_OK;
}
