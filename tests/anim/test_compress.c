// Compressed clips: the bound holds at the vertices, every path plays them, and a damaged block is refused.
#include "anim/poser.h"

#include "anim/compress/compress.h"
#include "anim/reach.h"
#include "anim/rig.h"
#include "model/finish.h"

#include <sinew/deform.h>
#include <sinew/load.h>

#include <math.h>
#include <string.h>

#define DEFAULT_BOUND 5e-4f

enum {
    LINKS = 11, // more than a group
    KEYS = 61,
};

static sn_model* compress(test_fixture* fixture, const sn_model* model, float bound,
                          sn_clip_savings* savings) {
    sn_model* made;
    assert_ok(fixture, sn_model_compress_clips(model, bound, &made, savings, &fixture->error));
    assert_true(savings->error <= bound * savings->diagonal);
    assert_true(savings->bytes_after <= savings->bytes_before);
    return made;
}

// A chain of unit links with a triangle on the last. Each link sways, the first spins and travels, and the
// last shrinks to nothing. All hold still in the last third. With a block, that is the clip instead.
static sn_status build_whip(test_fixture* fixture, const void* block, size_t size, sn_model** model) {
    sn_builder* builder = start_model(fixture);
    sn_primitive primitive = SN_PRIMITIVE_INIT;
    primitive.vertex_count = 3;
    primitive.positions = (const sn_vec3[]){{0, 0, 0}, {0, -10, 0}, {1, 1, 1}};
    sn_primitive_id id = sn_builder_add_primitive(builder, &primitive);
    sn_builder_add_mesh(builder,
                        &(sn_mesh){.size = sizeof(sn_mesh), .primitive_count = 1, .primitives = &id});
    float times[KEYS];
    sn_quat turns[LINKS][KEYS];
    sn_vec3 places[KEYS], scales[KEYS];
    sn_channel channels[LINKS + 3];
    for (uint32_t link = 0; link < LINKS; link++) {
        sn_node node = SN_NODE_INIT;
        node.parent.index = link - 1;
        node.transform.translation.y = 1;
        node.mesh.index = link == LINKS - 1 ? 0 : SN_NONE;
        channels[link] = (sn_channel){sn_builder_add_node(builder, &node),
                                      SN_PROPERTY_ROTATION,
                                      .key_count = KEYS,
                                      .times = times,
                                      .value_count = 4 * KEYS,
                                      .values = (float*)turns[link]};
        for (uint32_t key = 0; key < KEYS; key++) {
            float t = (float)SN_MIN(key, 40) / 40;
            times[key] = (float)key / 30;
            turns[link][key] =
                sn_quat_from_axis_angle((sn_vec3){1, t, (float)link}, link ? sinf(7 * t) / 3 : 40 * t);
            places[key] = (sn_vec3){30 * t * t, 1, 0};
            scales[key] = (sn_vec3){1 - t, 1 - t, 1 - t};
        }
    }
    channels[LINKS] = (sn_channel){{0},
                                   SN_PROPERTY_TRANSLATION,
                                   .key_count = KEYS,
                                   .times = times,
                                   .value_count = 3 * KEYS,
                                   .values = (float*)places};
    channels[LINKS + 1] = (sn_channel){{LINKS - 1},    SN_PROPERTY_SCALE,       .key_count = KEYS,
                                       .times = times, .value_count = 3 * KEYS, .values = (float*)scales};
    channels[LINKS + 2] = (sn_channel){{3},
                                       SN_PROPERTY_TRANSLATION,
                                       SN_INTERPOLATION_STEP,
                                       1,
                                       times,
                                       3,
                                       .values = (const float[]){0.25f, 1, 0}};
    sn_builder_add_clip(builder, &(sn_clip){.size = sizeof(sn_clip),
                                            .channel_count = block ? 0 : SN_COUNT_OF(channels),
                                            .channels = channels,
                                            .packed = block,
                                            .packed_bytes = size});
    return sn_builder_finish(builder, model, &fixture->error);
}

static sn_model* make_whip(test_fixture* fixture) {
    sn_model* model;
    assert_ok(fixture, build_whip(fixture, NULL, 0, &model));
    return model;
}

static void play(poser* subject, uint32_t clip, float time) {
    sn_pose_sample(subject->pose, (sn_clip_id){clip}, time);
    poser_update(subject, NULL);
}

// Of the one primitive, on each node that draws it.
static float compare_vertices(const poser subjects[2]) {
    float most = 0;
    for (sn_node_id id = {0}; id.index < subjects->model->nodes.count; id.index++) {
        const sn_node* node = sn_model_get_node(subjects->model, id);
        sn_vec3 positions[2][16];
        uint32_t count = 0;
        for (size_t i = 0; node->mesh.index != SN_NONE && i < 2; i++) {
            bool skinned = node->skin.index != SN_NONE;
            sn_deformation how = {skinned ? subjects[i].palette : &subjects[i].world[id.index], skinned,
                                  sn_pose_get_weights(subjects[i].pose, id), .path = SN_ANIM_SCALAR};
            count = sn_primitive_deform(subjects->model->primitives.items, &how, 0, 16,
                                        &(sn_vertex_arrays){.positions = positions[i]});
        }
        for (uint32_t i = 0; i < count; i++) {
            float distance = sn_vec3_length(sn_vec3_sub(positions[0][i], positions[1][i]));
            assert_true(isfinite(distance));
            most = fmaxf(most, distance);
        }
    }
    return most;
}

