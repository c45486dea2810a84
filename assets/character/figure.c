// Building sheets, and the passes that smooth and shade them.
#include "figure.h"

#include <assert.h>

sheet* sn_figure_add_sheet(figure* shape, body_part part, body_side side, int rows, int columns) {
    assert(shape->sheet_count < MAX_SHEETS && rows <= MAX_ROWS && columns <= MAX_COLUMNS);
    sheet* grid = &shape->sheets[shape->sheet_count++];
    *grid = (sheet){.part = part, .side = side, .rows = rows, .columns = columns};
    return grid;
}

int sn_figure_add_point(figure* shape, sn_vec3 position, joint_id id) {
    assert(shape->point_count < MAX_POINTS);
    point* added = &shape->points[shape->point_count];
    *added = (point){.position = position};
    added->weights[id] = 1;
    return shape->point_count++;
}

void sn_sheet_close_row(sheet* grid, int row) {
    for (int column = 1; column < grid->columns; column++) {
        grid->points[row][column] = grid->points[row][0];
    }
}

static bool has_area(const sheet* grid, triangle face) {
    int a = point_at(grid, face.corners[0]);
    int b = point_at(grid, face.corners[1]);
    int c = point_at(grid, face.corners[2]);
    return a != b && b != c && c != a;
}

int sn_sheet_list_triangles(const sheet* grid, triangle triangles[MAX_SHEET_TRIANGLES]) {
    int count = 0;
    for (int row = 0; row + 1 < grid->rows; row++) {
        for (int column = 0; column < grid->columns; column++) {
            corner start = {row, column};
            corner others[3] = {{row + 1, column}, {row + 1, column + 1}, {row, column + 1}};
            for (int half = 0; half < 2; half++) {
                corner b = others[half];
                corner c = others[half + 1];
                triangle face = grid->side == LEFT ? (triangle){{start, b, c}} : (triangle){{start, c, b}};
                if (!grid->is_hole[row][column] && has_area(grid, face)) {
                    triangles[count++] = face;
                }
            }
        }
    }
    return count;
}

typedef struct neighbourhood {
    int count;
    int points[16];
} neighbourhood;

// Neighbours along the quads' sides. Each quad names the next point round, so each is found once.
static void find_neighbours(const figure* shape, neighbourhood found[MAX_POINTS]) {
    for (const sheet* grid = shape->sheets; grid < shape->sheets + shape->sheet_count; grid++) {
        int turn = grid->side == LEFT ? 1 : 3;
        for (int cell = 0; cell < (grid->rows - 1) * grid->columns; cell++) {
            int row = cell / grid->columns;
            int column = cell % grid->columns;
            corner quad[4] = {{row, column}, {row + 1, column}, {row + 1, column + 1}, {row, column + 1}};
            for (int i = 0; i < 4 && !grid->is_hole[row][column]; i++) {
                neighbourhood* around = &found[point_at(grid, quad[i])];
                if (around->count < 16) {
                    around->points[around->count++] = point_at(grid, quad[(i + turn) % 4]);
                }
            }
        }
    }
}

typedef void blend_function(point* moved, const point* towards, float amount);

static void blend_position(point* moved, const point* towards, float amount) {
    moved->position = sn_vec3_lerp(moved->position, towards->position, amount);
}

static void blend_weights(point* moved, const point* towards, float amount) {
    for (int id = 0; id < JOINT_COUNT; id++) {
        moved->weights[id] = mix(moved->weights[id], towards->weights[id], amount);
    }
}

static void smooth(figure* shape, sn_vec3 center, float radius, int passes, blend_function* blend) {
    neighbourhood neighbours[MAX_POINTS] = {0};
    point before[MAX_POINTS];
    find_neighbours(shape, neighbours);
    for (int pass = 0; pass < passes; pass++) {
        for (int i = 0; i < shape->point_count; i++) {
            before[i] = shape->points[i];
        }
        for (int i = 0; i < shape->point_count; i++) {
            float reach = ramp(radius, radius / 2, sn_vec3_length(sn_vec3_sub(before[i].position, center)));
            point average = before[i];
            for (int n = 0; n < neighbours[i].count; n++) {
                blend(&average, &before[neighbours[i].points[n]], ratio(1, n + 1));
            }
            blend(&shape->points[i], &average, reach / 2);
        }
    }
}

void sn_figure_relax(figure* shape, sn_vec3 center, float radius, int passes) {
    smooth(shape, center, radius, passes, blend_position);
}

void sn_figure_blur_weights(figure* shape, sn_vec3 center, float radius, int passes) {
    smooth(shape, center, radius, passes, blend_weights);
}

// Each point's normal, as long as the area that the point stands for in the parts before `end`.
static void sum_areas(const figure* shape, body_part end, sn_vec3 areas[MAX_POINTS]) {
    for (const sheet* grid = shape->sheets; grid < shape->sheets + shape->sheet_count; grid++) {
        triangle triangles[MAX_SHEET_TRIANGLES];
        int count = grid->part < end ? sn_sheet_list_triangles(grid, triangles) : 0;
        for (int t = 0; t < count; t++) {
            sn_vec3 at[3];
            for (int i = 0; i < 3; i++) {
                at[i] = shape->points[point_at(grid, triangles[t].corners[i])].position;
            }
            sn_vec3 twice_area = sn_vec3_cross(sn_vec3_sub(at[1], at[0]), sn_vec3_sub(at[2], at[0]));
            for (int i = 0; i < 3; i++) {
                sn_vec3* sum = &areas[point_at(grid, triangles[t].corners[i])];
                *sum = move_along(*sum, twice_area, 1.0f / 6);
            }
        }
    }
}

void sn_figure_compute_normals(figure* shape) {
    sn_vec3 areas[MAX_POINTS] = {0};
    sum_areas(shape, PART_COUNT, areas);
    for (int i = 0; i < shape->point_count; i++) {
        shape->points[i].normal = unit(areas[i]);
    }
}

// Every point shades the others as a small disc (Bunnell, GPU Gems 2, chapter 14). The reach is short, so
// that a limb leaves no shadow behind when it moves.
void sn_figure_compute_occlusion(figure* shape) {
    const float reach = 0.13f;
    sn_vec3 areas[MAX_POINTS] = {0};
    sum_areas(shape, PART_CHEEK_TUFT, areas);
    for (point* shaded = shape->points; shaded < shape->points + shape->point_count; shaded++) {
        float covered = 0;
        for (int i = 0; i < shape->point_count; i++) {
            sn_vec3 offset = sn_vec3_sub(shape->points[i].position, shaded->position);
            float distance = sqrtf(sn_vec3_dot(offset, offset));
            if (distance > 0 && distance < reach) {
                float area = fabsf(sn_vec3_dot(areas[i], offset)) / distance;
                float facing = saturate(sn_vec3_dot(shaded->normal, offset) / distance);
                covered +=
                    ramp(reach, reach / 3, distance) * facing * area / (SN_PI * square(distance) + area);
            }
        }
        shaded->occlusion = 1 - expf(-covered);
    }
}
