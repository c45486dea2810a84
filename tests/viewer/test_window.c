// The viewer's panels, through its real window.
#include "editor/user.h"

#include <X11/Xlib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Open throughout, because an X server resets when its last client leaves.
static Display* display;

static user start_viewer(shell* sh, const char* arguments) {
    char command[256];
    snprintf(command, sizeof command, "view --size 480x320 %s", arguments);
    user u = user_start_command(sh, command, "Timeline/Track");
    user_do(&u, "key space");
    return u;
}

static void quit(user* u) {
    user_do(u, "key Escape");
    assert_int_equal(user_wait_for_end(u), 0);
}

static void see_notice(user* u, const char* part) {
    char command[256];
    snprintf(command, sizeof command, "grep -q \"^notice.*%s\" map", part);
    user_await(u, command);
}

// The last step of XDND, in which the source hands over the file's name.
static void drop(const user* u, const char* name) {
    char uri[600];
    int length = snprintf(uri, sizeof uri, "file://%s\r\n", test_get_path(u->sh->fixture, name).text);
    Atom selection = XInternAtom(display, "XdndSelection", False),
         kind = XInternAtom(display, "text/uri-list", False);
    XChangeProperty(display, u->window, selection, kind, 8, PropModeReplace, (const unsigned char*)uri,
                    length);
    XEvent event = {.xselection = {.type = SelectionNotify,
                                   .requestor = u->window,
                                   .selection = selection,
                                   .target = kind,
                                   .property = selection}};
    XSendEvent(display, u->window, False, NoEventMask, &event);
    XSync(display, False);
}

static void drop_each_kind(user* u) {
    // The times are 0 and 1, and the places 0,0,0 and 1,0,0.
    shell_run(u->sh, 0, "echo '%s' >clips.gltf",
              "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"name\":\"triangle\"}],"
              "\"buffers\":[{\"byteLength\":32,\"uri\":\"data:application/octet-stream;base64,"
              "AAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/AAAAAAAAAAA=\"}],"
              "\"bufferViews\":[{\"buffer\":0,\"byteLength\":32}],\"accessors\":["
              "{\"bufferView\":0,\"componentType\":5126,\"count\":2,\"type\":\"SCALAR\"},"
              "{\"bufferView\":0,\"byteOffset\":8,\"componentType\":5126,\"count\":2,\"type\":\"VEC3\"}],"
              "\"animations\":[{\"name\":\"Lent\",\"samplers\":[{\"input\":0,\"output\":1}],"
              "\"channels\":[{\"sampler\":0,\"target\":{\"node\":0,\"path\":\"translation\"}}]}]}");
    shell_run(u->sh, 0, "echo nonsense | tee bad.glb >bad.hdr");
    drop(u, "bad.hdr");
    see_notice(u, "Could not load bad.hdr");
    drop(u, "bad.glb");
    see_notice(u, "Could not load bad.glb");
    drop(u, "clips.gltf");
    user_see(u, "Clip list/Lent", "1");
    user_see(u, "Selected/Triangles", "1");
}

