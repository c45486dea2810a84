// Loading all but meshes: materials, nodes, skins, cameras, scenes and animations.
#include "formats/document.h"

#include <stdio.h>

static const test_document no_data;

static void reads_materials_and_samplers(void** state) {
    sn_model* model = test_load(
        *state, &no_data,
        "'samplers': [{'magFilter': 9728, 'minFilter': 9985, 'wrapS': 33071, 'wrapT': 33648}, {'minFilter': "
        "9728, 'wrapS': -1}], "
        "'textures': [{'sampler': 0}, {'sampler': 1}, {'name': null}], "
        "'materials': [{'name': 'gl\\u00e4s', 'alphaMode': 'MASK', 'alphaCutoff': 0.125, 'doubleSided': "
        "true, 'emissiveFactor': [5, 6, 7], "
        "'pbrMetallicRoughness': {'baseColorFactor': [1, 2, 3, 4], 'metallicFactor': 0.5, 'roughnessFactor': "
        "0.25, "
        "'baseColorTexture': {'index': 2, 'texCoord': 1}, 'metallicRoughnessTexture': {'index': 1}}, "
        "'normalTexture': {'index': 0, 'scale': 8}, 'occlusionTexture': {'index': 1, 'strength': 9}}, {}]");
    assert_values(&sn_model_get_texture(model, (sn_texture_id){0})->sampler, sn_sampler,
                  {SN_FILTER_NEAREST, SN_FILTER_LINEAR, SN_FILTER_NEAREST, SN_WRAP_CLAMP, SN_WRAP_MIRROR});
    assert_values(&sn_model_get_texture(model, (sn_texture_id){1})->sampler, sn_sampler,
                  {SN_FILTER_LINEAR, SN_FILTER_NEAREST, SN_FILTER_NONE, SN_WRAP_REPEAT, SN_WRAP_REPEAT});
    assert_int_equal(sn_model_get_texture(model, (sn_texture_id){2})->image.index, SN_NONE);
    test_check_warning(model, 1, SN_WARNING_CONTENT_IGNORED, "/samplers/1/wrapS");

    const sn_material* material = sn_model_get_material(model, sn_model_find_material(model, "gläs"));
    assert_true(material->double_sided && material->alpha_mode == SN_ALPHA_MASK);
    assert_values(&material->values, float, 1, 2, 3, 4, 5, 6, 7, 0.5f, 0.25f, 8, 9, 0.125f);
    assert_values(material->maps, sn_material_map, {{2}, 1}, {{1}, 0}, {{0}, 0}, {{1}, 0}, {{SN_NONE}, 0});
    assert_values(&sn_model_get_material(model, (sn_material_id){1})->values, sn_material_values,
                  SN_MATERIAL_VALUES_INIT);
    sn_model_release(model);
}

static void reads_nodes_and_scenes(void** state) {
    sn_model* model = test_load(
        *state, &no_data,
        "'scene': 1, 'scenes': [{}, {'name': 'main', 'nodes': [1]}], 'extras': {'unit': 'm'}, 'nodes': ["
        "{'matrix': [2,0,0,0, 0,2,0,0, 0,0,2,0, 7,8,9,1], 'extras': {'a': [1, '}']}}, "
        "{'children': [2, 0], 'translation': [1, 2, 3], 'rotation': [0, 1, 0, 0], 'scale': [4, 5, 6]}, "
        "{'matrix': [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1], 'translation': [3, 2, 1]}]");
    const sn_node* child = sn_model_get_node(model, (sn_node_id){0});
    assert_int_equal(child->parent.index, 1);
    assert_vec3_near(child->transform.translation, 7, 8, 9, 0);
    assert_vec3_near(child->transform.scale, 2, 2, 2, 1e-6);
    assert_string_equal(child->extras, "{\"a\": [1, \"}\"]}");
    assert_values(&sn_model_get_node(model, child->parent)->transform, float, 1, 2, 3, 0, 1, 0, 0, 4, 5, 6);
    assert_vec3_near(sn_model_get_node(model, (sn_node_id){2})->transform.translation, 3, 2, 1, 0);
    const sn_model_scene* scene = sn_model_get_scene(model, (sn_scene_id){SN_NONE});
    assert_string_equal(scene->name, "main");
    assert_int_equal(scene->node_count, 3);
    assert_string_equal(sn_model_get_asset(model)->extras, "{\"unit\": \"m\"}");
    sn_model_release(model);
}

