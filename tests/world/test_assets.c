// The asset manager, and the components that show its models.
#include "world/rig.h"

#include "base/file.h"
#include "base/memory.h"
#include "scene/scene.h"

#include <sinew/cook.h>
#include <sinew/loop.h>

#include <sched.h>
#include <stdio.h>
#include <unistd.h>

// A kind of asset whose files must not begin with "bad", and whose loads wait at a gate.
typedef struct notes {
    atomic_bool is_closed;
    atomic_int load_count;
} notes;

static sn_status load_note(void* user, const sn_asset_source* source, void** object, sn_diagnostic* error) {
    notes* gate = user;
    while (gate->is_closed) {
        sched_yield();
    }
    gate->load_count++;
    sn_file file;
    sn_status status = sn_file_read(source->context, source->path, &file, error);
    if (status == SN_OK && strncmp((char*)file.bytes, "bad", 3) == 0) {
        sn_free(source->context, file.bytes);
        return SN_FAIL(error, SN_ERROR_SYNTAX, "the note is bad");
    }
    *object = file.bytes;
    return status;
}

static void destroy_note(void* user, sn_context* context, void* object) {
    (void)user;
    sn_free(context, object);
}

static sn_assets* add_notes(test_fixture* fixture, sn_world* world, notes* gate) {
    sn_asset_kind kind = {sizeof kind, "note", load_note, NULL, destroy_note, gate};
    assert_ok(fixture, sn_assets_add_kind(sn_world_get_assets(world), &kind, &fixture->error));
    return sn_world_get_assets(world);
}

static sn_asset_id load_held(test_fixture* fixture, sn_assets* assets, const char* kind, const char* path) {
    sn_asset_id id;
    assert_ok(fixture, sn_assets_load(assets, kind, path, &id, &fixture->error));
    sn_assets_hold(assets, id);
    return id;
}

static void reload(sn_world* world) {
    while (sn_assets_check_files(sn_world_get_assets(world)) > 0) {
        sn_world_refresh(world, true);
        sched_yield();
    }
}

static void a_path_loads_once_however_it_is_spelt(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    notes gate = {0};
    sn_assets* assets = add_notes(fixture, world, &gate);
    test_path path = write_text(fixture, "a.txt", "one");
    assert_int_equal(symlink(path.text, test_get_path(fixture, "link.txt").text), 0);
    const char* spellings[] = {"a.txt", "./x/..//a.txt", path.text, "link.txt"};
    sn_asset_id first = load_held(fixture, assets, "note", spellings[0]);
    for (size_t i = 0; i < SN_COUNT_OF(spellings); i++) {
        sn_asset_id id;
        assert_ok(fixture, sn_assets_load(assets, "note", spellings[i], &id, &fixture->error));
        assert_memory_equal(&id, &first, sizeof id);
    }
    sn_assets_update(assets, true);
    sn_assets_trim(assets);
    assert_string_equal(sn_assets_get(assets, first), "one");
    assert_int_equal(gate.load_count, 1);

    sn_assets_drop(assets, first);
    sn_assets_trim(assets);
    sn_asset_id heir = load_held(fixture, assets, "note", "b.txt");
    assert_int_equal(heir.index, first.index);
    assert_int_equal(sn_assets_get_info(assets, first).state, SN_ASSET_NONE);
    assert_int_equal(sn_assets_find(assets, "note", "a.txt").generation, 0);
    assert_status(fixture, sn_assets_load(assets, "noet", "a.txt", &heir, &fixture->error),
                  SN_ERROR_INVALID_ARGUMENT);
    sn_world_destroy(world);
}

static void a_slow_load_holds_steps_but_not_frames(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    notes gate = {.is_closed = true};
    sn_assets* assets = add_notes(fixture, world, &gate);
    write_text(fixture, "a.txt", "one");
    sn_loop* loop;
    assert_ok(fixture, sn_loop_create(world, NULL, &loop, &fixture->error));
    sn_tick tick = SN_TICK_INIT;
    tick.seconds = 0.05;

    // Nothing waits for what nobody holds.
    sn_asset_id id;
    assert_ok(fixture, sn_assets_load(assets, "note", "a.txt", &id, &fixture->error));
    assert_ok(fixture, sn_loop_advance(loop, &tick, &fixture->error));
    assert_int_equal(sn_world_get_step(world)->count, 3);

    sn_assets_hold(assets, id);
    assert_ok(fixture, sn_loop_advance(loop, &tick, &fixture->error));
    assert_int_equal(sn_world_get_step(world)->count, 3);
    assert_int_equal(sn_loop_get_stats(loop)->loading, 1);
    assert_null(sn_assets_get(assets, id));

    gate.is_closed = false;
    while (sn_loop_get_stats(loop)->loading > 0) {
        assert_ok(fixture, sn_loop_advance(loop, &tick, &fixture->error));
    }
    assert_int_equal(sn_world_get_step(world)->count, 6);
    assert_string_equal(sn_assets_get(assets, id), "one");
    sn_loop_destroy(loop);
    sn_world_destroy(world);
}

