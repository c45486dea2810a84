// Sinew's own file: a model as it is in memory. src/cook decides what the model holds.
#pragma once

#include "formats/cooked/container.h"
#include "model/builder.h"

// What a section counts as in a report of sizes.
typedef enum sn_cooked_part {
    SN_PART_OTHER,
    SN_PART_PIXELS,
    SN_PART_GEOMETRY,
    SN_PART_LEVELS,
    SN_PART_CLIPS,
    SN_PART_COUNT,
} sn_cooked_part;

typedef struct sn_cooked_outline {
    uint64_t part_bytes[SN_PART_COUNT];
    uint64_t content_hash; // of all that would be written
} sn_cooked_outline;

// What writing would give, without making the file.
sn_status sn_cooked_measure(const sn_model* model, sn_cooked_outline* outline, sn_diagnostic* error);

// Free the file's bytes with sn_free.
sn_status sn_cooked_write(const sn_model* model, uint64_t recipe, sn_file* file, sn_cooked_outline* outline,
                          sn_diagnostic* error);

// Fills an empty builder from the file that its model holds.
sn_status sn_cooked_read(sn_builder* builder, bool skip_images, sn_diagnostic* error);
