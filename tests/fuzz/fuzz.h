// What every fuzz target uses. A target aborts when the library breaks a promise.
#pragma once

#include <sinew/base.h>

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t* data,
                           size_t size); // NOLINT(readability-identifier-naming): libFuzzer's

// Small enough that no input takes long.
static const sn_limits fuzz_limits = {.json_depth = 32,
                                      .objects = 2000,
                                      .joints = 256,
                                      .morph_targets = 64,
                                      .image_side = 1024,
                                      .image_pixels = 1 << 16,
                                      .decoded_bytes = 2 << 20,
                                      .triangles = 20000};

static inline void fuzz_require(bool holds) {
    if (!holds) {
        abort();
    }
}

// With one thread, so that an input always takes the same path.
static inline sn_context* fuzz_create_context(void) {
    sn_context_options options = SN_CONTEXT_OPTIONS_INIT;
    options.thread_count = 1;
    sn_context* context;
    fuzz_require(sn_context_create(&options, &context, NULL) == SN_OK);
    return context;
}

static inline void fuzz_destroy_context(sn_context* context) {
    fuzz_require(sn_context_get_live_bytes(context) == 0);
    sn_context_destroy(context);
}
