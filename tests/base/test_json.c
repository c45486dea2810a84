// The JSON reader: structure, strings, numbers and faults.
#include "support/test.h"

#include "base/json.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// Parses a copy with nothing after it, so that a sanitizer sees any read past the end.
static sn_status try_prefix(test_fixture* fixture, const char* text, size_t length) {
    char* copy = malloc(length + (length == 0));
    memcpy(copy, text, length);
    sn_json json;
    sn_status status = sn_json_parse(fixture->context, (sn_text){copy, length}, &json, &fixture->error);
    sn_json_free(&json);
    free(copy);
    return status;
}

static sn_json parse(test_fixture* fixture, const char* text) {
    sn_json json;
    assert_ok(fixture,
              sn_json_parse(fixture->context, (sn_text){text, strlen(text)}, &json, &fixture->error));
    return json;
}

static const char sample[] =
    "{\"a\": [1, -2.5e+3, {\"x/y~\": [[], {}, \"]\\\"\"]}],\r\n\t          \"b\\u0062\": true,"
    " \"c\": false, \"d\": null, \"e\": \"a longer string than one word\"}";

static void finds_members_sources_and_pointers(void** state) {
    sn_json json = parse(*state, sample);
    const sn_json_value* root = json.values.items;
    assert_int_equal(sn_json_count_children(root), 5);
    assert_true(sn_json_get_bool(&json, sn_json_find(&json, root, "bb")));
    assert_false(sn_json_get_bool(&json, sn_json_find(&json, root, "c")));
    assert_int_equal(sn_json_find(&json, root, "d")->type, SN_JSON_NULL);
    assert_null(sn_json_find(&json, root, "x/y~"));

    const sn_json_value* array = sn_json_find(&json, root, "a");
    assert_null(sn_json_find(&json, array, ""));
    const sn_json_value* inner = sn_json_find(&json, array + 3, "x/y~");
    assert_true(sn_text_equals(sn_json_get_source(&json, inner), "[[], {}, \"]\\\"\"]"));
    assert_true(sn_text_equals(sn_json_get_source(&json, array + 2), "-2.5e+3"));

    char pointer[64];
    sn_json_get_pointer(&json, inner + 3, pointer, sizeof pointer);
    assert_string_equal(pointer, "/a/2/x~1y~0/2");
    sn_json_get_pointer(&json, inner + 3, pointer, 5);
    assert_string_equal(pointer, "/a/2");
    sn_json_free(&json);
}

static void unescapes_strings(void** state) {
    static const char* const cases[][2] = {
        {"\"\"", ""},
        {"\"\\\"\\\\\\/\\b\\f\\n\\r\\t\"", "\"\\/\b\f\n\r\t"},
        {"\"caf\\u00E9 \\u20ac \\ud83e\\udd8a\"", "café € 🦊"},
        {"\"\\ud83e!\\udd8a\"", "\xef\xbf\xbd!\xef\xbf\xbd"},
        {"\"raw ❤ and Latin-1 \xe9\xa2\xdc stay\"", "raw ❤ and Latin-1 \xe9\xa2\xdc stay"},
    };
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        sn_json json = parse(*state, cases[i][0]);
        assert_true(sn_text_equals(sn_json_get_string(&json, json.values.items), cases[i][1]));
        sn_json_free(&json);
    }
}

static void check_number(test_fixture* fixture, const char* text) {
    sn_json json = parse(fixture, text);
    double wide = sn_json_get_double(&json, json.values.items), expected_wide = strtod(text, NULL);
    float narrow = sn_json_get_float(&json, json.values.items);
    sn_json_free(&json);
    if (wide != expected_wide || narrow != strtof(text, NULL) || !signbit(wide) != !signbit(expected_wide)) {
        fail_msg("%s was read as %.17g and %.9g", text, wide, (double)narrow);
    }
}

static void rounds_numbers_correctly(void** state) {
    static const char* const edges[] = {"0",
                                        "-0",
                                        "0.000",
                                        "1e400",
                                        "-1e-400",
                                        "1e-45",
                                        "3.4028235677973366e38",
                                        "9007199254740993",
                                        "16777217.000000000000000000001",
                                        "1e99999999999999999999999",
                                        "0e99999",
                                        "4.9e-324"};
    for (size_t i = 0; i < SN_COUNT_OF(edges); i++) {
        test_keep_seed("text", edges[i], strlen(edges[i]));
        check_number(*state, edges[i]);
    }
    char text[1024];
    snprintf(text, sizeof text, "9007199254740993.%0900d1", 0);
    check_number(*state, text);
    snprintf(text, sizeof text, "0.%0900d17e901", 0);
    check_number(*state, text);

    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        float value = ldexpf(test_random_float(&seed, -1, 1), (int)(test_random(&seed) % 200) - 100);
        double tie = ((double)value + (double)nextafterf(value, INFINITY)) / 2;
        snprintf(text, sizeof text, "%.*g", 1 + i % 25, i % 2 ? tie : (double)value);
        check_number(*state, text);
    }
}

