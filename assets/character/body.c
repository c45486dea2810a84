// The body: a torso with the limbs grafted on as one surface, the tail and the neckerchief.
#include "loft.h"
#include "shape.h"

enum {
    TORSO_COLUMNS = 24,
    CROTCH_POINTS = 3,
    // The quads of the torso that the left arm replaces.
    ARMHOLE_ROW = 6,
    ARMHOLE_ROWS = 3,
    ARMHOLE_COLUMN = 4,
    ARMHOLE_COLUMNS = 4,
};

static const section torso_sections[] = {
    {{0, 0.390f, 0.004f}, 0.194f, 0.156f, 0},    {{0, 0.475f, 0.014f}, 0.194f, 0.174f, 0.3f},
    {{0, 0.560f, 0.014f}, 0.172f, 0.158f, 1.1f}, {{0, 0.635f, 0.006f}, 0.148f, 0.132f, 1.8f},
    {{0, 0.720f, 0}, 0.126f, 0.106f, 2},         {{0, 0.780f, 0}, 0.088f, 0.082f, 2.4f},
    {{0, 0.860f, 0}, 0.075f, 0.075f, 4},
};
static const loft torso_loft = {
    .part = PART_TORSO,
    .columns = TORSO_COLUMNS,
    .steps = 2,
    .front = {0, 0, 1},
    .axis = {0, 1, 0},
    .chain = {HIPS, SPINE, CHEST, NECK, HEAD},
    SECTIONS(torso_sections),
};

static const section arm_sections[] = {
    {{0.130f, 0.700f, 0}, 0.066f, 0.066f, 0},          {{0.198f, 0.632f, -0.002f}, 0.060f, 0.062f, 0},
    {{0.245f, 0.580f, -0.005f}, 0.055f, 0.057f, 0.5f}, {{0.287f, 0.530f, 0.002f}, 0.052f, 0.055f, 1},
    {{0.323f, 0.487f, 0.010f}, 0.048f, 0.055f, 1.5f},  {{0.354f, 0.448f, 0.016f}, 0.050f, 0.068f, 2},
    {{0.385f, 0.404f, 0.020f}, 0.041f, 0.060f, 2},     {{0.401f, 0.374f, 0.022f}, 0, 0, 2},
};
static const loft arm_loft = {
    .part = PART_ARM,
    .columns = 2 * (ARMHOLE_ROWS + ARMHOLE_COLUMNS),
    .steps = 2,
    .front = {0, 0, 1},
    .chain = {UPPER_ARM, LOWER_ARM, HAND},
    SECTIONS(arm_sections),
};

static const section thumb_sections[] = {
    {{0.335f, 0.468f, 0.040f}, 0.029f, 0.029f, 0},
    {{0.338f, 0.448f, 0.087f}, 0.023f, 0.024f, 0},
    {{0.340f, 0.438f, 0.108f}, 0, 0, 0},
};
static const loft thumb_loft = {
    .part = PART_THUMB,
    .columns = 8,
    .steps = 2,
    .front = {0, 1, 0},
    .chain = {HAND},
    SECTIONS(thumb_sections),
};

// The sections stay level, and lengthen into the foot.
static const section leg_sections[] = {
    {{0.096f, 0.365f, 0.004f}, 0.096f, 0.128f, 0},    {{0.101f, 0.290f, 0.008f}, 0.086f, 0.099f, 0.1f},
    {{0.102f, 0.230f, 0.010f}, 0.074f, 0.079f, 0.6f}, {{0.103f, 0.160f, 0.002f}, 0.064f, 0.067f, 1},
    {{0.105f, 0.102f, 0.006f}, 0.061f, 0.070f, 1.6f}, {{0.108f, 0.064f, 0.036f}, 0.074f, 0.108f, 2},
    {{0.109f, 0.012f, 0.040f}, 0.074f, 0.111f, 2},    {{0.109f, 0.000f, 0.040f}, 0, 0, 2},
};
static const loft leg_loft = {
    .part = PART_LEG,
    .columns = TORSO_COLUMNS / 2 + 1 + CROTCH_POINTS,
    .steps = 2,
    .front = {0, 0, 1},
    .axis = {0, -1, 0},
    .chain = {UPPER_LEG, LOWER_LEG, FOOT},
    SECTIONS(leg_sections),
};

