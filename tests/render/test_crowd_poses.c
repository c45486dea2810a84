// The GPU poses a crowd's members as the processor does, for any rig.
#include "anim/models.h"
#include "render/muster.h"

#include "anim/compress/compress.h"

#include <sinew/load.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

// Takes over the model. Checks its members as they are set, and again after they have played on.
static double check_model(const sn_model* model, uint32_t member_count, uint64_t* seed) {
    sn_entity crowd = add_crowd(model, member_count);
    sn_transform placement = {{3, -1, 2}, test_random_rotation(seed), {1, 0.8f, 1.3f}};
    assert_succeeds(sn_scene_set_transform(canvas.scene, crowd, &placement, canvas.error));
    shuffle_members(crowd, model, seed);
    double worst = check_poses(crowd);
    sn_scene_update(canvas.scene, 0.77);
    worst = fmax(worst, check_poses(crowd));
    sn_scene_remove(canvas.scene, crowd);
    return worst;
}

static void random_rigs_agree(void** state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 60; i++) {
        check_model(make_random_model(canvas.fixture, &seed), 40, &seed);
    }
}

static void compressed_clips_agree(void** state) {
    (void)state;
    uint64_t seed = 6;
    uint32_t packed_count = 0;
    for (int i = 0; i < 6; i++) {
        const sn_model* source = make_random_model(canvas.fixture, &seed);
        sn_model* model;
        sn_clip_savings savings;
        assert_succeeds(sn_model_compress_clips(source, 5e-4f, &model, &savings, canvas.error));
        sn_model_release(source);
        check_model(model, 40, &seed);
        packed_count += savings.packed_count;
    }
    assert_true(packed_count >= 6);
}

static void members_agree_at_any_clock(void** state) {
    (void)state;
    uint64_t seed = 2;
    const sn_model* model = make_random_model(canvas.fixture, &seed);
    sn_entity crowd = add_crowd(model, 100);
    const double steps[] = {-0.3, 4096.1, 3 * 3600, 40 * 86400, -41 * 86400, 20 * 365 * 86400.0};
    for (size_t i = 0; i < SN_COUNT_OF(steps); i++) {
        shuffle_members(crowd, model, &seed);
        sn_scene_update(canvas.scene, steps[i]);
        check_poses(crowd);
    }
}

typedef struct limbs {
    uint32_t node_count;
    uint32_t limb_length; // 1 for nodes that are all roots
    uint32_t skin_count;  // which share the nodes out; 0 for a rigid triangle on each node
    uint32_t moved_every; // the other nodes are fixed
    uint32_t target_count;
} limbs;

// One vertex for each joint, or a triangle if there are none.
static sn_mesh_id add_limb_mesh(sn_builder* builder, uint32_t joint_count, uint32_t target_count,
                                uint64_t* seed) {
    uint32_t count = joint_count > 0 ? joint_count : 3;
    sn_vec3* positions = test_calloc(count, sizeof *positions);
    uint16_t* joints = test_calloc(count, sizeof *joints);
    float* weights = test_calloc(count, sizeof *weights);
    sn_morph_target* targets = test_calloc(target_count + 1, sizeof *targets);
    for (uint32_t i = 0; i < count; i++) {
        positions[i] = make_random_transform(seed).translation;
        joints[i] = (uint16_t)i;
        weights[i] = 1;
    }
    targets[0].positions = positions;
    sn_primitive primitive = SN_PRIMITIVE_INIT;
    primitive.topology = SN_POINTS;
    primitive.vertex_count = count;
    primitive.positions = positions;
    primitive.influence_count = joint_count > 0;
    primitive.joints = joint_count > 0 ? joints : NULL;
    primitive.weights = joint_count > 0 ? weights : NULL;
    primitive.target_count = target_count;
    primitive.targets = targets;
    sn_mesh mesh = SN_MESH_INIT;
    mesh.primitive_count = 1;
    mesh.primitives = (sn_primitive_id[]){sn_builder_add_primitive(builder, &primitive)};
    mesh.target_count = target_count;
    sn_mesh_id id = sn_builder_add_mesh(builder, &mesh);
    test_free(positions);
    test_free(joints);
    test_free(weights);
    test_free(targets);
    return id;
}

