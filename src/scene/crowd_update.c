// What a frame needs of each crowd: its bounds, and a share in its members. Neither visits a member that has
// not changed.
#include "scene/crowd.h"

#include <math.h>

enum {
    BLOCKS_PER_RANGE = 8
};

sn_ball sn_member_get_ball(const sn_crowd_layout* layout, const sn_transform* member) {
    sn_vec3 scale = member->scale;
    float most = SN_MAX(SN_MAX(fabsf(scale.x), fabsf(scale.y)), fabsf(scale.z));
    sn_vec3 offset = {layout->center.x * scale.x, layout->center.y * scale.y, layout->center.z * scale.z};
    return (sn_ball){sn_vec3_add(member->translation, sn_quat_rotate(member->rotation, offset)),
                     most == 0 ? -1 : layout->radius * most};
}

static sn_box bound_block(const sn_crowd_layout* layout, const sn_transform* members, uint32_t count) {
    sn_box box = SN_BOX_EMPTY;
    for (const sn_transform* member = members; member < members + count; member++) {
        sn_ball ball = sn_member_get_ball(layout, member);
        if (ball.radius < 0) {
            continue;
        }
        sn_vec3 center = ball.center;
        float radius = ball.radius;
        box.min = (sn_vec3){SN_MIN(box.min.x, center.x - radius), SN_MIN(box.min.y, center.y - radius),
                            SN_MIN(box.min.z, center.z - radius)};
        box.max = (sn_vec3){SN_MAX(box.max.x, center.x + radius), SN_MAX(box.max.y, center.y + radius),
                            SN_MAX(box.max.z, center.z + radius)};
    }
    return box;
}

static void bound_ranges(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    sn_crowd* crowd = data;
    const sn_member_range* ranges = crowd->members->ranges;
    sn_box* boxes = crowd->range_bounds.items;
    const sn_transform* previous = NULL;
    for (uint32_t i = begin; i < end; i++) {
        if (ranges[i].revisions[SN_COLUMN_TRANSFORMS] <= crowd->bounded_revision) {
            previous = NULL;
            continue;
        }
        // Ranges that share a block hold copies of one newcomer.
        const sn_transform* members = sn_members_get_transform(crowd->members, i * SN_BLOCK_MEMBERS);
        boxes[i] = members == previous
                       ? boxes[i - 1]
                       : bound_block(crowd->layout, members, sn_members_count_in_range(crowd->members, i));
        previous = members;
    }
}

static void update_crowd(sn_scene* scene, sn_instance* instance) {
    sn_crowd* crowd = instance->crowd;
    if (crowd->bounded_revision != crowd->members->revision) {
        uint32_t range_count = instance->parts.count > 0 ? crowd->range_bounds.count : 0;
        sn_context_parallel_for(scene->context, range_count, BLOCKS_PER_RANGE, bound_ranges, crowd);
        crowd->bounds = (sn_box)SN_BOX_EMPTY;
        for (uint32_t i = 0; i < range_count; i++) {
            crowd->bounds = sn_box_union(crowd->bounds, crowd->range_bounds.items[i]);
        }
        crowd->bounded_revision = crowd->members->revision;
    }
    instance->bounds = sn_box_transform(crowd->bounds, &scene->entities.items[instance->entity].world);
}

void sn_scene_update_crowds(sn_scene* scene) {
    for (uint32_t i = 0; scene->crowd_count > 0 && i < scene->awake_entities.count; i++) {
        sn_instance* instance = sn_scene_get_awake(scene, i);
        if (instance && instance->crowd) {
            update_crowd(scene, instance);
        }
    }
}

static bool add_crowd(const sn_scene* scene, sn_frame* frame, const sn_instance* instance) {
    const sn_crowd* crowd = instance->crowd;
    sn_frame_crowd added = {
        .member_count = crowd->members->count,
        .transform_count = crowd->layout->transforms.count,
        .morph_count = crowd->layout->morph_count,
        .part_count = instance->parts.count,
        .parts = frame->crowd_parts.items + frame->crowd_parts.count,
        .in_view = instance->in_view,
        .caster_mask = instance->casts_shadows && !sn_box_is_empty(instance->bounds) ? instance->mask : 0,
        .bounds = instance->bounds,
        .placement = scene->entities.items[instance->entity].world,
        .layout = crowd->layout,
        .members = crowd->members,
    };
    for (uint32_t i = 0; i < instance->parts.count; i++) {
        sn_frame_crowd_part* part = &frame->crowd_parts.items[frame->crowd_parts.count++];
        *part = crowd->parts[i];
        part->shape = instance->parts.items[i].shape_index;
        part->mask = sn_part_get_mask(instance, &instance->parts.items[i]);
        if (!sn_part_add_values(instance, &instance->parts.items[i], frame, &part->values)) {
            return false;
        }
    }
    if (!SN_ARRAY_PUSH(frame->context, frame->crowds, added)) {
        return false;
    }
    sn_crowd_layout_retain(crowd->layout);
    sn_members_retain(crowd->members);
    return true;
}

bool sn_scene_extract_crowds(const sn_scene* scene, sn_frame* frame) {
    frame->ticks = scene->ticks;
    if (scene->crowd_count == 0) {
        return true;
    }
    size_t part_count = 0;
    for (uint32_t i = 0; i < scene->instances.count; i++) {
        part_count += scene->instances.items[i].crowd ? scene->instances.items[i].parts.count : 0;
    }
    bool done = SN_ARRAY_RESERVE(frame->context, frame->crowd_parts, part_count);
    for (uint32_t i = 0; done && i < scene->instances.count; i++) {
        const sn_instance* instance = &scene->instances.items[i];
        done = !instance->crowd || instance->parts.count == 0 || add_crowd(scene, frame, instance);
    }
    return done;
}
