// The geometry of simple shapes. Each is described in a cube from -1 to 1, and stretched to its size.
#include "world/shapes.h"

#include "base/array.h"
#include "base/diagnostic.h"

#include <sinew/builder.h>

#include <math.h>

enum {
    SEGMENTS = 32, // around a round shape
    SPHERE_RINGS = 16,
};

typedef struct sketch {
    sn_context* context;
    sn_vec3 half; // of its size
    bool failed;  // memory ran out
    SN_ARRAY(sn_vec3) positions, normals;
    SN_ARRAY(sn_vec2) uvs;
    SN_ARRAY(uint32_t) indices;
} sketch;

static sn_vec3 stretch(const sketch* mesh, sn_vec3 point) {
    return (sn_vec3){point.x * mesh->half.x, point.y * mesh->half.y, point.z * mesh->half.z};
}

static void add_vertex(sketch* mesh, sn_vec3 position, sn_vec3 normal, sn_vec2 uv) {
    sn_vec3_normalize(&normal);
    mesh->failed |= !SN_ARRAY_PUSH(mesh->context, mesh->positions, position) ||
                    !SN_ARRAY_PUSH(mesh->context, mesh->normals, normal) ||
                    !SN_ARRAY_PUSH(mesh->context, mesh->uvs, uv);
}

static void add_triangle(sketch* mesh, uint32_t a, uint32_t b, uint32_t c) {
    const uint32_t corners[] = {a, b, c};
    for (int i = 0; i < 3; i++) {
        mesh->failed |= !SN_ARRAY_PUSH(mesh->context, mesh->indices, corners[i]);
    }
}

// A flat, convex face, counter-clockwise from outside. Textures stand upright on it.
static void add_face(sketch* mesh, const sn_vec3* corners, uint32_t count) {
    sn_vec3 normal = sn_vec3_cross(stretch(mesh, sn_vec3_sub(corners[1], corners[0])),
                                   stretch(mesh, sn_vec3_sub(corners[2], corners[0])));
    sn_vec3_normalize(&normal);
    sn_vec3 right = sn_vec3_cross((sn_vec3){0, 1, 0}, normal);
    if (!sn_vec3_normalize(&right)) {
        right = (sn_vec3){1, 0, 0};
    }
    sn_vec3 down = sn_vec3_cross(right, normal);
    uint32_t first = mesh->positions.count;
    for (uint32_t i = 0; i < count; i++) {
        sn_vec3 position = stretch(mesh, corners[i]);
        add_vertex(mesh, position, normal,
                   (sn_vec2){sn_vec3_dot(position, right), sn_vec3_dot(position, down)});
        if (i >= 2) {
            add_triangle(mesh, first, first + i - 1, first + i);
        }
    }
}

// A face across the whole width, through two points of a profile: x is ignored. It looks to the left of the
// way from `a` to `b`, as seen from +X.
static void add_band(sketch* mesh, sn_vec3 a, sn_vec3 b) {
    add_face(mesh, (const sn_vec3[]){{-1, a.y, a.z}, {1, a.y, a.z}, {1, b.y, b.z}, {-1, b.y, b.z}}, 4);
}

// Both ends of a prism along X, from three or four points that are counter-clockwise as seen from +X.
static void add_ends(sketch* mesh, const sn_vec3* profile, uint32_t count) {
    sn_vec3 right[4], left[4];
    for (uint32_t i = 0; i < count; i++) {
        right[i] = (sn_vec3){1, profile[i].y, profile[i].z};
        left[count - 1 - i] = (sn_vec3){-1, profile[i].y, profile[i].z};
    }
    add_face(mesh, right, count);
    add_face(mesh, left, count);
}

static void add_ramp(sketch* mesh) {
    const sn_vec3 profile[] = {{0, -1, 1}, {0, -1, -1}, {0, 1, -1}};
    add_ends(mesh, profile, 3);
    for (int i = 0; i < 3; i++) {
        add_band(mesh, profile[(i + 1) % 3], profile[i]);
    }
}

static void add_stairs(sketch* mesh, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        float low = 2.0f * (float)i / (float)count - 1, high = 2.0f * (float)(i + 1) / (float)count - 1;
        float front = -low, back = -high;
        add_band(mesh, (sn_vec3){0, low, front}, (sn_vec3){0, high, front});
        add_band(mesh, (sn_vec3){0, high, front}, (sn_vec3){0, high, back});
        add_ends(mesh, (const sn_vec3[]){{0, -1, front}, {0, -1, back}, {0, high, back}, {0, high, front}},
                 4);
    }
    add_band(mesh, (sn_vec3){0, 1, -1}, (sn_vec3){0, -1, -1});
    add_band(mesh, (sn_vec3){0, -1, -1}, (sn_vec3){0, -1, 1});
}

static void add_quad(sketch* mesh) {
    static const sn_vec2 corners[] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    for (int i = 0; i < 4; i++) {
        sn_vec2 at = corners[i];
        add_vertex(mesh, stretch(mesh, (sn_vec3){at.x, at.y, 0}), (sn_vec3){0, 0, 1},
                   (sn_vec2){(1 + at.x) / 2, (1 - at.y) / 2});
    }
    add_triangle(mesh, 0, 1, 2);
    add_triangle(mesh, 0, 2, 3);
}

// Both have the distance from the axis as x, and the height as y.
typedef struct ring {
    sn_vec2 point, normal;
} ring;

static float get_angle(uint32_t segment) {
    return 2 * SN_PI * (float)(segment % SEGMENTS) / SEGMENTS;
}

