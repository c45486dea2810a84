// Rays, sweeps and overlaps, against answers worked out in other ways.
#include "collision/space.h"
#include "model/draft.h"

#include <math.h>

static sn_body make_body(sn_body_kind kind, sn_transform transform) {
    return (sn_body){.kind = kind,
                     .half_size = {1, 1, 1},
                     .radius = 1,
                     .world = sn_mat4_from_transform(&transform),
                     .layers = 1,
                     .owner = 1};
}

static sn_transform at(float x, float y, float z) {
    return (sn_transform){{x, y, z}, SN_QUAT_IDENTITY, {1, 1, 1}};
}

static sn_probe make_ball(sn_vec3 center, float radius) {
    return (sn_probe){center, center, radius, .layers = 1};
}

static void keep_deepest(void* data, const sn_touch* touch) {
    sn_touch* deepest = data;
    *deepest = touch->distance >= deepest->distance ? *touch : *deepest;
}

// Its body is none if there is no overlap.
static sn_touch overlap(const sn_space* space, sn_probe probe) {
    sn_touch deepest = {.body = SN_NONE};
    sn_space_overlap(space, &probe, keep_deepest, &deepest);
    return deepest;
}

// Along +X. Negative if it meets nothing.
static float sweep(const sn_space* space, sn_probe probe) {
    sn_touch touch;
    return sn_space_sweep(space, &probe, sn_vec3_make(3, 0, 0), INFINITY, &touch) ? touch.distance : -1;
}

static sn_vec3 pick_point(uint64_t* seed, float reach) {
    float x = test_random_float(seed, -reach, reach), y = test_random_float(seed, -reach, reach);
    return sn_vec3_make(x, y, test_random_float(seed, -reach, reach));
}

static void faces_edges_corners_and_curves_stop_a_probe(void** state) {
    sn_space space = {.context = ((test_fixture*)*state)->context};
    sn_body body = make_body(SN_BODY_BOX, at(10, 0, 0));
    uint32_t id = sn_space_add(&space, &body);
    assert_near(sweep(&space, make_ball(sn_vec3_make(0, 0, 0), 0)), 9, 1e-6);
    assert_near(sweep(&space, make_ball(sn_vec3_make(0, 0.5f, 0), 0.5f)), 8.5, 1e-6);
    assert_near(sweep(&space, make_ball(sn_vec3_make(0, 1.3f, 0), 0.5f)), 8.6, 1e-5);
    assert_near(sweep(&space, make_ball(sn_vec3_make(0, 1.2f, 1.4f), 0.6f)), 8.6, 1e-5);
    assert_near(sweep(&space, make_ball(sn_vec3_make(0, 1.501f, 0), 0.5f)), -1, 0);
    assert_near(sweep(&space, (sn_probe){{0, -5, 1.3f}, {0, 5, 1.3f}, 0.5f, .layers = 1}), 8.6, 1e-5);

    body.kind = SN_BODY_CAPSULE;
    body.half_length = 2;
    sn_space_set(&space, id, &body);
    assert_near(sweep(&space, make_ball(sn_vec3_make(0, 1, 0.6f), 0)), 9.2, 1e-5);
    assert_near(sweep(&space, make_ball(sn_vec3_make(0, 3.2f, 0), 1)), 8.4, 1e-5);
    sn_space_free(&space);
}

static void solids_have_an_inside(void** state) {
    sn_space space = {.context = ((test_fixture*)*state)->context};
    for (sn_body_kind kind = SN_BODY_BOX; kind <= SN_BODY_CAPSULE; kind++) {
        sn_body body = make_body(kind, at(0, 0, 0));
        uint32_t id = sn_space_add(&space, &body);
        sn_touch touch = overlap(&space, make_ball(sn_vec3_make(0, 0, -0.25f), 0.1f));
        assert_near(touch.distance, 0.85, 1e-6);
        assert_vec3_near(touch.normal, 0, 0, -1, 1e-6);
        assert_vec3_near(touch.point, 0, 0, -1, 1e-6);
        assert_near(sweep(&space, make_ball(sn_vec3_make(-0.5f, 0, 0), 0)), -1, 0);
        assert_near(sweep(&space, make_ball(sn_vec3_make(-0.5f, 0, 0), 0.1f)), 0, 0);
        assert_near(sweep(&space, make_ball(sn_vec3_make(0.5f, 0, 0), 0.1f)), -1, 0);
        sn_space_remove(&space, id);
    }
    assert_int_equal(overlap(&space, make_ball(sn_vec3_make(0, 0, 0), 5)).body, SN_NONE);
    sn_space_free(&space);
}

