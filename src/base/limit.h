// Holding a count against one of the adjustable limits.
#pragma once

#include "base/diagnostic.h"

// The members of sn_limits, in their order.
typedef enum sn_limit {
    SN_MAX_JSON_DEPTH,
    SN_MAX_OBJECTS,
    SN_MAX_JOINTS,
    SN_MAX_MORPH_TARGETS,
    SN_MAX_IMAGE_SIDE,
    SN_MAX_IMAGE_PIXELS,
    SN_MAX_DECODED_BYTES,
    SN_MAX_TRIANGLES,
} sn_limit;

// SN_ERROR_LIMIT if `count` exceeds the limit, with the count, the limit and its option in the message.
// `what` is a plural, as in "pixels a side". NULL `limits` are the defaults.
sn_status sn_limits_check(const sn_limits* limits, sn_limit limit, uint64_t count, const char* what,
                          sn_diagnostic* error);

static inline uint64_t sn_limits_get(const sn_limits* limits, sn_limit limit) {
    const uint64_t* members[] = {
        [SN_MAX_JSON_DEPTH] = &limits->json_depth,
        [SN_MAX_OBJECTS] = &limits->objects,
        [SN_MAX_JOINTS] = &limits->joints,
        [SN_MAX_MORPH_TARGETS] = &limits->morph_targets,
        [SN_MAX_IMAGE_SIDE] = &limits->image_side,
        [SN_MAX_IMAGE_PIXELS] = &limits->image_pixels,
        [SN_MAX_DECODED_BYTES] = &limits->decoded_bytes,
        [SN_MAX_TRIANGLES] = &limits->triangles,
    };
    return *members[limit];
}
