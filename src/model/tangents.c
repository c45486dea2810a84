// Tangents that agree with MikkTSpace (Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008).
//
// Vertices with the same position, normal and UV count as one. Around each, the triangles that touch along
// edges and have the same handedness form a fan. A fan's corners share the mean of its triangles' tangents,
// each projected into the plane of the normal and weighted by the angle at the corner.
#include "model/tangents.h"

#include "base/array.h"
#include "base/diagnostic.h"
#include "base/table.h"

#include <math.h>
#include <string.h>

typedef struct face {
    sn_vec3 tangent;   // along rising u; zero if the UVs do not give one
    int8_t handedness; // glTF's w; 0 if there is no tangent
    bool collapsed;    // two corners are in one place
} face;

// What is kept of each face. Its tangent is worked out again when it is needed, to save memory.
typedef struct face_state {
    int8_t handedness; // 0 until a fan claims a face that has no tangent
    bool has_tangent : 1;
    bool collapsed : 1;
    uint8_t done_corners : 3; // a bit for each
} face_state;

typedef struct tangent_surface {
    sn_context* context;
    const sn_primitive* primitive;
    const sn_vec2* uvs;
    sn_tangent_sink sink;
    uint32_t corner_count;
    uint32_t* welded; // for each vertex, the first of those equal to it
    // For each corner, the one whose edge runs the other way along the edge that starts there, or SN_NONE.
    uint32_t* twins;
    face_state* faces;
    SN_ARRAY(uint32_t) fan; // the corners of the one at hand
} tangent_surface;

typedef struct vertex_key {
    float numbers[8];
} vertex_key;

static uint32_t get_vertex(const tangent_surface* surface, uint32_t corner) {
    return surface->welded[surface->primitive->indices[corner]];
}

static bool is_done(const tangent_surface* surface, uint32_t corner) {
    return surface->faces[corner / 3].done_corners >> corner % 3 & 1;
}

static uint32_t get_next(uint32_t at) {
    return at % 3 == 2 ? at - 2 : at + 1;
}

static uint32_t get_previous(uint32_t at) {
    return at % 3 == 0 ? at + 2 : at - 1;
}

