// Cooking primitives: what the renderer would otherwise do to them at every start.
#include "cook/cook.h"

#include "base/table.h"
#include "model/level.h"
#include "model/vertex_arrays.h"

typedef struct geometry_job {
    sn_cook* cook;
    sn_level_list* levels; // one a primitive
    uint32_t* originals;   // for each primitive, the first that cooks to the same
    atomic_bool out_of_memory;
} geometry_job;

static bool is_blended(const sn_model* model, const sn_primitive* primitive) {
    bool blends = sn_model_get_material(model, primitive->material)->alpha_mode == SN_ALPHA_BLEND;
    for (uint32_t i = 0; i < primitive->variant_material_count; i++) {
        blends |= sn_model_get_material(model, primitive->variant_materials[i].material)->alpha_mode ==
                  SN_ALPHA_BLEND;
    }
    return blends;
}

// Blended triangles keep their order, because it shows.
static bool order_vertices(sn_arena* arena, const sn_model* model, sn_primitive* primitive) {
    sn_arena scratch = {.context = arena->context};
    uint32_t* welded = sn_arena_copy(&scratch, primitive->indices, primitive->index_count, sizeof *welded);
    sn_level_draft draft = {.vertex_count = primitive->vertex_count,
                            .index_count = primitive->index_count,
                            .indices = welded,
                            .keeps_order = is_blended(model, primitive)};
    sn_level level;
    bool done = welded && sn_primitive_weld(arena->context, primitive, SN_WELD_ALL, welded) &&
                sn_level_lay_out(&scratch, &draft, &level) &&
                sn_primitive_gather_vertices(arena, primitive, level.sources, level.vertex_count);
    primitive->indices = done ? sn_arena_copy(arena, level.indices, level.index_count, sizeof *welded) : NULL;
    sn_arena_free(&scratch);
    return primitive->indices != NULL;
}

// Has the value false if memory ran out.
#define KEEP(arena, array, count) \
    (!(array) || ((array) = sn_arena_copy(arena, array, count, sizeof *(array))) != NULL)

static bool keep_level(sn_arena* arena, sn_level* level) {
    return KEEP(arena, level->sources, level->vertex_count) &&
           KEEP(arena, level->looks, level->vertex_count) &&
           KEEP(arena, level->positions, level->vertex_count) &&
           KEEP(arena, level->indices, level->index_count) &&
           KEEP(arena, level->clusters, level->cluster_count) &&
           KEEP(arena, level->cluster_vertices, level->cluster_vertex_count) &&
           KEEP(arena, level->cluster_triangles, level->index_count / 3);
}

static bool build_levels(sn_arena* arena, const sn_model* model, const sn_primitive* primitive,
                         sn_level_list* list) {
    sn_detail_options options = {
        .clusters = true, .coarser_levels = true, .model = model, .is_ordered = true};
    sn_detail detail;
    if (sn_primitive_build_detail(arena->context, primitive, options, &detail, NULL) != SN_OK) {
        return false;
    }
    detail.levels[0].sources = detail.levels[0].looks = detail.levels[0].indices = NULL;
    bool kept = true;
    for (uint32_t i = 0; kept && i < detail.level_count; i++) {
        kept = keep_level(arena, &detail.levels[i]);
    }
    *list = (sn_level_list){detail.level_count, detail.levels};
    kept = kept && KEEP(arena, list->items, list->count);
    sn_arena_free(&detail.arena);
    return kept;
}

static void cook_primitives(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    geometry_job* job = data;
    sn_arena* arena = &job->cook->arenas[worker];
    sn_model* draft = &job->cook->draft;
    for (uint32_t i = begin; i < end && !job->out_of_memory; i++) {
        sn_primitive* primitive = &draft->primitives.items[i];
        if (job->originals[i] == i && primitive->topology == SN_TRIANGLES && primitive->index_count > 0 &&
            !(order_vertices(arena, draft, primitive) &&
              build_levels(arena, draft, primitive, &job->levels[i]))) {
            job->out_of_memory = true;
        }
    }
}

