// Finding files within a root, in a tree that the test makes.
#include "support/test.h"

#include "base/memory.h"
#include "base/path.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void make_tree(test_fixture* fixture) {
    static const char* const folders[] = {"model", "model/Maps", "model-private"};
    static const char* const files[] = {"model/a.bin", "model/Maps/Wood.png", "model/Maps/wood.png",
                                        "outer.bin", "model-private/b.bin"};
    static const char* const links[][2] = {{"a.bin", "model/near"},
                                           {"../outer.bin", "model/far"},
                                           {"../model-private", "model/door"},
                                           {"loop", "model/loop"},
                                           {"model", "alias"}};
    for (size_t i = 0; i < SN_COUNT_OF(folders); i++) {
        assert_int_equal(mkdir(test_get_path(fixture, folders[i]).text, 0700), 0);
    }
    for (size_t i = 0; i < SN_COUNT_OF(files); i++) {
        assert_ok(fixture, sn_file_write(test_get_path(fixture, files[i]).text, "abc", 3, &fixture->error));
    }
    for (size_t i = 0; i < SN_COUNT_OF(links); i++) {
        assert_int_equal(symlink(links[i][0], test_get_path(fixture, links[i][1]).text), 0);
    }
    assert_int_equal(mkfifo(test_get_path(fixture, "model/pipe").text, 0600), 0);
}

static sn_status find(test_fixture* fixture, const char* root, const char* relative, sn_found_file* found) {
    sn_path_scope scope;
    assert_ok(fixture,
              sn_path_scope_init(&scope, test_get_path(fixture, "alias").text, root, &fixture->error));
    return sn_path_find(&scope, relative, found, &fixture->error);
}

static void stays_inside_the_root(void** state) {
    test_fixture* fixture = *state;
    static const struct {
        const char* path;
        sn_status confined, free;
    } cases[] = {
        {"a.bin", SN_OK, SN_OK},
        {"./Maps//../a.bin", SN_OK, SN_OK},
        {"../model/a.bin", SN_OK, SN_OK},
        {"near", SN_OK, SN_OK},
        {"../outer.bin", SN_ERROR_PATH_REFUSED, SN_OK},
        {"../OUTER.bin", SN_ERROR_PATH_REFUSED, SN_OK},
        {"../model-private/b.bin", SN_ERROR_PATH_REFUSED, SN_OK},
        {"far", SN_ERROR_PATH_REFUSED, SN_OK},
        {"FAR", SN_ERROR_PATH_REFUSED, SN_OK},
        {"door/b.bin", SN_ERROR_PATH_REFUSED, SN_OK},
        {"door/../outer.bin", SN_ERROR_PATH_REFUSED, SN_OK},
        {"../absent", SN_ERROR_PATH_REFUSED, SN_ERROR_FILE_NOT_FOUND},
        {"absent", SN_ERROR_FILE_NOT_FOUND, SN_ERROR_FILE_NOT_FOUND},
        {"a.bin/x", SN_ERROR_FILE_NOT_FOUND, SN_ERROR_FILE_NOT_FOUND},
        {"Maps", SN_ERROR_FILE_READ, SN_ERROR_FILE_READ},
        {"pipe", SN_ERROR_FILE_READ, SN_ERROR_FILE_READ},
        {"loop", SN_ERROR_FILE_READ, SN_ERROR_FILE_READ},
    };
    make_tree(fixture);
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        sn_found_file found;
        assert_status(fixture, find(fixture, NULL, cases[i].path, &found), cases[i].confined);
        assert_status(fixture, find(fixture, fixture->folder, cases[i].path, &found), cases[i].free);
        assert_status(fixture, find(fixture, "/", cases[i].path, &found), cases[i].free);
    }
}

static void prefers_the_exact_letter_case(void** state) {
    make_tree(*state);
    sn_found_file found;
    assert_ok(*state, find(*state, NULL, "Maps/wood.png", &found));
    assert_string_equal(sn_path_get_name(found.path), "wood.png");
    assert_false(found.case_differs);
    assert_int_equal(found.size, 3);
    assert_ok(*state, find(*state, NULL, "maps/WOOD.PNG", &found));
    assert_string_equal(sn_path_get_name(found.path), "Wood.png");
    assert_true(found.case_differs);
}

static void refuses_an_overlong_path(void** state) {
    make_tree(*state);
    char name[SN_PATH_CAPACITY] = "";
    memset(name, 'x', sizeof name - 1);
    sn_found_file found;
    assert_status(*state, find(*state, NULL, name, &found), SN_ERROR_FILE_READ);
}

static void splits_paths(void** state) {
    (void)state;
    static const char* const cases[][2] = {{"a.glb", "."}, {"/a.glb", "/"}, {"x/y/a.glb", "x/y"}};
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        char folder[SN_PATH_CAPACITY];
        sn_path_get_folder(cases[i][0], folder);
        assert_string_equal(folder, cases[i][1]);
        assert_string_equal(sn_path_get_name(cases[i][0]), "a.glb");
    }
    assert_false(sn_path_climbs_out("a/../..b/.../c"));
    assert_true(sn_path_climbs_out("a/.//../../a/b"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(stays_inside_the_root),
        fixture_test(prefers_the_exact_letter_case),
        fixture_test(refuses_an_overlong_path),
        cmocka_unit_test(splits_paths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
