// sinew edit, through its real window.
#include "editor/user.h"

#include <sinew/builtin.h>
#include <sinew/world_file.h>

#include <X11/Xlib.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void choose(user* u, const char* opener, const char* item) {
    user_click(u, opener);
    user_click(u, item);
    user_see_no(u, item);
}

// Its events all wait together, as they do behind a slow frame.
static void do_at_once(user* u, const char* commands) {
    kill(u->editor, SIGSTOP);
    user_do(u, "%s", commands);
    kill(u->editor, SIGCONT);
}

static void drag_at_once(user* u, const char* name, const char* target) {
    widget from = user_see(u, name, NULL), to = user_see(u, target, NULL);
    kill(u->editor, SIGSTOP);
    user_drag(u, from, to.x, to.y);
    kill(u->editor, SIGCONT);
}

// The lamp is the box's child, is lit, and has moved along X by whole steps.
static void check_saved_world(test_fixture* fixture, const char* position) {
    sn_world* world;
    assert_ok(fixture, sn_world_create(fixture->context, NULL, &world, &fixture->error));
    assert_ok(fixture, sn_world_load(world, "first.toml", &fixture->error));
    sn_entity box = sn_world_find(world, (sn_entity){0}, "Box"), lamp = sn_world_find(world, box, "lamp");
    assert_int_equal(sn_world_get_entity_count(world), 2);
    assert_true(box.generation && lamp.generation);
    const sn_light_component* light = sn_world_get(world, lamp, SN_COMPONENT_LIGHT);
    assert_near(light ? light->intensity : 0, 40, 0);
    float x = strtof(position, NULL);
    assert_true(x >= 0.5f);
    assert_vec3_near(sn_world_get_transform(world, lamp)->translation, (float)(int)(2 * x) / 2, -0.5f, 0,
                     1e-5);
    sn_world_destroy(world);
}

static void a_world_is_built_saved_and_opened_again(void** state) {
    shell* sh = *state;
    user u = user_start(sh, "--validate");
    choose(&u, "menu/Create", "menu/Empty");
    user_enter(&u, "Inspector/Name", "lamp");
    choose(&u, "Inspector/Add component", "menu/light");
    user_enter(&u, "Inspector/intensity", "40");
    user_see(&u, "Inspector/intensity", "40");
    choose(&u, "menu/Create", "menu/Box");
    widget box = user_see(&u, "Tree/Box", "1");
    user_drag(&u, user_see(&u, "Tree/lamp", NULL), box.x, box.y);
    user_see(&u, "arrow/Box", "1");
    user_see(&u, "Inspector/Position", "0 -0.5 0");

    user_click(&u, "Tools/Snap");
    widget handle = user_see(&u, "gizmo/x", NULL);
    user_drag(&u, handle, handle.x + 60, handle.y);
    user_see_change(&u, "Inspector/Position", "0 -0.5 0");
    widget moved = user_see(&u, "Inspector/Position", NULL);
    user_do(&u, "key ctrl+z");
    user_see(&u, "Inspector/Position", "0 -0.5 0");
    user_do(&u, "key ctrl+shift+z");
    user_see(&u, "Inspector/Position", moved.value);
    user_click(&u, "viewport");
    user_see(&u, "Tree/Box", "1");
    widget eye = user_see(&u, "viewport", NULL);
    user_drag(&u, (widget){.x = eye.x - 100, .y = eye.y + 100}, eye.x, eye.y + 100);
    user_see_change(&u, "viewport", eye.value);

    do_at_once(&u, "key ctrl+s f i r s t Return ctrl+n");
    user_see_no(&u, "Tree/Box");
    check_saved_world(sh->fixture, moved.value);
    user_do(&u, "key ctrl+o");
    user_enter(&u, "Open a world/Name", "first.toml");
    user_see(&u, "Tree/lamp", NULL);
    user_see_no(&u, "Open a world/Name");
    user_do(&u, "key ctrl+shift+s");
    user_enter(&u, "Save the world/Name", "second");
    user_see(&u, "title", "Sinew editor - second.toml");
    shell_run(sh, 0, "cmp first.toml second.toml");

    // Saving takes in what is still being typed.
    user_see_no(&u, "Save the world/Name");
    user_click(&u, "Tree/lamp");
    user_click(&u, "Inspector/Name");
    do_at_once(&u, "key End s ctrl+s Return ctrl+q");
    assert_int_equal(user_wait_for_end(&u), 0);
    shell_run(sh, 0, "grep -q lamps second.toml");
}

