// sinew render's sequences, videos and contact sheets.
#include "app/shell.h"

#include "base/memory.h"

#include <stdio.h>
#include <webp/demux.h>

#define RENDER "sinew render models/slide.gltf --variant Red --msaa 1 --tonemap none --background '#000000' "

// The mean column of what is not black within some rows. Nothing may touch the sides.
static double find_column(const sn_image* picture, uint32_t left, uint32_t top, uint32_t width,
                          uint32_t height) {
    double sum = 0, count = 0;
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            if (((const uint32_t*)picture->pixels)[(top + y) * picture->width + left + x] & 0xffffff) {
                assert_true(x > 0 && x + 1 < width);
                sum += x;
                count++;
            }
        }
    }
    assert_true(count > 0);
    return sum / count;
}

static const uint32_t* load_frame(shell* sh, uint32_t frame) {
    char name[32];
    snprintf(name, sizeof name, "new/s%02u-x.png", frame);
    return shell_load_picture(sh, name, 63, 31);
}

static void check_webp(shell* sh, uint32_t frame_count, double frame_rate) {
    sn_file file;
    assert_ok(sh->fixture, sn_file_read(sh->fixture->context, "s.webp", &file, &sh->fixture->error));
    WebPAnimDecoder* decoder = WebPAnimDecoderNew(&(WebPData){file.bytes, file.size}, NULL);
    assert_non_null(decoder);
    for (uint32_t i = 0; i < frame_count; i++) {
        uint8_t* pixels;
        int end_ms;
        assert_true(WebPAnimDecoderGetNext(decoder, &pixels, &end_ms));
        assert_near(end_ms, 1000 * (i + 1) / frame_rate, 0.5);
        assert_memory_equal(pixels, load_frame(sh, i), (size_t)4 * 63 * 31);
    }
    assert_false(WebPAnimDecoderHasMoreFrames(decoder));
    WebPAnimDecoderDelete(decoder);
    sn_free(sh->fixture->context, file.bytes);
}

static void a_sequence_and_a_webp_hold_the_whole_clip_in_order(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, RENDER "--size 63x31 --fps 3 --threads 2 -o 'new/s##-x.png' && ls new | wc -l");
    assert_string_equal((const char*)sh->out.bytes, "6\n");
    double last = 0;
    for (uint32_t i = 0; i < 6; i++) {
        load_frame(sh, i);
        double column = find_column(&sh->picture, 0, 0, 63, 31);
        assert_true(column > last + 2);
        last = column;
    }
    shell_run(sh, 0, RENDER "--size 63x31 --frames 6 --quality 100 --backend opengl -o s.webp");
    shell_run(sh, 0, RENDER "--size 63x31 --duration 2 --frames 6 --backend opengl -o new/s%%02d-x.png");
    check_webp(sh, 6, 3);
}

static void ffmpeg_takes_any_name_and_any_size(void** state) {
    shell* sh = *state;
    const char* cases[][2] = {{"gif", "33,17,4\n"}, {"mp4", "34,18,4\n"}, {"webm", "33,17,4\n"}};
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        shell_run(sh, 0,
                  "name='-a:b %%d;$(c)|é.%s' && " RENDER
                  "--size 33x17 --fps 2 --background '#c04020' \"--output=$name\" && "
                  "mv -- \"$name\" video && ffprobe -v error -count_frames -of csv=p=0 "
                  "-show_entries stream=width,height,nb_read_frames video",
                  cases[i][0]);
        assert_string_equal((const char*)sh->out.bytes, cases[i][1]);
        shell_run(sh, 0, "ffmpeg -v error -y -i video -frames:v 1 first.png");
        shell_load_picture(sh, "first.png", i == 1 ? 34 : 33, i == 1 ? 18 : 17);
        const uint8_t* corner =
            (const uint8_t*)sh->picture.pixels + sn_image_get_byte_count(&sh->picture) - 4;
        assert_vec3_near(sn_vec3_make(corner[0], corner[1], corner[2]), 0xc0, 0x40, 0x20, 8);
    }
}

static void a_missing_or_failing_ffmpeg_leaves_the_old_video(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "mkdir bin && ln -s \"$(command -v sinew)\" bin && echo old >a.mp4");
    shell_refuse(sh, 1, "PATH=bin " RENDER "--size 8x8 -o a.mp4", "needs the program ffmpeg");
    shell_run(sh, 0, "printf '#!/bin/sh\\necho no codec >&2; exit 1' >bin/ffmpeg && chmod +x bin/ffmpeg");
    shell_refuse(sh, 1, "PATH=bin " RENDER "--size 256x256 -o a.mp4", "ffmpeg failed: no codec");
    shell_run(sh, 0, "cat a.mp4");
    assert_string_equal((const char*)sh->out.bytes, "old\n");
}

static void the_folder_is_checked_first_and_a_sequence_gets_an_extension(void** state) {
    shell* sh = *state;
    shell_refuse(sh, 1, "sinew render absent.glb -o nowhere/a.webp", "its folder does not exist");
    shell_refuse(sh, 1, RENDER "-o 'data.bin/##.png'", "data.bin: cannot make the folder");
    shell_run(sh, 0, RENDER "--size 8x8 --frames 2 -o 'run/##' && ls run");
    assert_string_equal((const char*)sh->out.bytes, "00.png\n01.png\n");
}

static void a_sheet_has_a_row_for_each_clip(void** state) {
    shell* sh = *state;
    enum {
        LABEL = 13,
        ROW = LABEL + 24
    };
    shell_run(sh, 0, RENDER "--sheet --frames 2 --size 48x24 -o sheet.png");
    shell_load_picture(sh, "sheet.png", 2 * 48, 3 * ROW);
    const sn_image* sheet = &sh->picture;
    assert_true(find_column(sheet, 48, LABEL, 48, 24) > find_column(sheet, 0, LABEL, 48, 24) + 10);
    assert_near(find_column(sheet, 48, ROW + LABEL, 48, 24), find_column(sheet, 0, ROW + LABEL, 48, 24), 0);
    const uint32_t* pixels = sheet->pixels;
    assert_memory_not_equal(pixels, pixels + (size_t)ROW * 96, (size_t)4 * LABEL * 96);
}

static void options_that_disagree_are_refused(void** state) {
    shell* sh = *state;
    const char* cases[][2] = {
        {"sinew render --sheet -o a.webp", "one PNG"},
        {"sinew render --sheet --views 2 -o a.png", "--sheet cannot"},
        {"sinew render --frames 2 --fps 2 --duration 2 -o a.png", "leave one out"},
        {"sinew render --camera 0 --turntable -o a.png", "--camera"},
        {"sinew render -o -", "expected a name"},
        {"sinew render -o models/", "expected a name"},
        {"sinew render --layout sphere -o a.png", "--views"},
        {"sinew render --background transparent -o a.mp4", "transparent"},
        {"sinew render --passes depth,,json -o a.png", "--passes"},
        {RENDER "--duration 1000000 -o a.webp", "more than 1000000 frames"},
    };
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        shell_refuse(sh, 2, cases[i][0], cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(a_sequence_and_a_webp_hold_the_whole_clip_in_order),
        shell_test(ffmpeg_takes_any_name_and_any_size),
        shell_test(a_missing_or_failing_ffmpeg_leaves_the_old_video),
        shell_test(the_folder_is_checked_first_and_a_sequence_gets_an_extension),
        shell_test(a_sheet_has_a_row_for_each_clip),
        shell_test(options_that_disagree_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
