// Lua scripts: the script component, its limits, and a console. docs/scripting.md has what scripts can call.
#ifndef SINEW_SCRIPT_H
#define SINEW_SCRIPT_H

#include <sinew/builtin.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SN_ASSET_SCRIPT "script" ///< Lua source that compiles. It has no placeholder.

/// SN_COMPONENT_SCRIPT. It starts in the next step, and again whenever its file changes. What it prints
/// reaches the log as SN_WARNING_SCRIPT_OUTPUT, and why it stopped as SN_WARNING_SCRIPT_STOPPED.
typedef struct sn_script_component {
    sn_asset_id file;
    bool stopped; ///< An error or a limit sets it. Clearing it starts the script anew.
    uint64_t reserved[8];
} sn_script_component;

typedef struct sn_script_limits {
    size_t size;
    uint64_t instructions; ///< In one call of a script. What it asks of the engine counts as more.
    double seconds;        ///< Likewise, for instructions that are slow.
    uint64_t bytes;        ///< For one file, whatever entities run it; and again for all built meshes.
    uint32_t entities;     ///< Scripts add none to a world that has this many.
} sn_script_limits;

// clang-format off
#define SN_SCRIPT_LIMITS_INIT {sizeof(sn_script_limits), 5000000, 5.0, UINT64_C(64) << 20, 200000}
// clang-format on

SN_API sn_status sn_world_set_script_limits(sn_world* world, const sn_script_limits* limits,
                                            sn_diagnostic* error);

/// Runs Lua for a console, between steps, in the sandbox of scripts. `self`, which may be zero, is the global
/// of that name, and other globals last from line to line. `output` gets what the line printed and then the
/// values of an expression, each on a line, cut to `capacity`; after a failure, what it had printed by then.
SN_API sn_status sn_world_run_line(sn_world* world, sn_entity self, const char* line, char* output,
                                   size_t capacity, sn_diagnostic* error);

#ifdef __cplusplus
}
#endif

#endif
