// A crowd's members on the GPU: pages that each fit a binding, and uploads of the ranges that have changed.
#include "render/renderer.h"

#include <string.h>

enum {
    RANGES_PER_UPLOAD = 768, // at most
    RANGES_PER_COPY = 8,     // one thread cannot fill the bus
};

void sn_resident_crowd_free_pages(sn_renderer* renderer, sn_resident_crowd* resident) {
    for (sn_member_column column = 0; column < SN_COLUMN_COUNT; column++) {
        sn_resident_column* held = &resident->columns[column];
        for (uint32_t i = 0; i < held->pages.count; i++) {
            sn_gpu_destroy_buffer(renderer->gpu, held->pages.items[i]);
        }
        sn_free(renderer->context, held->pages.items);
        sn_free(renderer->context, held->range_revisions);
    }
    *resident = (sn_resident_crowd){
        .layout = resident->layout, .rig = resident->rig, .last_used = resident->last_used};
}

static sn_status create_pages(sn_renderer* renderer, sn_resident_crowd* resident, sn_member_column column,
                              sn_diagnostic* error) {
    sn_resident_column* held = &resident->columns[column];
    held->range_revisions =
        sn_alloc_zeroed(renderer->context, resident->capacity / SN_BLOCK_MEMBERS, sizeof(uint64_t));
    uint32_t page_members = renderer->crowds.page_members;
    if (!held->range_revisions ||
        !SN_ARRAY_RESERVE(renderer->context, held->pages, resident->capacity / page_members + 1)) {
        return sn_fail_memory(error);
    }
    sn_status status = SN_OK;
    for (uint64_t first = 0; status == SN_OK && first < resident->capacity; first += page_members) {
        uint64_t bytes = SN_MIN(resident->capacity - first, page_members) * sn_column_get_record_size(column);
        status = sn_gpu_create_buffer(renderer->gpu, bytes, &held->pages.items[held->pages.count], error);
        held->pages.count += status == SN_OK;
    }
    return status;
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
    sn_status status = create_pages(renderer, resident, SN_COLUMN_TRANSFORMS, error);
    return status == SN_OK ? create_pages(renderer, resident, SN_COLUMN_STATES, error) : status;
}

// One column of neighbouring ranges, which lie in one page.
typedef struct range_upload {
    const sn_members* members;
    sn_member_column column;
    uint32_t first, end;
    uint8_t* staged;
} range_upload;

static void copy_ranges(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const range_upload* upload = data;
    size_t size = sn_column_get_record_size(upload->column);
    for (uint32_t i = begin; i < end; i++) {
        uint32_t range = upload->first + i;
        memcpy(upload->staged + i * size * SN_BLOCK_MEMBERS,
               upload->members->ranges[range].blocks[upload->column]->records,
               sn_members_count_in_range(upload->members, range) * size);
    }
}

static sn_status upload_ranges(sn_renderer* renderer, const sn_resident_column* held, range_upload upload,
                               sn_diagnostic* error) {
    uint32_t page_ranges = renderer->crowds.page_members / SN_BLOCK_MEMBERS;
    uint32_t range_count = upload.end - upload.first;
    uint64_t size = sn_column_get_record_size(upload.column), range_bytes = size * SN_BLOCK_MEMBERS;
    uint64_t bytes =
        (range_count - 1) * range_bytes + sn_members_count_in_range(upload.members, upload.end - 1) * size;
    // Members are not content, and have a total of their own.
    sn_status status = sn_renderer_stage(renderer, 0, error);
    if (status != SN_OK) {
        return status;
    }
    renderer->staged_bytes += bytes;
    renderer->stats.uploaded_member_bytes += bytes;
    upload.staged = sn_gpu_write_buffer(renderer->gpu, held->pages.items[upload.first / page_ranges],
                                        upload.first % page_ranges * range_bytes, bytes);
    if (upload.staged) {
        sn_context_parallel_for(renderer->context, range_count, RANGES_PER_COPY, copy_ranges, &upload);
    }
    return SN_OK;
}

static sn_status update_column(sn_renderer* renderer, const sn_resident_column* held,
                               const sn_members* members, sn_member_column column, sn_diagnostic* error) {
    uint32_t range_count = sn_members_count_ranges(members->count);
    uint32_t page_ranges = renderer->crowds.page_members / SN_BLOCK_MEMBERS;
    sn_status status = SN_OK;
    for (uint32_t first = 0, end; status == SN_OK && first < range_count; first = SN_MAX(end, first + 1)) {
        uint32_t page_end = SN_MIN(first - first % page_ranges + page_ranges, range_count);
        uint32_t limit = SN_MIN(first + RANGES_PER_UPLOAD, page_end);
        for (end = first; end < limit && held->range_revisions[end] != members->ranges[end].revisions[column];
             end++) {
            held->range_revisions[end] = members->ranges[end].revisions[column];
        }
        if (end > first) {
            status = upload_ranges(renderer, held, (range_upload){members, column, first, .end = end}, error);
        }
    }
    return status;
}

sn_status sn_resident_crowd_update(sn_renderer* renderer, sn_resident_crowd* resident,
                                   const sn_members* members, sn_diagnostic* error) {
    if (resident->revision == members->revision) {
        return SN_OK;
    }
    sn_status status = fit_pages(renderer, resident, members->count, error);
    resident->written = renderer->preparation;
    resident->revision = members->revision;
    for (sn_member_column column = 0; status == SN_OK && column < SN_COLUMN_COUNT; column++) {
        status = update_column(renderer, &resident->columns[column], members, column, error);
    }
    return status;
}
