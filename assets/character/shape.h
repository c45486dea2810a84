// The character's shape: a young red panda in a neckerchief.
#pragma once

#include "figure.h"

// The morph targets.
typedef enum expression {
    BLINK,
    SMILE,
    EXPRESSION_COUNT,
} expression;

// The middle of the left eye, seen from the front.
#define EYE_X 0.112f
#define EYE_Y 1.010f

// Half the width of the closed mouth.
#define MOUTH_WIDTH 0.062f

// Everything below the head.
void sn_figure_add_body(figure* shape, const skeleton* bones);

// Every mix of expressions gives the same points in the same order.
void sn_figure_add_head(figure* shape, const float expressions[EXPRESSION_COUNT]);

// Gives the skull's normals to the tufts' roots, the lashes and the mouth, so that they shade as part of it.
void sn_figure_merge_details(figure* shape);

// The height of the upper lip, seen from the front: two curves that meet below the nose.
static inline float lip_height(float x) {
    float out = fabsf(x) / MOUTH_WIDTH;
    return 0.914f - 0.046f * out + 0.054f * square(out);
}

// The eyes, nose and mouth are discs, whose rows run from the rim (0) to the middle (1).
static inline float disc_radius(float along) {
    return cosf(along * SN_PI / 2);
}
