// Checks each recorded call and holds the bindings. After a failure nothing more reaches the backend.
#include "gpu/backend.h"

#include "base/system.h"

#include <string.h>

typedef enum place {
    ANYWHERE,
    OUTSIDE_PASS,
    INSIDE_PASS,
} place;

static bool require(sn_gpu* gpu, bool condition, const char* call, const char* fault) {
    if (!condition) {
        sn_gpu_fail(gpu, SN_ERROR_INVALID_ARGUMENT, "%s %s", call, fault);
    }
    return condition;
}

static bool can_record(sn_gpu* gpu, place where, const char* call) {
    bool in_pass = gpu->recording.target != NULL;
    return gpu->failure.code == SN_OK &&
           require(gpu, gpu->recording.active, call, "was called outside a recording") &&
           require(gpu, where != OUTSIDE_PASS || !in_pass, call, "was called inside a pass") &&
           require(gpu, where != INSIDE_PASS || in_pass, call, "was called outside a pass");
}

bool sn_gpu_use_span(sn_gpu* gpu, sn_gpu_span span, const char* call) {
    return sn_gpu_use(gpu, span.buffer, call) && span.buffer &&
           require(gpu, span.offset <= span.buffer->size && span.size <= span.buffer->size - span.offset,
                   call, "reaches past the end of its buffer");
}

static bool use_words(sn_gpu* gpu, sn_gpu_span span, const char* call) {
    return sn_gpu_use_span(gpu, span, call) &&
           require(gpu, span.size > 0 && (span.offset | span.size) % sizeof(uint32_t) == 0, call,
                   "needs one or more whole words");
}

static bool use_level(sn_gpu* gpu, sn_gpu_texture* texture, uint32_t level, const char* call) {
    return sn_gpu_use(gpu, texture, call) && require(gpu, sn_gpu_can_copy_level(&texture->desc, level), call,
                                                     "needs a level that exists, with one sample");
}

static void* get_pointer(const sn_gpu* gpu, sn_gpu_span staged) {
    return staged.buffer && gpu->failure.code == SN_OK ? staged.buffer->mapped + staged.offset : NULL;
}

void* sn_gpu_write_buffer(sn_gpu* gpu, sn_gpu_buffer* buffer, uint64_t offset, uint64_t size) {
    if (!can_record(gpu, OUTSIDE_PASS, __func__) ||
        !sn_gpu_use_span(gpu, (sn_gpu_span){buffer, offset, size}, __func__)) {
        return NULL;
    }
    sn_gpu_span staged = sn_gpu_take_staging(gpu, SN_GPU_HEAP_UPLOAD, size);
    if (staged.buffer && size > 0) {
        gpu->functions->copy_to_buffer(gpu, staged, buffer, offset);
    }
    return get_pointer(gpu, staged);
}

void* sn_gpu_write_texture(sn_gpu* gpu, sn_gpu_texture* texture, uint32_t level) {
    if (!can_record(gpu, OUTSIDE_PASS, __func__) || !use_level(gpu, texture, level, __func__)) {
        return NULL;
    }
    sn_gpu_span staged =
        sn_gpu_take_staging(gpu, SN_GPU_HEAP_UPLOAD, sn_gpu_get_level_bytes(&texture->desc, level));
    if (staged.buffer) {
        gpu->functions->copy_to_texture(gpu, staged, texture, level);
    }
    return get_pointer(gpu, staged);
}

void sn_gpu_generate_mips(sn_gpu* gpu, sn_gpu_texture* texture) {
    if (can_record(gpu, OUTSIDE_PASS, __func__) && use_level(gpu, texture, 0, __func__) &&
        require(gpu, texture->desc.format < SN_GPU_R32UI, __func__, "needs a format that can be averaged") &&
        texture->desc.level_count > 1) {
        gpu->functions->generate_mips(gpu, texture);
    }
}

void sn_gpu_overlap_next(sn_gpu* gpu) {
    gpu->recording.overlaps_next = can_record(gpu, OUTSIDE_PASS, __func__);
}