static void a_bad_new_file_leaves_the_old_asset(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    notes gate = {0};
    sn_assets* assets = add_notes(fixture, world, &gate);
    write_text(fixture, "a.txt", "one");
    sn_asset_id id = load_held(fixture, assets, "note", "a.txt");
    sn_assets_update(assets, true);
    reload(world);
    assert_int_equal(gate.load_count, 1);

    write_text(fixture, "a.txt", "bad news");
    reload(world);
    reload(world);
    assert_string_equal(sn_assets_get(assets, id), "one");
    assert_int_equal(fixture->logged_count, 1);
    assert_int_equal(fixture->last_logged, SN_WARNING_ASSET_KEPT);

    write_text(fixture, "a.txt", "second");
    reload(world);
    assert_string_equal(sn_assets_get(assets, id), "second");
    sn_world_destroy(world);
}

static float get_width(sn_world* world, const char* name) {
    sn_scene_update(sn_world_get_scene(world), 0);
    sn_box box = sn_scene_get_bounds(sn_world_get_scene(world), sn_world_find(world, NO_ENTITY, name));
    return box.max.x - box.min.x;
}

static void write_triangle(test_fixture* fixture, float width) {
    const float corners[] = {0, 0, 0, width, 0, 0, 0, 1, 0};
    assert_ok(fixture,
              sn_file_write(test_get_path(fixture, "t.bin").text, corners, sizeof corners, &fixture->error));
}

static void a_missing_model_has_a_placeholder_until_it_comes(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    assert_ok(
        fixture,
        load_text(
            fixture, world,
            "version = 1\nentity = [{ name = 'a', model = { file = 't.gltf' }, material = { metallic = 0.25 "
            "} },\n"
            "{ name = 'b', crowd = { file = 't.gltf', count = 1 }, sample = { picture = 'no.png' } }]"));
    sn_world_refresh(world, true);
    assert_int_equal(fixture->logged_count, 2);
    assert_int_equal(fixture->last_logged, SN_WARNING_ASSET_MISSING);
    assert_near(get_width(world, "a"), 1, 1e-3);
    const sample* value = get_named(world, "b", sn_world_find_type(world, "sample"));
    assert_int_equal(((const sn_image*)sn_assets_get(sn_world_get_assets(world), value->picture))->width, 64);

    write_triangle(fixture, 3);
    write_text(
        fixture, "t.gltf",
        "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"mesh\": 0}], \"scenes\": [{\"nodes\": [0]}],"
        "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
        "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}],"
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}], \"buffers\": [{\"uri\": \"t.bin\", "
        "\"byteLength\": 36}]}");
    reload(world);
    assert_near(get_width(world, "a"), 3, 1e-3);
    write_triangle(fixture, 5);
    reload(world);
    assert_near(get_width(world, "a"), 5, 1e-3);

    sn_entity a = sn_world_find(world, NO_ENTITY, "a"), b = sn_world_find(world, NO_ENTITY, "b");
    assert_ptr_equal(sn_world_get_model(world, a), sn_world_get_model(world, b));
    assert_int_equal(sn_scene_get_member_count(sn_world_get_scene(world), b), 1);
    sn_instance* instance;
    assert_ok(fixture, sn_scene_find_instance(sn_world_get_scene(world), a, &instance, &fixture->error));
    assert_near(instance->material_overrides.items[instance->parts.items[0].values_override].values.metallic,
                0.25, 0);
    sn_world_destroy(world);
}

// By the divergence theorem: it is right only if the faces close up and all look outwards.
static double get_volume(const sn_primitive* primitive) {
    double volume = 0;
    for (const uint32_t* corner = primitive->indices; corner < primitive->indices + primitive->index_count;
         corner += 3) {
        sn_vec3 a = primitive->positions[corner[0]], b = primitive->positions[corner[1]],
                c = primitive->positions[corner[2]];
        sn_vec3 face = sn_vec3_cross(sn_vec3_sub(b, a), sn_vec3_sub(c, a));
        assert_true(sn_vec3_normalize(&face) && sn_vec3_dot(face, primitive->normals[corner[0]]) > 0.9f);
        volume += sn_vec3_dot(a, sn_vec3_cross(b, c)) / 6;
    }
    return volume;
}

