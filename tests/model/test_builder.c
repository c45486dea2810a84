// The builder: what it copies, what it completes, and what it warns of.
#include "model/draft.h"

#include <sinew/load.h>

#include <string.h>

#define assert_copied(actual, array) assert_memory_equal(actual, array, sizeof(array))

static void check_primitive_copy(const sn_primitive* primitive, const draft* d) {
    assert_copied(primitive->indices, d->indices);
    assert_copied(primitive->positions, d->positions);
    assert_copied(primitive->normals, d->normals);
    assert_copied(primitive->uvs[1], d->uvs);
    assert_copied(primitive->colors, d->colors);
    assert_copied(primitive->joints, d->joints);
    assert_copied(primitive->weights, d->weights);
    assert_copied(primitive->targets[0].positions, d->offsets);
    assert_copied(sn_primitive_find_attribute(primitive, "name")->values, d->heat);
    assert_null(sn_primitive_find_attribute(primitive, "other"));
    assert_null(primitive->tangents);
}

static void copies_all_that_it_is_given(void** state) {
    test_fixture* fixture = *state;
    draft d;
    draft_init(&d);
    sn_builder* builder;
    sn_model* model;
    assert_ok(fixture, sn_builder_create(fixture->context, &builder, &fixture->error));
    draft_add_all(&d, builder);
    memset(&d, 0xff, sizeof d);
    assert_ok(fixture, sn_builder_finish(builder, &model, &fixture->error));

    draft_init(&d);
    assert_memory_equal(sn_model_get_counts(model),
                        (&(sn_model_counts){1, 1, 1, 1, 1, 1, 1, 3, 1, 1, 0, 0, 0, 0}),
                        sizeof(sn_model_counts));
    check_primitive_copy(sn_model_get_primitive(model, (sn_primitive_id){0}), &d);
    assert_copied(sn_model_get_image(model, (sn_image_id){0})->image.pixels, d.pixels);
    assert_copied(sn_model_get_skin(model, (sn_skin_id){0})->joints, d.skin_joints);
    const sn_clip* clip = sn_model_get_clip(model, sn_model_find_clip(model, "name"));
    assert_copied(clip->channels[0].times, d.times);
    assert_true(clip->channels[0].values[3] == 10 && clip->duration == 2);
    const sn_mesh* mesh = sn_model_get_mesh(model, sn_model_find_mesh(model, "name"));
    const sn_model_asset* asset = sn_model_get_asset(model);
    const char* texts[] = {mesh->target_names[0],
                           mesh->extras,
                           clip->extras,
                           asset->generator,
                           asset->copyright,
                           asset->extras,
                           sn_model_get_texture(model, (sn_texture_id){0})->name,
                           sn_model_get_camera(model, (sn_camera_id){0})->name,
                           sn_model_get_scene(model, (sn_scene_id){SN_NONE})->name};
    for (size_t i = 0; i < SN_COUNT_OF(texts); i++) {
        assert_string_equal(texts[i], "name");
    }
    assert_int_equal(sn_model_find_node(model, "name").index, 2);
    assert_int_equal(sn_model_find_material(model, "Name").index, SN_NONE);
    assert_null(sn_model_get_node(model, (sn_node_id){3}));
    assert_null(sn_model_get_warning(model, 0));
    sn_model_release(model);
}

static void fills_in_what_is_left_out(void** state) {
    draft d;
    draft_init(&d);
    d.image.image.pixels = NULL;
    d.mesh.weights = NULL;
    sn_model* model = draft_build(*state, &d);
    const sn_image* board = &sn_model_get_image(model, (sn_image_id){0})->image;
    assert_memory_not_equal(board->pixels, (uint32_t*)board->pixels + board->width - 1, 4);
    assert_memory_equal(&sn_model_get_skin(model, (sn_skin_id){0})->inverse_binds[1], &d.matrix,
                        sizeof d.matrix);
    assert_near(sn_model_get_node(model, (sn_node_id){0})->weights[0], 0, 0);
    assert_string_equal(sn_model_get_node(model, (sn_node_id){0})->name, "");
    assert_near(sn_model_get_material(model, (sn_material_id){SN_NONE})->values.metallic, 1, 0);
    sn_model_release(model);
}

