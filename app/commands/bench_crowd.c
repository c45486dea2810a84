// sinew bench crowd: whole frames of a grid of animated instances.
#include "commands/commands.h"

#include "base/memory.h"
#include "base/system.h"
#include "stage.h"

#include <inttypes.h>
#include <math.h>

enum {
    CAMERA_OVERVIEW,
    CAMERA_EYE
};
enum {
    WARM_UP_FRAMES = 5
};

#define SPACING 0.7f
#define SECONDS_PER_FRAME (1.0 / 60)

// What is timed in each frame, in milliseconds.
enum {
    FRAME,
    ANIMATE,
    EXTRACT,
    SUBMIT,
    GPU,
    GPU_UPLOAD,
    GPU_FORWARD,
    GPU_OUTPUT,
    TIMING_COUNT
};
static const char* const timing_keys[TIMING_COUNT] = {"frame_ms",       "animate_ms",   "extract_ms",
                                                      "submit_ms",      "gpu_ms",       "gpu_upload_ms",
                                                      "gpu_forward_ms", "gpu_output_ms"};

typedef struct crowd_bench {
    subject model;
    stage stage;
    uint32_t count, frame_count, camera;
    bool blend, no_lod, shadows, as_json;
    double* samples; // [timing][frame]
} crowd_bench;

static uint32_t get_grid_side(const crowd_bench* bench) {
    return (uint32_t)ceil(sqrt(bench->count));
}

// Steps of the golden ratio spread the phases evenly, with no two alike.
static sn_playback get_playback(const crowd_bench* bench, uint32_t index, uint32_t clip_offset) {
    const sn_model* model = bench->model.model;
    uint32_t clip_count = sn_model_get_counts(model)->clips;
    sn_playback playback = SN_PLAYBACK_INIT;
    if (clip_count > 0) {
        uint32_t first = bench->model.clip.index == SN_NONE ? index : bench->model.clip.index;
        playback.clip.index = (first + clip_offset) % clip_count;
        playback.time = fmod(0.6180339887498949 * index + 0.5 * clip_offset, 1) *
                        sn_model_get_clip(model, playback.clip)->duration;
    }
    return playback;
}

// `rest` bounds the model. Each instance stands on the ground, centred on its point of the grid.
static sn_status fill_grid(crowd_bench* bench, sn_box rest, sn_diagnostic* error) {
    sn_vec3 sides = sn_vec3_sub(rest.max, rest.min), center = sn_box_get_center(rest);
    float scale = 1 / fmaxf(sides.x, fmaxf(sides.y, sides.z));
    uint32_t side = get_grid_side(bench);
    float middle = (float)(side - 1) / 2;

    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = bench->model.model;
    options.model_scene = bench->model.model_scene;
    options.transform.scale = (sn_vec3){scale, scale, scale};
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && i < bench->count; i++) {
        uint32_t row = i / side, column = i % side;
        options.transform.translation =
            (sn_vec3){((float)column - middle) * SPACING - center.x * scale, -rest.min.y * scale,
                      (middle - (float)row) * SPACING - center.z * scale};
        options.animation.first = get_playback(bench, i, 0);
        if (bench->blend) {
            options.animation.second = get_playback(bench, i, 1);
            options.animation.blend = 0.5f;
        }
        status = sn_scene_add(bench->model.scene, &options, NULL, error);
    }
    return status;
}

static void place_camera(crowd_bench* bench) {
    float width = (float)get_grid_side(bench) * SPACING;
    bool overview = bench->camera == CAMERA_OVERVIEW;
    sn_vec3 eye = overview ? (sn_vec3){0, 0.62f * width + 1, 0.95f * width + 1.5f}
                           : (sn_vec3){0, 1.4f, width / 2 + 0.9f};
    sn_vec3 target = overview ? (sn_vec3){0, 0, 0.08f * width} : (sn_vec3){0, 0, eye.z - 4};
    bench->stage.view.eye = isnan(bench->stage.eye.x) ? eye : bench->stage.eye;
    bench->stage.view.target = isnan(bench->stage.target.x) ? target : bench->stage.target;
}

