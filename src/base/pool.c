// The built-in scheduler.
#include "base/pool.h"

void sn_pool_init(sn_pool* pool) {
    *pool = (sn_pool){
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .work_posted = PTHREAD_COND_INITIALIZER,
        .work_finished = PTHREAD_COND_INITIALIZER,
    };
}

// Called with the mutex held, which it lets go while a job runs.
static void run_posted_jobs(sn_pool* pool) {
    while (pool->next_index < pool->count) {
        uint32_t index = pool->next_index++;
        pthread_mutex_unlock(&pool->mutex);
        pool->job(pool->data, index);
        pthread_mutex_lock(&pool->mutex);
        if (--pool->unfinished == 0) {
            pthread_cond_signal(&pool->work_finished);
        }
    }
}

static void* work_until_stopped(void* user) {
    sn_pool* pool = user;
    pthread_mutex_lock(&pool->mutex);
    for (run_posted_jobs(pool); !pool->stopping; run_posted_jobs(pool)) {
        pthread_cond_wait(&pool->work_posted, &pool->mutex);
    }
    pthread_mutex_unlock(&pool->mutex);
    return NULL;
}

// A thread that cannot be started is no failure: the caller takes its share.
static void start_threads(sn_pool* pool, uint32_t wanted) {
    while (pool->started_count < wanted &&
           pthread_create(&pool->threads[pool->started_count], NULL, work_until_stopped, pool) == 0) {
        pool->started_count++;
    }
}

void sn_pool_run(void* user, void (*job)(void* data, uint32_t index), void* data, uint32_t count) {
    sn_pool* pool = user;
    pthread_mutex_lock(&pool->mutex);
    if (pool->busy) {
        pthread_mutex_unlock(&pool->mutex);
        for (uint32_t i = 0; i < count; i++) {
            job(data, i);
        }
        return;
    }

    pool->busy = true;
    pool->job = job;
    pool->data = data;
    pool->next_index = 0;
    pool->count = pool->unfinished = count;
    start_threads(pool, count - 1);
    pthread_cond_broadcast(&pool->work_posted);

    run_posted_jobs(pool);
    while (pool->unfinished > 0) {
        pthread_cond_wait(&pool->work_finished, &pool->mutex);
    }
    pool->busy = false;
    pthread_mutex_unlock(&pool->mutex);
}

void sn_pool_stop(sn_pool* pool) {
    pthread_mutex_lock(&pool->mutex);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->work_posted);
    pthread_mutex_unlock(&pool->mutex);
    for (uint32_t i = 0; i < pool->started_count; i++) {
        pthread_join(pool->threads[i], NULL);
    }
    pthread_cond_destroy(&pool->work_finished);
    pthread_cond_destroy(&pool->work_posted);
    pthread_mutex_destroy(&pool->mutex);
}
