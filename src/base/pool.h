// The built-in scheduler: a fixed set of threads that serves one caller at a time.
#pragma once

#include <sinew/base.h>

#include <pthread.h>

#define SN_MAX_THREADS 256

typedef struct sn_pool {
    pthread_mutex_t mutex; // guards all below
    pthread_cond_t work_posted, work_finished;
    void (*job)(void* data, uint32_t index);
    void* data;
    uint32_t next_index, count, unfinished;
    bool busy, stopping;
    uint32_t started_count;
    pthread_t threads[SN_MAX_THREADS];
} sn_pool;

void sn_pool_init(sn_pool* pool);
void sn_pool_stop(sn_pool* pool);

// An sn_scheduler's `run`, whose `user` is the pool. While the pool is busy, a second or nested call does its
// work on its own thread.
void sn_pool_run(void* user, void (*job)(void* data, uint32_t index), void* data, uint32_t count);
