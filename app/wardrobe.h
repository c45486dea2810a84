// The options that change a model's materials: another shading model or way of blending, and outfits from a
// texture array.
#pragma once

#include "cli.h"

#include <sinew/scene.h>

typedef struct subject subject;

// The values of an option that may be repeated.
typedef struct text_list {
    const char* items[SN_MAX_TEXTURE_LAYERS];
    uint32_t count;
} text_list;

// What one of the model's materials gets.
typedef struct garment {
    bool is_chosen, blends_in_any_order;
    sn_material_id outfitted; // in the wardrobe's model, or none
} garment;

// Zero changes nothing.
typedef struct wardrobe {
    // Options.
    uint32_t shading;
    text_list outfits, materials, unsorted;
    uint32_t layer;
    bool has_layer;

    // Set by wardrobe_open, if an option asks for anything.
    garment* garments; // one for each material, then the default material's
    sn_model* model;   // holds the texture array and the materials that use it
} wardrobe;

// Adds --shading, --outfit, --layer, --material and --oit.
void wardrobe_add_options(wardrobe* w, cli* line);

// Finds the chosen materials in the subject's model, and loads the outfits.
exit_status wardrobe_open(subject* s);

// The material's own, unless --shading changes it.
sn_shading_model wardrobe_get_shading(const subject* s, sn_material_id material);

// Gives an instance or a crowd in the subject's scene the changed materials.
sn_status wardrobe_dress(const subject* s, sn_entity entity, sn_diagnostic* error);

// The texture layer that a copy of the model wears.
uint32_t wardrobe_get_layer(const wardrobe* w, uint32_t copy);

void wardrobe_close(subject* s);
