// Reading a sound as it plays, whether it is in memory or streamed.
#pragma once

#include "audio/codec.h"

typedef struct sn_sound_reader {
    const sn_sound* sound; // retained; NULL once closed
    sn_decoder* decoder;   // NULL unless it is streamed
    uint64_t frame;        // the next to be read
} sn_sound_reader;

sn_status sn_sound_reader_open(const sn_sound* sound, sn_sound_reader* reader, sn_diagnostic* error);
void sn_sound_reader_close(sn_sound_reader* reader);

// A stream that cannot get there ends.
void sn_sound_reader_seek(sn_sound_reader* reader, uint64_t frame);

// Returns the frames read, which are fewer only at the end. With `loop` it goes on from the start.
uint64_t sn_sound_reader_read(sn_sound_reader* reader, bool loop, float* values, uint64_t frame_count);
