// sinew bench crowd: whole frames of a grid of animated instances.
#include "commands/commands.h"

#include "base/memory.h"
#include "base/system.h"
#include "grid.h"

#include <sinew/crowd.h>

#include <inttypes.h>

enum {
    WARM_UP_FRAMES = 12 // enough for the staging memory of the first upload to be given back
};

#define SECONDS_PER_FRAME (1.0 / 60)

// What is timed in each frame, in milliseconds.
enum {
    FRAME,
    ANIMATE,
    EXTRACT,
    SUBMIT,
    GPU,
    FIRST_PASS, // then one for each sn_pass
    TIMING_COUNT = FIRST_PASS + SN_PASS_COUNT
};
static const char* const timing_keys[TIMING_COUNT] = {
    "frame_ms",      "animate_ms",     "extract_ms",     "submit_ms",     "gpu_ms",         "gpu_upload_ms",
    "gpu_pose_ms",   "gpu_list_ms",    "gpu_raster_ms",  "gpu_shade_ms",  "gpu_forward_ms", "gpu_output_ms",
    "gpu_lights_ms", "gpu_shadows_ms", "gpu_effects_ms", "gpu_overlay_ms"};

typedef struct crowd_bench {
    subject model;
    stage stage;
    grid grid;
    uint32_t frame_count, camera, light_count;
    bool entities, no_lod, steers, as_json;
    double* samples;          // [timing][frame]
    sn_transform* transforms; // of the members, if they are steered
} crowd_bench;

static bool has_entities(const crowd_bench* bench) {
    return bench->entities || bench->stage.renderer_options.unbatched;
}