static void play_with_a_component_of_our_own(user* u) {
    user_click(u, "Tree/top");
    choose(u, "Inspector/Add component", "menu/spinner");
    user_enter(u, "Inspector/speed", "600");
    user_click(u, "Tools/Step");
    user_see(u, "Inspector/Rotation", "0 10 0");
    user_enter(u, "Inspector/speed", "1200");
    user_click(u, "Tools/Step");
    user_see(u, "Inspector/Rotation", "0 30 0");
    user_click(u, "Tools/Play");
    user_see_change(u, "Inspector/Rotation", "0 30 0");
    user_click(u, "Tools/Stop");
    user_see(u, "Inspector/speed", "600");
    user_see(u, "Inspector/Rotation", "0 0 0");
}

static void use_the_console(user* u) {
    user_enter(u, "Log/Console", "self.name = self.name .. 2");
    user_see(u, "Tree/top2", NULL);
    user_do(u, "key Up Return");
    user_see(u, "Tree/top22", NULL);
    user_enter(u, "Log/Console", "6 * 7");
    user_see(u, "Lines/42", NULL);
    user_click(u, "Log/Info");
    user_see_no(u, "Lines/42");
    user_do(u, "key ctrl+z");
    user_see(u, "Tree/top2", NULL);
}

// This one runs on OpenGL.
static void work_outlives_play_a_failed_save_and_a_kill(void** state) {
    shell* sh = *state;
    const char* arguments = "art/w.toml --backend opengl --validate --components " SPINNER_LIBRARY;
    shell_run(sh, 0,
              "mkdir art && printf 'version = 1\\n[[entity]]\\nname = \"top\"\\n' | tee old >art/w.toml");
    user u = user_start(sh, arguments);
    play_with_a_component_of_our_own(&u);
    use_the_console(&u);

    shell_run(sh, 0, "mv art away");
    user_do(&u, "key ctrl+q");
    user_click(&u, "Unsaved work/Save");
    user_click(&u, "Not saved/OK");
    user_see_no(&u, "Not saved/OK");
    shell_run(sh, 0, "mv away art && cmp old art/w.toml");
    user_enter(&u, "Inspector/Name", "the-last-edit");
    user_await(&u, "grep -qs the-last-edit \"$SINEW_CACHE_DIR\"/recovery-*.toml");
    kill(u.editor, SIGKILL);
    user_wait_for_end(&u);

    u = user_start(sh, arguments);
    user_click(&u, "Recovery/Recover");
    user_see(&u, "Tree/the-last-edit", NULL);
    user_see_no(&u, "Recovery/Recover");
    user_do(&u, "key ctrl+q");
    user_click(&u, "Unsaved work/Save");
    assert_int_equal(user_wait_for_end(&u), 0);
    shell_run(sh, 0,
              "grep -q 'speed = 600' art/w.toml && ! grep -s the-last-edit \"$SINEW_CACHE_DIR\"/recovery-*");
}

// Drags a handle, and returns the Y that the field then has, which must be whole steps.
static float drag_by_steps(user* u, const char* tool, const char* field, int x, int y, float step) {
    widget before = user_see(u, field, NULL);
    user_click(u, tool);
    user_see(u, tool, "1");
    widget handle = user_see(u, "gizmo/y", NULL);
    user_drag(u, handle, handle.x + x, handle.y + y);
    user_see_change(u, field, before.value);
    widget after = user_see(u, field, NULL);
    float value = strtof(strchr(after.value, ' '), NULL);
    assert_near(value / step, roundf(value / step), 0);
    return value;
}

