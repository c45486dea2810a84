// sinew batch: its inputs, names, limits, report and shards.
#include "app/shell.h"

#define BATCH "sinew batch --size 8x8 --msaa 1 --workers 1 "
#define WITH_MISHAPS \
    "ulimit -c 0; LD_PRELOAD='" MISHAP_LIBRARY "' ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 "

// Fills in/ with triangles of these names, written for the shell, which share a buffer. Each is of another
// colour.
static void make_models(shell* sh, const char* names) {
    shell_run(sh, 0,
              "mkdir -p in && cp data.bin in && i=1 && for name in %s; do i=$((i + 1)); "
              "sed -e s,../data,data, -e 's/\"POSITION\": 0}/&, \"material\": 1/' "
              "-e \"s/1, 0, 0, 1/0.$i, 0, 0, 1/\" models/slide.gltf >\"in/$name\"; done",
              names);
}

static void check_output(shell* sh, const char* command, const char* expected) {
    shell_run(sh, 0, "%s", command);
    assert_string_equal((const char*)sh->out.bytes, expected);
}

// For shell_find: the lines of out/report.jsonl as one array.
static void load_report(shell* sh) {
    shell_run(sh, 0, "echo [; paste -sd, out/report.jsonl; echo ]");
}

// The same files, and the same reports but for their measurements.
static void check_same_results(shell* sh, const char* first, const char* second) {
    shell_run(
        sh, 0,
        "for folder in %s %s; do sed 's/\"seconds.*\"companions//' $folder/report.jsonl >$folder.lines; "
        "done; diff -r -x 'report*' %s %s >&2 && diff %s.lines %s.lines >&2",
        first, second, first, second, first, second);
}

static void every_file_gets_a_picture_or_a_reason(void** state) {
    shell* sh = *state;
    make_models(sh, "a.gltf a.glb '<i>& 100%.gltf'");
    shell_run(sh, 1,
              "echo '{' >in/bad.gltf && echo '{\"asset\": {\"version\": \"2.0\"}}' >in/empty.gltf && "
              "mkdir in/sub && cp models/slide.gltf in/sub && " BATCH "in -o out --html");
    check_contains(sh->out, "3 rendered (0 blank), 1 empty, 2 failed");
    check_contains(sh->err, "[6/6, 0:00:00 left] sub/slide.gltf: failed");
    load_report(sh);
    shell_check_string(sh, "0/outputs/0", "<i>& 100%25.gltf.png");
    shell_check_string(sh, "1/warnings/0/code", "image-missing");
    shell_check_string(sh, "3/status", "failed");
    shell_check_string(sh, "1/companions/0", "data.bin");
    check_contains(sh->out, "\"warnings\": [{\"message\": ");
    check_contains(sh->out, "bad.gltf:2:1: ");
    shell_check_string(sh, "4/status", "empty");
    shell_check_string(sh, "5/code", "path-refused");
    check_output(sh, "LC_ALL=C ls -A out",
                 "<i>& 100%25.gltf.png\na.glb.png\na.gltf.png\nindex.html\nreport.jsonl\n");
    shell_run(sh, 0, "! grep '<i>' out/index.html && cat out/index.html");
    check_contains(sh->out, "src=\"./%3Ci%3E%26%20100%2525.gltf.png\"");
    check_contains(sh->out, "<h1>6 files: 3 rendered, 1 empty, 2 failed</h1>");
    check_contains(sh->out, "&#60;i&#62;&#38; 100%25.gltf");

    // The last that its worker drew.
    shell_run(sh, 0, "sinew render in/a.gltf --size 8x8 --msaa 1 -o a.png && cmp a.png out/a.gltf.png");
    shell_run(sh, 0, BATCH "in/sub --root in -o away --eye 0,0,5 --target 0,0,9 && cat away/report.jsonl");
    check_contains(sh->out, "1 rendered (1 blank)");
    check_contains(sh->out, "\"pictures\": 1, \"blank\": 1");
}

static void lists_come_as_people_save_them_and_names_stay_apart(void** state) {
    shell* sh = *state;
    make_models(sh, "a a.0001 'two words.gltf' \"$(printf '\\377\\033.gltf')\"");
    const char* command = BATCH "in/list.txt -o out --turntable --frames 2";
    shell_run(sh, 1,
              "printf '\\357\\273\\277a\\r\\n\\r\\n  \\n../in/./a.0001\\r \"two words.gltf\" \\n"
              "in/\\377\\033.gltf\\n/no/../such.glb\\na' >in/list.txt && %s",
              command);
    check_contains(sh->out, "4 rendered (");
    check_contains(sh->err, "%2Fno/%2E./such.glb: failed");
    check_output(sh, "cd out && LC_ALL=C ls *1.png",
                 "%FF%1B.gltf.0001.png\na%2E0001.0001.png\na.0001.png\n"
                 "two words.gltf.0001.png\n");
    shell_run(sh, 0, "echo in/a | " BATCH "- -o out --frames 2 --turntable");
    check_contains(sh->out, "0 tried");
    shell_refuse(sh, 1, "printf '\\377\\376a\\0\\n\\0' >wide && " BATCH "--list wide -o out", "UTF-16");
}

