// .fanim, and the .fanims that lists one of them for each clip.
#include "formats/forge/forge.h"

typedef struct sampler {
    sn_forge_sampler record;
    const float* times;
    const uint8_t* values;
} sampler;

static void read_sampler(sn_forge* forge, sn_forge_file* file, sampler* read) {
    sn_forge_sampler* record = &read->record;
    sn_forge_take_record(forge, file, record, sizeof *record, "samplers");
    sn_forge_require(forge,
                     record->width > 0 && record->width <= SN_FORGE_MAX_TARGETS &&
                         record->interpolation <= SN_INTERPOLATION_STEP,
                     SN_ERROR_INVALID_VALUE, "a sampler of %u components with interpolation %u is impossible",
                     record->width, record->interpolation);
    read->times = sn_forge_take_kept(forge, file, record->key_count, sizeof(float), "key times");
    read->values =
        sn_forge_take(forge, file, (uint64_t)record->key_count * record->width, sizeof(float), "key values");
}

// Each channel has its own values, because finishing writes to those of rotations.
static sn_channel make_channel(sn_forge* forge, const sn_forge_channel* record, const sampler* source) {
    uint64_t value_count = (uint64_t)source->record.key_count * source->record.width;
    sn_forge_require(forge, value_count <= UINT32_MAX, SN_ERROR_LIMIT, "a sampler has too many keys");
    float* values = sn_forge_alloc(forge, value_count, sizeof *values);
    return (sn_channel){.node = {record->node},
                        .property = record->property,
                        .interpolation = source->record.interpolation,
                        .key_count = source->record.key_count,
                        .times = source->times,
                        .value_count = (uint32_t)value_count,
                        .values =
                            values ? memcpy(values, source->values, value_count * sizeof *values) : NULL};
}

// `labels` has a name only if it is to replace the file's.
static void read_clip(sn_forge* forge, sn_forge_file* file, sn_clip labels) {
    sn_forge_clip head;
    sn_forge_take_record(forge, file, &head, sizeof head, "clips");
    sn_forge_check_limit(forge, SN_MAX_OBJECTS, forge->builder->model->clips.count + UINT64_C(1), "clips");
    // The least that they can take must be there before memory is found for them.
    sn_forge_file ahead = *file;
    sn_forge_take(forge, &ahead, (uint64_t)head.sampler_count + head.channel_count, sizeof(sn_forge_channel),
                  "samplers and channels");
    sampler* samplers = sn_forge_alloc_scratch(forge, head.sampler_count, sizeof *samplers);
    sn_channel* channels = sn_forge_alloc(forge, head.channel_count, sizeof *channels);
    for (uint32_t i = 0; i < head.sampler_count && sn_forge_is_sound(forge); i++) {
        read_sampler(forge, file, &samplers[i]);
    }
    sn_clip clip = labels;
    clip.name = labels.name ? labels.name : sn_forge_keep_name(forge, &head.name);
    clip.channels = channels;
    sn_forge_channel record;
    for (uint32_t i = 0;
         i < head.channel_count && sn_forge_take_record(forge, file, &record, sizeof record, "channels");
         i++) {
        if (record.node == SN_NONE) {
            sn_builder_note_omission(
                forge->builder,
                (sn_omission){SN_OMITTED_CHANNEL, forge->builder->model->clips.count, clip.channel_count});
        } else if (sn_forge_require(forge, record.property <= SN_PROPERTY_WEIGHTS, SN_ERROR_INVALID_VALUE,
                                    "channel %u of '%s' drives property %u, which is not a known one", i,
                                    clip.name, record.property) &&
                   sn_forge_require(forge, record.sampler < head.sampler_count, SN_ERROR_BAD_REFERENCE,
                                    "channel %u of '%s' has sampler %u, but the clip has %u", i, clip.name,
                                    record.sampler, head.sampler_count)) {
            channels[clip.channel_count++] = make_channel(forge, &record, &samplers[record.sampler]);
        }
    }
    sn_builder_add_clip(forge->builder, &clip);
}