static void keeps_a_matrix_only_for_shear_that_no_clip_moves(void** state) {
    draft d;
    draft_init(&d);
    sn_mat4 sheared = d.matrix;
    sheared.m[4] = 1;
    d.matrix.m[13] = 7;
    d.nodes[0].matrix = &d.matrix;
    d.nodes[1].matrix = d.nodes[2].matrix = &sheared;
    sn_model* model = draft_build(*state, &d);
    assert_null(sn_model_get_node(model, (sn_node_id){0})->matrix);
    assert_vec3_near(sn_model_get_node(model, (sn_node_id){0})->transform.translation, 0, 7, 0, 0);
    assert_memory_equal(sn_model_get_node(model, (sn_node_id){1})->matrix, &sheared, sizeof sheared);
    assert_null(sn_model_get_node(model, (sn_node_id){2})->matrix);
    sn_model_release(model);
}

static void a_scene_holds_each_node_once(void** state) {
    const struct {
        sn_node_id roots[3];
        uint32_t root_count, warning_count;
    } cases[] = {{{{1}}, 1, 0}, {{{1}, {1}}, 2, 1}, {{{2}, {1}, {2}}, 3, 1}};
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        draft d;
        draft_init(&d);
        d.scene.roots = cases[i].roots;
        d.scene.root_count = cases[i].root_count;
        sn_model* model = draft_build(*state, &d);
        const sn_model_scene* scene = sn_model_get_scene(model, (sn_scene_id){0});
        assert_true(scene->root_count == 1 && scene->node_count == 2);
        assert_copied(scene->nodes, d.skin_joints);
        assert_int_equal(sn_model_get_counts(model)->warnings, cases[i].warning_count);
        sn_model_release(model);
    }
}

static void gives_a_deep_chain_a_scene_with_parents_first(void** state) {
    enum {
        DEPTH = 100000
    };
    test_fixture* fixture = *state;
    sn_builder* builder;
    sn_model* model;
    assert_ok(fixture, sn_builder_create(fixture->context, &builder, &fixture->error));
    sn_node node = SN_NODE_INIT;
    for (uint32_t i = 0; i < DEPTH; i++) {
        node.parent.index = i + 1 < DEPTH ? i + 1 : SN_NONE;
        assert_int_equal(sn_builder_add_node(builder, &node).index, i);
    }
    assert_ok(fixture, sn_builder_finish(builder, &model, &fixture->error));
    const sn_model_scene* scene = sn_model_get_scene(model, (sn_scene_id){SN_NONE});
    assert_int_equal(scene->node_count, DEPTH);
    for (uint32_t i = 0; i < DEPTH; i++) {
        assert_int_equal(scene->nodes[i].index, DEPTH - 1 - i);
    }
    sn_model_release(model);
}

static void warns_once_of_each_repair(void** state) {
    test_fixture* fixture = *state;
    draft d;
    draft_init(&d);
    d.nodes[1].transform.rotation = (sn_quat){0, 3, 0, 0};
    d.nodes[2].transform.rotation = (sn_quat){0, 0, 0, 0};
    const float keys[24] = {9, 0, 0, 0, 2, 0, 0, 0, 9, 0, 0, 0, [17] = 4};
    const float repaired[24] = {9, 0, 0, 0, 1, 0, 0, 0, 9, 0, 0, 0, [17] = 1};
    d.channel =
        (sn_channel){.node = {2}, SN_PROPERTY_ROTATION, SN_INTERPOLATION_CUBIC, 2, (float[]){1, 1}, 24, keys};
    sn_model* model = draft_build(fixture, &d);
    assert_near(sn_model_get_node(model, (sn_node_id){1})->transform.rotation.y, 1, 0);
    assert_near(sn_model_get_node(model, (sn_node_id){2})->transform.rotation.w, 1, 0);
    assert_copied(sn_model_get_clip(model, (sn_clip_id){0})->channels[0].values, repaired);
    check_warning(model, 0, SN_WARNING_ROTATION_NORMALIZED, "/nodes/1/rotation");
    check_warning(model, 1, SN_WARNING_KEY_TIMES, "/animations/0/channels/0");
    assert_int_equal(fixture->logged_count, 2);
    sn_model_release(model);
}

