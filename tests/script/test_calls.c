// What scripts are called for, and what they can call.
#include "script/theatre.h"

#include "base/file.h"
#include "base/memory.h"

#include <sinew/sound.h>

#include <math.h>
#include <stdio.h>

static void a_script_starts_once_and_updates_with_time(void** state) {
    theatre* t = *state;
    sn_entity entity = add_script(t, "clock",
                                  "\xef\xbb\xbfstarts = 0\r\n"
                                  "function start(self) starts = starts + 1 print(self, 1) end\r\n"
                                  "function update(self, dt, time) self.position = {starts, dt, time} end");
    take_steps(t, 30);
    assert_vec3_near(get_place(t->world, entity), 1, 1 / 60.0f, 0.5f, 1e-7);
    check_logged(t, SN_WARNING_SCRIPT_OUTPUT, "clock.lua", 2, "entity \"clock\" 1");
    assert_int_equal(t->logged_count, 1);
}

static void save_and_reload(theatre* t, const char* source) {
    write_text(t->fixture, "live.lua", source);
    while (sn_assets_check_files(sn_world_get_assets(t->world)) > 0) {
        sn_world_refresh(t->world, true);
    }
    take_steps(t, 1);
}

static void scripts_are_attached_and_reloaded_while_the_world_runs(void** state) {
    theatre* t = *state;
    write_text(t->fixture, "live.lua", "function update(self) error('first') end");
    take_steps(t, 1);
    run_line(t, "e = world.spawn({}) e.script = {file = 'live.lua'}");
    take_steps(t, 1);
    assert_line(t, "e.script.file, e.script.stopped", "live.lua true\n");
    run_line(t, "e.script.stopped = false");
    take_steps(t, 2);
    assert_int_equal(t->logged_count, 2);

    save_and_reload(t, "function update(self) self.name = self.name .. 'x' end");
    save_and_reload(t, "\n\nfunction update(self");
    check_logged(t, SN_WARNING_ASSET_KEPT, "live.lua", 3, "')' expected");
    assert_line(t, "e.name", "xx\n");
    save_and_reload(t, "function update(self) self.name = self.name .. 'y' self.script = nil end");
    take_steps(t, 2);
    assert_line(t, "e.name, e.script", "xxy nil\n");
}

static void the_console_prints_values_and_keeps_globals(void** state) {
    theatre* t = *state;
    assert_line(t, "n = 6 * 7", "");
    assert_line(t, "print('a') or n, vec3(1, 2, 3) * 2", "a\n42 vec3(2, 4, 6)\n");
    refuse_line(t, "print('so far') error('no more')", "no more");
    assert_string_equal(t->output, "so far\n");
    refuse_line(t, "n = = 1", "unexpected symbol");
    sn_entity chosen = spawn_at(t->fixture, t->world, "chosen", NO_ENTITY, 0, 0, 0);
    assert_ok(t->fixture, sn_world_run_line(t->world, chosen, "self.name", t->output, 4, &t->fixture->error));
    assert_string_equal(t->output, "cho");
}

static void every_kind_of_field_is_read_and_written(void** state) {
    theatre* t = *state;
    run_line(
        t,
        "e = world.spawn({name = 'e', sample = {flag = true, bits = 0xffffffff, angle = 1.5, pair = {1, 2},"
        "triple = vec3(3, 4, 5), color = '#ff0000', four = {6, 7, 8, 9}, mood = 'angry', text = 'é'}})"
        "s = e.sample s.count = -4 s.other = e s.picture = 'a.png' s.stops = {{label = 'x', at = e}, 'y'}");
    const sample* value = get_named(t->world, "e", sn_world_find_type(t->world, "sample"));
    assert_true(value->flag && value->count == -4 && value->bits == UINT32_MAX && value->mood == 1);
    assert_near(value->amount + value->angle + value->pair.y + value->four.w, 13, 0);
    assert_string_equal(((const stop*)value->stops.items)[1].label, "y");
    assert_line(t,
                "s.flag, s.count, s.bits, s.pair.y, s.triple, s.color, s.four.w, s.mood, s.text, s.picture",
                "true -4 4294967295 2.0 vec3(3, 4, 5) vec3(1, 0, 0) 9.0 angry é a.png\n");
    assert_line(t, "s.other == e, s.stops[1].at == e, s.stops[2].at, #s.stops", "true true nil 2\n");
    refuse_line(t, "s.count = 11", "count: 11 is not between -10 and 10");
    refuse_line(t, "s.count = 1.5", "whole number");
    refuse_line(t, "s.mood = 'angyr'", "did you mean \"angry\"");
    refuse_line(t, "s.amont", "did you mean \"amount\"");
    refuse_line(t, "e.sample = {count = 1, txt = ''}", "did you mean \"text\"");
    assert_line(t, "e.sample = {amount = 2} print(s.count, s.amount)", "-4 2.0\n");
    refuse_line(t, "e.sample = nil print(s.count)", "gone");
}

