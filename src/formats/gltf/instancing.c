// EXT_mesh_gpu_instancing: the copies of a node's mesh.
#include "formats/gltf/accessors.h"
#include "formats/gltf/properties.h"

static const sn_gltf_use any_use = {.result = SN_SCALAR_F32};
static const sn_gltf_use vector_use = {.elements = SN_GLTF_ALLOW(VEC3), .result = SN_SCALAR_F32};
static const sn_gltf_use rotation_use = {SN_GLTF_ALLOW(VEC4), SN_SCALAR_F32, .normalizes = true};

// Attributes that mean nothing here, such as _ID, still say how many copies there are.
static uint32_t count_copies(sn_gltf* gltf, const sn_json_value* attributes) {
    uint32_t count = 0;
    SN_JSON_FOR_EACH (item, attributes) {
        const sn_gltf_accessor* accessor =
            sn_gltf_find_accessor(gltf, sn_gltf_expect(gltf, item, SN_JSON_NUMBER), &any_use);
        if (!accessor) {
            return 0;
        }
        if (item != sn_json_get_first(attributes) && accessor->count != count) {
            sn_gltf_fail(gltf, item, SN_ERROR_COUNT_MISMATCH,
                         "the instance attributes differ in count: this has %u and the first has %u",
                         accessor->count, count);
        }
        count = accessor->count;
    }
    return count;
}

// Points, lines and unused vertices cost each copy as much as triangles do, so three count as one.
static uint64_t weigh_mesh(const sn_model* model, const sn_mesh* mesh, uint64_t triangle_count) {
    uint64_t corner_count = 0;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const sn_primitive* primitive = sn_model_get_primitive(model, mesh->primitives[i]);
        corner_count += SN_MAX(primitive->vertex_count, primitive->index_count);
    }
    return SN_MAX(triangle_count, corner_count / 3);
}

// The first copy's triangles have been counted with the node.
static bool charge_copies(sn_gltf* gltf, const sn_json_value* extension, const sn_node* node,
                          uint64_t count) {
    const sn_model* model = gltf->builder->model;
    const sn_mesh* mesh = sn_model_get_mesh(model, node->mesh);
    uint64_t triangles = weigh_mesh(model, mesh, gltf->mesh_triangle_counts[node->mesh.index]);
    if (__builtin_mul_overflow(triangles, count - 1, &triangles) ||
        __builtin_add_overflow(gltf->triangle_count, triangles, &gltf->triangle_count)) {
        gltf->triangle_count = UINT64_MAX;
    }
    gltf->copy_count += count * SN_MAX(mesh->primitive_count, 1);
    return sn_gltf_check_limit(gltf, extension, gltf->triangle_count, SN_MAX_TRIANGLES,
                               "triangles after instancing") &&
           sn_gltf_check_limit(gltf, extension, gltf->copy_count, SN_MAX_OBJECTS, "instanced primitives") &&
           sn_gltf_charge(gltf, extension, count * sizeof(sn_mat4));
}

// Writes one property of each transform, if the attribute is there.
static void read_attribute(sn_gltf* gltf, const sn_json_value* attributes, const char* name,
                           const sn_gltf_use* use, void* first) {
    const sn_gltf_accessor* accessor =
        sn_gltf_find_accessor(gltf, sn_gltf_find(gltf, attributes, name, SN_JSON_NUMBER), use);
    if (accessor) {
        sn_gltf_decode_into(gltf, accessor, use, first, sizeof(sn_transform) / sizeof(float));
    }
}

void sn_gltf_read_copies(sn_gltf* gltf, const sn_json_value* extension, sn_node* node) {
    const sn_json_value* attributes = sn_gltf_find(gltf, extension, "attributes", SN_JSON_OBJECT);
    uint32_t count = count_copies(gltf, attributes);
    if (count == 0 || !charge_copies(gltf, extension, node, count)) {
        return;
    }
    sn_mat4* copies = sn_gltf_alloc(gltf, count, sizeof *copies);
    if (!copies) {
        return;
    }
    // The transforms are smaller than their matrices, so they are read in the same memory and grown from the
    // end.
    sn_transform* transforms = (sn_transform*)copies;
    for (uint32_t i = 0; i < count; i++) {
        transforms[i] = (sn_transform)SN_TRANSFORM_IDENTITY;
    }
    read_attribute(gltf, attributes, "TRANSLATION", &vector_use, &transforms->translation);
    read_attribute(gltf, attributes, "ROTATION", &rotation_use, &transforms->rotation);
    read_attribute(gltf, attributes, "SCALE", &vector_use, &transforms->scale);
    for (uint32_t i = count; i-- > 0;) {
        sn_transform transform;
        memcpy(&transform, &transforms[i], sizeof transform);
        sn_quat_normalize(&transform.rotation); // zero turns nothing, and the validator refuses NaN
        sn_mat4 matrix = sn_mat4_from_transform(&transform);
        memcpy(&copies[i], &matrix, sizeof matrix);
    }
    node->copy_count = count;
    node->copies = copies;
}
