// From the content as it was given to a finished model: defaults filled in, rotations made unit.
#include "model/finish.h"

#include "base/simd.h"
#include "model/material.h"
#include "model/packed.h"

#include <math.h>
#include <string.h>

// Of a rotation's squared length. Keys stored as bytes are this far from one through rounding alone.
#define ROTATION_TOLERANCE 0.02f

// Returns whether the rotation was near enough to unit length to pass in silence. Zero becomes the identity.
static inline bool normalize_rotation(float* values) {
    sn_quat q;
    memcpy(&q, values, sizeof q);
    float excess = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1;
    if (fabsf(excess) > 1e-4f) {
        if (!sn_quat_normalize(&q)) {
            q = (sn_quat)SN_QUAT_IDENTITY;
        }
        memcpy(values, &q, sizeof q);
    } else if (fabsf(excess) > 2e-7f) { // this near, one step of Newton's method is exact in floats
        sn_quad quad = sn_quad_load(values);
        sn_quad_store(values, quad - quad * (excess / 2));
    }
    return fabsf(excess) <= ROTATION_TOLERANCE;
}

static bool fill_checkerboard(sn_context* context, sn_image* image) {
    enum {
        SIDE = 64,
        SQUARE = 8
    };
    static const uint8_t colors[2][4] = {{255, 0, 255, 255}, {40, 40, 40, 255}};
    uint8_t* pixels = sn_alloc(context, SIDE * SIDE, sizeof colors[0]);
    for (size_t i = 0; pixels && i < SIDE * SIDE; i++) {
        memcpy(pixels + 4 * i, colors[(i % SIDE / SQUARE + i / SIDE / SQUARE) % 2], sizeof colors[0]);
    }
    *image = (sn_image){SN_PIXEL_RGBA8, SIDE, SIDE, pixels, 1};
    return pixels != NULL;
}

static bool fill_identities(sn_model* model, sn_skin* skin) {
    sn_mat4* identities = sn_arena_alloc(&model->arena, skin->joint_count, sizeof *identities);
    for (uint32_t i = 0; identities && i < skin->joint_count; i++) {
        identities[i] = (sn_mat4)SN_MAT4_IDENTITY;
    }
    skin->inverse_binds = identities;
    return identities != NULL;
}

// False if memory ran out.
static bool fill_defaults(sn_model* model) {
    bool filled = true;
    for (uint32_t i = 0; filled && i < model->images.count; i++) {
        sn_image* image = &model->images.items[i].image;
        filled = image->pixels || fill_checkerboard(model->context, image);
    }
    for (uint32_t i = 0; filled && i < model->skins.count; i++) {
        filled = model->skins.items[i].inverse_binds || fill_identities(model, &model->skins.items[i]);
    }
    for (uint32_t i = 0; filled && i < model->meshes.count; i++) {
        sn_mesh* mesh = &model->meshes.items[i];
        if (!mesh->weights && mesh->target_count > 0) {
            mesh->weights = sn_arena_alloc_zeroed(&model->arena, mesh->target_count, sizeof(float));
            filled = mesh->weights != NULL;
        }
    }
    return filled;
}

static void finish_node(sn_builder* builder, uint32_t index) {
    sn_node* node = &builder->model->nodes.items[index];
    if (node->matrix) {
        if (sn_mat4_decompose(node->matrix, &node->transform)) {
            node->matrix = NULL;
        }
    } else if (!builder->is_finished && !normalize_rotation((float*)&node->transform.rotation)) {
        sn_builder_warn(builder, SN_WARNING_ROTATION_NORMALIZED,
                        sn_pointer_make("/nodes/%u/rotation", index).text,
                        "the rotation is not of unit length; it was normalised");
    }
    const sn_mesh* mesh = sn_model_get_mesh(builder->model, node->mesh);
    if (!mesh || mesh->target_count == 0) {
        node->weights = NULL;
    } else if (!node->weights) {
        node->weights = mesh->weights;
    }
}

static bool normalize_rotation_keys(const sn_channel* channel) {
    bool cubic = channel->interpolation == SN_INTERPOLATION_CUBIC;
    bool were_unit = true;
    for (size_t at = cubic ? 4 : 0; at < channel->value_count; at += cubic ? 12 : 4) {
        were_unit &= normalize_rotation((float*)channel->values + at);
    }
    return were_unit;
}

