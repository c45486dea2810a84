// The environment's light: a panorama, filtered on the GPU into the cubes that shading reads. Filtering takes
// seconds on a software device, so its result is kept on disk.
#include "render/renderer.h"

#include "base/file.h"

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
};

// The brightest that a stored texel may be: well inside a 16-bit float.
#define BRIGHTEST_TEXEL 30000.0f

// The twin of Filter in environment_filter.comp.
typedef struct filter_constants {
    float roughness;
    uint32_t sample_count;
    float footprint;
    uint32_t diffuse;
} filter_constants;

// The footprints are as wide as the Khronos viewer's, so that rough surfaces blur alike.
#define SPECULAR_FOOTPRINT (4 * SN_PI / 1024)
#define DIFFUSE_FOOTPRINT (4 * SN_PI / 2048)

static const filter_constants diffuse_lobe = {1, 512, DIFFUSE_FOOTPRINT, true};
static const filter_constants specular_lobes[SPECULAR_LEVELS] = {
    {0, 1, 0, false},
    {0.25f, 128, SPECULAR_FOOTPRINT, false},
    {0.5f, 512, SPECULAR_FOOTPRINT, false},
    {0.75f, 1024, SPECULAR_FOOTPRINT, false},
    {1, 1024, SPECULAR_FOOTPRINT, false},
};

typedef struct environment_job {
    sn_renderer* renderer;
    const sn_image* panorama; // NULL for the studio
    sn_gpu_texture_desc descs[SN_ENVIRONMENT_TEXTURE_COUNT];
    sn_environment made;
    char cache_name[64];
} environment_job;

