// Images: fetched and measured in order on the loading thread, then decoded on all threads.
#include "formats/gltf/properties.h"
#include "formats/gltf/sources.h"
#include "formats/gltf/uri.h"
#include "formats/load.h"
#include "image/codec.h"

#include <stdio.h>

// What the builder allocates for an image that has no pixels.
#define CHECKERBOARD_BYTES (64 * 64 * 4)

typedef struct image_job {
    const sn_json_value* object;
    const sn_gltf_bytes* view; // may be NULL
    sn_gltf_source source;
    sn_image_file file; // no codec: there is nothing to decode
    sn_image image;     // no pixels: the builder makes a checkerboard
    sn_status status;   // of decoding
    char reason[124];
} image_job;

typedef struct image_batch {
    sn_context* context;
    const sn_load_options* options;
    image_job* jobs;
    sn_gltf_image_state* states;
    uint32_t count;
} image_batch;

static void report_unreadable(sn_gltf* gltf, const image_job* job, sn_status status, const char* reason) {
    if (status == SN_ERROR_OUT_OF_MEMORY || status == SN_ERROR_LIMIT) {
        sn_gltf_fail(gltf, job->object, status, "%s", reason);
        return;
    }
    const sn_json_value* uri = sn_gltf_find(gltf, job->object, "uri", SN_JSON_STRING);
    sn_text name = uri ? sn_json_get_string(&gltf->json, uri) : (sn_text){"", 0};
    name.length = sn_uri_is_data(name) ? 0 : name.length;
    sn_gltf_warn(gltf, job->object, SN_GLTF_IMAGE_UNREADABLE, "%.*s%s%s; a checkerboard stands in for it",
                 SN_GLTF_QUOTE(name), name.length > 0 ? ": " : "", reason);
}

static bool fetch(sn_gltf* gltf, image_job* job) {
    if (job->view) {
        job->source.bytes = *job->view;
        // Any number of images may share a view, and each costs time in proportion to it.
        return sn_gltf_charge(gltf, job->object, job->source.bytes.size);
    }
    const sn_json_value* uri = sn_gltf_find(gltf, job->object, "uri", SN_JSON_STRING);
    if (!uri) {
        sn_gltf_warn(gltf, job->object, SN_GLTF_IMAGE_MISSING,
                     "the image has neither a uri nor a bufferView; a checkerboard stands in for it");
        return false;
    }
    sn_diagnostic problem;
    sn_status status = sn_gltf_open_uri(gltf, uri, &job->source, &problem);
    if (status != SN_OK) {
        sn_gltf_warn(gltf, uri,
                     status == SN_ERROR_INVALID_VALUE ? SN_GLTF_IMAGE_UNREADABLE : SN_GLTF_IMAGE_MISSING,
                     "%s; a checkerboard stands in for the image", problem.message);
    }
    return status == SN_OK;
}

static void measure(sn_gltf* gltf, image_job* job) {
    sn_image_file file;
    sn_diagnostic problem;
    sn_status status = sn_image_file_open(job->source.bytes.start, job->source.bytes.size,
                                          &gltf->options.limits, &file, &problem);
    if (status == SN_ERROR_UNKNOWN_FORMAT || (status == SN_OK && file.codec->format != SN_PIXEL_RGBA8)) {
        status = SN_FAIL(&problem, SN_ERROR_UNKNOWN_FORMAT, "the image is not PNG, JPEG, WebP or KTX2");
    }
    if (status != SN_OK) {
        report_unreadable(gltf, job, status, problem.message);
        return;
    }
    const sn_json_value* mime_type = sn_gltf_find(gltf, job->object, "mimeType", SN_JSON_STRING);
    if (mime_type && sn_gltf_match(gltf, mime_type, &file.codec->mime_type, 1) == SN_NONE) {
        sn_gltf_warn(gltf, mime_type, SN_GLTF_WRONG_MIME_TYPE,
                     "the mimeType '%.*s' was ignored: the image is a %s",
                     SN_GLTF_QUOTE(sn_json_get_string(&gltf->json, mime_type)), file.codec->name);
    }
    sn_image shape = sn_image_file_describe(&file);
    sn_gltf_charge(gltf, job->object, sn_image_get_byte_count(&shape));
    job->file = file;
}

