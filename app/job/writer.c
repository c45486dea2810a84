#include "job/writer.h"

#include "job/result.h"
#include "job/sheet.h"
#include "job/video.h"

#include "base/queue.h"

#include <string.h>

// Shots that wait for their files take at most about this much memory.
#define MOST_WAITING_BYTES (1u << 30)

enum {
    PICTURE_PIXEL_BYTES = 12, // with the encoder's working memory
    PASSES_PIXEL_BYTES = 80,
};

// One shot in the making. Its thread owns all below `is_busy` until the job is done.
typedef struct slot {
    sn_queue queue;
    sn_job job;
    const writer* writer;
    bool is_busy;
    shot shot;
    WebPData webp_frame;
    bool is_blank;
    uint32_t saved_passes; // a bit for each job_pass
    sn_status status;
    sn_diagnostic error;
} slot;

struct writer {
    const plan* plan;
    const job* job;
    sn_context* context;
    const char* stem;
    job_result* result;
    // What the colour goes into, unless each picture is a file.
    WebPMux* mux;
    sn_process ffmpeg;
    sn_image sheet;

    uint32_t slot_count, next_slot;
    slot slots[];
};

static bool has_one_color(const sn_image* picture) {
    const uint8_t* pixels = picture->pixels;
    return memcmp(pixels, pixels + 4, sn_image_get_byte_count(picture) - 4) == 0;
}

static bool saves_each_picture(const job* j) {
    return j->format == JOB_PNG && !j->shots.makes_sheet;
}

static void encode(void* data) {
    slot* s = data;
    const writer* w = s->writer;
    const job* j = w->job;
    s->is_blank = s->shot.is_empty || has_one_color(&s->shot.picture);
    s->saved_passes = 0;
    s->status = j->format == JOB_WEBP
                    ? webp_encode(&s->shot.picture, j->shots.quality, &s->webp_frame, &s->error)
                    : SN_OK;
    uint32_t wanted = j->shots.passes | (saves_each_picture(j) ? 1u << JOB_PASS_COLOR : 0);
    for (job_pass pass = 0; s->status == SN_OK && pass <= JOB_PASS_COLOR; pass++) {
        char path[SN_PATH_CAPACITY];
        if (wanted & 1u << pass) {
            s->status = job_name_file(j, w->stem, s->shot.moment, pass, path, &s->error);
            s->status =
                s->status == SN_OK ? shot_save(&s->shot, w->context, pass, path, &s->error) : s->status;
            s->saved_passes |= s->status == SN_OK ? 1u << pass : 0;
        }
    }
}

static sn_status save_whole(writer* w, job_moment moment, sn_diagnostic* error) {
    char path[SN_PATH_CAPACITY];
    sn_status status = job_name_file(w->job, w->stem, moment, JOB_PASS_COLOR, path, error);
    if (status == SN_OK) {
        status = w->sheet.pixels ? sn_image_save_png(w->context, &w->sheet, path, error)
                 : w->mux        ? webp_save(w->mux, path, error)
                                 : ffmpeg_save(&w->ffmpeg, w->context, path, error);
    }
    WebPMuxDelete(w->mux);
    w->mux = NULL;
    return status == SN_OK ? result_add_file(w->result, path, error) : status;
}

static sn_status join_whole(writer* w, const slot* s, sn_diagnostic* error) {
    job_moment moment = s->shot.moment;
    bool is_last = moment.frame + 1 == w->plan->frame_count;
    sn_status status = SN_OK;
    if (w->sheet.pixels) {
        sheet_paste(&w->sheet, &s->shot.picture, moment);
        is_last &= moment.take + 1 == w->plan->take_count;
    } else if (w->job->format == JOB_WEBP) {
        status = webp_add(&w->mux, s->webp_frame, moment.frame, w->plan->frame_rate, error);
    } else {
        status = ffmpeg_add(&w->ffmpeg, w->plan, &s->shot.picture, error);
    }
    return status == SN_OK && is_last ? save_whole(w, moment, error) : status;
}

