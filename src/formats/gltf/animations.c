// Animations: each channel joined with its sampler.
#include "formats/gltf/accessors.h"
#include "formats/gltf/properties.h"
#include "formats/load.h"

#include <inttypes.h>

static const sn_gltf_use time_use = {.elements = SN_GLTF_ALLOW(SCALAR), .result = SN_SCALAR_F32};

// The builder normalises rotation keys in place, and which values are keys depends on the interpolation.
static const sn_gltf_use cubic_rotation_use = {SN_GLTF_ALLOW(VEC4), SN_SCALAR_F32, .normalizes = true};
static const sn_gltf_use rotation_use = {SN_GLTF_ALLOW(VEC4), SN_SCALAR_F32, .normalizes = true};

// For all other properties, by the floats in an element.
static const sn_gltf_use value_uses[] = {
    [1] = {.elements = SN_GLTF_ALLOW(SCALAR), .result = SN_SCALAR_F32},
    [2] = {.elements = SN_GLTF_ALLOW(VEC2), .result = SN_SCALAR_F32},
    [3] = {.elements = SN_GLTF_ALLOW(VEC3), .result = SN_SCALAR_F32},
    [4] = {.elements = SN_GLTF_ALLOW(VEC4), .result = SN_SCALAR_F32},
};

typedef struct key_sampler {
    uint32_t input, output; // accessors
    sn_interpolation interpolation;
} key_sampler;

typedef struct clip_reader {
    sn_gltf* gltf;
    SN_ARRAY(key_sampler) samplers; // of the animation at hand
} clip_reader;

static key_sampler read_sampler(sn_gltf* gltf, const sn_json_value* object) {
    static const char* const interpolations[] = {[SN_INTERPOLATION_LINEAR] = "LINEAR",
                                                 [SN_INTERPOLATION_STEP] = "STEP",
                                                 [SN_INTERPOLATION_CUBIC] = "CUBICSPLINE"};
    key_sampler sampler;
    sampler.input = sn_gltf_require_index(gltf, object, "input", SN_GLTF_ACCESSOR);
    sampler.output = sn_gltf_require_index(gltf, object, "output", SN_GLTF_ACCESSOR);
    sampler.interpolation =
        (sn_interpolation)sn_gltf_to_choice(gltf, sn_gltf_find(gltf, object, "interpolation", SN_JSON_STRING),
                                            interpolations, SN_COUNT_OF(interpolations));
    return sampler;
}

// False unless the target is a node with one of the core paths.
static bool read_path(sn_gltf* gltf, const sn_json_value* target, sn_channel* channel) {
    static const char* const paths[] = {[SN_PROPERTY_TRANSLATION] = "translation",
                                        [SN_PROPERTY_ROTATION] = "rotation",
                                        [SN_PROPERTY_SCALE] = "scale",
                                        [SN_PROPERTY_WEIGHTS] = "weights"};
    uint32_t property =
        sn_gltf_match(gltf, sn_gltf_require(gltf, target, "path", SN_JSON_STRING), paths, SN_COUNT_OF(paths));
    channel->node.index = sn_gltf_get_index(gltf, target, "node", SN_GLTF_NODE);
    if (channel->node.index == SN_NONE || property == SN_NONE) {
        // An extension's channel is covered by the warning about that extension.
        if (!sn_json_find(&gltf->json, target, "extensions")) {
            sn_gltf_warn(gltf, target, SN_GLTF_IDLE_CHANNEL, "the channel has %s and was left out",
                         property == SN_NONE ? "an unknown path" : "no node");
        }
        return false;
    }
    channel->property = (sn_property)property;
    return true;
}

// False if the channel drives nothing that the model has.
static bool read_target(sn_gltf* gltf, const sn_json_value* object, sn_channel* channel) {
    const sn_json_value* target = sn_gltf_require(gltf, object, "target", SN_JSON_OBJECT);
    const sn_json_value* extension = sn_gltf_find_extension(gltf, target, "KHR_animation_pointer");
    const sn_json_value* pointer =
        extension ? sn_gltf_require(gltf, extension, "pointer", SN_JSON_STRING) : NULL;
    if (!(pointer ? sn_gltf_read_pointer(gltf, pointer, channel) : read_path(gltf, target, channel))) {
        return false;
    }
    bool drives_weights = channel->property == SN_PROPERTY_WEIGHTS || channel->property == SN_PROPERTY_WEIGHT;
    if (drives_weights && channel->index >= sn_node_count_targets(gltf->builder->model, channel->node)) {
        sn_gltf_warn(gltf, target, SN_GLTF_IDLE_CHANNEL,
                     "node %u has %s morph targets, so its channel was left out", channel->node.index,
                     channel->index > 0 ? "too few" : "no");
        return false;
    }
    return true;
}

