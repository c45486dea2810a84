// World files.
#include "world/rig.h"

#include "base/file.h"
#include "base/memory.h"

#include <locale.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>

#define HEAD "version = 1\n[[entity]]\n"

static void assert_contains(const char* text, const char* part) {
    if (!strstr(text, part)) {
        fail_msg("expected \"%s\" in: %s", part, text);
    }
}

static void version_1_reads_as_it_always_has(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    assert_ok(fixture, sn_world_load(world, get_data_path("version1.toml").text, &fixture->error));
    assert_int_equal(fixture->logged_count, 2); // the unknown table and the unknown component
    assert_int_equal(sn_world_refresh(world, true), 0);
    assert_int_equal(fixture->logged_count, 2);
    assert_int_equal(sn_world_get_entity_count(world), 12);
    assert_near(sn_world_get_step(world)->seconds, 0.02, 0);

    const sn_scene* scene = sn_world_get_scene(world);
    sn_entity sun = sn_world_find(world, NO_ENTITY, "sun"), lamp = sn_world_find(world, NO_ENTITY, "lamp");
    sn_vec3 ahead = {0, 0, -1};
    assert_vec3_near(sn_mat4_transform_direction(sn_world_get_matrix(world, sun), ahead), 0.36869f, -0.76604f,
                     -0.52654f, 1e-4);
    assert_vec3_near(sn_mat4_transform_direction(sn_world_get_matrix(world, lamp), ahead), 0, -2, 0, 1e-5);
    assert_vec3_near(get_place(world, sn_world_find(world, NO_ENTITY, "landing")), 0, 0.4f, -4.8f, 1e-6);
    assert_entity_equal(sn_scene_get_parent(scene, sn_world_find(world, lamp, "lamp")), lamp);
    assert_vec3_near(sn_scene_get_light(scene, lamp)->color, 1, 0.69387f, 0.35153f, 1e-4);
    assert_near(sn_scene_get_light(scene, lamp)->outer_angle, 0.610865, 1e-6);
    assert_int_equal(sn_scene_get_light_options(scene, lamp)->shadows, SN_SHADOWS_DEFAULT);
    assert_int_equal(sn_scene_get_light_options(scene, sun)->shadows, SN_SHADOWS_ON);
    assert_int_equal(sn_scene_get_member_count(scene, sn_world_find(world, NO_ENTITY, "onlookers")), 4);
    assert_non_null(sn_scene_get_animator(scene, sn_world_find(world, NO_ENTITY, "hero")));
    assert_near(sn_scene_get_animation(scene, sn_world_find(world, NO_ENTITY, "dancer"))->first.speed, 0.5,
                0);

    // What a file leaves out is part of the format too.
    assert_near(((sn_material_component*)get_named(world, "floor", SN_COMPONENT_MATERIAL))->roughness, 0.8f,
                0);
    assert_int_equal(((sn_shape_component*)get_named(world, "floor", SN_COMPONENT_SHAPE))->kind,
                     SN_SHAPE_BOX);
    assert_near(((sn_crowd_component*)get_named(world, "onlookers", SN_COMPONENT_CROWD))->spacing, 1.2f, 0);
    sn_world_destroy(world);
}

static void saving_keeps_unknown_components_and_comments(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    assert_ok(fixture, sn_world_load(world, get_data_path("version1.toml").text, &fixture->error));
    char* text = save_text(fixture, world);
    const char* kept[] = {
        "so never edit it.\nversion = 1\nsteps_per_second = 50\n# a table that Sinew does not know\neditor = "
        "{ grid = 0.5 }\n",
        "# The sun stands in the south-west.\n[[entity]]\nname = \"sun\"\nrotation = [-50, -35, 0] # "
        "degrees\n",
        "# Another program's component.\npaint = { coats = 2, dried = 2024-05-01T10:00:00Z, tints = [{ \"r "
        "g\" = 1.0 }, "
        "{ names = [\"é\", \"a\\\"b\"] }] }\n",
        "[entity.animator]\nlocomotion = true # the usual clips\n# Feet.\nevents = [\n    { name = \"step\",",
        "color = \"#ffd9a0\", intensity = 20, outer_angle = 35 }",
        "camera_controller = { target = \"hero\" }",
        "name = \"lamp\"\nparent = 1\n",
        "clips = [\"Idle\", \"Walk\"], seed = 3 }\n# The end.\n",
    };
    for (size_t i = 0; i < SN_COUNT_OF(kept); i++) {
        assert_contains(text, kept[i]);
    }
    assert_ok(fixture, load_text(fixture, world, text));
    assert_saves_as(fixture, world, text);
    sn_world_free_text(world, text);
    sn_world_destroy(world);
}

