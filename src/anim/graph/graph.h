// The inside of a graph: its description, with every name turned into an index.
#pragma once

#include "anim/cycle.h"
#include "anim/layers.h"
#include "base/diagnostic.h"

#include <sinew/graph.h>

// Flags: how a parameter may stand to a number for a test to hold.
enum {
    SN_LESS = 1,
    SN_EQUAL = 2,
    SN_GREATER = 4,
};

typedef struct sn_graph_test {
    uint32_t parameter;
    uint32_t relations;
    float value;
} sn_graph_test;

typedef struct sn_graph_clip {
    sn_clip_id id;
    uint32_t weight; // a parameter, or SN_NONE
    float duration;
    float phase;
} sn_graph_clip;

typedef struct sn_graph_state {
    const char* name;
    sn_graph_clip* clips;
    sn_vec2* points; // one a clip
    uint32_t clip_count;
    uint32_t x, y, speed_parameter; // or SN_NONE
    float speed;
    bool loop, paced;
} sn_graph_state;

typedef struct sn_graph_transition {
    const sn_graph_state *from, *to; // `from` is NULL for any
    const sn_graph_test* tests;
    uint32_t test_count;
    float exit_time, fade, start;
    bool keep_phase, has_trigger;
} sn_graph_transition;

typedef struct sn_graph_layer {
    sn_graph_state* states;
    sn_graph_transition* transitions;
    uint32_t state_count, transition_count;
    uint32_t weight; // a parameter, or SN_NONE
    bool additive;
    sn_mask* mask;      // or NULL
    sn_pose* reference; // or NULL
} sn_graph_layer;

typedef struct sn_graph_event {
    const char* name;
    uint32_t index; // in the description
    uint32_t clip;
    double place; // in the clip, from 0 to 1
} sn_graph_event;

struct sn_graph {
    const sn_model* model;
    atomic_uint references;
    sn_arena arena;
    sn_rig* rig;          // a scalar one, which bakes nothing. It keeps the model alive.
    sn_root_motion* root; // or NULL
    sn_parameter* parameters;
    sn_graph_layer* layers;
    uint32_t parameter_count, layer_count, event_count;
    uint32_t most_clips;                // of any state, and at least 1
    const sn_graph_state* plain_states; // one for each clip of the model, then one that plays nothing
    const sn_graph_event* events;       // by clip
    const uint32_t* first_events;       // for each clip, and after the last
};

// SN_NONE if there is none. `name` may be NULL.
uint32_t sn_graph_find_parameter(const sn_graph* graph, const char* name, size_t length);
const sn_graph_state* sn_graph_find_state(const sn_graph_layer* layer, const char* name);

// By name, or else by an index in digits.
sn_clip_id sn_graph_find_clip(const sn_model* model, const char* name);

// ---- Reading a description

// After a failure, further calls change nothing but may still be made.
typedef struct sn_graph_reader {
    sn_graph* graph;
    sn_status status;
    sn_diagnostic* error;
    char layer_pointer[32];
    char pointer[96]; // of the part at hand
    char part[256];   // the same in words, such as: state "run"
} sn_graph_reader;

// Says which part is at hand: item `index` of `list`, in the layer at hand if there is one.
void sn_graph_enter(sn_graph_reader* reader, const char* list, uint32_t index, const char* format, ...)
    SN_PRINTF(4, 5);
void sn_graph_refuse(sn_graph_reader* reader, sn_status code, const char* format, ...) SN_PRINTF(3, 4);
void sn_graph_check_reserved(sn_graph_reader* reader, const uint64_t reserved[4]);

// Zeroed room for a copy of `count` items. NULL if `source` is missing or memory ran out.
void* sn_graph_allocate(sn_graph_reader* reader, const void* source, size_t count, size_t size);
const char* sn_graph_copy_name(sn_graph_reader* reader, const char* name);

// These refuse a name that is unknown. A NULL parameter is SN_NONE.
uint32_t sn_graph_read_parameter(sn_graph_reader* reader, const char* name);
sn_clip_id sn_graph_read_clip(sn_graph_reader* reader, const char* name);
sn_node_id sn_graph_read_joint(sn_graph_reader* reader, const char* name);

void sn_graph_read_layer(sn_graph_reader* reader, const sn_anim_layer* given, sn_graph_layer* layer);
void sn_graph_read_condition(sn_graph_reader* reader, const char* text, sn_graph_transition* transition);

// Sets the phases of the state's clips. False if memory ran out.
bool sn_graph_align(const sn_rig* rig, sn_graph_state* state);

// The locomotion controller as a description. It points into itself.
typedef struct sn_locomotion_layer {
    sn_anim_layer layer;
    sn_parameter parameters[3];
    sn_state states[5];
    sn_transition transitions[16];
    sn_blend_clip gaits[2];
    char moving[48], still[48]; // conditions
} sn_locomotion_layer;

void sn_locomotion_describe(sn_graph_reader* reader, const sn_locomotion* given, sn_locomotion_layer* made);