static bool is_zero(sn_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static sn_vec3 get_edge(const tangent_surface* surface, uint32_t from, uint32_t to) {
    const sn_vec3* positions = surface->primitive->positions;
    return sn_vec3_sub(positions[get_vertex(surface, to)], positions[get_vertex(surface, from)]);
}

// The unit direction of `v` within the plane of `normal`, or zero.
static sn_vec3 flatten(sn_vec3 v, sn_vec3 normal) {
    v = sn_vec3_sub(v, sn_vec3_scale(normal, sn_vec3_dot(normal, v)));
    return sn_vec3_normalize(&v) ? v : sn_vec3_make(0, 0, 0);
}

static vertex_key get_key(const tangent_surface* surface, uint32_t vertex) {
    sn_vec3 position = surface->primitive->positions[vertex], normal = surface->primitive->normals[vertex];
    sn_vec2 uv = surface->uvs[vertex];
    vertex_key key = {{position.x, position.y, position.z, normal.x, normal.y, normal.z, uv.x, uv.y}};
    for (size_t i = 0; i < SN_COUNT_OF(key.numbers); i++) {
        key.numbers[i] += 0.0f; // gives -0 the bytes of +0
    }
    return key;
}

// An sn_table would copy every key. These slots hold only one more than a vertex's index.
static bool weld_vertices(tangent_surface* surface) {
    size_t slot_count = 2 * (size_t)surface->primitive->vertex_count;
    uint32_t* slots = sn_alloc_zeroed(surface->context, slot_count, sizeof *slots);
    for (uint32_t i = 0; slots && i < surface->primitive->vertex_count; i++) {
        vertex_key key = get_key(surface, i);
        size_t slot = sn_hash(&key, sizeof key, 0) % slot_count;
        for (; slots[slot] != 0; slot = (slot + 1) % slot_count) {
            vertex_key other = get_key(surface, slots[slot] - 1);
            if (memcmp((const void*)&key, (const void*)&other, sizeof key) == 0) {
                break;
            }
        }
        slots[slot] = slots[slot] != 0 ? slots[slot] : i + 1;
        surface->welded[i] = slots[slot] - 1;
    }
    sn_free(surface->context, slots);
    return slots != NULL;
}

static face measure_face(const tangent_surface* surface, uint32_t first) {
    sn_vec3 edge1 = get_edge(surface, first, first + 1), edge2 = get_edge(surface, first, first + 2);
    if (is_zero(edge1) || is_zero(edge2) || is_zero(get_edge(surface, first + 1, first + 2))) {
        return (face){.collapsed = true};
    }
    sn_vec2 origin = surface->uvs[get_vertex(surface, first)];
    sn_vec2 second = surface->uvs[get_vertex(surface, first + 1)],
            third = surface->uvs[get_vertex(surface, first + 2)];
    float u1 = second.x - origin.x, v1 = second.y - origin.y;
    float u2 = third.x - origin.x, v2 = third.y - origin.y;
    float area = u1 * v2 - v1 * u2;
    sn_vec3 tangent = sn_vec3_sub(sn_vec3_scale(edge1, v2), sn_vec3_scale(edge2, v1));
    sn_vec3 bitangent = sn_vec3_sub(sn_vec3_scale(edge2, u1), sn_vec3_scale(edge1, u2));
    if (area == 0 || is_zero(bitangent) || !sn_vec3_normalize(&tangent)) {
        return (face){0};
    }
    // glTF's v runs downwards, so an unmirrored face has a negative area.
    return area < 0 ? (face){sn_vec3_scale(tangent, -1), 1, false} : (face){tangent, -1, false};
}

// The table holds only the edges that still wait for a twin. Until they get one, `twins` links those that
// lie along the same edge.
static bool pair_edges(tangent_surface* surface) {
    uint32_t* twins = surface->twins;
    sn_table waiting = {.context = surface->context, .key_size = 2 * sizeof(uint32_t)};
    bool stored = true;
    for (uint32_t i = 0; i < surface->corner_count && stored; i++) {
        twins[i] = SN_NONE;
        if (surface->faces[i / 3].collapsed) {
            continue;
        }
        uint32_t from = get_vertex(surface, i), to = get_vertex(surface, get_next(i));
        uint32_t edge[] = {SN_MIN(from, to), SN_MAX(from, to)};
        uint32_t head = sn_table_find(&waiting, edge), new_head = i;
        twins[i] = head;
        if (head != SN_NONE && get_vertex(surface, head) == to) {
            new_head = twins[head];
            twins[head] = i;
        }
        if (new_head == SN_NONE) {
            sn_table_remove(&waiting, edge);
        } else {
            stored = sn_table_put(&waiting, edge, new_head);
        }
    }
    for (uint32_t slot = 0; stored && slot < waiting.capacity; slot++) {
        for (uint32_t lone = waiting.values[slot], next; lone != SN_NONE; lone = next) {
            next = twins[lone];
            twins[lone] = SN_NONE;
        }
    }
    sn_table_free(&waiting);
    return stored;
}

// The corner at the same vertex in the neighbouring face, or SN_NONE.
static uint32_t turn(const tangent_surface* surface, uint32_t from, bool clockwise) {
    uint32_t twin = surface->twins[clockwise ? from : get_previous(from)];
    return clockwise && twin != SN_NONE ? get_next(twin) : twin;
}

static bool may_join_fan(const tangent_surface* surface, uint32_t candidate, int8_t handedness) {
    return candidate != SN_NONE && !is_done(surface, candidate) &&
           surface->faces[candidate / 3].handedness != -handedness;
}

// False if memory ran out.
static bool join_fan(tangent_surface* surface, uint32_t corner, int8_t handedness) {
    surface->faces[corner / 3].handedness = handedness;
    surface->faces[corner / 3].done_corners |= 1u << corner % 3 & 7;
    return SN_ARRAY_PUSH(surface->context, surface->fan, corner);
}

static sn_vec3 get_weighted_tangent(const tangent_surface* surface, uint32_t at, sn_vec3 normal) {
    float cosine = sn_vec3_dot(flatten(get_edge(surface, at, get_next(at)), normal),
                               flatten(get_edge(surface, at, get_previous(at)), normal));
    sn_vec3 tangent = measure_face(surface, at - at % 3).tangent;
    return sn_vec3_scale(flatten(tangent, normal), acosf(fminf(fmaxf(cosine, -1), 1)));
}

// Where the UVs give no direction, MikkTSpace answers +X. That will not do beside a normal along X.
static sn_vec3 get_default_tangent(sn_vec3 normal) {
    return fabsf(normal.x) < 0.9999f ? sn_vec3_make(1, 0, 0) : sn_vec3_make(0, 0, 1);
}

// False if memory ran out.
static bool finish_fan(tangent_surface* surface, uint32_t seed) {
    int8_t handedness = surface->faces[seed / 3].handedness;
    surface->fan.count = 0;
    bool stored = join_fan(surface, seed, handedness);
    for (int clockwise = 1; clockwise >= 0; clockwise--) {
        for (uint32_t at = turn(surface, seed, clockwise); stored && may_join_fan(surface, at, handedness);
             at = turn(surface, at, clockwise)) {
            stored = join_fan(surface, at, handedness);
        }
    }
    sn_vec3 normal = surface->primitive->normals[get_vertex(surface, seed)], sum = {0, 0, 0};
    for (uint32_t i = 0; i < surface->fan.count; i++) {
        sum = sn_vec3_add(sum, get_weighted_tangent(surface, surface->fan.items[i], normal));
    }
    if (!sn_vec3_normalize(&sum)) {
        sum = get_default_tangent(normal);
    }
    for (uint32_t i = 0; i < surface->fan.count; i++) {
        surface->sink.put(surface->sink.user, surface->fan.items[i],
                          (sn_vec4){sum.x, sum.y, sum.z, handedness});
    }
    return stored;
}

static sn_vec4 get_lone_tangent(const tangent_surface* surface, uint32_t corner) {
    sn_vec3 tangent = get_default_tangent(surface->primitive->normals[get_vertex(surface, corner)]);
    return (sn_vec4){tangent.x, tangent.y, tangent.z, 1};
}

// A collapsed face borrows from the first sound face at each of its vertices. False if memory ran out.
static bool finish_lone_corners(tangent_surface* surface) {
    sn_tangent_sink sink = surface->sink;
    uint32_t* donors = sn_alloc(surface->context, surface->primitive->vertex_count, sizeof *donors);
    if (!donors) {
        return false;
    }
    for (uint32_t i = 0; i < surface->primitive->vertex_count; i++) {
        donors[i] = SN_NONE;
    }
    for (uint32_t i = surface->corner_count; i-- > 0;) {
        if (surface->faces[i / 3].collapsed) {
            continue;
        }
        if (!is_done(surface, i)) {
            sink.put(sink.user, i, get_lone_tangent(surface, i));
        }
        donors[get_vertex(surface, i)] = i;
    }
    for (uint32_t i = 0; i < surface->corner_count; i++) {
        if (surface->faces[i / 3].collapsed) {
            uint32_t donor = donors[get_vertex(surface, i)];
            sink.put(sink.user, i,
                     donor == SN_NONE ? get_lone_tangent(surface, i) : sink.get(sink.user, donor));
        }
    }
    sn_free(surface->context, donors);
    return true;
}

static bool generate(tangent_surface* surface) {
    if (!weld_vertices(surface)) {
        return false;
    }
    for (uint32_t i = 0; i < surface->corner_count / 3; i++) {
        face measured = measure_face(surface, 3 * i);
        surface->faces[i] =
            (face_state){measured.handedness, measured.handedness != 0, measured.collapsed, 0};
    }
    bool stored = pair_edges(surface);
    for (uint32_t i = 0; i < surface->corner_count && stored; i++) {
        if (surface->faces[i / 3].has_tangent && !is_done(surface, i)) {
            stored = finish_fan(surface, i);
        }
    }
    return stored && finish_lone_corners(surface);
}

bool sn_tangents_generate(sn_context* context, const sn_primitive* primitive, uint32_t uv_set,
                          sn_tangent_sink sink) {
    tangent_surface surface = {
        .context = context,
        .primitive = primitive,
        .uvs = primitive->uvs[uv_set],
        .sink = sink,
        .corner_count = primitive->index_count,
        .welded = sn_alloc(context, primitive->vertex_count, sizeof(uint32_t)),
        .twins = sn_alloc(context, primitive->index_count, sizeof(uint32_t)),
        .faces = sn_alloc(context, primitive->index_count / 3, sizeof(face_state)),
    };
    bool generated = surface.welded && surface.twins && surface.faces && generate(&surface);
    sn_free(context, surface.welded);
    sn_free(context, surface.twins);
    sn_free(context, surface.faces);
    sn_free(context, surface.fan.items);
    return generated;
}

static void put_in_array(void* user, uint32_t corner, sn_vec4 tangent) {
    ((sn_vec4*)user)[corner] = tangent;
}

static sn_vec4 get_from_array(void* user, uint32_t corner) {
    return ((const sn_vec4*)user)[corner];
}

static sn_status check_primitive(const sn_primitive* primitive, uint32_t uv_set, sn_diagnostic* error) {
    if (primitive->topology != SN_TRIANGLES || !primitive->indices || primitive->index_count % 3 != 0) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "tangents need a list of whole triangles with indices");
    }
    if (!primitive->positions || !primitive->normals || uv_set >= SN_UV_SET_COUNT ||
        !primitive->uvs[uv_set]) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "tangents need positions, normals and UV set %u",
                       uv_set);
    }
    for (uint32_t i = 0; i < primitive->index_count; i++) {
        if (primitive->indices[i] >= primitive->vertex_count) {
            return SN_FAIL(error, SN_ERROR_BAD_REFERENCE, "index %u names vertex %u, but there are only %u",
                           i, primitive->indices[i], primitive->vertex_count);
        }
    }
    return SN_OK;
}

sn_status sn_primitive_generate_tangents(sn_context* context, const sn_primitive* primitive, uint32_t uv_set,
                                         sn_vec4* corner_tangents, sn_diagnostic* error) {
    sn_status status = check_primitive(primitive, uv_set, error);
    if (status != SN_OK) {
        return status;
    }
    sn_tangent_sink sink = {put_in_array, get_from_array, corner_tangents};
    return sn_tangents_generate(context, primitive, uv_set, sink) ? SN_OK : sn_fail_memory(error);
}