void sn_gpu_mark(sn_gpu* gpu, uint32_t timer) {
    if (can_record(gpu, OUTSIDE_PASS, __func__) &&
        require(gpu, timer < SN_GPU_MAX_TIMERS, __func__, "was given a timer that does not exist")) {
        gpu->functions->mark(gpu, timer);
        double now = sn_clock_get_seconds();
        gpu->stats.recorded_ms[timer] += 1000 * (now - gpu->recording.marked_at);
        gpu->recording.marked_at = now;
    }
}

static bool use_target(sn_gpu* gpu, sn_gpu_texture* texture, bool is_depth, const sn_gpu_texture* first,
                       const char* call) {
    if (!sn_gpu_use(gpu, texture, call) || !texture) {
        return false;
    }
    const sn_gpu_texture_desc* desc = &texture->desc;
    return require(gpu, desc->usage == SN_GPU_TARGET && (desc->format == SN_GPU_DEPTH32F) == is_depth, call,
                   "was given a texture that is no target of that kind") &&
           require(gpu,
                   desc->width == first->desc.width && desc->height == first->desc.height &&
                       desc->sample_count == first->desc.sample_count,
                   call, "needs targets of one size and sample count");
}

static bool is_target(const sn_gpu_recording* recording, const sn_gpu_texture* texture) {
    bool found = texture == recording->pass.depth;
    for (uint32_t i = 0; i < SN_GPU_MAX_COLORS; i++) {
        found |= texture == recording->pass.colors[i];
    }
    return found && texture && recording->target;
}

void sn_gpu_begin_pass(sn_gpu* gpu, const sn_gpu_pass_desc* desc) {
    sn_gpu_texture* first = desc->colors[0] ? desc->colors[0] : desc->depth;
    bool is_sound = can_record(gpu, OUTSIDE_PASS, __func__) && sn_gpu_use(gpu, first, __func__) && first &&
                    (!desc->depth || use_target(gpu, desc->depth, true, first, __func__));
    for (uint32_t i = 0; is_sound && i < sn_gpu_pass_count_colors(desc); i++) {
        is_sound = use_target(gpu, desc->colors[i], false, first, __func__);
    }
    if (!is_sound) {
        return;
    }
    sn_gpu_recording* recording = &gpu->recording;
    recording->pass = *desc;
    recording->target = first;
    for (uint32_t slot = 0; slot < SN_GPU_SLOT_COUNT; slot++) {
        recording->target_slots |= (uint64_t)is_target(recording, recording->bindings[slot].texture) << slot;
    }
    gpu->functions->begin_pass(gpu, desc);
    sn_gpu_set_viewport(gpu, sn_gpu_get_level_area(&first->desc, 0));
}

static bool can_set_area(sn_gpu* gpu, sn_gpu_rect area, const char* call) {
    if (!can_record(gpu, INSIDE_PASS, call)) {
        return false;
    }
    const sn_gpu_texture_desc* whole = &gpu->recording.target->desc;
    return require(gpu,
                   area.width > 0 && area.height > 0 && (uint64_t)area.x + area.width <= whole->width &&
                       (uint64_t)area.y + area.height <= whole->height,
                   call, "needs an area within its texture");
}

void sn_gpu_set_viewport(sn_gpu* gpu, sn_gpu_rect area) {
    if (can_set_area(gpu, area, __func__)) {
        gpu->functions->set_viewport(gpu, area);
        gpu->functions->set_scissor(gpu, area);
    }
}

void sn_gpu_set_scissor(sn_gpu* gpu, sn_gpu_rect area) {
    if (can_set_area(gpu, area, __func__)) {
        gpu->functions->set_scissor(gpu, area);
    }
}

void sn_gpu_end_pass(sn_gpu* gpu) {
    if (can_record(gpu, INSIDE_PASS, __func__)) {
        gpu->functions->end_pass(gpu);
        gpu->recording.target = NULL;
        gpu->recording.target_slots = 0;
    }
}

