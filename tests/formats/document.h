// Writing small glTF documents in code. In all JSON given here, a single quote stands for a double one.
#pragma once

#include "support/test.h"

#include "base/memory.h"

#include <sinew/accessor.h>
#include <sinew/load.h>

#include <string.h>

#define TEST_ASSET "'asset': {'version': '2.0'}"

// Compares an array with the values that follow.
#define assert_values(actual, type, ...) \
    assert_memory_equal(actual, ((const type[]){__VA_ARGS__}), sizeof((const type[]){__VA_ARGS__}))

// Adds a view of the values that follow. `accessor` is the members of an accessor over it, or NULL for none.
#define test_add_values(document, accessor, type, ...) \
    test_add_view(document, accessor, (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}), 0)

#define TEST_FLOATS(type, count) "'componentType': 5126, 'type': '" #type "', 'count': " #count

// Views and accessors are numbered in the order they are added.
typedef struct test_document {
    char views[2048];
    char accessors[2048];
    uint32_t view_count;
    uint8_t binary[2048];
    uint32_t binary_size;
    const char* more_buffers; // what follows the first in the array, from its comma; may be NULL
} test_document;

typedef struct test_bytes {
    uint8_t start[16384];
    size_t size;
} test_bytes;

// A document whose view and accessor 0 are three positions.
test_document test_make_triangle(void);

void test_add_view(test_document* document, const char* accessor, const void* bytes, size_t size,
                   size_t stride);
void test_add_accessor(test_document* document, const char* members);

// A PNG of one pixel.
test_bytes test_make_png(test_fixture* fixture, uint8_t red);

test_bytes test_make_json(const char* format, ...) __attribute__((format(printf, 1, 2)));

// `members` are those of the root other than asset, buffers, bufferViews and accessors.
test_bytes test_make_glb(const test_document* document, const char* members);

// Loads a copy with nothing after it, so that a sanitizer sees any read past the end or after the load.
// `model` may be NULL.
sn_status test_try_load(test_fixture* fixture, const test_bytes* file, const sn_load_options* options,
                        sn_model** model);

// The file must load, and must fail without a leak when any one of its allocations does.
void test_fail_each_allocation(test_fixture* fixture, const test_bytes* file);

// The document must load.
sn_model* test_load(test_fixture* fixture, const test_document* document, const char* members);

// The model must have exactly `count` warnings, the last with this code and pointer.
void test_check_warning(const sn_model* model, uint32_t count, sn_status code, const char* pointer);
