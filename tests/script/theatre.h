// A world that runs scripts, with a log that tests can read.
#pragma once

#include "world/rig.h"

#include <sinew/script.h>

// A test whose *state is a theatre.
#define theatre_test(function) cmocka_unit_test_setup_teardown(function, theatre_set_up, theatre_tear_down)

// Runs a line in the console, which must succeed and give this output.
#define assert_line(t, line, expected) assert_string_equal(run_line(t, line), expected)

typedef struct theatre {
    test_fixture* fixture;
    sn_context* context; // in place of the fixture's, for the sake of its log
    sn_world* world;
    uint32_t logged_count;
    sn_diagnostic logged; // the last
    char output[4096];
} theatre;

int theatre_set_up(void** state);
int theatre_tear_down(void** state);

// Writes NAME.lua, and gives it to a new entity of that name.
sn_entity add_script(theatre* t, const char* name, const char* source);

void take_steps(theatre* t, int count);
const char* run_line(theatre* t, const char* line);

// The line must fail with a message that contains `cause`.
void refuse_line(theatre* t, const char* line, const char* cause);

bool has_stopped(const theatre* t, sn_entity entity);
void check_logged(const theatre* t, sn_status code, const char* file, uint32_t line, const char* part);
