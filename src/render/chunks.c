// Drawing crowds. As many members as fit the working buffers are culled, posed, given their levels of detail
// and drawn; then the next chunk reuses the buffers, against the same depth.
#include "render/renderer.h"

#include "choose_levels.comp.h"

static const sn_program levels_program = {.compute = SN_GPU_SHADER(choose_levels_comp)};

// The twin of Settings in choose_levels.comp.
typedef struct level_constants {
    uint32_t transform_count, morph_count;
    uint32_t first_part;
    uint32_t counts_members;
    float error_pixels;
} level_constants;

// The most that one member needs, whichever levels it is given.
typedef struct member_needs {
    uint64_t draws, clusters;
} member_needs;

sn_status sn_renderer_prepare_levels(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error) {
    return frame->crowds.count > 0 ? sn_renderer_get_variant(renderer, SN_OK, &levels_program, 0,
                                                             &renderer->plan.choose_levels, error)
                                   : SN_OK;
}

// Which of a crowd's parts are drawn.
typedef struct part_filter {
    uint32_t layers, mask;
} part_filter;

// NULL if the part is not drawn.
static const sn_prepared_shape* find_shape(const sn_renderer* renderer, const sn_frame_crowd_part* part,
                                           part_filter filter) {
    const sn_prepared_shape* shape = &renderer->shapes.items[part->shape];
    return (shape->layer & filter.layers) && (part->mask & filter.mask) ? shape : NULL;
}

static member_needs get_needs(const sn_renderer* renderer, const sn_frame_crowd* crowd, part_filter filter) {
    member_needs needs = {0};
    for (uint32_t i = 0; i < crowd->part_count; i++) {
        const sn_prepared_shape* shape = find_shape(renderer, &crowd->parts[i], filter);
        uint32_t most_clusters = 0;
        for (uint32_t level = 0; shape && level < shape->primitive->level_count; level++) {
            most_clusters = SN_MAX(most_clusters, shape->primitive->levels[level].cluster_count);
            needs.draws += 2;
        }
        needs.clusters += most_clusters;
    }
    return needs;
}

// Chunks of equal size, so that the last is not a sliver.
static uint32_t get_chunk_size(const sn_renderer* renderer, const sn_frame_crowd* crowd, member_needs needs) {
    uint64_t largest =
        SN_MAX(crowd->transform_count * sizeof(sn_affine), crowd->morph_count * sizeof(sn_frame_morph));
    largest = SN_MAX(largest, needs.draws * sizeof(sn_frame_instance));
    uint64_t most =
        SN_MIN(renderer->options.chunk_bytes / largest, (uint64_t)SN_GPU_MAX_GROUPS * LIST_GROUP_SIZE);
    most = SN_MAX(SN_MIN(most, sn_renderer_get_cluster_limit(renderer) / SN_MAX(needs.clusters, 1)), 1);
    uint64_t chunk_count = (crowd->member_count + most - 1) / most;
    return (uint32_t)((crowd->member_count + chunk_count - 1) / chunk_count);
}

// Every draw has room for every member, so the GPU can append to it without counting first.
static bool list_draws(sn_renderer* renderer, const sn_frame_crowd* crowd, part_filter filter,
                       uint32_t chunk_size) {
    sn_batch* batch = &renderer->batch;
    sn_batch_clear(batch);
    for (uint32_t i = 0; i < crowd->part_count; i++) {
        const sn_frame_crowd_part* part = &crowd->parts[i];
        const sn_prepared_shape* shape = find_shape(renderer, part, filter);
        if (!shape) {
            continue;
        }
        sn_batch_part listed = {batch->draws.count,
                                shape->primitive->level_count,
                                part->values,
                                part->transform,
                                part->winding_transform,
                                part->first_morph,
                                part->morph_count,
                                part->scale};
        if (!SN_ARRAY_PUSH(renderer->context, batch->parts, listed)) {
            sn_fail_memory(&renderer->failure);
            return false;
        }
        for (uint32_t draw = 0; draw < 2 * listed.level_count; draw++) {
            if (!sn_renderer_add_draw(renderer, part->shape, draw / 2, draw % 2,
                                      batch->draws.count * chunk_size, chunk_size)) {
                return false;
            }
        }
    }
    return true;
}

