// Making the coarser levels of a primitive: collapse, fit, measure, paint, and keep what passes.
#include "model/coarse/collapse.h"
#include "model/coarse/fit.h"
#include "model/coarse/paint.h"
#include "model/level.h"
#include "model/optimizer.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_TRIANGLES = 8,
    ENOUGH_TRIANGLES = 64,              // a level of one cluster with no more than this is the last
    MOST_COLLAPSED_TRIANGLES = 1 << 15, // meshoptimizer takes a larger primitive down to this first
};

// In unit space.
static const float least_error = 0.003f;
static const float furthest_place = 100;

// What a level must keep to.
static const float most_excess = 0.02f;
static const float most_spread = 0.12f;
static const float most_color_drift = 0.03f;

typedef struct coarsener {
    sn_detail* detail;
    sn_arena arena;   // for all levels
    sn_arena scratch; // for one
    sn_shapes shapes;
    sn_original original;
    sn_silhouettes silhouettes;
    sn_shell collapsed;
    sn_collapser* collapser;
    float error; // of the last level, in unit space
} coarsener;

static bool study_original(coarsener* c, const sn_model* model) {
    sn_original* original = &c->original;
    const sn_level* level = original->level;
    uint32_t* indices = sn_arena_alloc(&c->scratch, level->index_count, sizeof *indices);
    if (!indices || !sn_fans_allocate(&c->arena, level->vertex_count, level->index_count, &original->fans)) {
        return false;
    }
    sn_fans_fill(&original->fans, level->vertex_count, level->indices, level->index_count);
    meshopt_remapIndexBuffer(indices, level->indices, level->index_count, level->sources);
    return sn_primitive_weld(c->arena.context, original->primitive, SN_WELD_MOTION, indices) &&
           sn_shell_create(&c->arena, &c->shapes, NULL, indices, level->index_count, &original->shell) &&
           sn_swatch_create(&c->arena, model, original->primitive, &original->swatch);
}

// False where a pose or a morph throws vertices so far that distances would mean nothing.
static bool is_measurable(const sn_shell* shell, uint32_t shape_count) {
    for (uint32_t shape = 0; shape < shape_count; shape++) {
        for (uint32_t i = 0; i < shell->vertex_count; i++) {
            if (!(sn_vec3_length(shell->places[shape][i]) < furthest_place)) {
                return false;
            }
        }
    }
    return true;
}

static bool start_collapsing(coarsener* c) {
    const sn_shell* whole = &c->original.shell;
    const uint32_t* indices = whole->indices;
    uint32_t count = whole->index_count;
    if (count > 3 * MOST_COLLAPSED_TRIANGLES) {
        uint32_t* fewer = sn_arena_alloc(&c->scratch, count, sizeof *fewer);
        if (!fewer ||
            !sn_optimizer_simplify(fewer, indices, &count, &whole->places[0]->x, whole->vertex_count,
                                   3 * MOST_COLLAPSED_TRIANGLES, least_error)) {
            return false;
        }
        indices = fewer;
    }
    if (!sn_shell_create(&c->arena, &c->shapes, whole, indices, count, &c->collapsed)) {
        return false;
    }
    c->collapser = sn_collapser_create(&c->arena, &c->shapes, &c->collapsed,
                                       count == whole->index_count ? c->original.level : NULL);
    return c->collapser != NULL;
}

// The greatest distance from either surface to the other in any shape, or the last level's error if that is
// more. It leaves both trees in shape 0.
static bool measure_error(coarsener* c, sn_tree* tree, float* error) {
    size_t fine_count = c->original.shell.index_count / 3;
    uint32_t* guesses = sn_arena_alloc(&c->scratch, 2 * fine_count, sizeof *guesses);
    if (!guesses) {
        return false;
    }
    memset(guesses, 0xff, 2 * fine_count * sizeof *guesses);
    *error = c->error;
    for (uint32_t shape = c->shapes.count; shape-- > 0;) {
        sn_tree_set_shape(tree, shape);
        sn_tree_set_shape(&c->original.tree, shape);
        *error = sn_tree_bound_distance(tree, &c->original.shell, *error, guesses);
        *error = sn_tree_bound_distance(&c->original.tree, tree->shell, *error, guesses + fine_count);
    }
    return true;
}

static bool add_level(coarsener* c, const sn_shell* shell, const sn_painting* painting, float error) {
    uint32_t* sources = sn_arena_alloc(&c->scratch, painting->vertex_count, sizeof *sources);
    sn_vec3* positions = sn_arena_alloc(&c->scratch, painting->vertex_count, sizeof *positions);
    if (!sources || !positions) {
        return false;
    }
    for (uint32_t i = 0; i < painting->vertex_count; i++) {
        uint32_t vertex = painting->shell_vertices[i];
        sources[i] = shell->sources[vertex];
        positions[i] =
            sn_vec3_add(sn_vec3_scale(shell->places[0][vertex], c->shapes.diagonal), c->shapes.center);
    }
    // A finer level that is no closer would never be chosen.
    sn_detail* detail = c->detail;
    if (detail->level_count > 1 && error <= c->error) {
        detail->level_count--;
    }
    c->error = error;
    sn_level* level = &detail->levels[detail->level_count++];
    level->error = error * c->shapes.diagonal;
    sn_level_draft draft = {painting->vertex_count,
                            shell->index_count,
                            painting->indices,
                            sources,
                            painting->looks,
                            positions,
                            false};
    return sn_level_lay_out(&detail->arena, &draft, level);
}

