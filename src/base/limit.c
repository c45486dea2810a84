// Holding a count against one of the adjustable limits.
#include "base/limit.h"

#include <inttypes.h>

sn_status sn_limits_check(const sn_limits* limits, sn_limit limit, uint64_t count, const char* what,
                          sn_diagnostic* error) {
    static const sn_limits defaults = SN_LIMITS_INIT;
    static const struct {
        const char* member;
        const char* option;
    } table[] = {
        [SN_MAX_JSON_DEPTH] = {"json_depth", "json-depth"},
        [SN_MAX_OBJECTS] = {"objects", "objects"},
        [SN_MAX_JOINTS] = {"joints", "joints"},
        [SN_MAX_MORPH_TARGETS] = {"morph_targets", "morph-targets"},
        [SN_MAX_IMAGE_SIDE] = {"image_side", "image-side"},
        [SN_MAX_IMAGE_PIXELS] = {"image_pixels", "image-pixels"},
        [SN_MAX_DECODED_BYTES] = {"decoded_bytes", "decoded-bytes"},
        [SN_MAX_TRIANGLES] = {"triangles", "triangles"},
    };
    uint64_t most = sn_limits_get(limits ? limits : &defaults, limit);
    if (count <= most) {
        return SN_OK;
    }
    return SN_FAIL(error, SN_ERROR_LIMIT,
                   "%" PRIu64 " %s exceed the limit of %" PRIu64 ", which --max-%s (sn_limits.%s) sets",
                   count, what, most, table[limit].option, table[limit].member);
}
