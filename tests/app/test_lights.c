// Lights, shadows, the ground, masks, screens and the file's cameras on the command line.
#include "app/shell.h"

#include <string.h>

#define RENDER "sinew render stage.gltf --size 32x32 --background transparent -o out.png "

static void write_quoted(shell* sh, const char* name, char* text) {
    for (char* quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    assert_ok(sh->fixture, sn_file_write(name, text, strlen(text), &sh->fixture->error));
}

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
    write_quoted(sh, "stage.gltf", text);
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

static void a_given_eye_looks_at_the_model_and_not_at_its_shadow(void** state) {
    shell* sh = *state;
    write_stage(sh);
    shell_run(sh, 0, RENDER "--ground --sun 90,10 --eye 0.5,0.5,2 --fov 90");
    assert_true(get_alpha(sh, 12, 19) == 255 && get_alpha(sh, 11, 19) == 0);
}

#define ROOM "room.gltf --size 32x32 --background transparent --tonemap none --msaa 1 "
#define FROM_FRONT "--eye 0,0,2 --target 0,0,0 --fov 90 "

// Two unlit copies of that triangle: a red one at the origin, and 2 to its left a cyan one with UVs. Camera
// 0 sees nothing but red, camera 1 is Above, and a sun shines from +Z, 45 degrees high.
static void write_room(shell* sh) {
    char text[] =
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0, 2, 3, 4, 5]}], 'nodes': ["
        "{'name': 'rig:Body', 'children': [1]}, {'mesh': 0}, {'mesh': 1, 'translation': [-2, 0, 0]},"
        "{'camera': 0, 'translation': [0.25, 0.25, 1]},"
        "{'camera': 1, 'translation': [0, 2, 0], 'rotation': [-0.7071068, 0, 0, 0.7071068]},"
        "{'rotation': [-0.3826834, 0, 0, 0.9238795], 'extensions': {'KHR_lights_punctual': {'light': 0}}}],"
        "'extensions': {'KHR_lights_punctual': {'lights': [{'name': 'Sun', 'type': 'directional'}]}},"
        "'cameras': [{'type': 'perspective', 'perspective': {'yfov': 0.1, 'znear': 0.1}},"
        "{'type': 'orthographic', 'orthographic': {'xmag': 2, 'ymag': 2, 'znear': 0, 'zfar': 9}}],"
        "'materials': [{'name': 'Red', 'pbrMetallicRoughness': {'baseColorFactor': [1, 0, 0, 1]},"
        "'extensions': {'KHR_materials_unlit': {}}}, {'name': 'tv:Glass', 'pbrMetallicRoughness': "
        "{'baseColorFactor': [0, 1, 1, 1]}, 'extensions': {'KHR_materials_unlit': {}}}],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0}]},"
        "{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}, 'material': 1}]}],"
        "'accessors': [{'bufferView': 0, 'componentType': 5126, 'type': 'VEC3', 'count': 3},"
        "{'bufferView': 0, 'componentType': 5126, 'type': 'VEC2', 'count': 3}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 92}], 'buffers': [{'uri': 'data.bin', 'byteLength': "
        "92}]}";
    write_quoted(sh, "room.gltf", text);
}

