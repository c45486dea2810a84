// The compute rasteriser: lists a batch's clusters, and draws their triangles into the visibility buffer.
#include "render/renderer.h"

#include "clear.comp.h"
#include "cluster_list.comp.h"
#include "cluster_plan.comp.h"
#include "raster_clusters.comp.h"
#include "raster_queue.comp.h"

const sn_program sn_cluster_program = {.compute = SN_GPU_SHADER(raster_clusters_comp)};
const sn_program sn_queue_program = {.compute = SN_GPU_SHADER(raster_queue_comp)};
static const sn_program clear_program = {.compute = SN_GPU_SHADER(clear_comp)};
static const sn_program plan_program = {.compute = SN_GPU_SHADER(cluster_plan_comp)};
static const sn_program list_program = {.compute = SN_GPU_SHADER(cluster_list_comp)};

// Places in the queue of large triangles, shared among a batch's groups. What finds no place is drawn more
// slowly.
#define MOST_QUEUED (4u << 20)
enum {
    QUEUED_BYTES = 8,
    CLEARED_BYTES = 16, // by one thread at a time
    MOST_CLEARING_GROUPS = 2048,
};

// The twin of Settings in cluster_plan.comp and cluster_list.comp.
typedef struct list_constants {
    uint32_t draw_count, group_count;
} list_constants;

sn_status sn_renderer_prepare_raster_pass(sn_renderer* renderer, sn_diagnostic* error) {
    sn_plan* plan = &renderer->plan;
    if (!plan->computes) {
        return SN_OK;
    }
    sn_status status = sn_renderer_prepare_shade_pass(renderer, error);
    status = sn_renderer_get_variant(renderer, status, &clear_program, 0, &plan->clear, error);
    status = sn_renderer_get_variant(renderer, status, &plan_program, 0, &plan->cluster_plan, error);
    return sn_renderer_get_variant(renderer, status, &list_program, 0, &plan->cluster_list, error);
}

sn_gpu_buffer* sn_renderer_bind_cleared_buffer(sn_renderer* renderer, sn_buffer_id id, uint64_t bytes) {
    bytes = sn_align_up(bytes, CLEARED_BYTES);
    sn_gpu_buffer* buffer = sn_renderer_bind_buffer(renderer, id, bytes);
    if (buffer) {
        uint32_t cell_count = (uint32_t)(bytes / CLEARED_BYTES);
        sn_gpu_set_pipeline(renderer->gpu, renderer->plan.clear);
        sn_gpu_set_buffer(renderer->gpu, SLOT_RESULT, buffer, 0, bytes);
        sn_gpu_push(renderer->gpu, &cell_count, sizeof cell_count);
        sn_gpu_dispatch(renderer->gpu, SN_MIN(cell_count / LIST_GROUP_SIZE + 1, MOST_CLEARING_GROUPS), 1, 1);
    }
    return buffer;
}

void sn_renderer_clear_visibility(sn_renderer* renderer) {
    uint64_t pixel_count = (uint64_t)renderer->targets.width * renderer->targets.height;
    if (pixel_count > 1u << SAMPLE_MASK_SHIFT) {
        sn_diagnostic_set(&renderer->failure, SN_ERROR_LIMIT,
                          "the compute rasteriser draws at most %u pixels", 1u << SAMPLE_MASK_SHIFT);
    }
    uint64_t bytes = pixel_count * renderer->options.sample_count * sizeof(uint64_t);
    if (sn_renderer_bind_cleared_buffer(renderer, SN_BUFFER_VISIBILITY, bytes)) {
        sn_gpu_overlap_next(renderer->gpu);
        sn_renderer_bind_cleared_buffer(renderer, SN_BUFFER_SAMPLE_LIGHT, bytes);
        sn_gpu_mark(renderer->gpu, SN_PASS_RASTER);
    }
}

static const sn_prepared_shape* get_shape(const sn_renderer* renderer, uint32_t draw) {
    return &renderer->shapes.items[renderer->batch.sources.items[draw].shape];
}

