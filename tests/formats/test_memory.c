// The peak of memory while loading: under 1.5 times the model, plus the file.
#include "formats/document.h"

#include "base/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <turbojpeg.h>

// For the JSON's pages, and the spare room in arenas.
#define FIXED_BYTES (640 << 10)

#define MANY 16000

typedef struct growing_text {
    FILE* stream;
    char* start;
    size_t size;
} growing_text;

// Writes the items of an array, each with its index in place of a #.
static void repeat(growing_text* text, const char* before, uint32_t count, const char* item,
                   const char* after) {
    fputs(before, text->stream);
    for (uint32_t i = 0; i < count; i++) {
        const char* mark = strchr(item, '#');
        fprintf(text->stream, "%s%.*s", i > 0 ? "," : "", (int)strcspn(item, "#"), item);
        if (mark) {
            fprintf(text->stream, "%u%s", i, mark + 1);
        }
    }
    fputs(after, text->stream);
}

// Its one buffer holds zeros.
static void begin(growing_text* text, uint32_t buffer_size) {
    text->stream = open_memstream(&text->start, &text->size);
    fprintf(text->stream, "{" TEST_ASSET ",'buffers':[{'byteLength':%u,'uri':'data:;base64,", buffer_size);
    for (uint32_t i = 0; i < buffer_size; i += 3) {
        fputs("AAAA", text->stream);
    }
    fputs("'}],", text->stream);
}

