// sinew cook, and the other commands on what it writes.
#include "app/shell.h"

static void every_command_takes_a_cooked_file_of_any_name(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "VK_ICD_FILENAMES=none.json sinew cook models/slide.gltf -o slide.bin");
    check_contains(sh->out, "geometry");
    check_contains(sh->err, "checkerboard");
    shell_run(sh, 0, "sinew cook models/slide.gltf -o made/ --lossless --json");
    shell_check_string(sh, "output", "made/slide.sinew");
    assert_near(shell_get_number(sh, "compressed_images"), 0, 0);
    shell_run(sh, 0, "rm -r models data.bin && sinew pose slide.bin --clip Slide --time 1 --json");
    assert_near(shell_get_number(sh, "bounds/min/0"), 2, 1e-3);
    shell_run(sh, 0, "sinew info slide.bin --json");
    shell_check_string(sh, "clips/2/name", HOSTILE_NAME);
    shell_run(sh, 0, "sinew render slide.bin -o out.png --size 8x8");
    shell_load_picture(sh, "out.png", 8, 8);
    assert_true(shell_get_coverage(sh) > 0);
    shell_refuse(sh, 1, "head -c 999 slide.bin >short && sinew info short",
                 "short: the cooked file is cut short");
}

static void a_wrong_command_line_loses_nothing(void** state) {
    shell* sh = *state;
    shell_refuse(sh, 2, "sinew cook models/slide.gltf", "-o OUT");
    shell_refuse(sh, 2, "sinew cook models/slide.gltf -o models/slide.gltf", "named like a source");
    shell_refuse(sh, 2, "cp models/slide.gltf a.vrm && sinew cook a.vrm -o ./a.vrm", "named like a source");
    shell_refuse(sh, 1, "sinew cook models/slide.gltf -o none/out.sinew", "folder does not exist");
    shell_refuse(sh, 2, "sinew cook models/slide.gltf -o out.sinew --lossless --clip-error 1",
                 "compress no clip");
    shell_refuse(sh, 1, "sinew cook absent.gltf -o made/ || test -e made/", "cannot open");
    shell_refuse(sh, 1, "mkdir empty && sinew cook empty -o out", "no model");
}

static void check_counts(shell* sh, int cooked, int unchanged, int failed) {
    assert_near(shell_get_number(sh, "cooked"), cooked, 0);
    assert_near(shell_get_number(sh, "unchanged"), unchanged, 0);
    assert_near(shell_get_number(sh, "failed"), failed, 0);
}

static void a_folder_goes_on_after_a_failure_and_skips_what_is_unchanged(void** state) {
    shell* sh = *state;
    const char* cook = "sinew cook art -o out --json";
    shell_run(sh, 1,
              "mkdir art && mv models data.bin art && echo '{' >art/bad.gltf && "
              "cp art/models/slide.gltf art/models/twin.GLTF && %s",
              cook);
    check_counts(sh, 2, 0, 1);
    shell_check_string(sh, "files/0/outcome", "failed");
    check_contains(sh->err, "art/bad.gltf:");
    check_contains(sh->err, "[3/3]");
    shell_run(sh, 0, "cmp out/models/slide.sinew out/models/twin.sinew");

    shell_run(sh, 0,
              "rm art/bad.gltf && touch art/models/* && sed -i s/Slide/Glide/ art/models/twin.GLTF && %s",
              cook);
    check_counts(sh, 1, 1, 0);
    shell_run(sh, 0, "printf '\\1' | dd of=art/data.bin conv=notrunc && %s", cook);
    check_counts(sh, 2, 0, 0);
    shell_run(sh, 0, "%s --lossless", cook);
    check_counts(sh, 2, 0, 0);
    shell_run(sh, 0, "%s --lossless --force", cook);
    check_counts(sh, 2, 0, 0);
    shell_run(sh, 1, "cp art/models/slide.gltf art/models/twin.glb && %s --lossless", cook);
    check_counts(sh, 0, 2, 1);
    check_contains(sh->err, "rename one");
}

// The limit on a file's size has the system kill the process in the middle of its write.
static void a_killed_cook_leaves_the_old_output_and_nothing_else(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "sinew cook models/slide.gltf -o out/ && cp out/slide.sinew old");
    shell_run(
        sh, 0,
        "(ulimit -c 0 && ulimit -f 8 && exec sinew cook models --root . -o out --lossless); kill -l $?");
    check_contains(sh->out, "XFSZ");
    shell_run(sh, 0, "cmp old out/slide.sinew && ls -A out");
    assert_string_equal((const char*)sh->out.bytes, "slide.sinew\n");
}

static void forge_sets_are_written_and_their_clips_borrowed(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "sinew cook models --root . --format forge -o set");
    check_contains(sh->err, "cannot hold lights");
    shell_run(sh, 0, "sinew cook models --root . --format forge -o set --json");
    check_counts(sh, 0, 1, 0);
    shell_run(sh, 0,
              "sinew cook models/slide.gltf --format forge -o new/slide.fscene && cmp new/slide.fmesh "
              "set/slide.fmesh");
    shell_run(sh, 0, "sinew pose set/slide.fmesh --clip Slide --time 1 --json");
    assert_near(shell_get_number(sh, "bounds/min/0"), 2, 1e-6);
    shell_run(sh, 0, "sinew pose models/slide.gltf --fanim set/slide.fanim --clip 3 --time 0.5 --json");
    assert_near(shell_get_number(sh, "bounds/min/0"), 1, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(every_command_takes_a_cooked_file_of_any_name),
        shell_test(a_wrong_command_line_loses_nothing),
        shell_test(a_folder_goes_on_after_a_failure_and_skips_what_is_unchanged),
        shell_test(a_killed_cook_leaves_the_old_output_and_nothing_else),
        shell_test(forge_sets_are_written_and_their_clips_borrowed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
