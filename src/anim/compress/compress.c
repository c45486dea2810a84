// The search for each clip's precision. Every node starts with the whole bound to itself; wherever a node
// ends up beyond it, that node and those above it get less, and the clip is packed again.
#include "anim/compress/compress.h"

#include "anim/compress/curves.h"
#include "anim/compress/gauge.h"
#include "base/diagnostic.h"
#include "base/table.h"
#include "model/derive.h"

#include <float.h>
#include <math.h>

#define MAX_ROUNDS 32u

// What one round may leave of a node's allowance.
#define LEAST_FACTOR 0.6f
#define MOST_FACTOR 0.9f

// Errors are judged at every key, and between keys once at least and this often.
#define CHECK_SECONDS (1.0f / 60)
#define MAX_CHECKS_PER_GAP 32u

typedef struct compressor {
    sn_model* model;
    sn_gauge gauge;
    float bound;                 // in the model's units
    float *allowances, *factors; // by node
    sn_times moments;            // at which the clip at hand is judged
    sn_clip_savings* savings;
} compressor;

// `seen` has the addresses of the times that are counted already. False if memory ran out.
static bool count_bytes(const sn_clip* clip, sn_table* seen, uint64_t* bytes) {
    *bytes += clip->packed_bytes;
    for (uint32_t index = 0; index < clip->channel_count; index++) {
        const sn_channel* channel = &clip->channels[index];
        bool is_new = sn_table_find(seen, (const void*)&channel->times) == SN_NONE;
        *bytes += sizeof *channel +
                  sizeof(float) * ((uint64_t)channel->value_count + (is_new ? channel->key_count : 0));
        if (is_new && !sn_table_put(seen, (const void*)&channel->times, 0)) {
            return false;
        }
    }
    return true;
}

static bool count_all_bytes(sn_context* context, const sn_clip* clips, uint32_t count, uint64_t* bytes) {
    sn_table seen = {.context = context, .key_size = sizeof(const float*)};
    bool done = true;
    *bytes = 0;
    for (uint32_t index = 0; done && index < count; index++) {
        done = count_bytes(&clips[index], &seen, bytes);
    }
    sn_table_free(&seen);
    return done;
}

static bool list_moments(compressor* job, const sn_curves* curves) {
    sn_context* context = job->model->context;
    const sn_channel ends = {.key_count = 2, .times = (const float[]){0, curves->duration}};
    const sn_channel keys = {.key_count = curves->times.count, .times = curves->times.items};
    job->moments.count = 0;
    if (!sn_times_add(context, &job->moments, &ends) ||
        (keys.times && !sn_times_add(context, &job->moments, &keys))) {
        return false;
    }
    sn_times_sort(&job->moments);
    return sn_times_subdivide(context, &job->moments, CHECK_SECONDS, 2, MAX_CHECKS_PER_GAP);
}

static void set_tolerances(const compressor* job, sn_curves* curves) {
    for (sn_curve* curve = curves->items.items; curve < curves->items.items + curves->items.count; curve++) {
        uint32_t node = sn_packed_get_node(curve->target);
        float lever = job->gauge.nodes[node].levers[sn_packed_get_property(curve->target)];
        curve->tolerance = job->allowances[node] / fmaxf(lever, FLT_MIN);
    }
}

static void tighten(compressor* job) {
    const sn_model* model = job->model;
    for (uint32_t node = 0; node < model->nodes.count; node++) {
        float error = job->gauge.nodes[node].error;
        job->factors[node] =
            error > job->bound ? fminf(fmaxf(job->bound / error, LEAST_FACTOR), MOST_FACTOR) : 1;
    }
    for (uint32_t rank = model->nodes.count; rank-- > 0;) {
        uint32_t node = model->nodes_by_depth[rank].index, parent = model->nodes.items[node].parent.index;
        job->allowances[node] *= job->factors[node];
        if (parent != SN_NONE) {
            job->factors[parent] = fminf(job->factors[parent], job->factors[node]);
        }
    }
}

