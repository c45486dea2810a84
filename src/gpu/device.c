// A device's life, and its submissions.
#include "gpu/backend.h"
#include "gpu/download.h"

#include "base/system.h"

#include <string.h>

static sn_status read_surface(sn_gpu* gpu, const sn_surface* given, sn_diagnostic* error) {
    gpu->surface = (sn_surface)SN_SURFACE_INIT;
    gpu->has_surface = given != NULL;
    sn_status status = sn_options_read(&gpu->surface, given, "sn_surface", error);
    if (status == SN_OK && given && !gpu->surface.get_size) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the surface has no get_size function");
    }
    return status;
}

static const sn_gpu_functions* get_functions(sn_gpu_backend backend) {
    switch (backend) {
    case SN_GPU_VULKAN:
        return sn_vk_get_functions();
    case SN_GPU_OPENGL:
        return sn_gl_get_functions();
    default:
        return sn_null_get_functions();
    }
}

sn_status sn_gpu_count_devices(sn_context* context, sn_gpu_backend backend, uint32_t* count,
                               sn_diagnostic* error) {
    const sn_gpu_functions* functions = get_functions(backend);
    *count = 1;
    return functions->count_devices ? functions->count_devices(context, count, error) : SN_OK;
}

sn_status sn_gpu_create(sn_context* context, const sn_gpu_options* options, sn_gpu** gpu,
                        sn_diagnostic* error) {
    *gpu = NULL;
    const sn_gpu_functions* functions = get_functions(options->backend);
    sn_gpu* created = sn_alloc_zeroed(context, 1, functions->device_size);
    if (!created) {
        return sn_fail_memory(error);
    }
    created->functions = functions;
    created->context = context;
    created->memory_limit = options->memory_limit;
    created->info.backend_name = functions->name;

    sn_status status = read_surface(created, options->surface, error);
    if (status == SN_OK) {
        status = functions->create(created, options, error);
    }
    if (status != SN_OK) {
        sn_gpu_destroy(created);
        return status;
    }
    if (options->memory_limit > 0) {
        created->info.memory_bytes = SN_MIN(created->info.memory_bytes, options->memory_limit);
    }
    *gpu = created;
    return SN_OK;
}

void sn_gpu_destroy(sn_gpu* gpu) {
    if (!gpu) {
        return;
    }
    // A wait fails only on a lost device, whose objects may be destroyed all the same.
    gpu->functions->wait(gpu, gpu->serial, NULL);
    gpu->finished = gpu->serial;
    sn_gpu_free_staging(gpu);
    sn_gpu_release_all(gpu);
    gpu->functions->destroy(gpu);
    sn_free(gpu->context, gpu);
}

const sn_gpu_info* sn_gpu_get_info(const sn_gpu* gpu) {
    return &gpu->info;
}

sn_gpu_stats sn_gpu_get_stats(const sn_gpu* gpu) {
    return gpu->stats;
}

void sn_gpu_fail(sn_gpu* gpu, sn_status code, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sn_diagnostic_set_list(sn_gpu_get_failure(gpu), code, format, arguments);
    va_end(arguments);
}

void sn_gpu_report_validation(sn_gpu* gpu, bool is_error, const char* name, const char* message) {
    sn_diagnostic diagnostic;
    sn_diagnostic_set(&diagnostic, is_error ? SN_ERROR_VALIDATION : SN_WARNING_VALIDATION, "%s: %s", name,
                      message);
    sn_log_diagnostic(gpu->context, &diagnostic);
    gpu->stats.validation_errors += is_error;
    if (is_error && gpu->invalid.code == SN_OK) {
        gpu->invalid = diagnostic;
    }
}

static sn_status report(sn_diagnostic* pending, sn_diagnostic* error) {
    sn_status status = pending->code;
    if (status != SN_OK && error) {
        *error = *pending;
    }
    pending->code = SN_OK;
    return status;
}

static sn_status finish_up_to(sn_gpu* gpu, uint64_t serial, sn_diagnostic* error) {
    sn_status status = gpu->functions->wait(gpu, serial, error);
    if (status == SN_OK) {
        gpu->finished = SN_MAX(gpu->finished, serial);
        sn_gpu_release_finished(gpu);
    }
    return status;
}

static sn_status begin(sn_gpu* gpu, bool timed, sn_diagnostic* error) {
    if (gpu->recording.active) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the last recording has not been submitted");
    }
    uint64_t serial = gpu->serial + 1;
    sn_status status = finish_up_to(gpu, serial - SN_MIN(serial, (uint64_t)SN_GPU_FRAMES_IN_FLIGHT), error);
    if (status != SN_OK) {
        return status;
    }
    gpu->serial = serial;
    sn_gpu_begin_staging(gpu);
    status = gpu->functions->begin(gpu, timed, error);
    gpu->recording.active = status == SN_OK;
    return status;
}

sn_status sn_gpu_begin(sn_gpu* gpu, sn_diagnostic* error) {
    sn_status status = begin(gpu, true, error);
    memset(gpu->stats.recorded_ms, 0, sizeof gpu->stats.recorded_ms);
    gpu->recording.marked_at = sn_clock_get_seconds();
    return status;
}

static void check_present(sn_gpu* gpu, sn_gpu_texture* present) {
    if (!gpu->has_surface) {
        sn_gpu_fail(gpu, SN_ERROR_INVALID_ARGUMENT, "there is no surface to show a picture on");
    } else if (sn_gpu_use(gpu, present, "sn_gpu_submit") &&
               (present->desc.format != SN_GPU_RGBA8 || present->desc.sample_count > 1 ||
                sn_gpu_get_layer_count(&present->desc) > 1)) {
        sn_gpu_fail(gpu, SN_ERROR_INVALID_ARGUMENT, "only a flat RGBA8 texture with one sample can be shown");
    }
}

