// sinew bench pose: animation on the processor, for many instances of one model.
#include "commands/commands.h"

#include "commands/pose_benchmark.h"
#include "subject.h"

static void write_parts(sn_json_writer* json, const sn_model* model, const pose_graph_parts* parts) {
    sn_json_begin_object(json, "graph");
    sn_json_write_string(json, "slow", sn_model_get_clip(model, parts->slow)->name);
    sn_json_write_string(json, "fast", sn_model_get_clip(model, parts->fast)->name);
    sn_json_write_string(json, "layer", sn_model_get_clip(model, parts->upper)->name);
    sn_json_write_string(json, "mask", sn_model_get_node(model, parts->mask)->name);
    sn_json_write_string(json, "left_foot", sn_model_get_node(model, parts->feet[0])->name);
    sn_json_write_string(json, "right_foot", sn_model_get_node(model, parts->feet[1])->name);
    sn_json_end_object(json);
}

static void write_result(const subject* s, const pose_benchmark_settings* settings,
                         const pose_benchmark_result* result) {
    sn_json_writer json = {.stream = stdout};
    sn_json_begin_object(&json, NULL);
    sn_json_write_string(&json, "path", result->path_name);
    sn_json_write_integer(&json, "threads", s->thread_count);
    sn_json_write_integer(&json, "count", settings->instance_count);
    sn_json_write_integer(&json, "joints", result->joint_count);
    sn_json_write_float(&json, "ns_per_joint", (float)result->ns_per_joint);
    sn_json_write_float(&json, "median_ns_per_joint", (float)result->median_ns_per_joint);
    if (settings->graph) {
        write_parts(&json, s->model, &result->parts);
    } else {
        sn_json_write_float(&json, "max_error", (float)result->max_error);
    }
    sn_json_end_object(&json);
}

static exit_status measure(const subject* s, pose_benchmark_settings settings, bool as_json) {
    if (settings.graph) {
        settings.clip = s->clip;
    } else if (sn_model_get_counts(s->model)->clips == 0) {
        report_warning("%s has no clip, so this measures its rest pose", s->name);
    } else {
        settings.clip.index = s->clip.index == SN_NONE ? 0 : s->clip.index;
    }
    pose_benchmark_result result;
    sn_diagnostic error;
    sn_status status = pose_benchmark_run(s->context, s->model, &settings, &result, &error);
    if (status == SN_OK && as_json) {
        write_result(s, &settings, &result);
    } else if (status == SN_OK) {
        printf("%.2f ns a joint at best; median %.2f (instances: %u, joints: %u, threads: %u, code: %s)\n",
               result.ns_per_joint, result.median_ns_per_joint, settings.instance_count, result.joint_count,
               s->thread_count, result.path_name);
        if (!settings.graph) {
            printf("Largest error against double precision: %.1e\n", result.max_error);
        }
    }
    return report_status(status, &error);
}

exit_status run_bench_pose(int argc, char** argv) {
    cli line = {
        .command = "bench pose",
        .operands = "FILE",
        .about =
            "Measures sampling, local-to-world and skin matrices for many instances, each at its own time.\n"
            "Without --clip they play the first clip. With --graph, --clip is that of the masked layer.",
        .examples = "sinew bench pose Fox.gltf --clip Walk --blend\n"
                    "sinew bench pose Knight.glb --graph\n"
                    "sinew bench pose Knight.glb --mixed --threads 2 --json",
        .needs_file = true,
    };
    subject s = {.thread_count = 1};
    pose_benchmark_settings settings = {.instance_count = 1000, .clip = {SN_NONE}};
    bool scalar = false, portable = false, as_json = false;
    subject_add_options(&s, &line);
    subject_add_threads_option(&s, &line, "Threads that pose (default: 1)");
    cli_add_count(&line, "count", &settings.instance_count, 1, 10000000, "Instances (default: 1000)");
    cli_add_flag(&line, "blend", &settings.blend, "Blend each instance's clip with the next clip");
    cli_add_flag(&line, "random", &settings.random, "Jump to a new time each frame");
    cli_add_flag(&line, "mixed", &settings.mixed, "Give the instances the model's clips in turn");
    cli_add_flag(&line, "graph", &settings.graph,
                 "Play animators: a blend space, a masked layer and foot IK");
    cli_add_flag(&line, "scalar", &scalar, "Use the plain version, a joint at a time");
    cli_add_flag(&line, "portable", &portable, "Use only the SIMD that every processor has");
    cli_add_flag(&line, "json", &as_json, "Print JSON");
    exit_status status;
    if (!cli_parse(&line, argc, argv, &status)) {
        return status;
    }
    if (scalar && portable) {
        return report_error(EXIT_USAGE, "--scalar and --portable exclude each other");
    }
    if (settings.graph && (settings.blend || settings.random || settings.mixed)) {
        return report_error(EXIT_USAGE, "--graph excludes --blend, --random and --mixed");
    }
    settings.path = scalar ? SN_ANIM_SCALAR : portable ? SN_ANIM_PORTABLE : SN_ANIM_FASTEST;
    status = subject_load(&s, line.file);
    if (status == EXIT_DONE) {
        status = measure(&s, settings, as_json);
    }
    subject_close(&s);
    return status;
}
