// Sounds: their samples, or the open file that they are streamed from.
#include "audio/sound.h"

#include "base/diagnostic.h"
#include "base/memory.h"

#include <stdatomic.h>
#include <string.h>

struct sn_sound {
    sn_context* context;
    atomic_uint reference_count;
    sn_samples samples;
    float* values;      // NULL if it is streamed
    sn_encoded encoded; // kept only if it is. The file is held open, so replacing it disturbs nothing
    uint8_t* copy;      // of the encoded bytes, if they were the caller's
};

static sn_sound* allocate_sound(sn_context* context) {
    sn_sound* sound = sn_alloc(context, 1, sizeof *sound);
    if (sound) {
        *sound = (sn_sound){.context = context, .reference_count = 1, .encoded.file = SN_OPEN_FILE_NONE};
    }
    return sound;
}

static bool allocate_values(sn_sound* sound) {
    sn_samples* samples = &sound->samples;
    sound->values = sn_alloc(sound->context, samples->frame_count, samples->channel_count * sizeof(float));
    samples->values = sound->values;
    return sound->values;
}

static sn_status decode(sn_sound* sound, sn_decoder* decoder, float stream_above, sn_diagnostic* error) {
    sn_samples* samples = &sound->samples;
    if (sn_sound_get_duration(sound) > stream_above) {
        float first[2];
        samples->frame_count = sn_decoder_read(decoder, first, 1) > 0 ? samples->frame_count : 0;
    } else if (allocate_values(sound)) {
        samples->frame_count = sn_decoder_read(decoder, sound->values, samples->frame_count);
    } else {
        return sn_fail_memory(error);
    }
    return samples->frame_count > 0 ? SN_OK : SN_FAIL(error, SN_ERROR_BAD_SOUND, "the sound has no samples");
}

static sn_status keep_if_streamed(sn_sound* sound, sn_diagnostic* error) {
    sn_encoded* encoded = &sound->encoded;
    if (sound->values) {
        sn_file_close(&encoded->file);
        encoded->bytes = NULL;
    } else if (encoded->bytes) {
        sound->copy = sn_alloc(sound->context, encoded->file.size, 1);
        if (!sound->copy) {
            return sn_fail_memory(error);
        }
        encoded->bytes = memcpy(sound->copy, encoded->bytes, encoded->file.size);
    }
    return SN_OK;
}

// Takes over the file, even if it fails.
static sn_status load(sn_context* context, sn_encoded* encoded, const sn_sound_options* options,
                      sn_sound** sound, sn_diagnostic* error) {
    sn_sound* loaded = allocate_sound(context);
    if (!loaded) {
        sn_file_close(&encoded->file);
        return sn_fail_memory(error);
    }
    loaded->encoded = *encoded;
    sn_decoder* decoder = NULL;
    sn_sound_options chosen = SN_SOUND_OPTIONS_INIT;
    sn_status status = sn_options_read(&chosen, options, "sn_sound_options", error);
    if (status == SN_OK) {
        status = sn_decoder_open(context, &loaded->encoded, &decoder, &loaded->samples, error);
    }
    if (status == SN_OK) {
        status = decode(loaded, decoder, chosen.stream_above, error);
    }
    sn_decoder_close(decoder);
    if (status == SN_OK) {
        status = keep_if_streamed(loaded, error);
    }
    if (status != SN_OK) {
        sn_sound_release(loaded);
        return status;
    }
    *sound = loaded;
    return SN_OK;
}

sn_status sn_sound_load(sn_context* context, const char* path, const sn_sound_options* options,
                        sn_sound** sound, sn_diagnostic* error) {
    *sound = NULL;
    if (!path) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "there is no path to load a sound from");
    }
    sn_encoded encoded = {0};
    sn_status status = sn_file_open(path, &encoded.file, error);
    if (status == SN_OK) {
        status = load(context, &encoded, options, sound, error);
    }
    if (status != SN_OK) {
        sn_diagnostic_set_file(error, path);
    }
    return status;
}

