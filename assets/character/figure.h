// The character's surface: sheets of quads, each rolled into a tube, over one list of shared points.
//
// Sheets that share points form one smooth surface. Each sheet has its own rectangle of the texture.
#pragma once

#include "skeleton.h"

// Room for this one character; the functions that fill it assert that it fits.
enum {
    MAX_POINTS = 4608,
    MAX_SHEETS = 40,
    MAX_ROWS = 28,
    MAX_COLUMNS = 40,
    MAX_CHAIN = 5,
};

// What a sheet is. Sheets of the same part share their paint.
typedef enum body_part {
    PART_HEAD,
    PART_TORSO,
    PART_ARM,
    PART_THUMB,
    PART_LEG,
    PART_TAIL,
    PART_EAR,
    PART_SCARF,
    PART_KNOT,
    PART_SCARF_END,
    PART_CHEEK_TUFT, // from here on, details that cast no shade
    PART_FORELOCK,
    PART_LEFT_EYE,
    PART_RIGHT_EYE,
    PART_LASH,
    PART_NOSE,
    PART_MOUTH,
    PART_COUNT,
} body_part;

// The face's features are glossy, and the expressions move them.
static inline bool is_on_face(body_part part) {
    return part >= PART_LEFT_EYE;
}

typedef struct point {
    sn_vec3 position;
    sn_vec3 normal;
    float occlusion; // 0 in the open, towards 1 in a crevice
    float weights[JOINT_COUNT];
} point;

typedef struct sheet {
    body_part part;
    body_side side; // the right is a mirror image, so its triangles wind the other way
    int rows, columns;
    int points[MAX_ROWS][MAX_COLUMNS];
    bool is_hole[MAX_ROWS][MAX_COLUMNS]; // for the quad that starts there
} sheet;

typedef struct figure {
    int point_count, sheet_count;
    point points[MAX_POINTS];
    sheet sheets[MAX_SHEETS];
} figure;

// A place in a sheet. The column may be `columns`: the same point as column 0, across the texture's seam.
typedef struct corner {
    int row, column;
} corner;

typedef struct triangle {
    corner corners[3];
} triangle;

#define MAX_SHEET_TRIANGLES (2 * MAX_ROWS * MAX_COLUMNS)

static inline int point_at(const sheet* grid, corner at) {
    return grid->points[at.row][at.column % grid->columns];
}

sheet* sn_figure_add_sheet(figure* shape, body_part part, body_side side, int rows, int columns);

// Returns the index of a point that follows one joint.
int sn_figure_add_point(figure* shape, sn_vec3 position, joint_id id);

// Makes a whole row one point.
void sn_sheet_close_row(sheet* grid, int row);

// Lists what is drawn, counter-clockwise from outside, and returns the count.
int sn_sheet_list_triangles(const sheet* grid, triangle triangles[MAX_SHEET_TRIANGLES]);

// Moves points towards their neighbours, fully at `center` and not at all from `radius` on.
void sn_figure_relax(figure* shape, sn_vec3 center, float radius, int passes);

// Spreads skin weights to the neighbours, with the same reach.
void sn_figure_blur_weights(figure* shape, sn_vec3 center, float radius, int passes);

void sn_figure_compute_normals(figure* shape);

// Needs the normals.
void sn_figure_compute_occlusion(figure* shape);
