// The material component. Its numbers override those of the entity's materials, at no cost when they change.
// What numbers cannot do takes a material of its own, in a model that equal components share.
#include "world/components/material.h"

#include "world/components/placement.h"

#include <sinew/builder.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static sn_alpha_mode get_alpha_mode(const sn_material_component* value) {
    return value->opacity < 1 ? SN_ALPHA_BLEND : value->cutout ? SN_ALPHA_MASK : SN_ALPHA_OPAQUE;
}

static sn_status make_model(sn_context* context, const sn_material_component* value, const sn_image* picture,
                            sn_model** model, sn_diagnostic* error) {
    sn_builder* builder;
    sn_status status = sn_builder_create(context, &builder, error);
    if (status != SN_OK) {
        return status;
    }
    sn_material material = SN_MATERIAL_INIT;
    material.alpha_mode = get_alpha_mode(value);
    material.double_sided = value->double_sided;
    if (picture) {
        sn_model_image image = SN_MODEL_IMAGE_INIT;
        image.image = *picture;
        sn_texture texture = SN_TEXTURE_INIT;
        texture.image = sn_builder_add_image(builder, &image);
        material.maps[SN_MAP_BASE_COLOR].texture = sn_builder_add_texture(builder, &texture);
    }
    sn_builder_add_material(builder, &material);
    return sn_builder_finish(builder, model, error);
}

// Finds or makes the model of the component's own material, and holds it. None if it needs none.
static sn_status hold_own_material(sn_world* world, const sn_material_component* value, sn_asset_id* id,
                                   sn_diagnostic* error) {
    *id = (sn_asset_id){0};
    const sn_image* picture = sn_assets_get(world->assets, value->texture);
    if (!picture && !value->double_sided && get_alpha_mode(value) == SN_ALPHA_OPAQUE) {
        return SN_OK;
    }
    char path[128];
    snprintf(path, sizeof path, SN_BUILTIN "materials/%d-%d-%u-%u-%" PRIu64, (int)get_alpha_mode(value),
             value->double_sided, value->texture.index, value->texture.generation,
             sn_assets_get_info(world->assets, value->texture).revision);
    if (sn_world_hold_made(world, SN_ASSET_MODEL, path, id)) {
        return SN_OK;
    }
    sn_model* model;
    sn_status status = make_model(world->context, value, picture, &model, error);
    return status == SN_OK ? sn_assets_put(world->assets, SN_ASSET_MODEL, path, model, id, error) : status;
}

static void set_values(const sn_material_component* value, sn_material_values* values) {
    values->base_color = (sn_vec4){value->color.x, value->color.y, value->color.z, value->opacity};
    values->metallic = value->metallic;
    values->roughness = value->roughness;
    values->emissive = value->emissive;
    values->emissive_strength = value->emissive_strength;
    values->transmission = value->transmission;
    values->thickness = value->thickness;
    values->ior = value->ior;
    values->uv_transforms[SN_MAP_BASE_COLOR].scale.x *= value->texture_scale.x;
    values->uv_transforms[SN_MAP_BASE_COLOR].scale.y *= value->texture_scale.y;
}

// The materials that `name` means: one, or all that primitives have. SN_NONE counts as the one before the
// first.
typedef struct material_range {
    uint32_t begin, end;
} material_range;

static material_range find_materials(const sn_model* model, const char* name) {
    if (name[0]) {
        uint32_t found = sn_model_find_material(model, name).index;
        return (material_range){found, found == SN_NONE ? found : found + 1};
    }
    const sn_model_counts* counts = sn_model_get_counts(model);
    for (uint32_t i = 0; i < counts->primitives; i++) {
        if (sn_model_get_primitive(model, (sn_primitive_id){i})->material.index == SN_NONE) {
            return (material_range){SN_NONE, counts->materials};
        }
    }
    return (material_range){0, counts->materials};
}

static void undress(const sn_visit* visit, const char* name) {
    sn_scene* scene = visit->world->scene;
    const sn_model* model = sn_world_get_model(visit->world, visit->entity);
    material_range range = model ? find_materials(model, name) : (material_range){0};
    for (sn_material_id id = {range.begin}; id.index != range.end; id.index++) {
        sn_scene_override_material(scene, visit->entity, id, NULL, id, NULL);
        sn_scene_override_shading(scene, visit->entity, id, NULL, NULL);
        sn_scene_override_values(scene, visit->entity, id, NULL, NULL);
        sn_scene_override_map(scene, visit->entity, id, SN_MAP_BASE_COLOR, (sn_render_texture){0}, NULL);
    }
}

