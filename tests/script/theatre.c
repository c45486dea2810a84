#include "script/theatre.h"

#include "base/path.h"

#include <stdio.h>
#include <stdlib.h>

static void keep_diagnostic(void* user, const sn_diagnostic* diagnostic) {
    theatre* t = user;
    t->logged = *diagnostic;
    t->logged_count++;
}

int theatre_set_up(void** state) {
    theatre* t = calloc(1, sizeof *t);
    test_set_up(state);
    t->fixture = *state;
    *state = t;
    sn_context_options options = SN_CONTEXT_OPTIONS_INIT;
    options.log = (sn_log){keep_diagnostic, t};
    assert_ok(t->fixture, sn_context_create(&options, &t->context, &t->fixture->error));
    sn_context* usual = t->fixture->context;
    t->fixture->context = t->context;
    t->world = make_world(t->fixture);
    t->fixture->context = usual;
    return 0;
}

int theatre_tear_down(void** state) {
    theatre* t = *state;
    sn_world_destroy(t->world);
    assert_int_equal(sn_context_get_live_bytes(t->context), 0);
    sn_context_destroy(t->context);
    *state = t->fixture;
    free(t);
    return test_tear_down(state);
}

sn_entity add_script(theatre* t, const char* name, const char* source) {
    test_fixture* fixture = t->fixture;
    char file[64];
    snprintf(file, sizeof file, "%s.lua", name);
    write_text(fixture, file, source);
    sn_script_component script = {0};
    assert_ok(fixture, sn_assets_load(sn_world_get_assets(t->world), SN_ASSET_SCRIPT, file, &script.file,
                                      &fixture->error));
    sn_entity entity = spawn_at(fixture, t->world, name, NO_ENTITY, 0, 0, 0);
    assert_ok(fixture, sn_world_set(t->world, entity, SN_COMPONENT_SCRIPT, &script, &fixture->error));
    return entity;
}

void take_steps(theatre* t, int count) {
    for (int i = 0; i < count; i++) {
        assert_ok(t->fixture, sn_world_step(t->world, NULL, &t->fixture->error));
    }
}

static sn_status try_line(theatre* t, const char* line) {
    return sn_world_run_line(t->world, NO_ENTITY, line, t->output, sizeof t->output, &t->fixture->error);
}

const char* run_line(theatre* t, const char* line) {
    if (try_line(t, line) != SN_OK) {
        fail_msg("%s: %s", line, t->fixture->error.message);
    }
    return t->output;
}

void refuse_line(theatre* t, const char* line, const char* cause) {
    if (try_line(t, line) == SN_OK) {
        fail_msg("%s did not fail", line);
    }
    if (!strstr(t->fixture->error.message, cause)) {
        fail_msg("%s: \"%s\" lacks \"%s\"", line, t->fixture->error.message, cause);
    }
}

bool has_stopped(const theatre* t, sn_entity entity) {
    return ((const sn_script_component*)sn_world_get(t->world, entity, SN_COMPONENT_SCRIPT))->stopped;
}

void check_logged(const theatre* t, sn_status code, const char* file, uint32_t line, const char* part) {
    const sn_diagnostic* last = &t->logged;
    if (last->code != code || strcmp(sn_path_get_name(last->file), file) != 0 || last->line != line ||
        !strstr(last->message, part)) {
        fail_msg("wanted %s:%u: %s, but the log has %s:%u: %s", file, line, part, last->file, last->line,
                 last->message);
    }
}
