// Making a rig: the pose's layout, the rest pose and the choice of kernels.
#include "anim/rig.h"

#include "base/diagnostic.h"
#include "base/simd.h"

static void choose_kernels(sn_rig* rig, sn_anim_path path) {
    rig->kernels = path == SN_ANIM_SCALAR ? sn_kernels_get_scalar() : sn_kernels_get_portable();
    rig->layer_kernels = sn_layer_kernels_get_portable();
#if defined(SN_HAS_AVX2_KERNELS)
    if (path == SN_ANIM_FASTEST && sn_simd_has_avx2()) {
        rig->kernels = sn_kernels_get_avx2();
        rig->layer_kernels = sn_layer_kernels_get_avx2();
    }
#endif
}

sn_row* sn_rig_allocate_rows(sn_rig* rig, size_t count) {
    uint8_t* bytes = sn_arena_alloc(&rig->arena, count + SN_ALIGNMENT / sizeof(sn_row), sizeof(sn_row));
    if (!bytes) {
        return NULL;
    }
    size_t address = (uintptr_t)bytes;
    return (sn_row*)(void*)(bytes + (sn_align_up(address, SN_ALIGNMENT) - address));
}

// Marks each node that some clip moves, and its ancestors.
static void mark_moving_nodes(const sn_model* model, bool* moving) {
    for (uint32_t index = 0; index < model->clips.count; index++) {
        const sn_clip* clip = &model->clips.items[index];
        for (uint32_t channel = 0; channel < sn_clip_get_channel_count(clip); channel++) {
            sn_channel content = sn_clip_get_channel(clip, channel);
            uint32_t node = content.property <= SN_PROPERTY_WEIGHTS ? content.node.index : SN_NONE;
            for (; node != SN_NONE && !moving[node]; node = model->nodes.items[node].parent.index) {
                moving[node] = true;
            }
        }
    }
}

// By depth, except that branches which no clip moves go last, so that tracks fill as few blocks as they can.
static bool order_slots(const sn_model* model, sn_slot* slots) {
    bool* moving = sn_alloc_zeroed(model->context, model->nodes.count, sizeof *moving);
    if (!moving) {
        return false;
    }
    mark_moving_nodes(model, moving);
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t rank = 0; rank < model->nodes.count; rank++) {
            uint32_t index = model->nodes_by_depth[rank].index;
            const sn_node* node = &model->nodes.items[index];
            if (moving[index] == (pass == 0)) {
                *slots++ = (sn_slot){index, node->parent.index, node->matrix};
            }
        }
    }
    sn_free(model->context, moving);
    return true;
}

static sn_status place_nodes(sn_rig* rig, sn_diagnostic* error) {
    const sn_model* model = rig->model;
    sn_slot* slots = sn_arena_alloc(&rig->arena, rig->node_count, sizeof *slots);
    sn_node_place* places = sn_arena_alloc(&rig->arena, rig->node_count, sizeof *places);
    if (!slots || !places || !order_slots(model, slots) || !sn_rig_list_driven(rig)) {
        return sn_fail_memory(error);
    }
    uint64_t row_count = (uint64_t)rig->block_count * SN_BLOCK_ROWS;
    for (uint32_t slot = 0; slot < rig->node_count; slot++) {
        uint32_t index = slots[slot].node;
        places[index] =
            (sn_node_place){slot, (uint32_t)row_count, sn_node_count_targets(model, (sn_node_id){index})};
        row_count += sn_rows_count_for(places[index].weight_count);
    }
    rig->first_driven_row = (uint32_t)row_count;
    row_count += rig->driven.count;
    if (row_count + rig->block_count > UINT32_MAX / SN_ROW_LANES) {
        return SN_FAIL(error, SN_ERROR_LIMIT, "the nodes' transforms and morph weights exceed 2^32 numbers");
    }
    rig->slots = slots;
    rig->places = places;
    rig->row_count = (uint32_t)row_count;
    return SN_OK;
}