static bool has_regular_times(const sn_channel* channel) {
    bool regular = channel->times[0] >= 0;
    for (uint32_t key = 1; key < channel->key_count; key++) {
        regular &= channel->times[key] > channel->times[key - 1];
    }
    return regular;
}

static void finish_clip(sn_builder* builder, uint32_t index) {
    sn_clip* clip = &builder->model->clips.items[index];
    clip->duration = clip->packed ? sn_packed_open(clip->packed).header->duration : 0;
    // A driven node moves by its transform, which is the nearest to its matrix.
    for (uint32_t i = 0; i < sn_clip_get_channel_count(clip); i++) {
        sn_channel channel = sn_clip_get_channel(clip, i);
        if (sn_property_moves_node(channel.property)) {
            builder->model->nodes.items[channel.node.index].matrix = NULL;
        }
    }
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const sn_channel* channel = &clip->channels[i];
        clip->duration = SN_MAX(clip->duration, channel->times[channel->key_count - 1]);
        if (builder->is_finished) {
            continue;
        }
        if (channel->property == SN_PROPERTY_ROTATION && !normalize_rotation_keys(channel) &&
            !sn_builder_has_warned(builder, SN_WARNING_ROTATION_NORMALIZED)) {
            sn_builder_warn(builder, SN_WARNING_ROTATION_NORMALIZED,
                            sn_builder_locate_channel(builder, index, i).text,
                            "rotation keys are not of unit length; they were normalised");
        }
        if (!sn_clip_repeats_times(clip, i) && !has_regular_times(channel) &&
            !sn_builder_has_warned(builder, SN_WARNING_KEY_TIMES)) {
            sn_builder_warn(builder, SN_WARNING_KEY_TIMES, sn_builder_locate_channel(builder, index, i).text,
                            channel->times[0] < 0 ? "a key time is negative; the clip plays from zero"
                                                  : "two keys share a time; the value jumps there");
        }
    }
}

static void add_material_features(sn_model* model) {
    for (uint32_t i = 0; i < model->materials.count; i++) {
        model->materials.items[i].features |= sn_material_get_features(&model->materials.items[i]);
    }
    for (uint32_t i = 0; i < model->clips.count; i++) {
        const sn_clip* clip = &model->clips.items[i];
        for (uint32_t c = 0; c < clip->channel_count; c++) {
            const sn_channel* channel = &clip->channels[c];
            if (sn_property_get_owner(channel->property) == SN_OWNER_MATERIAL) {
                model->materials.items[channel->index].features |=
                    sn_property_get_features(channel->property);
            }
        }
    }
}

static sn_status finish(sn_builder* builder, sn_diagnostic* error) {
    sn_model* model = builder->model;
    sn_status status = sn_builder_validate(builder, error);
    if (status == SN_OK) {
        status = sn_builder_finish_hierarchy(builder, error);
    }
    if (status == SN_OK) {
        add_material_features(model);
        status = builder->is_finished ? sn_builder_verify(builder, error)
                                      : sn_builder_finish_geometry(builder, error);
    }
    if (status != SN_OK) {
        return status;
    }
    if (!fill_defaults(model) || !sn_model_compute_bounds(model)) {
        return sn_fail_memory(error);
    }
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        finish_node(builder, i);
    }
    for (uint32_t i = 0; i < model->clips.count; i++) {
        finish_clip(builder, i);
    }
    model->counts = (sn_model_counts){
        .images = model->images.count,
        .textures = model->textures.count,
        .materials = model->materials.count,
        .primitives = model->primitives.count,
        .meshes = model->meshes.count,
        .skins = model->skins.count,
        .cameras = model->cameras.count,
        .nodes = model->nodes.count,
        .scenes = model->scenes.count,
        .clips = model->clips.count,
        .warnings = model->warnings.count,
        .lights = model->lights.count,
        .variants = model->variants.count,
        .packets = model->packets.count,
    };
    return sn_model_validate_skinning(model, error);
}

sn_status sn_builder_finish(sn_builder* builder, sn_model** model, sn_diagnostic* error) {
    *model = NULL;
    sn_status status = builder->failure.code == SN_OK ? finish(builder, error) : SN_OK;
    // Keeping a warning can fail as late as in the last step.
    if (builder->failure.code != SN_OK) {
        status = SN_FAIL(error, builder->failure.code, "%s", builder->failure.message);
    }
    if (status == SN_OK) {
        *model = builder->model;
        builder->model = NULL;
    } else {
        sn_diagnostic_set_file(error, builder->file);
    }
    sn_builder_destroy(builder);
    return status;
}