static void reads_cameras_and_skins(void** state) {
    test_document document = {0};
    test_add_view(&document, TEST_FLOATS(MAT4, 2), (float[32]){2, 0, 0, 0, 0, 3}, 32 * sizeof(float), 0);
    sn_model* model = test_load(
        *state, &document,
        "'cameras': [{'type': 'perspective', 'perspective': {'yfov': 0.5, 'znear': 2, 'aspectRatio': 3}}, "
        "{'type': 'orthographic', 'orthographic': {'xmag': 4, 'ymag': 5, 'znear': 0, 'zfar': 6}}], "
        "'skins': [{'joints': [1], 'skeleton': 0, 'inverseBindMatrices': 0}], 'nodes': [{'camera': 1, "
        "'skin': 0}, {}]");
    const sn_camera* camera = sn_model_get_camera(model, (sn_camera_id){0});
    assert_values(((float[]){camera->fov_y, camera->aspect, camera->z_near, camera->z_far}), float, 0.5f, 3,
                  2, 0);
    const sn_node* node = sn_model_get_node(model, (sn_node_id){0});
    camera = sn_model_get_camera(model, node->camera);
    assert_int_equal(camera->projection, SN_ORTHOGRAPHIC);
    assert_values(((float[]){camera->half_size.x, camera->half_size.y, camera->z_far}), float, 4, 5, 6);
    const sn_skin* skin = sn_model_get_skin(model, node->skin);
    assert_true(skin->joint_count == 1 && skin->joints[0].index == 1);
    assert_values(skin->inverse_binds, float, 2, 0, 0, 0, 0, 3);
    sn_model_release(model);
}

static void reads_animations(void** state) {
    test_document document = test_make_triangle();
    test_add_values(&document, TEST_FLOATS(SCALAR, 3), float, 0, 1, 2.5f);
    test_add_values(&document, "'componentType': 5122, 'normalized': true, 'type': 'VEC4', 'count': 3",
                    int16_t, 0, 0, 0, 32767, 0, -32768, 0, 0, 32767, 0, 0, 32767);
    test_add_accessor(&document, "'bufferView': 1, " TEST_FLOATS(SCALAR, 1));
    sn_model* model = test_load(
        *state, &document,
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'targets': [{}]}]}], 'nodes': [{'mesh': "
        "0}, {}], "
        "'animations': [{'name': 'Run', 'samplers': [{'input': 1, 'output': 0, 'interpolation': 'STEP'}, "
        "{'input': 1, 'output': 1}, "
        "{'input': 1, 'output': 2}, {'input': 3, 'output': 2, 'interpolation': 'CUBICSPLINE'}], 'channels': ["
        "{'sampler': 0, 'target': {'node': 1, 'path': 'scale'}}, {'sampler': 1, 'target': {'node': 0, "
        "'path': 'weights'}}, "
        "{'sampler': 2, 'target': {'node': 0, 'path': 'rotation'}}, {'sampler': 3, 'target': {'node': 1, "
        "'path': 'rotation'}}, "
        "{'sampler': 1, 'target': {'path': 'pointer', 'extensions': {}}}, {'sampler': 1, 'target': {'node': "
        "1, 'path': 'weights'}}]}]");
    const sn_clip* clip = sn_model_get_clip(model, sn_model_find_clip(model, "Run"));
    assert_int_equal(clip->channel_count, 4);
    assert_near(clip->duration, 2.5, 0);
    const sn_channel* channels = clip->channels;
    assert_true(channels[0].node.index == 1 && channels[0].property == SN_PROPERTY_SCALE);
    assert_int_equal(channels[0].interpolation, SN_INTERPOLATION_STEP);
    assert_int_equal(channels[1].property, SN_PROPERTY_WEIGHTS);
    assert_values(channels[1].values, float, 0, 1, 2.5f);
    assert_ptr_equal(channels[0].times, channels[2].times);
    // The same numbers are a key of one channel and a tangent, which must keep its length, of another.
    assert_near(channels[2].values[8], 0.70710678, 1e-6);
    assert_values(channels[3].values, float, 0, 0, 0, 1, 0, -1, 0, 0, 1, 0, 0, 1);
    assert_string_equal(sn_model_get_warning(model, 0)->pointer, "/animations/0/channels/5/target");
    sn_model_release(model);
}

