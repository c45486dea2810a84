// Writing and reading forge-gpu's files.
#include "cook/specimen.h"

#include "base/location.h"
#include "formats/forge/layout.h"
#include "fuzz/forge.h"
#include "model/draft.h"

#include <sinew/anim.h>
#include <sinew/forge.h>

#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define PATH(name) test_get_path(fixture, name).text

// With only what the format holds. Its UVs do not mirror each other, and v grows downwards.
static void init_plain(draft* d) {
    static const uint16_t joints[4][4] = {{1, 0}, {1, 0}, {0, 1}, {1, 1, 0, 1}};
    static const float weights[4][4] = {{1}, {0.5f, 0.5f}, {1}, {0.125f, 0.125f, 0.25f, 0.5f}};
    draft_init(d);
    memcpy(d->uvs, (const sn_vec2[]){{0, 1}, {1, 1}, {1, 0}, {0, 0}}, sizeof d->uvs);
    d->primitive.uvs[1] = NULL;
    d->primitive.colors = NULL;
    d->primitive.attribute_count = 0;
    d->primitive.influence_count = 4;
    d->primitive.joints = *joints;
    d->primitive.weights = *weights;
    d->morph_weight = 0.25f;
    d->material.maps[SN_MAP_NORMAL].texture.index = 0;
    d->material.values.base_color = (sn_vec4){0.1f, 0.2f, 1.0f / 3, 0.4f};
    d->material.values.normal_scale = 2;
    d->material.alpha_mode = SN_ALPHA_MASK;
    d->material.double_sided = true;
    d->matrix.m[4] = 0.5f;
    d->nodes[1].matrix = &d->matrix;
}

static sn_status try_write(test_fixture* fixture, const sn_model* model) {
    sn_cook_options options = SN_COOK_OPTIONS_INIT;
    options.format = SN_COOK_FORGE;
    return sn_model_cook(model, PATH("set.fscene"), &options, NULL, &fixture->error);
}

static sn_model* load(test_fixture* fixture, const char* path) {
    sn_model* model;
    assert_ok(fixture, sn_model_load(fixture->context, path, NULL, &model, &fixture->error));
    return model;
}

static void keep_seed(test_fixture* fixture) {
    uint8_t seed[8192];
    size_t size = 0;
    for (size_t i = 0; i < SN_COUNT_OF(forge_seed_names); i++) {
        sn_file file;
        if (sn_file_read(fixture->context, PATH(forge_seed_names[i]), &file, NULL) == SN_OK &&
            file.size < sizeof seed / 8) {
            memcpy(seed + size, file.bytes, file.size);
            size += file.size;
        }
        memcpy(seed + size, forge_seed_break, sizeof forge_seed_break);
        size += sizeof forge_seed_break;
        sn_free(fixture->context, file.bytes);
    }
    test_keep_seed("forge", seed, size);
}

static sn_model* write_plain(test_fixture* fixture) {
    draft d;
    init_plain(&d);
    sn_model* model = draft_build(fixture, &d);
    assert_ok(fixture, try_write(fixture, model));
    return model;
}

static void write_text(test_fixture* fixture, const char* name, const char* text) {
    assert_ok(fixture, sn_file_write(PATH(name), text, strlen(text), &fixture->error));
}

static void check_message(const test_fixture* fixture, const char* cause) {
    if (!strstr(fixture->error.message, cause)) {
        fail_msg("'%s' does not say '%s'", fixture->error.message, cause);
    }
}