static void the_bound_holds_between_keys_and_a_looser_one_saves_more(void** state) {
    test_fixture* fixture = *state;
    const sn_model* source = make_whip(fixture);
    uint64_t seed = 1, bytes = UINT64_MAX;
    const float bounds[] = {2e-5f, DEFAULT_BOUND, 1e-2f};
    for (size_t i = 0; i < SN_COUNT_OF(bounds); i++) {
        sn_clip_savings savings;
        sn_model* model = compress(fixture, source, bounds[i], &savings);
        const sn_clip* clip = model->clips.items;
        assert_near(savings.diagonal, sqrt(123), 1e-5);
        assert_int_equal(savings.bytes_after, clip->packed_bytes);
        assert_true(savings.bytes_after < bytes);
        bytes = savings.bytes_after;
        assert_near(clip->duration, 2, 0);
        assert_in_range(sn_packed_open(clip->packed).header->key_count, 20, 42);

        poser subjects[2] = {poser_create(fixture, source, SN_ANIM_SCALAR),
                             poser_create(fixture, model, SN_ANIM_FASTEST)};
        float most = 0;
        for (int round = 0; round < 500; round++) {
            float time = test_random_float(&seed, -0.1f, 2.1f);
            play(&subjects[0], 0, time);
            play(&subjects[1], 0, time);
            most = fmaxf(most, compare_vertices(subjects));
        }
        assert_true(most <= bounds[i] * savings.diagonal);
        assert_near(most, savings.error, 0.2f * savings.error);
        play(&subjects[1], 0, 2);
        assert_vec3_near(sn_pose_get_transform(subjects[1].pose, (sn_node_id){LINKS - 1}).scale, 0, 0, 0, 0);
        assert_vec3_near(sn_pose_get_transform(subjects[1].pose, (sn_node_id){3}).translation, 0.25f, 1, 0,
                         0);
        poser_destroy(&subjects[0]);
        poser_destroy(&subjects[1]);
        sn_model_release(model);
    }
    sn_model_release(source);
}

static void check_paths(poser subjects[PATH_COUNT], uint32_t clip, float time) {
    for (uint32_t path = 0; path < PATH_COUNT; path++) {
        play(&subjects[path], clip, time);
    }
    for (sn_node_id node = {0}; node.index < subjects->model->nodes.count; node.index++) {
        sn_transform found[PATH_COUNT];
        for (uint32_t path = 0; path < PATH_COUNT; path++) {
            found[path] = sn_pose_get_transform(subjects[path].pose, node);
        }
        sn_transform exact = found[SN_ANIM_SCALAR];
        assert_memory_equal(&found[SN_ANIM_FASTEST], &found[SN_ANIM_PORTABLE], sizeof exact);
        assert_same_rotation(found->rotation, exact.rotation, 1e-5);
        test_check_vec3(found->translation, exact.translation, 1e-5, "translation", __FILE__, __LINE__);
        test_check_vec3(found->scale, exact.scale, 1e-5, "scale", __FILE__, __LINE__);
    }
}

// They mix packed channels with steps, cubics, jumps, morph weights and channels that others override.
static void random_clips_keep_the_bound_on_every_path(void** state) {
    test_fixture* fixture = *state;
    uint64_t seed = 2;
    uint32_t packed_count = 0;
    for (int round = 0; round < 8; round++) {
        const sn_model* source = make_random_model(fixture, &seed);
        sn_clip_savings savings;
        poser paths[PATH_COUNT], original = poser_create(fixture, source, SN_ANIM_FASTEST);
        posers_create(fixture, compress(fixture, source, DEFAULT_BOUND, &savings), paths);
        sn_model_release(source);
        packed_count += savings.packed_count;
        for (uint32_t i = 0; i < 30 * RANDOM_CLIPS; i++) {
            float time = pick_random_time(&seed);
            check_paths(paths, i % RANDOM_CLIPS, time);
            play(&original, i % RANDOM_CLIPS, time);
            assert_true(compare_vertices((poser[]){original, paths[0]}) <= DEFAULT_BOUND * savings.diagonal);
        }
        poser_destroy(&original);
        posers_destroy(paths);
    }
    assert_true(packed_count >= 8);
}

static void a_bound_that_floats_cannot_keep_leaves_the_clip_exact(void** state) {
    test_fixture* fixture = *state;
    const sn_model* source = make_whip(fixture);
    sn_clip_savings savings;
    sn_model* model = compress(fixture, source, 1e-10f, &savings);
    assert_null(model->clips.items->packed);
    assert_int_equal(savings.bytes_after, savings.bytes_before);
    sn_model_release(model);
    assert_status(fixture, sn_model_compress_clips(source, NAN, &model, &savings, &fixture->error),
                  SN_ERROR_INVALID_ARGUMENT);
    sn_model_release(source);
}