static sn_status time_frame(crowd_bench* bench, double timings[TIMING_COUNT], sn_diagnostic* error) {
    stage* s = &bench->stage;
    double start = sn_clock_get_seconds();
    sn_scene_update(bench->model.scene, SECONDS_PER_FRAME);
    double animated = sn_clock_get_seconds();
    sn_status status = sn_scene_extract(bench->model.scene, &s->view, s->frame, error);
    double extracted = sn_clock_get_seconds();
    if (status == SN_OK) {
        status = sn_renderer_draw(s->renderer, s->frame, error);
    }
    double submitted = sn_clock_get_seconds();
    if (status == SN_OK) {
        status = sn_renderer_wait(s->renderer, error);
    }
    timings[FRAME] = 1000 * (sn_clock_get_seconds() - start);
    timings[ANIMATE] = 1000 * (animated - start);
    timings[EXTRACT] = 1000 * (extracted - animated);
    timings[SUBMIT] = 1000 * (submitted - extracted);
    const sn_renderer_stats* stats = sn_renderer_get_stats(s->renderer);
    timings[GPU] = stats->gpu_ms;
    return status;
}

static sn_status time_frames(crowd_bench* bench, sn_diagnostic* error) {
    bench->samples = sn_alloc(bench->model.context, bench->frame_count, TIMING_COUNT * sizeof(double));
    sn_status status = bench->samples ? SN_OK : sn_fail_memory(error);
    for (uint32_t frame = 0; status == SN_OK && frame < WARM_UP_FRAMES + bench->frame_count; frame++) {
        double timings[TIMING_COUNT];
        status = time_frame(bench, timings, error);
        for (size_t i = 0; frame >= WARM_UP_FRAMES && i < TIMING_COUNT; i++) {
            bench->samples[i * bench->frame_count + frame - WARM_UP_FRAMES] = timings[i];
        }
    }
    return status;
}

static float get_timing(const crowd_bench* bench, size_t timing, double share) {
    return (float)get_percentile(bench->samples + timing * bench->frame_count, bench->frame_count, share);
}

static void write_results(const crowd_bench* bench, const sn_frame_stats* frame,
                          const sn_renderer_stats* renderer) {
    sn_json_writer json = {.stream = stdout};
    sn_json_begin_object(&json, NULL);
    sn_json_write_string(&json, "device", renderer->device);
    sn_json_write_string(&json, "backend", renderer->backend);
    sn_json_write_string(&json, "raster", "hardware");
    sn_json_write_bool(&json, "baseline", bench->stage.renderer_options.unbatched);
    sn_json_write_integer(&json, "threads", sn_context_get_thread_count(bench->model.context));
    sn_json_write_integer(&json, "count", bench->count);
    sn_json_write_integer(&json, "visible", frame->entities);
    sn_json_write_integer(&json, "triangles", (int64_t)frame->triangles);
    sn_json_write_integer(&json, "draws", renderer->draw_count);
    for (size_t i = 0; i < TIMING_COUNT; i++) {
        sn_json_write_float(&json, timing_keys[i], get_timing(bench, i, 0.5));
    }
    sn_json_write_float(&json, "p99_ms", get_timing(bench, FRAME, 0.99));
    sn_json_write_float(&json, "gpu_mib", (float)renderer->gpu_bytes / (1 << 20));
    sn_json_end_object(&json);
}

