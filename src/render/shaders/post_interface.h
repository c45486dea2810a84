// Numbers that C and GLSL must agree on for what follows shading.
#ifndef SN_SHADER_POST_INTERFACE_H
#define SN_SHADER_POST_INTERFACE_H

#include "interface.h"

// The first three are fixed by the public sinew/effect.glsl.
#define SLOT_EFFECT_SOURCE 1
#define SLOT_EFFECT_RESULT 2
#define SLOT_EFFECT_DEPTHS 3
#define SLOT_EFFECT_SCRATCH 4

#define SLOT_OVERLAY_ITEMS (SLOT_FIRST_POST + 0) // lines, or vertices
#define SLOT_OVERLAY_INDICES (SLOT_FIRST_POST + 1)

#define SLOT_DEPTH (SLOT_FIRST_MAP + 0)
#define SLOT_DEPTH_RESULT (SLOT_FIRST_MAP + 1)
#define SLOT_OIT_LIGHT (SLOT_FIRST_MAP + 2)
#define SLOT_OIT_COVERAGE (SLOT_FIRST_MAP + 3)

// Of the programs that read the drawn samples. Their CONSTANT_VARIANT is the tone mapping.
#define CONSTANT_SHOWS_SKY 2
#define CONSTANT_HAS_OIT 3
#define CONSTANT_RESOLVES 4

// As a draw's debug value, for the view of weights.
#define ALL_JOINTS 0xffffffffu

// What resolving gives besides depth.
#define RESOLVES_NO_COLOR 0u
#define RESOLVES_LIGHT 1u
#define RESOLVES_DEVELOPED 2u

// Of an effect's programs. Their CONSTANT_VARIANT is one of these steps.
#define CONSTANT_EFFECT_TONEMAP 2
#define STEP_BLOOM_FIRST 0u
#define STEP_BLOOM_DOWN 1u
#define STEP_BLOOM_UP 2u
#define STEP_OCCLUSION_MEASURE 3u
#define STEP_APPLY 4u
#define STEP_SHOW 5u // for a debug view
#define STEP_EXPOSURE 6u
#define STEP_TONEMAP 7u
#define STEP_VIGNETTE 8u
#define STEP_GRAIN 9u

#endif