static void reads_whole_numbers_however_written(void** state) {
    sn_json json =
        parse(*state, "[[12, 12.0, 1.2e1, 1200E-2], [-1, 1.5, 1e17, 18446744073709551628, 1e999]]");
    const sn_json_value* whole = json.values.items + 1;
    uint64_t integer;
    SN_JSON_FOR_EACH (item, whole) {
        assert_true(sn_json_get_unsigned(&json, item, &integer));
        assert_int_equal(integer, 12);
    }
    SN_JSON_FOR_EACH (item, sn_json_skip(whole)) {
        assert_false(sn_json_get_unsigned(&json, item, &integer));
    }
    sn_json_free(&json);
}

static void places_syntax_errors(void** state) {
    test_fixture* fixture = *state;
    static const struct {
        const char* text;
        uint32_t line, column;
    } cases[] = {
        {"[1,]", 1, 4},
        {"[,1]", 1, 2},
        {"{\"a\":1,}", 1, 8},
        {"{a:1}", 1, 2},
        {"{\"a\" 1}", 1, 6},
        {"[1 2]", 1, 4},
        {"[1}", 1, 3},
        {"[01]", 1, 3},
        {"[1.]", 1, 4},
        {"[.5]", 1, 2},
        {"[1e]", 1, 4},
        {"[+1]", 1, 2},
        {"[NaN]", 1, 2},
        {"[tru]", 1, 5},
        {"[\"\\x\"]", 1, 4},
        {"[\"\\u12g4\"]", 1, 4},
        {"[\"a\tb\"]", 1, 4},
        {"{} {}", 1, 4},
        {"[\n\n \"é❤\" x]", 3, 7},
    };
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        assert_status(fixture, try_prefix(fixture, cases[i].text, strlen(cases[i].text)), SN_ERROR_SYNTAX);
        assert_int_equal(fixture->error.line, cases[i].line);
        assert_int_equal(fixture->error.column, cases[i].column);
    }
    sn_json json;
    assert_status(fixture, sn_json_parse(fixture->context, (sn_text){"[NaN]", 5}, &json, &fixture->error),
                  SN_ERROR_SYNTAX);
    assert_non_null(strstr(fixture->error.message, "found 'NaN'"));
    sn_json_free(&json);
}

static void refuses_every_prefix(void** state) {
    test_keep_seed("text", sample, strlen(sample));
    for (size_t length = 0; length < strlen(sample); length++) {
        assert_status(*state, try_prefix(*state, sample, length), SN_ERROR_TRUNCATED);
    }
}

static void limits_depth(void** state) {
    enum {
        DEFAULT_DEPTH = 256
    };
    char text[2 * (DEFAULT_DEPTH + 1)];
    memset(text, '[', sizeof text / 2);
    memset(text + sizeof text / 2, ']', sizeof text / 2);
    assert_ok(*state, try_prefix(*state, text + 1, sizeof text - 2));
    assert_status(*state, try_prefix(*state, text, sizeof text), SN_ERROR_LIMIT);
}

static void survives_each_failed_allocation_as_it_grows(void** state) {
    static char text[100000];
    size_t length = (size_t)snprintf(text, sizeof text, "[\"\\n\"");
    while (length < sizeof text - 8) {
        length += (size_t)snprintf(text + length, sizeof text - length, ",0");
    }
    text[length++] = ']';
    long failures = 0;
    for (sn_status status = SN_ERROR_OUT_OF_MEMORY; status != SN_OK; failures++) {
        assert_status(*state, status, SN_ERROR_OUT_OF_MEMORY);
        test_fail_allocation(*state, failures);
        status = try_prefix(*state, text, length);
    }
    assert_in_range(failures, 3, 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(finds_members_sources_and_pointers),
        fixture_test(unescapes_strings),
        fixture_test(rounds_numbers_correctly),
        fixture_test(reads_whole_numbers_however_written),
        fixture_test(places_syntax_errors),
        fixture_test(refuses_every_prefix),
        fixture_test(limits_depth),
        fixture_test(survives_each_failed_allocation_as_it_grows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
