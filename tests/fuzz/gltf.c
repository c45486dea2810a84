// Fuzzes a whole load (GLB, JSON, URIs, extensions and validation), then poses, measures and extracts it.
#include "fuzz/model.h"

#include <string.h>

typedef struct input {
    const uint8_t* data;
    size_t size;
} input;

// A companion file holds the input itself, unless its name starts with "missing".
static sn_status open_companion(void* user, const char* path, const void** bytes, size_t* byte_count) {
    const input* in = user;
    *bytes = in->data;
    *byte_count = in->size;
    return strncmp(path, "missing", strlen("missing")) == 0 ? SN_ERROR_FILE_NOT_FOUND : SN_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    sn_context* context = fuzz_create_context();
    input in = {data, size};
    sn_load_options options = SN_LOAD_OPTIONS_INIT;
    options.reader = (sn_reader){.open = open_companion, .user = &in};
    sn_model_release(fuzz_load(context, data, size, options));
    fuzz_destroy_context(context);
    return 0;
}
