// Meshes and their primitives.
#include "formats/gltf/accessors.h"
#include "formats/gltf/draco_streams.h"
#include "formats/gltf/properties.h"
#include "formats/load.h"

#include <inttypes.h>

static const sn_gltf_use index_use = {.elements = SN_GLTF_ALLOW(SCALAR), .result = SN_SCALAR_U32};

static sn_topology read_topology(sn_gltf* gltf, const sn_json_value* object) {
    static const sn_topology by_mode[] = {SN_POINTS,    SN_LINES,          SN_LINE_LOOP,   SN_LINE_STRIP,
                                          SN_TRIANGLES, SN_TRIANGLE_STRIP, SN_TRIANGLE_FAN};
    const sn_json_value* value = sn_gltf_find(gltf, object, "mode", SN_JSON_NUMBER);
    uint64_t mode = sn_gltf_to_integer(gltf, value, 0);
    if (mode >= SN_COUNT_OF(by_mode)) {
        sn_gltf_fail(gltf, value, SN_ERROR_INVALID_VALUE, "%" PRIu64 " is not a primitive mode", mode);
        return SN_TRIANGLES;
    }
    return value ? by_mode[mode] : SN_TRIANGLES;
}

static uint32_t count_corners(const sn_primitive* primitive) {
    return primitive->indices ? primitive->index_count : primitive->vertex_count;
}

static uint32_t count_triangles(const sn_primitive* primitive) {
    uint32_t corners = count_corners(primitive);
    if (primitive->topology == SN_TRIANGLE_STRIP || primitive->topology == SN_TRIANGLE_FAN) {
        return SN_MAX(corners, 2) - 2;
    }
    return primitive->topology == SN_TRIANGLES ? corners / 3 : 0;
}

static void read_indices(sn_gltf* gltf, const sn_json_value* object, sn_primitive* primitive) {
    sn_gltf_accessor* indices =
        sn_gltf_find_accessor(gltf, sn_gltf_find(gltf, object, "indices", SN_JSON_NUMBER), &index_use);
    primitive->indices = sn_gltf_decode(gltf, indices, &index_use);
    primitive->index_count = indices ? indices->count : 0;
}

// False if there is nothing to add to the model.
static bool read_primitive(sn_gltf* gltf, const sn_json_value* object, sn_primitive* primitive) {
    primitive->extras = sn_gltf_get_extras(gltf, object);
    primitive->topology = read_topology(gltf, object);
    primitive->material.index = sn_gltf_get_index(gltf, object, "material", SN_GLTF_MATERIAL);
    sn_gltf_unpack_draco(gltf, object, primitive);
    sn_gltf_read_variant_materials(gltf, sn_gltf_find_extension(gltf, object, "KHR_materials_variants"),
                                   primitive);
    sn_gltf_read_vertices(gltf, object, primitive);
    if (!primitive->indices) {
        read_indices(gltf, object, primitive);
    }
    if (primitive->vertex_count == 0 || count_corners(primitive) == 0) {
        sn_gltf_warn(gltf, object, SN_GLTF_EMPTY_PRIMITIVE, "the primitive has no %s and was left out",
                     primitive->vertex_count == 0 ? "positions" : "indices");
        return false;
    }
    // The builder makes a list of indices for these, at up to three a corner.
    bool is_list = primitive->topology <= SN_POINTS;
    uint64_t made_count = (uint64_t)count_corners(primitive) * (!is_list ? 3 : !primitive->indices ? 1 : 0);
    return sn_gltf_charge(gltf, object, made_count * sizeof(uint32_t));
}

