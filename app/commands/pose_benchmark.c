// Timing frames of sampling, blending, local to world and palettes, and checking what they produced.
#include "commands/pose_benchmark.h"

#include "base/diagnostic.h"
#include "base/memory.h"
#include "base/system.h"
#include "commands/commands.h"
#include "commands/exact_pose.h"

#include <math.h>

#define FRAME_SECONDS (1.0 / 60.0)
#define BLEND_WEIGHT 0.4f
#define GOLDEN_RATIO 0.6180339887498949 // its multiples spread evenly over a clip

// A round takes a millisecond or two: long for the clock, and short enough that some run undisturbed.
#define JOINTS_PER_ROUND 200000u
#define JOINTS_PER_RANGE 1000u
#define MIN_ROUNDS 3u
#define MAX_ROUNDS 256u
#define TIME_LIMIT_SECONDS 0.5

typedef struct play {
    sn_playback playback;
    float duration;
    uint32_t seed;
} play;

typedef struct workspace {
    sn_pose* poses[2];
    sn_mat4* world;
} workspace;

typedef struct benchmark {
    sn_context* context;
    const sn_model* model;
    pose_benchmark_settings settings;
    sn_rig* rig;
    uint32_t skin_count;
    uint32_t joint_count;
    uint32_t plays_per_instance;
    play* plays;           // [instance][play]
    sn_mat4* matrices;     // [instance][joint]: palettes, or world matrices where there is no skin
    workspace* workspaces; // one a thread
    pose_graph graph;
} benchmark;

static void advance(const benchmark* bench, play* next) {
    if (bench->settings.random) {
        next->seed = next->seed * 1664525u + 1013904223u;
        next->playback.time = (float)(next->seed >> 8) * 0x1p-24f * next->duration;
    } else {
        sn_playback_advance(&next->playback, bench->model, FRAME_SECONDS);
    }
}

static void play_clips(const benchmark* bench, size_t instance, workspace work) {
    play* plays = bench->plays + instance * bench->plays_per_instance;
    for (uint32_t index = 0; index < bench->plays_per_instance; index++) {
        advance(bench, &plays[index]);
        sn_pose_sample(work.poses[index], plays[index].playback.clip, (float)plays[index].playback.time);
    }
    if (bench->settings.blend) {
        sn_pose_blend(work.poses[0], work.poses[0], work.poses[1], BLEND_WEIGHT);
    }
}

static void pose_instances(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    const benchmark* bench = data;
    workspace work = bench->workspaces[worker];
    sn_mat4 placement = SN_MAT4_IDENTITY;
    for (size_t instance = begin; instance < end; instance++) {
        if (bench->settings.graph) {
            pose_graph_step(&bench->graph, instance, (float)FRAME_SECONDS, work.poses[0], &placement);
        } else {
            play_clips(bench, instance, work);
        }
        sn_mat4* matrices = bench->matrices + instance * bench->joint_count;
        sn_pose_compute_world(work.poses[0], &placement, bench->skin_count > 0 ? work.world : matrices);
        for (sn_skin_id skin = {0}; skin.index < bench->skin_count; skin.index++) {
            sn_rig_compute_palette(bench->rig, skin, work.world, matrices);
            matrices += sn_model_get_skin(bench->model, skin)->joint_count;
        }
    }
}

// Returns nanoseconds a joint.
static double time_round(benchmark* bench) {
    uint32_t instance_count = bench->settings.instance_count;
    uint64_t joints_per_frame = (uint64_t)instance_count * bench->joint_count;
    uint64_t frame_count = SN_MAX(JOINTS_PER_ROUND / joints_per_frame, 1);
    uint32_t grain = SN_MAX(JOINTS_PER_RANGE / bench->joint_count, 1);
    double start = sn_clock_get_seconds();
    for (uint64_t frame = 0; frame < frame_count; frame++) {
        sn_context_parallel_for(bench->context, instance_count, grain, pose_instances, bench);
    }
    return (sn_clock_get_seconds() - start) * 1e9 / (double)(frame_count * joints_per_frame);
}

