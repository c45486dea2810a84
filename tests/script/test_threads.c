// Scripts on the logic thread, while the caller's thread draws what they made in the frame before.
#include "world/rig.h"

#include <sinew/loop.h>
#include <sinew/script.h>

#include <pthread.h>

enum {
    STEP_COUNT = 40
};

// Each step it makes and destroys a model that a frame in flight may hold, and now and then loads a script.
static const char maker[] =
    "count = 0\n"
    "function update(self)\n"
    "    count = count + 1\n"
    "    if last then last:destroy() end\n"
    "    last = world.spawn({ material = { opacity = 1 / (1 + count % 2) } })\n"
    "    last:build_mesh({ positions = { {0, 0, 0}, {count, 0, 0}, {0, math.random(), 1} } })\n"
    "    if count % 10 == 0 then\n"
    "        world.spawn({ shape = { size = {count, 1, 1} }, collider = {}, script = { file = 'echo.lua' } "
    "})\n"
    "    end\n"
    "    world.find('spy').camera.width = 4 + count % 3\n"
    "end\n"
    "function on_message(self, name, value) self.position = self.position + vec3(value, 0, 0) end\n"
    "function on_event(self) self.position = self.position + vec3(0, 1, 0) end\n";

static const char echo[] = "function update(self) world.find('maker'):send('move', math.random()) end";

static const char world_file[] =
    "version = 1\n"
    "entity = [{ name = 'maker', script.file = 'maker.lua', model.file = 'builtin:character', "
    "animator = { play = 'Run', events = [{ name = 'step', clip = 'Run', time = 0.1 }] } },\n"
    "{ name = 'spy', position = [0, 0, 5], camera.offscreen = true },\n"
    "{ shape.kind = 'quad', material.screen = 'spy' }]";

static sn_status note_thread(sn_world* world, const sn_step* step, void* user, sn_diagnostic* error) {
    (void)world;
    (void)step;
    (void)error;
    *(pthread_t*)user = pthread_self();
    return SN_OK;
}

// Returns where the maker ends.
static sn_vec3 run(test_fixture* fixture, bool threaded) {
    sn_world* world = make_world(fixture);
    assert_ok(fixture, load_text(fixture, world, world_file));
    pthread_t logic_thread = pthread_self();
    sn_system witness = SN_SYSTEM_INIT;
    witness.update = note_thread;
    witness.user = &logic_thread;
    assert_ok(fixture, sn_world_add_system(world, &witness, &fixture->error));

    sn_renderer_options null = SN_RENDERER_OPTIONS_INIT;
    null.backend = SN_BACKEND_NULL;
    sn_loop_options options = SN_LOOP_OPTIONS_INIT;
    options.threaded = threaded;
    options.last_step = STEP_COUNT;
    sn_loop* loop;
    assert_ok(fixture, sn_renderer_create(fixture->context, &null, &options.renderer, &fixture->error));
    assert_ok(fixture, sn_loop_create(world, &options, &loop, &fixture->error));

    sn_tick tick = SN_TICK_INIT;
    tick.width = tick.height = 16;
    tick.seconds = threaded ? 0.025 : 0.01;
    while (sn_world_get_step(world)->count < STEP_COUNT) {
        sn_world_refresh(world, true);
        assert_ok(fixture, sn_loop_advance(loop, &tick, &fixture->error));
        assert_ok(fixture,
                  sn_world_run_line(world, NO_ENTITY, "world.find_all('script')", NULL, 0, &fixture->error));
    }
    assert_int_equal(!pthread_equal(logic_thread, pthread_self()), threaded);
    assert_int_equal(fixture->logged_count, 0);
    sn_vec3 place = get_place(world, sn_world_find(world, NO_ENTITY, "maker"));
    sn_loop_destroy(loop);
    sn_renderer_destroy(options.renderer);
    sn_world_destroy(world);
    return place;
}

static void scripts_do_the_same_on_the_logic_thread(void** state) {
    test_fixture* fixture = *state;
    write_text(fixture, "maker.lua", maker);
    write_text(fixture, "echo.lua", echo);
    sn_vec3 alone = run(fixture, false);
    assert_true(alone.x > 1 && alone.y >= 1);
    assert_vec3_near(run(fixture, true), alone.x, alone.y, alone.z, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(scripts_do_the_same_on_the_logic_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
