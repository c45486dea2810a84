// The inside of a context, for the rest of this folder.
#pragma once

#include "base/pool.h"

#include <stdatomic.h>

struct sn_context {
    sn_allocator allocator;
    sn_log log;
    sn_scheduler scheduler;
    uint32_t thread_count;
    atomic_size_t live_bytes;
    sn_pool pool; // idle when the host schedules
};
