// The streams and filters of KHR_meshopt_compression, which include those of EXT_meshopt_compression.
#pragma once

#include <sinew/base.h>

typedef enum sn_meshopt_mode {
    SN_MESHOPT_ATTRIBUTES,
    SN_MESHOPT_TRIANGLES,
    SN_MESHOPT_INDICES,
} sn_meshopt_mode;

typedef enum sn_meshopt_filter {
    SN_MESHOPT_UNFILTERED,
    SN_MESHOPT_OCTAHEDRAL,
    SN_MESHOPT_QUATERNION,
    SN_MESHOPT_EXPONENTIAL,
    SN_MESHOPT_COLOR,
} sn_meshopt_filter;

typedef struct sn_meshopt_stream {
    const uint8_t* bytes;
    size_t size;
    size_t count;  // elements
    size_t stride; // bytes in a decoded element
    sn_meshopt_mode mode;
    sn_meshopt_filter filter;
} sn_meshopt_stream;

// The rule that the stream's description breaks, or NULL. A stream that passes is at most about 1,000 times
// smaller than its content.
const char* sn_meshopt_check(const sn_meshopt_stream* stream);

// For a stream that passed the check. `elements` is aligned to 4 bytes and holds `count` times `stride`.
// False if the stream is damaged.
bool sn_meshopt_decode(const sn_meshopt_stream* stream, void* elements);

// The parts of those two that the packaged meshoptimizer lacks.
bool sn_meshopt_decode_version_1(const sn_meshopt_stream* stream, uint8_t* elements);
void sn_meshopt_filter_colors(void* elements, size_t count, size_t stride);
