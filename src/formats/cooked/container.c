// Checking and sealing the outside of a cooked file.
#include "formats/cooked/container.h"

#include "base/diagnostic.h"
#include "base/memory.h"
#include "base/table.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "cooked files are used in place");
_Static_assert(sizeof(sn_cooked_header) == 64 && sizeof(sn_section) == 32, "these are the file's layout");

enum {
    CHUNK_BYTES = 1 << 20,
    CHUNKS_PER_JOB = 2, // fewer are hashed before another thread would have woken
};

size_t sn_cooked_measure_front(uint32_t section_count) {
    return sn_align_up(sizeof(sn_cooked_header) + section_count * sizeof(sn_section), SN_COOKED_ALIGNMENT);
}

bool sn_cooked_recognize(const void* bytes, size_t size) {
    return size > 1 && memcmp(bytes, SN_COOKED_SIGNATURE, SN_MIN(size, strlen("\x89SINEW"))) == 0;
}

static bool has_table(const sn_file* file) {
    const sn_cooked_header* header = sn_cooked_get_header(file);
    return file->size >= sizeof *header && header->section_count <= SN_COOKED_MOST_SECTIONS &&
           file->size >= sn_cooked_measure_front(header->section_count);
}

static uint64_t compute_front_checksum(const sn_file* file) {
    uint32_t count = sn_cooked_get_header(file)->section_count;
    size_t start = offsetof(sn_cooked_header, file_size);
    return sn_hash(file->bytes + start, sn_cooked_measure_front(count) - start, count);
}

static sn_status check_header(const sn_file* file, sn_diagnostic* error) {
    const sn_cooked_header* header = sn_cooked_get_header(file);
    if (file->size < sizeof *header) {
        return SN_FAIL(error, SN_ERROR_TRUNCATED,
                       "the cooked file is cut short, after %zu bytes of its header", file->size);
    }
    if (memcmp(header->signature, SN_COOKED_SIGNATURE, sizeof header->signature) != 0) {
        return SN_FAIL(
            error, SN_ERROR_CORRUPT,
            "the cooked file's signature is corrupt, as when line ends are converted in a transfer");
    }
    if (header->version > SN_COOKED_VERSION) {
        return SN_FAIL(error, SN_ERROR_UNSUPPORTED_VERSION,
                       "the cooked file is of format version %u, newer than the %d that this Sinew reads; "
                       "update Sinew or cook it again",
                       header->version, SN_COOKED_VERSION);
    }
    bool is_plausible = header->version > 0 && header->section_count <= SN_COOKED_MOST_SECTIONS;
    bool is_sound = is_plausible && has_table(file) && header->checksum == compute_front_checksum(file);
    if (is_plausible && header->file_size > file->size && (is_sound || !has_table(file))) {
        return SN_FAIL(error, SN_ERROR_TRUNCATED,
                       "the cooked file is cut short: it has %zu of its %" PRIu64 " bytes", file->size,
                       header->file_size);
    }
    if (!is_sound) {
        return SN_FAIL(error, SN_ERROR_CORRUPT, "the cooked file's header is corrupt: its checksum is wrong");
    }
    if (header->file_size < file->size) {
        return SN_FAIL(error, SN_ERROR_CORRUPT,
                       "the cooked file is corrupt: %" PRIu64 " bytes follow its end",
                       file->size - header->file_size);
    }
    return SN_OK;
}

// How many sections follow one another within the file. Since none overlap, no byte is hashed twice.
static uint32_t count_placed_sections(const sn_file* file, uint64_t* end) {
    uint32_t count = sn_cooked_get_header(file)->section_count;
    *end = sn_cooked_measure_front(count);
    for (uint32_t i = 0; i < count; i++) {
        const sn_section* section = &sn_cooked_get_sections(file)[i];
        if (section->offset != *end || section->size == 0 || section->size % SN_COOKED_ALIGNMENT != 0 ||
            section->size > file->size - *end) {
            return i;
        }
        *end += section->size;
    }
    return count;
}

sn_status sn_cooked_check_front(const sn_file* file, sn_diagnostic* error) {
    sn_status status = check_header(file, error);
    uint64_t end;
    if (status == SN_OK && (count_placed_sections(file, &end) < sn_cooked_get_header(file)->section_count ||
                            end != file->size)) {
        return SN_FAIL(error, SN_ERROR_CORRUPT,
                       "the cooked file is corrupt: its sections do not follow one another to its end");
    }
    return status;
}

typedef struct hash_job {
    const uint8_t* bytes;
    size_t size;
    atomic_uint_least64_t sum;
} hash_job;

static void hash_chunks(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    hash_job* job = data;
    for (size_t chunk = begin; chunk < end; chunk++) {
        size_t start = chunk * CHUNK_BYTES;
        atomic_fetch_add(&job->sum,
                         sn_hash(job->bytes + start, SN_MIN(job->size - start, CHUNK_BYTES), chunk));
    }
}

uint64_t sn_cooked_compute_checksum(sn_context* context, const sn_file* file, const sn_section* section) {
    hash_job job = {.bytes = file->bytes + section->offset, .size = section->size};
    uint32_t chunk_count = (uint32_t)(sn_align_up(section->size, CHUNK_BYTES) / CHUNK_BYTES);
    sn_context_parallel_for(context, chunk_count, CHUNKS_PER_JOB, hash_chunks, &job);
    return job.sum;
}

void sn_cooked_seal(sn_context* context, const sn_file* file) {
    if (!has_table(file)) {
        return;
    }
    uint64_t end;
    sn_section* sections = sn_cooked_get_sections(file);
    for (uint32_t i = count_placed_sections(file, &end); i-- > 0;) {
        sections[i].checksum = sn_cooked_compute_checksum(context, file, &sections[i]);
    }
    sn_cooked_get_header(file)->checksum = compute_front_checksum(file);
}

bool sn_cooked_is_current(sn_context* context, const char* path, uint64_t recipe) {
    sn_held_file held;
    if (sn_file_hold(context, path, sn_cooked_recognize, &held, NULL) != SN_OK) {
        return false;
    }
    const sn_file* file = &held.content;
    bool is_current =
        sn_cooked_check_front(file, NULL) == SN_OK && sn_cooked_get_header(file)->recipe == recipe;
    for (uint32_t i = 0; is_current && i < sn_cooked_get_header(file)->section_count; i++) {
        const sn_section* section = &sn_cooked_get_sections(file)[i];
        is_current = sn_cooked_compute_checksum(context, file, section) == section->checksum;
    }
    sn_file_let_go(context, &held);
    return is_current;
}