static void decode_images(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    const image_batch* batch = data;
    if (worker == 0) {
        sn_load_report(batch->options, SN_LOAD_IMAGES, begin, batch->count);
    }
    for (image_job* job = batch->jobs + begin; job < batch->jobs + end; job++) {
        sn_diagnostic problem;
        job->status =
            job->file.codec ? sn_image_file_decode(batch->context, &job->file, &job->image, &problem) : SN_OK;
        if (job->status != SN_OK) {
            snprintf(job->reason, sizeof job->reason, "%.*s", (int)sizeof job->reason - 1, problem.message);
        }
    }
}

static void make_white_pixel(sn_gltf* gltf, sn_image* image) {
    if (sn_image_allocate(gltf->context, SN_PIXEL_RGBA8, 1, 1, image, NULL) == SN_OK) {
        memset(image->pixels, UINT8_MAX, sn_image_get_byte_count(image));
    } else {
        sn_gltf_fail_memory(gltf);
    }
}

static void read_wanted_images(sn_gltf* gltf, image_batch* batch) {
    for (uint32_t i = 0; i < batch->count && sn_gltf_is_sound(gltf); i++) {
        if (batch->states[i] == SN_GLTF_WANTED && fetch(gltf, &batch->jobs[i])) {
            measure(gltf, &batch->jobs[i]);
        }
    }
    if (sn_gltf_is_sound(gltf)) {
        sn_context_parallel_for(gltf->context, batch->count, 1, decode_images, batch);
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        image_job* job = &batch->jobs[i];
        if (batch->states[i] == SN_GLTF_WANTED) {
            sn_gltf_close_source(gltf, &job->source);
            if (job->status != SN_OK) {
                report_unreadable(gltf, job, job->status, job->reason);
            }
            job->file.codec = NULL;
            batch->states[i] = job->image.pixels ? SN_GLTF_DECODED : SN_GLTF_FAILED;
        }
    }
}

// The builder takes the pixels even after a failure.
static void add_image(sn_gltf* gltf, image_job* job, sn_gltf_image_state state) {
    if (state == SN_GLTF_FAILED) {
        sn_gltf_charge(gltf, job->object, CHECKERBOARD_BYTES);
    } else if (state != SN_GLTF_DECODED) {
        make_white_pixel(gltf, &job->image);
    }
    sn_model_image image = SN_MODEL_IMAGE_INIT;
    SN_GLTF_READ_LABELS(gltf, job->object, image);
    image.image = job->image;
    sn_builder_add_image(gltf->builder, &image);
}

void sn_gltf_find_image_views(sn_gltf* gltf) {
    gltf->image_views =
        sn_gltf_alloc_scratch(gltf, gltf->collections[SN_GLTF_IMAGE].count, sizeof *gltf->image_views);
    sn_gltf_bytes* next = gltf->image_views;
    SN_GLTF_FOR_EACH (gltf, object, SN_GLTF_IMAGE) {
        uint32_t view = sn_gltf_get_index(gltf, object, "bufferView", SN_GLTF_VIEW);
        *next++ = view == SN_NONE ? (sn_gltf_bytes){0} : gltf->views[view].bytes;
    }
}

void sn_gltf_read_images(sn_gltf* gltf) {
    uint32_t count = gltf->collections[SN_GLTF_IMAGE].count;
    image_batch batch = {.context = gltf->context, .options = &gltf->options};
    batch.jobs = sn_gltf_alloc_scratch(gltf, count, sizeof *batch.jobs);
    batch.states = sn_gltf_alloc_scratch(gltf, count, sizeof *batch.states);
    SN_GLTF_FOR_EACH (gltf, object, SN_GLTF_IMAGE) {
        image_job* job = &batch.jobs[batch.count];
        job->object = object;
        job->view =
            sn_gltf_find(gltf, object, "bufferView", SN_JSON_NUMBER) ? &gltf->image_views[batch.count] : NULL;
        batch.count++;
    }
    sn_gltf_pass_over_sources(gltf, batch.states);
    sn_gltf_assign_sources(gltf, batch.states);
    // Each further round reads what textures fall back to.
    for (bool reading = !gltf->options.skip_images; reading;
         reading = sn_gltf_assign_sources(gltf, batch.states)) {
        read_wanted_images(gltf, &batch);
    }
    for (uint32_t i = 0; i < batch.count; i++) {
        add_image(gltf, &batch.jobs[i], batch.states[i]);
    }
}
