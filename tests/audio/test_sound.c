// Sound files, and what a mixer makes of them on OpenAL's loopback device.
#include "audio/listen.h"
#include "base/file.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TONE_LEVEL (0.5 / M_SQRT2)

static const char* const NAMES[] = {"tön.wav", "tone.flac", "tone.ogg", "tone.MP3"};

static sn_mixer* make_mixer(test_fixture* fixture, sn_mixer_output output, uint32_t voice_count) {
    sn_mixer_options options = {sizeof options, output, 24000, voice_count};
    sn_mixer* mixer;
    assert_ok(fixture, sn_mixer_create(fixture->context, &options, &mixer, &fixture->error));
    return mixer;
}

static sn_sound* load(test_fixture* fixture, test_path path, float stream_above) {
    sn_sound_options options = {sizeof options, stream_above};
    sn_sound* sound;
    assert_ok(fixture, sn_sound_load(fixture->context, path.text, &options, &sound, &fixture->error));
    return sound;
}

static sn_voice play(test_fixture* fixture, sn_mixer* mixer, const sn_sound* sound,
                     sn_voice_options options) {
    sn_voice voice;
    assert_ok(fixture, sn_mixer_play(mixer, sound, &options, &voice, &fixture->error));
    return voice;
}

static sn_samples listen_for(test_fixture* fixture, sn_mixer* mixer, double seconds) {
    sn_mixer_clear_recording(mixer);
    assert_ok(fixture, sn_mixer_update(mixer, seconds, &fixture->error));
    return sn_mixer_get_recording(mixer);
}

// Left and right, once gains have settled.
static sn_vec2 hear(test_fixture* fixture, sn_mixer* mixer, sn_voice voice, const sn_voice_options* options) {
    assert_ok(fixture, sn_mixer_set_voice(mixer, voice, options, &fixture->error));
    sn_samples heard = listen_for(fixture, mixer, 0.1);
    return (sn_vec2){(float)measure_level(&heard, LEFT, 0.05, 0.1),
                     (float)measure_level(&heard, RIGHT, 0.05, 0.1)};
}

static void a_source_is_louder_on_its_side_and_quieter_when_far(void** state) {
    test_fixture* fixture = *state;
    for (uint32_t channel_count = 1; channel_count <= 2; channel_count++) {
        sn_mixer* mixer = make_mixer(fixture, SN_MIXER_RECORDING, 4);
        sn_sound* tone = make_tone(fixture, channel_count, 0.1);
        sn_voice_options options = SN_VOICE_OPTIONS_INIT;
        options.loop = true;
        options.position.x = -2;
        sn_voice voice = play(fixture, mixer, tone, options);
        sn_sound_release(tone);
        sn_vec2 close = hear(fixture, mixer, voice, &options);
        assert_true(close.x > 0.05f && close.x > 3 * close.y);

        options.position.x = -8;
        assert_near(hear(fixture, mixer, voice, &options).x, close.x / 4, 1e-3);
        options.distance = 2;
        options.gain = 2;
        assert_near(hear(fixture, mixer, voice, &options).x, close.x, 1e-3);
        options.range = 8 / 0.875f;
        assert_near(hear(fixture, mixer, voice, &options).x, close.x / 2, 1e-3);
        options.range = 8;
        assert_near(hear(fixture, mixer, voice, &options).x, 0, 1e-5);

        sn_transform turned = {{-4, 0, 0}, sn_quat_from_axis_angle(sn_vec3_make(0, 1, 0), SN_PI), {3, 3, 3}};
        sn_mat4 world = sn_mat4_from_transform(&turned);
        sn_mixer_set_listener(mixer, &world, 0.5f);
        sn_vec2 behind = hear(fixture, mixer, voice, &options);
        assert_near(behind.y, close.x, 1e-3);
        assert_near(behind.x, close.y, 1e-3);
        sn_mixer_destroy(mixer);
    }
}

