// Naming a place in a model as its file has it, for diagnostics.
#include "model/finish.h"

#include <stdio.h>

sn_pointer sn_pointer_make(const char* format, ...) {
    sn_pointer pointer;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(pointer.text, sizeof pointer.text, format, arguments);
    va_end(arguments);
    return pointer;
}

void sn_builder_note_omission(sn_builder* builder, sn_omission omission) {
    if (!SN_ARRAY_PUSH(builder->context, builder->omissions, omission) && builder->failure.code == SN_OK) {
        sn_fail_memory(&builder->failure);
    }
}

static uint32_t get_file_position(const sn_builder* builder, sn_omitted kind, uint32_t owner, uint32_t kept) {
    uint32_t position = kept;
    for (uint32_t i = 0; i < builder->omissions.count; i++) {
        const sn_omission* omission = &builder->omissions.items[i];
        position += omission->kind == kind && omission->owner == owner && omission->kept_before <= kept;
    }
    return position;
}

sn_pointer sn_builder_locate_primitive(const sn_builder* builder, uint32_t primitive) {
    const sn_model* model = builder->model;
    for (uint32_t m = 0; m < model->meshes.count; m++) {
        const sn_mesh* mesh = &model->meshes.items[m];
        for (uint32_t p = 0; mesh->primitives && p < mesh->primitive_count; p++) {
            if (mesh->primitives[p].index == primitive) {
                return sn_pointer_make("/meshes/%u/primitives/%u", m,
                                       get_file_position(builder, SN_OMITTED_PRIMITIVE, m, p));
            }
        }
    }
    return sn_pointer_make("/primitives/%u", primitive);
}

sn_pointer sn_builder_locate_channel(const sn_builder* builder, uint32_t clip, uint32_t channel) {
    return sn_pointer_make("/animations/%u/channels/%u", clip,
                           get_file_position(builder, SN_OMITTED_CHANNEL, clip, channel));
}
