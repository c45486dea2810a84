// The model component.
#include "world/components/placement.h"

#include "anim/graph/graph.h"
#include "scene/scene.h"

#include <string.h>

const sn_model* sn_world_get_model(const sn_world* world, sn_entity entity) {
    sn_instance* instance;
    sn_scene_find_instance_or_crowd(world->scene, entity, &instance, NULL);
    return instance ? instance->placed->model : NULL;
}

sn_status sn_world_place(const sn_visit* visit, const sn_model* model, uint32_t mask, bool casts_shadows,
                         sn_diagnostic* error) {
    sn_scene* scene = visit->world->scene;
    if (model && model == sn_world_get_model(visit->world, visit->entity)) {
        sn_scene_set_mask(scene, visit->entity, mask, NULL);
        return sn_scene_set_casts_shadows(scene, visit->entity, casts_shadows, error);
    }
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = model;
    options.mask = mask;
    options.casts_shadows = casts_shadows;
    sn_status status = sn_scene_replace_instance(scene, visit->entity.index, &options, error);
    for (sn_entity child = sn_scene_get_first_child(scene, visit->entity); child.generation;
         child = sn_scene_get_next_sibling(scene, child)) {
        sn_world_hang_again(visit->world, child);
    }
    return status;
}

void sn_world_unplace(const sn_visit* visit) {
    sn_world_place(visit, NULL, 0, false, NULL);
}

bool sn_world_hold_made(sn_world* world, const char* kind, const char* path, sn_asset_id* id) {
    *id = sn_assets_find(world->assets, kind, path);
    sn_assets_hold(world->assets, *id);
    return id->generation != 0;
}

// A placeholder lacks everything, and has had its warning.
static bool is_loaded(const sn_visit* visit, sn_asset_id file) {
    return sn_assets_get_info(visit->world->assets, file).state == SN_ASSET_READY;
}

sn_clip_id sn_world_find_clip(const sn_visit* visit, sn_component component, sn_asset_id file,
                              const char* name) {
    if (!name[0] || !is_loaded(visit, file)) {
        return (sn_clip_id){SN_NONE};
    }
    const sn_model* model = sn_assets_get(visit->world->assets, file);
    uint32_t count = sn_model_get_counts(model)->clips;
    sn_clip_id clip = sn_graph_find_clip(model, name);
    if (clip.index == SN_NONE) {
        sn_guess guess = {.typed = name};
        for (uint32_t i = 0; i < count; i++) {
            sn_guess_offer(&guess, sn_model_get_clip(model, (sn_clip_id){i})->name);
        }
        sn_world_warn(visit->world, visit->entity, component, "the model has no clip \"%s\"%s", name,
                      guess.hint);
    }
    return clip;
}

static sn_status choose_variant(const sn_visit* visit, const sn_model* model, sn_diagnostic* error) {
    const sn_model_component* value = visit->value;
    sn_variant_id variant = {SN_NONE};
    if (value->variant[0] && is_loaded(visit, value->file)) {
        variant = sn_model_find_variant(model, value->variant);
        if (variant.index == SN_NONE) {
            sn_world_warn(visit->world, visit->entity, SN_COMPONENT_MODEL, "the model has no variant \"%s\"",
                          value->variant);
        }
    }
    return sn_scene_set_variant(visit->world->scene, visit->entity, variant, error);
}

static sn_status apply(const sn_visit* visit, sn_diagnostic* error) {
    const sn_model_component *value = visit->value, *previous = visit->previous;
    sn_scene* scene = visit->world->scene;
    const sn_model* model = sn_assets_get(visit->world->assets, value->file);
    bool is_same_model = previous && model == sn_world_get_model(visit->world, visit->entity);
    const sn_animation* playing = sn_scene_get_animation(scene, visit->entity);
    sn_animation animation = playing ? *playing : (sn_animation)SN_ANIMATION_INIT;

    sn_status status = sn_world_place(visit, model, value->mask, value->casts_shadows, error);
    if (status != SN_OK || !model) {
        return status;
    }
    if (!is_same_model || strcmp(previous->variant, value->variant) != 0) {
        status = choose_variant(visit, model, error);
    }
    if (sn_scene_get_animator(scene, visit->entity)) {
        return status;
    }
    // A reloaded model plays on from the same time.
    bool is_same_clip = !previous || strcmp(previous->clip, value->clip) == 0;
    if (!is_same_model || !is_same_clip) {
        double time = is_same_clip ? animation.first.time : 0;
        animation = (sn_animation)SN_ANIMATION_INIT;
        animation.first.clip = sn_world_find_clip(visit, SN_COMPONENT_MODEL, value->file, value->clip);
        animation.first.time = time;
    }
    animation.first.speed = value->speed;
    animation.first.loop = value->loop;
    return status == SN_OK ? sn_scene_set_animation(scene, visit->entity, &animation, error) : status;
}

void sn_world_resume_clip(sn_world* world, sn_entity entity) {
    const sn_model_component* value = sn_world_get(world, entity, SN_COMPONENT_MODEL);
    sn_animation animation = SN_ANIMATION_INIT;
    if (value) {
        sn_visit visit = {.world = world, .entity = entity};
        sn_clip_id clip = sn_world_find_clip(&visit, SN_COMPONENT_MODEL, value->file, value->clip);
        animation.first = (sn_playback){clip, value->loop, value->speed, 0};
    }
    sn_scene_set_animation(world->scene, entity, &animation, NULL);
}

static const sn_model_component defaults = {.speed = 1, .loop = true, .mask = 1, .casts_shadows = true};

static const sn_field fields[] = {
    {SN_FIELD(sn_model_component, file, ASSET), .asset_kind = SN_ASSET_MODEL},
    {SN_FIELD(sn_model_component, clip, TEXT), .help = "Played unless there is an animator."},
    {SN_FIELD(sn_model_component, speed, FLOAT), .help = "Of the clip. Below 0 it plays in reverse."},
    {SN_FIELD(sn_model_component, loop, BOOL)},
    {SN_FIELD(sn_model_component, variant, TEXT), .help = "One of the model's choices of materials."},
    SN_VISIBILITY_FIELDS(sn_model_component),
};

const sn_builtin sn_model_builtin = {
    .type = {.name = "model",
             .help = "An instance of a model.",
             .layout = {sizeof defaults, &defaults, SN_COUNT_OF(fields), fields},
             .apply = apply,
             .release = sn_world_unplace},
};
