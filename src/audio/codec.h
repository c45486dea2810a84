// Sound files, through libsndfile.
#pragma once

#include <sinew/audio.h>

#include "base/file.h"

typedef struct sn_encoded {
    sn_open_file file;    // only its size, if there are `bytes`
    const uint8_t* bytes; // NULL: read the file
} sn_encoded;

// Reads one file from front to back, as one or two channels.
typedef struct sn_decoder sn_decoder;

// `encoded` must outlive the decoder; several may share it. `format` gets all but `values`.
sn_status sn_decoder_open(sn_context* context, const sn_encoded* encoded, sn_decoder** decoder,
                          sn_samples* format, sn_diagnostic* error);
void sn_decoder_close(sn_decoder* decoder);

// Returns the frames read, which are fewer only where the file ends or is damaged.
uint64_t sn_decoder_read(sn_decoder* decoder, float* values, uint64_t frame_count);
bool sn_decoder_seek(sn_decoder* decoder, uint64_t frame);

// Fails with `code` unless the rate and the channels are ones that can be played.
sn_status sn_samples_check(const sn_samples* samples, sn_status code, sn_diagnostic* error);

// One NaN or infinity would silence a mixer's filters for good.
static inline float sn_sample_tame(float value) {
    return value >= -16 && value <= 16 ? value : 0;
}
