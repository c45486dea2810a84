// The mixer: which voices play, how loud, and for how long.
#include "audio/output.h"
#include "base/array.h"
#include "base/diagnostic.h"

#include <math.h>

enum {
    MAX_VOICES = 256,
    MIN_RATE = 8000,
    MAX_RATE = 192000,
    MIXES_A_SECOND = 128, // of a recording: often enough to feed a voice at the highest pitch
};

#define MAX_FACTOR 16.0f
#define FADE_SHARE 0.25f // of a voice's range

typedef struct slot {
    sn_sound_reader reader; // without a sound, the slot is free
    uint32_t generation;
    sn_voice_options options;
    double time; // seconds into the sound, by which it ends where there is no output
} slot;

struct sn_mixer {
    sn_context* context;
    sn_mixer_options options;
    sn_output* output; // NULL: silent
    sn_listener listener;
    bool paused;
    SN_ARRAY(float) recording;
    double frames_owed; // to the recording: less than one
    slot slots[];
};

static void warn_of_silence(const sn_mixer* mixer, const char* reason) {
    sn_log_message(mixer->context, SN_WARNING_NO_SOUND, "%s, so nothing will be heard", reason);
}

static sn_status check_options(const sn_mixer_options* options, sn_diagnostic* error) {
    if ((uint32_t)options->output > SN_MIXER_SILENT) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a mixer has no output %d", (int)options->output);
    }
    if (options->rate < MIN_RATE || options->rate > MAX_RATE) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a mixer's rate must be from %d to %d, not %u",
                       MIN_RATE, MAX_RATE, options->rate);
    }
    if (options->voice_count < 1 || options->voice_count > MAX_VOICES) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a mixer must have from 1 to %d voices, not %u",
                       MAX_VOICES, options->voice_count);
    }
    return SN_OK;
}

static sn_status open_output(sn_mixer* mixer, sn_diagnostic* error) {
    sn_diagnostic reason;
    if (mixer->options.output == SN_MIXER_SILENT ||
        sn_output_open(mixer->context, &mixer->options, &mixer->output, &reason) == SN_OK) {
        return SN_OK;
    }
    if (mixer->options.output == SN_MIXER_DEVICE && reason.code != SN_ERROR_OUT_OF_MEMORY) {
        warn_of_silence(mixer, reason.message);
        return SN_OK;
    }
    return SN_FAIL(error, reason.code, "%s", reason.message);
}

sn_status sn_mixer_create(sn_context* context, const sn_mixer_options* options, sn_mixer** mixer,
                          sn_diagnostic* error) {
    *mixer = NULL;
    sn_mixer_options chosen = SN_MIXER_OPTIONS_INIT;
    sn_status status = sn_options_read(&chosen, options, "sn_mixer_options", error);
    if (status == SN_OK) {
        status = check_options(&chosen, error);
    }
    if (status != SN_OK) {
        return status;
    }
    sn_mixer* created = sn_alloc_zeroed(context, 1, sizeof *created + chosen.voice_count * sizeof(slot));
    if (!created) {
        return sn_fail_memory(error);
    }
    created->context = context;
    created->options = chosen;
    created->listener = (sn_listener){.forward = {0, 0, -1}, .up = {0, 1, 0}, .gain = 1};
    status = open_output(created, error);
    if (status != SN_OK) {
        sn_mixer_destroy(created);
        return status;
    }
    *mixer = created;
    return SN_OK;
}

void sn_mixer_destroy(sn_mixer* mixer) {
    if (mixer) {
        sn_output_close(mixer->output);
        for (uint32_t i = 0; i < mixer->options.voice_count; i++) {
            sn_sound_reader_close(&mixer->slots[i].reader);
        }
        sn_free(mixer->context, mixer->recording.items);
        sn_free(mixer->context, mixer);
    }
}

static sn_status read_voice_options(const sn_voice_options* given, sn_voice_options* options,
                                    sn_diagnostic* error) {
    *options = (sn_voice_options)SN_VOICE_OPTIONS_INIT;
    sn_status status = sn_options_read(options, given, "sn_voice_options", error);
    const struct {
        bool holds;
        const char* rule;
    } rules[] = {
        {options->gain >= 0 && options->gain <= MAX_FACTOR, "gain must be from 0 to 16"},
        {options->pitch >= 1 / MAX_FACTOR && options->pitch <= MAX_FACTOR, "pitch must be from 1/16 to 16"},
        {isfinite(sn_vec3_length(options->position)), "position must be finite"},
        {options->distance > 0 && isfinite(options->distance), "distance must be above 0"},
        {options->range >= 0, "range must not be negative"},
        {options->start >= 0 && isfinite(options->start), "start must not be negative"},
    };
    for (size_t i = 0; i < SN_COUNT_OF(rules) && status == SN_OK; i++) {
        if (!rules[i].holds) {
            status = SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a voice's %s", rules[i].rule);
        }
    }
    return status;
}

