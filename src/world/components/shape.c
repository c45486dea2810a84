// The shape component. Shapes of one kind and size share a model, and so a draw.
#include "world/components/placement.h"

#include "world/shapes.h"

#include <stdio.h>
#include <string.h>

#define SMALLEST_SIDE 0.001f

// Finds or makes the model, and holds it.
static sn_status hold_model(sn_world* world, sn_shape_component shape, sn_asset_id* id,
                            sn_diagnostic* error) {
    shape.size = (sn_vec3){SN_MAX(shape.size.x, SMALLEST_SIDE), SN_MAX(shape.size.y, SMALLEST_SIDE),
                           SN_MAX(shape.size.z, SMALLEST_SIDE)};
    uint32_t bits[3];
    memcpy(bits, &shape.size, sizeof bits);
    char path[96];
    snprintf(path, sizeof path, SN_BUILTIN "shapes/%d-%x-%x-%x-%d", (int)shape.kind, bits[0], bits[1],
             bits[2], shape.kind == SN_SHAPE_STAIRS ? shape.steps : 0);
    if (sn_world_hold_made(world, SN_ASSET_MODEL, path, id)) {
        return SN_OK;
    }
    sn_material clay = sn_shape_make_clay();
    sn_model* model;
    sn_status status = sn_shape_make_model(world->context, &shape, &clay, &model, error);
    return status == SN_OK ? sn_assets_put(world->assets, SN_ASSET_MODEL, path, model, id, error) : status;
}

static sn_status apply(const sn_visit* visit, sn_diagnostic* error) {
    const sn_shape_component* shape = visit->value;
    sn_asset_id* held = visit->state;
    sn_assets* assets = visit->world->assets;
    sn_asset_id id;
    sn_status status = hold_model(visit->world, *shape, &id, error);
    if (status != SN_OK) {
        return status;
    }
    sn_assets_drop(assets, *held);
    *held = id;
    return sn_world_place(visit, sn_assets_get(assets, id), shape->mask, shape->casts_shadows, error);
}

static void release(const sn_visit* visit) {
    sn_world_unplace(visit);
    sn_assets_drop(visit->world->assets, *(sn_asset_id*)visit->state);
}

static const char* const kinds[] = {"box",  "plane", "quad",   "sphere", "cylinder",
                                    "cone", "ramp",  "stairs", NULL};

static const sn_shape_component defaults = {.size = {1, 1, 1}, .steps = 5, .mask = 1, .casts_shadows = true};

static const sn_field fields[] = {
    {SN_FIELD(sn_shape_component, kind, CHOICE), .choices = kinds},
    {SN_FIELD(sn_shape_component, size, VEC3), .max = 1e6f, .help = "Of the box that it fills."},
    {SN_FIELD(sn_shape_component, steps, INT), .min = 1, .max = 1000, .help = "Of stairs."},
    SN_VISIBILITY_FIELDS(sn_shape_component),
};

const sn_builtin sn_shape_builtin = {
    .type = {.name = "shape",
             .help = "Simple geometry that needs no file.",
             .layout = {sizeof defaults, &defaults, SN_COUNT_OF(fields), fields},
             .state_bytes = sizeof(sn_asset_id),
             .excludes = SN_COMPONENT_BIT(SN_COMPONENT_MODEL),
             .apply = apply,
             .release = release},
};
