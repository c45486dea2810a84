// Turning tangents that belong to corners into tangents that belong to vertices.
#include "model/finish.h"

#include "base/table.h"
#include "model/vertex_arrays.h"

typedef struct splitter {
    sn_model* model;
    uint32_t old_count;
    SN_ARRAY(sn_vec4) tangents; // of the old vertices, then of their duplicates
    SN_ARRAY(uint32_t) sources; // the old vertex behind each duplicate
    sn_table duplicates;        // split_key to new vertex
    bool out_of_memory;
} splitter;

typedef struct split_key {
    uint32_t vertex;
    sn_vec4 tangent;
} split_key;

static uint32_t get_vertex_with_tangent(splitter* s, uint32_t vertex, sn_vec4 tangent) {
    sn_vec4* own = &s->tangents.items[vertex];
    bool unclaimed = own->w == 0;
    if (unclaimed ||
        (own->x == tangent.x && own->y == tangent.y && own->z == tangent.z && own->w == tangent.w)) {
        *own = tangent;
        return vertex;
    }
    split_key key = {vertex, tangent};
    uint32_t duplicate = sn_table_find(&s->duplicates, &key);
    if (duplicate == SN_NONE) {
        sn_context* context = s->model->context;
        duplicate = s->tangents.count;
        s->out_of_memory |= !SN_ARRAY_PUSH(context, s->tangents, tangent) ||
                            !SN_ARRAY_PUSH(context, s->sources, vertex) ||
                            !sn_table_put(&s->duplicates, &key, duplicate);
    }
    return duplicate;
}

// The duplicates follow the old vertices.
static bool add_duplicates(splitter* s, sn_primitive* primitive) {
    uint32_t* sources = sn_alloc(s->model->context, s->tangents.count, sizeof *sources);
    for (uint32_t i = 0; sources && i < s->tangents.count; i++) {
        sources[i] = i < s->old_count ? i : s->sources.items[i - s->old_count];
    }
    bool added =
        sources && sn_primitive_gather_vertices(&s->model->arena, primitive, sources, s->tangents.count);
    sn_free(s->model->context, sources);
    return added;
}

static bool split_vertices(splitter* s, sn_primitive* primitive, const sn_vec4* corner_tangents) {
    uint32_t* indices = sn_arena_alloc(&s->model->arena, primitive->index_count, sizeof *indices);
    s->tangents.items = sn_alloc_zeroed(s->model->context, s->old_count, sizeof(sn_vec4));
    if (!indices || !s->tangents.items) {
        return false;
    }
    s->tangents.count = s->tangents.capacity = s->old_count;
    for (uint32_t i = 0; i < primitive->index_count && !s->out_of_memory; i++) {
        indices[i] = get_vertex_with_tangent(s, primitive->indices[i], corner_tangents[i]);
    }
    primitive->indices = indices;
    if (s->out_of_memory || (s->sources.count > 0 && !add_duplicates(s, primitive))) {
        return false;
    }
    primitive->tangents =
        sn_arena_copy(&s->model->arena, s->tangents.items, s->tangents.count, sizeof(sn_vec4));
    return primitive->tangents != NULL;
}

sn_status sn_primitive_add_tangents(sn_model* model, sn_primitive* primitive, uint32_t uv_set,
                                    sn_diagnostic* error) {
    sn_context* context = model->context;
    sn_vec4* corner_tangents = sn_alloc(context, primitive->index_count, sizeof *corner_tangents);
    if (!corner_tangents) {
        return sn_fail_memory(error);
    }
    splitter s = {
        .model = model,
        .old_count = primitive->vertex_count,
        .duplicates = {.context = context, .key_size = sizeof(split_key)},
    };
    sn_status status = sn_primitive_generate_tangents(context, primitive, uv_set, corner_tangents, error);
    if (status == SN_OK && !split_vertices(&s, primitive, corner_tangents)) {
        status = sn_fail_memory(error);
    }
    sn_table_free(&s.duplicates);
    sn_free(context, s.sources.items);
    sn_free(context, s.tangents.items);
    sn_free(context, corner_tangents);
    return status;
}
