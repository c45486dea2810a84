// Checking a meshopt stream's description, and choosing its decoder and filter.
#include "formats/meshopt/meshopt.h"

#include <meshoptimizer.h>

#define ATTRIBUTES_VERSION_0 0xa0
#define ATTRIBUTES_VERSION_1 0xa1

static const char* check_attribute_layout(const sn_meshopt_stream* stream) {
    if (stream->stride == 0 || stream->stride % 4 != 0 || stream->stride > 256) {
        return "the mode ATTRIBUTES needs a byteStride that is a multiple of 4, from 4 to 256";
    }
    if (stream->filter == SN_MESHOPT_QUATERNION && stream->stride != 8) {
        return "the filter QUATERNION needs a byteStride of 8";
    }
    if ((stream->filter == SN_MESHOPT_OCTAHEDRAL || stream->filter == SN_MESHOPT_COLOR) &&
        stream->stride > 8) {
        return "the filters OCTAHEDRAL and COLOR need a byteStride of 4 or 8";
    }
    return NULL;
}

static const char* check_index_layout(const sn_meshopt_stream* stream) {
    if (stream->stride != 2 && stream->stride != 4) {
        return "the modes TRIANGLES and INDICES need a byteStride of 2 or 4";
    }
    if (stream->filter != SN_MESHOPT_UNFILTERED) {
        return "the modes TRIANGLES and INDICES take no filter";
    }
    if (stream->mode == SN_MESHOPT_TRIANGLES && stream->count % 3 != 0) {
        return "the mode TRIANGLES needs a count that is a multiple of 3";
    }
    return NULL;
}

// A bound from below: a byte for each index or triangle, or for each four bytes of a block of 256 elements.
static size_t get_least_size(const sn_meshopt_stream* stream) {
    if (stream->mode == SN_MESHOPT_ATTRIBUTES) {
        return stream->count / 256 * (stream->stride / 4);
    }
    return stream->mode == SN_MESHOPT_TRIANGLES ? stream->count / 3 : stream->count;
}

static bool has_header_of_mode(const sn_meshopt_stream* stream) {
    static const uint8_t version_0_headers[] = {ATTRIBUTES_VERSION_0, 0xe0, 0xd0};
    return (stream->bytes[0] & ~1) == version_0_headers[stream->mode];
}

const char* sn_meshopt_check(const sn_meshopt_stream* stream) {
    const char* broken_rule =
        stream->mode == SN_MESHOPT_ATTRIBUTES ? check_attribute_layout(stream) : check_index_layout(stream);
    if (broken_rule) {
        return broken_rule;
    }
    if (stream->size <= get_least_size(stream)) {
        return "it is too short for its count";
    }
    return has_header_of_mode(stream) ? NULL : "its first byte is not that of its mode in version 0 or 1";
}

static void apply_filter(const sn_meshopt_stream* stream, void* elements) {
    switch (stream->filter) {
    case SN_MESHOPT_UNFILTERED:
        break;
    case SN_MESHOPT_OCTAHEDRAL:
        meshopt_decodeFilterOct(elements, stream->count, stream->stride);
        break;
    case SN_MESHOPT_QUATERNION:
        meshopt_decodeFilterQuat(elements, stream->count, stream->stride);
        break;
    case SN_MESHOPT_EXPONENTIAL:
        meshopt_decodeFilterExp(elements, stream->count, stream->stride);
        break;
    case SN_MESHOPT_COLOR:
        sn_meshopt_filter_colors(elements, stream->count, stream->stride);
        break;
    }
}

static bool decode_unfiltered(const sn_meshopt_stream* stream, void* elements) {
    if (stream->bytes[0] == ATTRIBUTES_VERSION_1) {
        return sn_meshopt_decode_version_1(stream, elements);
    }
    static int (*const decoders[])(void*, size_t, size_t, const unsigned char*, size_t) = {
        [SN_MESHOPT_ATTRIBUTES] = meshopt_decodeVertexBuffer,
        [SN_MESHOPT_TRIANGLES] = meshopt_decodeIndexBuffer,
        [SN_MESHOPT_INDICES] = meshopt_decodeIndexSequence,
    };
    return decoders[stream->mode](elements, stream->count, stream->stride, stream->bytes, stream->size) == 0;
}

bool sn_meshopt_decode(const sn_meshopt_stream* stream, void* elements) {
    if (!decode_unfiltered(stream, elements)) {
        return false;
    }
    apply_filter(stream, elements);
    return true;
}
