// The clock, memory, the processors and single threads.
#include "base/system.h"

#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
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

static uint64_t find_kibibytes(const char* status, const char* label) {
    const char* line = strstr(status, label);
    return line ? strtoull(line + strlen(label), NULL, 10) : 0;
}

sn_resident_memory sn_system_get_resident_memory(void) {
    char status[8192] = "";
    int descriptor = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        ssize_t length = read(descriptor, status, sizeof status - 1);
        status[length > 0 ? length : 0] = '\0';
        close(descriptor);
    }
    return (sn_resident_memory){1024 * find_kibibytes(status, "\nVmRSS:"),
                                1024 * find_kibibytes(status, "\nVmHWM:")};
}

bool sn_system_restart_resident_peak(void) {
#if defined(__GLIBC__)
    malloc_trim(0);
#endif
    int descriptor = open("/proc/self/clear_refs", O_WRONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    bool restarted = write(descriptor, "5", 1) == 1; // see proc(5)
    close(descriptor);
    return restarted;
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
