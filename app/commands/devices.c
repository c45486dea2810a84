// sinew devices: what each backend finds on this machine.
#include "commands/commands.h"

#include "base/diagnostic.h"
#include "base/json_writer.h"
#include "base/memory.h"

#include <sinew/render.h>

typedef struct listing {
    sn_context* context;
    sn_json_writer* json; // NULL for text
    uint32_t usable_count;
} listing;

// `index` is SN_NONE where the whole backend is at fault.
static void print_fault(const listing* list, const char* backend, uint32_t index,
                        const sn_diagnostic* error) {
    char text[sizeof error->message];
    if (list->json) {
        sn_json_write_string(list->json, "error", error->message);
    } else if (index == SN_NONE) {
        printf("%s    %s\n", backend, sn_text_escape(error->message, text, sizeof text));
    } else {
        printf("%s %-2u %s\n", backend, index, sn_text_escape(error->message, text, sizeof text));
    }
}

static void print_device(const listing* list, const char* backend, uint32_t index,
                         const sn_device_info* info) {
    uint32_t most_samples = 1u << (31 - __builtin_clz(info->sample_counts));
    if (list->json) {
        sn_json_write_string(list->json, "name", info->name);
        sn_json_write_bool(list->json, "software", info->is_software);
        sn_json_write_bool(list->json, "compute_raster", info->has_compute_raster);
        sn_json_write_integer(list->json, "max_msaa", most_samples);
        sn_json_write_integer(list->json, "max_texture_size", info->max_texture_size);
        return;
    }
    char name[sizeof info->name];
    printf("%s %-2u %s: %s, %s, up to %u samples\n", backend, index,
           sn_text_escape(info->name, name, sizeof name), info->is_software ? "software" : "GPU",
           info->has_compute_raster ? "both rasterisers" : "hardware rasteriser only", most_samples);
}

static void list_backend(listing* list, sn_backend backend, const char* name) {
    uint32_t count;
    sn_diagnostic error;
    sn_status status = sn_backend_count_devices(list->context, backend, &count, &error);
    if (list->json) {
        sn_json_begin_object(list->json, name);
    }
    if (status != SN_OK) {
        print_fault(list, name, SN_NONE, &error);
    }
    if (list->json) {
        sn_json_begin_array(list->json, "devices");
    }
    for (uint32_t i = 0; i < count; i++) {
        if (list->json) {
            sn_json_begin_object(list->json, NULL);
        }
        sn_device_info info = SN_DEVICE_INFO_INIT;
        if (sn_backend_describe_device(list->context, backend, i, &info, &error) == SN_OK) {
            print_device(list, name, i, &info);
            list->usable_count++;
        } else {
            print_fault(list, name, i, &error);
        }
        if (list->json) {
            sn_json_end_object(list->json);
        }
    }
    if (list->json) {
        sn_json_end_array(list->json);
        sn_json_end_object(list->json);
    }
}

exit_status run_devices(int argc, char** argv) {
    cli line = {
        .command = "devices",
        .about = "Lists each backend's devices by the numbers that --device takes, or why it has none.",
        .examples = "sinew devices\nsinew devices --json",
    };
    bool as_json = false;
    cli_add_flag(&line, "json", &as_json, "Print JSON");
    exit_status status;
    if (!cli_parse(&line, argc, argv, &status)) {
        return status;
    }
    sn_json_writer json = {.stream = stdout};
    listing list = {.json = as_json ? &json : NULL};
    sn_diagnostic error;
    sn_status created = sn_context_create(NULL, &list.context, &error);
    if (created != SN_OK) {
        return report_status(created, &error);
    }
    if (as_json) {
        sn_json_begin_object(&json, NULL);
    }
    list_backend(&list, SN_BACKEND_VULKAN, "vulkan");
    list_backend(&list, SN_BACKEND_OPENGL, "opengl");
    if (as_json) {
        sn_json_end_object(&json);
    }
    sn_context_destroy(list.context);
    return list.usable_count > 0 ? EXIT_DONE : report_error(EXIT_FAULT, "there is no usable device");
}
