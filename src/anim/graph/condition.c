// Reading a transition's condition, such as "attack and not tired and speed < 0.5".
#include "anim/graph/graph.h"

#include "base/json.h"

#include <math.h>

#define SPACES " \t\r\n"
#define SIGNS "<>=!"

// A word, a number or a run of signs. Empty at the end.
static sn_text take_token(const char** at) {
    const char* start = *at + strspn(*at, SPACES);
    size_t length = strspn(start, SIGNS);
    length = length > 0 ? length : strcspn(start, SPACES SIGNS);
    *at = start + length;
    return (sn_text){start, length};
}

static uint32_t find_relations(sn_text sign) {
    static const char* const signs[] = {
        [SN_LESS] = "<",
        [SN_EQUAL] = "==",
        [SN_GREATER] = ">",
        [SN_LESS | SN_EQUAL] = "<=",
        [SN_GREATER | SN_EQUAL] = ">=",
        [SN_LESS | SN_GREATER] = "!=",
    };
    for (uint32_t relations = 1; relations < SN_COUNT_OF(signs); relations++) {
        if (sn_text_equals(sign, signs[relations])) {
            return relations;
        }
    }
    return 0;
}

static void expect(sn_graph_reader* reader, const char* wanted, sn_text found) {
    sn_graph_refuse(reader, SN_ERROR_SYNTAX, "the condition needs %s where it has \"%s\"", wanted,
                    found.start);
}

// As JSON has them, so that the locale does not matter.
static float read_number(sn_graph_reader* reader, sn_text text) {
    sn_json json;
    sn_status status = sn_json_parse(reader->graph->model->context, text, &json, NULL);
    bool is_number = status == SN_OK && json.values.items[0].type == SN_JSON_NUMBER;
    float value = is_number ? sn_json_get_float(&json, json.values.items) : NAN;
    sn_json_free(&json);
    if (status == SN_ERROR_OUT_OF_MEMORY) {
        sn_graph_refuse(reader, status, "out of memory");
    } else if (!isfinite(value)) {
        expect(reader, "a number such as 0.5", text);
    }
    return value;
}

// Returns the token after the test.
static sn_text read_test(sn_graph_reader* reader, const char** at, sn_graph_test* test) {
    sn_text name = take_token(at);
    bool negated = sn_text_equals(name, "not");
    name = negated ? take_token(at) : name;
    *test = (sn_graph_test){sn_graph_find_parameter(reader->graph, name.start, name.length),
                            negated ? SN_EQUAL : SN_LESS | SN_GREATER, 0.0f};
    if (name.length == 0 || strchr(SIGNS, name.start[0])) {
        expect(reader, "a parameter", name);
    } else if (test->parameter == SN_NONE) {
        sn_graph_refuse(reader, SN_ERROR_BAD_REFERENCE, "there is no parameter \"%.*s\"", (int)name.length,
                        name.start);
    }
    sn_text next = take_token(at);
    if (negated || find_relations(next) == 0) {
        return next;
    }
    test->relations = find_relations(next);
    test->value = read_number(reader, take_token(at));
    return take_token(at);
}

void sn_graph_read_condition(sn_graph_reader* reader, const char* text, sn_graph_transition* transition) {
    if (!text || text[strspn(text, SPACES)] == '\0') {
        return;
    }
    size_t most = 1 + strlen(text) / strlen(" and ");
    sn_graph_test* tests = sn_graph_allocate(reader, text, most, sizeof *tests);
    transition->tests = tests;
    for (bool more = tests != NULL; more;) {
        sn_graph_test test;
        sn_text next = read_test(reader, &text, &test);
        more = sn_text_equals(next, "and");
        if (!more && next.length > 0) {
            expect(reader, "\"and\", or one of < <= > >= == != after a parameter,", next);
        }
        if (reader->status != SN_OK) {
            return;
        }
        tests[transition->test_count++] = test;
        transition->has_trigger |=
            reader->graph->parameters[test.parameter].trigger && test.relations != SN_EQUAL;
    }
}
