// The head: a skull of blended ellipsoids, with the ears, tufts and face set on it.
#include "loft.h"
#include "shape.h"

static const section ear_sections[] = {
    {{0.120f, 1.075f, -0.015f}, 0.080f, 0.045f, 0},
    {{0.178f, 1.160f, 0.008f}, 0.106f, 0.036f, 0.8f},
    {{0.228f, 1.235f, 0.014f}, 0.092f, 0.027f, 1.5f},
    {{0.268f, 1.298f, 0.008f}, 0.050f, 0.019f, 2},
    {{0.288f, 1.331f, 0.002f}, 0, 0, 2},
};
static const loft ear_loft = {
    .part = PART_EAR,
    .columns = 16,
    .steps = 3,
    .front = {0.35f, 0, 1},
    .cup = 0.62f,
    .chain = {HEAD, EAR, EAR_TIP},
    SECTIONS(ear_sections),
};

// A lock of fur, by its root, middle and point.
typedef struct tuft {
    sn_vec3 root, middle, tip;
    float width;
} tuft;

static const tuft cheek_tufts[] = {
    {{0.175f, 0.958f, 0.020f}, {0.272f, 0.952f, 0.008f}, {0.335f, 0.978f, -0.020f}, 0.039f},
    {{0.165f, 0.925f, 0.030f}, {0.256f, 0.902f, 0.016f}, {0.322f, 0.898f, -0.010f}, 0.039f},
};

static const tuft forelocks[] = {
    {{0.000f, 1.16f, 0.050f}, {0.004f, 1.235f, 0.060f}, {0.045f, 1.290f, 0.050f}, 0.030f},
    {{-0.02f, 1.16f, 0.045f}, {-0.040f, 1.220f, 0.050f}, {-0.035f, 1.268f, 0.030f}, 0.024f},
};

static void add_tuft(figure* shape, const tuft* lock, body_part part, body_side side) {
    const section sections[] = {
        {lock->root, lock->width * 1.4f, lock->width * 2.2f, 0},
        {lock->middle, lock->width, lock->width * 1.15f, 0},
        {lock->tip, 0, 0, 0},
    };
    loft tube = {
        .part = part,
        .columns = 8,
        .steps = 3,
        .front = AXIS_Z,
        .is_pointed = true,
        .chain = {HEAD},
        SECTIONS(sections),
    };
    sn_figure_add_loft(shape, &tube, side);
}

// About the distance to the surface; negative inside.
static float ellipsoid(sn_vec3 at, sn_vec3 center, sn_vec3 radii) {
    sn_vec3 offset = sn_vec3_sub(at, center);
    float scaled =
        sqrtf(square(offset.x / radii.x) + square(offset.y / radii.y) + square(offset.z / radii.z));
    return (scaled - 1) * fminf(radii.x, fminf(radii.y, radii.z));
}

static float blend_solids(float a, float b, float fillet) {
    return fminf(a, b) - square(saturate(1 - fabsf(a - b) / fillet)) * fillet / 4;
}

static float skull_distance(sn_vec3 at) {
    float cranium = ellipsoid(at, (sn_vec3){0, 1.010f, 0}, (sn_vec3){0.238f, 0.200f, 0.205f});
    float cheeks = ellipsoid(at, (sn_vec3){0, 0.930f, 0.015f}, (sn_vec3){0.265f, 0.122f, 0.180f});
    float muzzle = ellipsoid(at, (sn_vec3){0, 0.910f, 0.158f}, (sn_vec3){0.094f, 0.078f, 0.092f});
    return blend_solids(blend_solids(cranium, cheeks, 0.04f), muzzle, 0.04f);
}

// Where a ray from inside leaves the skull.
static sn_vec3 find_skin(sn_vec3 inside, sn_vec3 direction) {
    float reached = 0;
    for (int halving = 2; halving < 20; halving++) {
        float further = reached + ldexpf(1, -halving);
        if (skull_distance(move_along(inside, direction, further)) < 0) {
            reached = further;
        }
    }
    return move_along(inside, direction, reached);
}

// Rings from the back of the head to the nose, which hides the pole. They lie closest on the face.
static void add_skull(figure* shape) {
    sheet* grid = sn_figure_add_sheet(shape, PART_HEAD, LEFT, 24, 36);
    for (int row = 0; row < grid->rows; row++) {
        float behind = 1 - ratio(row, grid->rows - 1);
        float latitude = SN_PI * behind * mix(0.42f, 1, square(behind));
        for (int column = 0; column < grid->columns; column++) {
            float angle = TAU * ratio(column, grid->columns);
            sn_vec3 ray = {-sinf(angle) * sinf(latitude) * 1.15f, -cosf(angle) * sinf(latitude),
                           cosf(latitude)};
            grid->points[row][column] =
                sn_figure_add_point(shape, find_skin((sn_vec3){0, 0.95f, 0}, unit(ray)), HEAD);
        }
    }
    sn_sheet_close_row(grid, 0);
    sn_sheet_close_row(grid, grid->rows - 1);
}

// A place on the face as seen from the front, with `z` its height above the skin.
static sn_vec3 on_face(sn_vec3 place) {
    sn_vec3 skin = find_skin(sn_vec3_make(place.x, place.y, 0), AXIS_Z);
    return move_along(skin, unit(sn_vec3_sub(skin, (sn_vec3){0, 0.98f, 0})), place.z);
}

// Maps the unit disc to places on the face.
typedef sn_vec3 feature_function(float x, float y, const float* expressions);

