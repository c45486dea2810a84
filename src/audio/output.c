// Playing through OpenAL Soft.
#include "audio/output.h"

#include "base/diagnostic.h"
#include "base/library.h"
#include "base/memory.h"

#define AL_ALEXT_PROTOTYPES
#include <AL/alext.h>

enum {
    QUEUE_LENGTH = 4,
    BUFFERS_A_SECOND = 4,
    MAX_BUFFER_FRAMES = 16384,
    MAX_GAIN = 16,
};

// clang-format off
#define OPENAL_FUNCTIONS(X) \
    X(alcOpenDevice) X(alcLoopbackOpenDeviceSOFT) X(alcCloseDevice) X(alcCreateContext) X(alcDestroyContext) \
    X(alcGetThreadContext) X(alcSetThreadContext) X(alcGetIntegerv) X(alcRenderSamplesSOFT) \
    X(alcDevicePauseSOFT) X(alcDeviceResumeSOFT) X(alGetError) X(alListenerf) X(alListenerfv) \
    X(alGenBuffers) X(alDeleteBuffers) X(alBufferData) X(alGenSources) X(alDeleteSources) X(alSourcei) \
    X(alSourcef) X(alSource3f) X(alGetSourcei) X(alSourcePlay) X(alSourceStop) X(alSourceRewind) \
    X(alSourceQueueBuffers) X(alSourceUnqueueBuffers)
// clang-format on

typedef struct openal {
    OPENAL_FUNCTIONS(SN_LIBRARY_MEMBER)
} openal;

typedef struct source {
    ALuint name;
    ALuint buffers[QUEUE_LENGTH]; // a ring
    uint64_t frame_counts[QUEUE_LENGTH];
    uint32_t oldest, queued_count;
} source;

struct sn_output {
    sn_context* context;
    openal al;
    ALCdevice* device;
    ALCcontext *handle, *hosts_handle;
    bool loopback;
    float values[2 * MAX_BUFFER_FRAMES];
    uint32_t source_count;
    source sources[];
};

typedef void alsa_handler(const char* file, int line, const char* function, int code, const char* format,
                          va_list arguments);

static void ignore_complaint(const char* file, int line, const char* function, int code, const char* format,
                             va_list arguments) { // NOLINT(readability-non-const-parameter): ALSA's type
    (void)file;
    (void)line;
    (void)function;
    (void)code;
    (void)format;
    (void)arguments;
}

// Without a sound card ALSA prints eight lines, unless this thread has a handler for them.
static ALCdevice* open_device_quietly(const openal* al) {
    alsa_handler* (*set_handler)(alsa_handler*);
    static const char* const names[] = {"snd_lib_error_set_local", NULL};
    if (sn_library_load("libasound.so.2", names, &set_handler, NULL) != SN_OK) {
        return al->alcOpenDevice(NULL);
    }
    alsa_handler* earlier = set_handler(ignore_complaint);
    ALCdevice* device = al->alcOpenDevice(NULL);
    set_handler(earlier);
    return device;
}

static sn_status open_context(sn_output* output, const sn_mixer_options* options, sn_diagnostic* error) {
    const openal* al = &output->al;
    output->device = output->loopback ? al->alcLoopbackOpenDeviceSOFT(NULL) : open_device_quietly(al);
    if (!output->device) {
        return SN_FAIL(error, SN_ERROR_NO_DEVICE, "there is no sound device");
    }
    // clang-format off
    const ALCint recording[] = {
        ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT,
        ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT,
        ALC_FREQUENCY, (ALCint)options->rate,
        ALC_HRTF_SOFT, ALC_FALSE,
        0,
    };
    // clang-format on
    output->handle = al->alcCreateContext(output->device, output->loopback ? recording : NULL);
    return output->handle ? SN_OK : SN_FAIL(error, SN_ERROR_DRIVER, "the sound device refuses to play");
}

static sn_status make_sources(sn_output* output, uint32_t count, sn_diagnostic* error) {
    const openal* al = &output->al;
    sn_output_begin(output);
    for (; output->source_count < count; output->source_count++) {
        source* made = &output->sources[output->source_count];
        al->alGenSources(1, &made->name);
        al->alGenBuffers(QUEUE_LENGTH, made->buffers);
        al->alSourcef(made->name, AL_MAX_GAIN, MAX_GAIN);
    }
    bool failed = al->alGetError() != AL_NO_ERROR;
    sn_output_end(output);
    return failed ? SN_FAIL(error, SN_ERROR_DRIVER, "the sound device cannot play %u voices", count) : SN_OK;
}

sn_status sn_output_open(sn_context* context, const sn_mixer_options* options, sn_output** output,
                         sn_diagnostic* error) {
    static const char* const names[] = {OPENAL_FUNCTIONS(SN_LIBRARY_NAME) NULL};
    *output = NULL;
    sn_output* opened = sn_alloc_zeroed(context, 1, sizeof *opened + options->voice_count * sizeof(source));
    if (!opened) {
        return sn_fail_memory(error);
    }
    opened->context = context;
    opened->loopback = options->output == SN_MIXER_RECORDING;
    sn_status status = sn_library_load("libopenal.so.1", names, &opened->al, error);
    if (status == SN_OK) {
        status = open_context(opened, options, error);
    }
    if (status == SN_OK) {
        status = make_sources(opened, options->voice_count, error);
    }
    if (status != SN_OK) {
        sn_output_close(opened);
        return status;
    }
    *output = opened;
    return SN_OK;
}

