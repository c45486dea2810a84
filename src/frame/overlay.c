// Checking an overlay, and copying it into a frame.
#include "frame/frame.h"

#include "base/diagnostic.h"

#include <math.h>

static sn_status check_overlay(const sn_overlay* overlay, sn_diagnostic* error) {
    if ((overlay->vertex_count > 0 && !overlay->vertices) ||
        (overlay->index_count > 0 && !overlay->indices) || (overlay->part_count > 0 && !overlay->parts)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "the overlay counts vertices, indices or parts, but points to none");
    }
    for (uint32_t i = 0; i < overlay->index_count; i++) {
        if (overlay->indices[i] >= overlay->vertex_count) {
            return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                           "the overlay's index %u is %u, but it has %u vertices", i, overlay->indices[i],
                           overlay->vertex_count);
        }
    }
    for (uint32_t i = 0; i < overlay->part_count; i++) {
        const sn_overlay_part* part = &overlay->parts[i];
        if (part->index_count % 3 != 0 ||
            (uint64_t)part->first_index + part->index_count > overlay->index_count) {
            return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                           "the overlay's part %u is not whole triangles within its %u indices", i,
                           overlay->index_count);
        }
    }
    return SN_OK;
}

// The first pixel whose centre is not before `place`.
static uint32_t snap(float place, uint32_t extent) {
    return (uint32_t)fmin(fmax(ceil(place - 0.5), 0), extent);
}

static void add_part(sn_frame* frame, const sn_overlay_part* part) {
    uint32_t width = frame->view.width, height = frame->view.height;
    sn_frame_look* look = &frame->look;
    sn_frame_overlay_part added = {
        look->indices.count + part->first_index, part->index_count, part->texture, 0, 0, width, height};
    if (part->clipped) {
        added.left = snap(part->clip_min.x, width);
        added.top = snap(part->clip_min.y, height);
        added.right = snap(part->clip_max.x, width);
        added.bottom = snap(part->clip_max.y, height);
    }
    if (added.index_count > 0 && added.left < added.right && added.top < added.bottom) {
        look->parts.items[look->parts.count++] = added;
    }
}

sn_status sn_frame_add_overlay(sn_frame* frame, const sn_overlay* overlay, sn_diagnostic* error) {
    sn_overlay given = SN_OVERLAY_INIT;
    sn_status status = sn_options_read(&given, overlay, "sn_overlay", error);
    status = status == SN_OK ? sn_frame_check_filled(frame, error) : status;
    status = status == SN_OK ? check_overlay(&given, error) : status;
    if (status != SN_OK) {
        return status;
    }
    sn_frame_look* look = &frame->look;
    if (!SN_ARRAY_RESERVE(frame->context, look->vertices,
                          (size_t)look->vertices.count + given.vertex_count) ||
        !SN_ARRAY_RESERVE(frame->context, look->indices, (size_t)look->indices.count + given.index_count) ||
        !SN_ARRAY_RESERVE(frame->context, look->parts, (size_t)look->parts.count + given.part_count)) {
        return sn_fail_memory(error);
    }
    for (uint32_t i = 0; i < given.part_count; i++) {
        add_part(frame, &given.parts[i]);
    }
    for (uint32_t i = 0; i < given.index_count; i++) {
        look->indices.items[look->indices.count++] = look->vertices.count + given.indices[i];
    }
    for (uint32_t i = 0; i < given.vertex_count; i++) {
        look->vertices.items[look->vertices.count++] = given.vertices[i];
    }
    return SN_OK;
}