sn_status sn_gpu_submit(sn_gpu* gpu, sn_gpu_texture* present, sn_diagnostic* error) {
    if (!gpu->recording.active) {
        sn_gpu_fail(gpu, SN_ERROR_INVALID_ARGUMENT, "sn_gpu_submit was called outside a recording");
    } else if (gpu->recording.target) {
        sn_gpu_fail(gpu, SN_ERROR_INVALID_ARGUMENT, "sn_gpu_submit was called inside a pass");
    } else if (present) {
        check_present(gpu, present);
    }
    if (gpu->failure.code == SN_OK) {
        gpu->functions->submit(gpu, present);
    }
    gpu->recording = (sn_gpu_recording){0};
    return report(gpu->failure.code == SN_OK ? &gpu->invalid : &gpu->failure, error);
}

sn_status sn_gpu_wait(sn_gpu* gpu, sn_diagnostic* error) {
    sn_status status = finish_up_to(gpu, gpu->serial - (gpu->recording.active ? 1 : 0), error);
    return status == SN_OK ? report(&gpu->invalid, error) : status;
}

static sn_gpu_span record_download(sn_gpu* gpu, sn_gpu_texture* texture, uint32_t level) {
    if (!sn_gpu_use(gpu, texture, "sn_gpu_read_texture")) {
        return (sn_gpu_span){0};
    }
    if (!sn_gpu_can_copy_level(&texture->desc, level)) {
        sn_gpu_fail(gpu, SN_ERROR_INVALID_ARGUMENT, "level %u of this texture cannot be read", level);
        return (sn_gpu_span){0};
    }
    sn_gpu_span span =
        sn_gpu_take_staging(gpu, SN_GPU_HEAP_DOWNLOAD, sn_gpu_get_level_bytes(&texture->desc, level));
    if (span.buffer) {
        gpu->functions->copy_from_texture(gpu, texture, level, span);
    }
    return span;
}

static sn_status finish_download(sn_gpu* gpu, sn_gpu_span staged, void* bytes, sn_diagnostic* error) {
    sn_status status = sn_gpu_submit(gpu, NULL, error);
    if (status == SN_OK) {
        status = sn_gpu_wait(gpu, error);
    }
    if (status == SN_OK && staged.buffer) {
        memcpy(bytes, staged.buffer->mapped + staged.offset, staged.size);
    }
    return status;
}

// Reading is untimed, so that the statistics still describe the work that is read.
sn_status sn_gpu_read_texture(sn_gpu* gpu, sn_gpu_texture* texture, uint32_t level, void* pixels,
                              sn_diagnostic* error) {
    sn_status status = begin(gpu, false, error);
    return status == SN_OK ? finish_download(gpu, record_download(gpu, texture, level), pixels, error)
                           : status;
}

sn_status sn_gpu_read_buffer(sn_gpu* gpu, sn_gpu_buffer* buffer, uint64_t offset, uint64_t size, void* bytes,
                             sn_diagnostic* error) {
    sn_status status = begin(gpu, false, error);
    if (status != SN_OK) {
        return status;
    }
    sn_gpu_span from = {buffer, offset, size}, staged = {0};
    if (sn_gpu_use_span(gpu, from, __func__) && size > 0) {
        staged = sn_gpu_take_staging(gpu, SN_GPU_HEAP_DOWNLOAD, size);
    }
    if (staged.buffer) {
        gpu->functions->copy_from_buffer(gpu, from, staged);
    }
    return finish_download(gpu, staged, bytes, error);
}

void sn_gpu_record_download(sn_gpu* gpu, sn_gpu_texture* texture, sn_gpu_download* download) {
    download->size = sn_gpu_get_level_bytes(&texture->desc, 0);
    if (!gpu->recording.active || gpu->recording.target || !sn_gpu_can_copy_level(&texture->desc, 0)) {
        sn_gpu_fail(gpu, SN_ERROR_INVALID_ARGUMENT, "this texture cannot be read now");
    }
    if (gpu->failure.code == SN_OK && (!download->buffer || download->buffer->size < download->size)) {
        sn_gpu_destroy_buffer(gpu, download->buffer);
        sn_gpu_create_heap_buffer(gpu, SN_GPU_HEAP_DOWNLOAD, download->size, &download->buffer,
                                  &gpu->failure);
    }
    if (gpu->failure.code == SN_OK && sn_gpu_use(gpu, texture, __func__) &&
        sn_gpu_use(gpu, download->buffer, __func__)) {
        gpu->functions->copy_from_texture(gpu, texture, 0,
                                          (sn_gpu_span){download->buffer, 0, download->size});
    }
}

sn_status sn_gpu_start_download(sn_gpu* gpu, sn_gpu_texture* texture, sn_gpu_download* download,
                                sn_diagnostic* error) {
    sn_status status = begin(gpu, false, error);
    if (status == SN_OK) {
        sn_gpu_record_download(gpu, texture, download);
        status = sn_gpu_submit(gpu, NULL, error);
    }
    download->size = status == SN_OK ? download->size : 0;
    return status;
}

sn_status sn_gpu_finish_download(sn_gpu* gpu, sn_gpu_download* download, void* pixels, sn_diagnostic* error) {
    sn_status status = finish_up_to(gpu, download->buffer->resource.last_use, error);
    if (status == SN_OK) {
        memcpy(pixels, download->buffer->mapped, download->size);
        download->size = 0;
    }
    return status == SN_OK ? report(&gpu->invalid, error) : status;
}