static void check_same_set(test_fixture* fixture, sn_model* read, const sn_model* model) {
    check_same_triangles(read->primitives.items, model->primitives.items);
    check_same_poses(fixture, read, model, 0);
    const sn_material *a = read->materials.items, *b = model->materials.items;
    assert_memory_equal(&a->values, &b->values, sizeof a->values);
    assert_memory_equal(a->maps, b->maps, sizeof a->maps);
    assert_true(a->alpha_mode == b->alpha_mode && a->double_sided);
    assert_memory_equal(read->images.items->image.pixels, model->images.items->image.pixels, 4);
    assert_memory_equal(read->skins.items->joints, model->skins.items->joints, 2 * sizeof(sn_node_id));
    const char* names[] = {a->name, read->nodes.items[2].name, read->skins.items->name,
                           read->clips.items->name, read->meshes.items->target_names[0]};
    for (size_t i = 0; i < SN_COUNT_OF(names); i++) {
        assert_string_equal(names[i], "name");
    }
    assert_int_equal(read->warnings.count, 0);
    sn_model_release(read);
}

static void a_set_reads_back_from_any_of_its_paths(void** state) {
    test_fixture* fixture = *state;
    sn_model *model = write_plain(fixture), *read;
    keep_seed(fixture);
    assert_int_equal(fixture->logged_count, 1); // for the camera
    check_same_set(fixture, load(fixture, PATH("set.fscene")), model);
    check_same_set(fixture, load(fixture, PATH("set.fmesh")), model);

    const char* const names[][2] = {
        {"set.fscene", "a"}, {"set.fmesh", "b"}, {"set.fmat", "c"}, {"set.fskin", "d"}, {"set.fanim", "e"}};
    test_path moved[5];
    for (size_t i = 0; i < SN_COUNT_OF(names); i++) {
        moved[i] = test_get_path(fixture, names[i][1]);
        assert_int_equal(rename(PATH(names[i][0]), moved[i].text), 0);
    }
    sn_forge_paths paths = {sizeof paths,  moved[0].text, moved[1].text,
                            moved[2].text, moved[3].text, moved[4].text};
    assert_ok(fixture, sn_model_load_forge(fixture->context, &paths, NULL, &read, &fixture->error));
    check_same_set(fixture, read, model);

    read = load(fixture, moved[1].text);
    assert_true(read->nodes.count == 1 && read->primitives.items->index_count == 6 &&
                read->warnings.count == 1);
    sn_model_release(read);
    assert_status(fixture, sn_model_load(fixture->context, moved[0].text, NULL, &read, &fixture->error),
                  SN_ERROR_FILE_NOT_FOUND);
    check_message(fixture, "a.fmesh");
    sn_model_release(model);
}

static void clips_load_alone_and_bind_by_node_number(void** state) {
    test_fixture* fixture = *state;
    sn_model *model = write_plain(fixture), *with_clips;
    assert_int_equal(rename(PATH("set.fanim"), PATH("walk.fanim")), 0);
    write_text(fixture, "set.fanims",
               "{\"version\": 1, \"model\": \"set\", \"clips\": {\"Walk\": {\"file\": \"walk.fanim\", "
               "\"loop\": true},"
               " \"Again\": {\"file\": \"walk.fanim\"}}}");
    keep_seed(fixture);
    const char* const names[] = {"walk.fanim", "set.fanims", "set.fscene"};
    for (uint32_t i = 0; i < SN_COUNT_OF(names); i++) {
        sn_model* alone = load(fixture, PATH(names[i]));
        assert_true(alone->nodes.count == 3 && alone->clips.count == SN_MIN(i + 1, 2));
        assert_string_equal(alone->clips.items->name, i == 0 ? "name" : "Walk");
        assert_true(i == 0 || strstr(alone->clips.items->extras, "\"loop\": true"));
        sn_model_release(alone);
    }
    assert_ok(fixture,
              sn_model_load_forge_clips(model, PATH("set.fanims"), NULL, &with_clips, &fixture->error));
    sn_model_release(model);
    assert_int_equal(sn_model_find_clip(with_clips, "Again").index, 2);
    const sn_channel* channel = with_clips->clips.items[2].channels;
    assert_true(channel->node.index == 2 && channel->values[3] == 10 &&
                with_clips->clips.items[2].duration == 2);
    sn_model_release(with_clips);

    assert_int_equal(unlink(PATH("set.fscene")), 0);
    model = load(fixture, PATH("set.fmesh"));
    assert_status(fixture,
                  sn_model_load_forge_clips(model, PATH("walk.fanim"), NULL, &with_clips, &fixture->error),
                  SN_ERROR_BAD_REFERENCE);
    check_message(fixture, "node 2, but the model has 1");
    sn_model_release(model);
}

