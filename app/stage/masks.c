// Masks: which of the model's nodes the camera sees, and which cast shadows.
#include "stage/topics.h"

#include "base/memory.h"

#include <string.h>

#define EXPECTED_BITS "a number of 32 bits, as in 5 or 0xff"

typedef struct node_mask {
    uint32_t bits;
    bool is_named; // by an option of its own
} node_mask;

static bool read_bits(const cli_option* option, const char* text) {
    return cli_parse_mask(text, option->target);
}

// The count goes on past the end of the list, for stage_apply_masks to refuse.
static bool read_mask(const cli_option* option, const char* text) {
    stage_masks* masks = option->target;
    const char* equals = strrchr(text, '=');
    if (!equals) {
        return cli_parse_mask(text, &masks->model);
    }
    stage_node_mask given = {.node = {text, (size_t)(equals - text)}};
    bool is_read = equals > text && cli_parse_mask(equals + 1, &given.bits);
    if (masks->node_count < STAGE_MAX_MASKS) {
        masks->nodes[masks->node_count] = given;
    }
    masks->node_count++;
    return is_read;
}

void stage_add_mask_options(stage* s, cli* line) {
    line->topic = "Masks and screens";
    cli_add(line,
            (cli_option){"mask", 0, "[NODE=]BITS",
                         "The mask of the model (default: 1), or of a node, by index or name, and\n"
                         "of those below it; may be repeated",
                         EXPECTED_BITS ", perhaps after a node, as in Head=2", read_mask, &s->masks, 0, 0});
    cli_add(line,
            (cli_option){"camera-mask", 0, "BITS", "See only what shares a bit with this (default: all)",
                         EXPECTED_BITS, read_bits, &s->view.mask, 0, 0});
    cli_add(line, (cli_option){"shadow-mask", 0, "BITS",
                               "Only what shares a bit with this casts shadows (default: all)", EXPECTED_BITS,
                               read_bits, &s->lighting.shadow_mask, 0, 0});
    stage_add_screen_option(s, line);
    line->topic = NULL;
}

exit_status stage_apply_masks(stage* s) {
    s->view.mask |= s->screens.count > 0 ? STAGE_SCREEN_MASK : 0;
    return s->masks.node_count > STAGE_MAX_MASKS
               ? report_error(EXIT_USAGE, "--mask may name at most %d nodes", STAGE_MAX_MASKS)
               : EXIT_DONE;
}

static exit_status find_named_nodes(const stage_masks* masks, const subject* model, node_mask* nodes) {
    for (uint32_t i = 0; i < masks->node_count; i++) {
        char name[SN_PATH_CAPACITY];
        sn_node_id node;
        exit_status status = subject_find_node(model, stage_copy_text(masks->nodes[i].node, name), &node);
        if (status != EXIT_DONE) {
            return status;
        }
        nodes[node.index] = (node_mask){masks->nodes[i].bits, true};
    }
    return EXIT_DONE;
}

// Parents come first.
static sn_status hand_down(const stage* s, const subject* model, node_mask* nodes, sn_diagnostic* error) {
    const sn_model_scene* scene = sn_model_get_scene(model->model, model->model_scene);
    sn_status status = sn_scene_set_mask(model->scene, model->entity, SN_MASK_ALL, error);
    for (uint32_t i = 0; status == SN_OK && i < scene->node_count; i++) {
        sn_node_id id = scene->nodes[i], parent = sn_model_get_node(model->model, id)->parent;
        node_mask* node = &nodes[id.index];
        if (!node->is_named) {
            node->bits = parent.index == SN_NONE ? s->masks.model : nodes[parent.index].bits;
        }
        bool is_screen = !node->is_named && stage_shows_screen(s, model, id);
        status = sn_scene_set_node_mask(model->scene, model->entity, id,
                                        is_screen ? STAGE_SCREEN_MASK : node->bits, error);
    }
    return status;
}

exit_status stage_set_masks(const stage* s, const subject* model) {
    sn_diagnostic error;
    if (s->masks.node_count == 0 && s->screens.count == 0) {
        return report_status(sn_scene_set_mask(model->scene, model->entity, s->masks.model, &error), &error);
    }
    node_mask* nodes =
        sn_alloc_zeroed(model->context, sn_model_get_counts(model->model)->nodes, sizeof *nodes);
    if (!nodes) {
        return report_status(sn_fail_memory(&error), &error);
    }
    exit_status status = find_named_nodes(&s->masks, model, nodes);
    if (status == EXIT_DONE) {
        status = report_status(hand_down(s, model, nodes, &error), &error);
    }
    sn_free(model->context, nodes);
    return status;
}