static float get_distance(const sn_mixer* mixer, const sn_voice_options* options) {
    return options->spatial ? sn_vec3_length(sn_vec3_sub(options->position, mixer->listener.position)) : 0;
}

// With the fade at the end of its range, which OpenAL's inverse law lacks.
static float get_gain(const sn_mixer* mixer, const sn_voice_options* options) {
    float fade = options->range > 0 ? (1 - get_distance(mixer, options) / options->range) / FADE_SHARE : 1;
    return options->gain * fminf(fmaxf(fade, 0), 1);
}

static float get_loudness(const sn_mixer* mixer, const sn_voice_options* options) {
    return get_gain(mixer, options) * options->distance /
           fmaxf(get_distance(mixer, options), options->distance);
}

// A free one, else the quietest that is quieter than the newcomer, else SN_NONE.
static uint32_t choose_slot(const sn_mixer* mixer, const sn_voice_options* newcomer) {
    uint32_t quietest = SN_NONE;
    float least = get_loudness(mixer, newcomer);
    for (uint32_t i = 0; i < mixer->options.voice_count; i++) {
        if (!mixer->slots[i].reader.sound) {
            return i;
        }
        float loudness = get_loudness(mixer, &mixer->slots[i].options);
        if (loudness < least) {
            least = loudness;
            quietest = i;
        }
    }
    return quietest;
}

static void free_slot(sn_mixer* mixer, uint32_t index) {
    if (mixer->output) {
        sn_output_flush(mixer->output, index);
    }
    sn_sound_reader_close(&mixer->slots[index].reader);
}

// Passes the voice's settings and samples on, and frees it if it has ended.
static void serve(sn_mixer* mixer, uint32_t index) {
    slot* voice = &mixer->slots[index];
    bool playing = voice->options.loop || voice->time < sn_sound_get_duration(voice->reader.sound);
    if (mixer->output) {
        sn_output_set_source(mixer->output, index, &voice->options, get_gain(mixer, &voice->options));
        playing = sn_output_feed(mixer->output, index, &voice->reader, voice->options.loop);
    }
    if (!playing) {
        free_slot(mixer, index);
    }
}

static void move_time(slot* voice, double seconds) {
    double duration = sn_sound_get_duration(voice->reader.sound);
    voice->time += seconds;
    voice->time = voice->options.loop ? fmod(voice->time, duration) : fmin(voice->time, duration);
}

sn_status sn_mixer_play(sn_mixer* mixer, const sn_sound* sound, const sn_voice_options* options,
                        sn_voice* voice, sn_diagnostic* error) {
    if (voice) {
        *voice = (sn_voice){0};
    }
    if (!sound) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "there is no sound to play");
    }
    slot begun = {0};
    sn_status status = read_voice_options(options, &begun.options, error);
    uint32_t index = status == SN_OK ? choose_slot(mixer, &begun.options) : SN_NONE;
    if (index == SN_NONE) {
        return status;
    }
    status = sn_sound_reader_open(sound, &begun.reader, error);
    if (status != SN_OK) {
        return status;
    }
    move_time(&begun, begun.options.start);
    sn_sound_reader_seek(&begun.reader, (uint64_t)round(begun.time * sn_sound_get_samples(sound)->rate));
    begun.generation = mixer->slots[index].generation % UINT32_MAX + 1;

    sn_output_begin(mixer->output);
    free_slot(mixer, index);
    mixer->slots[index] = begun;
    serve(mixer, index);
    sn_output_end(mixer->output);
    if (voice) {
        *voice = (sn_voice){index, begun.generation};
    }
    return SN_OK;
}

bool sn_mixer_is_playing(const sn_mixer* mixer, sn_voice voice) {
    return voice.index < mixer->options.voice_count && mixer->slots[voice.index].reader.sound &&
           mixer->slots[voice.index].generation == voice.generation;
}

