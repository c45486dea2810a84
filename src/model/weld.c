// Finding the vertices of a primitive that are drawn alike.
#include "model/level.h"

#include "model/optimizer.h"

#include <string.h>

// What meshoptimizer compares in one call.
enum {
    MOST_STREAMS = 16,
    MOST_STREAM_BYTES = 256,
};

// Sorts vertices into classes, a batch of streams at a time. Each batch splits the classes of the last.
typedef struct welder {
    const sn_primitive* primitive;
    uint32_t* classes;
    uint32_t* spare;
    struct meshopt_Stream streams[MOST_STREAMS];
    size_t stream_count;
    bool out_of_memory;
} welder;

static void split_classes(welder* w) {
    uint32_t* classes = w->spare;
    w->out_of_memory = w->out_of_memory ||
                       !sn_optimizer_remap_vertices(classes, w->primitive->indices, w->primitive->index_count,
                                                    w->primitive->vertex_count, w->streams, w->stream_count);
    w->spare = w->classes;
    w->classes = classes;
    w->streams[0] = (struct meshopt_Stream){classes, sizeof *classes, sizeof *classes};
    w->stream_count = 1;
}

static void compare(welder* w, const void* array, size_t vertex_size) {
    for (size_t offset = 0; array && offset < vertex_size; offset += MOST_STREAM_BYTES) {
        if (w->stream_count == MOST_STREAMS) {
            split_classes(w);
        }
        w->streams[w->stream_count++] = (struct meshopt_Stream){
            (const uint8_t*)array + offset, SN_MIN(vertex_size - offset, MOST_STREAM_BYTES), vertex_size};
    }
}

static void compare_motion(welder* w) {
    const sn_primitive* primitive = w->primitive;
    compare(w, primitive->joints, primitive->influence_count * sizeof(uint16_t));
    compare(w, primitive->weights, primitive->influence_count * sizeof(float));
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        compare(w, primitive->targets[i].positions, sizeof(sn_vec3));
    }
}

static void compare_appearance(welder* w) {
    const sn_primitive* primitive = w->primitive;
    compare(w, primitive->normals, sizeof(sn_vec3));
    compare(w, primitive->tangents, sizeof(sn_vec4));
    compare(w, primitive->colors, sizeof(sn_vec4));
    for (int set = 0; set < SN_UV_SET_COUNT; set++) {
        compare(w, primitive->uvs[set], sizeof(sn_vec2));
    }
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        const sn_morph_target* target = &primitive->targets[i];
        compare(w, target->normals, sizeof(sn_vec3));
        compare(w, target->tangents, sizeof(sn_vec3));
        compare(w, target->colors, sizeof(sn_vec4));
        for (int set = 0; set < SN_UV_SET_COUNT; set++) {
            compare(w, target->uvs[set], sizeof(sn_vec2));
        }
    }
}

bool sn_primitive_weld(sn_context* context, const sn_primitive* primitive, sn_weld kind, uint32_t* indices) {
    uint32_t count = primitive->vertex_count;
    sn_vec3* positions = sn_alloc(context, count, sizeof *positions + 2 * sizeof(uint32_t));
    if (!positions) {
        return false;
    }
    // Adding zero turns -0, which mirrored halves often meet at, into the same bits as 0.
    for (uint32_t i = 0; i < count; i++) {
        positions[i] = sn_vec3_add(primitive->positions[i], sn_vec3_make(0, 0, 0));
    }
    uint32_t* classes = (uint32_t*)(positions + count);
    welder w = {.primitive = primitive, .classes = classes, .spare = classes + count};
    compare(&w, positions, sizeof *positions);
    compare_motion(&w);
    if (kind != SN_WELD_MOTION) {
        compare_appearance(&w);
    }
    for (uint32_t i = 0; kind == SN_WELD_ALL && i < primitive->attribute_count; i++) {
        compare(&w, primitive->attributes[i].values, primitive->attributes[i].width * sizeof(float));
    }
    split_classes(&w);

    uint32_t* first_of_class = w.spare;
    memset(first_of_class, 0xff, count * sizeof *first_of_class);
    for (uint32_t i = 0; !w.out_of_memory && i < primitive->index_count; i++) {
        uint32_t* first = &first_of_class[w.classes[indices[i]]];
        if (*first == SN_NONE) {
            *first = indices[i];
        }
        indices[i] = *first;
    }
    sn_free(context, positions);
    return !w.out_of_memory;
}
