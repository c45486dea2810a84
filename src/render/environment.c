// The environment's light: a panorama, filtered on the GPU into the cubes that shading reads. Filtering takes
// seconds on a software device, so its result is kept on disk.
#include "render/renderer.h"

#include "base/file.h"
#include "base/system.h"

#include "environment_cube.comp.h"
#include "environment_filter.comp.h"
#include "reflectance.comp.h"
#include "studio.comp.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const sn_program studio_program = {.compute = SN_GPU_SHADER(studio_comp)};
static const sn_program cube_program = {.compute = SN_GPU_SHADER(environment_cube_comp)};
static const sn_program filter_program = {.compute = SN_GPU_SHADER(environment_filter_comp)};
static const sn_program reflectance_program = {.compute = SN_GPU_SHADER(reflectance_comp)};

enum {
    CUBE_SIDE = 256,
    CUBE_LEVELS = 9,
    STUDIO_WIDTH = 512,
    FACE_COUNT = 6,
    // Filtering is divided into slices: each face of each specular level, and then of the diffuse cube.
    SLICE_COUNT = (SPECULAR_LEVELS + 1) * FACE_COUNT,
};

// The brightest that a stored texel may be: well inside a 16-bit float.
#define BRIGHTEST_TEXEL 30000.0f

// The twin of Filter in environment_filter.comp.
typedef struct filter_constants {
    float roughness;
    uint32_t sample_count;
    float footprint;
    uint32_t diffuse;
    uint32_t first_face;
} filter_constants;

// The footprints are as wide as the Khronos viewer's, so that rough surfaces blur alike.
#define SPECULAR_FOOTPRINT (4 * SN_PI / 1024)
#define DIFFUSE_FOOTPRINT (4 * SN_PI / 2048)

static const filter_constants diffuse_lobe = {1, 512, DIFFUSE_FOOTPRINT, true, 0};
static const filter_constants specular_lobes[SPECULAR_LEVELS] = {
    {0, 1, 0, false, 0},
    {0.25f, 128, SPECULAR_FOOTPRINT, false, 0},
    {0.5f, 512, SPECULAR_FOOTPRINT, false, 0},
    {0.75f, 1024, SPECULAR_FOOTPRINT, false, 0},
    {1, 1024, SPECULAR_FOOTPRINT, false, 0},
};

struct sn_environment_job {
    sn_renderer* renderer;
    bool is_studio;
    sn_gpu_texture_desc descs[SN_ENVIRONMENT_TEXTURE_COUNT];
    sn_environment made;
    sn_gpu_texture* cube; // what the slices read; NULL if the cache had the result
    uint32_t next_slice;
    char cache_name[64];
};

static void free_textures(sn_renderer* renderer, sn_environment* environment) {
    for (int i = 0; i < SN_ENVIRONMENT_TEXTURE_COUNT; i++) {
        sn_gpu_destroy_texture(renderer->gpu, environment->textures[i]);
    }
    *environment = (sn_environment){0};
}

static void destroy_job(sn_environment_job* job) {
    if (job) {
        free_textures(job->renderer, &job->made);
        sn_gpu_destroy_texture(job->renderer->gpu, job->cube);
        sn_free(job->renderer->context, job);
    }
}

void sn_renderer_free_environment(sn_renderer* renderer) {
    destroy_job(renderer->environment_job);
    free_textures(renderer, &renderer->environment);
}

static sn_status check_panorama(const sn_renderer* renderer, const sn_image* panorama, sn_diagnostic* error) {
    if (panorama->format != SN_PIXEL_RGBA32F || !panorama->pixels || panorama->width == 0 ||
        panorama->height == 0) {
        return SN_FAIL(error, SN_ERROR_BAD_IMAGE,
                       "an environment must be a high-dynamic-range image, such as a .hdr or .exr");
    }
    uint32_t limit = sn_gpu_get_info(renderer->gpu)->max_texture_size;
    if (panorama->width > limit || panorama->height > limit) {
        return SN_FAIL(error, SN_ERROR_LIMIT,
                       "an environment of %ux%u exceeds the device's limit of %u a side", panorama->width,
                       panorama->height, limit);
    }
    return SN_OK;
}

