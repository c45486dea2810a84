// The commands. Each gets its own name as argv[0].
#pragma once

#include "base/json_writer.h"
#include "cli.h"

#include <sinew/math.h>

exit_status run_view(int argc, char** argv);
exit_status run_render(int argc, char** argv);
exit_status run_batch(int argc, char** argv);
exit_status run_info(int argc, char** argv);
exit_status run_pose(int argc, char** argv);
exit_status run_cook(int argc, char** argv);
exit_status run_devices(int argc, char** argv);
exit_status run_play(int argc, char** argv);
exit_status run_edit(int argc, char** argv);
exit_status run_bench(int argc, char** argv);

exit_status run_bench_pose(int argc, char** argv);
exit_status run_bench_load(int argc, char** argv);
exit_status run_bench_world(int argc, char** argv);
exit_status run_bench_crowd(int argc, char** argv);

// For the benchmarks: sorts the samples and returns the one below which that share of them lies.
double get_percentile(double* samples, size_t count, double share);

// The "bounds" that pose and info both show, as JSON and as a line of text.
void write_bounds(sn_json_writer* json, sn_box bounds);
void print_bounds(sn_box bounds);
