// A world's state as JSON.
#pragma once

#include "report.h"

#include <sinew/world.h>

// A `path` of "-" is standard output.
exit_status write_state(sn_world* world, const char* path);
