// Loading, one thing at a time, while the window goes on. A thread reads and arranges; then the main thread
// has the renderer prepare a little between each two frames; then the viewer adopts the result.
#pragma once

#include "base/system.h"
#include "viewer/arrangement.h"
#include "viewer/exhibit.h"

#include <stdatomic.h>

#define MODEL_FILES ".glb .gltf .sinew .fscene .fmesh"
#define FORGE_CLIP_FILES ".fanim .fanims"
#define SKY_FILES ".hdr .exr"

typedef enum load_kind {
    LOAD_FIRST,
    LOAD_MODEL,
    LOAD_DROPPED, // clips if it has those and no mesh, else a model
    LOAD_ENVIRONMENT,
    LOAD_AGAIN,
    LOAD_CLIPS,
    LOAD_ARRANGEMENT, // of the model shown, after its layout or its lights have changed
} load_kind;

static inline bool load_keeps_model(load_kind kind) {
    return kind == LOAD_AGAIN || kind == LOAD_CLIPS || kind == LOAD_ARRANGEMENT;
}

typedef struct load_request {
    load_kind kind;
    char path[SN_PATH_CAPACITY];
} load_request;

typedef struct layout {
    sn_scene_id scene;    // none for the file's own choice
    uint32_t crowd_count; // 0 for the model alone
} layout;

// They follow those of sn_load_stage.
enum {
    STAGE_OF_MEASURING = SN_LOAD_FINISHING + 1,
    STAGE_OF_PREPARING,
    STAGE_OF_FILTERING,
};

typedef enum load_phase {
    LOAD_IDLE,
    LOAD_ON_THREAD,
    LOAD_IN_STEPS,
} load_phase;

// While the thread runs, all from `request` on belongs to it.
typedef struct loader {
    SN_ARRAY(load_request) waiting;
    load_phase phase;
    sn_thread thread;
    atomic_bool thread_is_done;
    _Atomic float progress; // a stage, plus the share of it that is done
    double started, last_check;
    title label;

    load_request request;
    subject choices; // as they were when it began
    layout wanted;
    exhibit *made, *fallback; // the second: the present model with a dropped file's clips
    arrangement arranged;
    sn_image panorama; // until the renderer has it
    exit_status status;
    char problem[1024];
} loader;