static bool make_rest_pose(sn_rig* rig) {
    size_t row_count = (size_t)rig->row_count + rig->block_count;
    sn_row* rest = sn_rig_allocate_rows(rig, row_count);
    if (!rest) {
        return false;
    }
    memset(rest, 0, row_count * sizeof *rest);
    for (uint32_t index = 0; index < rig->node_count; index++) {
        const sn_node* node = &rig->model->nodes.items[index];
        sn_node_place place = rig->places[index];
        sn_rows_set_transform(rest, place.slot, &node->transform);
        if (place.weight_count > 0 && node->weights) {
            memcpy(rest + place.weight_row, node->weights, place.weight_count * sizeof(float));
        }
    }
    const sn_transform identity = SN_TRANSFORM_IDENTITY;
    for (uint32_t slot = rig->node_count; slot < rig->block_count * SN_ROW_LANES; slot++) {
        sn_rows_set_transform(rest, slot, &identity);
    }
    sn_rig_write_driven_rest(rig, rest);
    rig->rest = rest;
    return sn_rig_write_visibility_rest(rig, rest);
}

static sn_status fill_rig(sn_rig* rig, sn_anim_path path, sn_diagnostic* error) {
    choose_kernels(rig, path);
    rig->node_count = rig->model->nodes.count;
    rig->block_count = (uint32_t)sn_rows_count_for(rig->node_count);
    sn_status status = place_nodes(rig, error);
    if (status != SN_OK) {
        return status;
    }
    bool done = make_rest_pose(rig) && (path == SN_ANIM_SCALAR || sn_rig_bake_clips(rig));
    return done ? SN_OK : sn_fail_memory(error);
}

sn_status sn_rig_create(const sn_model* model, const sn_rig_options* options, sn_rig** rig,
                        sn_diagnostic* error) {
    *rig = NULL;
    if (!model) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a rig needs a model");
    }
    sn_rig_options settings = SN_RIG_OPTIONS_INIT;
    sn_status status = sn_options_read(&settings, options, "sn_rig_options", error);
    if (status != SN_OK) {
        return status;
    }
    if ((unsigned)settings.path > SN_ANIM_SCALAR) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "%d is not an sn_anim_path", (int)settings.path);
    }
    sn_rig* made = sn_alloc(model->context, 1, sizeof *made);
    if (!made) {
        return sn_fail_memory(error);
    }
    sn_model_retain(model);
    *made = (sn_rig){.model = model, .arena = {.context = model->context}};
    status = fill_rig(made, settings.path, error);
    if (status != SN_OK) {
        sn_rig_destroy(made);
        return status;
    }
    *rig = made;
    return SN_OK;
}

void sn_rig_destroy(sn_rig* rig) {
    if (!rig) {
        return;
    }
    const sn_model* model = rig->model;
    sn_arena_free(&rig->arena);
    sn_free(model->context, rig->driven.items);
    sn_free(model->context, rig);
    sn_model_release(model);
}

const char* sn_rig_get_path_name(const sn_rig* rig) {
    return rig->kernels.name;
}

// Float `index` of those that start at `row`.
static sn_target get_lane(uint32_t row, uint32_t index) {
    return (sn_target){row + index / SN_ROW_LANES, 1, index % SN_ROW_LANES, SN_ROW_LANES, 1};
}

sn_target sn_rig_get_target(const sn_rig* rig, const sn_channel* channel) {
    uint32_t width = sn_channel_get_width(rig->model, channel);
    if (channel->property == SN_PROPERTY_VISIBLE) {
        return get_lane(rig->row_count, channel->node.index);
    }
    if (sn_property_get_owner(channel->property) != SN_OWNER_NODE) {
        return (sn_target){sn_rig_find_driven_row(rig, channel), 1, 0, 1, width};
    }
    sn_node_place place = rig->places[channel->node.index];
    if (channel->property == SN_PROPERTY_WEIGHT) {
        return get_lane(place.weight_row, channel->index);
    }
    if (channel->property == SN_PROPERTY_WEIGHTS) {
        return (sn_target){place.weight_row, (uint32_t)sn_rows_count_for(place.weight_count), 0, 1,
                           place.weight_count};
    }
    static const uint32_t first_rows[] = {
        [SN_PROPERTY_TRANSLATION] = SN_TRANSLATION_ROW,
        [SN_PROPERTY_ROTATION] = SN_ROTATION_ROW,
        [SN_PROPERTY_SCALE] = SN_SCALE_ROW,
    };
    uint32_t row = place.slot / SN_ROW_LANES * SN_BLOCK_ROWS + first_rows[channel->property];
    return (sn_target){row, width, place.slot % SN_ROW_LANES, SN_ROW_LANES, width};
}

void sn_rig_compute_palette(const sn_rig* rig, sn_skin_id skin, const sn_mat4* world, sn_mat4* palette) {
    if (skin.index < rig->model->skins.count) {
        rig->kernels.compute_palette(&rig->model->skins.items[skin.index], world, palette);
    }
}
