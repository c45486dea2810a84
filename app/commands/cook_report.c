// What sinew cook says of one model: sizes, and the errors that it measured.
#include "commands/cook.h"

#include <inttypes.h>

size_text format_size(uint64_t bytes) {
    size_text size;
    if (bytes < 1 << 10) {
        snprintf(size.text, sizeof size.text, "%" PRIu64 " B", bytes);
    } else if (bytes < 1 << 20) {
        snprintf(size.text, sizeof size.text, "%.1f KiB", (double)bytes / (1 << 10));
    } else {
        snprintf(size.text, sizeof size.text, "%.1f MiB", (double)bytes / (1 << 20));
    }
    return size;
}

// Starts a line, unless there is nothing of the kind.
static bool print_sizes(const char* part, uint64_t source, uint64_t cooked) {
    if (cooked > 0) {
        printf("%-9s %11s %11s", part, source > 0 ? format_size(source).text : "", format_size(cooked).text);
    }
    return cooked > 0;
}

static void print_image_loss(const sn_model* model, const sn_cook_report* report) {
    const sn_model_image* worst = sn_model_get_image(model, report->worst_image);
    if (!worst) {
        printf("   exact\n");
        return;
    }
    printf("   %u compressed; the worst, image %u%s%s, has a PSNR of %.1f dB; no byte is off by over %u\n",
           report->compressed_images, report->worst_image.index, worst->name[0] ? " " : "",
           make_safe(worst->name).text, report->image_psnr, report->max_texel_error);
}

// Splines in forge-gpu's files are not exact, and have had a warning.
static void print_clip_loss(sn_cook_format format, const sn_cook_report* report) {
    if (report->compressed_clips == 0) {
        printf("   %s\n", format == SN_COOK_FORGE ? "not compressed" : "exact");
        return;
    }
    printf("   %u compressed; no vertex is off by over %.2g%% of the model's diagonal\n",
           report->compressed_clips, 100 * report->clip_error);
}

void print_cook_report(const cook_request* request, const char* output, const sn_cook_report* report) {
    const sn_cook_sizes *source = &report->source, *cooked = &report->cooked;
    printf("%s\n%-9s %11s %11s\n", make_safe(output).text, "", "as loaded", "cooked");
    if (print_sizes("geometry", source->geometry, cooked->geometry)) {
        printf("   %" PRIu64 " vertices, from %" PRIu64 "\n", report->cooked_vertices,
               report->source_vertices);
    }
    if (print_sizes("levels", source->levels, cooked->levels)) {
        printf("   up to %u a primitive; the coarsest are within %.2g%% of its diagonal\n",
               report->most_levels, 100 * report->level_error);
    }
    if (print_sizes("images", source->images, cooked->images)) {
        print_image_loss(request->subject.model, report);
    }
    if (print_sizes("clips", source->clips, cooked->clips)) {
        print_clip_loss(request->options.format, report);
    }
    print_sizes("total", source->total, cooked->total);
    printf("\n");
}

static void write_sizes(sn_json_writer* json, const char* key, const sn_cook_sizes* sizes) {
    sn_json_begin_object(json, key);
    sn_json_write_integer(json, "geometry", (int64_t)sizes->geometry);
    sn_json_write_integer(json, "levels", (int64_t)sizes->levels);
    sn_json_write_integer(json, "images", (int64_t)sizes->images);
    sn_json_write_integer(json, "clips", (int64_t)sizes->clips);
    sn_json_write_integer(json, "total", (int64_t)sizes->total);
    sn_json_end_object(json);
}

void write_cook_report(sn_json_writer* json, const sn_cook_report* report) {
    write_sizes(json, "source_bytes", &report->source);
    write_sizes(json, "cooked_bytes", &report->cooked);
    sn_json_write_integer(json, "source_vertices", (int64_t)report->source_vertices);
    sn_json_write_integer(json, "cooked_vertices", (int64_t)report->cooked_vertices);
    sn_json_write_integer(json, "most_levels", report->most_levels);
    sn_json_write_float(json, "level_error", report->level_error);
    sn_json_write_integer(json, "compressed_images", report->compressed_images);
    sn_json_write_integer(json, "max_texel_error", report->max_texel_error);
    sn_json_write_integer(json, "compressed_clips", report->compressed_clips);
    sn_json_write_float(json, "clip_error", report->clip_error);
    if (report->worst_image.index != SN_NONE) {
        sn_json_write_integer(json, "worst_image", report->worst_image.index);
        sn_json_write_float(json, "image_psnr", report->image_psnr);
    }
}
