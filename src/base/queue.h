// Jobs that run one after another on a thread of their own, which starts when first needed.
#pragma once

#include <sinew/base.h>

#include <pthread.h>

// The caller's memory. Once pushed, leave it alone until it is known to be done.
typedef struct sn_job {
    void (*run)(void* data);
    void* data;
    struct sn_job* next;
    bool done;
} sn_job;

typedef struct sn_queue {
    pthread_mutex_t mutex; // guards all below, and the jobs' `next` and `done`
    pthread_cond_t changed;
    sn_job *first, *last;
    bool started, stopping;
    pthread_t thread;
} sn_queue;

void sn_queue_init(sn_queue* queue);

// Finishes the jobs that have been pushed.
void sn_queue_stop(sn_queue* queue);

// If no thread can be had, the job runs at once.
void sn_queue_push(sn_queue* queue, sn_job* job);

bool sn_queue_is_done(sn_queue* queue, const sn_job* job);
void sn_queue_wait(sn_queue* queue, const sn_job* job);

// The same, but no longer than until sn_clock_get_seconds is at `deadline`. True if the job is done.
bool sn_queue_wait_until(sn_queue* queue, const sn_job* job, double deadline);

// Takes a job out of the queue. False if it has begun, or is done.
bool sn_queue_withdraw(sn_queue* queue, const sn_job* job);
