// Choosing clips and joints from any model for the graph benchmark, and playing its characters.
#include "commands/pose_graph.h"

#include "base/diagnostic.h"
#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct pose_graph_member {
    sn_animator* animator;
    float way; // along Z, in hills
} member;

// From -1 to 1 and back, once for each unit of `x`, in parabolas.
static float wave(float x, float* slope) {
    float within = 2 * (x - floorf(x)) - 1;
    *slope = 8 - 16 * fabsf(within);
    return 4 * within * (1 - fabsf(within));
}

// Ridges that run askew, so that no two feet stand level.
static bool find_ground(void* user, sn_vec3 from, float depth, sn_ground_hit* hit) {
    const pose_graph* graph = user;
    const float steepness = 0.03f;
    float slope, height = wave((from.x + from.z) / graph->size, &slope) * steepness * graph->size;
    *hit = (sn_ground_hit){height, {-slope * steepness, 1, -slope * steepness}};
    return height <= from.y && height >= from.y - depth;
}

void pose_graph_step(const pose_graph* graph, size_t index, float seconds, sn_pose* pose,
                     sn_mat4* placement) {
    member* own = &graph->members[index];
    own->way += seconds / 4;
    float slope, speed = 0.5f + 0.4f * wave(own->way, &slope); // never at either clip alone
    sn_animator_set(own->animator, "speed", speed, NULL);
    sn_animator_advance(own->animator, seconds);
    for (sn_animator_event event; sn_animator_take_event(own->animator, &event);) {
    }
    sn_vec3 place = {0, 0, own->way * graph->size};
    sn_ground_hit ground;
    find_ground((void*)graph, place, 0, &ground);
    place.y = ground.height;
    *placement = sn_mat4_from_transform(&(sn_transform){place, SN_QUAT_IDENTITY, {1, 1, 1}});
    sn_animator_compute_pose(own->animator, placement, pose);
}

// The first that takes any time and is neither of these, or else any.
static sn_clip_id find_other_clip(const sn_model* model, sn_clip_id first, sn_clip_id second) {
    for (sn_clip_id clip = {0}; sn_model_get_clip(model, clip); clip.index++) {
        if (clip.index != first.index && clip.index != second.index &&
            sn_model_get_clip(model, clip)->duration > 0) {
            return clip;
        }
    }
    return (sn_clip_id){0};
}

static void choose_clips(const sn_model* model, pose_graph_parts* parts) {
    sn_locomotion usual = SN_LOCOMOTION_INIT;
    sn_locomotion_find_clips(&usual, model);
    parts->slow = sn_model_find_clip(model, usual.walk[0] ? usual.walk : NULL);
    parts->fast = sn_model_find_clip(model, usual.run[0] ? usual.run : NULL);
    sn_clip_id* clips[] = {&parts->slow, &parts->fast, &parts->upper};
    for (size_t i = 0; i < SN_COUNT_OF(clips); i++) {
        *clips[i] = clips[i]->index == SN_NONE ? find_other_clip(model, parts->slow, parts->fast) : *clips[i];
    }
}

static bool can_be_foot(const sn_model* model, sn_node_id node) {
    for (int above = 0; above < 3 && node.index != SN_NONE; above++) {
        node = sn_model_get_node(model, node)->parent;
    }
    return node.index != SN_NONE;
}

// On each side the first joint named like a foot, or else the lowest. For the mask, the first spine or the
// like.
static void choose_joints(const sn_model* model, const sn_skin* skin, const sn_pose* rest,
                          pose_graph* graph) {
    pose_graph_parts* parts = &graph->parts;
    float lowest[2] = {INFINITY, INFINITY};
    sn_box box = SN_BOX_EMPTY;
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        sn_node_id joint = skin->joints[i];
        const char* name = sn_model_get_node(model, joint)->name;
        sn_mat4 matrix = sn_pose_compute_node(rest, NULL, joint);
        box = sn_box_add_point(box, sn_mat4_transform_point(&matrix, (sn_vec3){0, 0, 0}));
        float height = strcasestr(name, "foot") ? -INFINITY : matrix.m[13];
        size_t side = matrix.m[12] < 0;
        if (height < lowest[side] && can_be_foot(model, joint)) {
            lowest[side] = height;
            parts->feet[side] = joint;
        }
        if (parts->mask.index == SN_NONE && (strcasestr(name, "spine") || strcasestr(name, "chest"))) {
            parts->mask = joint;
        }
    }
    parts->mask = parts->mask.index == SN_NONE ? skin->joints[skin->joint_count > 1] : parts->mask;
    graph->size = sn_box_get_diagonal(box);
}

