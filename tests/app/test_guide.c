// The guide to animation: its code is the examples' code, and they do what it says.
#include "app/shell.h"

#include <string.h>

static void the_guides_code_stands_in_the_examples(void** state) {
    shell* sh = *state;
    // Indentation apart. A line of its own divides the two.
    shell_run(sh, 0, "cd '%s' && { cat docs/animation.md; echo @@@; cat examples/*.c; } | sed 's/^ *//'",
              SOURCE_FOLDER);
    const char* at = (const char*)sh->out.bytes;
    const char* examples = strstr(at, "\n@@@\n");
    assert_non_null(examples);
    size_t count = 0;
    for (; (at = strstr(at, "```c\n")) != NULL && at < examples; count++) {
        at += strlen("```c"); // from the line's end before it, so that only whole lines match
        const char* end = strstr(at, "```");
        assert_non_null(end);
        if (!memmem(examples, strlen(examples), at, (size_t)(end - at))) {
            fail_msg("no example has:%.*s", (int)(end - at), at);
        }
    }
    assert_true(count >= 10);
}

static void the_examples_do_what_the_guide_says(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "example_animator \"$CHARACTER\" && example_pose_steps \"$CHARACTER\"");
    const char* lines[] = {
        "the jump has finished\n",
        "after the jump: move\n",
        "a second after the trigger: cheer\n",
        "layers: move and wave\n",
        "wave\nleft foot, at a volume of 1.0\nright foot",
        "right foot, at a volume of 1.0\nleft foot, at a volume of 1.0\nthe jump",
        "lifted the entity by 0.",
        "the sword is 0.4",
        "LeftHand at (0.20, 0.70, 0.15)\nLeftFoot at (0.10, 0.12,",
        "the head faces (0.6, 0.8)\n",
    };
    for (size_t i = 0; i < SN_COUNT_OF(lines); i++) {
        check_contains(sh->out, lines[i]);
    }
    shell_run(sh, 1, "sed s,../data,data, models/slide.gltf >slide.gltf && example_animator slide.gltf");
    check_contains(sh->err, "no state or clip \"Walk\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(the_guides_code_stands_in_the_examples),
        shell_test(the_examples_do_what_the_guide_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