static void probes_choose_what_they_see(void** state) {
    sn_space space = {.context = ((test_fixture*)*state)->context};
    for (int i = 0; i < 5; i++) {
        sn_body body = make_body(SN_BODY_BOX, at(i == 4 ? NAN : 3 * (float)(i + 1), 0, 0));
        body.layers = i == 0 ? 2 : 1;
        body.trigger = i == 1;
        body.owner = (uint64_t)i + 1;
        sn_space_add(&space, &body);
    }
    sn_probe ray = make_ball(sn_vec3_make(0, 0, 0), 0);
    ray.ignored = 3;
    assert_near(sweep(&space, ray), 11, 1e-6);
    ray.triggers = true;
    assert_near(sweep(&space, ray), 5, 1e-6);
    ray.layers = 2;
    assert_near(sweep(&space, ray), 2, 1e-6);
    ray.start.y = NAN;
    assert_near(sweep(&space, ray), -1, 0);
    sn_space_free(&space);
}

static sn_probe move(sn_probe probe, sn_vec3 direction, float distance) {
    probe.start = sn_vec3_add(probe.start, sn_vec3_scale(direction, distance));
    probe.end = sn_vec3_add(probe.end, sn_vec3_scale(direction, distance));
    return probe;
}

// Whether a row of balls along the probe overlaps anything. It never measures a segment against a body.
static bool beads_overlap(const sn_space* space, sn_probe probe, float radius) {
    for (int i = 0; i <= 32; i++) {
        if (overlap(space, make_ball(sn_vec3_lerp(probe.start, probe.end, (float)i / 32), radius)).body !=
            SN_NONE) {
            return true;
        }
    }
    return false;
}

static void a_sweep_ends_where_overlap_begins(void** state) {
    test_fixture* fixture = *state;
    uint64_t seed = 8;
    sn_triangle soup[50];
    for (size_t i = 0; i < SN_COUNT_OF(soup); i++) {
        sn_vec3 center = pick_point(&seed, 2);
        for (int corner = 0; corner < 3; corner++) {
            soup[i].corners[corner] = sn_vec3_add(center, pick_point(&seed, 0.7f));
        }
    }
    soup[3].corners[1].x = NAN;
    soup[4].corners[1] = soup[4].corners[0];
    sn_collision_mesh mesh;
    assert_ok(fixture,
              sn_collision_mesh_init(fixture->context, soup, SN_COUNT_OF(soup), &mesh, &fixture->error));
    sn_space space = {.context = fixture->context};
    for (uint32_t i = 0; i < 9; i++) {
        sn_transform transform = {pick_point(&seed, 6), test_random_rotation(&seed), {-0.5f, 1.5f, i > 0}};
        sn_body body = make_body(SN_BODY_MESH + i % 3, transform);
        body.mesh = &mesh;
        body.half_length = 0.5f;
        sn_space_add(&space, &body);
    }
    int hit_count = 0;
    for (int i = 0; i < 300; i++) {
        sn_probe probe = make_ball(pick_point(&seed, 7), test_random_float(&seed, 0.2f, 0.5f));
        probe.end = sn_vec3_add(probe.start, pick_point(&seed, 0.6f));
        sn_vec3 direction = sn_vec3_sub(pick_point(&seed, 4), probe.start);
        if (!sn_vec3_normalize(&direction) || overlap(&space, probe).body != SN_NONE) {
            continue;
        }
        sn_touch touch;
        bool hit = sn_space_sweep(&space, &probe, direction, 10, &touch);
        float distance = hit ? touch.distance : 10;
        for (int part = 1; part <= 16; part++) {
            assert_near(overlap(&space, move(probe, direction, distance * (float)part / 16)).distance, 0,
                        1e-5);
        }
        sn_probe stopped = move(probe, direction, distance);
        assert_false(beads_overlap(&space, stopped, probe.radius - 1e-4f));
        assert_true(!hit || beads_overlap(&space, stopped, probe.radius + 2e-3f));
        hit_count += hit;
    }
    assert_in_range(hit_count, 100, 250);
    sn_space_free(&space);
    sn_collision_mesh_free(fixture->context, &mesh);
}

