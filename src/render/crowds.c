// Which crowds and rigs are on the GPU, and dropping them again.
#include "render/renderer.h"

#include <string.h>

// A page is culled by one row of workgroups.
#define MAX_PAGE_MEMBERS (1u << 23)

// Scratch memory of this size stays in a large GPU's cache from one step to the next.
#define MAX_SCRATCH_BYTES (32u << 20)

static void choose_limits(sn_renderer* renderer) {
    sn_crowd_state* state = &renderer->crowds;
    const sn_gpu_info* info = sn_gpu_get_info(renderer->gpu);
    uint64_t fitting = SN_MIN(info->max_storage_bytes, info->max_buffer_bytes) / sizeof(sn_member_state);
    if (state->page_members == 0) {
        state->page_members = (uint32_t)SN_MIN(fitting - fitting % SN_BLOCK_MEMBERS, MAX_PAGE_MEMBERS);
    }
    if (state->max_scratch_bytes == 0) {
        state->max_scratch_bytes = MAX_SCRATCH_BYTES;
    }
}

static sn_status check_memory(const sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error) {
    uint64_t member_count = 0;
    for (uint32_t i = 0; i < frame->crowds.count; i++) {
        member_count += frame->crowds.items[i].member_count;
    }
    uint64_t bytes = member_count * SN_MEMBER_BYTES;
    uint64_t limit = sn_gpu_get_info(renderer->gpu)->memory_bytes;
    if (bytes > limit) {
        return SN_FAIL(
            error, SN_ERROR_LIMIT,
            "the crowd is too large for the device: %llu members take %llu MiB, and it has %llu MiB",
            (unsigned long long)member_count, (unsigned long long)((bytes - 1) >> 20) + 1,
            (unsigned long long)(limit >> 20));
    }
    return SN_OK;
}

static sn_status upload_rig(sn_renderer* renderer, const sn_packed_rig* packed, sn_compiled_rig* rig,
                            sn_diagnostic* error) {
    rig->layout = packed->layout;
    rig->size = packed->cells.count * sizeof(sn_rig_cell);
    sn_status status = sn_gpu_create_buffer(renderer->gpu, rig->size, &rig->buffer, error);
    if (status == SN_OK) {
        status = sn_renderer_stage(renderer, rig->size, error);
    }
    void* staged = status == SN_OK ? sn_gpu_write_buffer(renderer->gpu, rig->buffer, 0, rig->size) : NULL;
    if (staged) {
        memcpy(staged, packed->cells.items, rig->size);
    }
    renderer->stats.compiled_count += status == SN_OK;
    return status;
}

// A rig that fails to compile stays in the list, half made, until the failed preparation drops what it made.
static sn_status use_rig(sn_renderer* renderer, const sn_crowd_layout* layout, uint32_t* index,
                         sn_diagnostic* error) {
    sn_crowd_state* state = &renderer->crowds;
    for (*index = 0; *index < state->rigs.count; ++*index) {
        sn_compiled_rig* rig = &state->rigs.items[*index];
        if (rig->model == layout->model && rig->model_scene == layout->model_scene) {
            rig->last_used = renderer->preparation;
            return SN_OK;
        }
    }
    sn_compiled_rig made = {.model = layout->model, .model_scene = layout->model_scene};
    made.made = made.last_used = renderer->preparation;
    if (!SN_ARRAY_PUSH(renderer->context, state->rigs, made)) {
        return sn_fail_memory(error);
    }
    sn_model_watch(layout->model);
    sn_packed_rig packed;
    sn_status status = sn_rig_pack(renderer->context, layout,
                                   sn_gpu_get_info(renderer->gpu)->max_storage_bytes, &packed, error);
    if (status == SN_OK) {
        status = upload_rig(renderer, &packed, &state->rigs.items[*index], error);
    }
    sn_packed_rig_free(&packed);
    return status;
}

// Moves the crowd's copy to `position`, where it is likely to be already. NULL if memory ran out.
static sn_resident_crowd* use_resident(sn_renderer* renderer, const sn_crowd_layout* layout,
                                       uint32_t position) {
    sn_crowd_state* state = &renderer->crowds;
    uint32_t found = position;
    while (found < state->residents.count && state->residents.items[found].layout != layout) {
        found++;
    }
    if (found == state->residents.count) {
        if (!SN_ARRAY_PUSH(renderer->context, state->residents, (sn_resident_crowd){.layout = layout})) {
            return NULL;
        }
        sn_crowd_layout_watch(layout);
    }
    sn_resident_crowd resident = state->residents.items[found];
    resident.last_used = renderer->preparation;
    state->residents.items[found] = state->residents.items[position];
    state->residents.items[position] = resident;
    return &state->residents.items[position];
}

static sn_status prepare_crowd(sn_renderer* renderer, const sn_frame_crowd* crowd, uint32_t position,
                               sn_diagnostic* error) {
    sn_resident_crowd* resident = use_resident(renderer, crowd->layout, position);
    sn_status status =
        resident ? use_rig(renderer, crowd->layout, &resident->rig, error) : sn_fail_memory(error);
    if (status == SN_OK) {
        status = sn_renderer_prepare_crowd_poses(renderer, &renderer->crowds.rigs.items[resident->rig].layout,
                                                 crowd->member_count, error);
    }
    return status == SN_OK ? sn_resident_crowd_update(renderer, resident, crowd->members, error) : status;
}

sn_status sn_renderer_prepare_crowds(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error) {
    choose_limits(renderer);
    sn_renderer_drop_crowds(renderer, UINT64_MAX, 0);
    sn_status status = check_memory(renderer, frame, error);
    for (uint32_t i = 0; status == SN_OK && i < frame->crowds.count; i++) {
        status = prepare_crowd(renderer, &frame->crowds.items[i], i, error);
    }
    return status;
}

static void drop_rigs(sn_renderer* renderer, uint64_t made_from, uint64_t used_before) {
    sn_crowd_state* state = &renderer->crowds;
    for (uint32_t i = state->rigs.count; i-- > 0;) {
        sn_compiled_rig* rig = &state->rigs.items[i];
        if (rig->made >= made_from || rig->last_used < used_before || !sn_model_is_alive(rig->model)) {
            sn_gpu_destroy_buffer(renderer->gpu, rig->buffer);
            sn_model_unwatch(rig->model);
            *rig = state->rigs.items[--state->rigs.count];
        }
    }
}

// A copy that a failed preparation wrote to goes too, because its uploads may not have run.
void sn_renderer_drop_crowds(sn_renderer* renderer, uint64_t made_from, uint64_t used_before) {
    sn_crowd_state* state = &renderer->crowds;
    for (uint32_t i = state->residents.count; i-- > 0;) {
        sn_resident_crowd* resident = &state->residents.items[i];
        if (resident->written >= made_from || resident->last_used < used_before ||
            !sn_crowd_layout_is_alive(resident->layout)) {
            sn_resident_crowd_free_pages(renderer, resident);
            sn_crowd_layout_unwatch(resident->layout);
            *resident = state->residents.items[--state->residents.count];
        }
    }
    drop_rigs(renderer, made_from, used_before);
    if (state->residents.count == 0) {
        sn_gpu_destroy_buffer(renderer->gpu, state->scratch);
        state->scratch = NULL;
        state->scratch_size = 0;
    }
}

void sn_renderer_free_crowds(sn_renderer* renderer) {
    sn_renderer_drop_crowds(renderer, 0, 0);
    sn_free(renderer->context, renderer->crowds.rigs.items);
    sn_free(renderer->context, renderer->crowds.residents.items);
}