static void long_names_are_cut_and_foreign_folders_resume(void** state) {
    shell* sh = *state;
    make_models(sh, "$(printf '%0250d.glb %0250d.glb' 1 2) $(printf 'a\\351%.0s' $(seq 70)).glb");
    shell_run(sh, 0, "mkdir all && mv in all/$(printf 'caf\\351%%.0s' $(seq 50)) && " BATCH "all -o out");
    check_output(
        sh, "ls out/caf%E9* | sed 's/^0*/0/; s/\\(a%E9\\)\\+/A/; s/~[0-9a-f]\\{16\\}/~H/' | LC_ALL=C sort",
        "0%~H.png\n0%~H.png\n0Aa%~H.png\n");
    shell_run(sh, 0, BATCH "all -o out");
    check_contains(sh->out, "0 tried");

    // It is the copy's buffer that counts.
    shell_run(sh, 0, "cp -a all copy && " BATCH "copy -o out");
    check_contains(sh->out, "0 tried");
    shell_run(sh, 0, "touch -d 2001-01-01 copy/*/data.bin && " BATCH "copy -o out");
    check_contains(sh->out, "3 tried");
}

static void a_fault_of_the_machine_is_told_once(void** state) {
    shell* sh = *state;
    make_models(sh, "a.gltf b.gltf");
    shell_run(sh, 0, "mkdir bin && ln -s \"$(command -v sinew)\" bin");
    shell_refuse(sh, 1, "PATH=bin " BATCH "in -o out --format mp4", "needs the program ffmpeg");
    shell_refuse(sh, 1, BATCH "in -o data.bin/out", "data.bin: cannot make the folder");
    check_output(sh, "cat out/report.jsonl", "");
}

static void the_page_shows_a_video_and_not_its_masks(void** state) {
    shell* sh = *state;
    make_models(sh, "a.gltf");
    shell_run(sh, 0,
              BATCH "in -o out --format gif --frames 2 --passes instances --html && cat out/index.html");
    check_contains(sh->out, "src=\"./a.gltf.gif\"");
}

static void outputs_stay_in_their_folder_and_replace_no_others(void** state) {
    shell* sh = *state;
    make_models(sh, "a.gltf");
    shell_run(sh, 1,
              "mkdir in/sub out elsewhere && cp in/a.gltf in/data.bin in/sub && echo mine >elsewhere/file && "
              "ln -s ../elsewhere out/sub && ln -s ../elsewhere/file out/a.gltf.png && "
              "ln -s ../elsewhere/file out/index.html && " BATCH "in -o out --html");
    check_contains(sh->err, "sub/a.gltf: failed: a link");
    check_output(sh, "cat elsewhere/*", "mine\n");
    shell_load_picture(sh, "out/a.gltf.png", 8, 8);
    shell_refuse(sh, 1, BATCH "in/sub -o out --fov 20", "would replace those of");
    shell_refuse(sh, 2, BATCH "in -o in", "a folder of their own");
    shell_refuse(sh, 1, "flock out/report.jsonl " BATCH "in -o out", "another run");
    shell_refuse(sh, 1, "flock out/report.jsonl " BATCH "in -o out --shard 1/2", "another run");
    shell_refuse(sh, 1, "flock out/report.1-of-2.jsonl " BATCH "in -o out", "another run");
    shell_refuse(sh, 1, BATCH "in -o other --backend vulkan --device 99", "99");
    shell_refuse(sh, 2, BATCH "in -o out --shard 0/2", "from 1");
}

static void a_second_run_does_what_is_missing_or_has_changed(void** state) {
    shell* sh = *state;
    make_models(sh, "a.gltf b.gltf c.gltf");
    const char* const steps[][3] = {
        {"true", "--turntable --frames 2", "3 tried"},
        {"true", "--frames=2 --time-limit 500 --turntable --device 0", "0 tried"},
        {"rm out/a.gltf.0001.png && echo >>in/b.gltf", "--turntable --frames 2", "2 tried"},
        {"true", "", "3 tried"},
        {"touch -d 2001-01-01 in/data.bin", "", "3 tried"},
    };
    for (size_t i = 0; i < SN_COUNT_OF(steps); i++) {
        shell_run(sh, 0, "%s && " BATCH "in -o out %s", steps[i][0], steps[i][1]);
        check_contains(sh->out, steps[i][2]);
    }
    check_output(sh, "ls -A out", "a.gltf.png\nb.gltf.png\nc.gltf.png\nreport.jsonl\n");

    // Failures neither remove a picture nor lose track of it.
    shell_run(sh, 1, BATCH "in -o out --clip 9; " BATCH "in -o out --clip 9");
    load_report(sh);
    shell_check_string(sh, "0/stale/0", "a.gltf.png");
    shell_load_picture(sh, "out/a.gltf.png", 8, 8);
    check_output(sh, BATCH "in/a.gltf -o out --views 1 >&2 && ls out",
                 "a.gltf.v000.png\nb.gltf.png\nc.gltf.png\nreport.jsonl\n");
}

