// Models that differ from another only in their clips, and share all else with it.
#pragma once

#include "model/model.h"

// It starts with the warnings of `base`, which it keeps alive, and with no clips.
sn_status sn_model_derive(const sn_model* base, sn_model** model, sn_diagnostic* error);

// These are for a model that is not shared yet, and return false if memory ran out. A clip must be as the
// builder would have left it, and point only into the model's arena or its base.
bool sn_derived_add_clip(sn_model* model, const sn_clip* clip);
bool sn_derived_add_warning(sn_model* model, const sn_diagnostic* warning);