static void music_has_no_place_and_keeps_its_sides(void** state) {
    test_fixture* fixture = *state;
    sn_mixer* mixer = make_mixer(fixture, SN_MIXER_RECORDING, 4);
    for (uint32_t channel_count = 1; channel_count <= 2; channel_count++) {
        sn_sound* tone = make_tone(fixture, channel_count, 1);
        sn_voice_options options = SN_VOICE_OPTIONS_INIT;
        options.spatial = false;
        options.position.x = 100;
        sn_voice voice = play(fixture, mixer, tone, options);
        sn_vec2 level = hear(fixture, mixer, voice, &options);
        assert_true(level.x > TONE_LEVEL / 2);
        assert_near(level.y, channel_count == 1 ? level.x : 0, 1e-3);
        sn_mixer_stop(mixer, voice);
        assert_near(hear(fixture, mixer, voice, &options).x, 0, 1e-3);
        sn_sound_release(tone);
    }
    sn_mixer_destroy(mixer);
}

static void pitch_loop_and_pause_change_how_long_it_plays(void** state) {
    test_fixture* fixture = *state;
    sn_sound* tone = make_tone(fixture, 1, 0.2);
    for (sn_mixer_output output = SN_MIXER_RECORDING; output <= SN_MIXER_SILENT; output++) {
        sn_mixer* mixer = make_mixer(fixture, output, 4);
        sn_voice_options options = SN_VOICE_OPTIONS_INIT;
        options.pitch = 2;
        options.loop = true;
        sn_voice voice = play(fixture, mixer, tone, options);
        sn_samples heard = listen_for(fixture, mixer, 1.04);
        if (output == SN_MIXER_RECORDING) {
            assert_near(measure_frequency(&heard, 0, 1), 2 * TONE_HERTZ, 2);
        }
        options.loop = false; // it ends with this round, in 0.06 seconds
        assert_ok(fixture, sn_mixer_set_voice(mixer, voice, &options, &fixture->error));
        sn_mixer_set_paused(mixer, true);
        assert_int_equal(listen_for(fixture, mixer, 5).frame_count, 0);
        sn_mixer_set_paused(mixer, false);
        listen_for(fixture, mixer, 0.05);
        assert_true(sn_mixer_is_playing(mixer, voice));
        listen_for(fixture, mixer, 0.02);
        assert_false(sn_mixer_is_playing(mixer, voice));
        sn_mixer_destroy(mixer);
    }
    sn_sound_release(tone);
}

static void each_format_is_written_and_read(void** state) {
    test_fixture* fixture = *state;
    for (size_t i = 0; i < SN_COUNT_OF(NAMES); i++) {
        sn_file file;
        test_path path = write_tone(fixture, NAMES[i], 2, 0.5);
        assert_ok(fixture, sn_file_read(fixture->context, path.text, &file, &fixture->error));
        sn_sound* sound;
        assert_ok(fixture, sn_sound_load_memory(fixture->context, file.bytes, file.size, NULL, &sound,
                                                &fixture->error));
        sn_free(fixture->context, file.bytes);
        const sn_samples* samples = sn_sound_get_samples(sound);
        assert_near(sn_sound_get_duration(sound), 0.5, 1e-3);
        assert_near(measure_frequency(samples, 0.1, 0.4), TONE_HERTZ, 4);
        assert_near(measure_level(samples, LEFT, 0.1, 0.4), TONE_LEVEL, 0.02);
        assert_near(measure_level(samples, RIGHT, 0.1, 0.4), 0, 0.01);
        sn_sound_release(sound);
    }
}

static void many_channels_become_one(void** state) {
    test_fixture* fixture = *state;
    // Four channels of 8 bits at 8,192 frames a second, and two frames.
    static const char wav[] = "RIFF\x2c\0\0\0WAVEfmt \x10\0\0\0\1\0\4\0\0\x20\0\0\0\x80\0\0\4\0\x08\0"
                              "data\x08\0\0\0\xc0\xc0\x80\x80\x80\x80\x80\x40";
    sn_sound* sound;
    assert_ok(fixture,
              sn_sound_load_memory(fixture->context, wav, sizeof wav - 1, NULL, &sound, &fixture->error));
    const sn_samples* samples = sn_sound_get_samples(sound);
    assert_true(samples->channel_count == 1 && samples->frame_count == 2);
    assert_near(samples->values[0], 0.25, 0);
    assert_near(samples->values[1], -0.125, 0);
    sn_sound_release(sound);
}

