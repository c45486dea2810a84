// What a frame holds for the steps after shading: its effects, its lines and its overlay.
#pragma once

#include "base/array.h"

#include <sinew/overlay.h>

#define SN_WIDEST_LINE 256.0f // pixels

// Within the picture, or a little beyond it.
typedef struct sn_frame_line_end {
    sn_vec2 pixel;
    float weight; // 1 / w, up to a factor that both ends share
    float depth;  // metres ahead of the eye; 0 to be on top
} sn_frame_line_end;

// The twin of Line in line.glsl.
typedef struct sn_frame_line {
    sn_frame_line_end ends[2];
    uint8_t color[4];
    float width;
    uint32_t padding[2];
} sn_frame_line;

typedef struct sn_frame_overlay_part {
    uint32_t first_index, index_count;
    sn_overlay_texture texture;
    uint32_t left, top, right, bottom; // within the picture, and not empty
} sn_frame_overlay_part;

typedef struct sn_frame_look {
    // As they run: with the tone mapping in its place, or cut short for a debug view. Empty if tone mapping
    // is all.
    SN_ARRAY(sn_effect) effects;
    SN_ARRAY(sn_frame_line) lines;
    bool has_lines;   // some were added, in view or not
    bool tests_lines; // and surfaces may hide some of those
    SN_ARRAY(sn_overlay_vertex) vertices;
    SN_ARRAY(uint32_t) indices;
    SN_ARRAY(sn_frame_overlay_part) parts;
} sn_frame_look;

void sn_frame_look_clear(sn_frame_look* look);
void sn_frame_look_free(sn_context* context, sn_frame_look* look);

// Checks what the view says of the look, and takes its effects. The view is left with none, and with the tone
// mapping that is used.
sn_status sn_frame_set_look(sn_frame* frame, sn_view* view, sn_diagnostic* error);

// Fails for a frame that has not been extracted.
sn_status sn_frame_check_filled(const sn_frame* frame, sn_diagnostic* error);

// Tone mapping is then applied to each sample, as it is without effects.
static inline bool sn_frame_look_develops_first(const sn_frame_look* look) {
    return look->effects.count > 0 && look->effects.items[0].kind == SN_EFFECT_TONEMAP;
}

static inline bool sn_debug_view_paints_surfaces(sn_debug_view view) {
    return view != SN_DEBUG_NONE && view <= SN_DEBUG_WIREFRAME;
}