// All that cooking a primitive with no skin, morphs or custom attributes depends on.
typedef struct likeness {
    const void* arrays[5 + SN_UV_SET_COUNT];
    uint32_t vertex_count, index_count, topology;
    uint32_t textured_material; // levels are fitted to its base colour
    uint32_t is_blended, double_sided;
} likeness;

// Files often give one shape many materials, as a primitive for each.
static bool find_originals(const sn_model* model, uint32_t* originals) {
    sn_table known = {.context = model->context, .key_size = sizeof(likeness)};
    bool fits = true;
    for (uint32_t i = 0; fits && i < model->primitives.count; i++) {
        const sn_primitive* p = &model->primitives.items[i];
        const sn_material* material = sn_model_get_material(model, p->material);
        likeness key = {
            .arrays = {p->indices, p->positions, p->normals, p->tangents, p->colors, p->uvs[0], p->uvs[1]},
            .vertex_count = p->vertex_count,
            .index_count = p->index_count,
            .topology = p->topology,
            .textured_material =
                material->maps[SN_MAP_BASE_COLOR].texture.index == SN_NONE ? SN_NONE : p->material.index,
            .is_blended = is_blended(model, p),
            .double_sided = material->double_sided,
        };
        bool is_plain = p->influence_count == 0 && p->target_count == 0 && p->attribute_count == 0;
        originals[i] = is_plain ? SN_MIN(sn_table_find(&known, &key), i) : i;
        fits = !is_plain || sn_table_put(&known, &key, originals[i]);
    }
    sn_table_free(&known);
    return fits;
}

static void share_originals(const geometry_job* job) {
    sn_primitive* primitives = job->cook->draft.primitives.items;
    for (uint32_t i = 0; i < job->cook->draft.primitives.count; i++) {
        sn_primitive own = primitives[i];
        primitives[i] = primitives[job->originals[i]];
        primitives[i].extras = own.extras;
        primitives[i].material = own.material;
        primitives[i].variant_material_count = own.variant_material_count;
        primitives[i].variant_materials = own.variant_materials;
        job->levels[i] = job->levels[job->originals[i]];
    }
}

static void report_geometry(sn_cook* cook) {
    sn_cook_report* report = &cook->report;
    for (uint32_t i = 0; i < cook->draft.primitives.count; i++) {
        report->source_vertices += cook->source->primitives.items[i].vertex_count;
        report->cooked_vertices += cook->draft.primitives.items[i].vertex_count;
        const sn_level_list* levels = &cook->draft.primitive_levels[i];
        report->most_levels = SN_MAX(report->most_levels, levels->count);
        if (levels->count > 1) {
            float diagonal = sn_box_get_diagonal(cook->source->primitive_bounds[i].box);
            report->level_error =
                SN_MAX(report->level_error, levels->items[levels->count - 1].error / diagonal);
        }
    }
}

sn_status sn_cook_geometry(sn_cook* cook, sn_diagnostic* error) {
    sn_model* draft = &cook->draft;
    uint32_t count = draft->primitives.count;
    // A model that has been cooked before stays as it is.
    if (!draft->primitive_levels) {
        geometry_job job = {.cook = cook,
                            .levels = sn_arena_alloc_zeroed(cook->arenas, count, sizeof *job.levels),
                            .originals = sn_arena_alloc(cook->arenas, count, sizeof *job.originals)};
        if (!job.levels || !job.originals || !find_originals(draft, job.originals) ||
            !KEEP(cook->arenas, draft->primitives.items, count)) {
            return sn_fail_memory(error);
        }
        sn_context_parallel_for(cook->context, count, 1, cook_primitives, &job);
        if (job.out_of_memory) {
            return sn_fail_memory(error);
        }
        share_originals(&job);
        draft->primitive_levels = job.levels;
    }
    report_geometry(cook);
    return SN_OK;
}