// Each moved node turns through evenly spaced keys of its own, and node 0 morphs.
static void add_limb_clip(sn_builder* builder, const limbs* plan, uint64_t* seed) {
    static const float times[] = {0.25f, 0.75f, 1.25f};
    sn_channel* channels = test_calloc(plan->node_count + 1, sizeof *channels);
    sn_quat* keys = test_calloc(plan->node_count, 3 * sizeof *keys);
    float* weights = test_calloc(plan->target_count + 1, 3 * sizeof *weights);
    sn_clip clip = SN_CLIP_INIT;
    for (uint32_t node = 0; node < plan->node_count; node += plan->moved_every) {
        for (uint32_t key = 0; key < 3; key++) {
            keys[3 * node + key] = sn_quat_from_axis_angle(make_random_transform(seed).translation, 0.3f);
        }
        channels[clip.channel_count++] = (sn_channel){
            .node = {node}, SN_PROPERTY_ROTATION, SN_INTERPOLATION_LINEAR, 3, times, 12, &keys[3 * node].x};
    }
    for (uint32_t i = 0; i < 3 * plan->target_count; i++) {
        weights[i] = test_random_float(seed, -1, 1);
    }
    if (plan->target_count > 0) {
        channels[clip.channel_count++] = (sn_channel){.node = {0},
                                                      SN_PROPERTY_WEIGHTS,
                                                      SN_INTERPOLATION_LINEAR,
                                                      3,
                                                      times,
                                                      3 * plan->target_count,
                                                      weights};
    }
    clip.channels = channels;
    sn_builder_add_clip(builder, &clip);
    test_free(channels);
    test_free(keys);
    test_free(weights);
}

static const sn_model* make_limbs(const limbs* plan, uint64_t* seed) {
    sn_builder* builder = start_model(canvas.fixture);
    uint32_t joint_count = plan->skin_count > 0 ? plan->node_count / plan->skin_count : 0;
    sn_mesh_id mesh = add_limb_mesh(builder, joint_count, plan->target_count, seed);
    sn_node_id* ids = test_calloc(plan->node_count, sizeof *ids);
    for (uint32_t i = 0; i < plan->node_count; i++) {
        sn_node node = SN_NODE_INIT;
        node.parent.index = i % plan->limb_length == 0 ? SN_NONE : i - 1;
        node.transform.translation = sn_vec3_scale(make_random_transform(seed).translation, 0.2f);
        node.mesh.index = i < plan->skin_count || plan->skin_count == 0 ? mesh.index : SN_NONE;
        node.skin.index = i < plan->skin_count ? i : SN_NONE;
        ids[i] = sn_builder_add_node(builder, &node);
    }
    for (uint32_t i = 0; i < plan->skin_count; i++) {
        sn_skin skin = SN_SKIN_INIT;
        skin.joint_count = joint_count;
        skin.joints = ids + i * joint_count;
        sn_builder_add_skin(builder, &skin);
    }
    test_free(ids);
    add_limb_clip(builder, plan, seed);
    add_limb_clip(builder, plan, seed);
    return finish_model(canvas.fixture, builder);
}

static void check_limbs(const limbs* plan, bool fits_a_workgroup) {
    uint64_t seed = plan->node_count;
    check_model(make_limbs(plan, &seed), 11, &seed);
    const sn_crowd_state* crowds = &canvas.renderer->crowds;
    assert_int_equal(crowds->rigs.items[crowds->residents.items[0].rig].layout.members_per_group > 0,
                     fits_a_workgroup);
}

static void chains_of_every_depth_agree(void** state) {
    (void)state;
    const uint32_t lengths[] = {1, 3, 4, 15, 16, 63, 64, 255};
    for (size_t i = 0; i < SN_COUNT_OF(lengths); i++) {
        check_limbs(&(limbs){lengths[i], lengths[i], 1, 1, 0}, true);
    }
    check_limbs(&(limbs){256, 256, 1, 1, 0}, false);
    check_limbs(&(limbs){3000, 3000, 1, 1, 5}, false);
}

static void wide_rigs_agree(void** state) {
    (void)state;
    check_limbs(&(limbs){240, 12, 4, 3, 2}, true);
    check_limbs(&(limbs){1000, 50, 0, 100, 1}, true);
    check_limbs(&(limbs){6000, 40, 3, 2, 0}, false);
    check_limbs(&(limbs){2000, 1, 0, 2000, 0}, false);
    check_limbs(&(limbs){2, 2, 1, 1, 1500}, false);
}

