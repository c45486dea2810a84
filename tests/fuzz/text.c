// Fuzzes the readers of small texts: JSON, whose numbers must agree with the C library's, and the conditions
// of an animation graph.
#include "fuzz/fuzz.h"

#include "base/json.h"

#include <sinew/builder.h>
#include <sinew/graph.h>

// `text` ends with a zero.
static void check_value(const sn_json* json, const sn_json_value* value, const char* text) {
    char pointer[64];
    sn_json_get_pointer(json, value, pointer, sizeof pointer);
    sn_text source = sn_json_get_source(json, value);
    fuzz_require(source.length > 0 && value->offset + source.length <= json->text.length);
    if (value->type == SN_JSON_NUMBER) {
        fuzz_require(sn_json_get_double(json, value) == strtod(text + value->offset, NULL));
        fuzz_require(sn_json_get_float(json, value) == strtof(text + value->offset, NULL));
    } else if (value->type == SN_JSON_STRING) {
        fuzz_require(sn_json_get_string(json, value).length <= source.length - 2);
    }
}

static void read_condition(sn_context* context, const char* text) {
    sn_builder* builder;
    sn_model* model;
    fuzz_require(sn_builder_create(context, &builder, NULL) == SN_OK);
    sn_clip clip = SN_CLIP_INIT;
    clip.name = "idle";
    sn_builder_add_clip(builder, &clip);
    fuzz_require(sn_builder_finish(builder, &model, NULL) == SN_OK);

    sn_parameter parameters[] = {{.name = "x"}, {.name = "go", .trigger = true}};
    sn_state states[] = {{.name = "first", .clip = "idle"}, {.name = "second", .clip = "idle"}};
    sn_transition transition = {.from = "first", .to = "second", .when = text};
    sn_graph_options options = SN_GRAPH_OPTIONS_INIT;
    options.parameter_count = SN_COUNT_OF(parameters);
    options.parameters = parameters;
    options.layer_count = 1;
    options.layers = &(sn_anim_layer){.state_count = SN_COUNT_OF(states),
                                      .states = states,
                                      .transition_count = 1,
                                      .transitions = &transition};
    sn_graph* graph;
    sn_status status = sn_graph_create(model, &options, &graph, NULL);
    fuzz_require(status == SN_OK || status == SN_ERROR_SYNTAX || status == SN_ERROR_BAD_REFERENCE);
    fuzz_require(status == SN_OK || strcmp(text, "x") != 0); // or nothing here would reach a condition
    sn_graph_release(graph);
    sn_model_release(model);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    sn_context* context = fuzz_create_context();
    char* text = sn_alloc_zeroed(context, size + 1, 1);
    fuzz_require(text != NULL);
    memcpy(text, data, size);
    sn_json json;
    if (sn_json_parse(context, (sn_text){(const char*)data, size}, &json, NULL) == SN_OK) {
        for (uint32_t i = 0; i < json.values.count; i++) {
            check_value(&json, &json.values.items[i], text);
        }
    }
    sn_json_free(&json);
    read_condition(context, text);
    sn_free(context, text);
    fuzz_destroy_context(context);
    return 0;
}