static sn_status create_textures(sn_environment_job* job, const sn_image* panorama, sn_diagnostic* error) {
    uint32_t width = panorama ? panorama->width : STUDIO_WIDTH;
    uint32_t height = panorama ? panorama->height : STUDIO_WIDTH / 2;
    sn_gpu_texture_desc* descs = job->descs;
    descs[SN_PANORAMA] =
        (sn_gpu_texture_desc){SN_GPU_RGBA16F, SN_GPU_STORAGE, width, height, .level_count = 1};
    descs[SN_SPECULAR_LIGHT] = (sn_gpu_texture_desc){SN_GPU_RGBA16F, SN_GPU_STORAGE,  CUBE_SIDE,
                                                     CUBE_SIDE,      SPECULAR_LEVELS, .cube = true};
    descs[SN_DIFFUSE_LIGHT] = (sn_gpu_texture_desc){SN_GPU_RGBA16F, SN_GPU_STORAGE, 32, 32, 1, .cube = true};
    descs[SN_REFLECTANCE] = (sn_gpu_texture_desc){SN_GPU_RGBA16F, SN_GPU_STORAGE, 64, 64, .level_count = 1};
    sn_status status = SN_OK;
    for (int i = 0; status == SN_OK && i < SN_ENVIRONMENT_TEXTURE_COUNT; i++) {
        status = sn_gpu_create_texture(job->renderer->gpu, &descs[i], &job->made.textures[i], error);
    }
    return status;
}

static sn_status upload_panorama(sn_environment_job* job, const sn_image* panorama, sn_diagnostic* error) {
    const float* light = panorama->pixels;
    size_t count = (size_t)panorama->width * panorama->height * 4;
    float brightest = BRIGHTEST_TEXEL;
    for (size_t i = 0; i < count; i++) {
        brightest = light[i] > brightest && light[i] < INFINITY ? light[i] : brightest;
    }
    job->made.light_scale = brightest / BRIGHTEST_TEXEL;

    sn_status status = sn_renderer_stage(job->renderer, count * sizeof(uint16_t), error);
    uint16_t* halves =
        status == SN_OK ? sn_gpu_write_texture(job->renderer->gpu, job->made.textures[SN_PANORAMA], 0) : NULL;
    for (size_t i = 0; halves && i < count; i++) {
        halves[i] = light[i] > 0 ? sn_pack_half(light[i] / job->made.light_scale) : 0;
    }
    return status;
}

// Runs a program over some layers of one level of `result`, unless an earlier step has failed.
static sn_status run_program(sn_environment_job* job, sn_status status, const sn_program* program,
                             sn_gpu_texture* result, const sn_gpu_texture_desc* desc, uint32_t level,
                             uint32_t layer_count, sn_diagnostic* error) {
    sn_gpu_pipeline* pipeline = NULL;
    status = sn_renderer_get_variant(job->renderer, status, program, 0, &pipeline, error);
    if (status == SN_OK) {
        sn_gpu_set_pipeline(job->renderer->gpu, pipeline);
        sn_gpu_set_image(job->renderer->gpu, SLOT_RESULT, result, level);
        sn_renderer_dispatch_pixels(job->renderer, desc->width >> level, desc->height >> level, layer_count);
    }
    return status;
}

// Records all that comes before the slices.
static sn_status start_filtering(sn_environment_job* job, sn_diagnostic* error) {
    sn_gpu* gpu = job->renderer->gpu;
    sn_gpu_texture** textures = job->made.textures;
    const sn_gpu_texture_desc* descs = job->descs;
    sn_gpu_texture_desc cube_desc = descs[SN_SPECULAR_LIGHT];
    cube_desc.level_count = CUBE_LEVELS;
    sn_status status = sn_gpu_create_texture(gpu, &cube_desc, &job->cube, error);
    if (status != SN_OK) {
        return status;
    }
    if (job->is_studio) {
        status = run_program(job, status, &studio_program, textures[SN_PANORAMA], &descs[SN_PANORAMA], 0, 1,
                             error);
    }
    sn_gpu_set_texture(gpu, SLOT_SOURCE, textures[SN_PANORAMA], job->renderer->panorama_sampler);
    status = run_program(job, status, &cube_program, job->cube, &cube_desc, 0, FACE_COUNT, error);
    sn_gpu_generate_mips(gpu, job->cube);
    return run_program(job, status, &reflectance_program, textures[SN_REFLECTANCE], &descs[SN_REFLECTANCE], 0,
                       1, error);
}

