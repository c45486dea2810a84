// Boxes, grids and skeletons, made of lines.
#include "frame/frame.h"

#include "base/diagnostic.h"

#include <math.h>

enum {
    MOST_GRID_CELLS = 10000,
    DOT_WIDTHS = 3, // a joint's dot is as wide as this many bones
};

static sn_vec3 get_corner(sn_box box, uint32_t bits) {
    return (sn_vec3){bits & 1 ? box.max.x : box.min.x, bits & 2 ? box.max.y : box.min.y,
                     bits & 4 ? box.max.z : box.min.z};
}

sn_status sn_frame_add_box(sn_frame* frame, sn_box box, const sn_line_style* style, sn_diagnostic* error) {
    sn_vec3 ends[24];
    uint32_t count = 0;
    for (uint32_t corner = 0; corner < 8; corner++) {
        for (uint32_t axis = 1; axis < 8; axis *= 2) {
            if (!(corner & axis)) {
                ends[count++] = get_corner(box, corner);
                ends[count++] = get_corner(box, corner | axis);
            }
        }
    }
    return sn_frame_add_lines(frame, ends, sn_box_is_empty(box) ? 0 : count / 2, style, error);
}

sn_status sn_frame_add_grid(sn_frame* frame, sn_vec3 center, float spacing, uint32_t cell_count,
                            const sn_line_style* style, sn_diagnostic* error) {
    if (!(spacing > 0 && isfinite(spacing)) || cell_count > MOST_GRID_CELLS) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "a grid needs a spacing above 0, and at most %d cells to a side", MOST_GRID_CELLS);
    }
    uint32_t old_count = frame->look.lines.count;
    float reach = spacing * (float)cell_count;
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && i <= 2 * cell_count; i++) {
        float offset = spacing * ((float)i - (float)cell_count);
        sn_vec3 ends[] = {{center.x + offset, center.y, center.z - reach},
                          {center.x + offset, center.y, center.z + reach},
                          {center.x - reach, center.y, center.z + offset},
                          {center.x + reach, center.y, center.z + offset}};
        status = sn_frame_add_lines(frame, ends, 2, style, error);
    }
    frame->look.lines.count = status == SN_OK ? frame->look.lines.count : old_count;
    return status;
}

static sn_vec3 get_origin(const sn_mat4* matrix) {
    return (sn_vec3){matrix->m[12], matrix->m[13], matrix->m[14]};
}

static void mark_joints(const sn_model* model, bool* is_joint) {
    for (uint32_t node = 0; node < model->nodes.count; node++) {
        is_joint[node] = model->skins.count == 0;
    }
    for (uint32_t i = 0; i < model->skins.count; i++) {
        const sn_skin* skin = &model->skins.items[i];
        for (uint32_t joint = 0; joint < skin->joint_count; joint++) {
            is_joint[skin->joints[joint].index] = true;
        }
    }
}

static sn_status add_joint(sn_frame* frame, const sn_model* model, const sn_mat4* matrices,
                           const bool* is_joint, uint32_t node, sn_line_style style, sn_diagnostic* error) {
    uint32_t above = model->nodes.items[node].parent.index;
    while (above != SN_NONE && !is_joint[above]) {
        above = model->nodes.items[above].parent.index;
    }
    sn_vec3 ends[] = {get_origin(&matrices[above == SN_NONE ? node : above]), get_origin(&matrices[node]),
                      get_origin(&matrices[node])};
    sn_status status = sn_frame_add_lines(frame, ends, 1, &style, error);
    style.width = fminf(style.width * DOT_WIDTHS, SN_WIDEST_LINE);
    return status == SN_OK ? sn_frame_add_lines(frame, ends + 1, 1, &style, error) : status;
}

sn_status sn_frame_add_skeleton(sn_frame* frame, const sn_model* model, const sn_mat4* node_matrices,
                                const sn_line_style* style, sn_diagnostic* error) {
    if (!model || !node_matrices) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a skeleton needs a model and its nodes' matrices");
    }
    bool* is_joint = sn_alloc(frame->context, model->nodes.count, sizeof *is_joint);
    if (!is_joint) {
        return sn_fail_memory(error);
    }
    mark_joints(model, is_joint);
    uint32_t old_count = frame->look.lines.count;
    sn_line_style chosen = SN_LINE_STYLE_INIT;
    sn_status status = sn_options_read(&chosen, style, "sn_line_style", error);
    for (uint32_t node = 0; status == SN_OK && node < model->nodes.count; node++) {
        status =
            is_joint[node] ? add_joint(frame, model, node_matrices, is_joint, node, chosen, error) : SN_OK;
    }
    frame->look.lines.count = status == SN_OK ? frame->look.lines.count : old_count;
    sn_free(frame->context, is_joint);
    return status;
}
