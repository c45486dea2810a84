// The properties that channels drive: what has each, and where.
#include "model/model.h"

typedef struct field {
    sn_owner owner;
    uint32_t offset, width;
} field;

#define FIELD(owner, type, member, width) \
    { SN_OWNER_##owner, offsetof(type, member), width }

static const field fields[SN_PROPERTY_COUNT] = {
    [SN_PROPERTY_TRANSLATION] = {SN_OWNER_NODE, 0, 3},
    [SN_PROPERTY_ROTATION] = {SN_OWNER_NODE, 0, 4},
    [SN_PROPERTY_SCALE] = {SN_OWNER_NODE, 0, 3},
    [SN_PROPERTY_WEIGHTS] = {SN_OWNER_NODE, 0, 0},
    [SN_PROPERTY_WEIGHT] = {SN_OWNER_NODE, 0, 1},
    [SN_PROPERTY_VISIBLE] = {SN_OWNER_NODE, 0, 1},
    [SN_PROPERTY_BASE_COLOR] = FIELD(MATERIAL, sn_material_values, base_color, 4),
    [SN_PROPERTY_EMISSIVE] = FIELD(MATERIAL, sn_material_values, emissive, 3),
    [SN_PROPERTY_METALLIC] = FIELD(MATERIAL, sn_material_values, metallic, 1),
    [SN_PROPERTY_ROUGHNESS] = FIELD(MATERIAL, sn_material_values, roughness, 1),
    [SN_PROPERTY_NORMAL_SCALE] = FIELD(MATERIAL, sn_material_values, normal_scale, 1),
    [SN_PROPERTY_OCCLUSION_STRENGTH] = FIELD(MATERIAL, sn_material_values, occlusion_strength, 1),
    [SN_PROPERTY_ALPHA_CUTOFF] = FIELD(MATERIAL, sn_material_values, alpha_cutoff, 1),
    [SN_PROPERTY_UV_OFFSET] = FIELD(MATERIAL, sn_material_values, uv_transforms[0].offset, 2),
    [SN_PROPERTY_UV_ROTATION] = FIELD(MATERIAL, sn_material_values, uv_transforms[0].rotation, 1),
    [SN_PROPERTY_UV_SCALE] = FIELD(MATERIAL, sn_material_values, uv_transforms[0].scale, 2),
    [SN_PROPERTY_LIGHT_COLOR] = FIELD(LIGHT, sn_light, color, 3),
    [SN_PROPERTY_INTENSITY] = FIELD(LIGHT, sn_light, intensity, 1),
    [SN_PROPERTY_RANGE] = FIELD(LIGHT, sn_light, range, 1),
    [SN_PROPERTY_INNER_ANGLE] = FIELD(LIGHT, sn_light, inner_angle, 1),
    [SN_PROPERTY_OUTER_ANGLE] = FIELD(LIGHT, sn_light, outer_angle, 1),
    [SN_PROPERTY_FOV_Y] = FIELD(CAMERA, sn_camera, fov_y, 1),
    [SN_PROPERTY_ASPECT] = FIELD(CAMERA, sn_camera, aspect, 1),
    [SN_PROPERTY_HALF_WIDTH] = FIELD(CAMERA, sn_camera, half_size.x, 1),
    [SN_PROPERTY_HALF_HEIGHT] = FIELD(CAMERA, sn_camera, half_size.y, 1),
    [SN_PROPERTY_Z_NEAR] = FIELD(CAMERA, sn_camera, z_near, 1),
    [SN_PROPERTY_Z_FAR] = FIELD(CAMERA, sn_camera, z_far, 1),
};

sn_owner sn_property_get_owner(sn_property property) {
    return fields[property].owner;
}

uint32_t sn_node_count_targets(const sn_model* model, sn_node_id node) {
    const sn_mesh* mesh = sn_model_get_mesh(model, model->nodes.items[node.index].mesh);
    return mesh ? mesh->target_count : 0;
}

uint32_t sn_channel_get_width(const sn_model* model, const sn_channel* channel) {
    return channel->property == SN_PROPERTY_WEIGHTS ? sn_node_count_targets(model, channel->node)
                                                    : fields[channel->property].width;
}

uint32_t sn_channel_get_offset(const sn_channel* channel) {
    uint32_t map = sn_property_transforms_uvs(channel->property) ? channel->map : 0;
    return fields[channel->property].offset + map * (uint32_t)sizeof(sn_uv_transform);
}
