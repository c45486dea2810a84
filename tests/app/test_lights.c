// Lights, shadows, the ground and the file's cameras on the command line.
#include "app/shell.h"

#include <string.h>

#define RENDER "sinew render stage.gltf --size 32x32 --background transparent -o out.png "

// The triangle of slide.gltf, in a scene with two cameras. Clip 0 moves the first one 4 along X in 2 seconds.
static void write_stage(shell* sh) {
    char text[] =
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0, 1, 2]}], 'nodes': [{'mesh': 0}, {'children': "
        "[3],"
        "'translation': [-4, 0, 2]}, {'name': 'Above', 'camera': 1, 'translation': [0, 2, 0],"
        "'rotation': [-0.7071068, 0, 0, 0.7071068]}, {'camera': 0}],"
        "'cameras': [{'type': 'perspective', 'perspective': {'yfov': 1.5707963, 'znear': 0.1}},"
        "{'type': 'orthographic', 'orthographic': {'xmag': 2, 'ymag': 2, 'znear': 0, 'zfar': 9}},"
        "{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 0.1}}],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}], 'animations': [{'samplers': "
        "[{'input': 1,"
        "'output': 2}], 'channels': [{'sampler': 0, 'target': {'node': 3, 'path': 'translation'}}]}],"
        "'accessors': [{'bufferView': 0, 'componentType': 5126, 'type': 'VEC3', 'count': 3},"
        "{'bufferView': 0, 'componentType': 5126, 'type': 'SCALAR', 'count': 2, 'byteOffset': 36},"
        "{'bufferView': 0, 'componentType': 5126, 'type': 'VEC3', 'count': 2, 'byteOffset': 44}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 92}], 'buffers': [{'uri': 'data.bin', 'byteLength': "
        "92}]}";
    for (char* quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    assert_ok(sh->fixture, sn_file_write("stage.gltf", text, strlen(text), &sh->fixture->error));
}

// Both cameras have eight pixels a metre, with the origin in the middle.
static uint32_t get_alpha(shell* sh, int column, int row) {
    return shell_load_picture(sh, "out.png", 32, 32)[row * 32 + column] >> 24;
}

static void a_clip_moves_the_file_s_camera(void** state) {
    shell* sh = *state;
    write_stage(sh);
    shell_run(sh, 0, RENDER "--camera 0 --clip 0 --time 2");
    assert_true(get_alpha(sh, 17, 14) == 255 && get_alpha(sh, 14, 14) == 0 && get_alpha(sh, 21, 10) == 0);
}

static void the_ground_shows_the_shadows_of_the_sun_and_of_lamps(void** state) {
    shell* sh = *state;
    write_stage(sh);
    shell_run(sh, 0,
              RENDER "--camera Above --ground --sun 0,45 --light spot:at=0,2,-2:intensity=50:shadows=on");
    assert_true(get_alpha(sh, 17, 13) > 20 && get_alpha(sh, 17, 26) > 20);
    assert_true(get_alpha(sh, 17, 5) == 0 && get_alpha(sh, 12, 13) == 0);
    shell_run(sh, 0, RENDER "--camera Above --ground --no-shadows");
    assert_int_equal(get_alpha(sh, 17, 13), 0);
}

static void the_benchmark_counts_its_lights_and_maps(void** state) {
    shell* sh = *state;
    shell_run(sh, 0,
              "sinew bench crowd models/slide.gltf --clip Hold --count 9 --frames 1 --size 32x32 --shadows "
              "--lights 7 --json");
    assert_near(shell_get_number(sh, "lights"), 7, 0);
    assert_true(shell_get_number(sh, "shadow_maps") >= 1 && shell_get_number(sh, "gpu_shadows_ms") > 0);
    assert_near(shell_get_number(sh, "triangles"), 9, 0);
}

static void wrong_lights_and_cameras_are_refused(void** state) {
    shell* sh = *state;
    write_stage(sh);
    const char* cases[][2] = {
        {RENDER "--sun 0,91", "--sun"},
        {RENDER "--sun 0,45,0", "--sun"},
        {RENDER "--light lamp:at=0,0,0", "point, spot or directional"},
        {RENDER "--light point", "at=X,Y,Z"},
        {RENDER "--light point:at=0,0,0:", "--light"},
        {RENDER "--light point:at=0,0,0:cone=1,2", "--light"},
        {RENDER "--light spot:at=0,0,0:cone=30,20", "--light"},
        {RENDER "--light spot:at=0,0,0:glow=on", "--light"},
        {RENDER "$(yes -- --light=point:at=0,0,0 | head -n 65)", "at most 64"},
        {RENDER "--camera 0 --eye 1,2,3", "--eye"},
        {RENDER "--camera Below", "it has 0, 1 Above, 2"},
        {RENDER "--camera 2", "no node"},
    };
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        shell_refuse(sh, 2, cases[i][0], cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(a_clip_moves_the_file_s_camera),
        shell_test(the_ground_shows_the_shadows_of_the_sun_and_of_lamps),
        shell_test(the_benchmark_counts_its_lights_and_maps),
        shell_test(wrong_lights_and_cameras_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
