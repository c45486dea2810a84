// Running the programs as a user does: from a shell, in a folder of their own.
//
// `sinew` and the examples are on the PATH, and $CHARACTER is the built-in character's file. The folder holds
// models/slide.gltf, whose buffer is ../data.bin:
//   scene 0: nothing; scene 1, the default: node 1, a right triangle with sides of 1
//   clip 0, Slide: node 1 moves 4 along X in 2 seconds; clip 1, Hold: it stays at the origin
//   clip 2, material 0 and node 0: HOSTILE_NAME. Node 0 is the child of node 1. Image 0 is missing.
//   variant 0, Plain: no change; variant 1, Red: unlit red. There is a spot light, and dc:rights is
//   HOSTILE_NAME.
#pragma once

#include "support/test.h"

#include "base/file.h"
#include "base/json.h"

#include <sinew/image.h>

#define HOSTILE_NAME "\"\\%s\x1b[2J\n\xc2\x9b骨"

// A test whose *state is a shell.
#define shell_test(function) cmocka_unit_test_setup_teardown(function, shell_set_up, shell_tear_down)

// What the calls here produce lasts until the next call of the same kind.
typedef struct shell {
    test_fixture* fixture;
    sn_file out, err; // of the last command
    sn_json json;
    sn_image picture;
} shell;

int shell_set_up(void** state);
int shell_tear_down(void** state);

// The command must exit with `status`.
void shell_run(shell* sh, int status, const char* format, ...) __attribute__((format(printf, 3, 4)));

// The command must exit with `status`, print no result, and give an error that contains `cause`.
void shell_refuse(shell* sh, int status, const char* command, const char* cause);

// The value at a path such as "nodes/0/name" in the last output, which must be JSON and have it.
const sn_json_value* shell_find(shell* sh, const char* path);
double shell_get_number(shell* sh, const char* path);
void shell_check_string(shell* sh, const char* path, const char* expected);

// Loads a picture that must have this size. Each pixel is 0xAABBGGRR.
const uint32_t* shell_load_picture(shell* sh, const char* name, uint32_t width, uint32_t height);

// The share of the last picture that differs from its first pixel.
double shell_get_coverage(const shell* sh);

// In decibels, between the colours of the last picture and of RGBA8 pixels of the same size.
double shell_get_psnr(const shell* sh, const void* pixels);

void check_contains(sn_file output, const char* part);
