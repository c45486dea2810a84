// What loading keeps for saving.
#pragma once

#include "world/files/document.h"
#include "world/world.h"

// A table, or an array of them: what a component, or a later version, might have written.
bool sn_toml_is_tables(const sn_toml* node);

// Gives each entity of `list` its remnants, and `of_file` the rest. False if memory ran out.
bool sn_remnants_keep(sn_world* world, const sn_document* document, const sn_toml* list,
                      const sn_entity* entities, sn_remnants* of_file);
