// Giving a simplified shell the look of the original.
//
// Points on each triangle are compared with the original beneath them. A triangle starts with looks from one
// side of every seam, so nothing is smeared. Corners at one place then share a look where that costs little.
#include "model/coarse/paint.h"

#include <math.h>
#include <string.h>

enum {
    MOST_CORNERS = 32, // of one vertex that are weighed together
    MOST_PRICE_RISES = 12,
};

// Beside a squared difference in colour, whose weight is 1.
static const float normal_weight = 0.1f;
static const float uv_weight = 0.02f; // for a slip of `far_slip` or more; it speaks for the other maps
static const float far_slip = 0.1f;

// What one more vertex costs, as a squared difference in colour over one pixel.
static const float vertex_price = 0.03f;

static const float highest_lift = 0.01f; // in unit space; from higher up, a neighbouring part may be nearer

typedef struct appearance {
    sn_vec4 color;
    sn_vec3 normal;
    sn_vec2 uv;
} appearance;

typedef struct face {
    float area;                        // in pixels
    float inverse_lengths[3];          // in pixels, of the edge that leaves each corner
    uint32_t beneath[SN_SAMPLE_COUNT]; // triangles of the original
    appearance wanted[SN_SAMPLE_COUNT];
} face;

typedef struct painter {
    const sn_shell* shell;
    const sn_original* original;
    sn_fans fans;
    face* faces;
    uint32_t* looks; // for each corner, a vertex of level 0
} painter;

// Corners at one vertex of the shell.
typedef struct wheel {
    const uint32_t* corners;
    uint32_t count;
} wheel;

// The original's attributes at three vertices, ready to be blended.
typedef struct brush {
    appearance corners[3];
    uint32_t mip;
} brush;