static void shapes_fill_their_boxes_and_share_models(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    const double shares[] = {1, 0, 0, SN_PI / 6, SN_PI / 4, SN_PI / 12, 0.5, 0.625};
    sn_entity a = spawn_at(fixture, world, "a", NO_ENTITY, 0, 0, 0),
              b = spawn_at(fixture, world, "b", NO_ENTITY, 0, 0, 0);
    for (sn_shape_kind kind = 0; kind < SN_COUNT_OF(shares); kind++) {
        sn_shape_component shape = {
            .kind = kind, .size = {2, 3, 4}, .steps = 4, .mask = 1, .casts_shadows = true};
        assert_ok(fixture, sn_world_set(world, a, SN_COMPONENT_SHAPE, &shape, &fixture->error));
        assert_ok(fixture, sn_world_set(world, b, SN_COMPONENT_SHAPE, &shape, &fixture->error));
        assert_ptr_equal(sn_world_get_model(world, a), sn_world_get_model(world, b));
        assert_near(get_volume(sn_model_get_primitive(sn_world_get_model(world, a), (sn_primitive_id){0})),
                    24 * shares[kind], 0.02 * 24 * shares[kind]);
        assert_near(get_width(world, "a"), 2, 1e-3);
    }
    sn_world_despawn(world, a);
    sn_world_remove(world, b, SN_COMPONENT_SHAPE);
    assert_null(sn_world_get_model(world, b));
    assert_int_equal(sn_assets_get_next(sn_world_get_assets(world), (sn_asset_id){0}).generation, 0);
    sn_world_destroy(world);
}

static void an_animator_plays_its_states_and_gives_events(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    assert_ok(
        fixture,
        load_text(
            fixture, world,
            "version = 1\n[[entity]]\nname = 'a'\nmodel = { file = 'builtin:character', clip = 'Run' }\n"
            "[entity.animator]\nparameters = ['go']\nstates = [{ name = 'wait', clip = 'Idle' }, { name = "
            "'leave', clip = 'Walk' }]\n"
            "transitions = [{ from = 'wait', to = 'leave', when = 'go' }]\nevents = [{ name = 'step', clip = "
            "'Walk', time = 0.1 }]"));
    sn_world_refresh(world, true);
    sn_scene* scene = sn_world_get_scene(world);
    sn_entity entity = sn_world_find(world, NO_ENTITY, "a");
    assert_ok(fixture, sn_animator_set(sn_scene_get_animator(scene, entity), "go", 1, &fixture->error));
    uint32_t total = 0;
    for (uint32_t i = 0, count; i < 20; i++, total += count) {
        assert_ok(fixture,
                  sn_world_set_field(world, entity, SN_COMPONENT_MODEL, "mask", &i, &fixture->error));
        assert_ok(fixture, sn_world_step(world, NULL, &fixture->error));
        const sn_world_event* events = sn_world_get_events(world, &count);
        assert_true(count == 0 ||
                    (strcmp(events->name, "step") == 0 && events->entity.index == entity.index));
    }
    assert_int_equal(total, 1);
    assert_string_equal(sn_animator_get_status(sn_scene_get_animator(scene, entity), 0).state, "leave");

    assert_int_equal(fixture->logged_count, 0);
    assert_ok(fixture, sn_world_set_field(world, entity, SN_COMPONENT_ANIMATOR, "play", &(const char*){"Nap"},
                                          &fixture->error));
    assert_int_equal(fixture->logged_count, 1);
    sn_world_remove(world, entity, SN_COMPONENT_ANIMATOR);
    assert_null(sn_scene_get_animator(scene, entity));
    assert_int_equal(sn_scene_get_animation(scene, entity)->first.clip.index,
                     sn_model_find_clip(sn_world_get_model(world, entity), "Run").index);
    sn_world_destroy(world);
}

// Setting a model applies its material again, as a script may do in every step.
static void applying_the_same_material_lists_no_shapes_anew(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    assert_ok(fixture, load_text(fixture, world,
                                 "version = 1\n[[entity]]\nname = 'a'\nmodel.file = 'builtin:character'\n"
                                 "material = { unlit = true, opacity = 0.5 }"));
    sn_world_refresh(world, true);
    sn_scene* scene = sn_world_get_scene(world);
    sn_entity entity = sn_world_find(world, NO_ENTITY, "a");
    assert_true(sn_scene_list_shapes(scene));
    assert_ok(fixture,
              sn_world_set_field(world, entity, SN_COMPONENT_MODEL, "speed", &(float){2}, &fixture->error));
    assert_false(scene->shapes_are_stale);
    assert_ok(fixture, sn_world_set_field(world, entity, SN_COMPONENT_MATERIAL, "unlit", &(bool){false},
                                          &fixture->error));
    assert_true(scene->shapes_are_stale);
    sn_world_destroy(world);
}

