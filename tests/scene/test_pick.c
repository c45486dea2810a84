// Rays against poses, instances and crowds. The draft's square runs from (0, 0) to (1, 1), and faces +Z.
#include "scene/set.h"

#include <sinew/crowd.h>
#include <sinew/pick.h>

#include <math.h>

static const sn_entity nobody = {0, 0};

static sn_ray make_ray(sn_vec3 origin, sn_vec3 direction) {
    sn_ray ray = SN_RAY_INIT;
    ray.origin = origin;
    ray.direction = direction;
    return ray;
}

static bool cast_down(set* s, float x, float y, sn_scene_hit* found) {
    sn_ray ray = make_ray((sn_vec3){x, y, 10}, (sn_vec3){0, 0, -3});
    return sn_scene_cast_ray(s->scene, &ray, nobody, found);
}

// The scene and the pure step must agree on an instance of a model with one skin.
static bool cast_both_ways(set* s, sn_entity entity, sn_ray ray, sn_hit* hit) {
    sn_scene_hit found;
    bool hits = sn_scene_cast_ray_at(s->scene, &ray, entity, &found);
    const sn_mat4* palette = sn_scene_get_palette(s->scene, entity, (sn_skin_id){0});
    assert_int_equal(sn_pose_cast_ray(sn_scene_get_pose(s->scene, entity),
                                      sn_scene_get_node_matrices(s->scene, entity), &palette,
                                      (sn_scene_id){SN_NONE}, &ray, hit),
                     hits);
    if (hits) {
        assert_near(found.hit.distance, hit->distance, 0);
        assert_int_equal(found.hit.triangle, hit->triangle);
        assert_int_equal(found.hit.copy, hit->copy);
        assert_int_equal(found.hit.joint.index, hit->joint.index);
    }
    return hits;
}

static sn_entity place_draft(set* s, const draft* d, sn_transform transform) {
    sn_model* model = draft_build(s->fixture, d);
    sn_entity entity = set_place(s, model, transform);
    sn_model_release(model);
    return entity;
}

static void a_ray_meets_the_skinned_and_morphed_triangle(void** state) {
    set* s = *state;
    draft d;
    draft_init(&d);
    d.morph_weight = 0.5f;
    sn_entity entity = place_draft(s, &d, make_translation(0, 2, 0));
    set_play(s, entity, 1, 0, false);
    sn_hit hit;
    sn_ray ray = make_ray((sn_vec3){2.25f, 2.75f, 4.5f}, (sn_vec3){6, 0, -8});
    long allocation_count = s->fixture->allocation_count;
    assert_true(cast_both_ways(s, entity, ray, &hit));
    assert_int_equal(s->fixture->allocation_count, allocation_count);
    assert_near(hit.distance, 5, 1e-5);
    assert_vec3_near(hit.point, 5.25f, 2.75f, 0.5f, 1e-5);
    assert_vec3_near(hit.normal, 0, 0, 1, 1e-6);
    assert_vec3_near(hit.barycentric, 0.25f, 0.25f, 0.5f, 1e-5);
    assert_false(hit.is_back);
    assert_int_equal(hit.triangle, 1);
    assert_int_equal(hit.node.index, 0);
    assert_int_equal(hit.joint.index, 2);
    assert_int_equal(hit.copy, SN_NONE);

    ray.max_distance = 4.99f;
    assert_false(cast_both_ways(s, entity, ray, &hit));
    assert_false(cast_both_ways(s, entity, make_ray((sn_vec3){0.5f, 2.5f, 9}, (sn_vec3){0, 0, -1}), &hit));
    assert_false(cast_both_ways(s, entity, make_ray((sn_vec3){5.5f, 2.5f, 9}, (sn_vec3){0, 0, 1}), &hit));
    assert_false(cast_both_ways(s, entity, make_ray((sn_vec3){5.5f, 2.5f, 9}, (sn_vec3){0, 0, 0}), &hit));
    assert_false(cast_both_ways(s, entity, make_ray((sn_vec3){NAN, 2.5f, 9}, (sn_vec3){0, 0, -1}), &hit));
}

static void backs_are_culled_as_in_a_picture(void** state) {
    set* s = *state;
    for (int variant = 0; variant < 4; variant++) {
        bool mirrored = variant & 1;
        draft d;
        draft_init(&d);
        d.material.double_sided = variant & 2;
        sn_transform transform = make_translation(mirrored, 0, 0);
        transform.scale.x = mirrored ? -1 : 1;
        sn_entity entity = place_draft(s, &d, transform);
        sn_ray ray = make_ray((sn_vec3){0.3f, 0.5f, -5}, (sn_vec3){0, 0, 1});
        sn_hit hit;
        assert_true(cast_both_ways(s, entity, ray, &hit));
        assert_true(hit.is_back);
        assert_vec3_near(hit.normal, 0, 0, -1, 1e-6);
        ray.culls = true;
        assert_int_equal(cast_both_ways(s, entity, ray, &hit), d.material.double_sided);
    }
}