// Records the next slices, which must be of one level.
static sn_status filter_slices(sn_environment_job* job, uint32_t count, sn_diagnostic* error) {
    sn_renderer* renderer = job->renderer;
    sn_status status = sn_renderer_record(renderer, error);
    if (status != SN_OK) {
        return status;
    }
    uint32_t level = job->next_slice / FACE_COUNT;
    bool is_diffuse = level == SPECULAR_LEVELS;
    filter_constants lobe = is_diffuse ? diffuse_lobe : specular_lobes[level];
    lobe.first_face = job->next_slice % FACE_COUNT;
    job->next_slice += count;
    sn_gpu_set_texture(renderer->gpu, SLOT_SOURCE, job->cube, renderer->clamping_sampler);
    sn_gpu_push(renderer->gpu, &lobe, sizeof lobe);
    sn_environment_texture result = is_diffuse ? SN_DIFFUSE_LIGHT : SN_SPECULAR_LIGHT;
    return run_program(job, SN_OK, &filter_program, job->made.textures[result], &job->descs[result],
                       is_diffuse ? 0 : level, count, error);
}

// The name follows all that the content does: the panorama, the shaders, their settings and the device.
static void name_cache_file(sn_environment_job* job, const sn_image* panorama) {
    const char* device = sn_gpu_get_info(job->renderer->gpu)->device_name;
    uint64_t hash = sn_hash(device, strlen(device), job->descs[SN_PANORAMA].width);
    hash = sn_hash(specular_lobes, sizeof specular_lobes, sn_hash(&diffuse_lobe, sizeof diffuse_lobe, hash));
    const sn_program* programs[] = {&studio_program, &cube_program, &filter_program, &reflectance_program};
    for (size_t i = 0; i < SN_COUNT_OF(programs); i++) {
        hash = sn_hash(programs[i]->compute.words, programs[i]->compute.size, hash);
    }
    if (panorama) {
        hash = sn_hash(panorama->pixels, sn_image_get_byte_count(panorama), hash);
    }
    snprintf(job->cache_name, sizeof job->cache_name, "environment-%016llx", (unsigned long long)hash);
}

// Does something with one level's bytes in the cache file; false stops the visit.
typedef bool level_visitor(sn_gpu* gpu, sn_gpu_texture* texture, uint32_t level, uint8_t* bytes, size_t size);

static bool write_level(sn_gpu* gpu, sn_gpu_texture* texture, uint32_t level, uint8_t* bytes, size_t size) {
    void* staged = sn_gpu_write_texture(gpu, texture, level);
    return staged && memcpy(staged, bytes, size);
}

static bool read_level(sn_gpu* gpu, sn_gpu_texture* texture, uint32_t level, uint8_t* bytes, size_t size) {
    (void)size;
    return sn_gpu_read_texture(gpu, texture, level, bytes, NULL) == SN_OK;
}

// The file holds every level that the GPU computes, in order. Returns its size, or 0 if the visit was
// stopped.
static size_t visit_cached_levels(const sn_environment_job* job, level_visitor* visit, uint8_t* file) {
    size_t offset = 0;
    for (int i = job->is_studio ? SN_PANORAMA : SN_PANORAMA + 1; i < SN_ENVIRONMENT_TEXTURE_COUNT; i++) {
        const sn_gpu_texture_desc* desc = &job->descs[i];
        for (uint32_t level = 0; level < desc->level_count; level++) {
            size_t size = sn_gpu_get_level_bytes(desc, level);
            if (visit && !visit(job->renderer->gpu, job->made.textures[i], level, file + offset, size)) {
                return 0;
            }
            offset += size;
        }
    }
    return offset;
}

// The null backend computes nothing, so it has no cache.
static const char* get_cache_folder(const sn_renderer* renderer) {
    return renderer->options.backend == SN_BACKEND_NULL ? "" : renderer->options.cache_folder;
}

