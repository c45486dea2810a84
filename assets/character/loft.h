// Smooth tubes through a few cross-sections, skinned to a chain of joints.
#pragma once

#include "figure.h"

// An ellipse across the tube. One with no width closes that end.
typedef struct section {
    sn_vec3 center;
    float width; // half of it
    float depth; // half of it, along the loft's `front`
    float link;  // the place on the chain of joints: 1.25 is mostly joint 1, with a quarter of joint 2
} section;

// Described for the left side. Column 0 is at the back.
typedef struct loft {
    body_part part;
    int columns;
    int steps; // rows from one section to the next
    sn_vec3 front;
    sn_vec3 axis;    // if set, every section lies across it; otherwise across the tube's own course
    float cup;       // bends the sections into crescents that open to the front
    bool is_pointed; // a closed far end is a point, not a dome
    joint_id chain[MAX_CHAIN];
    const section* sections;
    int section_count;
} loft;

#define SECTIONS(array) .sections = (array), .section_count = (int)(sizeof(array) / sizeof(section))

sheet* sn_figure_add_loft(figure* shape, const loft* tube, body_side side);

// Replaces the first row by a loop of as many existing points, which runs the same way round.
void sn_figure_graft(const figure* shape, sheet* grid, const int* loop);
