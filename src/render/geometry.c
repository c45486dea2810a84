// Primitives on the GPU, packed into a few large buffers.
#include "render/renderer.h"

#include <string.h>

// Each new page is as large as all before it together, within these bounds.
#define SMALLEST_PAGE (1u << 20)
#define LARGEST_PAGE (128u << 20)

static void free_page(sn_renderer* renderer, sn_geometry_page* page) {
    sn_gpu_destroy_buffer(renderer->gpu, page->buffer);
    sn_ranges_free(&page->ranges);
    sn_free(renderer->context, page);
}

static sn_status add_page(sn_renderer* renderer, uint64_t needed, sn_diagnostic* error) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < renderer->pages.count; i++) {
        total += renderer->pages.items[i]->size;
    }
    sn_geometry_page* page = sn_alloc_zeroed(renderer->context, 1, sizeof *page);
    if (!page) {
        return sn_fail_memory(error);
    }
    page->size = SN_MAX(needed, SN_MIN(SN_MAX(total, SMALLEST_PAGE), LARGEST_PAGE));
    sn_status status = sn_ranges_init(&page->ranges, renderer->context, page->size)
                           ? sn_gpu_create_buffer(renderer->gpu, page->size, &page->buffer, error)
                           : sn_fail_memory(error);
    if (status == SN_OK && !SN_ARRAY_PUSH(renderer->context, renderer->pages, page)) {
        status = sn_fail_memory(error);
    }
    if (status != SN_OK) {
        free_page(renderer, page);
    }
    return status;
}

static void free_page_if_empty(sn_renderer* renderer, sn_geometry_page* page) {
    for (uint32_t i = 0; page->ranges.taken_count == 0 && i < renderer->pages.count; i++) {
        if (renderer->pages.items[i] == page) {
            renderer->pages.items[i] = renderer->pages.items[--renderer->pages.count];
            free_page(renderer, page);
            return;
        }
    }
}

static sn_status take_room(sn_renderer* renderer, uint64_t bytes, sn_compiled_primitive* compiled,
                           sn_diagnostic* error) {
    // The last turn finds a page that was made to fit.
    for (uint32_t i = 0;; i++) {
        sn_status status = i < renderer->pages.count ? SN_OK : add_page(renderer, bytes, error);
        if (status != SN_OK) {
            return status;
        }
        sn_geometry_page* page = renderer->pages.items[i];
        status = sn_ranges_take(&page->ranges, bytes, sizeof(sn_cell), &compiled->range);
        if (status == SN_OK) {
            compiled->page = page;
            return SN_OK;
        }
        if (status == SN_ERROR_OUT_OF_MEMORY) {
            free_page_if_empty(renderer, page);
            return sn_fail_memory(error);
        }
    }
}

sn_status sn_primitive_compile(sn_renderer* renderer, const sn_primitive* primitive,
                               sn_compiled_primitive* compiled, sn_diagnostic* error) {
    sn_vertex_layout layout;
    uint64_t cell_count = sn_primitive_lay_out(primitive, &layout);
    size_t index_bytes = primitive->index_count * sizeof(uint32_t);
    uint64_t bytes = cell_count * sizeof(sn_cell) + sn_align_up(index_bytes, sizeof(sn_cell));
    uint64_t limit = SN_MIN(sn_gpu_get_info(renderer->gpu)->max_storage_bytes, UINT32_MAX);
    if (bytes > limit) {
        return SN_FAIL(error, SN_ERROR_LIMIT,
                       "a primitive of %u vertices and %u morph targets takes %llu MiB, more than the "
                       "device's limit of %llu MiB",
                       primitive->vertex_count, primitive->target_count,
                       (unsigned long long)(bytes >> 20) + 1, (unsigned long long)(limit >> 20));
    }
    sn_status status = take_room(renderer, bytes, compiled, error);
    if (status != SN_OK) {
        return status;
    }
    renderer->stats.primitive_count++;
    status = sn_renderer_stage(renderer, bytes, error);
    if (status != SN_OK) {
        return status;
    }

    // Without staging memory, the submission reports the failure.
    sn_cell* cells =
        sn_gpu_write_buffer(renderer->gpu, compiled->page->buffer, compiled->range.offset, bytes);
    if (cells) {
        sn_primitive_pack(primitive, &layout, cells);
        memcpy(cells + cell_count, primitive->indices, index_bytes);
    }
    layout.first_vertex = (uint32_t)(compiled->range.offset / sizeof(sn_cell));
    layout.first_morph += layout.first_vertex;
    compiled->layout = layout;
    compiled->first_index =
        (uint32_t)((layout.first_vertex + cell_count) * sizeof(sn_cell) / sizeof(uint32_t));
    compiled->index_count = primitive->index_count;
    renderer->stats.compiled_count++;
    return SN_OK;
}

// The range can be given out again at once: a write to it is ordered after the frames that still read it.
void sn_primitive_drop(sn_renderer* renderer, sn_compiled_primitive* compiled) {
    if (compiled->page) {
        sn_ranges_give_back(&compiled->page->ranges, compiled->range);
        free_page_if_empty(renderer, compiled->page);
        compiled->page = NULL;
        renderer->stats.primitive_count--;
    }
}
