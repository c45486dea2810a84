// Errors, the sandbox and its limits: whatever a script does, the world runs on.
#include "script/theatre.h"

#include <stdio.h>

#define WALKER "function update(self) self.position = self.position + vec3(1, 0, 0) end"
#define FOREVER "function() while true do end end"
#define CLOSER "local closer <close> = setmetatable({}, {__close = " FOREVER "}) "

typedef struct misdeed {
    const char* body; // of `update`, on line 2
    const char* cause;
} misdeed;

static void set_small_limits(theatre* t, uint64_t instructions, double seconds) {
    sn_script_limits limits = {sizeof limits, instructions, seconds, 1 << 20, 100};
    assert_ok(t->fixture, sn_world_set_script_limits(t->world, &limits, &t->fixture->error));
}

// Each stops with one warning that has its file and line, while another script walks on.
static void check_misdeeds(theatre* t, const misdeed* misdeeds, int count) {
    sn_entity walker = add_script(t, "walker", WALKER);
    for (int i = 0; i < count; i++) {
        char name[16], file[32], source[512];
        snprintf(name, sizeof name, "bad%d", i);
        snprintf(file, sizeof file, "%s.lua", name);
        snprintf(source, sizeof source, "function update(self)\n%s\nend", misdeeds[i].body);
        sn_entity culprit = add_script(t, name, source);
        take_steps(t, 2);
        check_logged(t, SN_WARNING_SCRIPT_STOPPED, file, 2, misdeeds[i].cause);
        assert_true(has_stopped(t, culprit));
        assert_int_equal(t->logged_count, i + 1);
    }
    assert_near(get_place(t->world, walker).x, 2 * count, 0);
}

static void a_failing_script_stops_alone(void** state) {
    static const misdeed misdeeds[] = {
        {"local nothing; nothing.x = 1", "attempt to index a nil value"},
        {"error('on purpose')", "on purpose; the script of bad1 has stopped"},
        {"error({})", "not text"},
        {"self.positon = vec3()", "did you mean \"position\""},
        {"self.position = vec3(0/0, 0, 0)", "finite"},
        {"self.position = vec3() + 1", "attempt to index a number"},
        {"self.light = {intensity = -1}", "intensity: -1 is below 0"},
        {"coroutine.wrap(function() error('inside') end)()", "inside"},
        {"coroutine.yield()", "yield"},
        {"local function f() return 1 + f() end f()", ""},
    };
    set_small_limits(*state, 1000000, 600);
    check_misdeeds(*state, misdeeds, (int)(sizeof misdeeds / sizeof *misdeeds));
}

static void nothing_runs_for_ever(void** state) {
    static const misdeed misdeeds[] = {
        {"while true do end", "100000 instructions"},
        {"while true do pcall(" FOREVER ") end", "instructions"},
        {"while true do xpcall(" FOREVER ", " FOREVER ") end", "instructions"},
        {"while true do coroutine.resume(coroutine.create(" FOREVER ")) end", "instructions"},
        {"coroutine.wrap(function() " CLOSER "while true do end end)()", "instructions"},
        {"local c = coroutine.create(function() " CLOSER
         "coroutine.yield() end) coroutine.resume(c) coroutine.close(c)",
         "instructions"},
        {CLOSER "while true do end", "instructions"},
        {"setmetatable({}, {__gc = " FOREVER "})", "__gc"},
        {"table.sort({3, 2, 1}, " FOREVER ")", "instructions"},
        {"table.move({}, 1, 1 << 60, 2)", "instructions"},
        {"table.insert(setmetatable({}, {__len = function() return 1 << 60 end}), 1, 0)", "instructions"},
        {"table.concat(setmetatable({}, {__index = type}), '', 1, 1 << 60)", "instructions"},
        {"string.rep('', 1 << 60)", "instructions"},
        {"('a'):rep(60):find(('a*'):rep(30) .. 'b')", "could take too long"},
        {"('a'):rep(60):match(('[a]?'):rep(60) .. 'b')", "could take too long"},
        {"('a'):rep(5000):gsub('.-.-.-b', '')", "could take too long"},
        {"for _ in ('('):rep(90000):gmatch('%b()') do end", "could take too long"},
        {"('a'):rep(90000):find(('a'):rep(45000) .. 'b', 1, true)", "could take too long"},
    };
    set_small_limits(*state, 100000, 600);
    check_misdeeds(*state, misdeeds, (int)(sizeof misdeeds / sizeof *misdeeds));
}

static void slow_instructions_meet_the_clock(void** state) {
    theatre* t = *state;
    assert_line(t, "1", "1\n");
    set_small_limits(t, UINT64_MAX, 0.01);
    refuse_line(t, "while true do end", "0.01 seconds");
}

static void a_memory_hog_stops_alone(void** state) {
    theatre* t = *state;
    static const misdeed misdeeds[] = {
        {"hoard = {} while true do hoard[#hoard + 1] = {} end", "out of memory"},
        {"local s = 'x' while true do s = s .. s end", "out of memory"},
        {"pcall(string.rep, 'x', 1 << 22) while true do end", "out of memory"},
        {"while true do pcall(function() while true do hoard = {hoard} end end) end", "out of memory"},
        {"local p = {} for i = 1, 900 do p[i] = {i, i % 2, 0} end "
         "while true do world.spawn({}):build_mesh({positions = p}) end",
         "built meshes"},
        {"while true do world.spawn({}) end", "100 entities"},
    };
    set_small_limits(t, 5000000, 600);
    check_misdeeds(t, misdeeds, (int)(sizeof misdeeds / sizeof *misdeeds));
    assert_true(sn_context_get_live_bytes(t->context) < 3 << 20);

    // Garbage does not count, and a console that has filled its memory starts again.
    assert_line(t, "for i = 1, 20000 do local _ = {i} end", "");
    refuse_line(t, "while true do hoard = {hoard} end", "out of memory");
    assert_line(t, "hoard", "nil\n");
}