static void warns_of_each_optional_extension(void** state) {
    sn_model* model = test_load(*state, &no_data, "'extensionsUsed': ['ACME_a', 'ACME_b']");
    test_check_warning(model, 2, SN_WARNING_EXTENSION_IGNORED, "/extensionsUsed/1");
    assert_non_null(strstr(sn_model_get_warning(model, 1)->message, "ACME_b"));
    sn_model_release(model);
}

static void passes_over_a_byte_order_mark_and_padding(void** state) {
    sn_model* model;
    test_bytes file =
        test_make_json("\xef\xbb\xbf {'asset': {'version': '2.1', 'generator': 'G', 'copyright': 'C'}}");
    assert_ok(*state, test_try_load(*state, &file, NULL, &model));
    assert_string_equal(sn_model_get_asset(model)->generator, "G");
    assert_string_equal(sn_model_get_asset(model)->copyright, "C");
    test_check_warning(model, 1, SN_WARNING_CONTENT_IGNORED, "");
    sn_model_release(model);

    file = test_make_glb(&no_data, "'nodes': [{}]");
    file.size += 5;
    assert_ok(*state, test_try_load(*state, &file, NULL, &model));
    test_check_warning(model, 1, SN_WARNING_CONTENT_IGNORED, "");
    sn_model_release(model);
}

typedef struct progress_log {
    char text[128];
} progress_log;

static void log_progress(void* user, sn_load_stage stage, float fraction) {
    progress_log* log = user;
    size_t length = strlen(log->text);
    snprintf(log->text + length, sizeof log->text - length, "%d:%g ", (int)stage, fraction);
}

static void progress_is_told_stage_by_stage(void** state) {
    test_fixture* fixture = *state;
    test_document document = test_make_triangle();
    test_bytes png = test_make_png(fixture, 1);
    test_add_view(&document, NULL, png.start, png.size, 0);
    test_bytes file =
        test_make_glb(&document, "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]},"
                                 "           {'primitives': [{'attributes': {'POSITION': 0}}]}],"
                                 "'animations': [{'samplers': [], 'channels': []}],"
                                 "'images': [{'bufferView': 1, 'mimeType': 'image/png'}]");
    progress_log log = {""};
    sn_load_options options = SN_LOAD_OPTIONS_INIT;
    options.progress = (sn_load_progress){log_progress, &log};
    assert_ok(fixture, test_try_load(fixture, &file, &options, NULL));
    assert_string_equal(log.text, "0:0 1:0 1:0.5 2:0 3:0 4:0 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(progress_is_told_stage_by_stage),
        fixture_test(reads_materials_and_samplers),
        fixture_test(reads_nodes_and_scenes),
        fixture_test(reads_cameras_and_skins),
        fixture_test(reads_animations),
        fixture_test(warns_of_each_optional_extension),
        fixture_test(passes_over_a_byte_order_mark_and_padding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