static bool rasterize_alike(const sn_prepared_shape* a, const sn_prepared_shape* b) {
    return a->cluster_pipeline == b->cluster_pipeline && a->shading.page == b->shading.page &&
           (!a->masked || a->bin == b->bin);
}

// Each group asks for room for all its triangles at their largest, and gets its share of what there is.
static uint64_t share_queue(sn_renderer* renderer) {
    sn_batch* batch = &renderer->batch;
    uint64_t wanted = 0;
    for (uint32_t i = 0; i < batch->groups.count; i++) {
        wanted += batch->groups.items[i].queue_capacity;
    }
    uint64_t capacity = SN_MIN(wanted, SN_MIN(MOST_QUEUED, renderer->options.chunk_bytes / QUEUED_BYTES));
    // Half is dealt out evenly, so that a crowd cannot starve the ground that it stands on.
    uint64_t even_share = capacity / 2 / SN_MAX(batch->groups.count, 1);
    uint32_t given = 0;
    for (uint32_t i = 0; i < batch->groups.count; i++) {
        sn_batch_group* group = &batch->groups.items[i];
        if (wanted > capacity) {
            group->queue_capacity = (uint32_t)SN_MIN(
                group->queue_capacity, even_share + group->queue_capacity * (capacity / 2) / wanted);
        }
        group->first_queued = given;
        given += group->queue_capacity;
    }
    return (uint64_t)given * QUEUED_BYTES;
}

static bool form_groups(sn_renderer* renderer) {
    sn_batch* batch = &renderer->batch;
    const sn_frame_shadow_map* map = renderer->shadows.map;
    uint64_t pixel_count = map ? (uint64_t)map->camera.width * map->camera.height
                               : (uint64_t)renderer->targets.width * renderer->targets.height;
    uint64_t most_shares = SN_MIN(pixel_count / PIXELS_PER_SHARE + 1, MAX_SHARES);
    batch->groups.count = 0;
    for (uint32_t i = 0; i < batch->draws.count; i++) {
        if ((i == 0 || !rasterize_alike(get_shape(renderer, i - 1), get_shape(renderer, i))) &&
            !SN_ARRAY_PUSH(renderer->context, batch->groups,
                           (sn_batch_group){.queue_dispatch = {0, 1, 1}, .first_draw = i})) {
            return false;
        }
        sn_batch_group* group = &batch->groups.items[batch->groups.count - 1];
        uint64_t triangle_count =
            (uint64_t)batch->sources.items[i].most_instances * batch->draws.items[i].triangle_count;
        group->queue_capacity =
            (uint32_t)SN_MIN(group->queue_capacity + triangle_count * most_shares, MOST_QUEUED);
        group->end_draw = i + 1;
    }
    sn_renderer_bind_buffer(renderer, SN_BUFFER_QUEUE, share_queue(renderer));
    // The last group holds every draw; see cluster_plan.comp.
    return SN_ARRAY_PUSH(renderer->context, batch->groups, (sn_batch_group){.end_draw = batch->draws.count});
}

// Groups write the visibility buffer only through atomics, so they need no order among themselves.
static void dispatch_groups(sn_renderer* renderer, uint32_t group_count, bool from_queue) {
    for (uint32_t i = 0; i < group_count; i++) {
        const sn_prepared_shape* shape = get_shape(renderer, renderer->batch.groups.items[i].first_draw);
        sn_gpu_pipeline* pipeline = from_queue ? shape->queue_pipeline : shape->cluster_pipeline;
        sn_renderer_bind_shading(renderer, pipeline, &shape->shading, i, NULL);
        if (i > 0) {
            sn_gpu_overlap_next(renderer->gpu);
        }
        sn_gpu_dispatch_indirect(renderer->gpu, renderer->buffers[SN_BUFFER_GROUPS].buffer,
                                 i * sizeof(sn_batch_group) +
                                     (from_queue ? offsetof(sn_batch_group, queue_dispatch) : 0));
    }
}

