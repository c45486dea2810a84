// Generated tangents: worked examples, and MikkTSpace's own answers where they are at hand.
#include "support/test.h"

#include "base/file.h"
#include "base/json.h"

#include <sinew/load.h>

#include <math.h>
#include <stdio.h>

enum {
    MOST_CORNERS = 9
};

typedef struct flat_mesh {
    uint32_t corner_count;
    sn_vec3 positions[MOST_CORNERS]; // facing +Z, with no vertex shared by index
    sn_vec2 uvs[MOST_CORNERS];
} flat_mesh;

static sn_status generate(test_fixture* fixture, const flat_mesh* mesh, uint32_t uv_set, sn_vec4* tangents) {
    static const uint32_t indices[MOST_CORNERS] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    sn_vec3 normals[MOST_CORNERS];
    for (int i = 0; i < MOST_CORNERS; i++) {
        normals[i] = sn_vec3_make(i % 2 ? 0.0f : -0.0f, 0, 1);
    }
    sn_primitive primitive = SN_PRIMITIVE_INIT;
    primitive.vertex_count = primitive.index_count = mesh->corner_count;
    primitive.indices = indices;
    primitive.positions = mesh->positions;
    primitive.normals = normals;
    primitive.uvs[1] = mesh->uvs;
    return sn_primitive_generate_tangents(fixture->context, &primitive, uv_set, tangents, &fixture->error);
}

static void check_tangent(sn_vec4 tangent, float radians, float handedness) {
    assert_vec3_near(sn_vec3_make(tangent.x, tangent.y, tangent.z), cosf(radians), sinf(radians), 0, 1e-6);
    assert_near(tangent.w, handedness, 0);
}

// Two faces share the edge from the origin to +Y. The first has tangent +X; the second's is turned by 45
// degrees.
static const flat_mesh bent = {6,
                               {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 0}, {0, 1, 0}, {-1, 1, 0}},
                               {{0, 0}, {1, 0}, {0, -1}, {0, 0}, {0, -1}, {-1, -2}}};

static void averages_by_angle_across_equal_vertices(void** state) {
    sn_vec4 tangents[MOST_CORNERS];
    assert_ok(*state, generate(*state, &bent, 1, tangents));
    check_tangent(tangents[1], 0, 1);
    check_tangent(tangents[5], SN_PI / 4, 1);
    // At the origin the first face spans 90 degrees and the second 45.
    float blend = atan2f(sqrtf(0.5f), 2 + sqrtf(0.5f));
    check_tangent(tangents[0], blend, 1);
    check_tangent(tangents[3], blend, 1);
}

static void keeps_mirrored_faces_apart(void** state) {
    flat_mesh mirrored = bent;
    mirrored.uvs[5] = (sn_vec2){1, -1};
    sn_vec4 tangents[MOST_CORNERS];
    assert_ok(*state, generate(*state, &mirrored, 1, tangents));
    for (int i = 0; i < 3; i++) {
        check_tangent(tangents[i], 0, 1);
        check_tangent(tangents[3 + i], SN_PI, -1);
    }
}

static void degenerate_faces_borrow_from_their_neighbours(void** state) {
    // A sound face, one whose UVs have no area, and one with two corners in one place.
    static const flat_mesh mesh = {
        9,
        {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 0}, {0, 1, 0}, {-1, 1, 0}, {1, 0, 0}, {1, 0, 0}, {5, 5, 0}},
        {{0, 0}, {0, 1}, {1, 0}, {0, 0}, {1, 0}, {2, 0}, {0, 1}, {0, 1}, {3, 7}}};
    sn_vec4 tangents[MOST_CORNERS];
    assert_ok(*state, generate(*state, &mesh, 1, tangents));
    for (int i = 0; i < MOST_CORNERS; i++) {
        check_tangent(tangents[i], i == 5 || i == 8 ? 0 : SN_PI / 2, 1);
    }
}

static void reports_missing_input_and_memory(void** state) {
    sn_vec4 tangents[MOST_CORNERS];
    assert_status(*state, generate(*state, &bent, 0, tangents), SN_ERROR_INVALID_ARGUMENT);
    assert_status(*state, generate(*state, &bent, 2, tangents), SN_ERROR_INVALID_ARGUMENT);
    for (long count = 0; count < 5; count++) {
        test_fail_allocation(*state, count);
        assert_status(*state, generate(*state, &bent, 1, tangents), SN_ERROR_OUT_OF_MEMORY);
    }
}

static void compare_with_answers(test_fixture* fixture, const sn_primitive* primitive, const sn_json* json) {
    const sn_json_value* answers = sn_json_find(json, json->values.items, "tangents");
    assert_int_equal(sn_json_count_children(answers), primitive->index_count);
    sn_vec4* tangents = sn_alloc(fixture->context, primitive->index_count, sizeof *tangents);
    assert_ok(fixture,
              sn_primitive_generate_tangents(fixture->context, primitive, 0, tangents, &fixture->error));
    const sn_vec4* ours = tangents;
    uint32_t close_count = 0;
    SN_JSON_FOR_EACH (answer, answers) {
        float cosine = ours->x * sn_json_get_float(json, answer + 1) +
                       ours->y * sn_json_get_float(json, answer + 2) +
                       ours->z * sn_json_get_float(json, answer + 3);
        close_count += cosine >= cosf(SN_PI / 180);
        assert_near(ours->w, sn_json_get_float(json, answer + 4), 0);
        ours++;
    }
    print_message("%u of %u corners are within a degree\n", close_count, primitive->index_count);
    assert_true(close_count >= 0.99 * primitive->index_count);
    sn_free(fixture->context, tangents);
}

static void check_reference(test_fixture* fixture, const char* answers_path) {
    sn_file file;
    sn_json json;
    assert_ok(fixture, sn_file_read(fixture->context, answers_path, &file, &fixture->error));
    assert_ok(fixture, sn_json_parse(fixture->context, (sn_text){(char*)file.bytes, file.size}, &json,
                                     &fixture->error));
    sn_text model_name = sn_json_get_string(&json, sn_json_find(&json, json.values.items, "model"));
    char name[256];
    snprintf(name, sizeof name, "models/%.*s", (int)model_name.length, model_name.start);
    test_path path;
    assert_true(test_find_reference(name, &path));
    sn_load_options options = SN_LOAD_OPTIONS_INIT;
    options.skip_images = true;
    sn_model* model;
    assert_ok(fixture, sn_model_load(fixture->context, path.text, &options, &model, &fixture->error));
    compare_with_answers(fixture, sn_model_get_primitive(model, (sn_primitive_id){0}), &json);
    sn_model_release(model);
    sn_json_free(&json);
    sn_free(fixture->context, file.bytes);
}

static void agrees_with_mikktspace(void** state) {
    static const char* const names[] = {"tangents/CesiumMan.json", "tangents/KayKitKnight.json",
                                        "tangents/NormalTangentMirrorTest.json"};
    for (size_t i = 0; i < SN_COUNT_OF(names); i++) {
        test_path path;
        if (!test_find_reference(names[i], &path)) {
            skip();
        }
        check_reference(*state, path.text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(averages_by_angle_across_equal_vertices),
        fixture_test(keeps_mirrored_faces_apart),
        fixture_test(degenerate_faces_borrow_from_their_neighbours),
        fixture_test(reports_missing_input_and_memory),
        fixture_test(agrees_with_mikktspace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