static void entities_are_spawned_found_moved_and_destroyed(void** state) {
    theatre* t = *state;
    run_line(t, "a = world.spawn({name = 'a', position = {1, 0, 0}, rotation = quat.euler(0, math.pi / 2, "
                "0), scale = 2})"
                "b = world.spawn({name = 'b', parent = a, position = {0, 0, 1}, light = {intensity = 3}})");
    assert_vec3_near(get_place(t->world, sn_world_find(t->world, NO_ENTITY, "b")), 3, 0, 0, 1e-6);
    assert_line(t, "a:find('b') == b, a:get_children()[1] == b, b.parent == a, world.find('c')",
                "true true true nil\n");
    assert_line(t, "a:clone():find('b').light.intensity, #world.find_all('light')", "3.0 2\n");
    assert_line(t,
                "b:look_at({3, 0, 5}) print((a.rotation * b.rotation * vec3(0, 0, -1) - vec3(0, 0, "
                "1)):length() < 1e-6)",
                "true\n");
    assert_line(t,
                "q = quat.about(vec3(0, 2, 0), 1) print((q:inverse():slerp(q, 0.5) * vec3(1, 0, "
                "0)):dot(vec3(1, 0, 0)) > 0.999999)",
                "true\n");
    assert_line(t, "print(b.light.shadows) b.light.shadows = false print(b.light.shadows)", "auto\noff\n");
    refuse_line(t, "b.light.type = true", "type");
    refuse_line(t, "world.spawn({light = {}, shape = {kind = 'blob'}})", "blob");
    assert_int_equal(sn_world_get_entity_count(t->world), 4);
    assert_line(t, "a:teleport({0, 9, 0}) print(b.world_position.y) a:destroy() print(b.exists)",
                "9.0\nfalse\n");
    refuse_line(t, "b.position", "gone");
}

static void meshes_are_built_swapped_and_hit_by_rays(void** state) {
    theatre* t = *state;
    sn_scene* scene = sn_world_get_scene(t->world);
    run_line(t, "e = world.spawn({name = 'e', shape = {}, collider = {}, material = {color = '#00ff00'}})"
                "e:build_mesh({positions = {{-4, 2, 4}, {4, 2, 4}, {0, 2, -4}}, indices = {1, 2, 3}})"
                "ball = world.spawn({position = {9, 0, 0}, shape = {kind = 'sphere'}, collider = {}})");
    assert_line(t,
                "hit = world.cast({from = {0, 5, 0}, direction = {0, -1, 0}}) print(hit.entity, "
                "hit.distance, hit.normal.y)",
                "entity \"e\" 3.0 1.0\n");
    assert_line(t, "world.cast({from = {0, 5, 0}, direction = {0, -1, 0}, ignore = e})", "nil\n");
    assert_line(t, "world.overlap({at = {9, 1, 0}, radius = 0.6})[1].entity == ball", "true\n");
    refuse_line(t, "world.cast({form = {0, 0, 0}})", "did you mean \"from\"");
    refuse_line(t, "e:build_mesh({positions = {{0, 0, 0}}, indices = {1, 1, 2}})", "indices[3]");

    const char* lines[] = {"e:swap_mesh(nil, ball)", "e:swap_mesh()"};
    for (int i = 0; i < 2; i++) {
        run_line(t, lines[i]);
        take_steps(t, 1);
        assert_near(sn_scene_get_bounds(scene, sn_world_find(t->world, NO_ENTITY, "e")).max.x, i ? 4 : 0.5,
                    0.01);
    }
}

static void events_messages_and_intents_reach_scripts(void** state) {
    theatre* t = *state;
    add_script(t, "ear",
               "function on_message(self, name, value, from) self.name = self.name .. name .. value .. "
               "from.name end");
    add_script(t, "mouth",
               "function on_event(self, name, weight) world.find('ear'):send(name, weight) end\n"
               "function update(self) if input.was_pressed('jump') and not input.is_held('run') then\n"
               "self.position = {input.get_look(), select(2, input.get_move()), 0} end end");
    run_line(t, "ear, mouth = world.find('ear'), world.find('mouth') body = world.spawn({parent = mouth,"
                "model = {file = 'builtin:character'},"
                "animator = {locomotion = true, events = {{name = 'hi', clip = 'Wave', time = 0.1}}}})");
    sn_intent intent = {.move = {0, 0.5f}, .look = {0.25f, 0}, .pressed = SN_ACTION_JUMP};
    assert_ok(t->fixture, sn_world_step(t->world, &intent, &t->fixture->error));
    assert_line(t, "body:set_parameter('speed', 2) print(mouth.position, body:get_parameter('speed'))",
                "vec3(0.25, 0.5, 0) 2.0\n");
    run_line(t, "body:set_parameter('speed', 0) body:play('Wave', 0)");
    take_steps(t, 12);
    assert_line(t, "ear.name, (body:get_state())", "earhi1.0mouth Wave\n");
    refuse_line(t, "body:set_morph('Nothing', 1)", "Nothing");
    refuse_line(t, "ear:play('Wave')", "has an animator");
}

