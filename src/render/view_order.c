// Drawing several views, each after those that draw what it samples.
#include "render/renderer.h"

#include <stdio.h>
#include <string.h>

static bool is_same_target(sn_render_texture a, sn_render_texture b) {
    return a.target.index == b.target.index && a.target.generation == b.target.generation;
}

static bool samples_output(const sn_frame* reader, const sn_frame* writer) {
    sn_render_texture output = writer->view.output;
    for (uint32_t i = 0; sn_render_texture_is_set(output) && i < reader->sampled.count; i++) {
        sn_render_texture sampled = reader->sampled.items[i];
        if (is_same_target(sampled, output) &&
            (sampled.index == output.index || sampled.index == SN_TARGET_DEPTH)) {
            return true;
        }
    }
    return false;
}

// The frames that have no place in the order yet.
typedef struct waiting {
    const sn_frame* const* frames;
    uint32_t* numbers;
    uint32_t count;
} waiting;

// The number of one that the frame must follow, or SN_NONE.
static uint32_t find_source(waiting left, uint32_t number) {
    for (uint32_t i = 0; i < left.count; i++) {
        if (samples_output(left.frames[number], left.frames[left.numbers[i]])) {
            return left.numbers[i];
        }
    }
    return SN_NONE;
}

// Every frame that is left has a source, so following them leads into a cycle.
static sn_status report_cycle(const sn_renderer* renderer, waiting left, sn_diagnostic* error) {
    uint32_t first = left.numbers[0];
    for (uint32_t i = 0; i < left.count; i++) {
        first = find_source(left, first);
    }
    char steps[sizeof error->message] = "";
    size_t used = 0;
    uint32_t number = first;
    do {
        number = find_source(left, number);
        used += (size_t)snprintf(
            steps + used, sizeof steps - used, "%s samples %s, drawn by frame %u", used > 0 ? ", which" : "",
            sn_renderer_get_target_name(renderer, left.frames[number]->view.output.target), number);
    } while (number != first && used < sizeof steps);
    return SN_FAIL(error, SN_ERROR_CYCLE,
                   "the views form a cycle: frame %u%s; a mask can hide a screen from a view", first, steps);
}

static sn_status check_outputs(const sn_renderer* renderer, uint32_t count, const sn_frame* const* frames,
                               sn_diagnostic* error) {
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && i < count; i++) {
        status = sn_frame_check_filled(frames[i], error);
        status = status == SN_OK ? sn_renderer_check_output(renderer, &frames[i]->view, error) : status;
        for (uint32_t before = 0; status == SN_OK && before < i; before++) {
            sn_render_texture a = frames[before]->view.output, b = frames[i]->view.output;
            if (is_same_target(a, b) && a.index == b.index) {
                status = SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "frames %u and %u have the same output",
                                 before, i);
            }
        }
    }
    return status;
}

// Frames that are free to go keep the order in which they were given.
static sn_status put_in_order(sn_renderer* renderer, uint32_t count, const sn_frame* const* frames,
                              sn_diagnostic* error) {
    if (!SN_ARRAY_RESIZE(renderer->context, renderer->user_targets.order, count)) {
        return sn_fail_memory(error);
    }
    waiting left = {frames, renderer->user_targets.order.items, count};
    for (uint32_t i = 0; i < count; i++) {
        left.numbers[i] = i;
    }
    for (; left.count > 0; left.numbers++, left.count--) {
        uint32_t place = 0;
        while (place < left.count && find_source(left, left.numbers[place]) != SN_NONE) {
            place++;
        }
        if (place == left.count) {
            return report_cycle(renderer, left, error);
        }
        uint32_t next = left.numbers[place];
        memmove(left.numbers + 1, left.numbers, place * sizeof next);
        left.numbers[0] = next;
    }
    return SN_OK;
}

sn_status sn_renderer_draw_all(sn_renderer* renderer, uint32_t count, const sn_frame* const* frames,
                               sn_diagnostic* error) {
    sn_status status = check_outputs(renderer, count, frames, error);
    status = status == SN_OK ? put_in_order(renderer, count, frames, error) : status;
    uint64_t first_preparation = renderer->preparation + 1;
    for (uint32_t i = 0; status == SN_OK && i < count; i++) {
        const sn_frame* frame = frames[renderer->user_targets.order.items[i]];
        sn_renderer_swap_targets(renderer, &frame->view);
        status = sn_renderer_draw_frame(renderer, frame, error);
        sn_renderer_swap_targets(renderer, &frame->view);
    }
    // To sn_renderer_trim, they are all the last frame.
    renderer->good_preparation = SN_MIN(renderer->good_preparation, first_preparation);
    return status;
}

sn_status sn_renderer_draw(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error) {
    return sn_renderer_draw_all(renderer, 1, &frame, error);
}