// Turns a profile, given from the top down, about Y.
static void add_turned(sketch* mesh, const ring* rings, uint32_t count) {
    sn_vec3 half = mesh->half;
    float girth = SN_PI * (half.x + half.z), v = 0;
    for (uint32_t r = 0; r < count; r++) {
        sn_vec2 point = rings[r].point, normal = rings[r].normal, above = rings[r - (r > 0)].point;
        v += hypotf((point.x - above.x) * half.x, (point.y - above.y) * half.y);
        uint32_t first = mesh->positions.count;
        for (uint32_t s = 0; s <= SEGMENTS; s++) {
            float x = sinf(get_angle(s)), z = cosf(get_angle(s));
            add_vertex(mesh, stretch(mesh, (sn_vec3){x * point.x, point.y, z * point.x}),
                       (sn_vec3){x * normal.x / half.x, normal.y / half.y, z * normal.x / half.z},
                       (sn_vec2){girth * (float)s / SEGMENTS, v});
        }
        for (uint32_t at = first; r > 0 && at < first + SEGMENTS; at++) {
            uint32_t up = at - SEGMENTS - 1;
            if (point.x > 0) {
                add_triangle(mesh, up, at, at + 1);
            }
            if (above.x > 0) {
                add_triangle(mesh, up, at + 1, up + 1);
            }
        }
    }
}

// At a height of 1 or -1.
static void add_cap(sketch* mesh, float height) {
    sn_vec3 corners[SEGMENTS];
    for (uint32_t s = 0; s < SEGMENTS; s++) {
        float angle = get_angle(height > 0 ? s : SEGMENTS - s);
        corners[s] = (sn_vec3){sinf(angle), height, cosf(angle)};
    }
    add_face(mesh, corners, SEGMENTS);
}

static void add_sphere(sketch* mesh) {
    ring rings[SPHERE_RINGS + 1];
    for (int r = 0; r <= SPHERE_RINGS; r++) {
        float angle = SN_PI * (float)r / SPHERE_RINGS;
        rings[r].point = rings[r].normal = (sn_vec2){r == SPHERE_RINGS ? 0 : sinf(angle), cosf(angle)};
    }
    add_turned(mesh, rings, SPHERE_RINGS + 1);
}

static void add_shape(sketch* mesh, const sn_shape_component* shape) {
    switch (shape->kind) {
    case SN_SHAPE_BOX:
        add_stairs(mesh, 1);
        break;
    case SN_SHAPE_PLANE:
        add_band(mesh, (sn_vec3){0, 0, 1}, (sn_vec3){0, 0, -1});
        break;
    case SN_SHAPE_QUAD:
        add_quad(mesh);
        break;
    case SN_SHAPE_SPHERE:
        add_sphere(mesh);
        break;
    case SN_SHAPE_CYLINDER:
        add_turned(mesh, (const ring[]){{{1, 1}, {1, 0}}, {{1, -1}, {1, 0}}}, 2);
        add_cap(mesh, 1);
        add_cap(mesh, -1);
        break;
    case SN_SHAPE_CONE:
        add_turned(mesh, (const ring[]){{{0, 1}, {2, 1}}, {{1, -1}, {2, 1}}}, 2);
        add_cap(mesh, -1);
        break;
    case SN_SHAPE_RAMP:
        add_ramp(mesh);
        break;
    case SN_SHAPE_STAIRS:
        add_stairs(mesh, shape->steps);
        break;
    }
}

sn_material sn_shape_make_clay(void) {
    sn_material clay = SN_MATERIAL_INIT;
    clay.values.base_color = (sn_vec4){0.6f, 0.6f, 0.6f, 1};
    clay.values.metallic = 0;
    clay.values.roughness = 0.8f;
    return clay;
}

sn_status sn_primitive_make_model(sn_context* context, const sn_primitive* primitive,
                                  const sn_material* material, sn_model** model, sn_diagnostic* error) {
    sn_builder* builder;
    sn_status status = sn_builder_create(context, &builder, error);
    if (status != SN_OK) {
        return status;
    }
    sn_primitive dressed = *primitive;
    dressed.material = sn_builder_add_material(builder, material);
    sn_primitive_id id = sn_builder_add_primitive(builder, &dressed);
    sn_mesh mesh = SN_MESH_INIT;
    mesh.primitive_count = 1;
    mesh.primitives = &id;
    sn_node node = SN_NODE_INIT;
    node.mesh = sn_builder_add_mesh(builder, &mesh);
    sn_builder_add_node(builder, &node);
    return sn_builder_finish(builder, model, error);
}

static sn_status build(const sketch* sketched, const sn_material* material, sn_model** model,
                       sn_diagnostic* error) {
    sn_primitive primitive = SN_PRIMITIVE_INIT;
    primitive.vertex_count = sketched->positions.count;
    primitive.positions = sketched->positions.items;
    primitive.normals = sketched->normals.items;
    primitive.uvs[0] = sketched->uvs.items;
    primitive.index_count = sketched->indices.count;
    primitive.indices = sketched->indices.items;
    return sn_primitive_make_model(sketched->context, &primitive, material, model, error);
}

sn_status sn_shape_make_model(sn_context* context, const sn_shape_component* shape,
                              const sn_material* material, sn_model** model, sn_diagnostic* error) {
    *model = NULL;
    sketch mesh = {.context = context, .half = sn_vec3_scale(shape->size, 0.5f)};
    add_shape(&mesh, shape);
    sn_status status = mesh.failed ? sn_fail_memory(error) : build(&mesh, material, model, error);
    void* arrays[] = {mesh.positions.items, mesh.normals.items, mesh.uvs.items, mesh.indices.items};
    for (size_t i = 0; i < SN_COUNT_OF(arrays); i++) {
        sn_free(context, arrays[i]);
    }
    return status;
}
