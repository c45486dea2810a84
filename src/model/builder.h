// The builder's side door for loaders, which decode straight into the model's memory.
#pragma once

#include "base/diagnostic.h"
#include "model/model.h"

#include <sinew/builder.h>

typedef enum sn_omitted {
    SN_OMITTED_PRIMITIVE,
    SN_OMITTED_CHANNEL,
} sn_omitted;

// A part of the file that a loader left out, so that later parts are still reported at their own places.
typedef struct sn_omission {
    sn_omitted kind;
    uint32_t owner;       // the mesh or the clip
    uint32_t kept_before; // how many of the owner's parts were kept before it
} sn_omission;

struct sn_builder {
    sn_context* context;
    sn_model* model;
    // Set by a loader: add calls then copy nothing. Arrays and strings must come from model->arena and
    // pixels from sn_alloc; the model owns pixels from the add call on, even if that fails. Finishing may
    // write to the arrays (it normalises weights and rotation keys), so share one only among uses of one
    // kind.
    bool adopts_memory;
    // Set by the loader of cooked files, whose arrays are read-only: finishing then verifies what it would
    // otherwise repair or generate.
    bool is_finished;
    sn_limits limits;
    const char* file;      // for diagnostics; may be NULL
    sn_diagnostic failure; // the first add call that failed; SN_OK if none has
    uint32_t warned_codes; // a bit for each code that sn_builder_warn has kept
    SN_ARRAY(sn_omission) omissions;
};

void sn_builder_note_omission(sn_builder* builder, sn_omission omission);

// Keeps and logs the first warning of each code that it is given, and drops the rest. Those of
// sn_builder_warn_each do not count.
void sn_builder_warn(sn_builder* builder, sn_status code, const char* pointer, const char* format, ...)
    SN_PRINTF(4, 5);

// Keeps and logs a warning, unless 64 of its code are kept already. For cases that each need the user's
// attention, such as missing files.
void sn_builder_warn_each(sn_builder* builder, sn_status code, const char* pointer, const char* format, ...)
    SN_PRINTF(4, 5);
