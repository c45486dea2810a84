// Putting a frame's lights on the GPU, and finding those that reach each cluster of the view.
#include "render/renderer.h"

#include "light_slabs.comp.h"

#include <math.h>
#include <string.h>

static const sn_program slabs_program = {.compute = SN_GPU_SHADER(light_slabs_comp)};

// Up to this many lights, trying them all everywhere is as quick.
enum {
    MOST_UNCLUSTERED = 4
};

// Slabs ahead start no nearer than this share of the way to the last.
#define FIRST_DISTANCE_SHARE 1e-3f

// The twin of the start of Lights in light.glsl.
typedef struct lights_header {
    uint32_t unclustered_count, clustered_count;
    float first_distance, slabs_per_doubling;
} lights_header;

sn_status sn_renderer_prepare_lights(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error) {
    return frame->lighting.has_lights ? sn_renderer_get_variant(renderer, SN_OK, &slabs_program, 0,
                                                                &renderer->plan.light_slabs, error)
                                      : SN_OK;
}

// One that has neither a range nor a cone reaches every cluster.
static bool is_clustered(const sn_frame* frame, const sn_frame_light* light) {
    return frame->lighting.lights.count > MOST_UNCLUSTERED &&
           (light->range > 0 || light->type == SN_LIGHT_SPOT);
}

static lights_header plan_slabs(const sn_frame* frame) {
    lights_header header = {0};
    float nearest = INFINITY, farthest = 0;
    for (uint32_t i = 0; i < frame->lighting.lights.count; i++) {
        const sn_frame_light* light = &frame->lighting.lights.items[i];
        if (is_clustered(frame, light)) {
            float ahead = sn_vec3_dot(light->position, frame->camera.forward);
            nearest = SN_MIN(nearest, ahead - light->range);
            // A range that is all but endless would stretch the slabs out to no use.
            farthest = SN_MAX(farthest, ahead + SN_MIN(light->range, fabsf(ahead)));
            header.clustered_count++;
        }
    }
    header.unclustered_count = frame->lighting.lights.count - header.clustered_count;
    header.first_distance = farthest > 0 ? fmaxf(nearest, FIRST_DISTANCE_SHARE * farthest) : 1;
    header.slabs_per_doubling = SLABS_PER_AXIS / log2f(fmaxf(farthest / header.first_distance, 1.25f));
    return header;
}

// Within 0.09, from the bits of a number that is at least 1.
static float estimate_log2(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (float)bits / (1 << 23) - 127;
}

// 0 for a light that is not clustered, else 1 plus about the slab ahead that it sits in.
static uint32_t get_rank(const sn_frame* frame, const lights_header* header, const sn_frame_light* light) {
    if (!is_clustered(frame, light)) {
        return 0;
    }
    float ahead = sn_vec3_dot(light->position, frame->camera.forward) / header->first_distance;
    float slab = ahead > 1 ? estimate_log2(ahead) * header->slabs_per_doubling : 0;
    return 1 + (uint32_t)SN_MIN(slab, SLABS_PER_AXIS - 1);
}

// Sorted from near to far, the lights of a cluster share few words, in whatever order the scene has them.
static void write_lights(const sn_frame* frame, const lights_header* header, sn_frame_light* sorted) {
    const sn_frame_light* lights = frame->lighting.lights.items;
    uint32_t starts[SLABS_PER_AXIS + 2] = {0};
    for (uint32_t i = 0; i < frame->lighting.lights.count; i++) {
        starts[get_rank(frame, header, &lights[i]) + 1]++;
    }
    for (size_t rank = 1; rank < SN_COUNT_OF(starts); rank++) {
        starts[rank] += starts[rank - 1];
    }
    for (uint32_t i = 0; i < frame->lighting.lights.count; i++) {
        sorted[starts[get_rank(frame, header, &lights[i])]++] = lights[i];
    }
}

// Every program that shades declares these slots, whether or not it reads them.
static void bind_stand_ins(sn_renderer* renderer, const sn_frame* frame) {
    const sn_working_buffer* any = &renderer->buffers[SN_BUFFER_VIEW];
    sn_gpu_set_buffer(renderer->gpu, SLOT_LIGHTS, any->buffer, 0, any->size);
    sn_gpu_set_buffer(renderer->gpu, SLOT_LIGHT_SLABS, any->buffer, 0, any->size);
    if (frame->lighting.maps.count == 0) {
        sn_gpu_set_buffer(renderer->gpu, SLOT_SHADOW_MAPS, any->buffer, 0, any->size);
        sn_gpu_set_texture(renderer->gpu, SLOT_SHADOW_ATLAS, renderer->environment.textures[SN_REFLECTANCE],
                           renderer->clamping_sampler);
    }
}

void sn_renderer_record_lights(sn_renderer* renderer, const sn_frame* frame) {
    if (renderer->failure.code != SN_OK) {
        return;
    }
    bind_stand_ins(renderer, frame);
    if (!frame->lighting.has_lights) {
        return;
    }
    lights_header header = plan_slabs(frame);
    uint64_t bytes = sizeof header + frame->lighting.lights.count * sizeof(sn_frame_light);
    sn_gpu_buffer* buffer = sn_renderer_bind_buffer(renderer, SN_BUFFER_LIGHTS, bytes);
    lights_header* staged = buffer ? sn_gpu_write_buffer(renderer->gpu, buffer, 0, bytes) : NULL;
    if (!staged) {
        return;
    }
    *staged = header;
    write_lights(frame, &header, (sn_frame_light*)(staged + 1));

    uint32_t block_count = (header.clustered_count + LIGHTS_PER_BLOCK - 1) / LIGHTS_PER_BLOCK;
    uint64_t slab_bytes = (uint64_t)block_count * WORDS_PER_BLOCK * sizeof(uint32_t);
    if (block_count > 0 &&
        sn_renderer_bind_buffer(renderer, SN_BUFFER_LIGHT_SLABS, slab_bytes * 3 * SLABS_PER_AXIS)) {
        sn_gpu_set_pipeline(renderer->gpu, renderer->plan.light_slabs);
        sn_gpu_dispatch(renderer->gpu, block_count, SLABS_PER_AXIS, 3);
    }
    sn_gpu_mark(renderer->gpu, SN_PASS_LIGHTS);
}
