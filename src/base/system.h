// What the machine offers.
#pragma once

#include <sinew/base.h>

#include <pthread.h>

// Seconds on a clock that never goes back.
double sn_clock_get_seconds(void);

// Processors that this process may run on.
uint32_t sn_system_get_processor_count(void);

// Asks for a large new block to be backed by large pages, which are far cheaper to touch for the first time.
void sn_system_advise_large_pages(void* memory, size_t size);

// The process's memory that is in RAM, in bytes. Both are 0 where the system does not tell.
typedef struct sn_resident_memory {
    uint64_t now, peak;
} sn_resident_memory;

sn_resident_memory sn_system_get_resident_memory(void);

// For measuring: gives the C heap's free pages back, and lowers the peak to what is left. False if it cannot.
bool sn_system_restart_resident_peak(void);

// Runs `function` on a thread of its own, or at once if no thread can be had. sn_thread_join waits for it.
typedef struct sn_thread {
    void (*function)(void* data);
    void* data;
    bool running;
    pthread_t handle;
} sn_thread;

void sn_thread_start(sn_thread* thread, void (*function)(void* data), void* data);
void sn_thread_join(sn_thread* thread);