static void end(test_fixture* fixture, growing_text* text) {
    fputs("}", text->stream);
    fclose(text->stream);
    for (char* quote = text->start; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    assert_int_equal(sn_file_write(test_get_path(fixture, "a.gltf").text, text->start, text->size, NULL),
                     SN_OK);
    free(text->start);
}

static sn_model* load_within_bound(test_fixture* fixture, size_t file_size) {
    size_t before = fixture->live_bytes;
    fixture->peak_bytes = before;
    sn_model* model;
    assert_ok(fixture, sn_model_load(fixture->context, test_get_path(fixture, "a.gltf").text, NULL, &model,
                                     &fixture->error));
    size_t model_size = fixture->live_bytes - before;
    assert_in_range(fixture->peak_bytes - before, model_size, model_size * 3 / 2 + file_size + FIXED_BYTES);
    return model;
}

static void holds_for_many_tiny_clips(void** state) {
    growing_text text;
    begin(&text, 12);
    repeat(&text, "'bufferViews':[", MANY + 1, "{'buffer':0,'byteLength':12}", "],");
    repeat(&text, "'accessors':[", MANY, "{'bufferView':#,'componentType':5126,'type':'VEC3','count':1}",
           ",{'componentType':5126,'type':'SCALAR','count':1}],");
    repeat(&text, "'nodes':[{}],'animations':[", MANY,
           "{'samplers':[{'input':16000,'output':#}],'channels':[{'sampler':0,'target':{'node':0,'path':'"
           "scale'}}]}",
           "]");
    end(*state, &text);
    sn_model* model = load_within_bound(*state, text.size);
    assert_int_equal(sn_model_get_counts(model)->clips, MANY);
    sn_model_release(model);
}

static void holds_for_many_nodes_in_one_clip(void** state) {
    growing_text text;
    begin(&text, 12);
    fputs("'accessors':[{'componentType':5126,'type':'SCALAR','count':1},"
          "{'componentType':5126,'type':'VEC3','count':1}],",
          text.stream);
    repeat(&text, "'nodes':[", MANY, "{'name':'n#','translation':[1,2,3],'scale':[1,1,1]}", "],");
    repeat(&text, "'scenes':[{'nodes':[", MANY, "#", "]}],");
    repeat(&text, "'animations':[{'samplers':[", MANY, "{'input':0,'output':1}", "],");
    repeat(&text, "'channels':[", MANY, "{'sampler':0,'target':{'node':#,'path':'scale'}}", "]}]");
    end(*state, &text);
    sn_model* model = load_within_bound(*state, text.size);
    assert_string_equal(sn_model_get_node(model, (sn_node_id){MANY - 1})->name, "n15999");
    assert_int_equal(sn_model_get_clip(model, (sn_clip_id){0})->channels[MANY - 1].node.index, MANY - 1);
    sn_model_release(model);
}

static void holds_for_an_embedded_buffer(void** state) {
    growing_text text;
    begin(&text, 3600000);
    fputs("'bufferViews':[{'buffer':0,'byteLength':3600000}],"
          "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':300000},"
          "{'componentType':5123,'type':'SCALAR','count':3}],"
          "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}]",
          text.stream);
    end(*state, &text);
    sn_model_release(load_within_bound(*state, text.size));
}

static void holds_while_tangents_are_generated(void** state) {
    enum {
        SIDE = 200
    };
    static struct {
        float vertices[SIDE * SIDE][8];
        uint16_t indices[(SIDE - 1) * (SIDE - 1)][6];
    } grid;
    for (uint32_t i = 0, cell = 0; i < SIDE * SIDE; i++) {
        uint32_t column = i % SIDE, row = i / SIDE;
        float x = (float)column, y = (float)row;
        memcpy(grid.vertices[i], (float[]){x, y, 0, 0, 0, 1, x, y}, sizeof grid.vertices[i]);
        static const uint32_t offsets[6] = {0, 1, SIDE, 1, SIDE + 1, SIDE};
        for (size_t corner = 0; column < SIDE - 1 && row < SIDE - 1 && corner < 6; corner++) {
            grid.indices[cell][corner] = (uint16_t)(i + offsets[corner]);
            cell += corner == 5;
        }
    }
    test_bytes json = test_make_json(
        "{" TEST_ASSET ", 'buffers': [{'uri': 'a.bin', 'byteLength': 1755212}], 'bufferViews': ["
        "{'buffer': 0, 'byteLength': 1280000, 'byteStride': 32}, {'buffer': 0, 'byteLength': 1755212}],"
        "'accessors': [{'bufferView': 0, " TEST_FLOATS(
            VEC3, 40000) "},"
                         "{'bufferView': 0, 'byteOffset': 12, " TEST_FLOATS(
                             VEC3,
                             40000) "},"
                                    "{'bufferView': 0, 'byteOffset': 24, " TEST_FLOATS(
                                        VEC2,
                                        40000) "},"
                                               "{'bufferView': 1, 'byteOffset': 1280000, 'componentType': "
                                               "5123, 'type': 'SCALAR', 'count': 237606}],"
                                               "'textures': [{}], 'materials': [{'normalTexture': {'index': "
                                               "0}}], 'meshes': [{'primitives': ["
                                               "{'attributes': {'POSITION': 0, 'NORMAL': 1, 'TEXCOORD_0': "
                                               "2}, 'indices': 3, 'material': 0}]}]}");
    assert_int_equal(sn_file_write(test_get_path(*state, "a.bin").text, &grid, sizeof grid, NULL), SN_OK);
    assert_int_equal(sn_file_write(test_get_path(*state, "a.gltf").text, json.start, json.size, NULL), SN_OK);
    sn_model* model = load_within_bound(*state, json.size + sizeof grid);
    const sn_primitive* primitive = sn_model_get_primitive(model, (sn_primitive_id){0});
    assert_int_equal(primitive->vertex_count, SIDE * SIDE);
    assert_near(primitive->tangents[SIDE + 1].x, 1, 1e-6);
    sn_model_release(model);
}

// libjpeg's own allocations are not seen here, but the coefficients come from the context.
static void holds_for_a_progressive_jpeg(void** state) {
    enum {
        SIDE = 1001
    };
    uint8_t* pixels = calloc(SIDE * SIDE, 3);
    uint8_t* jpeg = NULL;
    unsigned long size = 0;
    tjhandle encoder = tjInitCompress();
    assert_int_equal(tjCompress2(encoder, pixels, SIDE, 0, SIDE, TJPF_RGB, &jpeg, &size, TJSAMP_444, 90,
                                 TJFLAG_PROGRESSIVE),
                     0);
    assert_int_equal(sn_file_write(test_get_path(*state, "a.jpg").text, jpeg, size, NULL), SN_OK);
    tjFree(jpeg);
    tjDestroy(encoder);
    free(pixels);
    growing_text text;
    begin(&text, 3);
    fputs("'images':[{'uri':'a.jpg'}]", text.stream);
    end(*state, &text);
    sn_model* model = load_within_bound(*state, text.size + size);
    assert_int_equal(sn_model_get_image(model, (sn_image_id){0})->image.width, SIDE);
    sn_model_release(model);
}

// The buffer has been decoded over its own text by the time that the fault is found.
static void places_a_syntax_error_late_in_a_long_document(void** state) {
    test_fixture* fixture = *state;
    growing_text text;
    begin(&text, 12);
    repeat(&text, "'nodes':[", MANY, "{}", ",\n{'name' 1}]");
    end(fixture, &text);
    sn_model* model;
    assert_status(
        fixture,
        sn_model_load(fixture->context, test_get_path(fixture, "a.gltf").text, NULL, &model, &fixture->error),
        SN_ERROR_SYNTAX);
    assert_int_equal(fixture->error.line, 2);
    assert_int_equal(fixture->error.column, 9);
}

static void survives_each_failed_allocation_between_pages(void** state) {
    test_fixture* fixture = *state;
    growing_text text;
    begin(&text, 12);
    repeat(&text, "'nodes':[", 2 * MANY, "{}", "],");
    repeat(&text, "'extras':{'nodes':[", MANY, "0", "]}");
    end(fixture, &text);
    sn_model* model = NULL;
    for (long count = 0; !model; count++) {
        test_fail_allocation(fixture, count);
        sn_status status =
            sn_model_load(fixture->context, test_get_path(fixture, "a.gltf").text, NULL, &model, NULL);
        assert_int_equal(status, model ? SN_OK : SN_ERROR_OUT_OF_MEMORY);
    }
    sn_model_release(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(holds_for_many_tiny_clips),
        fixture_test(holds_for_many_nodes_in_one_clip),
        fixture_test(holds_for_an_embedded_buffer),
        fixture_test(holds_while_tangents_are_generated),
        fixture_test(holds_for_a_progressive_jpeg),
        fixture_test(places_a_syntax_error_late_in_a_long_document),
        fixture_test(survives_each_failed_allocation_between_pages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
