// Sounds, and a mixer that plays them around a listener.
//
// OpenAL Soft and libsndfile are loaded when first needed, so a program that makes no sound pays for neither.
#ifndef SINEW_AUDIO_H
#define SINEW_AUDIO_H

#include <sinew/math.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A frame is one value for each channel, left first. Full scale is from -1 to 1.
typedef struct sn_samples {
    uint32_t rate;          ///< Frames a second, from 1,000 to 384,000.
    uint32_t channel_count; ///< 1 or 2.
    uint64_t frame_count;
    const float* values;
} sn_samples;

/// Writes the format that `path` ends in: .wav, .flac, .ogg or .mp3. The file appears whole or not at all.
SN_API sn_status sn_samples_save(sn_context* context, const sn_samples* samples, const char* path,
                                 sn_diagnostic* error);

/// It never changes, so any number of threads and mixers can share one.
typedef struct sn_sound sn_sound;

typedef struct sn_sound_options {
    size_t size;
    /// A sound of more seconds than this is streamed: its file stays open, and is decoded as it plays.
    float stream_above;
} sn_sound_options;

// clang-format off
#define SN_SOUND_OPTIONS_INIT {sizeof(sn_sound_options), 10.0f}
// clang-format on

/// Reads WAV, Ogg (Vorbis or Opus), FLAC or MP3, whatever the file is called. More than two channels are
/// mixed into one.
SN_API sn_status sn_sound_load(sn_context* context, const char* path, const sn_sound_options* options,
                               sn_sound** sound, sn_diagnostic* error);

/// The same from a file's bytes. A sound that is streamed keeps a copy of them.
SN_API sn_status sn_sound_load_memory(sn_context* context, const void* bytes, size_t byte_count,
                                      const sn_sound_options* options, sn_sound** sound,
                                      sn_diagnostic* error);

/// Copies the samples.
SN_API sn_status sn_sound_create(sn_context* context, const sn_samples* samples, sn_sound** sound,
                                 sn_diagnostic* error);

/// A mixer keeps a sound alive by itself while it plays.
SN_API void sn_sound_retain(const sn_sound* sound);
SN_API void sn_sound_release(const sn_sound* sound);

/// Lives as long as the sound. A streamed one has no `values`.
SN_API const sn_samples* sn_sound_get_samples(const sn_sound* sound);

/// In seconds.
SN_API double sn_sound_get_duration(const sn_sound* sound);

typedef enum sn_mixer_output {
    /// The system's default device. Without one, the mixer logs SN_WARNING_NO_SOUND once and is silent.
    /// OpenAL adds a line of its own on standard error, unless $ALSOFT_LOGLEVEL is 0.
    SN_MIXER_DEVICE = 0,
    SN_MIXER_RECORDING = 1, ///< Stereo in memory, mixed by sn_mixer_update. It needs no device.
    SN_MIXER_SILENT = 2,    ///< Voices still take their time.
} sn_mixer_output;

typedef struct sn_mixer_options {
    size_t size;
    sn_mixer_output output;
    uint32_t rate;        ///< Of a recording, from 8,000 to 192,000.
    uint32_t voice_count; ///< Sounds that can play at once, from 1 to 256.
} sn_mixer_options;

// clang-format off
#define SN_MIXER_OPTIONS_INIT {sizeof(sn_mixer_options), SN_MIXER_DEVICE, 48000, 64}
// clang-format on

/// For one thread at a time.
typedef struct sn_mixer sn_mixer;

SN_API sn_status sn_mixer_create(sn_context* context, const sn_mixer_options* options, sn_mixer** mixer,
                                 sn_diagnostic* error);
SN_API void sn_mixer_destroy(sn_mixer* mixer);

/// One playing of a sound. Zero is none. Calls ignore one that has ended.
typedef struct sn_voice {
    uint32_t index, generation;
} sn_voice;

typedef struct sn_voice_options {
    size_t size;
    float gain;  ///< A factor, up to 16.
    float pitch; ///< A factor on its speed, from 1/16 to 16.
    bool loop;
    bool spatial; ///< False: it has no place, as music has none, and the next three do not count.
    sn_vec3 position;
    float distance; ///< It has its whole gain up to here, half at twice as far, and so on.
    float range;    ///< It also fades to nothing over the last quarter of this. 0: no limit.
    double start;   ///< Seconds of the sound to skip, when it begins.
} sn_voice_options;

// clang-format off
#define SN_VOICE_OPTIONS_INIT {sizeof(sn_voice_options), 1.0f, 1.0f, false, true, {0.0f, 0.0f, 0.0f}, 1.0f, \
    0.0f, 0.0}
// clang-format on

/// With all voices in use it replaces the quietest, or if none is quieter gives a zero voice. `voice` may be
/// NULL.
SN_API sn_status sn_mixer_play(sn_mixer* mixer, const sn_sound* sound, const sn_voice_options* options,
                               sn_voice* voice, sn_diagnostic* error);

/// This and the listener take effect at the next update.
SN_API sn_status sn_mixer_set_voice(sn_mixer* mixer, sn_voice voice, const sn_voice_options* options,
                                    sn_diagnostic* error);

/// The listener faces along its -Z, as a camera does, whatever its scale. `gain` applies to all that it
/// hears. A matrix that is flat or not finite leaves it where it was.
SN_API void sn_mixer_set_listener(sn_mixer* mixer, const sn_mat4* world, float gain);

SN_API void sn_mixer_stop(sn_mixer* mixer, sn_voice voice);
SN_API bool sn_mixer_is_playing(const sn_mixer* mixer, sn_voice voice);

/// Holds every voice where it is. A recording does not grow meanwhile.
SN_API void sn_mixer_set_paused(sn_mixer* mixer, bool paused);

/// Call it every frame with the seconds that have passed: it feeds the voices, which hold a second each. It
/// fails only if a recording cannot grow.
SN_API sn_status sn_mixer_update(sn_mixer* mixer, double seconds, sn_diagnostic* error);

/// All that has been mixed since it was last cleared. The values hold until the next update.
SN_API sn_samples sn_mixer_get_recording(const sn_mixer* mixer);
SN_API void sn_mixer_clear_recording(sn_mixer* mixer);

#ifdef __cplusplus
}
#endif

#endif