// The triangle's vertices have each member that the flags call for, with a bitangent along increasing v.
static void write_triangle(test_fixture* fixture, uint32_t flags) {
    uint32_t words[80] = {0, 3, 3, sn_forge_get_stride(flags), 1, flags, 1, 0, 0, 3, 0, SN_NONE};
    memcpy(words, "FMSH", 4);
    uint32_t* next = words + 12;
    for (int i = 0; i < 3; i++) {
        float x = (float)(i == 1), y = (float)(i == 2), floats[] = {x, y, 0, 0, 0, 1, x, y, 1, 0, 0, 1};
        size_t count = flags & SN_FORGE_TANGENTS ? 12 : 8;
        next = (uint32_t*)memcpy(next, floats, count * sizeof *floats) + count;
        if (flags & SN_FORGE_SKINNED) {
            *next = 5 | 6 << 16;
            next = (uint32_t*)memcpy(next + 2, (const float[]){0.25f, 0.75f, 0, 0}, 16) + 4;
        }
    }
    next = (uint32_t*)memcpy(next, (const uint32_t[]){0, 1, 2}, 12) + 3;
    assert_ok(fixture, sn_file_write(PATH("set.fmesh"), words, (size_t)(next - words) * sizeof *words,
                                     &fixture->error));
}

static void every_stride_is_read_and_generated_tangents_change_hands(void** state) {
    test_fixture* fixture = *state;
    for (uint32_t flags = 0; flags < 4; flags++) {
        assert_int_equal(sn_forge_get_stride(flags), ((const uint32_t[]){32, 48, 56, 72})[flags]);
        write_triangle(fixture, flags);
        sn_model* model = load(fixture, PATH("set.fmesh"));
        const sn_primitive* p = model->primitives.items;
        assert_true(p->positions[2].y == 1 && p->normals[1].z == 1 && p->uvs[0][1].x == 1);
        assert_true(flags & SN_FORGE_TANGENTS ? p->tangents[2].x == 1 && p->tangents[2].w == -1
                                              : !p->tangents);
        assert_true(flags & SN_FORGE_SKINNED ? p->joints[9] == 6 && p->weights[9] == 0.75f
                                             : p->influence_count == 0);
        sn_model_release(model);
    }
}

static void splines_and_extra_joints_are_converted_with_a_warning(void** state) {
    test_fixture* fixture = *state;
    static const float cubic[] = {0, 0, 0,  0, 0,    0, 0, 1,    2, 0, 1, 0,
                                  0, 1, -1, 0, 0.6f, 0, 0, 0.8f, 0, 0, 0, 0};
    static const uint16_t joints[4][5] = {{0, 0, 0, 0, 1}};
    static const float weights[4][5] = {{0.25f, 0.0625f, 0.25f, 0.1875f, 0.25f}, {1}, {1}, {1}};
    draft d;
    init_plain(&d);
    d.channel = (sn_channel){{2}, SN_PROPERTY_ROTATION, SN_INTERPOLATION_CUBIC, 2, d.times, 24, cubic, 0, 0};
    d.primitive.influence_count = 5;
    d.primitive.joints = *joints;
    d.primitive.weights = *weights;
    d.nodes[2].name = "012345678901234567890123456789012345678901234567890123456789ab骨";
    sn_model* model = draft_build(fixture, &d);
    assert_ok(fixture, try_write(fixture, model));
    assert_true(fixture->logged_count == 4 && fixture->last_logged == SN_WARNING_CONVERTED);

    sn_model* read = load(fixture, PATH("set.fscene"));
    assert_int_equal(read->clips.items->channels->interpolation, SN_INTERPOLATION_LINEAR);
    check_same_poses(fixture, read, model, 1e-3);
    assert_int_equal(read->primitives.items->joints[1], 1);
    assert_near(read->primitives.items->weights[1], 0.25 / 0.9375, 1e-6);
    assert_int_equal(strlen(read->nodes.items[2].name), 62);
    sn_model_release(read);
    sn_model_release(model);
}