static void time_rounds(benchmark* bench, pose_benchmark_result* result) {
    time_round(bench); // starts the threads, and maps the pages
    double samples[MAX_ROUNDS];
    uint32_t count = 0;
    double deadline = sn_clock_get_seconds() + TIME_LIMIT_SECONDS;
    while (count < MIN_ROUNDS || (count < MAX_ROUNDS && sn_clock_get_seconds() < deadline)) {
        samples[count++] = time_round(bench);
    }
    result->ns_per_joint = get_percentile(samples, count, 0.0);
    result->median_ns_per_joint = get_percentile(samples, count, 0.5);
}

static double measure_instance_error(const benchmark* bench, size_t instance, exact_pose* exact[2]) {
    const play* plays = bench->plays + instance * bench->plays_per_instance;
    exact_pose_sample(exact[0], plays[0].playback.clip, (float)plays[0].playback.time);
    if (bench->settings.blend) {
        exact_pose_sample(exact[1], plays[1].playback.clip, (float)plays[1].playback.time);
        exact_pose_blend(exact[0], exact[1], BLEND_WEIGHT);
    }
    const sn_mat4* found = bench->matrices + instance * bench->joint_count;
    double largest = 0.0;
    for (sn_node_id node = {0}; bench->skin_count == 0 && node.index < bench->joint_count; node.index++) {
        largest = fmax(largest, exact_pose_measure_error(exact[0], node, NULL, found++));
    }
    for (sn_skin_id id = {0}; id.index < bench->skin_count; id.index++) {
        const sn_skin* skin = sn_model_get_skin(bench->model, id);
        for (uint32_t joint = 0; joint < skin->joint_count; joint++) {
            largest = fmax(largest, exact_pose_measure_error(exact[0], skin->joints[joint],
                                                             &skin->inverse_binds[joint], found++));
        }
    }
    return largest;
}

// Checks the last frame that was timed. False if memory ran out.
static bool measure_error(const benchmark* bench, pose_benchmark_result* result) {
    exact_pose* exact[2] = {exact_pose_create(bench->model), exact_pose_create(bench->model)};
    bool made = exact[0] && exact[1];
    for (size_t instance = 0; made && instance < bench->settings.instance_count; instance++) {
        result->max_error = fmax(result->max_error, measure_instance_error(bench, instance, exact));
    }
    exact_pose_destroy(exact[0]);
    exact_pose_destroy(exact[1]);
    return made;
}

// The next that takes any time: still poses would flatter the figure. `clip` itself if there is no other.
static sn_clip_id get_next_clip(const sn_model* model, sn_clip_id clip) {
    uint32_t count = sn_model_get_counts(model)->clips;
    for (uint32_t step = 1; step < count; step++) {
        sn_clip_id next = {(clip.index + step) % count};
        if (sn_model_get_clip(model, next)->duration > 0.0f) {
            return next;
        }
    }
    return clip;
}

static void start_plays(benchmark* bench) {
    sn_clip_id clip = bench->settings.clip;
    size_t count = (size_t)bench->settings.instance_count * bench->plays_per_instance;
    for (size_t index = 0; index < count; index++) {
        const sn_clip* content = sn_model_get_clip(bench->model, clip);
        double phase = fmod((double)(index + 1) * GOLDEN_RATIO, 1.0);
        play* next = &bench->plays[index];
        *next = (play){SN_PLAYBACK_INIT, content ? content->duration : 0.0f, (uint32_t)(phase * UINT32_MAX)};
        next->playback.clip = clip;
        next->playback.time = phase * (double)next->duration;
        bool ends_instance = (index + 1) % bench->plays_per_instance == 0;
        clip = ends_instance && !bench->settings.mixed ? bench->settings.clip
                                                       : get_next_clip(bench->model, clip);
    }
}

