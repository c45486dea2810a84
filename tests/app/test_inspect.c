// sinew info and sinew pose, and the options of every command that loads a model.
#include "app/shell.h"

static void info_lists_contents_totals_and_warnings(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "VK_ICD_FILENAMES=none.json sinew info models/slide.gltf --json");
    assert_near(shell_get_number(sh, "totals/triangles"), 1, 0);
    assert_near(shell_get_number(sh, "clips/0/duration"), 2, 0);
    shell_check_string(sh, "warnings/0/code", "image-missing");
    check_contains(sh->err, "sinew: warning: ");

    shell_run(sh, 0, "sinew info \"$CHARACTER\"");
    assert_int_equal(sh->err.size, 0);
    check_contains(sh->out, "Wave");
}

static void info_lists_lights_variants_and_metadata(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "sinew info models/slide.gltf --json");
    shell_check_string(sh, "lights/0/type", "spot");
    assert_near(shell_get_number(sh, "lights/0/range"), 3, 0);
    shell_check_string(sh, "variants/1/name", "Red");
    shell_check_string(sh, "metadata/0/fields/0/value", HOSTILE_NAME);
    shell_run(sh, 0, "sinew info models/slide.gltf");
    check_contains(sh->out, "dc:rights");
    assert_null(strchr((const char*)sh->out.bytes, '\x1b'));
}

static void variants_go_by_name_or_index(void** state) {
    shell* sh = *state;
    const char* const choices[] = {"Plain", "Red", "1"};
    for (int i = 0; i < 3; i++) {
        shell_run(sh, 0,
                  "sinew render models/slide.gltf -o out.png --size 8x8 --tonemap none "
                  "--eye 0.25,0.25,0.2 --target 0.25,0.25,0 --variant %s",
                  choices[i]);
        assert_int_equal(shell_load_picture(sh, "out.png", 8, 8)[36] == 0xff0000ff, i > 0);
    }
    shell_refuse(sh, 2, "sinew pose models/slide.gltf --variant 2", "no variant '2'; it has 0 Plain, 1 Red");
}

static void json_carries_any_name(void** state) {
    shell* sh = *state;
    shell_run(sh, 0,
              "name=$(printf 'models/\\377\\033') && cp models/slide.gltf \"$name\" && sinew info \"$name\" "
              "--json");
    shell_check_string(sh, "generator", HOSTILE_NAME);
    shell_check_string(sh, "clips/2/name", HOSTILE_NAME);
    assert_null(strchr((const char*)sh->out.bytes, '\377'));
    shell_run(sh, 0, "sinew pose models/slide.gltf --json");
    shell_check_string(sh, "nodes/1/name", HOSTILE_NAME);
}

static void text_is_safe_for_a_terminal(void** state) {
    shell* sh = *state;
    const char* escaped = "\"\\%s\\x1b[2J\\x0a\\xc2\\x9b骨";
    shell_run(sh, 0, "sinew info models/slide.gltf");
    check_contains(sh->out, escaped);
    shell_run(sh, 0, "sinew pose models/slide.gltf");
    check_contains(sh->out, escaped);
    shell_refuse(sh, 2, "sinew pose models/slide.gltf --clip none", escaped);
}

static void pose_gives_matrices_and_measures(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "sinew pose models/slide.gltf --clip Slide --time 1 --json");
    assert_int_equal(sn_json_count_children(shell_find(sh, "nodes")), 2);
    assert_int_equal(sn_json_count_children(shell_find(sh, "nodes/0/world")), 16);
    assert_near(shell_get_number(sh, "nodes/0/index"), 1, 0);
    assert_near(shell_get_number(sh, "nodes/1/world/12"), 2, 1e-6);
    assert_near(shell_get_number(sh, "bounds/max/0"), 3, 1e-6);
    assert_near(shell_get_number(sh, "area"), 0.5, 1e-6);
    assert_near(shell_get_number(sh, "centroid/0"), 2 + 1.0 / 3, 1e-6);
}

static void clips_go_by_name_or_index_and_time_is_clamped(void** state) {
    shell* sh = *state;
    const struct {
        const char* options;
        double x;
    } cases[] = {
        {"--time 1", 0},
        {"--clip 0 --time 1.5", 3},
        {"--clip Hold --time 1.5", 0},
        {"--clip 1 --time 1.5", 0},
        {"--clip Slide --time 2", 4},
        {"--clip Slide --time 2.5", 4},
        {"--clip Slide --time -0.5", 0},
    };
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        shell_run(sh, 0, "sinew pose models/slide.gltf --json %s", cases[i].options);
        assert_near(shell_get_number(sh, "nodes/0/world/12"), cases[i].x, 1e-6);
    }
}

static void an_empty_scene_has_no_bounds(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "sinew pose models/slide.gltf --scene 0 --json");
    assert_int_equal(sn_json_count_children(shell_find(sh, "nodes")), 0);
    assert_int_equal(shell_find(sh, "bounds")->type, SN_JSON_NULL);
    assert_int_equal(shell_find(sh, "centroid")->type, SN_JSON_NULL);
}

static void root_confines_what_is_read(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "sinew info models/slide.gltf --root .");
    shell_refuse(sh, 1, "sinew info models/slide.gltf --root models", "data.bin");
    shell_run(sh, 0,
              "ln -s ../data.bin models/link.bin && sed s,../data,link, models/slide.gltf >models/link.gltf "
              "&& sinew info models/link.gltf");
    shell_refuse(sh, 1, "sinew info models/link.gltf --root models", "link.bin");
    shell_refuse(sh, 1, "sinew info models/link.gltf --root nowhere", "nowhere");
}

static void strict_makes_warnings_fail(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "sinew info \"$CHARACTER\" --strict");
    shell_run(sh, 1, "sinew info models/slide.gltf --strict");
    check_contains(sh->err, "error: models/slide.gltf: /images/0/uri: a strict load");
}

static void a_limit_names_its_option(void** state) {
    static const char* const options[] = {"--max-json-depth",    "--max-objects",    "--max-joints",
                                          "--max-morph-targets", "--max-image-side", "--max-image-pixels",
                                          "--max-decoded-bytes", "--max-triangles"};
    shell* sh = *state;
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        shell_run(sh, 0, "sinew info \"$CHARACTER\" %s 1e10", options[i]);
        shell_run(sh, 1, "sinew info \"$CHARACTER\" %s 0", options[i]);
        check_contains(sh->err, options[i]);
    }
    shell_refuse(sh, 2, "sinew info models/slide.gltf --max-objects 1.5", "whole number");
    shell_refuse(sh, 2, "sinew info models/slide.gltf --max-objects -1", "whole number");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(info_lists_contents_totals_and_warnings),
        shell_test(info_lists_lights_variants_and_metadata),
        shell_test(variants_go_by_name_or_index),
        shell_test(json_carries_any_name),
        shell_test(text_is_safe_for_a_terminal),
        shell_test(pose_gives_matrices_and_measures),
        shell_test(clips_go_by_name_or_index_and_time_is_clamped),
        shell_test(an_empty_scene_has_no_bounds),
        shell_test(root_confines_what_is_read),
        shell_test(strict_makes_warnings_fail),
        shell_test(a_limit_names_its_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
