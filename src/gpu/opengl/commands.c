// Keeps recorded calls for the submit, with the bindings and barriers that each needs.
#include "gpu/opengl/device.h"

#include <string.h>

static void add(sn_gpu* gpu, sn_gl_command command) {
    if (!SN_ARRAY_PUSH(gpu->context, ((sn_gl_device*)gpu)->commands, command)) {
        sn_fail_memory(sn_gpu_get_failure(gpu));
    }
}

// OpenGL orders everything by itself, except what shaders write to buffers and images.
static void order_after_shaders(sn_gpu* gpu) {
    sn_gl_device* device = (sn_gl_device*)gpu;
    if (device->needs_barrier) {
        add(gpu, (sn_gl_command){.operation = SN_GL_BARRIER});
        device->needs_barrier = false;
    }
}

static void add_copy(sn_gpu* gpu, sn_gl_operation operation, sn_gl_copy copy) {
    order_after_shaders(gpu);
    add(gpu, (sn_gl_command){operation, .copy = copy});
}

void sn_gl_copy_from_buffer(sn_gpu* gpu, sn_gpu_span from, sn_gpu_span to) {
    add_copy(gpu, SN_GL_COPY_BUFFER, (sn_gl_copy){.span = from, .to = to});
}

void sn_gl_copy_to_buffer(sn_gpu* gpu, sn_gpu_span from, sn_gpu_buffer* to, uint64_t offset) {
    sn_gl_copy_from_buffer(gpu, from, (sn_gpu_span){to, offset, from.size});
}

void sn_gl_copy_to_texture(sn_gpu* gpu, sn_gpu_span from, sn_gpu_texture* to, uint32_t level) {
    add_copy(gpu, SN_GL_COPY_TO_TEXTURE, (sn_gl_copy){from, .texture = to, .level = level});
}

void sn_gl_copy_from_texture(sn_gpu* gpu, sn_gpu_texture* from, uint32_t level, sn_gpu_span to) {
    add_copy(gpu, SN_GL_COPY_FROM_TEXTURE, (sn_gl_copy){to, .texture = from, .level = level});
}

void sn_gl_generate_mips(sn_gpu* gpu, sn_gpu_texture* texture) {
    add_copy(gpu, SN_GL_GENERATE_MIPS, (sn_gl_copy){.texture = texture});
}

void sn_gl_mark(sn_gpu* gpu, uint32_t timer) {
    sn_gl_frame* frame = sn_gl_get_frame((sn_gl_device*)gpu);
    if (frame->timed && frame->mark_count < SN_GPU_MAX_MARKS) {
        frame->mark_timers[frame->mark_count++] = (uint8_t)timer;
        add(gpu, (sn_gl_command){SN_GL_TIMESTAMP, .query = frame->timestamps[frame->mark_count]});
    }
}

static void add_constants(sn_gl_device* device) {
    sn_gpu* gpu = &device->gpu;
    size_t offset = sn_align_up(device->pushed.count, gpu->info.binding_alignment);
    if (!SN_ARRAY_RESIZE(gpu->context, device->pushed, offset + SN_GPU_PUSH_BYTES)) {
        sn_fail_memory(sn_gpu_get_failure(gpu));
        return;
    }
    memcpy(device->pushed.items + offset, gpu->recording.constants, SN_GPU_PUSH_BYTES);
    add(gpu, (sn_gl_command){SN_GL_PUSH, .push_offset = (uint32_t)offset});
}

// Each pipeline deals out the units in its own way, so a new one needs all its slots bound again.
static void add_changes(sn_gpu* gpu) {
    sn_gl_device* device = (sn_gl_device*)gpu;
    const sn_gpu_recording* recording = &gpu->recording;
    const sn_gpu_pipeline* pipeline = recording->pipeline;
    uint64_t slots = sn_gpu_slots_get_all(&pipeline->slots);
    if (pipeline == device->pipeline) {
        slots &= recording->changed_slots;
    } else {
        add(gpu, (sn_gl_command){SN_GL_SET_PIPELINE, .pipeline = (const sn_gl_pipeline*)pipeline});
        device->pipeline = pipeline;
    }
    for (; slots; slots &= slots - 1) {
        uint32_t slot = (uint32_t)__builtin_ctzll(slots);
        sn_gl_unit unit = sn_gl_get_unit(&pipeline->slots, slot);
        add(gpu, (sn_gl_command){SN_GL_BIND, .bind = {unit, recording->bindings[slot]}});
    }
    if (recording->changed_constants || device->pushed.count == 0) {
        add_constants(device);
    }
}

static void add_dispatch(sn_gpu* gpu, sn_gl_command command) {
    if (!gpu->recording.overlaps_next) {
        order_after_shaders(gpu);
    }
    add_changes(gpu);
    add(gpu, command);
    ((sn_gl_device*)gpu)->needs_barrier = true;
}

void sn_gl_dispatch(sn_gpu* gpu, uint32_t groups_x, uint32_t groups_y, uint32_t groups_z) {
    add_dispatch(gpu, (sn_gl_command){SN_GL_DISPATCH, .dispatch.groups = {groups_x, groups_y, groups_z}});
}

void sn_gl_dispatch_indirect(sn_gpu* gpu, sn_gpu_span counts) {
    add_dispatch(gpu, (sn_gl_command){SN_GL_DISPATCH, .dispatch.counts = counts});
}

void sn_gl_begin_pass(sn_gpu* gpu, const sn_gpu_pass_desc* desc) {
    order_after_shaders(gpu);
    add(gpu, (sn_gl_command){SN_GL_BEGIN_PASS, .pass = *desc});
    ((sn_gl_device*)gpu)->pipeline = NULL; // clearing disturbs its state
}

void sn_gl_set_viewport(sn_gpu* gpu, sn_gpu_rect area) {
    add(gpu, (sn_gl_command){SN_GL_SET_VIEWPORT, .area = area});
}

void sn_gl_set_scissor(sn_gpu* gpu, sn_gpu_rect area) {
    add(gpu, (sn_gl_command){SN_GL_SET_SCISSOR, .area = area});
}

void sn_gl_draw(sn_gpu* gpu, const sn_gpu_draw_desc* desc) {
    add_changes(gpu);
    add(gpu, (sn_gl_command){SN_GL_DRAW, .draw = *desc});
}

void sn_gl_end_pass(sn_gpu* gpu) {
    add(gpu, (sn_gl_command){.operation = SN_GL_END_PASS});
    // Without one, llvmpipe may start a dispatch while it still draws a texture that the dispatch reads.
    ((sn_gl_device*)gpu)->needs_barrier |= gpu->info.is_software;
}