static float get_any_float(uint64_t* seed) {
    return ldexpf(test_random_float(seed, -1, 1), (int)(test_random(seed) % 250) - 135);
}

static void every_bit_survives_a_file(void** state) {
    test_fixture* fixture = *state;
    test_use_decimal_comma();
    sn_world *world = make_world(fixture), *again = make_world(fixture);
    sn_component type = sn_world_find_type(world, "sample");
    uint64_t seed = 8;
    sn_entity entities[200];
    for (uint32_t i = 0; i < SN_COUNT_OF(entities); i++) {
        sn_transform transform = {
            {get_any_float(&seed), 1, -0.0f}, test_random_rotation(&seed), {2, 2, i % 2 ? 2 : -3}};
        assert_ok(fixture, sn_world_spawn(world, i % 3 ? "twin \"\\\n\x01\x7f#骨" : NULL, NO_ENTITY,
                                          &transform, &entities[i], &fixture->error));
        stop stops[] = {{"# not a comment", 1e-30f, entities[i / 2]}, {"", 0, {0}}};
        sample value = {.flag = i % 2,
                        .count = -10,
                        .bits = test_random(&seed),
                        .amount = get_any_float(&seed),
                        .angle = get_any_float(&seed),
                        .pair = {1e20f, 0x1p60f},
                        .color = {get_any_float(&seed), 0, 1},
                        .mood = i % 2,
                        .text = "'''\t\"\"\"",
                        .other = entities[i],
                        .stops = {stops, 2},
                        .seen = 5};
        assert_ok(fixture, sn_world_set(world, entities[i], type, &value, &fixture->error));
    }
    test_path path = test_get_path(fixture, "wörld 世界.toml");
    assert_ok(fixture, sn_world_save(world, path.text, &fixture->error));
    assert_ok(fixture, sn_world_load(again, path.text, &fixture->error));
    setlocale(LC_ALL, "C");

    sn_components loaded = sn_world_get_all(again, type);
    assert_int_equal(loaded.count, SN_COUNT_OF(entities));
    for (uint32_t i = 0; i < loaded.count; i++) {
        const sample *before = sn_world_get(world, entities[i], type),
                     *after = (const sample*)loaded.values + i;
        assert_memory_equal(sn_world_get_transform(again, loaded.entities[i]),
                            sn_world_get_transform(world, entities[i]), sizeof(sn_transform));
        assert_string_equal(sn_world_get_name(again, loaded.entities[i]),
                            sn_world_get_name(world, entities[i]));
        assert_int_equal(after->flag, before->flag);
        assert_memory_equal(&after->count, &before->count,
                            offsetof(sample, mood) + sizeof(uint32_t) - offsetof(sample, count));
        assert_string_equal(after->text, before->text);
        assert_entity_equal(after->other, loaded.entities[i]);
        assert_int_equal(after->stops.count, 2);
        assert_entity_equal(((const stop*)after->stops.items)->at, loaded.entities[i / 2]);
        assert_near(after->seen, 0, 0);
    }
    sn_world_destroy(world);
    sn_world_destroy(again);
}