// Takes back what is queued, which may hold further rounds of a loop that is now to end.
static void end_loop(sn_mixer* mixer, uint32_t index) {
    sn_sound_reader* reader = &mixer->slots[index].reader;
    uint64_t length = sn_sound_get_samples(reader->sound)->frame_count;
    sn_output_begin(mixer->output);
    uint64_t unheard = sn_output_flush(mixer->output, index);
    sn_sound_reader_seek(reader, (reader->frame + length - unheard % length) % length);
    serve(mixer, index);
    sn_output_end(mixer->output);
}

sn_status sn_mixer_set_voice(sn_mixer* mixer, sn_voice voice, const sn_voice_options* options,
                             sn_diagnostic* error) {
    sn_voice_options chosen;
    sn_status status = read_voice_options(options, &chosen, error);
    if (status == SN_OK && sn_mixer_is_playing(mixer, voice)) {
        bool looped = mixer->slots[voice.index].options.loop;
        mixer->slots[voice.index].options = chosen;
        if (mixer->output && looped && !chosen.loop) {
            end_loop(mixer, voice.index);
        }
    }
    return status;
}

void sn_mixer_set_listener(sn_mixer* mixer, const sn_mat4* world, float gain) {
    sn_listener placed = {
        .position = sn_mat4_transform_point(world, sn_vec3_make(0, 0, 0)),
        .forward = sn_mat4_transform_direction(world, sn_vec3_make(0, 0, -1)),
        .up = sn_mat4_transform_direction(world, sn_vec3_make(0, 1, 0)),
    };
    if (isfinite(sn_vec3_length(placed.position)) && sn_vec3_normalize(&placed.forward) &&
        sn_vec3_normalize(&placed.up)) {
        mixer->listener = placed;
    }
    mixer->listener.gain = fminf(fmaxf(gain, 0), MAX_FACTOR);
}

void sn_mixer_stop(sn_mixer* mixer, sn_voice voice) {
    if (sn_mixer_is_playing(mixer, voice)) {
        sn_output_begin(mixer->output);
        free_slot(mixer, voice.index);
        sn_output_end(mixer->output);
    }
}

void sn_mixer_set_paused(sn_mixer* mixer, bool paused) {
    if (mixer->output && paused != mixer->paused) {
        sn_output_set_paused(mixer->output, paused);
    }
    mixer->paused = paused;
}

static void serve_all(sn_mixer* mixer) {
    for (uint32_t i = 0; i < mixer->options.voice_count; i++) {
        if (mixer->slots[i].reader.sound) {
            serve(mixer, i);
        }
    }
}

static bool record(sn_mixer* mixer, double seconds) {
    double due = mixer->frames_owed + seconds * mixer->options.rate;
    double whole = round(due);
    uint32_t done = mixer->recording.count;
    if (whole > UINT32_MAX ||
        !SN_ARRAY_RESIZE(mixer->context, mixer->recording, done + 2 * (size_t)fmax(whole, 0))) {
        return false;
    }
    mixer->frames_owed = due - fmax(whole, 0);
    while (done < mixer->recording.count) {
        uint32_t frames = SN_MIN((mixer->recording.count - done) / 2, mixer->options.rate / MIXES_A_SECOND);
        serve_all(mixer);
        sn_output_render(mixer->output, mixer->recording.items + done, frames);
        done += 2 * frames;
    }
    return true;
}

sn_status sn_mixer_update(sn_mixer* mixer, double seconds, sn_diagnostic* error) {
    if (mixer->output && !sn_output_is_connected(mixer->output)) {
        warn_of_silence(mixer, "the sound device has gone");
        sn_output_close(mixer->output);
        mixer->output = NULL;
    }
    seconds = !mixer->paused && seconds > 0 && isfinite(seconds) ? seconds : 0;
    for (uint32_t i = 0; i < mixer->options.voice_count; i++) {
        if (mixer->slots[i].reader.sound) {
            move_time(&mixer->slots[i], seconds * mixer->slots[i].options.pitch);
        }
    }
    bool recorded = true;
    sn_output_begin(mixer->output);
    if (mixer->output) {
        sn_output_set_listener(mixer->output, &mixer->listener);
        recorded = mixer->options.output != SN_MIXER_RECORDING || record(mixer, seconds);
    }
    serve_all(mixer);
    sn_output_end(mixer->output);
    return recorded ? SN_OK : sn_fail_memory(error);
}

sn_samples sn_mixer_get_recording(const sn_mixer* mixer) {
    return (sn_samples){mixer->options.rate, 2, mixer->recording.count / 2, mixer->recording.items};
}

void sn_mixer_clear_recording(sn_mixer* mixer) {
    mixer->recording.count = 0;
}
