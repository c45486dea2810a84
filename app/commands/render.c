// sinew render: one picture, with no display.
#include "commands/commands.h"

#include "stage.h"

static exit_status render(stage* s, subject* model, const char* file) {
    sn_measure measure;
    exit_status status = stage_open(s, model, file);
    if (status == EXIT_DONE) {
        status = subject_place(model, &measure);
    }
    if (status == EXIT_DONE) {
        status = stage_set_lights(s, model, &measure.bounds);
    }
    if (status == EXIT_DONE) {
        status = stage_aim(s, measure.bounds);
    }
    if (status != EXIT_DONE) {
        return status;
    }

    sn_diagnostic error;
    sn_status drawn = stage_draw(s, model->scene, &error);
    if (drawn == SN_OK && sn_frame_get_stats(s->frame)->entities == 0) {
        report_warning(sn_box_is_empty(measure.bounds) ? "%s has nothing to draw in this scene"
                                                       : "%s is out of view",
                       model->name);
    }
    return report_status(drawn == SN_OK ? stage_save(s, &error) : drawn, &error);
}

exit_status run_render(int argc, char** argv) {
    cli line = {
        .command = "render",
        .operands = "[FILE] -o OUT.png",
        .about = "Renders a picture with no display, on the GPU or on the processor. Without FILE it shows "
                 "the built-in\n"
                 "character, and without --clip the rest pose. By default the picture is a 1024x1024 "
                 "three-quarter\n"
                 "view of 35 degrees that frames the model, with 4 samples a pixel.",
        .examples = "sinew render Fox.gltf --clip Run --time 0.4 -o fox.png\n"
                    "sinew render Helmet.glb --environment sunset.hdr --background sky -o helmet.png\n"
                    "sinew render Chair.glb --size 256x256 --background transparent --ground -o icon.png",
    };
    subject model = {0};
    stage s = {0};
    stage_add_output_option(&s, &line, "The picture to write");
    subject_add_options(&model, &line);
    wardrobe_add_options(&model.wardrobe, &line);
    stage_add_options(&s, &line);
    exit_status status;
    if (!cli_parse(&line, argc, argv, &status)) {
        return status;
    }
    if (!s.output) {
        return report_error(EXIT_USAGE, "say where the picture goes, as in '-o picture.png'");
    }
    status = render(&s, &model, line.file);
    stage_close(&s);
    subject_close(&model);
    return status;
}
