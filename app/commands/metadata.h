// Listing a model's XMP packets, for sinew info.
#pragma once

#include "base/json_writer.h"

#include <sinew/model.h>

// As the member "metadata".
void write_metadata(sn_json_writer* json, const sn_model* model);
void print_metadata(const sn_model* model);
