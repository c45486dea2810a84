// The crowd component.
#include "world/components/placement.h"

#include "base/table.h"
#include "scene/crowd.h"

#include <math.h>

enum {
    MEMBERS_PER_BATCH = 64
};

// From 0 up to 1. Each member has its own numbers, so a crowd that grows keeps those it had.
static float get_random(const sn_crowd_component* crowd, uint32_t member, uint32_t purpose) {
    const uint32_t key[] = {member, purpose};
    return (float)(sn_hash(key, sizeof key, (uint32_t)crowd->seed) >> 40) * 0x1p-24f;
}

static sn_transform place_member(const sn_crowd_component* crowd, uint32_t index) {
    uint32_t count = (uint32_t)crowd->count;
    uint32_t columns =
        crowd->columns > 0 ? SN_MIN((uint32_t)crowd->columns, count) : (uint32_t)ceil(sqrt(count));
    uint32_t rows = (count + columns - 1) / columns, row = index / columns;
    float x = (float)(index % columns) - (float)(columns - 1) / 2, z = (float)row - (float)(rows - 1) / 2;
    x += crowd->scatter * (get_random(crowd, index, 0) - 0.5f);
    z += crowd->scatter * (get_random(crowd, index, 1) - 0.5f);
    float heading = crowd->turn * (2 * get_random(crowd, index, 2) - 1);
    return (sn_transform){{x * crowd->spacing, 0, z * crowd->spacing},
                          sn_quat_from_axis_angle((sn_vec3){0, 1, 0}, heading),
                          {1, 1, 1}};
}

static sn_status set_members(const sn_visit* visit, const sn_model* model, const sn_clip_id* clips,
                             uint32_t clip_count, sn_diagnostic* error) {
    const sn_crowd_component* crowd = visit->value;
    sn_status status = SN_OK;
    for (uint32_t first = 0; status == SN_OK && first < (uint32_t)crowd->count; first += MEMBERS_PER_BATCH) {
        sn_member members[MEMBERS_PER_BATCH];
        uint32_t count = SN_MIN((uint32_t)crowd->count - first, MEMBERS_PER_BATCH);
        for (uint32_t i = 0; i < count; i++) {
            members[i] = (sn_member)SN_MEMBER_INIT;
            members[i].transform = place_member(crowd, first + i);
            sn_playback* playback = &members[i].animation.first;
            playback->clip = clips[(uint32_t)(get_random(crowd, first + i, 3) * (double)clip_count)];
            const sn_clip* clip = sn_model_get_clip(model, playback->clip);
            playback->time = clip ? clip->duration * get_random(crowd, first + i, 4) : 0;
        }
        status = sn_scene_set_members(visit->world->scene, visit->entity, first, count, members, error);
    }
    return status;
}

static sn_status populate(const sn_visit* visit, const sn_model* model, sn_diagnostic* error) {
    const sn_crowd_component* crowd = visit->value;
    const sn_crowd_clip* names = crowd->clips.items;
    uint32_t clip_count = SN_MAX(crowd->clips.count, 1);
    sn_clip_id* clips = sn_alloc(visit->world->context, clip_count, sizeof *clips);
    if (!clips) {
        return sn_fail_memory(error);
    }
    clips[0].index = sn_model_get_counts(model)->clips > 0 ? 0 : SN_NONE;
    for (uint32_t i = 0; i < crowd->clips.count; i++) {
        clips[i] = sn_world_find_clip(visit, SN_COMPONENT_CROWD, crowd->file, names[i].name);
    }
    sn_status status =
        sn_scene_resize_crowd(visit->world->scene, visit->entity, (uint32_t)crowd->count, NULL, error);
    if (status == SN_OK) {
        status = set_members(visit, model, clips, clip_count, error);
    }
    sn_free(visit->world->context, clips);
    return status;
}

static sn_status apply(const sn_visit* visit, sn_diagnostic* error) {
    const sn_crowd_component* crowd = visit->value;
    const sn_model* model = sn_assets_get(visit->world->assets, crowd->file);
    bool is_new = model != sn_world_get_model(visit->world, visit->entity);
    sn_status status = sn_world_place(visit, model, crowd->mask, crowd->casts_shadows, error);
    if (status == SN_OK && model && is_new) {
        status = sn_scene_make_crowd(visit->world->scene, visit->entity, error);
        if (status != SN_OK) {
            sn_world_unplace(visit);
        }
    }
    return status == SN_OK && model ? populate(visit, model, error) : status;
}

static const sn_field clip_fields[] = {{SN_FIELD(sn_crowd_clip, name, TEXT)}};

static const sn_layout clip = {sizeof(sn_crowd_clip), NULL, 1, clip_fields};

static const sn_crowd_component defaults = {
    .count = 100, .spacing = 1.2f, .scatter = 0.5f, .turn = 0.5f * SN_PI, .mask = 1, .casts_shadows = true};

static const sn_field fields[] = {
    {SN_FIELD(sn_crowd_component, file, ASSET), .asset_kind = SN_ASSET_MODEL},
    {SN_FIELD(sn_crowd_component, count, INT), .max = 1e7f},
    {SN_FIELD(sn_crowd_component, columns, INT), .max = 1e7f, .help = "0: as many as rows."},
    {SN_FIELD(sn_crowd_component, spacing, FLOAT), .max = 1e6f},
    {SN_FIELD(sn_crowd_component, scatter, FLOAT), .max = 1, .help = "How far members stray from the grid."},
    {SN_FIELD(sn_crowd_component, turn, ANGLE), .max = SN_PI,
     .help = "How far they turn from +Z, either way."},
    {SN_FIELD(sn_crowd_component, clips, LIST), .items = &clip, .help = "Each member loops one of these."},
    {SN_FIELD(sn_crowd_component, seed, INT)},
    SN_VISIBILITY_FIELDS(sn_crowd_component),
};

const sn_builtin sn_crowd_builtin = {
    .type = {.name = "crowd",
             .help = "Many members of one model, which the GPU animates.",
             .layout = {sizeof defaults, &defaults, SN_COUNT_OF(fields), fields},
             .excludes = SN_COMPONENT_BIT(SN_COMPONENT_MODEL) | SN_COMPONENT_BIT(SN_COMPONENT_SHAPE),
             .apply = apply,
             .release = sn_world_unplace},
};
