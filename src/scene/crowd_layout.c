// Laying out a member's transforms and morphs, and finding how far any pose reaches.
#include "scene/crowd.h"

#include "anim/reach.h"

// Where a node's or a skin's share of the member starts, once a part has claimed it.
typedef struct claim {
    bool made;
    uint32_t first;
} claim;

typedef struct planner {
    sn_crowd_layout* layout;
    sn_reach reach;
    claim *node_transforms, *node_morphs, *palettes;
    uint32_t* palette_sizes; // the joints after the last that a vertex names are left out
    uint64_t morph_count;
} planner;

static bool start_planner(planner* plan, const sn_instance* instance) {
    const sn_model* model = plan->layout->model;
    if (!sn_reach_start(&plan->reach, plan->layout->context, model)) {
        return false;
    }
    sn_arena* arena = &plan->reach.arena;
    plan->node_transforms = sn_arena_alloc_zeroed(arena, model->nodes.count, sizeof(claim));
    plan->node_morphs = sn_arena_alloc_zeroed(arena, model->nodes.count, sizeof(claim));
    plan->palettes = sn_arena_alloc_zeroed(arena, model->skins.count, sizeof(claim));
    plan->palette_sizes = sn_arena_alloc_zeroed(arena, model->skins.count, sizeof(uint32_t));
    if (!plan->node_transforms || !plan->node_morphs || !plan->palettes || !plan->palette_sizes) {
        return false;
    }
    for (uint32_t i = 0; i < instance->parts.count; i++) {
        const sn_part* part = &instance->parts.items[i];
        if (part->shape.skinned) {
            uint32_t* size = &plan->palette_sizes[part->skin.index];
            *size = SN_MAX(*size, model->primitive_bounds[part->shape.primitive.index].joint_limit);
        }
    }
    return true;
}

static bool claim_transforms(sn_crowd_layout* layout, claim* share, uint32_t count) {
    if (share->made) {
        return true;
    }
    *share = (claim){true, layout->transforms.count};
    if (!SN_ARRAY_RESIZE(layout->context, layout->transforms, (size_t)share->first + count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        layout->transforms.items[share->first + i] = (sn_transform_source){SN_NONE, NULL};
    }
    return true;
}

static bool place_transforms(planner* plan, const sn_part* part, sn_frame_crowd_part* placed) {
    sn_crowd_layout* layout = plan->layout;
    if (part->copy) {
        placed->transform = placed->winding_transform = layout->transforms.count;
        placed->scale = sn_reach_add_copy(&plan->reach, part->node, part->shape.primitive, part->copy);
        return SN_ARRAY_PUSH(layout->context, layout->transforms,
                             (sn_transform_source){part->node.index, part->copy});
    }
    const sn_skin* skin = sn_model_get_skin(layout->model, part->skin);
    claim* share = skin ? &plan->palettes[part->skin.index] : &plan->node_transforms[part->node.index];
    if (!claim_transforms(layout, share, skin ? plan->palette_sizes[part->skin.index] : 1)) {
        return false;
    }
    sn_transform_source* sources = layout->transforms.items + share->first;
    placed->transform = placed->winding_transform = share->first;
    placed->scale = sn_reach_add_primitive(&plan->reach, part->node, part->shape.primitive, skin);
    if (!skin) {
        sources->node = part->node.index;
        return true;
    }
    const sn_primitive_bounds* bounds = &layout->model->primitive_bounds[part->shape.primitive.index];
    for (uint32_t i = 0; i < bounds->joint_box_count; i++) {
        uint32_t joint = bounds->joint_boxes[i].joint;
        sources[joint] = (sn_transform_source){skin->joints[joint].index, &skin->inverse_binds[joint]};
    }
    placed->winding_transform += bounds->joint_boxes[0].joint;
    return true;
}

static bool place_morphs(planner* plan, const sn_part* part, sn_frame_crowd_part* placed) {
    sn_crowd_layout* layout = plan->layout;
    claim* share = &plan->node_morphs[part->node.index];
    if (part->target_count > 0 && !share->made) {
        sn_mesh_id mesh = layout->model->nodes.items[part->node.index].mesh;
        sn_morph_source run = {part->node.index, layout->model->meshes.items[mesh.index].target_count};
        *share = (claim){true, (uint32_t)plan->morph_count};
        plan->morph_count += run.target_count;
        if (!SN_ARRAY_PUSH(layout->context, layout->morph_runs, run)) {
            return false;
        }
    }
    placed->first_morph = share->first;
    placed->morph_count = part->target_count;
    return true;
}

sn_status sn_crowd_lay_out(sn_context* context, const sn_instance* instance, sn_diagnostic* error) {
    sn_crowd* crowd = instance->crowd;
    crowd->layout = sn_crowd_layout_create(context, instance->placed->model, instance->model_scene);
    crowd->parts = sn_alloc_zeroed(context, instance->parts.count, sizeof *crowd->parts);
    if (!crowd->layout || !crowd->parts) {
        return sn_fail_memory(error);
    }
    planner plan = {.layout = crowd->layout};
    bool done = start_planner(&plan, instance);
    for (uint32_t i = 0; done && i < instance->parts.count; i++) {
        done = place_transforms(&plan, &instance->parts.items[i], &crowd->parts[i]) &&
               place_morphs(&plan, &instance->parts.items[i], &crowd->parts[i]);
    }
    if (done) {
        sn_ball ball = sn_reach_finish(&plan.reach);
        crowd->layout->center = ball.center;
        crowd->layout->radius = ball.radius;
        crowd->layout->morph_count = (uint32_t)plan.morph_count; // the rig has checked that they fit
    }
    sn_arena_free(&plan.reach.arena);
    return done ? SN_OK : sn_fail_memory(error);
}