static void crowds_are_bounded_around_packed_movement(void** state) {
    test_fixture* fixture = *state;
    const sn_model* source = make_whip(fixture);
    sn_clip_savings savings;
    sn_model* model = compress(fixture, source, DEFAULT_BOUND, &savings);
    sn_reach reach;
    assert_true(sn_reach_start(&reach, fixture->context, model));
    assert_near(reach.nodes[0].numbers[0].high, 30, 0.01);
    sn_arena_free(&reach.arena);
    sn_model_release(model);
    sn_model_release(source);
}

// Whatever passes must play within its block, which the sanitizers watch, and give finite transforms.
static void a_damaged_block_is_refused_or_harmless(void** state) {
    test_fixture* fixture = *state;
    const sn_model* source = make_whip(fixture);
    sn_clip_savings savings;
    sn_model *compressed = compress(fixture, source, DEFAULT_BOUND, &savings), *model;
    const sn_clip* clip = compressed->clips.items;
    size_t size = clip->packed_bytes,
           table_size = (size_t)(sn_packed_open(clip->packed).keys - (const uint8_t*)clip->packed);
    assert_status(fixture, build_whip(fixture, clip->packed, size - 1, &model), SN_ERROR_INVALID_VALUE);
    assert_string_equal(fixture->error.pointer, "/animations/0");
    assert_status(fixture, build_whip(fixture, clip->packed, 4, &model), SN_ERROR_INVALID_VALUE);
    assert_status(fixture, build_whip(fixture, NULL, size, &model), SN_ERROR_INVALID_VALUE);

    poser subject = poser_create(fixture, source, SN_ANIM_FASTEST);
    uint8_t* block = sn_alloc(fixture->context, size, 1);
    uint64_t seed = 3;
    uint32_t refused_count = 0;
    for (size_t round = 0; round < 4 * table_size; round++) {
        memcpy(block, clip->packed, size);
        block[round / 4] =
            round % 2 ? (uint8_t)test_random(&seed) : (uint8_t)(block[round / 4] + round % 4 - 1);
        if (sn_packed_validate(&(sn_clip){.packed = block, .packed_bytes = size}, LINKS, NULL) != SN_OK) {
            refused_count++;
            continue;
        }
        sn_sample_packed_portable(subject.rig, block, pick_random_time(&seed), subject.pose->rows);
        assert_true(sn_floats_are_finite(subject.pose->rows, subject.rig->row_count * SN_ROW_LANES));
    }
    assert_true(refused_count > table_size / 2);
    sn_free(fixture->context, block);
    poser_destroy(&subject);
    sn_model_release(compressed);
    sn_model_release(source);
}

static void any_allocation_may_fail(void** state) {
    test_fixture* fixture = *state;
    const sn_model* source = make_whip(fixture);
    sn_model* model = NULL;
    for (long count = 0; !model; count++) {
        test_fail_allocation(fixture, count);
        sn_status status = sn_model_compress_clips(source, 0.02f, &model, &(sn_clip_savings){0}, NULL);
        assert_int_equal(status, model ? SN_OK : SN_ERROR_OUT_OF_MEMORY);
    }
    assert_non_null(model->clips.items->packed);
    sn_model_release(model);
    sn_model_release(source);
}

// The first two limits are ozz-animation's sizes, and the last is a fifth of the file's accessors.
static void public_clips_are_small(void** state) {
    static const struct {
        const char* file;
        uint32_t clip;
        uint64_t most_bytes;
    } cases[] = {{"models/khronos/Fox/Fox.gltf", 1, 4558},
                 {"models/khronos/CesiumMan/CesiumMan.gltf", 0, 7020},
                 {"models/characters/KayKitKnight/Knight.glb", SN_NONE, 1331056 / 5}};
    test_fixture* fixture = *state;
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        test_path path;
        if (!test_find_reference(cases[i].file, &path)) {
            skip();
        }
        sn_model* source;
        assert_ok(fixture, sn_model_load(fixture->context, path.text, NULL, &source, &fixture->error));
        sn_clip_savings savings;
        sn_model* model = compress(fixture, source, DEFAULT_BOUND, &savings);
        const sn_clip* clip = sn_model_get_clip(model, (sn_clip_id){cases[i].clip});
        assert_true(!clip || clip->channel_count == 0);
        assert_in_range(clip ? clip->packed_bytes : savings.bytes_after, 1, cases[i].most_bytes);
        sn_model_release(model);
        sn_model_release(source);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(the_bound_holds_between_keys_and_a_looser_one_saves_more),
        fixture_test(random_clips_keep_the_bound_on_every_path),
        fixture_test(a_bound_that_floats_cannot_keep_leaves_the_clip_exact),
        fixture_test(crowds_are_bounded_around_packed_movement),
        fixture_test(a_damaged_block_is_refused_or_harmless),
        fixture_test(any_allocation_may_fail),
        fixture_test(public_clips_are_small),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
