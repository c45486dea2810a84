// A retarget's lifetime, and the checked way to its poses.
#include "anim/retarget/retarget.h"

#include "base/diagnostic.h"

static sn_status fill(sn_retarget* retarget, const sn_retarget_options* options, sn_diagnostic* error) {
    sn_arena* arena = &retarget->arena;
    retarget->links = sn_arena_alloc(arena, retarget->target.model->nodes.count, sizeof *retarget->links);
    if (!retarget->links || !sn_body_start(&retarget->source, arena) ||
        !sn_body_start(&retarget->target, arena)) {
        return sn_fail_memory(error);
    }
    sn_status status = sn_retarget_match(retarget, options, error);
    if (status == SN_OK) {
        sn_retarget_align(retarget);
    }
    return status;
}

sn_status sn_retarget_create(const sn_model* target, const sn_model* source,
                             const sn_retarget_options* options, sn_retarget** retarget,
                             sn_diagnostic* error) {
    *retarget = NULL;
    sn_retarget_options settings = SN_RETARGET_OPTIONS_INIT;
    sn_status status = sn_options_read(&settings, options, "sn_retarget_options", error);
    if (status != SN_OK) {
        return status;
    }
    if (!target || !source || (uint32_t)settings.method > SN_RETARGET_ADAPT) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "retargeting needs two models and a known method");
    }
    sn_retarget* made = sn_alloc_zeroed(target->context, 1, sizeof *made);
    if (!made) {
        return sn_fail_memory(error);
    }
    made->arena.context = target->context;
    made->replaces_clips = settings.replaces_clips;
    made->source.model = source;
    made->target.model = target;
    sn_model_retain(source);
    sn_model_retain(target);
    status = fill(made, &settings, error);
    if (status != SN_OK) {
        sn_retarget_destroy(made);
        return status;
    }
    *retarget = made;
    return SN_OK;
}

void sn_retarget_destroy(sn_retarget* retarget) {
    if (retarget) {
        sn_context* context = retarget->arena.context;
        sn_arena_free(&retarget->arena);
        sn_model_release(retarget->source.model);
        sn_model_release(retarget->target.model);
        sn_free(context, retarget);
    }
}

sn_retarget_method sn_retarget_get_method(const sn_retarget* retarget) {
    return retarget->method;
}

sn_node_id sn_retarget_get_match(const sn_retarget* retarget, sn_node_id target_node) {
    bool exists = target_node.index < retarget->target.model->nodes.count;
    return (sn_node_id){exists ? retarget->links[target_node.index].source : SN_NONE};
}

static void copy_node(const sn_retarget* retarget, sn_pose* target, const sn_pose* source, sn_node_id node) {
    sn_node_id match = {retarget->links[node.index].source};
    if (retarget->method == SN_RETARGET_COPY) {
        sn_transform transform = sn_pose_get_transform(source, match);
        sn_pose_set_transform(target, node, &transform);
    }
    if (sn_pose_get_visible(source, match) != sn_pose_get_visible(target, node)) {
        sn_pose_set_visible(target, node, sn_pose_get_visible(source, match));
    }
    for (uint32_t morph = 0; morph < sn_node_count_targets(retarget->target.model, node); morph++) {
        uint32_t source_morph = sn_retarget_match_morph(retarget, node.index, morph);
        if (source_morph != SN_NONE) {
            sn_pose_set_weight(target, node, morph, sn_pose_get_weights(source, match)[source_morph]);
        }
    }
}

// A model that has borrowed clips shares its nodes with the one that it was made from.
static bool is_pose_of(const sn_pose* pose, const sn_body* body) {
    return pose->rig->model->nodes.items == body->model->nodes.items;
}

void sn_retarget_pose(sn_retarget* retarget, sn_pose* target, const sn_pose* source) {
    if (target == source || !is_pose_of(target, &retarget->target) ||
        !is_pose_of(source, &retarget->source)) {
        return;
    }
    sn_pose_sample(target, (sn_clip_id){SN_NONE}, 0);
    if (retarget->method == SN_RETARGET_ADAPT) {
        sn_retarget_adapt(retarget, target, source);
    }
    for (sn_node_id node = {0}; node.index < retarget->target.model->nodes.count; node.index++) {
        if (retarget->links[node.index].source != SN_NONE) {
            copy_node(retarget, target, source, node);
        }
    }
}