static const sn_gltf_use* choose_value_use(const sn_model* model, const sn_channel* channel, bool is_cubic) {
    if (channel->property == SN_PROPERTY_ROTATION) {
        return is_cubic ? &cubic_rotation_use : &rotation_use;
    }
    return &value_uses[channel->property == SN_PROPERTY_WEIGHTS ? 1 : sn_channel_get_width(model, channel)];
}

// For the fault that was just reported, since the sampler's JSON may be gone by then.
static void blame_sampler(const sn_gltf* gltf, uint32_t index, const char* member) {
    sn_diagnostic_set_pointer(gltf->error, "/animations/%u/samplers/%u%s", gltf->builder->model->clips.count,
                              index, member);
}

static void read_keys(const clip_reader* reader, uint32_t index, sn_channel* channel) {
    sn_gltf* gltf = reader->gltf;
    const key_sampler* sampler = &reader->samplers.items[index];
    bool is_cubic = sampler->interpolation == SN_INTERPOLATION_CUBIC;
    const sn_gltf_use* value_use = choose_value_use(gltf->builder->model, channel, is_cubic);
    sn_gltf_accessor* times = sn_gltf_use_accessor(gltf, sampler->input, "input", &time_use);
    sn_gltf_accessor* values =
        times ? sn_gltf_use_accessor(gltf, sampler->output, "output", value_use) : NULL;
    if (!values) {
        blame_sampler(gltf, index, times ? "/output" : "/input");
        return;
    }
    uint32_t element_width = sn_element_get_width(values->element);
    uint64_t needed = (uint64_t)times->count * (is_cubic ? 3 : 1) *
                      (sn_channel_get_width(gltf->builder->model, channel) / element_width);
    if (values->count != needed) {
        sn_gltf_fail(gltf, NULL, SN_ERROR_COUNT_MISMATCH,
                     "the sampler's %u keys need %" PRIu64 " output values, but it has %u", times->count,
                     needed, values->count);
        blame_sampler(gltf, index, "");
    }
    // Visibility can only step, and LINEAR is what a sampler that names no interpolation has.
    bool steps = channel->property == SN_PROPERTY_VISIBLE && !is_cubic;
    channel->interpolation = steps ? SN_INTERPOLATION_STEP : sampler->interpolation;
    channel->key_count = times->count;
    channel->times = sn_gltf_decode(gltf, times, &time_use);
    channel->value_count = values->count * element_width;
    channel->values = sn_gltf_decode(gltf, values, value_use);
}

static void read_animation(clip_reader* reader, const sn_json_value* object) {
    sn_gltf* gltf = reader->gltf;
    const sn_json_value* sampler_array = sn_gltf_find(gltf, object, "samplers", SN_JSON_ARRAY);
    const sn_json_value* channel_array = sn_gltf_find(gltf, object, "channels", SN_JSON_ARRAY);
    uint32_t sampler_count = sn_gltf_count_objects(gltf, sampler_array, SN_MAX_OBJECTS);
    sn_channel* channels =
        sn_gltf_alloc(gltf, sn_gltf_count_objects(gltf, channel_array, SN_MAX_OBJECTS), sizeof *channels);
    reader->samplers.count = 0;
    if (!SN_ARRAY_RESIZE(gltf->context, reader->samplers, sampler_count)) {
        sn_gltf_fail_memory(gltf);
    }
    key_sampler* next = reader->samplers.items;
    SN_GLTF_FOR_EACH_IN (gltf, item, sampler_array) {
        *next++ = read_sampler(gltf, item);
    }
    sn_clip clip = SN_CLIP_INIT;
    SN_GLTF_READ_LABELS(gltf, object, clip);
    clip.channels = channels;
    SN_GLTF_FOR_EACH_IN (gltf, item, channel_array) {
        uint32_t sampler = sn_gltf_to_local_index(
            gltf, sn_gltf_require(gltf, item, "sampler", SN_JSON_NUMBER), "animation sampler", sampler_count);
        sn_channel channel = {0};
        if (sampler != SN_NONE && read_target(gltf, item, &channel) && sn_gltf_is_sound(gltf)) {
            read_keys(reader, sampler, &channel);
            channels[clip.channel_count++] = channel;
        } else {
            sn_builder_note_omission(
                gltf->builder,
                (sn_omission){SN_OMITTED_CHANNEL, gltf->builder->model->clips.count, clip.channel_count});
        }
    }
    sn_builder_add_clip(gltf->builder, &clip);
}

void sn_gltf_read_animations(sn_gltf* gltf) {
    clip_reader reader = {.gltf = gltf};
    SN_GLTF_FOR_EACH (gltf, object, SN_GLTF_ANIMATION) {
        sn_load_report(&gltf->options, SN_LOAD_CLIPS, gltf->builder->model->clips.count,
                       gltf->collections[SN_GLTF_ANIMATION].count);
        read_animation(&reader, object);
    }
    sn_free(gltf->context, reader.samplers.items);
}