static void errors_name_line_and_key_and_change_nothing(void** state) {
    test_fixture* fixture = *state;
    static const struct {
        const char* text;
        sn_status code;
        uint32_t line;
        const char *key, *says;
    } cases[] = {
        {"", SN_ERROR_MISSING_PROPERTY, 1, "", "version = 1"},
        {"version = 2\nnovelty = 1", SN_ERROR_UNSUPPORTED_VERSION, 1, "version", "reads up to 1"},
        {"version = 1\nsteps_per_secnd = 3", SN_ERROR_UNKNOWN_KEY, 2, "steps_per_secnd",
         "mean \"steps_per_second\""},
        {"version = 1\nsteps_per_second = 0", SN_ERROR_INVALID_VALUE, 2, "steps_per_second",
         "between 1 and 1000"},
        {"version = 1\n[entity]", SN_ERROR_INVALID_VALUE, 2, "entity", "two brackets"},
        {HEAD "name = oops", SN_ERROR_SYNTAX, 3, "", "while parsing"},
        {HEAD "name = \"a\\u0000b\"", SN_ERROR_INVALID_VALUE, 3, "", "U+0000"},
        {HEAD "name = \u201ca\u201d", SN_ERROR_SYNTAX, 3, "", "curly quote"},
        {HEAD "name =\u00a0'a'", SN_ERROR_SYNTAX, 3, "", "no-break space"},
        {HEAD "n\u00e4me = 'a'", SN_ERROR_SYNTAX, 3, "", "U+00E4 may stand only within quotes"},
        {HEAD "name = 'a\n[[entity]]\nname = '\u00e4'", SN_ERROR_SYNTAX, 3, "", "string"},
        {HEAD "name = '\xe4r'", SN_ERROR_SYNTAX, 3, "", "as UTF-8"},
        {HEAD "name = hero", SN_ERROR_SYNTAX, 3, "", "put it in quotes"},
        {HEAD "name = 'a'\rscale = 2", SN_ERROR_SYNTAX, 3, "", "LF or CRLF"},
        {HEAD "model.file = \"art\\hero.glb\"", SN_ERROR_SYNTAX, 3, "", "write /"},
        {HEAD "light.color = #ffffff", SN_ERROR_SYNTAX, 3, "", "goes in quotes"},
        {HEAD "light = { range = 1,\nintensity = 2 }", SN_ERROR_SYNTAX, 3, "", "one line"},
        {HEAD "postion = [1, 2, 3]", SN_ERROR_UNKNOWN_KEY, 3, "entity[0].postion", "mean \"position\""},
        {HEAD "position = [1, 2]", SN_ERROR_INVALID_VALUE, 3, "entity[0].position", "3 numbers"},
        {HEAD "position = [1,\n'2', 3]", SN_ERROR_INVALID_VALUE, 4, "entity[0].position[1]", "not a string"},
        {HEAD "scale = nan", SN_ERROR_INVALID_VALUE, 3, "entity[0].scale", "finite"},
        {HEAD "scale = 1e39", SN_ERROR_INVALID_VALUE, 3, "entity[0].scale", "too large"},
        {HEAD "rotation = [0, 0, 0, 0]", SN_ERROR_INVALID_VALUE, 3, "entity[0].rotation", "zero"},
        {HEAD "[[entity]]\n[entity.light]\n\ncolour = '#ffffff'", SN_ERROR_UNKNOWN_KEY, 6,
         "entity[1].light.colour", "mean \"color\""},
        {HEAD "light.color = '#fff'", SN_ERROR_INVALID_VALUE, 3, "entity[0].light.color", "#rrggbb"},
        {HEAD "light.type = 'Spot'", SN_ERROR_INVALID_VALUE, 3, "entity[0].light.type", "mean \"spot\""},
        {HEAD "light.outer_angle = 91", SN_ERROR_INVALID_VALUE, 3, "entity[0].light.outer_angle",
         "91 is not between 0.1 and 90"},
        {HEAD "light.shadow_size = 100", SN_ERROR_INVALID_ARGUMENT, 3, "entity[0].light", "power of two"},
        {HEAD "light = true", SN_ERROR_INVALID_VALUE, 3, "entity[0].light", "expected a table"},
        {HEAD "sample.count = 1.5", SN_ERROR_INVALID_VALUE, 3, "entity[0].sample.count", "whole"},
        {HEAD "sample.seen = 1", SN_ERROR_INVALID_VALUE, 3, "entity[0].sample.seen", "as the world runs"},
        {HEAD "sample.stops = ['a', { wait = 61 }]", SN_ERROR_INVALID_VALUE, 3,
         "entity[0].sample.stops[1].wait", "60"},
        {HEAD "model = {}\nshape = {}", SN_ERROR_INVALID_VALUE, 4, "entity[0].shape", "both"},
        {HEAD "name = 'door'\nsample.other = 'dor'", SN_ERROR_BAD_REFERENCE, 4, "entity[0].sample.other",
         "mean \"door\""},
        {HEAD "name = 'a'\n[[entity]]\nname = 'a'\nparent = 'a'", SN_ERROR_BAD_REFERENCE, 6,
         "entity[1].parent", "several"},
        {HEAD "id = 1\n[[entity]]\nid = 1", SN_ERROR_INVALID_VALUE, 5, "entity[1].id", "line 2"},
        {HEAD "id = 1\nparent = 2\n[[entity]]\nid = 2\nparent = 1", SN_ERROR_BAD_HIERARCHY, 7,
         "entity[1].parent", "itself"},
    };
    sn_world* world = make_world(fixture);
    sn_entity old = spawn_at(fixture, world, "old", NO_ENTITY, 0, 0, 0);
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        assert_status(fixture, load_text(fixture, world, cases[i].text), cases[i].code);
        assert_contains(fixture->error.message, cases[i].says);
        assert_string_equal(fixture->error.pointer, cases[i].key);
        assert_int_equal(fixture->error.line, cases[i].line);
        assert_contains(fixture->error.file, "world.toml");
        assert_true(sn_world_contains(world, old) && sn_world_get_entity_count(world) == 1);
    }

    char deep[4000] = "version = 1\na";
    for (size_t i = strlen(deep); i + 8 < sizeof deep; i += 2) {
        snprintf(deep + i, 8, ".a = 1");
    }
    assert_status(fixture, load_text(fixture, world, deep), SN_ERROR_LIMIT);
    assert_status(fixture, sn_world_load_text(world, "\xff\xfev\0e\0", 6, "w.toml", &fixture->error),
                  SN_ERROR_UNKNOWN_FORMAT);
    sn_world_destroy(world);
}