// The plain draft, and then copies of its primitive without a skin, in one more mesh on node 3.
static sn_model* build_with_rigid(test_fixture* fixture, uint32_t count, bool morphs) {
    draft d;
    init_plain(&d);
    d.primitive.target_count = d.mesh.target_count = morphs;
    d.roots[2].index = 3;
    d.scene.root_count = 3;
    sn_builder* builder;
    assert_ok(fixture, sn_builder_create(fixture->context, &builder, &fixture->error));
    draft_add_all(&d, builder);
    d.primitive.influence_count = 0;
    sn_primitive_id ids[SN_FORGE_MAX_SUBMESHES];
    for (uint32_t i = 0; i < count; i++) {
        ids[i] = sn_builder_add_primitive(builder, &d.primitive);
    }
    d.mesh.primitive_count = count;
    d.mesh.primitives = ids;
    sn_node node = SN_NODE_INIT;
    node.mesh = sn_builder_add_mesh(builder, &d.mesh);
    sn_builder_add_node(builder, &node);
    sn_model* model;
    assert_ok(fixture, sn_builder_finish(builder, &model, &fixture->error));
    return model;
}

static void check_refused(test_fixture* fixture, sn_model* model, const char* cause) {
    assert_status(fixture, try_write(fixture, model), SN_ERROR_CANNOT_HOLD);
    check_message(fixture, cause);
    assert_true(access(PATH("set.fmat"), F_OK) != 0);
    sn_model_release(model);
}

static void the_limits_are_kept_or_the_model_is_refused(void** state) {
    test_fixture* fixture = *state;
    check_refused(fixture, build_with_rigid(fixture, 64, false), "65 primitives: its limit is 64");
    check_refused(fixture, build_with_rigid(fixture, 1, true), "morph targets");
    check_refused(fixture, specimen_build(fixture), "morph targets");
    draft d;
    init_plain(&d);
    d.nodes[0].copy_count = 1;
    d.nodes[0].copies = &d.matrix;
    check_refused(fixture, draft_build(fixture, &d), "instanced");
    d.primitive.topology = SN_POINTS;
    check_refused(fixture, draft_build(fixture, &d), "without triangles");

    sn_model* model = build_with_rigid(fixture, 63, false);
    assert_ok(fixture, try_write(fixture, model));
    sn_model* read = load(fixture, PATH("set.fscene"));
    const sn_skin* own = sn_model_get_skin(read, read->nodes.items[3].skin);
    assert_true(own && own->joint_count == 1 && own->joints->index == 3 &&
                read->primitives.items[63].weights[4] == 1);
    sn_model_release(read);
    sn_model_release(model);

    // The files of an earlier set that this one lacks would be taken for its own.
    write_triangle(fixture, 0);
    assert_int_equal(rename(PATH("set.fmesh"), PATH("lone.fmesh")), 0);
    model = load(fixture, PATH("lone.fmesh"));
    assert_ok(fixture, try_write(fixture, model));
    assert_true(access(PATH("set.fanim"), F_OK) != 0 && access(PATH("set.fskin"), F_OK) != 0);
    sn_model_release(model);
}

static void check_fault(test_fixture* fixture, const char* name, size_t offset, uint32_t word,
                        sn_status expected) {
    sn_file file;
    sn_model* model;
    assert_ok(fixture, sn_file_read(fixture->context, PATH(name), &file, &fixture->error));
    uint32_t *place = (uint32_t*)(file.bytes + offset), old = *place;
    *place = word;
    assert_ok(fixture, sn_file_write(PATH(name), file.bytes,
                                     expected == SN_ERROR_TRUNCATED ? offset : file.size, &fixture->error));
    assert_status(fixture, sn_model_load(fixture->context, PATH("set.fscene"), NULL, &model, &fixture->error),
                  expected);
    assert_string_equal(fixture->error.file, PATH(name));
    *place = old;
    assert_ok(fixture, sn_file_write(PATH(name), file.bytes, file.size, &fixture->error));
    sn_free(fixture->context, file.bytes);
}

