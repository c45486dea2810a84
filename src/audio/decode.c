// Decoding sound files.
#include "audio/codec.h"
#include "audio/libsndfile.h"
#include "base/diagnostic.h"
#include "base/memory.h"

#include <string.h>

enum {
    MIN_RATE = 1000,
    MAX_RATE = 384000,
    BLOCK_VALUES = 4096, // at least one frame: libsndfile allows 1,024 channels
};

struct sn_decoder {
    sn_context* context;
    sn_sndfile library;
    SNDFILE* handle;
    SF_INFO info;
    const sn_encoded* encoded;
    sf_count_t place; // in bytes
};

sn_status sn_samples_check(const sn_samples* samples, sn_status code, sn_diagnostic* error) {
    if (samples->rate < MIN_RATE || samples->rate > MAX_RATE) {
        return SN_FAIL(error, code, "the sound has %u frames a second, and must have from %d to %d",
                       samples->rate, MIN_RATE, MAX_RATE);
    }
    if (samples->channel_count < 1 || samples->channel_count > 2) {
        return SN_FAIL(error, code, "the sound has %u channels, and must have 1 or 2",
                       samples->channel_count);
    }
    return SN_OK;
}

static sf_count_t get_size(void* user) {
    return (sf_count_t)((sn_decoder*)user)->encoded->file.size;
}

static sf_count_t get_place(void* user) {
    return ((sn_decoder*)user)->place;
}

static sf_count_t seek_bytes(sf_count_t offset, int whence, void* user) {
    sn_decoder* decoder = user;
    sf_count_t target = sn_sndfile_locate(offset, whence, decoder->place, get_size(user));
    decoder->place = target < 0 ? decoder->place : target;
    return target;
}

static sf_count_t read_bytes(void* bytes, sf_count_t count, void* user) {
    sn_decoder* decoder = user;
    const sn_encoded* encoded = decoder->encoded;
    count = SN_MIN(count, get_size(user) - decoder->place);
    if (count <= 0) {
        return 0;
    }
    if (encoded->bytes) {
        memcpy(bytes, encoded->bytes + decoder->place, (size_t)count);
    } else {
        count = (sf_count_t)sn_file_read_part(&encoded->file, (uint64_t)decoder->place, bytes, (size_t)count);
    }
    decoder->place += count;
    return count;
}

// Returns how many there were.
static uint64_t skip_frames(sn_decoder* decoder, uint64_t count) {
    float block[BLOCK_VALUES];
    uint64_t total = 0, got;
    while ((got = sn_decoder_read(decoder, block, SN_MIN(count - total, BLOCK_VALUES / 2))) > 0) {
        total += got;
    }
    return total;
}

static sn_status open_handle(sn_decoder* decoder, sn_diagnostic* error) {
    SF_VIRTUAL_IO io = {.get_filelen = get_size, .seek = seek_bytes, .read = read_bytes, .tell = get_place};
    decoder->place = 0;
    decoder->info = (SF_INFO){0};
    decoder->handle = decoder->library.sf_open_virtual(&io, SFM_READ, &decoder->info, decoder);
    if (decoder->handle) {
        return SN_OK;
    }
    if (decoder->library.sf_error(NULL) == SF_ERR_UNRECOGNISED_FORMAT) {
        return SN_FAIL(error, SN_ERROR_UNKNOWN_FORMAT, "this is not a WAV, Ogg, FLAC or MP3 file");
    }
    return SN_FAIL(error, SN_ERROR_BAD_SOUND, "the sound is damaged (%s)",
                   decoder->library.sf_strerror(NULL));
}

static sn_status start(sn_decoder* decoder, sn_samples* format, sn_diagnostic* error) {
    sn_status status = sn_sndfile_load(&decoder->library, error);
    if (status == SN_OK) {
        status = open_handle(decoder, error);
    }
    if (status != SN_OK) {
        return status;
    }
    const SF_INFO* info = &decoder->info;
    *format =
        (sn_samples){(uint32_t)info->samplerate, info->channels == 2 ? 2 : 1, (uint64_t)info->frames, NULL};
    status = sn_samples_check(format, SN_ERROR_BAD_SOUND, error);
    if (status == SN_OK && info->frames == SF_COUNT_MAX) { // it was written to a pipe, or cut short
        format->frame_count = skip_frames(decoder, UINT64_MAX);
        decoder->library.sf_close(decoder->handle); // such a file may not be able to seek
        status = open_handle(decoder, error);
    }
    return status;
}

sn_status sn_decoder_open(sn_context* context, const sn_encoded* encoded, sn_decoder** decoder,
                          sn_samples* format, sn_diagnostic* error) {
    *decoder = sn_alloc(context, 1, sizeof **decoder);
    if (!*decoder) {
        return sn_fail_memory(error);
    }
    **decoder = (sn_decoder){.context = context, .encoded = encoded};
    sn_status status = start(*decoder, format, error);
    if (status != SN_OK) {
        sn_decoder_close(*decoder);
        *decoder = NULL;
    }
    return status;
}

void sn_decoder_close(sn_decoder* decoder) {
    if (decoder) {
        if (decoder->handle) {
            decoder->library.sf_close(decoder->handle);
        }
        sn_free(decoder->context, decoder);
    }
}

uint64_t sn_decoder_read(sn_decoder* decoder, float* values, uint64_t frame_count) {
    uint64_t channels = (uint64_t)decoder->info.channels;
    uint64_t merged = channels == 2 ? 1 : channels; // into each value
    uint64_t done = 0;
    while (done < frame_count) {
        float block[BLOCK_VALUES];
        uint64_t wanted = SN_MIN(frame_count - done, BLOCK_VALUES / channels);
        sf_count_t got = decoder->library.sf_readf_float(decoder->handle, block, (sf_count_t)wanted);
        if (got <= 0) {
            break;
        }
        for (uint64_t first = 0; first < (uint64_t)got * channels; first += merged) {
            float sum = 0;
            for (uint64_t i = 0; i < merged; i++) {
                sum += sn_sample_tame(block[first + i]);
            }
            *values++ = sum / (float)merged;
        }
        done += (uint64_t)got;
    }
    return done;
}

bool sn_decoder_seek(sn_decoder* decoder, uint64_t frame) {
    // An MP3 frame borrows bits from earlier ones: after a jump, the decoder plays a gap and prints an error.
    bool jumps = (decoder->info.format & SF_FORMAT_TYPEMASK) != SF_FORMAT_MPEG;
    uint64_t skipped = jumps ? 0 : frame;
    return decoder->library.sf_seek(decoder->handle, (sf_count_t)(frame - skipped), SF_SEEK_SET) >= 0 &&
           skip_frames(decoder, skipped) == skipped;
}
