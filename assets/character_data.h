// The built-in character: a GLB file, for sn_model_load_memory.
#pragma once

#include <stddef.h>

extern const unsigned char sn_character_glb[];
extern const size_t sn_character_glb_size;
