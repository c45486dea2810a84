// Only a long document is read in pages. This reads a short one in tiny pages, to compare the results.
#pragma once

#include "base/table.h"
#include "formats/cooked/cooked.h"
#include "formats/load.h"

#include <stdlib.h>
#include <string.h>

#define TEST_NO_PAGES UINT32_MAX

typedef struct test_outcome {
    sn_diagnostic error;
    uint64_t hash; // of the content, and of the places of its warnings
} test_outcome;

static inline test_outcome test_load_in_pages(sn_context* context, const void* bytes, size_t size,
                                              const sn_limits* limits, uint32_t page_size) {
    sn_load_options options = SN_LOAD_OPTIONS_INIT;
    options.limits = *limits;
    test_outcome result = {0};
    sn_builder* builder;
    sn_status status = sn_load_begin(context, &options, &builder, &result.error);
    if (status == SN_OK) {
        void* copy = memcpy(malloc(SN_MAX(size, 1)), bytes, size);
        status = sn_gltf_read(builder, (sn_gltf_input){copy, size, true, page_size}, &options, &result.error);
        free(copy);
    }
    sn_model* model = NULL;
    sn_cooked_outline outline;
    if (sn_load_end(builder, status, &options, &model, &result.error) == SN_OK &&
        sn_cooked_measure(model, &outline, &result.error) == SN_OK) {
        result.hash = outline.content_hash;
        for (uint32_t i = 0; i < sn_model_get_counts(model)->warnings; i++) {
            const char* pointer = sn_model_get_warning(model, i)->pointer;
            result.hash = sn_hash(pointer, strlen(pointer), result.hash);
        }
    }
    sn_model_release(model);
    return result;
}
