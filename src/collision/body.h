// Asking one body.
#pragma once

#include "collision/gap.h"
#include "collision/space.h"

// In world space.
typedef struct sn_question {
    sn_piece capsule;
    sn_box_path path; // the capsule's box, and a direction that has unit length or none
    double limit;
} sn_question;

// Empty if the body is free, or not finite.
sn_box sn_body_get_bounds(const sn_body* body);

// As sn_piece_sweep, for the first of its pieces.
bool sn_body_sweep(const sn_placed_body* placed, const sn_question* question, sn_gap* touch);

// Where the capsule is deepest in it. False if they are apart.
bool sn_body_overlap(const sn_placed_body* placed, const sn_question* question, sn_gap* deepest);