void sn_renderer_rasterize_batch(sn_renderer* renderer) {
    sn_batch* batch = &renderer->batch;
    // A chunk cannot hold less than one member.
    if (batch->most_clusters > SN_MAX_LISTED_CLUSTERS) {
        sn_diagnostic_set(
            &renderer->failure, SN_ERROR_LIMIT,
            "one member of a crowd has %llu clusters of triangles, and the compute rasteriser can number %u; "
            "use the hardware rasteriser",
            (unsigned long long)batch->most_clusters, SN_MAX_LISTED_CLUSTERS);
        return;
    }
    if (!form_groups(renderer)) {
        sn_fail_memory(&renderer->failure);
    }
    SN_UPLOAD_ARRAY(renderer, SN_BUFFER_GROUPS, batch->groups);
    if (!sn_renderer_bind_buffer(renderer, SN_BUFFER_CLUSTERS,
                                 batch->most_clusters * SN_LISTED_CLUSTER_BYTES)) {
        return;
    }
    sn_gpu* gpu = renderer->gpu;
    list_constants constants = {batch->draws.count, batch->groups.count - 1};
    sn_gpu_push(gpu, &constants, sizeof constants);
    sn_gpu_set_pipeline(gpu, renderer->plan.cluster_plan);
    sn_gpu_dispatch(gpu, 1, 1, 1);
    sn_gpu_set_pipeline(gpu, renderer->plan.cluster_list);
    sn_gpu_dispatch_indirect(gpu, renderer->buffers[SN_BUFFER_GROUPS].buffer,
                             constants.group_count * sizeof(sn_batch_group));
    sn_renderer_mark(renderer, SN_PASS_LIST);

    dispatch_groups(renderer, constants.group_count, false);
    dispatch_groups(renderer, constants.group_count, true);
    sn_renderer_mark(renderer, SN_PASS_RASTER);
    renderer->stats.draw_count += batch->draws.count;
    if (!renderer->shadows.map) {
        sn_renderer_shade_batch(renderer);
    }
}

static void flush_entities(sn_renderer* renderer) {
    if (renderer->batch.draws.count > 0 && renderer->failure.code == SN_OK) {
        SN_UPLOAD_ARRAY(renderer, SN_BUFFER_DRAWS, renderer->batch.draws);
        sn_renderer_rasterize_batch(renderer);
    }
    sn_batch_clear(&renderer->batch);
}

// Adds as many of the draw's copies as the batch has room for, starts another, and so on.
static void add_entities(sn_renderer* renderer, const sn_frame_draw* draw) {
    sn_batch* batch = &renderer->batch;
    uint64_t limit = sn_renderer_get_cluster_limit(renderer);
    uint64_t cluster_count = renderer->shapes.items[draw->shape].primitive->levels[0].cluster_count;
    for (uint32_t done = 0, count; done < draw->instance_count; done += count) {
        if (batch->most_clusters + cluster_count > limit ||
            (batch->draws.count + 1) * sizeof(sn_batch_group) > renderer->options.chunk_bytes) {
            flush_entities(renderer);
        }
        uint64_t room = SN_MAX((limit - batch->most_clusters) / cluster_count, 1);
        count = (uint32_t)SN_MIN(draw->instance_count - done, room);
        if (!sn_renderer_add_draw(renderer, draw->shape, 0, draw->mirrored, draw->first_instance + done,
                                  count)) {
            return;
        }
        batch->draws.items[batch->draws.count - 1].command.instance_count = count;
        batch->most_clusters += count * cluster_count;
    }
}

void sn_renderer_rasterize_entities(sn_renderer* renderer, const sn_frame* frame) {
    sn_renderer_bind_entities(renderer);
    sn_batch_clear(&renderer->batch);
    for (uint32_t i = 0; i < frame->draws.count; i++) {
        if (renderer->shapes.items[frame->draws.items[i].shape].layer == SN_LAYER_SOLID) {
            add_entities(renderer, &frame->draws.items[i]);
        }
    }
    flush_entities(renderer);
}
