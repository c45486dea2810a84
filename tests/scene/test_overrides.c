// An instance's own meshes, materials and values.
#include "scene/set.h"

#include <math.h>

static const sn_node_id first_node = {0};
static const sn_mesh_id first_mesh = {0};
static const sn_material_id first_material = {0};

static const sn_frame_shape* get_shape(const set* s, uint32_t draw) {
    return &s->frame->shapes.items[s->frame->draws.items[draw].shape];
}

static float get_roughness(const set* s, uint32_t instance) {
    return s->frame->values.items[s->frame->instances.items[instance].values].roughness;
}

static void a_mesh_is_replaced_hidden_and_restored(void** state) {
    set* s = *state;
    set_place(s, s->skinned, make_translation(0, 0, 0));
    sn_entity entity = set_place(s, s->skinned, make_translation(0, 0, 0));
    set_play(s, entity, 1, 0, true);
    draft d;
    draft_init(&d);
    d.positions[2].y = 7;
    sn_model* tall = draft_build(s->fixture, &d);
    assert_ok(s->fixture, sn_scene_override_mesh(s->scene, entity, first_node, tall, first_mesh, s->error));
    sn_model_release(tall);
    set_extract(s, 2, 2);
    assert_true(get_shape(s, 1)->model == tall && get_shape(s, 1)->material_model == tall &&
                get_shape(s, 1)->skinned);
    assert_vec3_near(sn_scene_get_bounds(s->scene, entity).max, 6, 7, 0, 1e-3);

    assert_ok(s->fixture, sn_scene_override_mesh(s->scene, entity, first_node, s->rigid,
                                                 (sn_mesh_id){SN_NONE}, s->error));
    set_extract(s, 1, 1);
    assert_true(sn_box_is_empty(sn_scene_get_bounds(s->scene, entity)));
    assert_ok(s->fixture, sn_scene_override_mesh(s->scene, entity, first_node, NULL, first_mesh, s->error));
    set_extract(s, 2, 1);
}

static void materials_split_a_draw_and_values_do_not(void** state) {
    set* s = *state;
    set_place(s, s->rigid, make_translation(0, 0, 0));
    sn_entity entity = set_place(s, s->rigid, make_translation(1, 0, 0));
    sn_material_values values = SN_MATERIAL_VALUES_INIT;
    values.roughness = 0.25f;
    assert_ok(s->fixture, sn_scene_override_values(s->scene, entity, first_material, &values, s->error));
    set_extract(s, 2, 1);
    assert_true(get_roughness(s, 0) == 1 && get_roughness(s, 1) == 0.25f);

    assert_ok(s->fixture, sn_scene_override_material(s->scene, entity, first_material, s->glass,
                                                     first_material, s->error));
    set_extract(s, 2, 2);
    assert_true(get_shape(s, 1)->model == s->rigid && get_shape(s, 1)->material_model == s->glass);
    assert_near(get_roughness(s, 1), 0.25, 0);

    assert_ok(s->fixture,
              sn_scene_override_material(s->scene, entity, first_material, NULL, first_material, s->error));
    assert_ok(s->fixture, sn_scene_override_values(s->scene, entity, first_material, NULL, s->error));
    set_extract(s, 2, 1);
    assert_near(get_roughness(s, 1), 1, 0);
}

static void refuses_what_does_not_fit(void** state) {
    set* s = *state;
    sn_entity entity = set_place(s, s->skinned, make_translation(0, 0, 0));
    draft d;
    draft_init(&d);
    d.nodes[0].skin.index = SN_NONE;
    d.joints[0][0] = 2;
    sn_model* needs_three_joints = draft_build(s->fixture, &d);
    assert_status(
        s->fixture,
        sn_scene_override_mesh(s->scene, entity, first_node, needs_three_joints, first_mesh, s->error),
        SN_ERROR_COUNT_MISMATCH);
    sn_model_release(needs_three_joints);

    d.material.values.alpha_cutoff = NAN;
    const sn_status refusals[] = {
        sn_scene_override_mesh(s->scene, entity, (sn_node_id){3}, s->rigid, first_mesh, NULL),
        sn_scene_override_mesh(s->scene, entity, first_node, s->rigid, (sn_mesh_id){1}, NULL),
        sn_scene_override_material(s->scene, entity, (sn_material_id){1}, s->glass, first_material, NULL),
        sn_scene_override_material(s->scene, entity, first_material, s->glass, (sn_material_id){1}, NULL),
        sn_scene_override_values(s->scene, entity, first_material, &d.material.values, NULL),
    };
    for (size_t i = 0; i < SN_COUNT_OF(refusals); i++) {
        assert_int_equal(refusals[i], SN_ERROR_INVALID_ARGUMENT);
    }
    set_extract(s, 1, 1);
    assert_true(get_shape(s, 0)->model == s->skinned && get_shape(s, 0)->material_model == s->skinned);
}

static void an_override_without_memory_changes_nothing(void** state) {
    set* s = *state;
    const sn_node_id bare_node = {2};
    for (long attempt = 0; attempt <= 2; attempt++) {
        sn_entity entity = set_place(s, s->rigid, make_translation(0, 0, 0));
        test_fail_allocation(s->fixture, 0);
        assert_int_equal(
            sn_scene_override_material(s->scene, entity, first_material, s->glass, first_material, NULL),
            SN_ERROR_OUT_OF_MEMORY);
        test_fail_allocation(s->fixture, attempt);
        assert_status(s->fixture,
                      sn_scene_override_mesh(s->scene, entity, bare_node, s->glass, first_mesh, s->error),
                      attempt < 2 ? SN_ERROR_OUT_OF_MEMORY : SN_OK);
        test_fail_allocation(s->fixture, -1);
        set_extract(s, 1, attempt < 2 ? 1 : 2);
        assert_ptr_equal(get_shape(s, 0)->material_model, s->rigid);
        sn_scene_remove(s->scene, entity);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        set_test(a_mesh_is_replaced_hidden_and_restored),
        set_test(materials_split_a_draw_and_values_do_not),
        set_test(refuses_what_does_not_fit),
        set_test(an_override_without_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
