// What every test uses: cmocka, comparisons that fail on NaN, and a context that is checked for leaks.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <sinew/math.h>

#include <stdatomic.h>

#define assert_near(actual, expected, tolerance) \
    test_check_near((double)(actual), (double)(expected), (double)(tolerance), #actual, __FILE__, __LINE__)

#define assert_vec3_near(actual, x, y, z, tolerance) \
    test_check_vec3(actual, sn_vec3_make(x, y, z), tolerance, #actual, __FILE__, __LINE__)

// For a call that was given &fixture->error; prints the diagnostic if the status differs.
#define assert_status(fixture, call, expected) test_check_status(fixture, call, expected, __FILE__, __LINE__)
#define assert_ok(fixture, call) assert_status(fixture, call, SN_OK)

// A test whose *state is a test_fixture. It fails if it leaves memory allocated.
#define fixture_test(function) cmocka_unit_test_setup_teardown(function, test_set_up, test_tear_down)

typedef struct test_fixture {
    sn_context* context; // two threads
    sn_diagnostic error;
    char folder[256];             // empty, and removed afterwards
    atomic_long allocation_count; // so far
    atomic_long fail_at;          // the allocation with this count fails; negative for none
    atomic_size_t live_bytes;
    atomic_size_t peak_bytes; // the most that were live at once
    atomic_uint logged_count; // diagnostics that reached the log; all are printed
    atomic_uint logged_errors;
    _Atomic(sn_status) last_logged;
} test_fixture;

int test_set_up(void** state);
int test_tear_down(void** state);

// Makes the allocation after `count` more fail; a negative count lets all succeed.
void test_fail_allocation(test_fixture* fixture, long count);

// The path of `name` in the fixture's folder.
typedef struct test_path {
    char text[512];
} test_path;
test_path test_get_path(const test_fixture* fixture, const char* name);

// Finds a file among the reference answers ($SINEW_REFERENCE_DIR/data). False if they are absent.
bool test_find_reference(const char* name, test_path* path);

// Where $SINEW_SEED_DIR is set, leaves an input there for the fuzz target of that name.
void test_keep_seed(const char* target, const void* bytes, size_t size);

// Switches the process to a German locale, which the build makes. setlocale(LC_ALL, "C") undoes it.
void test_use_decimal_comma(void);

// Seeded random numbers: the same on every machine.
uint32_t test_random(uint64_t* seed);
float test_random_float(uint64_t* seed, float low, float high);
sn_quat test_random_rotation(uint64_t* seed);

void test_check_near(double actual, double expected, double tolerance, const char* what, const char* file,
                     int line);
void test_check_vec3(sn_vec3 actual, sn_vec3 expected, double tolerance, const char* what, const char* file,
                     int line);
void test_check_status(const test_fixture* fixture, sn_status actual, sn_status expected, const char* file,
                       int line);