void sn_environment_free(sn_renderer* renderer, sn_environment* environment) {
    for (int i = 0; i < SN_ENVIRONMENT_TEXTURE_COUNT; i++) {
        sn_gpu_destroy_texture(renderer->gpu, environment->textures[i]);
    }
    *environment = (sn_environment){0};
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

static sn_status create_textures(environment_job* job, sn_diagnostic* error) {
    uint32_t width = job->panorama ? job->panorama->width : STUDIO_WIDTH;
    uint32_t height = job->panorama ? job->panorama->height : STUDIO_WIDTH / 2;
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

static sn_status upload_panorama(environment_job* job, sn_diagnostic* error) {
    const float* light = job->panorama->pixels;
    size_t count = (size_t)job->panorama->width * job->panorama->height * 4;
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

// Runs a program over one level of `result`, unless an earlier step has failed.
static sn_status run_program(environment_job* job, sn_status status, const sn_program* program,
                             sn_gpu_texture* result, const sn_gpu_texture_desc* desc, uint32_t level,
                             sn_diagnostic* error) {
    sn_gpu_pipeline* pipeline = NULL;
    status = sn_renderer_get_variant(job->renderer, status, program, 0, &pipeline, error);
    if (status == SN_OK) {
        sn_gpu_set_pipeline(job->renderer->gpu, pipeline);
        sn_gpu_set_image(job->renderer->gpu, SLOT_RESULT, result, level);
        sn_renderer_dispatch_pixels(job->renderer, desc->width >> level, desc->height >> level,
                                    desc->cube ? 6 : 1);
    }
    return status;
}

static sn_status filter_light(environment_job* job, sn_diagnostic* error) {
    sn_renderer* renderer = job->renderer;
    sn_gpu* gpu = renderer->gpu;
    sn_gpu_texture** textures = job->made.textures;
    const sn_gpu_texture_desc* descs = job->descs;
    sn_gpu_texture_desc cube_desc = descs[SN_SPECULAR_LIGHT];
    cube_desc.level_count = CUBE_LEVELS;
    sn_gpu_texture* cube;
    sn_status status = sn_gpu_create_texture(gpu, &cube_desc, &cube, error);
    if (status != SN_OK) {
        return status;
    }

    if (!job->panorama) {
        status =
            run_program(job, status, &studio_program, textures[SN_PANORAMA], &descs[SN_PANORAMA], 0, error);
    }
    sn_gpu_set_texture(gpu, SLOT_SOURCE, textures[SN_PANORAMA], renderer->panorama_sampler);
    status = run_program(job, status, &cube_program, cube, &cube_desc, 0, error);
    sn_gpu_generate_mips(gpu, cube);
    sn_gpu_set_texture(gpu, SLOT_SOURCE, cube, renderer->clamping_sampler);
    for (uint32_t level = 0; level < SPECULAR_LEVELS; level++) {
        sn_gpu_push(gpu, &specular_lobes[level], sizeof(filter_constants));
        status = run_program(job, status, &filter_program, textures[SN_SPECULAR_LIGHT],
                             &descs[SN_SPECULAR_LIGHT], level, error);
    }
    sn_gpu_push(gpu, &diffuse_lobe, sizeof diffuse_lobe);
    status = run_program(job, status, &filter_program, textures[SN_DIFFUSE_LIGHT], &descs[SN_DIFFUSE_LIGHT],
                         0, error);
    status = run_program(job, status, &reflectance_program, textures[SN_REFLECTANCE], &descs[SN_REFLECTANCE],
                         0, error);
    status = sn_renderer_submit(renderer, status, error);
    sn_gpu_destroy_texture(gpu, cube);
    return status;
}

// The name follows all that the content does: the panorama, the shaders, their settings and the device.
static void name_cache_file(environment_job* job) {
    const char* device = sn_gpu_get_info(job->renderer->gpu)->device_name;
    uint64_t hash = sn_hash(device, strlen(device), job->descs[SN_PANORAMA].width);
    hash = sn_hash(specular_lobes, sizeof specular_lobes, sn_hash(&diffuse_lobe, sizeof diffuse_lobe, hash));
    const sn_program* programs[] = {&studio_program, &cube_program, &filter_program, &reflectance_program};
    for (size_t i = 0; i < SN_COUNT_OF(programs); i++) {
        hash = sn_hash(programs[i]->compute.words, programs[i]->compute.size, hash);
    }
    if (job->panorama) {
        hash = sn_hash(job->panorama->pixels, sn_image_get_byte_count(job->panorama), hash);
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
static size_t visit_cached_levels(const environment_job* job, level_visitor* visit, uint8_t* file) {
    size_t offset = 0;
    for (int i = job->panorama ? SN_PANORAMA + 1 : SN_PANORAMA; i < SN_ENVIRONMENT_TEXTURE_COUNT; i++) {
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

static void save_to_cache(const environment_job* job) {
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

static sn_status fill_textures(environment_job* job, sn_diagnostic* error) {
    sn_renderer* renderer = job->renderer;
    name_cache_file(job);
    sn_file file;
    bool cached = sn_cache_read(renderer->context, get_cache_folder(renderer), job->cache_name, &file) &&
                  file.size == visit_cached_levels(job, NULL, NULL);
    if (cached) {
        visit_cached_levels(job, write_level, file.bytes);
    }
    sn_free(renderer->context, file.bytes);
    if (cached) {
        return sn_renderer_submit(renderer, SN_OK, error);
    }
    sn_status status = filter_light(job, error);
    if (status == SN_OK) {
        save_to_cache(job);
    }
    return status;
}

sn_status sn_renderer_set_environment(sn_renderer* renderer, const sn_image* panorama, sn_diagnostic* error) {
    environment_job job = {.renderer = renderer, .panorama = panorama, .made.light_scale = 1};
    sn_status status = panorama ? check_panorama(renderer, panorama, error) : SN_OK;
    if (status == SN_OK) {
        status = create_textures(&job, error);
    }
    if (status == SN_OK) {
        status = panorama ? upload_panorama(&job, error) : sn_renderer_record(renderer, error);
    }
    if (status == SN_OK) {
        status = fill_textures(&job, error);
    }
    status = sn_renderer_submit(renderer, status, error);
    sn_environment_free(renderer, status == SN_OK ? &renderer->environment : &job.made);
    if (status == SN_OK) {
        renderer->environment = job.made;
        renderer->stats.compiled_count++;
    }
    return status;
}