void sn_gpu_set_pipeline(sn_gpu* gpu, sn_gpu_pipeline* pipeline) {
    if (can_record(gpu, ANYWHERE, __func__) && sn_gpu_use(gpu, pipeline, __func__)) {
        gpu->recording.pipeline = pipeline;
    }
}

static void set_bit(uint64_t* mask, uint32_t slot, bool value) {
    *mask = (*mask & ~SN_GPU_SLOT_BIT(slot)) | (uint64_t)value << slot;
}

static bool are_equal(const sn_gpu_binding* a, const sn_gpu_binding* b) {
    return a->span.buffer == b->span.buffer && a->span.offset == b->span.offset &&
           a->span.size == b->span.size && a->texture == b->texture && a->sampler == b->sampler &&
           a->level == b->level;
}

static void bind(sn_gpu* gpu, uint32_t slot, const sn_gpu_binding* binding, const char* call) {
    sn_gpu_recording* recording = &gpu->recording;
    if (!require(gpu, slot > 0 && slot < SN_GPU_SLOT_COUNT, call, "was given a slot that does not exist") ||
        are_equal(&recording->bindings[slot], binding)) {
        return;
    }
    recording->bindings[slot] = *binding;
    recording->changed_slots |= SN_GPU_SLOT_BIT(slot);
    bool is_buffer = binding->span.buffer != NULL;
    set_bit(&recording->bound.uniform_buffers, slot, is_buffer && binding->span.size <= SN_GPU_UNIFORM_BYTES);
    set_bit(&recording->bound.storage_buffers, slot, is_buffer);
    set_bit(&recording->bound.textures, slot, binding->sampler != NULL);
    set_bit(&recording->bound.images, slot, !is_buffer && !binding->sampler);
    set_bit(&recording->target_slots, slot, is_target(recording, binding->texture));
}

void sn_gpu_set_buffer(sn_gpu* gpu, uint32_t slot, sn_gpu_buffer* buffer, uint64_t offset, uint64_t size) {
    sn_gpu_binding binding = {.span = {buffer, offset, size}};
    if (can_record(gpu, ANYWHERE, __func__) && sn_gpu_use_span(gpu, binding.span, __func__) &&
        require(gpu, (offset & (gpu->info.binding_alignment - 1)) == 0, __func__,
                "needs an aligned offset") &&
        require(gpu, size > 0 && size <= gpu->info.max_storage_bytes, __func__,
                "was given no bytes, or more than the device can bind")) {
        bind(gpu, slot, &binding, __func__);
    }
}

// Then it has passed every check already, in this recording.
static bool is_set(const sn_gpu* gpu, uint32_t slot, const sn_gpu_texture* texture,
                   const sn_gpu_sampler* sampler) {
    const sn_gpu_binding* bindings = gpu->recording.bindings;
    return slot < SN_GPU_SLOT_COUNT && texture && sampler && bindings[slot].texture == texture &&
           bindings[slot].sampler == sampler && !texture->resource.destroyed;
}

void sn_gpu_set_texture(sn_gpu* gpu, uint32_t slot, sn_gpu_texture* texture, sn_gpu_sampler* sampler) {
    if (is_set(gpu, slot, texture, sampler)) {
        return;
    }
    if (can_record(gpu, ANYWHERE, __func__) && sn_gpu_use(gpu, texture, __func__) &&
        sn_gpu_use(gpu, sampler, __func__)) {
        bind(gpu, slot, &(sn_gpu_binding){.texture = texture, .sampler = sampler}, __func__);
    }
}

void sn_gpu_set_image(sn_gpu* gpu, uint32_t slot, sn_gpu_texture* texture, uint32_t level) {
    if (can_record(gpu, ANYWHERE, __func__) && use_level(gpu, texture, level, __func__) &&
        require(gpu, texture->desc.usage == SN_GPU_STORAGE, __func__, "needs a storage texture")) {
        bind(gpu, slot, &(sn_gpu_binding){.texture = texture, .level = level}, __func__);
    }
}