// The triangle is absorbing glass before a white background, under a lamp with a range, and 10 units long.
static void normalizing_changes_no_light_camera_or_glass(void** state) {
    shell* sh = *state;
    char text[] =
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0, 1, 2]}], 'nodes': ["
        "{'mesh': 0, 'scale': [10, 10, 10]}, {'camera': 0, 'translation': [5, 4.8, 10]},"
        "{'translation': [2, 2, 3], 'extensions': {'KHR_lights_punctual': {'light': 0}}}], 'extensions': "
        "{'KHR_lights_punctual': {'lights': [{'type': 'point', 'intensity': 30, 'range': 5}]}}, 'cameras': "
        "[{'type': 'orthographic', 'orthographic': {'xmag': 6, 'ymag': 6, 'znear': 5, 'zfar': 20}}],"
        "'materials': [{'pbrMetallicRoughness': {'metallicFactor': 0}, 'extensions': {"
        "'KHR_materials_transmission': {'transmissionFactor': 0.6}, 'KHR_materials_volume': {"
        "'thicknessFactor': 1, 'attenuationDistance': 10, 'attenuationColor': [0.1, 0.2, 0.3]}}}],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0}]}], 'accessors': "
        "[{'bufferView': 0, 'componentType': 5126, 'type': 'VEC3', 'count': 3}], 'bufferViews': "
        "[{'buffer': 0, 'byteLength': 92}], 'buffers': [{'uri': 'data.bin', 'byteLength': 92}]}";
    write_quoted(sh, "glass.gltf", text);
    const char* render = "sinew render glass.gltf --camera 0 --size 16x16 --msaa 1 --background '#ffffff'";
    shell_run(sh, 0, "%s -o own.png && %s --normalize -o out.png", render, render);
    uint32_t own[16 * 16];
    memcpy(own, shell_load_picture(sh, "own.png", 16, 16), sizeof own);
    shell_load_picture(sh, "out.png", 16, 16);
    assert_true(shell_get_coverage(sh) > 0.2 && shell_get_psnr(sh, own) > 50);
}

static void masks_choose_what_is_seen_and_what_casts(void** state) {
    shell* sh = *state;
    write_room(sh);
    shell_run(sh, 0, "sinew render -o out.png " ROOM FROM_FRONT "--mask rig:Body=0x2 --camera-mask 5");
    assert_true(get_alpha(sh, 17, 14) == 0 && get_alpha(sh, 1, 14) == 255);
    const char* from_above =
        "sinew render -o out.png " ROOM "--camera 1 --ground --mask 4 --mask 0=2 --camera-mask 4";
    shell_run(sh, 0, "%s --shadow-mask 2", from_above);
    assert_true(get_alpha(sh, 17, 13) > 20 && get_alpha(sh, 1, 13) == 0);
    shell_run(sh, 0, "%s --shadow-mask 2 --own-light Sun:shadow-mask=4", from_above);
    assert_true(get_alpha(sh, 17, 13) == 0 && get_alpha(sh, 1, 13) > 20);
}

static void the_file_s_lights_can_be_scaled_or_turned_off(void** state) {
    shell* sh = *state;
    write_room(sh);
    const char* from_above = "sinew render -o out.png " ROOM "--camera 1 --ground --own-light-intensity";
    shell_run(sh, 0, "%s 1", from_above);
    uint32_t usual = get_alpha(sh, 17, 13);
    shell_run(sh, 0, "%s 10", from_above);
    assert_true(get_alpha(sh, 17, 13) > usual + 40);

    // The ground then gets the usual sun, as for a file with no lights.
    shell_run(sh, 0,
              "%s 0 && sed -i 's/, 5]}]/]}]/' room.gltf && mv out.png off.png && %s 1 && cmp out.png off.png",
              from_above, from_above);
}

static void a_screen_shows_another_camera_unless_that_sees_it(void** state) {
    shell* sh = *state;
    write_room(sh);
    shell_run(sh, 0,
              "sinew batch -o all " ROOM FROM_FRONT
              "--screen tv:Glass:camera=0:size=8x8 --mask 1=2 --camera-mask 1 "
              "&& cp all/room*.png out.png");
    assert_int_equal(shell_load_picture(sh, "out.png", 32, 32)[14 * 32 + 1], 0xff0000ff);
    assert_int_equal(get_alpha(sh, 17, 14), 0);
    shell_refuse(sh, 2, "sinew render -o out.png " ROOM "--screen tv:Glass:size=8x8:mask=0xffffffff",
                 "samples target 'tv:Glass'");
}

