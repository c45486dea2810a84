// The sinew program.
#include "commands/commands.h"

#include "base/memory.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// A closed stream's number would go to the next file that is opened, and messages would land in that file.
// Writing to the stand-in fails, as it would have.
static void fill_closed_streams(void) {
    int descriptor;
    do {
        descriptor = open("/dev/null", O_RDONLY);
    } while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0) {
        close(descriptor);
    }
}

int main(int argc, char** argv) {
    static const cli_command commands[] = {
        {"view", "Open a window on a model", run_view},
        {"render", "Render a picture, a video or a dataset, with no display", run_render},
        {"batch", "Render many files, on one machine or a farm", run_batch},
        {"info", "Check a file and list what is in it", run_info},
        {"pose", "Print the nodes' world matrices and the posed bounds", run_pose},
        {"cook", "Prepare a model or a folder once, to load fast", run_cook},
        {"play", "Run a world, in a window or without one", run_play},
        {"edit", "Build a world, in a window", run_edit},
        {"bench", "Measure animation, loading, a crowd or a world", run_bench},
        {"devices", "List the GPUs and software drivers", run_devices},
    };
    static const cli_menu menu = {
        .prefix = "sinew",
        .about = "Loads, animates and renders glTF 2.0.",
        .examples = "sinew view Fox.gltf\n"
                    "sinew render Fox.gltf --clip Run --time 0.4 -o fox.png",
        .commands = commands,
        .command_count = SN_COUNT_OF(commands),
    };
    fill_closed_streams();
    setenv("ALSOFT_LOGLEVEL", "0", 0); // the mixer has its own warning for a missing device
    exit_status status = cli_dispatch(&menu, argc, argv);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_DONE) {
        status = report_error(EXIT_FAULT, "cannot write to standard output");
    }
    return (int)status;
}