static sn_status dress(const sn_visit* visit, const sn_model* model, sn_material_id id, bool only_values,
                       sn_diagnostic* error) {
    static const sn_shading_model unlit = SN_SHADING_UNLIT;
    const sn_material_component* value = visit->value;
    sn_scene* scene = visit->world->scene;
    const sn_material_state* state = visit->state;
    const sn_model* own = sn_assets_get(visit->world->assets, state->own);
    sn_status status = SN_OK;
    if (!only_values) {
        status = sn_scene_override_material(scene, visit->entity, id, own, (sn_material_id){0}, error);
    }
    if (!only_values && status == SN_OK) {
        status = sn_scene_override_shading(scene, visit->entity, id, value->unlit ? &unlit : NULL, error);
    }
    if (!only_values && status == SN_OK) {
        status = sn_scene_override_map(scene, visit->entity, id, SN_MAP_BASE_COLOR,
                                       (sn_render_texture){state->shown, 0}, error);
    }
    sn_material_values values =
        own ? (sn_material_values)SN_MATERIAL_VALUES_INIT : sn_model_get_material(model, id)->values;
    set_values(value, &values);
    return status == SN_OK ? sn_scene_override_values(scene, visit->entity, id, &values, error) : status;
}

static sn_status apply(const sn_visit* visit, sn_diagnostic* error) {
    const sn_material_component *value = visit->value, *previous = visit->previous;
    sn_asset_id* held = &((sn_material_state*)visit->state)->own;
    sn_asset_id own;
    sn_status status = hold_own_material(visit->world, value, &own, error);
    if (status != SN_OK) {
        return status;
    }
    bool is_renamed = previous && strcmp(previous->name, value->name) != 0;
    bool only_values =
        previous && !is_renamed && previous->unlit == value->unlit && sn_asset_is_equal(own, *held);
    sn_assets_drop(visit->world->assets, *held);
    *held = own;
    if (is_renamed) {
        undress(visit, previous->name);
    }
    const sn_model* model = sn_world_get_model(visit->world, visit->entity);
    material_range range = model ? find_materials(model, value->name) : (material_range){0};
    if (model && value->name[0] && range.begin == range.end && !only_values) {
        sn_world_warn(visit->world, visit->entity, SN_COMPONENT_MATERIAL, "the model has no material \"%s\"",
                      value->name);
    }
    for (sn_material_id id = {range.begin}; status == SN_OK && id.index != range.end; id.index++) {
        status = dress(visit, model, id, only_values, error);
    }
    return status;
}

static void release(const sn_visit* visit) {
    undress(visit, ((const sn_material_component*)visit->value)->name);
    sn_assets_drop(visit->world->assets, ((sn_material_state*)visit->state)->own);
}

sn_status sn_material_show(sn_world* world, sn_entity entity, sn_render_target target, sn_diagnostic* error) {
    sn_material_state* state = sn_world_get_state(world, entity, SN_COMPONENT_MATERIAL);
    if (state->shown.index == target.index && state->shown.generation == target.generation) {
        return SN_OK;
    }
    state->shown = target;
    void* value = sn_world_get(world, entity, SN_COMPONENT_MATERIAL);
    return apply(&(sn_visit){.world = world, .entity = entity, .value = value, .state = state}, error);
}

#define FIELD(member, kind) SN_FIELD(sn_material_component, member, kind)

static const sn_material_component defaults = {.color = {1, 1, 1},
                                               .opacity = 1,
                                               .roughness = 0.8f,
                                               .emissive_strength = 1,
                                               .ior = 1.5f,
                                               .texture_scale = {1, 1}};

static const sn_field fields[] = {
    {FIELD(name, TEXT), .help = "The model's material that this changes. Empty: all of them."},
    {FIELD(color, COLOR), .max = 1},
    {FIELD(opacity, FLOAT), .max = 1},
    {FIELD(metallic, FLOAT), .max = 1},
    {FIELD(roughness, FLOAT), .max = 1},
    {FIELD(emissive, COLOR), .max = INFINITY},
    {FIELD(emissive_strength, FLOAT), .max = INFINITY},
    {FIELD(transmission, FLOAT), .max = 1, .help = "1 is glass."},
    {FIELD(thickness, FLOAT), .max = INFINITY, .help = "Of glass. 0: it does not refract."},
    {FIELD(ior, FLOAT), .min = 1, .max = 10},
    {FIELD(unlit, BOOL)},
    {FIELD(double_sided, BOOL)},
    {FIELD(cutout, BOOL), .help = "Leave out where the texture is transparent."},
    {FIELD(texture, ASSET), .asset_kind = SN_ASSET_TEXTURE, .help = "It multiplies the colour."},
    {FIELD(texture_scale, VEC2), .help = "On a shape, how often the texture repeats in a metre."},
    {FIELD(screen, ENTITY), .help = "An offscreen camera, whose picture it shows."},
};

const sn_builtin sn_material_builtin = {
    .type = {.name = "material",
             .help = "How the entity's model, shape or crowd looks.",
             .layout = {sizeof defaults, &defaults, SN_COUNT_OF(fields), fields},
             .state_bytes = sizeof(sn_material_state),
             .watches = SN_PLACED_COMPONENTS,
             .apply = apply,
             .release = release},
};