// Clip 0 drives some targets singly, each in its own way; clip 1 drives them all at once.
static void weights_that_are_driven_singly_agree(void** state) {
    (void)state;
    uint64_t seed = 7;
    static const float times[] = {0.25f, 0.5f, 1.25f};
    float values[21];
    for (size_t i = 0; i < SN_COUNT_OF(values); i++) {
        values[i] = test_random_float(&seed, -1, 1);
    }
    const sn_channel channels[] = {
        {{0}, SN_PROPERTY_WEIGHT, SN_INTERPOLATION_LINEAR, 3, times, 3, values, .index = 0},
        {{0}, SN_PROPERTY_WEIGHT, SN_INTERPOLATION_CUBIC, 3, times, 9, values + 3, .index = 3},
        {{0}, SN_PROPERTY_WEIGHT, SN_INTERPOLATION_STEP, 2, times + 1, 2, values + 12, .index = 5},
        {{0}, SN_PROPERTY_WEIGHT, SN_INTERPOLATION_LINEAR, 1, times, 1, values + 14, .index = 6},
        {{0}, SN_PROPERTY_WEIGHTS, SN_INTERPOLATION_LINEAR, 3, times, 21, values, .index = 0},
    };
    sn_builder* builder = start_model(canvas.fixture);
    sn_node node = SN_NODE_INIT;
    node.mesh = add_limb_mesh(builder, 0, 7, &seed);
    node.weights = values + 7;
    sn_builder_add_node(builder, &node);
    sn_builder_add_clip(builder, &(sn_clip){sizeof(sn_clip), .channel_count = 4, .channels = channels});
    sn_builder_add_clip(builder, &(sn_clip){sizeof(sn_clip), .channel_count = 1, .channels = channels + 4});
    check_model(finish_model(canvas.fixture, builder), 40, &seed);
}

static void small_pages_and_batches_give_the_same_poses(void** state) {
    (void)state;
    sn_renderer_options options = canvas_get_options();
    canvas_open(&options);
    canvas_set_light(CANVAS_WHITE);
    canvas.renderer->crowds.page_members = SN_BLOCK_MEMBERS;
    canvas.renderer->crowds.max_scratch_bytes = 3 << 20;
    uint64_t seed = 3;
    check_model(make_random_model(canvas.fixture, &seed), 2 * SN_BLOCK_MEMBERS + 7, &seed);
    assert_int_equal(canvas.renderer->crowds.residents.items[0].columns[SN_COLUMN_STATES].pages.count, 3);
    check_model(make_limbs(&(limbs){300, 20, 1, 1, 1}, &seed), SN_BLOCK_MEMBERS + 7, &seed);
    assert_in_range(canvas.renderer->crowds.scratch_size, 2 << 20, 4 << 20);
}

static void a_dispatch_of_several_rows_poses_every_member(void** state) {
    (void)state;
    uint64_t seed = 4;
    check_model(make_limbs(&(limbs){130, 10, 1, 1, 0}, &seed), 2 * POSE_GROUPS_PER_ROW + 1, &seed);
}

// The index's first column is each file's path.
static void the_reference_models_agree(void** state) {
    (void)state;
    test_path path;
    if (!test_find_reference("models/index.tsv", &path)) {
        skip();
    }
    FILE* index = fopen(path.text, "r");
    assert_non_null(index);
    uint64_t seed = 5;
    uint32_t count = 0;
    double worst = 0;
    for (char line[2048]; fgets(line, sizeof line, index);) {
        char name[400];
        snprintf(name, sizeof name, "models/%.*s", (int)strcspn(line, "\t\n"), line);
        sn_model* model = NULL;
        if (!test_find_reference(name, &path) ||
            sn_model_load(canvas.context, path.text, NULL, &model, NULL) != SN_OK ||
            model->clips.count == 0) {
            sn_model_release(model);
            continue;
        }
        worst = fmax(worst, check_model(model, 12 + 2 * model->clips.count, &seed));
        count++;
    }
    fclose(index);
    print_message("%u animated models; the largest error is %.2g of a diagonal\n", count, worst);
    assert_true(count >= 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(random_rigs_agree),
        canvas_test(compressed_clips_agree),
        canvas_test(members_agree_at_any_clock),
        canvas_test(chains_of_every_depth_agree),
        canvas_test(wide_rigs_agree),
        canvas_test(weights_that_are_driven_singly_agree),
        canvas_test(a_dispatch_of_several_rows_poses_every_member),
        canvas_test(the_reference_models_agree),
        canvas_test(small_pages_and_batches_give_the_same_poses),
    };
    return run_picture_tests(tests);
}
