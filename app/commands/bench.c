// sinew bench: the choice of benchmark, and what they share.
#include "commands/commands.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

static int compare_samples(const void* left, const void* right) {
    double a = *(const double*)left, b = *(const double*)right;
    return (a > b) - (a < b);
}

double get_percentile(double* samples, size_t count, double share) {
    qsort(samples, count, sizeof *samples, compare_samples);
    return samples[(size_t)fmax(ceil(share * (double)count) - 1, 0)];
}

exit_status run_bench(int argc, char** argv) {
    static const cli_command commands[] = {
        {"pose", "Animating many instances, without drawing them", run_bench_pose},
        {"load", "Loading a file, with and without its images", run_bench_load},
        {"crowd", "Whole frames of many animated instances", run_bench_crowd},
        {"world", "Steps of many entities, and the memory that they hold", run_bench_world},
    };
    static const cli_menu menu = {
        .prefix = "sinew bench",
        .about = "Measures Sinew on a model of yours.",
        .examples = "sinew bench pose Fox.gltf --clip Walk\n"
                    "sinew bench crowd CesiumMan.gltf --count 10000 --json",
        .commands = commands,
        .command_count = SN_COUNT_OF(commands),
    };
    return cli_dispatch(&menu, argc, argv);
}
