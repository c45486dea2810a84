// Quick bounds: they hold every posed vertex, and are tight where they can be.
#include "anim/poser.h"

static const sn_primitive_id first_primitive = {0};

static void assert_inside(sn_box box, sn_vec3 point) {
    sn_box grown = sn_box_add_point(box, point);
    assert_memory_equal(&grown, &box, sizeof box);
}

static void check_vertices(const poser* subject, const float* weights) {
    const sn_primitive* primitive = sn_model_get_primitive(subject->model, first_primitive);
    sn_box rigid = sn_model_bound_primitive(subject->model, first_primitive, subject->world, false, weights);
    sn_box skinned =
        sn_model_bound_primitive(subject->model, first_primitive, subject->palette, true, weights);
    for (size_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
        sn_vec3 position = primitive->positions[vertex];
        for (uint32_t target = 0; weights && target < primitive->target_count; target++) {
            const sn_vec3* offsets = primitive->targets[target].positions;
            position =
                offsets ? sn_vec3_add(position, sn_vec3_scale(offsets[vertex], weights[target])) : position;
        }
        assert_inside(rigid, sn_mat4_transform_point(subject->world, position));
        sn_vec3 sum = {0};
        for (size_t index = vertex * primitive->influence_count;
             index < (vertex + 1) * primitive->influence_count; index++) {
            sn_vec3 moved = sn_mat4_transform_point(&subject->palette[primitive->joints[index]], position);
            sum = sn_vec3_add(sum, sn_vec3_scale(moved, primitive->weights[index]));
        }
        assert_inside(skinned, sum);
    }
}

static void every_posed_vertex_is_inside(void** state) {
    uint64_t seed = 10;
    for (uint32_t model = 0; model < 200; model++) {
        poser subject = poser_create(*state, make_random_model(*state, &seed), SN_ANIM_FASTEST);
        for (uint32_t clip = 0; clip < RANDOM_CLIPS; clip++) {
            sn_pose_sample(subject.pose, (sn_clip_id){clip}, pick_random_time(&seed));
            poser_update(&subject, NULL);
            check_vertices(&subject, NULL);
            check_vertices(&subject, sn_pose_get_weights(subject.pose, (sn_node_id){0}));
        }
        sn_model_release(subject.model);
        poser_destroy(&subject);
    }
}

// Each corner follows a joint of its own, and the one target lifts the last corner.
static const sn_model* make_triangle(test_fixture* fixture) {
    const sn_morph_target target = {.positions = (const sn_vec3[]){{0, 0, 0}, {0, 0, 0}, {0, 0, 1}}};
    sn_primitive primitive = SN_PRIMITIVE_INIT;
    primitive.vertex_count = 3;
    primitive.positions = (const sn_vec3[]){{0, 0, 0}, {2, 0, 0}, {0, 1, 0}};
    primitive.target_count = 1;
    primitive.targets = &target;
    primitive.influence_count = 1;
    primitive.joints = (const uint16_t[]){0, 1, 3};
    primitive.weights = (const float[]){1, 1, 1};
    sn_builder* builder = start_model(fixture);
    sn_builder_add_primitive(builder, &primitive);
    return finish_model(fixture, builder);
}

static void a_rigid_box_is_tight_for_either_sign_of_weight(void** state) {
    const sn_model* model = make_triangle(*state);
    const sn_mat4 turned = {{0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1}};
    sn_box raised = sn_model_bound_primitive(model, first_primitive, &turned, false, (const float[]){2.0f});
    assert_vec3_near(raised.min, 4, 0, 0, 1e-5);
    assert_vec3_near(raised.max, 5, 2, 2, 1e-5);
    sn_box lowered = sn_model_bound_primitive(model, first_primitive, &turned, false, (const float[]){-3.0f});
    assert_vec3_near(lowered.min, 4, 0, -3, 1e-5);
    assert_vec3_near(lowered.max, 5, 2, 0, 1e-5);
    assert_true(sn_box_is_empty(sn_model_bound_primitive(model, (sn_primitive_id){1}, &turned, false, NULL)));
    sn_model_release(model);
}

static void a_skinned_box_follows_only_the_joints_that_have_weight(void** state) {
    const sn_model* model = make_triangle(*state);
    sn_mat4 palette[] = {SN_MAT4_IDENTITY, SN_MAT4_IDENTITY, SN_MAT4_IDENTITY, SN_MAT4_IDENTITY};
    palette[1].m[12] = -3.0f;
    palette[2].m[13] = 100.0f;
    palette[3].m[14] = 4.0f;
    sn_box box = sn_model_bound_primitive(model, first_primitive, palette, true, NULL);
    assert_vec3_near(box.min, -1, 0, 0, 1e-5);
    assert_vec3_near(box.max, 0, 1, 4, 1e-5);
    sn_box unplaced = sn_model_bound_primitive(model, first_primitive, NULL, true, (const float[]){2.0f});
    assert_vec3_near(unplaced.min, 0, 0, 0, 1e-5);
    assert_vec3_near(unplaced.max, 2, 1, 2, 1e-5);
    sn_model_release(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(every_posed_vertex_is_inside),
        fixture_test(a_rigid_box_is_tight_for_either_sign_of_weight),
        fixture_test(a_skinned_box_follows_only_the_joints_that_have_weight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