static void the_tree_follows_every_change(void** state) {
    sn_space space = {.context = ((test_fixture*)*state)->context};
    uint64_t seed = 3;
    struct {
        bool present;
        uint32_t id;
        sn_vec3 center;
    } balls[100] = {0};
    for (int round = 0; round < 2000; round++) {
        uint32_t i = test_random(&seed) % SN_COUNT_OF(balls);
        sn_vec3 center = balls[i].center = pick_point(&seed, 6);
        sn_body body = make_body(SN_BODY_CAPSULE, at(center.x, center.y, center.z));
        if (!balls[i].present) {
            balls[i].id = sn_space_add(&space, &body);
            balls[i].present = true;
        } else if (round % 3 == 0) {
            sn_space_remove(&space, balls[i].id);
            balls[i].present = false;
        } else {
            sn_space_set(&space, balls[i].id, &body);
        }
        sn_vec3 point = pick_point(&seed, 6);
        float depth = 0;
        for (i = 0; i < SN_COUNT_OF(balls); i++) {
            depth =
                fmaxf(depth, balls[i].present ? 2 - sn_vec3_length(sn_vec3_sub(balls[i].center, point)) : 0);
        }
        assert_near(overlap(&space, make_ball(point, 1)).distance, depth, 1e-5);
    }
    assert_true(space.bodies.count <= SN_COUNT_OF(balls));
    sn_space_free(&space);
}

static void a_model_collides_as_it_is_drawn_and_allocations_may_fail(void** state) {
    test_fixture* fixture = *state;
    draft d;
    draft_init(&d);
    d.morph_weight = 0.5f;
    d.nodes[1].transform.translation.y = 4; // a joint
    sn_model* model = draft_build(fixture, &d);
    sn_collision_mesh mesh = {0};
    sn_space space = {.context = fixture->context};
    sn_body body = make_body(SN_BODY_MESH, at(0, 0, 0));
    body.mesh = &mesh;
    long count = 0;
    do {
        sn_collision_mesh_free(fixture->context, &mesh);
        test_fail_allocation(fixture, count++);
    } while (sn_collision_mesh_init_from_model(fixture->context, model, (sn_scene_id){SN_NONE}, &mesh,
                                               NULL) != SN_OK ||
             sn_space_add(&space, &body) == SN_NONE);
    test_fail_allocation(fixture, -1);
    assert_true(count > 8);

    sn_touch touch;
    sn_probe ray = make_ball(sn_vec3_make(0.5f, 4.5f, -3), 0); // at the edge that the triangles share
    assert_true(sn_space_sweep(&space, &ray, sn_vec3_make(0, 0, 1), 4, &touch));
    assert_vec3_near(touch.point, 0.5f, 4.5f, 0.5f, 1e-6);
    assert_vec3_near(touch.normal, 0, 0, -1, 1e-6);
    assert_false(sn_space_sweep(&space, &ray, sn_vec3_make(0, 0, 1), 3, &touch));
    sn_space_free(&space);
    sn_collision_mesh_free(fixture->context, &mesh);
    sn_model_release(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(faces_edges_corners_and_curves_stop_a_probe),
        fixture_test(solids_have_an_inside),
        fixture_test(probes_choose_what_they_see),
        fixture_test(a_sweep_ends_where_overlap_begins),
        fixture_test(the_tree_follows_every_change),
        fixture_test(a_model_collides_as_it_is_drawn_and_allocations_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