static const section tail_sections[] = {
    {{0, 0.455f, -0.09f}, 0.055f, 0.055f, 0},
    {{0, 0.412f, -0.21f}, 0.072f, 0.072f, 1},
    {{0, 0.410f, -0.33f}, 0.106f, 0.102f, 2},
    {{0, 0.490f, -0.45f}, 0.128f, 0.122f, 3},
    {{0, 0.620f, -0.505f}, 0.120f, 0.116f, 3.8f},
    {{0, 0.730f, -0.53f}, 0.078f, 0.076f, 4},
    {{0, 0.805f, -0.585f}, 0, 0, 4},
};
static const loft tail_loft = {
    .part = PART_TAIL,
    .columns = 16,
    .steps = 3,
    .front = {0, 1, 0},
    .is_pointed = true,
    .chain = {HIPS, TAIL_1, TAIL_2, TAIL_3, TAIL_4},
    SECTIONS(tail_sections),
};

// From the hem, over a roll of cloth, to the neck.
static const section scarf_sections[] = {
    {{0, 0.748f, 0}, 0.100f, 0.092f, 0},      {{0, 0.736f, 0.002f}, 0.142f, 0.128f, 0},
    {{0, 0.760f, 0.004f}, 0.136f, 0.130f, 0}, {{0, 0.795f, 0.004f}, 0.152f, 0.146f, 0.5f},
    {{0, 0.845f, 0}, 0.095f, 0.095f, 1.8f},
};
static const loft scarf_loft = {
    .part = PART_SCARF,
    .columns = 20,
    .steps = 2,
    .front = {0, 0, 1},
    .axis = {0, 1, 0},
    .chain = {CHEST, NECK, HEAD},
    SECTIONS(scarf_sections),
};

static const section knot_sections[] = {
    {{0, 0.730f, -0.152f}, 0, 0, 0},
    {{0, 0.768f, -0.152f}, 0.036f, 0.032f, 0},
    {{0, 0.804f, -0.152f}, 0, 0, 0},
};
static const loft knot_loft = {
    .part = PART_KNOT,
    .columns = 8,
    .steps = 3,
    .front = {0, 0, 1},
    .chain = {CHEST},
    SECTIONS(knot_sections),
};

static const section scarf_end_sections[] = {
    {{0.005f, 0.770f, -0.150f}, 0.014f, 0.012f, 0},
    {{0.060f, 0.720f, -0.198f}, 0.038f, 0.011f, 0.2f},
    {{0.108f, 0.650f, -0.222f}, 0.044f, 0.009f, 0.9f},
    {{0.155f, 0.565f, -0.240f}, 0, 0, 1},
};
static const loft scarf_end_loft = {
    .part = PART_SCARF_END,
    .columns = 6,
    .steps = 3,
    .front = {0.8f, 0.4f, -1},
    .is_pointed = true,
    .chain = {SCARF, SCARF_TIP},
    SECTIONS(scarf_end_sections),
};

static int torso_point(const sheet* torso, body_side side, int row, int left_column) {
    return point_at(torso, (corner){row, side == LEFT ? left_column : TORSO_COLUMNS - left_column});
}