static void killed_runs_and_shards_end_as_one_unbroken_run(void** state) {
    shell* sh = *state;
    make_models(sh, "a.gltf b.gltf c.gltf kills-parent.gltf x.gltf y.gltf");
    shell_run(sh, 0, BATCH "in -o whole");

    // The pipe stays open until the worker has gone too. With nowhere to go, progress stays out of the
    // report.
    check_output(sh, "(" WITH_MISHAPS BATCH "in -o resumed 2>&-; kill -l $?) | cat", "KILL\n");
    check_output(sh, "cut -c 1 resumed/report.jsonl", "{\n{\n{\n");
    shell_run(sh, 0, "printf '{\"version\": 1, \"na' >>resumed/report.jsonl && " BATCH "in -o resumed");
    check_contains(sh->out, "3 known from before");
    check_same_results(sh, "whole", "resumed");

    shell_run(sh, 1,
              BATCH "in -o shared --shard 3/3 && (" WITH_MISHAPS BATCH "in -o shared --shard 1/3; true) && "
                    "sinew batch --merge -o shared");
    check_contains(sh->err, "have not run to their end: 1/3, 2/3\n");
    shell_run(sh, 0, "HOME=$PWD parallel --will-cite -j3 " BATCH "in -o shared --shard {}/3 ::: 1 2 3");
    check_output(sh, "for i in 1 2 3; do cut -d '\"' -f 6 shared/report.$i-of-3.jsonl | xargs; done",
                 "kills-parent.gltf\nb.gltf c.gltf x.gltf y.gltf\na.gltf\n");
    shell_run(sh, 0, "sinew batch --merge -o shared");
    check_same_results(sh, "whole", "shared");
    shell_run(sh, 0, BATCH "in -o shared --shard 2/2");
    check_contains(sh->out, "0 tried");
}

static void a_crash_a_hang_or_a_hog_costs_only_its_file(void** state) {
    shell* sh = *state;
    make_models(sh, "a.gltf crash.gltf d.gltf hog.gltf z.gltf hang.gltf");
    shell_run(sh, 1,
              "mkdir slow && mv in/hang.gltf slow; " WITH_MISHAPS BATCH "in -o out --memory-limit 640");
    check_contains(sh->out, "3 rendered (0 blank), 0 empty, 2 failed");
    check_contains(sh->err, "crash.gltf: crashed: the worker ended with signal 11");
    check_contains(sh->err, "hog.gltf: memory: it needs more than 640 MiB");
    shell_run(sh, 1, BATCH "in -o out --memory-limit 640");
    check_contains(sh->out, "4 rendered");
    shell_run(sh, 0, BATCH "in -o out");
    check_contains(sh->out, "1 tried");

    shell_run(sh, 1,
              "echo '{' >slow/suspends-parent.gltf; " WITH_MISHAPS BATCH "slow -o late --time-limit 1");
    check_contains(sh->err, "hang.gltf: timeout");
    check_contains(sh->err, "suspends-parent.gltf: failed");
    check_output(sh, "ls -A late", "report.jsonl\n");
}

static void the_report_keeps_its_first_version(void** state) {
    shell* sh = *state;
    shell_run(sh, 1,
              "mkdir old && cp '" REPORT_SAMPLE "' old/report.1-of-1.jsonl && sinew batch --merge -o old");
    check_contains(sh->out, "2 rendered (1 blank), 1 empty, 4 failed");
    shell_run(sh, 0, "cmp '" REPORT_SAMPLE "' old/report.jsonl");

    make_models(sh, "a.gltf");
    shell_run(sh, 0,
              BATCH "in -o out && for folder in old out; do "
                    "head -n 1 $folder/report.jsonl | grep -o '\"[a-z_]*\": [[\"]\\?' >$folder.keys; done; "
                    "diff old.keys out.keys >&2");
    shell_refuse(sh, 1, "sed -i 's/\"version\": 1/\"version\": 2/' out/report.jsonl && " BATCH "in -o out",
                 "report.jsonl:1: this report is of a version newer than the 1 that this Sinew reads");
    shell_refuse(sh, 1, "echo '{}' >out/report.jsonl && " BATCH "in -o out", "this is not a batch's report");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(every_file_gets_a_picture_or_a_reason),
        shell_test(lists_come_as_people_save_them_and_names_stay_apart),
        shell_test(long_names_are_cut_and_foreign_folders_resume),
        shell_test(a_fault_of_the_machine_is_told_once),
        shell_test(the_page_shows_a_video_and_not_its_masks),
        shell_test(outputs_stay_in_their_folder_and_replace_no_others),
        shell_test(a_second_run_does_what_is_missing_or_has_changed),
        shell_test(killed_runs_and_shards_end_as_one_unbroken_run),
        shell_test(a_crash_a_hang_or_a_hog_costs_only_its_file),
        shell_test(the_report_keeps_its_first_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