static void print_results(const crowd_bench* bench, const sn_frame_stats* frame,
                          const sn_renderer_stats* renderer) {
    printf("%s (%s), %.0f MiB\n", make_safe(renderer->device).text, renderer->backend,
           (double)renderer->gpu_bytes / (1 << 20));
    printf("%u instances, %u visible; triangles: %" PRIu64 ", draws: %u\n", bench->count, frame->entities,
           frame->triangles, renderer->draw_count);
    for (size_t i = 0; i < TIMING_COUNT; i++) {
        printf("%-15s %8.3f\n", timing_keys[i], get_timing(bench, i, 0.5));
    }
    printf("%-15s %8.3f\n", "p99_ms", get_timing(bench, FRAME, 0.99));
}

static exit_status measure(crowd_bench* bench, const char* file) {
    if (bench->shadows) {
        return report_error(EXIT_FAULT, "this version casts no shadows; leave out --shadows");
    }
    sn_measure rest;
    exit_status status = stage_open(&bench->stage, &bench->model, file);
    if (status == EXIT_DONE) {
        status = subject_place(&bench->model, &rest);
    }
    if (status != EXIT_DONE) {
        return status;
    }
    if (sn_box_get_diagonal(rest.bounds) == 0) {
        return report_error(EXIT_FAULT, "%s has nothing to draw in this scene", file);
    }
    sn_scene_remove(bench->model.scene, bench->model.entity);
    place_camera(bench);

    sn_diagnostic error;
    sn_status timed = fill_grid(bench, rest.bounds, &error);
    if (timed == SN_OK) {
        timed = time_frames(bench, &error);
    }
    if (timed == SN_OK) {
        (bench->as_json ? write_results : print_results)(bench, sn_frame_get_stats(bench->stage.frame),
                                                         sn_renderer_get_stats(bench->stage.renderer));
    }
    sn_free(bench->model.context, bench->samples);
    return report_status(timed == SN_OK && bench->stage.output ? stage_save(&bench->stage, &error) : timed,
                         &error);
}

exit_status run_bench_crowd(int argc, char** argv) {
    cli line = {
        .command = "bench crowd",
        .operands = "FILE",
        .about = "Measures the median time of whole frames of a grid of instances, each with its own phase "
                 "and clip:\n"
                 "animation, upload, drawing and the wait for the GPU. By default a frame is 1920x1080 at 45 "
                 "degrees,\n"
                 "with one sample a pixel.",
        .examples = "sinew bench crowd CesiumMan.gltf --count 10000 -o last.png\n"
                    "sinew bench crowd Fox.gltf --camera eye --blend --baseline --json",
        .needs_file = true,
    };
    crowd_bench bench = {.count = 1000, .frame_count = 60};
    stage* s = &bench.stage;
    cli_add_count(&line, "count", &bench.count, 1, 100000000, "Instances (default: 1000)");
    cli_add_count(&line, "frames", &bench.frame_count, 1, 1000000, "Frames to time (default: 60)");
    cli_add_choice(&line, "camera", "overview|eye", &bench.camera,
                   "From above, or among them (default: overview)");
    cli_add_flag(&line, "blend", &bench.blend, "Blend two clips on each instance");
    cli_add_flag(&line, "no-lod", &bench.no_lod, "Draw every triangle; this version always does");
    cli_add_flag(&line, "shadows", &bench.shadows, "Cast shadows; not in this version");
    cli_add_flag(&line, "baseline", &s->renderer_options.unbatched,
                 "One upload and one draw for each instance");
    cli_add_flag(&line, "json", &bench.as_json, "Print JSON");
    stage_add_output_option(s, &line, "Save the last frame");
    subject_add_threads_option(&bench.model, &line, "Threads that animate (default: one a processor)");
    subject_add_options(&bench.model, &line);
    stage_add_options(s, &line);
    s->view.width = 1920;
    s->view.height = 1080;
    s->fov_degrees = 45;
    s->renderer_options.sample_count = 1;
    exit_status status;
    if (cli_parse(&line, argc, argv, &status)) {
        status = measure(&bench, line.file);
    }
    stage_close(s);
    subject_close(&bench.model);
    return status;
}