// Whatever loads can be saved, and what is saved loads as the same.
static void damaged_files_are_refused_or_kept_whole(void** state) {
    test_fixture* fixture = *state;
    sn_context* quiet;
    sn_world* world;
    sn_file file;
    assert_ok(fixture, sn_context_create(NULL, &quiet, &fixture->error));
    assert_ok(fixture, sn_world_create(quiet, NULL, &world, &fixture->error));
    assert_ok(fixture,
              sn_file_read(fixture->context, get_data_path("version1.toml").text, &file, &fixture->error));
    static const char marks[] = "#\n\"'[]{}=,.\\-9 \r";
    uint64_t seed = 5;
    uint32_t loaded_count = 0;
    for (int i = 0; i < 600; i++) {
        uint8_t* byte = &file.bytes[test_random(&seed) % file.size];
        uint8_t old = *byte;
        *byte = (uint8_t)marks[test_random(&seed) % strlen(marks)];
        if (load_text(fixture, world, (char*)file.bytes) == SN_OK) {
            char* text = save_text(fixture, world);
            assert_ok(fixture, load_text(fixture, world, text));
            assert_saves_as(fixture, world, text);
            sn_world_free_text(world, text);
            loaded_count++;
        } else {
            assert_true(fixture->error.line > 0);
        }
        *byte = old;
    }
    assert_in_range(loaded_count, 50, 550);
    sn_free(fixture->context, file.bytes);
    sn_world_destroy(world);
    sn_context_destroy(quiet);
}

static void other_spellings_mean_the_same(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    assert_ok(fixture,
              load_text(fixture, world,
                        "# hi\nversion = 1\n[[entity]]\nscale = 2.0\nsample = { count = 4, amount = 1.0 }\n"
                        "light = { shadows = \"off\" }\n"));
    char* plain = save_text(fixture, world);
    assert_ok(fixture,
              load_text(fixture, world,
                        "\xef\xbb\xbf# hi\r\nversion = 1.0\r\n[[entity]]\r\nscale = [2, 2, "
                        "2]\r\nlight.shadows = false\r\n[entity.sample]\r\ncount = 4.0\r\namount = 1"));
    assert_saves_as(fixture, world, plain);
    sn_world_free_text(world, plain);
    sn_world_destroy(world);
}

