// Whole files, and the cache.
#include "support/test.h"

#include "base/file.h"
#include "base/memory.h"

#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static void write_text(test_fixture* fixture, const char* name, const char* text) {
    assert_ok(fixture, sn_file_write(test_get_path(fixture, name).text, text, strlen(text), &fixture->error));
}

static void check_text(test_fixture* fixture, const char* name, const char* text) {
    sn_file file;
    assert_ok(fixture,
              sn_file_read(fixture->context, test_get_path(fixture, name).text, &file, &fixture->error));
    assert_int_equal(file.size, strlen(text));
    assert_string_equal((const char*)file.bytes, text);
    assert_memory_equal(file.bytes + file.size, (uint8_t[SN_FILE_PADDING]){0}, SN_FILE_PADDING);
    sn_free(fixture->context, file.bytes);
}

static void replacing_keeps_links_and_permissions(void** state) {
    test_fixture* fixture = *state;
    write_text(fixture, "file", "");
    check_text(fixture, "file", "");
    assert_int_equal(chmod(test_get_path(fixture, "file").text, 0600), 0);
    assert_int_equal(symlink("file", test_get_path(fixture, "link").text), 0);
    write_text(fixture, "link", "new");
    check_text(fixture, "file", "new");
    struct stat status;
    assert_int_equal(stat(test_get_path(fixture, "file").text, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
}

static void a_write_that_fails_halfway_leaves_the_old_file(void** state) {
    test_fixture* fixture = *state;
    write_text(fixture, "file", "old");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max}), 0);
    sn_status status = sn_file_write(test_get_path(fixture, "file").text, "too long", 8, &fixture->error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_status(fixture, status, SN_ERROR_FILE_WRITE);
    check_text(fixture, "file", "old");
    glob_t drafts;
    assert_int_equal(glob(test_get_path(fixture, ".[!.]*").text, 0, NULL, &drafts), GLOB_NOMATCH);
}

static void check_refusal(test_fixture* fixture, const char* name, sn_status code, const char* cause) {
    sn_file file;
    test_path path = test_get_path(fixture, name);
    assert_status(fixture, sn_file_read(fixture->context, path.text, &file, &fixture->error), code);
    assert_null(file.bytes);
    assert_string_equal(fixture->error.file, path.text);
    assert_non_null(strstr(fixture->error.message, cause));
}

static void errors_name_the_file_and_the_cause(void** state) {
    test_fixture* fixture = *state;
    write_text(fixture, "file", "text");
    assert_int_equal(mkfifo(test_get_path(fixture, "pipe").text, 0600), 0);
    check_refusal(fixture, "absent", SN_ERROR_FILE_NOT_FOUND, "No such file");
    check_refusal(fixture, "file/below", SN_ERROR_FILE_NOT_FOUND, "Not a directory");
    check_refusal(fixture, ".", SN_ERROR_FILE_READ, "folder");
    check_refusal(fixture, "pipe", SN_ERROR_FILE_READ, "pipe");
    test_fail_allocation(fixture, 0);
    check_refusal(fixture, "file", SN_ERROR_OUT_OF_MEMORY, "memory");
    assert_status(fixture, sn_file_write(fixture->folder, "", 0, &fixture->error), SN_ERROR_FILE_WRITE);
    assert_status(fixture, sn_file_write(test_get_path(fixture, "no/file").text, "", 0, &fixture->error),
                  SN_ERROR_FILE_WRITE);
    assert_non_null(strstr(fixture->error.message, "folder does not exist"));
}

static void a_damaged_cache_file_reads_as_absent(void** state) {
    test_fixture* fixture = *state;
    test_path folder = test_get_path(fixture, "a/b"), path = test_get_path(fixture, "a/b/entry");
    sn_file file, stored;
    assert_false(sn_cache_read(fixture->context, folder.text, "entry", &file));
    sn_cache_write(fixture->context, folder.text, "entry", "content", 7);
    assert_true(sn_cache_read(fixture->context, folder.text, "entry", &file));
    assert_int_equal(file.size, 7);
    assert_string_equal((const char*)file.bytes, "content");
    sn_free(fixture->context, file.bytes);

    assert_ok(fixture, sn_file_read(fixture->context, path.text, &stored, &fixture->error));
    for (size_t at = 0; at < stored.size; at++) {
        stored.bytes[at] ^= 1;
        assert_ok(fixture, sn_file_write(path.text, stored.bytes, stored.size, &fixture->error));
        assert_false(sn_cache_read(fixture->context, folder.text, "entry", &file));
        stored.bytes[at] ^= 1;
        assert_ok(fixture, sn_file_write(path.text, stored.bytes, at, &fixture->error));
        assert_false(sn_cache_read(fixture->context, folder.text, "entry", &file));
    }
    sn_free(fixture->context, stored.bytes);
}

static void the_cache_folder_follows_the_environment(void** state) {
    test_fixture* fixture = *state;
    const char* variables[] = {"HOME", "XDG_CACHE_HOME", "SINEW_CACHE_DIR"};
    const char* expected[] = {".cache/sinew/entry", "sinew/entry", "entry"};
    char path[SN_PATH_CAPACITY];
    for (size_t i = 0; i < SN_COUNT_OF(variables); i++) {
        unsetenv(variables[i]);
    }
    assert_false(sn_cache_get_path(NULL, "entry", path));
    for (size_t i = 0; i < SN_COUNT_OF(variables); i++) {
        setenv(variables[i], fixture->folder, 1);
        assert_true(sn_cache_get_path(NULL, "entry", path));
        assert_string_equal(path, test_get_path(fixture, expected[i]).text);
    }
    assert_false(sn_cache_get_path("", "entry", path));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(replacing_keeps_links_and_permissions),
        fixture_test(a_write_that_fails_halfway_leaves_the_old_file),
        fixture_test(errors_name_the_file_and_the_cause),
        fixture_test(a_damaged_cache_file_reads_as_absent),
        fixture_test(the_cache_folder_follows_the_environment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
