// The context, and loops spread over its threads.
#include "base/context.h"

#include "base/diagnostic.h"
#include "base/memory.h"
#include "base/system.h"

#include <stdlib.h>

static void* heap_allocate(void* user, size_t size, size_t alignment) {
    (void)user;
    void* memory = NULL;
    if (posix_memalign(&memory, alignment, size) != 0) {
        return NULL;
    }
    sn_system_advise_large_pages(memory, size);
    return memory;
}

static void heap_release(void* user, void* memory, size_t size) {
    (void)user;
    (void)size;
    free(memory);
}

sn_status sn_context_create(const sn_context_options* options, sn_context** context, sn_diagnostic* error) {
    *context = NULL;
    sn_context_options chosen = SN_CONTEXT_OPTIONS_INIT;
    sn_status status = sn_options_read(&chosen, options, "sn_context_options", error);
    if (status != SN_OK) {
        return status;
    }
    if (!chosen.allocator.allocate != !chosen.allocator.release) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "an allocator needs both allocate and release");
    }
    if (!chosen.allocator.allocate) {
        chosen.allocator = (sn_allocator){heap_allocate, heap_release, NULL};
    }

    sn_context* made = chosen.allocator.allocate(chosen.allocator.user, sizeof *made, SN_ALIGNMENT);
    if (!made) {
        return sn_fail_memory(error);
    }
    uint32_t thread_count = chosen.thread_count ? chosen.thread_count : sn_system_get_processor_count();
    made->allocator = chosen.allocator;
    made->log = chosen.log;
    made->scheduler = chosen.scheduler.run ? chosen.scheduler : (sn_scheduler){sn_pool_run, &made->pool};
    made->thread_count = SN_MIN(thread_count, SN_MAX_THREADS);
    atomic_init(&made->live_bytes, 0);
    sn_pool_init(&made->pool);
    *context = made;
    return SN_OK;
}

void sn_context_destroy(sn_context* context) {
    if (context) {
        sn_pool_stop(&context->pool);
        context->allocator.release(context->allocator.user, context, sizeof *context);
    }
}

uint32_t sn_context_get_thread_count(const sn_context* context) {
    return context->thread_count;
}

size_t sn_context_get_live_bytes(const sn_context* context) {
    return atomic_load(&context->live_bytes);
}

typedef struct loop {
    sn_task* task;
    void* data;
    uint32_t count, grain;
    atomic_uint_least64_t next; // wide, because every worker steps once past the end
} loop;

static void take_ranges(void* data, uint32_t worker) {
    loop* shared = data;
    for (;;) {
        uint64_t begin = atomic_fetch_add_explicit(&shared->next, shared->grain, memory_order_relaxed);
        if (begin >= shared->count) {
            return;
        }
        uint64_t end = SN_MIN(begin + shared->grain, shared->count);
        shared->task(shared->data, (uint32_t)begin, (uint32_t)end, worker);
    }
}

void sn_context_parallel_for(sn_context* context, uint32_t count, uint32_t grain, sn_task* task, void* data) {
    loop shared = {.task = task, .data = data, .count = count, .grain = SN_MAX(grain, 1)};
    uint32_t range_count = count / shared.grain + (count % shared.grain != 0);
    uint32_t worker_count = SN_MIN(range_count, context->thread_count);
    if (worker_count > 1) {
        context->scheduler.run(context->scheduler.user, take_ranges, &shared, worker_count);
    } else {
        take_ranges(&shared, 0);
    }
}
