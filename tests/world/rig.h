// A world for a test, and a component type that has every kind of field.
#pragma once

#include "support/test.h"

#include <sinew/builtin.h>
#include <sinew/crowd.h>
#include <sinew/world_file.h>

#include <string.h>

#define NO_ENTITY ((sn_entity){0})
#define assert_entity_equal(actual, expected) \
    assert_int_equal(entity_to_number(actual), entity_to_number(expected))

typedef struct stop {
    const char* label;
    float wait;
    sn_entity at;
} stop;

typedef struct sample {
    bool flag;
    int32_t count;
    uint32_t bits;
    float amount, angle;
    sn_vec2 pair;
    sn_vec3 triple, color;
    sn_vec4 four;
    uint32_t mood;
    const char* text;
    sn_entity other;
    sn_asset_id picture;
    sn_list stops;
    float seen;
} sample;

// Has the type "sample".
sn_world* make_world(test_fixture* fixture);
sn_status add_sample_type(sn_world* world, sn_diagnostic* error);

sn_entity spawn_at(test_fixture* fixture, sn_world* world, const char* name, sn_entity parent, float x,
                   float y, float z);
sn_vec3 get_place(sn_world* world, sn_entity entity);

// Writes text into the fixture's folder.
test_path write_text(test_fixture* fixture, const char* name, const char* text);

static inline uint64_t entity_to_number(sn_entity entity) {
    return (uint64_t)entity.generation << 32 | entity.index;
}

// A file of tests/world/data.
test_path get_data_path(const char* name);

// The text that saving into the fixture's folder gives. Free it with sn_world_free_text.
char* save_text(test_fixture* fixture, const sn_world* world);
void assert_saves_as(test_fixture* fixture, const sn_world* world, const char* expected);

// As if the text were a file in the fixture's folder.
sn_status load_text(test_fixture* fixture, sn_world* world, const char* text);

void* get_named(const sn_world* world, const char* name, sn_component component);
