// The editor's gizmo and outline, without a window.
#include "support/test.h"

#include "editor/gizmo.h"
#include "editor/outline.h"

#include <math.h>

// Below a parent that is turned a quarter about Y, twice as large, and at 1, 0, 0.
static gizmo make_gizmo(gizmo_mode mode, sn_mat4* parent) {
    gizmo g = {.mode = mode, .view = SN_VIEW_INIT, .pixels = 100, .transform = SN_TRANSFORM_IDENTITY};
    g.view.eye = (sn_vec3){4, 4, 7};
    sn_transform above = {{1, 0, 0}, sn_quat_from_axis_angle((sn_vec3){0, 1, 0}, SN_PI / 2), {2, 2, 2}};
    *parent = sn_mat4_from_transform(&above);
    assert_true(gizmo_place(&g, parent));
    return g;
}

static sn_vec2 see(const gizmo* g, float x, float y, float z) {
    sn_vec2 pixel;
    assert_true(view_project(&g->view, (sn_vec3){x, y, z}, &pixel));
    return pixel;
}

static void what_is_moved_follows_the_cursor(void** state) {
    (void)state;
    sn_mat4 parent;
    gizmo g = make_gizmo(GIZMO_MOVE, &parent);
    sn_vec2 grip = see(&g, 1 + g.length, 0, 0), end = see(&g, 2.3f + g.length, 0, 0);
    assert_int_equal(gizmo_find_handle(&g, grip), 0);
    assert_int_equal(gizmo_find_handle(&g, g.center), GIZMO_CENTER);
    assert_int_equal(gizmo_find_handle(&g, see(&g, 1 + 0.4f * g.length, 0, 0.4f * g.length)),
                     GIZMO_PLANE + 1);
    assert_int_equal(gizmo_find_handle(&g, (sn_vec2){0, 0}), SN_NONE);
    assert_vec3_near(sn_mat4_transform_point(&parent, gizmo_drag(&g, 0, grip, end, 0).translation), 2.3f, 0,
                     0, 1e-3);
    assert_vec3_near(sn_mat4_transform_point(&parent, gizmo_drag(&g, 0, grip, end, 0.5f).translation), 2.5f,
                     0, 0, 1e-5);
    sn_transform slid = gizmo_drag(&g, GIZMO_PLANE + 1, g.center, see(&g, -1, 0, 2), 0);
    assert_vec3_near(sn_mat4_transform_point(&parent, slid.translation), -1, 0, 2, 1e-3);
}

static void rings_turn_and_boxes_scale(void** state) {
    (void)state;
    sn_mat4 parent;
    gizmo g = make_gizmo(GIZMO_ROTATE, &parent);
    // About the world's Z, which is the parent's -X, by 87 degrees.
    sn_quat turn = gizmo_drag(&g, 2, see(&g, 2, 0, 0), see(&g, 1.05f, 1, 0), 15).rotation;
    assert_vec3_near(sn_quat_rotate(turn, (sn_vec3){0, 0, 1}), 0, 1, 0, 1e-5);

    // Seen edge on, the near side follows the cursor.
    g.view.eye = (sn_vec3){1, 0, 7};
    g.view.target = g.origin;
    assert_true(gizmo_place(&g, &parent));
    turn = gizmo_drag(&g, 1, g.center, (sn_vec2){g.center.x + 50, g.center.y}, 0).rotation;
    assert_near(sn_quat_rotate(turn, (sn_vec3){0, 0, 1}).x, sinf(0.5f), 1e-3);

    g = make_gizmo(GIZMO_SCALE, &parent);
    sn_vec2 grip = see(&g, 1, g.length, 0);
    assert_vec3_near(gizmo_drag(&g, 1, grip, see(&g, 1, 2 * g.length, 0), 0.5f).scale, 1, 2, 1, 0);
    assert_vec3_near(gizmo_drag(&g, 1, grip, see(&g, 1, -2, 0), 0.5f).scale, 1, 0.5f, 1, 0);
}

static void the_outline_folds_filters_and_reveals(void** state) {
    enum {
        COUNT = 100000 // half of them in one chain
    };
    test_fixture* fixture = *state;
    sn_world* world;
    assert_ok(fixture, sn_world_create(fixture->context, NULL, &world, &fixture->error));
    sn_entity none = {0}, deepest = none;
    for (uint32_t i = 0; i < COUNT / 2; i++) {
        assert_int_equal(sn_world_spawn(world, "link", deepest, NULL, &deepest, NULL), SN_OK);
        assert_int_equal(sn_world_spawn(world, i == 7 ? "Needle" : "hay", none, NULL, NULL, NULL), SN_OK);
    }
    outline o = {0};
    outline_update(&o, world);
    assert_int_equal(o.rows.count, COUNT);
    assert_int_equal(o.rows.items[COUNT / 2 - 1].depth, COUNT / 2 - 1);
    assert_int_equal(o.rows.items[COUNT / 2].depth, 0);
    outline_set_open(&o, world, o.rows.items[0].entity, false);
    outline_update(&o, world);
    assert_int_equal(o.rows.count, COUNT / 2 + 1);
    assert_int_equal(outline_reveal(&o, world, deepest), COUNT / 2 - 1);
    o.filter[0] = o.filter[1] = 'E';
    o.is_current = false;
    outline_update(&o, world);
    assert_int_equal(o.rows.count, 1);
    assert_string_equal(sn_world_get_name(world, o.rows.items[0].entity), "Needle");
    outline_free(&o, fixture->context);
    sn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_moved_follows_the_cursor),
        cmocka_unit_test(rings_turn_and_boxes_scale),
        fixture_test(the_outline_folds_filters_and_reveals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
