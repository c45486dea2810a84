// A one-bit orthographic rasteriser, with a row of pixels in each word.
#include "model/coarse/silhouette.h"

#include "base/simd.h"

enum {
    SIDE = 48,
    MARGIN = 5, // around the reference, for shells that stick out
};

// Pixel centres are at whole coordinates. The first pixel at or after this one, from 0 to SIDE.
static int get_first_pixel(float coordinate) {
    float from_end = SIDE - SN_MAX(coordinate, 0);
    return SIDE - (int)SN_MAX(from_end, 0);
}

// Each lane follows one edge down the rows.
static void fill_triangle(uint64_t rows[SIDE], sn_vec2 a, sn_vec2 b, sn_vec2 c) {
    const sn_quad zero = {0};
    sn_quad from_x = {a.x, b.x, c.x, 0};
    sn_quad from_y = {a.y, b.y, c.y, a.y};
    sn_quad to_y = {b.y, c.y, a.y, a.y};
    sn_quad slope = ((sn_quad){b.x, c.x, a.x, 0} - from_x) / (to_y - from_y);
    int end = get_first_pixel(SN_MAX(a.y, SN_MAX(b.y, c.y)));
    for (int row = get_first_pixel(SN_MIN(a.y, SN_MIN(b.y, c.y))); row < end; row++) {
        sn_quad y = zero + (float)row;
        sn_quad_mask crosses = (from_y <= y) != (to_y <= y);
        sn_quad x = from_x + slope * (y - from_y);
        sn_quad lefts = sn_quad_select(crosses, x, zero + (float)SIDE);
        sn_quad rights = sn_quad_select(crosses, x, zero);
        float left = SN_MIN(lefts[0], SN_MIN(lefts[1], lefts[2]));
        float right = SN_MAX(rights[0], SN_MAX(rights[1], rights[2]));
        int first = get_first_pixel(left);
        int width = get_first_pixel(right) - first;
        if (width > 0) {
            rows[row] |= UINT64_MAX >> (64 - width) << first;
        }
    }
}

static float measure_area(sn_silhouettes* silhouettes, uint32_t view_index, const sn_shell* shell) {
    const sn_silhouette_view* view = &silhouettes->views[view_index];
    const sn_vec3* places = shell->places[view_index % silhouettes->shape_count];
    sn_vec2* projected = silhouettes->projected;
    for (uint32_t i = 0; i < shell->vertex_count; i++) {
        projected[i] = (sn_vec2){sn_vec3_dot(places[i], view->right) - view->corner.x,
                                 sn_vec3_dot(places[i], view->up) - view->corner.y};
    }
    uint64_t rows[SIDE] = {0};
    for (uint32_t i = 0; i < shell->index_count; i += 3) {
        sn_vec2 a = projected[shell->indices[i]];
        sn_vec2 b = projected[shell->indices[i + 1]];
        sn_vec2 c = projected[shell->indices[i + 2]];
        if (silhouettes->double_sided || (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x)) {
            fill_triangle(rows, a, b, c);
        }
    }
    int covered = 0;
    for (int row = 0; row < SIDE; row++) {
        covered += __builtin_popcountll(rows[row]);
    }
    return (float)covered * view->pixel_area;
}

// Scales an axis so that the places fill the picture along it, and returns the size of a pixel.
static float frame_axis(const sn_vec3* places, uint32_t count, float phase, sn_vec3* axis, float* corner) {
    float low = INFINITY;
    float high = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        float along = sn_vec3_dot(places[i], *axis);
        low = SN_MIN(low, along);
        high = SN_MAX(high, along);
    }
    float pixel = SN_MAX(high - low, 1e-4f) / (SIDE - 2 * MARGIN);
    *axis = sn_vec3_scale(*axis, 1 / pixel);
    *corner = low / pixel - MARGIN + phase;
    return pixel;
}

// The directions follow a golden-angle spiral over the sphere.
static sn_silhouette_view make_view(uint32_t index, const sn_vec3* places, uint32_t count) {
    float height = 1 - (2 * (float)index + 1) / SN_VIEW_COUNT;
    float radius = sqrtf(1 - height * height);
    float angle = (float)index * 2.39996323f;
    sn_silhouette_view view = {
        .right = {cosf(angle), 0, -sinf(angle)},
        .up = {-height * sinf(angle), radius, -height * cosf(angle)},
    };
    // Without a phase, straight edges would round the same way in every view.
    view.pixel_area = frame_axis(places, count, fmodf(angle, 1), &view.right, &view.corner.x) *
                      frame_axis(places, count, radius, &view.up, &view.corner.y);
    return view;
}

bool sn_silhouettes_create(sn_arena* arena, const sn_shell* reference, uint32_t shape_count,
                           bool double_sided, sn_silhouettes* silhouettes) {
    silhouettes->shape_count = shape_count;
    silhouettes->double_sided = double_sided;
    silhouettes->projected = sn_arena_alloc(arena, reference->vertex_count, sizeof(sn_vec2));
    for (uint32_t i = 0; silhouettes->projected && i < SN_VIEW_COUNT; i++) {
        silhouettes->views[i] = make_view(i, reference->places[i % shape_count], reference->vertex_count);
        silhouettes->views[i].area = measure_area(silhouettes, i, reference);
    }
    return silhouettes->projected != NULL;
}

sn_coverage sn_silhouettes_compare(sn_silhouettes* silhouettes, const sn_shell* shell) {
    float whole = 0;
    float excess = 0;
    float squares = 0;
    for (uint32_t i = 0; i < SN_VIEW_COUNT; i++) {
        float difference = measure_area(silhouettes, i, shell) - silhouettes->views[i].area;
        whole += silhouettes->views[i].area;
        excess += difference;
        squares += difference * difference;
    }
    return (sn_coverage){excess / whole, sqrtf(squares * SN_VIEW_COUNT) / whole};
}