static void add_feature(figure* shape, sheet* grid, feature_function* feature, const float* expressions) {
    for (int row = 0; row < grid->rows; row++) {
        float radius = disc_radius(ratio(row, grid->rows - 1));
        for (int column = 0; column < grid->columns; column++) {
            float angle = TAU * ratio(column, grid->columns);
            sn_vec3 position = on_face(feature(-radius * sinf(angle), -radius * cosf(angle), expressions));
            grid->points[row][column] = sn_figure_add_point(shape, point_on(grid->side, position), HEAD);
        }
    }
    sn_sheet_close_row(grid, grid->rows - 1);
}

// A low dome. A smile lifts its lower edge; a blink folds it away behind the lash.
static sn_vec3 eye(float x, float y, const float* expressions) {
    float open = 0.060f * y + expressions[SMILE] * 0.008f * square(fminf(y, 0));
    float shut = -0.022f + 0.022f * (1 - square(x)) + 0.002f * y;
    float dome = 0.016f * (1 - square(x) - square(y));
    return sn_vec3_make(EYE_X + 0.050f * x, EYE_Y + mix(open, shut, expressions[BLINK]),
                        mix(dome + 0.001f, -0.0005f, expressions[BLINK]));
}

// Follows the top of the eye, and ends in a flick.
static void add_lash(figure* shape, body_side side, const float* expressions) {
    static const float thickness[] = {0, 0.0045f, 0.006f, 0.007f, 0.0075f, 0.007f};
    section sections[7];
    for (int i = 0; i < 6; i++) {
        float angle = mix(175, 22, ratio(i, 5)) * DEGREES;
        sn_vec3 place = eye(cosf(angle), sinf(angle), expressions);
        sections[i] =
            (section){on_face((sn_vec3){place.x, place.y, 0.002f}), thickness[i], thickness[i] * 0.7f, 0};
    }
    sn_vec3 flick = eye(1, 0.2f, expressions);
    sections[6] = (section){on_face((sn_vec3){flick.x + 0.014f, flick.y, 0.002f}), 0, 0, 0};
    loft tube = {
        .part = PART_LASH,
        .columns = 4,
        .steps = 2,
        .front = AXIS_Z,
        .is_pointed = true,
        .chain = {HEAD},
        SECTIONS(sections),
    };
    sn_figure_add_loft(shape, &tube, side);
}

// A rounded triangle, point down.
static sn_vec3 nose(float x, float y, const float* expressions) {
    float height = 0.022f * sqrtf(saturate(1 - square(x) - square(y))) - 0.003f;
    return sn_vec3_make(0.032f * x * (1 + 0.35f * y), 0.949f + 0.020f * y + 0.002f * expressions[SMILE],
                        height);
}

// Hangs from the upper lip. Its lower edge stands clear of the chin, because a morph moves it in a straight
// line.
static sn_vec3 mouth(float x, float y, const float* expressions) {
    float half_height = sqrtf(saturate(1 - square(x)));
    float top = lip_height(0.046f * x);
    float bottom = lip_height(0.046f) - 0.052f * half_height;
    float down = half_height > 1e-3f ? (1 - y / half_height) / 2 : 0;
    return sn_vec3_make(0.046f * x, mix(top, fminf(top, bottom), down * mix(0.005f, 1, expressions[SMILE])),
                        0.001f + half_height * down * mix(0.0003f, 0.010f, expressions[SMILE]));
}

void sn_figure_add_head(figure* shape, const float expressions[EXPRESSION_COUNT]) {
    add_skull(shape);
    for (body_side side = LEFT; side <= RIGHT; side++) {
        sn_figure_add_loft(shape, &ear_loft, side);
        add_tuft(shape, &cheek_tufts[0], PART_CHEEK_TUFT, side);
        add_tuft(shape, &cheek_tufts[1], PART_CHEEK_TUFT, side);
        body_part own_eye = side == LEFT ? PART_LEFT_EYE : PART_RIGHT_EYE;
        add_feature(shape, sn_figure_add_sheet(shape, own_eye, side, 5, 20), eye, expressions);
        add_lash(shape, side, expressions);
    }
    add_tuft(shape, &forelocks[0], PART_FORELOCK, LEFT);
    add_tuft(shape, &forelocks[1], PART_FORELOCK, LEFT);
    add_feature(shape, sn_figure_add_sheet(shape, PART_NOSE, LEFT, 5, 12), nose, expressions);
    add_feature(shape, sn_figure_add_sheet(shape, PART_MOUTH, LEFT, 4, 20), mouth, expressions);
}

static sn_vec3 get_skull_normal(sn_vec3 at) {
    const float step = 0.002f;
    float here = skull_distance(at);
    return unit(sn_vec3_make(skull_distance(move_along(at, AXIS_X, step)) - here,
                             skull_distance(move_along(at, AXIS_Y, step)) - here,
                             skull_distance(move_along(at, AXIS_Z, step)) - here));
}

void sn_figure_merge_details(figure* shape) {
    for (const sheet* grid = shape->sheets; grid < shape->sheets + shape->sheet_count; grid++) {
        bool is_line = grid->part == PART_LASH || grid->part == PART_MOUTH;
        if (!is_line && grid->part != PART_CHEEK_TUFT && grid->part != PART_FORELOCK) {
            continue;
        }
        for (int i = grid->points[0][0]; i <= grid->points[grid->rows - 1][0]; i++) {
            point* detail = &shape->points[i];
            sn_vec3 skull = get_skull_normal(detail->position);
            float freedom = ramp(-0.006f, 0.022f, skull_distance(detail->position));
            // Thin glossy lines would sparkle, so they are turned away from the lights above.
            detail->normal = unit(is_line ? move_along(skull, AXIS_Y, -0.5f)
                                          : sn_vec3_lerp(skull, detail->normal, freedom));
        }
    }
}
