// The properties of materials, lights and cameras that clips drive: their rows in a pose, and reading them.
#include "anim/rig.h"

#include "base/diagnostic.h"

#include <stdlib.h>
#include <string.h>

static sn_driven describe(const sn_model* model, const sn_channel* channel) {
    return (sn_driven){sn_property_get_owner(channel->property), channel->index,
                       sn_channel_get_offset(channel), sn_channel_get_width(model, channel)};
}

static uint64_t get_rank(const sn_driven* driven) {
    return (uint64_t)driven->owner << 48 | (uint64_t)driven->index << 16 | driven->offset;
}

static int compare_driven(const void* a, const void* b) {
    return (get_rank(a) > get_rank(b)) - (get_rank(a) < get_rank(b));
}

bool sn_rig_list_driven(sn_rig* rig) {
    const sn_model* model = rig->model;
    for (uint32_t index = 0; index < model->clips.count; index++) {
        const sn_clip* clip = &model->clips.items[index];
        for (uint32_t channel = 0; channel < clip->channel_count; channel++) {
            sn_driven driven = describe(model, &clip->channels[channel]);
            if (driven.owner != SN_OWNER_NODE && !SN_ARRAY_PUSH(model->context, rig->driven, driven)) {
                return false;
            }
        }
    }
    if (rig->driven.count == 0) {
        return true;
    }
    sn_driven* items = rig->driven.items;
    qsort(items, rig->driven.count, sizeof *items, compare_driven);
    uint32_t distinct_count = 1;
    for (uint32_t i = 1; i < rig->driven.count; i++) {
        if (compare_driven(&items[i], &items[distinct_count - 1]) != 0) {
            items[distinct_count++] = items[i];
        }
    }
    rig->driven.count = distinct_count;
    return true;
}

static const void* get_owner(const sn_model* model, const sn_driven* driven) {
    switch (driven->owner) {
    case SN_OWNER_MATERIAL:
        return &model->materials.items[driven->index].values;
    case SN_OWNER_LIGHT:
        return &model->lights.items[driven->index];
    default:
        return &model->cameras.items[driven->index];
    }
}

void sn_rig_write_driven_rest(const sn_rig* rig, sn_row* rest) {
    for (uint32_t i = 0; i < rig->driven.count; i++) {
        const sn_driven* driven = &rig->driven.items[i];
        memcpy(rest + rig->first_driven_row + i, (const char*)get_owner(rig->model, driven) + driven->offset,
               driven->width * sizeof(float));
    }
}

// How many of the rig's driven properties come before this one.
static uint32_t count_before(const sn_rig* rig, sn_driven wanted) {
    uint32_t low = 0, high = rig->driven.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (get_rank(&rig->driven.items[middle]) < get_rank(&wanted)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

uint32_t sn_rig_find_driven_row(const sn_rig* rig, const sn_channel* channel) {
    return rig->first_driven_row + count_before(rig, describe(rig->model, channel));
}

static bool is_of(const sn_rig* rig, uint32_t position, sn_owner owner, uint32_t index) {
    return position < rig->driven.count && rig->driven.items[position].owner == owner &&
           rig->driven.items[position].index == index;
}

bool sn_rig_drives_material(const sn_rig* rig, sn_material_id material) {
    uint32_t first = count_before(rig, (sn_driven){.owner = SN_OWNER_MATERIAL, .index = material.index});
    return is_of(rig, first, SN_OWNER_MATERIAL, material.index);
}

// Copies `rest`, unless it is NULL, and writes the pose's values over it.
static bool read_owner(const sn_pose* pose, sn_owner owner, uint32_t index, const void* rest, void* posed,
                       size_t size) {
    if (!rest) {
        return false;
    }
    memcpy(posed, rest, size);
    const sn_rig* rig = pose->rig;
    for (uint32_t i = count_before(rig, (sn_driven){.owner = owner, .index = index});
         is_of(rig, i, owner, index); i++) {
        const sn_driven* driven = &rig->driven.items[i];
        memcpy((char*)posed + driven->offset, pose->rows + rig->first_driven_row + i,
               driven->width * sizeof(float));
    }
    return true;
}

bool sn_pose_get_values(const sn_pose* pose, sn_material_id material, sn_material_values* values) {
    const sn_material* rest = sn_model_get_material(pose->rig->model, material);
    return read_owner(pose, SN_OWNER_MATERIAL, material.index, rest ? &rest->values : NULL, values,
                      sizeof *values);
}

bool sn_pose_get_light(const sn_pose* pose, sn_light_id id, sn_light* light) {
    const sn_light* rest = sn_model_get_light(pose->rig->model, id);
    sn_light posed;
    return read_owner(pose, SN_OWNER_LIGHT, id.index, rest, &posed, sizeof posed) &&
           sn_options_write(light, &posed);
}

bool sn_pose_get_camera(const sn_pose* pose, sn_camera_id id, sn_camera* camera) {
    const sn_camera* rest = sn_model_get_camera(pose->rig->model, id);
    sn_camera posed;
    return read_owner(pose, SN_OWNER_CAMERA, id.index, rest, &posed, sizeof posed) &&
           sn_options_write(camera, &posed);
}
