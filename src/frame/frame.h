// The inside of a frame. Positions are relative to the eye, so that the GPU's floats are finest where the
// picture is.
#pragma once

#include "frame/crowd_layout.h"
#include "frame/lights.h"
#include "frame/look.h"
#include "frame/members.h"
#include "model/model.h"

#include <sinew/frame.h>

// The three upper rows of an affine matrix.
typedef struct sn_affine {
    sn_vec4 rows[3];
} sn_affine;

// A primitive with the material it is drawn in. It has no padding, so it can be a table's key.
typedef struct sn_frame_shape {
    const sn_model* model;
    const sn_model* material_model;
    sn_primitive_id primitive;
    sn_material_id material;
    uint8_t skinned;     // 0 or 1
    uint8_t in_crowd;    // 0 or 1
    uint16_t shading;    // an sn_shading_model
    uint32_t features;   // the sn_material_feature that it is drawn with
    const sn_skin* skin; // NULL unless it is skinned; its model is among the frame's
    uint32_t feeds;      // in the frame's array; SN_NONE if it samples no render target
    uint32_t blending;   // an sn_blending
} sn_frame_shape;

// The textures of render targets that stand in for a material's maps.
typedef struct sn_feeds {
    sn_render_texture maps[SN_MAP_COUNT];
} sn_feeds;

static inline bool sn_render_texture_is_set(sn_render_texture texture) {
    return texture.target.generation != 0;
}

typedef struct sn_frame_morph {
    uint32_t target;
    float weight;
} sn_frame_morph;

#define SN_TEXTURE_LAYER_SHIFT 24

// One copy of a shape. Each field is an index into the frame's array of that name.
typedef struct sn_frame_instance {
    uint32_t transform;                // the first of a palette, if the shape is skinned
    uint32_t values;                   // under the texture layer, shifted
    uint32_t first_morph, morph_count; // only the targets whose weight is not zero
    uint32_t tint[2];                  // four halves in a crowd; elsewhere the tag of sn_scene_find_part
} sn_frame_instance;

typedef struct sn_frame_draw {
    uint32_t shape;
    uint32_t first_instance, instance_count;
    bool mirrored;
} sn_frame_draw;

// One primitive of one node of a crowd's model.
typedef struct sn_frame_crowd_part {
    uint32_t shape;
    uint32_t mask;
    uint32_t values;                   // in the frame's array
    uint32_t transform;                // among the member's transforms; a palette's first
    uint32_t winding_transform;        // the one whose determinant says whether the part is mirrored
    uint32_t first_morph, morph_count; // among the member's morphs
    float scale;                       // the most that any pose magnifies mesh space, in model space
} sn_frame_crowd_part;

// Members of one model, which the renderer culls and poses.
typedef struct sn_frame_crowd {
    uint32_t member_count;                 // may be 0
    uint32_t transform_count, morph_count; // of one member
    uint32_t part_count;
    const sn_frame_crowd_part* parts; // in the frame's `crowd_parts`
    bool in_view;                     // false if no member can be
    uint32_t caster_mask;             // its mask if it casts shadows, else 0
    sn_box bounds;                    // in the world
    sn_mat4 placement;                // from the crowd's space to the world's
    const sn_crowd_layout* layout;    // retained
    const sn_members* members;        // retained
} sn_frame_crowd;

struct sn_frame {
    sn_context* context;
    sn_view view; // its width is 0 while the frame is empty
    sn_frame_camera camera;
    float farthest; // how far ahead anything in view reaches
    sn_frame_stats stats;
    uint64_t ticks;                   // the scene's clock
    SN_ARRAY(const sn_model*) models; // retained: all that the shapes name
    // All that the scene reaches, culled or not, so that nothing is compiled because it moved into view.
    SN_ARRAY(sn_frame_shape) shapes;
    SN_ARRAY(sn_frame_draw) draws; // those whose order is free, then the sorted ones from back to front
    SN_ARRAY(sn_frame_instance) instances;
    SN_ARRAY(sn_affine) transforms;
    SN_ARRAY(uint32_t) entity_ends;      // for each entity that has any, where its transforms end
    SN_ARRAY(sn_material_values) values; // one for each shape, then the overridden ones
    SN_ARRAY(sn_frame_morph) morphs;
    SN_ARRAY(sn_frame_crowd) crowds; // all of the scene's that have parts, in view or not
    SN_ARRAY(sn_frame_crowd_part) crowd_parts;
    SN_ARRAY(sn_feeds) feeds;
    SN_ARRAY(sn_render_texture) sampled; // by the entities of the view's mask
    sn_frame_lighting lighting;
    SN_ARRAY(sn_frame_draw) shadow_draws; // their instances follow those of `draws`
    sn_frame_look look;
};

// Whether it casts shadows: it has triangles, and does not let light through as glass does.
bool sn_frame_shape_is_solid(const sn_frame_shape* shape);

// Whether a shape whose alpha mode is "blend" is sorted in this view.
static inline bool sn_view_sorts(const sn_view* view, const sn_frame_shape* shape) {
    bool is_wanted = view->transparency == SN_TRANSPARENCY_BY_MATERIAL
                         ? shape->blending == SN_BLENDING_SORTED
                         : view->transparency == SN_TRANSPARENCY_SORTED;
    return is_wanted || (shape->features & SN_FEATURE_TRANSMISSION) ||
           sn_debug_view_paints_surfaces(view->debug);
}

// Empties the frame and keeps its memory.
void sn_frame_clear(sn_frame* frame);

// Checks the view and sets it, with a camera that is good for culling.
sn_status sn_frame_set_view(sn_frame* frame, const sn_view* view, sn_diagnostic* error);

// The first part of that, which needs no frame: the whole of a caller's view, and its camera.
sn_status sn_view_read(const sn_view* view, sn_view* chosen, sn_frame_camera* camera, sn_diagnostic* error);

// Settles the camera's depth range, given how far ahead the farthest thing in view reaches.
void sn_frame_fit_depth(sn_frame* frame, float farthest);
