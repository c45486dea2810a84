#include "support/test.h"

#include "base/table.h"

#include <errno.h>
#include <ftw.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void* allocate(void* user, size_t size, size_t alignment) {
    test_fixture* fixture = user;
    if (atomic_fetch_add(&fixture->allocation_count, 1) == fixture->fail_at) {
        return NULL;
    }
    size_t live = atomic_fetch_add(&fixture->live_bytes, size) + size;
    for (size_t peak = fixture->peak_bytes; peak < live;) {
        peak = atomic_compare_exchange_weak(&fixture->peak_bytes, &peak, live) ? live : peak;
    }
    void* memory = NULL;
    return posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
}

static void release(void* user, void* memory, size_t size) {
    test_fixture* fixture = user;
    fixture->live_bytes -= size;
    free(memory);
}

static void write_log(void* user, const sn_diagnostic* diagnostic) {
    test_fixture* fixture = user;
    fixture->logged_count++;
    fixture->logged_errors += sn_status_is_warning(diagnostic->code) ? 0u : 1u;
    fixture->last_logged = diagnostic->code;
    char text[2048];
    fprintf(stderr, "log: %s\n", sn_diagnostic_format(diagnostic, text, sizeof text));
}

int test_set_up(void** state) {
    test_fixture* fixture = calloc(1, sizeof *fixture);
    *state = fixture;
    if (!fixture) {
        return -1;
    }
    fixture->fail_at = -1;
    const char* temporary = getenv("TMPDIR");
    snprintf(fixture->folder, sizeof fixture->folder, "%s/sinew-test-XXXXXX", temporary ? temporary : "/tmp");

    sn_context_options options = SN_CONTEXT_OPTIONS_INIT;
    options.thread_count = 2;
    options.allocator = (sn_allocator){allocate, release, fixture};
    options.log = (sn_log){write_log, fixture};
    return mkdtemp(fixture->folder) && sn_context_create(&options, &fixture->context, NULL) == SN_OK ? 0 : -1;
}

static int remove_entry(const char* path, const struct stat* status, int kind, struct FTW* walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

int test_tear_down(void** state) {
    test_fixture* fixture = *state;
    size_t leaked = sn_context_get_live_bytes(fixture->context);
    if (leaked) {
        print_error("%zu bytes were not freed\n", leaked);
    }
    sn_context_destroy(fixture->context);
    nftw(fixture->folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(fixture);
    return leaked ? -1 : 0;
}

void test_fail_allocation(test_fixture* fixture, long count) {
    fixture->fail_at = count < 0 ? -1 : fixture->allocation_count + count;
}

test_path test_get_path(const test_fixture* fixture, const char* name) {
    test_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", fixture->folder, name);
    return path;
}

bool test_find_reference(const char* name, test_path* path) {
    const char* folder = getenv("SINEW_REFERENCE_DIR");
    snprintf(path->text, sizeof path->text, "%s/data/%s", folder ? folder : "", name);
    return folder && access(path->text, R_OK) == 0;
}

void test_keep_seed(const char* target, const void* bytes, size_t size) {
    const char* folder = getenv("SINEW_SEED_DIR");
    if (!folder) {
        return;
    }
    test_path path;
    int length = snprintf(path.text, sizeof path.text, "%s/%s", folder, target);
    assert_in_range(length, 0, sizeof path.text - 1);
    assert_true(mkdir(path.text, 0777) == 0 || errno == EEXIST);
    snprintf(path.text + length, sizeof path.text - (size_t)length, "/%016" PRIx64, sn_hash(bytes, size, 0));
    FILE* file = fopen(path.text, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void test_use_decimal_comma(void) {
    assert_int_equal(setenv("LOCPATH", TEST_LOCALE_DIR, 1), 0);
    assert_non_null(setlocale(LC_ALL, "comma"));
    assert_string_equal(localeconv()->decimal_point, ",");
}

uint32_t test_random(uint64_t* seed) {
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(*seed >> 32);
}

float test_random_float(uint64_t* seed, float low, float high) {
    return low + (high - low) * (float)(test_random(seed) >> 8) / 16777216.0f;
}

sn_quat test_random_rotation(uint64_t* seed) {
    sn_quat q;
    do {
        q.x = test_random_float(seed, -1, 1);
        q.y = test_random_float(seed, -1, 1);
        q.z = test_random_float(seed, -1, 1);
        q.w = test_random_float(seed, -1, 1);
    } while (!sn_quat_normalize(&q));
    return q;
}

void test_check_near(double actual, double expected, double tolerance, const char* what, const char* file,
                     int line) {
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%s is %.9g, expected %.9g within %.3g\n", what, actual, expected, tolerance);
        _fail(file, line);
    }
}

void test_check_vec3(sn_vec3 actual, sn_vec3 expected, double tolerance, const char* what, const char* file,
                     int line) {
    if (!(sn_vec3_length(sn_vec3_sub(actual, expected)) <= tolerance)) {
        print_error("%s is (%.9g, %.9g, %.9g), expected (%.9g, %.9g, %.9g) within %.3g\n", what, actual.x,
                    actual.y, actual.z, expected.x, expected.y, expected.z, tolerance);
        _fail(file, line);
    }
}

void test_check_status(const test_fixture* fixture, sn_status actual, sn_status expected, const char* file,
                       int line) {
    if (actual != expected) {
        char text[2048];
        print_error("got %s, expected %s: %s\n", sn_status_get_name(actual), sn_status_get_name(expected),
                    actual == SN_OK ? "" : sn_diagnostic_format(&fixture->error, text, sizeof text));
        _fail(file, line);
    }
}