// The screen's depth is 0 throughout, and the red triangle is masked out of the picture.
static void each_copy_on_a_grid_has_its_masks_and_a_screen_that_stays_when_unlit(void** state) {
    shell* sh = *state;
    write_room(sh);
    shell_run(sh, 0,
              "sed -i 's/\"extensions\": {\"KHR_materials_unlit\": {}}}]/\"emissiveFactor\": [1, 1, 1]}]/' "
              "room.gltf && grep -q emissive room.gltf");
    for (int as_entities = 0; as_entities < 2; as_entities++) {
        shell_run(sh, 0,
                  "sinew bench crowd -o out.png " ROOM "--count 2 --frames 1 --eye 0,0,1.35 --target 0,0,0 "
                  "--fov 90 --shading unlit --mask rig:Body=2 --camera-mask 1 --background '#00ff00' "
                  "--screen tv:Glass:size=8x8:mask=0:texture=depth %s",
                  as_entities ? "--entities" : "");
        const uint32_t* row = shell_load_picture(sh, "out.png", 32, 32) + 15 * 32;
        assert_true(row[3] == 0xff000000 && row[16] == 0xff000000);
        assert_true(row[10] == 0xff00ff00 && row[27] == 0xff00ff00);
    }
}

static void one_material_gets_a_layer_or_blends_in_any_order(void** state) {
    shell* sh = *state;
    write_room(sh);
    uint32_t colors[] = {0xff00ff00, 0xffff0000};
    for (int i = 0; i < 2; i++) {
        sn_image outfit = {SN_PIXEL_RGBA8, 1, 1, &colors[i], 1};
        assert_ok(sh->fixture, sn_image_save_png(sh->fixture->context, &outfit, i ? "b.png" : "a.png",
                                                 &sh->fixture->error));
    }
    shell_run(sh, 0,
              "sinew render -o out.png " ROOM FROM_FRONT
              "--material 1 --outfit a.png --outfit b.png --layer 1");
    assert_int_equal(shell_load_picture(sh, "out.png", 32, 32)[14 * 32 + 1], colors[1]);

    shell_run(sh, 0, "sed -i 's/\"extensions\": {\"KHR_materials/\"alphaMode\": \"BLEND\", &/g' room.gltf");
    shell_run(sh, 0, "sinew render -o out.png " ROOM FROM_FRONT "--oit Red --debug oit-coverage");
    const uint32_t* pixels = shell_load_picture(sh, "out.png", 32, 32);
    assert_true((pixels[14 * 32 + 17] & 255) == 255 && (pixels[14 * 32 + 1] & 255) == 0);
    shell_run(sh, 0, "sinew render -o out.png " ROOM FROM_FRONT "--debug oit-coverage");
    assert_int_equal(shell_load_picture(sh, "out.png", 32, 32)[14 * 32 + 1] & 255, 255);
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
        {RENDER "--own-light 0:shadows=on", "no light '0'"},
        {RENDER "--own-light 0:range=1", "--own-light"},
        {RENDER "--mask 0x100000000", "32 bits"},
        {RENDER "--mask =1", "32 bits"},
        {RENDER "--camera-mask -1", "32 bits"},
        {RENDER "--mask Below=1", "no node 'Below'"},
        {RENDER "--screen Glass", "no material 'Glass'"},
        {RENDER "--screen 0:size=0x8", "--screen"},
        {RENDER "--screen 0:camera=0:eye=1,2,3", "leave out its eye"},
        {RENDER "$(yes -- --screen=0 | head -n 9)", "at most 8"},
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
        shell_test(a_given_eye_looks_at_the_model_and_not_at_its_shadow),
        shell_test(normalizing_changes_no_light_camera_or_glass),
        shell_test(masks_choose_what_is_seen_and_what_casts),
        shell_test(the_file_s_lights_can_be_scaled_or_turned_off),
        shell_test(a_screen_shows_another_camera_unless_that_sees_it),
        shell_test(each_copy_on_a_grid_has_its_masks_and_a_screen_that_stays_when_unlit),
        shell_test(one_material_gets_a_layer_or_blends_in_any_order),
        shell_test(the_benchmark_counts_its_lights_and_maps),
        shell_test(wrong_lights_and_cameras_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
