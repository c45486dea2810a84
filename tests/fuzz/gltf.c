// Fuzzes a whole load (GLB, JSON, URIs, extensions and validation), then poses, measures and extracts it.
// Read in tiny pages, the document must give the same model.
#include "fuzz/model.h"

#include "formats/pages.h"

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

// Of several faults, pages may change which is met first, but one in the syntax is always the one reported.
static void compare_page_sizes(sn_context* context, input in) {
    test_outcome whole = test_load_in_pages(context, in.data, in.size, &fuzz_limits, TEST_NO_PAGES);
    test_outcome paged =
        test_load_in_pages(context, in.data, in.size, &fuzz_limits, (uint32_t)(in.size % 15 + 1));
    fuzz_require((paged.error.code == SN_OK) == (whole.error.code == SN_OK) && paged.hash == whole.hash);
    fuzz_require(paged.error.line == whole.error.line && paged.error.column == whole.error.column);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    sn_context* context = fuzz_create_context();
    input in = {data, size};
    sn_load_options options = SN_LOAD_OPTIONS_INIT;
    options.reader = (sn_reader){.open = open_companion, .user = &in};
    sn_model_release(fuzz_load(context, data, size, options));
    compare_page_sizes(context, in);
    fuzz_destroy_context(context);
    return 0;
}
