// Meshopt streams in every mode and filter. An input is a byte of mode, one of filter, one of stride less
// one, two of count, and the stream.
#include "formats/meshopt/meshopt.h"

#include "fuzz/fuzz.h"

#define DESCRIPTION_SIZE 5
#define MOST_DECODED_BYTES 65536

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    if (size < DESCRIPTION_SIZE) {
        return 0;
    }
    sn_meshopt_stream stream = {.bytes = data + DESCRIPTION_SIZE,
                                .size = size - DESCRIPTION_SIZE,
                                .mode = (sn_meshopt_mode)(data[0] % (SN_MESHOPT_INDICES + 1)),
                                .filter = (sn_meshopt_filter)(data[1] % (SN_MESHOPT_COLOR + 1)),
                                .stride = data[2] + 1u,
                                .count = data[3] | (size_t)data[4] << 8};
    size_t decoded_size = stream.count * stream.stride;
    if (!sn_meshopt_check(&stream) && decoded_size <= MOST_DECODED_BYTES) {
        void* elements = malloc(decoded_size);
        if (elements) {
            sn_meshopt_decode(&stream, elements);
        }
        free(elements);
    }
    return 0;
}
