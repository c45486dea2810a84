// Making Draco streams with the library's own encoder.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum test_draco_method {
    TEST_DRACO_SEQUENTIAL_MESH,
    TEST_DRACO_EDGEBREAKER,
    TEST_DRACO_SEQUENTIAL_CLOUD,
    TEST_DRACO_KD_TREE,
} test_draco_method;

// A square of two triangles, or its four corners. For the corner at x, y, each 0 or `side`, attribute 0 is
// the position (x, y, 0) as floats, 1 is the joints (x, y, 0, 0) as bytes, and 2 is the weights (1, 0, 0, 0)
// as floats. Returns the stream's size, or 0.
size_t test_encode_draco_square(test_draco_method method, uint8_t side, uint8_t* bytes, size_t capacity);

#ifdef __cplusplus
}
#endif
