// The JSON writer, and both directions under a locale with a decimal comma.
#include "support/test.h"

#include "base/json.h"
#include "base/json_writer.h"

#include <locale.h>
#include <math.h>

typedef struct output {
    char text[512];
    sn_json_writer writer;
} output;

static sn_json_writer* begin_output(output* out) {
    out->writer = (sn_json_writer){.stream = fmemopen(out->text, sizeof out->text, "w")};
    assert_non_null(out->writer.stream);
    return &out->writer;
}

static const char* end_output(output* out) {
    assert_int_equal(fclose(out->writer.stream), 0);
    return out->text;
}

static void nests_and_separates_values(void** state) {
    (void)state;
    output out;
    sn_json_writer* writer = begin_output(&out);
    sn_json_begin_object(writer, NULL);
    sn_json_begin_array(writer, "list");
    sn_json_write_bool(writer, NULL, true);
    sn_json_begin_object(writer, NULL);
    sn_json_end_object(writer);
    sn_json_write_integer(writer, NULL, INT64_MIN);
    sn_json_end_array(writer);
    sn_json_write_string(writer, "none", NULL);
    sn_json_write_floats(writer, "floats", (float[]){0.1f, -3, 1e20f, 1.0f / 3, NAN, -INFINITY}, 6);
    sn_json_write_double(writer, "double", 0.1 + 0.2);
    sn_json_end_object(writer);
    assert_string_equal(
        end_output(&out),
        "{\"list\": [true, {}, -9223372036854775808], \"none\": null, "
        "\"floats\": [0.1, -3, 1e+20, 0.33333334, null, null], \"double\": 0.30000000000000004}\n");
}

static void escapes_controls_and_invalid_text(void** state) {
    (void)state;
    output out;
    sn_json_write_string(begin_output(&out), NULL,
                         "\"\\\n\x1b\xc2\x9b é🦊 \xe9 \xc0\x80 \xed\xa0\x80 \xe2\x82");
    assert_string_equal(end_output(&out), "\"\\\"\\\\\\u000a\\u001b\\u009b é🦊 \\ufffd \\ufffd\\ufffd "
                                          "\\ufffd\\ufffd\\ufffd \\ufffd\\ufffd\"\n");
}

static void check_round_trips(test_fixture* fixture) {
    uint64_t seed = 2;
    for (int i = 0; i < 2000; i++) {
        float value = ldexpf(test_random_float(&seed, -1, 1), i % 260 - 135);
        output out;
        sn_json_write_float(begin_output(&out), NULL, value);
        const char* text = end_output(&out);
        sn_json json;
        assert_ok(fixture,
                  sn_json_parse(fixture->context, (sn_text){text, strlen(text)}, &json, &fixture->error));
        assert_true(sn_json_get_float(&json, json.values.items) == value);
        sn_json_free(&json);
    }
}

static void floats_read_back_exactly(void** state) {
    check_round_trips(*state);
}

static void ignores_the_locale(void** state) {
    test_use_decimal_comma();
    check_round_trips(*state);
    setlocale(LC_ALL, "C");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nests_and_separates_values),
        cmocka_unit_test(escapes_controls_and_invalid_text),
        fixture_test(floats_read_back_exactly),
        fixture_test(ignores_the_locale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