static void a_stream_sounds_as_the_whole_file_does(void** state) {
    test_fixture* fixture = *state;
    sn_voice_options options = SN_VOICE_OPTIONS_INIT;
    options.loop = true;
    options.start = 1;
    for (size_t i = 0; i < SN_COUNT_OF(NAMES); i++) {
        test_path path = write_tone(fixture, NAMES[i], 1, 1.5);
        sn_sound* sounds[] = {load(fixture, path, 10), load(fixture, path, 1)};
        assert_null(sn_sound_get_samples(sounds[1])->values);
        write_tone(fixture, NAMES[i], 2, 0.1); // saving another in its place does not disturb it
        sn_mixer* mixers[2];
        sn_samples heard[2];
        for (int k = 0; k < 2; k++) {
            mixers[k] = make_mixer(fixture, SN_MIXER_RECORDING, 1);
            play(fixture, mixers[k], sounds[k], options);
            heard[k] = listen_for(fixture, mixers[k], 2.2);
        }
        assert_true(measure_level(&heard[1], LEFT, 2.1, 2.2) > 0.1);
        for (uint64_t value = 0; value < 2 * heard[0].frame_count; value++) {
            assert_near(heard[1].values[value], heard[0].values[value], 1e-3);
        }
        for (int k = 0; k < 2; k++) {
            sn_mixer_destroy(mixers[k]);
            sn_sound_release(sounds[k]);
        }
    }
}

static void a_long_file_takes_no_memory_and_ends_if_it_is_emptied(void** state) {
    test_fixture* fixture = *state;
    test_path path = write_tone(fixture, "long.wav", 1, 11);
    sn_sound* sound;
    assert_ok(fixture, sn_sound_load(fixture->context, path.text, NULL, &sound, &fixture->error));
    assert_true(sn_context_get_live_bytes(fixture->context) < 1000);
    sn_mixer* mixer = make_mixer(fixture, SN_MIXER_RECORDING, 2);
    sn_voice_options options = SN_VOICE_OPTIONS_INIT;
    options.loop = true;
    sn_voice voice = play(fixture, mixer, sound, options);
    assert_int_equal(truncate(path.text, 0), 0);
    listen_for(fixture, mixer, 1.5);
    assert_false(sn_mixer_is_playing(mixer, voice));
    assert_status(fixture, sn_mixer_play(mixer, sound, NULL, NULL, &fixture->error), SN_ERROR_UNKNOWN_FORMAT);
    sn_mixer_destroy(mixer);
    sn_sound_release(sound);
}

static void the_quietest_voice_gives_way(void** state) {
    test_fixture* fixture = *state;
    sn_mixer* mixer = make_mixer(fixture, SN_MIXER_RECORDING, 2);
    sn_sound* tone = make_tone(fixture, 1, 0.1);
    sn_voice voices[4];
    for (int i = 0; i < 4; i++) {
        sn_voice_options options = SN_VOICE_OPTIONS_INIT;
        options.position.z = (float[]){2, 9, 5, 7}[i];
        voices[i] = play(fixture, mixer, tone, options);
    }
    sn_mixer_stop(mixer, voices[1]);
    for (int i = 0; i < 4; i++) {
        assert_int_equal(sn_mixer_is_playing(mixer, voices[i]), i % 2 == 0);
    }
    sn_mixer_destroy(mixer);
    sn_sound_release(tone);
}

static void bad_files_and_values_are_errors(void** state) {
    test_fixture* fixture = *state;
    sn_context* context = fixture->context;
    sn_diagnostic* error = &fixture->error;
    sn_sound* sound;
    test_path path = test_get_path(fixture, "tone.wav");
    assert_status(fixture, sn_sound_load(context, path.text, NULL, &sound, error), SN_ERROR_FILE_NOT_FOUND);
    assert_status(fixture, sn_sound_load(context, fixture->folder, NULL, &sound, error), SN_ERROR_FILE_READ);
    assert_ok(fixture, sn_file_write(path.text, "only some words", 15, error));
    assert_status(fixture, sn_sound_load(context, path.text, NULL, &sound, error), SN_ERROR_UNKNOWN_FORMAT);
    for (off_t size = 44; size >= 30; size -= 14) { // the header alone, and part of it
        assert_int_equal(truncate(write_tone(fixture, "tone.wav", 1, 0.1).text, size), 0);
        assert_status(fixture, sn_sound_load(context, path.text, NULL, &sound, error), SN_ERROR_BAD_SOUND);
        assert_string_equal(error->file, path.text);
    }

    sn_samples samples = {8000, 1, 2, (const float[]){NAN, 0.5f}};
    assert_status(fixture, sn_samples_save(context, &samples, test_get_path(fixture, "a.png").text, error),
                  SN_ERROR_UNKNOWN_FORMAT);
    assert_ok(fixture, sn_sound_create(context, &samples, &sound, error));
    assert_near(sn_sound_get_samples(sound)->values[0], 0, 0);
    sn_mixer* mixer = make_mixer(fixture, SN_MIXER_SILENT, 1);
    sn_voice_options options = SN_VOICE_OPTIONS_INIT;
    options.position.y = NAN;
    assert_status(fixture, sn_mixer_play(mixer, sound, &options, NULL, error), SN_ERROR_INVALID_ARGUMENT);
    sn_mixer_destroy(mixer);
    sn_sound_release(sound);
}