static void a_fault_is_reported_in_its_own_file(void** state) {
    test_fixture* fixture = *state;
    sn_model_release(write_plain(fixture));
    const char* const names[] = {"set.fscene", "set.fmesh", "set.fskin", "set.fanim"};
    for (size_t i = 0; i < SN_COUNT_OF(names); i++) {
        check_fault(fixture, names[i], 4, 9, SN_ERROR_UNSUPPORTED_VERSION);
        for (size_t size = 4; size < 140; size += 12) {
            check_fault(fixture, names[i], size, 0, SN_ERROR_TRUNCATED);
        }
    }
    check_fault(fixture, "set.fskin", 0, 0, SN_ERROR_UNKNOWN_FORMAT);
    check_fault(fixture, "set.fmesh", 4, 2, SN_ERROR_INVALID_VALUE);                  // skinned in version 2
    check_fault(fixture, "set.fmesh", 12, 48, SN_ERROR_INVALID_VALUE);                // the stride
    check_fault(fixture, "set.fmesh", 48 + 4 * 72, 4, SN_ERROR_OUT_OF_BOUNDS);        // an index
    check_fault(fixture, "set.fscene", 36, 2, SN_ERROR_BAD_REFERENCE);                // a mesh's submeshes
    check_fault(fixture, "set.fscene", 40 + 2 * 192 + 64, 0, SN_ERROR_BAD_HIERARCHY); // a parent
    check_fault(fixture, "set.fanim", 140, 1, SN_ERROR_BAD_REFERENCE);                // a channel's sampler
    check_fault(fixture, "set.fmat", 0, '[', SN_ERROR_SYNTAX);

    write_text(fixture, "set.fmat",
               "{\"version\": 1, \"materials\": [{\"normal_texture\": \"../set_img0.png\"}]}");
    sn_model* model = load(fixture, PATH("set.fscene"));
    assert_non_null(strstr(sn_model_get_warning(model, 0)->message, "outside"));
    sn_model_release(model);
}

static void a_cook_that_stops_leaves_the_old_set_or_none(void** state) {
    test_fixture* fixture = *state;
    sn_model_release(write_plain(fixture));
    draft d;
    init_plain(&d);
    d.material.values.normal_scale = 3;
    sn_model *changed = draft_build(fixture, &d), *model;

    // The disk fills up at the scene, which is the largest.
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){sn_path_get_facts(PATH("set.fscene")).size - 1, usual.rlim_max});
    sn_status status = try_write(fixture, changed);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_status(fixture, status, SN_ERROR_FILE_WRITE);
    assert_string_equal(fixture->error.file, PATH("set.fscene"));
    model = load(fixture, PATH("set.fscene"));
    assert_near(model->materials.items[0].values.normal_scale, 2, 0);
    sn_model_release(model);

    // The new materials are in place when the clips cannot be.
    assert_true(remove(PATH("set.fanim")) == 0 && mkdir(PATH("set.fanim"), 0700) == 0);
    assert_status(fixture, try_write(fixture, changed), SN_ERROR_FILE_WRITE);
    assert_int_equal(remove(PATH("set.fanim")), 0);
    assert_status(fixture, sn_model_load(fixture->context, PATH("set.fscene"), NULL, &model, &fixture->error),
                  SN_ERROR_FILE_NOT_FOUND);
    assert_non_null(strstr(fixture->error.message, "cook it again"));
    glob_t drafts;
    assert_int_equal(glob(PATH(".*.part"), 0, NULL, &drafts), GLOB_NOMATCH);

    assert_ok(fixture, try_write(fixture, changed));
    model = load(fixture, PATH("set.fscene"));
    assert_near(model->materials.items[0].values.normal_scale, 3, 0);
    sn_model_release(model);
    sn_model_release(changed);
}