static void save_to_cache(const sn_environment_job* job) {
    const sn_renderer* renderer = job->renderer;
    char path[SN_PATH_CAPACITY];
    size_t size = visit_cached_levels(job, NULL, NULL);
    bool has_cache = sn_cache_get_path(get_cache_folder(renderer), job->cache_name, path);
    uint8_t* file = has_cache ? sn_alloc(renderer->context, size, 1) : NULL;
    if (file && visit_cached_levels(job, read_level, file) == size) {
        sn_cache_write(renderer->context, get_cache_folder(renderer), job->cache_name, file, size);
    }
    sn_free(renderer->context, file);
}

static bool fill_from_cache(sn_environment_job* job) {
    sn_renderer* renderer = job->renderer;
    sn_file file;
    bool is_cached = sn_cache_read(renderer->context, get_cache_folder(renderer), job->cache_name, &file) &&
                     file.size == visit_cached_levels(job, NULL, NULL);
    if (is_cached) {
        visit_cached_levels(job, write_level, file.bytes);
        job->next_slice = SLICE_COUNT;
    }
    sn_free(renderer->context, file.bytes);
    return is_cached;
}

// The caller submits what it records, and destroys the job, even after a failure.
static sn_status start_job(sn_renderer* renderer, const sn_image* panorama, sn_environment_job** made,
                           sn_diagnostic* error) {
    sn_environment_job* job = *made = sn_alloc(renderer->context, 1, sizeof *job);
    if (!job) {
        return sn_fail_memory(error);
    }
    *job = (sn_environment_job){.renderer = renderer, .is_studio = !panorama, .made.light_scale = 1};
    sn_status status = panorama ? check_panorama(renderer, panorama, error) : SN_OK;
    status = status == SN_OK ? create_textures(job, panorama, error) : status;
    if (status == SN_OK) {
        status = panorama ? upload_panorama(job, panorama, error) : sn_renderer_record(renderer, error);
    }
    if (status != SN_OK) {
        return status;
    }
    name_cache_file(job, panorama);
    return fill_from_cache(job) ? SN_OK : start_filtering(job, error);
}

// Submits the rest of the job, puts its result to use unless something has failed, and destroys it.
static sn_status end_job(sn_renderer* renderer, sn_environment_job* job, sn_status status,
                         sn_diagnostic* error) {
    status = sn_renderer_submit(renderer, status, error);
    if (status == SN_OK) {
        if (job->cube) {
            save_to_cache(job);
        }
        sn_environment old = renderer->environment;
        renderer->environment = job->made;
        job->made = old;
        renderer->stats.compiled_count++;
    }
    destroy_job(job);
    return status;
}

sn_status sn_renderer_set_environment(sn_renderer* renderer, const sn_image* panorama, sn_diagnostic* error) {
    sn_environment_job* job;
    sn_status status = start_job(renderer, panorama, &job, error);
    while (status == SN_OK && job->next_slice < SLICE_COUNT) {
        status = filter_slices(job, FACE_COUNT, error);
    }
    return end_job(renderer, job, status, error);
}

sn_status sn_renderer_begin_environment(sn_renderer* renderer, const sn_image* panorama,
                                        sn_diagnostic* error) {
    sn_environment_job* job;
    sn_status status = sn_renderer_submit(renderer, start_job(renderer, panorama, &job, error), error);
    destroy_job(status == SN_OK ? renderer->environment_job : job);
    if (status == SN_OK) {
        renderer->environment_job = job;
    }
    return status;
}

sn_status sn_renderer_step_environment(sn_renderer* renderer, double seconds, float* progress,
                                       sn_diagnostic* error) {
    sn_environment_job* job = renderer->environment_job;
    *progress = job ? 0 : 1;
    if (!(seconds >= 0)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a step of filtering cannot last %g seconds",
                       seconds);
    }
    if (!job) {
        return SN_OK;
    }
    double deadline = sn_clock_get_seconds() + seconds;
    sn_status status = SN_OK;
    while (status == SN_OK && job->next_slice < SLICE_COUNT) {
        status = sn_renderer_submit(renderer, filter_slices(job, 1, error), error);
        status = status == SN_OK ? sn_gpu_wait(renderer->gpu, error) : status;
        if (status == SN_OK && job->next_slice < SLICE_COUNT && sn_clock_get_seconds() >= deadline) {
            *progress = (float)job->next_slice / SLICE_COUNT;
            return SN_OK;
        }
    }
    renderer->environment_job = NULL;
    *progress = status == SN_OK ? 1 : 0;
    return end_job(renderer, job, status, error);
}