static bool bind_chunk_buffers(sn_renderer* renderer, const sn_frame_crowd* crowd, uint64_t chunk_size) {
    sn_renderer_bind_buffer(renderer, SN_BUFFER_VISIBLE_MEMBERS,
                            (chunk_size + 1) * sizeof(sn_visible_member));
    sn_renderer_bind_buffer(renderer, SN_BUFFER_CROWD_TRANSFORMS,
                            chunk_size * crowd->transform_count * sizeof(sn_affine));
    sn_renderer_bind_buffer(renderer, SN_BUFFER_CROWD_MORPHS,
                            chunk_size * crowd->morph_count * sizeof(sn_frame_morph));
    sn_renderer_bind_buffer(renderer, SN_BUFFER_CROWD_INSTANCES,
                            chunk_size * renderer->batch.draws.count * sizeof(sn_frame_instance));
    SN_UPLOAD_ARRAY(renderer, SN_BUFFER_PARTS, renderer->batch.parts);
    return renderer->failure.code == SN_OK;
}

static void choose_levels(sn_renderer* renderer, const sn_frame_crowd* crowd, uint32_t member_count,
                          bool counts_members) {
    uint32_t part_count = renderer->batch.parts.count;
    sn_renderer_bind_buffer(renderer, SN_BUFFER_TOTALS, 0);
    sn_gpu_set_pipeline(renderer->gpu, renderer->plan.choose_levels);
    for (uint32_t first = 0; first < part_count; first += SN_GPU_MAX_GROUPS) {
        level_constants constants = {crowd->transform_count, crowd->morph_count, first,
                                     counts_members && first == 0, renderer->options.lod_pixels};
        sn_gpu_push(renderer->gpu, &constants, sizeof constants);
        sn_gpu_dispatch(renderer->gpu, (member_count + LIST_GROUP_SIZE - 1) / LIST_GROUP_SIZE,
                        SN_MIN(part_count - first, SN_GPU_MAX_GROUPS), 1);
    }
    sn_renderer_mark(renderer, SN_PASS_LIST);
}

static void record_crowd(sn_renderer* renderer, const sn_frame* frame, uint32_t index, uint32_t layers) {
    const sn_frame_crowd* crowd = &frame->crowds.items[index];
    part_filter filter = {layers, frame->view.mask};
    member_needs needs = get_needs(renderer, crowd, filter);
    if (!crowd->in_view || needs.draws == 0) {
        return;
    }
    sn_renderer_close_forward_pass(renderer);
    uint32_t chunk_size = get_chunk_size(renderer, crowd, needs);
    if (!list_draws(renderer, crowd, filter, chunk_size) ||
        !bind_chunk_buffers(renderer, crowd, chunk_size)) {
        return;
    }
    renderer->batch.most_clusters = chunk_size * needs.clusters;
    // A crowd comes here for each layer that it has parts in.
    bool is_solid = layers == SN_LAYER_SOLID;
    part_filter earlier = {(layers - 1) & ~layers, filter.mask};
    bool counts_members = !renderer->draws_veil && get_needs(renderer, crowd, earlier).draws == 0;

    for (uint32_t first = 0, count; first < crowd->member_count; first += count) {
        count = SN_MIN(chunk_size, crowd->member_count - first);
        sn_renderer_close_forward_pass(renderer);
        SN_UPLOAD_ARRAY(renderer, SN_BUFFER_DRAWS, renderer->batch.draws);
        if (renderer->failure.code != SN_OK) {
            return;
        }
        sn_renderer_record_crowd_poses(renderer, frame, index, first, count);
        sn_renderer_mark(renderer, SN_PASS_POSE);
        choose_levels(renderer, crowd, count, counts_members);
        if (layers & SN_LAYER_BLENDED) {
            sn_renderer_sort_members(renderer, crowd, count);
        }
        if (is_solid && renderer->plan.computes) {
            sn_renderer_rasterize_batch(renderer);
        } else {
            sn_renderer_forward_batch(renderer);
        }
    }
}

void sn_renderer_record_crowds(sn_renderer* renderer, const sn_frame* frame, uint32_t layers) {
    for (uint32_t i = 0; renderer->failure.code == SN_OK && i < frame->crowds.count; i++) {
        record_crowd(renderer, frame, i, layers);
    }
}
