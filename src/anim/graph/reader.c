// What reading each part of a description needs: names, memory, and errors that say where.
#include "anim/graph/graph.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void sn_graph_enter(sn_graph_reader* reader, const char* list, uint32_t index, const char* format, ...) {
    bool is_described = strcmp(reader->layer_pointer, "/locomotion") != 0;
    if (!list || !is_described) {
        snprintf(reader->pointer, sizeof reader->pointer, "%s", reader->layer_pointer);
    } else {
        snprintf(reader->pointer, sizeof reader->pointer, "%s/%s/%u", reader->layer_pointer, list, index);
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->part, sizeof reader->part, format, arguments);
    va_end(arguments);
}

void sn_graph_refuse(sn_graph_reader* reader, sn_status code, const char* format, ...) {
    if (reader->status != SN_OK) {
        return;
    }
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    reader->status = SN_FAIL(reader->error, code, "%s: %s", reader->part, reason);
    sn_diagnostic_set_pointer(reader->error, "%s", reader->pointer);
}

void sn_graph_check_reserved(sn_graph_reader* reader, const uint64_t reserved[4]) {
    if (reserved[0] | reserved[1] | reserved[2] | reserved[3]) {
        sn_graph_refuse(reader, SN_ERROR_INVALID_ARGUMENT,
                        "its `reserved` is not zero: start each part from an initialiser");
    }
}

void* sn_graph_allocate(sn_graph_reader* reader, const void* source, size_t count, size_t size) {
    if (!source && count > 0) {
        sn_graph_refuse(reader, SN_ERROR_INVALID_ARGUMENT, "a list has a count of %zu, and is NULL", count);
    }
    if (reader->status != SN_OK) {
        return NULL;
    }
    void* memory = sn_arena_alloc_zeroed(&reader->graph->arena, count, size);
    reader->status = memory ? SN_OK : sn_fail_memory(reader->error);
    return memory;
}

const char* sn_graph_copy_name(sn_graph_reader* reader, const char* name) {
    if (!name || !name[0]) {
        sn_graph_refuse(reader, SN_ERROR_MISSING_PROPERTY, "it has no name");
        return "";
    }
    char* copy = sn_graph_allocate(reader, name, strlen(name) + 1, 1);
    return copy ? memcpy(copy, name, strlen(name) + 1) : "";
}

uint32_t sn_graph_find_parameter(const sn_graph* graph, const char* name, size_t length) {
    for (uint32_t i = 0; name && i < graph->parameter_count; i++) {
        const char* known = graph->parameters[i].name;
        if (strncmp(known, name, length) == 0 && known[length] == '\0') {
            return i;
        }
    }
    return SN_NONE;
}

const sn_graph_state* sn_graph_find_state(const sn_graph_layer* layer, const char* name) {
    for (uint32_t i = 0; name && i < layer->state_count; i++) {
        if (strcmp(layer->states[i].name, name) == 0) {
            return &layer->states[i];
        }
    }
    return NULL;
}

// SN_NONE unless the name is digits, for a number below `count`.
static uint32_t read_index(const char* name, uint32_t count) {
    bool is_number = name && name[0] && name[strspn(name, "0123456789")] == '\0';
    unsigned long long index = is_number ? strtoull(name, NULL, 10) : count;
    return index < count ? (uint32_t)index : SN_NONE;
}

sn_clip_id sn_graph_find_clip(const sn_model* model, const char* name) {
    sn_clip_id clip = sn_model_find_clip(model, name);
    return clip.index != SN_NONE ? clip : (sn_clip_id){read_index(name, model->clips.count)};
}

uint32_t sn_graph_read_parameter(sn_graph_reader* reader, const char* name) {
    uint32_t index = name ? sn_graph_find_parameter(reader->graph, name, strlen(name)) : SN_NONE;
    if (name && index == SN_NONE) {
        sn_graph_refuse(reader, SN_ERROR_BAD_REFERENCE, "there is no parameter \"%s\"", name);
    }
    return index;
}

sn_clip_id sn_graph_read_clip(sn_graph_reader* reader, const char* name) {
    sn_clip_id clip = sn_graph_find_clip(reader->graph->model, name);
    if (clip.index == SN_NONE) {
        sn_graph_refuse(reader, SN_ERROR_BAD_REFERENCE, "the model has no clip \"%s\"", name ? name : "");
    }
    return clip;
}

sn_node_id sn_graph_read_joint(sn_graph_reader* reader, const char* name) {
    sn_node_id node = sn_model_find_node(reader->graph->model, name);
    node.index = node.index != SN_NONE ? node.index : read_index(name, reader->graph->model->nodes.count);
    if (node.index == SN_NONE) {
        sn_graph_refuse(reader, SN_ERROR_BAD_REFERENCE, "the model has no joint \"%s\"", name ? name : "");
    }
    return node;
}
