// A renderer's lifetime, its uploads, and reading its results.
#include "render/renderer.h"

#include <string.h>

// Beyond this, uploads are submitted and waited for, so that staging a huge scene does not double its memory.
#define MAX_STAGED_BYTES (256u << 20)

static sn_status start_device(sn_renderer* renderer, sn_diagnostic* error) {
    sn_status status = sn_renderer_open_device(renderer, error);
    if (status == SN_OK) {
        sn_gpu_sampler_desc clamping = {.wrap_u = SN_GPU_CLAMP, .wrap_v = SN_GPU_CLAMP};
        status = sn_gpu_get_sampler(renderer->gpu, &clamping, &renderer->clamping_sampler, error);
    }
    if (status == SN_OK) {
        sn_gpu_sampler_desc wrapping_across = {.wrap_u = SN_GPU_REPEAT, .wrap_v = SN_GPU_CLAMP};
        status = sn_gpu_get_sampler(renderer->gpu, &wrapping_across, &renderer->panorama_sampler, error);
    }
    if (status == SN_OK) {
        sn_gpu_sampler_desc nearest = {.nearest_mag = true, .nearest_min = true, .nearest_mip = true};
        status = sn_gpu_get_sampler(renderer->gpu, &nearest, &renderer->nearest_sampler, error);
    }
    if (status == SN_OK) {
        sn_image white = {SN_PIXEL_RGBA8, 1, 1, (uint8_t[]){255, 255, 255, 255}, 1};
        status = sn_renderer_submit(
            renderer, sn_image_compile(renderer, &white, 1, true, &renderer->white, error), error);
    }
    return status;
}

static void choose_sample_count(sn_renderer* renderer) {
    uint32_t wanted = renderer->options.sample_count;
    uint32_t offered = sn_gpu_get_info(renderer->gpu)->sample_counts;
    uint32_t count = 64;
    while (count > 1 && (count > wanted || !(offered & count))) {
        count /= 2;
    }
    if (count != wanted) {
        sn_log_message(renderer->context, SN_WARNING_DEVICE_FALLBACK,
                       "the device cannot draw with %u samples a pixel; using %u", wanted, count);
    }
    renderer->options.sample_count = count;
}

static void choose_chunk_size(sn_renderer* renderer) {
    const sn_gpu_info* info = sn_gpu_get_info(renderer->gpu);
    // A chunk takes a few buffers of this size.
    uint64_t usual = SN_MIN(512u << 20, info->memory_bytes / 16);
    uint64_t wanted = renderer->options.chunk_bytes ? renderer->options.chunk_bytes : usual;
    renderer->options.chunk_bytes = SN_MIN(wanted, SN_MIN(info->max_storage_bytes, info->max_buffer_bytes));
}

sn_status sn_renderer_create(sn_context* context, const sn_renderer_options* options, sn_renderer** renderer,
                             sn_diagnostic* error) {
    *renderer = NULL;
    sn_renderer_options chosen = SN_RENDERER_OPTIONS_INIT;
    sn_status status = sn_options_read(&chosen, options, "sn_renderer_options", error);
    if (status != SN_OK) {
        return status;
    }
    if ((uint32_t)chosen.raster > SN_RASTER_COMPUTE || !(chosen.lod_pixels >= 0)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "the rasteriser is not a known one, or lod_pixels is negative");
    }
    if ((uint32_t)chosen.backend > SN_BACKEND_NULL || chosen.sample_count == 0) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "the backend is not a known one, or the sample count is 0");
    }

    size_t folder_size = chosen.cache_folder ? strlen(chosen.cache_folder) + 1 : 0;
    sn_renderer* made = sn_alloc(context, 1, sizeof *made + folder_size);
    if (!made) {
        return sn_fail_memory(error);
    }
    if (chosen.cache_folder) {
        chosen.cache_folder = memcpy(made + 1, chosen.cache_folder, folder_size);
    }
    *made = (sn_renderer){
        .context = context,
        .options = chosen,
        .model_table = {.context = context, .key_size = sizeof(const sn_model*)},
        .bin_table = {.context = context, .key_size = SN_BIN_KEY_BYTES},
        .pipeline_table = {.context = context, .key_size = sizeof(sn_pipeline_key)},
    };
    sn_queue_init(&made->pace.queue);
    status = start_device(made, error);
    if (status == SN_OK) {
        choose_sample_count(made);
        choose_chunk_size(made);
        status = sn_renderer_check_raster(made, error);
    }
    if (status != SN_OK) {
        sn_renderer_destroy(made);
        return status;
    }
    *renderer = made;
    return SN_OK;
}

