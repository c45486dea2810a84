// An input of the forge target is these files in turn, each ended by the break. An empty one is absent.
#pragma once

static const char* const forge_seed_names[] = {"set.fscene", "set.fmesh",  "set.fmat",   "set.fskin",
                                               "set.fanim",  "set.fanims", "walk.fanim", "set_img0.png"};
static const char forge_seed_break[4] = {'\n', '=', '=', '\n'};
