// Diagnostics, their text, and structs that carry their size.
#include "support/test.h"

#include "base/diagnostic.h"
#include "base/memory.h"

#include <string.h>

static void codes_have_stable_names(void** state) {
    (void)state;
    assert_string_equal(sn_status_get_name(SN_ERROR_BAD_REFERENCE), "bad-reference");
    assert_string_equal(sn_status_get_name((sn_status)99), "unknown");
    assert_true(sn_status_is_warning(SN_WARNING_IMAGE_MISSING) &&
                sn_status_is_warning(SN_WARNING_VALIDATION));
    assert_false(sn_status_is_warning(SN_OK) || sn_status_is_warning(SN_ERROR_VALIDATION));
}

static void leaves_out_what_is_unknown(void** state) {
    (void)state;
    static const struct {
        sn_diagnostic diagnostic;
        const char* text;
    } cases[] = {
        {{SN_ERROR_SYNTAX, 3, 14, "bad", "a.gltf", "/nodes/1"}, "a.gltf:3:14: /nodes/1: bad"},
        {{SN_ERROR_SYNTAX, 3, 0, "bad", "a.gltf", ""}, "a.gltf:3: bad"},
        {{SN_ERROR_SYNTAX, 3, 14, "bad", "", ""}, "3:14: bad"},
        {{SN_ERROR_SYNTAX, 0, 0, "bad", "a\n", "/\t"}, "a\\x0a: /\\x09: bad"},
        {{SN_ERROR_SYNTAX, 0, 0, "bad", "", ""}, "bad"},
    };
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        char text[64];
        assert_string_equal(sn_diagnostic_format(&cases[i].diagnostic, text, sizeof text), cases[i].text);
    }
}

static void a_new_message_may_quote_the_old_and_clears_the_place(void** state) {
    (void)state;
    sn_diagnostic error = {SN_ERROR_SYNTAX, 1, 2, "inner", "file", "/pointer"};
    sn_diagnostic_set(&error, SN_ERROR_LIMIT, "outer: %s", error.message);
    char text[64];
    assert_string_equal(sn_diagnostic_format(&error, text, sizeof text), "outer: inner");
    assert_int_equal(error.code, SN_ERROR_LIMIT);
}

static void escapes_what_a_terminal_would_obey(void** state) {
    (void)state;
    const char* cases[][2] = {
        {"gläs 骨 🦊", "gläs 骨 🦊"},
        {"\x1b[2J\x7f", "\\x1b[2J\\x7f"},
        {"\xc2\x9b", "\\xc2\\x9b"},                   // a C1 control
        {"\xe2\x81\xa9", "\\xe2\\x81\\xa9"},          // a change of direction
        {"\xc0\xaf", "\\xc0\\xaf"},                   // overlong
        {"\xed\xa0\x80", "\\xed\\xa0\\x80"},          // a surrogate
        {"\xf4\x90\x80\x80", "\\xf4\\x90\\x80\\x80"}, // beyond Unicode
        {"\x80\xe9\xaa", "\\x80\\xe9\\xaa"},          // cut at both ends
    };
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        char text[64];
        assert_string_equal(sn_text_escape(cases[i][0], text, sizeof text), cases[i][1]);
    }
}

static void cuts_text_between_characters(void** state) {
    (void)state;
    const char* expected[] = {"untouched", "", "", "ä", "ä", "ä", "ä", "ä\\x0a", "ä\\x0az"};
    for (size_t capacity = 0; capacity < SN_COUNT_OF(expected); capacity++) {
        char text[16] = "untouched";
        assert_string_equal(sn_text_escape("ä\nz", text, capacity), expected[capacity]);
    }
}

static void reads_options_from_older_and_newer_callers(void** state) {
    (void)state;
    // Each stands for a struct: its size, then its fields.
    size_t ours[3] = {sizeof ours, 1, 2}, older[2] = {sizeof older, 10},
           newer[4] = {sizeof newer, 20, 21, 22};
    assert_int_equal(sn_options_read(ours, NULL, "options", NULL), SN_OK);
    assert_int_equal(sn_options_read(ours, older, "options", NULL), SN_OK);
    assert_memory_equal(ours, ((size_t[]){sizeof ours, 10, 2}), sizeof ours);
    assert_int_equal(sn_options_read(ours, newer, "options", NULL), SN_OK);
    assert_memory_equal(ours, ((size_t[]){sizeof ours, 20, 21}), sizeof ours);

    sn_diagnostic error;
    assert_int_equal(sn_options_read(ours, (size_t[]){0, 5, 5}, "sn_thing", &error),
                     SN_ERROR_INVALID_ARGUMENT);
    assert_non_null(strstr(error.message, "sn_thing"));
    assert_int_equal(sn_options_read(ours, (size_t[]){SIZE_MAX}, "options", NULL), SN_ERROR_INVALID_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(codes_have_stable_names),
        cmocka_unit_test(leaves_out_what_is_unknown),
        cmocka_unit_test(a_new_message_may_quote_the_old_and_clears_the_place),
        cmocka_unit_test(escapes_what_a_terminal_would_obey),
        cmocka_unit_test(cuts_text_between_characters),
        cmocka_unit_test(reads_options_from_older_and_newer_callers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