static void add_arm(figure* shape, sheet* torso, body_side side) {
    int first_column = side == LEFT ? ARMHOLE_COLUMN : TORSO_COLUMNS - ARMHOLE_COLUMN - ARMHOLE_COLUMNS;
    for (int row = 0; row < ARMHOLE_ROWS; row++) {
        for (int column = 0; column < ARMHOLE_COLUMNS; column++) {
            torso->is_hole[ARMHOLE_ROW + row][first_column + column] = true;
        }
    }

    // Round the hole: along its foot, up its front, back along its top and down again.
    static const corner strides[4] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
    int loop[MAX_COLUMNS];
    int count = 0;
    corner at = {ARMHOLE_ROW, ARMHOLE_COLUMN};
    for (int edge = 0; edge < 4; edge++) {
        for (int step = 0; step < (edge % 2 == 0 ? ARMHOLE_COLUMNS : ARMHOLE_ROWS); step++) {
            loop[count] = torso_point(torso, side, at.row, at.column);
            point* rim = &shape->points[loop[count++]];
            *rim = (point){.position = rim->position};
            rim->weights[joint_on(side, SHOULDER)] = 1;
            at = (corner){at.row + strides[edge].row, at.column + strides[edge].column};
        }
    }
    sn_figure_graft(shape, sn_figure_add_loft(shape, &arm_loft, side), loop);
}

// A leg hangs from its half of the torso's lowest row, and from the crotch, which both share.
static void add_leg(figure* shape, const sheet* torso, const int crotch[CROTCH_POINTS], body_side side) {
    int loop[MAX_COLUMNS];
    int count = 0;
    for (int i = 0; i < CROTCH_POINTS; i++) {
        loop[count++] = crotch[i];
    }
    for (int column = TORSO_COLUMNS / 2; column >= 0; column--) {
        loop[count++] = torso_point(torso, side, 0, column);
    }
    int first_point = shape->point_count;
    sn_figure_graft(shape, sn_figure_add_loft(shape, &leg_loft, side), loop);
    for (int i = first_point; i < shape->point_count; i++) {
        shape->points[i].position.y = fmaxf(shape->points[i].position.y, 0); // a flat sole
    }
}

// Pulls the hem down to a point on the chest.
static void drape_scarf(figure* shape, const sheet* scarf) {
    for (int row = 0; row < scarf->rows; row++) {
        float hem = ramp(6, 2, (float)row);
        for (int column = 0; column < scarf->columns; column++) {
            float frontness = saturate(1 - fabsf(ratio(column, scarf->columns) - 0.5f) / 0.22f);
            sn_vec3* position = &shape->points[scarf->points[row][column]].position;
            position->y -= frontness * (0.022f + 0.095f * hem);
            position->z += frontness * 0.036f * hem;
        }
    }
}

void sn_figure_add_body(figure* shape, const skeleton* bones) {
    sheet* torso = sn_figure_add_loft(shape, &torso_loft, LEFT);
    const int crotch[CROTCH_POINTS] = {
        sn_figure_add_point(shape, sn_vec3_make(0, 0.325f, -0.09f), HIPS),
        sn_figure_add_point(shape, sn_vec3_make(0, 0.295f, 0.005f), HIPS),
        sn_figure_add_point(shape, sn_vec3_make(0, 0.335f, 0.115f), HIPS),
    };
    for (body_side side = LEFT; side <= RIGHT; side++) {
        add_arm(shape, torso, side);
        add_leg(shape, torso, crotch, side);
    }
    for (body_side side = LEFT; side <= RIGHT; side++) {
        sn_vec3 shoulder = bones->joints[joint_on(side, UPPER_ARM)].position;
        sn_figure_relax(shape, shoulder, 0.11f, 1);
        sn_figure_blur_weights(shape, shoulder, 0.16f, 4);
    }
    sn_figure_relax(shape, sn_vec3_make(0, 0.36f, 0), 0.2f, 2);
    sn_figure_blur_weights(shape, bones->joints[HIPS].position, 0.34f, 8);

    sn_figure_add_loft(shape, &tail_loft, LEFT);
    sn_figure_blur_weights(shape, bones->joints[TAIL_4].position, 0.4f, 6);
    drape_scarf(shape, sn_figure_add_loft(shape, &scarf_loft, LEFT));
    sn_figure_add_loft(shape, &knot_loft, LEFT);
    for (body_side side = LEFT; side <= RIGHT; side++) {
        sn_figure_add_loft(shape, &thumb_loft, side);
        sn_figure_add_loft(shape, &scarf_end_loft, side);
    }
}
