#include "job/sheet.h"

#include <stb_easy_font.h>
#include <stdio.h>
#include <string.h>

enum {
    LINE_HEIGHT = 13, // in the font's pixels, as is the next
    TEXT_INSET = 3,
    CELL_PIXELS_PER_FONT_PIXEL = 128,
    LONGEST_LABEL = 100,
    MOST_STROKES = 16, // of one character
    MOST_PIXELS = 1 << 28,
};

static const uint8_t paper[4] = {24, 25, 28, 255}, ink[4] = {230, 230, 230, 255};

// As stb_easy_font writes it: one of a rectangle's four.
typedef struct corner {
    float x, y, z;
    uint8_t color[4];
} corner;

static uint32_t get_font_scale(uint32_t cell_height) {
    return SN_MAX(cell_height / CELL_PIXELS_PER_FONT_PIXEL, 1);
}

static uint32_t get_row_height(uint32_t cell_height) {
    return LINE_HEIGHT * get_font_scale(cell_height) + cell_height;
}

static uint8_t* get_pixel(const sn_image* image, uint32_t x, uint32_t y) {
    return (uint8_t*)image->pixels + 4 * ((size_t)y * image->width + x);
}

static void fill(sn_image* sheet, uint32_t left, uint32_t top, uint32_t right, uint32_t bottom,
                 const uint8_t color[4]) {
    for (uint32_t y = top; y < SN_MIN(bottom, sheet->height); y++) {
        for (uint32_t x = left; x < SN_MIN(right, sheet->width); x++) {
            memcpy(get_pixel(sheet, x, y), color, 4);
        }
    }
}

// The font has only ASCII.
static void write_label(sn_image* sheet, const char* text, uint32_t top, uint32_t scale) {
    float left = TEXT_INSET;
    for (const unsigned char* at = (const unsigned char*)text; *at; at++) {
        if ((*at & 0xc0) == 0x80) {
            continue; // the rest of a UTF-8 character
        }
        char letter[] = {*at >= ' ' && *at <= '~' ? (char)*at : '?', '\0'};
        corner strokes[MOST_STROKES][4];
        int count = stb_easy_font_print(left, TEXT_INSET, letter, NULL, strokes, sizeof strokes);
        for (int i = 0; i < count; i++) {
            corner first = strokes[i][0], last = strokes[i][2];
            fill(sheet, (uint32_t)first.x * scale, top + (uint32_t)first.y * scale, (uint32_t)last.x * scale,
                 top + (uint32_t)last.y * scale, ink);
        }
        left += (float)stb_easy_font_width(letter);
    }
}

sn_status sheet_create(const plan* p, sn_image* sheet, sn_diagnostic* error) {
    const sn_view* cell = &p->job->stage.view;
    uint32_t row_height = get_row_height(cell->height), scale = get_font_scale(cell->height);
    double width = (double)cell->width * p->frame_count, height = (double)row_height * p->take_count;
    if (width * height > MOST_PIXELS) {
        return SN_FAIL(error, SN_ERROR_LIMIT, "a sheet of %.0fx%.0f is too large; lower --size or --frames",
                       width, height);
    }
    const subject* model = &p->job->model;
    sn_status status =
        sn_image_allocate(model->context, SN_PIXEL_RGBA8, (uint32_t)width, (uint32_t)height, sheet, error);
    for (uint32_t take = 0; status == SN_OK && take < p->take_count; take++) {
        sn_clip_id id = plan_get_clip(p, take);
        const sn_clip* clip = sn_model_get_clip(model->model, id);
        char label[LONGEST_LABEL] = "Rest pose";
        if (clip) {
            snprintf(label, sizeof label, "%u  %.60s  %.3g s", id.index, clip->name, (double)clip->duration);
        }
        fill(sheet, 0, take * row_height, sheet->width, take * row_height + LINE_HEIGHT * scale, paper);
        write_label(sheet, label, take * row_height, scale);
    }
    return status;
}

void sheet_paste(sn_image* sheet, const sn_image* picture, job_moment moment) {
    uint32_t top = (moment.take + 1) * get_row_height(picture->height) - picture->height;
    for (uint32_t y = 0; y < picture->height; y++) {
        memcpy(get_pixel(sheet, moment.frame * picture->width, top + y), get_pixel(picture, 0, y),
               4 * (size_t)picture->width);
    }
}
