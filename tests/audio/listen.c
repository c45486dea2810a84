#include "audio/listen.h"

#include <math.h>
#include <stdlib.h>

enum {
    RATE = 22050,
};

sn_sound* make_tone(test_fixture* fixture, uint32_t channel_count, double seconds) {
    uint64_t frame_count = (uint64_t)round(seconds * RATE);
    float* values = calloc(frame_count * channel_count, sizeof(float));
    for (uint64_t i = 0; i < frame_count; i++) {
        values[i * channel_count] = (float)(0.5 * sin(2 * M_PI * TONE_HERTZ * (double)i / RATE));
    }
    sn_samples samples = {RATE, channel_count, frame_count, values};
    sn_sound* sound;
    assert_ok(fixture, sn_sound_create(fixture->context, &samples, &sound, &fixture->error));
    free(values);
    return sound;
}

test_path write_tone(test_fixture* fixture, const char* name, uint32_t channel_count, double seconds) {
    test_path path = test_get_path(fixture, name);
    sn_sound* tone = make_tone(fixture, channel_count, seconds);
    assert_ok(fixture,
              sn_samples_save(fixture->context, sn_sound_get_samples(tone), path.text, &fixture->error));
    sn_sound_release(tone);
    return path;
}

double measure_level(const sn_samples* samples, uint32_t channel, double from, double to) {
    uint64_t first = (uint64_t)(from * samples->rate), end = (uint64_t)(to * samples->rate);
    assert_true(first < end && end <= samples->frame_count);
    double sum = 0;
    for (uint64_t i = first; i < end; i++) {
        double value = samples->values[i * samples->channel_count + channel];
        sum += value * value;
    }
    return sqrt(sum / (double)(end - first));
}

double measure_frequency(const sn_samples* samples, double from, double to) {
    uint64_t first = (uint64_t)(from * samples->rate), end = (uint64_t)(to * samples->rate);
    assert_true(first < end && end <= samples->frame_count);
    uint32_t rises = 0;
    for (uint64_t i = first + 1; i < end; i++) {
        const float* value = &samples->values[i * samples->channel_count];
        rises += *(value - samples->channel_count) < 0 && *value >= 0;
    }
    return rises / (to - from);
}
