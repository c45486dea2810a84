// sinew bench world: what a step costs with few and with all entities moving, and whether churn holds memory.
#include "commands/commands.h"

#include "base/memory.h"
#include "base/table.h"
#include "subject.h"

#include <sinew/builtin.h>

#include <time.h>

enum {
    FAMILY_SIZE = 10, // a root and its children
    WARM_STEPS = 3,
    TIMED_STEPS = 41,
    CHURN_BATCH = 20,     // entities spawned and destroyed in each step
    CHURN_LIFETIME = 50,  // steps
    CHURN_SETTLING = 200, // steps before memory is first read
};

typedef struct world_bench {
    sn_context* context;
    uint32_t count, churn_steps;
    bool has_shapes;
    // Results.
    double few_ms, all_ms, tenth_ms; // the last with all of a tenth of the count moving
    size_t early_bytes, late_bytes;
} world_bench;

static void drift(const sn_visit* visit, const sn_step* step) {
    visit->transform->translation.x += *(const float*)visit->value * (float)step->seconds;
}

static sn_status make_world(const world_bench* bench, sn_world** world, sn_component* mover,
                            sn_diagnostic* error) {
    sn_component_type type = SN_COMPONENT_TYPE_INIT;
    type.name = "mover";
    type.layout.byte_count = sizeof(float);
    sn_status status = sn_world_create(bench->context, NULL, world, error);
    status = status == SN_OK ? sn_world_add_type(*world, &type, mover, error) : status;
    sn_system system = SN_SYSTEM_INIT;
    system.visit = drift;
    system.component = *mover;
    system.moves = true;
    return status == SN_OK ? sn_world_add_system(*world, &system, error) : status;
}

// In each run of `one_in` entities one moves, chosen at random: a root takes its children along.
static sn_status populate(const world_bench* bench, sn_world* world, sn_component mover, uint32_t count,
                          uint32_t one_in, sn_diagnostic* error) {
    sn_entity root = {0};
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && i < count; i++) {
        bool is_root = i % FAMILY_SIZE == 0;
        sn_transform transform = SN_TRANSFORM_IDENTITY;
        transform.translation = (sn_vec3){(float)(i % FAMILY_SIZE), 0, is_root ? (float)i : 0};
        sn_entity entity;
        status = sn_world_spawn(world, NULL, is_root ? (sn_entity){0} : root, &transform, &entity, error);
        root = is_root ? entity : root;
        uint32_t run = i / one_in;
        if (status == SN_OK && sn_hash(&run, sizeof run, 0) % one_in == i % one_in) {
            status = sn_world_set(world, entity, mover, &(float){1}, error);
        }
        if (status == SN_OK && bench->has_shapes) {
            status = sn_world_set(world, entity, SN_COMPONENT_SHAPE, NULL, error);
        }
    }
    return status;
}

static sn_status time_steps(const world_bench* bench, uint32_t count, uint32_t one_in, double* median_ms,
                            sn_diagnostic* error) {
    sn_world* world = NULL;
    sn_component mover = SN_NONE;
    sn_status status = make_world(bench, &world, &mover, error);
    status = status == SN_OK ? populate(bench, world, mover, count, one_in, error) : status;
    double samples[WARM_STEPS + TIMED_STEPS] = {0};
    for (size_t i = 0; status == SN_OK && i < SN_COUNT_OF(samples); i++) {
        clock_t start = clock();
        status = sn_world_step(world, NULL, error);
        samples[i] = (double)(clock() - start) / CLOCKS_PER_SEC;
    }
    *median_ms = 1000 * get_percentile(samples + WARM_STEPS, TIMED_STEPS, 0.5);
    sn_world_destroy(world);
    return status;
}

// A moving root with a name and a light, and children whose shapes have a size that none had before.
static sn_status spawn_batch(sn_world* world, sn_component mover, uint32_t step, sn_entity* root,
                             sn_diagnostic* error) {
    sn_shape_component shape;
    sn_world_get_defaults(world, SN_COMPONENT_SHAPE, &shape);
    shape.size.x += (float)step;
    sn_status status = sn_world_spawn(world, "batch", (sn_entity){0}, NULL, root, error);
    status = status == SN_OK ? sn_world_set(world, *root, mover, &(float){1}, error) : status;
    status = status == SN_OK ? sn_world_set(world, *root, SN_COMPONENT_LIGHT, NULL, error) : status;
    for (uint32_t i = 1; status == SN_OK && i < CHURN_BATCH; i++) {
        sn_entity child;
        status = sn_world_spawn(world, "part", *root, NULL, &child, error);
        status = status == SN_OK ? sn_world_set(world, child, SN_COMPONENT_SHAPE, &shape, error) : status;
        status = status == SN_OK ? sn_world_set(world, child, SN_COMPONENT_MATERIAL, NULL, error) : status;
    }
    return status;
}

