// Bringing the clips of a blend into phase: each is shifted to where its joints' swing agrees best with the
// first clip's.
#include "anim/graph/graph.h"

#include <math.h>

#define PHASES 64u

typedef struct tracer {
    sn_pose* pose;
    sn_mat4* world;
    size_t node_count;
} tracer;

// Writes where each node is at each phase and at the end, less its steady travel and its mean.
static void trace_swing(const tracer* tools, const sn_graph_clip* clip, sn_vec3* swing) {
    size_t count = tools->node_count;
    for (size_t phase = 0; phase <= PHASES; phase++) {
        sn_pose_sample(tools->pose, clip->id, clip->duration * ((float)phase / PHASES));
        sn_pose_compute_world(tools->pose, NULL, tools->world);
        for (size_t node = 0; node < count; node++) {
            swing[phase * count + node] = sn_mat4_transform_point(&tools->world[node], (sn_vec3){0, 0, 0});
        }
    }
    for (sn_vec3* places = swing; places < swing + count; places++) {
        sn_vec3 travel = sn_vec3_sub(places[PHASES * count], places[0]);
        sn_vec3 mean = {0, 0, 0};
        for (size_t phase = 0; phase < PHASES; phase++) {
            places[phase * count] =
                sn_vec3_sub(places[phase * count], sn_vec3_scale(travel, (float)phase / PHASES));
            mean = sn_vec3_add(mean, sn_vec3_scale(places[phase * count], 1.0f / PHASES));
        }
        for (size_t phase = 0; phase < PHASES; phase++) {
            places[phase * count] = sn_vec3_sub(places[phase * count], mean);
        }
    }
}

static uint32_t find_shift(const sn_vec3* first, const sn_vec3* other, size_t node_count) {
    uint32_t best = 0;
    double best_agreement = 0.0;
    for (uint32_t shift = 0; shift < PHASES; shift++) {
        double agreement = 0.0;
        for (size_t phase = 0; phase < PHASES; phase++) {
            const sn_vec3* shifted = other + (phase + shift) % PHASES * node_count;
            for (size_t node = 0; node < node_count; node++) {
                agreement += sn_vec3_dot(first[phase * node_count + node], shifted[node]);
            }
        }
        if (agreement > best_agreement) {
            best_agreement = agreement;
            best = shift;
        }
    }
    return best;
}

bool sn_graph_align(const sn_rig* rig, sn_graph_state* state) {
    sn_context* context = rig->model->context;
    size_t count = rig->node_count;
    tracer tools = {.world = sn_alloc(context, count, sizeof(sn_mat4)), .node_count = count};
    sn_vec3* first = sn_alloc(context, count, (PHASES + 1) * sizeof *first);
    sn_vec3* other = sn_alloc(context, count, (PHASES + 1) * sizeof *other);
    bool done = tools.world && first && other && sn_pose_create(rig, &tools.pose, NULL) == SN_OK;
    if (done) {
        trace_swing(&tools, &state->clips[0], first);
    }
    for (uint32_t i = 1; done && i < state->clip_count; i++) {
        trace_swing(&tools, &state->clips[i], other);
        float shift = (float)find_shift(first, other, count) / PHASES;
        state->clips[i].phase = fmodf(state->clips[0].phase + shift, 1.0f);
    }
    sn_pose_destroy(tools.pose);
    sn_free(context, tools.world);
    sn_free(context, first);
    sn_free(context, other);
    return done;
}