static void each_failed_allocation_is_survived(void** state) {
    test_fixture* fixture = *state;
    sn_model* model = write_plain(fixture);
    for (int step = 0; step < 3; step++) {
        sn_status status = SN_ERROR_OUT_OF_MEMORY;
        for (long count = 0; status != SN_OK; count++) {
            assert_status(fixture, status, SN_ERROR_OUT_OF_MEMORY);
            sn_model* made = NULL;
            test_fail_allocation(fixture, count);
            status = step == 0 ? try_write(fixture, model)
                     : step == 1
                         ? sn_model_load(fixture->context, PATH("set.fscene"), NULL, &made, &fixture->error)
                         : sn_model_load_forge_clips(model, PATH("set.fanim"), NULL, &made, &fixture->error);
            assert_true(!made || (made->clips.count == (uint32_t)step && made->warnings.count == 0));
            sn_model_release(made);
        }
    }
    test_fail_allocation(fixture, -1);
    sn_model_release(model);
}

static sn_measure measure_at(test_fixture* fixture, const sn_model* model, float time) {
    sn_rig* rig;
    sn_pose* pose;
    sn_mat4 world[32];
    sn_measure measure;
    assert_true(model->nodes.count <= SN_COUNT_OF(world));
    assert_ok(fixture, sn_rig_create(model, NULL, &rig, &fixture->error));
    assert_ok(fixture, sn_pose_create(rig, &pose, &fixture->error));
    sn_pose_sample(pose, (sn_clip_id){0}, time);
    sn_pose_compute_world(pose, NULL, world);
    assert_ok(fixture, sn_pose_measure(pose, world, (sn_scene_id){SN_NONE}, &measure, &fixture->error));
    sn_pose_destroy(pose);
    sn_rig_destroy(rig);
    return measure;
}

// All four must load, and the first two are compared.
static void the_sets_that_forge_gpu_wrote_match_their_gltf(void** state) {
    test_fixture* fixture = *state;
    const char* const names[] = {"CesiumMan", "AnimatedCube", "AnimatedMorphCube", "CesiumMilkTruck"};
    for (size_t i = 0; i < SN_COUNT_OF(names); i++) {
        char name[128];
        test_path path;
        snprintf(name, sizeof name, "forge/%s/%s.fscene", names[i], names[i]);
        if (!test_find_reference(name, &path)) {
            skip();
        }
        sn_model *set = load(fixture, path.text), *gltf = NULL;
        assert_int_equal(set->warnings.count, 0);
        snprintf(name, sizeof name, "models/khronos/%s/%s.gltf", names[i], names[i]);
        if (i < 2) {
            assert_true(test_find_reference(name, &path));
            gltf = load(fixture, path.text);
            check_same_poses(fixture, set, gltf, 1e-5);
            sn_measure a = measure_at(fixture, set, 0.7f), b = measure_at(fixture, gltf, 0.7f);
            assert_near(a.area, b.area, 1e-5 * b.area);
            assert_vec3_near(a.centroid, b.centroid.x, b.centroid.y, b.centroid.z, 1e-5);
        }
        sn_model_release(gltf);
        sn_model_release(set);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_set_reads_back_from_any_of_its_paths),
        fixture_test(clips_load_alone_and_bind_by_node_number),
        fixture_test(every_stride_is_read_and_generated_tangents_change_hands),
        fixture_test(splines_and_extra_joints_are_converted_with_a_warning),
        fixture_test(the_limits_are_kept_or_the_model_is_refused),
        fixture_test(a_fault_is_reported_in_its_own_file),
        fixture_test(a_cook_that_stops_leaves_the_old_set_or_none),
        fixture_test(each_failed_allocation_is_survived),
        fixture_test(the_sets_that_forge_gpu_wrote_match_their_gltf),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