static sn_status churn(world_bench* bench, sn_diagnostic* error) {
    sn_world* world = NULL;
    sn_component mover = SN_NONE;
    sn_entity roots[CHURN_LIFETIME] = {0};
    sn_status status = make_world(bench, &world, &mover, error);
    for (uint32_t step = 0; status == SN_OK && step < CHURN_SETTLING + bench->churn_steps; step++) {
        if (step == CHURN_SETTLING) {
            bench->early_bytes = sn_context_get_live_bytes(bench->context);
        }
        sn_world_despawn(world, roots[step % CHURN_LIFETIME]);
        status = spawn_batch(world, mover, step, &roots[step % CHURN_LIFETIME], error);
        status = status == SN_OK ? sn_world_step(world, NULL, error) : status;
    }
    bench->late_bytes = sn_context_get_live_bytes(bench->context);
    sn_world_destroy(world);
    return status;
}

static void print_results(const world_bench* bench, bool as_json) {
    uint32_t tenth = bench->count / 10;
    double ns = 1e6 * bench->all_ms / bench->count, tenth_ns = 1e6 * bench->tenth_ms / tenth;
    if (!as_json) {
        printf("%u entities: %.3f ms a step with 1%% moving, %.3f ms with all (%.1f%%)\n", bench->count,
               bench->few_ms, bench->all_ms, 100 * bench->few_ms / bench->all_ms);
        printf("All moving: %.1f ns an entity; %.1f ns with %u entities\n", ns, tenth_ns, tenth);
        printf("Spawning and destroying: %zu bytes before %u steps, %zu after\n", bench->early_bytes,
               bench->churn_steps, bench->late_bytes);
        return;
    }
    sn_json_writer json = {.stream = stdout};
    sn_json_begin_object(&json, NULL);
    sn_json_write_integer(&json, "count", bench->count);
    sn_json_write_float(&json, "ms_few_moving", (float)bench->few_ms);
    sn_json_write_float(&json, "ms_all_moving", (float)bench->all_ms);
    sn_json_write_float(&json, "ns_per_entity", (float)ns);
    sn_json_write_float(&json, "ns_per_entity_at_a_tenth", (float)tenth_ns);
    sn_json_write_integer(&json, "bytes_before_churn", (int64_t)bench->early_bytes);
    sn_json_write_integer(&json, "bytes_after_churn", (int64_t)bench->late_bytes);
    sn_json_end_object(&json);
}

static exit_status measure(world_bench* bench, bool as_json) {
    sn_diagnostic error;
    sn_status status = time_steps(bench, bench->count, 100, &bench->few_ms, &error);
    status = status == SN_OK ? time_steps(bench, bench->count, 1, &bench->all_ms, &error) : status;
    status = status == SN_OK ? time_steps(bench, bench->count / 10, 1, &bench->tenth_ms, &error) : status;
    status = status == SN_OK ? churn(bench, &error) : status;
    if (status == SN_OK) {
        print_results(bench, as_json);
    }
    return report_status(status, &error);
}

exit_status run_bench_world(int argc, char** argv) {
    cli line = {
        .command = "bench world",
        .operands = "",
        .about =
            "Measures the median processor time of a whole step on one thread, with 1% of the entities\n"
            "moving and with all. Then compares the memory held before and after spawning and destroying.",
        .examples = "sinew bench world\n"
                    "sinew bench world --count 1000000 --shapes --json",
    };
    subject host = {.thread_count = 1};
    world_bench bench = {.count = 100000, .churn_steps = 10000};
    bool as_json = false;
    cli_add_count(&line, "count", &bench.count, 100, 10000000,
                  "Entities, in families of ten (default: 100000)");
    cli_add_flag(&line, "shapes", &bench.has_shapes,
                 "Give each entity a box, which is placed and bounded too");
    cli_add_count(&line, "churn", &bench.churn_steps, 1, 10000000,
                  "Steps of spawning and destroying (default: 10000)");
    cli_add_flag(&line, "json", &as_json, "Print JSON");
    exit_status status;
    if (!cli_parse(&line, argc, argv, &status)) {
        return status;
    }
    status = line.file ? report_error(EXIT_USAGE, "this benchmark makes its own world, and takes no file")
                       : subject_start(&host);
    if (status == EXIT_DONE) {
        bench.context = host.context;
        status = measure(&bench, as_json);
    }
    subject_close(&host);
    return status;
}
