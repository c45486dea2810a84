// The steps of cooking.
#pragma once

#include "base/diagnostic.h"
#include "base/file.h"
#include "model/model.h"

#include <sinew/cook.h>

typedef struct sn_cook {
    sn_context* context;
    const sn_model* source;
    sn_cook_options options;
    // What will be written. It starts by borrowing all of the source's content, and a step points it to what
    // that step has made. It is not counted, so nothing may retain it.
    sn_model draft;
    sn_arena* arenas; // for what the steps make: one for each worker, the first also for the cooking thread
    sn_model* compressed; // has the draft's clips, once these are compressed
    sn_cook_report report;
} sn_cook;

// Welds and orders the vertices of triangle lists, and gives these their levels of detail and clusters.
sn_status sn_cook_geometry(sn_cook* cook, sn_diagnostic* error);

// Gives images their mip levels, and compresses them.
sn_status sn_cook_images(sn_cook* cook, sn_diagnostic* error);

// In place of the steps: writes the source as a set of forge-gpu's files.
sn_status sn_cook_forge(sn_cook* cook, const char* path, sn_diagnostic* error);

sn_status sn_cook_clips(sn_cook* cook, sn_diagnostic* error);

// Cooks to Sinew's format in memory. Free the file's bytes with sn_free.
sn_status sn_model_cook_to_memory(const sn_model* model, const sn_cook_options* options, sn_file* file,
                                  sn_diagnostic* error);
