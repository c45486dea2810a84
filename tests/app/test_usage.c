// The command line itself: help, the forms of options, and exit statuses.
#include "app/shell.h"

static void every_command_has_help_with_examples(void** state) {
    shell* sh = *state;
    const char* commands[] = {"",      "view",       "render",     "info",       "pose",
                              "bench", "bench pose", "bench load", "bench crowd"};
    for (size_t i = 0; i < SN_COUNT_OF(commands); i++) {
        shell_run(sh, 0, "sinew %s --help", commands[i]);
        assert_int_equal(sh->err.size, 0);
        check_contains(sh->out, "Usage: sinew ");
        check_contains(sh->out, commands[i]);
        check_contains(sh->out, "Examples:\n  sinew ");
        shell_run(sh, 0, "sinew %s --version", commands[i]);
        assert_string_equal((const char*)sh->out.bytes, "sinew " SN_VERSION_STRING "\n");
    }
    shell_run(sh, 0, "sinew help render");
    check_contains(sh->out, "Usage: sinew render ");
}

static void options_go_anywhere_in_either_form(void** state) {
    shell* sh = *state;
    const char* commands[] = {
        "sinew pose models/slide.gltf --clip Slide --time 0.5 --json",
        "sinew pose --time=0.5 --clip=Slide models/slide.gltf --json",
        "sinew --json --clip Slide pose --time 5e-1 models/slide.gltf",
        "POSIXLY_CORRECT=1 sinew pose models/slide.gltf --clip Slide --time 0.5 --json",
        "cd models && cp slide.gltf ./--help && sinew pose --clip Slide --time .5 --json -- --help",
    };
    for (size_t i = 0; i < SN_COUNT_OF(commands); i++) {
        shell_run(sh, 0, "%s", commands[i]);
        assert_near(shell_get_number(sh, "bounds/min/0"), 1, 1e-6);
    }
}

static void a_wrong_command_line_exits_2(void** state) {
    const char* cases[][2] = {
        {"sinew", "no command"},
        {"sinew paint", "'paint'"},
        {"sinew bench", "no command"},
        {"sinew info", "no file"},
        {"sinew info a.glb b.glb", "'b.glb'"},
        {"sinew info a.glb --colour", "'--colour'"},
        {"sinew info a.glb -z", "'-z'"},
        {"sinew info a.glb --json=yes", "takes no value"},
        {"sinew pose a.glb --clip", "needs a value"},
        {"sinew pose a.glb --time nan", "--time"},
        {"sinew pose a.glb --time 1s", "--time"},
        {"sinew pose a.glb --scene -1", "--scene"},
        {"sinew pose models/slide.gltf --scene 2", "no scene 2"},
        {"sinew pose models/slide.gltf --clip 3", "0 Slide, 1 Hold"},
        {"sinew pose models/slide.gltf --clip slide", "no clip 'slide'"},
        {"sinew render", "-o"},
        {"sinew render -o a.jpg", ".png"},
        {"sinew render -o a.png --size 0x10", "--size"},
        {"sinew render -o a.png --size 64", "--size"},
        {"sinew render -o a.png --eye 1,2", "--eye"},
        {"sinew render -o a.png --eye 1,2,3 --target 1,2,3", "--eye"},
        {"sinew render -o a.png --fov 180", "--fov"},
        {"sinew render -o a.png --background '#12345'", "--background"},
        {"sinew render -o a.png --tonemap ace", "neutral|aces|agx|none"},
        {"sinew render -o a.png --msaa 3", "--msaa"},
        {"sinew bench load a.glb --threads 1.5", "whole number"},
    };
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        shell_refuse(*state, 2, cases[i][0], cases[i][1]);
    }
}

static void a_fault_of_the_input_or_the_machine_exits_1(void** state) {
    const char* cases[][2] = {
        {"sinew info absent.glb --json", "absent.glb: cannot open"},
        {"sinew info \"$(printf 'a\\033b')\"", "a\\x1bb"},
        {"sinew pose models", "folder"},
        {"printf '{\\n\"asset\": ]' >bad.gltf && sinew info bad.gltf", "bad.gltf:2:10: "},
        {"head -c 1000 \"$CHARACTER\" >cut.glb && sinew pose cut.glb", "cut.glb"},
        {"sinew info models/slide.gltf >&-", "standard output"},
        {"env -u DISPLAY sinew view", "'sinew render' needs no display"},
    };
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        shell_refuse(*state, 1, cases[i][0], cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(every_command_has_help_with_examples),
        shell_test(options_go_anywhere_in_either_form),
        shell_test(a_wrong_command_line_exits_2),
        shell_test(a_fault_of_the_input_or_the_machine_exits_1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
