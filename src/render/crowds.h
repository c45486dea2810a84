// A renderer's copies of crowds, and the pass that culls and poses their members.
#pragma once

#include "frame/frame.h"
#include "gpu/gpu.h"
#include "render/crowd_rig.h"
#include "render/shaders/crowd_interface.h"

#include <sinew/render.h>

// The twin of VisibleMember. In the list, they follow a count and three words of padding.
typedef struct sn_visible_member {
    uint16_t tint[4];
    float pixels_per_unit;
    uint32_t member;
} sn_visible_member;

// One serves every crowd of that scene of that model.
typedef struct sn_compiled_rig {
    const sn_model* model; // watched, not retained
    const sn_model_scene* model_scene;
    sn_gpu_buffer* buffer;
    uint64_t size;
    sn_rig_layout layout;
    uint64_t made, last_used; // preparations
} sn_compiled_rig;

// One column of a crowd's members.
typedef struct sn_resident_column {
    SN_ARRAY(sn_gpu_buffer*) pages;
    uint64_t* range_revisions; // of what the pages hold, for each block of the capacity; 0 for none
} sn_resident_column;

typedef struct sn_resident_crowd {
    const sn_crowd_layout* layout; // watched, not retained
    uint32_t rig;                  // among the compiled ones, as of the last preparation that used the crowd
    uint64_t capacity;             // members; whole blocks
    sn_resident_column columns[SN_COLUMN_COUNT];
    uint64_t revision;           // of the members that the columns hold
    uint64_t written, last_used; // preparations
} sn_resident_crowd;

// Zero is the state of a new renderer.
typedef struct sn_crowd_state {
    SN_ARRAY(sn_compiled_rig) rigs;
    SN_ARRAY(sn_resident_crowd) residents; // preparing a frame puts its crowds first, in its order
    uint32_t page_members;      // whole blocks; set from the device's limit unless it is set before
    uint64_t max_scratch_bytes; // likewise. One member may need more
    sn_gpu_buffer* scratch;
    uint64_t scratch_size;
    sn_gpu_pipeline *begin, *cull, *pose, *pose_steps[POSE_STEP_WRITE + 1];
} sn_crowd_state;

// ---- crowds.c

// Compiles the rigs of the frame's crowds, and uploads the members that the renderer has not seen. A crowd
// that is too large for the device is refused before anything is allocated.
sn_status sn_renderer_prepare_crowds(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error);

// As sn_renderer_drop_content, and also drops what belongs to crowds and models that are gone.
void sn_renderer_drop_crowds(sn_renderer* renderer, uint64_t made_from, uint64_t used_before);
void sn_renderer_free_crowds(sn_renderer* renderer);

// ---- crowd_members.c

// Makes the pages hold these members.
sn_status sn_resident_crowd_update(sn_renderer* renderer, sn_resident_crowd* resident,
                                   const sn_members* members, sn_diagnostic* error);
void sn_resident_crowd_free_pages(sn_renderer* renderer, sn_resident_crowd* resident);

// ---- crowd_pass.c

// Finds the pipelines and the scratch memory that posing so many members of this rig takes.
sn_status sn_renderer_prepare_crowd_poses(sn_renderer* renderer, const sn_rig_layout* rig,
                                          uint32_t member_count, sn_diagnostic* error);

// Culls some members of a crowd of the frame that was last prepared, and poses the visible ones, as
// shaders/crowd.glsl describes. Outside a pass. The caller has bound room for `count` members at
// SLOT_VISIBLE_MEMBERS, SLOT_TRANSFORMS and SLOT_MORPHS, and something at the last even if they have no
// morphs.
void sn_renderer_record_crowd_poses(sn_renderer* renderer, const sn_frame* frame, uint32_t crowd,
                                    uint32_t first, uint32_t count);
