// Replacing infinite and NaN values of the attributes that only shade a vertex and do not place it.
#include "model/finish.h"

#include <string.h>

typedef struct attribute {
    const char* name;
    const void* values; // may be NULL
    uint32_t width;
    float neutral[4];
} attribute;

static void repair(sn_builder* builder, uint32_t primitive, const attribute* array) {
    size_t vertex_count = builder->model->primitives.items[primitive].vertex_count;
    if (sn_floats_are_finite(array->values, vertex_count * array->width)) {
        return;
    }
    size_t first = SIZE_MAX;
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        float* value = (float*)array->values + vertex * array->width;
        if (!sn_floats_are_finite(value, array->width)) {
            memcpy(value, array->neutral, array->width * sizeof *value);
            first = SN_MIN(first, vertex);
        }
    }
    if (!sn_builder_has_warned(builder, SN_WARNING_NOT_FINITE)) {
        sn_builder_warn(builder, SN_WARNING_NOT_FINITE, sn_builder_locate_primitive(builder, primitive).text,
                        "the %s of vertex %zu is infinite or NaN; a neutral value stands in for it",
                        array->name, first);
    }
}

void sn_builder_repair_attributes(sn_builder* builder, uint32_t index) {
    const sn_primitive* primitive = &builder->model->primitives.items[index];
    repair(builder, index, &(attribute){"normal", primitive->normals, 3, {0, 0, 1}});
    repair(builder, index, &(attribute){"tangent", primitive->tangents, 4, {1, 0, 0, 1}});
    repair(builder, index, &(attribute){"colour", primitive->colors, 4, {1, 1, 1, 1}});
    for (int set = 0; set < SN_UV_SET_COUNT; set++) {
        repair(builder, index, &(attribute){"UV", primitive->uvs[set], 2, {0}});
    }
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        const sn_morph_target* target = &primitive->targets[i];
        repair(builder, index, &(attribute){"morphed normal", target->normals, 3, {0}});
        repair(builder, index, &(attribute){"morphed tangent", target->tangents, 3, {0}});
        repair(builder, index, &(attribute){"morphed colour", target->colors, 4, {0}});
        for (int set = 0; set < SN_UV_SET_COUNT; set++) {
            repair(builder, index, &(attribute){"morphed UV", target->uvs[set], 2, {0}});
        }
    }
}
