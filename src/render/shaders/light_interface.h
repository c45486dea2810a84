// Numbers that C and GLSL must agree on for lights and shadows.
#ifndef SN_SHADER_LIGHT_INTERFACE_H
#define SN_SHADER_LIGHT_INTERFACE_H

#include "interface.h"

#define SLOT_LIGHTS (SLOT_FIRST_LIGHT + 0)
#define SLOT_LIGHT_SLABS (SLOT_FIRST_LIGHT + 1)
#define SLOT_SHADOW_MAPS (SLOT_FIRST_LIGHT + 2)
#define SLOT_SHADOW_ATLAS (SLOT_FIRST_LIGHT + 3)

// What the scene has. A pipeline that shades is specialised for these bits.
#define CONSTANT_LIGHTING CONSTANT_FIRST_LIGHT
#define LIGHTING_LIGHTS 0x1u
#define LIGHTING_SHADOWS 0x2u

// The view is cut into this many slabs across, as many down and as many ahead. Each has a bit for each light,
// and a cluster's lights are those of all its three slabs.
#define SLABS_PER_AXIS 128u

// A block of a slab's bits is 32 words, and then one that says which of those are not zero.
#define LIGHTS_PER_BLOCK 1024u
#define WORDS_PER_BLOCK 33u

#endif
