// The functions of libsndfile, loaded at run time.
#pragma once

#include "base/library.h"

#include <sndfile.h>

#define SN_SNDFILE_FUNCTIONS(X) \
    X(sf_open_virtual) X(sf_close) X(sf_error) X(sf_strerror) X(sf_seek) X(sf_readf_float) X(sf_writef_float)

typedef struct sn_sndfile {
    SN_SNDFILE_FUNCTIONS(SN_LIBRARY_MEMBER)
} sn_sndfile;

static inline sn_status sn_sndfile_load(sn_sndfile* functions, sn_diagnostic* error) {
    static const char* const names[] = {SN_SNDFILE_FUNCTIONS(SN_LIBRARY_NAME) NULL};
    return sn_library_load("libsndfile.so.1", names, functions, error);
}

// Where a seek that libsndfile asks for leads, or -1 if nowhere.
static inline sf_count_t sn_sndfile_locate(sf_count_t offset, int whence, sf_count_t place, sf_count_t size) {
    sf_count_t origin = whence == SF_SEEK_SET ? 0 : whence == SF_SEEK_CUR ? place : size;
    sf_count_t target;
    return __builtin_add_overflow(origin, offset, &target) || target < 0 ? -1 : target;
}