static sn_status time_frame(crowd_bench* bench, double timings[TIMING_COUNT], sn_diagnostic* error) {
    stage* s = &bench->stage;
    double start = sn_clock_get_seconds();
    sn_status status = bench->steers ? sn_scene_move_members(bench->model.scene, bench->model.entity, 0,
                                                             bench->grid.count, bench->transforms, error)
                                     : SN_OK;
    sn_scene_update(bench->model.scene, SECONDS_PER_FRAME);
    double animated = sn_clock_get_seconds();
    if (status == SN_OK) {
        status = stage_extract(s, bench->model.scene, error);
    }
    double extracted = sn_clock_get_seconds();
    if (status == SN_OK) {
        status = stage_submit(s, error);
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
    for (int pass = 0; pass < SN_PASS_COUNT; pass++) {
        timings[FIRST_PASS + pass] = stats->pass_ms[pass];
    }
    return status;
}

static sn_status time_frames(crowd_bench* bench, sn_diagnostic* error) {
    bench->samples = sn_alloc(bench->model.context, bench->frame_count, TIMING_COUNT * sizeof(double));
    if (bench->steers) {
        bench->transforms = grid_copy_transforms(&bench->grid);
    }
    sn_status status =
        bench->samples && (bench->transforms || !bench->steers) ? SN_OK : sn_fail_memory(error);
    for (uint32_t frame = 0; status == SN_OK && frame < WARM_UP_FRAMES + bench->frame_count; frame++) {
        if (bench->steers) {
            grid_steer(&bench->grid, frame * SECONDS_PER_FRAME, bench->transforms);
        }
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

static const char* get_raster_name(const sn_renderer_stats* renderer) {
    return renderer->raster == SN_RASTER_COMPUTE ? "compute" : "hardware";
}

static void write_results(const crowd_bench* bench, const sn_frame_stats* frame,
                          const sn_renderer_stats* renderer) {
    sn_json_writer json = {.stream = stdout};
    sn_json_begin_object(&json, NULL);
    sn_json_write_string(&json, "device", renderer->device);
    sn_json_write_string(&json, "backend", renderer->backend);
    sn_json_write_string(&json, "raster", get_raster_name(renderer));
    sn_json_write_bool(&json, "lod", bench->stage.lod_pixels > 0 && !has_entities(bench));
    sn_json_write_bool(&json, "baseline", bench->stage.renderer_options.unbatched);
    sn_json_write_bool(&json, "entities", has_entities(bench));
    sn_json_write_bool(&json, "steer", bench->steers);
    sn_json_write_integer(&json, "threads", sn_context_get_thread_count(bench->model.context));
    sn_json_write_integer(&json, "count", bench->grid.count);
    sn_json_write_integer(&json, "lights", bench->light_count);
    sn_json_write_integer(&json, "shadow_maps", sn_frame_get_stats(bench->stage.frame)->shadow_maps);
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
    printf("%s (%s, %s rasteriser), %.0f MiB\n", make_safe(renderer->device).text, renderer->backend,
           get_raster_name(renderer), (double)renderer->gpu_bytes / (1 << 20));
    printf("%u instances, %u visible; triangles: %" PRIu64 ", draws: %u\n", bench->grid.count,
           frame->entities, frame->triangles, renderer->draw_count);
    for (size_t i = 0; i < TIMING_COUNT; i++) {
        printf("%-15s %8.3f\n", timing_keys[i], get_timing(bench, i, 0.5));
    }
    printf("%-15s %8.3f\n", "p99_ms", get_timing(bench, FRAME, 0.99));
}

static exit_status add_copies(crowd_bench* bench) {
    const grid* g = &bench->grid;
    stage* s = &bench->stage;
    sn_diagnostic error;
    sn_status added = grid_add_lights(g, bench->light_count, &error);
    if (added == SN_OK) {
        added = has_entities(bench) ? grid_add_entity(g, 0, &error) : grid_add_crowd(g, s, &error);
    }
    exit_status status = report_status(added, &error);
    status = status == EXIT_DONE ? stage_set_views(s, g->model, grid_get_bounds(g)) : status;
    for (uint32_t i = 1; status == EXIT_DONE && has_entities(bench) && i < g->count; i++) {
        status = report_status(grid_add_entity(g, i, &error), &error);
        status = status == EXIT_DONE ? stage_repeat_views(s, g->model) : status;
    }
    return status;
}

static exit_status measure(crowd_bench* bench, const char* file) {
    if (bench->steers && has_entities(bench)) {
        return report_error(EXIT_USAGE,
                            "--steer moves a crowd's members, so it cannot go with --entities or --baseline");
    }
    // The lights of the entities' own model cast no shadows unless some are asked for.
    stage_lighting* lighting = &bench->stage.lighting;
    lighting->no_shadows |= !(lighting->wants_shadows || lighting->has_ground || lighting->all_cast ||
                              lighting->sun.lux > 0 || lighting->light_count > 0);
    if (bench->no_lod) {
        bench->stage.lod_pixels = 0;
    }
    exit_status status = stage_open(&bench->stage, &bench->model, file);
    if (status == EXIT_DONE) {
        status = grid_start(&bench->grid, &bench->model);
    }
    if (status == EXIT_DONE) {
        sn_box bounds = grid_get_bounds(&bench->grid);
        status = stage_set_lights(&bench->stage, &bench->model, &bounds);
    }
    if (status == EXIT_DONE) {
        grid_aim(&bench->grid, (grid_camera)bench->camera, &bench->stage);
        status = add_copies(bench);
    }
    if (status != EXIT_DONE) {
        return status;
    }

    sn_diagnostic error;
    sn_status timed = time_frames(bench, &error);
    sn_frame_stats drawn;
    if (timed == SN_OK) {
        timed = sn_renderer_count_drawn(bench->stage.renderer, &drawn, &error);
    }
    if (timed == SN_OK) {
        (bench->as_json ? write_results : print_results)(bench, &drawn,
                                                         sn_renderer_get_stats(bench->stage.renderer));
    }
    sn_free(bench->model.context, bench->samples);
    sn_free(bench->model.context, bench->transforms);
    return stage_report(timed == SN_OK && bench->stage.output ? stage_save(&bench->stage, &error) : timed,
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
                    "sinew bench crowd CesiumMan.gltf --count 100000 --shadows --msaa 4 --lights 1000\n"
                    "sinew bench crowd Fox.gltf --camera eye --blend --baseline --json",
        .needs_file = true,
    };
    crowd_bench bench = {.grid.count = 1000, .frame_count = 60};
    stage* s = &bench.stage;
    cli_add_count(&line, "count", &bench.grid.count, 1, GRID_MAX_COUNT, "Instances (default: 1000)");
    cli_add_count(&line, "frames", &bench.frame_count, 1, 1000000, "Frames to time (default: 60)");
    cli_add_choice(&line, "camera", "overview|eye", &bench.camera,
                   "From above, or among them (default: overview)");
    cli_add_flag(&line, "blend", &bench.grid.blend, "Blend two clips on each instance");
    cli_add_flag(&line, "no-lod", &bench.no_lod, "Draw every triangle, at any distance");
    cli_add_flag(&line, "steer", &bench.steers, "Give every member a new transform in every frame");
    cli_add_count(&line, "lights", &bench.light_count, 0, 1000000,
                  "Scatter this many small point lights among them");
    cli_add_flag(&line, "entities", &bench.entities, "Pose each instance on the processor, not as one crowd");
    cli_add_flag(&line, "baseline", &s->renderer_options.unbatched,
                 "As --entities, with one upload and one draw for each instance");
    cli_add_flag(&line, "json", &bench.as_json, "Print JSON");
    stage_add_output_option(s, &line, "Save the last frame");
    subject_add_threads_option(&bench.model, &line, "Threads that animate (default: one a processor)");
    subject_add_options(&bench.model, &line);
    wardrobe_add_options(&bench.model.wardrobe, &line);
    stage_add_options(s, &line);
    stage_add_mask_options(s, &line);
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
