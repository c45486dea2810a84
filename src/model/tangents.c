// Tangents that agree with MikkTSpace (Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008).
//
// Vertices with the same position, normal and UV count as one. Around each, the triangles that touch along
// edges and have the same handedness form a fan. A fan's corners share the mean of its triangles' tangents,
// each projected into the plane of the normal and weighted by the angle at the corner.
#include "base/diagnostic.h"
#include "base/memory.h"
#include "base/table.h"

#include <sinew/model.h>

#include <math.h>

typedef struct face {
    sn_vec3 tangent;   // along rising u; zero if the UVs do not give one
    int8_t handedness; // glTF's w; 0 until a fan claims a face that has no tangent
    bool collapsed;    // two corners are in one place
} face;

typedef struct corner {
    uint32_t vertex; // the first of those equal to its own
    uint32_t twin;   // the corner whose edge runs the other way along the edge that starts here, or SN_NONE
    uint32_t link;   // the next in a list: of corners waiting for a twin, and later of a fan
} corner;

typedef struct tangent_surface {
    sn_context* context;
    const sn_primitive* primitive;
    const sn_vec2* uvs;
    uint32_t corner_count;
    corner* corners;
    face* faces;
    uint32_t* per_vertex; // scratch
    sn_vec4* tangents;    // w is 0 until a corner is done
} tangent_surface;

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
    return sn_vec3_sub(positions[surface->corners[to].vertex], positions[surface->corners[from].vertex]);
}

// The unit direction of `v` within the plane of `normal`, or zero.
static sn_vec3 flatten(sn_vec3 v, sn_vec3 normal) {
    v = sn_vec3_sub(v, sn_vec3_scale(normal, sn_vec3_dot(normal, v)));
    return sn_vec3_normalize(&v) ? v : sn_vec3_make(0, 0, 0);
}

static bool weld_vertices(tangent_surface* surface) {
    const sn_primitive* primitive = surface->primitive;
    sn_table seen = {.context = surface->context, .key_size = 8 * sizeof(float)};
    bool stored = true;
    for (uint32_t i = 0; i < primitive->vertex_count && stored; i++) {
        sn_vec3 position = primitive->positions[i], normal = primitive->normals[i];
        float key[] = {position.x, position.y, position.z,        normal.x,
                       normal.y,   normal.z,   surface->uvs[i].x, surface->uvs[i].y};
        for (size_t k = 0; k < SN_COUNT_OF(key); k++) {
            key[k] += 0.0f; // gives -0 the bytes of +0
        }
        uint32_t first = sn_table_find(&seen, key);
        surface->per_vertex[i] = first == SN_NONE ? i : first;
        stored = first != SN_NONE || sn_table_put(&seen, key, i);
    }
    sn_table_free(&seen);
    for (uint32_t i = 0; i < surface->corner_count && stored; i++) {
        surface->corners[i] = (corner){surface->per_vertex[primitive->indices[i]], SN_NONE, SN_NONE};
    }
    return stored;
}

static face measure_face(const tangent_surface* surface, uint32_t first) {
    sn_vec3 edge1 = get_edge(surface, first, first + 1), edge2 = get_edge(surface, first, first + 2);
    if (is_zero(edge1) || is_zero(edge2) || is_zero(get_edge(surface, first + 1, first + 2))) {
        return (face){.collapsed = true};
    }
    const corner* corners = &surface->corners[first];
    sn_vec2 origin = surface->uvs[corners[0].vertex];
    float u1 = surface->uvs[corners[1].vertex].x - origin.x,
          v1 = surface->uvs[corners[1].vertex].y - origin.y;
    float u2 = surface->uvs[corners[2].vertex].x - origin.x,
          v2 = surface->uvs[corners[2].vertex].y - origin.y;
    float area = u1 * v2 - v1 * u2;
    sn_vec3 tangent = sn_vec3_sub(sn_vec3_scale(edge1, v2), sn_vec3_scale(edge2, v1));
    sn_vec3 bitangent = sn_vec3_sub(sn_vec3_scale(edge2, u1), sn_vec3_scale(edge1, u2));
    if (area == 0 || is_zero(bitangent) || !sn_vec3_normalize(&tangent)) {
        return (face){0};
    }
    // glTF's v runs downwards, so an unmirrored face has a negative area.
    return area < 0 ? (face){sn_vec3_scale(tangent, -1), 1, false} : (face){tangent, -1, false};
}

static bool pair_edges(tangent_surface* surface) {
    corner* corners = surface->corners;
    uint32_t empty = surface->corner_count; // ends a list
    sn_table waiting = {.context = surface->context, .key_size = 2 * sizeof(uint32_t)};
    bool stored = true;
    for (uint32_t i = 0; i < surface->corner_count && stored; i++) {
        if (surface->faces[i / 3].collapsed) {
            continue;
        }
        uint32_t from = corners[i].vertex, to = corners[get_next(i)].vertex;
        uint32_t edge[] = {SN_MIN(from, to), SN_MAX(from, to)};
        uint32_t found = sn_table_find(&waiting, edge);
        uint32_t head = SN_MIN(found, empty);
        if (head != empty && corners[head].vertex == to) {
            corners[i].twin = head;
            corners[head].twin = i;
            head = corners[head].link;
        } else {
            corners[i].link = head;
            head = i;
        }
        stored = sn_table_put(&waiting, edge, head);
    }
    sn_table_free(&waiting);
    return stored;
}