static void copies_are_hit_and_hidden_nodes_are_not(void** state) {
    set* s = *state;
    draft d;
    draft_init(&d);
    sn_mat4 copies[2] = {SN_MAT4_IDENTITY, SN_MAT4_IDENTITY};
    copies[1].m[12] = 3;
    d.nodes[0].skin.index = SN_NONE;
    d.nodes[0].copy_count = 2;
    d.nodes[0].copies = copies;
    sn_ray ray = make_ray((sn_vec3){3.5f, 0.2f, 5}, (sn_vec3){0, 0, -1});
    sn_hit hit;
    assert_true(cast_both_ways(s, place_draft(s, &d, make_translation(0, 0, 0)), ray, &hit));
    assert_int_equal(hit.copy, 1);
    assert_int_equal(hit.joint.index, 0);
    d.nodes[0].hidden = true;
    assert_false(cast_both_ways(s, place_draft(s, &d, make_translation(0, 0, 0)), ray, &hit));
}

// A crumpled sheet whose vertices are in order, or scattered over more than one batch can hold.
static void no_ray_slips_between_triangles(void** state) {
    enum {
        SIDE = 40
    };
    set* s = *state;
    uint64_t seed = 1;
    for (uint32_t stride = 1; stride < 1000; stride += 776) {
        sn_vec3 positions[SIDE * SIDE];
        uint32_t indices[6 * SIDE * SIDE], count = 0;
        for (uint32_t i = 0; i < SIDE * SIDE; i++) {
            uint32_t column = i % SIDE, row = i / SIDE;
            positions[i * stride % (SIDE * SIDE)] =
                (sn_vec3){(float)column, (float)row, test_random_float(&seed, 0, 0.2f)};
            const uint32_t corners[] = {i, i + 1, i + SIDE + 1, i, i + SIDE + 1, i + SIDE};
            for (size_t k = 0; k < 6 && column + 1 < SIDE && row + 1 < SIDE; k++) {
                indices[count++] = corners[k] * stride % (SIDE * SIDE);
            }
        }
        draft d;
        draft_init(&d);
        d.primitive = (sn_primitive)SN_PRIMITIVE_INIT;
        d.primitive.vertex_count = SIDE * SIDE;
        d.primitive.positions = positions;
        d.primitive.index_count = count;
        d.primitive.indices = indices;
        sn_entity entity = place_draft(s, &d, make_translation(0, 0, 0));
        for (int round = 0; round < 200; round++) {
            uint32_t i = (1 + test_random(&seed) % (SIDE - 3)) * SIDE + 1 + test_random(&seed) % (SIDE - 3);
            sn_vec3 aim = sn_vec3_lerp(positions[i * stride % (SIDE * SIDE)],
                                       positions[(i + 1) * stride % (SIDE * SIDE)],
                                       round % 2 ? test_random_float(&seed, 0, 1) : 0);
            sn_vec3 origin = {test_random_float(&seed, 0, SIDE), test_random_float(&seed, 0, SIDE), 50};
            sn_hit hit;
            assert_true(cast_both_ways(s, entity, make_ray(origin, sn_vec3_sub(aim, origin)), &hit));
            test_check_vec3(hit.point, aim, 1e-4, "the point", __FILE__, __LINE__);
        }
    }
}

static void the_nearest_entity_wins_unless_it_is_ignored(void** state) {
    set* s = *state;
    set_place(s, s->rigid, make_translation(0, 0, -3));
    sn_entity middle = set_place(s, s->skinned, make_translation(0, 0, 1));
    sn_entity holder = set_place(s, NULL, make_translation(0, 0, 0));
    sn_entity near = set_place(s, s->rigid, make_translation(0, 0, 4));
    assert_ok(s->fixture, sn_scene_set_parent(s->scene, near, holder, s->error));
    assert_ok(s->fixture,
              sn_scene_override_mesh(s->scene, near, (sn_node_id){0}, s->glass, (sn_mesh_id){0}, s->error));
    sn_scene_hit found;
    assert_true(cast_down(s, 0.5f, 0.2f, &found));
    assert_memory_equal(&found.entity, &near, sizeof near);
    assert_ptr_equal(found.model, s->glass);
    assert_int_equal(found.member, SN_NONE);
    assert_near(found.hit.distance, 6, 1e-5);

    sn_ray ray = make_ray((sn_vec3){0.5f, 0.2f, 10}, (sn_vec3){0, 0, -1});
    assert_true(sn_scene_cast_ray(s->scene, &ray, holder, &found));
    assert_memory_equal(&found.entity, &middle, sizeof middle);
    assert_false(sn_scene_cast_ray_at(s->scene, &ray, holder, &found));
    assert_false(cast_down(s, 1.5f, 0.2f, &found));
}

