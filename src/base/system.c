// The clock, the processors and single threads.
#include "base/system.h"

#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

double sn_clock_get_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void sn_system_advise_large_pages(void* memory, size_t size) {
    const size_t page = 2 << 20;
    if (size >= 2 * page) {
        size_t lead = -(uintptr_t)memory % page;
        madvise((char*)memory + lead, (size - lead) / page * page,
                MADV_HUGEPAGE); // a refusal costs only speed
    }
}

uint32_t sn_system_get_processor_count(void) {
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                     : sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

static void* run_thread(void* user) {
    sn_thread* thread = user;
    thread->function(thread->data);
    return NULL;
}

void sn_thread_start(sn_thread* thread, void (*function)(void* data), void* data) {
    *thread = (sn_thread){.function = function, .data = data};
    thread->running = pthread_create(&thread->handle, NULL, run_thread, thread) == 0;
    if (!thread->running) {
        function(data);
    }
}

void sn_thread_join(sn_thread* thread) {
    if (thread->running) {
        pthread_join(thread->handle, NULL);
        thread->running = false;
    }
}