// Gives `clip` a block from sn_alloc that keeps the bound, or none if there is none. False if memory ran out.
static bool search(compressor* job, sn_clip_id original, sn_curves* curves, sn_clip* clip) {
    for (uint32_t node = 0; node < job->model->nodes.count; node++) {
        job->allowances[node] = job->bound;
    }
    for (uint32_t round = 0; round < MAX_ROUNDS; round++) {
        set_tolerances(job, curves);
        void* block = sn_curves_encode(curves, &clip->packed_bytes);
        if (!block) {
            return false;
        }
        clip->packed = block;
        bool is_valid =
            sn_packed_validate(clip, job->model->nodes.count, NULL) == SN_OK; // not near a float's limits
        if (is_valid && sn_gauge_bound(&job->gauge, original, clip, &job->moments) <= job->bound) {
            return true;
        }
        sn_free(job->model->context, block);
        clip->packed = NULL;
        if (!is_valid) {
            break;
        }
        tighten(job);
    }
    return true;
}

// Replaces the original if that saves bytes. False if memory ran out.
static bool adopt(compressor* job, sn_clip_id original, sn_clip packed) {
    sn_model* model = job->model;
    uint64_t before, after;
    if (!count_all_bytes(model->context, &model->clips.items[original.index], 1, &before) ||
        !count_all_bytes(model->context, &packed, 1, &after)) {
        return false;
    }
    if (after >= before) {
        return true;
    }
    packed.packed = sn_arena_copy(&model->arena, packed.packed, packed.packed_bytes, 1);
    packed.channels = sn_arena_copy(&model->arena, packed.channels, packed.channel_count, sizeof(sn_channel));
    if (!packed.packed || !packed.channels) {
        return false;
    }
    model->clips.items[original.index] = packed;
    job->savings->packed_count++;
    job->savings->error =
        sn_gauge_measure(&job->gauge, original, &packed, &job->moments, job->savings->error);
    return true;
}

static bool compress_clip(compressor* job, sn_clip_id original) {
    sn_clip clip = job->model->clips.items[original.index];
    if (clip.packed) {
        return true; // a second time would add error to error
    }
    sn_curves curves;
    bool done = sn_curves_read(&curves, job->model, &clip);
    if (done && curves.items.count > 0) {
        clip.channels = curves.others.items;
        clip.channel_count = curves.others.count;
        done = list_moments(job, &curves) && search(job, original, &curves, &clip) &&
               (!clip.packed || adopt(job, original, clip));
    }
    sn_free(job->model->context, (void*)clip.packed);
    sn_curves_free(&curves);
    return done;
}

static sn_status compress_clips(compressor* job, const sn_model* source, float bound, sn_diagnostic* error) {
    sn_status status = sn_gauge_start(&job->gauge, source, error);
    if (status != SN_OK) {
        return status;
    }
    job->savings->diagonal = job->gauge.diagonal;
    job->bound = bound * job->gauge.diagonal;
    job->allowances = sn_arena_alloc(&job->gauge.arena, source->nodes.count, sizeof(float));
    job->factors = sn_arena_alloc(&job->gauge.arena, source->nodes.count, sizeof(float));
    bool done = job->allowances && job->factors;
    for (sn_clip_id clip = {0}; done && clip.index < source->clips.count; clip.index++) {
        done = sn_derived_add_clip(job->model, &source->clips.items[clip.index]) && compress_clip(job, clip);
    }
    done = done &&
           count_all_bytes(source->context, source->clips.items, source->clips.count,
                           &job->savings->bytes_before) &&
           count_all_bytes(source->context, job->model->clips.items, source->clips.count,
                           &job->savings->bytes_after);
    return done ? SN_OK : sn_fail_memory(error);
}

sn_status sn_model_compress_clips(const sn_model* source, float bound, sn_model** model,
                                  sn_clip_savings* savings, sn_diagnostic* error) {
    *model = NULL;
    *savings = (sn_clip_savings){0};
    if (!(bound > 0 && bound <= 1)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "the bound on the error of clips is a share of the diagonal: above 0, and at most 1");
    }
    compressor job = {.savings = savings};
    sn_status status = sn_model_derive(source, &job.model, error);
    if (status == SN_OK && source->clips.count > 0) {
        status = compress_clips(&job, source, bound, error);
    }
    sn_gauge_free(&job.gauge);
    sn_free(source->context, job.moments.items);
    if (status == SN_OK) {
        *model = job.model;
    } else {
        sn_model_release(job.model);
    }
    return status;
}