static float get_uv_distance(sn_vec2 a, sn_vec2 b) {
    return sqrtf((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

static void measure_edges(const sn_triangle* triangle, float pixel, float inverse_lengths[3]) {
    for (int i = 0; i < 3; i++) {
        float squared = sn_vec3_get_squared_distance(triangle->corners[i], triangle->corners[(i + 1) % 3]);
        inverse_lengths[i] = pixel / (sqrtf(squared) + 1e-9f);
    }
}

static brush load_brush(const sn_original* original, const uint32_t looks[3],
                        const float inverse_lengths[3]) {
    const sn_primitive* primitive = original->primitive;
    brush b;
    for (int i = 0; i < 3; i++) {
        uint32_t source = original->level->sources[looks[i]];
        b.corners[i] = (appearance){
            .color = primitive->colors ? primitive->colors[source] : (sn_vec4){1, 1, 1, 1},
            .normal = primitive->normals ? primitive->normals[source] : (sn_vec3){0, 0, 0},
            .uv = sn_swatch_get_uv(&original->swatch, source),
        };
    }
    float footprint = 0;
    for (int i = 0; i < 3; i++) {
        float span = get_uv_distance(b.corners[i].uv, b.corners[(i + 1) % 3].uv) * inverse_lengths[i];
        footprint = SN_MAX(footprint, span);
    }
    b.mip = sn_swatch_choose_mip(&original->swatch, footprint);
    return b;
}

static appearance dab(const sn_original* original, const brush* b, const float shares[3]) {
    appearance blend = {0};
    for (int i = 0; i < 3; i++) {
        const appearance* corner = &b->corners[i];
        blend.color = sn_vec4_add_scaled(blend.color, corner->color, shares[i]);
        blend.normal = sn_vec3_add(blend.normal, sn_vec3_scale(corner->normal, shares[i]));
        blend.uv = (sn_vec2){blend.uv.x + corner->uv.x * shares[i], blend.uv.y + corner->uv.y * shares[i]};
    }
    blend.normal = sn_vec3_scale(blend.normal, 1 / sqrtf(sn_vec3_dot(blend.normal, blend.normal) + 1e-12f));
    sn_vec4 tint = blend.color;
    sn_vec4 texel = sn_swatch_sample(&original->swatch, blend.uv, b->mip);
    blend.color = (sn_vec4){texel.x * sqrtf(fabsf(tint.x)), texel.y * sqrtf(fabsf(tint.y)),
                            texel.z * sqrtf(fabsf(tint.z)), texel.w * sqrtf(fabsf(tint.w))};
    return blend;
}

static float compare_appearances(const appearance* a, const appearance* b) {
    sn_vec4 tone = sn_vec4_add_scaled(a->color, b->color, -1);
    float slip = get_uv_distance(a->uv, b->uv) / far_slip;
    return (tone.x * tone.x + tone.y * tone.y + tone.z * tone.z) / 3 + tone.w * tone.w +
           normal_weight * sn_vec3_get_squared_distance(a->normal, b->normal) + uv_weight * SN_MIN(slip, 1);
}

static float get_cost(const painter* p, uint32_t triangle, const uint32_t looks[3]) {
    const face* f = &p->faces[triangle];
    brush b = load_brush(p->original, looks, f->inverse_lengths);
    float sum = 0;
    for (int i = 0; i < SN_SAMPLE_COUNT; i++) {
        appearance painted = dab(p->original, &b, sn_sample_shares[i]);
        sum += compare_appearances(&painted, &f->wanted[i]);
    }
    return sum * f->area / SN_SAMPLE_COUNT;
}

// Looks down from a little above the triangle, to find the outermost of the original's layers.
static void study_face(const painter* p, uint32_t index, float pixel, sn_nearest_query* query) {
    const sn_original* original = p->original;
    face* f = &p->faces[index];
    sn_triangle triangle = sn_shell_get_triangle(p->shell, 0, index);
    query->facing = sn_triangle_get_normal(&triangle);
    f->area = sn_vec3_length(query->facing) / (2 * pixel * pixel);
    measure_edges(&triangle, pixel, f->inverse_lengths);
    sn_vec3_normalize(&query->facing);
    for (int i = 0; i < SN_SAMPLE_COUNT; i++) {
        query->point = sn_vec3_add(sn_triangle_get_point(&triangle, sn_sample_shares[i]),
                                   sn_vec3_scale(query->facing, fminf(pixel / 3, highest_lift)));
        sn_nearest nearest = sn_tree_find_nearest(&original->tree, query);
        query->guess = nearest.leaf;
        f->beneath[i] = nearest.triangle;
        sn_triangle beneath = sn_shell_get_triangle(&original->shell, 0, nearest.triangle);
        float inverse_lengths[3];
        measure_edges(&beneath, pixel, inverse_lengths);
        brush b =
            load_brush(original, original->level->indices + 3 * (size_t)nearest.triangle, inverse_lengths);
        f->wanted[i] = dab(original, &b, nearest.shares);
    }
}

// Walks from a vertex of level 0 to the one nearest the goal that can be reached without crossing a seam.
static uint32_t walk(const sn_original* original, uint32_t vertex, sn_vec3 goal) {
    const sn_level* level = original->level;
    const sn_vec3* positions = original->primitive->positions;
    float least = sn_vec3_get_squared_distance(positions[level->sources[vertex]], goal);
    for (uint32_t from = SN_NONE; from != vertex && least > 0;) {
        from = vertex;
        const uint32_t* corners = original->fans.corners + original->fans.starts[from];
        uint32_t count = SN_MIN(sn_fans_get_size(&original->fans, from), MOST_CORNERS);
        for (uint32_t i = 0; i < 3 * count; i++) {
            uint32_t neighbor = level->indices[corners[i / 3] / 3 * 3 + i % 3];
            float distance = sn_vec3_get_squared_distance(positions[level->sources[neighbor]], goal);
            if (distance < least) {
                least = distance;
                vertex = neighbor;
            }
        }
    }
    return vertex;
}

static void choose_first_looks(painter* p, uint32_t triangle) {
    const sn_original* original = p->original;
    uint32_t* chosen = p->looks + 3 * (size_t)triangle;
    float least = 0;
    for (int i = 0; i < SN_SAMPLE_COUNT; i++) {
        uint32_t start = original->level->indices[3 * (size_t)p->faces[triangle].beneath[i]];
        uint32_t looks[3];
        for (size_t k = 0; k < 3; k++) {
            uint32_t source = p->shell->sources[p->shell->indices[3 * (size_t)triangle + k]];
            looks[k] = walk(original, start, original->primitive->positions[source]);
        }
        if (i > 0 && memcmp(looks, chosen, sizeof looks) == 0) {
            continue;
        }
        float cost = get_cost(p, triangle, looks);
        if (i == 0 || cost < least) {
            least = cost;
            memcpy(chosen, looks, sizeof looks);
        }
    }
}

// The first of the wheel's corners that has the same look as this one.
static uint32_t find_leader(const painter* p, wheel w, uint32_t spoke) {
    uint32_t leader = 0;
    while (p->looks[w.corners[leader]] != p->looks[w.corners[spoke]]) {
        leader++;
    }
    return leader;
}

// Of the triangles whose corners have the look `old`, if they had `look`. It stops counting at `limit`.
static float get_wheel_cost(const painter* p, wheel w, uint32_t old, uint32_t look, float limit) {
    float sum = 0;
    for (uint32_t i = 0; i < w.count && sum < limit; i++) {
        uint32_t corner = w.corners[i];
        if (p->looks[corner] == old) {
            uint32_t looks[3];
            memcpy(looks, p->looks + corner - corner % 3, sizeof looks);
            looks[corner % 3] = look;
            sum += get_cost(p, corner / 3, looks);
        }
    }
    return sum;
}

// A look for the corners that now have `old`.
typedef struct choice {
    uint32_t old, look;
    float cost;
} choice;

static void consider(const painter* p, wheel w, uint32_t look, float saving, choice* best) {
    float cost =
        look == best->old ? INFINITY : get_wheel_cost(p, w, best->old, look, best->cost + saving) - saving;
    if (cost < best->cost) {
        best->cost = cost;
        best->look = look;
    }
}

// Offers each look at the vertex the others there, which would save a vertex, and those beneath its
// triangles.
static void improve_wheel(painter* p, wheel w, float price) {
    for (uint32_t spoke = 0; spoke < w.count; spoke++) {
        if (find_leader(p, w, spoke) != spoke) {
            continue;
        }
        uint32_t old = p->looks[w.corners[spoke]];
        choice best = {old, old, get_wheel_cost(p, w, old, old, INFINITY)};
        for (uint32_t i = 0; i < w.count; i++) {
            uint32_t corner = w.corners[i];
            if (find_leader(p, w, i) == i) {
                consider(p, w, p->looks[corner], price, &best);
            }
            if (p->looks[corner] == old) {
                size_t beneath = p->faces[corner / 3].beneath[corner % 3 * 2];
                consider(p, w, p->original->level->indices[3 * beneath + i % 3], 0, &best);
            }
        }
        for (uint32_t i = spoke; i < w.count; i++) {
            p->looks[w.corners[i]] = p->looks[w.corners[i]] == old ? best.look : p->looks[w.corners[i]];
        }
    }
}

static void number_wheel(const painter* p, wheel w, sn_painting* painting) {
    for (uint32_t spoke = 0; spoke < w.count; spoke++) {
        uint32_t corner = w.corners[spoke];
        uint32_t leader = find_leader(p, w, spoke);
        if (leader == spoke) {
            painting->shell_vertices[painting->vertex_count] = p->shell->indices[corner];
            painting->looks[painting->vertex_count] = p->original->level->sources[p->looks[corner]];
            painting->indices[corner] = painting->vertex_count++;
        }
        painting->indices[corner] = painting->indices[w.corners[leader]];
    }
}

static void improve(painter* p, float price, sn_painting* painting) {
    painting->vertex_count = 0;
    for (uint32_t vertex = 0; vertex < p->shell->vertex_count; vertex++) {
        uint32_t end = p->fans.starts[vertex + 1];
        for (uint32_t first = p->fans.starts[vertex]; first < end; first += MOST_CORNERS) {
            wheel w = {p->fans.corners + first, SN_MIN(end - first, MOST_CORNERS)};
            improve_wheel(p, w, price);
            number_wheel(p, w, painting);
        }
    }
}

static float measure_color_drift(const painter* p) {
    sn_vec4 drift = {0, 0, 0, 0};
    float area = 0;
    for (size_t triangle = 0; triangle < p->shell->index_count / 3; triangle++) {
        const face* f = &p->faces[triangle];
        brush b = load_brush(p->original, p->looks + 3 * triangle, f->inverse_lengths);
        for (int i = 0; i < SN_SAMPLE_COUNT; i++) {
            drift = sn_vec4_add_scaled(drift, dab(p->original, &b, sn_sample_shares[i]).color, f->area);
            drift = sn_vec4_add_scaled(drift, f->wanted[i].color, -f->area);
            area += f->area;
        }
    }
    return fmaxf(fmaxf(fabsf(drift.x), fabsf(drift.y)), fmaxf(fabsf(drift.z), fabsf(drift.w))) / area;
}

bool sn_shell_paint(sn_arena* scratch, const sn_shell* shell, const sn_original* original, float pixel,
                    uint32_t most_vertices, sn_painting* painting) {
    uint32_t count = shell->index_count;
    painter p = {
        .shell = shell,
        .original = original,
        .faces = sn_arena_alloc(scratch, count / 3, sizeof *p.faces),
        .looks = sn_arena_alloc(scratch, count, sizeof *p.looks),
    };
    uint32_t* output = sn_arena_alloc(scratch, count, 3 * sizeof *output);
    if (!p.faces || !p.looks || !output || !sn_fans_allocate(scratch, shell->vertex_count, count, &p.fans)) {
        return false;
    }
    *painting = (sn_painting){0, output, output + count, output + 2 * (size_t)count, 0};
    sn_fans_fill(&p.fans, shell->vertex_count, shell->indices, count);
    sn_nearest_query query = {0};
    for (uint32_t i = 0; i < count / 3; i++) {
        study_face(&p, i, pixel, &query);
        choose_first_looks(&p, i);
    }
    float price = vertex_price;
    improve(&p, price, painting);
    improve(&p, price, painting);
    for (int i = 0; i < MOST_PRICE_RISES && painting->vertex_count > most_vertices; i++) {
        price *= 1.5f;
        improve(&p, price, painting);
    }
    painting->color_drift = measure_color_drift(&p);
    return true;
}