void sn_output_close(sn_output* output) {
    if (!output) {
        return;
    }
    const openal* al = &output->al;
    if (output->handle) {
        sn_output_begin(output);
        for (uint32_t i = 0; i < output->source_count; i++) {
            al->alDeleteSources(1, &output->sources[i].name);
            al->alDeleteBuffers(QUEUE_LENGTH, output->sources[i].buffers);
        }
        sn_output_end(output);
        al->alcDestroyContext(output->handle);
    }
    if (output->device) {
        al->alcCloseDevice(output->device);
    }
    sn_free(output->context, output);
}

void sn_output_begin(sn_output* output) {
    if (output) {
        output->hosts_handle = output->al.alcGetThreadContext();
        output->al.alcSetThreadContext(output->handle);
    }
}

void sn_output_end(sn_output* output) {
    if (output) {
        output->al.alcSetThreadContext(output->hosts_handle);
    }
}

bool sn_output_is_connected(sn_output* output) {
    ALCint connected = ALC_TRUE;
    output->al.alcGetIntegerv(output->device, ALC_CONNECTED, 1, &connected);
    return connected;
}

void sn_output_set_listener(sn_output* output, const sn_listener* listener) {
    sn_vec3 position = listener->position, forward = listener->forward, up = listener->up;
    output->al.alListenerfv(AL_POSITION, (const float[]){position.x, position.y, position.z});
    output->al.alListenerfv(AL_ORIENTATION,
                            (const float[]){forward.x, forward.y, forward.z, up.x, up.y, up.z});
    output->al.alListenerf(AL_GAIN, listener->gain);
}

void sn_output_set_paused(sn_output* output, bool paused) {
    if (!output->loopback) { // which plays only when it is asked to
        (paused ? output->al.alcDevicePauseSOFT : output->al.alcDeviceResumeSOFT)(output->device);
    }
}

void sn_output_set_source(sn_output* output, uint32_t index, const sn_voice_options* options, float gain) {
    const openal* al = &output->al;
    ALuint name = output->sources[index].name;
    al->alSourcef(name, AL_GAIN, gain);
    al->alSourcef(name, AL_PITCH, options->pitch);
    al->alSourcei(name, AL_SOURCE_SPATIALIZE_SOFT, options->spatial); // or stereo would ignore its place
    al->alSourcei(name, AL_DIRECT_CHANNELS_SOFT, !options->spatial);  // or its sides would bleed together
    al->alSourcef(name, AL_REFERENCE_DISTANCE, options->distance);
    al->alSource3f(name, AL_POSITION, options->position.x, options->position.y, options->position.z);
}

static ALint get_integer(const sn_output* output, const source* playing, ALenum property) {
    ALint value = 0;
    output->al.alGetSourcei(playing->name, property, &value);
    return value;
}

static void fill_queue(sn_output* output, source* playing, sn_sound_reader* reader, bool loop) {
    const sn_samples* samples = sn_sound_get_samples(reader->sound);
    ALenum format = samples->channel_count == 2 ? AL_FORMAT_STEREO_FLOAT32 : AL_FORMAT_MONO_FLOAT32;
    uint32_t wanted = SN_MIN(samples->rate / BUFFERS_A_SECOND, MAX_BUFFER_FRAMES);
    for (; playing->queued_count < QUEUE_LENGTH; playing->queued_count++) {
        uint32_t slot = (playing->oldest + playing->queued_count) % QUEUE_LENGTH;
        playing->frame_counts[slot] = sn_sound_reader_read(reader, loop, output->values, wanted);
        size_t size = playing->frame_counts[slot] * samples->channel_count * sizeof(float);
        if (size == 0) {
            return;
        }
        output->al.alBufferData(playing->buffers[slot], format, output->values, (ALsizei)size,
                                (ALsizei)samples->rate);
        output->al.alSourceQueueBuffers(playing->name, 1, &playing->buffers[slot]);
    }
}

bool sn_output_feed(sn_output* output, uint32_t index, sn_sound_reader* reader, bool loop) {
    source* playing = &output->sources[index];
    // Asked first: a source that stops later than this is restarted next time, once its queue is cleared.
    bool running = get_integer(output, playing, AL_SOURCE_STATE) == AL_PLAYING;
    for (ALint heard = get_integer(output, playing, AL_BUFFERS_PROCESSED); heard > 0; heard--) {
        ALuint buffer;
        output->al.alSourceUnqueueBuffers(playing->name, 1, &buffer);
        playing->oldest = (playing->oldest + 1) % QUEUE_LENGTH;
        playing->queued_count--;
    }
    fill_queue(output, playing, reader, loop);
    if (!running && playing->queued_count > 0) {
        output->al.alSourcePlay(playing->name);
    }
    return playing->queued_count > 0;
}

uint64_t sn_output_flush(sn_output* output, uint32_t index) {
    source* playing = &output->sources[index];
    uint64_t heard = (uint64_t)get_integer(output, playing, AL_SAMPLE_OFFSET), queued = 0;
    if (get_integer(output, playing, AL_SOURCE_STATE) == AL_PLAYING) {
        for (uint32_t i = 0; i < playing->queued_count; i++) {
            queued += playing->frame_counts[(playing->oldest + i) % QUEUE_LENGTH];
        }
    }
    output->al.alSourceStop(playing->name);
    output->al.alSourcei(playing->name, AL_BUFFER, AL_NONE);
    output->al.alSourceRewind(playing->name);
    playing->queued_count = 0;
    return queued - SN_MIN(heard, queued);
}

void sn_output_render(sn_output* output, float* values, uint32_t frame_count) {
    output->al.alcRenderSamplesSOFT(output->device, values, (ALCsizei)frame_count);
}
