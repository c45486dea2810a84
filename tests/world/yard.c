#include "world/yard.h"

#include <math.h>

yard make_yard(test_fixture* fixture, uint32_t rate) {
    yard y = {.fixture = fixture, .rate = rate};
    sn_world_options options = {sizeof options, rate};
    assert_ok(fixture, sn_world_create(fixture->context, &options, &y.world, &fixture->error));
    y.floor = add_solid(&y, SN_SHAPE_PLANE, sn_vec3_make(0, 0, 0), sn_vec3_make(1000, 0, 1000));
    y.player = spawn_at(fixture, y.world, "player", NO_ENTITY, 0, 0, 0);
    set_component(&y, y.player, SN_COMPONENT_CHARACTER, NULL);
    return y;
}

void set_component(const yard* y, sn_entity entity, sn_component component, const void* value) {
    assert_ok(y->fixture, sn_world_set(y->world, entity, component, value, &y->fixture->error));
}

void put(const yard* y, sn_entity entity, sn_vec3 position, float yaw) {
    sn_transform transform = {position, sn_quat_from_axis_angle(sn_vec3_make(0, 1, 0), yaw), {1, 1, 1}};
    assert_ok(y->fixture, sn_world_teleport(y->world, entity, &transform, &y->fixture->error));
}

sn_entity add_solid(const yard* y, sn_shape_kind kind, sn_vec3 center, sn_vec3 size) {
    sn_entity solid = spawn_at(y->fixture, y->world, "solid", NO_ENTITY, center.x, center.y, center.z);
    sn_shape_component shape;
    sn_world_get_defaults(y->world, SN_COMPONENT_SHAPE, &shape);
    shape.kind = kind;
    shape.size = size;
    shape.steps = kind == SN_SHAPE_STAIRS ? (int32_t)lroundf(size.z / 0.25f) : 1;
    set_component(y, solid, SN_COMPONENT_SHAPE, &shape);
    set_component(y, solid, SN_COMPONENT_COLLIDER, NULL);
    return solid;
}

sn_character_component* get_character(const yard* y) {
    return sn_world_get(y->world, y->player, SN_COMPONENT_CHARACTER);
}

sn_vec3 get_feet(const yard* y) {
    return get_place(y->world, y->player);
}

void take_step(const yard* y, sn_intent intent) {
    assert_ok(y->fixture, sn_world_step(y->world, &intent, &y->fixture->error));
    // From the knees up, since on a slope the feet are below the capsule.
    const sn_character_component* character = get_character(y);
    float knees = 1.6f * character->radius;
    sn_query body = SN_QUERY_INIT;
    body.start = sn_vec3_add(get_feet(y), sn_vec3_make(0, knees, 0));
    body.axis.y = character->height - character->radius - knees;
    body.radius = character->radius - 1e-3f;
    body.mask = 1;
    body.ignored = y->player;
    assert_int_equal(sn_world_overlap(y->world, &body, NULL, 0), 0);
}

uint32_t hold(const yard* y, sn_intent intent, double seconds) {
    uint32_t airborne_count = 0;
    for (long step = lround(seconds * y->rate); step > 0; step--) {
        take_step(y, intent);
        airborne_count += !get_character(y)->grounded;
    }
    return airborne_count;
}