static void a_sound_is_heard_although_it_has_yet_to_load(void** state) {
    theatre* t = *state;
    test_fixture* fixture = t->fixture;
    float hum[800];
    for (size_t i = 0; i < SN_COUNT_OF(hum); i++) {
        hum[i] = 0.5f * sinf(0.3f * (float)i);
    }
    sn_samples samples = {8000, 1, SN_COUNT_OF(hum), hum};
    assert_ok(fixture,
              sn_samples_save(t->context, &samples, test_get_path(fixture, "hum.wav").text, &fixture->error));
    sn_mixer_options options = SN_MIXER_OPTIONS_INIT;
    options.output = SN_MIXER_RECORDING;
    sn_mixer* mixer;
    assert_ok(fixture, sn_mixer_create(t->context, &options, &mixer, &fixture->error));
    sn_world_set_mixer(t->world, mixer);
    add_script(t, "hummer", "function start() sound.play('hum.wav', {at = {-1, 0, 0}}) end");
    take_steps(t, 6);
    samples = sn_mixer_get_recording(mixer);
    double energy[2] = {0};
    for (size_t i = 0; i < 2 * samples.frame_count; i++) {
        energy[i % 2] += fabsf(samples.values[i]);
    }
    assert_true(energy[0] > 10 && energy[0] > 2 * energy[1]);
    sn_world_set_mixer(t->world, NULL);
    sn_mixer_destroy(mixer);
}

static sn_file read_annotations(theatre* t, const char* path) {
    sn_file file;
    assert_ok(t->fixture, sn_file_read(t->context, path, &file, &t->fixture->error));
    return file;
}

static int count_parts(const char* text, const char* part) {
    int count = 0;
    for (text = strstr(text, part); text; text = strstr(text + 1, part)) {
        count++;
    }
    return count;
}

static void the_annotations_name_every_function(void** state) {
    theatre* t = *state;
    run_line(
        t, "local standard = ' _G assert coroutine error getmetatable ipairs math next pairs pcall print "
           "rawequal"
           " rawget rawlen rawset select setmetatable string table tonumber tostring type utf8 xpcall '\n"
           "local function list(prefix, members) for name, value in pairs(members) do\n"
           "  if members == _G and standard:find(' ' .. name .. ' ', 1, true) then\n"
           "  elseif type(value) == 'function' then print('function ' .. prefix .. name .. '(')\n"
           "  elseif type(value) == 'table' then list(name .. (value == Entity and ':' or '.'), value) end\n"
           "end end\n"
           "list('', _G) list('Vec3:', getmetatable(vec3()).__index) list('Quat:', "
           "getmetatable(quat.euler(0, 0, 0)).__index)");
    sn_file file = read_annotations(t, ANNOTATIONS_FOLDER "/sinew.lua");
    assert_int_equal(count_parts((const char*)file.bytes, "\nfunction "), count_parts(t->output, "\n"));
    for (const char* name = strtok(t->output, "\n"); name; name = strtok(NULL, "\n")) {
        if (!strstr((const char*)file.bytes, name)) {
            fail_msg("docs/lua/sinew.lua lacks %s)", name);
        }
    }
    sn_free(t->context, file.bytes);
}

static void the_annotations_name_every_field(void** state) {
    theatre* t = *state;
    sn_file file = read_annotations(t, ANNOTATIONS_FOLDER "/components.lua");
    for (sn_component component = 0; component < sn_world_find_type(t->world, "sample"); component++) {
        const sn_component_type* type = sn_world_get_type(t->world, component);
        char part[96];
        snprintf(part, sizeof part, "@class component.%s\n", type->name);
        const char* start = strstr((const char*)file.bytes, part);
        const char* end = start ? strstr(start, "\n\n") : NULL;
        for (uint32_t i = 0; i < type->layout.field_count; i++) {
            snprintf(part, sizeof part, "@field %s? ", type->layout.fields[i].name);
            const char* found = start ? strstr(start, part) : NULL;
            if (!found || (end && found > end)) {
                fail_msg("docs/lua/components.lua lacks %s.%s", type->name, type->layout.fields[i].name);
            }
        }
    }
    sn_free(t->context, file.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        theatre_test(a_script_starts_once_and_updates_with_time),
        theatre_test(scripts_are_attached_and_reloaded_while_the_world_runs),
        theatre_test(the_console_prints_values_and_keeps_globals),
        theatre_test(every_kind_of_field_is_read_and_written),
        theatre_test(entities_are_spawned_found_moved_and_destroyed),
        theatre_test(meshes_are_built_swapped_and_hit_by_rays),
        theatre_test(events_messages_and_intents_reach_scripts),
        theatre_test(a_sound_is_heard_although_it_has_yet_to_load),
        theatre_test(the_annotations_name_every_function),
        theatre_test(the_annotations_name_every_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
