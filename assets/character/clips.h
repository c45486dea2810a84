// The clips, all in place and looping.
#pragma once

#include "posture.h"

enum {
    CLIP_COUNT = 5,
    MAX_KEYS = 256,
};

// Evenly spaced keys, of which the last repeats the first.
typedef struct clip {
    const char* name;
    float duration;
    float speed; // metres a second at which to move the character, for its feet not to slide
    int key_count;
    posture keys[MAX_KEYS];
} clip;

void sn_clips_make(const skeleton* bones, const figure* shape, clip clips[CLIP_COUNT]);
