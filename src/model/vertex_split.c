// Turning tangents that belong to corners into tangents that belong to vertices.
#include "model/finish.h"

#include "base/table.h"

#include <string.h>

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

// A copy of a vertex array with the duplicates appended. NULL stays NULL.
static void* extend(splitter* s, const void* array, size_t vertex_size) {
    if (!array || s->out_of_memory) {
        return NULL;
    }
    uint8_t* extended = sn_arena_alloc(&s->model->arena, s->tangents.count, vertex_size);
    if (!extended) {
        s->out_of_memory = true;
        return NULL;
    }
    memcpy(extended, array, s->old_count * vertex_size);
    for (size_t i = 0; i < s->sources.count; i++) {
        memcpy(extended + (s->old_count + i) * vertex_size, extended + s->sources.items[i] * vertex_size,
               vertex_size);
    }
    return extended;
}

#define EXTEND(s, array, width) ((array) = extend(s, array, (width) * sizeof *(array)))

static void extend_all(splitter* s, sn_primitive* primitive) {
    sn_arena* arena = &s->model->arena;
    sn_morph_target* targets =
        sn_arena_copy(arena, primitive->targets, primitive->target_count, sizeof *targets);
    sn_attribute* attributes =
        sn_arena_copy(arena, primitive->attributes, primitive->attribute_count, sizeof *attributes);
    if (!targets || !attributes) {
        s->out_of_memory = true;
        return;
    }
    primitive->vertex_count = s->tangents.count;
    primitive->targets = targets;
    primitive->attributes = attributes;

    EXTEND(s, primitive->positions, 1);
    EXTEND(s, primitive->normals, 1);
    EXTEND(s, primitive->colors, 1);
    EXTEND(s, primitive->joints, primitive->influence_count);
    EXTEND(s, primitive->weights, primitive->influence_count);
    for (int set = 0; set < SN_UV_SET_COUNT; set++) {
        EXTEND(s, primitive->uvs[set], 1);
    }
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        EXTEND(s, targets[i].positions, 1);
        EXTEND(s, targets[i].normals, 1);
        EXTEND(s, targets[i].tangents, 1);
        EXTEND(s, targets[i].colors, 1);
        for (int set = 0; set < SN_UV_SET_COUNT; set++) {
            EXTEND(s, targets[i].uvs[set], 1);
        }
    }
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        EXTEND(s, attributes[i].values, attributes[i].width);
    }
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
    if (s->sources.count > 0) {
        extend_all(s, primitive);
    }
    primitive->tangents =
        sn_arena_copy(&s->model->arena, s->tangents.items, s->tangents.count, sizeof(sn_vec4));
    return primitive->tangents && !s->out_of_memory;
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
