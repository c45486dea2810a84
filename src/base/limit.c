// Holding a count against one of the adjustable limits.
#include "base/limit.h"

#include <inttypes.h>

sn_status sn_limits_check(const sn_limits* limits, sn_limit limit, uint64_t count, const char* what,
                          sn_diagnostic* error) {
    static const sn_limits defaults = SN_LIMITS_INIT;
    static const struct {
        size_t offset;
        const char* member;
        const char* option;
    } table[] = {
        [SN_MAX_JSON_DEPTH] = {offsetof(sn_limits, json_depth), "json_depth", "json-depth"},
        [SN_MAX_OBJECTS] = {offsetof(sn_limits, objects), "objects", "objects"},
        [SN_MAX_JOINTS] = {offsetof(sn_limits, joints), "joints", "joints"},
        [SN_MAX_MORPH_TARGETS] = {offsetof(sn_limits, morph_targets), "morph_targets", "morph-targets"},
        [SN_MAX_IMAGE_SIDE] = {offsetof(sn_limits, image_side), "image_side", "image-side"},
        [SN_MAX_IMAGE_PIXELS] = {offsetof(sn_limits, image_pixels), "image_pixels", "image-pixels"},
        [SN_MAX_DECODED_BYTES] = {offsetof(sn_limits, decoded_bytes), "decoded_bytes", "decoded-bytes"},
        [SN_MAX_TRIANGLES] = {offsetof(sn_limits, triangles), "triangles", "triangles"},
    };
    uint64_t most = *(const uint64_t*)((const char*)(limits ? limits : &defaults) + table[limit].offset);
    if (count <= most) {
        return SN_OK;
    }
    return SN_FAIL(error, SN_ERROR_LIMIT,
                   "%" PRIu64 " %s exceed the limit of %" PRIu64 ", which --max-%s (sn_limits.%s) sets",
                   count, what, most, table[limit].option, table[limit].member);
}
