// examples/courtyard, which is compiled into the program.
#pragma once

#include <sinew/world.h>

#define COURTYARD_FOLDER SN_BUILTIN "courtyard/"
#define COURTYARD_WORLD COURTYARD_FOLDER "world.toml"

// Lets the world load COURTYARD_WORLD, and all that it names.
sn_status mount_courtyard(sn_world* world, sn_diagnostic* error);
