// What a world can be asked and what it lets be heard: colliders, triggers and sound.
#include "audio/listen.h"
#include "world/yard.h"

#include <sinew/sound.h>

#include <math.h>

#define V sn_vec3_make

static sn_contact look_ahead(const yard* y, float radius) {
    sn_query query = SN_QUERY_INIT;
    query.start = V(0, 1, 0);
    query.radius = radius;
    query.ignored = y->player;
    sn_contact contact = {.distance = -1};
    sn_world_cast(y->world, &query, V(0, 0, -2), INFINITY, &contact);
    return contact;
}

static void set_field(const yard* y, sn_entity entity, sn_component component, const char* name,
                      const void* value) {
    assert_ok(y->fixture, sn_world_set_field(y->world, entity, component, name, value, &y->fixture->error));
}

static void colliders_follow_their_entities_and_fields(void** state) {
    yard y = make_yard(*state, 60);
    sn_entity solid = add_solid(&y, SN_SHAPE_CYLINDER, V(0, 1, -5), V(2, 2, 2));
    assert_entity_equal(look_ahead(&y, 0).entity, solid);
    assert_vec3_near(look_ahead(&y, 0.5f).point, 0, 1, -4, 1e-5);
    set_field(&y, solid, SN_COMPONENT_SHAPE, "size", &(sn_vec3){4, 4, 4});
    assert_near(look_ahead(&y, 0.5f).distance, 2.5, 1e-5);
    sn_transform stretched = {{0, 1, -9}, SN_QUAT_IDENTITY, {1, 1, 2}};
    assert_ok(y.fixture, sn_world_teleport(y.world, solid, &stretched, NULL));
    assert_near(look_ahead(&y, 0).distance, 5, 1e-5);

    set_field(&y, solid, SN_COMPONENT_COLLIDER, "kind", &(sn_collider_kind){SN_COLLIDER_CAPSULE});
    set_field(&y, solid, SN_COMPONENT_COLLIDER, "offset", &(sn_vec3){0, 0.4f, 1});
    assert_near(look_ahead(&y, 0).distance, 6, 1e-5);
    sn_world_remove(y.world, solid, SN_COMPONENT_COLLIDER);
    assert_near(look_ahead(&y, 0).distance, -1, 0);

    sn_collider_component collider; // from a file, which is loaded in the background
    sn_world_get_defaults(y.world, SN_COMPONENT_COLLIDER, &collider);
    sn_assets_load(sn_world_get_assets(y.world), SN_ASSET_MODEL, SN_BUILTIN_CHARACTER, &collider.file, NULL);
    set_component(&y, solid, SN_COMPONENT_COLLIDER, &collider);
    put(&y, solid, V(0, 0.5f, -3), 0);
    take_step(&y, REST);
    assert_near(look_ahead(&y, 0).distance, 2.8, 0.15);
    sn_world_destroy(y.world);
}

static void a_collider_is_ignored_while_the_entity_above_it_is_a_character(void** state) {
    yard y = make_yard(*state, 60);
    sn_entity shield = spawn_at(y.fixture, y.world, "shield", y.player, 0, 1, -2);
    set_field(&y, shield, SN_COMPONENT_COLLIDER, "kind", &(sn_collider_kind){SN_COLLIDER_BOX});
    put(&y, y.player, V(0, 0, 0), 0);
    assert_near(look_ahead(&y, 0).distance, -1, 0);
    sn_world_remove(y.world, y.player, SN_COMPONENT_CHARACTER);
    assert_near(look_ahead(&y, 0).distance, 1.5, 1e-5);
    set_component(&y, y.player, SN_COMPONENT_CHARACTER, NULL);
    assert_near(look_ahead(&y, 0).distance, -1, 0);
    sn_world_destroy(y.world);
}