// Makes a level of the collapsed shell, unless it would change how much a crowd covers, or its colour.
static bool try_level(coarsener* c) {
    sn_shell shell;
    sn_tree tree;
    sn_coverage coverage;
    if (!sn_shell_create(&c->scratch, &c->shapes, &c->collapsed, c->collapsed.indices,
                         c->collapsed.index_count, &shell) ||
        !sn_tree_create(&c->scratch, &shell, &tree) ||
        !sn_shell_fit(&c->scratch, &shell, &tree, &c->original.tree) ||
        !sn_shell_match_coverage(&c->scratch, &shell, &c->shapes, &c->silhouettes, &coverage)) {
        return false;
    }
    if (!(fabsf(coverage.excess) <= most_excess && coverage.spread <= most_spread &&
          is_measurable(&shell, c->shapes.count))) {
        return true;
    }
    float error;
    bool can_be_one_cluster = shell.vertex_count <= SN_CLUSTER_VERTICES * 3 / 4;
    sn_painting painting;
    if (!measure_error(c, &tree, &error) ||
        !sn_shell_paint(&c->scratch, &shell, &c->original, error,
                        can_be_one_cluster ? SN_CLUSTER_VERTICES : UINT32_MAX, &painting)) {
        return false;
    }
    return !(painting.color_drift <= most_color_drift) || add_level(c, &shell, &painting, error);
}

// Equal steps that end at a level of one cluster, each to between a half and a third if there are levels
// enough.
static uint32_t choose_triangle_count(const sn_detail* detail, uint32_t now) {
    if (now < 2 * ENOUGH_TRIANGLES) {
        return now / 2;
    }
    float factor = (float)now / ENOUGH_TRIANGLES;
    float steps = fminf(floorf(log2f(factor)), (float)(SN_MAX_LEVELS - detail->level_count));
    return (uint32_t)lroundf((float)now / powf(factor, 1 / steps));
}

static bool is_finished(const sn_detail* detail) {
    const sn_level* last = &detail->levels[detail->level_count - 1];
    return detail->level_count == SN_MAX_LEVELS ||
           (detail->level_count > 1 && last->vertex_count <= SN_CLUSTER_VERTICES &&
            last->index_count <= 3 * ENOUGH_TRIANGLES);
}

static bool add_levels(coarsener* c, const sn_model* model) {
    if (!study_original(c, model)) {
        return false;
    }
    if (!is_measurable(&c->original.shell, c->shapes.count)) {
        return true;
    }
    bool double_sided = model && sn_model_get_material(model, c->shapes.primitive->material)->double_sided;
    bool going = sn_tree_create(&c->arena, &c->original.shell, &c->original.tree) &&
                 sn_silhouettes_create(&c->arena, &c->original.shell, c->shapes.count, double_sided,
                                       &c->silhouettes) &&
                 start_collapsing(c);
    uint32_t count = c->original.shell.index_count / 3;
    while (going && !is_finished(c->detail)) {
        sn_collapser_reduce(c->collapser, choose_triangle_count(c->detail, count));
        if (c->collapsed.index_count / 3 < FEWEST_TRIANGLES || c->collapsed.index_count / 3 > count / 4 * 3) {
            break;
        }
        count = c->collapsed.index_count / 3;
        sn_arena_free(&c->scratch);
        going = try_level(c);
    }
    return going;
}

bool sn_detail_add_coarser_levels(sn_detail* detail, const sn_model* model, const sn_primitive* primitive) {
    const sn_level* finest = &detail->levels[0];
    sn_box box = SN_BOX_EMPTY;
    for (uint32_t i = 0; i < finest->vertex_count; i++) {
        box = sn_box_add_point(box, primitive->positions[finest->sources[i]]);
    }
    if (finest->index_count < 2 * 3 * FEWEST_TRIANGLES || !isnormal(sn_box_get_diagonal(box))) {
        return true;
    }
    coarsener c = {
        .detail = detail,
        .arena = {.context = detail->arena.context},
        .scratch = {.context = detail->arena.context},
        .original = {.primitive = primitive, .level = finest},
        .error = least_error,
    };
    bool done = sn_shapes_choose(&c.arena, model, primitive, box, &c.shapes) && add_levels(&c, model);
    sn_arena_free(&c.scratch);
    sn_arena_free(&c.arena);
    return done;
}
