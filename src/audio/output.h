// A device or a loopback of OpenAL Soft, with a fixed set of sources.
//
// Every source plays from a short queue of buffers, so sounds in memory and streamed ones go the same way,
// and nothing is kept of a sound once it has ended.
#pragma once

#include "audio/sound.h"

typedef struct sn_output sn_output;

typedef struct sn_listener {
    sn_vec3 position, forward, up;
    float gain;
} sn_listener;

// `options` are valid, and not for a silent mixer.
sn_status sn_output_open(sn_context* context, const sn_mixer_options* options, sn_output** output,
                         sn_diagnostic* error);
void sn_output_close(sn_output* output);

// The calls below go between these two, which leave a host's own use of OpenAL as it was. They accept NULL.
void sn_output_begin(sn_output* output);
void sn_output_end(sn_output* output);

bool sn_output_is_connected(sn_output* output);
void sn_output_set_listener(sn_output* output, const sn_listener* listener);
void sn_output_set_paused(sn_output* output, bool paused);

// `gain` stands in for that of `options`.
void sn_output_set_source(sn_output* output, uint32_t index, const sn_voice_options* options, float gain);

// Fills the source's queue and keeps it playing. False once it has played all that there is.
bool sn_output_feed(sn_output* output, uint32_t index, sn_sound_reader* reader, bool loop);

// Stops the source and empties its queue. Returns the frames that were queued but not heard.
uint64_t sn_output_flush(sn_output* output, uint32_t index);

// Mixes stereo frames of a loopback.
void sn_output_render(sn_output* output, float* values, uint32_t frame_count);
