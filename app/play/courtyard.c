#include "play/courtyard.h"

#include "base/embedded.h"

#include <stdio.h>

extern const sn_embedded_file courtyard_files[];

sn_status mount_courtyard(sn_world* world, sn_diagnostic* error) {
    sn_status status = SN_OK;
    for (const sn_embedded_file* file = courtyard_files; status == SN_OK && file->name; file++) {
        char path[128];
        snprintf(path, sizeof path, COURTYARD_FOLDER "%s", file->name);
        status = sn_assets_mount(sn_world_get_assets(world), path, file->bytes, file->byte_count, error);
    }
    return status;
}
