// sinew render: pictures, videos and datasets, with no display.
#include "commands/commands.h"

#include "job/job.h"

#include "base/folder.h"
#include "base/path.h"

#include <stdio.h>

// Before the work, which for a video is long.
static exit_status prepare_folder(const job* j, const char* output) {
    if (j->naming.digits > 0) {
        sn_diagnostic error;
        return report_status(sn_path_make_folders(output, &error), &error);
    }
    char folder[SN_PATH_CAPACITY];
    sn_path_get_folder(output, folder);
    return sn_path_is_folder(folder)
               ? EXIT_DONE
               : report_error(EXIT_FAULT, "%s: cannot write the file: its folder does not exist", output);
}

static exit_status render(job* j, const char* file, const char* output, bool shows_speed) {
    char stem[SN_PATH_CAPACITY];
    exit_status status = job_read_output(j, output, stem);
    status = status == EXIT_DONE ? job_check(j) : status;
    status = status == EXIT_DONE ? prepare_folder(j, output) : status;
    if (status != EXIT_DONE) {
        return status;
    }
    job_result result;
    status = job_render(j, file, stem, &result);
    if (status == EXIT_DONE && shows_speed) {
        printf("%u pictures in %.3f s, %.1f a second, after %.3f s to start and load\n", result.picture_count,
               result.render_seconds, result.picture_count / result.render_seconds, result.load_seconds);
    }
    job_result_free(&result);
    return status;
}

exit_status run_render(int argc, char** argv) {
    cli line = {
        .command = "render",
        .operands = "[FILE] -o OUT",
        .about =
            "Renders a picture, a numbered sequence or a video with no display, on the GPU or on the "
            "processor.\n"
            "Without FILE it shows the built-in character. Without --clip a picture shows the rest pose, "
            "and a\n"
            "video the first clip. By default it is a 1024x1024 three-quarter view of 35 degrees that "
            "frames\n"
            "the model, with 4 samples a pixel.",
        .examples = "sinew render Fox.gltf --clip Run --time 0.4 -o fox.png\n"
                    "sinew render Fox.gltf --clip Run --turntable --size 512x512 -o fox.webp\n"
                    "sinew render Fox.gltf --sheet -o clips.png\n"
                    "sinew render Fox.gltf --views 24 --normalize --passes all -o 'fox/###.png'\n"
                    "sinew render Helmet.glb --environment sunset.hdr --background sky -o helmet.png\n"
                    "sinew render Chair.glb --size 256x256 --background transparent --ground -o icon.png",
    };
    job j = {.prints = true};
    const char* output = NULL;
    bool shows_speed = false;
    cli_add(&line, (cli_option){"output", 'o', "OUT",
                                "A .png, .webp, .gif, .mp4 or .webm; the last three need ffmpeg.\n"
                                "With #### or %04d in its name, a .png is a numbered sequence",
                                "a file name", cli_read_text, &output, 0, 0});
    subject_add_threads_option(&j.model, &line, "Threads that load and encode (default: one a processor)");
    cli_add_flag(&line, "timing", &shows_speed, "Print how many pictures were written, and how fast");
    job_add_options(&j, &line);
    exit_status status;
    if (!cli_parse(&line, argc, argv, &status)) {
        return status;
    }
    if (!output) {
        return report_error(EXIT_USAGE, "say where the picture goes, as in '-o picture.png'");
    }
    status = render(&j, line.file, output, shows_speed);
    job_close(&j);
    return status;
}
