// sinew view: a window on a model.
#include "commands/commands.h"

#include "viewer/viewer.h"

exit_status run_view(int argc, char** argv) {
    cli line = {
        .command = "view",
        .operands = "[FILE]",
        .about =
            "Opens a window on the model, playing its first clip. Without FILE it shows the built-in "
            "character. It reloads the file whenever that is saved again.\n\n"
            "Drag to orbit, drag with the right button or Shift to pan, scroll to zoom, F to frame the "
            "model.\n"
            "Space plays and pauses, Right or N takes the next clip and Left the one before, Escape quits.\n"
            "F1 lists all the keys.",
        .examples = "sinew view\n"
                    "sinew view Fox.gltf --clip Run\n"
                    "sinew view Fox.gltf --crowd 10000\n"
                    "sinew view Helmet.glb --environment sunset.hdr --background sky",
    };
    viewer v = {0};
    v.wanted.scene.index = SN_NONE;
    v.options.stays_open = true;
    subject_add_options(&v.options, &line);
    wardrobe_add_options(&v.options.wardrobe, &line);
    stage_add_options(&v.stage, &line);
    stage_add_mask_options(&v.stage, &line);
    cli_add_count(&line, "crowd", &v.wanted.crowd_count, 1, GRID_MAX_COUNT,
                  "Show this many on a grid, each with its own clip unless --clip is given");
    cli_add_count(&line, "frames", &v.frame_limit, 1, UINT32_MAX, "Close after this many frames");
    v.stage.view.width = 1280;
    v.stage.view.height = 800;
    exit_status status;
    if (cli_parse(&line, argc, argv, &status)) {
        status = viewer_run(&v, line.file);
    }
    viewer_close(&v);
    return status;
}