static void a_file_that_is_cut_short_keeps_what_it_has(void** state) {
    test_fixture* fixture = *state;
    for (size_t i = 0; i < 2; i++) {
        test_path path = write_tone(fixture, NAMES[i], 1, 1);
        struct stat status;
        assert_int_equal(stat(path.text, &status) | truncate(path.text, status.st_size / 2), 0);
        sn_sound* sound = load(fixture, path, 10);
        assert_near(sn_sound_get_duration(sound), 0.45, 0.15);
        sn_sound_release(sound);
    }
}

static sn_status stream_and_record(test_fixture* fixture, const char* path) {
    sn_mixer_options options = {sizeof options, SN_MIXER_RECORDING, 8000, 1};
    sn_mixer* mixer = NULL;
    sn_sound* sound;
    sn_status status =
        sn_sound_load(fixture->context, path, &(sn_sound_options){sizeof(sn_sound_options), 0}, &sound, NULL);
    status = status ? status : sn_mixer_create(fixture->context, &options, &mixer, NULL);
    status = status ? status : sn_mixer_play(mixer, sound, NULL, NULL, NULL);
    status = status ? status : sn_mixer_update(mixer, 0.01, NULL);
    if (status == SN_OK) {
        sn_samples heard = sn_mixer_get_recording(mixer);
        status = sn_samples_save(fixture->context, &heard, path, NULL);
    }
    sn_mixer_destroy(mixer);
    sn_sound_release(sound);
    return status;
}

static void every_allocation_may_fail(void** state) {
    test_fixture* fixture = *state;
    test_path path = write_tone(fixture, "tone.wav", 1, 0.1);
    sn_status status = SN_ERROR_OUT_OF_MEMORY;
    long count = 0;
    while (status == SN_ERROR_OUT_OF_MEMORY) {
        test_fail_allocation(fixture, count++);
        status = stream_and_record(fixture, path.text);
    }
    assert_true(status == SN_OK && count > 6);
}

static void without_a_device_there_is_one_warning(void** state) {
    test_fixture* fixture = *state;
    sn_mixer* mixer = make_mixer(fixture, SN_MIXER_DEVICE, 4);
    sn_sound* tone = make_tone(fixture, 1, 0.1);
    for (int i = 0; i < 3; i++) {
        sn_voice voice = play(fixture, mixer, tone, (sn_voice_options)SN_VOICE_OPTIONS_INIT);
        assert_true(sn_mixer_is_playing(mixer, voice));
        assert_int_equal(listen_for(fixture, mixer, 0.2).frame_count, 0);
        assert_false(sn_mixer_is_playing(mixer, voice));
    }
    assert_int_equal(fixture->logged_count, 1);
    assert_int_equal(fixture->last_logged, SN_WARNING_NO_SOUND);
    sn_mixer_destroy(mixer);
    sn_sound_release(tone);
}

int main(void) {
    setenv("ALSOFT_DRIVERS", "wave", 1); // which has no device unless it is configured
    const struct CMUnitTest tests[] = {
        fixture_test(a_source_is_louder_on_its_side_and_quieter_when_far),
        fixture_test(music_has_no_place_and_keeps_its_sides),
        fixture_test(pitch_loop_and_pause_change_how_long_it_plays),
        fixture_test(each_format_is_written_and_read),
        fixture_test(many_channels_become_one),
        fixture_test(a_stream_sounds_as_the_whole_file_does),
        fixture_test(a_long_file_takes_no_memory_and_ends_if_it_is_emptied),
        fixture_test(the_quietest_voice_gives_way),
        fixture_test(bad_files_and_values_are_errors),
        fixture_test(a_file_that_is_cut_short_keeps_what_it_has),
        fixture_test(every_allocation_may_fail),
        fixture_test(without_a_device_there_is_one_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