// As in a first-person view, which must not pick the player's own unseen body.
static void a_ray_passes_through_what_its_mask_hides(void** state) {
    set* s = *state;
    sn_entity wall = set_place(s, s->rigid, make_translation(0, 0, 0));
    sn_entity body = set_place(s, s->rigid, make_translation(0, 0, 1)), crowd;
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = s->rigid;
    options.transform = make_translation(0, 0, 2);
    options.mask = 4;
    assert_ok(s->fixture, sn_scene_add_crowd(s->scene, &options, 1, &crowd, s->error));
    assert_ok(s->fixture, sn_scene_set_mask(s->scene, body, 2 | 8, s->error));
    assert_ok(s->fixture, sn_scene_set_node_mask(s->scene, body, (sn_node_id){0}, 2, s->error));

    s->view.width = s->view.height = 200;
    const uint32_t masks[] = {SN_MASK_ALL, 1 | 2, 1 | 8};
    const sn_entity nearest[] = {crowd, body, wall};
    for (size_t i = 0; i < SN_COUNT_OF(masks); i++) {
        s->view.mask = masks[i];
        sn_ray ray = sn_view_get_ray(&s->view, 105, 98);
        sn_scene_hit found;
        assert_true(sn_scene_cast_ray(s->scene, &ray, nobody, &found));
        assert_memory_equal(&found.entity, &nearest[i], sizeof found.entity);
        assert_int_equal(sn_scene_cast_ray_at(s->scene, &ray, crowd, &found), i == 0);
    }
}

// They stand in one line away from the ray's origin, the last nearest, and each plays the clip from its own
// time.
static void members_of_a_crowd_are_hit_where_they_are_posed(void** state) {
    set* s = *state;
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = s->skinned;
    options.transform = make_translation(0, 7, 0);
    options.transform.scale = (sn_vec3){2, 2, 2};
    sn_entity crowd;
    assert_ok(s->fixture, sn_scene_add_crowd(s->scene, &options, 1300, &crowd, s->error));
    for (uint32_t i = 0; i < 1300; i++) {
        sn_member member = SN_MEMBER_INIT;
        member.transform = make_translation(0, 0, (float)i - 1300);
        member.transform.scale.x = member.transform.scale.y = member.transform.scale.z = i == 1299 ? 0 : 1;
        member.animation.first = (sn_playback){{0}, false, i == 700 ? 1 : 0, 0};
        assert_ok(s->fixture, sn_scene_set_members(s->scene, crowd, i, 1, &member, s->error));
    }
    sn_scene_hit found;
    assert_false(cast_down(s, 11, 8, &found));
    sn_scene_update(s->scene, 1);
    assert_true(cast_down(s, 11, 8, &found));
    assert_int_equal(found.member, 700);
    assert_memory_equal(&found.entity, &crowd, sizeof crowd);
    assert_vec3_near(found.hit.point, 11, 8, -1200, 1e-3);
    assert_true(cast_down(s, 1, 8, &found));
    assert_int_equal(found.member, 1298);
}

static void a_pixel_gives_the_ray_through_it(void** state) {
    set* s = *state;
    s->view.width = 400;
    s->view.height = 200;
    set_place(s, s->rigid, make_translation(14, 4, 0));
    sn_effect bloom = sn_effect_make(SN_EFFECT_BLOOM); // how the picture looks makes no difference
    s->view.effects = &bloom;
    s->view.effect_count = 1;
    s->view.debug = SN_DEBUG_NORMALS;
    sn_ray ray = sn_view_get_ray(&s->view, 345, 58);
    sn_scene_hit found;
    assert_true(sn_scene_cast_ray(s->scene, &ray, nobody, &found));
    assert_vec3_near(found.hit.point, 14.5f, 4.2f, 0, 1e-4);

    s->view.projection = SN_ORTHOGRAPHIC;
    s->view.half_height = 10;
    s->view.z_near = 2;
    ray = sn_view_get_ray(&s->view, 345, 58);
    assert_vec3_near(ray.origin, 14.5f, 4.2f, s->view.eye.z - 2, 1e-5);
    assert_true(sn_scene_cast_ray(s->scene, &ray, nobody, &found));
    s->view.z_far = s->view.eye.z - 0.1f;
    ray = sn_view_get_ray(&s->view, 345, 58);
    assert_false(sn_scene_cast_ray(s->scene, &ray, nobody, &found));
    s->view.target = s->view.eye;
    assert_vec3_near(sn_view_get_ray(&s->view, 1, 1).direction, 0, 0, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        set_test(a_ray_meets_the_skinned_and_morphed_triangle),
        set_test(backs_are_culled_as_in_a_picture),
        set_test(copies_are_hit_and_hidden_nodes_are_not),
        set_test(no_ray_slips_between_triangles),
        set_test(the_nearest_entity_wins_unless_it_is_ignored),
        set_test(a_ray_passes_through_what_its_mask_hides),
        set_test(members_of_a_crowd_are_hit_where_they_are_posed),
        set_test(a_pixel_gives_the_ray_through_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
