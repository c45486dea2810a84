// The glTF document, and the GLB file round it.
#pragma once

#include "pack.h"

#include <stdio.h>

// False if memory runs out or the stream fails.
bool sn_character_write_glb(FILE* stream, const character* panda, const pack* packed);