void sn_gpu_push(sn_gpu* gpu, const void* constants, uint32_t size) {
    if (can_record(gpu, ANYWHERE, __func__) &&
        require(gpu, size <= SN_GPU_PUSH_BYTES, __func__, "was given too many bytes") &&
        memcmp(gpu->recording.constants, constants, size) != 0) {
        memcpy(gpu->recording.constants, constants, size);
        gpu->recording.changed_constants = true;
    }
}

static bool can_run_pipeline(sn_gpu* gpu, bool computes, const char* call) {
    const sn_gpu_recording* recording = &gpu->recording;
    if (!require(gpu, recording->pipeline && (recording->pipeline->desc.compute.words != NULL) == computes,
                 call, "has no pipeline of its kind")) {
        return false;
    }
    const sn_gpu_slots* needed = &recording->pipeline->slots;
    const sn_gpu_slots* bound = &recording->bound;
    uint64_t missing = (needed->uniform_buffers & ~bound->uniform_buffers) |
                       (needed->storage_buffers & ~bound->storage_buffers) |
                       (needed->textures & ~bound->textures) | (needed->images & ~bound->images);
    if (missing) {
        sn_gpu_fail(gpu, SN_ERROR_INVALID_ARGUMENT, "%s finds nothing in slot %d that its pipeline can use",
                    call, __builtin_ctzll(missing));
        return false;
    }
    return require(gpu, !(needed->textures & recording->target_slots), call, "samples its own target");
}

static void forget_changes(sn_gpu_recording* recording) {
    recording->changed_slots = 0;
    recording->changed_constants = recording->overlaps_next = false;
}

void sn_gpu_dispatch(sn_gpu* gpu, uint32_t groups_x, uint32_t groups_y, uint32_t groups_z) {
    if (can_record(gpu, OUTSIDE_PASS, __func__) && can_run_pipeline(gpu, true, __func__) &&
        require(gpu, (groups_x | groups_y | groups_z) <= SN_GPU_MAX_GROUPS, __func__,
                "has too many groups")) {
        gpu->functions->dispatch(gpu, groups_x, groups_y, groups_z);
        forget_changes(&gpu->recording);
    }
}

void sn_gpu_dispatch_indirect(sn_gpu* gpu, sn_gpu_buffer* buffer, uint64_t offset) {
    sn_gpu_span counts = {buffer, offset, 3 * sizeof(uint32_t)};
    if (can_record(gpu, OUTSIDE_PASS, __func__) && can_run_pipeline(gpu, true, __func__) &&
        use_words(gpu, counts, __func__)) {
        gpu->functions->dispatch_indirect(gpu, counts);
        forget_changes(&gpu->recording);
    }
}

static bool suits_pass(const sn_gpu_recording* recording) {
    const sn_gpu_pipeline_desc* pipeline = &recording->pipeline->desc;
    const sn_gpu_pass_desc* pass = &recording->pass;
    bool suits = pipeline->sample_count == recording->target->desc.sample_count &&
                 (pipeline->depth != SN_GPU_DEPTH_NONE) == (pass->depth != NULL) &&
                 pipeline->color_count == sn_gpu_pass_count_colors(pass);
    for (uint32_t i = 0; suits && i < pipeline->color_count; i++) {
        suits = pipeline->colors[i].format == pass->colors[i]->desc.format;
    }
    return suits;
}

void sn_gpu_draw(sn_gpu* gpu, const sn_gpu_draw_desc* desc) {
    sn_gpu_span indices = {desc->indices, desc->first_index * sizeof(uint32_t),
                           desc->index_count * sizeof(uint32_t)};
    sn_gpu_span command = {desc->commands, desc->command_offset, sizeof(sn_gpu_draw_command)};
    if (!can_record(gpu, INSIDE_PASS, __func__) || !can_run_pipeline(gpu, false, __func__) ||
        (desc->indices && !sn_gpu_use_span(gpu, indices, __func__)) ||
        (desc->commands && !use_words(gpu, command, __func__))) {
        return;
    }
    if (require(gpu, suits_pass(&gpu->recording), __func__, "has a pipeline for other targets")) {
        gpu->functions->draw(gpu, desc);
        forget_changes(&gpu->recording);
    }
}