static void paths_follow_the_file(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    mkdir(test_get_path(fixture, "ärt").text, 0777);
    mkdir(test_get_path(fixture, "är").text, 0777);
    test_path first = write_text(fixture, "ärt/world.toml", HEAD "model.file = './x/../模型.glb'");
    assert_ok(fixture, sn_world_load(world, first.text, &fixture->error));
    const char* ways[][2] = {
        {"w.toml", "\"ärt/模型.glb\""}, {"är/w.toml", "\"../ärt/模型.glb\""}, {"ärt/w.toml", "\"模型.glb\""}};
    for (size_t i = 0; i < SN_COUNT_OF(ways); i++) {
        char* text;
        assert_ok(fixture,
                  sn_world_save_text(world, test_get_path(fixture, ways[i][0]).text, &text, &fixture->error));
        assert_contains(text, ways[i][1]);
        sn_world_free_text(world, text);
    }

    static const char mounted[] = HEAD "name = 'a'\nmodel.file = '../character'";
    assert_ok(fixture, sn_assets_mount(sn_world_get_assets(world), "builtin:demo/w.toml", mounted,
                                       strlen(mounted), &fixture->error));
    assert_ok(fixture, sn_world_load(world, "builtin:demo/w.toml", &fixture->error));
    sn_model_component* model = get_named(world, "a", SN_COMPONENT_MODEL);
    assert_string_equal(sn_assets_get_info(sn_world_get_assets(world), model->file).path,
                        SN_BUILTIN_CHARACTER);
    sn_world_destroy(world);
}

static void a_failed_save_leaves_the_old_file(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    test_path path = write_text(fixture, "world.toml", "old");
    assert_ok(fixture, load_text(fixture, world, HEAD "name = 'a'\nsample = {}"));

    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){20, usual.rlim_max});
    sn_status status = sn_world_save(world, path.text, &fixture->error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(status, SN_ERROR_FILE_WRITE);

    ((sample*)get_named(world, "a", sn_world_find_type(world, "sample")))->amount = NAN;
    assert_status(fixture, sn_world_save(world, path.text, &fixture->error), SN_ERROR_INVALID_VALUE);
    assert_string_equal(fixture->error.pointer, "a.sample.amount");
    sn_file file;
    assert_ok(fixture, sn_file_read(fixture->context, path.text, &file, &fixture->error));
    assert_string_equal((char*)file.bytes, "old");
    sn_free(fixture->context, file.bytes);
    sn_world_destroy(world);
}

static sn_status use_world(test_fixture* fixture, sn_world** world, sn_snapshot** snapshot, char** text) {
    sn_diagnostic* error = &fixture->error;
    sn_status status = sn_world_create(fixture->context, NULL, world, error);
    status = status == SN_OK ? add_sample_type(*world, error) : status;
    status = status == SN_OK
                 ? load_text(fixture, *world,
                             "# a\n" HEAD "name = 'a' # b\nshape.kind = 'plane'\nmaterial.opacity = 0.5\n"
                             "[[entity]]\nparent = 'a'\nlight = {}\nsample.stops = ['x', { at = 'a' }]")
                 : status;
    status = status == SN_OK ? sn_snapshot_create(*world, NO_ENTITY, snapshot, error) : status;
    status = status == SN_OK ? sn_world_step(*world, NULL, error) : status;
    status = status == SN_OK ? sn_world_restore(*world, *snapshot, NULL, error) : status;
    return status == SN_OK ? sn_world_save_text(*world, "world.toml", text, error) : status;
}

static void any_allocation_may_fail(void** state) {
    test_fixture* fixture = *state;
    sn_status status = SN_ERROR_OUT_OF_MEMORY;
    long count = 0;
    for (; status == SN_ERROR_OUT_OF_MEMORY; count++) {
        sn_world* world = NULL;
        sn_snapshot* snapshot = NULL;
        char* text = NULL;
        test_fail_allocation(fixture, count);
        status = use_world(fixture, &world, &snapshot, &text);
        if (text) {
            assert_contains(text, "name = \"a\" # b");
            sn_world_free_text(world, text);
        }
        sn_snapshot_destroy(snapshot);
        sn_world_destroy(world);
        assert_int_equal(sn_context_get_live_bytes(fixture->context), 0);
    }
    assert_ok(fixture, status);
    assert_true(count > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(version_1_reads_as_it_always_has),
        fixture_test(saving_keeps_unknown_components_and_comments),
        fixture_test(every_bit_survives_a_file),
        fixture_test(errors_name_line_and_key_and_change_nothing),
        fixture_test(damaged_files_are_refused_or_kept_whole),
        fixture_test(other_spellings_mean_the_same),
        fixture_test(paths_follow_the_file),
        fixture_test(a_failed_save_leaves_the_old_file),
        fixture_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