sn_status sn_sound_load_memory(sn_context* context, const void* bytes, size_t byte_count,
                               const sn_sound_options* options, sn_sound** sound, sn_diagnostic* error) {
    *sound = NULL;
    if (!bytes) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "there are no bytes to load a sound from");
    }
    sn_encoded encoded = {SN_OPEN_FILE_NONE, bytes};
    encoded.file.size = byte_count;
    return load(context, &encoded, options, sound, error);
}

sn_status sn_sound_create(sn_context* context, const sn_samples* samples, sn_sound** sound,
                          sn_diagnostic* error) {
    *sound = NULL;
    if (!samples || !samples->values || samples->frame_count == 0) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the sound has no samples");
    }
    sn_status status = sn_samples_check(samples, SN_ERROR_INVALID_ARGUMENT, error);
    if (status != SN_OK) {
        return status;
    }
    sn_sound* created = allocate_sound(context);
    if (created) {
        created->samples = *samples;
    }
    if (!created || !allocate_values(created)) {
        sn_sound_release(created);
        return sn_fail_memory(error);
    }
    for (uint64_t i = 0; i < samples->frame_count * samples->channel_count; i++) {
        created->values[i] = sn_sample_tame(samples->values[i]);
    }
    *sound = created;
    return SN_OK;
}

void sn_sound_retain(const sn_sound* sound) {
    atomic_fetch_add(&((sn_sound*)sound)->reference_count, 1);
}

void sn_sound_release(const sn_sound* sound) {
    sn_sound* owned = (sn_sound*)sound;
    if (owned && atomic_fetch_sub(&owned->reference_count, 1) == 1) {
        sn_file_close(&owned->encoded.file);
        sn_free(owned->context, owned->copy);
        sn_free(owned->context, owned->values);
        sn_free(owned->context, owned);
    }
}

const sn_samples* sn_sound_get_samples(const sn_sound* sound) {
    return &sound->samples;
}

double sn_sound_get_duration(const sn_sound* sound) {
    return (double)sound->samples.frame_count / sound->samples.rate;
}

sn_status sn_sound_reader_open(const sn_sound* sound, sn_sound_reader* reader, sn_diagnostic* error) {
    *reader = (sn_sound_reader){0};
    if (!sound->values) {
        sn_samples format;
        sn_status status = sn_decoder_open(sound->context, &sound->encoded, &reader->decoder, &format, error);
        if (status != SN_OK) {
            return status;
        }
        if (format.channel_count != sound->samples.channel_count || format.rate != sound->samples.rate) {
            sn_sound_reader_close(reader);
            return SN_FAIL(error, SN_ERROR_BAD_SOUND, "the sound's file has changed since it was loaded");
        }
    }
    sn_sound_retain(sound);
    reader->sound = sound;
    return SN_OK;
}

void sn_sound_reader_close(sn_sound_reader* reader) {
    sn_decoder_close(reader->decoder);
    sn_sound_release(reader->sound);
    *reader = (sn_sound_reader){0};
}

void sn_sound_reader_seek(sn_sound_reader* reader, uint64_t frame) {
    uint64_t end = reader->sound->samples.frame_count;
    if (frame != reader->frame) {
        bool arrives = frame < end && (!reader->decoder || sn_decoder_seek(reader->decoder, frame));
        reader->frame = arrives ? frame : end;
    }
}

uint64_t sn_sound_reader_read(sn_sound_reader* reader, bool loop, float* values, uint64_t frame_count) {
    const sn_samples* samples = &reader->sound->samples;
    uint64_t done = 0;
    bool just_rewound = false; // a stream that then gives nothing has lost its file
    while (done < frame_count) {
        float* next = values + done * samples->channel_count;
        uint64_t count = SN_MIN(frame_count - done, samples->frame_count - reader->frame);
        if (reader->decoder) {
            count = sn_decoder_read(reader->decoder, next, count);
        } else {
            memcpy(next, samples->values + reader->frame * samples->channel_count,
                   count * samples->channel_count * sizeof(float));
        }
        if (count == 0 && (!loop || just_rewound)) {
            break;
        }
        reader->frame += count;
        done += count;
        just_rewound = count == 0;
        if (just_rewound) {
            sn_sound_reader_seek(reader, 0);
        }
    }
    return done;
}
