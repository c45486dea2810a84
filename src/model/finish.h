// The steps of sn_builder_finish, in their order.
#pragma once

#include "base/simd.h"
#include "model/builder.h"

// Everything that can be judged of the content as it was given. The later steps rely on it.
sn_status sn_builder_validate(const sn_builder* builder, sn_diagnostic* error);

// Refuses cycles, orders the nodes and lists those of each scene.
sn_status sn_builder_finish_hierarchy(sn_builder* builder, sn_diagnostic* error);

// Makes index lists, unit weights and the tangents that materials need.
sn_status sn_builder_finish_geometry(sn_builder* builder, sn_diagnostic* error);

// In its place, for content that is finished already.
sn_status sn_builder_verify(const sn_builder* builder, sn_diagnostic* error);

// Parts of making the geometry, for one primitive. The second is false if memory ran out.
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

// `indices` holds `count` numbers, or is NULL.
bool sn_indices_are_below(const uint32_t* indices, size_t count, uint32_t limit);

// The usual case, quickly: four vertices of four weights, none negative, whose sums are this near to one.
static inline bool sn_weights_are_four_normal(const float* weights, float tolerance) {
    sn_quad a = sn_quad_load(weights), b = sn_quad_load(weights + 4);
    sn_quad c = sn_quad_load(weights + 8), d = sn_quad_load(weights + 12);
    sn_quad ab = __builtin_shufflevector(a, b, 0, 2, 4, 6) + __builtin_shufflevector(a, b, 1, 3, 5, 7);
    sn_quad cd = __builtin_shufflevector(c, d, 0, 2, 4, 6) + __builtin_shufflevector(c, d, 1, 3, 5, 7);
    sn_quad sums = __builtin_shufflevector(ab, cd, 0, 2, 4, 6) + __builtin_shufflevector(ab, cd, 1, 3, 5, 7);
    sn_quad least = sn_quad_min(sn_quad_min(a, b), sn_quad_min(c, d));
    return sn_quad_all((least >= 0) & (sn_quad_abs(sums - 1) <= tolerance));
}

// Whether a channel has the very key times of the one before it, so that they need no second look.
static inline bool sn_clip_repeats_times(const sn_clip* clip, uint32_t index) {
    const sn_channel* channel = &clip->channels[index];
    return index > 0 && channel->times == channel[-1].times && channel->key_count == channel[-1].key_count;
}

// Whether sn_builder_warn would drop this code, so that its place need not be worked out.
bool sn_builder_has_warned(const sn_builder* builder, sn_status code);