static void drop_a_model_and_shape_it(user* u) {
    widget middle = user_see(u, "viewport", NULL);
    user_drop(u, "models/slide.gltf", middle.x - 60, middle.y);
    user_see(u, "Tree/slide", "1");
    user_see(u, "Inspector/file", "models/slide.gltf");
    assert_true(strtof(user_see(u, "Inspector/Position", NULL).value, NULL) < -1);
    user_see_no(u, "Inspector/Loading");
    choose(u, "Inspector/variant", "menu/Red");
    do_at_once(u, "key F2 h e r o Return"); // E and R are shortcuts too
    user_see(u, "Tree/hero", NULL);

    user_click(u, "Tools/Snap");
    assert_true(drag_by_steps(u, "Tools/Rotate", "Inspector/Rotation", -33, 5, 15) < 0);
    assert_true(drag_by_steps(u, "Tools/Scale", "Inspector/Scale", 0, -37, 0.25f) > 1);
    user_do(u, "key ctrl+r");
    user_see(u, "Inspector/Position", "0 0 0");
}

static void refer_to_the_hero(user* u) {
    choose(u, "menu/Create", "menu/Empty");
    user_see(u, "Tree/Entity", "1");
    choose(u, "Inspector/Add component", "menu/camera_controller");
    choose(u, "Inspector/target", "menu/hero");
    user_see(u, "Inspector/target", "hero");
    user_do(u, "key ctrl+z");
    user_see(u, "Inspector/target", "(none)");
    drag_at_once(u, "Tree/hero", "Inspector/target");
    user_see(u, "Inspector/target", "hero");
}

static void change_the_tree_in_play(user* u) {
    user_click(u, "Tools/Step");
    user_see(u, "Lines/greet é.lua: I am hero", NULL);
    drag_at_once(u, "Tree/Entity", "Tree/hero");
    user_see(u, "arrow/hero", NULL);
    do_at_once(u, "key F5 Delete");
    user_see(u, "title", "Sinew editor - w.toml*, playing");
    user_see_no(u, "Tree/Entity");
    user_do(u, "key shift+F5");
    user_see(u, "Tree/Entity", NULL);
    user_see_no(u, "arrow/hero");
}

static void dropped_files_are_placed_attached_and_opened(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "echo 'function start(self) print(\"I am \" .. self.name) end' >'greet é.lua'");
    user u = user_start(sh, "w.toml");
    drop_a_model_and_shape_it(&u);
    user_drop(&u, "greet é.lua", 1, 1);
    user_see(&u, "Inspector/script", NULL);
    refer_to_the_hero(&u);
    change_the_tree_in_play(&u);

    do_at_once(&u, "key ctrl+s ctrl+n");
    user_see(&u, "title", "Sinew editor - untitled");
    shell_run(sh, 0, "grep -q 'target = \"hero\"' w.toml && grep -q 'variant = \"Red\"' w.toml");
    user_drop(&u, "w.toml", 1, 1);
    user_see(&u, "Tree/hero", NULL);
    user_do(&u, "key ctrl+q");
    assert_int_equal(user_wait_for_end(&u), 0);
}

// Each test has its own cache folder, so that no recovery copy outlives it.
static int set_up(void** state) {
    int failed = shell_set_up(state);
    return failed || setenv("SINEW_CACHE_DIR", test_get_path(((shell*)*state)->fixture, "cache").text, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_world_is_built_saved_and_opened_again, set_up, user_tear_down),
        cmocka_unit_test_setup_teardown(work_outlives_play_a_failed_save_and_a_kill, set_up, user_tear_down),
        cmocka_unit_test_setup_teardown(dropped_files_are_placed_attached_and_opened, set_up, user_tear_down),
    };
    Display* display = XOpenDisplay(NULL); // an X server resets when its last client leaves
    if (!display) {
        print_error("there is no display\n");
        return 1;
    }
    int failed_count = cmocka_run_group_tests(tests, NULL, NULL);
    XCloseDisplay(display);
    return failed_count;
}
