// ffmpeg reads raw frames and writes to memory. It never sees a file's name, so no name can mean anything to
// it.
#include "job/video.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// Players assume BT.709 or BT.601 by a video's size unless it says which. Without the last flag, an odd width
// has its last colour mixed with what lies beyond the row.
#define TO_BT709 "scale=out_color_matrix=bt709:flags=accurate_rnd+full_chroma_inp"
#define BT709_TAGS "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1"

typedef struct argument_list {
    const char* items[48];
    size_t count;
    char size[32], rate[32], filter[256], loss[16];
} argument_list;

static void add_arguments(argument_list* list, const char* const* more) {
    while (*more) {
        list->items[list->count++] = *more++;
    }
}

#define ADD(list, ...) add_arguments(list, (const char*[]){__VA_ARGS__, NULL})

// Codecs count loss, from 0 up to `worst`.
static void set_loss(argument_list* list, uint32_t quality, double best, double worst) {
    snprintf(list->loss, sizeof list->loss, "%.0f", worst + (best - worst) * quality / 100);
}

// H.264 needs even sides, so an odd one gets its last row or column again.
static void add_mp4(argument_list* list, const job* j, const sn_image* picture) {
    uint32_t right = picture->width % 2, bottom = picture->height % 2;
    snprintf(list->filter, sizeof list->filter,
             "pad=iw+%u:ih+%u,fillborders=right=%u:bottom=%u:mode=smear,%s", right, bottom, right, bottom,
             TO_BT709);
    set_loss(list, j->shots.quality, 14, 45);
    ADD(list, "-vf", list->filter, "-c:v", "libx264", "-crf", list->loss, "-pix_fmt", "yuv420p", BT709_TAGS,
        "-movflags", "+faststart", "-f", "mp4");
}

static void add_webm(argument_list* list, const job* j) {
    bool has_alpha = j->stage.view.background == SN_BACKGROUND_TRANSPARENT;
    set_loss(list, j->shots.quality, 18, 63);
    ADD(list, "-vf", TO_BT709, "-c:v", "libvpx-vp9", "-crf", list->loss, "-b:v", "0", "-row-mt", "1",
        "-cpu-used", "4", "-pix_fmt", has_alpha ? "yuva420p" : "yuv420p", BT709_TAGS, "-f", "webm");
}

// One palette for the whole video, and a pattern that stands still, so that nothing flickers.
static void add_gif(argument_list* list) {
    ADD(list, "-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4", "-f", "gif");
}

static sn_status start(sn_process* ffmpeg, const plan* p, const sn_image* picture, sn_diagnostic* error) {
    const job* j = p->job;
    argument_list list = {0};
    snprintf(list.size, sizeof list.size, "%ux%u", picture->width, picture->height);
    snprintf(list.rate, sizeof list.rate, "%.0f/1000", fmin(fmax(1000 * p->frame_rate, 1), 1e9));
    ADD(&list, "ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "rgba", "-video_size", list.size,
        "-framerate", list.rate, "-i", "pipe:0");
    if (j->format == JOB_MP4) {
        add_mp4(&list, j, picture);
    } else if (j->format == JOB_WEBM) {
        add_webm(&list, j);
    } else {
        add_gif(&list);
    }
    // As a pipe it could not seek back to its header. "bitexact" leaves out what would differ between runs.
    ADD(&list, "-fflags", "+bitexact", "file:/dev/stdout");
    sn_status status = sn_process_start(list.items, ffmpeg, error);
    return status == SN_ERROR_FILE_NOT_FOUND
               ? SN_FAIL(error, SN_ERROR_FILE_NOT_FOUND,
                         "a .%s needs the program ffmpeg, which is not on the PATH; install it (apt install "
                         "ffmpeg), or write .webp or a sequence of .png",
                         job_get_extension(j))
               : status;
}

static sn_status finish(sn_process* ffmpeg, sn_context* context, bool has_failed, const char* path,
                        sn_diagnostic* error) {
    sn_process_result result;
    sn_status status = sn_process_finish(context, ffmpeg, &result, error);
    if (status == SN_OK && (has_failed || !result.succeeded || result.output.size == 0)) {
        const char* said =
            result.messages.size > 0 ? (const char*)result.messages.bytes : "it gave no reason";
        status = SN_FAIL(error, SN_ERROR_FILE_WRITE, "ffmpeg failed: %.*s", (int)strcspn(said, "\n"), said);
    }
    if (status == SN_OK && path) {
        status = sn_file_write(path, result.output.bytes, result.output.size, error);
    }
    sn_free(context, result.output.bytes);
    sn_free(context, result.messages.bytes);
    return status;
}

sn_status ffmpeg_add(sn_process* ffmpeg, const plan* p, const sn_image* picture, sn_diagnostic* error) {
    sn_status status = ffmpeg->id ? SN_OK : start(ffmpeg, p, picture, error);
    if (status == SN_OK && !sn_process_write(ffmpeg, picture->pixels, sn_image_get_byte_count(picture))) {
        return finish(ffmpeg, p->job->model.context, true, NULL, error);
    }
    return status;
}

sn_status ffmpeg_save(sn_process* ffmpeg, sn_context* context, const char* path, sn_diagnostic* error) {
    return finish(ffmpeg, context, false, path, error);
}

exit_status job_try_ffmpeg(job* j) {
    if (j->format == JOB_PNG || j->format == JOB_WEBP) {
        return EXIT_DONE;
    }
    uint32_t pixels[16 * 16] = {0};
    const sn_image picture = {.format = SN_PIXEL_RGBA8, .width = 16, .height = 16, .pixels = pixels};
    sn_process ffmpeg = {0};
    sn_diagnostic error;
    sn_status status = ffmpeg_add(&ffmpeg, &(plan){.job = j, .frame_rate = 1}, &picture, &error);
    status = status == SN_OK ? ffmpeg_save(&ffmpeg, j->model.context, NULL, &error) : status;
    return report_status(status, &error);
}
