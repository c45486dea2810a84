// Clips from another file, in place of a model's own: --clips-from, and how its joints are matched.
#pragma once

#include "cli.h"

#include <sinew/load.h>

enum {
    DONOR_MAX_PAIRS = 256
};

typedef struct donor {
    const char* file;
    uint32_t method;                    // an sn_retarget_method
    const char* pairs[DONOR_MAX_PAIRS]; // each is "SOURCE=TARGET"
    uint32_t pair_count;
} donor;

void donor_add_options(donor* d, cli* line);

// With a file, replaces the model by one that has that file's clips. Otherwise it leaves the model alone.
exit_status donor_give_clips(const donor* d, sn_context* context, const sn_load_options* options,
                             sn_model** model);
