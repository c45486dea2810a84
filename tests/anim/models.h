// Models for the animation tests. The caller releases them.
#pragma once

#include "support/test.h"

#include <sinew/builder.h>

// The most that a random model has.
#define MAX_NODES 40
#define MAX_TARGETS 19

// What every random model has. Keys lie between 0 and RANDOM_DURATION, many on multiples of 1/8 second.
#define RANDOM_CLIPS 3
#define RANDOM_DURATION 4.0f

sn_builder* start_model(test_fixture* fixture);
const sn_model* finish_model(test_fixture* fixture, sn_builder* builder);

// A forest in shuffled order with mirrored, flattened and sheared nodes, one skin, one morphing mesh of one
// primitive on some nodes (always on node 0, with the skin), and clips with every kind of channel.
const sn_model* make_random_model(test_fixture* fixture, uint64_t* seed);

// A time inside or around the random clips: often a key's, or the float next to it, and now and then not
// finite.
float pick_random_time(uint64_t* seed);

sn_transform make_random_transform(uint64_t* seed);

// Two root nodes, which share a triangle with two morph targets of default weights 0.25 and 0.75, and one
// clip.
const sn_model* make_model_with_channels(test_fixture* fixture, const sn_channel* channels, uint32_t count);