static void a_loaders_warning_does_not_hide_the_builders(void** state) {
    test_fixture* fixture = *state;
    const char text[] = "{\"asset\": {\"version\": \"2.0\"}, \"samplers\": [{\"wrapS\": 1}], \"textures\": "
                        "[{\"sampler\": 0}], "
                        "\"nodes\": [{}], \"scenes\": [{\"nodes\": [0, 0]}]}";
    sn_model* model;
    assert_ok(fixture,
              sn_model_load_memory(fixture->context, text, strlen(text), NULL, &model, &fixture->error));
    check_warning(model, 0, SN_WARNING_CONTENT_IGNORED, "/samplers/0/wrapS");
    check_warning(model, 1, SN_WARNING_CONTENT_IGNORED, "/scenes/0/nodes");
    sn_model_release(model);
}

static void warns_of_an_array_without_its_count(void** state) {
    for (int i = 0; i < 2; i++) {
        draft d;
        draft_init(&d);
        *(i == 0 ? &d.primitive.index_count : &d.primitive.influence_count) = 0;
        sn_model* model = draft_build(*state, &d);
        check_warning(model, 0, SN_WARNING_CONTENT_IGNORED, "/meshes/0/primitives/0");
        sn_model_release(model);
    }
}

static void channels_and_keys_that_do_not_exist_are_not_read(void** state) {
    draft d;
    draft_init(&d);
    sn_model* model = draft_build(*state, &d);
    const sn_clip* clip = sn_model_get_clip(model, (sn_clip_id){0});
    assert_int_equal(sn_clip_get_channel(clip, 1).key_count, 0);
    float values[6] = {-1};
    assert_false(sn_clip_read_keys(clip, 1, 0, 0, values));
    assert_false(sn_clip_read_keys(clip, 0, 1, 2, values));
    assert_false(sn_clip_read_keys(clip, 0, SN_NONE, 2, values));
    assert_near(values[0], -1, 0);
    assert_true(sn_clip_read_keys(clip, 0, 1, 1, values));
    assert_near(values[0], 10, 0);
    sn_model_release(model);
}

static void survives_each_allocation_failing(void** state) {
    // Large arrays get blocks of their own, so that each copy of one can fail.
    enum {
        VERTICES = 3000
    };
    static sn_vec4 zeros[VERTICES];
    static sn_vec3 positions[VERTICES], normals[VERTICES];
    static sn_vec2 uvs[VERTICES];
    test_fixture* fixture = *state;
    draft d;
    draft_init(&d);
    d.primitive.vertex_count = VERTICES;
    d.primitive.positions = d.target.positions = memcpy(positions, d.positions, sizeof d.positions);
    d.primitive.normals = memcpy(normals, d.normals, sizeof d.normals);
    d.primitive.uvs[0] = d.primitive.uvs[1] = memcpy(uvs, d.uvs, sizeof d.uvs);
    d.primitive.colors = zeros;
    d.primitive.weights = d.attribute.values = (float*)zeros;
    d.primitive.joints = (uint16_t*)zeros;
    d.material.maps[SN_MAP_NORMAL].texture.index = 0;
    d.times[0] = -1;

    long before = fixture->allocation_count;
    sn_model_release(draft_build(fixture, &d));
    long needed = fixture->allocation_count - before;
    assert_true(needed > 30);
    for (long i = 0; i < needed; i++) {
        sn_model* model;
        test_fail_allocation(fixture, i);
        assert_status(fixture, draft_try_build(fixture, &d, &model), SN_ERROR_OUT_OF_MEMORY);
        assert_null(model);
        assert_int_equal(sn_context_get_live_bytes(fixture->context), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(copies_all_that_it_is_given),
        fixture_test(fills_in_what_is_left_out),
        fixture_test(keeps_a_matrix_only_for_shear_that_no_clip_moves),
        fixture_test(a_scene_holds_each_node_once),
        fixture_test(gives_a_deep_chain_a_scene_with_parents_first),
        fixture_test(warns_once_of_each_repair),
        fixture_test(a_loaders_warning_does_not_hide_the_builders),
        fixture_test(warns_of_an_array_without_its_count),
        fixture_test(channels_and_keys_that_do_not_exist_are_not_read),
        fixture_test(survives_each_allocation_failing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