void sn_renderer_destroy(sn_renderer* renderer) {
    if (!renderer) {
        return;
    }
    sn_pace_drop_job(&renderer->pace);
    sn_queue_stop(&renderer->pace.queue);
    if (renderer->gpu) {
        for (int i = 0; i < SN_BUFFER_COUNT; i++) {
            sn_gpu_destroy_buffer(renderer->gpu, renderer->buffers[i].buffer);
        }
        sn_targets_free(renderer, &renderer->targets);
        sn_renderer_free_environment(renderer);
        sn_gpu_destroy_texture(renderer->gpu, renderer->white);
        sn_renderer_free_crowds(renderer);
        sn_renderer_free_shadows(renderer);
        sn_renderer_free_user_targets(renderer);
        sn_renderer_free_overlay_images(renderer);
        sn_renderer_drop_models(renderer, true);
        sn_renderer_free_pipelines(renderer);
        sn_gpu_destroy(renderer->gpu);
    }
    sn_renderer_free_shaders(renderer);
    sn_free(renderer->context, renderer->post.steps.items);
    sn_table_free(&renderer->model_table);
    sn_free(renderer->context, renderer->models.items);
    sn_free(renderer->context, renderer->pages.items);
    sn_free(renderer->context, renderer->shapes.items);
    sn_free(renderer->context, renderer->bins.items);
    sn_table_free(&renderer->bin_table);
    sn_batch_free(renderer->context, &renderer->batch);
    sn_free(renderer->context, renderer);
}

sn_status sn_renderer_record(sn_renderer* renderer, sn_diagnostic* error) {
    sn_status status = renderer->recording ? SN_OK : sn_gpu_begin(renderer->gpu, error);
    renderer->recording = status == SN_OK;
    return status;
}

sn_status sn_renderer_submit(sn_renderer* renderer, sn_status status, sn_diagnostic* error) {
    if (!renderer->recording) {
        return status;
    }
    renderer->recording = false;
    renderer->staged_bytes = 0;
    sn_status submitted = sn_gpu_submit(renderer->gpu, NULL, status == SN_OK ? error : NULL);
    return status == SN_OK ? submitted : status;
}

sn_status sn_renderer_stage(sn_renderer* renderer, uint64_t bytes, sn_diagnostic* error) {
    if (renderer->staged_bytes > MAX_STAGED_BYTES) {
        sn_status status = sn_renderer_submit(renderer, SN_OK, error);
        status = status == SN_OK ? sn_gpu_wait(renderer->gpu, error) : status;
        if (status != SN_OK) {
            return status;
        }
    }
    renderer->staged_bytes += bytes;
    renderer->stats.uploaded_bytes += bytes;
    return sn_renderer_record(renderer, error);
}

sn_status sn_renderer_wait(sn_renderer* renderer, sn_diagnostic* error) {
    return sn_gpu_wait(renderer->gpu, error);
}

sn_status sn_renderer_read(sn_renderer* renderer, sn_image* picture, sn_diagnostic* error) {
    *picture = (sn_image){0};
    if (!renderer->has_picture) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "there is no picture to read: draw a frame first");
    }
    const sn_targets* targets = &renderer->targets;
    sn_status status =
        sn_image_allocate(renderer->context, SN_PIXEL_RGBA8, targets->width, targets->height, picture, error);
    if (status == SN_OK) {
        status = sn_gpu_read_texture(renderer->gpu, targets->picture, 0, picture->pixels, error);
    }
    if (status != SN_OK) {
        sn_image_free(renderer->context, picture);
    }
    return status;
}

sn_status sn_renderer_save_png(sn_renderer* renderer, const char* path, sn_diagnostic* error) {
    sn_image picture;
    sn_status status = sn_renderer_read(renderer, &picture, error);
    if (status == SN_OK) {
        status = sn_image_save_png(renderer->context, &picture, path, error);
        sn_image_free(renderer->context, &picture);
    }
    return status;
}

sn_status sn_renderer_count_drawn(sn_renderer* renderer, sn_frame_stats* drawn, sn_diagnostic* error) {
    *drawn = (sn_frame_stats){0};
    sn_crowd_totals crowds = {0};
    sn_status status = renderer->drew_crowds
                           ? sn_gpu_read_buffer(renderer->gpu, renderer->buffers[SN_BUFFER_TOTALS].buffer, 0,
                                                sizeof crowds, &crowds, error)
                           : SN_OK;
    if (status == SN_OK) {
        *drawn = renderer->drawn;
        drawn->entities += crowds.members;
        drawn->draws = renderer->stats.draw_count;
        drawn->triangles += (uint64_t)crowds.triangles[1] << 32 | crowds.triangles[0];
    }
    return status;
}

const sn_renderer_stats* sn_renderer_get_stats(sn_renderer* renderer) {
    const sn_gpu_info* info = sn_gpu_get_info(renderer->gpu);
    sn_gpu_stats gpu = sn_gpu_get_stats(renderer->gpu);
    sn_renderer_stats* stats = &renderer->stats;
    stats->device = info->device_name;
    stats->backend = info->backend_name;
    stats->sample_count = renderer->options.sample_count;
    stats->has_present_fences = info->has_present_fences;
    stats->swapchain_count = gpu.swapchain_count;
    stats->presented_count = gpu.presented_count;
    stats->pipeline_count = renderer->pipelines.count;
    stats->gpu_bytes = gpu.memory_bytes;
    // A submission that only uploaded content or read a picture back sets no marks. A frame may run out of
    // them before its last passes.
    bool is_frame = false;
    for (int pass = 0; pass < SN_PASS_COUNT; pass++) {
        is_frame |= gpu.timer_ms[pass] > 0;
    }
    if (is_frame) {
        stats->gpu_ms = gpu.total_ms;
        memcpy(stats->pass_ms, gpu.timer_ms, SN_PASS_COUNT * sizeof(double));
    }
    return stats;
}