static void overlaps_come_deepest_first(void** state) {
    yard y = make_yard(*state, 60);
    sn_entity ball = add_solid(&y, SN_SHAPE_SPHERE, V(0, 1, -2), V(4, 4, 4));
    sn_query query = SN_QUERY_INIT;
    query.start = V(0, 1, -1);
    query.radius = 1.1f;
    sn_contact contacts[2];
    assert_int_equal(sn_world_overlap(y.world, &query, contacts, 2), 3);
    assert_entity_equal(contacts[0].entity, ball);
    assert_near(contacts[0].distance, 2.1, 1e-5);
    assert_entity_equal(contacts[1].entity, y.player);
    query.mask = 1;
    assert_int_equal(sn_world_overlap(y.world, &query, contacts, 2), 2);
    assert_entity_equal(contacts[1].entity, y.floor);
    sn_world_destroy(y.world);
}

static void a_trigger_notes_who_walks_through(void** state) {
    yard y = make_yard(*state, 60);
    sn_entity zone = add_solid(&y, SN_SHAPE_BOX, V(0, 0, -3), V(9, 9, 2));
    set_field(&y, zone, SN_COMPONENT_COLLIDER, "trigger", &(bool){true});
    assert_near(look_ahead(&y, 0).distance, -1, 0);
    int entry_count = 0;
    for (int step = 0; step < 90; step++) {
        take_step(&y, RUN);
        const sn_collider_component* trigger = sn_world_get(y.world, zone, SN_COMPONENT_COLLIDER);
        assert_entity_equal(trigger->visitor, fabsf(get_feet(&y).z + 3) < 1.3f ? y.player : NO_ENTITY);
        entry_count += trigger->entered;
    }
    assert_int_equal(entry_count, 1);
    assert_true(get_feet(&y).z < -6);
    sn_world_destroy(y.world);
}

typedef struct concert {
    yard y;
    sn_mixer* mixer;
    sn_entity speaker;
    sn_audio_source_component source;
} concert;

// A tone of half a second, to the left of the player.
static concert make_concert(test_fixture* fixture, bool loop) {
    concert made = {.y = make_yard(fixture, 60)};
    sn_world* world = made.y.world;
    sn_mixer_options options = {sizeof options, SN_MIXER_RECORDING, 12000, 4};
    assert_ok(fixture, sn_mixer_create(fixture->context, &options, &made.mixer, &fixture->error));
    sn_world_set_mixer(world, made.mixer);
    sn_world_get_defaults(world, SN_COMPONENT_AUDIO_SOURCE, &made.source);
    made.source.loop = loop;
    test_path path = write_tone(fixture, "tone.wav", 1, 0.5);
    assert_ok(fixture,
              sn_assets_load(sn_world_get_assets(world), SN_ASSET_SOUND, path.text, &made.source.file, NULL));
    made.speaker = spawn_at(fixture, world, "speaker", NO_ENTITY, -3, 0, 0);
    set_component(&made.y, made.speaker, SN_COMPONENT_AUDIO_SOURCE, &made.source);
    return made;
}

static void end_concert(concert* ended) {
    sn_world_destroy(ended->y.world);
    sn_mixer_destroy(ended->mixer);
}

// Left and right, in the second half of a fifth of a second.
static sn_vec2 hear(const concert* going) {
    sn_mixer_clear_recording(going->mixer);
    hold(&going->y, REST, 0.2);
    sn_samples heard = sn_mixer_get_recording(going->mixer);
    assert_int_equal(heard.frame_count, 2400);
    return (sn_vec2){(float)measure_level(&heard, LEFT, 0.1, 0.2),
                     (float)measure_level(&heard, RIGHT, 0.1, 0.2)};
}

static void sources_and_the_listener_follow_their_entities(void** state) {
    concert c = make_concert(*state, true);
    set_component(&c.y, spawn_at(c.y.fixture, c.y.world, "camera", NO_ENTITY, -6, 0, 0), SN_COMPONENT_CAMERA,
                  NULL);
    sn_vec2 watched = hear(&c);
    set_component(&c.y, c.y.player, SN_COMPONENT_AUDIO_LISTENER, NULL);
    sn_vec2 close = hear(&c);
    assert_near(watched.y, close.x, 1e-3);
    assert_true(close.x > 0.1f && close.x > 3 * close.y);
    put(&c.y, c.speaker, V(-12, 0, 0), 0);
    assert_near(hear(&c).x, close.x / 4, 1e-3);
    put(&c.y, c.y.player, V(-9, 0, 0), SN_PI);
    assert_near(hear(&c).y, close.x, 1e-3);
    sn_world_despawn(c.y.world, c.speaker);
    assert_near(hear(&c).y, 0, 1e-4);
    end_concert(&c);
}