static void an_entity_fails_apart_from_others_of_its_file(void** state) {
    theatre* t = *state;
    set_small_limits(t, 5000000, 600);
    sn_entity hog = add_script(t, "twins",
                               "count = 0\nfunction update(self)\n"
                               "while self.name == 'twins' do hoard = {hoard} end\n"
                               "count = count + 1 self.position = {count, 0, 0} end");
    run_line(t, "world.find('twins'):clone().name = 'modest'");
    take_steps(t, 3);
    assert_true(has_stopped(t, hog));
    assert_line(t, "world.find('modest').position.x", "3.0\n");
}

static void the_outside_is_out_of_reach(void** state) {
    theatre* t = *state;
    assert_line(t, "io or os or package or require or debug or load or loadfile or dofile or string.dump",
                "nil\n");
    assert_line(t, "getmetatable(''), getmetatable(world.spawn({}))", "false false\n");
    refuse_line(t, "world.spawn({model = {file = '../a.glb'}})", "outside the world's folder");
    refuse_line(t, "sound.play('/a.wav')", "outside the world's folder");
    add_script(t, "compiled", "\x1bLuaT");
    take_steps(t, 1);
    check_logged(t, SN_WARNING_ASSET_MISSING, "compiled.lua", 0, "bytecode");
}

static void the_replaced_functions_do_as_luas_do(void** state) {
    theatre* t = *state;
    assert_line(t,
                "l = {5, 3, 9, 1} table.insert(l, 7) table.insert(l, 2, 4) print(table.remove(l), "
                "table.remove(l, 1))",
                "7 5\n");
    assert_line(t, "table.sort(l) print(table.concat(l, ','), table.unpack(table.move(l, 1, 3, 2)))",
                "1,3,4,9 1 1 3 4\n");
    assert_line(t, "table.remove({}), next({}), xpcall(error, string.upper, 'e')", "nil nil false E\n");
    assert_line(t, "('key = [12.5]'):match('^(%w+)%s*=%s*%[([^%]]-)%]$')", "key 12.5\n");
    assert_line(t, "('a b c'):gsub('%f[%w]%w+', '<%0>')", "<a> <b> <c> 3\n");
    assert_line(t, "c = coroutine.wrap(function(a) return a + coroutine.yield(a) end) print(c(1), c(2))",
                "1 3\n");
}

static void order_and_chance_are_the_same_in_every_run(void** state) {
    theatre* t = *state;
    assert_line(t,
                "s = '' for k in pairs({pear = 1, [2] = 1, fig = 1, [true] = 1, apple = 1, 1}) do s = s .. "
                "tostring(k) .. ' ' end print(s, {})",
                "1 2 apple fig pear true  table\n");
    assert_line(t, "next({pear = 1, fig = 2, apple = 3}, 'apple')", "fig 2\n");
    assert_line(t,
                "l = {} for i = 1, 300 do l[i] = i end table.sort(l, function(a, b) return a % 2 < b % 2 "
                "end) print(l[1], l[150], l[151])",
                "2 300 1\n");

    sn_entity die =
        add_script(t, "die", "function update(self) self.position = {math.random(), math.random(), 0} end");
    sn_snapshot* before;
    assert_ok(t->fixture, sn_snapshot_create(t->world, NO_ENTITY, &before, &t->fixture->error));
    take_steps(t, 3);
    sn_vec3 first = get_place(t->world, die);
    assert_true(first.x != first.y);
    assert_ok(t->fixture, sn_world_restore(t->world, before, NULL, &t->fixture->error));
    take_steps(t, 3);
    assert_vec3_near(get_place(t->world, die), first.x, first.y, 0, 0);
    sn_snapshot_destroy(before);
}

static void a_failed_allocation_leaks_nothing(void** state) {
    test_fixture* fixture = *state;
    const char* line = "local e = world.spawn({name = 'a', light = {}}) e:clone():send('hello') "
                       "e:build_mesh({positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}}) return e.name";
    // Making a machine takes over a thousand, all alike.
    for (long count = 0, met = true; met; count += 29) {
        sn_world* world = make_world(fixture);
        char output[8];
        long before = fixture->allocation_count;
        test_fail_allocation(fixture, count);
        sn_status status = sn_world_run_line(world, NO_ENTITY, line, output, sizeof output, &fixture->error);
        test_fail_allocation(fixture, -1);
        met = fixture->allocation_count - before > count;
        assert_true(status == SN_OK ? strcmp(output, "a\n") == 0
                                    : met && strstr(fixture->error.message, "memory"));
        sn_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        theatre_test(a_failing_script_stops_alone),
        theatre_test(nothing_runs_for_ever),
        theatre_test(slow_instructions_meet_the_clock),
        theatre_test(a_memory_hog_stops_alone),
        theatre_test(an_entity_fails_apart_from_others_of_its_file),
        theatre_test(the_outside_is_out_of_reach),
        theatre_test(the_replaced_functions_do_as_luas_do),
        theatre_test(order_and_chance_are_the_same_in_every_run),
        fixture_test(a_failed_allocation_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