// The corner at the same vertex in the neighbouring face, or SN_NONE.
static uint32_t turn(const tangent_surface* surface, uint32_t from, bool clockwise) {
    uint32_t twin = surface->corners[clockwise ? from : get_previous(from)].twin;
    return clockwise && twin != SN_NONE ? get_next(twin) : twin;
}

static bool join_fan(tangent_surface* surface, uint32_t candidate, int8_t handedness) {
    if (candidate == SN_NONE || surface->tangents[candidate].w != 0 ||
        surface->faces[candidate / 3].handedness == -handedness) {
        return false;
    }
    surface->faces[candidate / 3].handedness = handedness;
    surface->tangents[candidate].w = handedness;
    return true;
}

static sn_vec3 get_weighted_tangent(const tangent_surface* surface, uint32_t at, sn_vec3 normal) {
    float cosine = sn_vec3_dot(flatten(get_edge(surface, at, get_next(at)), normal),
                               flatten(get_edge(surface, at, get_previous(at)), normal));
    return sn_vec3_scale(flatten(surface->faces[at / 3].tangent, normal), acosf(fminf(fmaxf(cosine, -1), 1)));
}

// Where the UVs give no direction, MikkTSpace answers +X. That will not do beside a normal along X.
static sn_vec3 get_default_tangent(sn_vec3 normal) {
    return fabsf(normal.x) < 0.9999f ? sn_vec3_make(1, 0, 0) : sn_vec3_make(0, 0, 1);
}

static void finish_fan(tangent_surface* surface, uint32_t seed) {
    corner* corners = surface->corners;
    int8_t handedness = surface->faces[seed / 3].handedness;
    sn_vec3 normal = surface->primitive->normals[corners[seed].vertex];
    sn_vec3 sum = get_weighted_tangent(surface, seed, normal);
    uint32_t members = seed;
    corners[seed].link = SN_NONE;
    surface->tangents[seed].w = handedness;
    for (int clockwise = 1; clockwise >= 0; clockwise--) {
        for (uint32_t at = turn(surface, seed, clockwise); join_fan(surface, at, handedness);
             at = turn(surface, at, clockwise)) {
            sum = sn_vec3_add(sum, get_weighted_tangent(surface, at, normal));
            corners[at].link = members;
            members = at;
        }
    }
    if (!sn_vec3_normalize(&sum)) {
        sum = get_default_tangent(normal);
    }
    for (; members != SN_NONE; members = corners[members].link) {
        surface->tangents[members] = (sn_vec4){sum.x, sum.y, sum.z, handedness};
    }
}

// A collapsed face borrows from the first sound face at each of its vertices.
static void finish_lone_corners(tangent_surface* surface) {
    uint32_t* donors = surface->per_vertex;
    for (uint32_t i = 0; i < surface->primitive->vertex_count; i++) {
        donors[i] = SN_NONE;
    }
    for (uint32_t i = surface->corner_count; i-- > 0;) {
        uint32_t vertex = surface->corners[i].vertex;
        if (surface->tangents[i].w == 0) {
            sn_vec3 tangent = get_default_tangent(surface->primitive->normals[vertex]);
            surface->tangents[i] = (sn_vec4){tangent.x, tangent.y, tangent.z, 1};
        }
        if (!surface->faces[i / 3].collapsed) {
            donors[vertex] = i;
        }
    }
    for (uint32_t i = 0; i < surface->corner_count; i++) {
        uint32_t donor = donors[surface->corners[i].vertex];
        if (surface->faces[i / 3].collapsed && donor != SN_NONE) {
            surface->tangents[i] = surface->tangents[donor];
        }
    }
}

static bool generate(tangent_surface* surface) {
    if (!weld_vertices(surface)) {
        return false;
    }
    for (uint32_t i = 0; i < surface->corner_count / 3; i++) {
        surface->faces[i] = measure_face(surface, 3 * i);
    }
    if (!pair_edges(surface)) {
        return false;
    }
    for (uint32_t i = 0; i < surface->corner_count; i++) {
        surface->tangents[i].w = 0;
    }
    for (uint32_t i = 0; i < surface->corner_count; i++) {
        if (surface->tangents[i].w == 0 && !is_zero(surface->faces[i / 3].tangent)) {
            finish_fan(surface, i);
        }
    }
    finish_lone_corners(surface);
    return true;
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
    tangent_surface surface = {
        .context = context,
        .primitive = primitive,
        .uvs = primitive->uvs[uv_set],
        .corner_count = primitive->index_count,
        .corners = sn_alloc(context, primitive->index_count, sizeof(corner)),
        .faces = sn_alloc(context, primitive->index_count / 3, sizeof(face)),
        .per_vertex = sn_alloc(context, primitive->vertex_count, sizeof(uint32_t)),
        .tangents = corner_tangents,
    };
    bool generated = surface.corners && surface.faces && surface.per_vertex && generate(&surface);
    sn_free(context, surface.corners);
    sn_free(context, surface.faces);
    sn_free(context, surface.per_vertex);
    return generated ? SN_OK : sn_fail_memory(error);
}
