// Fuzzes the load of a whole forge-gpu set, from the first of its files that is there.
#include "fuzz/forge.h"

#include "base/memory.h"
#include "fuzz/model.h"

#include <string.h>

typedef struct part {
    uint8_t* bytes; // a copy, so that the sanitizer sees a read past its end
    size_t size;
} part;

static sn_status open_part(void* user, const char* path, const void** bytes, size_t* byte_count) {
    const part* parts = user;
    for (size_t i = 0; i < SN_COUNT_OF(forge_seed_names); i++) {
        if (strcmp(path, forge_seed_names[i]) == 0 && parts[i].bytes) {
            *bytes = parts[i].bytes;
            *byte_count = parts[i].size;
            return SN_OK;
        }
    }
    return SN_ERROR_FILE_NOT_FOUND;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    part parts[SN_COUNT_OF(forge_seed_names)] = {0};
    void* copies[SN_COUNT_OF(parts)] = {0};
    const part* first = NULL;
    for (size_t i = 0, at = 0; i < SN_COUNT_OF(parts) && at < size; i++) {
        const uint8_t* end = memmem(data + at, size - at, forge_seed_break, sizeof forge_seed_break);
        parts[i].size = end ? (size_t)(end - data) - at : size - at;
        if (parts[i].size > 0) {
            parts[i].bytes = copies[i] = malloc(parts[i].size);
            fuzz_require(parts[i].bytes != NULL);
            memcpy(parts[i].bytes, data + at, parts[i].size);
            first = first ? first : &parts[i];
        }
        at += parts[i].size + sizeof forge_seed_break;
    }
    if (first) {
        sn_context* context = fuzz_create_context();
        sn_load_options options = SN_LOAD_OPTIONS_INIT;
        options.name = forge_seed_names[first - parts];
        options.reader = (sn_reader){.open = open_part, .user = parts};
        sn_model_release(fuzz_load(context, first->bytes, first->size, options));
        fuzz_destroy_context(context);
    }
    for (size_t i = 0; i < SN_COUNT_OF(parts); i++) {
        free(copies[i]);
    }
    return 0;
}