// False if memory ran out.
static bool allocate(benchmark* bench) {
    sn_context* context = bench->context;
    uint32_t thread_count = sn_context_get_thread_count(context);
    size_t instance_count = bench->settings.instance_count;
    bench->plays = sn_alloc(context, instance_count, bench->plays_per_instance * sizeof(play));
    bench->matrices = sn_alloc(context, instance_count, bench->joint_count * sizeof(sn_mat4));
    bench->workspaces = sn_alloc_zeroed(context, thread_count, sizeof(workspace));
    bool done = bench->plays && bench->matrices && bench->workspaces;
    for (uint32_t thread = 0; done && thread < thread_count; thread++) {
        workspace* work = &bench->workspaces[thread];
        work->world = sn_alloc(context, sn_model_get_counts(bench->model)->nodes, sizeof(sn_mat4));
        done = work->world && sn_pose_create(bench->rig, &work->poses[0], NULL) == SN_OK &&
               sn_pose_create(bench->rig, &work->poses[1], NULL) == SN_OK;
    }
    return done;
}

static void release(benchmark* bench) {
    for (uint32_t thread = 0; bench->workspaces && thread < sn_context_get_thread_count(bench->context);
         thread++) {
        sn_pose_destroy(bench->workspaces[thread].poses[0]);
        sn_pose_destroy(bench->workspaces[thread].poses[1]);
        sn_free(bench->context, bench->workspaces[thread].world);
    }
    sn_free(bench->context, bench->workspaces);
    sn_free(bench->context, bench->matrices);
    sn_free(bench->context, bench->plays);
    sn_rig_destroy(bench->rig);
}

static uint32_t count_joints(const sn_model* model) {
    const sn_model_counts* counts = sn_model_get_counts(model);
    uint32_t joint_count = 0;
    for (sn_skin_id skin = {0}; skin.index < counts->skins; skin.index++) {
        joint_count += sn_model_get_skin(model, skin)->joint_count;
    }
    return joint_count;
}

static sn_status time_graph(benchmark* bench, pose_benchmark_result* result, sn_diagnostic* error) {
    sn_status status = pose_graph_open(&bench->graph, bench->context, bench->model, bench->settings.clip,
                                       bench->settings.instance_count, error);
    if (status == SN_OK) {
        time_rounds(bench, result);
        result->parts = bench->graph.parts;
    }
    pose_graph_close(&bench->graph);
    return status;
}

sn_status pose_benchmark_run(sn_context* context, const sn_model* model,
                             const pose_benchmark_settings* settings, pose_benchmark_result* result,
                             sn_diagnostic* error) {
    const sn_model_counts* counts = sn_model_get_counts(model);
    uint32_t joint_count = count_joints(model);
    benchmark bench = {.context = context,
                       .model = model,
                       .settings = *settings,
                       .skin_count = joint_count > 0 ? counts->skins : 0,
                       .joint_count = joint_count > 0 ? joint_count : counts->nodes,
                       .plays_per_instance = settings->blend ? 2 : 1};
    if (bench.joint_count == 0 || settings->instance_count == 0) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "there are no nodes to pose");
    }
    sn_rig_options options = SN_RIG_OPTIONS_INIT;
    options.path = settings->path;
    sn_status status = sn_rig_create(model, &options, &bench.rig, error);
    if (status != SN_OK) {
        return status;
    }
    *result = (pose_benchmark_result){.path_name = sn_rig_get_path_name(bench.rig),
                                      .joint_count = bench.joint_count};
    bool done = allocate(&bench);
    if (done && settings->graph) {
        status = time_graph(&bench, result, error);
    } else if (done) {
        start_plays(&bench);
        time_rounds(&bench, result);
        done = measure_error(&bench, result);
    }
    release(&bench);
    return done ? status : sn_fail_memory(error);
}
