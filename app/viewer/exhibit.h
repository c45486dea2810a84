// A loaded model with all that the viewer derives from it. It is made whole, on any thread, before it is
// shown.
#pragma once

#include "base/array.h"
#include "base/file.h"
#include "subject.h"

// The files that make an exhibit. "" is none, or for `model` the built-in character.
typedef struct exhibit_files {
    char model[SN_PATH_CAPACITY], clips[SN_PATH_CAPACITY], forge_clips[SN_PATH_CAPACITY];
} exhibit_files;

typedef struct watched_file {
    const char* path;
    uint64_t loaded_stamp, seen_stamp;
} watched_file;

typedef struct watch_list {
    sn_arena arena;
    SN_ARRAY(watched_file) files;
} watch_list;

typedef struct node_place {
    uint32_t first_child, next_sibling, depth;
    bool is_joint, is_folded, is_in_scene;
} node_place;

typedef struct exhibit {
    exhibit_files files;
    subject model;
    watch_list watched;
    sn_rig* rig;
    sn_pose *pose, *fading_pose;
    node_place* places; // one for each node
    uint32_t first_root, joint_count;
    uint64_t triangle_count; // of all nodes
    uint64_t texture_bytes;  // with their mips
    SN_ARRAY(uint32_t) morphed_nodes;
} exhibit;

// With the options and the context of `options`. NULL if memory has run out.
exhibit* exhibit_create(const subject* options, const exhibit_files* files);
exit_status exhibit_load(exhibit* e);
void exhibit_destroy(exhibit* e);

// True once a file has changed and then stayed the same from one call to the next.
bool exhibit_is_stale(exhibit* e);

// After the subject's scene has changed.
void exhibit_mark_scene(exhibit* e);

// The next in a walk of all nodes, parents first; SN_NONE after the last.
uint32_t exhibit_get_next_node(const exhibit* e, uint32_t node, bool skip_children);

uint64_t count_triangles(const sn_model* model, sn_mesh_id id); // 0 for none

// A name, or for what has none a noun and a number.
typedef struct title {
    char text[256];
} title;
title make_title(const char* name, const char* noun, uint32_t index);
title exhibit_name_node(const exhibit* e, uint32_t node);
