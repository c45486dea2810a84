// Writing sound files.
#include "audio/codec.h"
#include "audio/libsndfile.h"
#include "base/array.h"
#include "base/diagnostic.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum {
    BLOCK_FRAMES = 2048,
};

// The file, gathered in memory so that it can be written whole.
typedef struct draft {
    sn_context* context;
    SN_ARRAY(uint8_t) bytes;
    sf_count_t place;
    bool out_of_memory;
} draft;

static sf_count_t get_size(void* user) {
    return ((draft*)user)->bytes.count;
}

static sf_count_t get_place(void* user) {
    return ((draft*)user)->place;
}

static sf_count_t seek_bytes(sf_count_t offset, int whence, void* user) {
    draft* file = user;
    sf_count_t target = sn_sndfile_locate(offset, whence, file->place, get_size(user));
    if (target < 0 || target > get_size(user)) {
        return -1;
    }
    return file->place = target;
}

static sf_count_t write_bytes(const void* bytes, sf_count_t count, void* user) {
    draft* file = user;
    size_t size = (size_t)SN_MAX(file->place + count, get_size(user));
    if (!SN_ARRAY_RESIZE(file->context, file->bytes, size)) {
        file->out_of_memory = true;
        return 0;
    }
    if (count > 0) {
        memcpy(file->bytes.items + file->place, bytes, (size_t)count);
        file->place += count;
    }
    return count;
}

// 0 if the name has none of the endings.
static int choose_format(const char* path) {
    static const struct {
        const char* ending;
        int format;
    } formats[] = {
        {".wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16},
        {".flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16},
        {".ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS},
        {".mp3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III},
    };
    const char* ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < SN_COUNT_OF(formats); i++) {
        if (strcasecmp(ending, formats[i].ending) == 0) {
            return formats[i].format;
        }
    }
    return 0;
}

static bool write_frames(const sn_sndfile* library, SNDFILE* handle, const sn_samples* samples) {
    for (uint64_t first = 0; first < samples->frame_count; first += BLOCK_FRAMES) {
        float block[2 * BLOCK_FRAMES];
        uint64_t count = SN_MIN(samples->frame_count - first, BLOCK_FRAMES);
        const float* values = samples->values + first * samples->channel_count;
        for (uint64_t i = 0; i < count * samples->channel_count; i++) {
            block[i] = fminf(fmaxf(sn_sample_tame(values[i]), -1), 1); // integers would wrap around
        }
        if (library->sf_writef_float(handle, block, (sf_count_t)count) != (sf_count_t)count) {
            return false;
        }
    }
    return true;
}

static sn_status encode(const sn_samples* samples, int format, draft* file, sn_diagnostic* error) {
    sn_sndfile library;
    sn_status status = sn_sndfile_load(&library, error);
    if (status != SN_OK) {
        return status;
    }
    SF_VIRTUAL_IO io = {.get_filelen = get_size, .seek = seek_bytes, .write = write_bytes, .tell = get_place};
    SF_INFO info = {
        .samplerate = (int)samples->rate, .channels = (int)samples->channel_count, .format = format};
    SNDFILE* handle = library.sf_open_virtual(&io, SFM_WRITE, &info, file);
    if (!handle || !write_frames(&library, handle, samples)) {
        status =
            SN_FAIL(error, SN_ERROR_FILE_WRITE, "cannot encode the sound (%s)", library.sf_strerror(handle));
    }
    if (handle) {
        library.sf_close(handle);
    }
    return file->out_of_memory ? sn_fail_memory(error) : status;
}

sn_status sn_samples_save(sn_context* context, const sn_samples* samples, const char* path,
                          sn_diagnostic* error) {
    if (!samples || !path || (samples->frame_count > 0 && !samples->values)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "there are no samples, or no path to write them to");
    }
    int format = choose_format(path);
    sn_status status = format ? sn_samples_check(samples, SN_ERROR_INVALID_ARGUMENT, error)
                              : SN_FAIL(error, SN_ERROR_UNKNOWN_FORMAT,
                                        "the name of a sound file must end in .wav, .flac, .ogg or .mp3");
    draft file = {.context = context};
    if (status == SN_OK) {
        status = encode(samples, format, &file, error);
    }
    if (status == SN_OK) {
        status = sn_file_write(path, file.bytes.items, file.bytes.count, error);
    } else {
        sn_diagnostic_set_file(error, path);
    }
    sn_free(context, file.bytes.items);
    return status;
}
