// The steps of sn_builder_finish, in their order.
#pragma once

#include "model/builder.h"

// Everything that can be judged of the content as it was given. The later steps rely on it.
sn_status sn_builder_validate(const sn_builder* builder, sn_diagnostic* error);

// Refuses cycles, orders the nodes and lists those of each scene.
sn_status sn_builder_finish_hierarchy(sn_builder* builder, sn_diagnostic* error);

// Makes index lists, unit weights and the tangents that materials need.
sn_status sn_builder_finish_geometry(sn_builder* builder, sn_diagnostic* error);

// Parts of that, for one primitive. The second is false if memory ran out.
void sn_builder_repair_attributes(sn_builder* builder, uint32_t index);
bool sn_builder_finish_influences(sn_builder* builder, uint32_t index);

// One more than the largest of its joints; 0 if it has none.
uint32_t sn_primitive_find_joint_limit(const sn_primitive* primitive);

// Gives a triangle list tangents, duplicating each vertex whose corners disagree about theirs.
sn_status sn_primitive_add_tangents(sn_model* model, sn_primitive* primitive, uint32_t uv_set,
                                    sn_diagnostic* error);

// False if memory ran out.
bool sn_model_compute_bounds(sn_model* model);

// That each skin has the joints its meshes refer to, which is known once the weights are final.
sn_status sn_model_validate_skinning(const sn_model* model, sn_diagnostic* error);

typedef struct sn_pointer {
    char text[96];
} sn_pointer;

sn_pointer sn_pointer_make(const char* format, ...) SN_PRINTF(1, 2);

// Where glTF would have these. They search, so use them only to report.
sn_pointer sn_builder_locate_primitive(const sn_builder* builder, uint32_t primitive);
sn_pointer sn_builder_locate_channel(const sn_builder* builder, uint32_t clip, uint32_t channel);

// `values` holds `count` floats, or is NULL.
bool sn_floats_are_finite(const void* values, size_t count);

// Whether sn_builder_warn would drop this code, so that its place need not be worked out.
bool sn_builder_has_warned(const sn_builder* builder, sn_status code);