const float* sn_gltf_read_morph_weights(sn_gltf* gltf, const sn_json_value* object, uint32_t target_count) {
    const sn_json_value* array = sn_gltf_find(gltf, object, "weights", SN_JSON_ARRAY);
    uint32_t count = array ? sn_json_count_children(array) : 0;
    if (count == 0) {
        return NULL;
    }
    if (count != target_count) {
        sn_gltf_warn(
            gltf, array, SN_GLTF_MORPH_WEIGHT_COUNT,
            "there are %u morph weights for %u targets; spare ones were dropped and missing ones are 0",
            count, target_count);
    }
    sn_gltf_charge(gltf, array, target_count * sizeof(float));
    float* weights = target_count > 0 ? sn_gltf_alloc(gltf, target_count, sizeof *weights) : NULL;
    if (!weights) {
        return NULL;
    }
    memset(weights, 0, target_count * sizeof *weights);
    uint32_t index = 0;
    SN_GLTF_FOR_EACH_IN (gltf, item, array) {
        if (index < target_count) {
            weights[index++] = sn_gltf_to_float(gltf, item, 0);
        }
    }
    return weights;
}

// A convention that most exporters follow. Extras may hold anything, so nothing here is a fault.
static const char* const* read_target_names(sn_gltf* gltf, const sn_json_value* object,
                                            uint32_t target_count) {
    const sn_json_value* array =
        sn_json_find(&gltf->json, sn_json_find(&gltf->json, object, "extras"), "targetNames");
    if (!array || array->type != SN_JSON_ARRAY || target_count == 0) {
        return NULL;
    }
    const char** names = sn_gltf_alloc(gltf, target_count, sizeof *names);
    const sn_json_value* item = sn_json_get_first(array);
    for (uint32_t i = 0; names && i < target_count; i++) {
        bool is_name = item && item->type == SN_JSON_STRING;
        names[i] = is_name ? sn_gltf_keep_text(gltf, sn_json_get_string(&gltf->json, item)) : "";
        item = item ? sn_json_get_next(array, item) : NULL;
    }
    return names;
}

static void read_mesh(sn_gltf* gltf, const sn_json_value* object, uint64_t* triangle_count) {
    const sn_json_value* array = sn_gltf_require(gltf, object, "primitives", SN_JSON_ARRAY);
    uint32_t count = sn_gltf_count_objects(gltf, array, SN_MAX_OBJECTS);
    gltf->primitive_count += count;
    sn_gltf_check_limit(gltf, array, gltf->primitive_count, SN_MAX_OBJECTS, "primitives");
    sn_primitive_id* ids = sn_gltf_alloc(gltf, count, sizeof *ids);
    sn_mesh mesh = SN_MESH_INIT;
    mesh.primitives = ids;
    SN_GLTF_RESERVE(gltf, primitives, count);
    SN_GLTF_FOR_EACH_IN (gltf, item, array) {
        sn_primitive primitive = SN_PRIMITIVE_INIT;
        if (read_primitive(gltf, item, &primitive)) {
            ids[mesh.primitive_count++] = sn_builder_add_primitive(gltf->builder, &primitive);
            mesh.target_count = SN_MAX(mesh.target_count, primitive.target_count);
            *triangle_count += count_triangles(&primitive);
        } else {
            sn_builder_note_omission(gltf->builder,
                                     (sn_omission){SN_OMITTED_PRIMITIVE, gltf->builder->model->meshes.count,
                                                   mesh.primitive_count});
        }
    }
    SN_GLTF_READ_LABELS(gltf, object, mesh);
    mesh.weights = sn_gltf_read_morph_weights(gltf, object, mesh.target_count);
    mesh.target_names = read_target_names(gltf, object, mesh.target_count);
    sn_builder_add_mesh(gltf->builder, &mesh);
}

void sn_gltf_read_meshes(sn_gltf* gltf) {
    gltf->mesh_triangle_counts =
        sn_gltf_alloc_scratch(gltf, gltf->collections[SN_GLTF_MESH].count, sizeof(uint64_t));
    uint64_t* triangle_count = gltf->mesh_triangle_counts;
    SN_GLTF_FOR_EACH (gltf, object, SN_GLTF_MESH) {
        sn_load_report(&gltf->options, SN_LOAD_MESHES, gltf->builder->model->meshes.count,
                       gltf->collections[SN_GLTF_MESH].count);
        read_mesh(gltf, object, triangle_count++);
    }
    sn_gltf_close_draco_streams(gltf);
}
