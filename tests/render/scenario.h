// The canvas in a real window.
#pragma once

#include "render/tile.h"

// Opens a window, and a renderer for it in white light. A `memory_limit` of 0 is none.
void scenario_open(uint64_t memory_limit);

// Gives the window this size. With no area, its surface reports none, as if it were minimised.
void scenario_resize(uint32_t width, uint32_t height);

// Handles the window's events and draws at its size, without waiting.
void scenario_draw(void);

// Checks that every frame that the window had room for was shown, and destroys the renderer and the window.
void scenario_close(void);
