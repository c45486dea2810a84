// Chooses a backend, and lists its devices.
#include "render/renderer.h"

#include <stdio.h>

static sn_gpu_backend get_gpu_backend(sn_backend backend) {
    return backend == SN_BACKEND_NULL     ? SN_GPU_NULL
           : backend == SN_BACKEND_OPENGL ? SN_GPU_OPENGL
                                          : SN_GPU_VULKAN;
}

static sn_status fall_back(sn_renderer* renderer, sn_gpu_options* options, const sn_diagnostic* vulkan,
                           sn_diagnostic* error) {
    options->backend = SN_GPU_OPENGL;
    sn_diagnostic opengl;
    sn_status status = sn_gpu_create(renderer->context, options, &renderer->gpu, &opengl);
    if (status == SN_OK) {
        sn_log_message(renderer->context, SN_WARNING_DEVICE_FALLBACK, "drawing with OpenGL, because %s",
                       vulkan->message);
    } else if (status == SN_ERROR_NO_DEVICE) {
        sn_diagnostic_set(error, status, "neither Vulkan nor OpenGL can be used; %s", vulkan->message);
    } else if (error) {
        *error = opengl;
    }
    return status;
}

sn_status sn_renderer_open_device(sn_renderer* renderer, sn_diagnostic* error) {
    const sn_renderer_options* chosen = &renderer->options;
    sn_gpu_options options = {
        .backend = get_gpu_backend(chosen->backend),
        .device = chosen->device,
        .validate = chosen->validate,
        .vsync = chosen->vsync,
        .surface = chosen->surface,
        .cache_folder = chosen->cache_folder,
        .memory_limit = chosen->memory_limit,
    };
    bool is_automatic = chosen->backend == SN_BACKEND_AUTO;
    sn_surface surface = SN_SURFACE_INIT;
    sn_status status = sn_options_read(&surface, chosen->surface, "sn_surface", error);
    if (status != SN_OK) {
        return status;
    }
    if (is_automatic && chosen->surface && !surface.create_vulkan_surface) {
        options.backend = SN_GPU_OPENGL;
    }
    sn_diagnostic failure;
    status = sn_gpu_create(renderer->context, &options, &renderer->gpu, &failure);
    // A device's number means nothing to the other backend.
    if (status == SN_ERROR_NO_DEVICE && is_automatic && options.backend == SN_GPU_VULKAN &&
        chosen->device == SN_NONE) {
        return fall_back(renderer, &options, &failure, error);
    }
    if (status != SN_OK && error) {
        *error = failure;
    }
    return status;
}

static sn_status check_backend(sn_backend backend, sn_diagnostic* error) {
    return backend == SN_BACKEND_VULKAN || backend == SN_BACKEND_OPENGL
               ? SN_OK
               : SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "only Vulkan and OpenGL have devices to list");
}

sn_status sn_backend_count_devices(sn_context* context, sn_backend backend, uint32_t* count,
                                   sn_diagnostic* error) {
    *count = 0;
    sn_status status = check_backend(backend, error);
    return status == SN_OK ? sn_gpu_count_devices(context, get_gpu_backend(backend), count, error) : status;
}

sn_status sn_backend_describe_device(sn_context* context, sn_backend backend, uint32_t device,
                                     sn_device_info* info, sn_diagnostic* error) {
    sn_device_info found = SN_DEVICE_INFO_INIT;
    sn_status status = check_backend(backend, error);
    if (status == SN_OK) {
        status = sn_options_read(&found, info, "sn_device_info", error);
    }
    sn_gpu* gpu = NULL;
    if (status == SN_OK) {
        sn_gpu_options options = {.backend = get_gpu_backend(backend), .device = device, .cache_folder = ""};
        status = sn_gpu_create(context, &options, &gpu, error);
    }
    if (status == SN_OK) {
        const sn_gpu_info* limits = sn_gpu_get_info(gpu);
        snprintf(info->name, sizeof info->name, "%s", limits->device_name);
        info->is_software = limits->is_software;
        info->has_compute_raster = limits->has_atomics64;
        info->sample_counts = limits->sample_counts;
        info->max_texture_size = limits->max_texture_size;
    }
    sn_gpu_destroy(gpu);
    return status;
}
