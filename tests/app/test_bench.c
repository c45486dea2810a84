// sinew bench: the keys that scripts rely on.
#include "app/shell.h"

static void pose_reports_time_for_each_joint(void** state) {
    shell* sh = *state;
    shell_run(
        sh, 0,
        "sinew bench pose \"$CHARACTER\" --count 3 --threads 2 --clip Walk --blend --random --scalar --json");
    assert_true(shell_get_number(sh, "ns_per_joint") >= 0);
    assert_true(shell_get_number(sh, "joints") > 10);
    shell_check_string(sh, "path", "scalar");
}

static void pose_with_a_graph_says_what_it_played(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "sinew bench pose \"$CHARACTER\" --graph --clip Wave --count 3 --json");
    assert_true(shell_get_number(sh, "ns_per_joint") > 0);
    shell_check_string(sh, "graph/fast", "Run");
    shell_check_string(sh, "graph/layer", "Wave");
    shell_check_string(sh, "graph/mask", "Spine");
    shell_check_string(sh, "graph/right_foot", "RightFoot");
    shell_refuse(sh, 1, "sinew bench pose models/slide.gltf --graph", "two legs");
    shell_refuse(sh, 2, "sinew bench pose models/slide.gltf --graph --blend", "--graph excludes");
}

static void load_reports_times_and_memory_and_warns_once(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "sinew bench load models/slide.gltf --threads 1 --seconds 0 --json");
    assert_true(shell_get_number(sh, "ms") >= 0 && shell_get_number(sh, "ms_without_images") >= 0);
    double model = shell_get_number(sh, "model_bytes"), files = shell_get_number(sh, "file_bytes");
    assert_true(model > 0 && files > 0);
    assert_near(shell_get_number(sh, "bound_bytes"), 1.5 * model + files, 1);
    assert_ptr_equal(strchr((const char*)sh->err.bytes, '\n'), sh->err.bytes + sh->err.size - 1);
}

static void crowd_reports_what_it_drew(void** state) {
    shell* sh = *state;
    for (int baseline = 0; baseline < 2; baseline++) {
        shell_run(sh, 0,
                  "sinew bench crowd models/slide.gltf --clip Hold --count 9 --frames 2 --size 64x64 "
                  "--no-lod -o last.png --json %s",
                  baseline ? "--baseline" : "");
        const char* measured[] = {"frame_ms", "p99_ms", "gpu_ms", "gpu_mib"};
        for (size_t i = 0; i < SN_COUNT_OF(measured); i++) {
            assert_true(shell_get_number(sh, measured[i]) >= 0);
        }
        assert_int_equal(shell_find(sh, "device")->type, SN_JSON_STRING);
        shell_check_string(sh, "backend", "vulkan");
        shell_check_string(sh, "raster", "hardware");
        assert_near(shell_get_number(sh, "count"), 9, 0);
        assert_near(shell_get_number(sh, "visible"), 9, 0);
        assert_near(shell_get_number(sh, "triangles"), 9, 0);
        assert_near(shell_get_number(sh, "draws"), baseline ? 9 : 2, 0); // plain and mirrored members
        shell_load_picture(sh, "last.png", 64, 64);
    }
}

static void a_steered_crowd_is_drawn_turned(void** state) {
    shell* sh = *state;
    const char* command = "sinew bench crowd models/slide.gltf --clip Hold --count 9 --frames 1 --size 32x32";
    shell_run(sh, 0, "%s -o still.png && %s --steer -o turned.png && ! cmp -s still.png turned.png", command,
              command);
    shell_run(sh, 2, "%s --steer --entities", command);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(pose_reports_time_for_each_joint),
        shell_test(pose_with_a_graph_says_what_it_played),
        shell_test(load_reports_times_and_memory_and_warns_once),
        shell_test(crowd_reports_what_it_drew),
        shell_test(a_steered_crowd_is_drawn_turned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
