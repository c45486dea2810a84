// A queue of jobs with one thread.
#include "base/queue.h"

#include <math.h>
#include <time.h>

void sn_queue_init(sn_queue* queue) {
    *queue = (sn_queue){.mutex = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
}

static void* work_until_stopped(void* user) {
    sn_queue* queue = user;
    pthread_mutex_lock(&queue->mutex);
    while (queue->first || !queue->stopping) {
        sn_job* job = queue->first;
        if (!job) {
            pthread_cond_wait(&queue->changed, &queue->mutex);
            continue;
        }
        queue->first = job->next;
        pthread_mutex_unlock(&queue->mutex);
        job->run(job->data);
        pthread_mutex_lock(&queue->mutex);
        job->done = true;
        pthread_cond_broadcast(&queue->changed);
    }
    pthread_mutex_unlock(&queue->mutex);
    return NULL;
}

void sn_queue_stop(sn_queue* queue) {
    pthread_mutex_lock(&queue->mutex);
    queue->stopping = true;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->mutex);
    if (queue->started) {
        pthread_join(queue->thread, NULL);
    }
    pthread_cond_destroy(&queue->changed);
    pthread_mutex_destroy(&queue->mutex);
}

void sn_queue_push(sn_queue* queue, sn_job* job) {
    queue->started = queue->started || pthread_create(&queue->thread, NULL, work_until_stopped, queue) == 0;
    job->next = NULL;
    job->done = !queue->started;
    if (!queue->started) {
        job->run(job->data);
        return;
    }
    pthread_mutex_lock(&queue->mutex);
    *(queue->first ? &queue->last->next : &queue->first) = job;
    queue->last = job;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->mutex);
}

bool sn_queue_is_done(sn_queue* queue, const sn_job* job) {
    pthread_mutex_lock(&queue->mutex);
    bool done = job->done;
    pthread_mutex_unlock(&queue->mutex);
    return done;
}

void sn_queue_wait(sn_queue* queue, const sn_job* job) {
    pthread_mutex_lock(&queue->mutex);
    while (!job->done) {
        pthread_cond_wait(&queue->changed, &queue->mutex);
    }
    pthread_mutex_unlock(&queue->mutex);
}

bool sn_queue_wait_until(sn_queue* queue, const sn_job* job, double deadline) {
    double whole, fraction = modf(fmin(deadline, INT32_MAX), &whole);
    struct timespec end = {(time_t)whole, (long)(fraction * 1e9)};
    pthread_mutex_lock(&queue->mutex);
    for (int code = 0; !job->done && code == 0;) {
        code = pthread_cond_clockwait(&queue->changed, &queue->mutex, CLOCK_MONOTONIC, &end);
    }
    bool done = job->done;
    pthread_mutex_unlock(&queue->mutex);
    return done;
}

bool sn_queue_withdraw(sn_queue* queue, const sn_job* job) {
    pthread_mutex_lock(&queue->mutex);
    sn_job* previous = NULL;
    sn_job* at = queue->first;
    while (at && at != job) {
        previous = at;
        at = at->next;
    }
    if (at) {
        *(previous ? &previous->next : &queue->first) = at->next;
        queue->last = at->next ? queue->last : previous;
    }
    pthread_mutex_unlock(&queue->mutex);
    return at != NULL;
}
