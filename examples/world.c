// Embeds a world, with a component and a system of its own: moons that circle their parents. The world is
// TOML that uses the component, one more moon is added from C, and the picture after two seconds goes to a
// PNG file.
#include "check.h"

#include <math.h>
#include <string.h>

typedef struct orbit {
    float radius, speed, phase;
} orbit;

static const char level[] = "version = 1\n"
                            "[[entity]]\n"
                            "name = 'planet'\n"
                            "shape = { kind = 'sphere', size = [2, 2, 2] }\n"
                            "material = { color = '#3070c0' }\n"
                            "[[entity]]\n"
                            "name = 'near moon'\n"
                            "parent = 'planet'\n"
                            "shape = { kind = 'sphere', size = [0.4, 0.4, 0.4] }\n"
                            "orbit = { radius = 1.6, speed = 45 }\n"
                            "[[entity]]\n"
                            "position = [0, 2.5, 5]\n"
                            "rotation = [-27, 0, 0]\n"
                            "camera = {}\n";

// Called for each entity that has an orbit, on any thread.
static void circle(const sn_visit* visit, const sn_step* step) {
    orbit* path = visit->value;
    path->phase += path->speed * (float)step->seconds;
    visit->transform->translation =
        sn_vec3_make(path->radius * cosf(path->phase), 0, path->radius * sinf(path->phase));
}

static sn_component add_orbits(sn_world* world) {
    static const orbit defaults = {1, 1, 0};
    static const sn_field fields[] = {
        {SN_FIELD(orbit, radius, FLOAT), .max = 1000},
        {SN_FIELD(orbit, speed, ANGLE), .help = "How far it goes round in a second."},
        {SN_FIELD(orbit, phase, ANGLE)},
    };
    sn_component_type type = SN_COMPONENT_TYPE_INIT;
    type.name = "orbit";
    type.layout = (sn_layout){sizeof(orbit), &defaults, 3, fields};
    sn_system system = SN_SYSTEM_INIT;
    check(sn_world_add_type(world, &type, &system.component, &error));
    system.visit = circle;
    system.moves = true;
    check(sn_world_add_system(world, &system, &error));
    return system.component;
}

int main(int argc, char** argv) {
    check_usage(argc == 2, "world OUT.png");
    sn_context* context;
    sn_world* world;
    check(sn_context_create(NULL, &context, &error));
    check(sn_world_create(context, NULL, &world, &error));
    sn_component orbits = add_orbits(world);
    check(sn_world_load_text(world, level, strlen(level), "level.toml", &error));

    sn_entity none = {0, 0}, moon;
    check(sn_world_spawn(world, "far moon", sn_world_find(world, none, "planet"), NULL, &moon, &error));
    check(sn_world_set_field(world, moon, SN_COMPONENT_SHAPE, "size", &(sn_vec3){0.3f, 0.3f, 0.3f}, &error));
    check(sn_world_set(world, moon, orbits, &(orbit){2.5f, SN_PI / 2, 0}, &error));

    // A game would give the renderer a window, and each tick the time and the intent of a poll.
    sn_loop* loop;
    sn_loop_options options = SN_LOOP_OPTIONS_INIT;
    check(sn_renderer_create(context, NULL, &options.renderer, &error));
    check(sn_loop_create(world, &options, &loop, &error));
    sn_tick tick = SN_TICK_INIT;
    tick.width = 320;
    tick.height = 180;
    tick.seconds = 0.25;
    for (int frame = 0; frame < 8; frame++) {
        check(sn_loop_advance(loop, &tick, &error));
    }
    check(sn_loop_draw(loop, &tick, &error));
    check(sn_renderer_save_png(options.renderer, argv[1], &error));
    printf("The far moon is at x = %.2f.\n", sn_world_get_matrix(world, moon)->m[12]);

    sn_loop_destroy(loop);
    sn_renderer_destroy(options.renderer);
    sn_world_destroy(world);
    sn_context_destroy(context);
}
