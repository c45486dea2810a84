// Decoding Draco streams. The library behind this allocates from the C++ heap, not through a context.
#pragma once

#include <sinew/accessor.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sn_draco_geometry sn_draco_geometry;

typedef struct sn_draco_result {
    sn_status status;
    char reason[96];     // of a failure other than SN_ERROR_LIMIT and SN_ERROR_OUT_OF_MEMORY
    uint64_t byte_count; // about what decoding takes; with SN_ERROR_LIMIT, what it would take
    uint32_t point_count;
    uint32_t triangle_count;     // 0 for a point cloud
    sn_draco_geometry* geometry; // NULL after a failure
} sn_draco_result;

// Stops with SN_ERROR_LIMIT as soon as the stream's counts show that it needs more than `most_bytes`.
sn_draco_result sn_draco_decode(const uint8_t* bytes, size_t size, uint64_t most_bytes);

// Accepts NULL.
void sn_draco_destroy(sn_draco_geometry* geometry);

// Components in the attribute with this unique id; 0 if there is none.
uint32_t sn_draco_get_width(const sn_draco_geometry* geometry, uint32_t id);

// Writes a packed element for each point, of an attribute that exists. False if a point has no value, or one
// that `component` cannot hold.
bool sn_draco_read_attribute(const sn_draco_geometry* geometry, uint32_t id, sn_scalar component,
                             void* values);

// Writes three for each triangle. They are not checked against the number of points.
void sn_draco_read_indices(const sn_draco_geometry* geometry, uint32_t* indices);

#ifdef __cplusplus
}
#endif