static void an_absurd_speed_gives_only_so_many_events(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    assert_ok(fixture, load_text(fixture, world,
                                 "version = 1\n[[entity]]\nname = 'a'\nmodel.file = 'builtin:character'\n"
                                 "animator.states = [{ name = 'blur', clip = 'Walk', speed = 1e12 }]\n"
                                 "animator.events = [{ name = 'step', clip = 'Walk', time = 0.1 }]"));
    uint32_t count;
    for (int i = 0; i < 2; i++) {
        assert_ok(fixture, sn_world_step(world, NULL, &fixture->error));
        sn_world_get_events(world, &count);
        assert_int_equal(count, 1024);
        assert_int_equal(fixture->logged_count, 1);
    }

    sn_animator* animator =
        sn_scene_get_animator(sn_world_get_scene(world), sn_world_find(world, NO_ENTITY, "a"));
    assert_ok(fixture, sn_animator_play(animator, "Idle", 0, &fixture->error));
    assert_ok(fixture, sn_world_step(world, NULL, &fixture->error));
    sn_world_get_events(world, &count);
    assert_int_equal(count, 0);
    assert_ok(fixture, sn_animator_play(animator, "blur", 0, &fixture->error));
    assert_ok(fixture, sn_world_step(world, NULL, &fixture->error));
    assert_int_equal(fixture->logged_count, 2);

    assert_status(fixture,
                  load_text(fixture, world,
                            "version = 1\n[[entity]]\nanimator.events = [{ name = "
                            "'a name of sixty-four bytes, which is one more than an event has.' }]"),
                  SN_ERROR_LIMIT);
    sn_world_destroy(world);
}

static void cook_box(test_fixture* fixture, sn_world* world, float width, const char* name) {
    sn_entity box = spawn_at(fixture, world, NULL, NO_ENTITY, 0, 0, 0);
    assert_ok(fixture, sn_world_set_field(world, box, SN_COMPONENT_SHAPE, "size", &(sn_vec3){width, 1, 1},
                                          &fixture->error));
    assert_ok(fixture, sn_model_cook(sn_world_get_model(world, box), test_get_path(fixture, name).text, NULL,
                                     NULL, &fixture->error));
    sn_world_despawn(world, box);
}

static double measure_width(test_fixture* fixture, sn_world* world, const char* name) {
    sn_measure measure; // which reads every vertex
    assert_ok(fixture, sn_scene_measure(sn_world_get_scene(world), sn_world_find(world, NO_ENTITY, name),
                                        &measure, &fixture->error));
    return measure.bounds.max.x - measure.bounds.min.x;
}

// As cp does it: the file is emptied, and then filled.
static void a_cooked_file_may_be_written_over_in_place(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    cook_box(fixture, world, 2, "box.sinew");
    cook_box(fixture, world, 3, "wider.sinew");
    assert_ok(fixture,
              load_text(fixture, world, "version = 1\nentity = [{ name = 'a', model.file = 'box.sinew' }]"));
    sn_world_refresh(world, true);

    FILE* stream = fopen(test_get_path(fixture, "box.sinew").text, "wb");
    assert_non_null(stream);
    reload(world);
    assert_int_equal(fixture->last_logged, SN_WARNING_ASSET_KEPT);
    assert_near(measure_width(fixture, world, "a"), 2, 0);

    sn_file wider;
    assert_ok(fixture, sn_file_read(fixture->context, test_get_path(fixture, "wider.sinew").text, &wider,
                                    &fixture->error));
    assert_int_equal(fwrite(wider.bytes, 1, wider.size, stream), wider.size);
    assert_int_equal(fclose(stream), 0);
    sn_free(fixture->context, wider.bytes);
    reload(world);
    assert_near(measure_width(fixture, world, "a"), 3, 0);
    sn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_path_loads_once_however_it_is_spelt),
        fixture_test(a_slow_load_holds_steps_but_not_frames),
        fixture_test(a_bad_new_file_leaves_the_old_asset),
        fixture_test(a_missing_model_has_a_placeholder_until_it_comes),
        fixture_test(shapes_fill_their_boxes_and_share_models),
        fixture_test(an_animator_plays_its_states_and_gives_events),
        fixture_test(applying_the_same_material_lists_no_shapes_anew),
        fixture_test(an_absurd_speed_gives_only_so_many_events),
        fixture_test(a_cooked_file_may_be_written_over_in_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
