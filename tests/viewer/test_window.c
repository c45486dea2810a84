// The viewer's panels, through its real window.
#include "editor/user.h"

#include <X11/Xlib.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// Of the play button's icon.
#define PAUSED "0"

static user start_viewer(shell* sh, const char* arguments) {
    char command[256];
    snprintf(command, sizeof command, "view --size 480x320 %s", arguments);
    user u = user_start_command(sh, command, "Timeline/Track");
    user_do(&u, "key space");
    user_see(&u, "Timeline/Play", PAUSED);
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

static double see_number(user* u, const char* name) {
    return strtod(user_see(u, name, NULL).value, NULL);
}

static void choose(user* u, const char* combo, const char* choice) {
    char item[64];
    snprintf(item, sizeof item, "menu/%s", choice);
    user_click(u, combo);
    user_click(u, item);
    user_see(u, combo, choice);
}

static void slide_to_end(user* u, const char* slider, int way, const char* value) {
    widget at = user_see(u, slider, NULL);
    user_drag(u, at, way < 0 ? 0 : 479, at.y);
    user_see(u, slider, value);
}

static void drop(user* u, const char* name) {
    user_drop(u, test_get_path(u->sh->fixture, name).text, 240, 160);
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

static void check_weights(user* u, const char* joint) {
    user_click(u, joint);
    user_click(u, "Selected/Show its weights");
    user_see(u, "Selected/Show its weights", "1");
    user_click(u, "Right/Look");
    user_see(u, "Look/View", "Weights");
    user_do(u, "key w b g");
    user_see(u, "Look/Grid", "0");
    user_see(u, "Look/Bounds", "1");
    user_see(u, "Look/View", "Lit");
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
    user_see(&u, "Left/Search clips", "wal");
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

    shell_run(sh, 0, "dd if=new.glb of=hero.glb conv=notrunc bs=64M"); // in place, and in one write
    user_see(&u, "Clip list/Wal#", "0");
    user_see(&u, walk, "1");
    user_see(&u, "time", time.value);
    user_see(&u, "viewport", camera.value);

    widget triangles = user_see(&u, "Model/In view", NULL);
    assert_string_not_equal(triangles.value, "0");
    shell_run(sh, 0, "truncate -s 1000 hero.glb");
    see_notice(&u, "Could not load hero.glb.*bytes");
    user_click(&u, "Notice/Dismiss");
    user_see_no(&u, "Notice/Dismiss");
    user_see(&u, "Model/In view", triangles.value);

    shell_run(sh, 0, "cp new.glb draft && mv draft hero.glb");
    see_notice(&u, "Reloaded hero.glb");
    user_see(&u, "time", time.value);
    check_weights(&u, has_knight ? "Node tree/root" : "Node tree/Hips");
    quit(&u);
}

// The middle of the picture is on the red triangle.
static uint32_t take_red(user* u, const char* name) {
    user_do(u, "key F12");
    see_notice(u, name);
    uint32_t pixel = shell_load_picture(u->sh, name, 480, 320)[160 * 480 + 240];
    assert_true(shell_get_coverage(u->sh) > 0.05);
    return pixel & 0xff;
}

static void check_screenshots(user* u) {
    assert_in_range(take_red(u, "slide-001.png"), 230, 250);
    user_click(u, "Right/Look");
    choose(u, "Look/Tone mapping", "None");
    slide_to_end(u, "Look/Exposure", -1, "0.05");
    assert_in_range(take_red(u, "slide-002.png"), 62, 64); // 0.05 in sRGB
    user_click(u, "Right/Selected");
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
    choose(&u, "Model/Variant", "Red");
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
    user_do(&u, "key Home");
    check_screenshots(&u);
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

// Scene One has a triangle that morphs, which the clips Near and Far hold at an X of 0 and 100, and a camera.
// Scene Two has the triangle twice. `more_meshes` starts with a comma.
static void write_stage(shell* sh, const char* name, const char* more_meshes) {
    static const float data[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 100, 0, 0, 100, 0, 0};
    assert_ok(sh->fixture, sn_file_write("stage.bin", data, sizeof data, &sh->fixture->error));
    char text[2048];
    int length = snprintf(
        text, sizeof text, "%s%s%s",
        "{'asset':{'version':'2.0'},'buffers':[{'byteLength':92,'uri':'stage.bin'}],"
        "'bufferViews':[{'buffer':0,'byteLength':92}],'accessors':["
        "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3','min':[0,0,0],'max':[1,1,0]},"
        "{'bufferView':0,'byteOffset':36,'componentType':5126,'count':2,'type':'SCALAR'},"
        "{'bufferView':0,'byteOffset':44,'componentType':5126,'count':2,'type':'VEC3'},"
        "{'bufferView':0,'byteOffset':68,'componentType':5126,'count':2,'type':'VEC3'}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':0}]}]}",
        more_meshes,
        "],'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':0.1}}],"
        "'nodes':[{'name':'Mover','mesh':0},{'name':'Away','camera':0,'translation':[0,0,-3]},"
        "{'name':'Жλ⌒骨','mesh':0},{'mesh':0}],"
        "'scene':0,'scenes':[{'name':'One','nodes':[0,1]},{'name':'Two','nodes':[2,3]}],'animations':["
        "{'name':'Near','samplers':[{'input':1,'output':2}],"
        "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]},"
        "{'name':'Far','samplers':[{'input':1,'output':3}],"
        "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}]}");
    for (int i = 0; i < length; i++) {
        if (text[i] == '\'') {
            text[i] = '"';
        }
    }
    assert_ok(sh->fixture, sn_file_write(name, text, (size_t)length, &sh->fixture->error));
}

// DejaVu Sans has the first two of the node's letters; the others are in whatever fonts fontconfig knows.
static void check_letters(user* u) {
    user_see(u, "Node tree/Жλ⌒骨", NULL);
    shell_run(u->sh, 0, "for code in 2312 9aa8; do fc-list :charset=$code | grep -q . || echo; done | wc -l");
    char missing[] = {(char)u->sh->out.bytes[0], '\0'};
    user_see(u, "missing glyphs", missing);
}

static void check_scenes_and_cameras(user* u) {
    user_see(u, "Model/In view", "1");
    choose(u, "Model/Camera", "Away");
    user_see(u, "Model/In view", "0");
    choose(u, "Model/Scene", "Two");
    user_see(u, "Model/In view", "2");
    user_see(u, "Model/Camera", "Orbit");
    user_do(u, "key F5");
    user_see(u, "loads", "2");
    user_see(u, "Model/Scene", "Two");
    user_see(u, "Model/In view", "2");
    choose(u, "Model/Scene", "One");
    user_see(u, "Model/In view", "1");
}

static void check_morphs_and_crowd(user* u) {
    user_click(u, "Model/Totals");
    user_see(u, "Model/Totals", "0");
    slide_to_end(u, "Model/Target 0", 1, "1");
    user_click(u, "Model/Give back to the clip");
    user_see(u, "Model/Target 0", "0");
    user_click(u, "Model/Crowd");
    user_see_change(u, "crowd", "0");
    user_see(u, "Model/Crowd", user_see(u, "crowd", NULL).value);
    slide_to_end(u, "Model/Crowd", -1, "1");
    user_see(u, "crowd", "0");
}

// At the least speed, the longest fade takes 40 seconds.
static void check_crossfade(user* u) {
    user_click(u, "Node tree/Mover");
    user_see(u, "Selected/Position", "0  0  0");
    slide_to_end(u, "Timeline/Speed", -1, "0.05");
    slide_to_end(u, "Timeline/Crossfade", 1, "2");
    user_do(u, "key space Right");
    user_see_change(u, "Selected/Position", "0  0  0");
    user_do(u, "key space");
    user_see(u, "Timeline/Play", PAUSED);
    double fade = see_number(u, "fade");
    assert_true(fade > 0 && fade < 1);
    assert_near(see_number(u, "Selected/Position"), 100 * (1 - fade), 0.02);
    user_do(u, "key Home");
    user_see(u, "Selected/Position", "100  0  0");
}

// The loading thread warns of the second of two meshes, and is held there while standard error is full.
static void check_progress(user* u, int errors) {
    write_stage(u->sh, "held.gltf", ",{'primitives':[{'attributes':{}}]}");
    char bytes[4096] = {0};
    while (write(errors, bytes, sizeof bytes) > 0) {
    }
    drop(u, "held.gltf");
    user_see(u, "Notice/Decoding meshes", "0.175");
    user_see(u, "Notice/held.gltf", NULL);
    user_do(u, "key period");
    user_see(u, "time", "0.033");
    user_see(u, "loads", "2");
    while (read(errors, bytes, sizeof bytes) > 0) {
    }
    see_notice(u, "Loaded held.gltf");
    user_see(u, "loads", "3");
}

static void a_file_is_shown_in_all_its_ways_and_answers_while_another_loads(void** state) {
    shell* sh = *state;
    write_stage(sh, "stage.gltf", "");
    assert_int_equal(mkfifo("errors", 0600), 0);
    int errors = open("errors", O_RDWR | O_NONBLOCK | O_CLOEXEC);
    user u = start_viewer(sh, "stage.gltf 2>errors");
    check_letters(&u);
    check_scenes_and_cameras(&u);
    check_morphs_and_crowd(&u);
    check_crossfade(&u);
    check_progress(&u, errors);

    user_click(&u, "Right/Time");
    user_see(&u, "Time/Draw and wait", NULL);
    widget play = user_see(&u, "Timeline/Play", NULL);
    user_do(&u, "mousemove --window %lu %d %d", u.window, play.x, play.y);
    user_see(&u, "tooltip", "Play or pause (Space)");
    quit(&u);
    close(errors);
}

#define viewer_test(function) cmocka_unit_test_setup_teardown(function, shell_set_up, user_tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        viewer_test(a_clip_is_scrubbed_and_outlives_good_and_bad_saves),
        viewer_test(a_model_is_inspected_and_another_opened_on_opengl),
        viewer_test(a_file_is_shown_in_all_its_ways_and_answers_while_another_loads),
    };
    Display* display = XOpenDisplay(NULL); // an X server resets when its last client leaves
    int failed_count = display ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    if (display) {
        XCloseDisplay(display);
    }
    return failed_count;
}