static void a_source_keeps_the_same_time_with_and_without_a_mixer(void** state) {
    for (int heard = 0; heard < 2; heard++) {
        concert c = make_concert(*state, false);
        sn_world_set_mixer(c.y.world, heard ? c.mixer : NULL);
        const sn_audio_source_component* source =
            sn_world_get(c.y.world, c.speaker, SN_COMPONENT_AUDIO_SOURCE);
        hold(&c.y, REST, 0.2);
        set_field(&c.y, c.speaker, SN_COMPONENT_AUDIO_SOURCE, "pitch", &(float){1.4f});
        hold(&c.y, REST, 0.2);
        assert_near(source->time, 0.48, 1e-6);
        take_step(&c.y, REST);
        assert_false(source->playing);
        end_concert(&c);
    }
}

static void sounds_stop_start_anew_and_reload(void** state) {
    concert c = make_concert(*state, false);
    assert_true(hear(&c).x > 0.1f);
    set_field(&c.y, c.speaker, SN_COMPONENT_AUDIO_SOURCE, "time", &(float){0.45f});
    assert_near(hear(&c).x, 0, 1e-4);
    set_field(&c.y, c.speaker, SN_COMPONENT_AUDIO_SOURCE, "playing", &(bool){true});
    assert_true(hear(&c).x > 0.1f);
    set_field(&c.y, c.speaker, SN_COMPONENT_AUDIO_SOURCE, "playing", &(bool){false});
    assert_near(hear(&c).x, 0, 1e-4);

    write_tone(c.y.fixture, "tone.wav", 1, 0.25);
    while (sn_assets_check_files(sn_world_get_assets(c.y.world)) > 0) {
        sn_world_refresh(c.y.world, true);
    }
    assert_ok(c.y.fixture, sn_world_play_sound(c.y.world, c.source.file, NULL, NULL));
    assert_true(hear(&c).x > 0.1f);
    assert_near(hear(&c).x, 0, 1e-4);

    sn_assets_load(sn_world_get_assets(c.y.world), SN_ASSET_SOUND, "missing.ogg", &c.source.file, NULL);
    set_component(&c.y, c.speaker, SN_COMPONENT_AUDIO_SOURCE, &c.source);
    assert_near(hear(&c).x, 0, 1e-4);
    assert_int_equal(c.y.fixture->logged_count, 1);
    end_concert(&c);
}

static void every_allocation_may_fail(void** state) {
    test_fixture* fixture = *state;
    sn_status status = SN_ERROR_OUT_OF_MEMORY;
    for (long count = 0; status != SN_OK; count++) {
        sn_world* world;
        assert_ok(fixture, sn_world_create(fixture->context, NULL, &world, NULL));
        sn_entity entity = spawn_at(fixture, world, "", NO_ENTITY, 0, 0, 0);
        assert_ok(fixture, sn_world_set_field(world, entity, SN_COMPONENT_SHAPE, "kind",
                                              &(sn_shape_kind){SN_SHAPE_RAMP}, NULL));
        test_fail_allocation(fixture, count);
        status = sn_world_set(world, entity, SN_COMPONENT_COLLIDER, NULL, NULL);
        status = status ? status : sn_world_set(world, entity, SN_COMPONENT_CHARACTER, NULL, NULL);
        assert_true(status == SN_ERROR_OUT_OF_MEMORY || (status == SN_OK && count > 10));
        test_fail_allocation(fixture, -1);
        assert_ok(fixture, sn_world_step(world, NULL, NULL));
        sn_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(colliders_follow_their_entities_and_fields),
        fixture_test(a_collider_is_ignored_while_the_entity_above_it_is_a_character),
        fixture_test(overlaps_come_deepest_first),
        fixture_test(a_trigger_notes_who_walks_through),
        fixture_test(sources_and_the_listener_follow_their_entities),
        fixture_test(a_source_keeps_the_same_time_with_and_without_a_mixer),
        fixture_test(sounds_stop_start_anew_and_reload),
        fixture_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
