// A crowd's members on the GPU: pages that each fit a binding, and uploads of the ranges that have changed.
#include "render/renderer.h"

#include <string.h>

enum {
    RANGES_PER_UPLOAD = 256, // at most
    RANGES_PER_COPY = 8,     // one thread cannot fill the bus
};

#define RANGE_BYTES (SN_BLOCK_MEMBERS * sizeof(sn_member_record))

void sn_resident_crowd_free_pages(sn_renderer* renderer, sn_resident_crowd* resident) {
    for (uint32_t i = 0; i < resident->pages.count; i++) {
        sn_gpu_destroy_buffer(renderer->gpu, resident->pages.items[i]);
    }
    sn_free(renderer->context, resident->pages.items);
    sn_free(renderer->context, resident->range_revisions);
    *resident = (sn_resident_crowd){
        .layout = resident->layout, .rig = resident->rig, .last_used = resident->last_used};
}

// A crowd that has grown is likely to grow again, so it gets an eighth more.
static sn_status fit_pages(sn_renderer* renderer, sn_resident_crowd* resident, uint32_t member_count,
                           sn_diagnostic* error) {
    uint64_t needed = (uint64_t)sn_members_count_ranges(member_count) * SN_BLOCK_MEMBERS;
    if (needed <= resident->capacity && needed >= resident->capacity / 4) {
        return SN_OK;
    }
    bool has_grown = resident->capacity > 0 && needed > resident->capacity;
    sn_resident_crowd_free_pages(renderer, resident);
    resident->capacity = sn_align_up(has_grown ? needed + needed / 8 : needed, SN_BLOCK_MEMBERS);
    resident->range_revisions =
        sn_alloc_zeroed(renderer->context, resident->capacity / SN_BLOCK_MEMBERS, sizeof(uint64_t));
    uint32_t page_members = renderer->crowds.page_members;
    if (!resident->range_revisions ||
        !SN_ARRAY_RESERVE(renderer->context, resident->pages, resident->capacity / page_members + 1)) {
        return sn_fail_memory(error);
    }
    sn_status status = SN_OK;
    for (uint64_t first = 0; status == SN_OK && first < resident->capacity; first += page_members) {
        uint64_t bytes = SN_MIN(resident->capacity - first, page_members) * sizeof(sn_member_record);
        status =
            sn_gpu_create_buffer(renderer->gpu, bytes, &resident->pages.items[resident->pages.count], error);
        resident->pages.count += status == SN_OK;
    }
    return status;
}

typedef struct range_copy {
    const sn_members* members;
    uint32_t first_range;
    uint8_t* staged;
} range_copy;

static void copy_ranges(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const range_copy* job = data;
    for (uint32_t i = begin; i < end; i++) {
        uint32_t range = job->first_range + i;
        memcpy(job->staged + i * RANGE_BYTES, job->members->ranges[range].block->records,
               sn_members_count_in_range(job->members, range) * sizeof(sn_member_record));
    }
}

// The ranges lie in one page.
static sn_status upload_ranges(sn_renderer* renderer, const sn_resident_crowd* resident,
                               const sn_members* members, uint32_t first, uint32_t end,
                               sn_diagnostic* error) {
    uint32_t page_ranges = renderer->crowds.page_members / SN_BLOCK_MEMBERS;
    uint64_t bytes = (end - 1 - first) * RANGE_BYTES +
                     sn_members_count_in_range(members, end - 1) * sizeof(sn_member_record);
    // Members are not content, and have a total of their own.
    sn_status status = sn_renderer_stage(renderer, 0, error);
    if (status != SN_OK) {
        return status;
    }
    renderer->staged_bytes += bytes;
    renderer->stats.uploaded_member_bytes += bytes;
    range_copy job = {members, first,
                      sn_gpu_write_buffer(renderer->gpu, resident->pages.items[first / page_ranges],
                                          first % page_ranges * RANGE_BYTES, bytes)};
    if (job.staged) {
        sn_context_parallel_for(renderer->context, end - first, RANGES_PER_COPY, copy_ranges, &job);
    }
    return SN_OK;
}

sn_status sn_resident_crowd_update(sn_renderer* renderer, sn_resident_crowd* resident,
                                   const sn_members* members, sn_diagnostic* error) {
    if (resident->revision == members->revision) {
        return SN_OK;
    }
    sn_status status = fit_pages(renderer, resident, members->count, error);
    resident->written = renderer->preparation;
    resident->revision = members->revision;

    uint32_t range_count = sn_members_count_ranges(members->count);
    uint32_t page_ranges = renderer->crowds.page_members / SN_BLOCK_MEMBERS;
    for (uint32_t first = 0, end; status == SN_OK && first < range_count; first = SN_MAX(end, first + 1)) {
        uint32_t page_end = SN_MIN(first - first % page_ranges + page_ranges, range_count);
        uint32_t limit = SN_MIN(first + RANGES_PER_UPLOAD, page_end);
        for (end = first; end < limit && resident->range_revisions[end] != members->ranges[end].revision;
             end++) {
            resident->range_revisions[end] = members->ranges[end].revision;
        }
        status = end > first ? upload_ranges(renderer, resident, members, first, end, error) : SN_OK;
    }
    return status;
}