static void a_clip_is_scrubbed_and_outlives_good_and_bad_saves(void** state) {
    shell* sh = *state;
    test_path knight;
    bool has_knight = test_find_reference("models/characters/KayKitKnight/Knight.glb", &knight);
    const char* walk = has_knight ? "Clip list/Walking_A" : "Clip list/Walk";
    shell_run(sh, 0, "cat \"%s\" >hero.glb && LC_ALL=C sed 's/\"Idle\"/\"Wal#\"/' hero.glb >new.glb",
              has_knight ? knight.text : "$CHARACTER");
    user u = start_viewer(sh, "hero.glb");
    user_enter(&u, "Left/Search clips", "wal");
    user_see_no(&u, "Clip list/Rest pose");
    user_click(&u, walk);
    user_see(&u, walk, "1");
    user_see(&u, "time", "0.000");
    user_do(&u, "key period");
    user_see(&u, "time", "0.033");

    widget viewport = user_see(&u, "viewport", NULL), track = user_see(&u, "Timeline/Track", NULL);
    user_do(&u, "mousemove --window %lu %d %d click 4", u.window, viewport.x, viewport.y);
    user_see_change(&u, "viewport", viewport.value);
    user_drag(&u, track, track.x / 2, track.y);
    user_do(&u, "key l"); // once this shows, the drag has ended
    user_see(&u, "Timeline/Loop", "0");
    widget time = user_see(&u, "time", NULL), camera = user_see(&u, "viewport", NULL);
    assert_near(strtod(time.value, NULL), 0.23, 0.06); // a quarter of either walk

    shell_run(sh, 0, "cat new.glb >hero.glb");
    user_see(&u, "Clip list/Wal#", "0");
    user_see(&u, walk, "1");
    user_see(&u, "time", time.value);
    user_see(&u, "viewport", camera.value);

    widget triangles = user_see(&u, "Model/In view", NULL);
    assert_string_not_equal(triangles.value, "0");
    shell_run(sh, 0, "head -c 1000 new.glb >hero.glb");
    see_notice(&u, "Could not load hero.glb.*bytes");
    user_click(&u, "Notice/Dismiss");
    user_see(&u, "notice", "");
    user_see(&u, "Model/In view", triangles.value);
    user_see(&u, "loads", "2");

    shell_run(sh, 0, "cp new.glb draft && mv draft hero.glb");
    user_see(&u, "loads", "3");
    user_see(&u, "time", time.value);
    quit(&u);
}

static void a_model_is_inspected_and_another_opened_on_opengl(void** state) {
    shell* sh = *state;
    shell_run(sh, 0,
              "echo '{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"name\":\"a##b\",\"children\":[1]},"
              "{\"name\":\"100%%s\",\"translation\":[0,1,0]}]}' >models/bones.gltf");
    user u =
        start_viewer(sh, "models/slide.gltf --backend opengl --clip Hold --eye 0.3,0.3,3 --target 0.3,0.3,0");
    user_see(&u, "Model/Warnings", "1");
    user_click(&u, "Model/Warnings");
    user_see(&u, "Model/Warnings", "0");
    user_click(&u, "Model/Variant");
    user_click(&u, "menu/Red");
    user_see(&u, "Model/Variant", "Red");
    shell_run(sh, 0, "touch data.bin");
    user_see(&u, "loads", "2");
    user_see(&u, "Model/Variant", "Red");

    user_click(&u, "viewport");
    user_see(&u, "Selected/Name", "triangle");
    user_see(&u, "Selected/Triangles", "1");
    user_click(&u, "Clip list/Slide");
    user_do(&u, "key shift+period");
    user_see(&u, "time", "2.000");
    user_see(&u, "Selected/Position", "4  0  0");
    user_do(&u, "key Home F12");
    see_notice(&u, "Saved slide-001.png");
    shell_load_picture(sh, "slide-001.png", 480, 320);
    assert_true(shell_get_coverage(sh) > 0.05);
    drop_each_kind(&u);

    user_do(&u, "key F1");
    user_see(&u, "Keys/Next frame", NULL);
    user_do(&u, "key Escape ctrl+o");
    user_click(&u, "Files/bones.gltf");
    user_click(&u, "Open a model/Open");
    user_click(&u, "Node tree/100%s");
    user_see(&u, "Selected/Parent", "a##b");
    user_click(&u, "arrow/a##b");
    user_see_no(&u, "Node tree/100%s");
    user_click(&u, "Right/Look");
    user_see(&u, "Look/Skeleton", "1");
    quit(&u);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_clip_is_scrubbed_and_outlives_good_and_bad_saves, shell_set_up,
                                        user_tear_down),
        cmocka_unit_test_setup_teardown(a_model_is_inspected_and_another_opened_on_opengl, shell_set_up,
                                        user_tear_down),
    };
    display = XOpenDisplay(NULL);
    int failed_count = display ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    if (display) {
        XCloseDisplay(display);
    }
    return failed_count;
}
