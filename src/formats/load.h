// What the loaders of the formats have in common.
#pragma once

#include "model/builder.h"

#include <sinew/load.h>

// Lays the caller's options over the defaults, and clears `model`.
sn_status sn_load_read_arguments(bool has_document, const sn_load_options* given, sn_load_options* options,
                                 sn_model** model, sn_diagnostic* error);

// Tells the options' listener, if any, that `done` of the stage's `count` things are done.
void sn_load_report(const sn_load_options* options, sn_load_stage stage, uint32_t done, uint32_t count);

// An empty builder that adopts memory, with the options' limits and name.
sn_status sn_load_begin(sn_context* context, const sn_load_options* options, sn_builder** builder,
                        sn_diagnostic* error);

// Finishes the builder if reading went well, and destroys it in any case.
sn_status sn_load_end(sn_builder* builder, sn_status status, const sn_load_options* options, sn_model** model,
                      sn_diagnostic* error);

// Holds what the nodes draw against the limits, for the formats that do not count it as they go.
sn_status sn_load_check_instances(const sn_builder* builder, sn_diagnostic* error);

typedef struct sn_gltf_input {
    const void* bytes;
    size_t size;
    bool is_expendable; // the loader may write over the bytes
    uint32_t page_size; // JSON values to parse at a time, which changes no result; 0 for the usual number
} sn_gltf_input;

// Fills the builder from a .gltf or a .glb.
sn_status sn_gltf_read(sn_builder* builder, sn_gltf_input input, const sn_load_options* options,
                       sn_diagnostic* error);

// Fills the builder from one of forge-gpu's files and those that belong with it. An error names the file at
// fault.
bool sn_forge_recognize(const void* bytes, size_t size);
sn_status sn_forge_read(sn_builder* builder, const void* bytes, size_t size, const sn_load_options* options,
                        sn_diagnostic* error);
