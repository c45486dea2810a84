// Turning tangents that belong to corners into tangents that belong to vertices.
#include "model/finish.h"

#include "base/table.h"
#include "model/tangents.h"
#include "model/vertex_arrays.h"

typedef struct duplicate {
    uint32_t source; // the old vertex
    sn_vec4 tangent;
} duplicate;

typedef struct splitter {
    sn_model* model;
    const sn_primitive* primitive;
    sn_vec4* tangents;              // of the old vertices; w is 0 until a corner claims one
    SN_ARRAY(duplicate) duplicates; // they follow the old vertices
    sn_table numbers;               // from a duplicate to its place among them
    uint32_t* indices;              // in the model's memory; NULL until a corner moves to a duplicate
    bool out_of_memory;
} splitter;

static void move_to_duplicate(splitter* s, uint32_t corner, duplicate wanted) {
    const sn_primitive* primitive = s->primitive;
    // A copy, because another primitive may share the indices.
    if (!s->indices) {
        s->indices =
            sn_arena_copy(&s->model->arena, primitive->indices, primitive->index_count, sizeof *s->indices);
    }
    uint32_t number = sn_table_find(&s->numbers, &wanted);
    if (number == SN_NONE) {
        number = s->duplicates.count;
        s->out_of_memory = !s->indices || !SN_ARRAY_PUSH(s->model->context, s->duplicates, wanted) ||
                           !sn_table_put(&s->numbers, &wanted, number);
    }
    if (!s->out_of_memory) {
        s->indices[corner] = primitive->vertex_count + number;
    }
}

static void put_tangent(void* user, uint32_t corner, sn_vec4 tangent) {
    splitter* s = user;
    uint32_t vertex = s->primitive->indices[corner];
    sn_vec4* own = &s->tangents[vertex];
    bool unclaimed = own->w == 0;
    if (unclaimed ||
        (own->x == tangent.x && own->y == tangent.y && own->z == tangent.z && own->w == tangent.w)) {
        *own = tangent;
    } else if (!s->out_of_memory) {
        move_to_duplicate(s, corner, (duplicate){vertex, tangent});
    }
}

static sn_vec4 get_tangent(void* user, uint32_t corner) {
    const splitter* s = user;
    uint32_t vertex = (s->indices ? s->indices : s->primitive->indices)[corner];
    uint32_t old_count = s->primitive->vertex_count;
    return vertex < old_count ? s->tangents[vertex] : s->duplicates.items[vertex - old_count].tangent;
}

static bool add_duplicates(const splitter* s, sn_primitive* primitive) {
    uint32_t old_count = primitive->vertex_count, count = old_count + s->duplicates.count;
    uint32_t* sources = sn_alloc(s->model->context, count, sizeof *sources);
    for (uint32_t i = 0; sources && i < count; i++) {
        sources[i] = i < old_count ? i : s->duplicates.items[i - old_count].source;
    }
    bool added = sources && sn_primitive_gather_vertices(&s->model->arena, primitive, sources, count);
    sn_free(s->model->context, sources);
    primitive->indices = s->indices;
    return added;
}

static bool give_tangents(const splitter* s, sn_primitive* primitive) {
    uint32_t old_count = primitive->vertex_count;
    if (s->duplicates.count > 0 && !add_duplicates(s, primitive)) {
        return false;
    }
    sn_vec4* tangents = sn_arena_alloc(&s->model->arena, primitive->vertex_count, sizeof *tangents);
    for (uint32_t i = 0; tangents && i < primitive->vertex_count; i++) {
        tangents[i] = i < old_count ? s->tangents[i] : s->duplicates.items[i - old_count].tangent;
    }
    primitive->tangents = tangents;
    return tangents != NULL;
}

sn_status sn_primitive_add_tangents(sn_model* model, sn_primitive* primitive, uint32_t uv_set,
                                    sn_diagnostic* error) {
    sn_context* context = model->context;
    splitter s = {
        .model = model,
        .primitive = primitive,
        .tangents = sn_alloc_zeroed(context, primitive->vertex_count, sizeof(sn_vec4)),
        .numbers = {.context = context, .key_size = sizeof(duplicate)},
    };
    sn_tangent_sink sink = {put_tangent, get_tangent, &s};
    bool added = s.tangents && sn_tangents_generate(context, primitive, uv_set, sink) && !s.out_of_memory &&
                 give_tangents(&s, primitive);
    sn_table_free(&s.numbers);
    sn_free(context, s.duplicates.items);
    sn_free(context, s.tangents);
    return added ? SN_OK : sn_fail_memory(error);
}
