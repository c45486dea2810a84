// What posing gives for each member of a crowd. A crowd has one layout for life, which never changes, so a
// renderer knows the crowd by it.
#pragma once

#include "model/model.h"

// One of a member's transforms: a node's world matrix, times a joint's inverse bind matrix or a copy's.
typedef struct sn_transform_source {
    uint32_t node;               // SN_NONE for a joint that moves no vertex: the member's own transform
    const sn_mat4* inverse_bind; // in the model; NULL for none
} sn_transform_source;

// A run of a member's morphs: one for each target of the node's mesh.
typedef struct sn_morph_source {
    uint32_t node, target_count;
} sn_morph_source;

// But for the counters, it follows from the model and its scene alone.
typedef struct sn_crowd_layout {
    sn_context* context;
    atomic_uint references;
    atomic_uint watchers;  // as a model's
    const sn_model* model; // kept alive by whatever holds a reference
    const sn_model_scene* model_scene;
    SN_ARRAY(sn_transform_source) transforms;
    SN_ARRAY(sn_morph_source) morph_runs;
    uint32_t morph_count;
    // In model space, a ball that holds every pose of every clip and of every blend of two.
    sn_vec3 center;
    float radius;
} sn_crowd_layout;

// With no transforms and no morphs, or NULL if memory ran out.
sn_crowd_layout* sn_crowd_layout_create(sn_context* context, const sn_model* model, sn_scene_id model_scene);
void sn_crowd_layout_retain(const sn_crowd_layout* layout);
void sn_crowd_layout_release(const sn_crowd_layout* layout);

// A watcher may only ask whether a scene or a frame still has the crowd.
void sn_crowd_layout_watch(const sn_crowd_layout* layout);
void sn_crowd_layout_unwatch(const sn_crowd_layout* layout);
bool sn_crowd_layout_is_alive(const sn_crowd_layout* layout);