static sn_status choose_parts(pose_graph* graph, const sn_model* model, sn_diagnostic* error) {
    const sn_skin* skin = sn_model_get_skin(model, (sn_skin_id){0});
    sn_rig* rig = NULL;
    sn_pose* rest = NULL;
    sn_status status =
        sn_rig_create(model, &(sn_rig_options){sizeof(sn_rig_options), SN_ANIM_SCALAR}, &rig, error);
    if (status == SN_OK) {
        status = sn_pose_create(rig, &rest, error);
    }
    if (status == SN_OK && skin && skin->joint_count > 0) {
        choose_joints(model, skin, rest, graph);
        choose_clips(model, &graph->parts);
    }
    sn_pose_destroy(rest);
    sn_rig_destroy(rig);
    bool has_legs = graph->parts.feet[0].index != SN_NONE && graph->parts.feet[1].index != SN_NONE;
    if (status == SN_OK && (!has_legs || sn_model_get_counts(model)->clips == 0)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "--graph needs a clip, and a skin with two legs");
    }
    return status;
}

// By index, since a model's names may be missing or alike.
static const char* spell(uint32_t index, char digits[16]) {
    snprintf(digits, 16, "%010u", index);
    return digits;
}

static sn_status describe(const sn_model* model, const pose_graph_parts* parts, sn_graph** graph,
                          sn_diagnostic* error) {
    char digits[4][16];
    const char* slow = spell(parts->slow.index, digits[0]);
    const char* fast = spell(parts->fast.index, digits[1]);
    const sn_blend_clip gaits[] = {{slow, .x = 0}, {fast, .x = 1}};
    const sn_state move = {"move", .blend_count = 2, .blend = gaits, .x = "speed", .align = true};
    const sn_state act = {"act", .clip = spell(parts->upper.index, digits[2])};
    const sn_branch upper = {.joint = spell(parts->mask.index, digits[3]), .weight = 1};
    const sn_anim_layer layers[] = {{1, .states = &move}, {1, &act, .mask_count = 1, .mask = &upper}};
    const sn_clip_event steps[] = {{"step", .clip = slow, .time = 0}, {"step", .clip = fast, .time = 0}};
    sn_graph_options options = SN_GRAPH_OPTIONS_INIT;
    options.parameter_count = 1;
    options.parameters = &(sn_parameter){.name = "speed"};
    options.layer_count = SN_COUNT_OF(layers);
    options.layers = layers;
    options.event_count = SN_COUNT_OF(steps);
    options.events = steps;
    return sn_graph_create(model, &options, graph, error);
}

static sn_status add_member(pose_graph* graph, const sn_model* model, const sn_graph* shared,
                            sn_diagnostic* error) {
    member* added = &graph->members[graph->count++];
    added->way = (float)fmod(graph->count * M_SQRT2, 1.0); // an irrational step spreads them evenly
    sn_status status = sn_animator_create(model, shared, &added->animator, error);
    if (status != SN_OK) {
        return status;
    }
    sn_animator_advance(added->animator, fmod(graph->count * M_PI, 10.0));
    sn_feet_goal feet = SN_FEET_GOAL_INIT;
    feet.legs[0].foot = graph->parts.feet[0];
    feet.legs[1].foot = graph->parts.feet[1];
    feet.ground = (sn_ground_probe){find_ground, graph};
    return sn_animator_set_feet(added->animator, &feet, error);
}

sn_status pose_graph_open(pose_graph* graph, sn_context* context, const sn_model* model, sn_clip_id upper,
                          uint32_t count, sn_diagnostic* error) {
    *graph = (pose_graph){.context = context,
                          .parts = {.upper = upper, .mask = {SN_NONE}, .feet = {{SN_NONE}, {SN_NONE}}},
                          .members = sn_alloc(context, count, sizeof(member))};
    sn_graph* shared = NULL;
    sn_status status = graph->members ? choose_parts(graph, model, error) : sn_fail_memory(error);
    if (status == SN_OK) {
        status = describe(model, &graph->parts, &shared, error);
    }
    while (status == SN_OK && graph->count < count) {
        status = add_member(graph, model, shared, error);
    }
    sn_graph_release(shared);
    return status;
}

void pose_graph_close(pose_graph* graph) {
    for (uint32_t i = 0; i < graph->count; i++) {
        sn_animator_destroy(graph->members[i].animator);
    }
    sn_free(graph->context, graph->members);
}
