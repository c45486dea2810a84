// Measuring how much of the picture a shell covers, from all sides and in all its trial shapes.
#pragma once

#include "model/coarse/shell.h"

enum {
    SN_VIEW_COUNT = 60,
};

typedef struct sn_silhouette_view {
    sn_vec3 right, up; // scaled to pixels
    sn_vec2 corner;
    float pixel_area;
    float area; // that the reference covers
} sn_silhouette_view;

// The views of a reference shell. Others are compared with it.
typedef struct sn_silhouettes {
    uint32_t shape_count;
    bool double_sided;
    sn_silhouette_view views[SN_VIEW_COUNT];
    sn_vec2* projected; // room for the reference's vertices
} sn_silhouettes;

bool sn_silhouettes_create(sn_arena* arena, const sn_shell* reference, uint32_t shape_count,
                           bool double_sided, sn_silhouettes* silhouettes);

// Both are fractions of the reference's mean area, and not finite if that is zero.
typedef struct sn_coverage {
    float excess; // the mean over the views; negative for a shell that is too thin
    float spread; // the root mean square
} sn_coverage;

// The shell has no more vertices than the reference.
sn_coverage sn_silhouettes_compare(sn_silhouettes* silhouettes, const sn_shell* shell);
