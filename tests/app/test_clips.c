// Clips from another file and compressed clips, as a user meets them.
#include "app/shell.h"

#include <stdio.h>

static double get_bound(shell* sh, const char* arguments, const char* path) {
    shell_run(sh, 0, "sinew pose %s --json", arguments);
    return shell_get_number(sh, path);
}

static void a_models_own_clips_come_back_as_they_are(void** state) {
    shell* sh = *state;
    double own = get_bound(sh, "\"$CHARACTER\" --clip Walk --time 0.3", "bounds/max/2");
    assert_near(
        get_bound(sh, "\"$CHARACTER\" --clips-from \"$CHARACTER\" --clip Walk --time 0.3", "bounds/max/2"),
        own, 0);
    assert_int_equal(sh->err.size, 0);
    assert_near(
        get_bound(sh, "\"$CHARACTER\" --clips-from \"$CHARACTER\" --retarget adapt --clip Walk --time 0.3",
                  "bounds/max/2"),
        own, 1e-4);

    shell_run(sh, 0, "sinew pose \"$CHARACTER\" --clips-from \"$CHARACTER\" --joint =Head");
    check_contains(sh->err, "no match in the borrowed clips (1): Head");
    shell_run(sh, 0, "example_retarget \"$CHARACTER\" \"$CHARACTER\"");
    check_contains(sh->out, "reaches down to ");
    check_contains(sh->out, "a ray hits node ");
}

static void mistakes_are_explained(void** state) {
    shell* sh = *state;
    shell_refuse(sh, 1, "sinew pose \"$CHARACTER\" --clips-from absent.glb", "absent.glb");
    shell_refuse(sh, 1, "sinew pose \"$CHARACTER\" --clips-from models/slide.gltf", "no joint has a match");
    shell_refuse(sh, 1, "sinew pose \"$CHARACTER\" --clips-from \"$CHARACTER\" --joint Hips=Haps",
                 "no node \"Haps\"");
    shell_refuse(sh, 2, "sinew pose \"$CHARACTER\" --joint Hips=Hips", "need --clips-from");
    shell_refuse(sh, 2, "sinew pose \"$CHARACTER\" --clips-from \"$CHARACTER\" --joint Hips", "'='");
    shell_refuse(sh, 2,
                 "sinew pose \"$CHARACTER\" --clips-from models/slide.gltf --joint triangle=Root --clip Walk",
                 "slide.gltf has no clip 'Walk'");
}

static void the_knights_walk_keeps_other_feet_on_the_ground(void** state) {
    shell* sh = *state;
    test_path knight, mannequiny;
    if (!test_find_reference("models/characters/KayKitKnight/Knight.glb", &knight) ||
        !test_find_reference("models/characters/Mannequiny/mannequiny.glb", &mannequiny)) {
        skip();
    }
    const char* models[] = {mannequiny.text, "$CHARACTER"};
    const double heights[] = {1.79, 1.35};
    for (size_t i = 0; i < 4; i++) {
        char arguments[1200];
        snprintf(arguments, sizeof arguments, "\"%s\" --clips-from \"%s\" --clip Walking_A --time 0.%zu",
                 models[i % 2], knight.text, 2 * i + 1);
        assert_near(get_bound(sh, arguments, "bounds/min/1"), 0, 0.02);
        assert_true(shell_get_number(sh, "bounds/max/1") > 0.87 * heights[i % 2]); // it does not stoop
        check_contains(sh->err, "kneeIK.l");
    }
}

static void cooking_keeps_the_bound_that_is_asked_for(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "sinew cook \"$CHARACTER\" -o small.sinew --clip-error 0.2 --json");
    assert_near(shell_get_number(sh, "clip_error"), 0.0015, 0.0005);
    assert_true(shell_get_number(sh, "cooked_bytes/clips") < shell_get_number(sh, "source_bytes/clips") / 4);
    double exact = get_bound(sh, "\"$CHARACTER\" --clip Run --time 0.3", "bounds/max/2");
    assert_near(get_bound(sh, "small.sinew --clip Run --time 0.3", "bounds/max/2"), exact, 0.004);
    assert_near(
        get_bound(sh, "\"$CHARACTER\" --clips-from small.sinew --clip Run --time 0.3", "bounds/max/2"), exact,
        0.004);
    shell_refuse(sh, 2, "sinew cook \"$CHARACTER\" -o small.sinew --clip-error 0", "a percentage");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(a_models_own_clips_come_back_as_they_are),
        shell_test(mistakes_are_explained),
        shell_test(the_knights_walk_keeps_other_feet_on_the_ground),
        shell_test(cooking_keeps_the_bound_that_is_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
