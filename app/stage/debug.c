// Debug views, and lines for skeletons and bounds.
#include "stage/topics.h"

#include "base/memory.h"

#include <sinew/crowd.h>

// Members are posed on the processor for their lines, so a large crowd shows those of its first only.
enum {
    MOST_OUTLINED_MEMBERS = 4096
};

void stage_add_debug_options(stage* s, cli* line) {
    line->topic = "Debugging";
    cli_add_choice(line, "debug", STAGE_DEBUG_VIEWS, &s->look.debug, "Show this in place of the lit scene");
    cli_add_text(line, "weights", "JOINT", &s->look.joint_text,
                 "Show the weights of one joint, by node index or name");
    cli_add_flag(line, "skeleton", &s->look.shows_skeleton, "Draw the joints and bones over the picture");
    cli_add_flag(line, "bounds", &s->look.shows_bounds, "Draw the box that the posed model is culled by");
}

exit_status stage_apply_debug(stage* s) {
    const stage_look* look = &s->look;
    s->view.debug = (sn_debug_view)look->debug;
    bool shows_oit = look->debug == SN_DEBUG_OIT_COLOR || look->debug == SN_DEBUG_OIT_COVERAGE;
    if (shows_oit && look->transparency == SN_TRANSPARENCY_BY_MATERIAL &&
        s->model->wardrobe.unsorted.count == 0) {
        s->view.transparency = SN_TRANSPARENCY_ORDER_INDEPENDENT; // a file's own materials are all sorted
    }
    if (!look->joint_text) {
        return EXIT_DONE;
    }
    if (look->debug != SN_DEBUG_NONE && look->debug != SN_DEBUG_WEIGHTS) {
        return report_error(EXIT_USAGE, "--weights cannot go with another --debug view");
    }
    s->view.debug = SN_DEBUG_WEIGHTS;
    return subject_find_joint(s->model, look->joint_text, &s->view.debug_joint);
}

static sn_status outline(stage* s, const sn_mat4* node_matrices, sn_box bounds, sn_diagnostic* error) {
    sn_line_style bones = SN_LINE_STYLE_INIT, edges = SN_LINE_STYLE_INIT;
    bones.color = (sn_vec4){1, 0.85f, 0.2f, 1};
    bones.on_top = true;
    edges.color = (sn_vec4){0.3f, 0.9f, 1, 1};
    sn_status status = s->look.shows_bounds ? sn_frame_add_box(s->frame, bounds, &edges, error) : SN_OK;
    return status == SN_OK && s->look.shows_skeleton && node_matrices
               ? sn_frame_add_skeleton(s->frame, s->model->model, node_matrices, &bones, error)
               : status;
}

sn_status stage_add_lines(stage* s, sn_scene* scene, sn_diagnostic* error) {
    if (!s->look.shows_skeleton && !s->look.shows_bounds) {
        return SN_OK;
    }
    sn_entity entity = s->model->entity;
    uint32_t member_count = SN_MIN(sn_scene_get_member_count(scene, entity), MOST_OUTLINED_MEMBERS);
    if (member_count == 0) {
        return outline(s, sn_scene_get_node_matrices(scene, entity), sn_scene_get_bounds(scene, entity),
                       error);
    }
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && i < member_count; i++) {
        sn_member_pose pose;
        status = sn_scene_pose_member(scene, entity, i, &pose, error);
        status = status == SN_OK ? outline(s, pose.node_matrices, pose.bounds, error) : status;
    }
    return status;
}
