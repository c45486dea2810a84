// How the examples give up. A game would carry on instead.
#pragma once

#include <sinew/sinew.h>

#include <stdio.h>
#include <stdlib.h>

static sn_diagnostic error;

// For a call that was given &error.
static inline void check(sn_status status) {
    if (status != SN_OK) {
        char text[1024];
        fprintf(stderr, "%s\n", sn_diagnostic_format(&error, text, sizeof text));
        exit(1);
    }
}

static inline void check_usage(bool is_right, const char* usage) {
    if (!is_right) {
        fprintf(stderr, "usage: %s\n", usage);
        exit(2);
    }
}
