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

// A level's cells are: its layout, its vertices and morph targets, its indices, its clusters' headers, and
// their words.
enum {
    LAYOUT_CELLS = 3,
    WORDS_PER_CELL = 4
};

static uint64_t count_cells(uint64_t word_count) {
    return (word_count + WORDS_PER_CELL - 1) / WORDS_PER_CELL;
}

// Says where the level's parts lie if it starts at cell `start`, and returns the cell after it.
static uint64_t place_level(const sn_primitive* primitive, const sn_level* level, uint64_t start,
                            sn_compiled_level* placed) {
    *placed = (sn_compiled_level){
        .index_count = level->index_count, .cluster_count = level->cluster_count, .error = level->error};
    uint64_t indices = start + LAYOUT_CELLS + sn_primitive_lay_out(primitive, level, &placed->layout);
    uint64_t headers = indices + count_cells(level->index_count);
    placed->layout.first_vertex = (uint32_t)start + LAYOUT_CELLS;
    placed->layout.first_morph += placed->layout.first_vertex;
    placed->first_index = (uint32_t)(indices * WORDS_PER_CELL);
    placed->first_cluster = (uint32_t)headers;
    uint64_t cluster_words =
        level->cluster_count > 0 ? (uint64_t)level->cluster_vertex_count + level->index_count / 3 : 0;
    return headers + level->cluster_count + count_cells(cluster_words);
}

// `staged` stands for the page's cells from `start` on. cluster.glsl reads what this writes.
static void write_level(const sn_primitive* primitive, const sn_level* level, const sn_compiled_level* placed,
                        sn_cell* staged, uint32_t start) {
    uint32_t layout_cell = placed->layout.first_vertex - LAYOUT_CELLS;
    uint32_t* words = staged->words;
    uint32_t start_word = start * WORDS_PER_CELL;
    memcpy(staged + (layout_cell - start), &placed->layout, sizeof placed->layout);
    sn_primitive_pack(primitive, level, &placed->layout, staged + (placed->layout.first_vertex - start));
    memcpy(words + (placed->first_index - start_word), level->indices, level->index_count * sizeof *words);

    uint32_t word = (placed->first_cluster + level->cluster_count) * WORDS_PER_CELL;
    for (uint32_t i = 0; i < level->cluster_count; i++) {
        const sn_cluster* cluster = &level->clusters[i];
        staged[placed->first_cluster - start + i] =
            (sn_cell){.words = {word, cluster->vertex_count, cluster->triangle_count, layout_cell}};
        memcpy(words + (word - start_word), level->cluster_vertices + cluster->first_vertex,
               cluster->vertex_count * sizeof *words);
        word += cluster->vertex_count;
        memcpy(words + (word - start_word), level->cluster_triangles + cluster->first_triangle,
               cluster->triangle_count * sizeof *words);
        word += cluster->triangle_count;
    }
}

static sn_status upload_detail(sn_renderer* renderer, const sn_primitive* primitive, const sn_detail* detail,
                               sn_compiled_primitive* compiled, sn_diagnostic* error) {
    uint64_t cell_count = 0;
    for (uint32_t i = 0; i < detail->level_count; i++) {
        cell_count = place_level(primitive, &detail->levels[i], cell_count, &compiled->levels[i]);
    }
    uint64_t bytes = cell_count * sizeof(sn_cell);
    uint64_t limit = SN_MIN(sn_gpu_get_info(renderer->gpu)->max_storage_bytes, UINT32_MAX);
    if (bytes > limit) {
        return SN_FAIL(error, SN_ERROR_LIMIT,
                       "a primitive of %u vertices and %u morph targets takes %llu MiB, more than the "
                       "device's limit of %llu MiB",
                       primitive->vertex_count, primitive->target_count,
                       (unsigned long long)(bytes >> 20) + 1, (unsigned long long)(limit >> 20));
    }
    sn_status status = take_room(renderer, bytes, compiled, error);
    if (status == SN_OK) {
        status = sn_renderer_stage(renderer, bytes, error);
    }
    if (status != SN_OK) {
        return status;
    }

    // Without staging memory, the submission reports the failure.
    sn_cell* staged =
        sn_gpu_write_buffer(renderer->gpu, compiled->page->buffer, compiled->range.offset, bytes);
    uint32_t start = (uint32_t)(compiled->range.offset / sizeof(sn_cell));
    uint64_t next = start;
    for (uint32_t i = 0; staged && i < detail->level_count; i++) {
        next = place_level(primitive, &detail->levels[i], next, &compiled->levels[i]);
        write_level(primitive, &detail->levels[i], &compiled->levels[i], staged, start);
    }
    renderer->stats.compiled_count++;
    return SN_OK;
}

sn_status sn_primitive_compile(sn_renderer* renderer, const sn_model* model, const sn_primitive* primitive,
                               sn_form form, sn_compiled_primitive** compiled, sn_diagnostic* error) {
    sn_detail detail = {.level_count = 1};
    detail.levels[0] = sn_primitive_get_own_level(primitive);
    sn_detail_options options = {
        .clusters =
            form == SN_FORM_CLUSTERED || (form == SN_FORM_LEVELS && sn_renderer_may_compute(renderer)),
        .coarser_levels = form == SN_FORM_LEVELS && renderer->options.lod_pixels > 0,
        .model = model,
    };
    sn_status status = sn_pace_take_turn(&renderer->pace);
    if (status == SN_OK && form != SN_FORM_OWN) {
        status = sn_pace_get_detail(&renderer->pace, primitive, options, &detail, error);
    }
    if (status != SN_OK) {
        return status;
    }
    *compiled = sn_alloc_zeroed(renderer->context, 1,
                                sizeof **compiled + detail.level_count * sizeof(sn_compiled_level));
    if (*compiled) {
        (*compiled)->use.made = renderer->preparation;
        (*compiled)->level_count = detail.level_count;
        renderer->stats.primitive_count++;
    }
    status =
        *compiled ? upload_detail(renderer, primitive, &detail, *compiled, error) : sn_fail_memory(error);
    sn_arena_free(&detail.arena);
    return status;
}

// The range can be given out again at once: a write to it is ordered after the frames that still read it.
void sn_primitive_drop(sn_renderer* renderer, sn_compiled_primitive** compiled) {
    sn_geometry_page* page = (*compiled)->page;
    if (page) {
        sn_ranges_give_back(&page->ranges, (*compiled)->range);
        free_page_if_empty(renderer, page);
    }
    sn_free(renderer->context, *compiled);
    *compiled = NULL;
    renderer->stats.primitive_count--;
}