// The labels are for the first clip.
static void read_clip_file(sn_forge* forge, sn_forge_file* file, sn_clip labels) {
    uint32_t count;
    sn_forge_begin(forge, file, "FANM", 1, 1);
    sn_forge_take_record(forge, file, &count, sizeof count, "counts");
    for (uint32_t i = 0; i < count && sn_forge_is_sound(forge); i++) {
        read_clip(forge, file, i == 0 ? labels : (sn_clip)SN_CLIP_INIT);
    }
}

// The entry, with its `loop` and `tags`, becomes the clip's extras.
static void read_listed_file(sn_forge* forge, const sn_json* json, const sn_json_value* entry) {
    sn_clip labels = SN_CLIP_INIT;
    labels.name = sn_forge_keep_text(forge, sn_json_get_key(json, entry));
    labels.extras = sn_forge_keep_text(forge, sn_json_get_source(json, entry));
    const sn_json_value* path = sn_json_find(json, entry, "file");
    if (!sn_forge_require(forge, path && path->type == SN_JSON_STRING, SN_ERROR_MISSING_PROPERTY,
                          "the clip '%s' has no 'file'", labels.name)) {
        return;
    }
    const sn_forge_file* list = forge->file;
    sn_forge_file file;
    sn_diagnostic problem;
    sn_status status = sn_forge_open(forge, sn_json_get_string(json, path), &file, &problem);
    if (status == SN_OK) {
        read_clip_file(forge, &file, labels);
    } else {
        sn_forge_require(forge, false, status, "the file of the clip '%s': %s", labels.name, problem.message);
    }
    sn_forge_close(forge, &file);
    forge->file = list;
}

void sn_forge_read_clips(sn_forge* forge, sn_forge_file* file) {
    if (!file->bytes) {
        return;
    }
    if (file->size == 0 || !strchr("{ \t\r\n", file->bytes[0])) {
        read_clip_file(forge, file, (sn_clip)SN_CLIP_INIT);
        return;
    }
    sn_json json;
    const sn_json_value* entries = sn_forge_begin_json(forge, file, &json, "clips", SN_JSON_OBJECT);
    SN_JSON_FOR_EACH (entry, entries) {
        read_listed_file(forge, &json, entry);
    }
    sn_json_free(&json);
}

// A node whose morph weights are driven gets a mesh with nothing but that many targets.
static void add_driven_node(sn_forge* forge, const sn_channel* channel) {
    sn_model* model = forge->builder->model;
    if (!sn_forge_require(forge, channel->node.index < SN_FORGE_MAX_NODES, SN_ERROR_BAD_REFERENCE,
                          "a channel drives node %u, but forge-gpu has at most %d", channel->node.index,
                          SN_FORGE_MAX_NODES)) {
        return;
    }
    while (model->nodes.count <= channel->node.index) {
        if (sn_builder_add_node(forge->builder, &(sn_node)SN_NODE_INIT).index == SN_NONE) {
            return;
        }
    }
    sn_node* node = &model->nodes.items[channel->node.index];
    if (channel->property == SN_PROPERTY_WEIGHTS && channel->key_count > 0 && node->mesh.index == SN_NONE) {
        sn_mesh mesh = SN_MESH_INIT;
        mesh.target_count = channel->value_count / channel->key_count;
        node->mesh = sn_builder_add_mesh(forge->builder, &mesh);
    }
}

void sn_forge_add_driven_nodes(sn_forge* forge) {
    const sn_model* model = forge->builder->model;
    for (uint32_t i = 0; i < model->clips.count && sn_forge_is_sound(forge); i++) {
        for (uint32_t c = 0; c < model->clips.items[i].channel_count; c++) {
            add_driven_node(forge, &model->clips.items[i].channels[c]);
        }
    }
}
