// Adding forge-gpu's clips to a model, by node number.
#include "formats/forge/forge.h"

#include "model/derive.h"

#include <sinew/forge.h>

static sn_status check_channel(const sn_model* model, const sn_clip* clip, const sn_channel* channel,
                               sn_diagnostic* error) {
    uint32_t node = channel->node.index, width = channel->value_count / channel->key_count;
    if (node >= model->nodes.count) {
        return SN_FAIL(error, SN_ERROR_BAD_REFERENCE,
                       "the clip '%s' drives node %u, but the model has %u nodes", clip->name, node,
                       model->nodes.count);
    }
    if (width != sn_channel_get_width(model, channel)) {
        return SN_FAIL(error, SN_ERROR_COUNT_MISMATCH,
                       "the clip '%s' drives %u morph targets of node %u, which has %u", clip->name, width,
                       node, sn_node_count_targets(model, channel->node));
    }
    if (sn_property_moves_node(channel->property) && model->nodes.items[node].matrix) {
        return SN_FAIL(error, SN_ERROR_INVALID_VALUE,
                       "the clip '%s' moves node %u, which is held at a sheared matrix", clip->name, node);
    }
    return SN_OK;
}

static sn_status add_copy(sn_model* model, sn_clip clip, sn_diagnostic* error) {
    sn_arena* arena = &model->arena;
    sn_channel* channels = sn_arena_copy(arena, clip.channels, clip.channel_count, sizeof *channels);
    bool copied = channels != NULL;
    for (sn_channel* channel = channels; copied && channel < channels + clip.channel_count; channel++) {
        sn_status status = check_channel(model, &clip, channel, error);
        if (status != SN_OK) {
            return status;
        }
        channel->times = sn_arena_copy(arena, channel->times, channel->key_count, sizeof(float));
        channel->values = sn_arena_copy(arena, channel->values, channel->value_count, sizeof(float));
        copied = channel->times && channel->values;
    }
    clip.channels = channels;
    clip.name = sn_arena_copy_text(arena, clip.name, strlen(clip.name));
    if (clip.extras) {
        clip.extras = sn_arena_copy_text(arena, clip.extras, strlen(clip.extras));
        copied = copied && clip.extras;
    }
    return copied && clip.name && sn_derived_add_clip(model, &clip) ? SN_OK : sn_fail_memory(error);
}

static sn_status add_all(sn_model* made, const sn_model* base, const sn_model* loaded, sn_diagnostic* error) {
    bool added = true;
    for (uint32_t i = 0; added && i < base->clips.count; i++) {
        added = sn_derived_add_clip(made, &base->clips.items[i]);
    }
    for (uint32_t i = 0; added && i < loaded->warnings.count; i++) {
        added = sn_derived_add_warning(made, &loaded->warnings.items[i]);
    }
    sn_status status = added ? SN_OK : sn_fail_memory(error);
    for (uint32_t i = 0; status == SN_OK && i < loaded->clips.count; i++) {
        status = add_copy(made, loaded->clips.items[i], error);
    }
    return status;
}

sn_status sn_model_load_forge_clips(const sn_model* model, const char* path, const sn_load_options* options,
                                    sn_model** with_clips, sn_diagnostic* error) {
    *with_clips = NULL;
    sn_model *loaded, *made;
    sn_status status = sn_forge_load_clips(model->context, path, options, &loaded, error);
    if (status != SN_OK) {
        return status;
    }
    status = sn_model_derive(model, &made, error);
    status = status == SN_OK ? add_all(made, model, loaded, error) : status;
    sn_model_release(loaded);
    if (status == SN_OK) {
        *with_clips = made;
    } else {
        sn_model_release(made);
        sn_diagnostic_set_file(error, path);
    }
    return status;
}