// The picture comes first.
static sn_status list_files(const writer* w, const slot* s, sn_diagnostic* error) {
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && i <= JOB_PASS_COLOR; i++) {
        job_pass pass = i == 0 ? JOB_PASS_COLOR : i - 1;
        char path[SN_PATH_CAPACITY];
        if (s->saved_passes & 1u << pass) {
            status = job_name_file(w->job, w->stem, s->shot.moment, pass, path, error);
            status = status == SN_OK ? result_add_file(w->result, path, error) : status;
        }
    }
    return status;
}

// Waits for the slot and empties it. `status` is that of all before.
static sn_status collect(writer* w, slot* s, sn_status status, sn_diagnostic* error) {
    if (!s->is_busy) {
        return status;
    }
    if (w->slot_count > 1) {
        sn_queue_wait(&s->queue, &s->job);
    }
    w->result->picture_count++;
    w->result->blank_count += s->is_blank;
    sn_status listed = list_files(w, s, status == SN_OK ? error : NULL);
    status = status == SN_OK ? listed : status;
    if (status == SN_OK && s->status != SN_OK) {
        status = s->status;
        *error = s->error;
    }
    if (status == SN_OK && !saves_each_picture(w->job)) {
        status = join_whole(w, s, error);
    }
    shot_free(&s->shot, w->context);
    WebPDataClear(&s->webp_frame);
    s->is_busy = false;
    return status;
}

static uint32_t count_slots(const plan* p) {
    const job* j = p->job;
    uint64_t bytes = (uint64_t)j->stage.view.width * j->stage.view.height *
                     (j->shots.passes ? PASSES_PIXEL_BYTES : PICTURE_PIXEL_BYTES);
    uint64_t count = sn_context_get_thread_count(j->model.context) + 1;
    count = SN_MIN(count, MOST_WAITING_BYTES / bytes + 1);
    return (uint32_t)SN_MIN(count, (uint64_t)p->take_count * p->frame_count);
}

sn_status writer_create(const plan* p, const char* stem, job_result* result, writer** w,
                        sn_diagnostic* error) {
    sn_context* context = p->job->model.context;
    uint32_t slot_count = count_slots(p);
    writer* made = sn_alloc(context, 1, sizeof *made + slot_count * sizeof(slot));
    *w = made;
    if (!made) {
        return sn_fail_memory(error);
    }
    *made = (writer){p, p->job, context, stem, result, .slot_count = slot_count};
    for (uint32_t i = 0; i < slot_count; i++) {
        made->slots[i] = (slot){.writer = made};
        sn_queue_init(&made->slots[i].queue);
    }
    return p->job->shots.makes_sheet ? sheet_create(p, &made->sheet, error) : SN_OK;
}

sn_status writer_add(writer* w, shot* s, sn_diagnostic* error) {
    slot* next = &w->slots[w->next_slot];
    sn_status status = collect(w, next, SN_OK, error);
    if (status != SN_OK) {
        shot_free(s, w->context);
        return status;
    }
    w->next_slot = (w->next_slot + 1) % w->slot_count;
    next->is_busy = true;
    next->shot = *s;
    *s = (shot){0};
    if (w->slot_count > 1) {
        next->job = (sn_job){.run = encode, .data = next};
        sn_queue_push(&next->queue, &next->job);
    } else {
        encode(next);
    }
    return SN_OK;
}

sn_status writer_finish(writer* w, sn_status status, sn_diagnostic* error) {
    if (!w) {
        return status;
    }
    for (uint32_t i = 0; i < w->slot_count; i++) {
        slot* oldest = &w->slots[(w->next_slot + i) % w->slot_count];
        status = collect(w, oldest, status, error);
        sn_queue_stop(&oldest->queue);
    }
    if (w->ffmpeg.id) {
        ffmpeg_save(&w->ffmpeg, w->context, NULL, NULL);
    }
    WebPMuxDelete(w->mux);
    sn_image_free(w->context, &w->sheet);
    sn_free(w->context, w);
    return status;
}
