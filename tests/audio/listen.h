// Making a tone, and judging what was heard.
#pragma once

#include "support/test.h"

#include <sinew/audio.h>

enum {
    LEFT,
    RIGHT,
    TONE_HERTZ = 440,
};

// A sine of amplitude 0.5, in the first channel only.
sn_sound* make_tone(test_fixture* fixture, uint32_t channel_count, double seconds);

// Writes such a tone into the fixture's folder.
test_path write_tone(test_fixture* fixture, const char* name, uint32_t channel_count, double seconds);

// The root mean square of one channel between two times.
double measure_level(const sn_samples* samples, uint32_t channel, double from, double to);

// In hertz, from how often the first channel rises through zero.
double measure_frequency(const sn_samples* samples, double from, double to);
